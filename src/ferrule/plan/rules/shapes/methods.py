"""The `Methods` rule: functions that are also methods of their first parameter's class."""

from collections.abc import Iterator
from dataclasses import replace

from ....rules import Methods
from ...abi import Is, Kind, ParameterFlag, Role
from ...bindings import ClassPlan, FunctionPlan, SignaturePlan
from ...context import Context
from ...naming.names import python_name, symbol, unique


def bind_methods(context: Context) -> None:
    """Runs once every function has its name."""
    for key, plan in context.classes.items():
        if key not in context.api.records:
            continue
        for match in context.rules.find(Methods, context.lookup.names(context.api.records[key])):
            prefix = match.rule.prefix
            if plan.imported:
                match.refuse("an inherited preset binds this type, so the rule belongs there.")
                continue
            match.refuse(f'no function that starts with "{prefix}" takes a {plan.qualname} first.')
            for name, signatures in _candidates(context, plan, prefix):
                _add(context, plan, name, signatures)
                match.satisfied = True


def _candidates(
    context: Context, plan: ClassPlan, prefix: str
) -> Iterator[tuple[str, list[SignaturePlan]]]:
    for scope in [context.scopes.module, *context.scopes.namespaces.values()]:
        for name, attribute in scope.attributes.items():
            function = attribute.entry
            spelled = scope.qualify(name).replace(".", "::") if "::" in prefix else name
            if not (isinstance(function, FunctionPlan) and spelled.startswith(prefix)):
                continue
            short = spelled.removeprefix(prefix)
            signatures = [each for each in function.overloads if takes_first(each, plan)]
            if signatures and short.isidentifier():
                yield python_name(short), signatures


def takes_first(signature: SignaturePlan, plan: ClassPlan) -> bool:
    if not signature.parameters:
        return False
    first = signature.parameters[0]
    held = first.converter.target if first.converter.kind == Kind.POINTER else first.converter
    is_one_object = first.role == Role.ARGUMENT and first.length is None
    return is_one_object and held is not None and held.detail == plan.symbol


def _add(context: Context, plan: ClassPlan, name: str, signatures: list[SignaturePlan]) -> None:
    destroys = all(ParameterFlag.DESTROYED in each.parameters[0].flags for each in signatures)
    if name == "close" and destroys:
        return  # `Pointer.close` runs it already, and may be called twice.
    others = [key for key, each in plan.attributes.items() if each.kind != Is.FUNCTION]
    name = unique(name, [*others, *(field.name for field in plan.fields)])
    for signature in signatures:
        first, *rest = signature.parameters
        method = replace(
            signature,
            symbol=symbol("method", f"{signature.symbol}_{name}"),
            name=plan.qualify(name),
            parameters=[replace(first, role=Role.SELF, optional=False), *rest],
        )
        method = context.signatures.setdefault(method.symbol, method)
        context.scopes.add_overload(plan.key, name, method)
