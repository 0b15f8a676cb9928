"""One converter for each native type.

To support a new type, write a function that gives its `Converter` and add its case to `dispatch`.
"""
