"""Which of Python's operations a class has its own meaning for, whether or not that is bound.

On an object of such a class, the runtime gives that meaning or raises, and never `Pointer`'s.
"""

from collections import defaultdict
from collections.abc import Iterator

from ... import model
from ...model import Function, Omission, Template
from ...model.spelling import referent
from ...rules import Skip
from ..abi import ClassFlag
from ..bindings import ClassPlan, FunctionPlan
from ..context import Context

_BY_NAME = {
    **dict.fromkeys(["begin", "contains"], ClassFlag.OWN_ELEMENTS),
    "operator[]": ClassFlag.OWN_INDEX,
    **{f"operator{mark}": ClassFlag.OWN_ARITHMETIC for mark in ("+", "-", "+=", "-=")},
}
_NOT_CONVERSIONS = ("new", "delete", "co_await")


def mark_meanings(context: Context) -> None:
    """The runtime passes each on to the derived classes."""
    if not context.is_cpp:
        return
    api = context.api
    declared: dict[str, list[Function | Omission | Template]] = defaultdict(list)
    for omission in api.omissions:
        if omission.kind in ("method", "template"):
            declared[omission.parent].append(omission)
    for template in api.templates:
        if _BY_NAME.get(template.name) == ClassFlag.OWN_ARITHMETIC:
            declared[template.parent].append(template)
    for function in api.functions:
        if function.name.startswith("operator"):
            for parameter in function.type.parameters:
                declared[getattr(referent(parameter.type), "key", "")].append(function)
    for key, plan in context.classes.items():
        if plan.imported:
            continue
        public = [m for m in api.records[key].methods if m.access == "public" and not m.deleted]
        for each in (*public, *declared[key]):
            found = set(_meanings(each, plan))
            if found and not context.rules.find(Skip, context.lookup.exclusive_names(each)):
                plan.flags |= found
        if api.records[key].element is not None:
            plan.flags.add(ClassFlag.OWN_ELEMENTS)
        if plan.array and "__eq__" not in plan.attributes:
            plan.flags.add(ClassFlag.OWN_EQUALITY)  # by address would pass for an answer
        if "__getitem__" in plan.attributes:
            plan.flags.add(ClassFlag.OWN_INDEX)


def _meanings(declaration: Function | Omission | Template, plan: ClassPlan) -> Iterator[ClassFlag]:
    name = declaration.name
    function = declaration if isinstance(declaration, Function) else None
    if function and (function.deleted or function.kind in ("static", "constructor")):
        return
    if name == "begin" and function:
        return  # Often a verb. The record's `element` tells whether it gives an iterator.
    if name in _BY_NAME:
        yield _BY_NAME[name]
    if name in ("operator==", "operator!=", "operator<=>") and "__eq__" not in plan.attributes:
        yield ClassFlag.OWN_EQUALITY
    if function is None:
        if name.startswith("operator ") and not name[9:].startswith(_NOT_CONVERSIONS):
            yield from (ClassFlag.OWN_VALUE, ClassFlag.OWN_NUMBER)
        return
    result = referent(function.type.result)
    is_bound = name in plan.attributes and isinstance(plan.attributes[name].entry, FunctionPlan)
    is_count = isinstance(result, model.Integer) and not function.type.parameters
    if function.kind == "conversion":
        yield ClassFlag.OWN_VALUE
        is_number = isinstance(result, model.Integer | model.Floating | model.EnumType)
        if is_number and not function.explicit:
            yield ClassFlag.OWN_NUMBER
        target = result.target if isinstance(result, model.Pointer) else None
        if isinstance(target, model.Integer | model.Floating) and not function.explicit:
            yield ClassFlag.OWN_INDEX  # C++ indexes the array that it converts to.
    elif name in ("size", "length", "count") and is_count:
        yield ClassFlag.OWN_SIZE if name == "size" and is_bound else ClassFlag.OWN_ELEMENTS
    elif name == "contains" and is_bound and isinstance(result, model.Bool | model.Integer):
        yield ClassFlag.OWN_CONTAINS
