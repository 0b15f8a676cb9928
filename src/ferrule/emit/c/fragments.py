"""Each kind of fragment as lines of C or C++, and as the table file declares it."""

from dataclasses import replace

from ...model.spelling import Speller
from ...plan.code.checks import Check
from ...plan.code.fragments import (
    Address,
    Aspect,
    Body,
    Conversion,
    Copy,
    Description,
    Fragment,
    Guard,
    Invoker,
    Offset,
    Subclass,
    Thunk,
)
from ..text import c_comment
from . import upcalls
from .checks import check_lines
from .expressions import ExpressionWriter, reference
from .initializers import block
from .passing import store

_DESCRIBED_BY = {
    **dict.fromkeys([Aspect.LAYOUT, Aspect.DESTRUCTIBLE_LAYOUT, Aspect.OPAQUE_LAYOUT], "Layout"),
    **dict.fromkeys([Aspect.COPYING, Aspect.MOVING], "Copying"),
    **dict.fromkeys([Aspect.CASTS, Aspect.UP_CASTS], "Casts"),
    Aspect.CURSOR: "Cursor",
    Aspect.CATCHER: "Catcher",
    Aspect.STREAM: "Stream",
    Aspect.STANDARD: "Standard",
}


def definition(spell: Speller, fragment: Fragment) -> tuple[list[str], set[str]]:
    """Its lines, and the headers that they need besides the library's."""
    writer = ExpressionWriter(spell)
    lines = _lines(writer, fragment)
    if writer.is_from_rule:
        lines = ["FERRULE_BEGIN_STRICT", *lines, "FERRULE_END_STRICT"]
    for macro in fragment.hidden_macros:
        hide = [f'#pragma push_macro("{macro}")', f"#undef {macro}"]
        lines = [*hide, *lines, f'#pragma pop_macro("{macro}")']
    return [c_comment(fragment.location), *lines] if fragment.location else lines, writer.includes


def declaration(fragment: Fragment) -> str:
    match fragment:
        case Invoker():
            return f"FERRULE_INVOKE({fragment.name});"
        case Address():
            return f"FERRULE_EXTERN void *{fragment.name}(void);"
        case Thunk() | Guard():
            return f"FERRULE_EXTERN void {fragment.name}(void);"
        case Subclass():
            return f"FERRULE_EXTERN const FerruleSubclass {fragment.name};"
    return f"FERRULE_EXTERN const FerruleDatum {fragment.name};"


def _lines(writer: ExpressionWriter, fragment: Fragment) -> list[str]:
    spell, name = writer.spell, fragment.name
    match fragment:
        case Check():
            return check_lines(writer, fragment)
        case Invoker():
            return _invoker(writer, fragment)
        case Description(aspect=aspect, types=types):
            arguments = ", ".join(map(spell.code, types))
            if aspect == Aspect.STANDARD:
                writer.includes.add("ferrule/standard.hpp")
            elif aspect == Aspect.STREAM:
                writer.includes.add("ferrule/streams.hpp")
            made = f"::ferrule::{aspect.name.lower()}<{arguments}>()"
            value = made if spell.is_cpp else f"FERRULE_C_LAYOUT({arguments})"
            return _datum(f"const Ferrule{_DESCRIBED_BY[aspect]} {name}", value)
        case Conversion(type=type, get=get, make=make):
            writer.includes.add("ferrule/converted.hpp")
            value = f"::ferrule::converted<{spell.code(type)}>({get}, {make or 'nullptr'})"
            invokers = [f"FERRULE_INVOKE({each});" for each in (get, make) if each]
            return invokers + _datum(f"const FerruleStandard {name}", value)
        case Offset(owner=owner, field=field):
            value = f"__builtin_offsetof({spell.code(owner)}, {field.name})"
            return _datum(f"const FerruleSize {name}", value)
        case Copy(type=type, source=source):
            return _datum(spell.code(replace(type, const=True), name), reference(spell, source))
        case Address(variable=variable):
            statement = f"return FERRULE_ADDRESS({reference(spell, variable)});"
            return block(f"FERRULE_SHARED void *{name}(void)", [statement])
        case Guard():
            head = f"int {name}(FerruleInvoke invoke, FerruleValue *values, int count)"
            statement = "return ::ferrule::guard(invoke, values, count);"
            return block(f"FERRULE_SHARED {head}", [statement])
        case Thunk():
            return upcalls.thunk(spell, fragment)
        case Subclass():
            return upcalls.subclass(spell, fragment)
    raise NotImplementedError(fragment)


def _datum(declared: str, value: str) -> list[str]:
    return [f"FERRULE_SHARED {declared} = {value};"]


def _invoker(writer: ExpressionWriter, invoker: Invoker) -> list[str]:
    def statement(body: Body) -> str:
        return store(writer.spell, body.result, 0, writer.text(body.expression))

    *shorter, whole = invoker.bodies
    lines = [
        f"if (ferrule_count == {each.count}) {{ {statement(each)} return; }}" for each in shorter
    ]
    lines.append(statement(whole))
    lines[:0] = dict.fromkeys(writer.setup)
    if invoker.inside:
        run = block("static void ferrule_run(FERRULE_VALUES)", lines)
        base = writer.spell.code(invoker.inside)
        lines = block(f"struct ferrule_access : ::ferrule::Same<{base}>", run, "};")
        lines.append("ferrule_access::ferrule_run(ferrule_v, ferrule_count);")
    lines = block(f"FERRULE_INVOKE({invoker.name})", lines)
    if name := invoker.defines_inline:
        lines.insert(0, f"extern __typeof__({name}) ({name});")
    return lines
