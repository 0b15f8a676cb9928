"""The `Virtual` rule: a C++ subclass that forwards virtual methods to Python."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..model import Function, Record
from ..rules import Virtual
from .bindings import ClassPlan, SignaturePlan
from .calls import Call, call_key, invoker, undispatched_call
from .context import Context
from .converters import callbacks
from .converters.dispatch import value_converter
from .converters.passing import Constructed
from .failure import Unbindable
from .fragments import Override, Trampoline
from .names import symbol


def plan_subclass(context: Context, record: Record, plan: ClassPlan) -> None:
    for match in context.rules.find(Virtual, context.lookup.names(record)):
        try:
            plan.subclass = context.require(_trampoline(context, record))
        except Unbindable as reason:
            match.refuse(f"{record.key} cannot be subclassed: {reason}")
        else:
            match.satisfied = True
            context.overridable.update(each.key for each in context.lookup.ancestry(record.key))
            constructors = [each for each in record.methods if each.kind == "constructor"]
            if constructors and all(c.access != "public" or c.deleted for c in constructors):
                plan.flags.add("ABSTRACT")


def has_own_body(context: Context, function: Function) -> bool:
    """An abstract class's constructor runs only as part of its subclass."""
    return (
        function.kind != "constructor" or "ABSTRACT" not in context.classes[function.parent].flags
    )


def direct_invoker(
    context: Context, call: Call, signature: SignaturePlan, loads: Sequence[str]
) -> str | None:
    """What runs in place of the plain call, for an instance of a Python subclass."""
    function = call.function
    if function.kind == "constructor" and context.classes[function.parent].subclass:
        result = replace(signature.result, passing=Constructed(_class_name(function.parent)))
        direct = replace(call, function=replace(function, access="public"), variant=" subclass")
        fragment = invoker(context, direct, replace(signature, result=result), loads)
        return context.require(replace(fragment, first_shard=True, stateless=False))
    has_body = function.virtual and not function.pure and not call.expression
    if has_body and function.parent in context.overridable:
        direct = replace(call, variant=" direct", expression=undispatched_call(function))
        return context.require(invoker(context, direct, signature, loads))
    return None


def _class_name(key: str) -> str:
    return symbol("Subclass", key)


def _trampoline(context: Context, record: Record) -> Trampoline:
    if not context.is_cpp:
        raise Unbindable("only C++ has virtual methods")
    if record.final:
        raise Unbindable("it is final")
    overrides = []
    for method in _overridable(context, record):
        try:
            overrides.append(_override(context, record, method))
        except Unbindable as reason:
            if method.pure:
                raise Unbindable(f"Python cannot implement {method.name}: {reason}") from None
    if not overrides:
        raise Unbindable("it has no virtual method that Python can override")
    return Trampoline(
        name=symbol("subclass", record.key),
        location=record.location,
        first_shard=True,
        class_name=_class_name(record.key),
        base=record.spelling,
        overrides=tuple(overrides),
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


def _override(context: Context, record: Record, method: Function) -> Override:
    names, declared = context.lookup.contract_names(method), context.lookup.parameter_lists(method)
    key = f"{record.key} overrides {call_key(context, method)}"
    signature = callbacks.python_signature(
        context, key, method.type, names, value_converter, declared
    )
    signature.name = context.method_name(method)
    if method.pure:
        signature.flags.add("PURE")
    context.signatures[signature.symbol] = signature

    types, arguments = callbacks.forwarded(context, method.type)
    passed = ["*this", signature.symbol]
    if not method.pure:
        owner = f"::ferrule::Same<{context.api.records[method.parent].spelling}>"
        target = (
            "static_cast<ferrule_base &&>(*this)." if method.ref_qualifier == "&&" else "this->"
        )
        inherited = f"{target}{owner}::{method.name}({arguments})"
        passed.append(f"[&]() -> decltype(auto) {{ return {inherited}; }}")
    passed += filter(None, [arguments])
    helper = "override_pure" if method.pure else "override_or"
    suffix = f"{' const' * method.const}{method.ref_qualifier}{' noexcept' * method.type.noexcept}"
    return Override(
        signature=signature.symbol,
        declaration=callbacks.declaration(context, method.type, method.name, suffix),
        statement=f"return ::ferrule::{helper}<{types}>({', '.join(passed)});",
    )
