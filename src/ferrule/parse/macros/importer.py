"""Imports macros. clang says what each one is; the real compiler computes the values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ...model import Alias, Computed, Function, Macro, Omission, Synonym, Type
from ..clang.arguments import MAX_NESTING
from ..clang.kinds import ALIASES, TAGS, Kind
from ..clang.tokens import (
    TYPE_WORDS,
    is_balanced,
    is_name,
    nesting,
    split_at_commas,
    without_parentheses,
    words,
)
from ..context import Context
from ..select.selection import is_reserved
from ..types.conversion import tag_keys
from .calls import import_call, import_shadow
from .guards import guarded
from .initializers import Initializers
from .parameters import Inference
from .questions import Inquiry, Refused, answer_all
from .table import Definition, MacroTable, expand
from .values import import_value

_GUARD = re.compile(r"(?i)(?:_H|_HH|_HPP|_HXX|INCLUDED)_*$")
_OF_THE_MOMENT = words("""
    __LINE__ __FILE__ __COUNTER__ __DATE__ __TIME__ __TIMESTAMP__ __func__ __FUNCTION__
    __PRETTY_FUNCTION__
""")
_STATEMENTS = words("; do if for while switch return goto break continue asm __asm__")
_SPECIFIERS = words("""
    extern static inline __inline __inline__ __attribute__ __declspec typedef const volatile
    restrict __restrict constexpr noexcept override final _Pragma [ _Noreturn
""")


@dataclass
class Macros:
    constants: list[Macro] = field(default_factory=list)
    computed: list[Computed] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    synonyms: list[Synonym] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)


def import_macros(context: Context, table: MacroTable, names: Sequence[str]) -> Macros:
    candidates = [table[name] for name in names if _is_candidate(context, table[name])]
    expansions = expand(context, table, candidates)
    importer = _Importer(context)
    found = importer.found
    answer_all(context, {m.name: importer.inquire(m, expansions[m.name]) for m in candidates})
    order = {name: position for position, name in enumerate(names)}
    for group in (found.constants, found.computed, found.functions, found.synonyms, found.aliases):
        group.sort(key=lambda each: order[each.name])
    callable_macros = {function.name for function in found.functions}
    for macro in candidates:
        expansion = expansions[macro.name]
        if macro.parameters is None and len(expansion) == 1 and expansion[0] in callable_macros:
            described = context.describe(macro.cursor, macro.name, "")
            if context.omissions.pop(("", macro.name, described["location"]), None):
                found.synonyms.append(Synonym(**described, target=expansion[0], is_bare_macro=True))
    return found


def _is_candidate(context: Context, macro: Definition) -> bool:
    if not macro.body or macro.body == [macro.name]:
        return False
    if macro.body == ["1"] and _GUARD.search(macro.name):
        file, start, _ = context.files.span(macro.cursor)
        test = rb"(?:ifndef|defined)[\s(]+%b\b" % re.escape(macro.name.encode())
        return not re.search(test, file.text[max(start - 300, 0) : start])
    # The C standard promises that its functions and their macros mean the same.
    is_function = any(e.cursor.kind == Kind.FUNCTION for e in context.index.named(macro.name))
    is_platform = context.files.of(macro.cursor).is_platform
    return macro.parameters is None or not (is_function and is_platform)


class _Importer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._inference = Inference(context)
        self._initializers = Initializers(context)
        self.found = Macros()

    def inquire(self, macro: Definition, expansion: list[str] | str) -> Inquiry[None]:
        context = self._context
        if not expansion or expansion == [macro.name]:
            return
        entries = context.index.named(macro.name) if macro.parameters is not None else []
        hidden = [entry.cursor for entry in entries if entry.cursor.kind == Kind.FUNCTION]
        try:
            if isinstance(expansion, str):
                raise Refused(expansion, is_syntax="brackets" in expansion)
            if hidden:
                shadow = import_shadow(context, self._inference, macro, expansion, hidden)
                self.found.functions += guarded(context, (yield from shadow), expansion)
            else:
                yield from self._import(macro, expansion)
        except Refused as refusal:
            if not hidden and not is_reserved(macro.name):
                yield [""]  # in case it has been undefined
                use: Literal["value", "call", "syntax"] = "syntax" if refusal.is_syntax else "value"
                context.add_omission(
                    Omission(
                        name=macro.name,
                        location=context.files.locate(macro.cursor),
                        kind="macro",
                        reason=str(refusal),
                        use=use if macro.parameters is None else "call",
                    )
                )

    def _import(self, macro: Definition, tokens: list[str]) -> Inquiry[None]:
        context, found = self._context, self.found
        is_bare = macro.parameters is None
        if is_bare and (type := _named_type(context, tokens)):
            yield [""]
            described = context.describe(macro.cursor, macro.name, "")
            found.aliases.append(Alias(**described, type=type))
            return
        _require_expression(context, macro, tokens)
        if is_bare and (target := _named_entity(context, tokens)):
            yield [""]
            described = context.describe(macro.cursor, macro.name, "")
            is_plain = "::" not in "".join(tokens)
            found.synonyms.append(Synonym(**described, target=target, is_bare_macro=is_plain))
            return
        if tokens[0] == "{":
            made = yield from self._initializers.inquire(self._inference, macro, tokens)
            found.functions += [] if is_bare else made
            found.computed += [Computed.of(each) for each in made if is_bare]
        elif not is_bare:
            made = yield from import_call(context, self._inference, macro, tokens)
            found.functions += guarded(context, made, tokens)
        elif isinstance(value := (yield from import_value(context, macro, tokens)), Macro):
            found.constants.append(value)
        else:
            found.computed.append(Computed.of(*guarded(context, value.accessors, tokens)))


def _require_expression(context: Context, macro: Definition, tokens: list[str]) -> None:
    if not is_balanced(tokens):
        raise Refused("its brackets do not match, so it is not an expression", is_syntax=True)
    if len(tokens) > MAX_NESTING and nesting(tokens) >= MAX_NESTING:
        raise Refused(f"its brackets are nested more than {MAX_NESTING:,} deep")
    if not _STATEMENTS.isdisjoint(tokens):
        raise Refused("it is a statement or a declaration, not an expression")
    if tokens[0] in _SPECIFIERS:
        raise Refused("it is part of a declaration, not an expression", is_syntax=True)
    names_type = tokens[0] in TYPE_WORDS or any(
        entry.cursor.kind in ALIASES for entry in context.index.named(tokens[0])
    )
    if names_type and not (context.is_cpp and tokens[-1] in (")", "}")):
        raise Refused("it names a type, not a value", is_syntax=True)
    if "<" not in tokens and len(split_at_commas(tokens)) > 1:
        raise Refused("it is a list, not one value")
    if macro.parameters is None and not _OF_THE_MOMENT.isdisjoint(tokens):
        raise Refused("its value depends on where or when it is used")


def _named_type(context: Context, tokens: list[str]) -> Type | None:
    """The record or enum, or pointer to one, that the expansion does nothing but name."""
    is_tagged = len(tokens) == 2 and tokens[0] in ("struct", "union", "enum", "class")
    if not is_tagged and (len(tokens) != 1 or tokens[0] in context.names.ordinary):
        return None
    kinds = TAGS if is_tagged else (ALIASES | TAGS) if context.is_cpp else ALIASES
    for entry in context.index.named(tokens[-1]):
        if entry.cursor.kind in kinds:
            type = context.types.convert(entry.cursor.type())
            return type if any(tag_keys(type)) else None
    return None


def _named_entity(context: Context, tokens: list[str]) -> str | None:
    """The function or variable that the expansion does nothing but name."""
    tokens = [token for token in without_parentheses(tokens) if token != "::"]
    if len(tokens) == 1 and is_name(tokens[0]) and tokens[0] in context.names.ordinary:
        return tokens[0]
    return None
