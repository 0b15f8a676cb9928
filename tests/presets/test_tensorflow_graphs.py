"""Graphs, loops, functions and sessions through the C API."""

import gc

import numpy as np
import pytest

import ferrule
from presets.tensorflow_support import (
    SHAPE_2_BY_3,
    constant,
    finish,
    names_in,
    operation,
    placeholder,
    reference,
    run,
    serialised,
    tf,
)
from support import run_python


@pytest.fixture
def graph():
    return tf.TF_NewGraph()


def summing_loop(graph):
    loop = tf.TF_NewWhile(graph, [constant(graph, "i", 1), constant(graph, "total", 0)])
    gc.collect()
    loop.name = "sum"
    cond, body = loop.cond_graph, loop.body_graph
    limit = constant(cond, "n", 100)
    loop.cond_output = operation(cond, "LessEqual", "more", loop.cond_inputs[0], limit)
    i, total = loop.body_inputs
    loop.body_outputs[0] = operation(body, "AddV2", "next", i, constant(body, "one", 1))
    loop.body_outputs[1] = operation(body, "AddV2", "add", total, i)
    return loop


def square_function():
    body = tf.TF_NewGraph()
    x = placeholder(body, "x")
    y = operation(body, "Mul", "y", x, x)
    return tf.TF_GraphToFunction(body, "square", False, None, [x], [y], None, None, None)


def test_while_loop_sums_to_5050(graph):
    loop = summing_loop(graph)
    body = loop.body_graph
    _, total = tf.TF_FinishWhile(loop)
    assert run(graph, total) == 5050 and loop.closed
    with pytest.raises(ReferenceError):
        tf.TF_NewOperation(body, "NoOp", "late")


def test_while_params_members(graph):
    loop = summing_loop(graph)
    assert isinstance(loop, tf.TF_WhileParams) and loop.name == "sum"
    assert loop.ninputs == len(loop.cond_inputs) == len(loop.body_inputs) == 2
    for name in ("ninputs", "cond_graph", "body_graph", "cond_inputs", "body_outputs"):
        with pytest.raises(AttributeError):
            setattr(loop, name, getattr(loop, name))
    for inputs in (loop.cond_inputs, loop.body_inputs):
        with pytest.raises(TypeError):
            inputs[0] = inputs[1]
    with pytest.raises(IndexError):
        loop.body_outputs[2]
    alias = tf.TF_WhileParams.from_pointer(loop)
    loop.cond_output.index = 3
    assert alias.cond_output.index == 3


def test_a_loops_graphs_cannot_be_deleted(graph):
    loop = summing_loop(graph)
    with pytest.raises(ValueError):
        tf.TF_DeleteGraph(loop.body_graph)


@pytest.mark.parametrize("fault", ["text condition", "no condition", "no body"])
def test_a_loop_that_fails_to_finish_is_freed_once(graph, fault):
    def doubling_loop(name, fault=None):
        loop = tf.TF_NewWhile(graph, [start])
        loop.name, cond, body = name, loop.cond_graph, loop.body_graph
        if fault == "text condition":
            loop.cond_output = constant(cond, "more", "yes")
        elif fault != "no condition":
            limit = constant(cond, "n", 100)
            loop.cond_output = operation(cond, "Less", "more", loop.cond_inputs[0], limit)
        if fault != "no body":
            two = constant(body, "two", 2)
            loop.body_outputs[0] = operation(body, "Mul", "twice", loop.body_inputs[0], two)
        return loop

    in_python, start = reference()[1]["loops"], constant(graph, "start", 1)
    assert run(graph, *tf.TF_FinishWhile(doubling_loop("sound"))) == in_python["sound"]
    assert in_python[fault] is None
    loop = doubling_loop("faulty", fault)
    body = loop.body_graph
    with pytest.raises(ferrule.NativeError) as error:
        tf.TF_FinishWhile(loop)
    assert error.value.code == tf.TF_INVALID_ARGUMENT and loop.closed
    for use in (lambda: tf.TF_AbortWhile(loop), lambda: names_in(body)):
        with pytest.raises(ReferenceError):
            use()
    # TensorFlow finds a condition's type only after it has added the first half of the loop.
    assert ("faulty/Merge" in names_in(graph)) == (fault == "text condition")


