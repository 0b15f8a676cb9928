"""TensorFlow Lite, from this folder's headers and the library in the ai-edge-litert wheel."""

from importlib import import_module
from pathlib import Path

from ferrule import Preset
from ferrule.presets import package_dir
from ferrule.rules import Consumes, Extend, Handle, Keeps, Length, Nullable, Out, Raises, ReleaseGIL

root = package_dir("ai_edge_litert", extra="tflite")
here = Path(__file__).parent

# Every delegate depends on the structs of interpreter.h, so they only grow. But what the quick
# engine assumes, and all of litert.h, can change with no way to ask the library. A release is
# listed once the tests have passed against it.
TESTED_VERSIONS = ("2.4.1",)
IS_TESTED = import_module("ai_edge_litert").__version__ in TESTED_VERSIONS

_STRUCT_RULES = [
    Length(["TfLiteIntArray", "TfLiteFloatArray"], "data", "size"),
    Length("TfLiteTensor", "data", "bytes"),
    Length("TfLiteNode", "custom_initial_data", "custom_initial_data_size"),
    Length("TfLiteContext", "tensors", "tensors_size"),
    Extend("TfLiteComplex64", "ferrule.presets.tflite.mixins:Complex"),
    Extend("TfLiteComplex128", "ferrule.presets.tflite.mixins:Complex"),
    ReleaseGIL("invoke_kernel"),
]
_VERBS = ("Add", "Compiled", "Create", "Get", "Register", "Run", "Set", "Wrap")
_KINDS = ("CompiledModel", "Environment", "Model", "OpaqueOptions", "Options", "TensorBuffer")
_LITERT_RULES = [
    Raises([f"LiteRt{verb}*" for verb in _VERBS]),
    Out(["LiteRtCreate*", "LiteRtWrapDelegate"], "created"),
    Out("LiteRtCompiledModelIsFullyAccelerated", "answer"),
    Out("LiteRtCompiledModelGetErrorMessages", "text"),
    *(Handle(f"LiteRt{kind}", f"LiteRtDestroy{kind}", f"LiteRtCreate{kind}*") for kind in _KINDS),
    Length("LiteRtCreateEnvironment", "settings", "count"),
    Length("LiteRtCreateModelFromBuffer", "content", "size"),
    Length("LiteRtCreateTensorBufferFromHostMemory", "memory", "size"),
    Length("LiteRtCompiledModelResizeInputTensorNonStrict", "shape", "rank"),
    Length("LiteRtGetCompiledModelOutputTensorLayouts", "layouts", "count"),
    Length("LiteRtRunCompiledModel", "inputs", "input_count"),
    Length("LiteRtRunCompiledModel", "outputs", "output_count"),
    Keeps(["LiteRtCreateModelFromBuffer", "LiteRtCreateCompiledModel"], "environment"),
    Keeps("LiteRtCreateModelFromBuffer", "content"),
    Keeps("LiteRtCreateCompiledModel", "model"),
    Keeps("LiteRtCreateCompiledModel", "options"),
    Keeps("LiteRtCreateTensorBufferFromHostMemory", "memory"),
    Consumes("LiteRtAddOpaqueOptions", "group", on_failure=False),
    Nullable("LiteRtCreateTensorBufferFromHostMemory", "release"),
    ReleaseGIL(["LiteRtCreateCompiledModel", "LiteRtRunCompiledModel"]),
]

preset = Preset(
    name="ferrule.presets.tflite",
    headers=[here / "interpreter.h", *([here / "litert.h"] if IS_TESTED else [])],
    libraries=[root / "libLiteRt.so"] if IS_TESTED else [],
    rules=[*_STRUCT_RULES, *(_LITERT_RULES if IS_TESTED else [])],
)
