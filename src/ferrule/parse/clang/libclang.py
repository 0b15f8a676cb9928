"""libclang's C interface.

The wheel's own `cindex` lacks a third of what is needed, refuses text that is not UTF-8 and is
several times slower, so it only serves to find the library.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from ctypes import (
    CDLL,
    CFUNCTYPE,
    Structure,
    byref,
    c_char_p,
    c_double,
    c_int,
    c_longlong,
    c_size_t,
    c_uint,
    c_ulonglong,
    c_void_p,
    py_object,
    string_at,
)
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar

from clang.cindex import conf

from .kinds import Kind, TypeKind

_T = TypeVar("_T")
_library = CDLL(conf.get_filename())


class _String(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class _Location(Structure):
    _fields_ = (("first", c_void_p), ("second", c_void_p), ("offset", c_uint))


class _Range(Structure):
    _fields_ = (("first", c_void_p), ("second", c_void_p), ("begin", c_uint), ("end", c_uint))


@cache
def _function(name: str, result: Any) -> Callable[..., Any]:
    function = _library[f"clang_{name}"]
    function.restype = result
    return function


def _call(name: str, result: Callable[[], _T], *arguments: object) -> _T:
    """Call a function that returns a structure."""
    return _function(name, result)(*arguments)  # type: ignore[no-any-return]


def _int(name: str, *arguments: object, result: Any = c_int) -> int:
    return _function(name, result)(*arguments)  # type: ignore[no-any-return]


def _handle(name: str, *arguments: object) -> c_void_p:
    return c_void_p(_function(name, c_void_p)(*arguments))


_c_string = _function("getCString", c_char_p)
_dispose_string = _function("disposeString", None)
_expansion = _function("getExpansionLocation", None)


def _text(name: str, *arguments: object) -> str:
    string = _function(name, _String)(*arguments)
    data: bytes = _c_string(string) or b""
    _dispose_string(string)
    return data.decode("utf-8", "surrogateescape")


Place = tuple[int, int, int]
"""A file's handle (0 for none), a line and a byte offset, outside any macro expansion."""


def _place(location: _Location) -> Place:
    file, line, offset = c_void_p(), c_uint(), c_uint()
    _expansion(location, byref(file), byref(line), None, byref(offset))
    return file.value or 0, line.value, offset.value


def file_name(file: int) -> str:
    return _text("getFileName", c_void_p(file))


class CType(Structure):
    """A type. `id` is unique among the units that are open."""

    _fields_ = (("kind", c_int), ("id", c_size_t), ("unit", c_void_p))
    kind: int
    id: int

    def spelling(self) -> str:
        return _text("getTypeSpelling", self)

    def canonical(self) -> CType:
        return _call("getCanonicalType", CType, self)

    def unqualified(self) -> CType:
        return _call("getUnqualifiedType", CType, self)

    def named(self) -> CType:
        return _call("Type_getNamedType", CType, self)

    def pointee(self) -> CType:
        return _call("getPointeeType", CType, self)

    def element(self) -> CType:
        return _call("getElementType", CType, self)

    def without_atomic(self) -> CType:
        return _call("Type_getValueType", CType, self)

    def result(self) -> CType:
        return _call("getResultType", CType, self)

    def declaration(self) -> Cursor:
        return _call("getTypeDeclaration", Cursor, self)

    def parameters(self) -> list[CType]:
        return [_call("getArgType", CType, self, i) for i in range(_int("getNumArgTypes", self))]

    def template_arguments(self) -> list[CType]:
        """With packs expanded. An argument that is not a type is invalid."""
        count = _int("Type_getNumTemplateArguments", self)
        return [_call("Type_getTemplateArgumentAsType", CType, self, i) for i in range(count)]

    def fields(self) -> list[Cursor]:
        """Of any access. An anonymous struct or union is one field."""
        found: list[Cursor] = []
        _int("Type_visitFields", self, _collect_field, py_object(found))
        return found

    def size(self) -> int:
        return _int("Type_getSizeOf", self, result=c_longlong)

    def count(self) -> int:
        return _int("getArraySize", self, result=c_longlong)

    def is_const(self) -> bool:
        return bool(_int("isConstQualifiedType", self))

    def is_volatile(self) -> bool:
        return bool(_int("isVolatileQualifiedType", self))

    def is_restrict(self) -> bool:
        return bool(_int("isRestrictQualifiedType", self))

    def is_plain_data(self) -> bool:
        return bool(_int("isPODType", self))

    def is_variadic(self) -> bool:
        return self.kind == TypeKind.FUNCTION and bool(_int("isFunctionTypeVariadic", self))

    def is_noexcept(self) -> bool:
        """Only a canonical type has `noexcept(expression)` worked out."""
        return _int("getExceptionSpecificationType", self) in (1, 4, 9)

    def ref_qualifier(self) -> Literal["", "&", "&&"]:
        qualifiers: tuple[Literal["", "&", "&&"], ...] = ("", "&", "&&")
        return qualifiers[_int("Type_getCXXRefQualifier", self)]


