"""Reads a compiler's command line, and says what each option in it is for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    INCLUDE_DIR = auto()
    FORCED_INCLUDE = auto()
    MACRO = auto()
    STANDARD = auto()
    DIALECT = auto()
    """Changes what a header declares, so the parser needs it too."""
    DIAGNOSTIC = auto()
    """Warnings and debugging, which change no meaning."""
    LIBRARY = auto()
    LIBRARY_DIR = auto()
    LINKER = auto()
    FILE = auto()
    """A word that is no option."""
    OTHER = auto()


_WITH_VALUE = {
    **dict.fromkeys(("-I", "-iquote", "-isystem", "-idirafter"), Role.INCLUDE_DIR),
    **dict.fromkeys(("-include", "-imacros"), Role.FORCED_INCLUDE),
    **dict.fromkeys(("-D", "-U"), Role.MACRO),
    **dict.fromkeys(("-std=", "--std="), Role.STANDARD),
    **dict.fromkeys(("-isysroot", "--sysroot=", "--sysroot", "-target"), Role.DIALECT),
    **dict.fromkeys(("-Xassembler", "-Xclang", "-Xpreprocessor", "-mllvm"), Role.OTHER),
    "-l": Role.LIBRARY,
    "-L": Role.LIBRARY_DIR,
    "-Xlinker": Role.LINKER,
}
_ALONE = {
    Role.LINKER: r"-Wl,.*|-fuse-ld=.*|-static-lib.*|-rdynamic",
    Role.DIAGNOSTIC: r"-[Wg].*",
    Role.DIALECT: r"-ansi|-pthread|-O[0-3sgz]?|-Ofast|--target=.*|-m.*"
    r"|-f(?:no-)?(?:(?:un)?signed-char|short-enums|short-wchar|exceptions|rtti|char8_t|fast-math"
    r"|ms-extensions|gnu89-inline|pack-struct.*|PI[CE]|pi[ce]|operator-names|common"
    r"|template-depth=.*|constexpr-depth=.*|sized-deallocation|builtin)",
    Role.OTHER: r"-.*",
}


@dataclass(frozen=True)
class Option:
    role: Role
    name: str
    """Such as `-I`. All of an option that takes no value, and nothing of a `FILE`."""
    value: str = ""
    apart: bool = False
    """The value is a word of its own."""

    @property
    def words(self) -> list[str]:
        return [self.name, self.value] if self.apart else [self.name + self.value]


def read_options(words: Iterable[str]) -> Iterator[Option]:
    rest = iter(words)
    for word in rest:
        if name := next(filter(word.startswith, _WITH_VALUE), None):
            value = word[len(name) :]
            yield Option(_WITH_VALUE[name], name, value or next(rest, ""), apart=not value)
        elif role := next(
            (role for role, form in _ALONE.items() if re.fullmatch(form, word)), None
        ):
            yield Option(role, word)
        else:
            yield Option(Role.FILE, "", word)


def words_of(options: Iterable[Option], *roles: Role) -> list[str]:
    """The command line of the options that have one of these roles."""
    return [word for option in options if option.role in roles for word in option.words]
