from ferrule import Preset
from ferrule.rules import Handle, Out

preset = Preset(
    rules=[
        Handle("db", destroy=["db_flush", "db_free"], create=["db_new", "db_open"]),
        Handle("cursor", destroy="cursor_free", create="db_query"),
        Out("db_open", "out"),
    ]
)
