"""A stub for each C++ namespace, so that type checkers follow `from package.namespace import X`."""

import ast
from collections.abc import Iterator
from pathlib import Path


def write_namespace_stubs(stub_file: str, module: str, folder: Path) -> None:
    """Each only refers to the module's own stub. `folder` is that of the package `module`."""
    top = ast.parse(Path(stub_file).read_bytes()).body
    for path, names in _namespaces(top, ()):
        lines = [f"import {module} as _ferrule_module", ""]
        lines += (f"{name} = _ferrule_module.{'.'.join(path)}.{name}" for name in names)
        folder.joinpath(*path).mkdir(parents=True, exist_ok=True)
        folder.joinpath(*path, "__init__.pyi").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _namespaces(
    body: list[ast.stmt], outer: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """A namespace is a class with no base. A decorator marks one that only the stub has."""
    for each in body:
        if isinstance(each, ast.ClassDef) and not (each.bases or each.decorator_list):
            path = (*outer, each.name)
            yield path, list(dict.fromkeys(filter(None, map(_name, each.body))))
            yield from _namespaces(each.body, path)


def _name(member: ast.stmt) -> str | None:
    if isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name):
        return member.target.id
    is_class = isinstance(member, ast.ClassDef) and not member.decorator_list
    return (
        getattr(member, "name", None) if is_class or isinstance(member, ast.FunctionDef) else None
    )
