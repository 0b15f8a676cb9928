"""Rules in combination with overloads, overrides and inherited presets."""

import inspect

import pytest

import ferrule
from ferrule import Preset
from ferrule.rules import (
    Cast,
    Consumes,
    Handle,
    Length,
    Out,
    Rename,
    Skip,
    Status,
    Variadic,
    Virtual,
)
from support import bind, check_stub, stub_of, write_header

CPP = """
#include <memory>
#include <string>
inline int freed;
struct Pen { int ink = 1; };
struct Cup { int tea = 20; };
struct Mug { int tea = 300; };
inline Pen *make_pen() { return new Pen; }
inline Cup *make_cup() { return new Cup; }
inline void drop(Pen *pen) { freed += 1; delete pen; }
inline void drop(Cup *cup) { freed += 20; delete cup; }
inline void drop(Mug *mug) { mug->tea = 0; }

struct Item { int id = 7; };
struct Shelf {
    virtual ~Shelf() = default;
    virtual void adopt(Item *item) { delete item; }
    virtual int sum(const int *values, int count) { return 0; }
    virtual int kind() { return 1; }
    virtual int depth() { return 1; }
    int ask_kind() { return kind(); }
    int ask_sum() { int values[] = {4, 5}; return sum(values, 2); }
};
struct Rack : Shelf {
    void adopt(Item *other) override { delete other; }
    int sum(const int *v, int n) override { return v[0] + v[n - 1]; }
    int kind() override { return 2; }
private:
    int depth() override { return 2; }
};

struct Root { int root = 5; };
struct Pad { int pad = 0; };
struct Middle : Pad, Root {};
struct Leaf : Middle {};
inline int root_of(const Root &object) { return object.root; }

struct Amount { int n; };
struct Price : Amount {};
inline bool operator==(const Amount &a, const Amount &b) { return a.n == b.n; }
inline bool operator==(const Price &a, const char *) { return false; }
struct Code { int n; };
inline bool operator==(int n, const Code &code) { return n == code.n; }
struct Number {
    operator char() const { return 1; }
    operator long() const { return 1L << 40; }
    operator float() const { return 0.1f; }
    operator double() const { return 0.1; }
};

struct Policy { virtual ~Policy() = default; virtual int rate() const { return 1; } };
struct Eager : Policy { int rate() const override { return 2; } };
inline int rated(const Policy &policy = Eager(), int more = 0) { return policy.rate() + more; }

struct Mixed {
    static int make(int n) { return n; }
    int make() { return 9; }
};
inline std::string joined(std::string a = std::string("p") // a comment
                              + R"(q
r)", const char *b = "é\\xff", int last = 0) { return a + b; }
inline int rate() { return 1; }
struct Last final {
    static int rate() { return 2; }
    int rated(int n = rate(), int more = 0) { return n; }
    int sized(std::string text = std::string("a b"), Item item = Item(), int more = 0) {
        return text.size() + item.id + more;
    }
};
struct Tally {
    int assign = 3;
    Tally &operator=(const Tally &) = default;
    Tally &operator++() { return *this; }
    int increment() { return 9; }
    static Tally *get_new() { return new Tally; }
    static Tally &get_shared() { static Tally shared; return shared; }
};
enum class Side { left, right };
inline int wholes;
struct Whole { Item item; Whole() { wholes++; } ~Whole() { wholes--; } };
inline std::shared_ptr<Whole> make_whole() { return std::make_shared<Whole>(); }
inline Item *item_of(std::shared_ptr<Whole> whole) { return &whole->item; }
inline void fill(int (&out)[3]) { out[0] = 1, out[1] = 2, out[2] = 3; }
"""


