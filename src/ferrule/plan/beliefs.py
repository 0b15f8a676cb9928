"""Has the compiler confirm what the parser read, since a header can tell the two apart.

Each belief is a fragment. When one does not compile, the next plan leaves its declaration out.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import TypedDict

from .. import model
from ..model import Api, Declaration, Enum, Field, Function, Location, Macro, Type, Variable
from ..model.spelling import Speller, parts, referent
from .code.checks import (
    BitsCheck,
    CallCheck,
    Check,
    NameCheck,
    NumberCheck,
    SizeCheck,
    Subject,
    TypeCheck,
    ValuesCheck,
)
from .failure import Failure, Unbindable
from .naming.names import symbol

_NUMBERS = (model.Bool, model.Integer, model.Floating)
_SIZED = (model.Integer, model.Floating)
_SET_BY_FLAGS = ("char", "wchar_t", "long double")
# Types of one representation that the compiler may tell apart where the parser does not.
_TWINS = {
    "float": ("_Float32",),
    "double": ("_Float64", "_Float32x"),
    "long double": ("_Float64x",),
    "long": ("long long",),
    "long long": ("long",),
    "unsigned long": ("unsigned long long",),
    "unsigned long long": ("unsigned long",),
}
_MAX_TWINS = 256


class _Head(TypedDict):
    name: str
    location: Location | None
    hidden_macros: tuple[str, ...]


class Beliefs:
    """Each `confirm` method adds to `checks`, or raises `Unbindable` for what was refuted."""

    def __init__(self, api: Api, failures: Mapping[str, Failure]) -> None:
        self._api = api
        self._failures = failures
        self._spell = Speller(api)
        self._is_cpp = api.language == "c++"
        self.checks: dict[str, Check] = {}
        self.relied_on: list[Check] = []
        """Each time that one is."""

    def without_refuted_enumerators(self) -> Api:
        enums, omissions = dict(self._api.enums), list(self._api.omissions)
        for key, enum in self._api.enums.items():
            if not enum.enumerators or self._holds(self._values(enum, key, enum.enumerators)):
                continue
            kept = []
            for each in enum.enumerators:
                if self._holds(self._values(enum, f"{key} {each.name}", [each])):
                    kept.append(each)
                    continue
                reason = _refutation(f"its value is {each.value}")
                omissions.append(model.Omission.of(each, "constant", reason))
            enums[key] = replace(enum, enumerators=tuple(kept))
        return replace(self._api, enums=enums, omissions=tuple(omissions))

    def confirm_value(self, declaration: Field | Variable | Macro) -> None:
        type = declaration.type
        key = f"{declaration.__class__.__name__} {declaration.qualified_name}"
        head = self._head(key, declaration)
        if not (isinstance(declaration, Field) and declaration.bits):
            self._confirm_type(head, declaration, type)
        elif self._confirm_numbers(type) is not None:
            extremes = self._extremes(type, declaration.bits)
            if not self._holds(BitsCheck(**head, field=declaration, extremes=extremes)):
                belief = f"it is {self._spell.code(type)} : {declaration.bits}"
                raise Unbindable(_refutation(belief))

    def confirm_spelling(self, text: str) -> None:
        type = self._api.named_types[text]
        self._confirm_type(self._head(f"type {text}"), text, type)

    def confirm_synonym(self, synonym: model.Synonym) -> None:
        check = NameCheck(name=symbol("check", f"{synonym.name} macro"), synonym=synonym)
        if synonym.is_bare_macro and not self._holds(check):
            raise Unbindable(_refutation(f"it stands for {synonym.target}"))

    def confirm_function(self, function: Function, key: str, rivals: Iterable[Function]) -> None:
        """`key` tells it from its `rivals`, the overloads of its name."""
        # A conversion is called by its type, and `override` checks a protected method.
        if function.deleted or function.kind == "conversion" or function.access != "public":
            return
        is_exact = self._confirm_numbers(function.type)
        if is_exact is None:
            return
        head = self._head(key, function)
        has_address = is_exact and not (
            function.kind == "constructor"
            or function.is_macro
            or function.hidden_friend
            or function.instance
        )
        if has_address and self._holds(TypeCheck(**head, subject=function, types=[function.type])):
            return
        if self._is_cpp or function.is_macro:
            check = self._call(head, function, rivals)
            if check is None or self._holds(check):
                return
            twins = [] if self._is_cpp else _twins(function.type.result)
            holds = len(twins) > 1 and self._holds(_retry(replace(check, results=twins)))
        else:
            holds = not is_exact or self._holds_for_twin(head, function, function.type)
        if not holds:
            belief = f"it is {self._spell.code(function.type, function.name)}"
            raise Unbindable(_refutation(belief))

    def _confirm_type(self, head: _Head, subject: Subject, type: Type) -> None:
        is_exact = self._confirm_numbers(type)
        if is_exact is None or (not is_exact and _is_unsized(type)):
            return
        if not is_exact:
            holds = self._holds(SizeCheck(**head, subject=subject, type=type))
        else:
            holds = self._holds(TypeCheck(**head, subject=subject, types=[type]))
            holds = holds or self._holds_for_twin(head, subject, type)
        if not holds:
            raise Unbindable(_refutation(f"its type is {self._spell.code(type)}"))

    def _holds_for_twin(self, head: _Head, subject: Subject, type: Type) -> bool:
        check = TypeCheck(**head, subject=subject, types=_twins(type))
        return len(check.types) > 1 and self._holds(_retry(check))

    def _confirm_numbers(self, type: Type) -> bool | None:
        """Confirms the sizes that a type's name leaves open.

        Tells whether the model restates the type exactly, or `None` if it cannot be spelled.
        """
        is_exact = True
        for part in parts(type):
            is_exact &= not part.approximate
            if isinstance(part, model.Unsupported):
                return None
            if isinstance(part, model.EnumType):
                enum = self._api.enums[part.key]
                if enum.enumerators or self._is_cpp:  # otherwise it is only declared
                    self._confirm_number(model.EnumType(part.key), enum.underlying)
            elif isinstance(part, _SIZED) and part.spelling in _SET_BY_FLAGS:
                self._confirm_number(part, part)
        return is_exact

    def _confirm_number(self, type: Type, number: model.Integer | model.Floating) -> None:
        key = type.key if isinstance(type, model.EnumType) else number.spelling
        name = symbol("size", key)
        if name not in self.checks:
            signed = number.signed if isinstance(number, model.Integer) else None
            type = replace(type, const=False, volatile=False)
            if not self._holds(NumberCheck(name=name, type=type, size=number.size, signed=signed)):
                sign = {None: "", True: "signed and ", False: "unsigned and "}[signed]
                raise Unbindable(_refutation(f"{key} is {sign}of size {number.size}"))

    def _call(
        self, head: _Head, function: Function, rivals: Iterable[Function]
    ) -> CallCheck | None:
        """For what has no address of a known type. A call converts only numbers in silence."""
        parameters, result = function.type.parameters, function.type.result
        exact = {
            position
            for position, each in enumerate(parameters)
            if isinstance(referent(each.type), _NUMBERS)
            and not each.type.approximate
            and (each.type is referent(each.type) or referent(each.type).const)
        }
        if function.instance or function.is_macro:
            exact.clear()
        for rival in rivals if exact else ():
            required = sum(each.default is None for each in rival.type.parameters)
            if not required <= len(parameters) <= len(rival.type.parameters):
                continue
            # A class that can be made from anything like a number would make the call ambiguous.
            for position, each in enumerate(rival.type.parameters):
                taken = referent(each.type)
                is_copy = rival.kind == "constructor" and getattr(taken, "key", "") == rival.parent
                if isinstance(taken, model.RecordType | model.Standard) and not is_copy:
                    exact.discard(position)
        # An object is made from the result, which the compiler checks itself.
        is_free = isinstance(result, model.RecordType | model.Standard | model.Void)
        is_known = not is_free and not any(each.approximate for each in parts(result))
        if function.kind == "constructor" and self._api.records[function.parent].abstract:
            return None
        if not exact and not is_known and head["name"] not in self._failures:
            return None
        head = {**head, "name": f"ferrule_by_call_{head['name']}"}
        return CallCheck(
            **head, function=function, exact=sorted(exact), results=[result] * is_known
        )

    def _extremes(self, type: Type, bits: int) -> Sequence[int]:
        number = self._api.enums[type.key].underlying if isinstance(type, model.EnumType) else type
        if type.const or not isinstance(number, model.Integer) or bits > 64:
            return ()
        bits = min(bits, 8 * number.size)
        return (-(1 << bits - 1), (1 << bits - 1) - 1) if number.signed else ((1 << bits) - 1,)

    def _values(self, enum: Enum, key: str, enumerators: Sequence[model.Enumerator]) -> Check:
        return ValuesCheck(
            name=symbol("values", key),
            location=enumerators[0].location,
            hidden_macros=tuple(e.name for e in enumerators if e.name in self._api.shadowed),
            enum=enum,
            enumerators=enumerators,
        )

    def _head(self, key: str, declaration: Declaration | None = None) -> _Head:
        name = symbol("check", key)
        if declaration is None:
            return {"name": name, "location": None, "hidden_macros": ()}
        is_macro = isinstance(declaration, Macro) or getattr(declaration, "is_macro", False)
        hidden = (declaration.name,) * (declaration.name in self._api.shadowed and not is_macro)
        return {"name": name, "location": declaration.location, "hidden_macros": hidden}

    def _holds(self, check: Check) -> bool:
        """Until the compiler says otherwise."""
        if check.name in self._failures:
            return False
        self.checks[check.name] = check
        self.relied_on.append(check)
        return True


def _refutation(belief: str) -> str:
    return f"the parser read that {belief}, and the compiler reads the header differently"


def _retry(check: Check) -> Check:
    return replace(check, name=f"ferrule_twins_{check.name}")


def _is_unsized(type: Type) -> bool:
    type = referent(type)
    return isinstance(type, model.FunctionType) or (
        isinstance(type, model.Array) and type.count is None
    )


def _twins(type: Type) -> list[Type]:
    """The type, and those that differ from it in name alone."""
    return list(islice(_spellings(type), _MAX_TWINS))


def _spellings(type: Type) -> Iterator[Type]:
    match type:
        case model.Integer(spelling) | model.Floating(spelling):
            for each in (spelling, *_TWINS.get(spelling, ())):
                yield replace(type, spelling=each)
        case model.Complex(part):
            for each in (part.spelling, *_TWINS.get(part.spelling, ())):
                yield replace(type, part=replace(part, spelling=each))
        case model.Pointer(target) | model.Reference(target):
            yield from (replace(type, target=each) for each in _spellings(target))
        case model.Array(element):
            yield from (replace(type, element=each) for each in _spellings(element))
        case model.FunctionType(result, parameters):
            choices = ([replace(p, type=each) for each in _twins(p.type)] for p in parameters)
            for given, *taken in product(_twins(result), *choices):
                yield replace(type, result=given, parameters=tuple(taken))  # type: ignore[arg-type]
        case _:
            yield type
