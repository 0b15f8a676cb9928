"""The files through which a worker tells every process what came of a question."""

from __future__ import annotations

import os

from ..cache import Build, digest_of


class Question:
    """Asks the build in the folder `owner` for a signature's wrapper, or for an instance."""

    def __init__(self, owner: str, subject: int | str) -> None:
        self.owner = owner
        self.subject = subject
        self.file_name = digest_of((os.path.basename(owner), subject))


class Answer:
    """`text` is the file of a `module`, the key of a `type` that is bound already, or the reason
    why a wrapper or an instance is `refused`, needs a symbol that is `absent`, or is an operator
    that is `unmatched` by any declaration."""

    def __init__(self, kind: str, text: str) -> None:
        self.kind = kind
        self.text = text

    @classmethod
    def read(cls, folder: str, question: Question, name: str) -> Answer | None:
        """`name` is the module's. A damaged answer is as good as none."""
        try:
            with open(os.path.join(folder, question.file_name), "rb") as file:
                check, kind, text = os.fsdecode(file.read()).split("\n", 2)
            if kind == "module":
                text = Build(os.path.join(folder, text), name).module_file
            answer = cls(kind, text)
            return answer if check == answer._check() else None
        except (OSError, ValueError):
            return None

    def write(self, folder: str, question: Question) -> None:
        # The cache may be restored in another place.
        text = os.path.basename(os.path.dirname(self.text)) if self.kind == "module" else self.text
        path = os.path.join(folder, question.file_name)
        with open(draft := f"{path}.{os.getpid()}", "wb") as file:
            file.write(os.fsencode(f"{self._check()}\n{self.kind}\n{text}"))
        os.replace(draft, path)

    def _check(self) -> str:
        if self.kind != "module":
            return digest_of((self.kind, self.text))
        from hashlib import file_digest

        with open(self.text, "rb") as file:
            return file_digest(file, "blake2b").hexdigest()
