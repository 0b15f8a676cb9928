from ferrule import Preset
from ferrule.rules import Raises

preset = Preset(
    rules=[
        Raises("save", message="code_text"),
        Raises("step", ok=[100, 101], message="db_error"),
        Raises("receive", ok="nonnegative", errno=True),
        Raises("allocate", ok="nonzero", message="last_error"),
    ]
)
