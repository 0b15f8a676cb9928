"""Which name a declaration has in Python, in generated code, and for a rule."""
