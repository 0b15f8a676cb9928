"""Walks an API in the order that settles who gets a contested name."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from ..model import Alias, Api, Array, Namespace, Synonym
from ..rules import Extend, Instantiate, Opaque, Rule, Use, Virtual
from . import lineage
from .abi import Is, Kind
from .beliefs import Beliefs
from .bindings import Attribute, Heritage, Plan
from .code.fragments import Guard
from .context import Context
from .converters.dispatch import converter
from .declarations import (
    classes,
    conversions,
    explanations,
    functions,
    hierarchy,
    meanings,
    pickling,
    templates,
    values,
    wrappers,
)
from .declarations.calls import Call
from .declarations.exceptions import plan_exceptions
from .declarations.protected import bind_protected
from .declarations.signatures import plan_signature
from .declarations.stand_ins import plan_stand_ins
from .failure import Failure, Unbindable
from .naming.lookup import tag_key
from .naming.names import python_name
from .naming.tags import TagNamer
from .rules.ownership import strictness
from .rules.shapes import fits, methods, properties, tables
from .selection import check_selection
from .stubs import forms

_GUARD = Guard(name="ferrule_guard", first_shard=True)


def make_plan(
    api: Api,
    *,
    name: str,
    rules: Sequence[Rule] = (),
    only: Sequence[str] = (),
    strict: bool = False,
    parents: Sequence[Heritage] = (),
    failures: Mapping[str, Failure] = MappingProxyType({}),
) -> Plan:
    """Decides everything about a module. Raises `BuildError` for rules that do not fit."""
    check_selection(api, only)
    beliefs = Beliefs(api, failures)
    api = lineage.with_parents_types(beliefs.without_refuted_enumerators(), parents)
    context = Context(api, rules, parents, failures, beliefs, strict)
    _confirm_spellings(context, rules)
    namer = TagNamer(context)
    namer.name_all()
    own = [(api.records[key], plan) for key, plan in context.classes.items() if not plan.imported]
    for record, plan in own:
        classes.plan_structure(context, record, plan)
    hierarchy.settle_base_order(context)
    for macro in api.macros:
        values.bind_macro(context, macro)
    for record, plan in own:
        classes.bind_members(context, record, plan)
    for function in sorted(api.functions, key=lambda each: each.name == "operator=="):
        functions.bind_function(context, function)
    tables.bind_entries(context)
    conversions.bind_conversions(context)
    hierarchy.inherit_members(context)
    pickling.mark_values(context)
    for variable in api.variables:
        values.bind_variable(context, variable)
    for enum in api.enums.values():
        values.bind_enumerators(context, enum)
    for computed in api.computed:
        values.bind_computed(context, computed)
    for synonym in api.synonyms:
        _bind_synonym(context, synonym)
    namer.add_aliases()
    for alias in api.aliases:
        _explain_array_alias(context, alias)
    for namespace in api.namespaces:
        _bind_namespace_alias(context, namespace)
    functions.drop_deleted(context)
    meanings.mark_meanings(context)
    bind_protected(context)
    plan_stand_ins(context)
    plan_exceptions(context)
    templates.bind_instances(context)
    templates.open_names(context)
    _report_omissions(context)
    values.make_room_for_variables(context)
    _bind_helpers(context)
    tables.place_helpers(context)
    methods.bind_methods(context)
    properties.bind_properties(context)
    strictness.mark_classes(context)
    _verify_rules(context)
    return _assemble(context, name)


def _confirm_spellings(context: Context, rules: Sequence[Rule]) -> None:
    for rule in rules:
        for _, text, _ in rule.references(Use.SPELLED):
            try:
                context.beliefs.confirm_spelling(text)
            except Unbindable as reason:
                context.rules.fail(rule, f'"{text}" cannot be used: {reason}')


def _bind_synonym(context: Context, synonym: Synonym) -> None:
    name = python_name(synonym.name)
    signatures = context.signatures_by_name.get(synonym.target)
    try:
        context.beliefs.confirm_synonym(synonym)
        if signatures:
            # Callers of a macro that has a function's name get the macro.
            if not context.is_cpp:
                context.scopes.module.attributes.pop(name, None)
            for signature in signatures:
                context.scopes.add_overload(synonym.parent, name, signature)
        elif synonym.target in context.variables_by_name:
            context.scopes.claim(synonym.parent, name, context.variables_by_name[synonym.target])
        else:
            raise Unbindable(f"it stands for {synonym.target}, which is not bound")
    except Unbindable as reason:
        context.skipped("alias", synonym, str(reason))
    else:
        context.bound("alias", synonym)


def _explain_array_alias(context: Context, alias: Alias) -> None:
    """Other typedefs are a class or a plain Python value, but an array has to be allocated."""
    if not isinstance(alias.type, Array) or not alias.type.count or tag_key(alias.type):
        return
    try:
        element = converter(context, alias.type.element)
    except Unbindable:
        return
    maker = str(element.pointer_class) + ".new_array" * (element.kind == Kind.RECORD)
    advice = f"{maker}({alias.type.count})" if maker != "ferrule.Pointer" else "a NumPy array"
    reason = f"it is an array type; in its place use {advice}"
    context.skipped("type", alias, reason)
    context.refusals.append((alias, reason))


def _bind_namespace_alias(context: Context, namespace: Namespace) -> None:
    if target := context.scopes.namespaces.get(namespace.alias_of or ""):
        attribute = Attribute(kind=Is.NAMESPACE, entry=target)
        context.scopes.offer(namespace.parent, python_name(namespace.name), attribute)


def _report_omissions(context: Context) -> None:
    for omission in context.api.omissions:
        if not context.is_left_out(omission.kind, omission):
            context.skipped(omission.kind, omission, omission.reason)
            if omission.kind in ("function", "method", "template") or omission.use == "call":
                context.refusals.append((omission, omission.reason))
    explanations.add_explanations(context)


def _bind_helpers(context: Context) -> None:
    """Rules need their functions even where Python has no name for them."""
    done: set[str] = set()
    while remaining := [key for key in context.helpers if key not in done]:
        for key in remaining:
            rule, name, function = context.helpers[key]
            try:
                if name in context.lookup.functions:  # and not an inherited module's
                    functions.confirm(context, function)
                plan_signature(context, Call(function, python_name(function.name)))
            except Unbindable as reason:
                context.rules.fail(rule, f"{name} is not bound: {reason}")
        done.update(remaining)


def _verify_rules(context: Context) -> None:
    api = context.api
    types = [*api.records.values(), *api.enums.values()]
    skipped = {getattr(each, "requested_as", None): reason for each, reason in context.refusals}
    skipped |= context.unbound_instances
    for text in context.instance_names:
        for match in context.rules.find(Instantiate, [text]):
            match.satisfied = text in context.bound_instances or text not in skipped
            match.refuse(f"it is not bound: {skipped.get(text)}")
    for key in (key for key, plan in context.classes.items() if plan.imported):
        for kind in (Extend, Opaque, Virtual):
            for shaping in context.rules.find(kind, context.lookup.names(api.records[key])):
                shaping.refuse("an inherited preset binds this type, so the rule belongs there.")
    fits.settle(context)
    context.rules.verify(
        functions=lambda: context.lookup.functions,
        types=lambda: [name for each in types for name in context.lookup.names(each)],
    )


def _assemble(context: Context, name: str) -> Plan:
    guards = [_GUARD] * context.is_cpp
    plan = Plan(
        name=name,
        api=context.api,
        guard=_GUARD.name if guards else None,
        parents=tuple(parent.name for parent in context.parents),
        heritage=lineage.heritage(context, name),
        module=context.scopes.module,
        namespaces=list(context.scopes.namespaces.values()),
        classes=hierarchy.bases_first(context),
        enums=list(context.enums.values()),
        signatures=list(context.signatures.values()),
        callbacks=list(context.callbacks.values()),
        handles=list(context.handles.values()),
        statuses=list(context.statuses.values()),
        fragments=[*guards, *context.beliefs.checks.values(), *context.fragments.values()],
        outcomes=context.outcomes,
        instances=context.instances,
        wrappers=[],
    )
    plan.wrappers = wrappers.independent(context, plan)
    for function in plan.functions:
        forms.finish(function)
    for each in plan.classes:
        each.forms = forms.constructor_forms(each)
    return plan
