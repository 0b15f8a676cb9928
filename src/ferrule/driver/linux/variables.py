"""The variables of an object file, by names that do not depend on their linkage."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from . import elf
from .object_file import ObjectFile
from .statics import NO_STATE, STANDARD
from .symbols import demangle, demangle_all

UNNAMED = "_GLOBAL__N_1"
"""How an unnamed namespace is mangled."""
GUARD, TEMPORARY, TYPE = "_ZGV", "_ZGR", "_ZTI"

_FUNCTION = 2
_MADE_UP = re.compile(r"DW\.ref\.|__odr_asan|_ZT[VSTC]|_Z.*ferrule_|_Z(GV)?Z?NK?7ferrule")
_LAMBDA_NUMBER = re.compile(r"(?<=\$_)\d+")
"""clang numbers the lambdas that have no linkage anew in each file."""
_DISCRIMINATOR = re.compile(r"_\d$|__\d+_$")
_ABI_TAG = re.compile(r"\[abi:\w+\]")
_QUALIFIED = re.compile(r"(?<![\w:{])(?!\d)\w+(?:::\w+)*")
_ARGUMENTS = re.compile(r"<[^<>]*>")


@dataclass(frozen=True)
class Variable:
    index: int
    symbol: str
    role: str
    """Empty, or what it is of the variable or type `name`: `GUARD`, `TEMPORARY` or `TYPE`."""
    name: str
    """As C++ spells it."""
    twin: str
    """Tells apart the namesakes in one function, and the temporaries of one reference."""
    is_private: bool
    """It is `static`, hidden or the like, so that no other file's can take its place."""
    is_vague: bool
    """Any number of files may define it, as with `inline`."""
    is_writable: bool
    is_per_thread: bool

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.role, self.name, self.twin

    @property
    def guarded(self) -> tuple[str, str, str]:
        """The identity of the variable that a guard is for."""
        return "", self.name, self.twin

    @property
    def is_in_function(self) -> bool:
        return self.symbol.startswith(f"{self.role or '_Z'}Z")

    @property
    def is_unguarded(self) -> bool:
        """If start-up code constructs it, that does not ask first whether it has been done."""
        return self.is_writable and not (self.is_vague or self.is_in_function or self.is_per_thread)

    @property
    def own_name(self) -> str:
        return self.role + self.name.rpartition("::")[2]

    @property
    def declaration(self) -> str:
        """The qualified name of the variable, or of the function that it stands in."""
        name = re.sub(r"\boperator\b.*", "operator(", self._plain)
        while name != (shorter := _ARGUMENTS.sub("", name)):
            name = shorter
        outermost, *inner = re.split(r"\(|::\{", name)
        # An `extern "C"` function is spelled without its parameters.
        return outermost.rpartition("::")[0] if self.is_in_function and not inner else outermost

    @property
    def mentioned(self) -> list[str]:
        """Every qualified name in its own, such as those of template arguments."""
        return _QUALIFIED.findall(self._plain)

    @property
    def _plain(self) -> str:
        return self.name.replace("(anonymous namespace)", UNNAMED)


def variables_of(file: ObjectFile) -> list[Variable]:
    """All but Ferrule's own, and those of the C++ library that may exist many times."""
    found = list(_candidates(file))
    spelled = demangle_all({subject for *_, subject, _ in found})
    return [
        Variable(
            index,
            symbol.name,
            role,
            _LAMBDA_NUMBER.sub("", _ABI_TAG.sub("", spelled[subject])).removeprefix(
                "typeinfo for "
            ),
            twin,
            is_private=symbol.binding == elf.LOCAL or file.is_hidden(index),
            is_vague=symbol.binding in (elf.WEAK, elf.UNIQUE),
            is_writable=file.is_writable(index),
            is_per_thread=symbol.kind == elf.THREAD_LOCAL,
        )
        for index, symbol, role, subject, twin in found
    ]


def functions_pointed_to(file: ObjectFile) -> dict[str, int]:
    """Those that the library's headers define. A program may compare their addresses."""
    return {
        symbol.name: index
        for index in sorted(file.pointed_to())
        if (symbol := file.symbols[index]).kind == _FUNCTION
        and symbol.section > 0
        and not (symbol.binding == elf.LOCAL or file.is_hidden(index))
        and not (STANDARD.match(symbol.name) or "ferrule" in symbol.name)
    }


def _candidates(file: ObjectFile) -> Iterator[tuple[int, elf.Symbol, str, str, str]]:
    for index, symbol in enumerate(file.symbols):
        if symbol.kind not in (elf.OBJECT, elf.THREAD_LOCAL) or symbol.section <= 0:
            continue
        name, twin = symbol.name, ""
        role = name[:4] if name.startswith((GUARD, TEMPORARY, TYPE)) else ""
        subject = name if role in ("", TYPE) else f"_Z{name[4:]}"
        if NO_STATE.match(name) or _MADE_UP.match(name):
            continue
        is_private = symbol.binding == elf.LOCAL or file.is_hidden(index)
        # Sanitizers and profilers count in variables of their own.
        if name.startswith("__") and symbol.binding == elf.LOCAL:
            continue
        # A library may specialise a template of the C++ library, and keep state there.
        if STANDARD.match(subject) and (is_private or role == TYPE or not file.is_writable(index)):
            continue
        # Other types are compared by name. A lambda's cannot be named by a `catch` or a cast.
        if role == TYPE and (UNNAMED not in name or name.startswith(("_ZTIZ", "_ZTISt"))):
            continue
        if role == TEMPORARY:
            subject, twin = _split_temporary(subject)
        elif subject.startswith("_ZZ") and (last := _DISCRIMINATOR.search(subject)):
            twin = last[0]
        yield index, symbol, role, subject, twin


def _split_temporary(subject: str) -> tuple[str, str]:
    """The reference, and what tells its temporaries apart: all but the first have a number."""
    reference = subject.removesuffix("_")
    # The digit may be the end of its name instead.
    if reference[-1].isdigit() and demangle(reference) == reference:
        reference = reference[:-1]
    return reference, subject[len(subject.rstrip("0123456789_")) :]
