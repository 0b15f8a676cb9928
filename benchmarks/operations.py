"""The operations that are timed with every tool, and their targets."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .tools import FERRULE, FLOOR


@dataclass(frozen=True)
class Operation:
    """`setup` sees the tool's module as `m`; `variants` replace `statement` for some tools."""

    name: str
    setup: str
    statement: str
    expected: object
    targets: Mapping[str, float]
    """The most that Ferrule may take, as a multiple of these tools' time."""
    check: str = "{}"
    """An expression that must give `expected`, around the statement."""
    is_cpp: bool = False
    variants: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """More setup, and the statement."""
    only: tuple[str, ...] = ()
    count: str = "1"
    """An expression for how many operations the statement does."""

    def code(self, tool: str) -> tuple[str, str]:
        more, statement = self.variants.get(tool, ("", self.statement))
        return f"{self.setup}\n{more}", statement


CALL = {"nanobind": 0.8, FLOOR: 1.25}
OBJECT = {"nanobind": 0.7}
FIELD = {"nanobind": 0.9}
CONVERSION = {"nanobind": 1.0}

POINT = "p = m.make_point(3.0, 4.0)"
TEXT = "The quick brown fox jumps over it"
SORTED = sorted(i * 7919 % 1009 for i in range(256))
COMPARATOR = """
f = m.sort_sample
seen = []
def counting(a, b):
    seen.append(None)
    return a[0] - b[0]
def compare(a, b):
    return a[0] - b[0]
"""

OPERATIONS = (
    Operation("Scalar call, `f(1, 2)`", "f = m.add", "f(1, 2)", 3, CALL),
    Operation("Scalar call, `module.f(1, 2)`", "", "m.add(1, 2)", 3, CALL),
    Operation("Scalar call, C++", "f = m.multiply", "f(2, 3)", 6, CALL, is_cpp=True),
    Operation(
        "Pointer argument",
        f"f = m.norm_squared; {POINT}",
        "f(p)",
        25.0,
        CALL,
        variants={
            "cffi": ("p = ffi.new('Point *', p)", "f(p)"),
            "ctypes": ("p = ctypes.pointer(p)", "f(p)"),
        },
    ),
    Operation("C++ method", "s = m.Scale(5)", "s.apply(3)", 15, CALL, is_cpp=True),
    Operation(
        "Overloaded call",
        "f = m.weigh; s = m.Scale(5)",
        "f(1); f(2.5); f(s)",
        (1, 2, 3),
        CALL,
        check="f(1), f(2.5), f(s)",
        is_cpp=True,
        count="3",
    ),
    Operation(
        "Return a struct",
        "f = m.make_point",
        "f(3.0, 4.0)",
        (3.0, 4.0),
        OBJECT,
        check="{0}.x, {0}.y",
    ),
    Operation(
        "Construct and drop", "T = m.Scale", "T(5)", 15, OBJECT, check="{}.apply(3)", is_cpp=True
    ),
    Operation("Field read", POINT, "p.x", 3.0, FIELD),
    Operation("Field write", POINT, "p.x = 2.5", 2.5, FIELD, check="p.x"),
    Operation(
        "Pass a NumPy array",
        "f = m.total; a = numpy.arange(8.0)",
        "f(a)",
        28.0,
        CONVERSION,
        variants={
            "cffi": ("view = ffi.from_buffer; T = ffi.typeof('double[]')", "f(view(T, a), len(a))"),
            "ctypes": ("view = ctypes.c_double.from_buffer", "f(view(a), len(a))"),
        },
    ),
    Operation(
        "Pass and return a C string",
        f"f = m.skip_spaces; s = {TEXT!r}",
        "f(s)",
        TEXT,
        CONVERSION,
        variants={
            "cffi": ("string = ffi.string", "string(f(s.encode())).decode()"),
            "ctypes": ("", "f(s.encode()).decode()"),
        },
    ),
    Operation(
        "Pass and return a `std::string`",
        f"f = m.echo; s = {TEXT!r}",
        "f(s)",
        TEXT,
        CONVERSION,
        is_cpp=True,
    ),
    Operation(
        "Pass a `vector<double>` of 1,000",
        "f = m.digest_vector; v = [i + 0.5 for i in range(1000)]",
        "f(v)",
        2000.0,
        CONVERSION,
        is_cpp=True,
    ),
    Operation(
        "Return a `vector<double>` of 1,000",
        "f = m.make_vector",
        "f(1000)",
        [0.5] * 1000,
        CONVERSION,
        is_cpp=True,
    ),
    Operation(
        "Callback from `qsort`",
        COMPARATOR,
        "f(c)",
        sum(index * value for index, value in enumerate(SORTED)),
        {"cffi": 0.5, "ctypes": 0.5},
        variants={
            FERRULE: ("f(counting); c = compare", "f(c)"),
            "cffi": (
                "c = m.compare; define = ffi.def_extern('compare')\n"
                "define(counting); f(c); define(compare)",
                "f(c)",
            ),
            "ctypes": ("f(m.Compare(counting)); c = m.Compare(compare)", "f(c)"),
        },
        only=(FERRULE, "cffi", "ctypes"),
        count="len(seen)",
    ),
)
