"""Lengths, conditions and messages that are C or C++ expressions."""

import array
import pickle

import pytest

import ferrule
from ferrule.rules import (
    Consumes,
    Handle,
    Length,
    Nullable,
    Out,
    Raises,
    ReadOnly,
    Requires,
)
from support import bind, check_stub, stub_of

C = r"""
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define DIGEST 4
#define ALIGNED(n) (((n) + 3) & ~3)
enum { E_DONE = -31, E_FINE = 7 };
static int alive, calls;
static inline int count_alive(void) { return alive; }
static inline int count_calls(void) { return calls; }

typedef struct { int depth; } Format;
typedef struct { unsigned char *data; int stride, height; unsigned flag : 1; } Image;
typedef struct { Format *format; short *samples; int frames; } Sound;
typedef struct { int *begin, *end; } Range;
static inline Image *image_new(void) {
    Image *image = malloc(sizeof *image);
    *image = (Image){calloc(16, 1), 8, 2, 0};
    return alive++, image;
}
static inline void image_free(Image *image) { alive--; free(image->data); free(image); }
static inline int image_size(const Image *image) { return image->stride * image->height; }
static inline int image_at(Image *image, int index) { return calls++, image->data[index]; }
static inline void image_take(Image *image, int why) { image_free(image); }
static inline const char *image_name(Image *image, int cut) { return "a\0bcdef"; }
static inline void image_read(Image *image, void *out) { memset(out, 9, image_size(image)); }
static inline int image_rows(Image *image, unsigned char **rows) { *rows = image->data; return 3; }
static inline Image *image_many(int n) { return image_new(); }
static inline int depth_of(const Sound *sound) { return sound->format->depth; }
static inline int maybe(const Format *format) { return format ? format->depth : -1; }
static inline int format_depth(const Format *format) { return format->depth; }
static inline int twice(const Format *format) { return 2 * format->depth; }
static inline int divide(int a, int b) { return a / b; }

static inline void fill(unsigned char *pixels, int width, int height) { calls++; }
static inline void fill3(double *cells, size_t a, size_t b, size_t c) {}
static inline void rest(void *data, unsigned total, unsigned used) {}
static inline void blocks(void *data, int total, int each) {}
static inline void padded(void *data, int width) {}
static inline void shifted(void *data, int bits) {}
static inline void either(void *data, int n, unsigned other) {}
static inline void cast(void *data, const int *n, int m) {}
static inline void digest(unsigned char *out) {}
static inline void optional(int *values, int n) {}

static inline char *describe(int code, char *text, size_t size) {
    snprintf(text, size, "code %d", code);
    return text;
}
typedef struct { const char *text; } Last;
typedef struct { Last *last; } Db;
static inline int db_step(Db *db, int code, int *row) { *row = 9; return code; }
static inline int db_plain(int code) { return code; }
static inline int db_compare(int a, int b) { return a - b; }
static inline void db_reset(Db *db) {}
static inline const char *db_name(Db *db) { return "name"; }
static inline int poll_once(int code) { return code; }
static inline int one_name(int code) { return code; }
static inline int kept(int code) { return code; }
static inline int set_errno(int number) { errno = number; return -1; }
static inline double root(double x) { return x; }
static inline int with_text(int code, const char **why) { *why = "because"; return code; }
static inline int clash(int *result) { *result = 5; return 0; }

typedef struct { int code; char text[16]; } Fault;
static inline void fault_free(Fault *fault) { alive--; fault->text[0] = 0; free(fault); }
static inline const char *fault_text(const Fault *fault) { return fault->text; }
static inline int fault_code(const Fault *fault) { return fault->code; }
static inline Fault *api_run(int code, int *out) {
    if (!code) return *out = 4, NULL;
    Fault *fault = malloc(sizeof *fault);
    *fault = (Fault){code, "went wrong"};
    return alive++, fault;
}
static inline const char *api_version(void) { return "1"; }
static inline int api_level(void) { return 3; }
static inline Fault *always(int code) { Fault *f = api_run(1, 0); f->code = code; return f; }
static inline Fault by_value(int code) { return (Fault){code, "by value"}; }
"""


