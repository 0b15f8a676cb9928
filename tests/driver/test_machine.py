"""What `load` gives depends on its inputs, not on the history of the cache or the machine."""

import gc
import os
import shutil
import time
from pathlib import Path

import pytest

import ferrule
from ferrule import BuildError
from ferrule.driver import build, linux
from ferrule.driver.anchoring import make_preset
from ferrule.driver.cache import Manifest, contents, entry_dir, eviction
from support import make_library, require_program, run_python


@pytest.fixture(autouse=True)
def here(tmp_path, cache, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def test_a_cache_restored_elsewhere_over_a_new_checkout_is_fresh(cache, monkeypatch):
    write("base.h", "static inline int one(void) { return 1; }")
    code = """
        import ferrule
        base = ferrule.Preset(headers="base.h")
        print(ferrule.load(code="enum { TWO = 2 };", inherit=base).TWO, ferrule.load(base).one())
    """
    run_python(code)
    moved = shutil.copytree(cache, cache.with_name("moved"), copy_function=shutil.copyfile)
    shutil.rmtree(cache)
    write("base.h", Path("base.h").read_text())
    monkeypatch.setenv("FERRULE_CACHE_DIR", str(moved))
    assert run_python(code, env={"PATH": ""}).stdout == "2 1\n"

    # Once the files have settled, their contents are not read again.
    monkeypatch.setattr(contents, "_CLOCK_STEP_NS", 0)
    entry = entry_dir(make_preset("base.h", {}))
    assert Manifest.read(entry).is_fresh()
    assert Manifest.read(entry).digest == Manifest.read(entry).measure()


def test_a_failed_rebuild_keeps_the_good_build(cache):
    write("lib.h", "enum { N = 1 };")
    good = ferrule.load("lib.h")
    write("lib.h", "enum { N = };")
    for _ in range(2):
        with pytest.raises(BuildError):
            ferrule.load("lib.h")
    write("lib.h", "enum { N = 1 };")
    assert ferrule.load("lib.h") is good and len(list(cache.glob("*/*/"))) == 1


def test_the_loaders_path_counts_when_it_chooses_a_library(tmp_path):
    def version(folder, **env):
        code = "import ferrule; print(ferrule.load(code='int v(void);', libraries='ver').v())"
        return int(run_python(code, env={"LD_LIBRARY_PATH": folder, **env}).stdout)

    def install(folder, n):
        source = f"int v(void) {{ return {n}; }}"
        make_library(tmp_path / f"{folder}/libver.so.{n}", source, f"-Wl,-soname,libver.so.{n}")

    install("a", 1)
    install("b", 2)
    assert [version("a"), version("b:a"), version("unrelated:b:a", PATH="")] == [1, 2, 2]
    install("b", 3)
    assert version("b:a") == 3


def test_a_symbol_that_an_indirect_library_gains(tmp_path):
    deep = make_library(tmp_path / "libdeep.so", "int old;")
    top = make_library(tmp_path / "libtop.so", "", "-Wl,--no-as-needed", "-L.", "-ldeep")
    write("lib.h", "int added(void); static inline int use(void) { return added(); }")
    code = "import ferrule, sys; print(ferrule.load('lib.h', libraries=sys.argv[1]).use())"
    assert "MissingSymbolError" in run_python(code, top, check=False).stderr
    make_library(deep, "int added(void) { return 5; }")
    assert run_python(code, top).stdout == "5\n"


def test_a_relative_search_path_follows_the_current_folder(monkeypatch):
    monkeypatch.setenv("CPATH", "include")
    entries = set()
    for folder in ("a", "b"):
        os.mkdir(folder)
        with monkeypatch.context() as patch:
            patch.chdir(folder)
            entries.add(entry_dir(make_preset("lib.h", {})))
    assert len(entries) == 2


def test_native_code_is_kept_to_its_processor(monkeypatch):
    presets = [make_preset("lib.h", {"flags": flags}) for flags in ("-march=native", "-O3")]
    assert linux.processor_features()
    before = list(map(entry_dir, presets))
    monkeypatch.setattr(linux, "processor_features", lambda: "another")
    assert [entry in before for entry in map(entry_dir, presets)] == [False, True]


def test_a_required_package_and_one_that_hides_it(monkeypatch):
    def package(name, line):
        write(name, f"Name: n\nDescription: d\nVersion: 1\n{line}\n")

    def level():
        return ferrule.load(code="enum { N = LEVEL };", packages="top").N

    require_program("pkg-config", "pkg-config")
    monkeypatch.setenv("PKG_CONFIG_PATH", "first:second")
    package("second/top.pc", "Requires: inner >= 1")
    levels = []
    for n, name in enumerate(["second/inner.pc", "second/inner.pc", "first/inner.pc"]):
        package(name, f"Cflags: -DLEVEL={n}")
        levels.append(level())
    assert levels == [0, 1, 2]


def test_a_huge_library_is_judged_by_its_symbols(tmp_path):
    def digest(source):
        os.truncate(make_library(tmp_path / "libhuge.so", source), 40 << 20)
        return contents.content_of(str(tmp_path / "libhuge.so"))

    assert digest("int a = 1;") == digest("int a = 2;") != digest("int b = 2;")


@pytest.mark.parametrize(
    ("message", "hint"),
    [
        ("$last:9:1: fatal error: error writing to -: No space left on device", "Make room in"),
        ("a.h:1:1: warning: old\ncc: fatal error: Killed signal terminated program", "memory"),
        ("cc1: out of memory allocating 65536 bytes", "memory"),
    ],
)
def test_a_machine_in_trouble_is_not_taken_for_a_refused_wrapper(monkeypatch, message, hint):
    fail = f'for word; do case $word in *code0.c) last=$word; echo "{message}" >&2; exit 1; esac'
    write("cc", f'#!/bin/sh\n{fail}; done\nexec cc "$@"\n')
    os.chmod("cc", 0o755)
    monkeypatch.setenv("CC", os.path.abspath("cc"))
    with pytest.raises(BuildError) as caught:
        ferrule.load(code="int f(void);")
    assert hint in caught.value.hint


def test_a_cache_that_is_mounted_noexec(monkeypatch):
    status = os.statvfs(".")
    noexec = os.statvfs_result((*status[:8], status.f_flag | os.ST_NOEXEC, status.f_namemax))
    monkeypatch.setattr(os, "statvfs", lambda path: noexec)
    with pytest.raises(BuildError, match=r"noexec\nSet FERRULE_CACHE_DIR"):
        ferrule.load(code="int f(void);")


def test_the_cache_drops_what_has_gone_unused_for_longest(cache, monkeypatch):
    def make(name):
        return Path(build(make_preset((), {"name": name, "code": "int f(void);"})).folder).parent

    def names():
        return [entry.name.partition("-")[0] for entry in eviction.entries()]

    oldest, older = make("oldest"), make("older")
    for days, paths in enumerate([[older / "manifest"], cache.glob("*.objects/*")], 1):
        for path in [*paths, cache / "last-trim"]:
            os.utime(path, (time.time() - days * 86400,) * 2)
    os.utime(oldest / "manifest", (0, 0))
    run_python("import ferrule; ferrule.load(name='oldest', code='int f(void);')")
    monkeypatch.setenv("FERRULE_CACHE_SIZE", "1K")
    make("new")
    assert names() == ["new", "oldest"] and not any(cache.glob("old*.objects/*"))


def test_a_link_error_names_the_symbol_and_the_files():
    for name in ("a.cpp", "b.cpp"):
        write(name, "int exit_code(int) { return 1; }")
    with pytest.raises(BuildError, match=r"(?s)b\.cpp.*exit_code\(int\).*a\.cpp") as caught:
        ferrule.load(code="int f(void);", sources=["a.cpp", "b.cpp"])
    assert "one file" in caught.value.hint and "ld returned" not in str(caught.value)


@pytest.mark.parametrize("threshold", [0, 123, 10**7])
def test_a_build_leaves_the_collector_as_the_program_set_it(threshold):
    write("broken.h", "int f(")
    before = gc.get_threshold()
    gc.set_threshold(threshold)
    try:
        ferrule.load(name="fine", code="static inline int one(void) { return 1; }")
        with pytest.raises(BuildError):
            ferrule.load("broken.h")
        assert gc.get_threshold() == (threshold, *before[1:])
    finally:
        gc.set_threshold(*before)


@pytest.mark.parametrize("file", ["code0.c", "tables.c"])
def test_a_failure_that_does_not_come_again_refuses_nothing(monkeypatch, file):
    fail = f'case "$*" in *{file}*) mkdir "{os.getcwd()}/failed" 2>/dev/null && exit 1; esac'
    write("cc", f'#!/bin/sh\n{fail}\nexec cc "$@"\n')
    os.chmod("cc", 0o755)
    monkeypatch.setenv("CC", os.path.abspath("cc"))
    code = "static inline int one(void) { return 1; }"
    with pytest.raises(BuildError, match="did not fail again"):
        ferrule.load(code=code)
    assert ferrule.load(code=code).one() == 1
