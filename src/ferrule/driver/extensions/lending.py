"""Lets a module's extensions, and its heirs, use its copy of what the headers define.

A private variable that the module has is *lent*: exported under a second name. One that only some
extensions have is *united*: renamed, so that the dynamic loader gives them all the same. Both names
belong to one build, so the module of an edited header starts afresh.
"""

import os
import pickle
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from ...emit import Source
from ...plan import Failure, Plan
from ..cache import Build, digest_of
from ..linux import elf
from ..linux.libraries import Library
from ..linux.object_file import ObjectFile
from ..linux.symbols import SHARED_PREFIX, exported_symbols
from ..linux.variables import UNNAMED, Variable, functions_pointed_to, variables_of
from ..toolchain.compiling import Compilation
from .recipe import Recipe

_NEVER_INLINE = re.compile(r"\[\w|\(anonymous union")
"""How the parser names a structured binding, and a union whose members are variables."""
_GLOBAL_UNION = re.compile(rb"static\s+union\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*;")
"""Outside all namespaces, the parser does not list such a union."""
_EVERYWHERE = {"std", "__gnu_cxx", "operator", "const", "volatile", "true", "false", "decltype"}
_EVERYWHERE |= {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float"}
_EVERYWHERE |= {"double", "wchar_t", "char8_t", "char16_t", "char32_t", "__int128", "nullptr"}
_EVERYWHERE |= {"noexcept", "auto", "_Complex", "__vector"}


class Names:
    """The symbols under which the pieces of the module `host` find each other's variables."""

    def __init__(self, host: Build, ancestors: Sequence[Build]) -> None:
        self._host = host
        self._ancestors = [each for each in ancestors if os.path.exists(each.recipe_file)]
        self.has_ancestors = bool(self._ancestors)
        """Some that may have extensions."""

    def lent(self, identity: object) -> str:
        return _symbol(self._host, identity)

    def unite(self, file: ObjectFile, variable: Variable) -> str:
        """Gives the new name."""
        name = _symbol(self.home(variable), ("united", variable.identity))
        file.rename(variable.index, name)
        file.make_unique(variable.index)
        return name

    def unite_function(self, file: ObjectFile, index: int) -> None:
        file.rename(index, _symbol(self._host, ("united", file.symbols[index].name)))
        file.make_unique(index)

    def home(self, variable: Variable) -> Build:
        """The oldest module whose headers could have given rise to it."""
        names = [name.split("::") for name in variable.mentioned]
        for ancestor, recipe in self._recipes if UNNAMED not in variable.symbol else ():
            if all(_is_among(parts, recipe.declared) for parts in names):
                return ancestor
        return self._host

    @property
    def indirect(self) -> set[str]:
        """As in the recipes of the ancestors."""
        return {name for _, recipe in self._recipes for name in recipe.indirect}

    @cached_property
    def _recipes(self) -> list[tuple[Build, Recipe]]:
        ancestors = sorted(self._ancestors, key=lambda each: len(each.ancestors))
        return [(each, pickle.loads(Path(each.recipe_file).read_bytes())) for each in ancestors]


def _symbol(owner: Build, identity: object) -> str:
    return SHARED_PREFIX + digest_of((os.path.basename(owner.module_file), identity))


def _is_among(parts: list[str], declared: Collection[str]) -> bool:
    starts = ("::".join(parts[: count + 1]) for count in range(len(parts)))
    return parts[0] in _EVERYWHERE or "operator" in parts or any(s in declared for s in starts)


def fragments_in(file: ObjectFile) -> dict[str, int]:
    """Those that have been retired are weak."""
    return {
        symbol.name: index
        for index, symbol in enumerate(file.symbols)
        if symbol.name.startswith("ferrule_") and symbol.section and symbol.binding == elf.GLOBAL
    }


def link_instead(compilation: Compilation, copies: dict[Path, Path]) -> None:
    compilation.origins = {copies.get(p, p): origin for p, origin in compilation.origins.items()}


class Lender:
    """Edits the object files of a module from `load` before each link."""

    def __init__(
        self, compilation: Compilation, built: Build, parents: Sequence[Build], *, portable: bool
    ) -> None:
        self._portable = portable
        self._compilation = compilation
        self._built = built
        self._ancestors = [each for parent in parents for each in (parent, *parent.ancestors)]
        self._names = Names(built, self._ancestors)
        self.must_be_complete = False
        """It has something that a wrapper could not use from an extension."""

    def __call__(self, plan: Plan, sources: Sequence[Source]) -> dict[str, Failure]:
        compilation = self._compilation
        lends = plan.has_templates or not plan.is_complete
        if self._portable or plan.api.language != "c++" or not (lends or self._names.has_ancestors):
            return {}
        files = map(ObjectFile, (p for p in compilation.origins if p not in compilation.tables))
        variables = {file: variables_of(file) for file in files}
        if lends:
            self._lend(variables)
            self.must_be_complete |= any(map(_NEVER_INLINE.search, plan.api.declared))
            self.must_be_complete |= not plan.is_complete and any(map(_has_union, plan.api.files))
        if self._names.has_ancestors:
            self._join_ancestors(variables, {s.symbol for each in sources for s in each.fragments})
        link_instead(compilation, {file.path: file.save() for file in variables})
        return {}

    def _lend(self, variables: dict[ObjectFile, list[Variable]]) -> None:
        code = [file for file in variables if file.path in self._compilation.code_files]
        # The linker keeps the first of several hidden ones.
        places: dict[object, tuple[ObjectFile, int]] = {}
        for file, found in variables.items():
            for each in found:
                if each.is_private and file.symbols[each.index].binding != elf.LOCAL:
                    places.setdefault(each.identity, (file, each.index))
            for index, symbol in enumerate(file.symbols if file not in code else ()):
                if symbol.section > 0 and symbol.binding != elf.LOCAL and file.is_hidden(index):
                    places.setdefault(symbol.name, (file, index))
                    # The runtime looks a function up by its own name before it asks for a wrapper.
                    self.must_be_complete |= symbol.binding == elf.GLOBAL
            for name, index in functions_pointed_to(file).items():
                places.setdefault(name, (file, index))
        for file, each in _live_copies({file: variables[file] for file in code}):
            places.setdefault(each.identity, (file, each.index))
            # It would go by another name in an extension.
            self.must_be_complete |= each.is_writable and "$_" in each.name
        for identity, (file, index) in places.items():
            file.export_as(index, self._names.lent(identity))
        self.must_be_complete |= any(_constructs_per_thread(each, variables[each]) for each in code)

    def _join_ancestors(
        self, variables: dict[ObjectFile, list[Variable]], checked: Collection[str | None]
    ) -> None:
        """An inline variable of an ancestor's headers may be in an extension of that ancestor."""
        everything = [each for found in variables.values() for each in found]
        fixed = {each.symbol for each in everything if each.is_private or not each.is_vague}
        if not (free := {each.symbol for each in everything} - fixed - {*checked}):
            return
        modules = [Library.at(each.module_file) for each in self._ancestors]
        free -= exported_symbols([*modules, *self._compilation.settings.libraries])
        free -= self._names.indirect
        renamed = {
            each.symbol: self._names.unite(file, each)
            for file, found in variables.items()
            for each in found
            if each.symbol in free and self._names.home(each) is not self._built
        }
        for file in variables:
            for index, symbol in enumerate(file.symbols):
                if not symbol.section and symbol.name in renamed:
                    file.rename(index, renamed[symbol.name])


def _live_copies(variables: dict[ObjectFile, list[Variable]]) -> list[tuple[ObjectFile, Variable]]:
    """Each code file may have a copy of a `static`. The one that its fragments use comes first."""
    copies = [
        (file, each)
        for file, found in variables.items()
        for each in found
        if file.symbols[each.index].binding == elf.LOCAL
    ]
    if len({each.identity for _, each in copies}) == len(copies):
        return copies
    sections = {
        file: {file.symbols[index].section for index in file.reach(fragments_in(file).values())}
        for file in variables
    }
    live = [(f, each) for f, each in copies if f.symbols[each.index].section in sections[f]]
    # One that no fragment uses may have been initialised to point to one that some do.
    busy = {file for file, each in live if each.is_writable}
    return live + sorted(copies, key=lambda copy: copy[0] not in busy)


def _has_union(header: str) -> bool:
    try:
        return bool(_GLOBAL_UNION.search(Path(header).read_bytes()))
    except OSError:
        return False


def _constructs_per_thread(file: ObjectFile, variables: Iterable[Variable]) -> bool:
    """Such variables are constructed together, under one flag that cannot be shared."""
    return any(symbol.name == "__tls_guard" for symbol in file.symbols) and any(
        each.is_per_thread and not (each.is_vague or each.is_in_function) for each in variables
    )
