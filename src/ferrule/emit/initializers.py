"""The small pieces of C that tables are made of."""

from collections.abc import Iterable

from ..plan.bindings import RESULT


def initializer(**members: object) -> str:
    """Members that are zero are left out."""
    listed = [f".{name} = {int(v) if v is True else v}" for name, v in members.items() if v]
    return f"{{{', '.join(listed) or '0'}}}"


def array(type: str, items: Iterable[str]) -> str | None:
    listed = "".join(f"\n    {item}," for item in items)
    return f"({type}[]){{{listed}\n}}" if listed else None


def terminated(type: str, items: Iterable[str]) -> str | None:
    return array(type, [*items, "0"])


def address(symbol: str | None) -> str | None:
    return symbol and f"&{symbol}"


def fields_of(class_symbol: str) -> str:
    return f"fields_of_{class_symbol}"


def flags(names: Iterable[str]) -> str:
    return " | ".join(f"FERRULE_{name}" for name in sorted(names))


def index(value: int | None) -> int | str:
    return "FERRULE_NONE" if value is None else "FERRULE_RESULT" if value == RESULT else value


def bits(value: int) -> str:
    return f"{value % 2**64}ull"
