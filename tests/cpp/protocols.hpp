// Classes with their own meaning for Python's operations, and conversions that could lose something.
#include <array>
#include <complex>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

// ---- Containers ----
class Bag {
    int before = -99, v[3] = {4, 5, 6}, after = -99;
public:
    int size() const { return 3 + (before - after); }
    int &operator[](int i) noexcept { return v[i]; }
    int *begin() { return v; }
    int *end() { return v + 3; }
};
class Block {
    std::vector<double> v{1, 2};
public:
    const double *data() const { return v.data(); }
    std::size_t size() const { return v.size(); }
    double operator[](std::size_t i) const { return v[i]; }
};
class Sparse {
    std::map<int, int> cells;
public:
    int &operator[](int key) { return cells[key]; }
    std::size_t size() const { return cells.size(); }
    auto begin() { return cells.begin(); }
    auto end() { return cells.end(); }
};
class FlatMap {
    std::vector<std::pair<int, int>> cells;
public:
    int &operator[](int key) { return cells.emplace_back(key, 0).second; }
    auto begin() { return cells.begin(); }
    auto end() { return cells.end(); }
};
class Table {
    int values[1] = {5};
public:
    const int *begin() const { return values; }
    const int *end() const { return values + 1; }
    bool contains(const char *key) const { return std::string(key) == "a"; }
};
struct Vec3 {
    float v[3] = {1, 2, 3};
    float &operator[](int i) { return v[i]; }
    Vec3 operator+(const Vec3 &) const { return *this; }
};
struct Row {
    int first;
    Row(int first = 4) : first(first) {}
    int size() const { return 3; }
    int operator[](int i) const { return first + i; }
};
struct LongRow : Row {};
struct Anything { template <class K> int operator[](K) const { return 1; } };
struct Rows {
    Row one, many[1];
    Row &reference() { return one; }
};
struct Session { void begin() {} void end() {} };

struct Slice {
    const char *text = "abc";
    const char *begin() const { return text; }
    const char *end() const { return text + 3; }
};
struct Decays { float v[3] = {1, 2, 3}; operator float *() { return v; } };
inline std::set<long double> close_together() { return {1.0L, 1.0L + 1e-18L}; }
inline int first_of(const std::vector<int> &v) { return v[0]; }

// ---- Conversions and comparison ----
struct Text { operator std::string() const { return "a"; } };
struct Count { int n; operator int() const { return n; } };
struct Half { float n; operator float() const { return n; } };
struct Value { long n; template <class T> operator T() const { return T(n); } };
struct Slot { Bag *bag = nullptr; operator Bag *() const { return bag; } };
inline Count *no_count() { static Count zero{0}; return &zero; }
struct Name {
    std::string text;
    Name(const char *s) : text(s) {}
    bool operator==(const Name &o) const { return text == o.text; }
};
struct Word {
    bool operator==(const char *o) const { return std::string(o) == "w"; }
    int operator+(const char *o) const { return std::string(o).size(); }
};
struct Link { bool operator==(const Bag *o) const { return !o; } };
struct Differs { int n; bool operator!=(const Differs &o) const { return n != o.n; } };
struct Unlike { int n; template <class T> bool operator!=(const T &o) const { return n != o.n; } };
struct Picky { int n; template <class T> auto operator==(const T &o) const -> decltype(n == o.m) { return n == o.m; } };
struct Generic { int n; template <class T> bool operator==(const T &) const { return true; } };
struct Named { int tag = 1; virtual ~Named() = default; };
inline std::unique_ptr<Named> unnamed() { struct Local : Named {}; return std::make_unique<Local>(); }
struct Sized { int extent = 2; };
struct Atom : Named, Sized { Sized *sized() { return this; } };

