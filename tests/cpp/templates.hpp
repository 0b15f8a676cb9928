#pragma once
#include <functional>
#include <memory>
#include <ostream>
#include <stdexcept>

namespace geo {
struct Point { int x = 3; };
enum class Side { left, right };
struct Failure : std::runtime_error { using runtime_error::runtime_error; };
struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
};
inline double area_of(const Shape &shape) { return shape.area(); }

template <class T, int N = 2> struct Box {
    T items[N]{};
    Box() = default;
    Box(T first) { items[0] = first; }
    T first() const { return items[0]; }
    int size() const { return N; }
    const T *begin() const { return items; }
    const T *end() const { return items + N; }
    template <class U> U as() const { return U(items[0]); }
    template <class U, class V> U plus(V more, int times = 1) const { return U(items[0] + more * times); }
    Box<T, N + 1> grown() const { return {items[0]}; }
    void broken() { T::no_such_member(); }
    template <class U> Box &operator+=(U more) { return items[0] += more, *this; }
};
template <class T, int N, class U> Box<T, N> operator*(U factor, const Box<T, N> &box) {
    return {T(factor * box.first())};
}
template <class T> using Triple = Box<T, 3>;
inline double open(const Box<double> &box) { return box.first(); }

template <class T> struct Square : Shape {
    T side;
    explicit Square(T side) : side(side) {}
    double area() const override { return side * side; }
};

template <class T> T twice(T value) { return value + value; }
template <class T> int width(const T &) { return sizeof(T); }
template <class T> T total(const T *values, int count) { return count ? *values + total(values + 1, count - 1) : 0; }
template <class C> void extend(C &values) { values.push_back(1); }
template <Side S> bool is_left() { return S == Side::left; }
template <class T> void fail() { throw Failure("on demand"); }

inline int kind(const char *) { return 1; }
template <class T> int kind(const T &) { return 2; }

// A sum that is only computed when it is converted, and a view that writes through.
template <class V> struct Sum {
    const V &left, &right;
    V eval() const { return {left.x + right.x}; }
    operator V() const { return eval(); }
};
template <class V> struct View {
    V &whole;
    void set(int x) { whole.x = x; }
};
template <class T> struct Vec {
    T x;
    template <class V> Sum<Vec> operator+(const V &other) const { return {*this, other}; }
    View<Vec> view() { return {*this}; }
};

// Only a specialisation defines it.
template <int N, class T> struct Tuple;
template <class T> struct Tuple<1, T> {
    T x;
    template <class U> bool operator==(const Tuple<1, U> &other) const { return x == other.x; }
    template <class U> static U zero() { return U(); }
    template <class U> T plus(U more) const { return x + more; }
};
template <class T> T operator*(const Tuple<1, T> &tuple, T factor) { return tuple.x * factor; }
template <class Stream, class T> Stream &operator<<(Stream &out, const Tuple<1, T> &tuple) {
    return out << '(' << tuple.x << ')';
}
template <class T> Tuple<1, T> single(T x) { return {x}; }

template <class T> struct Tag { T value; };
template <class T> struct Subtag : Tag<T> {};
template <class A, class B> struct Pair { A left; B right; };
template <class T> struct Shelf {
    Tag<T> tags[2]{};
    Tag<T> *begin() { return tags; }
    Tag<T> *end() { return tags + 2; }
    Tag<T> &operator[](int index) { return tags[index]; }
    void visit(std::function<void(Tag<T *> *)> each) { each(nullptr); }
    int pick(double) { return 1; }
    Tag<T **> pick(int) { return {}; }
    Tag<T> letter(char each) { return {each}; }
    T weigh(Pair<T, T> pair) { return pair.right; }
    T weigh(const char *) { return 0; }
    T read(const Tag<T> &tag) { return tag.value; }
    Pair<T, char> labelled{};
};
template <class T> struct Bit { T &word; void operator=(bool is_set) { word = is_set; } };
template <class T> struct Bits { T word{}; Bit<T> operator[](int) { return {word}; } };
template <template <class> class Outer, class T> int size_of() { return sizeof(Outer<T>); }

template <class T> struct Found {
    const T *pointer;
    operator T() const { return *pointer; }
    bool ok() const { return pointer; }
};
template <class T> Found<T> find(const T &) { return {nullptr}; }

struct Small { Small(unsigned char value) : value(value) {} int value; };
template <class T> int scaled(T by, Small small) { return by * small.value; }
struct Slots {
    int slot = 0;
    int *begin() { return &slot; }
    int *end() { return &slot + 1; }
    bool operator==(int other) const { return slot == other; }
    template <class T> bool operator==(const Tag<T> &) const { return false; }
    template <class Key> int &operator[](Key key) { return begin()[key]; }
};

struct Token { std::unique_ptr<int> id = std::make_unique<int>(5); };
struct Fixed { Fixed() = default; Fixed(Fixed &&) = delete; };
template <class T> int spend(T token, const Point *) { return *token.id; }
template <class T> int by_value(T) { return sizeof(T); }

template <class T> struct Refusal : std::runtime_error {
    T code;
    explicit Refusal(T code) : runtime_error("refused"), code(code) {}
};
template <class T> void refuse(T code) { throw Refusal<T>(code); }
}
