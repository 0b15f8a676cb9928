"""Macros in braces, such as `X_OPTIONS_INIT`, as values of the struct that each is meant for."""

from dataclasses import dataclass, replace
from functools import cached_property

from ...model import Function, RecordType
from ...model.declarations import CALL
from ...model.words import vocabulary, words
from ...rules import Cast
from ..clang.kinds import ALIASES, TypeKind
from ..clang.libclang import Cursor
from ..context import Context
from ..types.in_rules import typedef_probe
from .calls import Trials, import_call
from .parameters import Inference, defined_records
from .questions import Inquiry, Refused
from .table import Definition

_MARKS = vocabulary("init initializer initialiser initial default defaults empty null zero static")
_MAX_TRIED = 4


def _words(name: str) -> list[str]:
    return [word for word in words(name) if word not in ("t", "s")]


@dataclass(frozen=True)
class _Candidate:
    spelling: str
    words: list[str]
    cursor: Cursor


class Initializers:
    def __init__(self, context: Context) -> None:
        self._context = context

    def inquire(
        self, inference: Inference, macro: Definition, tokens: list[str]
    ) -> Inquiry[list[Function]]:
        """The first likely struct that the braces fit, with nothing left over."""
        problem = ""
        for spelling in self._stated(macro) or self._likely(macro, tokens):
            cast = spelling.replace("{", "{{").replace("}", "}}")
            try:
                found = yield from self._as(inference, macro, tokens, cast)
            except Refused as refusal:
                problem = problem or f" As {spelling}: {refusal}."
            else:
                return [each for each in found if isinstance(each.type.result, RecordType)]
        advice = f'Cast("{macro.name}", "return", "struct NAME") gives it one'
        raise Refused(f"it is an initializer, which has no type of its own;{problem} {advice}")

    def _as(
        self, inference: Inference, macro: Definition, tokens: list[str], type: str
    ) -> Inquiry[list[Function]]:
        if macro.parameters is not None:
            return (
                yield from import_call(self._context, inference, macro, tokens, f"(({type}){CALL})")
            )
        trials = Trials(self._context, macro, (), (), f"(({type}){{name}})")
        found = list((yield from trials.fitting([()])).values())
        if not found or not isinstance(found[0].type.result, RecordType):
            raise Refused(trials.error or "it is not a struct")
        return found

    def _stated(self, macro: Definition) -> list[str]:
        casts = (rule for rule in self._context.request.rules if isinstance(rule, Cast))
        found = (
            rule.type for rule in casts if rule.target == macro.name and rule.member == "return"
        )
        return [" ".join(text.split()) for text in found if typedef_probe(text, 0)]

    def _likely(self, macro: Definition, tokens: list[str]) -> list[str]:
        """Structs that the macro's name names, and then the one that is defined just above it."""
        files = self._context.files
        named = _words(macro.name)
        subject = "".join(word for word in named if word not in _MARKS)
        found = [
            each
            for each in self._candidates
            if "".join(each.words) == subject or (each.words and {*each.words} <= {*named})
        ]
        found.sort(key=lambda each: ("".join(each.words) != subject, -len(each.words)))
        is_designated = tokens[1:2] == ["."]
        if is_designated or not _MARKS.isdisjoint(named):
            file, _, offset = macro.cursor.place()
            places = [(each.cursor.place(), each) for each in self._candidates]
            above = [(p[2], c) for p, c in places if files[p[0]] is files[file] and p[2] < offset]
            found += [max(above, key=lambda pair: pair[0])[1]] if above else []
        return list(dict.fromkeys(each.spelling for each in found))[:_MAX_TRIED]

    @cached_property
    def _candidates(self) -> list[_Candidate]:
        context = self._context
        found = [_Candidate(s, _words(c.name()), c) for s, c in defined_records(context)]
        by_id = {each.cursor.type().canonical().id: each for each in found}
        for entry in context.index.entries:
            if entry.cursor.kind in ALIASES:
                type = entry.cursor.type().canonical()
                if type.kind == TypeKind.RECORD and type.id in by_id:
                    found.append(replace(by_id[type.id], words=_words(entry.name)))
        return found
