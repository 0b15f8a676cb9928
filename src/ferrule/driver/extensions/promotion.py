"""Edits preprocessed C++ so that a header's private variables are reached through the linker.

Code finds a `static` or hidden variable at a fixed distance from itself, so it can only use a copy
in its own file. An `inline` one can lie anywhere. The object file shows whether an edit has worked.
"""

import re
from collections.abc import Collection, Iterator

from ..linux.variables import TYPE, UNNAMED, Variable

FRAGMENTS = "<fragments>"
"""The name that a `#line` must give to the code that follows the headers."""

_Edit = tuple[int, int, str]

_NO_CODE = re.compile(
    r'^[ \t]*#.*|\b(?:u8|[uUL])?R"([^(\s]*)\((?s:.*?)\)\1"|"(?:\\.|[^"\\\n])*"'
    r"|\b\d[\w.]*'[\w.']*|'(?:\\.|[^'\\\n])+'",
    re.MULTILINE,
)
_ESCAPED_LETTER = re.compile(rf"{_NO_CODE.pattern}|\\U(?P<code>[0-9a-f]{{8}})", re.MULTILINE)
"""gcc writes a letter that is not ASCII like this, in the name of a variable."""
_FILE = re.compile(r'^# \d+ "(.*)".*$', re.MULTILINE)
_VISIBILITY = re.compile(r'(visibility(?:__)?\s*(?:push\s*)?\(\s*"?)(?:hidden|protected|internal)')
_ATTRIBUTE = r"\[\[.*?\]\]|(?:__attribute__|alignas)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_ATTRIBUTES = re.compile(_ATTRIBUTE, re.DOTALL)
_OPENS_SCOPE = re.compile(r'\s*(?:(?:inline\s+)?namespace\b([\w:\s]*)|extern\s*"\s*"\s*)')
_OPENS_CLASS = re.compile(r"\b(?:struct|class|union|enum)\b[^()]*$")
_STARTS_ANEW = re.compile(r"\s*(?:[\w}]|::|\[\[|$)")
_UNNAMED_TYPE = re.compile(r"\b(?:struct|class|union|enum)(?=\s*(?:\{|:[^:]))")
_BEFORE_SPECIFIERS = re.compile(rf'(?:\s|__extension__|extern\s*"\s*"|{_ATTRIBUTE})*', re.DOTALL)
_INLINE = re.compile(r"\b(?:inline|__inline|__inline__)\b")
_NEVER_INLINE = re.compile(
    r"\b(?:typedef|using|static_assert|concept)\b|^\s*template\s+\w|\bauto[\s&]*\[\s*\w"
)


def promote(text: str, variables: Collection[Variable], *, is_clang: bool) -> str:
    """Gives these variables vague linkage, and makes all that the library hides visible."""
    text = _ESCAPED_LETTER.sub(_unescape, "".join(_revealed(text)))
    code = _NO_CODE.sub(_blank, text)
    # A template's argument may be a lambda or a class in some function.
    wanted = {
        name: "function" if f"{name.rpartition('::')[2]}(" in each.name else "mentioned"
        for each in variables
        for name in each.mentioned
    }
    for each in variables:
        if each.role != TYPE:
            is_function = each.is_in_function and not each.name.startswith(
                f"{each.declaration}::{{"
            )
            wanted[each.declaration] = "function" if is_function else "variable"
    words = {name.rpartition("::")[2] for name in wanted}
    edits: list[_Edit] = []
    for scope, start, end in _declarations(code, edits):
        if scope[:1] != ["std"] and any(code.find(word, start, end) >= 0 for word in words):
            outline = _outline(code[start:end])
            kinds = {kind for name, kind in wanted.items() if _declares(outline, scope, name)}
            found = _inlining(outline, kinds, start, is_clang)
            edits += [(start + first, start + last, new) for first, last, new in found]
    parts, done = [], 0
    for first, last, new in sorted(edits):
        parts += [text[done:first], new]
        done = last
    return "".join([*parts, text[done:]])


def _revealed(text: str) -> Iterator[str]:
    """What Ferrule's own code hides stays hidden. It follows the library's, or is in its files."""
    is_ours = False
    for part in re.split(r'(?m)^(?=# \d+ ")', text):
        if marker := _FILE.match(part):
            is_ours = "/ferrule/runtime/include/" in marker[1] or marker[1] == FRAGMENTS
        yield part if is_ours else _VISIBILITY.sub(r"\1default", part)


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match["code"], 16)) if match["code"] else match[0]


