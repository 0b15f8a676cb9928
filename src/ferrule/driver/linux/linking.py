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
from .elf import ElfFile
from .libraries import Library
from .linker import files_read, link_error, refused_symbols, run_linker
from .needs import Needs
from .reach import ReferenceGraph
from .symbols import (
    demangle,
    demangle_all,
    hidden_symbols,
    inline_variables,
    marker_flags,
    settle_variables,
    unresolved_symbols,
    weaken_imports,
    weaken_references,
    weaken_versions,
)


@dataclass(frozen=True)
class Linked:
    inputs: Collection[str]
    """As a `Manifest` lists them."""
    absent: Collection[str]
    failures: dict[str, Failure] = field(default_factory=dict)
    """Fragments that must go, after which the module is linked again."""
    broken: dict[str, str] = field(default_factory=dict)
    """The module's symbols that lead to an absent one, each with that."""
    indirect: Collection[str] = ()
    """The inline variables of the libraries that it loads only because others need them."""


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
    absent, loaded = unresolved_symbols(output, [*folders, *ancestors], checked, settings.in_memory)
    absent |= refused
    inputs = files_read(result) - {parent.module_file for parent in parents}
    # The tables refer to every fragment and call none, so they lead nothing to an absent symbol.
    code = [each for each in objects if each not in compilation.tables]
    broken = _dependents(absent, code)
    if failures := _failures(broken, absent, fragments):
        # Another version of any library that is loaded might have what these need.
        for path in loaded:
            if os.path.dirname(path) not in ancestors:
                inputs |= {path, f"{ON_LOADER_PATH}{os.path.basename(path)}*"}
        return Linked(inputs, absent, failures)
    hidden = hidden_symbols(output, checked - absent)
    optional = checked
    if portable:
        # The flags and the compiler may have brought in more archives.
        others = sorted(inputs - {*map(str, objects)})
        static = [Library.at(path) for path in others if path.endswith((".a", ".o"))]
        needs = Needs(compilation, built, linked, [*libraries, *static], checked)
        objects.append(needs.compile_table())
        optional = {need.name for need in needs.optional}
    if hidden or portable:
        entry_point = f"PyInit_{built.name.rpartition('.')[2]}"
        if (result := link(marker_flags(hidden, entry_point), final=True)).status:
            raise link_error(result, compilation.origins)
    weaken_imports(output, absent | optional)
    direct = [each.path for each in libraries if each.is_shared]
    further = _loaded_for_others(loaded, [*inputs, *direct]) if settings.language == "c++" else []
    indirect: set[str] = set()
    for path in further:
        if os.path.dirname(path) in ancestors:
            indirect.update(inline_variables(path))
        elif not portable and (found := inline_variables(path)):
            indirect.update(found)
            inputs.add(path)
    settle_variables(output, libraries, indirect, [*direct, *further] if portable else ())
    if portable:
        weaken_versions(output, optional)
        # Some compilers, such as conda's, add a folder of their own.
        asked = " ".join([*settings.linker_flags, *settings.compiler_flags])
        with ElfFile(output, writable=True) as file:
            file.keep_run_paths(lambda folder: not os.path.isabs(folder) or folder in asked)
    return Linked(inputs, absent, broken=broken, indirect=indirect)


def _loaded_for_others(loaded: Sequence[str], linked: Sequence[str]) -> list[str]:
    """The libraries that only other libraries need. The compiler's own are among the `linked`."""
    known = set(map(os.path.realpath, linked))
    return [path for path in loaded if os.path.realpath(path) not in known]


def _dependents(absent: Collection[str], objects: Sequence[Path]) -> dict[str, str]:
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
    return graph.dependents(absent)


def _failures(
    causes: dict[str, str], absent: Collection[str], fragments: Sequence[FragmentSpan]
) -> dict[str, Failure]:
    """The fragments that reach an absent symbol, but for those that the runtime already guards."""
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
