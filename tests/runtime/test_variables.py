"""Assigning to a global on its module, namespace or class reaches the native variable."""

import inspect
import pydoc
import types

import pytest

import ferrule
from support import bind

HEADER = """
    #include <string>
    #include <vector>
    struct Size { int width, height; };
    inline int retries = 1;
    inline Size screen{1, 2};
    inline int table[3] = {1, 2, 3};
    inline std::vector<int> history;
    extern int nowhere;
    inline int total() { return retries + screen.width + table[2] + history.size(); }
    namespace tuning {
        inline namespace v1 { inline std::string mode = "slow"; }
        inline Size tile{3, 4};
        inline std::string describe() { return mode + std::to_string(tile.width); }
    }
    namespace fixed { const int limit = 3; inline int get() { return limit; } }
    struct Log { static inline int level = 1; static int get() { return level; } };
    struct FileLog : Log {};
"""


@pytest.fixture(scope="module")
def m():
    return bind(HEADER, ".hpp")


def test_a_module_writes_its_globals(m):
    screen = m.screen
    m.retries, m.screen, m.table, m.history = 10, m.Size(200, 0), [0, 0, 3000], [0]
    assert m.total() == 3211
    assert m.screen is screen and screen.width == 200
    m.variables.retries += 1
    assert m.retries == 11


def test_so_does_a_namespace(m):
    m.tuning.mode, m.tuning.tile = "fast", m.Size(8, 8)
    assert m.tuning.describe() == "fast8"
    assert m.tuning.v1.mode == m.tuning.variables.mode == "fast"


def test_so_do_classes_and_instances(m):
    for level, scope in enumerate([m.Log, m.FileLog, m.FileLog()], 5):
        scope.level = level
        assert m.Log.get() == level


def test_a_write_that_cannot_land_raises(m):
    for name in ("retries", "screen"):
        with pytest.raises(TypeError, match=name):
            setattr(m, name, "many")
        with pytest.raises(AttributeError, match="cannot delete"):
            delattr(m, name)
    with pytest.raises(ferrule.MissingSymbolError):
        m.nowhere = 1


def test_the_module_can_still_be_inspected(m):
    members = dict(inspect.getmembers(m))
    assert {"retries", "screen", "total"} <= members.keys() and "nowhere" not in members
    assert "mode" in dir(m.tuning) and "describe" in pydoc.render_doc(m)


def test_scopes_with_no_variables_keep_the_classes_that_python_specialises(m):
    assert type(m.fixed) is type
    assert type(bind("#define LIMIT 3\nstatic const int limit = 3;")) is types.ModuleType
