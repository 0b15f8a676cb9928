"""A header belongs to the library that exports its functions, however it is included."""

import pytest

import ferrule
from support import make_library

PARTS = {
    "front/api.h": "#include <core.h>\n#include <other.h>\nint api_version(void);",
    "back/core.h": "#define CORE_FAST 2\nint api_start(int mode); int api_missing(void);",
    "back/other.h": "#define OTHER_LIMIT 3\nint other_start(void);",
}
SOURCE = "int api_version(void) { return 1; } int api_start(int mode) { return mode + 1; }"


def load(folder, library, script=None, **fields):
    for name, text in PARTS.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    library = make_library(folder / library, SOURCE)
    if script:
        library = folder / "libscript.so"
        library.write_text(script)
    return ferrule.load(
        folder / "front/api.h", include_dirs=[folder / "back"], libraries=[library], **fields
    )


@pytest.mark.parametrize("library", ["libapi.so", "libapi.a"])
def test_its_functions_and_constants_are_bound_and_no_others(tmp_path, library):
    m = load(tmp_path, library)
    assert m.api_start(m.CORE_FAST) == 3
    assert not any(hasattr(m, name) for name in ("api_missing", "other_start", "OTHER_LIMIT"))


def test_a_linker_script_exports_what_it_names(tmp_path):
    m = load(tmp_path, "libapi.a", script="/* GNU ld script */\nINPUT(libapi.a -lm)")
    assert m.api_start(m.CORE_FAST) == 3 and not hasattr(m, "other_start")


def test_a_glob_in_only_reaches_them(tmp_path):
    m = load(tmp_path, "libapi.so", only=["api_*"])
    assert (m.api_version(), m.api_start(1)) == (1, 2) and not hasattr(m, "CORE_FAST")
