"""Default arguments that a keyword call may skip over. C++ itself supplies only trailing ones."""

import re
from contextlib import suppress

from ... import model
from ...model.spelling import unqualified
from ..abi import SignatureFlag
from ..bindings import ParameterPlan, SignaturePlan
from ..code.expressions import Default
from ..code.fragments import Body, Invoker
from ..converters.dispatch import value_converter
from ..failure import Unbindable
from ..naming.names import split_qualified, symbol
from ..rules.pending import PendingSignature

_ANY_NAME = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<![\w.])([A-Za-z_]\w*)""")
_LITERALS = {"", "true", "false", "nullptr", "NULL", "std", "nullopt"}
_BARE_NAME = re.compile(r"""(?:"(?:\\.|[^"\\])*")|(?<![\w:.])([A-Za-z_]\w*)(?![\w:])""")


def add_makers(pending: PendingSignature) -> None:
    """Where a default's text does not compile outside its declaration, the caller must pass it."""
    declared = pending.function.type.parameters
    owner = pending.context.api.records.get(pending.function.parent)
    if owner and owner.template_arguments:
        return  # Its defaults are written in terms of the template's parameters.
    planned = pending.signature.parameters[-len(declared) :]
    for parameter, plan in zip(declared, planned, strict=False):
        if plan is planned[-1] and not plan.is_read_by_rule:
            continue
        # What a name stands for is the compiler's to say.
        names = {*_ANY_NAME.findall(parameter.default or "")} - _LITERALS
        if plan.optional and (plan.default_literal is None or names):
            with suppress(Unbindable):
                plan.default_maker = _maker(pending, parameter, plan)


def _maker(pending: PendingSignature, parameter: model.Parameter, plan: ParameterPlan) -> str:
    context, function = pending.context, pending.function
    type = parameter.type
    if isinstance(type, model.Reference) and (type.target.const or type.rvalue):
        type = type.target
    if type is not parameter.type and isinstance(type, model.RecordType):
        ancestry = context.lookup.ancestry(type.key)
        if any(method.virtual for each in ancestry for method in each.methods):
            raise Unbindable("a copy could lose the default's own class")
    result = value_converter(context, unqualified(type))
    value = Default(parameter.default or "", unqualified(type), _namespaces(pending))
    owner = context.api.records.get(function.parent)
    is_sealed = owner is not None and (owner.tag == "union" or owner.final)
    names = set(filter(None, _BARE_NAME.findall(parameter.default or "")))
    if is_sealed and names - {context.spell.prose(unqualified(type))}:
        raise Unbindable("outside its class, a name in the default could mean something else")
    key = f"{pending.signature.symbol}({plan.name})"
    fragment = Invoker(
        name=symbol("default", key),
        location=function.location,
        bodies=[Body(0, value, result.passing)],
        inside=model.RecordType(owner.key) if owner and not is_sealed else None,
    )
    signature = SignaturePlan(
        symbol=symbol("signature", key),
        name=pending.signature.name,
        parameters=[],
        result=result,
        invoke=context.require(fragment),
        flags={SignatureFlag.MAY_THROW},
    )
    context.signatures[signature.symbol] = signature
    return signature.symbol


def _namespaces(pending: PendingSignature) -> list[str]:
    """Those in which the default's names are looked up."""
    records, scope = pending.context.api.records, pending.function.parent
    found = []
    while scope:
        if scope not in records:
            found.append(scope)
        scope = records[scope].parent if scope in records else split_qualified(scope)[0]
    return found
