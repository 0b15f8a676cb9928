"""What the parts of the planner share."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..model import Api, Declaration, Function
from ..model.spelling import Speller
from ..rules import Instantiate, Rename, Rule, Skip
from .beliefs import Beliefs
from .bindings import (
    Attribute,
    CallbackPlan,
    ClassPlan,
    EnumPlan,
    HandlePlan,
    Heritage,
    Outcome,
    SignaturePlan,
    StatusPlan,
    Wrapper,
)
from .code.fragments import Fragment
from .converters.base import Converter
from .failure import Failure, Unbindable
from .naming.lookup import Lookup
from .naming.names import python_name
from .naming.scopes import Scopes
from .rules.rulebook import Rulebook


class Context:
    def __init__(
        self,
        api: Api,
        rules: Sequence[Rule],
        parents: Sequence[Heritage],
        failures: Mapping[str, Failure],
        beliefs: Beliefs,
        strict: bool,
    ) -> None:
        self.api = api
        self.is_cpp = api.language == "c++"
        self.parents = parents
        self.inherited_exceptions = {key for parent in parents for key in parent.exceptions}
        self.strict = strict or any(parent.strict for parent in parents)
        self.failures = failures
        self.beliefs = beliefs
        self.spell = Speller(api)
        self.lookup = Lookup(api)
        self.rules = Rulebook(rules, [rule for parent in parents for rule in parent.rules])
        self.classes: dict[str, ClassPlan] = {}
        self.enums: dict[str, EnumPlan] = {}
        self.scopes = Scopes(api, self.classes, self.enums)
        self.converters: dict[object, Converter] = {}
        self.unconverted: list[str] = []
        """The classes for which `Convert` rules are set aside just now."""
        self.signatures: dict[str, SignaturePlan] = {}
        self.signatures_by_name: dict[str, list[SignaturePlan]] = defaultdict(list)
        self.variables_by_name: dict[str, Attribute] = {}
        self.bound_instances: set[str | None] = set()
        self.unbound_instances: dict[str | None, str] = {}
        self.refusals: list[tuple[Declaration, str]] = []
        """The functions that were skipped, and why."""
        self.left_out: list[tuple[Declaration, str]] = []
        """All that was."""
        self.instance_names = {
            rule.template: rule.name for rule in self.rules.rules if isinstance(rule, Instantiate)
        }
        self.overridable: set[str] = set()
        """The classes of which a Python subclass can be an instance."""
        self.callbacks: dict[str, CallbackPlan] = {}
        self.handles: dict[str, HandlePlan] = {}
        self.statuses: dict[str, StatusPlan] = {}
        self.helpers: dict[str, tuple[Rule, str, Function]] = {}
        """The functions that rules call, with the name that the rule gives, by signature."""
        self.table_patterns: set[str] = set()
        """The names and globs in rules that reach into tables of functions."""
        self.fragments: dict[str, Fragment] = {}
        self.outcomes: list[Outcome] = []
        self.wrappers: list[Wrapper] = []
        self.instances: dict[str, Attribute] = {}

    def require(self, fragment: Fragment) -> str:
        """Adds a fragment to the module, unless an earlier compilation has ruled it out."""
        failure = self.failures.get(fragment.name)
        if failure and not (failure.missing_symbol and failure.missing_symbol == fragment.symbol):
            raise Unbindable(failure.reason)
        self.fragments.setdefault(fragment.name, fragment)
        return fragment.name

    def hidden_macros(self, *names: str) -> tuple[str, ...]:
        return tuple(name for name in names if name in self.api.shadowed)

    def is_homeless(self, parent: str) -> bool:
        """Whether `parent` is a class to which this module cannot add a member."""
        owner = self.classes.get(parent)
        return parent in self.api.records and (owner is None or owner.imported)

    def method_name(self, method: Function) -> str:
        """What a Python subclass calls a method that it overrides."""
        if renames := self.rules.find(Rename, self.lookup.contract_names(method)):
            return renames[0].rule.name
        return "__call__" if method.name == "operator()" else python_name(method.name)

    def is_left_out(self, kind: str, declaration: Declaration) -> bool:
        """Applies `Skip` rules."""
        if not self.rules.take(Skip, self.lookup.exclusive_names(declaration)):
            return False
        self.skipped(kind, declaration, "a Skip rule leaves it out")
        return True

    def bound(
        self, kind: str, declaration: Declaration, symbol: str | None = None, unowned: bool = False
    ) -> None:
        name = self._reported_name(declaration)
        self.outcomes.append(Outcome(kind, name, declaration.location, None, symbol, unowned))

    def skipped(self, kind: str, declaration: Declaration, reason: str) -> None:
        name = self._reported_name(declaration)
        self.outcomes.append(Outcome(kind, name, declaration.location, reason))
        self.left_out.append((declaration, reason))
        self.rules.refuse_all(self.lookup.names(declaration), f"{name} is not bound: {reason}")

    def _reported_name(self, declaration: Declaration) -> str:
        owner = self.api.records.get(declaration.parent)
        name = declaration.name + getattr(declaration, "template_arguments", "")
        if owner and not self.is_cpp:
            return f"{self.classes[owner.key].qualname}::{name}"
        return f"{declaration.parent}::{name}" if declaration.parent else name
