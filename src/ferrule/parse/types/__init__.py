"""clang's types as the model's, and their names in generated code."""
