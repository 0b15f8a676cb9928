"""The parser on real headers, checked against what the compiler says of them."""

import re
import subprocess

import pytest

from parser_support import installed, names, one, parse_files
from support import require_program


def declared_by_gcc(header, tmp_path):
    """Each function that gcc sees, with its file."""
    require_program("gcc", "gcc")
    listing = tmp_path / "listing"
    command = ["gcc", "-fsyntax-only", "-xc", "-aux-info", listing, header]
    subprocess.run(command, check=True)
    pattern = r"/\* (.+):\d+:\w+ \*/ .*?(\w+)(?: \((?!\*)|;)"
    return [match.groups() for match in re.finditer(pattern, listing.read_text())]


@pytest.mark.parametrize(
    ("header", "own"),
    [
        ("zlib.h", r"/zlib\.h"),
        ("sqlite3.h", r"/sqlite3\.h"),
        ("openssl/evp.h", r"/openssl/"),
        ("curl/curl.h", r"/curl/"),
        ("gsl/gsl_integration.h", r"/gsl/"),
        ("png.h", r"/png\.h"),
        ("math.h", r"/math\.h|/bits/mathcalls\.h"),
    ],
)
def test_every_function_of_the_library_and_no_other(header, own, tmp_path):
    path = installed(header)
    expected = {name for file, name in declared_by_gcc(path, tmp_path) if re.search(own, file)}
    found = {each.name for each in parse_files(path).functions if each.kind == "function"}
    assert len(expected) > 50
    assert {name for name in found ^ expected if not name.startswith("__")} == set()


def test_zlib():
    api = parse_files(installed("zlib.h"))
    assert names(one(api.functions, "deflateInit").type.parameters) == ["strm", "level"]
    assert "MAX_WBITS" in names(api.macros)
    assert one(api.functions, "deflateEnd").doc.startswith("All dynamically allocated data")
    assert one(api.functions, "adler32").doc.startswith("Update a running Adler-32")


def test_the_c_librarys_private_twins_are_left_out():
    api = parse_files(installed("math.h"))
    assert "sin" in names(api.functions) and "__sin" not in names(api.functions)
    assert {"M_PI", "INFINITY", "NAN", "HUGE_VAL"} <= set(names(api.macros))


def test_constants_from_the_kernels_headers():
    assert "ENOENT" in names(parse_files(installed("errno.h")).macros)
