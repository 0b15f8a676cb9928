"""Serves an `Instantiate` rule that spells a call, by asking what C++ makes of that call.

    geo::twice(int)                       a function, a static method or a constructor
    geo::Box<int>::put(double) const &    a method, or an operator with the class on its left
    geo::Box<int>::operator[](int) & = T  an assignment to its result
    operator*(double, geo::Box<int> &)    an operator with the class on its right

The types are those of the arguments. `name=type` is a keyword argument, and `auto` is whatever the
template declares there.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal, NoReturn

from ... import model
from ...errors import BuildError
from ...model import Function, FunctionType, Instance, Location, Parameter, RecordType, Type
from ...model.spelling import referent, unqualified
from ...model.standard import STANDARD_TEMPLATES, Family
from ...rules import Instantiate
from ..clang.frontend import Answer
from ..clang.kinds import RECORDS, Kind
from ..clang.libclang import Cursor
from ..context import Context
from ..declarations.functions import import_function
from ..types.conversion import tag_keys
from ..types.in_rules import typedef_probe
from ..types.naming import enclosing
from ..types.spelling import split_arguments, split_list
from . import readings
from .call_probes import call_probe, chosen, compiling, conversions, converting_constructors, value
from .expression_results import evaluated_type
from .members import CONSTRUCTOR, Bodies
from .offers import MIRRORED

_CALL = re.compile(r"(.*)\)\s*((?:const\s*)?&)?(?:\s*=\s*(\S.*))?", re.DOTALL)
_NAME = re.compile(r"(?:(.*)::)?\s*(operator\s*(?:\(\)|\[\]|[^\w\s]+)|\w+)\s*", re.DOTALL)
_KEYWORD = re.compile(r"(\w+)\s*=\s*(.*)", re.DOTALL)
_Rivals = Callable[[], list[Cursor]]
_MEMBERS_ONLY = ("operator()", "operator[]", "operator=")


@dataclass(frozen=True)
class _Call:
    scope: str
    name: str
    template_arguments: str
    arguments: tuple[str, ...]
    receiver: str | None
    """The type of the object, for a method."""
    assigned: str | None

    @property
    def mark(self) -> str | None:
        """Of an operator that may be a member or not."""
        is_infix = re.match(r"operator\W", self.name) and self.name not in _MEMBERS_ONLY
        return self.name.removeprefix("operator") if is_infix else None

    @property
    def operands(self) -> list[str]:
        return [*filter(None, [self.receiver, *self.arguments, self.assigned])]

    @property
    def expression(self) -> str:
        values = [*map(value, self.operands)]
        if self.mark:
            return f"{''.join(values[:-1])} {self.mark} {values[-1]}"
        callee = f"{values.pop(0)}." if self.receiver else f"{self.scope}::"
        assignment = f" = {values.pop()}" if self.assigned else ""
        return f"{callee}{self.name} {self.template_arguments}({', '.join(values)}){assignment}"


def is_call(text: str) -> bool:
    return _split(text) is not None


def read_call(context: Context, bodies: Bodies, rule: Instantiate) -> Instance:
    """Raises `BuildError` for a call that C++ would refuse."""
    call = _split(rule.template)
    assert call is not None
    if not typedef_probe(rule.template, 0):
        _fail(rule, "this is not a call")
    owner = _class_named(context, call.scope)
    rivals = cache(partial(_declarations, context, bodies, call, owner))
    call = replace(call, arguments=_in_order(rule, call, rivals))
    objects = {_referred(each) for each in call.operands if each.endswith("&")}
    call, answer = _settle(context, rule, call, rivals)
    function = _function(context, call, answer, context.types.register(owner) if owner else None)
    if not (call.receiver and any(map(_changes_object, rivals()))):  # That may give a view.
        function = _evaluated(context, function)
    return Instance(
        functions=(replace(function, requested_as=rule.template),),
        is_call=True,
        objects=tuple(
            type.key
            for text, type in zip(
                call.operands, map(referent, _given(context, answer)), strict=True
            )
            if _referred(text) in objects and isinstance(type, RecordType)
        ),
        object_index=None if not call.mark else 0 if call.receiver else len(call.operands) - 1,
        bounded_by=_bounded_by(bodies, owner, function) if owner else "",
        assigns=call.assigned is not None,
    )


def _referred(type: str) -> str:
    return re.sub(r"^const |(?: const)? *&+$", "", type)


def _given(context: Context, answer: Answer) -> list[Type]:
    """The types of the probe's operands."""
    return [
        context.types.convert(each.canonical()) for each in answer.cursors[0].type().parameters()
    ]


