"""How many of a C library's functions are bound, counted without Ferrule's parser."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import missing, report_of

_PROTOTYPE = re.compile(r"/\* (?P<file>.+):\d+:\w+ \*/ extern (?P<text>.*);")
# The name is the word before the first bracket that opens a parameter list, and not a declarator.
_NAME = re.compile(r"(\w+) \((?!\*)")


def _run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def declared(headers, flags=()):
    """Every external function that gcc sees, as (name, file, prototype)."""
    if not shutil.which("gcc"):
        missing("gcc lists the declared functions: apt install gcc")
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "prototypes")
        source = "".join(f"#include <{header}>\n" for header in headers)
        _run("gcc", *flags, "-xc", "-fsyntax-only", "-aux-info", listing, "-", input=source)
        found = _PROTOTYPE.finditer(listing.read_text())
    named = ((_NAME.search(each["text"]), each) for each in found)
    return [(name[1], each["file"], each["text"]) for name, each in named if name]


def exported(library):
    """The functions of a shared library, named as for -l or by its file name."""
    name = library if ".so" in library else f"lib{library}.so"
    path = os.path.realpath(_run("gcc", f"-print-file-name={name}").strip())
    rows = (line.split() for line in _run("nm", "-D", "--defined-only", path).splitlines())
    return {row[2].partition("@")[0] for row in rows if row[1] in "TWi"}


def coverage(module, headers, libraries, files=".", flags=()):
    """The functions that should be bound, and those of them that are not.

    `files` is a pattern for the headers that count, where the libraries hold more than they do.
    """
    symbols = set().union(*map(exported, libraries))
    wanted = {
        name
        for name, file, prototype in declared(headers, flags)
        if name in symbols and "va_list" not in prototype and re.search(files, file)
    }
    report = report_of(module)
    bound = {row["name"] for row in report["bound"]} - set(report["absent"])
    usable = {name for name in wanted & bound if callable(getattr(module, name, None))}
    return wanted, wanted - usable


def check_coverage(module, headers, libraries, at_least, **options):
    wanted, unbound = coverage(module, headers, libraries, **options)
    print(f"{module.__name__}: {len(wanted) - len(unbound)} of {len(wanted)} functions bound")
    assert len(wanted) >= at_least, "the independent count has missed functions"
    assert len(unbound) <= len(wanted) / 100, sorted(unbound)