@pytest.fixture(scope="module")
def c():
    rules = [
        Handle("Image", create=["image_new", "image_many"], destroy="image_free"),
        Length("Image", "data", "stride * self->height"),
        Length("Sound", "samples", "frames * format->depth"),
        Length("Range", "begin", "end - begin"),
        ReadOnly("Image", ["stride", "h*", "flag"]),
        Requires("image_at", "index >= 0", raises=IndexError),
        Requires("image_*", "index < image_size(image) /* the end */", raises=IndexError),
        Consumes("image_take", "image"),
        Requires("image_take", "why"),
        Length("image_name", "return", "image->height * 2 - cut"),
        Out("image_read", "out"),
        Length("image_read", "out", "image_size(image)"),
        Out("image_rows", "rows"),
        Length("image_rows", "rows", "result * 2"),
        Length("image_many", "return", "n - 1"),
        Requires("depth_of", "sound->format->depth > 0"),
        Requires("maybe", "!format || format_depth(format) > 0"),
        Requires("twice", "format_depth(format) >= 0"),
        Requires("divide", "b != 0", raises=ZeroDivisionError),
        Length("fill", "pixels", "width * height"),
        Length("fill3", "cells", "a * b * c"),
        Length("rest", "data", "total - used"),
        Length("blocks", "data", "total / each"),
        Length("padded", "data", "ALIGNED(width * 4)"),
        Length("shifted", "data", "1 << bits"),
        Length("either", "data", "other ? other : n"),
        Length("cast", "data", "(size_t)*n * m + (DIGEST - 4)"),
        Length("digest", "out", "DIGEST"),
        Length("optional", "values", "2 * n"),
        Nullable("optional", "values"),
        Out("db_step", "row"),
        Raises(
            "db_*",
            exclude="db_compare",
            ok="result >= 0",
            returns=False,
            message="db->last->text",
            errors={"E_DONE": EOFError, "-ENOENT": FileNotFoundError, -5: KeyError},
        ),
        Raises("poll_once", ok=[0, "E_DONE"], message="describe(result, (char[32]){0}, 32)"),
        Raises("one_name", ok="E_FINE"),
        Raises("kept", returns=True),
        Raises("set_errno", ok="result >= 0 || errno == EAGAIN", errno=True, errors={2: OSError}),
        Raises("root", ok="result >= 0"),
        Out("with_text", "why"),
        Raises("with_text", message="*why"),
        Out("clash", "result"),
        Raises("clash", ok="result == 0 && *result_ == 5", returns=False),
        Handle("Fault", create=["api_*", "always"], destroy="fault_free"),
        Out("api_run", "out"),
        Raises(
            "api_*",
            ok="result == NULL",
            message="fault_text",
            code="fault_code",
            returns=False,
            errors={2: TimeoutError},
        ),
        Raises("always", ok="!result->code", message="result->text", returns=False),
        Raises("by_value", ok="result.code == 0", message="result.text", code="result.code"),
    ]
    return bind(C, rules=rules)


def failure(function, *arguments):
    with pytest.raises(ferrule.NativeError) as caught:
        function(*arguments)
    return caught.value


def test_a_requirement_is_checked_before_the_call(c):
    image, calls = c.image_new(), c.count_calls()
    for index in (-1, 16):
        with pytest.raises(IndexError, match="image_at requires `index "):
            c.image_at(image, index)
    with pytest.raises(IndexError):
        c.image_at(image, index=16)
    assert c.count_calls() == calls
    assert c.image_at(image, 15) == 0
    with pytest.raises(ZeroDivisionError):
        c.divide(1, 0)


def test_a_refused_call_consumes_nothing(c):
    image = c.image_new()
    with pytest.raises(ValueError, match="requires `why`"):
        c.image_take(image, 0)
    assert c.image_size(image) == 16
    c.image_take(image, 1)
    with pytest.raises(ReferenceError):
        c.image_at(image, 0)