Trait = Literal[
    "CXXConstructor_isCopyConstructor",
    "CXXConstructor_isMoveConstructor",
    "CXXField_isMutable",
    "CXXMethod_isConst",
    "CXXMethod_isDefaulted",
    "CXXMethod_isExplicit",
    "CXXMethod_isPureVirtual",
    "CXXMethod_isStatic",
    "CXXMethod_isVirtual",
    "CXXRecord_isAbstract",
    "Cursor_hasAttrs",
    "Cursor_hasVarDeclExternalStorage",
    "Cursor_isAnonymous",
    "Cursor_isAnonymousRecordDecl",
    "Cursor_isBitField",
    "Cursor_isFunctionInlined",
    "Cursor_isInlineNamespace",
    "EnumDecl_isScoped",
    "getCursorTLSKind",
    "isCursorDefinition",
    "isInvalidDeclaration",
    "isVirtualBase",
]


class Cursor(Structure):
    """A node of the syntax tree. A declaration's `id` is unique among the units that are open."""

    _fields_ = (
        ("kind", c_int),
        ("extra", c_int),
        ("id", c_size_t),
        ("detail", c_void_p),
        ("unit", c_void_p),
    )
    kind: int
    id: int

    def has(self, trait: Trait) -> bool:
        return bool(_int(trait, self))

    def name(self) -> str:
        return _text("getCursorSpelling", self)

    def usr(self) -> str:
        return _text("getCursorUSR", self)

    def mangling(self) -> str:
        return _text("Cursor_getMangling", self)

    def type(self) -> CType:
        return _call("getCursorType", CType, self)

    def underlying(self) -> CType:
        """What a typedef names, or an enum's integer type."""
        name = (
            "getEnumDeclIntegerType" if self.kind == Kind.ENUM else "getTypedefDeclUnderlyingType"
        )
        return _call(name, CType, self)

    def parent(self) -> Cursor:
        return _call("getCursorSemanticParent", Cursor, self)

    def lexical_parent(self) -> Cursor:
        return _call("getCursorLexicalParent", Cursor, self)

    def definition(self) -> Cursor | None:
        return self._related("getCursorDefinition")

    def referenced(self) -> Cursor | None:
        return self._related("getCursorReferenced")

    def template(self) -> Cursor | None:
        """The template, or the member of a template, that this was made from."""
        return self._related("getSpecializedCursorTemplate")

    def initializer(self) -> Cursor | None:
        return self._related("Cursor_getVarDeclInitializer")

    def _related(self, name: str) -> Cursor | None:
        cursor = _call(name, Cursor, self)
        return None if 70 <= cursor.kind <= 73 else cursor

    def children(self) -> list[Cursor]:
        found: list[Cursor] = []
        _int("visitChildren", self, _collect_child, py_object(found))
        return found

    def descendants(self) -> list[Cursor]:
        found: list[Cursor] = []
        _int("visitChildren", self, _collect_descendant, py_object(found))
        return found

    def parameters(self) -> list[Cursor]:
        if self.kind == Kind.FUNCTION_TEMPLATE:
            own = [child for child in self.children() if child.kind == Kind.PARAMETER]
            return own[len(own) - len(self.type().parameters()) :]
        count = _int("Cursor_getNumArguments", self)
        return [_call("Cursor_getArgument", Cursor, self, i) for i in range(count)]

    def targets(self) -> list[Cursor]:
        """The declarations that a using-declaration brings in."""
        overloads = self.referenced()
        if overloads is None:
            return []
        count = _int("getNumOverloadedDecls", overloads)
        found = [_call("getOverloadedDecl", Cursor, overloads, i) for i in range(count)]
        return sorted(found, key=lambda target: target.place()[2])

    def place(self) -> Place:
        return _place(_call("getCursorLocation", _Location, self))

    def extent(self) -> tuple[Place, Place]:
        extent = _call("getCursorExtent", _Range, self)
        start = _call("getRangeStart", _Location, extent)
        return _place(start), _place(_call("getRangeEnd", _Location, extent))

    def included_file(self) -> int:
        return _handle("getIncludedFile", self).value or 0

    def access(self) -> Literal["public", "protected", "private"]:
        level = _int("getCXXAccessSpecifier", self)
        return "private" if level == 3 else "protected" if level == 2 else "public"

    def is_assignment(self) -> bool:
        return _int("getCursorBinaryOperatorKind", self) == 22

    def is_using_enum(self) -> bool:
        """libclang gives `using enum E;` the kind of an enum."""
        return self.kind == Kind.ENUM and self.type().kind != TypeKind.ENUM

    def is_internal(self) -> bool:
        """Whether each object file gets a copy of its own."""
        return _int("getCursorLinkage", self) in (2, 3)

    def is_extern(self) -> bool:
        return _int("Cursor_getStorageClass", self) == 2

    def is_unavailable(self) -> bool:
        """Deleted, or marked `unavailable`."""
        return _int("getCursorAvailability", self) == 2

    def templated_kind(self) -> int:
        return _int("getTemplateCursorKind", self)

    def bit_width(self) -> int:
        return _int("getFieldDeclBitWidth", self)

    def enumerator_value(self, signed: bool) -> int:
        if signed:
            return _int("getEnumConstantDeclValue", self, result=c_longlong)
        return _int("getEnumConstantDeclUnsignedValue", self, result=c_ulonglong)

    def template_argument_count(self) -> int:
        return max(0, _int("Cursor_getNumTemplateArguments", self._as_free_function()))

    def _as_free_function(self) -> Cursor:
        """libclang refuses to give a method's template arguments, though it is a function too."""
        if self.kind != Kind.METHOD:
            return self
        cursor = Cursor.from_buffer_copy(self)
        cursor.kind = Kind.FUNCTION
        return cursor

    def template_argument(self, index: int, signed: bool = True) -> CType | int | None:
        """A type, an integer, or `None` for anything else."""
        owner = self._as_free_function()
        kind = _int("Cursor_getTemplateArgumentKind", owner, index)
        if kind == 1:
            return _call("Cursor_getTemplateArgumentType", CType, owner, index)
        if kind == 4 and signed:
            return _int("Cursor_getTemplateArgumentValue", owner, index, result=c_longlong)
        if kind == 4:
            return _int("Cursor_getTemplateArgumentUnsignedValue", owner, index, result=c_ulonglong)
        return None

    def printed(self, body: bool = False) -> str:
        """The declaration as clang would write it, with macros expanded."""
        policy = _handle("getCursorPrintingPolicy", self)
        _int("PrintingPolicy_setProperty", policy, _TERSE_OUTPUT, not body)
        text = _text("getCursorPrettyPrinted", self, policy)
        _int("PrintingPolicy_dispose", policy)
        return text

    def evaluate(self) -> int | float | bytes | None:
        """The value of a variable's initializer, when it is a number or a string literal."""
        result = _handle("Cursor_Evaluate", self)
        if not result:
            return None
        value: int | float | bytes | None = None
        kind = _int("EvalResult_getKind", result)
        if kind == 1 and _int("EvalResult_isUnsignedInt", result):
            value = _int("EvalResult_getAsUnsigned", result, result=c_ulonglong)
        elif kind == 1:
            value = _int("EvalResult_getAsLongLong", result, result=c_longlong)
        elif kind == 2:
            value = _function("EvalResult_getAsDouble", c_double)(result)
        elif kind == 4:
            value = _function("EvalResult_getAsStr", c_char_p)(result)
        _int("EvalResult_dispose", result)
        return value


