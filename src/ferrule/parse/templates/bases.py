"""Writes probes for the base classes of an implicit instance, which libclang does not show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..clang.kinds import Kind
from ..clang.libclang import Cursor
from ..types.spelling import split_arguments, split_list, template_parameters

_PATTERNS = (Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION)
_SPECIFIER = re.compile(r"(virtual )?(?:(public|protected|private) )?(.*?)(\.\.\.)?", re.DOTALL)


@dataclass(frozen=True)
class Specifier:
    text: str
    virtual: bool
    public: bool
    pack: bool

    @property
    def parameter(self) -> str:
        """As a function's parameter, the one place where any type or pack can be listed."""
        is_qualified = "::" in split_arguments(self.text)[0]
        return f"{'typename ' * is_qualified}{self.text} *{'...' * self.pack}"


def specifiers(cursor: Cursor) -> list[Specifier]:
    kind = cursor.templated_kind() if cursor.kind in _PATTERNS else cursor.kind
    default = "private" if kind == Kind.CLASS else "public"
    matches = map(_SPECIFIER.fullmatch, split_list(_split_head(cursor)[1]))
    return [
        Specifier(match[3], bool(match[1]), (match[2] or default) == "public", bool(match[4]))
        for match in filter(None, matches)
    ]


def base_probes(
    instance: Cursor, pattern: Cursor, name: str, label: str
) -> Iterator[tuple[str, dict[str, bool]]]:
    """Ways to find the public bases, best first, for the scope that encloses the template.

    Each is source text, and for each typedef in it whose parameters point to bases, whether
    they are virtual. `name` is a typedef of the instance.
    """
    # A copy of the template's head binds its parameters to the instance's arguments.
    public = {f"{label}_{i}": each for i, each in enumerate(specifiers(pattern)) if each.public}
    declared, passed = [], []
    for position, parameter in enumerate(template_parameters(pattern)):
        text = parameter.printed().partition(" = ")[0]
        unnamed = "" if parameter.name() else f"ferrule_unnamed_{position}"
        declared.append(f"{text} {unnamed}")
        is_pack = re.search(r"\.\.\.\s*\w*$", text) is not None
        passed.append((parameter.name() or unnamed) + "..." * is_pack)
    arguments = f"<{', '.join(passed)}>"
    if pattern.kind == Kind.PARTIAL_SPECIALIZATION:
        arguments = split_arguments(_split_head(pattern)[0].removesuffix(" final"))[1]
    inner = " ".join(f"typedef void in_{key}({each.parameter});" for key, each in public.items())
    outer = " ".join(f"typedef {label}<{name}>::in_{key} {key};" for key in public)
    yield (
        f"template <class, class = void> struct {label}; template <{', '.join(declared)}> "
        f"struct {label}<{pattern.name()}{arguments}> {{ {inner} }}; {outer}",
        {key: each.virtual for key, each in public.items()},
    )
    # That fails when the bases use an enclosing template's parameters. clang can print them
    # with everything substituted, though without the arguments' namespaces.
    public = {f"{label}_as_{i}": each for i, each in enumerate(specifiers(instance)) if each.public}
    yield (
        " ".join(f"typedef void {key}({each.parameter});" for key, each in public.items()),
        {key: each.virtual for key, each in public.items()},
    )


def _split_head(cursor: Cursor) -> tuple[str, str]:
    """A class's head, before and after the colon of its base clause."""
    head = cursor.printed().rpartition("{")[0].replace("(anonymous namespace)::", "").strip()
    depth = 0
    for match in re.finditer(r"->| [<>]=? | << | >> | : |[<>()]", head):
        if match[0] == " : " and depth == 0:
            return head[: match.start()], head[match.end() :]
        depth += (match[0] in ("<", "(")) - (match[0] in (">", ")"))
    return head, ""
