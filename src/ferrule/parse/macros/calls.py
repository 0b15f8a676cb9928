"""Function-like macros as functions, with an overload for each way to type their parameters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from math import prod

from ...model import (
    Array,
    Floating,
    Function,
    FunctionType,
    Integer,
    Pointer,
    RecordType,
    Type,
    Void,
)
from ...model.declarations import CALL
from ...model.spelling import is_char
from ..clang.frontend import Answer
from ..clang.kinds import Kind
from ..clang.libclang import Cursor
from ..clang.tokens import split_at_commas, without_parentheses
from ..context import Context
from ..declarations.functions import import_function
from ..types.spelling import spell
from .parameters import Inference, Use
from .questions import Inquiry, Refused
from .table import Definition, placeholder

MAX_OVERLOADS = 16

_INTEGER, _UNSIGNED, _REAL = "long long", "unsigned long long", "double"
_UNSIGNED_32 = re.compile(r"(?i)(\d+|0x[\da-f]{1,8})u|0x[89a-f][\da-f]{7}|unsigned|\w?uint32(_t)?")
_labels = count()


@dataclass
class Trials:
    """Asks whether a macro compiles with some types of arguments, and makes functions of it."""

    context: Context
    macro: Definition
    uses: Sequence[Use]
    callees: tuple[str, ...]
    usage: str = CALL
    has_braces: bool = False
    error: str = ""

    def fitting(self, choices: Sequence[Sequence[str]]) -> Inquiry[dict[tuple[str, ...], Function]]:
        answers = yield [self._probe(types) for types in choices]
        self.error = next((answer.error for answer in answers if answer.error), self.error)
        found = zip(choices, answers, strict=True)
        return {tuple(types): self._function(each) for types, each in found if not each.error}

    def _probe(self, types: Sequence[str]) -> str:
        """A function with the macro's parameters, and a last one that points to its result."""
        arguments = list(map(placeholder, range(len(types))))
        declared = "".join(f"__typeof__({t}) {a}, " for t, a in zip(types, arguments, strict=True))
        if self.has_braces:  # which outside a function may hold only constants
            listed = zip(types, arguments, self.uses, strict=True)
            arguments = [name if use.types else f"({type})1" for type, name, use in listed]
        use = self.usage.format(name=self.macro.name, arguments=", ".join(arguments))
        return f"void ferrule_call_{next(_labels)}({declared}__typeof__({use}) *);"

    def _function(self, answer: Answer) -> Function:
        *cursors, last = answer.cursors[-1].parameters()
        parameters = []
        for cursor, use in zip(cursors, self.uses, strict=True):
            parameter = self.context.types.parameter(cursor)
            nonnull = use.is_followed and isinstance(parameter.type, Pointer)
            parameters.append(replace(parameter, name=use.name, nonnull=nonnull))
        result = self.context.types.convert(last.type())
        assert isinstance(result, Pointer)
        return Function(
            **self.context.describe(self.macro.cursor, self.macro.name, ""),
            type=FunctionType(result.target, tuple(parameters)),
            kind="macro",
            definition="inline",
            usage=self.usage,
            callees=self.callees,
        )


def import_call(
    context: Context, inference: Inference, macro: Definition, tokens: list[str], usage: str = CALL
) -> Inquiry[list[Function]]:
    uses = inference.uses(macro, tokens)
    trials = Trials(
        context, macro, uses, inference.callees(tokens), usage, has_braces="{" in tokens
    )
    guessed = [use for use in uses if not use.types or use.is_record]
    is_identity = len(without_parentheses(tokens)) == 1
    for use in guessed:
        if is_identity or (use.is_passed_blindly and not use.types):
            raise use.refusal
    if guessed and any(e.cursor.kind != Kind.FUNCTION for e in context.index.named(macro.name)):
        raise Refused("a type or a variable has the same name")
    if prod(len(use.types) or 1 for use in uses) > MAX_OVERLOADS:
        raise guessed[0].refusal
    choices = list(product(*(use.types or [_INTEGER] for use in uses)))
    found = yield from trials.fitting(choices)
    if any(use.is_record for use in uses):
        found = yield from _as_accessors(trials, choices, found)
    if not found and guessed:
        raise guessed[0].refusal
    if not found:
        raise Refused(f"it is not a call with inferable parameter types: {trials.error}")
    if guessed and tokens[:3] == ["(", "void", ")"] and not trials.callees and "=" not in tokens:
        raise Refused("it has no value")
    functions = list(found.values())
    if any(not use.types for use in uses):
        functions += yield from _with_other_numbers(trials, list(found), tokens)
    return [_outliving_its_literals(each, tokens) for each in functions]


