"""Ready-made bindings, each generated on its first import.

A built-in preset is a package with a preset file, `preset.py`, and a module `_native.py` that
calls `generate`. The package re-exports that module and adds its Python layer.
"""

import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from ..driver import load_as
from ..errors import BuildError
from ..preset import Preset

__all__ = ["MissingPackageError", "generate", "package_dir"]


class MissingPackageError(BuildError, ImportError):
    """A preset binds the contents of a wheel that is not installed."""


def package_dir(package: str, extra: str | None = None) -> Path:
    """The folder of an installed top-level package, which is not imported.

    `extra` is the extra of Ferrule that installs it, for the error when it is missing.
    """
    # A preset file may well have the package's name, and hide it.
    hidden = (PathFinder.find_spec(package, [folder]) for folder in sys.path)
    for spec in chain([find_spec(package)], hidden):
        # An extra's package is a regular one. A bare folder is what an uninstall left behind.
        if spec and spec.submodule_search_locations and (spec.origin or not extra):
            return Path(next(iter(spec.submodule_search_locations)))
    raise MissingPackageError(
        f"the package {package} is not installed",
        hint=_install_hint(extra) if extra else "Install the wheel that provides it.",
    )


def generate(alias: str, preset: Preset) -> None:
    """Load `preset`, and put its module in the place of the module `alias`."""
    package = sys.modules[alias.rpartition(".")[0]]
    vars(package)["__ferrule_native__"] = load_as(alias, preset)


def _install_hint(extra: str) -> str:
    """Ferrule is not on an index, so the command names the place that it was installed from."""
    import json
    from importlib.metadata import distributions

    for distribution in distributions(name="ferrule"):
        if record := distribution.read_text("direct_url.json"):
            origin = json.loads(record)
            url = origin["url"]
            if "vcs_info" in origin:
                url = f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
            editable = "-e " if origin.get("dir_info", {}).get("editable") else ""
            return f'Install it with: pip install {editable}"ferrule[{extra}] @ {url}"'
    return f'Install it with: pip install ".[{extra}]" (in a clone of Ferrule)'
