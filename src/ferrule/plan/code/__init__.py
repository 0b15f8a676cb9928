"""What generated code has to do, as data. `emit/c` writes it."""
