"""The generated module. `ferrule stubs eigen` writes its stub beside this file."""

from typing import TYPE_CHECKING, Any

from .. import generate
from .preset import preset

generate(__name__, preset)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
