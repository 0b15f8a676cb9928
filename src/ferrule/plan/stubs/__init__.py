"""How the module looks to a type checker, as data. `emit/python` writes it."""
