"""Calls to TensorFlow's C API with a wrong index, count, shape or `TF_Output`.

`main` makes them all in one process, and prints each first in case it is the last.
"""

import functools

import numpy as np

import ferrule
from presets.tensorflow_support import (
    constant,
    execute,  # noqa: F401
    finish,  # noqa: F401
    handle,
    new_context,
    operation,
    placeholder,
    run,  # noqa: F401
    serialised,
    tf,
)

# `o` is a TF_Output: with no operation, with index -1, and with one index too many.
WITH_OUTPUT = """
TF_GraphSetTensorShape(g, o, [1])
TF_GraphGetTensorNumDims(g, o)
TF_GraphGetTensorShape(g, o, 0)
TF_OperationOutputType(o)
TF_TryEvaluateConstant(g, o)
TF_GetHandleShapeAndType(g, o)
TF_SetHandleShapeAndType(g, o, b"\\x08\\x01")
TF_UpdateEdge(g, o, TF_Input(oper=y.oper, index=0))
TF_AddWhileInputHack(g, o, y.oper)
finish(described("Neg", TF_AddInput, o))
finish(described("AddN", TF_AddInputList, [x, o]))
TF_AddGradients(g, [o], [x], None)
TF_AddGradients(g, [y], [o], None)
TF_AddGradients(g, [y], [x], [o])
TF_AddGradientsWithPrefix(g, "p", [o], [x], None)
TF_NewWhile(g, [o])
TF_FinishWhile(loop(condition=o.index if o.oper else None))
TF_FinishWhile(loop(body=o.index if o.oper else None))
TF_GraphToFunction(g, "f", False, None, [o], [y], None, None, None)
TF_GraphToFunction(g, "f", False, None, [x], [o], None, None, None)
TF_GraphToFunctionWithControlOutputs(g, "f", False, None, [x], [o], None, [], [], None, None)
imported(TF_ImportGraphDefOptionsAddInputMapping, "x", 0, o)
TF_SessionRun(session(), None, [x], [tensor(1.0)], [o], [], None)
TF_SessionRun(session(), None, [o], [tensor(1.0)], [y], [], None)
TF_SessionPRunSetup(session(), [o], [y], [])
TF_SessionPRunSetup(session(), [x], [o], [])
TF_SessionPRun(*partial_run(), [x], [tensor(1.0)], [o], [])
TF_SessionPRun(*partial_run(), [o], [tensor(1.0)], [y], [])
? TF_OperationOutputNumConsumers(o)
? TF_OperationOutputConsumers(o, 1)
TF_OperationInputType(TF_Input(oper=o.oper, index=o.index))
? TF_OperationInput(TF_Input(oper=o.oper, index=o.index))
TF_UpdateEdge(g, x, TF_Input(oper=o.oper, index=o.index))
"""

# `i` is -1, and then 1 where there is one item. A `?` marks what may give a harmless result.
WITH_INDEX = """
TF_Dim(tensor([1.0]), i)
TFE_TensorHandleDim(handle([1.0]), i)
TFE_TensorDebugInfoOnDeviceDim(TFE_TensorHandleTensorDebugInfo(handle([1.0])), i)
TFE_OpGetFlatInput(negation(), i)
TF_DeviceListName(*devices(i))
TF_DeviceListType(*devices(i))
TF_DeviceListMemoryBytes(*devices(i))
TF_DeviceListIncarnation(*devices(i))
? TF_OperationGetAttrNameLength(y.oper, i)
TF_OperationGetAttrName(y.oper, i, bytearray(99))
? imported(TF_ImportGraphDefOptionsAddInputMapping, "x", i, x)
? imported(TF_ImportGraphDefOptionsAddReturnOutput, "x", i)
"""

