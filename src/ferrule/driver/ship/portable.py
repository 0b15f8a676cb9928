"""Keeps the paths of this machine out of a module that will be shipped."""

import copy
import dataclasses
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...model import Api
from ..built_in import is_built_in
from ..cache import PACKAGE_DIR, Build
from ..toolchain.settings import Settings
from .companions import installed_as


def path_hiding_flags(settings: Settings, api: Api, built: Build) -> list[str]:
    """Make `__FILE__`, and with it the text of an assertion, a relative name."""
    files = [*api.files, *settings.sources]
    folders = {*map(os.path.dirname, files), *settings.search_dirs, built.folder, PACKAGE_DIR}
    # gcc takes the last map that matches, and older clangs the longest. The order must not depend
    # on the two folders that differ in each build, or no object file could be used again.
    ordered = sorted(
        folders - {"/"},
        key=lambda folder: (folder == built.folder, folder.startswith(PACKAGE_DIR), folder),
    )
    return [f"-ffile-prefix-map={folder}/=" for folder in ordered]


def relative_run_paths(folders: Sequence[str], module: str) -> list[str]:
    """The way from the module's package to each of these folders that another wheel installed."""
    depth = 1 if is_built_in(module) else module.count(".") + 1
    return [
        os.path.join("$ORIGIN", *[".."] * depth, os.path.dirname(owner.path))
        for folder in folders
        if (owner := next(filter(None, map(installed_as, Path(folder).glob("*.so*"))), None))
    ]


def without_folders(api: Api) -> Api:
    """The same declarations, whose places, names and reasons mention files by name alone."""
    paths = sorted({path for path in api.files if os.path.isabs(path)}, key=len, reverse=True)
    if not paths:
        return api
    pattern = re.compile("|".join(map(re.escape, paths)))

    def scrub(value: Any) -> Any:
        if isinstance(value, str):
            if "/" not in value:
                return value
            return pattern.sub(lambda match: os.path.basename(match[0]), value)
        if isinstance(value, tuple | frozenset):
            return type(value)(map(scrub, value))
        if isinstance(value, Mapping):
            return {scrub(key): scrub(item) for key, item in value.items()}
        if dataclasses.is_dataclass(value):
            clone = copy.copy(value)
            vars(clone).update({name: scrub(item) for name, item in vars(value).items()})
            return clone
        return value

    scrubbed: Api = scrub(api)
    return dataclasses.replace(scrubbed, prelude=api.prelude)
