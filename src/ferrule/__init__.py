"""Typed, memory-safe Python modules from a C or C++ library's own headers."""

from ._runtime import (
    NULL,
    BoolPointer,
    BytePointer,
    Callback,
    DoublePointer,
    FloatPointer,
    IntegerHandle,
    IntPointer,
    LongPointer,
    Pointer,
    PointerPointer,
    PointerScope,
    ShortPointer,
    SizeTPointer,
    UBytePointer,
    UIntPointer,
    ULongPointer,
    UShortPointer,
    addressof,
    offsetof,
    sizeof,
)
from .errors import BuildError, Error, MissingSymbolError, NativeError

__version__ = "0.2.0"

__all__ = [
    "NULL",
    "BoolPointer",
    "BuildError",
    "BytePointer",
    "Callback",
    "DoublePointer",
    "Error",
    "FloatPointer",
    "IntPointer",
    "IntegerHandle",
    "LongPointer",
    "MissingSymbolError",
    "NativeError",
    "Pointer",
    "PointerPointer",
    "PointerScope",
    "Preset",
    "ShortPointer",
    "SizeTPointer",
    "Span",
    "UBytePointer",
    "UIntPointer",
    "ULongPointer",
    "UShortPointer",
    "addressof",
    "load",
    "memory",
    "offsetof",
    "rules",
    "sizeof",
]

# Every generated module imports this package, so what only some programs need waits for its first
# use. That includes `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import memory, rules
    from .driver import load
    from .preset import Preset
    from .runtime.span import Span
else:
    _HOMES = {
        "load": ".driver",
        "Preset": ".preset",
        "Span": ".runtime.span",
        "memory": None,
        "rules": None,
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        module = import_module(_HOMES[name] or f".{name}", __name__)
        globals()[name] = value = getattr(module, name) if _HOMES[name] else module
        return value

    def __dir__():
        return sorted({*globals(), *__all__})
