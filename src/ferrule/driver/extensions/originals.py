"""Keeps a worker to the headers and libraries that its module was made of."""

import os
from collections.abc import Iterable
from dataclasses import replace
from stat import S_ISDIR

from filelock import FileLock

from ...emit import precompiled_header
from ...errors import BuildError
from ..cache import Build
from ..cache.contents import content_of
from ..linux.symbols import exported_symbols
from ..process import log
from ..toolchain.precompiled import precompile
from .mirror import Mirror
from .recipe import Recipe

_CHANGED = "this has changed since the module was loaded, so no more of it can be made"
_HINT = "Load the module again."


class Originals:
    """The headers where they lie, or else their mirror. Good until `are_untouched` is false."""

    def __init__(self, recipe: Recipe, built: Build) -> None:
        """`built` is any extension, and the mirror goes beside it."""
        if recipe.saved_meanwhile:
            cause = "this was saved while the module was built, so no more of that can be made"
            raise BuildError(cause, recipe.saved_meanwhile, hint=_HINT)
        self.recipe = recipe
        self._root = ""
        self._states = _states_of([*recipe.headers, *recipe.libraries])
        self._leave_out_changed_libraries()
        if changed := [path for path, was in recipe.headers.items() if content_of(path) != was]:
            _refuse(path for path in changed if not recipe.copies.covers(path))
            log.info("%s has changed: using the copies of the headers", changed[0])
            self._use_mirror(built, changed)

    def are_untouched(self) -> bool:
        return self._states == _states_of(self._states)

    def restore_paths(self, message: str) -> str:
        return message.replace(self._root, "") if self._root else message

    def _leave_out_changed_libraries(self) -> None:
        """The program has them loaded, and an extension reaches them through its module."""
        recipe, settings = self.recipe, self.recipe.settings
        changed = {p: old for p, (was, old) in recipe.libraries.items() if content_of(p) != was}
        in_memory = frozenset(recipe.indirect).union(*changed.values()) if changed else None
        kept = tuple(each for each in settings.libraries if each.path not in changed)
        own = [each for each in settings.own_libraries if os.path.exists(each.path)]
        request = recipe.request
        if changed or len(own) < len(settings.own_libraries):
            symbols = exported_symbols([each for each in own if each in kept])
            symbols.update(in_memory or (), recipe.archived)
            request = replace(request, exported=symbols.copy)
        settings = replace(settings, libraries=kept, in_memory=in_memory)
        self.recipe = replace(recipe, settings=settings, request=request)

    def _use_mirror(self, built: Build, changed: list[str]) -> None:
        recipe = self.recipe
        self._root = os.path.join(os.path.dirname(built.folder), "headers")
        mirror = Mirror(recipe.copies, self._root)
        with FileLock(f"{self._root}.lock"):
            mirror.lay_out()
        settings, prelude = mirror.settings(recipe.settings), mirror.text(recipe.prelude)
        request = replace(
            recipe.request,
            headers=settings.headers,
            arguments=tuple(settings.arguments(settings.language)),
            code=mirror.text(recipe.request.code),
        )
        self.recipe = replace(recipe, settings=settings, request=request, prelude=prelude)
        # A macro may spell a whole path, which leads out of the mirror.
        try:
            read = precompile(settings, precompiled_header(prelude), built).inputs
        except BuildError as error:
            hint = f"{_HINT} Its copy of the headers does not compile: {error}"
            raise BuildError(_CHANGED, changed[0], hint=self.restore_paths(hint)) from error
        outside = {*mirror.outside(read)}
        _refuse(path for path in changed if path in outside)
        self._states = {
            path: state
            for path, state in self._states.items()
            if path in outside or path in recipe.libraries or not recipe.copies.covers(path)
        }


def _refuse(paths: Iterable[str]) -> None:
    for path in paths:
        raise BuildError(_CHANGED, path, hint=_HINT)


def _states_of(paths: Iterable[str]) -> dict[str, object]:
    return {path: _state_of(path) for path in paths}


def _state_of(path: str) -> object:
    """Of a folder, only that it is there."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return S_ISDIR(status.st_mode) or (status.st_ino, status.st_size, status.st_ctime_ns)