# `n` is -1, one too few and one too many, where the right count is 2.
WITH_COUNT = """
TF_GraphGetTensorShape(g, constant(g, "c", [[1]]), n)
? TF_OperationAllInputs(operation(g, "Mul", "m", x, x).oper, n)
? TF_OperationOutputConsumers(operation(g, "Mul", "m", x, x) and x, n)
? TF_OperationGetControlInputs(y.oper, n)
? TF_OperationGetControlOutputs(y.oper, n)
? TF_GraphGetFunctions(g, n)
TF_GraphImportGraphDefWithReturnOutputs(TF_NewGraph(), definition(), returning("x", "y"), n)
? TFE_Execute(unique(), n)
? TF_OperationGetAttrString(attributed(TF_SetAttrString, b"ab"), "_a", n)
? TF_OperationGetAttrIntList(attributed(TF_SetAttrIntList, [1, 2]), "_a", n)
? TF_OperationGetAttrFloatList(attributed(TF_SetAttrFloatList, [1, 2]), "_a", n)
? TF_OperationGetAttrBoolList(attributed(TF_SetAttrBoolList, [1, 0]), "_a", n)
? TF_OperationGetAttrTypeList(attributed(TF_SetAttrTypeList, [1, 2]), "_a", n)
? TF_OperationGetAttrShape(attributed(TF_SetAttrShape, [1, 2]), "_a", n)
? TF_OperationGetAttrTensorList(attributed(TF_SetAttrTensorList, [tensor(1)] * 2), "_a", n)
? TF_OperationGetAttrStringList(attributed(TF_SetAttrStringList, [b"a"] * 2, [1, 1]), "_a", n, room)
? TF_OperationGetAttrShapeList(shapes(), "_a", n, np.zeros(2, np.int64))
? TF_OperationGetAttrTensorShapeProtoList(shapes(), "_a", n)
? TF_AllocateTensor(TF_UINT8, [2], n)
? TF_TString_Resize(TF_TString(), n, 0)
? TF_TString_ResizeUninitialized(TF_TString(), n)
? TF_TString_Reserve(TF_TString(), n)
? TF_TString_ReserveAmortized(TF_TString(), n)
"""

# `dims` has a negative size, too many elements to count, and too many dimensions.
WITH_SHAPE = """
TF_AllocateTensor(TF_FLOAT, dims, 8)
TF_NewTensor(TF_FLOAT, dims, room, lambda *_: None, None)
TF_SetShape(tensor([1.0]), dims)
TF_TensorBitcastFrom(tensor([1.0]), TF_INT64, tensor(0), dims)
? attributed(TF_SetAttrShape, dims)
? attributed(TF_SetAttrShapeList, [np.array(dims)], [len(dims)])
? TF_GraphSetTensorShape(g, x, dims) or run(g, y, [x], [1.0])
? placed(TFE_OpSetAttrShape, dims)
? placed(TFE_OpSetAttrShapeList, [np.array(dims)], [len(dims)])
"""

# `t` has more elements than memory: reshaped, and after an allocation that failed.
WITH_TENSOR = """
execute(context(), "Identity", TFE_NewTensorHandle(t))
TF_SessionRun(session(), None, [x], [t], [y], [], None)
TF_SessionPRun(*partial_run(), [x], [t], [y], [])
TF_Run(old_session(), None, ["x:0"], [t], ["y:0"], [], None)
TF_PRun(s := old_session(), TF_PRunSetup(s, ["x:0"], ["y:0"], []), ["x:0"], [t], ["y:0"], [])
attributed(TF_SetAttrTensor, t)
attributed(TF_SetAttrTensorList, [tensor(1), t])
placed(TFE_OpSetAttrTensor, t)
TF_TensorBitcastFrom(t, TF_INT64, to := tensor(0), t.shape) or TFE_NewTensorHandle(to)
np.asarray(t)
"""

ALONE = """
TF_AllocateTensor(TF_FLOAT, [-1, 2], 8)
TF_SetShape(tensor([1.0, 2.0]), [-1, 1])
TF_TensorBitcastFrom(tensor([1.0]), TF_INT64, tensor(0), [-1, -1])
stretched("a")
TF_AllocateTensor(TF_STRING, [2], 24)
TF_NewTensor(TF_STRING, [9], room, lambda *_: None, None)
placed(TFE_OpSetAttrShapeList, [None], [1])
execute(context(), "Identity", TFE_NewTensorHandle(TF_AllocateTensor(99, [1], 8)))
TF_OperationGetAttrName(y.oper, 0, bytearray(0))
attributed(TF_SetAttrStringList, [b"a"], [2])
attributed(TF_SetAttrStringList, [b"a"], [-1])
attributed(TF_SetAttrTensorShapeProtoList, [b"\\x18\\x01"], [4])
attributed(TF_SetAttrShapeList, [np.array([1])], [2])
attributed(TF_SetAttrShapeList, [None], [1])
attributed(TF_SetAttrShapeList, [range(2)], [2**28])
attributed(TF_SetAttrShapeList, [np.array([1])], np.int32([2**28]))
placed(TFE_OpSetAttrStringList, [b"a"], [2])
placed(TFE_OpSetAttrShapeList, [np.array([1])], [2])
run(g, *TF_AddGradients(g, [operation(g, "StopGradient", "z", y)], [x], None), [x], [1.0])
"""

