"""The plan as Python text: the stub and the docstrings."""
