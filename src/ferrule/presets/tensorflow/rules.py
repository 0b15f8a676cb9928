"""What TensorFlow's headers cannot say, from their comments and from the source behind them."""

from collections.abc import Sequence

from ferrule.rules import (
    Borrows,
    Cast,
    Consumes,
    Extend,
    Handle,
    Invalidates,
    Keeps,
    Length,
    NonNull,
    Nullable,
    Out,
    ReleaseGIL,
    Rule,
    Status,
    Transient,
)


def _filled(function: str | Sequence[str], array: str, count: str) -> list[Rule]:
    """The function fills `array`, which Python gets back as a list."""
    return [Out(function, array), Length(function, array, count)]


def _required(function: str | Sequence[str], parameters: str) -> list[Rule]:
    return [NonNull(function, name) for name in parameters.split()]


_STATUSES = [
    Status(
        "TF_Status",
        create="TF_NewStatus",
        destroy="TF_DeleteStatus",
        code="TF_GetCode",
        message="TF_Message",
        exclude=["TF_SetStatus*", "TF_SetPayload", "TF_ForEachPayload", "TSL_*"],
    ),
    Handle("TF_Status", destroy="TF_DeleteStatus", create=["TF_NewStatus", "TSL_NewStatus"]),
    Consumes("TSL_DeleteStatus", 0),
    Transient(["TF_ForEachPayload", "TSL_ForEachPayload"], "visitor"),
]

_BUFFERS = [
    Handle(
        "TF_Buffer",
        destroy="TF_DeleteBuffer",
        create=[
            "TF_NewBuffer*",
            "TF_ApiDefMapGet",
            "TF_GetAllOpList",
            "TF_GetAllRegisteredKernels",
            "TF_GetRegisteredKernelsForOp",
            "TF_GetHandleShapeAndType",
            "TF_OperationGetAttrTensorShapeProtoList",
        ],
    ),
    Length("TF_Buffer", "data", "length"),
    Length("TF_StringView", "data", "len"),
    Length("TF*", "proto", "proto_len"),
    Borrows("TF_GetBuffer", "buffer"),
]

_TENSORS = [
    Handle(
        "TF_Tensor",
        destroy="TF_DeleteTensor",
        create=[
            "TF_NewTensor",
            "TF_AllocateTensor",
            "TF_OperationGetAttrTensor",
            "TF_OperationGetAttrTensorList",
            "TF_TryEvaluateConstant",
            "TF_SessionRun",
            "TF_SessionPRun",
            "TF_Run",
            "TF_PRun",
            "TFE_TensorHandleResolve",
        ],
    ),
    Extend("TF_Tensor", "ferrule.presets.tensorflow.mixins:TensorMethods"),
    Length(["TF_NewTensor", "TF_AllocateTensor", "TF_SetShape"], "dims", "num_dims"),
    Length("TF_NewTensor", "data", "len"),
    Keeps("TF_NewTensor", "data"),
    Borrows("TF_TensorData", 0),
    # Its comment promises a new tensor, but it gives the argument itself or null.
    Borrows("TF_TensorMaybeMove", "tensor"),
    Length("TF_TensorBitcastFrom", "new_dims", "num_new_dims"),
    # Both drop the memory that `to` had.
    Invalidates(["TF_TensorBitcastFrom", "TF_TensorFromProto"], "to"),
]

_STRING_VIEWS = ["TF_StringAssignView", "TF_TString_AssignView*"]
_STRING_DATA = ["TF_StringGetDataPointer", "TF_TString_GetDataPointer"]
_STRINGS = [
    Length(["_write_strings", "_find_strings", "_total_size"], "spans", "n"),
    Length(["TF_StringCopy", "TF_TString_Copy", "TF_TString_AppendN"], "src", 2),
    Length(_STRING_VIEWS, "src", "size"),
    Keeps(_STRING_VIEWS, "src", by="dst"),
    # The bytes may hold NULs, and a view has none at its end, so they are not a C string.
    Cast(_STRING_DATA, "return", "const unsigned char *"),
    Borrows([*_STRING_DATA, "TF_TString_GetMutableDataPointer", "TF_TString_Resize*"], 0),
]

