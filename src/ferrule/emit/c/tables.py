"""The file that describes a module to the runtime. It includes none of the library's headers."""

from collections.abc import Iterator

from ...plan import Plan
from ...plan.abi import ClassFlag, FieldFlag, Is
from ...plan.bindings import (
    ArrayPlan,
    Attribute,
    ClassPlan,
    EnumPlan,
    ExceptionPlan,
    FieldPlan,
    PropertyPlan,
    Scope,
    VariablePlan,
)
from ...plan.code.checks import Check
from ..python.docs import class_doc
from ..python.doxygen import plain_text
from ..text import c_string
from .call_tables import CallTables
from .fragments import declaration
from .initializers import (
    address,
    array,
    bits,
    expression,
    extras,
    fields_of,
    flags,
    initializer,
    terminated,
    tie,
)
from .types import TypeTable


def tables(plan: Plan) -> str:
    types = TypeTable()
    definitions = [
        *(line for each in plan.classes for line in _class(each, types)),
        *map(_enum, plan.enums),
        *map(_namespace, plan.namespaces),
        *(_variable(each, types) for each in _variables(plan)),
        *CallTables(plan, types).lines(),
    ]
    sections = [
        ["#include <ferrule/tables.h>"],
        (declaration(each) for each in plan.fragments if not isinstance(each, Check)),
        _declarations(plan),
        types.lines,
        definitions,
        _module(plan),
    ]
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def _declarations(plan: Plan) -> Iterator[str]:
    """Entries refer to each other in circles, so each is declared before any is defined."""
    constructors = [each.constructors for each in plan.classes if each.constructors]
    entries = [field.call for each in plan.classes for field in each.fields if field.call]
    methods = [function for function in plan.functions if function.is_method]
    for type, declared in (
        ("FerruleClass", plan.classes),
        ("FerruleEnum", plan.enums),
        ("FerruleCallbackType", plan.callbacks),
        ("FerruleFunction", constructors + entries + methods),
        ("FerruleSignature", plan.signatures),
        ("const FerruleHandle", plan.handles),
        ("const FerruleStatus", plan.statuses),
    ):
        yield from (f"FERRULE_EXTERN {type} {each.symbol};" for each in declared)


def _datum(symbol: str | None) -> str | None:
    return symbol and f"(const void *)&{symbol}"


def _class(plan: ClassPlan, types: TypeTable) -> Iterator[str]:
    if plan.fields:
        yield f"static const FerruleField {fields_of(plan.symbol)}[{len(plan.fields)}] = {{"
        yield from (f"    {_field(plan, field, types)}," for field in plan.fields)
        yield "};"
    bases = (f"{{&{base.symbol}, {_datum(casts)}}}" for base, casts in plan.bases)
    value = initializer(
        qualname=c_string(plan.qualname),
        key=c_string(plan.parent_key or plan.key),
        doc=c_string(class_doc(plan)),
        flags=flags([*plan.flags, *[ClassFlag.IMPORTED] * plan.imported]),
        layout=_datum(plan.layout),
        copying=_datum(plan.copying),
        base_count=len(plan.bases),
        bases=array("const FerruleBase", bases),
        field_count=len(plan.fields),
        fields=plan.fields and fields_of(plan.symbol),
        constructors=plan.constructors and address(plan.constructors.symbol),
        handle=address(plan.handle),
        cursor=_datum(plan.cursor),
        element=types.address(plan.element),
        subclass=address(plan.subclass),
        array=plan.array and _array(plan.array),
        refusal=plan.refusal and c_string(plan.refusal),
        exception=plan.exception and _exception(plan.exception),
        conversions=plan.conversions and address(plan.conversions.symbol),
        pointee=plan.pointee and address(plan.pointee[1].symbol),
        arrow=plan.pointee and c_string(plan.pointee[0]),
        field_extras=extras("FerruleFieldExtra", map(_field_extra, plan.fields)),
    )
    yield f"FERRULE_HIDDEN FerruleClass {plan.symbol} = {value};"


def _array(plan: ArrayPlan) -> str:
    value = initializer(
        flags=flags(plan.flags),
        describe=plan.describe,
        foresee=plan.foresee,
        protects=plan.protects,
        make=plan.make,
    )
    return f"&(const FerruleArray){value}"


def _exception(plan: ExceptionPlan) -> str:
    value = initializer(
        catcher=_datum(plan.catcher),
        builtin=c_string(plan.builtin),
        messages=c_string(" ".join(plan.messages)),
    )
    return f"&(const FerruleException){value}"


