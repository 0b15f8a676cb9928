"""Rules that name a function pointer in a table of functions, as `"Struct::field"`.

Such an entry is planned as a function would be, so every rule for functions suits it.
"""

from collections.abc import Iterator
from dataclasses import replace

from .... import model
from ....model import Function
from ....patterns import is_glob, matcher
from ....rules import Instantiate, Length, Rename, Rule, Skip, Use
from ...abi import FieldFlag
from ...bindings import ClassPlan, FieldPlan, FunctionPlan, SignaturePlan
from ...code.fragments import Offset
from ...context import Context
from ...declarations.calls import Call
from ...declarations.functions import variadic_shapes
from ...declarations.signatures import plan_signature
from ...failure import Unbindable
from ...naming.names import symbol


def bind_entries(context: Context) -> None:
    """A struct is a table once a rule names one of its function pointers."""
    named = list(_named(context))
    if not named:
        return
    context.table_patterns.update(pattern for _, pattern in named)
    # `Length` also describes a field as a callback type, and that alone makes no table.
    calls = matcher(each for rule, each in named if not _describes_callback(context, rule, each))
    entries = context.lookup.entries
    tables = {each.parent for each in entries if any(map(calls.match, context.lookup.names(each)))}
    for entry in entries:
        if entry.parent in tables and (table := context.classes.get(entry.parent)):
            try:
                _bind(context, table, entry)
            except Unbindable as reason:
                problem = f"{table.qualname}::{entry.name}: {reason}"
                context.rules.refuse_all(context.lookup.names(entry), problem)


def place_helpers(context: Context) -> None:
    """Tells the runtime where to look for each entry that it has to call by itself."""
    for key, (rule, name, function) in context.helpers.items():
        if function.kind != "entry" or key not in context.signatures:
            continue
        try:
            if function.parent not in context.classes:
                raise Unbindable("a Skip rule leaves out its table")
            offset = context.require(_offset(context, function))
        except Unbindable as reason:
            context.rules.fail(rule, f"{name} is not bound: {reason}")
        else:
            context.signatures[key].place = context.classes[function.parent].symbol, offset


def _named(context: Context) -> Iterator[tuple[Rule, str]]:
    """A glob reaches into tables only if it has a `::`, and fits no function or method."""
    for rule in context.rules.rules:
        if isinstance(rule, Skip | Rename | Instantiate):
            continue
        for _, pattern, _ in rule.references(Use.FUNCTION | Use.NEEDED):
            if "::" in pattern and not (is_glob(pattern) and _fits_function(context, pattern)):
                yield rule, pattern


def _describes_callback(context: Context, rule: Rule, pattern: str) -> bool:
    found = context.rules.find(Length, [pattern])
    return any(match.rule == rule and match.satisfied for match in found)


def _fits_function(context: Context, pattern: str) -> bool:
    glob = matcher([pattern])
    return any(
        each.kind not in ("entry", "constructor") and not each.deleted
        for name, overloads in context.lookup.functions.items()
        if glob.match(name)
        for each in overloads
    )


def _bind(context: Context, table: ClassPlan, entry: Function) -> None:
    if table.imported:
        raise Unbindable("an inherited preset binds this table, so the rule belongs there.")
    offset = _offset(context, entry).name
    field = next((each for each in table.fields if each.offset == offset), None)
    if field is None:
        raise Unbindable("the field is not bound. Remove any Skip or Opaque rule that hides it.")
    fixed = plan_signature(context, Call(entry, field.name))
    calls: dict[str, list[SignaturePlan]] = {field.name: []}
    for name, shape in variadic_shapes(context, entry, field.name, fixed):
        calls.setdefault(name, []).append(shape)
    if all(each.arity != fixed.arity for each in calls[field.name]):
        calls[field.name].append(fixed)
    for name, overloads in calls.items():
        holder = field if name == field.name else _add_alias(table, field, name)
        holder.call = FunctionPlan(symbol("entry", f"{table.key}.{name}"), name, overloads)


def _add_alias(table: ClassPlan, field: FieldPlan, name: str) -> FieldPlan:
    """A `Variadic` rule with a name of its own gives a second view of the same field."""
    table.fields.append(replace(field, name=name, flags={FieldFlag.READ_ONLY}))
    return table.fields[-1]


def _offset(context: Context, entry: Function) -> Offset:
    type = model.Pointer(entry.type)
    return Offset(
        name=symbol("offset", f"{entry.parent}.{entry.name}"),
        location=entry.location,
        hidden_macros=context.hidden_macros(entry.name),
        owner=model.RecordType(entry.parent),
        field=model.Field(name=entry.name, location=entry.location, type=type),
    )
