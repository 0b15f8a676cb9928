"""Makes an extension use its module's variables, and leave the headers' start-up code to it.

For most extensions that is an edit of a few symbols. One that reaches a private variable is
compiled again, from text in which that variable is `inline`. See lending.py for the words.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from ...emit import Source
from ...plan import Failure, Plan
from ..cache import Build
from ..linux import elf
from ..linux.libraries import Library
from ..linux.object_file import ObjectFile
from ..linux.symbols import demangle, exported_symbols
from ..linux.variables import GUARD, TYPE, Variable, functions_pointed_to, variables_of
from ..process import log, run
from ..toolchain.commands import code_flags, compile_error, compiler_command
from ..toolchain.compiling import Compilation
from ..toolchain.precompiled import opening
from .lending import Names, fragments_in, link_instead
from .promotion import FRAGMENTS, promote
from .recipe import Recipe

_INITIALISED = "ferrule_initialised"
"""Takes the place of the guard of a variable that the module has constructed."""
_KEEP_UNUSED = "-fno-toplevel-reorder"
"""gcc drops an object that nothing refers to, and keeps the effects of constructing it."""
_ADVICE = "An Instantiate rule, or `ferrule build`, compiles it with the rest of the module"


class Lent:
    """What the extensions of one module can take from it."""

    def __init__(self, built: Build, recipe: Recipe) -> None:
        self.names = Names(built, built.ancestors)
        self.recipe = recipe
        self.unguarded: list[Variable] | None = None
        """Those of the headers, once a compilation has shown them."""
        self._built = built

    @cached_property
    def symbols(self) -> set[str]:
        """With those of its ancestors."""
        modules = (self._built, *self._built.ancestors)
        return exported_symbols([Library.at(each.module_file) for each in modules])

    @cached_property
    def library_symbols(self) -> set[str]:
        recorded, libraries = self.recipe.libraries, self.recipe.settings.libraries
        others = exported_symbols([each for each in libraries if each.path not in recorded])
        return others.union(self.recipe.indirect, *(symbols for _, symbols in recorded.values()))

    def lends(self, identity: object) -> bool:
        return self.names.lent(identity) in self.symbols

    def defines(self, symbol: str) -> bool:
        return symbol in self.symbols or symbol in self.library_symbols


class _Code:
    """An extension's object file."""

    def __init__(self, path: Path) -> None:
        self.file = ObjectFile(path)
        self.variables = variables_of(self.file)
        self.fragments = fragments_in(self.file)

    def reached(self, roots: Iterable[int]) -> list[Variable]:
        sections = {self.file.symbols[index].section for index in self.file.reach(roots)}
        return [each for each in self.variables if self._section(each) in sections]

    def private(self, roots: Collection[int]) -> list[Variable]:
        """The variables that this code reaches in a way that the linker cannot redirect."""
        symbols = [self.file.symbols[index] for index in self.file.reach(roots)]
        direct = {each.section for each in symbols if each.binding == elf.LOCAL}
        return [e for e in self.reached(roots) if e.is_private or self._section(e) in direct]

    def roots(self, starts: bool) -> list[int]:
        """All that may run, with or without the start-up code."""
        return [*self.fragments.values(), *(self.file.initialisers if starts else ())]

    def unguarded(self) -> list[Variable]:
        return [each for each in self.variables if each.is_unguarded]

    def guarded_by(self, guard: Variable) -> Variable:
        return next((each for each in self.variables if each.identity == guard.guarded), guard)

    def imports(self, roots: Iterable[int]) -> dict[str, int]:
        symbols = self.file.symbols
        return {symbols[i].name: i for i in self.file.reach(roots) if not symbols[i].section}

    def _section(self, variable: Variable) -> int:
        return self.file.symbols[variable.index].section


