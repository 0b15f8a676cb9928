"""Writes annotations, by their short names wherever no native name hides those."""

from collections.abc import Collection

from ...plan.stubs.annotations import Annotation, Bracketed, Home, Name, Union, Word


class Annotations:
    def __init__(self, taken: Collection[str]) -> None:
        """`taken` are the names that the stub defines, in any scope."""
        self._taken = taken
        self._imports: dict[str, str] = {}
        self._aliases: dict[str, str] = {}

    def text(self, annotation: Annotation, hidden: Collection[str]) -> str:
        """`hidden` are the names of the enclosing class's members."""
        match annotation:
            case Name(arguments=arguments):
                name = self._name(annotation, hidden)
                return name + self.text(Bracketed(arguments), hidden) if arguments else name
            case Union(members):
                return " | ".join(self.text(each, hidden) for each in members)
            case Bracketed(members):
                return f"[{', '.join(self.text(each, hidden) for each in members)}]"
        assert isinstance(annotation, Word)
        return annotation.text

    @property
    def imports(self) -> list[str]:
        return sorted(filter(None, self._imports.values()))

    @property
    def aliases(self) -> list[str]:
        return sorted(self._aliases.values())

    def _name(self, name: Name, hidden: Collection[str]) -> str:
        module, member = name.module, name.qualname
        if name.home == Home.HERE:
            outermost = member.partition(".")[0]
            if outermost not in hidden and not outermost.startswith("__"):
                return member
            alias = f"_module_{outermost}"
            self._aliases[alias] = f"{alias} = {outermost}"
            return f"_module_{member}"
        if name.home == Home.ELSEWHERE:
            alias = f"_parent_{module.replace('.', '_')}"
            self._imports[alias] = f"import {module} as {alias}"
            return f"{alias}.{member}"
        statement = "" if module == "builtins" else f"from {module} import {member}"
        if member in self._taken or self._imports.get(member, statement) != statement:
            statement = f"from {module} import {member} as _{module.replace('.', '_')}_{member}"
        local = statement.rpartition(" ")[2] or member
        self._imports[local] = statement
        return local
