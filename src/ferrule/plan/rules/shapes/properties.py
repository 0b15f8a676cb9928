"""The `Property` rule: a getter and a setter as one attribute."""

from collections.abc import Iterator
from dataclasses import replace

from ....rules import Property
from ...abi import Is, Role, SignatureFlag
from ...bindings import Attribute, ClassPlan, FunctionPlan, PropertyPlan, SignaturePlan
from ...context import Context
from ...failure import Unbindable
from ...naming.names import python_name, symbol
from ..rulebook import did_you_mean
from .methods import takes_first


def bind_properties(context: Context) -> None:
    """Runs once every method has its name."""
    planned = []
    for key, plan in context.classes.items():
        if key not in context.api.records:
            continue
        for match in context.rules.find(Property, context.lookup.names(context.api.records[key])):
            try:
                planned.append((plan, match.rule.name, _property(context, plan, match.rule)))
                match.satisfied = True
            except Unbindable as reason:
                match.refuse(str(reason))
    # Only now, since a property may replace a method that another one calls.
    for plan, name, entry in planned:
        plan.attributes[name] = Attribute(kind=Is.PROPERTY, entry=entry)


def _property(context: Context, plan: ClassPlan, rule: Property) -> PropertyPlan:
    if plan.imported:
        raise Unbindable("an inherited preset binds this type, so the rule belongs there.")
    is_field = any(field.name == rule.name for field in plan.fields)
    if is_field or (rule.name in plan.attributes and rule.name not in (rule.get, rule.set)):
        raise Unbindable(f'the name "{rule.name}" is taken; a Rename rule can free it.')
    return PropertyPlan(
        _accessor(context, plan, rule.name, rule.get, 0) if rule.get else None,
        _accessor(context, plan, rule.name, rule.set, 1) if rule.set else None,
    )


def _accessor(
    context: Context, plan: ClassPlan, name: str, called: str, arguments: int
) -> FunctionPlan:
    role = "setter" if arguments else "getter"
    known = dict(_callable_on(context, plan))
    overloads = known.get(called) or known.get(python_name(called))
    if not overloads:
        missing = f'no bound method "{called}", and no such function that takes it first.'
        raise Unbindable(f"{plan.qualname} has {missing}{did_you_mean(called, known)}")
    function = FunctionPlan(symbol(role, plan.qualify(name)), name)
    for each in overloads:
        needed = sum(one.is_passed and not one.optional for one in each.parameters)
        if not needed <= arguments <= each.arity:
            continue
        each = replace(each, symbol=symbol(role, f"{each.symbol}_{plan.symbol}_{name}"))
        each.name = plan.qualify(name)
        if called != name:  # A Python subclass's override of the method must be reached.
            each.invoke_direct, each.flags = None, each.flags - {SignatureFlag.PURE}
        function.overloads.append(context.signatures.setdefault(each.symbol, each))
    if all(SignatureFlag.DELETED in each.flags for each in function.overloads):
        takes = "one argument" if arguments else "no arguments"
        raise Unbindable(f'"{called}" cannot be the {role}, which is called with {takes}.')
    return function


def _callable_on(context: Context, plan: ClassPlan) -> Iterator[tuple[str, list[SignaturePlan]]]:
    """Free functions, then methods, so that the nearest of one name comes last."""
    for scope in [context.scopes.module, *context.scopes.namespaces.values()]:
        for name, attribute in scope.attributes.items():
            overloads = getattr(attribute.entry, "overloads", ())
            if fitting := [_as_method(each) for each in overloads if takes_first(each, plan)]:
                yield scope.qualify(name).replace(".", "::"), fitting
    for record in reversed(context.lookup.ancestry(plan.key)):
        owner = context.classes.get(record.key)
        for name, attribute in owner.attributes.items() if owner else ():
            if isinstance(attribute.entry, FunctionPlan):
                yield name, [each for each in attribute.entry.overloads if each.is_method]


def _as_method(signature: SignaturePlan) -> SignaturePlan:
    first, *rest = signature.parameters
    return replace(signature, parameters=[replace(first, role=Role.SELF, optional=False), *rest])
