"""Python's types as data: `LIST[INT] | NONE`."""

from dataclasses import dataclass, replace
from enum import Enum, auto


class Annotation:
    def __or__(self, other: "Annotation") -> "Annotation":
        return union(self, other)


class Home(Enum):
    """Where a name is defined."""

    HERE = auto()
    """In the module that is being generated."""
    ELSEWHERE = auto()
    """In an inherited module or a mixin's, where any name may occur."""
    LIBRARY = auto()
    """In Python's library or in Ferrule."""


@dataclass(frozen=True)
class Name(Annotation):
    module: str
    qualname: str
    home: Home = Home.LIBRARY
    arguments: tuple[Annotation, ...] = ()

    def __getitem__(self, given: Annotation | tuple[Annotation, ...]) -> "Name":
        arguments = given if isinstance(given, tuple) else (given,)
        return Name(self.module, self.qualname, self.home, arguments or (Word("()"),))

    def __str__(self) -> str:
        return f"{self.module}.{self.qualname}" if self.module else self.qualname


@dataclass(frozen=True)
class Word(Annotation):
    """What needs no import and cannot be hidden, such as `None`."""

    text: str


@dataclass(frozen=True)
class Union(Annotation):
    members: tuple[Annotation, ...]


@dataclass(frozen=True)
class Bracketed(Annotation):
    """The parameters of a `Callable`."""

    members: tuple[Annotation, ...]


def own(qualname: str) -> Name:
    return Name("", qualname, Home.HERE)


def from_ferrule(name: str) -> Name:
    return Name("ferrule", name)


def union(*annotations: Annotation) -> Annotation:
    """Has each member once, and `None` last."""
    parts = (each.members if isinstance(each, Union) else (each,) for each in annotations)
    members = dict.fromkeys(member for part in parts for member in part)
    ordered = sorted(members, key=lambda member: member is NONE)
    return Union(tuple(ordered)) if len(ordered) > 1 else ordered[0]


def immutable(annotation: Annotation) -> Annotation:
    """With every list, dict and set in it read-only."""
    if isinstance(annotation, Union | Bracketed):
        return replace(annotation, members=tuple(map(immutable, annotation.members)))
    if isinstance(annotation, Name) and annotation.arguments:
        generic = replace(annotation, arguments=())
        return _IMMUTABLE.get(generic, generic)[tuple(map(immutable, annotation.arguments))]
    return annotation


NONE, ELLIPSIS = Word("None"), Word("...")
OBJECT, BOOL, INT, FLOAT, COMPLEX, STR, BYTES, SLICE, TUPLE, LIST, DICT, SET = (
    Name("builtins", each.__name__)
    for each in (object, bool, int, float, complex, str, bytes, slice, tuple, list, dict, set)
)
CALLABLE, COLLECTION, ITERATOR, MAPPING, SEQUENCE = (
    Name("collections.abc", name)
    for name in ("Callable", "Collection", "Iterator", "Mapping", "Sequence")
)
ANY = Name("typing", "Any")
SELF = Name("typing", "Self")
POINTER, POINTER_POINTER = from_ferrule("Pointer"), from_ferrule("PointerPointer")
INTEGER_HANDLE = from_ferrule("IntegerHandle")
BUFFER, TEXT, ANY_CALLBACK = (Name("ferrule._hints", n) for n in ("Buffer", "Text", "AnyCallback"))

_IMMUTABLE = {LIST: SEQUENCE, DICT: MAPPING, SET: Name("builtins", "frozenset")}
