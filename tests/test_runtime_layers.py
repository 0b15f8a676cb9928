"""The runtime's folders use each other in the order that docs/architecture.md gives."""

import re
import subprocess
import sysconfig
from collections import defaultdict

import pytest

from support import ROOT

RUNTIME = ROOT / "src" / "ferrule" / "runtime"
ORDER = [
    *("linux", "support", "native", "types", "ownership", "arrays", "convert"),
    *("call", "callback", "standard", "pointer", "check", "module"),
]
# What each folder may use from later ones. Before adding to it, try moving the function down.
UPWARD = {
    "ownership": {
        *("PointerMeta", "value_destruct"),
        *("handle_run", "handle_remember_table", "handle_finish"),
    },
    "arrays": {"PointerMeta", "value_destruct"},
    "convert": {
        *("PointerMeta", "handle_run", "overload_converting", "overload_rank_tuple"),
        "method_run",
        *("function_rank", "function_pass", "function_receive"),
        *("native_function_callee", "callbacks_keep_for_good"),
        *("standard_rank", "standard_construct", "standard_destruct", "standard_load"),
        *("standard_field_store", "shared_adopt"),
    },
    "call": {"PointerMeta", "standard_destruct", "standard_write_back"},
    "callback": {"PointerMeta"},
    "standard": {"PointerMeta"},
    "pointer": {"PointerMeta"},
    "check": {"PointerMeta"},
}
PRIVATE_TO_CPYTHON = r"\b_Py\w+|\bPyUnstable_\w+|\bob_\w+|\bPy(?!HeapType|Type)\w+Object \*\)"


def code_of(path):
    return re.sub(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', " ", path.read_text(), flags=re.DOTALL)


def words_of(*paths):
    return {word for path in paths for word in re.findall(r"\w+", code_of(path))}


def files_of(folder):
    return sorted((RUNTIME / folder).glob("*.[ch]"))


@pytest.fixture(scope="module")
def symbols(tmp_path_factory):
    """The source file that defines each symbol, and those that use it, as the linker sees them."""
    defined, used = {}, defaultdict(set)
    output = tmp_path_factory.mktemp("layers") / "object.o"
    flags = ["-iquote", RUNTIME, "-I", RUNTIME / "include", "-I", sysconfig.get_path("include")]
    for source in RUNTIME.glob("*/*.c"):
        subprocess.run(["cc", "-c", "-w", *flags, source, "-o", output], check=True)
        for line in subprocess.check_output(["nm", "-gP", output], text=True).splitlines():
            name, kind = line.split()[:2]
            if kind == "U":
                used[name].add(source)
            else:
                defined[name] = source
    return defined, used


def test_every_folder_has_a_place_in_the_order_and_on_the_map():
    assert {path.parent.name for path in RUNTIME.rglob("*.c")} == set(ORDER)
    page = (ROOT / "docs" / "architecture.md").read_text()
    assert re.findall(r"^\| `(\w+)/`", page.split("## The runtime")[1], re.MULTILINE) == ORDER


@pytest.mark.parametrize("folder", ORDER)
def test_a_folder_includes_only_the_headers_of_earlier_ones(folder):
    allowed = {f"{each}/{each}.h" for each in ORDER[: ORDER.index(folder)]}
    allowed |= {path.name for path in files_of(folder) if path.suffix == ".h"}
    allowed |= {"upward.h"} if folder in UPWARD else set()
    for path in files_of(folder):
        included = re.findall(r'#\s*include "(?!include/)(.*)"', path.read_text())
        assert set(included) <= allowed, path


def test_only_the_listed_calls_run_upward(symbols):
    defined, used = symbols
    found = defaultdict(set)
    for name, home in defined.items():
        for user in used[name]:
            if ORDER.index(user.parent.name) < ORDER.index(home.parent.name):
                found[user.parent.name].add(name)
    assert found == UPWARD
    assert words_of(RUNTIME / "upward.h") & defined.keys() == set().union(*UPWARD.values())


@pytest.mark.parametrize("folder", ORDER[:-1])
def test_a_header_exposes_just_what_other_folders_use(symbols, folder):
    defined, _ = symbols
    header = RUNTIME / folder / f"{folder}.h"
    own = {name for name, home in defined.items() if home.parent.name == folder}
    own -= words_of(RUNTIME / "upward.h")
    wanted = words_of(*(path for other in ORDER if other != folder for path in files_of(other)))
    # A second mention in the header is a use by one of its inline functions.
    mentions = re.findall(r"\w+", code_of(header))
    wanted |= {name for name in own if mentions.count(name) > 1}
    assert own & set(mentions) == own & wanted


def test_what_one_file_uses_is_static(symbols):
    defined, used = symbols
    assert {name for name in defined if not used[name]} == {"PyInit__runtime"}


def test_private_parts_of_cpython_stay_in_one_header():
    for folder in ORDER:
        for path in files_of(folder):
            if path.name != "cpython.h":
                assert not re.findall(PRIVATE_TO_CPYTHON, code_of(path)), path