@pytest.fixture(scope="module")
def cpp():
    rules = [
        Handle("Pen", destroy="drop", create="make_pen"),
        Handle("Cup", destroy="drop", create="make_cup"),
        Consumes("Shelf::adopt", "item"),
        Length("Shelf::sum", "values", "count"),
        Rename("Shelf::kind", "sort"),
        Rename("Side::left", "port"),
        Virtual("Rack"),
        Skip("Middle"),
        Out("fill", "out"),
        Handle("Tally", create="Tally::get_*"),
    ]
    return bind(CPP, ".hpp", name="combined", rules=rules)


def test_each_handle_gets_its_own_overload_of_destroy(cpp):
    cpp.make_cup().close()
    assert cpp.variables.freed == 20
    cpp.make_pen().close()
    assert cpp.variables.freed == 21


def test_an_overload_of_destroy_for_another_type_is_an_ordinary_call(cpp):
    mug = cpp.Mug()
    cpp.drop(mug)
    assert mug.tea == 0


def test_rules_for_a_virtual_method_hold_for_its_overrides(cpp):
    assert cpp.Rack().sum([1, 2, 3]) == 4
    item = cpp.Item()
    cpp.Rack().adopt(item)
    assert item.closed


def test_a_python_override_follows_the_rules_for_the_base_method(cpp):
    class Mine(cpp.Rack):
        def sort(self):
            return 10 * super().sort()

        def sum(self, values):
            return sum(values)

    assert (Mine().ask_kind(), Mine().ask_sum()) == (20, 9)


def test_a_python_subclass_keeps_a_private_override(cpp):
    class Mine(cpp.Rack):
        pass

    assert Mine().depth() == cpp.Rack().depth() == 2


def test_the_bases_of_a_skipped_base_remain(cpp):
    assert cpp.root_of(cpp.Leaf()) == 5


def test_an_operator_of_a_subclass_does_not_hide_those_of_its_base(cpp):
    assert (cpp.Price() == cpp.Price(), cpp.Price() != cpp.Price()) == (True, False)


def test_a_reflected_equality_implies_its_inequality(cpp):
    assert (cpp.Code(3) == 3, cpp.Code(3) != 3, cpp.Code(3) != 4) == (True, False, True)


def test_the_widest_conversion_gives_the_number(cpp):
    assert (int(cpp.Number()), float(cpp.Number())) == (2**40, 0.1)


def test_a_skipped_default_is_never_sliced(cpp):
    assert cpp.rated() == 2
    with pytest.raises(TypeError, match="policy"):
        cpp.rated(more=10)


def test_a_skipped_default_means_what_the_header_wrote(cpp):
    assert cpp.joined(last=1) == cpp.joined() == "pq\nré\udcff"
    assert inspect.signature(cpp.joined).parameters["b"].default == "é\udcff"
    assert (cpp.Last().rated(), cpp.Last().sized(more=100)) == (2, 110)
    with pytest.raises(TypeError, match="'n'"):
        cpp.Last().rated(more=1)


def test_the_name_of_an_operator_gives_way_to_a_member(cpp):
    tally = cpp.Tally()
    assert (tally.assign, tally.increment()) == (3, 9)
    assert tally.increment_() is tally


def test_a_glob_in_create_passes_over_references(cpp):
    assert cpp.Tally.get_new().reference_count == 0
    assert cpp.Tally.get_shared().reference_count is None


def test_a_result_keeps_a_shared_pointer_that_was_passed_by_value(cpp):
    item = cpp.item_of(cpp.make_whole())
    assert (cpp.variables.wholes, item.id) == (1, 7)
    del item
    assert cpp.variables.wholes == 0


def test_a_member_of_an_enum_class_is_renamed(cpp):
    assert [each.name for each in cpp.Side] == ["port", "right"]


def test_static_and_plain_methods_share_a_name(cpp):
    assert (cpp.Mixed.make(4), cpp.Mixed().make(), cpp.Mixed().make(5)) == (4, 9, 5)


def test_an_output_that_refers_to_an_array(cpp):
    assert list(cpp.fill()) == [1, 2, 3]


