"""A signature while rules are still shaping it."""

from dataclasses import dataclass, field
from typing import TypeVar

from ...model import Function, Type
from ...rules import Length, Param, Raises, Requires, Rule
from ..abi import RESULT
from ..bindings import PassedOver, SignaturePlan
from ..context import Context
from .parameters import find_parameter
from .rulebook import Match

R = TypeVar("R", bound=Rule)


@dataclass
class PendingSignature:
    context: Context
    function: Function
    names: tuple[str, ...]
    signature: SignaturePlan
    types: list[Type]
    """Of each parameter, the object included."""
    result_type: Type
    applied: list[Match[Rule]] = field(default_factory=list)
    """They count as satisfied only once the function is bound."""

    def rules(self, kind: type[R], part: str = "") -> list[Match[R]]:
        found = self.context.rules.find(kind, self.names, part)
        if self.function.kind != "entry":
            return found
        # A `Length` on the typedef of a function pointer holds wherever that is called.
        typedefs = self.function.type.aliases if kind is Length else ()
        found = [match for match in found if match.pattern in self.context.table_patterns]
        return list(dict.fromkeys([*found, *self.context.rules.find(kind, typedefs, part)]))

    def index(self, match: Match[Rule], param: Param, may_be_result: bool = False) -> int | None:
        if may_be_result and param == "return":
            return RESULT
        declared = self.context.lookup.parameter_lists(self.function)
        names = [parameter.name for parameter in self.signature.parameters]
        return find_parameter(match, param, declared, names)

    def refuse(self, match: Match[Rule], problem: str) -> None:
        match.refuse(f"in {self.function.qualified_name}, {problem}")
        if isinstance(match.rule, Requires | Raises | Length):
            rule = f'{type(match.rule).__name__}("{match.pattern}")'
            reason = problem.partition("\n")[0]
            self.signature.passed_over.append(
                PassedOver(self.function.qualified_name, rule, reason)
            )