CASES = [
    (f"{name} = {value}", line)
    for lines, name, values in (
        (
            WITH_OUTPUT,
            "o",
            ["TF_Output()", *(f"TF_Output(oper=y.oper, index={i})" for i in (-1, 1))],
        ),
        (WITH_INDEX, "i", [-1, 1]),
        (WITH_COUNT, "n", [-1, 1, 3]),
        (WITH_SHAPE, "dims", [[-2], [2**62, 4], "[1] * 255"]),
        (WITH_TENSOR, "t", ["stretched(1.0)", "unallocated()"]),
        (ALONE, "_", [None]),
    )
    for line in lines.strip().splitlines()
    for value in values
]

context = functools.cache(new_context)


def scene():
    """The names that a case sees: the preset's, and a new graph of `y = x * x`."""
    g = tf.TF_NewGraph()
    x = placeholder(g, "x", tf.TF_DOUBLE)
    y = operation(g, "Square", "y", x)

    def described(kind, step, *arguments):
        step(description := tf.TF_NewOperation(g, kind, "new"), *arguments)
        return description

    def attributed(setter, *arguments):
        return tf.TF_FinishOperation(described("NoOp", setter, "_a", *arguments))

    def shapes():
        return attributed(tf.TF_SetAttrShapeList, [np.array([1])] * 2, [1, 1])

    def session():
        return tf.TF_NewSession(g, tf.TF_NewSessionOptions())

    def partial_run():
        return (made := session()), tf.TF_SessionPRunSetup(made, [x], [y], [])

    def old_session():
        made = tf.TF_NewDeprecatedSession(tf.TF_NewSessionOptions())
        tf.TF_ExtendGraph(made, serialised(tf.TF_GraphToGraphDef, g))
        return made

    def definition():
        return tf.TF_NewBufferFromString(serialised(tf.TF_GraphToGraphDef, g))

    def imported(step, *arguments):
        step(options := tf.TF_NewImportGraphDefOptions(), *arguments)
        tf.TF_ImportGraphDefOptionsSetPrefix(options, "again")
        return tf.TF_GraphImportGraphDefWithResults(g, definition(), options)

    def loop(**indexes):
        params = tf.TF_NewWhile(g, [x])
        ends = {
            "condition": constant(params.cond_graph, "no", False),
            "body": params.body_inputs[0],
        }
        for name, index in indexes.items():
            oper = None if index is None else ends[name].oper
            ends[name] = tf.TF_Output(oper=oper, index=index or 0)
        params.cond_output, params.body_outputs[0], params.name = *ends.values(), "loop"
        return params

    return vars(tf) | globals() | locals() | {"room": bytearray(64)}


def returning(*names):
    options = tf.TF_NewImportGraphDefOptions()
    for name in names:
        tf.TF_ImportGraphDefOptionsAddReturnOutput(options, name, 0)
    return options


def negation(kind="Neg"):
    tf.TFE_OpAddInput(op := tf.TFE_NewOp(context(), kind), handle([1.0]))
    return op


def unique():
    return negation("Unique")


def placed(setter, *arguments):
    setter(op := negation(), "_a", *arguments)
    return tf.TFE_Execute(op, 1)


def devices(index):
    found = tf.TFE_ContextListDevices(context())
    return found, index if index < 0 else tf.TF_DeviceListCount(found)


def stretched(value):
    tf.TF_SetShape(tensor := tf.tensor([value]), [10**7])
    return tensor


def unallocated():
    return tf.TF_AllocateTensor(tf.TF_DOUBLE, [2**50], 2**53)


def is_refused(setup, call):
    names = scene()
    exec(setup, names)
    try:
        eval(call.removeprefix("? "), names)
    except (ferrule.NativeError, IndexError, OverflowError, ValueError):
        return True
    return False


def main():
    passed = []
    for setup, call in CASES:
        print(setup, call, sep="; ", flush=True)
        if not is_refused(setup, call) and not call.startswith("?"):
            passed.append((setup, call))
    assert not passed, passed
