"""Lets each macro ask the parser one thing after another, while all of them share each parse."""

from collections.abc import Generator, Mapping
from typing import TypeAlias, TypeVar

from ..clang.frontend import Answer
from ..context import Context

_T = TypeVar("_T")
Inquiry: TypeAlias = Generator[list[str], list[Answer], _T]
"""Yields probes and is sent their answers. An empty probe asks only if the macro is defined."""


class Refused(Exception):
    """Says why a macro is left out. One that `is_syntax` is no value in C either."""

    def __init__(self, reason: str, is_syntax: bool = False) -> None:
        super().__init__(reason)
        self.is_syntax = is_syntax


def answer_all(context: Context, inquiries: Mapping[str, Inquiry[None]]) -> None:
    """Runs the inquiry of each macro to its end. One that has been undefined leaves no trace."""
    asked = {name: texts for name, each in inquiries.items() if (texts := next(each, None))}
    defined: set[str] = set()
    while asked:
        probes = [
            f"#ifdef {name}\n{text or f'typedef int ferrule_{name};'}\n#endif"
            for name, texts in asked.items()
            for text in texts
        ]
        answers = iter(context.frontend.probe(probes))
        given = {name: [next(answers) for _ in texts] for name, texts in asked.items()}
        asked = {}
        for name, own in given.items():
            if name in defined or any(answer.cursors or answer.error for answer in own):
                defined.add(name)
                try:
                    texts = inquiries[name].send(own)
                    while not any(texts):  # which needs no parse now
                        texts = inquiries[name].send([Answer() for _ in texts])
                    asked[name] = texts
                except StopIteration:
                    pass
