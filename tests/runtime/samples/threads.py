from pathlib import Path

from ferrule import Preset
from ferrule.rules import Handle, Invalidates, Keeps, ReleaseGIL, Skip, Transient, Virtual

preset = Preset(
    name="threads",
    headers=[Path(__file__).with_suffix(".hpp")],
    libraries=["pthread"],
    rules=[
        Handle("Store", destroy="store_close", create="store_open"),
        Handle("Row", destroy="row_close", create="row_open"),
        Keeps("row_open", "store"),
        Invalidates("store_clear", "store"),
        ReleaseGIL(["meet", "store_use_freely"]),
        Transient("apply", "f"),
        Virtual("Shape"),
        Skip("hidden::*"),
    ],
)
