from ferrule import Preset
from ferrule.rules import Length, Out

preset = Preset(
    rules=[
        Out("measure", "width"),
        Out("measure", "size"),
        Out("measure", "unit"),
        Out(["fill", "receive", "expose", "describe"], "out"),
        Length(["fill", "receive", "expose"], "out", "n"),
        Out("expose", "n"),
        Length("describe", "out", "size.count"),
    ]
)
