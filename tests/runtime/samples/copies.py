from pathlib import Path

from ferrule import Preset
from ferrule.rules import Transient

preset = Preset(
    name="copies",
    headers=[Path(__file__).with_suffix(".hpp")],
    rules=[Transient("*_after", "meanwhile")],
)
