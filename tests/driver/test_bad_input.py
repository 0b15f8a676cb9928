"""What is missing or broken gives a BuildError that says where, why and what to try."""

import pytest

import ferrule
from ferrule import BuildError
from ferrule.driver import process
from support import make_library, require_program

BOMB = "#define A0 1+1\n" + "".join(f"#define A{n + 1} A{n}+A{n}\n" for n in range(40))
BOMB += "static const int total = A40;\n"


@pytest.fixture
def refusal(tmp_path, cache):
    """Gives the error for a header, having checked that the cache is left empty."""

    def refusal(text="int f(void);", **fields):
        (tmp_path / "lib.h").write_text(text)
        with pytest.raises(BuildError) as caught:
            ferrule.load(**{"headers": tmp_path / "lib.h", **fields})
        assert list(cache.rglob("*")) == []
        assert caught.value.hint
        return caught.value

    return refusal


def test_a_missing_header(refusal, tmp_path):
    error = refusal(headers="no_such_library.h")
    assert error.file == "no_such_library.h"
    assert "/usr/include" in error.cause and "include_dirs" in error.hint
    assert f"Did you mean {tmp_path}/lib.h?" in refusal(headers=tmp_path / "libb.h").hint
    assert "folder, not a header" in refusal(headers=tmp_path).cause
    assert "nothing to bind" in refusal(headers=[]).cause


def test_a_missing_library_source_or_package(refusal, tmp_path):
    error = refusal(libraries=["libnothing"])
    assert "liblibnothing.so" in error.cause and 'Leave out "lib"' in error.hint
    assert refusal(libraries=[tmp_path / "libx.so"]).cause == "no such library"
    assert refusal(sources=[tmp_path / "x.c"]).cause == "no such source file"
    require_program("pkg-config", "pkg-config")
    assert "cannot provide no-such-package" in refusal(packages="no-such-package").cause


def test_a_missing_or_unwilling_compiler(refusal, monkeypatch):
    assert "-std=c77" in refusal(std="c77").cause
    assert "not a standard of C" in refusal(std="c++20", language="c").cause
    assert "needs C++17" in refusal(std="c++11").cause
    assert "needs C++17" in refusal(language="c++", flags="-std=gnu++14").cause
    assert "--frobnicate" in refusal(flags="--frobnicate").hint
    monkeypatch.setenv("CC", "no-such-compiler")
    assert refusal().cause == "no C compiler was found (CC is no-such-compiler)"
    monkeypatch.delenv("CC")
    monkeypatch.setenv("PATH", "")
    assert "tried cc, gcc, clang" in refusal().cause


def test_a_header_that_does_not_parse(refusal, tmp_path):
    error = refusal("int fine(void);\nint broken(unknown_t x;\n")
    assert (error.file, error.line) == (str(tmp_path / "lib.h"), 2)


def test_a_cpp_header_read_as_c(refusal):
    assert 'language="c++"' in refusal("namespace n { class C {}; }\n").hint


def test_an_include_cycle(refusal):
    assert "nested too deeply" in refusal('#include "lib.h"\n').cause


def test_a_macro_without_bound_stops_at_either_limit(refusal, monkeypatch):
    monkeypatch.setenv("FERRULE_PARSE_MEMORY", "100M")
    error = refusal(BOMB)
    assert "100 MiB" in error.cause and "FERRULE_PARSE_MEMORY" in error.hint
    monkeypatch.setenv("FERRULE_PARSE_MEMORY", "8G")
    monkeypatch.setenv("FERRULE_PARSE_SECONDS", "0.5")
    error = refusal(BOMB)
    assert "0.5 seconds" in error.cause and "FERRULE_PARSE_SECONDS" in error.hint


@pytest.mark.parametrize(
    "name", ["FERRULE_PARSE_SECONDS", "FERRULE_COMPILE_MEMORY", "FERRULE_JOBS"]
)
def test_a_limit_that_makes_no_sense(refusal, monkeypatch, name):
    monkeypatch.setenv(name, "plenty")
    assert refusal().cause == f"{name} cannot be 'plenty'"


def test_a_parser_crash(refusal, monkeypatch):
    monkeypatch.setattr(process, "_CHILD", "import ctypes; ctypes.string_at(0)")
    assert "the parser crashed" in refusal().cause


def test_a_header_that_only_the_compiler_refuses(refusal, tmp_path):
    error = refusal("static inline int f(void) {\n    return undeclared;\n}\n")
    assert (error.file, error.line) == (str(tmp_path / "lib.h"), 2)
    assert "undeclared" in error.cause


def test_a_source_that_does_not_compile(refusal, tmp_path):
    (tmp_path / "lib.c").write_text("\nint f(void) { return }\n")
    error = refusal(sources=tmp_path / "lib.c")
    assert (error.file, error.line) == (str(tmp_path / "lib.c"), 2)


def test_libraries_that_cannot_load(refusal, tmp_path):
    needy = "int lost(void); int f(void) { return lost(); }"
    shared = make_library(tmp_path / "libneedy.so", needy)
    assert str(refusal(libraries=shared)).startswith(f"{shared}: it needs lost")
    static = make_library(tmp_path / "libneedy.a", needy)
    assert "a static library needs lost" in refusal(libraries=static).cause
    renamed = make_library(tmp_path / "libr.so", "int f;", "-Wl,-soname,libelsewhere.so.1")
    assert "libelsewhere.so.1 is needed" in refusal(libraries=renamed).cause
    shared.write_bytes(shared.read_bytes()[:40])
    assert refusal(libraries=shared).cause == "the library is damaged"


def test_a_static_object_that_needs_an_absent_symbol(refusal):
    error = refusal("int lost(int); static int eager = lost(1);", language="c++")
    assert "a static object needs lost(int)" in error.cause


def test_a_cache_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FERRULE_CACHE_DIR", str(tmp_path / "file" / "cache"))
    with pytest.raises(BuildError, match="FERRULE_CACHE_DIR"):
        ferrule.load(code="int f(void);")
