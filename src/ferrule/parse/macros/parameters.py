"""Infers the types of a function-like macro's parameters from what it does with them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, zip_longest

from ..clang.kinds import ALIASES, FLOATING, RECORDS, SIGNED, TAGS, UNSIGNED, Kind, TypeKind
from ..clang.libclang import CType, Cursor
from ..clang.tokens import TYPE_WORDS, closing, is_name, split_at_commas, without_parentheses, words
from ..context import Context
from ..select.index import is_standard
from ..select.selection import is_reserved
from ..types.spelling import spell
from .questions import Refused
from .rotations import rotates_32_bits
from .table import PLACEHOLDER, Definition, placeholder

_ARITHMETIC = words("+ - * / % | & ^ ~ << >> ( )")
_WRITES = words("= += -= *= /= %= |= &= ^= <<= >>= ++ --")
_INSPECTS = words("sizeof typeof __typeof__ decltype _Alignof alignof _Generic")
_TESTS = words("? && || == != !")
_INTEGER_WORDS = words("char short int long signed unsigned")


@dataclass
class Use:
    """What a macro does with one parameter."""

    name: str
    types: list[str] = field(default_factory=list)
    """Those that it may have. With none, it is a number or, if `is_passed_blindly`, unknown."""
    is_record: bool = False
    """Its types were found from the names of the fields that are read."""
    is_followed: bool = False
    """The macro goes where it points without testing it."""
    is_integer: bool = False
    is_passed_blindly: bool = False

    @property
    def refusal(self) -> Refused:
        return Refused(
            f"the type of its parameter {self.name} cannot be inferred; "
            "wrap it in a function in the preset's code"
        )


@dataclass(frozen=True)
class _Mention:
    """One appearance of a parameter, without the parentheses around it."""

    before: list[str]
    after: list[str]

    @property
    def member(self) -> str | None:
        return self.after[1] if self.after[0] in ("->", ".") else None


class Inference:
    def __init__(self, context: Context) -> None:
        self._context = context

    def uses(self, macro: Definition, tokens: list[str]) -> list[Use]:
        """Raises `Refused` if the macro needs more of an argument than its value."""
        context = self._context
        passed: dict[str, str] = {}
        blind: set[str] = set()
        for given, type in _arguments(context, tokens):
            if type is None:
                blind.update(given)
            else:
                for each, spelling in _argument_uses(context, given, type):
                    passed.setdefault(each, spelling)
        found, distinct = [], set(tokens)
        for position, name in enumerate(macro.parameters or ()):
            argument = placeholder(position)
            mentions = list(_mentions(tokens, argument))
            is_quoted = any(argument in token for token in distinct - {argument})
            if is_quoted or any(map(_needs_the_expression, mentions)):
                raise Refused(f"it needs its argument {name} as source text, not as a value")
            use = Use(name, is_passed_blindly=argument in blind or not mentions)
            self._infer(use, macro, mentions, passed.get(argument))
            if not use.types and rotates_32_bits(tokens, argument):
                use.types = ["unsigned int"]
            found.append(use)
        return found

    def callees(self, tokens: list[str]) -> tuple[str, ...]:
        """The functions that are called and that the headers declare."""
        called = (name for name, after in pairwise(tokens) if after == "(")
        return tuple(dict.fromkeys(n for n in called if n in self._context.names.ordinary))

    def _infer(self, use: Use, macro: Definition, seen: list[_Mention], passed: str | None) -> None:
        casts = [self._cast(each) for each in seen]
        pointers = [" ".join(each) for each in casts if self._is_pointer(each)]
        members = [each for each in seen if each.member]
        if members and (passed is None or "void" in passed.split()):
            form = "{} *" if members[0].after[0] == "->" else "const {}"
            holders = self._holders(macro, {each.member for each in members})
            use.types, use.is_record = [form.format(each) for each in holders], True
            use.is_passed_blindly = True
        elif pointers and not passed and is_reserved(pointers[0]):
            use.is_passed_blindly = True  # The cast shows the inside of some public type.
        elif passed or pointers:
            use.types = [passed or pointers[0]]
        is_tested = any(not _TESTS.isdisjoint((each.before[-1], each.after[0])) for each in seen)
        use.is_followed = bool(members or (pointers and not passed)) and not is_tested
        use.is_integer = all(map(self._is_integer, casts))

    def _cast(self, mention: _Mention) -> list[str]:
        """The type that it is cast to."""
        if mention.before[-1] != ")" or mention.after[0] in ("->", ".", "[", "("):
            return []
        start = len(mention.before) - mention.before[::-1].index("(")
        cast = mention.before[start:-1]
        return cast if ")" not in cast and _is_type(self._context, cast) else []

    def _kind(self, cast: list[str]) -> int:
        entries = (e for word in cast[-1:] for e in self._context.index.named(word))
        return next((entry.cursor.type().canonical().kind for entry in entries), TypeKind.INVALID)

    def _is_pointer(self, cast: list[str]) -> bool:
        return "*" in cast or self._kind(cast) == TypeKind.POINTER

    def _is_integer(self, cast: list[str]) -> bool:
        kind = self._kind(cast)
        return bool(cast) and (cast[-1] in _INTEGER_WORDS or kind in SIGNED or kind in UNSIGNED)

    def _holders(self, macro: Definition, members: set[str | None]) -> list[str]:
        """The records with all these members, from as near to the macro as there are any."""
        files = self._context.files
        first, *others = (self._by_member.get(each or "", {}) for each in members)
        found = {key: first[key] for key in first if all(key in each for each in others)}
        beside = [key for key in found if files.of(found[key]) is files.of(macro.cursor)]
        return beside or [key for key in found if files.of(found[key]).own] or list(found)

    @cached_property
    def _by_member(self) -> dict[str, dict[str, Cursor]]:
        found: dict[str, dict[str, Cursor]] = defaultdict(dict)
        for spelling, cursor in defined_records(self._context):
            methods = (each.name() for each in cursor.children() if each.kind == Kind.METHOD)
            for name in (*_field_names(cursor.type()), *methods):
                found[name][spelling] = cursor
        return found


def defined_records(context: Context) -> Iterator[tuple[str, Cursor]]:
    """Those at namespace scope that generated code can name, with their spellings."""
    for entry in context.index.entries:
        if entry.cursor.kind in RECORDS and entry.cursor.has("isCursorDefinition"):
            if entry.cursor.has("Cursor_isAnonymous") or is_standard(entry.parent):
                continue
            tag = context.names.tag(entry.cursor)
            if not tag.problem:
                yield tag.spelling, entry.cursor


def _field_names(type: CType) -> Iterator[str]:
    for each in type.fields():
        if each.name().isidentifier():
            yield each.name()
        else:
            yield from _field_names(each.type().canonical())


def _mentions(tokens: list[str], argument: str) -> Iterator[_Mention]:
    for position in (position for position, token in enumerate(tokens) if token == argument):
        start, end = position, position + 1
        while tokens[start - 1 : start] == ["("] and tokens[end : end + 1] == [")"]:
            if start > 1 and is_name(tokens[start - 2]) and tokens[start - 2] not in _INSPECTS:
                break
            start, end = start - 1, end + 1
        yield _Mention(
            ["(", "(", *tokens[max(start - 12, 0) : start]], [*tokens[end : end + 2], "", ""]
        )


def _needs_the_expression(mention: _Mention) -> bool:
    """Whether the macro measures, assigns or takes the address of the argument itself."""
    *_, earlier, before = mention.before
    after = mention.after[0]
    if before in _INSPECTS or after in _WRITES:
        return True
    takes_place = before in ("++", "--") or (before == "&" and earlier in ("(", ","))
    return takes_place and after not in ("->", "[")


def _arguments(context: Context, tokens: list[str]) -> Iterator[tuple[list[str], CType | None]]:
    """Each argument of each call, with the type that it takes, if known."""
    for position, token in enumerate(tokens[:-1]):
        if tokens[position + 1] != "(" or not is_name(token):
            continue
        if token in TYPE_WORDS or token.startswith("__builtin_") or _is_type(context, [token]):
            continue
        arguments = split_at_commas(tokens[position + 2 : closing(tokens, position + 1)])
        is_member = position and tokens[position - 1] in (".", "->")
        expected = [] if is_member else _parameter_types(context, token, len(arguments))
        for argument, type in zip_longest(arguments, expected):
            yield without_parentheses(argument), type


def _argument_uses(context: Context, tokens: list[str], type: CType) -> Iterator[tuple[str, str]]:
    spelling = spell(type) if context.is_cpp else type.spelling()
    canonical = type.canonical()
    while tokens[:1] == ["("] and _is_type(context, cast := tokens[1 : closing(tokens, 0)]):
        tokens = without_parentheses(tokens[len(cast) + 2 :])
        # `(char *)` is the old way to pass any pointer as `void *`.
        takes_anything = canonical.kind == TypeKind.POINTER and (
            canonical.pointee().kind == TypeKind.VOID
        )
        if not (takes_anything and cast == ["char", "*"]):
            spelling = " ".join(cast)
    if len(tokens) == 1 and tokens[0].startswith(PLACEHOLDER):
        yield tokens[0], spelling
    elif any(canonical.kind in kinds for kinds in (SIGNED, UNSIGNED, FLOATING)):
        operands = [token for token in tokens if token not in _ARITHMETIC]
        dereferences = any(
            token == "*" and before in _ARITHMETIC - {")"}
            for before, token in zip(["(", *tokens], tokens, strict=False)
        )
        if not dereferences and all(t.startswith(PLACEHOLDER) or t[0].isdigit() for t in operands):
            yield from ((token, spelling) for token in operands if token.startswith(PLACEHOLDER))


def _is_type(context: Context, tokens: list[str]) -> bool:
    if not tokens or any(token.startswith(PLACEHOLDER) for token in tokens):
        return False
    kinds = {entry.cursor.kind for entry in context.index.named(tokens[0])}
    is_tag = context.is_cpp and bool(kinds & TAGS)
    return tokens[0] in TYPE_WORDS or bool(kinds & ALIASES) or is_tag


def _parameter_types(context: Context, name: str, count: int) -> list[CType]:
    """Those of the one function, or pointer to a function, that takes this many arguments."""
    found: dict[int, list[CType]] = {}
    for entry in context.index.named(name):
        cursor = entry.cursor
        type = cursor.type().canonical()
        if cursor.kind == Kind.FUNCTION:
            types = [parameter.type() for parameter in cursor.parameters()]
        elif cursor.kind == Kind.VARIABLE and type.kind == TypeKind.POINTER:
            type = type.pointee()
            types = type.parameters()
        else:
            continue
        if len(types) == count or (len(types) < count and type.is_variadic()):
            found[type.id] = types
    return next(iter(found.values())) if len(found) == 1 else []
