"""A Hatchling build hook, which adds generated modules to a project's own wheel.

[tool.hatch.build.targets.wheel.hooks.ferrule]
presets = ["preset.py"]
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.plugin import hookimpl

from ...errors import BuildError
from ..anchoring import make_preset
from .wheels import Package, Packager, wheel_tag


class FerruleHook(BuildHookInterface):  # type: ignore[type-arg]
    PLUGIN_NAME = "ferrule"

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        # Kept until the wheel is written, and removed with this object.
        self._workspace = TemporaryDirectory(prefix="ferrule-")
        try:
            packages = self._make_packages(Packager(Path(self._workspace.name)))
        except BuildError as error:
            raise SystemExit(f"ferrule: error: {error}") from None
        for package in packages:
            if version == "editable" and (home := self._home_of(package)):
                shutil.copytree(package.folder, home, dirs_exist_ok=True)
            else:
                build_data["force_include"][str(package.folder)] = package.name.replace(".", "/")
        build_data.update(pure_python=False, tag=wheel_tag())

    def _make_packages(self, packager: Packager) -> list[Package]:
        files = self.config.get("presets", ["preset.py"])
        if not isinstance(files, list) or not all(str(file).endswith(".py") for file in files):
            hint = 'Write presets = ["preset.py"] in the hook\'s table.'
            raise BuildError("presets must list preset files", "pyproject.toml", hint=hint)
        return [packager.package(make_preset(Path(self.root, file), {})) for file in files]

    def _home_of(self, package: Package) -> Path | None:
        """Where an editable install looks for a module that lies inside the project's package."""
        *outer, last = package.name.split(".")
        folders = (Path(self.root, layout, *outer) for layout in ("src", "."))
        return next((folder / last for folder in folders if outer and folder.is_dir()), None)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.target_name == "wheel":
            self._workspace.cleanup()


@hookimpl
def hatch_register_build_hook() -> type[FerruleHook]:
    return FerruleHook
