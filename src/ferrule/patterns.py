"""What a glob means, in rules and in a preset's `only`."""

import fnmatch
import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

_OPERATOR = r"operator(?:\s*(?:\*=?|->\*)|(?: new| delete)?\s*\[\]| [^?[]*[\w>] \*+)$"
_NATIVE_MARKS = re.compile(rf"{_OPERATOR}|<.*>")
_PART = r"[^\W\d][\w$]*(<[\w\s:,*&<>]*>)?"
_NAME = re.compile(rf"(::)?{_PART}(::{_PART})*")
_ANY_ARGUMENT = re.compile(r"[<,]\s*[*?]")


def listed(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def is_name(text: str) -> bool:
    """Whether it is a name, perhaps qualified, and not an expression."""
    return bool(_NAME.fullmatch(text))


def is_glob(pattern: str) -> bool:
    """`operator*` and `Box<char *>` are plain names, though `Box<*>` is a glob."""
    outside = _NATIVE_MARKS.sub("", pattern)
    return any(mark in outside for mark in "*?[") or bool(_ANY_ARGUMENT.search(pattern))


def widened(pattern: str) -> str:
    """For `only`, where binding more does no harm: `operator*` and `Box<f*>` become globs too."""
    is_doubtful = not is_glob(pattern) and ("*" in pattern or "?" in pattern)
    return f"[{pattern[0]}]{pattern[1:]}" if is_doubtful else pattern


def matcher(patterns: Iterable[str]) -> re.Pattern[str]:
    """Its `match` succeeds on a name that one of the patterns covers."""
    return _compiled(tuple(patterns))


def matches(patterns: str | Sequence[str], names: Collection[str]) -> bool:
    return any(map(matcher(listed(patterns)).match, names))


@lru_cache(maxsize=1024)
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    forms = [re.escape(each) + r"\Z" for each in patterns]
    forms += [fnmatch.translate(each) for each in patterns if is_glob(each)]
    return re.compile("|".join(forms) or "(?!)")
