from pathlib import Path

from ferrule import Preset
from ferrule.rules import Invalidates, Keeps, Virtual

preset = Preset(
    name="objects",
    headers=[Path(__file__).with_suffix(".hpp")],
    rules=[
        Virtual("Listener"),
        Keeps("Speaker::keep", "given", by="self"),
        Invalidates("Shelf::clear", "self"),
    ],
)
