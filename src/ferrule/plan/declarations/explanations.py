"""Makes a name that is left out say why when it is used."""

from ...model import Declaration, Function, Omission
from ..abi import Is
from ..bindings import Attribute
from ..context import Context
from ..naming.names import python_name


def add_explanations(context: Context) -> None:
    """Only a name that nothing else has taken gets one, so this comes last."""
    for declaration, reason in context.refusals:
        _offer(context, declaration, reason, Is.SKIPPED)
    for key, plan in context.classes.items():
        record = context.api.records[key]
        for name, reason in () if plan.imported else record.hiding_types:
            member = Declaration(name=name, parent=key, location=record.location)
            _offer(context, member, reason, Is.SKIPPED)
    # A module that explains a missing name loses CPython's quickest way to find the others. That
    # is too much to pay for an export macro or the like, which nobody would try to read.
    taken = context.scopes.module.attributes
    pays = any(
        not (each.parent or _is_syntax(each) or each.name.startswith("__"))
        and each.name.isidentifier()
        and python_name(each.name) not in taken
        for each, _ in context.left_out
    )
    for declaration, reason in context.left_out:
        if (pays or declaration.parent) and not _is_inherited(context, declaration):
            _offer(context, declaration, reason, Is.EXPLANATION)


def _offer(context: Context, declaration: Declaration, reason: str, kind: Is) -> None:
    name, parent = python_name(declaration.name), declaration.parent
    if (
        not name.isidentifier()
        or _is_constructor(context, declaration)
        or context.is_homeless(parent)
    ):
        return
    if kind == Is.EXPLANATION and (name.startswith("__") or not context.scopes.exists(parent)):
        return
    message = f"{declaration.name} is not bound: {reason}"
    context.scopes.offer(parent, name, Attribute(kind=kind, entry=message))


def _is_constructor(context: Context, declaration: Declaration) -> bool:
    """It has its class's name, which may be that of a base's method."""
    if isinstance(declaration, Function):
        return declaration.kind == "constructor"
    record = context.api.records.get(declaration.parent)
    is_template = isinstance(declaration, Omission) and declaration.kind == "template"
    return is_template and record is not None and record.name == declaration.name


def _is_syntax(declaration: Declaration) -> bool:
    return isinstance(declaration, Omission) and declaration.use == "syntax"


def _is_inherited(context: Context, declaration: Declaration) -> bool:
    """Whether the class has the name in another way, which an explanation would hide."""
    if declaration.parent not in context.classes:
        return False
    name = python_name(declaration.name)
    plans = (context.classes.get(each.key) for each in context.lookup.ancestry(declaration.parent))
    return any(
        plan.imported or name in plan.attributes or any(each.name == name for each in plan.fields)
        for plan in filter(None, plans)
    )
