from ferrule import Preset

preset = Preset(inherit=Preset(name="parent", headers="parent.hpp"))