def test_a_loop_that_fails_to_start_or_is_dropped_leaves_the_graph_usable(graph):
    with pytest.raises(ferrule.NativeError, match="at least one input"):
        tf.TF_NewWhile(graph, [])
    gc.collect()
    before = ferrule.memory.total_count()
    loop = summing_loop(graph)
    del loop
    assert ferrule.memory.total_count() == before and names_in(graph) == ["i", "total"]
    with tf.TF_NewWhile(graph, [constant(graph, "start", 1)]) as loop:
        body = loop.body_graph
    with pytest.raises(ReferenceError):
        names_in(body)


def test_a_description_left_in_a_finished_loop_dies_with_it(graph):
    loop = summing_loop(graph)
    description = tf.TF_NewOperation(loop.body_graph, "NoOp", "forgotten")
    made = constant(loop.body_graph, "made", 1)
    _, total = tf.TF_FinishWhile(loop)
    with pytest.raises(ReferenceError):
        tf.TF_FinishOperation(description)
    with pytest.raises(ReferenceError):
        tf.TF_OperationName(made.oper)
    with pytest.raises(ReferenceError):
        tf.TF_OperationOutputType(made)
    del description
    assert run(graph, total) == 5050


def test_a_description_is_freed_by_finishing_failing_or_dropping(graph):
    failed = tf.TF_NewOperation(graph, "NoSuchOp", "bad")
    with pytest.raises(ferrule.NativeError, match="NoSuchOp") as error:
        tf.TF_FinishOperation(failed)
    assert error.value.code == tf.TF_INVALID_ARGUMENT and failed.closed
    finished = tf.TF_NewOperation(graph, "NoOp", "kept")
    tf.TF_FinishOperation(finished)
    with pytest.raises(ReferenceError):
        tf.TF_FinishOperation(finished)
    tf.TF_NewOperation(graph, "NoOp", "dropped")
    assert names_in(graph) == ["kept"]


def test_whatever_points_into_a_graph_keeps_it_alive():
    def reach(pick):
        graph, freed = tf.TF_NewGraph(), []
        graph.with_deallocator(lambda _: freed.append(True))
        a = constant(graph, "a", np.float32(1))
        description = tf.TF_NewOperation(graph, "Neg", "b")
        tf.TF_AddInput(description, a)
        tf.TF_AddControlInput(description, a.oper)
        return pick(graph, a, finish(description)), freed

    for name, pick in [
        ("b", lambda g, a, b: b.oper),
        ("a", lambda g, a, b: tf.TF_GraphOperationByName(g, "a")),
        ("a", lambda g, a, b: tf.TF_OperationInput(tf.TF_Input(oper=b.oper)).oper),
        ("a", lambda g, a, b: tf.TF_OperationAllInputs(b.oper, 1)[0].oper),
        ("b", lambda g, a, b: tf.TF_OperationOutputConsumers(a, 1)[1][0].oper),
        ("a", lambda g, a, b: tf.TF_OperationGetControlInputs(b.oper, 1)[1][0]),
        ("b", lambda g, a, b: tf.TF_OperationGetControlOutputs(a.oper, 1)[1][0]),
        ("g/Negate", lambda g, a, b: tf.TF_AddGradientsWithPrefix(g, "g", [b], [a], None)[0].oper),
    ]:
        oper, freed = reach(pick)
        gc.collect()
        assert not freed and tf.TF_OperationName(oper) == name
        del oper
        assert freed


def test_none_is_refused_where_tensorflow_would_crash(graph):
    for call in (
        lambda: tf.TF_NewOperation(None, "NoOp", "x"),
        lambda: tf.TF_OperationName(tf.TF_GraphOperationByName(graph, "absent")),
        lambda: tf.TF_NewOperation(graph, None, "x"),
        lambda: tf.TF_GraphNextOperation(graph, None),
        lambda: tf.TF_NewTensor(tf.TF_DOUBLE, [], np.ones(1), None, None),
        lambda: tf.TF_NewSession(graph, None),
        lambda: tf.TF_GraphToGraphDef(graph, None),
    ):
        with pytest.raises((TypeError, ValueError)):
            call()


