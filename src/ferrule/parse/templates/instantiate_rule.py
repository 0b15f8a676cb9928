"""Serves `Instantiate` rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from ...errors import BuildError
from ...rules import Instantiate
from ..clang.frontend import Answer
from ..clang.kinds import ALIASES, RECORDS, TEMPLATES, Kind, TypeKind
from ..clang.libclang import CType, Cursor
from ..clang.tokens import is_name, tokenize
from ..context import Context
from ..types.in_rules import typedef_probe
from ..types.spelling import split_arguments, split_list, template_parameters
from .call_probes import chosen, template_probe
from .members import CONSTRUCTOR, Bodies

_OPERATOR = re.compile(
    r"(?:(.*)::)?\s*(operator\s*(?:\(\)|\[\]|<=>|<<=?(?=\s*<)|<=(?=\s*<)|<(?=\s*<)|[^\w\s<]+|))"
    r"\s*(<.*>)",
    re.DOTALL,
)


@dataclass
class Request:
    """A rule's text, taken apart as if it named a function."""

    rule: Instantiate
    scope: str
    name: str
    arguments: str

    @classmethod
    def of(cls, rule: Instantiate) -> "Request":
        text = " ".join(rule.template.split()).removeprefix("::")
        if match := _OPERATOR.fullmatch(text):
            return cls(rule, match[1] or "", match[2].replace(" ", ""), match[3])
        head, arguments = split_arguments(text)
        parts = re.fullmatch(r"(?:(.*)::)?\s*(\w+)", head)
        return cls(rule, parts[1] or "", parts[2], arguments) if parts else cls(rule, "", text, "")


@dataclass
class Resolved:
    rule: Instantiate
    type: CType | None = None
    """The class that it names, or that its functions are members of."""
    functions: list[Cursor] | None = None
    arguments: str = ""


def resolve(
    context: Context, bodies: Bodies, rules: Sequence[Instantiate], calls: Sequence[Instantiate]
) -> list[Resolved]:
    """What each rule names. Raises `BuildError` for one that names nothing.

    A function may be given only its first arguments, where one of `calls` deduces the rest.
    """
    requests = list(map(Request.of, rules))
    texts = [text for request in requests for text in (request.rule.template, request.scope)]
    answers = context.frontend.probe([typedef_probe(text, i) for i, text in enumerate(texts)])
    found: list[Resolved] = []
    tried: list[tuple[Request, Resolved, list[str], bool]] = []
    for request, whole, scope in zip(requests, answers[::2], answers[1::2], strict=True):
        owner = _class_in(scope)
        templates = list(_function_templates(context, bodies, request, owner))
        if not templates or not request.arguments:
            found.append(Resolved(request.rule, _class_in(whole)))
            if found[-1].type is None:
                raise _unresolved(context, bodies, request, owner, whole, bool(templates))
            continue
        found.append(Resolved(request.rule, owner, [], request.arguments))
        key = context.names.tag(owner.declaration()).key if owner else None
        arguments = split_list(request.arguments[1:-1])
        labels = (f"{len(found)}_{i}" for i in range(len(templates)))
        is_safe = bool(typedef_probe(request.arguments, 0))
        probes = [template_probe(context, t, key, arguments, next(labels)) for t in templates]
        is_partial = any(len(template_parameters(t)) > len(arguments) for t in templates) and (
            bool(context.request.host)
            or any(each.template.startswith(f"{request.rule.template}(") for each in calls)
        )
        tried.append((request, found[-1], probes if is_safe else [], is_partial))
    results = iter(context.frontend.probe([text for each in tried for text in each[2]]))
    for request, resolved, probes, is_partial in tried:
        answers = [next(results) for _ in probes]
        resolved.functions = list(filter(None, map(chosen, answers)))
        if not resolved.functions and not (is_partial and _are_arguments(context, request)):
            cause = next((answer.error for answer in answers if answer.error), "no overload fits")
            raise BuildError(
                f"{request.rule!r}: {request.name} cannot take {request.arguments}: {cause}",
                hint="Give every template argument that has no default, as C++ would spell it.",
            )
    return found


def _are_arguments(context: Context, request: Request) -> bool:
    """Whether each is a type or a value."""
    parts = enumerate(split_list(request.arguments[1:-1]))
    probes = [f"typedef __typeof__({part}) ferrule_{number};" for number, part in parts]
    is_safe = bool(typedef_probe(request.arguments, 0))
    return is_safe and not any(answer.error for answer in context.frontend.probe(probes))


def _class_in(answer: Answer) -> CType | None:
    typedefs = [cursor for cursor in answer.cursors if cursor.kind == Kind.TYPEDEF]
    if answer.error or not typedefs:
        return None
    type = typedefs[0].underlying().canonical()
    return type if type.kind == TypeKind.RECORD else None


def _function_templates(
    context: Context, bodies: Bodies, request: Request, owner: CType | None
) -> Iterator[Cursor]:
    if owner is None:
        cursors = [
            cursor
            for entry in context.index.entries
            if entry.name == request.name
            and request.scope in (entry.parent, context.names.without_inline(entry.parent))
            for cursor in (
                entry.cursor.targets() if entry.cursor.kind == Kind.USING else [entry.cursor]
            )
        ]
        # The first declaration is the one that has the default arguments.
        templates = [each for each in reversed(cursors) if each.kind == Kind.FUNCTION_TEMPLATE]
        yield from reversed({each.usr(): each for each in templates}.values())
        return
    cursor = owner.declaration()
    bodies.explore([cursor])
    own_name = request.name in (cursor.name(), split_arguments(request.scope)[0].split("::")[-1])
    for member in bodies.lookup(cursor, CONSTRUCTOR if own_name else request.name):
        if member.cursor.kind == Kind.FUNCTION_TEMPLATE and member.access == "public":
            yield member.cursor


def _unresolved(
    context: Context,
    bodies: Bodies,
    request: Request,
    owner: CType | None,
    answer: Answer,
    is_function: bool,
) -> BuildError:
    rule = request.rule
    entries = [e for e in context.index.entries if e.cursor.kind in TEMPLATES | ALIASES | RECORDS]
    known = {entry.qualified_name: entry.cursor.kind for entry in entries}
    wanted = f"{request.scope}::{request.name}" if request.scope else request.name
    if owner is not None:
        for member in bodies.all_members(owner.declaration()):
            if member.cursor.kind in TEMPLATES and member.access == "public":
                known[f"{request.scope}::{member.name}"] = member.cursor.kind
    if not request.arguments and (is_function or known.get(wanted) in TEMPLATES):
        hint = f'Write them in brackets, such as "{wanted}<int>".'
        return BuildError(f"{rule!r}: the template's arguments are missing", hint=hint)
    if wanted in known:
        hint = "Spell the arguments as C++ would at global scope, with their namespaces."
        for word in filter(is_name, tokenize(request.arguments)):
            if word not in known and (close := _nearest(word, known)):
                hint = f'Did you mean "{close}"?'
        return BuildError(f"{rule!r}: {answer.error or 'it is not a class'}", hint=hint)
    close = _nearest(wanted, known) or _nearest(split_arguments(request.scope)[0], known)
    hint = f'Did you mean "{close}"?' if close else "Give its qualified name and its arguments."
    return BuildError(f"{rule!r}: no such template in the headers", hint=hint)


def _nearest(name: str, known: dict[str, int]) -> str | None:
    unqualified = [each for each in known if each.endswith(f"::{name}")]
    return next(iter(unqualified or get_close_matches(name, list(known), 1, 0.7)), None)
