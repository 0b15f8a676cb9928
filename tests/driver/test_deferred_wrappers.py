"""A large C++ module compiles each wrapper when it is first used."""

import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import ferrule
from ferrule.driver.producing import FEWEST_DEFERRED
from ferrule.driver.toolchain.blame import GRAPH_FLAG
from ferrule.rules import Rename
from support import report_of, run_python, write_header

FILLER = "".join(f"inline int f{i}(int x) {{ return x + {i}; }}\n" for i in range(FEWEST_DEFERRED))
HEADER = f"""
#include <functional>
#include <string>
{FILLER}
template <class T> struct Holder {{
    T value{{}};
    int fine() const {{ return 1; }}
    int broken() const {{ return value.no_such_member(); }}
    int pick(int) const {{ return value.no_such_member(); }}
    int pick(double) const {{ return 2; }}
    bool operator==(const Holder &) const {{ return true; }}
}};
typedef Holder<int> IntHolder;
struct Name {{
    Name(const char *text) : text(text) {{}}
    std::string text;
}};
inline std::string greet(const Name &name, std::string start = std::string(2, 'o'), int = 0) {{
    return start + name.text;
}}
inline int apply(std::function<int(int)> f) {{ return f(1); }}
int undefined(int);
namespace far {{ inline int calls_undefined() {{ return undefined(1); }} }}
"""
LOAD = "import sys, ferrule; m = ferrule.load(sys.argv[1])\n"
STARTS_NOTHING = """
import sys
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and sys.exit("a process started"))
"""


@pytest.fixture(scope="module")
def header():
    return write_header(HEADER, ".hpp")


@pytest.fixture(scope="module")
def m(header):
    return ferrule.load(header)


def compilations(caplog):
    return [line for line in caplog.messages if " -c " in line and "code0.cpp" in line]


def test_a_first_use_compiles_its_neighbours_too_for_every_process(m, header, caplog):
    with caplog.at_level(logging.INFO, "ferrule.build"):
        assert (m.f0(1), m.f1(1), m.f0(2)) == (1, 2, 2)
    assert len(compilations(caplog)) == 1
    run_python(STARTS_NOTHING + LOAD + "assert m.f2(1) == 3", header)


def test_conversions_and_defaults_are_compiled_when_a_call_needs_them(m):
    assert m.greet("ps", arg3=1) == "oops"


def test_a_wrapper_that_does_not_compile_is_remembered_and_harms_nothing(m, header):
    holder = m.IntHolder()
    for _ in range(2):
        with pytest.raises(ferrule.Error, match=r"IntHolder.broken .* 'no_such_member'|structure"):
            holder.broken()
    assert holder.fine() == 1
    program = "import pytest\nwith pytest.raises(ferrule.Error): m.IntHolder().broken()"
    run_python(STARTS_NOTHING + LOAD + program, header)


def test_what_does_not_compile_gives_way_as_in_a_complete_module(m):
    assert m.IntHolder().pick(1) == 2
    with pytest.raises(TypeError):
        hash(m.IntHolder())


def test_an_absent_symbol_raises_at_the_call(m):
    for call in (lambda: m.undefined(1), m.far.calls_undefined):
        with pytest.raises(ferrule.MissingSymbolError, match="undefined"):
            call()


def test_first_use_from_a_callback_and_from_many_threads(m):
    assert m.apply(lambda x: m.f30(x)) == 31
    with ThreadPoolExecutor(8) as pool:
        names = [f"f{i}" for i in (50, 80) * 8]
        assert list(pool.map(lambda name: getattr(m, name)(0), names)) == [50, 80] * 8


def test_processes_that_ask_at_once_share_one_compilation(m, header):
    program = f"{LOAD}import logging; logging.basicConfig(level='INFO'); assert m.f110(0) == 110"
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: run_python(program, header), range(3)))
    assert sum("code0.cpp" in each.stderr for each in results) == 1


