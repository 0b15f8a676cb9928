"""Headers to model. The only code that knows libclang."""

from ..model import Api
from .request import Host, ParseRequest

__all__ = ["Host", "ParseRequest", "parse"]


def parse(request: ParseRequest) -> Api:
    """Read the headers, or raise `BuildError`."""
    # Loading a cached module imports this package, and must not pay for libclang.
    from .reader import read

    return read(request)
