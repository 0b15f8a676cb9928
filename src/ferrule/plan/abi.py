"""The kinds, roles and flags of `abi.h`, which explains each. A test holds the two together."""

from enum import Enum, auto
from functools import cached_property

RESULT = -2
"""In place of a parameter's index."""


class Constant(Enum):
    """Generated code uses its name, so the compiler supplies the value."""

    __hash__ = object.__hash__  # An enum's own is written in Python.

    @cached_property
    def c_name(self) -> str:
        return f"FERRULE_{'IS_' * isinstance(self, Is)}{self.name}"


class Kind(Constant):
    VOID = auto()
    BOOL = auto()
    SIGNED = auto()
    UNSIGNED = auto()
    FLOAT = auto()
    COMPLEX = auto()
    ENUM = auto()
    STRING = auto()
    POINTER = auto()
    RECORD = auto()
    ARRAY = auto()
    FUNCTION = auto()
    STANDARD = auto()


class TypeFlag(Constant):
    CONST = auto()
    REFERENCE = auto()
    RVALUE = auto()
    CHAR = auto()
    SIZE_T = auto()
    TAKES_TEXT = auto()
    GIVES_TEXT = auto()
    REFUSES_NONE = auto()
    NEEDS_BOUNDS = auto()
    ATOMIC = auto()
    TAKES_FILE = auto()
    TAKES_STREAM = auto()


class FieldFlag(Constant):
    READ_ONLY = auto()
    MUTABLE = auto()
    OVERLAPS = auto()
    THREAD_LOCAL = auto()
    OWNING = auto()
    PICKLED_RAW = auto()


class ClassFlag(Constant):
    IMPORTED = auto()
    HOLDS_POINTERS = auto()
    AGGREGATE = auto()
    ABSTRACT = auto()
    UNION = auto()
    TAKES_TUPLE = auto()
    TRANSPARENT = auto()
    STRICT_CLASS = auto()
    OWN_ELEMENTS = auto()
    OWN_INDEX = auto()
    OWN_SIZE = auto()
    OWN_CONTAINS = auto()
    OWN_VALUE = auto()
    OWN_NUMBER = auto()
    OWN_ARITHMETIC = auto()
    OWN_EQUALITY = auto()
    LIBRARY_MADE = auto()
    PLAIN_BYTES = auto()
    PLAIN_FIELDS = auto()
    COUNTS_REFERENCES = auto()
    PENDING = auto()


class ArrayFlag(Constant):
    COPIES_SHARE = auto()
    TAKES_STRIDES = auto()
    DTYPE_VARIES = auto()


class Role(Constant):
    ARGUMENT = auto()
    SELF = auto()
    COUNT = auto()
    OUT = auto()
    OUT_COUNT = auto()
    CAPACITY = auto()
    STATUS = auto()
    VA_LIST = auto()


class ParameterFlag(Constant):
    NONNULL = auto()
    TRANSIENT = auto()
    BORROWED = auto()
    PINNED = auto()
    REPLACE = auto()
    CONSUMED = auto()
    CONSUMED_ON_FAILURE = auto()
    INVALIDATED = auto()
    DESTROYED = auto()
    ELEMENTS_NONNULL = auto()
    ASSIGNED = auto()
    IN_OUT = auto()
    FORMAT = auto()


class Unit(Constant):
    UNTIED = auto()
    IN_ELEMENTS = auto()
    IN_BYTES = auto()
    IN_BITS = auto()


class Success(Constant):
    LISTED = auto()
    NONNEGATIVE = auto()
    NONZERO = auto()


class SignatureFlag(Constant):
    RELEASE_GIL = auto()
    MAY_THROW = auto()
    DELETED = auto()
    IMPLICIT = auto()
    PURE = auto()
    RETURNS_SELF = auto()
    NO_RETURN = auto()
    HAS_ON_ERROR = auto()
    IN_PLACE = auto()
    DEFERRED = auto()


class FunctionFlag(Constant):
    OPERATOR = auto()
    OPEN = auto()
    HAS_CALLS = auto()


class Is(Constant):
    """What an attribute of a module, a namespace or a class is."""

    NAMESPACE = auto()
    CLASS = auto()
    ENUM = auto()
    ENUMERATOR = auto()
    FUNCTION = auto()
    CONSTANT = auto()
    VARIABLE = auto()
    SKIPPED = auto()
    MIXIN = auto()
    ENUM_METHOD = auto()
    COMPUTED = auto()
    EXPLANATION = auto()
    PROPERTY = auto()
    PROTECTED = auto()
