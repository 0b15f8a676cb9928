"""Links a module so that no absent symbol can stop its import or crash a call."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...emit import FragmentSpan
from ...errors import BuildError
from ...plan import Failure
from ..built_in import is_built_in
from ..cache import ON_LOADER_PATH, Build
from ..process import Result
from ..ship.portable import relative_run_paths
from ..toolchain.compiling import Compilation
from .libraries import Library
from .linker import files_read, link_error, refused_symbols, run_linker
from .reach import ReferenceGraph
from .symbols import (
    demangle,
    demangle_all,
    hidden_symbols,
    marker_flags,
    settle_symbols,
    unresolved_symbols,
    weaken_references,
)


@dataclass(frozen=True)
class Linked:
    inputs: Collection[str]
    """As a `Manifest` lists them."""
    absent: Collection[str]
    failures: dict[str, Failure] = field(default_factory=dict)
    """Fragments that must go, after which the module is linked again."""


def link_module(
    compilation: Compilation,
    fragments: Sequence[FragmentSpan],
    built: Build,
    parents: Sequence[Build],
    *,
    portable: bool,
) -> Linked:
    """A `portable` module names no folder of this machine."""
    settings, output = compilation.settings, Path(built.module_file)
    objects = list(compilation.origins)
    # Parents come first, so that what their sources and archives define exists once.
    # A built-in preset is made anew where a wheel is installed, so a wheel cannot link to it.
    linked = [parent for parent in parents if not (portable and is_built_in(parent.name))]
    libraries = [*(Library.at(parent.module_file) for parent in linked), *settings.libraries]
    folders = [os.path.dirname(each.path) for each in libraries if each.is_shared]
    folders = list(dict.fromkeys([*folders, *settings.library_dirs]))
    folders = [
        each for each in folders if os.path.realpath(each) not in settings.system_library_dirs
    ]

    def link(flags: Sequence[str] = (), *, final: bool = False) -> Result:
        return run_linker(
            [*compilation.linker.command, *settings.compiler_flags],
            objects,
            libraries,
            output,
            flags=[*settings.linker_flags, *flags],
            run_paths=relative_run_paths(folders, built.name) if portable else folders,
            portable=portable and final,
        )

    result = link()
    if refused := refused_symbols(result):
        weaken_references(objects, refused)
        result = link()
    if result.status:
        raise link_error(result, compilation.origins)
    checked = {span.symbol for span in fragments if span.symbol}
    # A wheel's module has no run path to its own parents.
    ancestors = [folder for parent in parents for folder in parent.ancestor_folders]
    absent, loaded = unresolved_symbols(output, [*folders, *ancestors], checked)
    absent |= refused
    inputs = files_read(result) - {parent.module_file for parent in parents}
    # The tables refer to every fragment and call none, so they lead nothing to an absent symbol.
    code = [each for each in objects if each not in compilation.tables]
    if failures := _dependents(absent, code, fragments):
        # Another version of any library that is loaded might have what these need.
        for path in loaded:
            if os.path.dirname(path) not in ancestors:
                inputs |= {path, f"{ON_LOADER_PATH}{os.path.basename(path)}*"}
        return Linked(inputs, absent, failures)
    hidden = hidden_symbols(output, checked - absent)
    if hidden or portable:
        entry_point = f"PyInit_{built.name.rpartition('.')[2]}"
        if (result := link(marker_flags(hidden, entry_point), final=True)).status:
            raise link_error(result, compilation.origins)
    # Where a wheel is installed, its library may be older and lack more.
    settle_symbols(output, absent | checked, libraries)
    return Linked(inputs, absent)


def _dependents(
    absent: Collection[str],
    objects: Sequence[Path],
    fragments: Sequence[FragmentSpan],
) -> dict[str, Failure]:
    """The fragments that reach an absent symbol, but for those that the runtime already guards."""
    if not absent:
        return {}
    graph = ReferenceGraph(objects)
    hint = "Add the library that defines it to libraries=, or its source file to sources=."
    if symbol := graph.needed_at_load(absent):
        cause = f"a static object needs {demangle(symbol)}, which nothing defines"
        raise BuildError(cause, hint=hint)
    if symbol := min((each for each in absent if not graph.is_used(each)), default=None):
        cause = f"a static library needs {demangle(symbol)}, which nothing defines"
        raise BuildError(cause, hint=hint)
    causes = graph.dependents(absent)
    lost = {
        span.name: causes[span.name]
        for span in fragments
        if span.name in causes and span.symbol not in absent
    }
    spelled = demangle_all(set(lost.values()))
    return {
        name: Failure(f"it needs {spelled[symbol]}, which no library defines", symbol)
        for name, symbol in lost.items()
    }