def _outliving_its_literals(function: Function, tokens: list[str]) -> Function:
    """A compound literal ends with the wrapper, before Python reads what the result points to."""
    result = function.type.result
    if not isinstance(result, Pointer) or "{" not in tokens:
        return function
    if without_parentheses(tokens)[:2] == ["&", "("]:
        raise Refused("its result points to a literal, which ends with the caller's block")
    buffer = re.search(r"\( char (\[[^]{}]+\]) \) \{", " ".join(tokens))
    if not buffer or not is_char(result.target):
        return function
    usage = (
        f"(__extension__({{{{ static __thread char ferrule_kept{buffer[1]}; "
        f"const char *ferrule_text = {function.usage}; ferrule_text ? "
        "__builtin_strncpy(ferrule_kept, ferrule_text, sizeof ferrule_kept - 1) : 0; }}))"
    )
    type = replace(function.type, result=replace(result, approximate=True))
    return replace(function, usage=usage, type=type)


def _as_accessors(
    trials: Trials, choices: Sequence[tuple[str, ...]], found: dict[tuple[str, ...], Function]
) -> Inquiry[dict[tuple[str, ...], Function]]:
    """A field may be a bit-field, an array or a struct, and its holder may be const."""
    if not found and "bit-field" in trials.error:
        trials.usage = f"(+{CALL})"
        found = yield from trials.fitting(choices)
    results = [function.type.result for function in found.values()]
    if any(isinstance(each, Array | RecordType) for each in results):
        # A copy would lose what is written to it, and a struct that is passed by value is one.
        if any(use.is_record and not use.types[0].endswith("*") for use in trials.uses):
            raise Refused("its result would point into a copy of its argument")
        is_array = isinstance(results[0], Array)
        places = replace(trials, usage=f"(&({CALL}){'[0]' * is_array})")
        if by_address := (yield from places.fitting(list(found))):
            trials.usage = places.usage
        return by_address or found
    if any(isinstance(each, Pointer) for each in results):
        return found
    relaxed = [
        tuple(
            f"const {type.removeprefix('const ')}" if use.is_record else type
            for use, type in zip(trials.uses, types, strict=True)
        )
        for types in found
    ]
    reading = yield from trials.fitting(relaxed)
    return reading if len(reading) == len(found) else found


def _with_other_numbers(
    trials: Trials, fits: Sequence[tuple[str, ...]], tokens: list[str]
) -> Inquiry[list[Function]]:
    """The overloads for integers other than `long long`, and for floats where they fit."""

    def varied(types: Sequence[str], positions: Sequence[int], type: str) -> tuple[str, ...]:
        return tuple(type if index in positions else each for index, each in enumerate(types))

    numbers = [index for index, use in enumerate(trials.uses) if not use.types]
    alone = {i: varied(fits[0], [i], _REAL) for i in numbers if not trials.uses[i].is_integer}
    accepted = yield from trials.fitting(list(alone.values()))
    reals = [index for index, types in alone.items() if types in accepted]
    groups = [reals] if reals else []
    if "/" in tokens:
        # An integer that is passed as a float would divide differently.
        if 2 ** len(reals) > MAX_OVERLOADS:
            raise trials.uses[reals[0]].refusal
        picks = list(product((False, True), repeat=len(reals)))[1:]
        groups = [[i for i, is_real in zip(reals, each, strict=True) if is_real] for each in picks]
    choices = [varied(types, numbers, _UNSIGNED) for types in fits]
    if _needs_int(tokens) and not all(trials.uses[index].is_integer for index in numbers):
        choices += [varied(types, numbers, "int") for types in fits]
    choices += [varied(types, group, _REAL) for types in fits for group in groups]
    return list((yield from trials.fitting(choices)).values())


