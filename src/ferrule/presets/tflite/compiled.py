"""Make a `LiteRtCompiledModel`, and read its errors."""

from functools import cache
from typing import Any

from ferrule import BytePointer, memory

from . import _native as c


def load_model(content: bytes) -> tuple[Any, Any]:
    """An environment for the processor alone, and the verified model in it."""
    settings = {
        c.kLiteRtEnvOptionTagAutoRegisterAccelerators: c.kLiteRtHwAcceleratorCpu,
        # Otherwise a dozen lines are printed for each model. Failures become exceptions.
        c.kLiteRtEnvOptionTagMinLoggerSeverity: c.kLiteRtLogSeveritySilent,
    }
    environment = c.LiteRtCreateEnvironment(
        [
            c.LiteRtEnvOption(tag=tag, value=c.LiteRtAny(type=c.kLiteRtAnyTypeInt, int_value=value))
            for tag, value in settings.items()
        ]
    )
    return environment, c.LiteRtCreateModelFromBuffer(environment, content)


def compile_model(environment: Any, model: Any, num_threads: int) -> Any:
    """The model, ready to run. It keeps its error messages for `take_errors`."""
    options = c.LiteRtCreateOptions()
    c.LiteRtSetOptionsHardwareAccelerators(options, c.kLiteRtHwAcceleratorCpu)
    for group, text in (
        ("cpu_options", f"num_threads = {num_threads}\n"),
        ("runtime_options_string", f"error_reporter_mode = {c.kLiteRtErrorReporterModeBuffer:d}\n"),
    ):
        c.LiteRtAddOpaqueOptions(options, c.LiteRtCreateOpaqueOptions(group, _lasting(text), _keep))
    return c.LiteRtCreateCompiledModel(environment, model, options).retain_reference()


def take_errors(compiled: Any) -> str:
    """What the interpreter has reported since the last time, on one line."""
    text = c.LiteRtCompiledModelGetErrorMessages(compiled)
    lines = text.string().splitlines()
    memory.free(text)
    c.LiteRtCompiledModelClearErrors(compiled)
    return " ".join(dict.fromkeys(line.strip() for line in lines if line))


@cache
def _lasting(text: str) -> BytePointer:
    return BytePointer(text).retain_reference()


def _keep(_text: object) -> None:
    """LiteRT insists on a function that releases the text, which `_lasting` keeps."""
