"""Binds the library in `library/` with each tool. Builds are kept between runs."""

import ctypes
import importlib
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

from .workspace import CC, CXX, HERE, PYTHON_INCLUDE, WORK, Word, compile_once, make, run

FERRULE = "Ferrule"
FLOOR = "floor"
TOOLS = (FERRULE, "nanobind", "pybind11", "Cython", "cffi", "ctypes", FLOOR)

SOURCES = HERE / "library"
BINDINGS = HERE / "bindings"
HEADERS = (SOURCES / "subject.h", SOURCES / "subject.hpp")
LIBRARY = WORK / "libsubject.so"

RELEASE = ("-DNDEBUG", "-fPIC", "-fvisibility=hidden", "-fno-stack-protector", "-fno-plt")
EXTENSION = ("-shared", "-Wl,-s", f"-I{PYTHON_INCLUDE}", f"-L{WORK}", f"-Wl,-rpath,{WORK}")

CDEF = """
typedef struct { double x; double y; } Point;
int add(int, int);
double norm_squared(const Point *);
Point make_point(double, double);
double total(const double *, size_t);
const char *skip_spaces(const char *);
long sort_sample(int (*)(const int *, const int *));
extern "Python" int compare(const int *, const int *);
"""


def build_library() -> None:
    source = SOURCES / "subject.cpp"
    compile_once(LIBRARY, *CXX, "-std=c++17", "-O2", "-fPIC", "-shared", source, depends=HEADERS)


def build_all() -> None:
    build_library()
    jobs = (_build_nanobind, _build_pybind11, _build_cython, _build_cffi, _build_floor)
    with ThreadPoolExecutor(2) as pool:
        for future in [pool.submit(job) for job in jobs]:
            future.result()
    load(FERRULE)


def load(tool: str) -> tuple[object, object | None]:
    """The tool's modules for the C half and the C++ half. cffi and ctypes cannot bind C++."""
    if tool == FERRULE:
        return _load_ferrule()
    if tool == "ctypes":
        return _load_ctypes(), None
    module = import_built("floor" if tool == FLOOR else f"with_{tool.lower()}")
    return (module.lib, None) if tool == "cffi" else (module, module)


def import_built(name: str) -> ModuleType:
    if str(WORK) not in sys.path:
        sys.path.append(str(WORK))
    return importlib.import_module(name)


def nanobind_arguments() -> list[Word]:
    """What its CMake release build passes after the source file, its compiled core included."""
    root = Path(importlib.import_module("nanobind").__file__).parent
    flags = [*RELEASE, "-std=c++17", "-ffunction-sections", "-fdata-sections", f"-I{root}/include"]
    core = compile_once(
        WORK / "libnanobind.o",
        *CXX,
        *flags,
        *("-O3", "-fno-strict-aliasing", "-DNB_BUILD", "-DNB_COMPACT_ASSERTIONS"),
        *(f"-I{PYTHON_INCLUDE}", f"-I{root}/ext/robin_map/include"),
        *("-c", root / "src" / "nb_combined.cpp"),
        depends=[version("nanobind")],
    )
    return [*flags, core, "-Wl,--gc-sections"]


def nanobind_module(name: str, *arguments: Word, depends: list[Word]) -> ModuleType:
    """Builds and imports `bindings/NAME.cpp`, which needs no library."""
    compile_once(
        WORK / f"{name}.so",
        *(*CXX, "-O3", *EXTENSION, f"-I{SOURCES}", BINDINGS / f"{name}.cpp"),
        *(*nanobind_arguments(), *arguments),
        depends=[*depends, version("nanobind")],
    )
    return import_built(name)


def _extension(compiler: list[str], source: Path, *arguments: Word, tool: str = "") -> None:
    compile_once(
        WORK / f"{source.stem}.so",
        *(*compiler, "-O3", *RELEASE, *EXTENSION, f"-I{SOURCES}", source, *arguments, "-lsubject"),
        depends=[*HEADERS, tool and version(tool)],
    )


def _build_nanobind() -> None:
    _extension(CXX, BINDINGS / "with_nanobind.cpp", *nanobind_arguments(), tool="nanobind")


def _build_pybind11() -> None:
    include = importlib.import_module("pybind11").get_include()
    source = BINDINGS / "with_pybind11.cpp"
    _extension(CXX, source, "-std=c++17", "-flto", f"-I{include}", tool="pybind11")


def _build_cython() -> None:
    source = compile_once(
        WORK / "with_cython.cpp",
        *(sys.executable, "-m", "cython", "--cplus", BINDINGS / "with_cython.pyx"),
        depends=[version("cython")],
    )
    _extension(CXX, source, "-std=c++17")


def _build_cffi() -> None:
    source = WORK / "with_cffi.c"
    builder = importlib.import_module("cffi").FFI()
    builder.cdef(CDEF)
    builder.set_source("with_cffi", '#include "subject.h"', compiler_verbose=False)
    make(source, [CDEF, version("cffi")], lambda: builder.emit_c_code(str(source)))
    _extension(CC, source, "-D_CFFI_NO_LIMITED_API")


def _build_floor() -> None:
    _extension(CXX, BINDINGS / "floor.cpp", "-std=c++17")


def _load_ferrule() -> tuple[object, object]:
    import ferrule
    from ferrule.rules import Length, ReleaseGIL, Transient

    rules = [
        Length("total", "values", "count"),
        Transient("sort_sample", "compare"),
        ReleaseGIL("spin"),
    ]
    c = ferrule.load(HEADERS[0], name="subject_c", libraries=[LIBRARY], rules=rules)
    return c, ferrule.load(HEADERS[1], name="subject_cpp", libraries=[LIBRARY])


def _load_ctypes() -> object:
    class Point(ctypes.Structure):
        __slots__ = ()
        _fields_ = (("x", ctypes.c_double), ("y", ctypes.c_double))

    # Unlike CDLL and CFUNCTYPE, these keep the GIL, which is quicker.
    library = ctypes.PyDLL(str(LIBRARY))
    int_pointer = ctypes.POINTER(ctypes.c_int)
    compare = ctypes.PYFUNCTYPE(ctypes.c_int, int_pointer, int_pointer)
    module = ModuleType("with_ctypes")
    module.Compare = compare
    for name, result, *parameters in (
        ("add", ctypes.c_int, ctypes.c_int, ctypes.c_int),
        ("norm_squared", ctypes.c_double, ctypes.POINTER(Point)),
        ("make_point", Point, ctypes.c_double, ctypes.c_double),
        ("total", ctypes.c_double, ctypes.POINTER(ctypes.c_double), ctypes.c_size_t),
        ("skip_spaces", ctypes.c_char_p, ctypes.c_char_p),
        ("sort_sample", ctypes.c_long, compare),
    ):
        function = library[name]
        function.restype, function.argtypes = result, parameters
        setattr(module, name, function)
    return module


def compiler_version() -> str:
    return run(*CXX, "--version").splitlines()[0]
