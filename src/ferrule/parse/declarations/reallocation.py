"""Reads the bodies of functions that may change an array, to see if they can give it new memory.

`grid.fill(0)` is harmless while NumPy views the grid, and `grid.resize(9)` is not. A function keeps
memory if nothing that it reaches frees any, stores a pointer, or is out of sight.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from ... import model
from ...model import Function, Reallocation
from ..clang.kinds import FUNCTIONS, INDIRECT, Kind, TypeKind
from ..clang.libclang import Cursor
from ..context import Context
from ..select.needed_types import Closure
from ..templates.call_probes import value
from ..types.conversion import tag_keys
from ..types.spelling import spell

MAX_CALLEES = 2000
_FREEING = ("free", "realloc", "operator delete", "operator delete[]", "operator_delete")
_HARMLESS = ("memcpy", "memmove", "memset", "memcmp", "addressof", "launder", "move", "forward")


def judge_reallocation(
    context: Context, closure: Closure, functions: Iterable[Function], arrays: Collection[str]
) -> dict[object, Reallocation]:
    trials = dict(_trials(context, closure, functions, arrays)) if arrays else {}
    if not trials:
        return {}
    texts = [f"void ferrule_trial_{i}() {{ {call}; }}" for i, call in enumerate(trials.values())]
    bodies = _Bodies()
    with context.frontend.compile(texts) as answers:
        return {
            function.identity: bodies.judge(answer.cursors[0])
            for function, answer in zip(trials, answers, strict=True)
            if answer.cursors and not answer.error
        }


def _trials(
    context: Context, closure: Closure, functions: Iterable[Function], arrays: Collection[str]
) -> Iterator[tuple[Function, str]]:
    """A call of each function with a body that may change an array, or an object that holds one."""
    records = closure.records()

    @cache
    def holds_array(key: str) -> bool:
        if key in arrays or key not in records:
            return key in arrays
        record = records[key]
        inner = [each.type.key for each in record.fields if isinstance(each.type, model.RecordType)]
        inner += [each.key for each in record.bases]
        given = (part for each in record.methods for part in tag_keys(each.type.result))
        return any(map(holds_array, inner)) or any(each in arrays for each in given)

    def changes_array(function: Function) -> bool:
        types = (each.type for each in function.type.parameters)
        targets = [t.target for t in types if isinstance(t, model.Pointer | model.Reference)]
        if function.kind == "method":
            targets.append(model.RecordType(function.parent, const=function.const))
        writable = (t for t in targets if isinstance(t, model.RecordType) and not t.const)
        return function.definition != "none" and any(holds_array(each.key) for each in writable)

    def call(callee: str, function: Function, native: Cursor) -> tuple[Function, str]:
        arguments = ", ".join(value(spell(each)) for each in native.type().parameters())
        return function, f"{callee}{function.name} {function.template_arguments}({arguments})"

    for function in filter(changes_array, functions):
        taken = [each.type for each in function.type.parameters]
        for entry in context.index.named(function.qualified_name):
            type = entry.cursor.kind == Kind.FUNCTION and context.types.convert(entry.cursor.type())
            if isinstance(type, model.FunctionType) and taken == [p.type for p in type.parameters]:
                yield call(f"{function.parent}::", function, entry.cursor)
    for key in closure.with_members & records.keys():
        natives = closure.contents[key].methods
        for method in filter(changes_array, () if closure.is_large(key) else records[key].methods):
            native = natives.get(method.identity)
            if native and method.kind in ("method", "static"):
                this = value(f"{'const ' * method.const}{key} {method.ref_qualifier or '&'}")
                yield call(f"{this}.", method, native)


class _Bodies:
    def __init__(self) -> None:
        self._read: dict[int, tuple[Reallocation, list[Cursor]]] = {}

    def judge(self, trial: Cursor) -> Reallocation:
        verdict, pending, seen = Reallocation.NEVER, [trial], {trial.id}
        while pending and verdict != Reallocation.FREES:
            if len(seen) > MAX_CALLEES:
                return Reallocation.UNKNOWN
            function = pending.pop()
            if function.id not in self._read:
                callees: list[Cursor] = []
                self._read[function.id] = _inspect(function, callees), callees
            own, callees = self._read[function.id]
            verdict = max(verdict, own)
            pending += {each.id: each for each in callees if each.id not in seen}.values()
            seen.update(each.id for each in callees)
        return verdict


def _inspect(node: Cursor, callees: list[Cursor]) -> Reallocation:
    """What this does itself. Adds the functions that it calls, where they have a body."""
    verdict = Reallocation.NEVER
    if node.kind == Kind.THROW:
        return verdict
    if node.kind == Kind.DELETE:
        return Reallocation.FREES
    if node.kind == Kind.CALL:
        verdict = _inspect_call(node.referenced(), callees)
    elif node.kind == Kind.ASSEMBLY or (node.kind == Kind.BINARY and _stores_pointer(node)):
        verdict = Reallocation.UNKNOWN
    return max([verdict, *(_inspect(each, callees) for each in node.children())])


def _inspect_call(callee: Cursor | None, callees: list[Cursor]) -> Reallocation:
    if callee is None or callee.kind not in FUNCTIONS or callee.has("CXXMethod_isVirtual"):
        return Reallocation.UNKNOWN
    name = callee.name().removeprefix("__builtin_")
    if name in _FREEING and callee.kind == Kind.FUNCTION:
        return Reallocation.FREES
    definition = callee.definition()
    if callee.has("CXXMethod_isDefaulted"):  # What the compiler writes cannot be read.
        moves = callee.has("CXXConstructor_isMoveConstructor") or callee.kind != Kind.CONSTRUCTOR
        is_harmless = not moves or callee.parent().type().is_plain_data()
    elif definition and any(each.kind == Kind.BLOCK for each in definition.children()):
        callees.append(definition)
        is_harmless = not name.startswith("~")
    else:
        kinds = {each.canonical().kind for each in callee.type().parameters()}
        takes_numbers = callee.kind == Kind.FUNCTION and not kinds & {*INDIRECT, TypeKind.RECORD}
        is_known = callee.kind == Kind.FUNCTION and name in (*_HARMLESS, "ferrule_value")
        leaves = "noreturn" in callee.printed() + callee.type().canonical().spelling()
        is_harmless = takes_numbers or is_known or leaves
    return Reallocation.NEVER if is_harmless else Reallocation.UNKNOWN


def _stores_pointer(operation: Cursor) -> bool:
    """Anywhere but in a local variable. That is how memory moves to another owner."""
    if operation.type().canonical().kind != TypeKind.POINTER or not operation.is_assignment():
        return False
    target = operation.children()[0]
    variable = target.referenced() if target.kind == Kind.NAME else None
    is_local = variable is not None and variable.parent().kind in FUNCTIONS
    return not (variable and is_local and variable.type().canonical().kind == TypeKind.POINTER)
