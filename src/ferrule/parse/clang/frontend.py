"""Runs clang: once over the headers, then over small probes that follow them."""

import os
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import BuildError
from ..request import ParseRequest
from . import arguments, diagnostics
from .files import Files
from .libclang import Cursor, Diagnostic, Option, Unit

_PROBE_HEAD = """\
#define FERRULE_QUOTE(...) #__VA_ARGS__
#define FERRULE_EXPAND(...) FERRULE_QUOTE(__VA_ARGS__)
#ifdef __cplusplus
template <class FerruleT> FerruleT &&ferrule_value();
template <int FerruleN, class FerruleF> struct ferrule_parameter;
template <int FerruleN, class... FerruleT> struct ferrule_parameter<FerruleN, void(FerruleT...)> {
    typedef __type_pack_element<FerruleN, FerruleT...> type;
};
#endif
"""


@dataclass
class Answer:
    """What one probe declared, and its first error."""

    cursors: list[Cursor] = field(default_factory=list)
    error: str | None = None


class Frontend:
    """The parsed headers. Units stay open until `stack` closes, so cursors never dangle."""

    def __init__(self, request: ParseRequest, folder: str, stack: ExitStack) -> None:
        self._request = request
        self._folder = Path(folder)
        self._stack = stack
        self._probes = 0
        self._precompiled: str | None = None
        self._assumed: Sequence[str] = ()
        errors = self._parse_somehow()
        if assumed := diagnostics.assumed_headers(errors):
            self._assumed = assumed
            errors = self._parse_somehow()
        if errors:
            files = self.files
            languages = self._other_languages() if request.language == "c" else []
            raise diagnostics.build_error(errors, files, request, languages)

    @property
    def prelude(self) -> str:
        return self._request.prelude(self._assumed)

    def _parse_somehow(self) -> list[Diagnostic]:
        """Try the most faithful reading first, and settle for one that clang accepts."""
        attempts = [(flags, Option.SKIP_BODIES) for flags in arguments.readings(self._request)]
        if self._request.language == "c":
            # C's bodies are cheap to read, and show definitions that macros wrote.
            attempts.insert(0, (attempts[0][0], 0))
        for flags, options in attempts:
            if not (errors := self._parse(self._request.language, flags, options)):
                break
        return errors

    def _other_languages(self) -> list[str]:
        """Those of C23 and C++ in which a header that failed as C can be read."""
        plain = replace(self._request, predefined="")
        words = [word for word in plain.arguments if not word.startswith("-std=")]
        flags = arguments.readings(replace(plain, arguments=tuple(words)))[-1]
        trials = {"C23": ("c", [*flags, *arguments.C23]), "C++": ("c++", flags)}
        return [
            name for name, trial in trials.items() if not self._parse(*trial, Option.SKIP_BODIES)
        ]

    def _parse(self, language: str, flags: list[str], options: int) -> list[Diagnostic]:
        path = self._write("prelude", self.prelude)
        extra = ["-x", f"{language}-header", "-Wunknown-attributes", "-Wsystem-headers"]
        extra += arguments.forced_includes(self._request)
        options |= Option.MACROS | Option.AS_PREFIX
        self.unit = self._open(path, flags + extra, options)
        if self.unit.failed or any("option '-m" in d.message for d in self.unit.diagnostics()):
            # clang does not know every processor that gcc does. For Arm it says so, and goes on.
            flags = [flag for flag in flags if not flag.startswith("-m")]
            self.unit = self._open(path, flags + extra, options)
        if self.unit.failed:
            raise BuildError(
                "the parser could not read the headers with " + " ".join(self._request.arguments),
                next(iter(self._request.headers), None),
                hint="Check that std suits the language, and the preset's flags.",
            )
        self._arguments = flags
        self.files = Files(self.unit, path, len(self._request.includes(self._assumed)))
        self.diagnostics = self.unit.diagnostics()
        return diagnostics.real_errors(self.diagnostics, self._request)

    def _write(self, name: str, text: str) -> str:
        path = self._folder / f"ferrule-{name}"
        path.write_bytes(os.fsencode(text))
        return str(path)

    def _open(self, path: str, flags: Sequence[str], options: int) -> Unit:
        unit = Unit(path, flags, options)
        self._stack.callback(unit.close)
        return unit

    def probe(self, texts: Sequence[str]) -> list[Answer]:
        """Compile pieces of source after the headers, without access control.

        A piece that derails the parser spoils no other.
        """
        if not texts:
            return []
        answers, finished = self._probe_together(texts, self._stack)
        if finished:
            return answers
        if len(texts) == 1:
            return [Answer(error=answers[0].error or "it derails the parser")]
        half = len(texts) // 2
        return self.probe(texts[:half]) + self.probe(texts[half:])

    def expand(self, texts: Sequence[str]) -> list[str | None]:
        """Expand the macros in each text, whose parentheses must be balanced."""
        probes = [f"const char *ferrule_{i} = FERRULE_EXPAND({t});" for i, t in enumerate(texts)]
        values = [a.cursors[0].evaluate() if a.cursors else None for a in self.probe(probes)]
        return [os.fsdecode(value) if isinstance(value, bytes) else None for value in values]

    @contextmanager
    def compile(self, texts: Sequence[str]) -> Iterator[list[Answer]]:
        """Like `probe`, but function bodies are instantiated too. Cursors end with the block."""
        with ExitStack() as stack:
            yield self._probe_together(texts, stack, bodies=True)[0]

    def _probe_together(
        self, texts: Sequence[str], stack: ExitStack, bodies: bool = False
    ) -> tuple[list[Answer], bool]:
        starts = [_PROBE_HEAD.count("\n") + 1]
        for text in texts:
            starts.append(starts[-1] + text.count("\n") + 1)
        self._probes += 1
        source = _PROBE_HEAD + "\n".join(texts) + "\ntypedef int ferrule_end;\n"
        path = self._write(f"probe-{self._probes}", source)
        flags = [*self._arguments, "-x", self._request.language, "-fno-access-control"]
        if bodies:
            flags += [*arguments.forced_includes(self._request), "-include", self.files.main.path]
        else:
            flags += ["-include-pch", self._precompile(), "-Xclang", "-fno-validate-pch"]
        flags += ["-Werror=int-conversion", "-Werror=implicit-function-declaration"]
        flags += ["-Werror=implicit-int", "-Werror=excess-initializers"]
        # Most trials of an operator fail, and a note on each overload costs more than the trial.
        flags.append("-fshow-overloads=best")
        unit = Unit(path, flags, Option.KEEP_GOING | (0 if bodies else Option.SKIP_BODIES))
        stack.callback(unit.close)
        # One for what comes before the first piece, and one for what follows the last.
        answers = [Answer() for _ in range(len(texts) + 2)]
        if unit.failed:
            return answers[1:-1], False
        file = unit.file(path)
        for cursor in unit.declarations():
            where, line, _ = cursor.place()
            if where == file:
                answers[bisect_right(starts, line)].cursors.append(cursor)
        for error in unit.diagnostics():
            lines = (
                line for where, line, _ in error.trail() if where == file and line >= starts[0]
            )
            line = next(lines, 0) if error.is_error else 0
            if line and not diagnostics.is_in_intrinsics(error, self._request):
                answer = answers[bisect_right(starts, line)]
                answer.error = answer.error or error.message
        finished = bool(answers[-1].cursors)
        if not finished:
            unit.close()
            return [Answer(error=answer.error) for answer in answers[1:-1]], False
        return answers[1:-1], True

    def _precompile(self) -> str:
        if self._precompiled is None:
            self._precompiled = str(self._folder / "prelude.pch")
            if not self.unit.save(self._precompiled):
                raise BuildError(
                    "the parsed headers could not be saved",
                    self._precompiled,
                    hint="Free some space in the temporary folder, or set TMPDIR.",
                )
        return self._precompiled
