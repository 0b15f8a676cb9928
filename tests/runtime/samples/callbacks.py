from pathlib import Path

from ferrule import Preset
from ferrule.rules import Formatted, Length, NoReturn, OnError, Transient

HEADER = Path(__file__).with_name("callbacks.h")
RULES = [
    Transient("on_line", "line"),
    Transient("on_line", "bytes"),
    Length("on_line", "bytes", "size"),
    OnError("ask_verdict::f", returns="STOP"),
    OnError("ask_real::f", returns=1.5),
    OnError("ask_size::f", returns=-1),
    OnError("until_told::f", returns=1),
    NoReturn("Errors::fail"),
    Formatted(["Errors::fail", "log_list", "log_rest"]),
    # These functions do not keep it. That says nothing of what it does with its own arguments.
    Transient("static_*", 0),
]
presets = {
    language: Preset(headers=[HEADER], name=f"callbacks_{name}", language=language, rules=RULES)
    for language, name in [("c", "c"), ("c++", "cpp")]
}
