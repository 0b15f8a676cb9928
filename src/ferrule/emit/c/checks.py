"""Checks of the parser's beliefs, as C or C++."""

from ... import model
from ...model import Enum, Field, Function, RecordType, Type, Variable
from ...model.spelling import Speller, referent, unqualified
from ...plan.code.checks import (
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
from .expressions import ExpressionWriter, reference
from .initializers import block


def check_lines(writer: ExpressionWriter, check: Check) -> list[str]:
    spell = writer.spell
    writer.includes.add("ferrule/checks.h")
    match check:
        case TypeCheck(subject=Function() as function) if spell.is_cpp:
            return [f"using {check.name} = decltype({_address(spell, function)});"]
        case TypeCheck(subject=subject, types=types):
            return [_assertion(_has_type(spell, subject, list(types)))]
        case SizeCheck(subject=subject, type=type):
            return [_assertion(_has_size(spell, subject, type))]
        case CallCheck():
            return _call(writer, check)
        case NumberCheck(type=type, size=size, signed=signed):
            name = number = spell.code(type)
            if spell.is_cpp and isinstance(type, model.EnumType):
                number = f"__underlying_type({name})"
            sign = "" if signed is None else f" && {'!' * signed}(({number})-1 > 0)"
            return [_assertion(f"sizeof({name}) == {size}{sign}")]
        case BitsCheck():
            return _bits(spell, check)
        case ValuesCheck(enum=enum, enumerators=enumerators):
            scope = _scope(spell, enum)
            tests = (f"(unsigned long long){scope}{e.name} == {_u64(e.value)}" for e in enumerators)
            return [_assertion(test) for test in tests]
        case NameCheck(synonym=synonym):
            marker = f"enum {{ {synonym.target} = 0x5eed }};"
            return _body(check, [marker, _assertion(f"{synonym.name} == 0x5eed")])
    raise NotImplementedError(check)


def _assertion(condition: str) -> str:
    return f"FERRULE_CHECK({condition});"


def _body(check: Check, lines: list[str], parameters: str = "void") -> list[str]:
    return block(f"__attribute__((unused)) static inline void {check.name}({parameters})", lines)


def _u64(value: int) -> str:
    return f"{'-' * (value < 0)}{abs(value) % 2**64}ULL"


def _type_of(spell: Speller, subject: Subject) -> str:
    if isinstance(subject, str):
        return f"__typeof__({' '.join(subject.split())})"
    if isinstance(subject, Field):
        text = f"(({spell.code(RecordType(subject.parent))} *)0)->{subject.name}"
    else:
        text = subject.name if isinstance(subject, Function) else reference(spell, subject)
    keeps_reference = spell.is_cpp and isinstance(subject, Field | Variable)
    return f"{'decltype' if keeps_reference else '__typeof__'}({text})"


def _has_type(spell: Speller, subject: Subject, types: list[Type]) -> str:
    real, first = _type_of(spell, subject), types[0]
    # Writing to a variable that is really const would crash, so its qualifiers count.
    if isinstance(subject, Variable) and not isinstance(first, model.Reference | model.Array):
        real, types = f"{real} *", [model.Pointer(each) for each in types]
    condition = " || ".join(f"FERRULE_SAME({real}, {spell.code(each)})" for each in types)
    if isinstance(first, model.Array) and first.count and not spell.is_cpp:
        return f"({condition}) && {_has_size(spell, subject, first)}"
    return condition


def _has_size(spell: Speller, subject: Subject, type: Type) -> str:
    return f"sizeof({_type_of(spell, subject)}) == sizeof({spell.code(type)})"


def _scope(spell: Speller, enum: Enum) -> str:
    if not spell.is_cpp:
        return ""
    if enum.name:
        return f"::ferrule::Same<{enum.spelling}>::"
    if enum.parent in spell.api.records:
        return f"::ferrule::Same<{spell.code(RecordType(enum.parent))}>::"
    return f"{'::' * bool(enum.parent)}{enum.parent}::"


def _address(spell: Speller, function: Function) -> str:
    """The cast picks among overloads, and accepts only the exact signature."""
    scope = f"{'::' * bool(function.parent)}{function.parent}::"
    if function.kind != "function":
        scope = f"::ferrule::Same<{spell.code(RecordType(function.parent))}>::"
    listed = [spell.code(each.type) for each in function.type.parameters]
    listed += ["..."] * function.type.variadic
    pointer = f"{scope}*" if function.kind == "method" else "*"
    qualifiers = f"{' const' * function.const}{function.ref_qualifier}"
    type = (
        f"auto ({pointer})({', '.join(listed)}){qualifiers} -> {spell.code(function.type.result)}"
    )
    return f"static_cast<{type}>(&{scope}{function.name})"


def _call(writer: ExpressionWriter, check: CallCheck) -> list[str]:
    spell, function = writer.spell, check.function

    def sample(type: Type) -> str:
        return f"(*({spell.code(model.Pointer(model.FunctionType(type, ())))})0)()"

    arguments = [
        f"::ferrule::Exactly<{spell.code(unqualified(referent(each.type)))}>()"
        if position in check.exact
        else sample(each.type)
        for position, each in enumerate(function.type.parameters)
    ]
    owner = RecordType(function.parent, const=function.const)
    if function.kind == "method":
        arguments.insert(0, sample(model.Reference(owner, function.ref_qualifier == "&&")))
    call = writer.call(function, arguments)
    if function.kind == "constructor":
        call = f"::new {spell.code(owner)}({call})"
    real = f"__typeof__({call})"
    test = "::ferrule::represented_alike<{}, {}>()" if spell.is_cpp else "FERRULE_SAME({}, {})"
    agrees = [test.format(real, spell.code(referent(each))) for each in check.results]
    condition = " || ".join(agrees) or f"sizeof({real} *)"
    return _body(check, [*writer.setup, _assertion(condition)])


def _bits(spell: Speller, check: BitsCheck) -> list[str]:
    field, type = check.field, unqualified(check.field.type)
    member = f"ferrule_p->{field.name}"
    if spell.is_cpp:
        same = f"FERRULE_SAME(decltype({member}), {spell.code(type)})"
        lines = [] if type.approximate else [_assertion(same)]
        cast = f"(decltype({member}))"
    else:
        # C gives a bit-field a type only as a value, and to gcc its width is part of that type.
        lines = [f"struct {{ {spell.code(type)} ferrule_bits : {field.bits}; }} ferrule_like;"]
        types = (f"__typeof__(((void)0, {each}))" for each in (member, "ferrule_like.ferrule_bits"))
        lines.append(_assertion(f"FERRULE_SAME({', '.join(types)})"))
        cast = f"({spell.code(type)})"
    lines += [f"{member} = {cast}{_u64(value)};" for value in check.extremes]
    pointer = f"{spell.code(RecordType(field.parent))} *ferrule_p __attribute__((unused))"
    return [
        "#pragma GCC diagnostic push",
        "FERRULE_FORBID_TRUNCATION",
        *_body(check, lines, pointer),
        "#pragma GCC diagnostic pop",
    ]