def _blank(match: re.Match[str]) -> str:
    size = len(match[0])
    return f'"{" " * (size - 2)}"' if match[0][0] == '"' else " " * size


def _declarations(code: str, edits: list[_Edit]) -> Iterator[tuple[list[str], int, int]]:
    """Each one outside all classes and functions, with its namespace, its start and its end.

    Adds the edits that give the unnamed namespaces a name.
    """
    scopes: list[list[str]] = [[]]
    start = depth = opened = 0
    for mark in re.finditer("[{};]", code):
        here, end = mark.span()
        if mark[0] == "{":
            if not depth and (scope := _scope_opened(code[start:here])) is not None:
                if scope == [UNNAMED]:
                    naming = f" {UNNAMED} {{}} using namespace {UNNAMED}; namespace {UNNAMED} "
                    edits.append((here, here, naming))
                scopes.append(scopes[-1] + scope)
                start = end
            else:
                opened = opened if depth else here
                depth += 1
        elif mark[0] == "}" and not depth:
            del scopes[max(1, len(scopes) - 1) :]
            start = end
        else:
            depth -= mark[0] == "}"
            if not depth and (mark[0] == ";" or _ends_function(code, start, opened, end)):
                yield scopes[-1], start, end
                start = end


def _scope_opened(head: str) -> list[str] | None:
    if "namespace" not in head and "extern" not in head:
        return None
    if not (found := _OPENS_SCOPE.fullmatch(_ATTRIBUTES.sub(" ", head))):
        return None
    if found[1] is None:
        return []
    return [name for name in re.findall(r"\w+", found[1]) if name != "inline"] or [UNNAMED]


def _ends_function(code: str, start: int, opened: int, end: int) -> bool:
    if not _STARTS_ANEW.match(code, end):
        return False
    return not _OPENS_CLASS.search(_ATTRIBUTES.sub(" ", code[start:opened]))


def _outline(declaration: str) -> str:
    """With blanks for a template's parameters and for what brackets hold, but for `(*name)`."""
    kept, depth, angles = list(declaration), 0, 0
    first = 0
    for mark in re.finditer(r"[(){}<>]", declaration):
        sign, here = mark[0], mark.start()
        if sign in "({":
            first = first if depth or angles else here + 1
            depth += 1
        elif sign in ")}":
            depth -= 1
            is_pointer = sign == ")" and re.match(
                r"\s*(?:[\w\s]+::\s*)*[*&]", declaration[first:here]
            )
            if not (depth or angles or is_pointer):
                kept[first:here] = " " * (here - first)
        elif not depth and sign == "<":
            if angles:
                angles += 1
            elif word := re.search(r"\btemplate\s*$", declaration[max(0, here - 200) : here]):
                first, angles = here - len(word[0]), 1
        elif not depth and angles and not (angles := angles - 1):
            kept[first : here + 1] = " " * (here + 1 - first)
    return "".join(kept)


def _declares(outline: str, scope: list[str], name: str) -> bool:
    *outer, last = name.split("::")
    if outer[: len(scope)] != scope:
        return False
    before = r"::\s*~?" if len(outer) > len(scope) else r"(?<![\w:.])"
    after = r"\b" if last == "operator" else r"\s*(?:[(\[=;,{)<]|__attribute__|(?:__)?asm)"
    return bool(re.search(before + re.escape(last) + after, outline))


def _inlining(outline: str, kinds: set[str], number: int, is_clang: bool) -> Iterator[_Edit]:
    """`number` is one that no other declaration has."""
    if not kinds or _NEVER_INLINE.search(outline):
        return
    inline = "" if _INLINE.search(outline) else " inline "
    start = len(outline) - len(outline.lstrip())
    if static := re.search(r"\bstatic\b", outline):
        # clang mangles a `static` function as C++ does, even inside `extern "C"`.
        if is_clang and "function" in kinds:
            yield 0, 0, ' extern "C++" '
        yield *static.span(), inline
    elif ("function" in kinds and "{" in outline) or ("variable" in kinds and _defines(outline)):
        prefix = _BEFORE_SPECIFIERS.match(outline)
        yield (start := prefix.end() if prefix else start), start, inline
    # A variable whose type has no linkage has none either.
    if "variable" in kinds and (unnamed := _UNNAMED_TYPE.search(outline)):
        yield unnamed.end(), unnamed.end(), f" FerruleUnnamed{number} "


def _defines(outline: str) -> bool:
    plain = _ATTRIBUTES.sub(" ", outline)
    return not re.search(r"\bextern\b", plain) or bool(re.search(r"[={]|\w\s*\(\s*\)\s*;", plain))