def test_an_expression_never_reads_through_null(c):
    with pytest.raises(ValueError, match="sound is null"):
        c.depth_of(None)
    with pytest.raises(ValueError, match=r"depth_of: cannot evaluate .*: sound->format is null"):
        c.depth_of(c.Sound())
    with pytest.raises(ValueError, match="format is null"):
        c.twice(None)
    assert (c.maybe(None), c.maybe(c.Format(3))) == (-1, 3)
    assert c.Sound().samples is None
    with pytest.raises(ValueError, match=r"Sound\.samples: .*format is null"):
        _ = c.Sound(samples=ferrule.ShortPointer(1)).samples


def test_a_length_bounds_fields_results_and_outputs(c):
    image = c.image_new()
    assert len(image.data) == 16
    assert len(c.Sound(c.Format(2), ferrule.ShortPointer(5), 2).samples) == 4
    numbers = ferrule.IntPointer([1, 2, 3])
    assert list(c.Range(numbers, numbers + 2).begin) == [1, 2]
    assert bytes(c.image_name(image, 0)) == b"a\0bc"
    assert c.image_read(image) == b"\t" * 16
    assert len(c.image_rows(image)[1]) == 6


def test_a_struct_whose_length_outruns_its_array_is_refused(c):
    sound = c.Sound(c.Format(2), ferrule.ShortPointer(4), 2)
    assert c.depth_of(sound) == 2
    sound.frames = 3
    with pytest.raises(ValueError, match=r"Sound\.samples has 4 elements, but .* is 6"):
        c.depth_of(sound)


def test_a_negative_length_raises_and_leaks_nothing(c):
    with pytest.raises(ValueError, match="cannot be -1"):
        c.image_name(c.image_new(), 5)
    alive = c.count_alive()
    with pytest.raises(ValueError, match="cannot be -1"):
        c.image_many(0)
    assert c.count_alive() == alive


@pytest.mark.parametrize(
    ("name", "arguments", "needed"),
    [
        ("fill", (2, 3), 6),
        ("rest", (9, 4), 5),
        ("blocks", (9, 2), 4),
        ("padded", (3,), 12),
        ("shifted", (3,), 8),
        ("either", (3, 0), 3),
        ("cast", ([2], 3), 6),
        ("digest", (), 4),
    ],
)
def test_a_buffer_must_be_as_long_as_its_expression(c, name, arguments, needed):
    for make in (bytearray, ferrule.BytePointer):
        getattr(c, name)(make(needed), *arguments)
        with pytest.raises(ValueError, match=f"has {needed - 1} bytes, but `.*` is {needed}$"):
            getattr(c, name)(make(needed - 1), *arguments)


@pytest.mark.parametrize(
    ("name", "arguments", "problem"),
    [
        ("fill", (1 << 16, 1 << 16), "is 4294967296"),
        ("fill", (-1, 3), "cannot be -3"),
        ("rest", (4, 9), "cannot be -5"),
        ("blocks", (9, 0), "divides by zero"),
        ("padded", (1 << 30,), "overflows"),
        ("shifted", (32,), "is 4294967296"),
        ("shifted", (64,), "out of range"),
        ("either", (-1, 0), "cannot be -1"),
        ("cast", (None, 1), "n is null"),
    ],
)
def test_arithmetic_in_a_length_is_exact(c, name, arguments, problem):
    with pytest.raises(ValueError, match=problem):
        getattr(c, name)(bytearray(8), *arguments)


def test_a_length_counts_elements(c):
    cells = array.array("d", [0] * 8)
    c.fill3(cells, 2, 2, 2)
    c.fill3(cells, 2**64 - 1, 0, 5)
    for sizes in ((2, 2, 3), (2**32, 2**32, 1), (2**63, 2**63, 4)):
        with pytest.raises(ValueError, match=r"8 elements|overflows"):
            c.fill3(cells, *sizes)


def test_none_is_an_empty_buffer_unless_it_is_nullable(c):
    c.fill(None, 0, 3)
    c.optional(None, 3)
    with pytest.raises(ValueError, match="Nullable"):
        c.fill(None, 1, 3)


def test_read_only_fields(c):
    image = c.image_new()
    for name in ("stride", "height", "flag"):
        with pytest.raises(AttributeError):
            setattr(image, name, 1)
    assert (image.stride, image.height, image.flag) == (8, 2, 0)


