import os

import pytest

import ferrule
from ferrule import MissingSymbolError
from ferrule.driver.linux import elf
from support import bind, make_library, report_of, require_program, run_python


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("libraries") / "a földer, with spaces"


@pytest.fixture(scope="module")
def m(folder):
    """One module over every kind of library."""
    deep = make_library(folder / "deep/libdeep.so", "int deep(void) { return 1; }")
    plain = "int deep(void); int plain(void) { return deep() + 1; }"
    make_library(folder / "libplain.so", plain, f"-L{deep.parent}", "-ldeep")
    only_versioned = "int versioned(void) { return 3; }"
    make_library(folder / "libversioned.so.2", only_versioned, "-Wl,-soname,libversioned.so.2")
    archived = "int archived(void) { return 4; }"
    make_library(folder / "libarchived.a", archived, "-fvisibility=hidden")
    huge = make_library(folder / "libhuge.so", "int huge(void) { return 5; }")
    os.truncate(huge, 40 << 20)
    (folder / "own.c").write_text(
        "int absent(void); int class = 6;\n"
        "int own(void) { int unused; return class; }\n"
        "int getpid(void) { return -7; }\n"
        "int own_but_broken(void) { return absent(); }\n"
    )
    (folder / "own.cpp").write_text(
        '#include <string>\nextern "C" int own_cpp(int n) { return std::to_string(n).size(); }\n'
    )
    return bind(
        """
        int plain(void), versioned(void), archived(void), huge(void), own(void), own_cpp(int);
        int getpid(void), own_but_broken(void), absent(void);
        double cbrt(double);
        extern int absent_variable;
        __attribute__((visibility("hidden"))) int absent_and_hidden(void);
        static int (*const table[])(void) = {plain, absent};
        static inline int calls_absent(void) { return absent(); }
        static inline int through_a_table(int i) { return table[i](); }
        static inline int reads_absent(void) { return absent_variable; }
        static inline int calls_present(void) { return plain(); }
        """,
        libraries=["plain", "versioned", "archived", huge, "m"],
        library_dirs=[folder, deep.parent],
        sources=[folder / "own.c", folder / "own.cpp"],
    )


def test_every_kind_of_library_links(m):
    assert [m.plain(), m.versioned(), m.archived(), m.huge()] == [2, 3, 4, 5]
    assert m.cbrt(8) == pytest.approx(2)


def test_sources_compile_in_their_own_language_and_win_over_the_process(m):
    assert (m.own(), m.own_cpp(1234), m.getpid()) == (6, 4, -7)


def test_an_absent_symbol_raises_when_it_is_used(m):
    with pytest.raises(MissingSymbolError, match="absent"):
        m.absent()
    with pytest.raises(MissingSymbolError, match="absent_variable"):
        _ = m.variables.absent_variable
    assert "absent" in report_of(m)["absent"]
    assert m.calls_present() == 2


def test_so_does_whatever_leads_to_one(m):
    for function in (m.calls_absent, m.reads_absent, m.own_but_broken, m.absent_and_hidden):
        with pytest.raises(MissingSymbolError, match="absent"):
            function()
    with pytest.raises(MissingSymbolError, match="absent"):
        m.through_a_table(1)


def test_the_c_library_is_bound_at_its_current_version():
    # The oldest realpath, which an unversioned reference gets, refuses a null buffer.
    m = bind("char *realpath(const char *path, char *resolved);")
    assert m.realpath("/usr/..", None).string() == "/"


def test_cpp_that_needs_absent_tables_or_type_information_does_not_crash(folder):
    declarations = "struct Bare { Bare(); virtual ~Bare(); virtual int id(); };"
    (folder / "bare").mkdir(parents=True)
    (folder / "bare/bare.cpp").write_text(
        declarations + "Bare::Bare() {} Bare::~Bare() {} int Bare::id() { return 8; }"
    )
    flags = [folder / "bare/bare.cpp", "-fno-rtti", "-lstdc++"]
    m = bind(
        "#include <typeinfo>\n"
        + declarations
        + """
        inline const char *name_of_bare() { return typeid(Bare).name(); }
        struct Keyless { virtual int key(); int n = 1; };
        inline int use_keyless() { Keyless *volatile p = new Keyless; return p->key(); }
        """,
        ".hpp",
        libraries=make_library(folder / "bare/libbare.so", "", *flags),
    )
    assert m.Bare().id() == 8
    with pytest.raises(MissingSymbolError, match="_ZTI4Bare"):
        m.name_of_bare()
    with pytest.raises(MissingSymbolError, match="Keyless"):
        m.use_keyless()
    with pytest.raises((MissingSymbolError, ferrule.Error, TypeError)):
        m.Keyless()


def test_a_child_shares_its_parents_settings_classes_and_state(tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/base.hpp").write_text(
        "#pragma once\nstruct Box { int n = START; };\nint tick();\n"
        "inline int tock() { static int count = START; return ++count; }\n"
    )
    (tmp_path / "base.cpp").write_text("int tick() { static int count; return ++count; }")
    fields = dict(include_dirs=tmp_path / "include", sources=tmp_path / "base.cpp")
    parent = ferrule.load("base.hpp", defines={"START": 10}, **fields)
    child = bind(
        """
        #include <base.hpp>
        inline int open_box(const Box &box) { return box.n; }
        inline int child_tick() { return tick(); }
        inline int child_tock() { return tock(); }
        """,
        inherit=parent,
    )
    assert child.__ferrule_parents__ == [parent]
    assert child.open_box(parent.Box()) == 10
    assert [parent.tick(), child.child_tick(), parent.tock(), child.child_tock()] == [1, 2, 11, 12]
    # An unrelated module has variables of its own, though their names are the same.
    assert ferrule.load("base.hpp", defines={"START": 50}, **fields).tock() == 51


