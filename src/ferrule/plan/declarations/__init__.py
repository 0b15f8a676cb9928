"""Plans each kind of declaration: classes, fields, functions, operators and values."""
