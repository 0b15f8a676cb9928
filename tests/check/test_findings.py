"""`ferrule check`, on a library that is compiled without any instrumentation."""

import json
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

pytestmark = pytest.mark.unsanitized

SAMPLES = Path(__file__).parent / "samples"
OWNED = (
    'Handle("Doc", create="parse", destroy="discard"), '
    'Handle("Node", create="node_new", destroy="node_free"), Transient("on_step", "step")'
)
BINDING = """
import ferrule
from ferrule.rules import *

def load(name, *rules):
    return ferrule.load("./subject.h", name=name, libraries="./libsubject.so", rules=rules)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checked é")
    shutil.copy(SAMPLES / "subject.h", folder)
    command = ["cc", "-O1", "-shared", "-fPIC", "-pthread", SAMPLES / "subject.c"]
    subprocess.run([*command, "-o", folder / "libsubject.so"], check=True)
    (folder / "binding.py").write_text(BINDING)
    return folder


def ferrule(folder, *arguments):
    command = [sys.executable, "-m", "ferrule", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def write(folder, program, rules="", name="program.py"):
    """The program starts on line 2."""
    start = f"import array, ferrule; from binding import *; m = load('subject', {rules})\n"
    (folder / name).write_text(start + textwrap.dedent(program).lstrip("\n"))


def check(folder, program, rules=""):
    write(folder, program, rules)
    result = ferrule(folder, "check", "--json", "program.py")
    report = json.loads(result.stdout)
    assert result.returncode == report["status"]
    return report | {"stderr": result.stderr}


def summary(report):
    return sorted(
        (each["line"], each["kind"], each["function"], each["count"], *rules_of(each))
        for each in report["findings"]
    )


def rules_of(finding):
    return [rule["text"] + "?" * (not rule["certain"]) for rule in finding["rules"]]


def test_leaks_are_counted_and_name_the_destructor_that_was_seen(folder):
    program = """
    m.discard(m.parse("freed"))
    for _ in range(5000): m.add_node(m.parse("abc"))
    m.open_doc(m.Doc.from_address(0))
    m.title(None)
    """
    report = check(folder, program)
    assert (report["status"], report["program_status"]) == (1, 0)
    assert summary(report) == [
        (3, "leak", "parse", 5000, 'Handle("Doc", create="parse", destroy="discard")'),
        (4, "leak", "open_doc", 1, 'Handle("Doc", create="open_doc", destroy="discard")'),
        (5, "leak", "title", 1, 'Handle("char", create="title", destroy=...)?'),
    ]


def test_freed_memory_that_python_passes_is_survived(folder):
    program = """
    for _ in range(3000): d = m.parse("abc"); m.discard(d); m.weight(d)
    d = m.parse("abc"); m.discard(d); m.discard(d)
    d = m.parse("abc"); n = m.add_node(d); m.clear(d); m.value(n); m.discard(d)
    d = m.parse("abc"); n = m.add_node(d); m.discard(d); m.value(n)
    """
    handle = 'Handle("Doc", create="parse", destroy="discard")'
    borrows = 'Borrows("add_node", "doc")'
    report = check(folder, program)
    assert report["program_status"] == 0
    assert summary(report) == [
        (2, "use-after-free", "weight", 3000, handle),
        (3, "use-after-free", "discard", 1, handle),
        (4, "use-after-free", "value", 1, 'Invalidates("clear", "doc")', borrows),
        (5, "use-after-free", "value", 1, 'Handle("Doc", destroy="discard")', borrows),
    ]


def test_a_function_that_replaces_its_argument_is_no_destructor(folder):
    program = """
    n = m.node_new(); grown = m.node_grow(n); m.value(n); m.node_free(grown)
    m.node_new()
    """
    assert summary(check(folder, program)) == [
        (2, "use-after-free", "value", 1, 'Consumes("node_grow", "node")'),
        (3, "leak", "node_new", 1, 'Handle("Node", create="node_new", destroy="node_free")'),
    ]


def test_what_python_owns_and_the_library_frees_needs_consumes(folder):
    program = """
    d = m.parse("a"); n = m.node_new(); m.adopt(d, n); d.close(); n.close()
    d = m.parse("a"); n = m.node_new(); m.adopt(d, n); n.close(); d.close()
    """
    assert summary(check(folder, program, OWNED)) == [
        (2, "use-after-free", "node_free", 1, 'Consumes("adopt", "node")'),
        (3, "use-after-free", "discard", 1, 'Consumes("adopt", "node")'),
    ]


KEEPS_TABLE = 'Keeps("attach", "table", by="doc")'
MISTAKES = {
    "m.attach(d, ferrule.IntPointer([7])); m.lookup(d)": ("not-kept", "lookup", KEEPS_TABLE),
    "p = array.array('i', [7]); m.attach(d, p); m.sum(p, 1); del p; m.lookup(d)": (
        *("not-kept", "lookup", KEEPS_TABLE),
    ),
    "m.attach_text(d, str(12345)); m.first_letter(d)": (
        *("not-kept", "first_letter", 'Keeps("attach_text", "text", by="doc")'),
    ),
    "b = bytearray(4); m.attach_output(d, b); b += bytes(9000); m.bump(d)": (
        *("not-kept", "bump", 'Keeps("attach_output", "output", by="doc")'),
    ),
    "m.set_global(bytearray(4)); m.bump_global_in_thread()": ("not-kept", "set_global"),
    "m.on_step(d, lambda x: x); m.take_step(d)": (
        *("not-kept", "take_step", 'Keeps("on_step", "step", by="doc")'),
    ),
    "m.paint(bytearray(10), 4, 3)": ("overrun", "paint", 'Length("paint", "canvas", "w * h")'),
    "m.paint(ferrule.BytePointer(11), 4, 3)": (
        *("overrun", "paint", 'Length("paint", "canvas", "w * h")'),
    ),
    "m.sum_bytes(b'abc', 5)": ("overrun", "sum_bytes", 'Length("sum_bytes", "bytes", "used")'),
    "m.sum_sized([1, 2], 12)": (
        *("overrun", "sum_sized", 'Length("sum_sized", "values", "in_bytes / 4")?'),
        'Length("sum_sized", "values", "in_bytes")?',
    ),
    "import numpy; m.sum_bytes(numpy.zeros(9, 'u1')[:3], 4)": (
        *("overrun", "sum_bytes", 'Length("sum_bytes", "bytes", "used")'),
    ),
    "n = m.add_node(d); m.clear(d); n.value": (
        *("use-after-free", "clear", 'Invalidates("clear", "doc")', 'Borrows("add_node", "doc")'),
    ),
    "m.parse(None)": ("null", "parse", 'NonNull("parse", "text")'),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_found_with_its_rule(folder, mistake):
    kind, function, *rules = MISTAKES[mistake]
    report = check(folder, f'd = m.parse("a")\n{mistake}', OWNED)
    assert summary(report) == [(3, kind, function, 1, *rules)], report
    assert report["status"] == 1


def test_the_rules_that_it_gives_can_be_pasted(folder):
    program = """
    m.discard(m.parse("a"))
    m.parse("b")
    d = m.parse("c"); m.attach(d, ferrule.IntPointer([7])); assert m.lookup(d) == 7
    """
    rules = []
    for _ in range(3):
        report = check(folder, program, ", ".join(rules))
        rules += [rule["text"] for each in report["findings"] for rule in each["rules"]]
    assert (len(rules), report["status"]) == (2, 0)


CORRECT = """
import numpy, os, threading
m.singleton(); m.per_thread(); [m.cached(key) for key in range(8)]
held = m.parse("until exit"); m.add_node(held)
for _ in range(3000):
    d = m.parse("abc"); m.add_node(d); m.add_node(d); m.discard(d)