class Borrower:
    """Edits an extension's object file before each link, and gives the fragments that must go."""

    def __init__(self, host: Lent, compilation: Compilation) -> None:
        self._host = host
        self._compilation = compilation
        self._settings = compilation.settings

    def __call__(self, plan: Plan, sources: Sequence[Source]) -> dict[str, Failure]:
        for source in sources:
            path = self._compilation.folder / f"{source.name}.o"
            if path in self._compilation.code_files and (failures := self._share(source, path)):
                return failures
        return {}

    def _share(self, source: Source, path: Path) -> dict[str, Failure]:
        code = first = _Code(path)
        if failures := self._needing_the_absent(source, code) or self._needing_archives(code):
            return failures
        starts = self._has_more_to_construct(code)
        wanted, is_clang = code.private(code.roots(starts)), self._settings.compiler.is_clang
        unguarded = (code.unguarded() if is_clang else self._host.unguarded) if starts else []
        if wanted or unguarded != [] or self._imports_hidden(code):
            wanted += unguarded or ()
            code = self._promoted(source, path, wanted, starts) or first
            # Only now does all show that start-up code may construct with no guard.
            known = {each.identity for each in wanted}
            more = [each for each in code.unguarded() if starts and each.identity not in known]
            if more:
                code = self._promoted(source, path, wanted := wanted + more, starts) or first
            if starts and code is not first:
                self._host.unguarded = [each for each in wanted if each.is_unguarded]
            if failures := _refusals(first, self._stuck(first, code, starts), starts):
                return failures
        self._bind(code, wanted)
        code.file.run_only(code.file.initialisers if starts else ())
        link_instead(self._compilation, {path: code.file.save()})
        return {}

    def _has_more_to_construct(self, code: _Code) -> bool:
        """Than the module did: as a rule, the static members of new instances of templates."""
        host = self._host
        return any(
            each.is_writable
            and not host.lends(each.identity)
            and (each.is_private or not host.defines(each.symbol))
            for each in code.reached(code.file.initialisers)
        )

    def _imports_hidden(self, code: _Code) -> bool:
        return any(
            code.file.is_hidden(index) and (self._host.lends(name) or name in self._host.symbols)
            for name, index in code.imports(code.fragments.values()).items()
        )

    def _promoted(
        self, source: Source, path: Path, wanted: Collection[Variable], starts: bool
    ) -> _Code | None:
        names = ", ".join(sorted({each.name for each in wanted})) or "what the headers hide"
        log.info("compiling again, to share with the module: %s", names)
        header, first = opening(self._settings, source.header)
        whole, text, output = (path.with_suffix(f".whole.{each}") for each in ("cpp", "ii", "o"))
        flag = f'extern "C" {{ FERRULE_HIDDEN long long {_INITIALISED} = -1; }}\n'
        whole.write_bytes(_encode(f'{header}#line 1 "{FRAGMENTS}"\n{source.text}{flag}'))
        if (result := run([*self._command, *first, "-E", str(whole), "-o", str(text)])).status:
            raise compile_error(result, next(iter(self._settings.headers), None), f"{_ADVICE}.")
        original = text.read_bytes().decode(errors="surrogateescape")
        is_clang = self._settings.compiler.is_clang
        text.write_bytes(_encode(promote(original, wanted, is_clang=is_clang)))
        more = [_KEEP_UNUSED] if starts and not is_clang else []
        result = run([*self._command, *more, "-c", str(text), "-o", str(output)])
        if result.status:
            log.info("%s", result.errors)
        return None if result.status else _Code(output)

    @cached_property
    def _command(self) -> list[str]:
        flags = code_flags(self._settings, "-O2", is_precompiled=True)
        return compiler_command(self._settings.compiler, flags, ["-w"])

    def _stuck(self, first: _Code, code: _Code, starts: bool) -> list[Variable]:
        """What is still a second copy. That of a constant differs only in its address."""
        stuck = code.private(code.roots(starts))
        # One that now goes by another name would not be known for the module's.
        before, after = ({each.identity for each in one.variables} for one in (first, code))
        new = {each.own_name for each in code.variables if each.identity not in before}
        stuck += [
            each
            for each in first.private(first.roots(starts))
            if each.identity not in after
            and each.own_name in new
            and self._host.lends(each.identity)
        ]
        stuck += code.unguarded() if starts else ()
        stuck += [
            code.guarded_by(each)
            for each in code.reached(code.roots(starts))
            if each.is_per_thread and self._is_constructed(each, code, ())
        ]
        return [each for each in stuck if each.is_writable or each.role == TYPE]

    def _is_constructed(self, guard: Variable, code: _Code, wanted: Iterable[Variable]) -> bool:
        """Whether this guards a variable that the module constructs, with no guard of its own."""
        host = self._host
        if guard.role != GUARD or guard.is_in_function:
            return False
        if host.lends(guard.identity) or host.defines(guard.symbol):
            return False
        if host.lends(guard.guarded) or code.guarded_by(guard).symbol in host.symbols:
            return True
        # clang leaves out an unused variable together with its initialiser. gcc runs that anyway.
        if self._settings.compiler.is_clang or guard.is_per_thread or "<" in guard.name:
            return False
        return any(each.identity == guard.guarded for each in wanted)

    def _bind(self, code: _Code, wanted: Collection[Variable]) -> None:
        file, host = code.file, self._host
        # A library may have a namesake of what was `static`.
        was_private = {each.identity for each in wanted if each.is_private}
        for each in code.variables:
            if each.is_private:
                continue
            if host.lends(each.identity):
                file.rename(each.index, host.names.lent(each.identity))
            elif self._is_constructed(each, code, wanted):
                file.rename(each.index, _INITIALISED)
            elif each.identity in was_private or not host.defines(each.symbol):
                host.names.unite(file, each)
                continue
            file.undefine(each.index)
        for name, index in functions_pointed_to(file).items():
            if host.lends(name):
                file.rename(index, host.names.lent(name))
                file.undefine(index)
            else:
                host.names.unite_function(file, index)
        for index, symbol in enumerate(file.symbols):
            if symbol.name and not symbol.section and host.lends(symbol.name):
                file.rename(index, host.names.lent(symbol.name))

    def _needing_archives(self, code: _Code) -> dict[str, Failure]:
        """Each extension that took a part of a static library would have its own copy of it."""
        failures = {}
        for name, index in code.fragments.items() if self._host.recipe.archived else ():
            for symbol in sorted(code.imports([index]).keys() & self._host.recipe.archived):
                if not (self._host.defines(symbol) or self._host.lends(symbol)):
                    reason = f"it needs {demangle(symbol)} from a static library, and the module"
                    failures[name] = Failure(f"{reason} does not export that. {_ADVICE}")
        return failures

    def _needing_the_absent(self, source: Source, code: _Code) -> dict[str, Failure]:
        """The linker cannot see that some of what the module offers leads to an absent symbol."""
        host, broken = self._host, self._host.recipe.broken
        absent, failures = {*broken.values()}, {}
        guarded = {span.name for span in source.fragments if span.symbol in absent}
        for name, index in code.fragments.items() if broken else ():
            used = [*code.imports([index])]
            used += [host.names.lent(code.file.symbols[i].name) for i in code.file.reach([index])]
            for each in code.reached([index]):
                used += [each.symbol, host.names.lent(each.identity)]
            if name not in guarded and (cause := next(filter(None, map(broken.get, used)), None)):
                reason = f"it needs {demangle(cause)}, which no library defines"
                failures[name] = Failure(reason, cause)
        return failures


def _refusals(code: _Code, stuck: Sequence[Variable], starts: bool) -> dict[str, Failure]:
    failures, identities = {}, {each.identity for each in stuck}
    for name, index in code.fragments.items() if stuck else ():
        found = (each for each in code.reached([index]) if each.identity in identities)
        if lost := next(found, stuck[0] if starts else None):
            reason = f"compiled on demand, it would have a second copy of {lost.name}"
            failures[name] = Failure(f"{reason}. {_ADVICE}")
    return failures


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