def test_a_glob_checks_the_functions_that_its_condition_suits(c):
    db = c.Db(c.Last("no luck"))
    assert c.db_step(db, 5) == 9
    assert str(failure(c.db_step, db, -1)) == "no luck"
    assert str(failure(c.db_plain, -1)) == "db_plain failed with code -1"
    assert (c.db_compare(1, 3), c.db_reset(db), c.db_name(db)) == (-2, None, "name")


def test_a_message_that_meets_null_still_raises_the_failure(c):
    for db in (None, c.Db(), c.Db(c.Last())):
        assert str(failure(c.db_step, db, -1)) == "db_step failed with code -1"


@pytest.mark.parametrize(
    ("code", "kind"), [(-31, EOFError), (-2, FileNotFoundError), (-5, KeyError)]
)
def test_a_listed_code_is_a_built_in_exception_too(c, code, kind):
    error = failure(c.db_step, c.Db(c.Last("text")), code)
    for each in (error, pickle.loads(pickle.dumps(error))):
        assert isinstance(each, kind)
        assert (each.code, str(each)) == (code, "text")
    assert type(failure(c.db_plain, -1)) is ferrule.NativeError


def test_codes_by_name(c):
    assert (c.poll_once(0), c.poll_once(-31), c.one_name(7), c.kept(0)) == (0, -31, None, 0)
    assert str(failure(c.poll_once, 4)) == "code 4"
    assert failure(c.one_name, 0).code == 0


def test_a_condition_sees_errno_outputs_and_any_result(c):
    assert c.set_errno(11) == -1
    error = failure(c.set_errno, 2)
    assert isinstance(error, OSError)
    assert (error.code, str(error)) == (2, "No such file or directory")
    assert c.root(0.5) == 0.5
    assert failure(c.root, -0.5).code == 0
    assert str(failure(c.with_text, 1)) == "because"
    assert c.clash() == 5


def test_a_status_pointer_is_read_and_then_freed(c):
    alive = c.count_alive()
    assert (c.api_run(0), c.api_version(), c.api_level(), c.always(0)) == (4, "1", 3, None)
    error = failure(c.api_run, 2)
    assert (error.code, str(error), isinstance(error, TimeoutError)) == (2, "went wrong", True)
    assert str(failure(c.always, 1)) == "went wrong"
    assert c.count_alive() == alive


def test_a_c_status_by_value(c):
    assert c.by_value(0).code == 0
    error = failure(c.by_value, 3)
    assert (error.code, str(error)) == (3, "by value")


def test_the_stub_follows_the_rules(c):
    assert "def db_step(db: Db | None, code: int) -> int" in stub_of(c)
    check_stub(c, "import sample\ndata: bytes = sample.image_read(sample.Image())")


CPP = r"""
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
namespace lib {
inline int alive = 0;
inline int count_alive() { return alive; }
enum class Code { ok, missing, broken };
class Status {
public:
    Status(Code code) : code_(code), text_(40, 'x') { alive++; }
    Status(const Status &) = delete;
    ~Status() { alive--; }
    bool ok() const { return code_ == Code::ok; }
    Code code() const { return code_; }
    std::string ToString() const { return text_ + "!"; }
    std::string_view brief() const { return std::string_view(text_).substr(0, 3); }
private:
    Code code_;
    std::string text_;
};
inline Status load(Code code, std::string *out) { *out = "loaded"; return code; }
inline Status save(Code code) { return code; }
inline Code plain(Code code) { return code; }
struct Shape { int rows = 2; };
struct Grid : Shape {
    std::vector<int> cells{1, 2, 3, 4};
    std::unique_ptr<Shape> inner = std::make_unique<Shape>();
    int *first = cells.data();
    int at(std::size_t index) const { return cells[index]; }
    const int *data() const { return cells.data(); }
    int pick(int index = sizeof(short) + Shape().rows) const { return index; }
};
inline std::size_t head(std::string text, std::size_t n) { return text.size() + n; }
inline bool thrower(int n) { if (n) throw std::out_of_range("thrown"); return true; }
inline int careful(int n) noexcept { return n; }
inline int rows_of(const Shape *shape) { return shape->rows; }
}
"""