_GRADIENTS = "TF_AddGradients*"
_GRAPHS = [
    Handle("TF_Graph", destroy="TF_DeleteGraph", create="TF_NewGraph"),
    Handle("TF_Operation"),
    Handle("TF_OperationDescription", destroy="TF_AbortOperation", create="TF_NewOperation*"),
    Keeps("TF_NewOperation*", "graph"),
    # It deletes the description even when it fails. The operation takes over the pin on the graph.
    Consumes("TF_FinishOperation*", "desc"),
    Length("TF_AddInputList", "inputs", "num_inputs"),
    Borrows(["TF_GraphOperationByName", "TF_GraphNextOperation"], "graph"),
    Length("TF_GraphSetTensorShape", "dims", "num_dims", none=-1),
    *_filled("TF_GraphGetTensorShape", "dims", "num_dims"),
    Keeps("TF_OperationInput", "oper_in"),
    *_filled("TF_OperationAllInputs", "inputs", "max_inputs"),
    Keeps("TF_OperationAllInputs", "oper"),
    *_filled("TF_OperationOutputConsumers", "consumers", "max_consumers"),
    Keeps("TF_OperationOutputConsumers", "oper_out"),
    *_filled("TF_OperationGetControlInputs", "control_inputs", "max_control_inputs"),
    *_filled("TF_OperationGetControlOutputs", "control_outputs", "max_control_outputs"),
    Borrows("TF_OperationGetControl*", "oper"),
    Out("TF_TryEvaluateConstant", "result"),
    *(Cast(_GRADIENTS, array, "const TF_Output *") for array in ("y", "x", "dx")),
    Length(_GRADIENTS, "y", "ny"),
    Length(_GRADIENTS, "dx", "ny"),
    Length(_GRADIENTS, "x", "nx"),
    *_filled(_GRADIENTS, "dy", "nx"),
    Keeps(_GRADIENTS, "g"),
]

_SETTERS = ["TF_SetAttr*", "TFE_OpSetAttr*"]
_GETTERS = [f"TF_OperationGetAttr{kind}" for kind in ("Int", "Float", "Bool", "Type", "Tensor")]
_PACKED_LISTS = ["TF_OperationGetAttrStringList", "TF_OperationGetAttrShapeList"]
_ATTRIBUTES = [
    Length(["TF_SetAttrString", "TF_SetAttrFuncName", "TFE_OpSetAttrString"], "value", "length"),
    Length("TFE_OpSetAttrFunctionName", "data", "length"),
    Length(_SETTERS, "values", "num_values"),
    Length(_SETTERS, "lengths", "num_values"),
    Length("TFE_OpSetAttrFunctionList", "value", "num_values"),
    Length(["TF_SetAttrShape", "TFE_OpSetAttrShape"], "dims", "num_dims", none=-1),
    *(Length("TF_SetAttrShapeList", array, "num_shapes") for array in ("dims", "num_dims")),
    *(Length("TFE_OpSetAttrShapeList", array, "num_values") for array in ("dims", "num_dims")),
    Length("TF_SetAttrTensorShapeProtoList", "protos", "num_shapes"),
    Length("TF_SetAttrTensorShapeProtoList", "proto_lens", "num_shapes"),
    Out(_GETTERS, "value"),
    *_filled("TF_OperationGetAttr*List", "values", "max_values"),
    *_filled("TF_OperationGetAttrString", "value", "max_length"),
    *_filled("TF_OperationGetAttrShape", "value", "num_dims"),
    *_filled("TF_OperationGetAttrStringList", "lengths", "max_values"),
    *_filled("TF_OperationGetAttrShapeList", "dims", "num_shapes"),
    *_filled("TF_OperationGetAttrShapeList", "num_dims", "num_shapes"),
    Length(_PACKED_LISTS, "storage", "storage_size"),
    Borrows(_PACKED_LISTS, "storage"),
    Out(["TFE_OpGetAttrType", "TFE_OpNameGetAttrType"], "is_list"),
]