def _split(text: str) -> _Call | None:
    if not (match := _CALL.fullmatch(text.strip().removeprefix("::"))):
        return None
    front, depth = match[1], 1
    start = len(front)
    while depth and (start := start - 1) >= 0:
        depth += (front[start] == ")") - (front[start] == "(")
    head, arguments = front[: max(start, 0)].strip(), ""
    if not re.search(r"operator\s*\W+$", head):
        head, arguments = split_arguments(head)
    if not (name := _NAME.fullmatch(head)):
        return None
    scope, listed = name[1] or "", tuple(split_list(front[start + 1 :]))
    receiver = match[2] and f"{scope} {match[2]}"
    return _Call(scope, name[2].replace(" ", ""), arguments, listed, receiver, match[3])


def _fail(rule: Instantiate, cause: str) -> NoReturn:
    raise BuildError(f"{rule!r}: {cause}", hint="Give the types of the arguments as C++ would.")


def _class_named(context: Context, text: str) -> Cursor | None:
    (answer,) = context.frontend.probe([typedef_probe(text, 0)]) if text else [Answer()]
    if answer.error or not answer.cursors:
        return None
    cursor = answer.cursors[-1].underlying().canonical().declaration()
    return cursor if cursor.kind in RECORDS else None


def _declarations(
    context: Context, bodies: Bodies, call: _Call, owner: Cursor | None
) -> list[Cursor]:
    """What the call's name stands for, where more than the compiler's choice is needed."""
    if call.mark:
        return []
    whole = f"{call.scope}::{call.name}".removeprefix("::")
    made = None if call.receiver else _class_named(context, whole + call.template_arguments)
    if scope := made or owner:
        bodies.explore([scope])
        return [each.cursor for each in bodies.lookup(scope, CONSTRUCTOR if made else call.name)]
    return [entry.cursor for entry in context.index.named(whole)]


def _in_order(rule: Instantiate, call: _Call, rivals: _Rivals) -> tuple[str, ...]:
    """The arguments, with each keyword in its position."""
    keywords = {m[1]: m[2] for m in map(_KEYWORD.fullmatch, call.arguments) if m}
    positional = call.arguments[: len(call.arguments) - len(keywords)]
    if not keywords:
        return positional
    for rival in rivals():
        names = [each.name() for each in rival.parameters()][len(positional) : len(call.arguments)]
        if set(names) == keywords.keys():
            return (*positional, *(keywords[name] for name in names))
    _fail(rule, f"the next parameters of {call.name} are not {', '.join(keywords)}")


def _settle(
    context: Context, rule: Instantiate, call: _Call, rivals: _Rivals
) -> tuple[_Call, Answer]:
    """The call as it is spelled, or else the nearest that C++ accepts."""
    (answer,) = context.frontend.probe([_probe(call, 0)])
    if answer.error:
        cause = "no template takes these" if readings.ANY in call.arguments else answer.error
        found = (_accepted(context, *each) for each in _other_calls(call, rivals))
        call, answer = next(filter(None, found), None) or _fail(rule, cause)
    elif _is_built_in(answer) and (mirrored := _mirrored(call)):
        # `x > 1` may compile only through `operator bool`, while `1 < x` is declared.
        (other,) = context.frontend.probe([_probe(mirrored, 0)])
        call, answer = (call, answer) if _is_built_in(other) else (mirrored, other)
    variables = _with_variables(context, call, answer)
    return _accepted(context, call, {variables} - {call.arguments}) or (call, answer)