m.discard_at(m.parse("a"))
m.parse("a").with_deallocator(m.discard).close()

# Buffers that the library keeps, and that the program keeps alive by itself.
for output in bytearray(4), numpy.zeros(4, "i1"), array.array("b", bytes(4)):
    m.attach_output(held, memoryview(output)[1:]); m.set_global(output)
    output[0], output[1] = 10, 20
    assert (m.bump_global(), m.bump(held)) == (11, 21)
    m.bump_global_in_thread()
    assert list(output) == [12, 21, 0, 0]
text = str(12345); m.attach_text(held, text); assert m.first_letter(held) == ord("1")

# Overlap, addresses and callbacks are as they would be without the check.
b = bytearray(b"abcd"); m.shift(memoryview(b)[1:], b, 3); assert b == b"aaaa"
b = bytearray(b"abcd")
assert m.find(b, ord("c")).address == ferrule.BytePointer.from_buffer(b).address + 2
def answer(_):
    b[1] = b[0] + 1
    return 0
assert m.fill_and_call(b, answer) == 8
heard = []; m.notify(heard.append); assert heard == [3]
b.extend(b"it can be resized"); m.paint(b, 3, 7); assert set(b) == {1}

threads = [threading.Thread(target=lambda: [m.discard(m.parse("a")) for _ in range(2000)]) for _ in range(3)]
[each.start() for each in threads]; [each.join() for each in threads]
if not os.fork():
    m.discard(m.parse("a")); raise SystemExit