def test_the_stub_of_these_is_valid(cpp):
    check_stub(cpp)


def test_bases_in_opposite_orders():
    module = bind(
        """
        struct X { int x = 1; };
        struct Y { int y = 2; };
        struct XY : virtual X, virtual Y { int a = 3; };
        struct YX : virtual Y, virtual X { int b = 4; };
        struct Both : XY, YX {};
        inline int read(const YX &object) { return object.b + 10 * object.x; }
        """,
        ".hpp",
    )
    assert (module.read(module.Both()), module.Both().b, module.Both().a) == (14, 4, 3)


C = """
#include <stdarg.h>
#include <stddef.h>
static inline int control(int request, ...) {
    va_list arguments;
    va_start(arguments, request);
    int *value = va_arg(arguments, int *);
    va_end(arguments);
    return request ? *value : (*value = 6, 0);
}
static inline void corners(int out[4]) { for (int i = 0; i < 4; i++) out[i] = i + 1; }
static inline void digest(char out[4]) { __builtin_memcpy(out, "a\\0cd", 4); }
struct probe { int level; };
static inline int probe(struct probe *p) { return p->level; }
struct gauge { int level; };
static inline int gauge(struct gauge *g) { return g->level; }
struct packet { short kind; short next; const int fixed; };
static inline void with_text(void (*f)(const wchar_t *)) { f(L"hi"); }
static inline void with_numbers(void (*f)(const int *)) { static int n[] = {104, 0}; f(n); }
struct lists { const wchar_t *texts[1]; const int *numbers[1]; };
static const struct lists lists = {{L"hi"}, {(const int[]){104, 0}}};
enum answer { None, None_, Some };
static const char magic[4] = {'R', 'I', 'F', 'F'};
static const char padded[8] = "abc";
static const char full[4] = "0123";
static const char odd[] = "a\\0\\"\\\\é";
static inline int lambda(void) { return 1; }
static inline int lambda_(void) { return 2; }
struct clash { int from, from_; };
int module(void);
static int ticks_now;
extern const volatile int ticks __attribute__((alias("ticks_now")));
static inline void tick(void) { ticks_now++; }
static inline int variables(void) { return 3; }
"""


@pytest.fixture(scope="module")
def c():
    rules = [
        Variadic("control", ["int *"], name="fetch"),
        Variadic("control", ["int *"], name="store"),
        Out("fetch", 1),
        Out(["corners", "digest"], "out"),
        Rename("probe", "read_probe"),
        Skip("gauge"),
        Cast("packet", "kind", "long"),
        Cast("packet", "fixed", "unsigned"),
    ]
    return bind(C, name="combined_c", rules=rules)


def test_shapes_with_the_same_types_have_their_own_rules(c):
    assert c.fetch(0) == (0, 6)
    assert c.store(1, ferrule.IntPointer([8])) == 8


def test_an_output_declared_as_an_array_is_given_whole(c):
    assert list(c.corners()) == [1, 2, 3, 4]
    assert bytes(c.digest()) == b"a\0cd"


def test_a_name_that_a_function_and_a_tag_share_means_the_function(c):
    assert c.read_probe(c.struct_probe(level=2)) == 2
    assert c.struct_gauge(level=2).level == 2


def test_a_field_cast_to_a_wider_type_stays_in_its_place(c):
    packet = c.packet(next=5)
    packet.kind = 3
    assert (packet.kind, packet.next) == (3, 5)
    with pytest.raises(AttributeError):
        packet.fixed = 1


def test_wide_text_is_told_from_the_integers_that_it_is_made_of(c):
    seen = []
    c.with_numbers(lambda numbers: seen.append(numbers[0]))
    assert seen == [104]
    assert "def with_text(f: Callable[[str]" in stub_of(c)
    assert "def with_numbers(f: Callable[[IntPointer]" in stub_of(c)
    assert (c.lists.texts[0], c.lists.numbers[0][0]) == ("hi", 104)


