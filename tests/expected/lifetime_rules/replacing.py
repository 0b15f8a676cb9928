from ferrule import Preset
from ferrule.rules import Consumes, Handle, InOut

preset = Preset(
    rules=[
        Handle("dict", create="dict_set", destroy="dict_free", retain="dict_ref"),
        Handle("id", create="id_open", destroy="id_close"),
        InOut("dict_set", "self"),
        InOut("dict_set", "count"),
        Consumes("file", "metadata"),
    ]
)