def _with_variables(context: Context, call: _Call, answer: Answer) -> tuple[str, ...]:
    """Writing objects back replaces them with copies, so it is done only if the body needs it."""
    temporary, constant, writable = (
        readings.as_variables(call.arguments, chosen(answer), bool(call.mark), form)
        for form in ("{}", "const {} &", "{} &")
    )

    @cache
    def must_write(*trial: str) -> bool:
        """Each is tried alone, since the compiler reports a fault in an instance only once."""
        calls = [replace(call, arguments=each).expression for each in (trial, writable)]
        reads, writes = compiling(context, calls)
        return writes and not reads

    # All at once comes first, since two arguments may have to be of one type.
    if temporary == writable or not must_write(*constant):
        return temporary
    return tuple(
        each
        if each == temporary[at] or must_write(*writable[:at], constant[at], *writable[at + 1 :])
        else temporary[at]
        for at, each in enumerate(writable)
    )


def _other_calls(call: _Call, rivals: _Rivals) -> Iterator[tuple[_Call, list[tuple[str, ...]]]]:
    """In rounds, each with the types to try for the call's arguments."""
    types, neighbours = call.arguments, [call.scope, *call.operands]
    usual = [readings.other_types(each, neighbours, bool(call.mark)) for each in types]
    yield call, readings.nearest(types, usual)
    if any(declared := readings.declared_types(types, rivals())):
        options = [[*one, *other] for one, other in zip(usual, declared, strict=True)]
        yield call, readings.nearest(types, options)
    if mirrored := _mirrored(call):
        yield mirrored, [(each, mirrored.arguments[1]) for each in (types[0], *usual[0])]


def _mirrored(call: _Call) -> _Call | None:
    """Python asks for `1 < x` as `x > 1`. With two of one class, it tries both ways itself."""
    types = call.arguments
    is_mixed = len(types) == 1 and types[0].removeprefix("const ") != f"{call.scope} &"
    if not (call.mark in MIRRORED and call.receiver and is_mixed):
        return None
    name, arguments = f"operator{MIRRORED[call.mark]}", (types[0], call.receiver)
    return replace(call, scope="", name=name, arguments=arguments, receiver=None)


def _is_built_in(answer: Answer) -> bool:
    """Whether no declared operator takes the probe's operands."""
    function = chosen(answer)
    return function is None or function.kind == Kind.CONVERSION


def _accepted(
    context: Context, call: _Call, others: Iterable[tuple[str, ...]]
) -> tuple[_Call, Answer] | None:
    calls = [replace(call, arguments=each) for each in others]
    answers = context.frontend.probe([_probe(each, number) for number, each in enumerate(calls)])
    for each, answer in zip(calls, answers, strict=True):
        if not answer.error and readings.asks_for_its_pointers(
            call.arguments, each.arguments, chosen(answer)
        ):
            return each, answer
    return None


def _probe(call: _Call, number: int) -> str:
    operands = f"void ferrule_operands_{number}({', '.join(call.operands)});"
    return f"{operands} {call_probe(call.expression, str(number))}"


def _function(context: Context, call: _Call, answer: Answer, owner: str | None) -> Function:
    """The wrapper repeats the call, so its objects keep their own classes."""
    given, typedef = _given(context, answer), answer.cursors[-1]
    for position, casts in enumerate(conversions(answer)):
        # C++ would cut a number down to what a constructor or an assignment takes.
        for type in map(context.types.convert, casts if _is_number(given[position]) else ()):
            given[position] = unqualified(type) if _is_number(type) else given[position]
    result = context.types.convert(typedef.underlying().canonical())
    cursor = chosen(answer)
    makes = cursor is not None and cursor.kind == Kind.CONSTRUCTOR and cursor.name() == call.name
    if cursor and not makes and cursor.name() != call.name:
        cursor = None  # The operator is the language's own, or is written through another.
    declared = import_function(context, cursor, "") if cursor else None
    parameters = list(declared.type.parameters) if declared else []
    function = Function(
        name=call.name,
        parent=owner or call.scope,
        location=declared.location if declared else Location("<instance>", 0),
        doc=declared.doc if declared else "",
        type=FunctionType(result, ()),
        kind="static" if owner else "function",
        definition="inline",
        instance=True,
        template_arguments=call.template_arguments,
    )
    if call.mark:
        function = replace(function, kind="function")
        parameters[:0] = [Parameter("", given[0])] * (not declared or declared.kind != "function")
    elif call.receiver:
        function = replace(function, kind="method", const=referent(given.pop(0)).const)
    elif makes and isinstance(result, RecordType):
        function = replace(function, kind="constructor", parent=result.key, explicit=True)
        function, result = replace(function, template_arguments=""), model.Void()
    parameters += [Parameter("", each) for each in given[len(parameters) :]]
    must_last = _may_point_into_argument(result, function.parent)
    may_keep = makes or must_last or any(tag_keys(result))
    taken = [*map(partial(_parameter, must_last=must_last), parameters, given)]
    for position, constructor in converting_constructors(answer) if may_keep else ():
        index = position - (function.kind == "method")
        converted = _converted(context, parameters[index], given[index], constructor)
        taken[index] = converted or taken[index]
    return replace(function, type=FunctionType(result, tuple(taken)))