def _needs_int(tokens: list[str]) -> bool:
    """`(c) - '0' < 10u` relies on an `int` turning unsigned, which a `long long` does not.

    A product or a shift may as well be meant for 64 bits, and an `int` would overflow there.
    """
    return any(map(_UNSIGNED_32.fullmatch, tokens)) and {"*", "<<", ">>"}.isdisjoint(tokens)


def import_shadow(
    context: Context,
    inference: Inference,
    macro: Definition,
    tokens: list[str],
    hidden: Sequence[Cursor],
) -> Inquiry[list[Function]]:
    """A caller in C gets the macro that has a function's name, so Python does too.

    Where that fails, or would make no difference, the function stays.
    """
    declared = import_function(context, hidden[0], "")
    is_overloaded = len({each.type().canonical().id for each in hidden}) > 1 and context.is_cpp
    has_default = any(each.default for each in declared.type.parameters)
    if declared.type.variadic or is_overloaded or has_default or _calls_plainly(macro, tokens):
        return []
    uses, callees = inference.uses(macro, tokens), inference.callees(tokens)
    own = hidden[-1].parameters()
    if len(uses) != len(declared.type.parameters) or len(own) != len(uses):
        return (yield from import_call(context, inference, macro, tokens))
    # One that only reads through a pointer is the function inlined, without its care for NULL.
    has_pointer = any(isinstance(each.type, Pointer) for each in declared.type.parameters)
    if has_pointer and not {"->", "*", "["}.isdisjoint(tokens) and set(callees) <= {macro.name}:
        return []
    through = replace(declared, shadowed=True, symbol=None, definition="inline", callees=callees)
    if ";" in tokens:
        yield [""]
        if "do" in tokens[:1] and not isinstance(declared.type.result, Void):
            return []
        type = replace(declared.type, result=replace(declared.type.result, approximate=True))
        return [replace(through, type=type, usage=f"(__extension__({{{{ {CALL}; }}}}))")]
    types = [
        use.types[0] if use.types and not use.is_record else _spelling(context, cursor)
        for use, cursor in zip(uses, own, strict=True)
    ]
    found = yield from Trials(context, macro, uses, callees).fitting([types])
    return [replace(through, type=_merged(declared.type, each.type)) for each in found.values()]


def _spelling(context: Context, parameter: Cursor) -> str:
    return spell(parameter.type()) if context.is_cpp else parameter.type().spelling()


def _calls_plainly(macro: Definition, tokens: list[str]) -> bool:
    words = [token for token in tokens if token not in "()"]
    arguments = [[placeholder(position)] for position in range(len(macro.parameters or ()))]
    return words[:1] == [macro.name] and split_at_commas(words[1:]) == arguments


def _merged(declared: FunctionType, inferred: FunctionType) -> FunctionType:
    """The function's own types, which rules and callers know, unless the macro's differ truly."""
    parameters = tuple(
        replace(
            own,
            type=other.type if _conflict(own.type, other.type) else own.type,
            nonnull=own.nonnull or other.nonnull,
        )
        for own, other in zip(declared.parameters, inferred.parameters, strict=True)
    )
    result = declared.result
    if _conflict(result, inferred.result) or isinstance(inferred.result, Void):
        result = inferred.result
    elif result != inferred.result:
        result = replace(result, approximate=True)
    return FunctionType(result, parameters)


def _conflict(first: Type, second: Type) -> bool:
    if isinstance(first, Pointer) and isinstance(second, Pointer):
        return _conflict(first.target, second.target)
    sorts = (Integer, Floating, RecordType, Pointer)
    plain = [replace(each, const=False, volatile=False) for each in (first, second)]
    return isinstance(first, sorts) and isinstance(second, sorts) and plain[0] != plain[1]
