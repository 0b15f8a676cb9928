from ferrule import Preset
from ferrule.rules import Length, Transient, Virtual

preset = Preset(
    rules=[
        Virtual(["Listener", "Logger"]),
        Length("Listener::data", "values", "count"),
        Transient("tell", "listener"),
    ]
)
