from ferrule import Preset

preset = Preset(std="c++20")
