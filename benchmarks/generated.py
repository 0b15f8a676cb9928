"""A C library of any number of functions, and its nanobind binding, for the build benchmarks."""

import random
from pathlib import Path

from .workspace import CC, WORK, compile_once

PARAMETERS = ("int", "double", "size_t", "const char *", "Item *")
RESULTS = ("void", "int", "double")
FIRST_CALL = "m.function_0(20, 22) == 42"


def prototypes(count: int) -> list[str]:
    """One to three parameters each. As in real libraries, many functions share a signature."""
    choose = random.Random(0)
    found = ["int function_0(int a0, int a1)"]
    for number in range(1, count):
        types = choose.choices(PARAMETERS, k=choose.randint(1, 3))
        parameters = ", ".join(f"{type} a{index}" for index, type in enumerate(types))
        found.append(f"{choose.choice(RESULTS)} function_{number}({parameters})")
    return found


def library(count: int) -> tuple[Path, Path]:
    """Give the header and the shared library."""
    first, *others = declared = prototypes(count)
    header = _write(
        f"many{count}.h",
        "#include <stddef.h>",
        "typedef struct Item { int id; double weight; } Item;",
        *(f"{each};" for each in declared),
    )
    source = _write(
        f"many{count}.c",
        f'#include "{header.name}"',
        f"{first} {{ return a0 + a1; }}",
        *(f"{each} {{ return{'' if each.startswith('void') else ' 0'}; }}" for each in others),
    )
    return header, compile_once(WORK / f"libmany{count}.so", *CC, "-fPIC", "-shared", source)


def nanobind_source(count: int) -> Path:
    return _write(
        f"many{count}_nanobind.cpp",
        "#include <nanobind/nanobind.h>",
        f'extern "C" {{\n#include "many{count}.h"\n}}',
        f"NB_MODULE(many{count}_nanobind, m) {{",
        '    nanobind::class_<Item>(m, "Item")',
        '        .def_rw("id", &Item::id).def_rw("weight", &Item::weight);',
        *(f'    m.def("function_{number}", &function_{number});' for number in range(count)),
        "}",
    )


def _write(name: str, *lines: str) -> Path:
    WORK.mkdir(parents=True, exist_ok=True)
    (WORK / name).write_text("\n".join(lines) + "\n")
    return WORK / name
