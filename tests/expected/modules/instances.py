from ferrule import Preset
from ferrule.rules import Instantiate

preset = Preset(
    rules=[
        Instantiate("Box<float>", name="FloatBox"),
        Instantiate("Box<float>::Box<int>"),
        Instantiate("Box<float>::as<int>", name="as_int"),
        Instantiate("twice<int>", name="twice"),
        Instantiate("twice<double>", name="twice"),
    ]
)
