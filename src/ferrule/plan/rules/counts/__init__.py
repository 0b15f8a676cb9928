"""Lengths and outputs, whether a rule gives them or the header does."""
