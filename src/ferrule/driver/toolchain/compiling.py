"""Compiles generated and listed sources side by side, and finds the fragments that do not."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...emit import Source
from ...errors import BuildError
from ...plan import Failure
from ..cache import Build
from ..cache.objects import Compiled, ObjectCache
from ..linux.statics import retire
from ..process import Result, job_count, run
from ..progress import Progress
from .blame import GRAPH_FLAG, blame, blame_descriptions, blame_users
from .commands import (
    SECTIONS,
    code_flags,
    compile_error,
    compiler_command,
    read_dependencies,
    table_flags,
)
from .compilers import Compiler, Language, find_compiler
from .diagnostics import read_diagnostics
from .precompiled import precompile
from .rivals import Rivals
from .settings import Settings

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
        self._built = built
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
        self.objects = ObjectCache(built.name, built.folder)
        self._holds: dict[str, dict[str, str]] = {}
        """For each file that has compiled, the text of each of its fragments."""
        self._was_traced: dict[str, bool] = {}
        self._failures: dict[str, Failure] = {}

    @property
    def linker(self) -> Compiler:
        return self.compilers.get("c++", self.settings.compiler)

    def compile(
        self, sources: Sequence[Source], meanwhile: Callable[[], None]
    ) -> dict[str, Failure]:
        """Gives the fragments that failed. With none, the objects can be linked.

        Unless one has failed by then, calls `meanwhile` when only the last file is left.
        """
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
            futures = [pool.submit(job) for job in jobs]
            self._finish(futures[:-1])
            if not self._failures:
                meanwhile()
            self._finish(futures[-1:])
        finally:
            pool.shutdown(cancel_futures=True)
        return self._failures

    def compile_table(self, source: Source) -> Path:
        """The object file of a table that only the linker's findings could fill."""
        self._attempt(source, output := self.folder / f"{source.name}.o")
        return output

    def _finish(self, futures: Sequence[Future[None]]) -> None:
        for future in futures:
            future.result()
            self.progress.advance()

    def _compile_listed(self, path: str, output: Path) -> None:
        language = _language_of(path)
        beside_headers = dict.fromkeys(map(os.path.dirname, self.settings.headers))
        flags = ["-O2", *SECTIONS, *self.settings.arguments(language)]
        flags += [word for folder in beside_headers for word in ("-iquote", folder)]
        command = compiler_command(self.compilers[language], flags, self.extra_flags)
        key = self._key(self.compilers[language], command, path)
        if not (compiled := self.objects.get(key, output)):
            if (result := self._run(command, Path(path), output)).status:
                hint = "Mend the file, or check std=, defines= and flags=."
                raise compile_error(result, path, hint)
            compiled = Compiled(self._inputs(self.compilers[language], output, path), {})
            self.objects.put(key, compiled, output)
        self.inputs.update(compiled.inputs)
        self._holds[path] = {}

    def _compile_generated(self, source: Source, output: Path) -> None:
        if self._failures and _is_table(source):
            return
        refused = self._attempt(source, output)
        # Planning a large module again takes seconds, so its files first find all their failures.
        # A complete module does not, since its next plan may try other code in their place.
        while refused and source.header and (source := _without(source, refused)).fragments:
            refused = self._attempt(source, output)

    def _attempt(self, source: Source, output: Path) -> Collection[str]:
        """Gives the fragments that were refused."""
        compiler, path = self.settings.compiler, self.folder / source.name
        command = self._command(source)
        # The command lacks the forced includes that a precompiled header holds.
        before = [*self.settings.forced_includes, source.header] if source.header else []
        key = self._key(compiler, command, source.name, *before, source.text)
        can_trace = source.language == "c++" and not compiler.is_clang
        # The graph costs a few percent, and after one that was read no failure is expected.
        is_traced = can_trace and not source.header and not self._was_traced.get(source.name)
        if not (compiled := self.objects.get(key, output)):
            is_debugged = not self.extra_flags and any(word[:2] == "-g" for word in command)
            if is_debugged:
                # The object file outlives this folder, so a debugger is sent to the cache's copy.
                command += [f"-fdebug-prefix-map={self.folder}/={self.objects.folder}/{key}."]
            header = (
                precompile(self.settings, source.header, self._built) if source.header else None
            )
            quick = [*command, *(header.flags if header else ())]
            refused = self._refusals(source, quick, output, is_traced)
            # gcc writes no graph with a precompiled header. Reading the headers anew takes
            # seconds, which is worth it once one error has proved to hide another.
            fails_again = header and refused and source.name in self._was_traced
            if can_trace and not is_traced and (refused is None or fails_again):
                plain = [*command, *(header.as_text if header else ())]
                refused = self._refusals(source, plain, output, is_traced := True)
            if refused is None:
                refused = self._search(source, quick, output)
            inputs = header.inputs if header else self._inputs(compiler, output)
            compiled = Compiled(inputs, refused)
            if output.with_suffix(".d").exists():
                self.objects.put(key, compiled, output, path if is_debugged else None)
        _write(path, source.text)
        self.inputs.update(compiled.inputs)
        self._failures.update({name: Failure(why) for name, why in compiled.refused.items()})
        self._was_traced[source.name] = is_traced
        self._holds.pop(source.name, None)
        if not compiled.refused:
            self._holds[source.name] = _parts(source)
        return compiled.refused

    def _refusals(
        self, source: Source, command: list[str], output: Path, is_traced: bool
    ) -> dict[str, str] | None:
        """Compile, and give the reason for each refused fragment. `None` if nothing tells which."""
        path, graph = self.folder / source.name, output.with_suffix(".graph")
        _write(path, source.text)
        result = self._run(
            [*command, f"{GRAPH_FLAG}{graph}"] if is_traced else command, path, output
        )
        diagnostics = read_diagnostics(result.errors)
        refused = blame(diagnostics, path, source.fragments)
        refused = blame_users(diagnostics, graph, source.fragments) | refused
        refused = blame_descriptions(diagnostics, _parts(source)) | refused
        graph.unlink(missing_ok=True)
        return None if result.status and not refused else refused

    def _search(self, source: Source, command: list[str], output: Path) -> dict[str, str]:
        """Find by bisection a fragment whose error names no line of it."""

        def attempt(count: int) -> Result:
            rest = {span.name for span in source.fragments[count:]}
            _write(path := self.folder / source.name, _without(source, rest).text)
            return self._run(command, path, output)

        if (bare := attempt(0)).status:
            hint = "The compiler refuses what the parser accepted. Check std=, defines= and flags=."
            raise compile_error(bare, self._subject, hint)
        counts = range(1, len(source.fragments))
        index = bisect_right(counts, False, key=lambda count: attempt(count).status != 0)
        # A refusal is remembered, so a failure that does not come again must not count as one.
        if not (source.fragments and (result := attempt(index + 1)).status):
            cause = "the compiler failed, and did not fail again with the same code"
            raise BuildError(cause, self._subject, hint="Something stopped it. Try again.")
        return {source.fragments[index].name: compile_error(result, self._subject, "").cause}

    @property
    def _subject(self) -> str | None:
        return next(iter(self.settings.headers), None)

    def _command(self, source: Source) -> list[str]:
        if _is_table(source):
            flags = table_flags(self.settings)
        else:
            flags = code_flags(self.settings, self.level, is_precompiled=bool(source.header))
        return compiler_command(self.settings.compiler, flags, self.extra_flags)

    def _key(self, compiler: Compiler, command: list[str], *source: str) -> str:
        return self.objects.key([compiler.path, compiler.predefined, *command, *source])

    def _inputs(self, compiler: Compiler, output: Path, *more: str) -> list[str]:
        """Of the compilation that has just made `output`."""
        files = {*read_dependencies(output.with_suffix(".d")), *more}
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


def _without(source: Source, names: Collection[str]) -> Source:
    """The other fragments stay on their lines."""
    lines = source.text.split("\n")
    for span in source.fragments:
        for number in range(span.first_line - 1, span.last_line) if span.name in names else ():
            lines[number] = ""
    kept = tuple(span for span in source.fragments if span.name not in names)
    return replace(source, text="\n".join(lines), fragments=kept)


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