_MAPPINGS = "TF_ImportGraphDefResultsMissingUnusedInputMappings"
_IMPORTS = [
    Handle(
        "TF_ImportGraphDefOptions",
        destroy="TF_DeleteImportGraphDefOptions",
        create="TF_NewImportGraphDefOptions",
    ),
    Keeps("TF_ImportGraphDefOptions*", "dst", by="opts"),
    Handle(
        "TF_ImportGraphDefResults",
        destroy="TF_DeleteImportGraphDefResults",
        create="TF_GraphImportGraphDefWithResults*",
    ),
    Keeps("TF_GraphImportGraphDefWith*", "graph"),
    *_filled("TF_GraphImportGraphDefWithReturnOutputs", "return_outputs", "num_return_outputs"),
    Out("TF_ImportGraphDefResultsReturnOutputs", "num_outputs"),
    *_filled("TF_ImportGraphDefResultsReturnOutputs", "outputs", "num_outputs"),
    Out("TF_ImportGraphDefResultsReturnOperations", "num_opers"),
    *_filled("TF_ImportGraphDefResultsReturnOperations", "opers", "num_opers"),
    Out(_MAPPINGS, "num_missing_unused_input_mappings"),
    *_filled(_MAPPINGS, "src_names", "num_missing_unused_input_mappings"),
    *_filled(_MAPPINGS, "src_indexes", "num_missing_unused_input_mappings"),
    Borrows("TF_ImportGraphDefResults*", "results"),
]

_LOOPS = [
    # A TF_NewWhile that fails has already freed what it made, and is not aborted.
    Handle("TF_WhileParams", destroy="TF_AbortWhile", create="TF_NewWhile"),
    Length("TF_WhileParams", "cond_inputs", "ninputs"),
    Length("TF_WhileParams", "body_inputs", "ninputs"),
    Length("TF_WhileParams", "body_outputs", "ninputs"),
    Cast("TF_NewWhile", "inputs", "const TF_Output *"),
    Length("TF_NewWhile", "inputs", "ninputs"),
    # The header does not say so, but TF_FinishWhile reads both through the addresses given here.
    Keeps("TF_NewWhile", "g"),
    Keeps("TF_NewWhile", "inputs"),
    # It frees the two graphs and the three arrays even when it fails.
    Consumes("TF_FinishWhile", "params"),
    *_filled("TF_FinishWhile", "outputs", "params.ninputs"),
]

_TO_FUNCTION = "TF_GraphToFunction*"
_FUNCTIONS = [
    Handle(
        "TF_Function",
        destroy="TF_DeleteFunction",
        create=[_TO_FUNCTION, "TF_FunctionImportFunctionDef", "TF_GraphGetFunctions"],
    ),
    Length(_TO_FUNCTION, "opers", "num_opers", none=-1),
    Length(_TO_FUNCTION, "inputs", "ninputs"),
    Length(_TO_FUNCTION, "outputs", "noutputs"),
    Length(_TO_FUNCTION, "output_names", "noutputs"),
    Length(_TO_FUNCTION, "control_outputs", "ncontrol_outputs"),
    Length(_TO_FUNCTION, "control_output_names", "ncontrol_outputs"),
    Nullable("TF_GraphCopyFunction", "grad"),
    *_filled("TF_GraphGetFunctions", "funcs", "max_func"),
]

