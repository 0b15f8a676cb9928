"""A `Convert` rule with only `make`, which gives its class one more implicit constructor."""

from collections.abc import Sequence
from dataclasses import replace

from ... import model
from ...model.spelling import unqualified
from ...rules import Convert
from ..code.expressions import Expression, Slot, Written
from ..context import Context
from ..converters.dispatch import value_converter
from ..expressions.evaluators import DoesNotCompile, in_slot
from ..expressions.translation import translate
from ..failure import Unbindable
from ..rules.shapes.fits import Instance, instance_of
from .calls import Call
from .functions import add_constructor


def bind_conversions(context: Context) -> None:
    for key in context.api.fits:
        instance = key in context.api.records and instance_of(context, Convert, key)
        if not instance or key not in context.classes:
            continue
        try:
            if instance.record.complete:
                value_converter(context, instance.type)  # so that a fault shows even if unused
            if instance.match.rule.get is None and instance.fit.via is not None:
                _add_maker(context, instance, unqualified(instance.fit.via))
                instance.match.satisfied = True
        except Unbindable as reason:
            rule = instance.match.rule
            instance.match.refuse(str(DoesNotCompile.of(rule, rule.make or "", reason, ["value"])))


def _add_maker(context: Context, instance: Instance[Convert], via: model.Type) -> None:
    record, text = instance.record, instance.match.rule.make or ""
    if context.classes[record.key].imported:
        return instance.match.refuse("an inherited preset binds this type, so it belongs there.")

    def compose(arguments: Sequence[Expression]) -> Expression:
        value = arguments[0]
        assert isinstance(value, Slot)
        made, _ = translate(text, {"value": in_slot(value.index, value.passing)}, is_cpp=True)
        return instance.within(Written(["(", made, ")"]))

    # By reference, so that an object that points into the value keeps it alive.
    is_object = isinstance(via, model.RecordType | model.Standard)
    taken = model.Reference(replace(via, const=True)) if is_object else via
    constructor = model.Function(
        name=record.name,
        parent=record.key,
        location=record.location,
        kind="constructor",
        definition="inline",
        type=model.FunctionType(model.Void(), (model.Parameter("value", taken),)),
    )
    add_constructor(context, Call(constructor, "__init__", f" as {text}", compose))
