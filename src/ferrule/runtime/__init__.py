"""The native runtime's sources, and the cold paths that it leaves to Python."""
