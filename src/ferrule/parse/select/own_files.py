"""Decides which of the included files are the library's own."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from ..clang.arguments import search_dirs
from ..clang.files import File, Files
from ..clang.libclang import Cursor
from ..clang.tokens import words
from ..request import ParseRequest

# The headers of ISO C and POSIX belong to no other library, however they are included.
_STANDARD = words("""
    aio alloca assert complex ctype dirent dlfcn endian errno fcntl features fenv float fnmatch
    getopt glob grp iconv inttypes iso646 langinfo libgen limits locale malloc math memory netdb
    poll pthread pwd regex sched search semaphore setjmp signal spawn stdalign stdarg stdatomic
    stdbool stddef stdint stdio stdlib stdnoreturn string strings syslog termios tgmath threads
    time uchar unistd utime wchar wctype
""")
_SHARED_FOLDERS = frozenset({"sys", "bits", "gnu", "linux", "asm", "asm-generic", "net", "netinet"})
_PRIVATE_FOLDERS = frozenset({"bits", "asm", "asm-generic"})
_REFUSES_INCLUSION = re.compile(rb"(?i)#\s*error\b.*\b(?:directly|never (?:use|include))")


class _Layout:
    """Where files lie in relation to the folders that the compiler searches."""

    def __init__(self, request: ParseRequest) -> None:
        self._system = {PurePath(os.path.realpath(folder)) for folder in request.system_dirs}
        self._roots = self._system | {PurePath(os.path.realpath(d)) for d in search_dirs(request)}
        self._splits: dict[File, tuple[PurePath, tuple[str, ...]]] = {}
        self._builtin = PurePath(os.path.realpath(request.builtin_dir or os.devnull))

    def split(self, file: File) -> tuple[PurePath, tuple[str, ...]]:
        """The nearest search folder above the file, else its own, and the path from there."""
        if file not in self._splits:
            path = PurePath(os.path.realpath(file.name))
            root = next((folder for folder in path.parents if folder in self._roots), path.parent)
            self._splits[file] = root, path.relative_to(root).parts
        return self._splits[file]

    def is_system(self, file: File) -> bool:
        return self.split(file)[0] in self._system

    def is_standard(self, file: File) -> bool:
        root, parts = self.split(file)
        if root == self._builtin:
            return True
        return root in self._system and (
            "c++" in root.parts or "/".join(parts).removesuffix(".h") in _STANDARD
        )

    def is_platform(self, file: File) -> bool:
        shared = self.is_system(file) and self.split(file)[1][0] in _SHARED_FOLDERS
        return shared or self.is_standard(file)

    def same_tree(self, header: File, file: File) -> bool:
        (root, parts), (other_root, other) = self.split(header), self.split(file)
        if root not in self._system:
            tree = root / parts[0] if len(parts) > 1 else root
            # A generated configuration header lies in a folder of the same name under another root.
            twin = len(parts) > 1 and len(other) > 1 and parts[0] == other[0]
            inside = tree in other_root.joinpath(*other).parents
            return twin or (inside and other_root not in self._system)
        if len(parts) > 1:
            inside = root / parts[0] in other_root.joinpath(*other).parents
            return parts[0] not in _SHARED_FOLDERS and (inside or parts[0] == other[0])
        # In a system root only the name shows kinship: foo.h has foo/ and foo_version.h.
        stem = PurePath(parts[0]).stem
        return bool(re.match(rf"{re.escape(stem)}(?:$|[-_.A-Z]|conf|ver)", other[0]))

    def is_part_of(self, includer: File, file: File) -> bool:
        """Whether the file cannot be included on its own."""
        parts = self.split(file)[1]
        if self.is_system(file) and parts[0] in _SHARED_FOLDERS:
            outer = self.split(includer)[1]
            continues = outer[0] in _PRIVATE_FOLDERS and outer[-1] == parts[-1]
            return self.is_system(includer) and (parts[0] in _PRIVATE_FOLDERS or continues)
        if file.name.endswith((".inc", ".def", ".inl", ".ipp", ".tcc")):
            return True
        return self.is_system(includer) and bool(_REFUSES_INCLUSION.search(file.text[:4000]))


def mark_own_files(request: ParseRequest, files: Files, includes: Iterable[Cursor]) -> list[str]:
    """Set `own` on the library's files, and return the names of all that were read."""
    graph: dict[File, list[tuple[File, Cursor]]] = defaultdict(list)
    read: dict[str, None] = dict.fromkeys(request.headers)
    for include in includes:
        if handle := include.included_file():
            graph[files.of(include)].append((files[handle], include))
            read[files[handle].name] = None
    layout = _Layout(request)
    listed = [files.at(header) for header in request.headers]

    def belongs(includer: File, file: File, include: Cursor) -> bool:
        if layout.is_standard(file):
            return False
        # Quotes around the platform's headers are a habit of some authors, not a claim on them.
        if files.source(include).endswith(b'"') and not file.is_platform:
            return True
        if any(layout.same_tree(header, file) for header in listed):
            return True
        return layout.is_part_of(includer, file)

    for file in {*listed, *(file for included in graph.values() for file, _ in included)}:
        file.is_platform = layout.is_platform(file)
    pending = [files.main, *listed]
    for file in pending:
        file.own = True
    while pending:
        includer = pending.pop()
        for file, include in graph[includer]:
            if not file.own and belongs(includer, file, include):
                file.own = True
                pending.append(file)
    return list(read)
