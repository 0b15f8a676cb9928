"""Imports macros. clang says what each one is; the real compiler computes the values."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ...model import (
    Alias,
    Array,
    Function,
    FunctionType,
    Integer,
    Macro,
    Pointer,
    Reference,
    Synonym,
    Type,
    Unsupported,
    Void,
)
from ..clang.arguments import MAX_NESTING
from ..clang.comments import decode
from ..clang.frontend import Answer
from ..clang.kinds import ALIASES, TAGS, Kind
from ..clang.libclang import Cursor
from ..clang.tokens import (
    TYPE_WORDS,
    is_balanced,
    is_name,
    nesting,
    split_at_commas,
    tokenize,
    without_parentheses,
    words,
)
from ..context import Context, Described
from ..select.selection import is_reserved
from ..types.conversion import tag_keys, unqualified
from .calls import NotInferable, import_call, placeholder, prototype

MAX_TOKENS = 20_000
"""Macros that would expand to more are left out, since nested ones can grow exponentially."""

_HEAD = re.compile(r"[\w$]+(?:\(([^)]*)\))?")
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
class Definition:
    cursor: Cursor
    name: str
    parameters: list[str] | None
    body: list[str]

    @property
    def use(self) -> str:
        if self.parameters is None:
            return self.name
        return f"{self.name}({', '.join(map(placeholder, range(len(self.parameters))))})"


@dataclass
class Macros:
    constants: list[Macro] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    synonyms: list[Synonym] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)


class MacroTable:
    """Reads definitions on demand, and judges whether they are safe to expand."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._definitions: dict[str, Definition] = {}
        self._sizes: dict[str, int | None] = {}

    def __getitem__(self, name: str) -> Definition:
        if name not in self._definitions:
            cursor = self._context.index.macros[name]
            text = re.sub(r"\\[ \t]*\r?\n", "", decode(self._context.files.source(cursor)))
            head = _HEAD.match(text)
            parameters = None
            if head and head[1] is not None:
                parameters = ["".join(each) for each in split_at_commas(tokenize(head[1]))]
            body = tokenize(text[head.end() :]) if head else []
            self._definitions[name] = Definition(cursor, name, parameters, body)
        return self._definitions[name]

    def mentions(self, name: str) -> list[str]:
        macros, macro = self._context.index.macros, self[name]
        return [t for t in macro.body if t in macros and t not in (macro.parameters or ())]

    def size(self, name: str) -> int | None:
        """About how many tokens it expands to, or `None` if its brackets do not match."""
        sizes = self._sizes
        # Depth first without recursion: some headers define each constant from the one before.
        stack = [(name, False)]
        while stack:
            current, children_done = stack.pop()
            if children_done:
                parts = [sizes[each] for each in self.mentions(current)]
                body = self[current].body
                whole = None not in parts and is_balanced(body)
                sizes[current] = len(body) + sum(filter(None, parts)) if whole else None
            elif current not in sizes:
                sizes[current] = 0
                stack.append((current, True))
                stack += [(each, False) for each in self.mentions(current)]
        return sizes[name]


def import_macros(context: Context, table: MacroTable, names: list[str]) -> Macros:
    found = Macros()
    candidates = [table[name] for name in names if _is_candidate(context, table[name])]
    expansions = _expand(context, table, candidates)
    plans = [_plan(context, macro, expansions[macro.name], found) for macro in candidates]
    probes = [
        f"#ifdef {macro.name}\n{text or f'typedef int ferrule_{macro.name};'}\n#endif"
        for macro, (text, _) in zip(candidates, plans, strict=True)
    ]
    for (_, finish), answer in zip(plans, context.frontend.probe(probes), strict=True):
        # A macro that has been undefined leaves no trace.
        if answer.cursors or answer.error:
            finish(answer)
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
    entries = context.index.named(macro.name)
    return macro.parameters is None or not any(e.cursor.kind == Kind.FUNCTION for e in entries)


def _expand(
    context: Context, table: MacroTable, macros: list[Definition]
) -> dict[str, list[str] | str]:
    """Each macro's full expansion, or the reason why it has none."""
    expansions: dict[str, list[str] | str] = {}
    nested = []
    for macro in macros:
        size = table.size(macro.name)
        if size is None:
            expansions[macro.name] = "its brackets do not match, so it is not an expression"
        elif size > MAX_TOKENS:
            expansions[macro.name] = f"it expands to more than {MAX_TOKENS:,} tokens"
        elif any("..." in parameter for parameter in macro.parameters or ()):
            expansions[macro.name] = "it takes a variable number of arguments"
        elif macro.parameters is None and not table.mentions(macro.name):
            expansions[macro.name] = macro.body
        else:
            nested.append(macro)
    texts = context.frontend.expand([macro.use for macro in nested])
    for macro, text in zip(nested, texts, strict=True):
        expansions[macro.name] = "it cannot be expanded" if text is None else tokenize(text)
    return expansions


