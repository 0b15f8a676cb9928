"""Resolves the types that rules spell as text."""

from difflib import get_close_matches

from ...errors import BuildError
from ...model import Type
from ...rules import Rule, Use
from ..clang.kinds import ALIASES, TAGS, Kind
from ..clang.tokens import is_balanced, is_name, tokenize
from ..context import Context


def typedef_probe(text: str, number: int) -> str:
    """Declare a typedef for a user's text, or nothing if the text could escape from it."""
    tokens = tokenize(text)
    if not is_balanced(tokens) or not {";", "#", "{"}.isdisjoint(tokens):
        return ""
    # A parameter must be a type, where `typeof` would take an expression too.
    text = " ".join(text.split())
    return f"void ferrule_check_{number}({text}); typedef __typeof__({text}) ferrule_{number};"


def named_types(context: Context) -> dict[str, Type]:
    wanted: dict[str, Rule] = {}
    for rule in context.request.rules:
        for _, text, _ in rule.references(Use.SPELLED):
            wanted.setdefault(text, rule)
    answers = context.frontend.probe([typedef_probe(text, i) for i, text in enumerate(wanted)])
    found = {}
    for (text, rule), answer in zip(wanted.items(), answers, strict=True):
        typedefs = [cursor for cursor in answer.cursors if cursor.kind == Kind.TYPEDEF]
        if answer.error or not typedefs:
            raise BuildError(f'{rule!r}: "{text}" is not a type', hint=_hint(context, text))
        found[text] = context.types.convert(typedefs[0].underlying())
    return found


def _hint(context: Context, text: str) -> str:
    kinds = ALIASES | TAGS
    known = {entry.qualified_name for entry in context.index.entries if entry.cursor.kind in kinds}
    for word in filter(is_name, tokenize(text)):
        if word not in known and (close := get_close_matches(word, sorted(known), 1, 0.75)):
            return f'Did you mean "{close[0]}"?'
    return 'Write it as the headers would, such as "const char *" or "struct stat *".'
