"""`Array`: the fragments that describe and make a class's items, and the calls that keep them."""

import re
from collections.abc import Sequence

from .... import model
from ....model.spelling import referent
from ....model.standard import STANDARD_TEMPLATES
from ....patterns import listed, matcher
from ....rules import Array
from ...abi import ArrayFlag, ClassFlag
from ...bindings import ArrayPlan, ClassPlan
from ...code.expressions import ArrayPart, Expression, Number, Slot
from ...code.fragments import Body, Invoker
from ...code.passing import NOTHING, Passing, Way
from ...context import Context
from ...expressions.evaluators import DoesNotCompile, type_site
from ...expressions.translation import Variable, Variables, translate
from ...failure import Unbindable
from ...naming.names import symbol
from ..pending import PendingSignature
from .fits import Instance, instance_of

_ITEMS = Slot(2, Passing(Way.AS_POINTER, model.Pointer(model.Void())))
_UNSTATED = ArrayPart("unstated")
_DTYPE = re.compile(r"bool|(?:u?int|float|complex)\d+|c?longdouble|[iufc]\d+")
_TRUTH = Passing(Way.AS_INT, model.Bool())


def plan_array(context: Context, record: model.Record, plan: ClassPlan) -> None:
    instance = instance_of(context, Array, record.key)
    if instance is None:
        return
    try:
        plan.array = _Planner(context, instance).plan()
    except DoesNotCompile as problem:
        instance.refuse(context, str(problem))
    else:
        plan.flags |= {ClassFlag.OWN_ELEMENTS, ClassFlag.OWN_ARITHMETIC}
        instance.match.satisfied = True


class _Planner:
    def __init__(self, context: Context, instance: Instance[Array]) -> None:
        self.context, self.instance, self.rule = context, instance, instance.match.rule
        self.variables = type_site(context, instance.record).variables

    def plan(self) -> ArrayPlan:
        rule = self.rule
        try:
            data = self._read(rule.data)
            data_type = ArrayPart("DATA_TYPE", [data])
            dtype, varies = self._dtype(data_type)
            own = Slot(1, Passing(Way.AS_POINTER, model.Pointer(self.instance.type)))
            extents = (rule.shape, rule.strides)
            now = [data, dtype, *map(self._extents, extents)]
            always = [data_type, Number('""') if varies else dtype, *map(self._foreseen, extents)]
            describe = self._require("items", ArrayPart("describe", [_ITEMS, own, *now]))
            foresee = self._require("form", ArrayPart("describe", [_ITEMS, own, *always]))
        except Unbindable as reason:
            texts = (rule.data, rule.shape, rule.strides, rule.dtype)
            shown = "`, `".join(str(each) for each in texts if each is not None)
            raise DoesNotCompile.of(rule, shown, reason, self.variables) from None
        make, used = self._make(data_type)
        flags = {
            ArrayFlag.COPIES_SHARE: rule.shared,
            ArrayFlag.TAKES_STRIDES: "strides" in used,
            ArrayFlag.DTYPE_VARIES: varies,
        }
        protects = self._protects() if make else None
        return ArrayPlan(describe, foresee, protects, make, {f for f in flags if flags[f]})

    def _read(self, text: str | int, variables: Variables | None = None) -> Expression:
        return translate(str(text), variables or self.variables, is_cpp=True)[0]

    def _extent(self, text: str | int) -> Expression:
        """As a length: dividing by the width of an empty array raises, and does not crash."""
        return translate(str(text), self.variables, is_cpp=True, is_length=True)[0]

    def _extents(self, texts: str | Sequence[str | int] | None) -> Expression:
        if texts is None or isinstance(texts, str):
            return self._read(texts) if texts else _UNSTATED
        return ArrayPart("listed", [self._extent(each) for each in texts])

    def _foreseen(self, texts: str | Sequence[str | int] | None) -> Expression:
        if texts is None or isinstance(texts, str):
            return _UNSTATED
        return ArrayPart("listed", [ArrayPart("FORESEEN", [self._read(each)]) for each in texts])

    def _dtype(self, data_type: Expression) -> tuple[Expression, bool]:
        """Also gives whether it depends on the object."""
        text = self.rule.dtype
        if text is None:
            return ArrayPart("item_name", [data_type]), False
        if _DTYPE.fullmatch(text) and text not in self.variables:
            text = f'"{text}"'
        expression, used = translate(text, self.variables, is_cpp=True)
        return expression, bool(used)

    def _make(self, data_type: Expression) -> tuple[str | None, set[str]]:
        if self.rule.make is None:
            return None, set()
        parts = {name: ArrayPart(name, [_ITEMS]) for name in ("shape", "strides", "dtype")}
        parts = {"data": ArrayPart("data", [_ITEMS, data_type]), **parts}
        variables = {name: Variable(part, model.Void()) for name, part in parts.items()}
        site = self.instance.site(self.context, variables)
        made, used = site.evaluator(
            self.rule, self.rule.make, Passing(Way.COPIED, self.instance.type)
        )
        return made.invoke, used

    def _protects(self) -> str | None:
        """`data` need not compile for a const object, and then that counts as writable."""
        variables = type_site(self.context, self.instance.record, const=True).variables
        data_type = ArrayPart("DATA_TYPE", [self._read(self.rule.data, variables)])
        try:
            return self._require("protects", ArrayPart("is_const", [data_type]), _TRUTH)
        except Unbindable:
            return None

    def _require(self, role: str, expression: Expression, result: Passing = NOTHING) -> str:
        name = symbol(role, f"{self.instance.record.key} {self.rule!r}")
        body = Body(0, self.instance.within(expression), result)
        return self.context.require(Invoker(name=name, bodies=[body]))


def is_in_place(pending: PendingSignature) -> bool:
    """Whether a call may be given an object whose items are exported."""
    rules = [each for each in pending.context.rules.rules if isinstance(each, Array)]
    if not rules:
        return False
    names = matcher([name for rule in rules for name in listed(rule.in_place)])
    body = pending.context.api.reallocation.get(pending.function.identity)
    if body == model.Reallocation.NEVER or any(map(names.match, pending.names)):
        return True
    return body != model.Reallocation.FREES and _is_accessor(pending)


def _is_accessor(pending: PendingSignature) -> bool:
    """A method that only gives access, and is not const because what it gives is writable."""
    context, function = pending.context, pending.function
    result = function.type.result
    if function.kind != "method" or function.const:
        return False
    twins = context.lookup.functions.get(function.qualified_name, ())
    taken = [each.type for each in function.type.parameters]
    if any(twin.const and [each.type for each in twin.type.parameters] == taken for twin in twins):
        return True
    is_span = isinstance(result, model.Standard) and STANDARD_TEMPLATES[result.template].is_view
    refers = isinstance(result, model.Pointer | model.Reference)
    is_self = getattr(referent(result), "key", None) == function.parent
    is_lookup = not taken or function.name in ("operator[]", "operator()", "at")
    return (is_span or refers) and not is_self and is_lookup