def test_an_escaped_enumerator_gives_way_to_one_with_that_name(c):
    assert (c.answer.None_, c.answer.None__, c.None_, c.None__) == (1, 0, 1, 0)


def test_an_escaped_function_or_field_gives_way_likewise(c):
    assert (c.lambda__(), c.lambda_(), c.clash(1, 2).from_) == (1, 2, 2)


def test_a_static_namesake_does_not_stand_for_an_absent_function(c):
    with pytest.raises(ferrule.MissingSymbolError):
        c.module()


def test_a_constant_array_of_characters_need_not_fit_its_text(c):
    assert (bytes(c.magic), c.padded, c.full, c.odd) == (b"RIFF", "abc", "0123", 'a\0"\\é')


def test_a_volatile_constant_is_live(c):
    c.tick()
    assert c.variables.ticks == 1
    assert c.variables_() == 3


PARENT = """
#pragma once
#include <stdarg.h>
typedef enum { FINE, BROKEN } verdict;
typedef struct state { verdict code; } state;
static inline state *state_new(void) { return (state *)__builtin_calloc(1, sizeof(state)); }
static inline void state_free(state *s) { __builtin_free(s); }
static inline verdict state_code(const state *s) { return s->code; }
static inline const char *state_text(const state *s) { return "broken"; }
static inline int first(int n, ...) {
    va_list arguments;
    va_start(arguments, n);
    n = va_arg(arguments, int);
    va_end(arguments);
    return n;
}
static inline int truth(void) { return 1; }
"""


@pytest.fixture(scope="module")
def parent():
    accessors = {"create": "state_new", "destroy": "state_free"}
    rules = [
        Status("state", code="state_code", message="state_text", **accessors),
        Variadic("first", ["int"]),
        Cast("truth", "return", "_Bool"),
    ]
    return Preset(name="elder", headers=[write_header(PARENT)], rules=rules)


def child_of(parent, source, suffix=".h", **fields):
    return bind(f'#include "{parent.headers[0]}"\n{source}', suffix, inherit=[parent], **fields)


def test_inherited_rules_spell_types(parent):
    child = child_of(parent, "")
    assert (child.first(0, 5), child.truth() is True) == (5, True)


def test_an_inherited_status_needs_types_that_the_child_does_not_use(parent):
    source = "struct state;\nstatic inline void fail(struct state *s) { *(int *)s = 1; }"
    child = child_of(parent, source, only=["fail"])
    with pytest.raises(ferrule.NativeError, match="broken"):
        child.fail()


def test_cpp_shares_the_classes_of_a_c_parent():
    header = write_header("struct dot { int x; };\ntypedef struct { int y; } dash;")
    parent = Preset(name="plain", headers=[header])
    source = "inline int add(const dot &a, dash b) { return a.x + b.y; }"
    child, module = child_of(parent, source, ".hpp", language="c++"), ferrule.load(parent)
    assert child.add(module.dot(x=1), module.dash(y=2)) == 3


def test_a_virtual_class_whose_base_is_inherited():
    base = """
    #include <ostream>
    struct Task {
        virtual ~Task() = default;
        virtual int cost() { return 1; }
        int cost(int times) { return times * cost(); }
        int run() { return cost() + step(); }
    protected:
        virtual int step() { return 100; }
    };
    inline std::ostream &operator<<(std::ostream &out, const Task &) { return out << "task"; }
    """
    parent = Preset(name="tasks", headers=[write_header(base, ".hpp")])
    child = child_of(parent, "struct Chore : Task {};", ".hpp", rules=[Virtual("Chore")])

    class Mine(child.Chore):
        def cost(self):
            return super().cost() + 1

        def step(self):
            return super().step() * 2

    assert (Mine().run(), child.Chore().cost(3), str(Mine())) == (202, 3, "task")