assert os.wait()[1] == 0
print("done")
raise SystemExit(7)
"""  # noqa: E501


def test_a_correct_program_is_quiet_and_keeps_its_status(folder):
    report = check(folder, CORRECT)
    assert (report["findings"], report["notes"], report["status"]) == ([], [], 7), report
    assert "done" in report["stderr"]


def test_a_crash_that_no_rule_explains_is_no_finding(folder):
    report = check(folder, "m.crash()")
    assert (report["findings"], report["status"]) == ([], 139)
    assert "in crash (program.py:2)" in report["notes"][0]


def test_a_program_that_aborts_gets_a_note(folder):
    report = check(folder, "import os; os.abort()")
    assert (report["findings"], report["status"]) == ([], 134)
    assert "signal 6" in report["notes"][0]


def test_it_runs_pytest_whose_fault_handler_comes_second(folder):
    program = """
    def test_kept():
        b = bytearray(1); m.set_global(b); assert m.bump_global() == 1
    def test_overrun():
        m.paint(bytearray(10), 4, 3)
    def test_left_out():
        m.parse(None)
    """
    write(folder, program, name="test_program.py")
    arguments = ["-m", "pytest", "-q", "-k", "not left_out", "test_program.py"]
    result = ferrule(folder, "check", *arguments)
    assert result.returncode == 1
    assert result.stderr.endswith(
        "test_program.py:5: overrun in paint (it ended the process)\n"
        "    m.paint(bytearray(10), 4, 3)\n"
        "  paint went past the end of `canvas`, which has 10 bytes. The call had w=4, h=3.\n"
        '  Add: Length("paint", "canvas", "w * h")\n'
        "ferrule check: 1 finding\n"
    )


@pytest.mark.parametrize("arguments", [[], ["--"], ["-m"]])
def test_it_asks_for_a_program(folder, arguments):
    assert "name a program to run" in ferrule(folder, "check", *arguments).stderr


def test_arguments_go_to_the_program(folder):
    (folder / "echo.py").write_text("import sys; print(sys.argv)")
    result = ferrule(folder, "check", "--json", "-o", "out.json", "echo.py", "--json", "-m", "x")
    assert result.stdout == "['echo.py', '--json', '-m', 'x']\n"
    assert "no call through Ferrule" in json.loads((folder / "out.json").read_text())["notes"][0]
    assert "nowhere.py" in ferrule(folder, "check", "nowhere.py").stderr


CPP = """
import ferrule
m = ferrule.load(name="shapes", language="c++", code='''
namespace geo {
struct Point { int x = 1; ~Point() {} };
struct Path {
    const Point *start = nullptr;
    Path *clone() const { return new Path(*this); }
    void start_at(const Point *point) { start = point; }
    int left() const { return start->x; }
};
}''')
if not __import__("os").fork():
    m.geo.Path().clone()
    raise SystemExit
__import__("os").wait()
path = m.geo.Path(); path.start_at(m.geo.Point()); path.left()
"""


def test_cpp_has_its_qualified_names(folder):
    (folder / "shapes_program.py").write_text(CPP)
    report = json.loads(ferrule(folder, "check", "--json", "shapes_program.py").stdout)
    assert summary(report) == [
        (14, "leak", "geo::Path::clone", 1, 'Handle("geo::Path", create="geo::Path::clone")?'),
        (17, "not-kept", "geo::Path::left", 1, 'Keeps("geo::Path::start_at", "point", by="self")'),
    ]
