"""Runs the parser alone, with the search path of a real compiler."""

import functools
import subprocess
import tempfile
from pathlib import Path

import pytest

from ferrule.parse import ParseRequest, parse


@functools.cache
def search_path(compiler, language):
    command = [compiler, "-E", "-v", "-x", language, "/dev/null"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    listed = log.partition("<...> search starts here:")[2].partition("End of search list")[0]
    builtin = subprocess.check_output([compiler, "-print-file-name=include"], text=True)
    return tuple(listed.split()), builtin.strip()


@functools.cache
def predefined(compiler, language, arguments):
    """Nothing where the compiler refuses a flag that is meant for the parser alone."""
    flags = [each for each in arguments if each.startswith(("-std", "-f", "-m"))]
    command = [compiler, "-O2", "-fPIC", *flags, "-E", "-dM", "-x", language, "/dev/null"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def parse_files(*headers, language="c", compiler="cc", arguments=(), only=(), rules=(), code=""):
    system_dirs, builtin_dir = search_path(compiler, language)
    request = ParseRequest(
        headers=tuple(map(str, headers)),
        language=language,
        arguments=tuple(arguments),
        system_dirs=system_dirs,
        builtin_dir=builtin_dir,
        predefined=predefined(compiler, language, tuple(arguments)),
        code=code,
        only=tuple(only),
        rules=tuple(rules),
    )
    return parse(request)


def parse_text(text, language="c", **settings):
    with tempfile.TemporaryDirectory() as folder:
        header = Path(folder, "library.h")
        header.write_bytes(text if isinstance(text, bytes) else text.encode())
        return parse_files(header, language=language, **settings)


def installed(name):
    """The path of a system header. Skips the test where it is missing."""
    for folder in search_path("cc", "c")[0]:
        if Path(folder, name).exists():
            return Path(folder, name)
    pytest.skip(f"{name} is not installed")


def named(declarations, name):
    """All the declarations with this qualified or plain name."""
    return [each for each in declarations if name in (each.qualified_name, each.name)]


def one(declarations, name):
    (found,) = named(declarations, name)
    return found


def names(declarations):
    return [each.name for each in declarations]
