from ferrule import Preset
from ferrule.rules import Out

preset = Preset(rules=[Out("find", position) for position in range(4)])
