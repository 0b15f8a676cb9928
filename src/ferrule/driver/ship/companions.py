"""What a shipped module needs besides itself: Python files of its author's, and other wheels."""

import ast
import shutil
import sys
from collections.abc import Collection, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ...errors import BuildError
from ...preset import Preset
from ...rules import Extend
from ..anchoring import module_name
from ..preset_files import is_site_dir


class Installed(NamedTuple):
    path: str
    """Inside `site-packages`."""
    requirement: str


def installed_as(path: Path) -> Installed | None:
    """The installed distribution that a file belongs to."""
    # Slow to import, and only a build for shipping comes here.
    from importlib.metadata import distributions

    for folder in map(Path, sys.path):
        if folder.is_absolute() and path.is_relative_to(folder):
            inside = path.relative_to(folder).as_posix()
            for distribution in distributions(path=[str(folder)]):
                if any(str(file) == inside for file in distribution.files or ()):
                    release = distribution.version.partition("+")[0]
                    return Installed(inside, f"{distribution.name}>={release}")
    return None


def copy_python_layer(
    preset: Preset, root: Path, generated: Collection[str], taken: set[str]
) -> set[str]:
    """Copy into `root` the mixins' modules, the package around the module, and what those import.

    Gives the distributions that they need. `taken` holds what a parent's wheel already ships.
    """
    name = module_name(preset)
    mixins = {_top(rule.mixin) for rule in preset.own_rules if isinstance(rule, Extend)}
    pending = sorted({*mixins, *([_top(name)] if "." in name else [])})
    requirements = set()
    for top in pending:
        if top in taken or top in sys.stdlib_module_names or top == "ferrule":
            continue
        taken.add(top)
        files = dict(_files_of(top))
        if top in generated:
            if f"{top}/__init__.py" in files and top in mixins:
                hint = f'Name the preset "{top}._native", or move the mixins to another module.'
                raise BuildError(f"{top} is both the generated module and a mixin's", hint=hint)
            files = files if top in mixins else {}
        elif not files and top in mixins:
            hint = "Put it beside the preset file, or install it."
            raise BuildError(f"an Extend rule names the module {top}, which is missing", hint=hint)
        first = next(iter(files.values()), Path())
        # A system's package manager may have left no record of what it installed.
        if (owner := installed_as(first)) or any(is_site_dir(str(each)) for each in first.parents):
            if owner and top != _top(name):
                requirements.add(owner.requirement)
            continue
        for inside, source in files.items():
            if not (target := root / inside).exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, target)
                (root / top / "py.typed").touch()
            if source.suffix == ".py":
                pending += _imports(source)
    return requirements


def _top(path: str) -> str:
    return path.partition(":")[0].partition(".")[0]


def _files_of(top: str) -> Iterator[tuple[str, Path]]:
    """A lone module becomes a package, since only a package can say that it is typed."""
    spec = find_spec(top)
    if spec and spec.submodule_search_locations:
        for folder in map(Path, spec.submodule_search_locations):
            for path in sorted(folder.rglob("*.py*")):
                if path.suffix in (".py", ".pyi"):
                    yield f"{top}/{path.relative_to(folder).as_posix()}", path
    elif spec and spec.origin:
        path = Path(spec.origin)
        yield (f"{top}/__init__.py" if path.suffix == ".py" else path.name), path


def _imports(source: Path) -> Iterator[str]:
    try:
        tree = ast.parse(source.read_bytes())
    except SyntaxError as error:
        raise BuildError(f"SyntaxError: {error.msg}", str(source), error.lineno) from error
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (_top(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield _top(node.module)
