import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ferrule
from ferrule.driver import build, pipeline
from ferrule.driver.anchoring import make_preset
from ferrule.driver.cache import Manifest, cache_dir, entry_dir
from ferrule.driver.cache.contents import measure_contents
from ferrule.driver.toolchain import compiling
from ferrule.rules import Skip
from support import make_library, run_python

LOAD = "import sys, ferrule; m = ferrule.load(sys.argv[1]); print(m.VALUE, m.__file__)"


@pytest.fixture
def header(tmp_path, cache):
    (tmp_path / "inner.h").write_text("#define VALUE 1\n")
    (tmp_path / "lib.h").write_text('#include "inner.h"\nint unused(void);\n')
    return tmp_path / "lib.h"


def is_fresh(header, **fields):
    manifest = Manifest.read(entry_dir(make_preset(header, fields)))
    return bool(manifest and manifest.is_fresh())


def test_editing_an_included_header_gives_a_new_module(header, cache):
    first = ferrule.load(header)
    assert ferrule.load(ferrule.Preset(headers=[str(header)])) is first
    inner = header.with_name("inner.h")
    before = inner.stat()
    inner.write_text("#define VALUE 2\n")
    os.utime(inner, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (ferrule.load(header).VALUE, first.VALUE) == (2, 1)
    assert len(list(cache.rglob("*.so"))) == 1


def test_a_warm_load_starts_no_process_and_imports_little(header):
    path = ferrule.load(header).__file__
    code = """
        import sys
        events, at_start = set(), set(sys.modules)
        sys.addaudithook(lambda event, arguments: events.add(event))
        import ferrule
        print(ferrule.load(sys.argv[1]).__file__)
        assert not events & {"subprocess.Popen", "os.fork", "os.posix_spawn", "os.system"}
        heavy = {"clang", "numpy", "filelock", "subprocess", "typing", "json", "pathlib"}
        heavy |= {"ferrule.plan", "ferrule.emit", "ferrule.rules"}
        imported = set(sys.modules) - at_start
        assert not heavy & imported, heavy & imported
    """
    assert run_python(code, header).stdout.strip() == path
    assert run_python(code, header, env={"PATH": ""}).stdout.strip() == path


def test_every_kind_of_input_is_watched(tmp_path, cache, monkeypatch):
    def write(name, text=""):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    header = write("lib.h", "#include <dep/value.h>\n")
    compiler = write("bin/cc", '#!/bin/sh\nexec cc "$@"\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("CC", str(compiler))
    touched = [
        write("second/dep/value.h", '#include "detail.h"\n#if __has_include(<optional.h>)\n#endif'),
        write("lib.c", '#include "private.h"\n'),
        write("private.h"),
        make_library(tmp_path / "second/libdep.so", "int x;"),
        compiler,
        write("lib.s"),
        write("options", "-fwrapv"),
        write("exports.map", "{ global: *; };"),
        make_library(tmp_path / "libscripted.a", "int y;"),
    ]
    write("second/detail.h")
    write("second/libscript.so", f"INPUT({touched[-1]})")
    monkeypatch.setenv("CPATH", str(tmp_path / "later"))
    folders = [write("first/other.h").parent, tmp_path / "second"]
    fields = dict(include_dirs=folders, library_dirs=folders, libraries=["dep", "script"])
    fields["sources"] = [tmp_path / "lib.c", tmp_path / "lib.s"]
    fields["flags"] = [f"@{tmp_path}/options", f"-Wl,--version-script={tmp_path}/exports.map"]
    preset = make_preset(header, fields)
    build(preset)
    manifest = Manifest.read(entry_dir(preset))
    assert manifest.is_fresh()
    assert ferrule.plan.__file__ in manifest.files
    changes = [
        *(lambda path=path: path.write_bytes(path.read_bytes() + b"\n") for path in touched),
        lambda: write("first/dep/value.h"),
        lambda: write("first/libdep.so"),
        lambda: write("second/dep/detail.h"),
        lambda: write("second/optional.h"),
        lambda: write("later/stdio.h"),
    ]
    for change in changes:
        manifest.digest, manifest.contents = manifest.measure(), measure_contents(manifest)
        change()
        assert not manifest.is_fresh(), change
    manifest.digest = manifest.measure()
    write("first/unrelated.h")
    assert manifest.is_fresh()


def test_the_cache_is_in_the_users_cache_folder(monkeypatch):
    monkeypatch.delenv("FERRULE_CACHE_DIR")
    monkeypatch.setenv("HOME", "/home/me")
    monkeypatch.setenv("XDG_CACHE_HOME", "")
    assert cache_dir() == "/home/me/.cache/ferrule"
    monkeypatch.setenv("XDG_CACHE_HOME", "/fast")
    assert cache_dir() == "/fast/ferrule"


def test_each_preset_and_toolchain_has_its_own_entry(header, monkeypatch):
    variants = [{}, {"defines": "A"}, {"rules": Skip("f")}, {"rules": Skip("g")}, {"std": "c99"}]
    entries = {entry_dir(make_preset(header, fields)) for fields in variants}
    monkeypatch.setenv("CC", "another-cc")
    assert len({*entries, entry_dir(make_preset(header, {}))}) == len(variants) + 1


def test_a_header_that_is_saved_during_the_build_is_read_again(header, monkeypatch):
    def generate_then_save(*arguments, generate=pipeline.generate, **options):
        outcome = generate(*arguments, **options)
        header.with_name("inner.h").write_text("#define VALUE 2\n")
        return outcome

    monkeypatch.setattr(pipeline, "generate", generate_then_save)
    assert ferrule.load(header).VALUE == 1
    assert not is_fresh(header)


@pytest.mark.parametrize("how", ["link", "folder"])
def test_a_folder_that_is_replaced_during_the_build_is_read_again(
    tmp_path, cache, monkeypatch, how
):
    def run_then_replace(command, run=compiling.run, **options):
        result = run(command, **options)
        if str(current / "value.c") in command and (tmp_path / "next").exists():
            current.rename(tmp_path / "last")
            (tmp_path / "next").rename(current)
        return result

    current = tmp_path / "current"
    for value, path in ((1, current), (2, tmp_path / "next")):
        (folder := tmp_path / str(value)).mkdir()
        (folder / "value.c").write_text(f"int value(void) {{ return {value}; }}")
        path.symlink_to(folder) if how == "link" else folder.rename(path)
    monkeypatch.setattr(compiling, "run", run_then_replace)
    preset = ferrule.Preset(code="int value(void);", sources=current / "value.c")
    assert [ferrule.load(preset).value() for _ in range(2)] == [1, 2]


def test_a_child_follows_its_parent_though_the_older_build_is_still_there(tmp_path, cache):
    (source := tmp_path / "value.c").write_text("int value(void) { return 1; }")
    parent = ferrule.Preset(name="parent", code="int value(void);", sources=source)
    code = "int value(void); static inline int twice(void) { return 2 * value(); }"
    child = ferrule.Preset(name="child", code=code, inherit=parent)
    assert ferrule.load(child).twice() == 2
    older = Path(ferrule.load(parent).__file__).parent
    shutil.copytree(older, tmp_path / "kept")
    source.write_text("int value(void) { return 5; }")
    assert ferrule.load(parent).value() == 5
    (tmp_path / "kept").rename(older)
    assert ferrule.load(child).twice() == 10


def test_a_child_has_the_parent_that_it_was_built_on(header, monkeypatch):
    def generate_then_save(*arguments, generate=pipeline.generate, **options):
        outcome = generate(*arguments, **options)
        monkeypatch.setattr(pipeline, "generate", generate)
        header.write_text("struct box { long first, n; };")
        return outcome

    header.write_text("struct box { long n; };")
    monkeypatch.setattr(pipeline, "generate", generate_then_save)
    code = f'#include "{header}"\n'
    code += "static inline struct box make(void) { return (struct box){.n = 7}; }"
    child = ferrule.load(name="child", code=code, inherit=ferrule.Preset(headers=header))
    assert type(child.make()) is ferrule.load(header).box and child.make().n == 7


def test_a_parent_that_is_cleared_during_its_childs_build_is_made_again(header, monkeypatch):
    def clear_then_generate(preset, built, parents, generate=pipeline.generate, **options):
        if parents:
            monkeypatch.setattr(pipeline, "generate", generate)
            shutil.rmtree(Path(parents[0].folder).parent)
        return generate(preset, built, parents, **options)

    monkeypatch.setattr(pipeline, "generate", clear_then_generate)
    assert ferrule.load(code="enum { N = 3 };", inherit=ferrule.Preset(headers=header)).N == 3


def test_a_damaged_entry_is_rebuilt(header):
    module = Path(run_python(LOAD, header).stdout.split(maxsplit=1)[1].strip())
    manifest = module.parents[1] / "manifest"
    whole = manifest.read_bytes()
    for damaged in (b"", whole[:-30], whole[: whole.rindex(0)], bytes(range(256)) * 9):
        manifest.write_bytes(damaged)
        assert not is_fresh(header)
    manifest.write_bytes(whole)
    assert is_fresh(header)
    module.write_bytes(module.read_bytes()[:5000])
    assert run_python(LOAD, header).stdout.startswith("1 ")


def test_a_killed_build_is_rebuilt(header, cache):
    with subprocess.Popen([sys.executable, "-c", LOAD, header], start_new_session=True) as victim:
        while not any(cache.glob("*/*/generated")) and victim.poll() is None:
            time.sleep(0.005)
        os.killpg(victim.pid, signal.SIGKILL)
    assert ferrule.load(header).VALUE == 1
    assert len(list(cache.glob("*/*/"))) == 1


def test_processes_and_threads_that_load_at_once_share_one_build(header):
    with ThreadPoolExecutor(4) as pool:
        children = [pool.submit(run_python, LOAD, header) for _ in range(2)]
        one, other = pool.map(ferrule.load, [header, header])
    assert one is other
    assert [child.result().stdout for child in children] == [f"1 {one.__file__}\n"] * 2
