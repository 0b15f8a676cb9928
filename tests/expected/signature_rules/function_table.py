from ferrule import Preset
from ferrule.rules import Handle, Methods, Out, Raises

preset = Preset(
    rules=[
        Out("Api::Create", "out"),
        Raises("Api::Create"),
        Handle("Env", create="Api::Create", destroy="Api::Release"),
        Methods("Env", "env_"),
    ]
)
