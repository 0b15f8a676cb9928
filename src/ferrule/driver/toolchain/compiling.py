"""Compiles generated and listed sources side by side, and finds the fragments that do not."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from ...emit import Source
from ...errors import BuildError
from ...flags import Role, words_of
from ...plan import Failure
from ..cache import PACKAGE_DIR, Build
from ..cache.objects import Compiled, ObjectCache
from ..linux.statics import retire
from ..process import Result, job_count, run
from ..progress import Progress
from .blame import GRAPH_FLAG, blame, blame_users
from .compilers import Compiler, Language, find_compiler
from .diagnostics import read_diagnostics
from .rivals import Rivals
from .settings import Settings

INCLUDE_DIR = os.path.join(PACKAGE_DIR, "runtime", "include")

_COMMON = ["-fPIC", "-pipe", "-fno-plt"]
_SECTIONS = ["-ffunction-sections", "-fdata-sections"]
_READABLE = ["-fdiagnostics-color=never", "-fmessage-length=0"]
_GCC = ["-fno-diagnostics-show-caret"]
_CLANG = ["-fno-caret-diagnostics", "-ferror-limit=0", "-fmacro-backtrace-limit=0"]
_CLANG += ["-Qunused-arguments"]
# The cheapest level at which the stub of a method is a jump.
_TABLES = ["-x", "c", "-std=gnu11", "-O1", "-foptimize-sibling-calls"]
# Absent symbols are found, and checked before a call, in real object code and its exports.
_REQUIRED = ["-fno-lto", "-fvisibility=default"]
# The machine's doing, which says nothing about a fragment.
_KILLED = re.compile(
    r"error: (unable to execute command: )?(Killed|Terminated)"
    r"|^(\S+: out of memory|virtual memory exhausted|LLVM ERROR: out of memory)",
    re.MULTILINE,
)


class Compilation:
    """The object files of one module. A file is compiled when neither an earlier round nor the
    cache has all that it holds."""

    def __init__(
        self,
        settings: Settings,
        built: Build,
        progress: Progress,
        *,
        level: str,
        extra_flags: Sequence[str] = (),
    ) -> None:
        self.settings = settings
        self.folder = Path(built.folder, "generated")
        self.folder.mkdir()
        self.progress = progress
        self.extra_flags = extra_flags
        self.level = level
        self.compilers = {settings.language: settings.compiler}
        for language in {_language_of(path) for path in settings.sources} - {settings.language}:
            self.compilers[language] = find_compiler(language)
        self.rivals = Rivals(settings)
        self.inputs: set[str] = set()
        """Every file that shaped an object file, by being there or by being absent."""
        self.origins: dict[Path, str] = {}
        """The object files to link, each with the file that the user knows it by."""
        self.code_files: dict[Path, list[str]] = {}
        """Those that are made of fragments, with their names."""
        self.tables: set[Path] = set()
        self._objects = ObjectCache(built.name, built.folder)
        self._holds: dict[str, dict[str, str]] = {}
        """For each file that has compiled, the text of each of its fragments."""
        self._was_traced: dict[str, bool] = {}
        self._failures: dict[str, Failure] = {}

    @property
    def linker(self) -> Compiler:
        return self.compilers.get("c++", self.settings.compiler)

    def compile(self, sources: Sequence[Source]) -> dict[str, Failure]:
        """Gives the fragments that failed. With none, the objects can be linked."""
        self._failures, self.origins, self.code_files = {}, {}, {}
        jobs: list[Callable[[], None]] = []
        for index, path in enumerate(self.settings.sources):
            self.origins[output := self.folder / f"source{index}.o"] = path
            if path not in self._holds:
                jobs.append(partial(self._compile_listed, path, output))
        # Tables go last, since any failure changes them.
        for source in sorted(sources, key=_is_table):
            output = self.folder / f"{source.name}.o"
            self.origins[output] = self._subject or "code="
            if _is_table(source):
                self.tables.add(output)
            else:
                self.code_files[output] = [span.name for span in source.fragments]
            wanted, held = _parts(source), self._holds.get(source.name)
            if held is None or not wanted.items() <= held.items():
                jobs.append(partial(self._compile_generated, source, output))
            elif unwanted := held.keys() - wanted.keys():
                retire(output, unwanted)
                self._holds[source.name] = wanted
        self.progress.stage("compiling", len(jobs))
        pool = ThreadPoolExecutor(job_count())
        try:
            for future in [pool.submit(job) for job in jobs]:
                future.result()
                self.progress.advance()
        finally:
            pool.shutdown(cancel_futures=True)
        return self._failures

    def _compile_listed(self, path: str, output: Path) -> None:
        language = _language_of(path)
        beside_headers = dict.fromkeys(map(os.path.dirname, self.settings.headers))
        flags = ["-O2", *_SECTIONS, *self.settings.arguments(language)]
        flags += [word for folder in beside_headers for word in ("-iquote", folder)]
        command = self._command(self.compilers[language], flags)
        key = self._key(self.compilers[language], command, path)
        if not (compiled := self._objects.get(key, output)):
            if (result := self._run(command, Path(path), output)).status:
                hint = "Mend the file, or check std=, defines= and flags=."
                raise _compile_error(result, path, hint)
            compiled = Compiled(self._inputs(self.compilers[language], output, path), {})
            self._objects.put(key, compiled, output)
        self.inputs.update(compiled.inputs)
        self._holds[path] = {}

    def _compile_generated(self, source: Source, output: Path) -> None:
        if self._failures and _is_table(source):
            return
        compiler, path = self.settings.compiler, self.folder / source.name
        command = self._command(compiler, self._flags(source))
        key = self._key(compiler, command, source.name, source.text)
        # The graph costs a few percent, and after one that was read no failure is expected.
        is_traced = source.language == "c++" and not compiler.is_clang
        is_traced &= not self._was_traced.get(source.name)
        if not (compiled := self._objects.get(key, output)):
            is_debugged = not self.extra_flags and any(word[:2] == "-g" for word in command)
            if is_debugged:
                # The object file outlives this folder, so a debugger is sent to the cache's copy.
                command += [f"-fdebug-prefix-map={self.folder}/={self._objects.folder}/{key}."]
            refused = self._refusals(source, command, output, is_traced)
            compiled = Compiled(self._inputs(compiler, output), refused)
            if output.with_suffix(".d").exists():
                self._objects.put(key, compiled, output, path if is_debugged else None)
        _write(path, source.text)
        self.inputs.update(compiled.inputs)
        self._failures.update({name: Failure(why) for name, why in compiled.refused.items()})
        self._was_traced[source.name] = is_traced
        self._holds.pop(source.name, None)
        if not compiled.refused:
            self._holds[source.name] = _parts(source)

    def _refusals(
        self, source: Source, command: list[str], output: Path, is_traced: bool
    ) -> dict[str, str]:
        """Compile, and give the reason for each fragment that the compiler refuses."""
        path, graph = self.folder / source.name, output.with_suffix(".graph")
        _write(path, source.text)
        result = self._run(
            [*command, f"{GRAPH_FLAG}{graph}"] if is_traced else command, path, output
        )
        diagnostics = read_diagnostics(result.errors)
        refused = blame(diagnostics, path, source.fragments)
        refused = blame_users(diagnostics, graph, source.fragments) | refused
        graph.unlink(missing_ok=True)
        return self._search(source, command, output) if result.status and not refused else refused

    def _search(self, source: Source, command: list[str], output: Path) -> dict[str, str]:
        """Find by bisection a fragment whose error names no line of it."""

        def attempt(count: int) -> Result:
            lines = source.text.split("\n")
            for span in source.fragments[count:]:
                for number in range(span.first_line - 1, span.last_line):
                    lines[number] = ""
            _write(path := self.folder / source.name, "\n".join(lines))
            return self._run(command, path, output)

        if (bare := attempt(0)).status:
            hint = "The compiler refuses what the parser accepted. Check std=, defines= and flags=."
            raise _compile_error(bare, self._subject, hint)
        counts = range(1, len(source.fragments))
        index = bisect_right(counts, False, key=lambda count: attempt(count).status != 0)
        error = _compile_error(attempt(index + 1), self._subject, "")
        return {source.fragments[index].name: error.cause}

    @property
    def _subject(self) -> str | None:
        return next(iter(self.settings.headers), None)

    def _flags(self, source: Source) -> list[str]:
        flags = [f"-I{INCLUDE_DIR}"]
        if _is_table(source):
            # Of the user's flags, only warnings and debugging can apply to plain data.
            flags += [*_TABLES, *words_of(self.settings.options, Role.DIAGNOSTIC)]
        else:
            flags.append(f"-I{INCLUDE_DIR}/shim")
            if source.language == "c++":
                flags.append("-ftemplate-backtrace-limit=0")
            flags += [self.level, *_SECTIONS, "-fno-semantic-interposition"]
            flags += self.settings.arguments(self.settings.language)
            # A `static` that one file only reads or only writes must show in its object file.
            if self.settings.compiler.is_clang:
                flags = ["-include", f"{INCLUDE_DIR}/ferrule/visible_statics.h", *flags]
            elif self.settings.compiler.major_version >= 9:
                flags.append("-fno-ipa-reference-addressable")
        return flags

    def _command(self, compiler: Compiler, flags: list[str]) -> list[str]:
        command = [*compiler.command, *_COMMON, *flags, *self.extra_flags, *_REQUIRED, *_READABLE]
        return command + (_CLANG if compiler.is_clang else _GCC)

    def _key(self, compiler: Compiler, command: list[str], *source: str) -> str:
        return self._objects.key([compiler.path, compiler.predefined, *command, *source])

    def _inputs(self, compiler: Compiler, output: Path, *more: str) -> list[str]:
        """Of the compilation that has just made `output`."""
        files = {*_read_dependencies(output.with_suffix(".d")), *more}
        files = {path for path in files if os.path.dirname(path) != str(self.folder)}
        return sorted({compiler.path, *files, *self.rivals.of(files), *self.settings.named_files})

    def _run(self, command: list[str], path: Path, output: Path) -> Result:
        (listing := output.with_suffix(".d")).unlink(missing_ok=True)
        files = ["-MD", "-MT", "object", "-MF", str(listing), "-c", str(path), "-o", str(output)]
        result = run([*command, *files], subject=self._subject)
        if result.status < 0 or (result.status and _KILLED.search(result.errors)):
            hint = "If the system ran out of memory, try FERRULE_JOBS=1."
            raise BuildError("the compiler was killed", self._subject, hint=hint)
        return result


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="surrogateescape")


def _parts(source: Source) -> dict[str, str]:
    """The text of each fragment. A table is one part."""
    if _is_table(source):
        return {source.name: source.text}
    lines = source.text.split("\n")
    return {s.name: "\n".join(lines[s.first_line - 1 : s.last_line]) for s in source.fragments}


def _is_table(source: Source) -> bool:
    """A table is plain C that never sees the library's headers."""
    return source.name.startswith("tables")


def _language_of(path: str) -> Language:
    return "c" if path.endswith((".c", ".s", ".S")) else "c++"


def _compile_error(result: Result, subject: str | None, hint: str) -> BuildError:
    for diagnostic in read_diagnostics(result.errors):
        if diagnostic.is_error:
            return BuildError(diagnostic.text, *diagnostic.places[0], hint=hint)
    last_words = "\n".join(result.errors.strip().splitlines()[-10:])
    return BuildError(f"the compiler failed: {last_words or result.status}", subject, hint=hint)


def _read_dependencies(listing: Path) -> list[str]:
    """The files in a rule for make, as `-MD` writes it. Plain assembly has none."""
    if not listing.exists():
        return []
    rule = os.fsdecode(listing.read_bytes()).partition(":")[2].replace("\\\n", " ")
    words = re.findall(r"(?:\\[ #]|[^ \n])+", rule)
    return [os.path.abspath(re.sub(r"\\([ #])|\$(\$)", r"\1\2", word)) for word in words]
