"""The log that runtime/check/log.c writes, as records."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

NO_PARAMETER, RESULT = -1, -2
_USES = ("at", "made", "given", "lent", "first_lent", "freed")


@dataclass(frozen=True)
class Value:
    """A parameter or a result."""

    target: str = ""
    """The type that is left when all pointers are followed."""
    sort: Literal["integer", "object", "pointer", "callback", "other"] = "other"
    item_size: int = 1
    name: str = ""
    is_self: bool = False
    destroy: str = ""
    """The prototype of the function that a Handle rule already gives the target."""

    @property
    def type_name(self) -> str:
        return re.sub(r"^((struct|union|const|volatile) )+", "", self.target)


@dataclass(frozen=True)
class Site:
    """A native function, as called from one place in Python."""

    file: str = ""
    line: int = 0
    name: str = ""
    """In Python. With no prototype it is a class, and with neither Python was running."""
    prototype: str = ""
    is_cpp: bool = False
    frees: bool = False
    """Ferrule made the call, to free what Python owned."""
    result: Value = Value()
    parameters: tuple[Value, ...] = ()

    @property
    def function(self) -> str:
        """The name by which a rule knows it."""
        if not self.prototype:
            return self.name and f"the {'destructor' if self.frees else 'code'} of {self.name}"
        own = function_in(self.prototype)
        if not self.is_cpp:
            return own
        classes = [each.type_name for each in self.parameters if each.is_self]
        scope = self.name.split(".")[:-1]
        if self.is_constructor:
            classes = [self.result.type_name]
        return "::".join([*(classes or scope), own])

    @property
    def is_constructor(self) -> bool:
        return self.is_cpp and bool(re.match(r"(explicit )?\w+(<.*>)?\(", self.prototype))


def function_in(prototype: str) -> str:
    found = re.search(r"(operator\b ?(\(\)|[^(]+)|\w+(<[^(]*>)?)(?=\((?!\*))", prototype)
    return found[1] if found else prototype


@dataclass(frozen=True)
class Use:
    """A call, and the parameter by which it got some memory or gave it."""

    site: Site
    parameter: int = NO_PARAMETER
    keeper: int = NO_PARAMETER
    """The parameter in which it was seen to store the address."""

    @property
    def value(self) -> Value:
        if self.parameter == RESULT:
            return self.site.result
        return self.site.parameters[self.parameter] if self.parameter >= 0 else Value()


@dataclass
class Event:
    """Something that happened `at` a call, with the history of the memory in question."""

    kind: str
    at: Use
    is_fatal: bool
    values: list[int]
    """The call's arguments."""
    made: Use | None = None
    given: Use | None = None
    lent: Use | None = None
    first_lent: Use | None = None
    freed: Use | None = None
    size: int = 0
    is_pythons: bool = False
    is_owned: bool = False
    freed_with_argument: bool = False
    count: int = 1


def read_events(log: Iterable[bytes]) -> list[Event]:
    events = []
    by_id: dict[str, Event] = {}
    for line in log:
        if not line.endswith(b"\n"):  # from a process that the program has left running
            break
        fields = json.loads(os.fsdecode(line))
        id = fields.pop("id")
        if "repeats" in fields:
            by_id[id].count += fields["repeats"]
            continue
        uses: dict[str, Any] = {name: _use(fields[name]) for name in _USES if name in fields}
        by_id[id] = Event(**{"at": Use(Site()), **fields, **uses})
        events.append(by_id[id])
    return events


def _use(fields: dict[str, Any]) -> Use:
    site = fields["site"]
    site["result"] = Value(**site.get("result", {}))
    site["parameters"] = tuple(Value(**each) for each in site.get("parameters", ()))
    return Use(Site(**site), fields["parameter"], fields["keeper"])