_TERSE_OUTPUT = 17


@CFUNCTYPE(c_int, Cursor, Cursor, py_object)  # type: ignore[untyped-decorator]
def _collect_child(cursor: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    if cursor.kind != Kind.MACRO_EXPANSION:
        found.append(cursor)
    return 1


@CFUNCTYPE(c_int, Cursor, Cursor, py_object)  # type: ignore[untyped-decorator]
def _collect_descendant(cursor: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    found.append(cursor)
    return 2


@CFUNCTYPE(c_int, Cursor, py_object)  # type: ignore[untyped-decorator]
def _collect_field(cursor: Cursor, found: list[Cursor]) -> int:
    found.append(cursor)
    return 1


@dataclass(frozen=True)
class Diagnostic:
    is_error: bool
    message: str
    place: Place
    _handle: c_void_p

    def trail(self) -> Iterator[Place]:
        """Its place, then those of its notes, which may be hundreds. The unit must be open."""
        yield self.place
        yield from map(_place_of, _members(_handle("getChildDiagnostics", self._handle)))


class Unit:
    """A parsed file. Its cursors and types are valid until it is closed."""

    def __init__(self, path: str, arguments: Sequence[str], options: int) -> None:
        self._index = _handle("createIndex", 1, 0)
        self._unit = c_void_p()
        argv = (c_char_p * len(arguments))(*map(os.fsencode, arguments))
        source = (self._index, os.fsencode(path), argv, len(argv))
        self.failed = bool(
            _int("parseTranslationUnit2", *source, None, 0, options, byref(self._unit))
        )

    def close(self) -> None:
        _int("disposeTranslationUnit", self._unit)
        _int("disposeIndex", self._index)
        self._unit = self._index = c_void_p()

    def declarations(self) -> list[Cursor]:
        """Those at the top level, apart from a precompiled header's."""
        return _call("getTranslationUnitCursor", Cursor, self._unit).children()

    def save(self, path: str) -> bool:
        return not _int("saveTranslationUnit", self._unit, os.fsencode(path), 0)

    def file(self, path: str) -> int:
        return _handle("getFile", self._unit, os.fsencode(path)).value or 0

    def contents(self, path: str) -> bytes:
        size = c_size_t()
        data = _handle("getFileContents", self._unit, c_void_p(self.file(path)), byref(size))
        return string_at(data, size.value) if data else b""

    def diagnostics(self) -> list[Diagnostic]:
        found = []
        everything = _handle("getDiagnosticSetFromTU", self._unit)
        for item in _members(everything):
            is_error = _int("getDiagnosticSeverity", item) >= 3
            message = _text("getDiagnosticSpelling", item)
            found.append(Diagnostic(is_error, message, _place_of(item), item))
        return found


def _members(diagnostics: c_void_p) -> Iterator[c_void_p]:
    count = _int("getNumDiagnosticsInSet", diagnostics)
    return (_handle("getDiagnosticInSet", diagnostics, i) for i in range(count))


def _place_of(diagnostic: c_void_p) -> Place:
    return _place(_call("getDiagnosticLocation", _Location, diagnostic))


class Option:
    """How to parse a unit."""

    MACROS = 0x01
    AS_PREFIX = 0x02 | 0x10
    SKIP_BODIES = 0x40
    KEEP_GOING = 0x200
