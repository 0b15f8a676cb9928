"""Shortens the plan's annotations wherever no native name hides them."""

import re
from collections.abc import Collection

from ..plan import Plan

_NAME = re.compile(r"@[\w.]+|[\w.]+:[\w.]+|\w+(?:\.\w+)+")


class Annotations:
    def __init__(self, plan: Plan) -> None:
        self._taken = {name for scope in plan.scopes for name in scope.attributes}
        self._taken |= {field.name for each in plan.classes for field in each.fields}
        self._imports: dict[str, str] = {}
        self._aliases: dict[str, str] = {}

    def render(self, annotation: str, hidden: Collection[str] = ()) -> str:
        """`hidden` are the names of the enclosing class's members."""
        return _NAME.sub(lambda found: self._name(found[0], hidden), annotation)

    @property
    def imports(self) -> list[str]:
        return sorted(filter(None, self._imports.values()))

    @property
    def aliases(self) -> list[str]:
        return sorted(self._aliases.values())

    def _name(self, name: str, hidden: Collection[str]) -> str:
        if name.startswith("@"):
            outermost = name[1:].partition(".")[0]
            if outermost not in hidden and not outermost.startswith("__"):
                return name[1:]
            alias = f"_module_{outermost}"
            self._aliases[alias] = f"{alias} = {outermost}"
            return f"_module_{name[1:]}"
        if ":" in name:
            module, _, qualname = name.partition(":")
            alias = f"_parent_{module.replace('.', '_')}"
            self._imports[alias] = f"import {module} as {alias}"
            return f"{alias}.{qualname}"
        module, _, member = name.rpartition(".")
        statement = "" if module == "builtins" else f"from {module} import {member}"
        if member in self._taken or self._imports.get(member, statement) != statement:
            statement = f"from {module} import {member} as _{module.replace('.', '_')}_{member}"
        local = statement.rpartition(" ")[2] or member
        self._imports[local] = statement
        return local
