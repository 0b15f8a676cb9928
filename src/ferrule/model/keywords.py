"""Words of C and C++ that decide how the tokens beside them are read."""

UNEVALUATED = frozenset({"sizeof", "decltype", "typeof", "__typeof__", "alignof", "_Alignof"})
"""What follows one of these is looked at for its type alone."""
BEFORE_OPERAND = frozenset({"sizeof", "return", "new", "delete", "not", "and", "or", "else"})
OFFSET_OF = frozenset({"offsetof", "__builtin_offsetof"})
IN_TYPES = frozenset(
    {"signed", "unsigned", "char", "short", "int", "long", "float", "double", "bool", "const"}
)
