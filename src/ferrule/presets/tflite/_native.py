"""The generated module. `ferrule stubs tflite` writes its stub beside this file."""

from typing import TYPE_CHECKING, Any

from .. import generate
from .preset import preset

generate(__name__, preset)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
