#pragma once
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <ostream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <typeinfo>
#include <utility>
#include <vector>

// ---- Namespaces and members ----

namespace outer::inner { inline int depth() { return 2; } }
namespace outer {
namespace old { inline int version() { return 1; } }
inline namespace current { inline int version() { return 2; } }
namespace alias = inner;
constexpr double ratio = 1.5;

class Account {
    static constexpr int kOpening = 20;
    int balance_;
public:
    enum class Kind { cash, credit };
    enum Limit { low = 1, high = 9 };
    struct Entry { int amount; Kind kind; };
    static constexpr int digits = 4;
    static inline int opened = 0;

    explicit Account(int balance = kOpening * 2) : balance_(balance) { ++opened; }
    Account(const std::string &text, int scale) : balance_(std::stoi(text) * scale) {}
    static int count() { return opened; }
    int balance() const { return balance_; }
    Account &deposit(int amount) & { balance_ += amount; return *this; }
    Entry last() const { return {balance_, Kind::credit}; }
    const Account &frozen() const { return *this; }
    std::string access() { return "mutable"; }
    std::string access() const { return "const"; }
    std::string take() const & { return "copied"; }
    std::string take() && { return "moved"; }
};
}

inline int serial() { static int last = 0; return ++last; }
inline int stamped(int value = serial()) { return value; }
inline std::string filled(unsigned count = -3 + 5u, const std::string &text = std::string(2, '-'), int = {}) {
    return std::to_string(count) + text;
}

// ---- Special members ----

class Only {
    Only() = default;
    ~Only() = default;
public:
    static Only &get() { static Only only; return only; }
    int calls = 0;
};
struct Fixed {
    explicit Fixed(int id) : id(id) {}
    Fixed(const Fixed &) = delete;
    int times(int factor) const { return id * factor; }
    int times(double) const = delete;
    const int id;
    std::mutex lock;
};
inline Fixed make_fixed(int id) { return Fixed(id); }
struct Ticket {
    explicit Ticket(int number) : number(new int(number)) {}
    bool valid() const { return number != nullptr; }
    int read() const { return *number; }
private:
    std::unique_ptr<int> number;
};
inline int redeem(Ticket ticket) { return ticket.read(); }
inline std::vector<Ticket> reissue(std::vector<Ticket> tickets) { return tickets; }
struct ClaimsToCopy { std::vector<std::unique_ptr<int>> items; int size() const { return int(items.size()); } };
inline ClaimsToCopy make_claimer() { ClaimsToCopy made; made.items.emplace_back(); return made; }
struct alignas(512) Page { virtual ~Page() = default; bool aligned() const { return std::uintptr_t(this) % 512 == 0; } };
struct Pooled {
    static inline int blocks = 0;
    static void *operator new(std::size_t size) { ++blocks; return std::malloc(size); }
    static void operator delete(void *block) { --blocks; std::free(block); }
    ~Pooled() {}
};
inline void discard(std::unique_ptr<Pooled>) {}
struct StackOnly { static void *operator new(std::size_t) = delete; std::string text = "here"; };
union Word { std::uint32_t whole; std::uint8_t bytes[4]; Word() : whole(0x01010101) {} };

// ---- Overloads ----

struct Slice {
    Slice(const char *text) : text(text) {}
    Slice(const std::string &text) : text(text) {}
    std::string text;
};
struct Metres { Metres(double value) : value(value) {} double value; };
struct Strict { explicit Strict(int) {} };
inline std::size_t length(Slice slice) { return slice.text.size(); }
inline double stretch(const Metres &metres) { return 2 * metres.value; }
inline void strict(Strict) {}
inline std::string pick(double) { return "double"; }
inline std::string pick(unsigned) { return "unsigned"; }
inline std::string pick(std::int64_t) { return "int64"; }
inline std::string pick(int) { return "int"; }
inline std::string pick(bool) { return "bool"; }
inline std::string pick(const Slice &) { return "slice"; }
inline std::string pick(outer::Account::Kind) { return "kind"; }
inline int throws_once(int) { serial(); throw std::invalid_argument("first"); }
inline int throws_once(double) { return 0; }

// ---- Inheritance ----

