"""Which of everything that the headers declare gets bound."""
