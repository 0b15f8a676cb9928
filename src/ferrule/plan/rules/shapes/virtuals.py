"""The `Virtual` rule: a C++ subclass that forwards virtual methods to Python."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from .... import model
from ....model import Function, Record
from ....rules import Virtual
from ...abi import ClassFlag, SignatureFlag
from ...bindings import ClassPlan, SignaturePlan
from ...code.expressions import Called, Expression
from ...code.fragments import Subclass
from ...code.passing import Passing, Way
from ...context import Context
from ...converters import callbacks
from ...converters.dispatch import value_converter
from ...declarations.calls import Call, call_key, invoker
from ...failure import Unbindable
from ...naming.names import symbol


def plan_subclass(context: Context, record: Record, plan: ClassPlan) -> None:
    for match in context.rules.find(Virtual, context.lookup.names(record)):
        try:
            plan.subclass = context.require(_subclass(context, record))
        except Unbindable as reason:
            match.refuse(f"{record.key} cannot be subclassed: {reason}")
        else:
            match.satisfied = True
            context.overridable.update(each.key for each in context.lookup.ancestry(record.key))
            constructors = [each for each in record.methods if each.kind == "constructor"]
            if constructors and all(c.access != "public" or c.deleted for c in constructors):
                plan.flags.add(ClassFlag.ABSTRACT)


def has_own_body(context: Context, function: Function) -> bool:
    """An abstract class's constructor runs only as part of its subclass."""
    return (
        function.kind != "constructor"
        or ClassFlag.ABSTRACT not in context.classes[function.parent].flags
    )


def direct_invoker(
    context: Context, call: Call, signature: SignaturePlan, loads: Sequence[Expression]
) -> str | None:
    """What runs in place of the plain call, for an instance of a Python subclass."""
    function = call.function
    if function.kind == "constructor" and context.classes[function.parent].subclass:
        passing = Passing(Way.SUBCLASSED, model.RecordType(function.parent))
        result = replace(signature.result, passing=passing)
        direct = replace(call, function=replace(function, access="public"), variant=" subclass")
        fragment = invoker(context, direct, replace(signature, result=result), loads)
        return context.require(replace(fragment, first_shard=True))
    has_body = function.virtual and not function.pure and not call.composer
    if has_body and function.parent in context.overridable:
        direct = replace(
            call, variant=" direct", composer=partial(Called, function, dispatched=False)
        )
        return context.require(invoker(context, direct, signature, loads))
    return None


def _subclass(context: Context, record: Record) -> Subclass:
    if not context.is_cpp:
        raise Unbindable("only C++ has virtual methods")
    if record.final:
        raise Unbindable("it is final")
    overrides = {}
    for method in _overridable(context, record):
        try:
            overrides[_override(context, record, method)] = method
        except Unbindable as reason:
            if method.pure:
                raise Unbindable(f"Python cannot implement {method.name}: {reason}") from None
    if not overrides and record.pending:
        raise Unbindable(f'its members are not bound: add Instantiate("{record.key}")')
    if not overrides:
        raise Unbindable("it has no virtual method that Python can override")
    return Subclass(
        name=symbol("subclass", record.key),
        location=record.location,
        first_shard=True,
        base=model.RecordType(record.key),
        overrides=overrides,
    )


def _overridable(context: Context, record: Record) -> Iterator[Function]:
    seen = set()
    for method in (each for owner in context.lookup.ancestry(record.key) for each in owner.methods):
        key = call_key(context, replace(method, parent=""))
        if method.virtual and method.kind == "method" and key not in seen:
            seen.add(key)
            # With no override in Python the subclass calls the base's body, so it must be able to.
            can_fall_back = method.pure or method.access != "private"
            if can_fall_back and not (method.final or method.deleted or method.type.variadic):
                yield method


def _override(context: Context, record: Record, method: Function) -> str:
    """The symbol of the signature through which it calls Python."""
    names, declared = context.lookup.contract_names(method), context.lookup.parameter_lists(method)
    key = f"{record.key} overrides {call_key(context, method)}"
    signature = callbacks.python_signature(
        context, key, method.type, names, value_converter, declared
    )
    signature.name = context.method_name(method)
    if method.pure:
        signature.flags.add(SignatureFlag.PURE)
    context.signatures[signature.symbol] = signature
    return signature.symbol
