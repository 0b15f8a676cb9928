"""The protected fields and plain methods that a Python subclass may use."""

from contextlib import suppress
from dataclasses import replace

from ... import model
from ...model import Field, Function
from ..abi import Is, Kind
from ..bindings import Attribute, ClassPlan, FunctionPlan
from ..code.expressions import Expression, Operation, ProtectedMember
from ..context import Context
from ..converters.dispatch import value_converter
from ..failure import Unbindable
from ..naming.names import python_name, symbol
from .calls import Call
from .signatures import plan_signature


def bind_protected(context: Context) -> None:
    """Comes after the other members, whose names these never take."""
    for key in (key for key in context.classes if key in context.overridable):
        record, plan = context.api.records[key], context.classes[key]
        for member in () if plan.imported else record.protected:
            if member.name.isidentifier() and not context.is_left_out("method", member):
                with suppress(Unbindable):
                    _bind(context, plan, member)


def _bind(context: Context, plan: ClassPlan, member: Field | Function) -> None:
    name = python_name(member.name)
    is_field = isinstance(member, Field)
    attribute = plan.attributes.get(name)
    if attribute is None:
        owners = filter(
            None, (context.classes.get(r.key) for r in context.lookup.ancestry(plan.key))
        )
        if any(_is_public(each, name) for each in owners):
            return
        entry = FunctionPlan(symbol("protected", plan.qualify(name)), name)
        attribute = Attribute(kind=Is.PROTECTED, entry=entry, index=int(is_field))
    if not isinstance(attribute.entry, FunctionPlan):
        return
    calls = _accessors(context, member) if isinstance(member, Field) else [Call(member, name)]
    if attribute.kind == Is.PROTECTED:
        for call in calls:
            attribute.entry.overloads.append(plan_signature(context, call))
            plan.attributes[name] = attribute


def _is_public(plan: ClassPlan, name: str) -> bool:
    is_attribute = name in plan.attributes and plan.attributes[name].kind != Is.PROTECTED
    return is_attribute or any(each.name == name for each in plan.fields)


def _accessors(context: Context, field: Field) -> list[Call]:
    """One that reads it, and one that assigns it unless the value would have to be kept alive."""
    type, converter = field.type, value_converter(context, field.type)

    def accessor(result: model.Type, *parameters: model.Parameter) -> Function:
        return Function(
            name=field.name,
            parent=field.parent,
            location=field.location,
            doc=field.doc,
            kind="method",
            access="protected",
            definition="inline",
            const=not (parameters or is_view),
            type=model.FunctionType(result, parameters),
        )

    def member(this: Expression) -> Expression:
        return ProtectedMember(this, field)

    is_view = converter.kind in (Kind.RECORD, Kind.ARRAY, Kind.STANDARD)
    name = python_name(field.name)
    read = accessor(model.Reference(type) if is_view else replace(type, const=False))
    calls = [Call(read, name, " read", lambda each: member(each[0]))]
    refers = converter.lends or converter.points or converter.kind == Kind.FUNCTION
    if not (type.const or refers):
        write = accessor(model.Void(), model.Parameter("value", type))
        calls.append(Call(write, name, " write", lambda a: Operation("=", [member(a[0]), a[1]])))
    return calls