_RUNS = ["TF_SessionRun", "TF_SessionPRun", "TF_SessionPRunSetup"]
_DEPRECATED_RUNS = ["TF_Run", "TF_PRun", "TF_PRunSetup"]
_PARTIAL_SETUPS = ["TF_SessionPRunSetup", "TF_PRunSetup"]
_SESSIONS = [
    Handle("TF_SessionOptions", destroy="TF_DeleteSessionOptions", create="TF_NewSessionOptions"),
    Handle(
        "TF_Session",
        destroy=["TF_CloseSession", "TF_DeleteSession"],
        create=["TF_NewSession", "TF_LoadSessionFromSavedModel"],
    ),
    Keeps(["TF_NewSession", "TF_LoadSessionFromSavedModel"], "graph"),
    Length("TF_LoadSessionFromSavedModel", "tags", "tags_len"),
    Nullable("TF_LoadSessionFromSavedModel", "meta_graph_def"),
    Nullable("TF_*", "run_options"),
    Nullable("TF_*", "run_metadata"),
    Length(_RUNS, "inputs", "ninputs"),
    Length(["TF_SessionRun", "TF_SessionPRun"], "input_values", "ninputs"),
    Length(_RUNS, "outputs", "noutputs"),
    *_filled(["TF_SessionRun", "TF_SessionPRun"], "output_values", "noutputs"),
    Length(_RUNS, "target_opers", "ntargets"),
    Handle("TF_PRunHandle", destroy="TF_DeletePRunHandle", create=_PARTIAL_SETUPS),
    Cast(_PARTIAL_SETUPS, "handle", "TF_PRunHandle **"),
    Cast(["TF_SessionPRun", "TF_PRun", "TF_DeletePRunHandle"], "handle", "TF_PRunHandle *"),
    Out(_PARTIAL_SETUPS, "handle"),
    Handle(
        "TF_DeprecatedSession",
        destroy=["TF_CloseDeprecatedSession", "TF_DeleteDeprecatedSession"],
        create="TF_NewDeprecatedSession",
    ),
    Length("TF_Reset", "containers", "ncontainers"),
    Length(_DEPRECATED_RUNS, "input_names", "ninputs"),
    Length(_DEPRECATED_RUNS, "output_names", "noutputs"),
    Length(_DEPRECATED_RUNS, "target_oper_names", "ntargets"),
    Length(["TF_Run", "TF_PRun"], "inputs", "ninputs"),
    *_filled(["TF_Run", "TF_PRun"], "outputs", "noutputs"),
    Handle("TF_DeviceList", destroy="TF_DeleteDeviceList", create="TF*ListDevices"),
]

_REGISTRIES = [
    Handle("TF_Library", destroy="TF_DeleteLibraryHandle", create="TF_LoadLibrary"),
    Borrows("TF_GetOpList", "lib_handle"),
    Handle("TF_ApiDefMap", destroy="TF_DeleteApiDefMap", create="TF_NewApiDefMap"),
    Length("TF_ApiDefMapPut", "text", "text_len"),
    Length("TF_ApiDefMapGet", "name", "name_len"),
    Handle("TF_Server", destroy="TF_DeleteServer", create="TF_NewServer"),
]

_EAGER = [
    Handle(
        "TFE_ContextOptions", destroy="TFE_DeleteContextOptions", create="TFE_NewContextOptions"
    ),
    Handle("TFE_Context", destroy="TFE_DeleteContext", create="TFE_NewContext"),
    Length("TFE_ContextAddFunctionDef", "serialized_function_def", "size"),
    Handle("TFE_Op", destroy="TFE_DeleteOp", create="TFE_NewOp"),
    Handle(
        "TFE_TensorHandle",
        destroy="TFE_DeleteTensorHandle",
        create=["TFE_NewTensorHandle", "TFE_TensorHandleCopy*", "TFE_Execute"],
        retain="_retain_handle",
    ),
    # A context must outlive its operations and their results. An operation counts references to
    # its inputs itself; pinning them as well would keep every step of `x = f(x)` alive.
    Keeps(["TFE_NewOp", "TFE_TensorHandleCopyToDevice"], "ctx"),
    Keeps(["TFE_Execute", "TFE_OpGetFlatInput"], "op"),
    Keeps("TFE_TensorHandleCopySharingTensor", "h"),
    Length("TFE_OpAddInputList", "inputs", "num_inputs"),
    *_filled("TFE_Execute", "retvals", "num_retvals"),
    Borrows("TFE_OpGetContext", "op"),
    Handle(
        "TFE_TensorDebugInfo",
        destroy="TFE_DeleteTensorDebugInfo",
        create="TFE_TensorHandleTensorDebugInfo",
    ),
]

