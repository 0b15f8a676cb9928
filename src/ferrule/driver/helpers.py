"""Gives a preset file the modules that lie beside it, whatever else has their names.

Such a helper keeps its plain name when an ordinary import finds that very file, so that the
program and the preset share it. Otherwise it goes in a package of its folder's own, and the imports
of it are rewritten. A wheel's helpers move in the same way.
"""

import ast
import os
import re
import sys
from collections.abc import Callable
from importlib import machinery
from importlib.util import decode_source, find_spec, module_from_spec
from types import CodeType, ModuleType

from .cache import digest_of


class LocalMixin(str):
    """The import path in an `Extend` rule of a preset file, which knows that file's folder."""

    folder: str

    def resolved(self) -> str:
        return moved(self, lambda top: package_for(top, self.folder))


def top_of(path: str) -> str:
    return path.partition(":")[0].partition(".")[0]


def moved(path: str, package_of: Callable[[str], str]) -> str:
    package = package_of(top_of(path))
    return f"{package}.{path}" if package else str(path)


def is_site_dir(folder: str) -> bool:
    return os.path.basename(folder) in ("site-packages", "dist-packages")


def add_to_path(folder: str) -> None:
    if folder not in sys.path:
        # The program's own folder is left as it is.
        if folder not in map(os.path.abspath, sys.path):
            sys.path_importer_cache[folder] = _Finder(folder, folder)
        # After the standard library, which a preset named zlib.py must not hide, and before
        # installed packages, among which may be an earlier wheel of the same project.
        installed = (n for n, entry in enumerate(sys.path) if is_site_dir(str(entry)))
        sys.path.insert(next(installed, len(sys.path)), folder)


def find_beside(top: str, folder: str) -> str | None:
    """The file of the module `top`, or its folder if it is a package with no `__init__.py`."""
    if top in sys.stdlib_module_names or top == "ferrule" or not top.isidentifier():
        return None
    stem = os.path.join(folder, top)
    if file := next(filter(os.path.isfile, [f"{stem}/__init__.py", f"{stem}.py"]), None):
        return file
    # As in Python, a mere folder hides no real module.
    return stem if os.path.isdir(stem) and os.path.isdir(_usual_place(top) or "") else None


def package_for(top: str, folder: str) -> str:
    """The package in which to import the module `top` of this folder, if it needs one."""
    own = find_beside(top, folder)
    if not own or os.path.realpath(own) == os.path.realpath(_usual_place(top) or ""):
        return ""
    name = f"_ferrule_helpers_{digest_of(folder)[:8]}"
    if name not in sys.modules:
        spec = machinery.ModuleSpec(name, None)
        # The slash keeps this finder apart from the one that `sys.path` has for the folder.
        spec.submodule_search_locations = [f"{folder}/"]
        sys.path_importer_cache[f"{folder}/"] = _Finder(folder, folder)
        sys.modules[name] = module_from_spec(spec)
    return name


def _usual_place(top: str) -> str | None:
    spec = getattr(sys.modules[top], "__spec__", None) if top in sys.modules else find_spec(top)
    return (
        (spec.origin or next(iter(spec.submodule_search_locations or ()), None)) if spec else None
    )


def relocate_imports(source: str, package_of: Callable[[str], str]) -> str:
    """`package_of` gives the package that a top-level module has moved to, or nothing."""
    lines = [line.encode() + b"\n" for line in source.split("\n")]
    nodes = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)]
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or 0) - 1
        if isinstance(node, ast.ImportFrom):
            if node.level or not (package := package_of(top_of(node.module or ""))):
                continue
            old = ast.get_source_segment(source, node) or ""
            text = re.sub(r"from[\s\\]+", rf"\g<0>{package}.", old, count=1)
        elif any(package_of(top_of(alias.name)) for alias in node.names):
            text = "; ".join(_import_of(each, package_of(top_of(each.name))) for each in node.names)
        else:
            continue
        whole = lines[first][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
        lines[first : last + 1] = whole.splitlines(keepends=True)
    return b"".join(lines).decode()[:-1]


def _import_of(alias: ast.alias, package: str) -> str:
    if not package:
        return f"import {ast.unparse(alias)}"
    if alias.asname:
        return f"import {package}.{alias.name} as {alias.asname}"
    inner = f'__import__("{package}.{alias.name}"); ' if "." in alias.name else ""
    return f"{inner}from {package} import {top_of(alias.name)}"


def relocated_code(path: str, folder: str, keep: str = "") -> CodeType | None:
    """The file's code, if it imports a helper that cannot have its plain name, but for `keep`."""
    with open(path, "rb") as file:
        source = file.read()
    words = set(re.findall(r"\w+", source.decode(errors="replace"))) - {keep}
    beside = words & {name.removesuffix(".py") for name in os.listdir(folder)}
    if not any((packages := {top: package_for(top, folder) for top in beside}).values()):
        return None
    ast.parse(source, path)  # A syntax error must name the file.
    text = relocate_imports(decode_source(source), lambda top: packages.get(top, ""))
    return compile(text, path, "exec", dont_inherit=True)


class _Loader(machinery.SourceFileLoader):
    folder: str

    def get_code(self, fullname: str) -> CodeType | None:
        return relocated_code(self.path, self.folder) or super().get_code(fullname)


class _Finder(machinery.FileFinder):
    """Finds the modules in `path`, which is a preset file's `folder` or a package in it."""

    def __init__(self, path: str, folder: str) -> None:
        extensions = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
        super().__init__(path, extensions, (_Loader, machinery.SOURCE_SUFFIXES))
        self._folder = folder

    def find_spec(
        self, fullname: str, target: ModuleType | None = None
    ) -> machinery.ModuleSpec | None:
        if spec := super().find_spec(fullname, target):
            if isinstance(spec.loader, _Loader):
                spec.loader.folder = self._folder
            for path in spec.submodule_search_locations or ():
                sys.path_importer_cache[path] = _Finder(path, self._folder)
        return spec