def _plan(
    context: Context, macro: Definition, expansion: list[str] | str, found: Macros
) -> tuple[str, Callable[[Answer], None]]:
    """The probe for a macro, and what to do with the answer."""

    def omit(reason: str) -> None:
        if not is_reserved(macro.name):
            context.omit(macro.cursor, macro.name, "", "macro", reason)

    def describe() -> Described:
        return context.describe(macro.cursor, macro.name, "")

    def add_function(answer: Answer) -> None:
        if answer.error:
            omit(f"it is not a call with inferable parameter types: {answer.error}")
        else:
            names = macro.parameters or []
            found.functions.append(import_call(context, describe(), names, answer.cursors[-1]))

    def add_constant(answer: Answer) -> None:
        typedef = next((each for each in answer.cursors if each.kind == Kind.TYPEDEF), None)
        if answer.error and re.search("compile-time constant|a constant expression", answer.error):
            omit("it is not a constant; wrap it in a function in the preset's code")
            return
        if answer.error or typedef is None:
            omit(f"it is not a constant expression: {answer.error}")
            return
        type = context.types.convert(typedef.underlying().canonical())
        type = unqualified(type.target if isinstance(type, Reference) else type)
        if isinstance(type, Unsupported):
            omit(type.reason)
        elif isinstance(type, Void | FunctionType):
            omit("it has no value")
        elif isinstance(type, Array) and not _has_string(expansion):
            omit("it is an array literal; define a constant array from it in the preset's code")
        else:
            found.constants.append(Macro(**describe(), type=_as_literal(type, expansion)))

    if not expansion or expansion == [macro.name]:
        return "", lambda _: None
    if isinstance(expansion, str):
        return "", lambda _: omit(expansion)
    if macro.parameters is None and (type := _named_type(context, expansion)):
        return "", lambda _: found.aliases.append(Alias(**describe(), type=type))
    if reason := _not_an_expression(context, macro, expansion):
        return "", lambda _: omit(reason)
    if macro.parameters is not None:
        try:
            return prototype(context, macro.name, macro.parameters, expansion), add_function
        except NotInferable as error:
            why = str(error)
            return "", lambda _: omit(why)
    if target := _named_entity(context, expansion):
        is_bare = "::" not in "".join(expansion)
        synonym = Synonym(**describe(), target=target, is_bare_macro=is_bare)
        return "", lambda _: found.synonyms.append(synonym)
    return _constant_probe(context, macro.name), add_constant


def _constant_probe(context: Context, name: str) -> str:
    type = f"ferrule_type_{name}"
    text = f"typedef __typeof__({name}) {type}; "
    if not context.is_cpp:
        return text + f"static {type} ferrule_value_{name} = {name};"
    # This form folds what C allows and constexpr does not, such as an integer cast to a pointer.
    return (
        text + f"constexpr auto ferrule_value_{name} = __builtin_constant_p(0) ? {name} : {name};"
    )


def _has_string(tokens: Sequence[str]) -> bool:
    return "{" not in tokens and any(token.endswith('"') for token in tokens)


def _as_literal(type: Type, tokens: Sequence[str]) -> Type:
    """In C a string literal's characters are not const, though they cannot be written."""
    if isinstance(type, Array):
        return replace(type, element=replace(type.element, const=True), approximate=True)
    if _has_string(tokens) and isinstance(type, Pointer) and isinstance(type.target, Integer):
        return replace(type, target=replace(type.target, const=True), approximate=True)
    return type


def _not_an_expression(context: Context, macro: Definition, tokens: list[str]) -> str | None:
    if not is_balanced(tokens):
        return "its brackets do not match, so it is not an expression"
    if len(tokens) > MAX_NESTING and nesting(tokens) >= MAX_NESTING:
        return f"its brackets are nested more than {MAX_NESTING:,} deep"
    if not _STATEMENTS.isdisjoint(tokens):
        return "it is a statement or a declaration, not an expression"
    if tokens[0] == "{":
        return "it is an initializer, which has no type of its own"
    if tokens[0] in _SPECIFIERS:
        return "it is part of a declaration, not an expression"
    names_type = tokens[0] in TYPE_WORDS or any(
        entry.cursor.kind in ALIASES for entry in context.index.named(tokens[0])
    )
    if names_type and not (context.is_cpp and tokens[-1] in (")", "}")):
        return "it names a type, not a value"
    if "<" not in tokens and len(split_at_commas(tokens)) > 1:
        return "it is a list, not one value"
    if macro.parameters is None and not _OF_THE_MOMENT.isdisjoint(tokens):
        return "its value depends on where or when it is used"
    return None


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
