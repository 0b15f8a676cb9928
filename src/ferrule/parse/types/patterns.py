"""Finds the classes that a rule's type, such as `lib::Maybe<T>`, stands for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...model import Fit, TemplateArgument, Type
from ...rules import Array, Convert
from ..clang.kinds import ALIASES, RECORDS, TAGS, Kind, TypeKind
from ..clang.libclang import CType, Cursor
from ..clang.tokens import TYPE_WORDS
from ..context import Context
from .in_rules import typedef_probe
from .naming import join
from .spelling import spell, spell_argument, split_arguments, split_list, template_parameters

_LETTER = re.compile(r"(?<![\w:])[A-Z][\d_]?(?![\w:])")
_BARE_NAME = re.compile(r"(?<![\w.:\"])(?<!->)(?!self\b|[A-Z][\d_]?\b)[A-Za-z_]\w*(?![\w(<:\"])")
_Bindings = dict[str, TemplateArgument]


@dataclass(frozen=True)
class _Pattern:
    """A letter, a template with its arguments, or else a type or a value with no letter in it."""

    text: str
    const: bool = False
    is_letter: bool = False
    arguments: tuple["_Pattern", ...] = ()

    def leaves(self) -> Iterator[str]:
        if not self.is_letter and not self.arguments:
            yield self.text
        for each in self.arguments:
            yield from each.leaves()


class Patterns:
    def __init__(self, context: Context) -> None:
        self._context = context
        rules = [each for each in context.request.rules if isinstance(each, Convert | Array)]
        self._patterns = {rule: self._read(rule.type) for rule in rules if context.is_cpp}
        self._meanings = self._resolve({t for p in self._patterns.values() for t in p.leaves()})
        self._seen: set[str] = set()
        self.fits: dict[str, tuple[Fit, ...]] = {}
        self.unshared: set[str] = set()
        """The arrays whose views a change could leave without memory."""

    def names(self, cursor: Cursor) -> bool:
        return bool(self._matches(cursor))

    def may_read_fields(self, cursor: Cursor) -> bool:
        """Whether the class's rule has a name with no `self.`, which only its fields explain."""
        for rule, _ in self._matches(cursor):
            texts = (
                [rule.get] if isinstance(rule, Convert) else [rule.data, rule.shape, rule.strides]
            )
            if {*_BARE_NAME.findall(" ".join(map(_as_text, texts)))} - TYPE_WORDS:
                return True
        return False

    def known(self) -> frozenset[str]:
        """The rules' types that exist, whether or not the library uses an instance."""
        if not self._patterns:
            return frozenset()
        templates = {
            join(self._context.names.without_inline(entry.parent), entry.name)
            for entry in self._context.index.entries
            if entry.cursor.kind == Kind.CLASS_TEMPLATE
        }
        return frozenset(
            rule.type
            for rule, each in self._patterns.items()
            if each.text in (templates if each.arguments else self._meanings)
            or (each.arguments and each.text.startswith("std::"))  # which the index leaves out
        )

    def advance(self, keys: list[str]) -> list[Type]:
        """Fit the records that are new, and give the types that those are converted through."""
        tags = self._context.types.tags
        fresh = [key for key in keys if key not in self._seen] if self._patterns else []
        self._seen.update(fresh)
        found = [(key, *match) for key in fresh for match in self._matches(tags[key])]
        asked = [(rule.via, bound) for _, rule, bound in found if isinstance(rule, Convert)]
        probes = [_via_probe(*each, number) for number, each in enumerate(asked)]
        answers = iter(self._context.frontend.probe(probes))
        vias = []
        for key, rule, bound in found:
            fit = Fit(type(rule).__name__, rule.type, tuple(bound.values()))
            if isinstance(rule, Convert):
                answer = next(answers)
                if not answer.error and answer.cursors:
                    vias.append(self._context.types.convert(answer.cursors[-1].underlying()))
                    fit = replace(fit, via=vias[-1])
            elif not rule.shared:
                self.unshared.add(key)
            self.fits[key] = (*self.fits.get(key, ()), fit)
        return vias

    def _matches(self, cursor: Cursor) -> list[tuple[Convert | Array, _Bindings]]:
        """Of each kind of rule, the first that fits."""
        found: dict[type, tuple[Convert | Array, _Bindings]] = {}
        if self._patterns and cursor.kind in RECORDS:
            given = cursor.type().canonical()
            key = self._context.names.tag(cursor).key
            for rule, pattern in self._patterns.items():
                bound: _Bindings = {}
                if (
                    self._fits_template(pattern, given, bound)
                    if pattern.arguments
                    else self._meanings.get(pattern.text, ("", ""))[1] == key
                ):
                    found.setdefault(type(rule), (rule, bound))
        return list(found.values())

    def _read(self, text: str) -> _Pattern:
        text = text.strip()
        if all(map(self._is_type, _LETTER.findall(text))):
            return _Pattern(text)
        bare = re.sub(r"^const\s+|\s+const$", "", text)
        if _LETTER.fullmatch(bare):
            return _Pattern(bare, bare != text, is_letter=True)
        name, arguments = split_arguments(bare)
        inner = tuple(map(self._read, split_list(arguments[1:-1])))
        return _Pattern(name.removeprefix("::"), bare != text, arguments=inner)

    def _is_type(self, name: str) -> bool:
        return any(each.cursor.kind in TAGS | ALIASES for each in self._context.index.named(name))

    def _resolve(self, texts: set[str]) -> dict[str, tuple[str | int, str]]:
        """What each text spells or equals, and its key if it is a class."""
        probes = []
        for number, text in enumerate(ordered := sorted(texts)):
            as_type = typedef_probe(text, number)
            probes += [as_type, as_type and f"const long long ferrule_v{number} = (long)({text});"]
        answers = self._context.frontend.probe(probes)
        found: dict[str, tuple[str | int, str]] = {}
        for text, type, value in zip(ordered, answers[::2], answers[1::2], strict=True):
            if type.cursors and not type.error:
                named = type.cursors[-1].underlying().canonical()
                is_class = named.kind == TypeKind.RECORD
                key = self._context.names.tag(named.declaration()).key if is_class else ""
                found[text] = spell(named), key
            elif value.cursors and isinstance(equal := value.cursors[-1].evaluate(), int):
                found[text] = equal, ""
        return found

    def _fits_template(self, pattern: _Pattern, type: CType, bound: _Bindings) -> bool:
        """Arguments that the pattern leaves out, at its end, may be anything."""
        if type.kind != TypeKind.RECORD:
            return False
        names, cursor = self._context.names, type.declaration()
        tag = names.tag(cursor)
        if not pattern.text.endswith(tag.name) or pattern.text not in (
            join(names.without_inline(tag.parent), tag.name),
            join(tag.parent, tag.name),
        ):
            return False
        given = type.template_arguments()
        return len(given) >= len(pattern.arguments) and all(
            self._fits_value(each, cursor, position, bound)
            if given[position].kind == TypeKind.INVALID
            else self._fits_type(each, given[position].canonical(), bound)
            for position, each in enumerate(pattern.arguments)
        )

    def _fits_type(self, pattern: _Pattern, type: CType, bound: _Bindings) -> bool:
        if pattern.arguments:
            return pattern.const == type.is_const() and self._fits_template(pattern, type, bound)
        if not pattern.is_letter:
            return self._meanings.get(pattern.text, ("",))[0] == spell(type)
        own = TemplateArgument(pattern.text, spell(type.unqualified() if pattern.const else type))
        return (type.is_const() or not pattern.const) and bound.setdefault(own.name, own) == own

    def _fits_value(self, pattern: _Pattern, owner: Cursor, place: int, bound: _Bindings) -> bool:
        value = owner.template_argument(place)
        if not isinstance(value, int) or pattern.arguments:
            return False
        if not pattern.is_letter:
            return self._meanings.get(pattern.text, ("",))[0] == value
        template = owner.template()
        if template is not None and template.kind == Kind.PARTIAL_SPECIALIZATION:
            template = template.template()
        parameters = template_parameters(template)[place:] if template else []
        text = parameters and spell_argument(owner, place, parameters[0])
        own = TemplateArgument(pattern.text, text or str(value), is_type=False)
        return bound.setdefault(own.name, own) == own


def _as_text(expression: str | Sequence[str | int] | None) -> str:
    return expression if isinstance(expression, str) else " ".join(map(str, expression or ()))


def _via_probe(via: str, bound: _Bindings, number: int) -> str:
    if not typedef_probe(via, number):
        return ""
    letters = " ".join(each.declaration for each in bound.values())
    scope = f"struct ferrule_in_{number} {{ {letters} using type = {' '.join(via.split())}; }};"
    return f"{scope} typedef ferrule_in_{number}::type ferrule_via_{number};"
