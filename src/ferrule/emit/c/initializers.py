"""The small pieces of C that tables and fragments are made of."""

from collections.abc import Iterable

from ...plan.abi import RESULT, Constant
from ...plan.bindings import ExpressionPlan, RaisingPlan, Tie
from ..text import c_string


def block(head: str, body: Iterable[str], tail: str = "}") -> list[str]:
    return [f"{head} {{", *(f"    {line}" for line in body), tail]


def initializer(**members: object) -> str:
    """Members that are zero are left out."""
    listed = [f".{name} = {int(v) if v is True else v}" for name, v in members.items() if v]
    return f"{{{', '.join(listed) or '0'}}}"


def array(type: str, items: Iterable[str]) -> str | None:
    listed = "".join(f"\n    {item}," for item in items)
    return f"({type}[]){{{listed}\n}}" if listed else None


def terminated(type: str, items: Iterable[str]) -> str | None:
    return array(type, [*items, "0"])


def extras(type: str, entries: Iterable[str]) -> str | None:
    """A list of the addresses of initializers, which leaves out those that say nothing."""
    listed = ["0" if each == initializer() else f"&(const {type}){each}" for each in entries]
    return array(f"const {type} *const", listed) if set(listed) - {"0"} else None


def expression(plan: ExpressionPlan | None) -> str | None:
    return f"&(const FerruleExpression){{{plan.invoke}, {c_string(plan.text)}}}" if plan else None


def raisings(plans: Iterable[RaisingPlan]) -> str | None:
    listed = [
        f"&(const FerruleRaising){{{expression(each.expression)}, {c_string(each.exception)}}}"
        for each in plans
    ]
    return terminated("const FerruleRaising *const", listed) if listed else None


def tie(plan: Tie | None) -> str | None:
    if plan is None:
        return None
    return initializer(unit=plan.unit.c_name, count=plan.count, is_stated=plan.is_stated)


def address(symbol: str | None) -> str | None:
    return symbol and f"&{symbol}"


def fields_of(class_symbol: str) -> str:
    return f"fields_of_{class_symbol}"


def flags(constants: Iterable[Constant]) -> str:
    return " | ".join(sorted(each.c_name for each in constants))


def index(value: int | None) -> int | str:
    return "FERRULE_NONE" if value is None else "FERRULE_RESULT" if value == RESULT else value


def bits(value: int) -> str:
    return f"{value % 2**64}ull"
