"""What a shipped module needs besides itself: Python files of its author's, and other wheels."""

import os
import sys
import tokenize
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ...errors import BuildError
from ...preset import Preset
from ...rules import Extend
from ...shipped import PLAIN_NAMES
from ..anchoring import module_name
from ..built_in import is_built_in
from ..helpers import find_beside, is_site_dir, moved, relocate_imports, top_of

_FORWARDER = """\
from ferrule.shipped import import_helper

import_helper(__name__, {home!r})
"""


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


@dataclass
class Layer:
    """The Python files of one wheel, by their paths inside `site-packages`."""

    files: dict[str, bytes] = field(default_factory=dict)
    requirements: set[str] = field(default_factory=set)

    def keep_plain_name(self, name: str, top: str, home: str) -> None:
        """Let `import top` find it in `home`, through a folder that is searched last."""
        folder = f"{name.replace('.', '/')}/{PLAIN_NAMES}"
        self.files[f"{folder}/{top}.py"] = _FORWARDER.format(home=home).encode()
        self.files[f"{name}.pth"] = f"{folder}\n".encode()

    def write(self, root: Path) -> None:
        for inside, content in self.files.items():
            if not (target := root / inside).exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)


class Layers:
    """Gathers each module's mixins, the package around it, and what those import.

    All but that package move to a package of the module's own, so that no two wheels collide.
    """

    def __init__(self, preset: Preset) -> None:
        self.by_name: dict[str, Layer] = {}
        self._names = set(_names_in(preset))
        self._homes: dict[Path, str] = {}
        """For each module that some wheel ships, the package that it has moved to, if any."""
        self.preset = self._gather(preset)
        """Its `Extend` rules name the mixins where they will be."""

    def _gather(self, preset: Preset) -> Preset:
        if is_built_in(name := module_name(preset)):
            return preset
        parents = [self._gather(parent) for parent in preset.parents]
        self.by_name.setdefault(name, Layer())
        rules = list(preset.own_rules)
        for index, rule in enumerate(rules):
            if isinstance(rule, Extend):
                ship = partial(self._ship, name, getattr(rule.mixin, "folder", ""), is_mixin=True)
                rules[index] = replace(rule, mixin=moved(rule.mixin, ship))
        if "." in name:
            self._ship(name, "", top_of(name))
        return replace(preset, rules=rules, inherit=parents)

    def _ship(self, name: str, folder: str, top: str, *, is_mixin: bool = False) -> str:
        """Put `top`, as seen from `folder`, in the wheel of `name`. Gives its new package."""
        if top in sys.stdlib_module_names or top == "ferrule":
            return ""
        files = dict(_files_of(top, folder))
        beside = next((str(path.parents[inside.count("/")]) for inside, path in files.items()), "")
        if top in map(top_of, self._names) and f"{top}.py" in files and top not in self._names:
            # The module goes inside it, so it becomes a package.
            files = {f"{top}/__init__.py": files[f"{top}.py"]}
        if top in self._names:
            if files.keys() & {f"{top}.py", f"{top}/__init__.py"} and is_mixin:
                hint = f'Name the preset "{top}._native", or move the mixins to another module.'
                raise BuildError(f"{top} is both the generated module and a mixin's", hint=hint)
            files = files if is_mixin else {}
        elif not files and is_mixin:
            hint = "Put it beside the preset file, or install it."
            raise BuildError(f"an Extend rule names the module {top}, which is missing", hint=hint)
        if not (first := next(iter(files.values()), None)) or first in self._homes:
            return self._homes[first] if first else ""
        layer = self.by_name[name]
        # A system's package manager may have left no record of what it installed.
        if (owner := installed_as(first)) or any(is_site_dir(str(each)) for each in first.parents):
            if owner and top != top_of(name):
                layer.requirements.add(owner.requirement)
            return ""
        home = f"{name}_helpers" if "." in name else f"{name}._helpers"
        self._homes[first] = home = "" if top in map(top_of, self._names) else home
        if home:
            layer.keep_plain_name(name, top, home)
        place = home.replace(".", "/")
        layer.files[f"{place}/__init__.py" if home else f"{top}/py.typed"] = b""
        for inside, source in files.items():
            content = source.read_bytes()
            if source.suffix in (".py", ".pyi"):
                content = _relocated(source, partial(self._ship, name, beside))
            layer.files[os.path.join(place, inside)] = content
        return home


def _names_in(preset: Preset) -> list[str]:
    return [module_name(preset), *(name for each in preset.parents for name in _names_in(each))]


def _files_of(top: str, folder: str) -> Iterator[tuple[str, Path]]:
    if own := folder and find_beside(top, folder):
        places = [own.removesuffix("/__init__.py")]
    elif spec := find_spec(top):
        places = list(spec.submodule_search_locations or filter(None, [spec.origin]))
    else:
        return
    for place in map(Path, places):
        for path in sorted(place.rglob("*.py*")) if place.is_dir() else ():
            if path.suffix in (".py", ".pyi"):
                yield f"{top}/{path.relative_to(place).as_posix()}", path
        if place.is_file():
            yield place.name, place


def _relocated(source: Path, package_of: Callable[[str], str]) -> bytes:
    try:
        with tokenize.open(source) as file:
            return relocate_imports(file.read(), package_of).encode(file.encoding)
    except (SyntaxError, UnicodeError) as error:
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise BuildError(cause, str(source), getattr(error, "lineno", None)) from error
