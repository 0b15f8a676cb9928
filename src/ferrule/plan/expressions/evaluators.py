"""The fragments that evaluate a rule's expressions, and the variables that those can see."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from ... import model
from ...model.spelling import unqualified
from ...rules import Rule
from ..bindings import ExpressionPlan
from ..code.expressions import (
    AsLength,
    Converted,
    CopiedText,
    Expression,
    Member,
    Slot,
    Written,
)
from ..code.fragments import Body, Invoker
from ..code.passing import Passing, Way
from ..context import Context
from ..failure import Unbindable
from ..naming.names import symbol
from .translation import Variable, Variables, translate

_INTEGER = Passing(Way.AS_INT, model.Integer("long long", 8, True))
_TEXT = Passing(Way.AS_POINTER, model.Pointer(model.Integer("char", 1, True)))


class Answer(Enum):
    """What the runtime wants of an expression, when that is not a value for Python."""

    TRUTH = auto()
    INTEGER = auto()
    LENGTH = auto()
    """An integer, whose arithmetic raises where it would wrap."""
    TEXT = auto()
    """A C string, or in C++ any string. The runtime gets a copy, which it frees."""


class DoesNotCompile(Exception):
    """The message quotes the rule. Give it to `Match.refuse` or `Rulebook.fail`."""

    @classmethod
    def of(cls, rule: Rule, text: str, reason: object, names: Iterable[str]) -> "DoesNotCompile":
        seen = f" It sees {listed}." if (listed := ", ".join(names)) else ""
        return cls(f"`{text}` does not compile: {reason}.{seen}\n  The rule is {rule!r}")


@dataclass(frozen=True)
class Site:
    """Where an expression stands."""

    context: Context
    key: str
    """Tells this from every site whose variables differ."""
    variables: Variables
    scope: Callable[[Expression], Expression] = lambda expression: expression
    """Surrounds an expression with the declarations that it needs."""

    def evaluator(
        self, rule: Rule, text: str, answer: Answer | Passing
    ) -> tuple[ExpressionPlan, set[str]]:
        """Adds its fragment to the module, and also gives the variables that it uses.

        Raises `DoesNotCompile`, in the plan that follows the compiler's refusal.
        """
        context = self.context
        try:
            value, used = translate(text, self.variables, context.is_cpp, answer is Answer.LENGTH)
            fragment = Invoker(
                name=symbol("expression", f"{self.key}({answer}: {text})"),
                bodies=[Body(0, *_as_answer(self.scope(value), answer))],
            )
            return ExpressionPlan(context.require(fragment), " ".join(text.split())), used
        except Unbindable as reason:
            raise DoesNotCompile.of(rule, text, reason, self.variables) from None


def _as_answer(value: Expression, answer: Answer | Passing) -> tuple[Expression, Passing]:
    whole = Written(["(", value, ")"])
    match answer:
        case Passing():
            return whole, answer
        case Answer.TRUTH:
            return Converted(model.Bool(), whole), _INTEGER
        case Answer.INTEGER:
            return Converted(_INTEGER.type, whole), _INTEGER
        case Answer.LENGTH:
            return AsLength(whole), _INTEGER
    return CopiedText(whole), _TEXT


def in_slot(index: int, passing: Passing) -> Variable:
    """One of the invoker's values. An expression never copies it, nor moves from it."""
    type = passing.type
    if passing.is_in_slot:
        return Variable(Written(["(", Converted(type, Slot(index, passing)), ")"]), type)
    target = type.target if isinstance(type, model.Reference) else unqualified(type)
    referred = Slot(index, Passing(Way.REFERRED, model.Reference(target)))
    return Variable(Written(["(", referred, ")"]), type)


def type_site(context: Context, record: model.Record, const: bool = False) -> Site:
    """The object is in slot 1. `self` is a pointer to it in C, and a reference in C++."""
    owner = model.RecordType(record.key, const=const)
    lineage: Sequence[model.Record] = context.lookup.ancestry(record.key)[::-1]
    variables = {
        field.name: Variable(Member(owner, field), field.type)
        for each in lineage
        for field in each.fields
        if field.name
    }
    by_reference = Passing(Way.REFERRED, model.Reference(owner))
    by_address = Passing(Way.AS_POINTER, model.Pointer(owner))
    variables["self"] = in_slot(1, by_reference if context.is_cpp else by_address)
    return Site(context, record.key, variables)
