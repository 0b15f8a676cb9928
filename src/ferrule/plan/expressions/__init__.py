"""The C and C++ expressions that rules hold: what their names mean, and the code that runs them."""
