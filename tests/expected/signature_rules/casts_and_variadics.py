from ferrule import Preset
from ferrule.rules import Cast, Out, Variadic

preset = Preset(
    rules=[
        Cast(["start", "job"], "mode", "enum mode"),
        Cast("start", "name", "const char *"),
        Cast("start", "return", "struct job *"),
        Cast("job", "data", "double *"),
        Variadic("option", ["long"]),
        Variadic("option", ["const char *", "float"]),
        Variadic("option", ["int *"], name="read_option"),
        Out("read_option", 1),
    ]
)