def _converted(
    context: Context, declared: Parameter, given: Type, constructor: Cursor
) -> Parameter | None:
    """Python converts this argument before the call, so that the result can keep it alive."""
    made = referent(declared.type)
    if made is declared.type or not isinstance(made, RecordType):
        return None
    if made == referent(given):  # The call declares no parameter for it, as in `x[i] = value`.
        return None
    template = constructor.template()
    is_template = template is not None and template.kind == Kind.FUNCTION_TEMPLATE
    if not is_template and context.types.has_rule(enclosing(constructor)):
        return Parameter(declared.name, declared.type)  # The rule says how.
    own = import_function(context, constructor, "").type.parameters or [Parameter("", given)]
    return Parameter(declared.name, declared.type, source=_parameter(own[0], given, True))


def _is_number(type: Type) -> bool:
    return isinstance(type, model.Bool | model.Integer | model.Floating)


def _may_point_into_argument(result: Type, parent: str) -> bool:
    """A reference to the method's own class is taken for `*this`."""
    if isinstance(result, model.Standard):
        return STANDARD_TEMPLATES[result.template].is_view
    is_indirect = isinstance(result, model.Pointer | model.Reference)
    return is_indirect and getattr(referent(result), "key", None) != parent


def _parameter(declared: Parameter, given: Type, must_last: bool) -> Parameter:
    """A Python value is converted straight to what the function takes.

    That checks its range. It also outlives the wrapper, which a conversion by C++ does not.
    """
    wanted, held = (unqualified(referent(each)) for each in (declared.type, given))
    is_object = isinstance(held, RecordType)
    if isinstance(wanted, RecordType):
        is_straight = must_last and not is_object and isinstance(declared.type, model.Reference)
    else:
        is_plain = not any(tag_keys(wanted)) and not any(tag_keys(held))
        is_straight = is_plain or wanted == held or (_is_copied(wanted) and _is_copied(held))
        is_straight &= not isinstance(wanted, model.Unsupported)
    type = declared.type if is_straight else given
    return Parameter(declared.name, type, declared.nonnull, extent=declared.extent)


def _is_copied(type: Type) -> bool:
    return isinstance(type, model.Standard) and type.family != Family.SMART_POINTER


def _bounded_by(
    bodies: Bodies, owner: Cursor, function: Function
) -> Literal["", "iterators", "size"]:
    def has(*names: str) -> bool:
        found = (bodies.lookup(owner, name) for name in names)
        return all(any(each.access == "public" for each in members) for members in found)

    keys = [referent(each.type) for each in function.type.parameters[:1]]
    if function.name != "operator[]" or not any(isinstance(each, model.Integer) for each in keys):
        return ""
    return "iterators" if has("begin", "end") else "size" if has("data", "size") else ""


def _changes_object(method: Cursor) -> bool:
    return not method.has("CXXMethod_isConst") and not method.has("CXXMethod_isStatic")


def _evaluated(context: Context, function: Function) -> Function:
    result, types = function.type.result, [each.type for each in function.type.parameters]
    if not isinstance(result, RecordType) or any(isinstance(t, model.Pointer) for t in types):
        return function
    operands = [each.key for each in map(referent, types) if isinstance(each, RecordType)]
    operands[:0] = [function.parent] * (function.kind != "function")
    key = evaluated_type(context, function, list(dict.fromkeys(operands)))
    if key in (None, result.key):
        return function
    return replace(function, type=replace(function.type, result=RecordType(key, approximate=True)))
