from ferrule import Preset
from ferrule.rules import Property

preset = Preset(
    rules=[
        Property("Dial", "level", get="getLevel", set="setLevel"),
        Property("Dial", "on", get="isOn"),
    ]
)
