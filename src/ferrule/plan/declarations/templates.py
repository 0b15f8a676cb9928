"""Names whose overloads are made on demand, and the instances that stand ready for them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ... import model
from ...model import Function, Instance, Template
from ...rules import Rename, Skip
from ..abi import ClassFlag, Is, SignatureFlag
from ..bindings import Attribute, FunctionPlan, SignaturePlan
from ..code.expressions import Called, CheckedIndex, Expression, Operation
from ..context import Context
from ..failure import Unbindable
from ..naming.names import python_name, symbol
from . import operators
from .calls import Call, Composer, with_types
from .functions import confirm
from .signatures import plan_signature


def open_names(context: Context) -> None:
    """Comes after all that is bound, since a template gives way to anything else of its name."""
    for template in context.api.templates:
        names = context.lookup.exclusive_names(template)
        if context.rules.find(Skip, names) or context.is_homeless(template.parent):
            continue
        if template.is_constructor:
            _open_constructor(context, template)
        elif template.operand:
            for name in operators.special_names(template):
                _open(context, template, name)
        elif renames := context.rules.take(Rename, names):
            _open(context, template, renames[0].name)
        elif (name := python_name(template.name)).isidentifier():
            _open(context, template, name)


def _open(context: Context, template: Template, name: str) -> None:
    for scope in context.scopes.showing(template.parent):
        if name not in scope.attributes:
            # For an operator that C++ does not have either, Python tries what else there is.
            is_special = name.startswith("__") and bool(template.operand)
            created = FunctionPlan(symbol("function", scope.qualify(name)), name, [], is_special)
            scope.attributes[name] = Attribute(kind=Is.FUNCTION, entry=created)
        attribute = scope.attributes[name]
        if attribute.kind == Is.FUNCTION and isinstance(function := attribute.entry, FunctionPlan):
            function.template, function.doc = template.qualified_name, template.doc
            function.has_calls = _has_calls(context, template)
            function.compared += template.compared


def _open_constructor(context: Context, template: Template) -> None:
    plan = context.classes[template.parent]
    if plan.layout and ClassFlag.ABSTRACT not in plan.flags:
        created = FunctionPlan(symbol("constructors", plan.key), "__init__")
        plan.constructors = plan.constructors or created
        plan.constructors.template = plan.key
        plan.constructors.has_calls = _has_calls(context, template)


def _has_calls(context: Context, template: Template) -> bool:
    calls = (each.functions[0] for each in context.api.instances.values() if each.is_call)
    return any(function.name == template.name for function in calls)


def bind_instances(context: Context) -> None:
    """Lists each under the text of its rule, which is how a program's brackets and calls ask."""
    for text, instance in context.api.instances.items():
        if instance.key in context.classes:
            entry = context.classes[instance.key]
            context.instances[text] = Attribute(kind=Is.CLASS, entry=entry)
        elif instance.key is None:
            with suppress(Unbindable):
                function = _function(context, text, instance)
                context.instances[text] = Attribute(kind=Is.FUNCTION, entry=function)


def _function(context: Context, text: str, instance: Instance) -> FunctionPlan:
    names = [python_name(each.name) for each in instance.functions]
    name = next(filter(str.isidentifier, names), "operator")
    function = FunctionPlan(symbol("instance", text), name)
    function.template = None if instance.is_call else text
    for each in instance.functions:
        try:
            signature = _signature(context, text, instance, each)
            if instance.is_call and (chosen := context.instance_names.get(text)):
                _name_call(context, chosen, each, signature)
            function.overloads.append(signature)
            context.bound_instances.add(text)
        except Unbindable as reason:
            context.unbound_instances[text] = str(reason)
    if instance.functions and not function.overloads:
        raise Unbindable(text)
    return function


def _name_call(context: Context, name: str, function: Function, signature: SignaturePlan) -> None:
    if function.kind == "constructor" or operators.is_operator(context, function):
        raise Unbindable("a call of a constructor or an operator takes no name")
    if function.kind == "function":
        context.scopes.add_overload("", name, signature)
    elif context.is_homeless(function.parent) or (
        ClassFlag.PENDING in context.classes[function.parent].flags
    ):
        raise Unbindable(f'its class has no members here: add Instantiate("{function.parent}")')
    context.scopes.add_overload(function.parent, name, signature)


def _signature(
    context: Context, text: str, instance: Instance, function: Function
) -> SignaturePlan:
    call = Call(function, python_name(function.name))
    if not instance.is_call:
        confirm(context, function)
        return plan_signature(context, call)
    mark = function.name.removeprefix("operator")
    call = replace(call, variant=f" for {text}", object_index=instance.object_index)
    if instance.object_index is not None:
        call = replace(call, composer=partial(Operation, mark))
    if instance.object_index == 1 and operators.is_stream(function.type.parameters[0].type):
        printing = operators.printing_call(replace(function, hidden_friend=True))
        return plan_signature(context, replace(printing, variant=call.variant))
    read: Composer = partial(Called, function)
    if instance.bounded_by:
        read = partial(_checked_element, function, instance.bounded_by == "iterators")
        call = replace(call, composer=read)
    if instance.assigns:
        call = replace(call, composer=lambda each: Operation("=", [read(each[:-1]), each[-1]]))
    returns_self = mark == "=" or operators.is_compound(mark)
    if instance.assigns or returns_self:
        call = replace(call, function=with_types(function, result=model.Void()))
    elif instance.object_index is None and function.kind != "constructor":
        # The compiler confirms the result's type, as for any function.
        context.beliefs.confirm_function(function, call.variant, ())
    signature = plan_signature(context, call)
    if returns_self:
        signature.flags.add(SignatureFlag.RETURNS_SELF)
    return signature


def _checked_element(
    subscript: Function, by_iterators: bool, arguments: Sequence[Expression]
) -> Expression:
    container, index, *rest = arguments
    checked = CheckedIndex(container, index, subscript.type.result, by_iterators)
    return Called(subscript, [container, checked, *rest])