def test_function_is_serialised_and_called_from_another_graph(graph):
    assert tf.TF_Function().is_null
    with square_function() as square:
        assert isinstance(square, ferrule.Pointer)
        alias = tf.TF_Function.from_pointer(square)
        assert tf.TF_FunctionName(alias) == "square"
        definition = serialised(tf.TF_FunctionToFunctionDef, square)
    with pytest.raises(ReferenceError):
        tf.TF_FunctionName(alias)
    tf.TF_GraphCopyFunction(graph, tf.TF_FunctionImportFunctionDef(definition), None)
    x = placeholder(graph, "x")
    call = operation(graph, "square", "call", x)
    assert run(graph, call, [x], [np.int32([2, -7])]).tolist() == [4, 49]
    count, (copy, spare) = tf.TF_GraphGetFunctions(graph, 2)
    graph.close()
    assert (count, tf.TF_FunctionName(copy), spare) == (1, "square", None)


def test_function_ownership_can_be_given_up_and_taken():
    square = square_function()
    square.disown()
    taken = tf.TF_Function.from_address(square.address).with_deallocator()
    assert taken.reference_count == 0 and tf.TF_FunctionName(taken) == "square"
    taken.deallocate()
    assert taken.closed


def test_function_with_named_and_control_outputs(graph):
    x = placeholder(graph, "x")
    y, effect = operation(graph, "Neg", "y", x), operation(graph, "NoOp", "effect")
    make = tf.TF_GraphToFunctionWithControlOutputs
    start = graph, "f", False, [y.oper, effect.oper], [x], [y]
    function = make(*start, ["negated"], [effect.oper], ["afterwards"], None, "about")
    definition = serialised(tf.TF_FunctionToFunctionDef, function)
    assert all(text in definition for text in (b"negated", b"afterwards", b"about"))
    with pytest.raises(ValueError):
        make(*start, ["one", "too many"], [], None, None, None)


def test_gradients_equal_tensorflows(graph):
    x, weights, seed, plain, seeded = reference()[1]["gradients"]
    sources = [constant(graph, "x", x), constant(graph, "weights", weights)]
    y = operation(graph, "Tanh", "y", operation(graph, "MatMul", "product", *sources))
    for start, wanted in ((None, plain), ([constant(graph, "seed", seed)], seeded)):
        gradients = tf.TF_AddGradients(graph, [y], sources, start)
        for gradient, values in zip(gradients, wanted, strict=True):
            np.testing.assert_allclose(run(graph, gradient), values, rtol=1e-4, atol=1e-6)
    with pytest.raises(ValueError):
        tf.TF_AddGradients(graph, [y], sources, [y, y])


