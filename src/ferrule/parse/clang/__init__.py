"""libclang, how it is run, and the source text that it does not expose."""
