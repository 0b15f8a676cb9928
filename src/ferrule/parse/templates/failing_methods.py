"""Finds the methods of a large instance whose bodies do not compile for its arguments.

The compile step would find them too, but a compiler reports each failed instantiation once, so
a method that calls a failing one shows only in the next round. Here the calls are followed.
"""

import re
from dataclasses import replace

from ...model import Function, RecordType
from ..clang.kinds import FUNCTIONS, Kind
from ..clang.libclang import Cursor
from ..context import Context
from ..declarations.records import signature_of
from ..select.needed_types import Closure
from ..types.naming import Names
from ..types.spelling import spell
from .call_probes import value

MAX_SCREENED = 8
"""Each takes seconds. Any more are left to the compile step, which has more time."""
_TOGETHER = 2


def screen_large_instances(context: Context, closure: Closure) -> None:
    keys = [
        key for key in closure.contents if key in closure.with_members and closure.is_large(key)
    ]
    for start in range(0, min(len(keys), MAX_SCREENED), _TOGETHER):
        _screen(context, closure, keys[start : start + _TOGETHER])


def _screen(context: Context, closure: Closure, keys: list[str]) -> None:
    trials = [
        (key, method)
        for key in keys
        for method in closure.contents[key].record.methods
        if method.access == "public" and not method.deleted and not method.requested_as
    ]
    texts = [_trial(closure, *trial, number) for number, trial in enumerate(trials)]
    assertions = _Assertions(closure)
    failed = set()
    with context.frontend.compile(texts) as answers:
        for (key, method), answer in zip(trials, answers, strict=True):
            found = (assertions.first_failed(key, trial) for trial in answer.cursors)
            if reason := answer.error or next(found, None):
                reason = re.sub(r" due to requirement '.*': ", ": ", reason)
                context.omit_imported(method, "method", f"it does not compile: {reason}")
                failed.add(id(method))
    for key in keys:
        contents = closure.contents[key]
        methods = tuple(each for each in contents.record.methods if id(each) not in failed)
        contents.record = replace(contents.record, methods=methods)


def _trial(closure: Closure, key: str, method: Function, number: int) -> str:
    """A function that makes the call that generated code will make."""
    if method.kind == "conversion":
        return ""
    native = closure.contents[key].methods[signature_of(method)]
    arguments = ", ".join(value(spell(each)) for each in native.type().parameters())
    this = value(f"{'const ' * method.const}{key} {method.ref_qualifier or '&'}")
    call = f"{this}.{method.name} {method.template_arguments}({arguments})"
    if method.kind == "constructor":
        call = f"::new {key}({arguments})"
    elif method.type.result == RecordType(key):
        call = f"::new {key}({call})"
    return f"void ferrule_trial_{number}() {{ {call}; }}"


class _Assertions:
    """Looks for a false `static_assert` in a function, and in those of its class that it calls."""

    def __init__(self, closure: Closure) -> None:
        # Names are remembered by address, and this unit's addresses will be used again.
        self._names = Names(is_cpp=True)
        self._bodies = closure.bodies
        self._known: dict[int, str | None] = {}

    def first_failed(self, key: str, function: Cursor) -> str | None:
        if function.id not in self._known:
            self._known[function.id] = None
            self._known[function.id] = self._search(key, function.definition() or function)
        return self._known[function.id]

    def _search(self, key: str, function: Cursor) -> str | None:
        if function.has("isInvalidDeclaration"):
            return f"{function.name()} is invalid for these template arguments"
        for node in function.descendants():
            if node.kind == Kind.STATIC_ASSERT:
                condition, *message = node.children()
                if condition.evaluate() == 0:
                    text = message[0].name().strip('"') if message else ""
                    return f"static assertion failed: {text}".rstrip(": ")
            elif node.kind == Kind.CALL and (callee := node.referenced()):
                if callee.kind not in FUNCTIONS or callee.template() is None:
                    continue
                is_near = self._bodies.derives(key, self._names.parent(callee))
                if is_near and (reason := self.first_failed(key, callee)):
                    return reason
        return None
