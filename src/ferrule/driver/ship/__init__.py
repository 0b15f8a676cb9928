"""Makes wheels, whose modules run with no compiler and no headers."""
