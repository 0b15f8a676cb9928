"""A loaded module keeps working, first uses included, whatever happens to its files meanwhile."""

import os
import shutil
import subprocess
import sys
import textwrap

import pytest

import ferrule
from support import make_library, run_python

pytestmark = pytest.mark.usefixtures("deferring")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def in_namespaces(*names, value="1"):
    """Each is compiled at its own first use."""
    return "".join(f"namespace {n} {{ inline int get() {{ return {value}; }} }}\n" for n in names)


def test_first_uses_see_the_old_headers(tmp_path, compiler):
    home = tmp_path / "my café"
    main = home / "src/main.hpp"
    files = {
        "src/main.hpp": f"""
            #include <dep/value.hpp>
            #include "../real/dep/value.hpp"
            #include "{home}/whole path.hpp"
            #if __has_include("seen.hpp") && !__has_include("absent.hpp")
            #define OPTION 1000
            #endif
            static int calls;
            {in_namespaces("a", "b", value="VALUE + WHOLE + FORCED + OPTION + 0 * ++calls")}
            template <class T> struct Box {{
                int size() {{ return sizeof(Value) + calls; }}
                const char *file() {{ return __FILE__; }}
                void broken() {{ T::nothing(); }}
            }};""",
        "real/dep/value.hpp": "#pragma once\n#define VALUE 1\nstruct Value { int n; };",
        "whole path.hpp": "#define WHOLE 10",
        "forced.hpp": "#define FORCED 100",
        "src/seen.hpp": "",
    }
    write(home, files)
    (home / "include").symlink_to("real")
    m = ferrule.load(main, include_dirs=home / "include", flags=["-include", f"{home}/forced.hpp"])
    assert m.a.get() == 1111
    write(home, dict.fromkeys([*files, "src/absent.hpp"], "#error edited"))
    assert m.b.get() == 1111
    shutil.rmtree(home)
    box = m.Box[int]()
    assert (box.size(), box.file()) == (6, str(main))
    with pytest.raises(ferrule.Error, match="broken is not bound") as refusal:
        box.broken()
    assert "extensions" not in str(refusal.value)


def test_a_header_that_has_no_copy_is_refused(tmp_path, monkeypatch):
    system, named = tmp_path / "system/system.hpp", tmp_path / "named.hpp"
    main = "#include <system.hpp>\n#include NAMED\n" + in_namespaces("a")
    write(tmp_path, {"main.hpp": main, system: "", named: ""})
    monkeypatch.setenv("CPLUS_INCLUDE_PATH", str(system.parent))
    m = ferrule.load(tmp_path / "main.hpp", defines=[f'NAMED="{named}"'])
    for header in (system, named):
        header.write_text("// edited")
        with pytest.raises(ferrule.BuildError, match=f"{header.name}.*has changed since"):
            m.a.get()
        header.write_text("")
    assert m.a.get() == 1


def test_first_uses_reach_the_library_that_was_loaded(tmp_path):
    home = tmp_path / "library"
    path = home / "libcounting.so"
    make_library(path, "static int n; int step(void) { return ++n; }")
    text = 'extern "C" int step(), absent();\n' + in_namespaces("a", value="step()")
    text += (
        in_namespaces("lost", value="absent()")
        + "template <class T> int later() { return step(); }"
    )
    write(home, {"counting.hpp": text})
    m = ferrule.load(home / "counting.hpp", libraries=path)
    path.unlink()
    make_library(path, "int other(void) { return 0; }")
    assert m.a.get() == 1
    shutil.rmtree(home)
    assert (m.later[int](), m.a.get()) == (2, 3)
    with pytest.raises(ferrule.MissingSymbolError):
        m.lost.get()


def saving_compiler(tmp_path, monkeypatch, header):
    """Gives a file whose text is saved as `header` when a code file is next compiled."""
    draft, script = tmp_path / "draft", tmp_path / "c++"
    script.write_text(
        f'#!/bin/sh\ncase "$*" in *code0.cpp*) [ -e {draft} ] && cp {draft} {header} &&'
        f' rm {draft};; esac\nexec c++ "$@"\n'
    )
    script.chmod(0o755)
    monkeypatch.setenv("CXX", str(script))
    return draft


def test_a_header_that_is_saved_during_a_build(tmp_path, monkeypatch):
    header = tmp_path / "saved.hpp"
    text = "inline int get() { return 1; }\ntemplate <class T> int later() { return 1; }"
    header.write_text(text)
    draft = saving_compiler(tmp_path, monkeypatch, header)
    draft.write_text(text + "\n")
    m = ferrule.load(header)
    assert m.get() == 1
    with pytest.raises(ferrule.BuildError, match="saved while the module was built"):
        m.later[int]()
    m = ferrule.load(header)
    draft.write_text(text.replace("1", "2"))
    assert (m.later[int](), m.get(), draft.exists()) == (1, 1, False)


def test_a_module_outlives_its_rebuild_and_the_cache(tmp_path, cache):
    header = tmp_path / "held.hpp"
    text = "inline int next() { static int n = 10; return ++n; }"
    header.write_text(text + in_namespaces("a", value="next()"))
    m = ferrule.load(header)
    assert m.next() == 11
    header.write_text(text.replace("10", "200"))
    assert ferrule.load(header).next() == 201
    subprocess.run([sys.executable, "-m", "ferrule", "cache", "clear"], check=True)
    assert m.a.get() == 12


def test_a_cache_that_has_moved_or_is_read_only(tmp_path, cache):
    header = tmp_path / "moved.hpp"
    header.write_text("inline int n;\ntemplate <class T> int next() { return ++n; }")
    ferrule.load(header).next[int]()
    moved = cache.rename(tmp_path / "another place")
    code = """
        import ferrule, sys
        m = ferrule.load(sys.argv[1])
        print(m.next[int](), m.next[sys.argv[2]]())"""
    env = {"FERRULE_CACHE_DIR": str(moved)}
    assert run_python(code, header, "long", env=env).stdout == "1 2\n"
    assert len(list(moved.glob("*/*/extensions/*/*.so"))) == 2
    subprocess.run(["chmod", "-R", "a-w", moved], check=True)
    # Permissions mean nothing to root, unless it gives up the right to pass them.
    humble = ["setpriv", "--bounding-set=-dac_override"] * (os.getuid() == 0)
    command = [*humble, sys.executable, "-c", textwrap.dedent(code), header, "char"]
    try:
        assert subprocess.check_output(command, env=os.environ | env, text=True) == "1 2\n"
        assert len(list(moved.glob("*/*/extensions/*/*.so"))) == 2
    finally:
        subprocess.run(["chmod", "-R", "u+w", moved], check=True)


def test_a_first_use_in_another_folder(tmp_path, monkeypatch):
    files = {"in/k.h": "#define K 1", "other/in/k.h": "#define K 2"}
    write(tmp_path, files | {"a.hpp": "#include <k.h>\n" + in_namespaces("a", value="K")})
    monkeypatch.setenv("CPATH", "in")
    monkeypatch.setenv("FERRULE_CACHE_DIR", "cache")
    monkeypatch.chdir(tmp_path)
    m = ferrule.load("a.hpp")
    monkeypatch.chdir("other")
    assert m.a.get() == 1 and os.listdir() == ["in"]
