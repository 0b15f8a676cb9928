"""Runs a preset file, which is a Python file that defines `preset`."""

import os
import runpy
import sys

from ..errors import BuildError
from ..preset import Preset
from .anchoring import anchor


def read_preset_file(path: str) -> Preset:
    """Run a Python file that defines `preset`. Its folder becomes importable, for its mixins."""
    path = os.path.abspath(path)
    if not os.path.isfile(path):
        raise BuildError("no such preset file", path, hint="`ferrule init HEADER` drafts one.")
    folder = os.path.dirname(path)
    if folder not in sys.path:
        # After the standard library, which a preset named zlib.py must not hide, and before
        # installed packages, among which may be an earlier wheel of these same mixins.
        installed = (n for n, entry in enumerate(sys.path) if is_site_dir(str(entry)))
        sys.path.insert(next(installed, len(sys.path)), folder)
    try:
        preset = runpy.run_path(path).get("preset")
    except BuildError:
        raise
    except SyntaxError as error:
        where = error.filename or path
        raise BuildError(f"SyntaxError: {error.msg}", where, error.lineno) from error
    except Exception as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == path), None)
        raise BuildError(f"{type(error).__name__}: {error}", path, line) from error
    if not isinstance(preset, Preset):
        hint = "A preset file says: preset = ferrule.Preset(headers=[...], ...)"
        raise BuildError("this file does not define a Preset named `preset`", path, hint=hint)
    return anchor(preset, folder)


def is_site_dir(folder: str) -> bool:
    return os.path.basename(folder) in ("site-packages", "dist-packages")
