"""Conditions that TensorFlow assumes, and crashes without. additions.h has their helpers.

What TensorFlow checks itself is left to it, and stays a `NativeError`.
"""

from collections.abc import Sequence

from ferrule.rules import Length, Requires, Rule

Names = str | Sequence[str]


def _index(function: Names, index: str, count: str) -> Rule:
    return Requires(function, f"{index} >= 0 && {index} < {count}", raises=IndexError)


def _has_operation(function: Names, port: str) -> Rule:
    return Requires(function, f"{port}.oper != NULL")


def _port(function: Names, port: str, count: str = "TF_OperationNumOutputs") -> list[Rule]:
    """A `TF_Output` or a `TF_Input` that exists."""
    in_range = _index(function, f"{port}.index", f"{count}({port}.oper)")
    return [_has_operation(function, port), in_range]


def _each(
    function: Names, helper: str, array: str, rest: str, raises: type[Exception] = ValueError
) -> Rule:
    """A condition on an array, which may be null."""
    return Requires(function, f"{array} == NULL || {helper}({array}, {rest})", raises=raises)


def _outputs(function: Names, array: str, count: str) -> list[Rule]:
    return [
        _each(function, "_have_operations", array, count),
        _each(function, "_indexes_are_in_range", array, count, IndexError),
    ]


def _strings_fit(function: Names, dtype: str, size: str) -> Rule:
    """Deleting a string tensor visits every element of its shape."""
    count = "(dims == NULL ? 1 : _element_count(dims, num_dims))"
    return Requires(function, f"{dtype} != TF_STRING || {count} <= {size} / sizeof(TF_TString)")


_INDEXES = [
    _index("TF_Dim", "dim_index", "TF_NumDims(tensor)"),
    _index("TFE_OpGetFlatInput", "index", "_input_count(op)"),
    _index(
        "TFE_TensorDebugInfoOnDeviceDim",
        "dim_index",
        "TFE_TensorDebugInfoOnDeviceNumDims(debug_info)",
    ),
    # For an attribute that does not exist the length is -1, and TensorFlow reports the error.
    Length(
        "TF_OperationGetAttrName",
        "output",
        "TF_OperationGetAttrNameLength(oper, i) < 0 ? 0 : TF_OperationGetAttrNameLength(oper, i)",
    ),
]

_NEW_TENSORS = ["TF_AllocateTensor", "TF_NewTensor"]
_SHAPES = [
    _each([*_NEW_TENSORS, "TF_SetShape"], "_is_shape", "dims", "num_dims, false"),
    _each("TF_TensorBitcastFrom", "_is_shape", "new_dims", "num_new_dims, false"),
    _each("TF_SetAttrShape", "_is_shape", "dims", "num_dims, true"),
    _each("TF_SetAttrShapeList", "_are_partial_shapes", "dims", "num_dims, num_shapes"),
    _strings_fit(_NEW_TENSORS, "arg1", "len"),
    _strings_fit("TF_SetShape", "TF_TensorType(tensor)", "TF_TensorByteSize(tensor)"),
    # Numbers may outgrow their memory, by TF_SetShape or a failed allocation, until they are used.
    *(
        Requires(function, f"_has_memory_for_its_shape({tensor})")
        for function, tensor in (
            ("TFE_NewTensorHandle", "t"),
            ("TFE_OpSetAttrTensor", "tensor"),
            ("TF_SetAttrTensor", "value"),
            ("TF_TensorBitcastFrom", "from"),
        )
    ),
    _each("TF_SetAttrTensorList", "_have_memory_for_their_shapes", "values", "num_values"),
    _each(["TF_Run", "TF_PRun"], "_have_memory_for_their_shapes", "inputs", "ninputs"),
    _each("TF_Session*Run", "_have_memory_for_their_shapes", "input_values", "ninputs"),
]

_RUNS = ["TF_SessionRun", "TF_SessionPRun", "TF_SessionPRunSetup"]
_PORTS = [
    *_port(["TF_Graph?etTensor*", "TF_?etHandleShapeAndType", "TF_TryEvaluateConstant"], "output"),
    *_port("TF_OperationOutputType", "oper_out"),
    *_port("TF_OperationInputType", "oper_in", "TF_OperationNumInputs"),
    # In these an index of -1 means a control edge, or TensorFlow checks it.
    _has_operation("TF_OperationOutput*Consumers", "oper_out"),
    _has_operation("TF_OperationInput", "oper_in"),
    _has_operation("TF_ImportGraphDefOptionsAddInputMapping", "dst"),
    _each([*_RUNS, "TF_NewWhile"], "_have_operations", "inputs", "ninputs"),
    _each(_RUNS, "_have_operations", "outputs", "noutputs"),
    *(_has_operation("TF_UpdateEdge", port) for port in ("new_src", "dst")),
    Requires("TF_UpdateEdge", "new_src.index >= 0 && dst.index >= 0", raises=IndexError),
    *_outputs("TF_AddGradients*", "y", "ny"),
    *_outputs("TF_AddGradients*", "x", "nx"),
    *_outputs("TF_AddGradients*", "dx", "ny"),
    _each(
        "TF_FinishWhile",
        "_indexes_are_in_range",
        "params->body_outputs",
        "params->ninputs",
        IndexError,
    ),
]

GUARDS: Sequence[Rule] = (
    *_INDEXES,
    *_SHAPES,
    *_PORTS,
    Requires("TF_DeleteServer", "_stops_cleanly(server)", raises=RuntimeError),
)
