"""Why something is left out of a module."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Failure:
    """The compiler's or the linker's verdict on one fragment of generated code."""

    reason: str
    missing_symbol: str | None = None


class Unbindable(Exception):
    """The declaration being planned has to be skipped. The message is the reason."""
