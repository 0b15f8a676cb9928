"""Instances of templates, which libclang shows only in answer to probes."""
