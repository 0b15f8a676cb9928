from ferrule import Preset
from ferrule.rules import Formatted, NoReturn, OnError, Transient

preset = Preset(
    rules=[
        Transient("visitor", "value"),
        OnError("visitor", returns="STOP"),
        Formatted(["logger", "errors::fail"]),
        NoReturn("errors::fail"),
    ]
)