def _field(owner: ClassPlan, field: FieldPlan, types: TypeTable) -> str:
    length = None
    if field.length:
        position = [each.name for each in owner.fields].index(field.length)
        length = f"&{fields_of(owner.symbol)}[{position}]"
    return initializer(
        name=c_string(field.name),
        doc=field.doc and c_string(plain_text(field.doc)),
        type=types.address(field.converter),
        flags=flags(field.flags),
        bits=field.bits,
        offset=_datum(field.offset),
        access=field.access,
        length=length,
    )


def _field_extra(field: FieldPlan) -> str:
    return initializer(
        length=expression(field.length_expression),
        tie=tie(field.tie),
        handle=address(field.handle),
        call=field.call and address(field.call.symbol),
    )


def _enum(plan: EnumPlan) -> str:
    members = (f"{{{c_string(name)}, {bits(value)}}}" for name, value in plan.members)
    value = initializer(
        qualname=c_string(plan.qualname),
        key=c_string(plan.parent_key or plan.key),
        doc=plan.doc and c_string(plain_text(plan.doc)),
        imported=plan.imported,
        scoped=plan.scoped,
        is_signed=plan.signed,
        count=len(plan.members),
        enumerators=array("const FerruleEnumerator", members),
    )
    return f"FERRULE_HIDDEN FerruleEnum {plan.symbol} = {value};"


def _namespace(scope: Scope) -> str:
    return f"static FerruleNamespace {scope.symbol} = {{.qualname = {c_string(scope.qualname)}}};"


def _variables(plan: Plan) -> list[VariablePlan]:
    entries = (each.entry for scope in plan.scopes for each in scope.attributes.values())
    return list({e.symbol: e for e in entries if isinstance(e, VariablePlan)}.values())


def _variable(plan: VariablePlan, types: TypeTable) -> str:
    literal = plan.literal is not None and f"&(const unsigned long long){{{bits(plan.literal)}}}"
    value = initializer(
        type=types.address(plan.converter),
        doc=plan.doc and c_string(plain_text(plan.doc)),
        symbol=plan.library_symbol and c_string(plan.library_symbol),
        flags=flags(
            [FieldFlag.READ_ONLY] * plan.read_only + [FieldFlag.THREAD_LOCAL] * plan.thread_local
        ),
        value=literal or address(plan.value),
        address=plan.address,
    )
    return f"static const FerruleVariable {plan.symbol} = {value};"


def _attribute(scope: Scope, name: str, kind: Is, index: int, entry: str) -> str:
    return f"{{{address(scope.symbol) or 0}, {c_string(name)}, {kind.c_name}, {index}, {entry}}}"


def _kind(scope: Scope, attribute: Attribute) -> Is:
    return Is.ENUM_METHOD if isinstance(scope, EnumPlan) else attribute.kind


def _entry(attribute: Attribute) -> str:
    entry = attribute.entry
    if isinstance(entry, PropertyPlan):
        getter, setter = (each and address(each.symbol) for each in (entry.getter, entry.setter))
        return f"&(const FerruleProperty){initializer(getter=getter, setter=setter)}"
    return c_string(entry) if isinstance(entry, str) else f"&{entry.symbol}"


def _module(plan: Plan) -> Iterator[str]:
    attributes = [
        _attribute(scope, name, _kind(scope, each), each.index, _entry(each))
        for scope in plan.scopes
        for name, each in scope.attributes.items()
    ]
    attributes += [
        _attribute(each, "", Is.MIXIN, 0, c_string(path))
        for each in plan.classes
        for path in each.mixins
    ]
    instances = [
        _attribute(plan.module, text, each.kind, 0, _entry(each))
        for text, each in plan.instances.items()
    ]
    supplies = [f"{{{position}, {name}}}" for position, name in plan.supplies.items()]
    value = initializer(
        abi_version="FERRULE_ABI_VERSION",
        name=c_string(plan.name),
        doc=c_string(plan.doc),
        guard=plan.guard and f"(FerruleGuard){plan.guard}",
        namespaces=terminated("FerruleNamespace *const", (f"&{e.symbol}" for e in plan.namespaces)),
        classes=terminated("FerruleClass *const", (f"&{each.symbol}" for each in plan.classes)),
        enums=terminated("FerruleEnum *const", (f"&{each.symbol}" for each in plan.enums)),
        signatures=terminated("FerruleSignature *const", (f"&{e.symbol}" for e in plan.signatures)),
        parents=terminated("const char *const", map(c_string, plan.parents)),
        attribute_count=len(attributes),
        attributes=array("const FerruleAttribute", attributes),
        is_extension=plan.is_extension,
        instance_count=len(instances),
        instances=array("const FerruleAttribute", instances),
        supply_count=len(supplies),
        supplies=array("const FerruleSupply", supplies),
    )
    yield f"static FerruleModule module = {value};"
    yield f"FERRULE_MODULE({plan.name.rpartition('.')[2]}, module)"
