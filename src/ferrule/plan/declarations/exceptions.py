"""Which classes are exception classes, and where each keeps its message."""

import re
from collections.abc import Iterator

from ... import model
from ...model import Record
from ...model.spelling import is_c_string, is_char, is_std_string, referent
from ..bindings import ClassPlan, ExceptionPlan, FunctionPlan
from ..code.fragments import Aspect
from ..context import Context
from .classes import describe

_BUILTINS = {
    "bad_alloc": "MemoryError",
    "out_of_range": "IndexError",
    **dict.fromkeys(["invalid_argument", "domain_error"], "ValueError"),
    **dict.fromkeys(["length_error", "range_error"], "ValueError"),
    "overflow_error": "OverflowError",
    "underflow_error": "ArithmeticError",
    "bad_cast": "TypeError",
    "system_error": "Exception",  # Its code decides, when it is thrown.
}
"""By base class in `std`, in the order in which `guard` in exceptions.hpp catches them."""
_NAMED_AS_ERROR = re.compile(r"(error|exception)$", re.IGNORECASE)
_MESSAGES = ["what", "message", "msg", "text", "reason", "description", "str", "string"]
_DECORATION = re.compile(r"^(m_|get_?|to_?|as_?|c_)?(error_?|err_?)?|_+$")


def plan_exceptions(context: Context) -> None:
    """Comes after the members are bound, since the message is one of them."""
    if not context.is_cpp:
        return
    values = set(_used_as_values(context))
    for key, plan in context.classes.items():
        ancestry = context.lookup.ancestry(key)
        # A Python subclass overrides virtual methods as the bound object, which no exception is.
        if plan.imported or plan.subclass or not plan.layout or _is_standard(ancestry[0]):
            continue
        if not any(_is_thrown(context, each, values) for each in ancestry):
            continue
        if catcher := describe(context, ancestry[0], Aspect.CATCHER):
            standard = {each.name for each in ancestry if _is_standard(each)}
            builtin = next((b for name, b in _BUILTINS.items() if name in standard), "RuntimeError")
            plan.exception = ExceptionPlan(catcher, builtin, _messages(context, key))


def _is_standard(record: Record) -> bool:
    return record.key.startswith("std::")


def _is_thrown(context: Context, record: Record, values: set[str]) -> bool:
    if _is_standard(record):
        return record.name == "exception"
    if record.name in context.api.thrown_names or record.key in context.inherited_exceptions:
        return True
    # A compiled library throws out of sight. An `Error` that it returns is a status instead.
    is_named = _NAMED_AS_ERROR.search(record.name) and record.key not in values
    return bool(is_named and _messages(context, record.key))


def _used_as_values(context: Context) -> Iterator[str]:
    records = context.api.records.values()
    functions = [*context.api.functions, *(each for record in records for each in record.methods)]
    uses = [(each.parent, each.type.result) for each in functions]
    uses += [(each.parent, each.type) for record in records for each in record.fields]
    for parent, type in uses:
        if isinstance(type, model.RecordType) and type.key != parent:
            yield type.key


def _messages(context: Context, key: str) -> tuple[str, ...]:
    """The members that give text and are named like a message, the likeliest first."""
    found: dict[str, int] = {}
    for record in context.lookup.ancestry(key):
        plan = context.classes.get(record.key)
        for name in _texts(record, plan) if plan else ():
            word = _DECORATION.sub("", name.lower())
            if word in _MESSAGES:
                found[name] = _MESSAGES.index(word)
        if plan and "__str__" in plan.attributes:
            found["__str__"] = len(_MESSAGES)
    return tuple(sorted(found, key=found.__getitem__))


def _texts(record: Record, plan: ClassPlan) -> Iterator[str]:
    fields = {each.name for each in plan.fields}
    for field in record.fields:
        if _is_text(field.type) and (plan.imported or field.name in fields):
            yield field.name
    for method in record.methods:
        is_bound = isinstance(getattr(plan.attributes.get(method.name), "entry", 0), FunctionPlan)
        takes_nothing = all(each.default is not None for each in method.type.parameters)
        if takes_nothing and _is_text(method.type.result) and (plan.imported or is_bound):
            yield method.name


def _is_text(type: model.Type) -> bool:
    type = referent(type)
    is_array = isinstance(type, model.Array) and is_char(type.element)
    return is_array or is_c_string(type) or is_std_string(type)