def test_libraries_are_loaded_globally_only_when_the_preset_asks(tmp_path):
    library = make_library(tmp_path / "libhost.so", "int host_service(void) { return 1; }")
    code = """
        import ctypes, sys, ferrule
        code = "int host_service(void);"
        for wanted in (False, True):
            ferrule.load(code=code, libraries=sys.argv[1], load_globally=wanted)
            assert hasattr(ctypes.CDLL(None), "host_service") == wanted
    """
    run_python(code, library)


def test_pkg_config_supplies_headers_defines_and_libraries(folder, monkeypatch):
    require_program("pkg-config", "pkg-config")
    home = folder.with_name("a päckage")
    make_library(home / "libpk.so", "int packaged(void) { return 9; }")
    (home / "pk.h").write_text("int packaged(void);\nenum { LEVEL = PK_LEVEL };\n")
    (home / "pk.pc").write_text(
        f'Name: pk\nDescription: a test\nVersion: 1\nCflags: -I"{home}" -DPK_LEVEL=3\n'
        f'Libs: -L"{home}" -lpk\n'
    )
    monkeypatch.setenv("PKG_CONFIG_PATH", str(home))
    m = ferrule.load("pk.h", packages="pk")
    assert (m.packaged(), m.LEVEL) == (9, 3)


def test_an_object_with_more_sections_than_its_header_can_count(tmp_path):
    count = 66000
    lines = (f'.section .data.v{n},"aw"\n.globl v{n}\nv{n}: .byte 0\n' for n in range(count))
    (tmp_path / "many.s").write_text("".join(lines))
    assert os.spawnlp(os.P_WAIT, "as", "as", tmp_path / "many.s", "-o", tmp_path / "many.o") == 0
    with elf.ElfFile(tmp_path / "many.o") as file:
        homes = {each.section for each in file.symbols(elf.SYMBOLS) if each.binding == elf.GLOBAL}
        assert len(homes) == count and max(homes) < len(file.sections)


def test_libraries_of_one_name_in_two_folders_stay_apart(tmp_path):
    modules = []
    for number in (1, 2):
        folder = tmp_path / str(number)
        make_library(folder / "libtwin.so", f"int twin(void) {{ return {number}; }}")
        modules.append(bind("int twin(void);", libraries=["twin"], library_dirs=[folder]))
    assert [module.twin() for module in modules] == [1, 2]


def test_a_librarys_function_wins_over_its_namesake_in_the_c_library(tmp_path):
    # glibc keeps `step` and `advance` for old programs alone. `error` and `y1` are current.
    deep = make_library(tmp_path / "libdeeper.so", "int advance(void) { return 1; }")
    source = """
        int advance(void);
        int step(void) { return advance() + 1; }
        int error(void) { return 3; }
        int y1(void) { return 4; }
        int (*volatile pointer)(void) = error;
        int inside(void) { return step() * 100 + pointer() * 10 + y1(); }
    """
    library = make_library(tmp_path / "libnamesakes.so", source, deep, "-fno-builtin", "-Wl,-z,now")
    code = """
        import sys, ferrule
        code = "int step(void), error(void), inside(void);"
        m = ferrule.load(code=code, libraries=sys.argv[1])
        print(m.step(), m.error(), m.inside())
    """
    assert run_python(code, library).stdout == "2 3 234\n"


def test_namesakes_that_are_variables_and_hooks_that_were_set_since(tmp_path):
    source = """
        int abs(int);
        int step = 5, y1 = 6;
        int same(int n) { return n; }
        int advance(int n) { return n + 1; }
        int (*hook)(int) = same, (*untouched)(int) = advance;
        __attribute__((constructor)) static void start(void) { hook = abs; }
        int inside(void) { return step * 1000 + y1 * 100 + hook(-2) * 10 + untouched(2); }
    """
    library = make_library(tmp_path / "libhooked.so", source, "-fno-builtin")
    code = """
        import sys, ferrule
        m = ferrule.load(code="extern int step; int inside(void);", libraries=sys.argv[1])
        m.step += 2
        print(m.inside())
    """
    assert run_python(code, library).stdout == "7623\n"


def test_a_library_with_an_allocator_does_not_split_the_heap(tmp_path):
    source = "void *malloc(unsigned long n) { return 0; } void free(void *p) { __builtin_trap(); }"
    library = make_library(tmp_path / "liballocator.so", source)
    m = bind(
        "#include <stdlib.h>\n#include <string.h>\n"
        'static inline void churn(void) { char *volatile p = strdup("a"); free(p); }',
        libraries=library,
    )
    assert m.churn() is None


def test_a_huge_library_is_bound_at_its_current_version(tmp_path):
    (tmp_path / "map").write_text("V1 {}; V2 {} V1;")
    source = """
        int old(void) { return 1; } int current(void) { return 2; }
        __asm__(".symver old, revised@V1; .symver current, revised@@V2");
    """
    library = make_library(tmp_path / "libwide.so", source, f"-Wl,--version-script={tmp_path}/map")
    os.truncate(library, 40 << 20)
    assert bind("int revised(void);", libraries=library).revised() == 2


def test_a_symbol_that_arrives_after_the_import_is_still_missing(tmp_path):
    library = make_library(tmp_path / "liblate.so", "int comes_late(void) { return 1; }")
    code = """
        import ctypes, sys, ferrule
        m = ferrule.load(code="int comes_late(void);")
        ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
        m.comes_late()
    """
    assert "MissingSymbolError" in run_python(code, library, check=False).stderr