def test_attributes_of_every_kind(graph):
    description = tf.TF_NewOperation(graph, "NoOp", "holder")
    plain = {"Int": -(2**40), "Float": 0.5, "Bool": 1, "Type": tf.TF_HALF}
    for kind, value in plain.items():
        getattr(tf, f"TF_SetAttr{kind}")(description, f"_{kind}", value)
        getattr(tf, f"TF_SetAttr{kind}List")(description, f"_{kind}s", [value, value])
    tf.TF_SetAttrString(description, "_string", b"a\0b")
    tf.TF_SetAttrStringList(description, "_strings", [b"a\0", b"bcd"], [2, 3])
    tf.TF_SetAttrShape(description, "_shape", [2, -1])
    tf.TF_SetAttrShape(description, "_unknown", None)
    tf.TF_SetAttrShapeList(description, "_shapes", [[2, 3], None], [2, -1])
    tf.TF_SetAttrTensorShapeProto(description, "_proto", SHAPE_2_BY_3)
    tf.TF_SetAttrTensorShapeProtoList(description, "_protos", [SHAPE_2_BY_3], [len(SHAPE_2_BY_3)])
    tf.TF_SetAttrTensor(description, "_tensor", tf.tensor([1.5]))
    tf.TF_SetAttrTensorList(description, "_tensors", [tf.tensor(1), tf.tensor("two")])
    tf.TF_SetAttrFuncName(description, "_function", "square")
    oper = tf.TF_FinishOperation(description)

    for kind, value in plain.items():
        assert getattr(tf, f"TF_OperationGetAttr{kind}")(oper, f"_{kind}") == value
        values = getattr(tf, f"TF_OperationGetAttr{kind}List")(oper, f"_{kind}s", 2)
        assert list(values) == [value, value]
    assert tf.TF_OperationGetAttrString(oper, "_string", 3) == b"a\0b"
    storage = bytearray(tf.TF_OperationGetAttrMetadata(oper, "_strings").total_size)
    starts, lengths = tf.TF_OperationGetAttrStringList(oper, "_strings", 2, storage)
    assert (storage, lengths, int(starts[1]) - int(starts[0])) == (b"a\0bcd", [2, 3], 2)
    assert tf.TF_OperationGetAttrShape(oper, "_shape", 2) == [2, -1]
    assert tf.TF_OperationGetAttrMetadata(oper, "_unknown").total_size == -1
    dims, ranks = tf.TF_OperationGetAttrShapeList(oper, "_shapes", 2, ferrule.LongPointer(2))
    gc.collect()
    assert (dims[0][0], dims[0][1], ranks) == (2, 3, [2, -1])
    assert serialised(tf.TF_OperationGetAttrTensorShapeProto, oper, "_proto") == SHAPE_2_BY_3
    (proto,) = tf.TF_OperationGetAttrTensorShapeProtoList(oper, "_protos", 1)
    assert bytes(proto.data) == SHAPE_2_BY_3 and proto.reference_count == 0
    tensors = tf.TF_OperationGetAttrTensorList(oper, "_tensors", 2)
    tensors.append(tf.TF_OperationGetAttrTensor(oper, "_tensor"))
    assert [np.asarray(tensor).tolist() for tensor in tensors] == [1, b"two", [1.5]]
    assert b"square" in serialised(tf.TF_OperationGetAttrValueProto, oper, "_function")
    name = bytearray(tf.TF_OperationGetAttrNameLength(oper, 0))
    tf.TF_OperationGetAttrName(oper, 0, name)
    assert tf.TF_OperationGetAttrMetadata(oper, name.decode()).is_list in (0, 1)
    with pytest.raises(ferrule.NativeError, match="_absent"):
        tf.TF_OperationGetAttrTensor(oper, "_absent")


def test_shapes_and_constants_are_inferred(graph):
    x = placeholder(graph, "x")
    tf.TF_GraphSetTensorShape(graph, x, None)
    assert tf.TF_GraphGetTensorNumDims(graph, x) == -1
    tf.TF_GraphSetTensorShape(graph, x, [2, -1])
    assert tf.TF_GraphGetTensorShape(graph, x, 2) == [2, -1]
    assert tf.TF_TryEvaluateConstant(graph, x) == (0, None)
    description = tf.TF_NewOperation(graph, "AddN", "sum")
    tf.TF_AddInputList(description, [constant(graph, "a", 2), constant(graph, "b", 3)])
    known, value = tf.TF_TryEvaluateConstant(graph, finish(description))
    assert known and np.asarray(value) == 5


def test_a_graph_is_imported_with_results(graph):
    source = tf.TF_NewGraph()
    operation(source, "Neg", "y", placeholder(source, "x"))
    definition = tf.TF_NewBufferFromString(serialised(tf.TF_GraphToGraphDef, source))
    options, seven = tf.TF_NewImportGraphDefOptions(), constant(graph, "seven", 7)
    tf.TF_ImportGraphDefOptionsAddInputMapping(options, "x", 0, seven)
    tf.TF_ImportGraphDefOptionsAddInputMapping(options, "absent", 4, seven)
    tf.TF_ImportGraphDefOptionsAddReturnOutput(options, "y", 0)
    tf.TF_ImportGraphDefOptionsAddReturnOperation(options, "y")
    results = tf.TF_GraphImportGraphDefWithResults(graph, definition, options)
    (y,) = tf.TF_ImportGraphDefResultsReturnOutputs(results)
    (oper,) = tf.TF_ImportGraphDefResultsReturnOperations(results)
    names, indexes = tf.TF_ImportGraphDefResultsMissingUnusedInputMappings(results)
    assert (list(names), list(indexes)) == (["absent"], [4])
    assert run(graph, y) == -7 and tf.TF_OperationName(oper) == "y"
    tf.TF_ImportGraphDefOptionsSetPrefix(options, "again")
    (again,) = tf.TF_GraphImportGraphDefWithReturnOutputs(graph, definition, options, 1)
    assert tf.TF_OperationName(again.oper) == "again/y"
    with pytest.raises(ferrule.NativeError, match="Invalid GraphDef"):
        tf.TF_GraphImportGraphDef(graph, tf.TF_NewBufferFromString(b"\xff"), options)


