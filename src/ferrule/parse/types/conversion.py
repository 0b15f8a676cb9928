"""Converts clang's types to the model's."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ...model import (
    Array,
    Bool,
    Complex,
    EnumType,
    Floating,
    FunctionType,
    Integer,
    Parameter,
    Pointer,
    RecordType,
    Reference,
    Standard,
    Type,
    Unsupported,
    VaList,
    Void,
)
from ..clang.kinds import (
    ARRAYS,
    CLASSES,
    FLOATING,
    FUNCTION_TYPES,
    REFERENCES,
    SIGNED,
    UNSIGNED,
    Kind,
    TypeKind,
)
from ..clang.libclang import CType, Cursor
from .naming import Names, enclosing
from .spelling import spell
from .standard import standard_type

UNDEDUCED = "its type is deduced from a body that has not been instantiated"
_REASONS = {
    TypeKind.VECTOR: "vector types are not supported",
    TypeKind.EXTENDED_VECTOR: "vector types are not supported",
    TypeKind.MEMBER_POINTER: "pointers to members are not supported",
    TypeKind.ATOMIC: "only atomic numbers and pointers are supported",
    TypeKind.AUTO: UNDEDUCED,
}


class Types:
    def __init__(self, names: Names, signed_wchar: bool) -> None:
        self._names = names
        self._signed_wchar = signed_wchar
        self._cache: dict[int, Type] = {}
        self.tags: dict[str, Cursor] = {}
        """The declaration of every record and enum that a converted type mentions."""
        self.typedefs: dict[str, tuple[Cursor, Type]] = {}
        """The typedefs that conversions went through."""
        self.has_rule: Callable[[Cursor], bool] = lambda cursor: False
        """Whether a rule says how Python sees this class, even if it is a standard one."""

    def convert(self, type: CType) -> Type:
        found = self._cache.get(type.id)
        if found is None:
            found = self._convert(type)
            const, volatile = type.is_const(), type.is_volatile()
            if const or volatile:
                found = _qualify(found, const, volatile)
            if isinstance(found, Pointer) and type.is_restrict():
                found = replace(found, approximate=True)
            self._cache[type.id] = found
        return found

    def declared(self, cursor: Cursor, type: CType) -> Type:
        """Convert a declaration's type, with the names that it gives to a callback's parameters."""
        converted = self.convert(type)
        if _callback_in(converted) is None:
            return converted
        parameters = [child for child in cursor.children() if child.kind == Kind.PARAMETER]
        return self._with_names(converted, parameters) if parameters else converted

    def parameter(self, cursor: Cursor) -> Parameter:
        return _decay(cursor.name(), self.declared(cursor, cursor.type()))

    def typedef(self, cursor: Cursor) -> Type:
        """What a typedef stands for."""
        name = self._names.qualified(cursor)
        underlying = cursor.underlying()
        self._names.name_by_use(underlying, f"*({name} *)0", "", name)
        return self.declared(cursor, underlying)

    def register(self, cursor: Cursor) -> str:
        """Remember the best declaration of a record or an enum, and return its key."""
        key = self._names.tag(cursor).key
        known = self.tags.get(key)
        if known is None or not known.has("isCursorDefinition"):
            self.tags[key] = cursor.definition() or known or cursor
        return key

    def _convert(self, type: CType) -> Type:
        kind = type.kind
        if kind == TypeKind.ELABORATED:
            return self.convert(type.named())
        if kind == TypeKind.TYPEDEF:
            return self._through_typedef(type)
        if kind == TypeKind.POINTER or kind in ARRAYS:
            return self._sequence(type)
        if kind in REFERENCES:
            target = self.convert(type.pointee())
            rvalue = type.canonical().kind == TypeKind.RVALUE_REFERENCE
            return Reference(target.target if isinstance(target, Reference) else target, rvalue)
        if kind in FUNCTION_TYPES:
            parameters = tuple(_decay("", self.convert(each)) for each in type.parameters())
            noexcept = type.canonical().is_noexcept()
            result, variadic = self.convert(type.result()), type.is_variadic()
            marked = "__attribute__" in type.canonical().spelling()
            return FunctionType(result, parameters, variadic, noexcept, approximate=marked)
        if kind in (TypeKind.RECORD, TypeKind.ENUM):
            return self._tag(type)
        if kind == TypeKind.ATOMIC and not self._names.is_cpp:
            value = self.convert(type.without_atomic())
            is_scalar = isinstance(value, Bool | Integer | Floating | EnumType | Pointer)
            if is_scalar and type.size() <= 8:  # a larger one may need a lock
                return replace(value, atomic=True, aliases=())
        canonical = type.canonical()
        if canonical.id != type.id:
            return self.convert(canonical)
        return self._scalar(type.unqualified())

    def _through_typedef(self, type: CType) -> Type:
        cursor = type.declaration()
        name = self._names.qualified(cursor)
        if name == "__builtin_va_list":
            return VaList()
        target = self.typedef(cursor)
        if enclosing(cursor).kind not in CLASSES:
            self.typedefs.setdefault(name, (cursor, target))
        return replace(target, aliases=(name, *target.aliases))

    def _sequence(self, type: CType) -> Type:
        inner = type.pointee() if type.kind == TypeKind.POINTER else type.element()
        # On x86-64 a va_list is an array of one of these, and decays to a pointer.
        if inner.kind == TypeKind.RECORD and inner.declaration().name() == "__va_list_tag":
            return VaList()
        if type.kind == TypeKind.POINTER:
            return Pointer(self.convert(inner))
        return Array(self.convert(inner), type.count() if type.kind == TypeKind.ARRAY else None)

    def _tag(self, type: CType) -> Type:
        cursor = type.declaration()
        tag = self._names.tag(cursor)
        if tag.name == "__va_list":
            return VaList()
        if cursor.kind == Kind.ENUM and not tag.name:
            underlying = self.convert(cursor.underlying().canonical())
            return replace(underlying, approximate=self._names.is_cpp)
        if tag.problem and not tag.name:
            return Unsupported("(unnamed)", "it is a lambda or another type that has no name")
        if tag.problem:
            return Unsupported(tag.key, f"{tag.key} cannot be named: {tag.problem}")
        if cursor.kind == Kind.ENUM:
            return EnumType(self.register(cursor))
        is_standard = tag.key.startswith("std::") and not self.has_rule(cursor)
        if is_standard and (found := standard_type(cursor, tag, self.convert)):
            return found
        return RecordType(self.register(cursor))

    def _scalar(self, type: CType) -> Type:
        kind, spelling = type.kind, spell(type)
        if kind == TypeKind.VOID:
            return Void()
        if kind == TypeKind.NULLPTR and self._names.is_cpp:
            return Standard("monostate", (), "decltype(nullptr)")
        if kind == TypeKind.BOOL:
            return Bool()
        if kind == TypeKind.WIDE_CHARACTER:  # libclang has one kind for both signs
            return Integer(spelling, type.size(), self._signed_wchar)
        if kind in SIGNED or kind in UNSIGNED:
            return Integer(spelling, type.size(), kind in SIGNED)
        if spelling == "char8_t":
            return Integer(spelling, 1, False)
        if kind in FLOATING:
            return Floating(spelling, type.size())
        if kind == TypeKind.COMPLEX and isinstance(part := self.convert(type.element()), Floating):
            return Complex(part)
        return Unsupported(spelling, _REASONS.get(kind, f"{spelling} has no Python equivalent"))

    def _with_names(self, type: Type, cursors: Sequence[Cursor]) -> Type:
        if isinstance(type, Pointer | Reference):
            return replace(type, target=self._with_names(type.target, cursors))
        if isinstance(type, Array):
            return replace(type, element=self._with_names(type.element, cursors))
        if isinstance(type, Standard):
            signature = type.arguments[0]
            assert isinstance(signature, Type)
            return replace(type, arguments=(self._with_names(signature, cursors),))
        if isinstance(type, FunctionType) and 0 < len(type.parameters) <= len(cursors):
            # Those of a callback that it returns come first.
            own = cursors[-len(type.parameters) :]
            named = tuple(map(self.parameter, own))
            if isinstance(type.result, Pointer) or len(own) == len(cursors):
                return replace(type, parameters=named)
        return type


def _callback_in(type: Type) -> FunctionType | None:
    while isinstance(type, Pointer | Reference | Array):
        type = type.element if isinstance(type, Array) else type.target
    if isinstance(type, Standard) and type.template == "function":
        return next((each for each in type.arguments if isinstance(each, FunctionType)), None)
    return type if isinstance(type, FunctionType) else None


def _qualify(type: Type, const: bool, volatile: bool) -> Type:
    if isinstance(type, Array):
        return replace(type, element=_qualify(type.element, const, volatile))
    if isinstance(type, Reference | FunctionType):
        return type
    return replace(type, const=type.const or const, volatile=type.volatile or volatile)


def _decay(name: str, type: Type) -> Parameter:
    if isinstance(type, Array):
        return Parameter(name, Pointer(type.element, aliases=type.aliases), extent=type.count)
    if isinstance(type, FunctionType):
        return Parameter(name, Pointer(type))
    if isinstance(type, Pointer) and type.approximate:  # its own `restrict` is no part of the call
        type = replace(type, approximate=False)
    return Parameter(name, replace(type, const=False, volatile=False))


def tag_keys(type: Type) -> Iterator[str]:
    """The records and enums that a type mentions."""
    while isinstance(type, Pointer | Reference | Array):
        type = type.element if isinstance(type, Array) else type.target
    if isinstance(type, RecordType | EnumType):
        yield type.key
    elif isinstance(type, FunctionType):
        yield from tag_keys(type.result)
        for parameter in type.parameters:
            yield from tag_keys(parameter.type)
            yield from tag_keys(parameter.source.type) if parameter.source else ()
    elif isinstance(type, Standard):
        for argument in type.arguments:
            if isinstance(argument, Type):
                yield from tag_keys(argument)