struct Shape { virtual ~Shape() = default; virtual int sides() const = 0; int id = 1; };
struct Named { virtual ~Named() = default; std::string name = "named"; std::string greet() const { return "I am " + name; } };
struct Square : Shape, Named { int sides() const override { return 4; } };
inline Named *as_named(Square &square) { return &square; }
inline std::string name_of(const Named *named) { return named->name; }
inline std::string nearest(const Shape &) { return "shape"; }
inline std::string nearest(const Square &) { return "square"; }
inline Shape *local_square() { struct Local : Square { int sides() const override { return 5; } }; static Local one; return &one; }

struct Top { virtual ~Top() = default; int top = 1; };
struct Left : virtual Top { int left = 2; };
struct Right : virtual Top { int right = 3; };
struct Bottom : Left, Right { int bottom = 4; };
inline Top &as_top(Right &right) { return right; }
inline int top_of(Top *top) { return top->top; }
struct First { int first = 1; };
struct Second { int second = 2; int get() const { return second; } };
struct Both : First, Second {};
class Sealed : Second { public: using Second::get; };
inline int second_of(Second second) { return second.second; }

// ---- Operators and iteration ----

struct Money {
    int cents;
    explicit Money(int cents) : cents(cents) {}
    Money operator+(const Money &other) const { return Money(cents + other.cents); }
    Money operator-() const { return Money(-cents); }
    Money &operator+=(const Money &other) { cents += other.cents; return *this; }
    bool operator==(const Money &other) const { return cents == other.cents; }
    int operator()(int a, int b) const { return cents + a + b; }
    explicit operator bool() const { return cents != 0; }
    operator double() const { return cents / 100.0; }
    friend bool operator<(const Money &a, const Money &b) { return a.cents < b.cents; }
    friend std::ostream &operator<<(std::ostream &out, const Money &money) { return out << money.cents << "c"; }
};
inline Money operator*(int factor, const Money &money) { return Money(factor * money.cents); }

struct Shelf {
    int &operator[](std::size_t index) { return numbers.at(index); }
    std::vector<First>::iterator begin() { return items.begin(); }
    std::vector<First>::iterator end() { return items.end(); }
    std::size_t size() const { return items.size(); }
private:
    std::vector<int> numbers{5, 6};
    std::vector<First> items{{1}, {2}};
};
struct Countdown {
    struct End {};
    struct Iterator {
        First current;
        const First &operator*() const { return current; }
        Iterator &operator++() { if (--current.first == 10) throw std::runtime_error("ten"); return *this; }
        bool operator!=(End) const { return current.first > 0; }
    };
    int from;
    Iterator begin() const { return {{from}}; }
    End end() const { return {}; }
};

// ---- Exceptions ----

struct Silent : std::exception {};
struct Custom : std::out_of_range { Custom() : std::out_of_range("custom") {} };
namespace outer { struct Alien {}; }
inline void fail(const std::string &how) {
    if (how == "runtime") throw std::runtime_error("caf\xc3\xa9 \xff");
    if (how == "invalid") throw std::invalid_argument(how);
    if (how == "domain") throw std::domain_error(how);
    if (how == "length") throw std::length_error(how);
    if (how == "custom") throw Custom();
    if (how == "overflow") throw std::overflow_error(how);
    if (how == "underflow") throw std::underflow_error(how);
    if (how == "memory") throw std::bad_alloc();
    if (how == "cast") throw std::bad_cast();
    if (how == "system") throw std::system_error(ENOENT, std::system_category(), "open");
    if (how == "silent") throw Silent();
    if (how == "literal") throw "literal";
    if (how == "string") throw how;
    if (how == "number") throw 42;
    throw outer::Alien();
}
constexpr int checked(int index) { assert(index >= 0 && "negative"); return index; }
struct Fragile { explicit Fragile(int value) { if (value < 0) throw std::invalid_argument("fragile"); } std::string text{"x"}; };
inline int through_pointer(int (*function)(int)) { return function(1) + 1; }

// ---- Templates ----

template <class T> struct Box {
    explicit Box(T value = T()) : value(value) {}
    T get() const { return value; }
    T halved() const { return value / 2; }
    template <class U> U as() const { return U(value); }
    Box<Box<T>> wrapped() const { return Box<Box<T>>(*this); }
    T value;
};
template <> struct Box<bool> { std::string special() const { return "special"; } };
using ShortBox = Box<short>;
inline Box<long> long_box() { return Box<long>(7); }
struct Counter : Box<unsigned> { void bump() { ++value; } };
template <class T> T twice(T value) { return value + value; }
template <class T, int N> struct Row { static constexpr int width = N; T cells[N]; };
