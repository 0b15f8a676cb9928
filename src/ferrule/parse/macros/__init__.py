"""Macros as constants, functions, fields and other names."""
