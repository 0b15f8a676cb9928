"""Constants, enumerators and variables."""

from dataclasses import replace

from ... import model
from ...model import Declaration, Enum, Macro, Variable
from ...model.spelling import is_char, referent
from ...rules import Cast, Rename
from ..abi import Is, Kind, TypeFlag
from ..bindings import Attribute, FunctionPlan, VariablePlan
from ..code.fragments import Address, Copy
from ..context import Context
from ..converters import numbers, pointers
from ..converters.base import Converter
from ..converters.dispatch import converter, value_converter
from ..failure import Unbindable
from ..naming.names import python_name, symbol, unique
from .calls import Call
from .functions import confirm
from .signatures import plan_signature

_CHARACTERS = model.Pointer(model.Integer("char", 1, True, const=True))


def bind_macro(context: Context, macro: Macro) -> None:
    if context.is_left_out("constant", macro):
        return
    try:
        context.beliefs.confirm_value(macro)
        plan = _constant(context, macro, macro.type)
        _claim(context, macro, Attribute(kind=Is.CONSTANT, entry=plan))
    except Unbindable as reason:
        context.skipped("constant", macro, str(reason))
    else:
        context.bound("constant", macro)


def bind_computed(context: Context, macro: model.Computed) -> None:
    if context.is_left_out("macro", macro):
        return
    context.rules.take(Cast, [macro.name])  # The parser has given an initializer its type.
    try:
        confirm(context, macro.accessors[0])
        plan = FunctionPlan(symbol("computed", macro.name), python_name(macro.name))
        plan.overloads += [plan_signature(context, Call(e, plan.name)) for e in macro.accessors]
        _claim(context, macro, Attribute(kind=Is.COMPUTED, entry=plan))
    except Unbindable as reason:
        context.skipped("macro", macro, str(reason))
    else:
        context.bound("macro", macro)


def bind_enumerators(context: Context, enum: Enum) -> None:
    plan = context.enums.get(enum.key)
    if plan and enum.own:
        context.bound("enum", enum)
    if enum.scoped or context.is_homeless(enum.parent):
        return
    names = {each.name for each in enum.enumerators}
    for index, enumerator in enumerate(enum.enumerators):
        enumerator = replace(enumerator, parent=enum.parent)
        if context.is_left_out("constant", enumerator):
            continue
        if plan:
            attribute = Attribute(kind=Is.ENUMERATOR, entry=plan, index=index)
        else:
            attribute = Attribute(kind=Is.CONSTANT, entry=_literal(context, enumerator))
        name = _name(context, enumerator)
        name = name if name == enumerator.name else unique(name, names)
        context.scopes.offer(enum.parent, name, attribute)


def bind_variable(context: Context, variable: Variable) -> None:
    if context.is_left_out("variable", variable):
        return
    try:
        context.beliefs.confirm_value(variable)
        plan = _variable(context, variable)
        type = referent(variable.type)
        is_settled = plan.read_only and not (type.volatile or type.atomic)
        is_fixed = is_settled or plan.converter.kind in (Kind.RECORD, Kind.ARRAY)
        is_fixed &= not plan.thread_local
        attribute = Attribute(kind=Is.CONSTANT if is_fixed else Is.VARIABLE, entry=plan)
        _claim(context, variable, attribute)
    except Unbindable as reason:
        context.skipped("variable", variable, str(reason))
    else:
        context.variables_by_name[variable.qualified_name] = attribute
        context.bound("variable", variable, plan.library_symbol)


def make_room_for_variables(context: Context) -> None:
    """A declaration that is called `variables` gives way to the holder of the live ones."""
    for scope in [context.scopes.module, *context.scopes.namespaces.values()]:
        attributes = scope.attributes
        clash = attributes.get("variables")
        has_live = any(each.kind == Is.VARIABLE for each in attributes.values())
        if (
            clash
            and has_live
            and clash.kind in (Is.FUNCTION, Is.CONSTANT, Is.ENUMERATOR, Is.SKIPPED, Is.EXPLANATION)
        ):
            attributes[unique("variables", attributes)] = clash
            del attributes["variables"]


