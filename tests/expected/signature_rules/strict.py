from ferrule import Preset
from ferrule.rules import Handle, Nullable

preset = Preset(
    strict=True,
    rules=[
        Handle("list", create="list_new", destroy="list_free"),
        Nullable("list_new", "tags"),
        Nullable("list", "next"),
    ],
)
