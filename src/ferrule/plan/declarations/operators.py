"""C++ operators as Python's special methods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ... import model
from ...model import Function, Parameter, Template
from ...model.spelling import STD_STRING, is_c_string, is_std_string, referent, unqualified
from ...model.standard import Family
from ..code.expressions import (
    Called,
    CheckedIndex,
    Expression,
    Hash,
    Number,
    Operation,
    Printed,
    Truth,
    TupleItem,
)
from ..context import Context
from ..failure import Unbindable
from ..naming.lookup import tag_key
from ..naming.names import instance_name, symbol
from .calls import Call, Composer, call_key, has_object, with_types

_ARITHMETIC = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "%": "mod"},
    **{"&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift"},
}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_UNARY = {"-": "__neg__", "+": "__pos__", "~": "__invert__"}
_UNARY_METHODS = {
    **{"*": "dereference", "->": "pointee", "!": "logical_not"},
    **{"++": "increment", "--": "decrement"},
}
_BINARY_METHODS = {
    **{"=": "assign", "&&": "logical_and", "||": "logical_or"},
    **{"()": "__call__", "[]": "__getitem__"},
}
_CONVERSIONS = {model.Bool: "__bool__", model.Integer: "__int__", model.Floating: "__float__"}


@dataclass(frozen=True)
class Method:
    """One Python method that an operator gives to the class `owner`."""

    owner: str
    call: Call
    is_binary: bool = False
    """It gives NotImplemented for an operand of another type."""
    returns_self: bool = False
    is_derived: bool = False
    """An extra, which the report does not mention when it cannot be had."""


def is_operator(context: Context, function: Function) -> bool:
    mark = function.name.removeprefix("operator")
    is_named = mark != function.name and not (mark[:1].isalnum() or mark[:1] in ("", "_"))
    return context.is_cpp and (is_named or function.kind == "conversion")


def methods(context: Context, function: Function) -> list[Method]:
    """Raises `Unbindable` for an operator that Python has no form for."""
    if function.kind == "conversion":
        conversion = Method(function.parent, _conversion(context, function))
        target = function.type.result
        is_handle = isinstance(target, model.Pointer) and _class_of(target.target)
        if is_handle and not function.explicit:
            return [conversion, Method(function.parent, _truth(function), is_derived=True)]
        return [conversion]
    mark = function.name.removeprefix("operator").strip()
    operands = [parameter.type for parameter in function.type.parameters]
    if has_object(function):
        operands.insert(0, model.RecordType(function.parent))
    if not operands:
        raise Unbindable("Python has no form for this operator")
    if mark == "<<" and is_stream(operands[0]) and (key := _class_of(operands[1])):
        return [Method(key, printing_call(function))]
    if on_enum := _for_enum(context, function, mark, operands):
        return [on_enum]
    found = list(_for_left_operand(context, function, mark, operands))
    if not has_object(function) and len(operands) == 2:
        found += _for_right_operand(function, mark, operands)
    found = [each for each in found if _can_extend(context, each.owner)]
    if not found:
        raise Unbindable("Python has no form for this operator")
    return found


def special_names(template: Template) -> list[str]:
    """The methods through which Python reaches an operator that is made on demand."""
    mark = template.name.removeprefix("operator").strip()
    if mark == "[]":
        return ["__getitem__", "__setitem__"]
    if mark in ("()", "="):
        return [_BINARY_METHODS[mark]]
    if template.operand == "only":
        return [_UNARY[mark]] if mark in _UNARY else []
    is_left = template.operand == "left"
    if mark in _ARITHMETIC:
        printing = ["__str__"] * (mark == "<<" and not is_left)
        return [f"__{'' if is_left else 'r'}{_ARITHMETIC[mark]}__", *printing]
    if mark in _COMPARISONS and is_left:
        return [f"__{_COMPARISONS[mark]}__"]
    return [f"__i{_ARITHMETIC[mark[:-1]]}__"] if is_left and is_compound(mark) else []


def is_compound(mark: str) -> bool:
    return mark.endswith("=") and mark[:-1] in _ARITHMETIC


def _can_extend(context: Context, key: str) -> bool:
    plan, record = context.classes.get(key), context.api.records[key]
    is_bare = not (record.own or record.methods or record.fields)
    return plan is not None and not plan.imported and not is_bare


def _class_of(type: model.Type) -> str | None:
    type = referent(type)
    return type.key if isinstance(type, model.RecordType) else None


def is_stream(type: model.Type) -> bool:
    return (tag_key(type) or "").replace("__1::", "").startswith("std::basic_ostream<char")


def _for_left_operand(
    context: Context, function: Function, mark: str, operands: Sequence[model.Type]
) -> Iterator[Method]:
    owner = _class_of(operands[0])
    if owner is None:
        return
    call = Call(function, "", object_index=None if has_object(function) else 0)
    if mark in _BINARY_METHODS:
        call = replace(call, name=_BINARY_METHODS[mark])
        yield Method(owner, _checked(context, function, call), returns_self=mark == "=")
        yield from _subscripts(context, function, mark)
    elif len(operands) == 1:
        if name := _UNARY.get(mark) or _UNARY_METHODS.get(mark):
            yield Method(owner, replace(call, name=name), returns_self=mark in ("++", "--"))
    elif mark in ("++", "--"):
        yield Method(owner, _postfix(call, f"post_{_UNARY_METHODS[mark]}"))
    elif mark in _ARITHMETIC:
        yield Method(owner, replace(call, name=f"__{_ARITHMETIC[mark]}__"), is_binary=True)
    elif mark in _COMPARISONS:
        yield Method(owner, replace(call, name=f"__{_COMPARISONS[mark]}__"), is_binary=True)
        if mark == "==":
            yield Method(owner, _inequality(call), True, is_derived=True)
            yield Method(owner, _hash(function, owner), is_derived=True)
    elif mark == "<=>":
        for each in ("<", "<=", ">", ">="):
            yield Method(owner, _comparison(call, each, partial(Operation, each)), is_binary=True)
    elif is_compound(mark):
        name = f"__i{_ARITHMETIC[mark[:-1]]}__"
        yield Method(owner, replace(call, name=name), is_binary=True, returns_self=True)


def _for_enum(
    context: Context, function: Function, mark: str, operands: Sequence[model.Type]
) -> Method | None:
    """Flags in an `enum class` combine only through these. Python derives `|=` from `|`."""
    first = referent(operands[0])
    plan = context.enums.get(first.key) if isinstance(first, model.EnumType) else None
    is_binary = len(operands) == 2 and mark in _ARITHMETIC
    name = f"__{_ARITHMETIC[mark]}__" if is_binary else len(operands) == 1 and _UNARY.get(mark)
    if plan is None or plan.imported or not name:
        return None
    return Method(plan.key, Call(function, name), is_binary)


def _hash(function: Function, owner: str) -> Call:
    """Equal objects must hash alike, which their addresses do not."""
    itself = Parameter("self", model.Reference(model.RecordType(owner, const=True)))
    declaration = Function(
        name="hash",
        parent=owner,
        location=function.location,
        definition="inline",
        type=model.FunctionType(model.Integer("unsigned long", 8, False), (itself,)),
    )
    return Call(declaration, "__hash__", " special", lambda each: Hash(each[0]), object_index=0)


def _for_right_operand(
    function: Function, mark: str, operands: Sequence[model.Type]
) -> list[Method]:
    owner = _class_of(operands[1])
    if owner is None or is_stream(operands[0]):
        return []
    if mark in _ARITHMETIC:
        name = f"__r{_ARITHMETIC[mark]}__"
    elif mark in _MIRRORED and owner != _class_of(operands[0]):
        name = f"__{_COMPARISONS[_MIRRORED[mark]]}__"
    else:
        return []
    return [Method(owner, Call(function, name, " reflected", object_index=1), is_binary=True)]


def _postfix(call: Call, name: str) -> Call:
    """Its `int` parameter only tells it from the prefix form."""
    return replace(
        call,
        function=with_types(call.function, call.function.type.parameters[:-1]),
        name=name,
        variant=" postfix",
        composer=lambda operands: call.expression([*operands, Number(0)]),
    )


def _inequality(equality: Call) -> Call:
    return _comparison(equality, "!=", lambda each: Operation("!", [Operation("==", each)]))


def _comparison(call: Call, mark: str, composer: Composer) -> Call:
    return replace(
        call,
        function=with_types(call.function, result=model.Bool()),
        name=f"__{_COMPARISONS[mark]}__",
        variant=f" as {mark}",
        composer=composer,
    )


def _subscripts(context: Context, function: Function, mark: str) -> Iterator[Method]:
    """`x[i] = v` where `operator[]` gives something assignable, and `x[i, j]` for `x(i, j)`."""
    keys, result = function.type.parameters, function.type.result
    read: Composer = partial(Called, function)
    is_element = isinstance(result, model.Reference) and not result.rvalue
    if (
        mark == "()"
        and is_element
        and keys
        and all(isinstance(k.type, model.Integer) for k in keys)
    ):
        if len(keys) > 1:
            keys, read = _as_tuple(context, keys, read)
        getter = Call(with_types(function, keys), "__getitem__", " as item", read)
        yield Method(function.parent, getter, is_derived=True)
    elif mark != "[]":
        return
    element = referent(result)
    is_proxy = isinstance(result, model.RecordType) and not function.const
    if (is_element or is_proxy) and not element.const:
        value = Parameter("value", model.Reference(replace(element, const=True)))
        setter = Call(
            with_types(
                function, [*(replace(key, default=None) for key in keys), value], model.Void()
            ),
            "__setitem__",
            " assigned",
            lambda arguments: Operation("=", [read(arguments[:-1]), arguments[-1]]),
        )
        yield Method(function.parent, _checked(context, function, setter), is_derived=True)


def _checked(context: Context, subscript: Function, call: Call) -> Call:
    """With a bounds check, where the index may be a position: the compiler settles that."""
    keys = [referent(each.type) for each in subscript.type.parameters]
    if subscript.name != "operator[]" or len(keys) != 1 or not isinstance(keys[0], model.Integer):
        return call
    ancestry = context.lookup.ancestry(subscript.parent)
    getters = {
        method.name
        for record in ancestry
        for method in record.methods
        if not method.type.parameters and method.access == "public"
    }
    by_iterators = bool(context.classes[subscript.parent].cursor)
    needs_plain_call = subscript.virtual and subscript.parent in context.overridable  # for super()
    if needs_plain_call or not (by_iterators or {"data", "size"} <= getters):
        return call

    def compose(arguments: Sequence[Expression]) -> Expression:
        container, index, *rest = arguments
        checked = CheckedIndex(container, index, subscript.type.result, by_iterators)
        return call.expression([container, checked, *rest])

    function = replace(call.function, type=replace(call.function.type, noexcept=False))
    if symbol("call", call_key(context, function, f"{call.variant} checked")) in context.failures:
        return call
    return replace(call, function=function, manner=" checked", composer=compose)


def _as_tuple(
    context: Context, keys: Sequence[Parameter], read: Composer
) -> tuple[tuple[Parameter, ...], Composer]:
    def unpacked(arguments: Sequence[Expression]) -> Expression:
        return read([arguments[0], *(TupleItem(index, arguments[1]) for index in range(len(keys)))])

    type = context.spell.standard("tuple", *(unqualified(key.type) for key in keys))
    return (Parameter("key", type),), unpacked


def printing_call(function: Function) -> Call:
    printing = with_types(function, function.type.parameters[1:], STD_STRING)
    return Call(printing, "__str__", " as str", lambda a: Printed(function, a[0]), object_index=0)


def _conversion(context: Context, function: Function) -> Call:
    """Older classes tell their truth by converting to an otherwise useless pointer."""
    match function.type.result:
        case model.Pointer(model.FunctionType() | model.Void()) | model.Unsupported():
            return _truth(function)
    return Call(function, _conversion_name(context, function))


def _truth(conversion: Function) -> Call:
    truth = with_types(conversion, result=model.Bool())
    return Call(truth, "__bool__", " as bool", lambda arguments: Truth(arguments[0]))


def _conversion_name(context: Context, function: Function) -> str:
    target = referent(function.type.result)
    if is_c_string(target) or is_std_string(target):
        return "__str__"
    if isinstance(target, model.Complex) or (
        isinstance(target, model.Standard) and target.family == Family.COMPLEX
    ):
        return "__complex__"
    spelled = context.spell.prose(unqualified(target))
    return _CONVERSIONS.get(type(target)) or instance_name("to", spelled)