// ---- Iterators that hold their element ----
struct Point { int x = 0; };
struct Entry { int id; Point at; };
template <class Element, class State, bool Fresh> struct Walk {
    State state;
    Element &operator*() const { return *state; }
    Walk &operator++() {
        if (Fresh) state = State(new Entry{*state});
        if (++state->id > 3) state.reset();
        return *this;
    }
    bool operator!=(const Walk &o) const { return state != o.state; }
};
template <class It> struct Folder {
    It begin() const { return It{{decltype(It::state)(new Entry{1, {}})}}; }
    It end() const { return {}; }
};
struct Tagged : Walk<const Entry, std::shared_ptr<Entry>, false> {
    using iterator_category = std::input_iterator_tag;
    using value_type = Entry;
    using difference_type = long;
    using pointer = const Entry *;
    using reference = const Entry &;
};
using Overwriting = Folder<Walk<Entry, std::shared_ptr<Entry>, false>>;
using Replacing = Folder<Walk<Entry, std::shared_ptr<Entry>, true>>;
using SoleOwning = Folder<Walk<Entry, std::unique_ptr<Entry>, true>>;
using Input = Folder<Tagged>;
struct Reader {
    Entry current{};
    struct It {
        Reader *reader;
        Entry &operator*() const { return reader->current; }
        void operator++() { if (++reader->current.id > 3) reader = nullptr; }
        bool operator!=(const It &o) const { return reader != o.reader; }
    };
    It begin() { current.id = 1; return {this}; }
    It end() { return {}; }
};
struct Tree {
    Entry nodes[2] = {{1, {}}, {2, {}}};
    struct It {
        std::vector<Entry *> stack;
        Entry &operator*() const { return *stack.back(); }
        void operator++() { stack.pop_back(); }
        bool operator!=(const It &o) const { return stack != o.stack; }
    };
    It begin() { return {{nodes + 1, nodes}}; }
    It end() { return {}; }
};

// ---- Writes ----
struct Scene {
    std::array<int, 2> extent{};
    std::vector<Point> points{Point{}};
    std::optional<Point> origin = Point{};
    std::map<int, std::vector<int>> groups{{1, {2}}};
    std::set<int> tags{1};
    auto &edit_extent() { return extent; }
    auto &edit_points() { return points; }
    auto &edit_origin() { return origin; }
    auto &edit_groups() { return groups; }
    auto &edit_tags() { return tags; }
    const auto &read_points() const { return points; }
};
inline void bump(std::array<int, 2> &extent, int by) { extent[0] += by; }
struct Output {
    Output(std::vector<int> &v) : v(&v) {}
    Output(std::string *s) : s(s) {}
    void push(int x) const { if (v) v->push_back(x); else s->push_back('0' + x); }
private:
    std::vector<int> *v = nullptr;
    std::string *s = nullptr;
};
inline void push_both(std::vector<int> &a, std::vector<int> &b) { a.push_back(1); b.push_back(2); }
inline void produce(const Output &o) { o.push(1); o.push(2); }
inline void produce_each(Output o, std::vector<Output> more) { o.push(3); more[0].push(4); }

// ---- Overloads and arrays ----
inline double keep(float v) { return v; }
inline double keep(long double v) { return v; }
inline double keep_real(std::complex<float> v) { return v.real(); }
inline double keep_real(std::complex<long double> v) { return v.real(); }
inline double keep_last(const std::vector<float> &v) { return v.back(); }
inline double keep_last(const std::vector<double> &v) { return v.back(); }
inline int pick(bool) { return 0; }
inline int pick(long) { return 1; }
struct Job {
    int id;
    int code() const { return id; }
    static int code(int other) { return -other; }
    int scale(int k) { return id * k; }
    static int scale(const Job &j, int k) { return -j.id * k; }
};
struct Tag { long mark = 11; };
struct Parcel : Tag { long weight = 500; };
struct Label : Tag {};
inline long marks_in(const Tag *tags, int n) { long s = 0; while (n--) s += tags[n].mark; return s; }
inline long marks_to(const Tag *first, const Tag *last) { return marks_in(first, last - first); }
inline long mark_of(const Tag *tag) { return tag->mark; }
struct Particle { float position[3]; int id; };
struct Swarm { Particle members[2]; };
inline float height(const Particle *p, int i) { return p[i].position[2]; }

template <class T> struct Cell { T value; };
template <class T> bool operator==(const Cell<T> &a, const Cell<T> &b) { return a.value == b.value; }
inline Cell<int> cell_of(int value) { return {value}; }
struct Tally {
    std::shared_ptr<std::vector<int>> marks = std::make_shared<std::vector<int>>(1);
    std::shared_ptr<std::vector<int>> shared() { return marks; }
    std::shared_ptr<const std::vector<int>> read() { return marks; }
    std::shared_ptr<std::vector<int>> fresh() { return std::make_shared<std::vector<int>>(1); }
};
