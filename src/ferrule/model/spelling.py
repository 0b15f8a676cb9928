"""Types written back as C or C++."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from . import types as model
from .declarations import Api, Record, Tagged
from .standard import Family
from .types import Type

T = TypeVar("T", bound=Type)
STD_STRING = model.Standard("basic_string", (model.Integer("char", 1, True),), "::std::string")


def unqualified(type: T) -> T:
    is_qualified = type.const or type.volatile or type.atomic
    return replace(type, const=False, volatile=False, atomic=False) if is_qualified else type


def referent(type: Type) -> Type:
    return type.target if isinstance(type, model.Reference) else type


def parts(type: Type) -> Iterator[Type]:
    """A type and all that it is made of."""
    yield type
    inner: list[Type] = []
    match type:
        case model.Pointer(target) | model.Reference(target) | model.Array(target):
            inner = [target]
        case model.FunctionType(result, parameters):
            inner = [result, *(each.type for each in parameters)]
        case model.Standard(_, arguments):
            inner = [each for each in arguments if isinstance(each, Type)]
    for each in inner:
        yield from parts(each)


def is_char(type: Type) -> bool:
    return isinstance(type, model.Integer) and type.spelling == "char"


def is_c_string(type: Type) -> bool:
    return isinstance(type, model.Pointer) and type.target.const and is_char(type.target)


def is_std_string(type: Type) -> bool:
    """A string or a string view, of any character."""
    return isinstance(type, model.Standard) and type.family == Family.TEXT


class Speller:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.is_cpp = api.language == "c++"
        self._codes: dict[int, tuple[Type, str]] = {}
        """By `id`, which is quicker than a type's hash. Holding the type keeps that unique."""

    def code(self, type: Type, declarator: str = "") -> str:
        """As generated code must write it."""
        if declarator:
            return self._spell(type, declarator, _full_name, aliases=False)
        if (known := self._codes.get(id(type))) is None:
            known = self._codes[id(type)] = type, self._spell(type, "", _full_name, aliases=False)
        return known[1]

    def prose(self, type: Type, declarator: str = "") -> str:
        """As the header writes it, for people."""
        return self._spell(type, declarator, _short_name, aliases=True)

    def standard(self, template: str, *types: Type) -> model.Standard:
        spelling = f"::std::{template}<{', '.join(map(self.code, types))}>"
        return model.Standard(template, types, spelling)

    def _spell(
        self, type: Type, declarator: str, name_of: Callable[[Tagged], str], aliases: bool
    ) -> str:
        qualifiers = "const " * type.const + "volatile " * type.volatile
        if aliases and type.aliases:
            return f"{qualifiers}{type.aliases[0]} {declarator}".rstrip()
        qualifiers += "_Atomic " * type.atomic
        match type:
            case model.Pointer(target) | model.Reference(target):
                mark = "*" if isinstance(type, model.Pointer) else "&&" if type.rvalue else "&"
                inner = f"{mark}{qualifiers}{declarator}".rstrip()
                binds_tighter = isinstance(target, model.Array | model.FunctionType)
                if binds_tighter and not (aliases and target.aliases):
                    inner = f"({inner})"
                return self._spell(target, inner, name_of, aliases)
            case model.Array(element, count):
                inner = f"{declarator}[{'' if count is None else count}]"
                return self._spell(element, inner, name_of, aliases)
            case model.FunctionType(result, parameters, variadic, noexcept):
                listed = [self._spell(each.type, "", name_of, aliases) for each in parameters]
                listed += ["..."] * (variadic and bool(listed))
                inner = f"{declarator}({', '.join(listed) or 'void'}){' noexcept' * noexcept}"
                return self._spell(result, inner, name_of, aliases)
        return f"{qualifiers}{self._specifier(type, name_of)} {declarator}".rstrip()

    def _specifier(self, type: Type, name_of: Callable[[Tagged], str]) -> str:
        match type:
            case model.Bool():
                return "bool" if self.is_cpp else "_Bool"
            case model.Complex(part):
                return f"{part.spelling} _Complex"
            case model.RecordType(key):
                return name_of(self.api.records[key])
            case model.EnumType(key):
                enum = self.api.enums[key]
                return name_of(enum) or enum.underlying.spelling
            case model.VaList():
                return "__builtin_va_list"
            case model.Integer() | model.Floating() | model.Standard() | model.Unsupported():
                return type.spelling
        return "void"


def _full_name(tagged: Tagged) -> str:
    return tagged.spelling


def _short_name(tagged: Tagged) -> str:
    """The key of an unnamed type may hold a path, which a wheel must not."""
    arguments = tagged.template_arguments if isinstance(tagged, Record) else ""
    return f"{tagged.name}{arguments}" or "(unnamed)"
