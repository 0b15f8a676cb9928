"""Code by which a library calls Python: thunks and overrides."""

from ...model import Function, FunctionType, RecordType
from ...model.spelling import Speller, unqualified
from ...plan.code.fragments import Subclass, Thunk
from ...plan.code.passing import Way
from .initializers import block
from .passing import load, slot, store, subclass_name


def thunk(spell: Speller, thunk: Thunk) -> list[str]:
    declarator = _declarator(spell, thunk.type, thunk.name, thunk.passes_rest)
    head = f"FERRULE_SHARED {spell.code(unqualified(thunk.type.result), declarator)}"
    start = []
    if thunk.passes_rest:
        # There is no va_end, which does nothing on these processors.
        last = _names(thunk.type)[-1]
        start = ["__builtin_va_list ferrule_rest;", f"__builtin_va_start(ferrule_rest, {last});"]
    if not spell.is_cpp:
        return block(head, [*start, *_c_thunk_body(spell, thunk)])
    types, arguments = _forwarded(spell, thunk.type)
    if thunk.passes_rest:
        types, arguments = f"{types}, void *", f"{arguments}, (void *)&ferrule_rest"
    return block(head, [*start, f"return ::ferrule::call_back<{types}>({arguments});"])


def subclass(spell: Speller, subclass: Subclass) -> list[str]:
    name, base = subclass_name(subclass.base), spell.code(subclass.base)
    members = [
        f"using ferrule_base = {base};",
        "template <class... Arguments>",
        f"explicit {name}(Arguments &&...arguments)",
        "    : ferrule_base(static_cast<Arguments &&>(arguments)...) {}",
    ]
    for signature, method in subclass.overrides.items():
        members += _override(spell, signature, method)
    head = f"struct FERRULE_HIDDEN {name} final : ::ferrule::Same<{base}>, ::ferrule::Overrides"
    return [
        *(f"FERRULE_EXTERN FerruleSignature {each};" for each in subclass.overrides),
        *block(head, members, "};"),
        f"FERRULE_SHARED const FerruleSubclass {subclass.name} = ::ferrule::subclass<{name}>();",
    ]


def _override(spell: Speller, signature: str, method: Function) -> list[str]:
    types, arguments = _forwarded(spell, method.type)
    passed = ["*this", signature]
    if not method.pure:
        owner = f"::ferrule::Same<{spell.code(RecordType(method.parent))}>"
        this = "static_cast<ferrule_base &&>(*this)." if method.ref_qualifier == "&&" else "this->"
        inherited = f"{this}{owner}::{method.name}({arguments})"
        passed.append(f"[&]() -> decltype(auto) {{ return {inherited}; }}")
    passed += filter(None, [arguments])
    helper = "override_pure" if method.pure else "override_or"
    suffix = f"{' const' * method.const}{method.ref_qualifier}{' noexcept' * method.type.noexcept}"
    head = spell.code(method.type.result, _declarator(spell, method.type, method.name) + suffix)
    return block(f"{head} override", [f"return ::ferrule::{helper}<{types}>({', '.join(passed)});"])


def _c_thunk_body(spell: Speller, thunk: Thunk) -> list[str]:
    count = len(thunk.parameters) + 1
    statements = [f"FerruleValue ferrule_v[{count + thunk.passes_rest}];"]
    statements += [f"{slot(count)}.as_pointer = &ferrule_rest;"] * thunk.passes_rest
    for index, passing in enumerate(thunk.parameters, 1):
        name = _names(thunk.type)[index - 1]
        by_address = f"{slot(index)}.as_pointer = &{name};"
        statements.append(store(spell, passing, index, name) if passing.is_in_slot else by_address)
    call = "ferrule_api->call_back(ferrule_v);"
    if thunk.result.way == Way.NOTHING:
        return [*statements, call]
    if thunk.result.is_in_slot:
        return [*statements, call, f"return {load(spell, thunk.result, 0)};"]
    return [
        *statements,
        f"{spell.code(unqualified(thunk.type.result), 'ferrule_result')};",
        "__builtin_memset(&ferrule_result, 0, sizeof ferrule_result);",
        f"{slot(0)}.as_pointer = &ferrule_result;",
        call,
        "return ferrule_result;",
    ]


def _names(function: FunctionType) -> list[str]:
    return [f"ferrule_{index + 1}" for index in range(len(function.parameters))]


def _declarator(spell: Speller, function: FunctionType, name: str, variadic: bool = False) -> str:
    types = (unqualified(each.type) for each in function.parameters)
    declared = [*map(spell.code, types, _names(function)), *["..."] * variadic]
    return f"{name}({', '.join(declared) or 'void'})"


def _forwarded(spell: Speller, function: FunctionType) -> tuple[str, str]:
    """For C++ that hands its arguments on: the template arguments and the call's arguments."""
    types = [function.result, *(each.type for each in function.parameters)]
    arguments = (f"static_cast<decltype({name}) &&>({name})" for name in _names(function))
    return ", ".join(spell.code(unqualified(type)) for type in types), ", ".join(arguments)
