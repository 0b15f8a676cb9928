"""Finds the compilers, headers and libraries that a preset names, and compiles with them."""
