from ferrule import Preset

preset = Preset()
code_files = 3
