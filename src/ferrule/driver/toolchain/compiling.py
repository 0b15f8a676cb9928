"""Compiles generated and listed sources side by side, and finds the fragments that do not."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from ...emit import FragmentSpan, Source
from ...errors import BuildError
from ...flags import Role, words_of
from ...plan import Failure
from ..cache import PACKAGE_DIR
from ..process import Result, job_count, run
from ..progress import Progress
from .compilers import Compiler, Language, find_compiler
from .diagnostics import Diagnostic, read_diagnostics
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


class Compilation:
    """The object files of one module. Each round compiles only what has changed."""

    def __init__(
        self,
        settings: Settings,
        folder: Path,
        progress: Progress,
        *,
        level: str,
        extra_flags: Sequence[str] = (),
    ) -> None:
        self.settings = settings
        self.folder = folder
        self.progress = progress
        self.extra_flags = extra_flags
        self.level = level
        self.compilers = {settings.language: settings.compiler}
        for language in {_language_of(path) for path in settings.sources} - {settings.language}:
            self.compilers[language] = find_compiler(language)
        self.code: list[Path] = []
        self.tables: list[Path] = []
        self.files_read: set[str] = set()
        self._compiled: dict[str, str] = {}
        self._failures: dict[str, Failure] = {}

    @property
    def linker(self) -> Compiler:
        return self.compilers.get("c++", self.settings.compiler)

    def compile(self, sources: Sequence[Source]) -> dict[str, Failure]:
        """Gives the fragments that failed. With none, `code` and `tables` can be linked."""
        self._failures = {}
        jobs: list[Callable[[], None]] = []
        self.code, self.tables = [], []
        for index, path in enumerate(self.settings.sources):
            self.code.append(output := self.folder / f"source{index}.o")
            if path not in self._compiled:
                jobs.append(partial(self._compile_listed, path, output))
        # Tables go last, since any failure changes them.
        for source in sorted(sources, key=_is_table):
            output = self.folder / f"{source.name}.o"
            (self.tables if _is_table(source) else self.code).append(output)
            if self._compiled.get(source.name) != source.text:
                jobs.append(partial(self._compile_generated, source, output))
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
        result = self._run(self.compilers[language], flags, Path(path), output)
        if result.status:
            raise _compile_error(result, path, "Mend the file, or check std=, defines= and flags=.")
        self._compiled[path] = ""

    def _compile_generated(self, source: Source, output: Path) -> None:
        if self._failures and _is_table(source):
            return
        path = self.folder / source.name
        result = self._try(source, source.text, output)
        failures = _blame(read_diagnostics(result.errors), path, source.fragments)
        if result.status and not failures:
            failures = self._search(source, output)
        if failures:
            self._failures.update(failures)
            self._compiled.pop(source.name, None)
        else:
            self._compiled[source.name] = source.text

    def _search(self, source: Source, output: Path) -> dict[str, Failure]:
        """Find by bisection a fragment whose error names no line of it."""

        def attempt(count: int) -> Result:
            lines = source.text.split("\n")
            for span in source.fragments[count:]:
                for number in range(span.first_line - 1, span.last_line):
                    lines[number] = ""
            return self._try(source, "\n".join(lines), output)

        if (bare := attempt(0)).status:
            hint = "The compiler refuses what the parser accepted. Check std=, defines= and flags=."
            raise _compile_error(bare, self._subject, hint)
        counts = range(1, len(source.fragments))
        index = bisect_right(counts, False, key=lambda count: attempt(count).status != 0)
        error = _compile_error(attempt(index + 1), self._subject, "")
        return {source.fragments[index].name: Failure(error.cause)}

    @property
    def _subject(self) -> str | None:
        return next(iter(self.settings.headers), None)

    def _try(self, source: Source, text: str, output: Path) -> Result:
        path = self.folder / source.name
        path.write_text(text, encoding="utf-8", errors="surrogateescape")
        flags = [f"-I{INCLUDE_DIR}"]
        if _is_table(source):
            # Of the user's flags, only warnings and debugging can apply to plain data.
            flags += [*_TABLES, *words_of(self.settings.options, Role.DIAGNOSTIC)]
        else:
            if source.language == "c++":
                flags += [f"-I{INCLUDE_DIR}/shim", "-ftemplate-backtrace-limit=0"]
            flags += [self.level, *_SECTIONS, "-fno-semantic-interposition"]
            flags += self.settings.arguments(self.settings.language)
        return self._run(self.settings.compiler, flags, path, output)

    def _run(self, compiler: Compiler, flags: list[str], path: Path, output: Path) -> Result:
        listing = output.with_suffix(".d")
        command = [*compiler.command, *_COMMON, *flags, *self.extra_flags, *_REQUIRED, *_READABLE]
        command += _CLANG if compiler.is_clang else _GCC
        command += ["-MD", "-MT", "object", "-MF", str(listing), "-c", str(path), "-o", str(output)]
        result = run(command, subject=self._subject)
        if result.status < 0 or "Killed" in result.errors.partition("\n")[0]:
            hint = "If the system ran out of memory, try FERRULE_JOBS=1."
            raise BuildError("the compiler was killed", self._subject, hint=hint)
        if not result.status:
            self.files_read.update(_read_dependencies(listing))
        return result


def _is_table(source: Source) -> bool:
    """A table is plain C that never sees the library's headers."""
    return source.name.startswith("tables")


def _language_of(path: str) -> Language:
    return "c" if path.endswith((".c", ".s", ".S")) else "c++"


def _blame(
    diagnostics: Sequence[Diagnostic], path: Path, fragments: Sequence[FragmentSpan]
) -> dict[str, Failure]:
    """Each message counts against the first fragment on its trail."""
    failures: dict[str, Failure] = {}
    for diagnostic in diagnostics:
        for file, line in diagnostic.places:
            index = bisect_right(fragments, line, key=lambda span: span.first_line) - 1
            if file == str(path) and index >= 0 and line <= fragments[index].last_line:
                failures.setdefault(fragments[index].name, Failure(diagnostic.text))
                break
    return failures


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