def _claim(context: Context, declaration: Declaration, attribute: Attribute) -> None:
    renames = context.rules.find(Rename, context.lookup.names(declaration))
    name = renames[0].rule.name if renames else python_name(declaration.name)
    context.scopes.claim(declaration.parent, name, attribute)
    for match in renames:
        match.satisfied = True


def _name(context: Context, declaration: Declaration) -> str:
    renames = context.rules.take(Rename, context.lookup.names(declaration))
    return renames[0].name if renames else python_name(declaration.name)


def _literal(context: Context, enumerator: model.Enumerator) -> VariablePlan:
    signed = enumerator.value < 0
    type = model.Integer("long long" if signed else "unsigned long long", 8, signed)
    return VariablePlan(
        symbol("enumerator", enumerator.qualified_name),
        numbers.integer(context, type),
        enumerator.doc,
        literal=enumerator.value,
    )


def _is_text(type: model.Type) -> bool:
    return isinstance(type, model.Array) and type.element.const and is_char(type.element)


def _constant(context: Context, declaration: Macro | Variable, type: model.Type) -> VariablePlan:
    """The module holds a copy, which the compiler computes."""
    stored: Converter
    if isinstance(type, model.Array) and _is_text(type):
        stored, type = pointers.c_string(context, _CHARACTERS, type.count or 0), _CHARACTERS
    elif isinstance(type, model.Array):
        count, type = type.count or 0, model.Pointer(type.element)
        stored = converter(context, type)
        if isinstance(type.target, model.Integer) and type.target.const and type.target.size > 1:
            stored = pointers.wide_string(context, type, converter(context, type.target), count)
    else:
        stored = value_converter(context, type)
    is_macro = isinstance(declaration, Macro)
    key = declaration.name if is_macro else f"({declaration.qualified_name})"
    library_symbol = _library_symbol(declaration)
    value = Copy(
        name=symbol("value", key),
        location=declaration.location,
        symbol=library_symbol,
        hidden_macros=() if is_macro else context.hidden_macros(declaration.name),
        type=type,
        source=declaration,
    )
    return VariablePlan(
        symbol("constant", key),
        stored,
        declaration.doc,
        library_symbol=library_symbol,
        value=context.require(value),
    )


def _library_symbol(declaration: Macro | Variable) -> str | None:
    return (
        declaration.symbol
        if isinstance(declaration, Variable) and not declaration.constant
        else None
    )


def _variable(context: Context, variable: Variable) -> VariablePlan:
    type = referent(variable.type)
    is_scalar = not isinstance(type, model.RecordType | model.Array | model.Standard)
    is_text = False
    if isinstance(type, model.Array) and not variable.thread_local:
        is_text = _is_text(type) and type.count is None
        has_characters = _is_text(type) or pointers.is_wide_character(type.element)
        if has_characters and variable.text_length is not None:
            is_text, type = True, replace(type, count=variable.text_length + 1)
    # A C++ constant may have no definition, and so no address.
    if is_text or (variable.constant and is_scalar and context.is_cpp):
        return _constant(context, variable, type)
    stored = converter(context, type, context.lookup.names(variable))
    address = Address(
        name=symbol("address", variable.qualified_name),
        location=variable.location,
        symbol=variable.symbol,
        hidden_macros=context.hidden_macros(variable.name),
        variable=variable,
    )
    return VariablePlan(
        symbol("variable", variable.qualified_name),
        stored,
        variable.doc,
        read_only=type.const or (stored.kind == Kind.ARRAY and TypeFlag.CONST in stored.flags),
        library_symbol=variable.symbol,
        address=context.require(address),
        thread_local=variable.thread_local,
    )