@pytest.fixture(scope="module")
def lib():
    rules = [
        Out("lib::load", "out"),
        Raises(
            "lib::load",
            ok="result.ok()",
            message="result.ToString()",
            code="result.code()",
            returns=False,
            errors={"lib::Code::missing": FileNotFoundError},
        ),
        Raises("lib::save", ok="result.ok()", message="result.brief()"),
        Raises("lib::plain", ok="lib::Code::ok", errors={"lib::Code::broken": OSError}),
        Requires("lib::Grid::at", "index < self.cells.size()", raises=IndexError),
        Length("lib::Grid::data", "return", "static_cast<int>(self.cells.size()) / 2 + 1"),
        Length("lib::Grid", "first", "rows * inner->rows"),
        Requires("lib::Grid::pick", "index > 1"),
        Requires("lib::head", "[&] { return n <= text.size(); }()"),
        Requires("lib::careful", "lib::thrower(n)"),
        Requires("lib::rows_of", "shape->rows > 0"),
    ]
    return bind(CPP, ".hpp", rules=rules).lib


def test_a_status_object_by_value(lib):
    assert lib.load(lib.Code.ok) == "loaded"
    assert lib.save(lib.Code.ok).ok()
    error = failure(lib.load, lib.Code.missing)
    assert (error.code, str(error)) == (1, "x" * 40 + "!")
    assert isinstance(error, FileNotFoundError)
    assert str(failure(lib.save, lib.Code.broken)) == "xxx"
    assert lib.count_alive() == 0
    assert lib.plain(lib.Code.ok) is None
    assert isinstance(failure(lib.plain, lib.Code.broken), OSError)


def test_expressions_in_classes(lib):
    grid = lib.Grid()
    assert (grid.at(3), list(grid.data()), len(grid.first)) == (4, [1, 2, 3], 4)
    with pytest.raises(IndexError):
        grid.at(4)
    assert grid.pick() == 4
    with pytest.raises(ValueError, match="requires"):
        grid.pick(1)


def test_a_cpp_expression_leaves_its_arguments_whole_and_may_throw(lib):
    assert lib.head("x" * 40, 2) == 42
    with pytest.raises(IndexError, match="thrown"):
        lib.careful(1)
    with pytest.raises(ValueError, match="shape is null"):
        lib.rows_of(None)


def test_a_rule_that_does_not_compile_is_quoted():
    source = """
        typedef struct { int *a; int n; } S;
        static inline int size_of(S *s) { return s->n; }
        static inline int f(int *a, int n, int *out) { return n; }
    """
    rules = [
        Requires("f", "m > 0", raises=IndexError),
        Requires("f", "size_of(a) > 0"),
        Requires("f", "index < n"),
        Length("S", "a", "n * wide"),
        Length("f", "a", "a + 1"),
        Raises("f", message="n + 1"),
        Raises("size_of", errors={"E_NONE": OSError}),
    ]
    with pytest.raises(ferrule.BuildError) as caught:
        bind(source, rules=rules)
    for rule in rules:
        assert repr(rule) in str(caught.value)
    assert "`m > 0` does not compile" in str(caught.value)
    assert "It sees a, n, out." in str(caught.value)
    rules = [ReadOnly("S", "m"), Length("f", "out", "result"), Requires("f", "n > 0) || (1")]
    with pytest.raises(ferrule.BuildError) as caught:
        bind(source, rules=rules)
    for problem in ('no field "m"', "known only afterwards", "a stray )"):
        assert problem in str(caught.value)


def test_only_built_in_exception_classes_can_be_raised():
    for wrong in (ferrule.Error, int, "ValueError"):
        with pytest.raises(TypeError, match="built-in"):
            Requires("f", "n", raises=wrong)
        with pytest.raises(TypeError, match="built-in"):
            Raises("f", errors={1: wrong})
    assert len({Raises("f", errors={1: OSError}), Raises("f", errors={1: OSError})}) == 1


def test_pythons_division_is_not_taken_for_a_comment():
    with pytest.raises(ferrule.BuildError, match="// starts a comment"):
        bind("void fill(int *a, int bytes);", rules=[Length("fill", "a", "bytes // 4")])