def test_partial_runs(graph):
    a, b = placeholder(graph, "a"), placeholder(graph, "b")
    first = operation(graph, "Neg", "first", a)
    second = operation(graph, "AddV2", "second", first, b)
    one, five = tf.tensor(np.int32(1)), tf.tensor(np.int32(5))
    session = tf.TF_NewSession(graph, tf.TF_NewSessionOptions())
    with tf.TF_SessionPRunSetup(session, [a, b], [first, second], []) as step:
        assert np.asarray(*tf.TF_SessionPRun(session, step, [a], [one], [first], [])) == -1
        assert np.asarray(*tf.TF_SessionPRun(session, step, [b], [five], [second], [])) == 4
    with pytest.raises(TypeError):
        tf.TF_DeletePRunHandle("a Python string")

    with tf.TF_NewDeprecatedSession(tf.TF_NewSessionOptions()) as old:
        tf.TF_ExtendGraph(old, serialised(tf.TF_GraphToGraphDef, graph))
        assert np.asarray(*tf.TF_Run(old, None, ["a"], [five], ["first"], [], None)) == -5
        step = tf.TF_PRunSetup(old, ["a:0"], ["first:0"], [])
        assert np.asarray(*tf.TF_PRun(old, step, ["a:0"], [one], ["first:0"], [])) == -1


def test_a_failed_run_leaves_the_session_usable(graph):
    x, one = placeholder(graph, "x"), tf.tensor(np.int32(1))
    y = operation(graph, "Neg", "y", x)
    session = tf.TF_NewSession(graph, tf.TF_NewSessionOptions())
    with pytest.raises(ferrule.NativeError, match="must feed"):
        tf.TF_SessionRun(session, None, [], [], [y], [], None)
    for values in ([], [one, one], [None], None):
        with pytest.raises((TypeError, ValueError)):
            tf.TF_SessionRun(session, None, [x], values, [y], [], None)
    assert np.asarray(*tf.TF_SessionRun(session, None, [x], [one], [y], [], None)) == -1
    assert tf.TF_DeviceListType(tf.TF_SessionListDevices(session), 0) == "CPU"


def test_a_run_lets_other_threads_run():
    # In a child, where no live callback releases the GIL anyway. Were it held, this would hang.
    run_python(
        """
        import threading
        from presets.tensorflow_support import finish, np, placeholder, tf

        def queue_operation(kind, types, *inputs):
            description = tf.TF_NewOperation(graph, kind, kind)
            for add, value in zip((tf.TF_AddInput, tf.TF_AddInputList), inputs):
                add(description, value)
            tf.TF_SetAttrTypeList(description, types, [tf.TF_INT32])
            return finish(description)

        graph = tf.TF_NewGraph()
        x, queue = placeholder(graph, "x"), queue_operation("FIFOQueueV2", "component_types")
        put = queue_operation("QueueEnqueueV2", "Tcomponents", queue, [x])
        take = queue_operation("QueueDequeueV2", "component_types", queue)
        session = tf.TF_NewSession(graph, tf.TF_NewSessionOptions())
        seven = tf.tensor(np.int32(7), copy=True)
        arguments = session, None, [x], [seven], [], [put.oper], None
        threading.Timer(0.2, tf.TF_SessionRun, arguments).start()
        assert np.asarray(*tf.TF_SessionRun(session, None, [], [], [take], [], None)) == 7
        """,
        timeout=120,
    )