# TensorFlow reads these without looking for null: names, and arrays that another one counts.
_REQUIRED = [
    *_required("TF*", "attr_name lengths name"),
    *_required("TF_*", "arg_name device export_dir fn_name op_name op_type oper_name placeholder"),
    *_required("TF_*", "library_filename plugin_filename src_name target pos listener"),
    *_required("TF_*", "input_names input_values protos proto_lens"),
    *_required("TFE_*", "input_name op_or_function_name output_name"),
    *_required(["TF_Set*", "TSL_Set*"], "context key msg"),
    NonNull(["TF_SetPayload", "TSL_SetPayload"], "value"),
    NonNull(["TF_ForEachPayload", "TSL_ForEachPayload"], "visitor"),
    NonNull(["TF_String*", "TF_TString_Get*", "TF_TString_Re*", "TF_TString_A*"], 0),
    NonNull(["TF_TString_Init", "TF_TString_Dealloc", "TF_TString_Copy", "TF_TString_Move"], 0),
    NonNull(["TF_TString_Append", "TF_TString_Assign", "TF_TString_Move"], "src"),
    NonNull("TF_NewTensor", "deallocator"),
    NonNull("TF_ImportGraphDefOptionsSetPrefix", "prefix"),
    NonNull("TF_OperationGetAttrName", "output"),
    NonNull("TFE_TensorHandleCopyToDevice", "device_name"),
    NonNull(["TF_SetAttrStringList", "TFE_OpSetAttrStringList"], "values"),
    *_required(["TF_SetAttrShapeList", "TFE_OpSetAttrShapeList"], "dims num_dims"),
    NonNull([*_RUNS, "TF_Run", "TF_PRun"], "inputs"),
    NonNull(_GRADIENTS, "y"),
]

# Whatever runs kernels, waits for another thread, or reads files or the network.
_BLOCKING = ReleaseGIL(
    [
        *_RUNS,
        *_DEPRECATED_RUNS,
        "TF_New*Session",
        "TF_Close*Session",
        "TF_Delete*Session",
        "TF_LoadSessionFromSavedModel",
        "TF_ExtendGraph",
        "TF_ExtendSession",
        "TF_Reset",
        "TF*ListDevices",
        "TF_GraphImportGraphDef*",
        "TF_TryEvaluateConstant",
        "TF_LoadLibrary",
        "TF_RegisterFilesystemPlugin",
        "TF_NewServer",
        "TF_ServerStart",
        "TF_ServerStop",
        "TF_ServerJoin",
        "TF_DeleteServer",
        "TFE_NewContext",
        "TFE_DeleteContext",
        "TFE_ContextSetServerDef",
        "TFE_ContextClearCaches",
        "TFE_ContextExportRunMetadata",
        "TFE_Execute",
        "TFE_TensorHandleNum*",
        "TFE_TensorHandleDim",
        "TFE_TensorHandle*DeviceName",
        "TFE_TensorHandleResolve",
        "TFE_TensorHandleCopyToDevice",
        "TFE_TensorHandleTensorDebugInfo",
    ]
)

RULES: Sequence[Rule] = (
    *_STATUSES,
    *_BUFFERS,
    *_TENSORS,
    *_STRINGS,
    *_GRAPHS,
    *_ATTRIBUTES,
    *_IMPORTS,
    *_LOOPS,
    *_FUNCTIONS,
    *_SESSIONS,
    *_REGISTRIES,
    *_EAGER,
    *_REQUIRED,
    _BLOCKING,
)