def test_first_use_after_a_fork_and_at_exit(m, header):
    program = """
import atexit, os
atexit.register(lambda: print(m.f210(0)))
assert m.f135(0) == 135
if not (child := os.fork()):
    os._exit(m.f160(0))
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""
    result = run_python(LOAD + program, header, env={"PYTHONWARNINGS": "error"})
    assert (result.stdout, result.stderr) == ("160\n210\n", "")


def test_a_damaged_extension_is_made_again(m, header):
    folder = os.path.join(os.path.dirname(m.__file__), "extensions")
    before = set(os.listdir(folder))
    run_python(LOAD + "m.f180(0)", header)
    (made,) = (e.path for e in os.scandir(folder) if e.is_dir() and e.name not in before)
    for entry in os.scandir(made):
        if entry.name.endswith(".so"):
            os.truncate(entry.path, 100)
    run_python(LOAD + "assert m.f180(0) == 180", header)


def test_what_a_rule_names_is_compiled_at_once(header):
    with pytest.raises(ferrule.BuildError, match="broken"):
        ferrule.load(header, name="named", rules=[Rename("IntHolder::broken", "other")])


def test_classes_that_all_fail_through_one_template_take_no_round_each(caplog):
    pimpls = "".join(f"struct Outer{i} {{ Counted<Hidden> inner; }};" for i in range(12))
    counted = (
        "struct Hidden; template <class T> struct Counted { T *p; ~Counted() { --p->refs; } };"
    )
    header = write_header(FILLER + counted + pimpls, ".hpp")
    with caplog.at_level(logging.INFO, "ferrule.build"):
        ferrule.load(header)
    assert [GRAPH_FLAG in line for line in compilations(caplog)] == [False, False, True, False]
    # The module is planned again only when all of them are known.
    left_out = ["leaving out" in line for line in caplog.messages]
    assert compilations(caplog)[-1] not in caplog.messages[left_out.index(True) :]


def test_the_headers_are_not_read_anew_for_a_failure_that_hides_none(caplog):
    owners = """
        #include <memory>
        #include <vector>
        struct Owners { std::vector<std::unique_ptr<int>> all; };
    """
    with caplog.at_level(logging.INFO, "ferrule.build"):
        ferrule.load(write_header(owners + FILLER, ".hpp"))
    assert [GRAPH_FLAG in line for line in compilations(caplog)] == [False, False]


def test_the_build_command_leaves_nothing_for_later(header):
    command = [sys.executable, "-m", "ferrule", "build", header, "--name", "whole"]
    subprocess.run(command, check=True, capture_output=True)
    program = "import ferrule; assert ferrule.load(sys.argv[1], name='whole').f399(1) == 400"
    run_python(STARTS_NOTHING + program, header)
    skipped = report_of(ferrule.load(header, name="whole"))["skipped"]
    assert "Holder<int>::broken" in [row["name"] for row in skipped]


def test_modules_that_differ_only_in_a_forced_include(tmp_path, deferring):
    header = write_header("inline int get() { return VALUE; }", ".hpp")
    for value in (1, 2):
        (forced := tmp_path / f"{value}.h").write_text(f"#define VALUE {value}")
        assert ferrule.load(header, flags=["-include", str(forced)]).get() == value


def test_a_name_that_clashes_with_a_standard_header(deferring):
    text = "namespace std {} using namespace std; struct map { int n; };"
    m = ferrule.load(write_header(text + "inline int size(map m) { return m.n; }", ".hpp"))
    assert m.size(m.map(n=3)) == 3


def test_a_worker_that_has_left_is_waited_for_at_any_first_use(cache, deferring):
    header = write_header("inline int one() { return 1; }", ".hpp")
    m, other = (ferrule.load(header, name=name) for name in ("m", "other"))
    assert other.one() == 1
    (process,) = other.__ferrule_extender__._worker._idle
    process.kill()
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    assert m.one() == 1
    assert process.stdout.closed and not os.path.exists(f"/proc/{process.pid}")
