import pytest

from ferrule.flags import Role, read_options


@pytest.mark.parametrize(
    ("line", "role", "value"),
    [
        ("-Iinc", Role.INCLUDE_DIR, "inc"),
        ("-isystem sys", Role.INCLUDE_DIR, "sys"),
        ("-imacros config.h", Role.FORCED_INCLUDE, "config.h"),
        ("-D A=1", Role.MACRO, "A=1"),
        ("--std=c11", Role.STANDARD, "c11"),
        ("--sysroot=/arm", Role.DIALECT, "/arm"),
        ("-fno-exceptions", Role.DIALECT, ""),
        ("-Wall", Role.DIAGNOSTIC, ""),
        ("-Wl,-z,now", Role.LINKER, ""),
        ("-Xlinker -lfoo", Role.LINKER, "-lfoo"),
        ("-mllvm -march=x", Role.OTHER, "-march=x"),
        ("libfoo.a", Role.FILE, "libfoo.a"),
    ],
)
def test_an_option_has_one_role_and_keeps_its_words(line, role, value):
    (option,) = read_options(line.split())
    assert (option.role, option.value, option.words) == (role, value, line.split())
