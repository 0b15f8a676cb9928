"""The exceptions that Ferrule itself defines."""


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


class NativeError(Error):
    """The library reported a failure, through a `Status` or `Raises` rule."""

    __module__ = "ferrule"

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return self.message
