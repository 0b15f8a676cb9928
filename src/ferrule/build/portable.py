"""Keeps the paths of this machine out of a module that will be shipped."""

import copy
import dataclasses
import os
import re
from collections.abc import Mapping
from typing import Any

from ..model import Api
from .cache import Build
from .presets import PACKAGE_DIR
from .settings import Settings


def path_hiding_flags(settings: Settings, api: Api, built: Build) -> list[str]:
    """Make `__FILE__`, and with it the text of an assertion, a relative name."""
    files = [*api.files, *settings.sources]
    folders = {*map(os.path.dirname, files), *settings.search_dirs, built.folder, PACKAGE_DIR}
    # gcc takes the last map that matches, and older clangs the longest.
    return [f"-ffile-prefix-map={folder}/=" for folder in sorted(folders, key=len) if folder != "/"]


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
