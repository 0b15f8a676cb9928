"""Classes that a `Convert` rule shows to Python as another type."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias

from ... import model
from ...model.spelling import unqualified
from ...rules import Convert
from ..abi import Kind
from ..code.fragments import Conversion
from ..code.passing import Passing, Way
from ..context import Context
from ..expressions.evaluators import DoesNotCompile, in_slot, type_site
from ..failure import Unbindable
from ..naming.names import symbol
from ..rules.shapes.fits import Instance, instance_of
from .base import Converter

_Choose: TypeAlias = Callable[[Context, model.Type], Converter]


@contextmanager
def as_class(context: Context, key: str | None) -> Iterator[None]:
    """Here the class stands for itself: as `self`, and inside what it is converted to."""
    outer = context.unconverted
    context.unconverted = [*outer, key] if key and key in context.api.fits else outer
    try:
        yield
    finally:
        context.unconverted = outer


def convert(context: Context, key: str, plain: Converter, choose: _Choose) -> Converter:
    """`plain` is the class's own converter, which stays if the rule does not suit this class."""
    instance = instance_of(context, Convert, key)
    if instance is None or key in context.unconverted:
        return plain
    rule = instance.match.rule
    try:
        if instance.fit.via is None:
            raise Unbindable("it is not a type")
        if isinstance(instance.fit.via, model.Reference | model.Array | model.Void):
            raise Unbindable("it must be the type of a value")
        with as_class(context, key):
            via = choose(context, unqualified(instance.fit.via))
        if rule.get is None:  # `make` becomes a constructor
            return replace(plain, accepts=plain.accepts | via.accepts_any)
        converter = _through(context, instance, plain, via)
    except Unbindable as reason:
        instance.refuse(context, f'"{rule.via}" cannot be used: {reason}.')
        return plain
    except DoesNotCompile as problem:
        instance.refuse(context, str(problem))
        return plain
    instance.match.satisfied = True
    return converter


def _through(
    context: Context, instance: Instance[Convert], plain: Converter, via: Converter
) -> Converter:
    rule, record = instance.match.rule, instance.record
    assert rule.get is not None
    as_via, as_own = Passing(Way.COPIED, via.passing.type), Passing(Way.MOVED, instance.type)
    site = instance.site(context, type_site(context, record).variables)
    get, make = site.evaluator(rule, rule.get, as_via)[0].invoke, None
    if rule.make is not None:
        site = instance.site(context, {"value": in_slot(1, as_via)})
        make = site.evaluator(rule, rule.make, as_own)[0].invoke
    name = symbol("converted", f"{record.key} {get} {make}")
    return Converter(
        kind=Kind.STANDARD,
        name=plain.name,
        target=plain,
        detail=context.require(Conversion(name=name, type=instance.type, get=get, make=make)),
        count=1,
        arguments=(via,),
        passing=as_own,
        accepts=via.accepts_any | plain.gives if make else plain.accepts,
        gives=via.gives_any,
        preference=via.preference,
        points=via.points,
        holds_pointers=via.holds_pointers,
        lends=via.lends or plain.lends,
        shares=via.shares,
    )
