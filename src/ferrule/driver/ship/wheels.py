"""Makes importable packages of generated modules, and wheels of those."""

import os
import re
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ... import __version__
from ...errors import BuildError
from ...preset import Preset
from ..anchoring import module_name
from ..built_in import is_built_in
from ..cache import Build
from ..cache.eviction import size_limit, trim
from ..linux import wheel_platform_tag
from ..loader import MADE_BY, prebuilt_name
from ..pipeline import generate
from ..process import explaining_full_disk, log
from ..toolchain.settings import Settings
from .companions import Layers, installed_as
from .namespace_stubs import write_namespace_stubs

_MODULE_FILE = "native.module.abi3.so"
"""With a dot in its stem, tools do not take the file for a submodule."""
_LOADER = '''\
{made_by}The native module takes this package's place."""

from ferrule.shipped import import_shipped

import_shipped(
    __name__,
    name={name!r},
    file={file!r},
    parents={parents!r},
    libraries={libraries!r},
    load_globally={load_globally!r},
)
'''


def wheel_tag() -> str:
    """Free-threaded Pythons refuse `abi3`. A module uses no layout of Python's."""
    return f"py3-none-{wheel_platform_tag()}"


@dataclass
class Package:
    """A generated module as files to install."""

    preset: Preset
    name: str
    """What to import."""
    root: Path
    """The folder that stands for `site-packages`."""
    built: Build
    parents: list["Package"]
    requirements: set[str] = field(default_factory=set)

    @property
    def folder(self) -> Path:
        return self.root.joinpath(*self.name.split("."))


class Packager:
    """Builds packages under `workspace`, each preset once."""

    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        self.packages: dict[Preset, Package] = {}

    def package(self, preset: Preset) -> Package:
        if preset not in self.packages:
            self.packages[preset] = self._make(preset)
        return self.packages[preset]

    @explaining_full_disk()
    def _make(self, preset: Preset) -> Package:
        name = module_name(preset)
        if name.partition(".")[0] in sys.stdlib_module_names:
            hint = "Give the preset another name (--name on the command line)."
            raise BuildError(f"Python's own module {name} would hide this one", hint=hint)
        parents = [self.package(parent) for parent in preset.parents]
        home = self.workspace / name
        if home.exists():
            raise BuildError(f"two presets are named {name}", hint="Give each a name of its own.")
        built = Build(str(home / f"ferrule-{name}"), name)
        os.makedirs(built.folder)
        built.parents = [parent.built for parent in parents]
        outcome = generate(preset, built, built.parents, portable=True)
        trim(size_limit())  # The object files are in the cache.
        import_name = prebuilt_name(name) if is_built_in(name) else name
        package = Package(preset, import_name, home / "root", built, parents)
        libraries = _libraries_in_wheels(outcome.settings, name)
        package.requirements.update(libraries.values())
        package.folder.mkdir(parents=True)
        shutil.copy(built.module_file, package.folder / _MODULE_FILE)
        shutil.copy(built.stub_file, package.folder / "__init__.pyi")
        write_namespace_stubs(built.stub_file, import_name, package.folder)
        (package.folder / "py.typed").touch()
        loader = _LOADER.format(
            made_by=MADE_BY,
            name=name,
            file=_MODULE_FILE,
            parents=[parent.built.name for parent in parents],
            libraries=libraries,
            load_globally=preset.load_globally,
        )
        (package.folder / "__init__.py").write_text(loader, encoding="utf-8")
        return package


def _libraries_in_wheels(settings: Settings, name: str) -> dict[str, str]:
    """Paths inside `site-packages`, each with its distribution. Users' come after what they use."""
    found = {}
    for library in reversed(settings.libraries):
        folder = os.path.realpath(os.path.dirname(library.path))
        if not library.is_shared or folder in settings.system_library_dirs:
            continue
        if owner := installed_as(Path(library.path)):
            found[owner.path] = owner.requirement
        else:
            log.warning(
                "%s needs %s, which is in no wheel and no system folder. Where it is installed, "
                "the dynamic loader must find that library; or else link its static form.",
                name,
                library.needed_name,
            )
    return found


def build_wheels(preset: Preset, destination: Path, version: str) -> list[Path]:
    """The wheels of a preset from `make_preset` and of those that it inherits, parents first."""
    from packaging.version import InvalidVersion, Version

    try:
        version = str(Version(version))
    except InvalidVersion:
        raise BuildError(f"{version!r} is not a version", hint="Write one like 1.2.0.") from None
    destination.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="ferrule-") as workspace:
        packager = Packager(Path(workspace))
        layers = Layers(preset)
        packager.package(layers.preset)
        packages = packager.packages.values()
        for package in packages:
            if layer := layers.by_name.get(package.built.name):
                layer.write(package.root)
                package.requirements |= layer.requirements
        return [_write_wheel(package, destination, version) for package in packages]


def _write_wheel(package: Package, destination: Path, version: str) -> Path:
    from wheel.wheelfile import WheelFile

    # A built-in preset's Python layer is part of Ferrule, and knows one version of its module.
    relation = "==" if is_built_in(package.built.name) else ">="
    requirements = [
        f"ferrule{relation}{__version__}",
        *(f"{_distribution(parent)}=={version}" for parent in package.parents),
        *sorted(package.requirements),
    ]
    headers = ", ".join(map(os.path.basename, package.preset.paths("headers"))) or package.name
    documents = {
        "METADATA": [
            "Metadata-Version: 2.1",
            f"Name: {_distribution(package)}",
            f"Version: {version}",
            f"Summary: Python bindings for {' '.join(headers.split())}",
            "Requires-Python: >=3.11",
            *(f"Requires-Dist: {requirement}" for requirement in requirements),
        ],
        "WHEEL": [
            "Wheel-Version: 1.0",
            f"Generator: ferrule {__version__}",
            "Root-Is-Purelib: false",
            f"Tag: {wheel_tag()}",
        ],
    }
    stem = f"{_distribution(package)}-{version}"
    (package.root / f"{stem}.dist-info").mkdir()
    for name, lines in documents.items():
        text = "\n".join(lines) + "\n"
        (package.root / f"{stem}.dist-info" / name).write_bytes(text.encode(errors="replace"))
    draft = package.root.with_name(f"{stem}-{wheel_tag()}.whl")
    with WheelFile(draft, "w") as wheel:
        wheel.write_files(str(package.root))
    return Path(shutil.move(draft, destination / draft.name))


def _distribution(package: Package) -> str:
    return re.sub(r"[._]+", "_", package.name).strip("_").lower()
