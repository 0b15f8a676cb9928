"""Which files are bound, what `only` selects, and what goes wrong."""

import subprocess
import sys

import pytest

from ferrule import BuildError
from ferrule.model import Integer, Pointer, RecordType
from ferrule.rules import Cast, Handle, Variadic
from parser_support import names, one, parse_files, parse_text


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_own_headers_are_bound_and_others_are_not(tmp_path):
    includes = '"quoted.h" <lib/sibling.h> <other/other.h> "stdio.h" <other/table.inc>'
    write(
        tmp_path,
        {
            "lib/core/main.h": "".join(f"#include {name}\n" for name in includes.split()),
            "lib/core/quoted.h": "int quoted(void);",
            "lib/sibling.h": "int sibling(void);",
            "other/other.h": '#include "deeper.h"\nint other(void);',
            "other/deeper.h": "int deeper(void);",
            "other/table.inc": "int fragment(void);",
        },
    )
    api = parse_files(tmp_path / "lib/core/main.h", arguments=["-I", str(tmp_path)])
    assert names(api.functions) == ["quoted", "sibling", "fragment"]
    assert str(tmp_path / "other/deeper.h") in api.files


def test_any_path_can_be_included(tmp_path):
    header = tmp_path / 'caf\u00e9 "x" \\ %s' / "a b.h"
    write(header.parent, {header.name: "#define ONE 1\nint f(void);"})
    api = parse_files(header)
    assert one(api.functions, "f").location.file == str(header)
    assert names(api.macros) == ["ONE"]


def test_code_is_bound_with_or_without_headers():
    code = "#include <stdio.h>\nstatic int extra(void) { return 1; }\n#define TWO 2"
    api = parse_files(code=code)
    assert str(one(api.functions, "extra").location) == "<code>:2"
    assert (names(api.functions), names(api.macros)) == (["extra"], ["TWO"])
    after = parse_text("int f(void);", code=code)
    assert one(after.functions, "extra").location.line == 2
    assert after.prelude.endswith(code + "\n")


def test_standard_headers_that_a_library_assumes_are_supplied():
    api = parse_text("size_t save(FILE *file, uint8_t byte);")
    assert names(api.functions) == ["save"] and "#include <stdio.h>" in api.prelude


def test_flags_reach_the_parser_unless_only_gcc_knows_them():
    flags = ["-DON=1", "-funsigned-char", "-fno-tree-vrp", "-Wl,-z,now", "-Werror", "-march=none"]
    api = parse_text("#if ON\nchar f(void);\n#endif", arguments=flags)
    assert one(api.functions, "f").type.result == Integer("char", 1, False)


LIBRARY = """
#include <stdlib.h>
#include <time.h>
typedef struct Used { int a; } Used;
struct Unused { int b; };
enum { GET_FAST, PUT_FAST };
Used *get_used(void);
int put(int, ...);
#define GET_LIMIT 1
#define PUT_LIMIT 2
"""


def test_only_selects_and_brings_what_is_needed():
    api = parse_text(LIBRARY, only=["get*", "GET_LIMIT", "abs", "strto?"])
    assert names(api.functions) == ["strtod", "strtof", "strtol", "strtoq", "abs", "get_used"]
    assert (list(api.records), names(api.aliases)) == (["struct Used"], ["Used"])
    assert names(api.macros) == ["GET_LIMIT"] and not api.enums


def test_only_finds_an_enumerator():
    (enum,) = parse_text(LIBRARY, only=["PUT_FAST"]).enums.values()
    assert "PUT_FAST" in names(enum.enumerators)


def test_rules_bring_in_what_they_use():
    rules = [
        Handle("Used", destroy="free", create="get_used"),
        Variadic("put", ["unsigned long", "struct tm *"]),
        Cast("put", 0, "Used *"),
    ]
    api = parse_text(LIBRARY, rules=rules)
    assert "free" in names(api.functions)
    assert api.named_types == {
        "unsigned long": Integer("unsigned long", 8, False),
        "struct tm *": Pointer(RecordType("struct tm")),
        "Used *": Pointer(RecordType("struct Used")),
    }
    assert "struct tm" in api.records


@pytest.mark.parametrize("text", ["Usedd *", "1 + 1", "put", "int); int x = (1", "int /*", ""])
def test_a_rule_with_a_bad_type(text):
    with pytest.raises(BuildError, match="is not a type") as caught:
        parse_text(LIBRARY, rules=[Cast("put", 0, text)])
    assert ('"Used"' in caught.value.hint) == (text == "Usedd *")


@pytest.mark.parametrize(
    ("text", "cause", "hint"),
    [
        ("\n#include <absent/absent.h>", "absent/absent.h", "include_dirs"),
        ("\nint f(int a b);", "expected", "compiles by itself"),
        ("\nMystery f(void);", "Mystery", "list that one first"),
        ("\n#error needs a flag", "needs a flag", "defines"),
        ('\n#include "library.h"\n#include "library.h"', "too deeply", "cycle"),
        ("\nnamespace a { int f(); }", "namespace", 'language="c++"'),
        ("\n#include <string>", "string", 'language="c++"'),
        ("\nint f(int &a);", "expected", 'language="c++"'),
        ("\nstruct A { int f() const; };", "", 'language="c++"'),
    ],
)
def test_errors_say_where_why_and_what_to_do(text, cause, hint):
    with pytest.raises(BuildError) as caught:
        parse_text(text)
    error = caught.value
    assert error.file.endswith("library.h") and error.line == 2
    assert cause in error.cause and hint in error.hint


def test_a_standard_of_the_wrong_language():
    with pytest.raises(BuildError, match=r"-std=c\+\+17"):
        parse_text("int f(void);", arguments=["-std=c++17"])


def test_importing_the_package_does_not_load_libclang():
    code = "import sys, ferrule.parse; sys.exit('clang' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
