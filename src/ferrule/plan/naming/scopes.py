"""The module's namespaces, and which declaration gets a contested name."""

from collections.abc import Mapping

from ...model import Api
from ..abi import Is
from ..bindings import Attribute, FunctionPlan, Scope, SignaturePlan
from ..failure import Unbindable
from .names import python_name, split_qualified, symbol


class Scopes:
    """The first claim on a name wins, so the planner claims in order of precedence."""

    def __init__(self, api: Api, *types: Mapping[str, Scope]) -> None:
        self.module = Scope()
        self.namespaces: dict[str, Scope] = {}
        self._types = types
        self._inline = {each.qualified_name for each in api.namespaces if each.inline}

    def of(self, key: str) -> Scope:
        """The scope with this key. A namespace is made when something first needs it."""
        if not key:
            return self.module
        for types in self._types:
            if key in types:
                return types[key]
        if key not in self.namespaces:
            parent, name = split_qualified(key)
            name = python_name(name if name.isidentifier() else symbol("scope", name))
            scope = Scope(symbol=symbol("namespace", key), qualname=self.of(parent).qualify(name))
            self.namespaces[key] = scope
            self.offer(parent, name, Attribute(kind=Is.NAMESPACE, entry=scope))
        return self.namespaces[key]

    def exists(self, key: str) -> bool:
        return not key or key in self.namespaces or any(key in each for each in self._types)

    def showing(self, key: str) -> list[Scope]:
        """A scope, and those that show its members because it is an inline namespace."""
        outer = self.showing(split_qualified(key)[0]) if key in self._inline else []
        return [self.of(key), *outer]

    def offer(self, key: str, name: str, attribute: Attribute) -> bool:
        """Binds a name wherever it is free, and tells whether that was so in its own scope."""
        own, *outer = self.showing(key)
        for scope in outer:
            scope.attributes.setdefault(name, attribute)
        return own.attributes.setdefault(name, attribute) is attribute

    def claim(self, key: str, name: str, attribute: Attribute) -> None:
        if not self.offer(key, name, attribute):
            raise Unbindable(f'the name "{name}" is taken; a Rename rule can give it another')

    def add_overload(
        self, key: str, name: str, signature: SignaturePlan, is_operator: bool = False
    ) -> None:
        for depth, scope in enumerate(self.showing(key)):
            if name not in scope.attributes:
                created = FunctionPlan(symbol("function", scope.qualify(name)), name)
                scope.attributes[name] = Attribute(kind=Is.FUNCTION, entry=created)
            function = scope.attributes[name].entry
            if isinstance(function, FunctionPlan):
                function.is_operator |= is_operator
                if all(overload is not signature for overload in function.overloads):
                    function.overloads.append(signature)
            elif depth == 0:
                raise Unbindable(f'the name "{name}" is taken; a Rename rule can give it another')
