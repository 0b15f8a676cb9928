"""A build compiles what has changed, and gives what a first build would."""

import logging
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

import ferrule
from ferrule.cli import main
from ferrule.driver import linux, rounds
from ferrule.rules import Skip
from support import report_of, require_program, run_python


@pytest.fixture
def compiled(caplog):
    """Gives the names of the files that were compiled since it was last called."""
    caplog.set_level(logging.INFO, "ferrule.build")

    def compiled():
        # On a busy machine, a slow parse also starts a precompiled header, which has no `-c`.
        commands = [shlex.split(each) for each in caplog.messages if re.search(" -MD .* -c ", each)]
        caplog.clear()
        return sorted(Path(words[words.index("-c") + 1]).name for words in commands)

    return compiled


@pytest.fixture
def project(tmp_path, cache, monkeypatch):
    monkeypatch.setitem(rounds._SHARD_SIZES, "c", (1, 10))
    monkeypatch.setenv("FERRULE_JOBS", "2")
    monkeypatch.chdir(tmp_path)
    Path("lib.h").write_text(
        'int one(void), two(void), bad(void) __attribute__((error("refused")));\n'
        + "".join(f"static inline int f{n}(void) {{ return {n}; }}\n" for n in range(25))
    )
    Path("one.c").write_text('#include "one.h"\nint one(void) { return ONE; }')
    Path("one.h").write_text("#define ONE 1")
    Path("two.c").write_text("int two(void) { return 2; }")
    return lambda **more: ferrule.load("lib.h", sources=["one.c", "two.c"], **more)


def test_an_edit_compiles_only_the_files_that_it_reaches(project, compiled, cache):
    first = project()
    assert len(set(compiled())) == 6

    Path("one.h").write_text("#define ONE 9")
    edited = project()
    assert (edited.one(), compiled()) == (9, ["one.c"])
    assert report_of(edited)["skipped"][0]["reason"].endswith("refused")

    assert project(rules=Skip("f3")).f4() == first.f4()
    assert len(set(compiled()) - {"tables.c"}) == 1

    for path in cache.glob("*.objects/*.o"):
        path.write_bytes(path.read_bytes()[:-1] + b"\1")
    Path("two.c").write_text("int two(void) { return 3; }")
    assert project().two() == 3 and len(set(compiled())) == 6


def test_an_unchanged_wheel_compiles_nothing_wherever_ferrule_is(project, tmp_path):
    Path("lib.h").write_text("int one(void);")
    logs = []
    # pip installs a project's build requirements in a new folder each time.
    for home in ("a", "zzz/a-folder-with-a-much-longer-name-than-any-other-in-this-build"):
        shutil.copytree(Path(ferrule.__file__).parent, tmp_path / home / "ferrule")
        code = f"import sys; sys.path.insert(0, {str(tmp_path / home)!r})\n"
        code += "import ferrule.cli; raise SystemExit(ferrule.cli.main())"
        logs.append(run_python(code, "wheel", "-v", "lib.h", "-s", "one.c").stderr)
    assert [len(re.findall(r" -c \S+\.c ", log)) for log in logs] == [4, 0]
    assert main(["cache", "clear"]) == 0 and not list((tmp_path / "cache").iterdir())


def test_object_files_for_one_processor_are_not_used_on_another(project, compiled, monkeypatch):
    Path("lib.h").write_text("int one(void);")
    for features in ("newer", "older"):
        monkeypatch.setattr(linux, "processor_features", features.__str__)
        project(language="c++", flags="-march=native")
        assert "one.c" in compiled()


def test_a_wheel_keeps_the_cache_to_its_size(project, cache, monkeypatch):
    Path("lib.h").write_text("int one(void);")
    (old := cache / "other.objects/old.o").parent.mkdir(parents=True)
    old.write_bytes(bytes(2048))
    os.utime(old, (0, 0))
    monkeypatch.setenv("FERRULE_CACHE_SIZE", "1K")
    assert main(["wheel", "lib.h"]) == 0 and not old.exists()


def test_a_debugger_finds_the_source_of_a_reused_object(project, cache):
    Path("lib.h").write_text("int one(void);")
    project(flags="-g")
    Path("one.h").write_text("#define ONE 2")
    module = Path(project(flags="-g").__file__).read_bytes()
    (source,) = cache.glob("*.objects/*.code0.c")
    assert source.name.encode() in module and "one" in source.read_text()


def test_all_that_is_refused_costs_one_further_round(tmp_path, cache, compiled, monkeypatch):
    require_program("g++", "g++")
    monkeypatch.setenv("CXX", "g++")
    (tmp_path / "lib.hpp").write_text(
        """
        #include <memory>
        #include <vector>
        template <class T> struct Box {
            T value;
            int size() const { return value.size(); }
            int twice() const { return 2 * size(); }
            int thrice() const { return size() + twice(); }
            T get() const { return value; }
        };
        inline Box<int> box(int value) { return {value}; }
        inline Box<std::vector<int>> sized() { return {{1, 2}}; }
        template <class T> struct Ref {
            T *p = nullptr;
            ~Ref() { if (p) p->release(); }
            void swap(Ref &other) { T *old = p; p = other.p; other.p = old; }
            void reset() { Ref().swap(*this); }
            static Ref *make() { return new Ref; }
        };
        struct Owner { struct Hidden; Ref<Hidden> ref; ~Owner(); };
        struct Bag { std::vector<std::unique_ptr<int>> items; };
        struct Crate { Bag bag; int n = 3; };
        struct Truck { Crate crate; };
        class Base { protected: Base(const Base &); public: Base() {} virtual ~Base() {} };
        struct Derived : Base { int n = 4; };
        """
    )
    m = ferrule.load(tmp_path / "lib.hpp")
    assert compiled().count("code0.cpp") == 2
    assert (m.box(5).get(), m.sized().thrice(), m.Truck().crate.n, m.Derived().n) == (5, 6, 3, 4)
    skipped = {row["name"].rpartition(":")[2] for row in report_of(m)["skipped"]}
    assert "reset" in skipped and "make" not in skipped
    with pytest.raises(ferrule.Error, match="non-class"):
        m.box(5).thrice()
