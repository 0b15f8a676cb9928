from ferrule import Preset
from ferrule.rules import Length

preset = Preset(
    rules=[
        Length("dot", "a", "n"),
        Length("dot", "b", "n"),
        Length("parse", 0, 1, none=-1),
        Length("row", "return", "count"),
        Length("series", "values", "count"),
        Length("sink", "bytes", "size"),
        Length("stream::progress", "steps", "count"),
    ]
)
