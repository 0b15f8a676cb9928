"""Names in Python and in generated code."""

import keyword
import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from types import ModuleType

_WORD = re.compile(r"[A-Za-z0-9_]+")
_RESERVED_IN_ENUMS = re.compile(r"mro|_[^_](.*[^_])?_|__.+__")
_PYTHONS_OWN = frozenset(
    {*dir(ModuleType), *dir(type), *vars(ModuleType("m"))} - {"mro"}
    | {"__all__", "__debug__", "__del__", "__file__", "__getattr__", "__path__", "__slots__"}
)
"""Names that would change how a module or a class itself behaves."""


def python_name(name: str) -> str:
    name = name.replace("$", "_")
    return f"{name}_" if keyword.iskeyword(name) or name in _PYTHONS_OWN else name


def is_python_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def enumerator_names(names: Sequence[str]) -> list[str]:
    """As `python_name`, clear of each other and of those that the `enum` module keeps."""
    taken, chosen = set(names), []
    for name in names:
        escaped = f"{name}_" if _RESERVED_IN_ENUMS.fullmatch(name) else python_name(name)
        chosen.append(name if escaped == name else unique(escaped, taken))
        taken.add(chosen[-1])
    return chosen


def unique(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def parameter_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """System headers prefix parameters with `__`, which Python would mangle inside a class."""
    used = set(taken)
    chosen = []
    for position, name in enumerate(names, 1):
        plain = name.lstrip("_") if name.startswith("__") else name
        chosen.append(
            unique(python_name(plain if plain.isidentifier() else f"arg{position}"), used)
        )
        used.add(chosen[-1])
    return chosen


def instance_name(name: str, template_arguments: str) -> str:
    """`Box` and `<std::string, -3>` give `Box_string_minus3`."""
    text = re.sub(r"\w+::", "", template_arguments)
    text = text.replace("-", "minus").replace("*", " ptr").replace("&", " ref")
    text = re.sub(r"basic_string<char(, char_traits<char>, allocator<char> ?)?>", "string", text)
    return "_".join([name, *_WORD.findall(text)])


@lru_cache(1 << 15)  # Each round of a build plans the same declarations again.
def symbol(kind: str, key: str) -> str:
    """A C identifier that depends on nothing but its arguments, so it survives a new plan."""
    if _WORD.fullmatch(key):
        return f"ferrule_{kind}_{key}"
    readable = "_".join(_WORD.findall(key.partition("(")[0]))[-48:]
    digest = blake2b(key.encode(errors="surrogateescape"), digest_size=5).hexdigest()
    return f"ferrule_{kind}_{readable}_{digest}"


def split_qualified(name: str) -> tuple[str, str]:
    """The scope and the last part of `a::b<c::d>::e`."""
    depth = 0
    for index in range(len(name) - 1, 0, -1):
        depth += (name[index] in ">)") - (name[index] in "<(")
        if depth == 0 and name.startswith("::", index - 1):
            return name[: index - 1], name[index + 1 :]
    return "", name
