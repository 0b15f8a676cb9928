"""The exceptions that Ferrule itself defines."""

import builtins


class Error(Exception):
    """The base of Ferrule's own errors."""

    __module__ = "ferrule"


class BuildError(Error):
    """A module could not be generated. Says where, why and what to try."""

    __module__ = "ferrule"

    def __init__(
        self, cause: str, file: str | None = None, line: int | None = None, hint: str | None = None
    ) -> None:
        super().__init__(cause, file, line, hint)
        self.cause = cause
        self.file = file
        self.line = line
        self.hint = hint

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        text = f"{place}: {self.cause}" if place else self.cause
        return f"{text}\n{self.hint}" if self.hint else text


class MissingSymbolError(Error):
    """A header declares the function or variable, but no loaded library defines it."""

    __module__ = "ferrule"


class MismatchError(Error, TypeError):
    """Neither an overload nor a template takes these arguments."""


class NativeError(Error):
    """The library reported a failure, through a `Status` or `Raises` rule."""

    __module__ = "ferrule"

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return self.message


def native_error(message: str, code: int, also: str | None = None) -> NativeError:
    """A `NativeError` that is also of the built-in exception class with the name `also`."""
    return (_combined(also) if also else NativeError)(message, code)


_COMBINED: dict[str, type[NativeError]] = {}


def _combined(name: str) -> type[NativeError]:
    def initialize(self: NativeError, message: str, code: int = 0) -> None:
        # The built-in class may read its arguments otherwise, as OSError does.
        Exception.__init__(self, message, code)
        self.message, self.code = message, code

    def reduce(self: NativeError) -> tuple[object, ...]:
        return native_error, (self.message, self.code, name), vars(self)

    if name not in _COMBINED:
        members = {"__module__": "ferrule", "__init__": initialize, "__reduce__": reduce}
        bases = NativeError, getattr(builtins, name)
        _COMBINED.setdefault(name, type(f"Native{name}", bases, members))
    return _COMBINED[name]
