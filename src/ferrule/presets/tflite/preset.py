"""TensorFlow Lite, from this folder's headers and the library in the ai-edge-litert wheel."""

from pathlib import Path

from ferrule import BuildError, Preset
from ferrule.presets import package_dir
from ferrule.rules import (
    Consumes,
    Extend,
    Handle,
    Keeps,
    Length,
    Nullable,
    Out,
    Raises,
    ReleaseGIL,
)

# The headers describe a binary interface that changes between releases, with no way to ask the
# library which one it has. A release is listed once the tests have passed against it.
TESTED_VERSIONS = ("2.4.1",)

here = Path(__file__).parent
root = package_dir("ai_edge_litert", extra="tflite")


class UntestedVersionError(BuildError, ImportError):
    """The installed wheel may not match the headers."""


def _check_version() -> None:
    from ai_edge_litert import __version__ as found

    if found not in TESTED_VERSIONS:
        raise UntestedVersionError(
            f"ai-edge-litert {found} is installed, but its C interface changes between releases "
            f"and this preset was tested only with {', '.join(TESTED_VERSIONS)}",
            hint=f"Run: pip install ai-edge-litert=={TESTED_VERSIONS[-1]}",
        )


_check_version()

preset = Preset(
    name="ferrule.presets.tflite",
    headers=[here / "interpreter.h", here / "litert.h"],
    libraries=[root / "libLiteRt.so"],
    rules=[
        Length(["TfLiteIntArray", "TfLiteFloatArray"], "data", "size"),
        Length("TfLiteTensor", "data", "bytes"),
        Length("TfLiteNode", "custom_initial_data", "custom_initial_data_size"),
        Length("TfLiteContext", "tensors", "tensors_size"),
        Extend("TfLiteComplex64", "ferrule.presets.tflite.mixins:Complex"),
        Extend("TfLiteComplex128", "ferrule.presets.tflite.mixins:Complex"),
        Raises(
            [
                f"LiteRt{verb}*"
                for verb in ("Add", "Compiled", "Create", "Get", "Register", "Run", "Set", "Wrap")
            ]
        ),
        Out(["LiteRtCreate*", "LiteRtWrapDelegate"], "created"),
        Out("LiteRtCompiledModelIsFullyAccelerated", "answer"),
        Out("LiteRtCompiledModelGetErrorMessages", "text"),
        *(
            Handle(f"LiteRt{kind}", destroy=f"LiteRtDestroy{kind}", create=f"LiteRtCreate{kind}*")
            for kind in (
                "CompiledModel",
                "Environment",
                "Model",
                "OpaqueOptions",
                "Options",
                "TensorBuffer",
            )
        ),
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
        ReleaseGIL(["LiteRtCreateCompiledModel", "LiteRtRunCompiledModel", "invoke_kernel"]),
    ],
)
