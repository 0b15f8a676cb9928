#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

struct Point { int x; };
template <class T> struct Number { T n; };
template <class T> bool operator==(long left, const Number<T> &right) { return left == right.n; }
template <class T> bool operator<(long left, const Number<T> &right) { return left < right.n; }
template <class T, class U> T operator-(const Number<T> &a, const Number<U> &b) { return a.n - b.n; }

template <class T> struct Maybe { T n; operator bool() const { return true; } };
template <class T> bool operator==(T left, const Maybe<T> &right) { return left == right.n; }
template <class T> bool operator<(T left, const Maybe<T> &right) { return left < right.n; }

namespace constrained {
struct In { int n; using is_in = void; };
struct Out { int n; };
template <class T, class = typename T::is_in> bool operator==(const T &a, const T &b) { return a.n == b.n; }
template <class T, class = typename T::is_in> T operator+(const T &a, int b) { return {a.n + b}; }
}

// The guess that `==` takes a `Pool` does not compile, and any integer converts to one.
struct Pool { Pool(long) {} };
template <class T, class P> struct Cell {
    T n;
    bool operator==(const P &other) const { return n == other; }
    template <class U> bool operator==(const U &other) const { return n == other; }
};
inline Cell<int, Pool> cell(int n) { return {n}; }

struct Plain { template <class T> int operator+(T) const { return 1; } };
struct Fancy : Plain { template <class T> int operator+(T) const { return 2; } };

struct Node {
    template <class T> T value() const { return 4; }
};
struct value : Node { template <class T> explicit value(T) {} };

template <class T> T minus(T a, T b) { return a - b; }
template <class T> T seven(const Number<T> &, T a, T b, T c, T d, T e, T f) { return a + f; }

template <class T> int map(T n, std::function<int(int)> f) { return f(n); }
template <class T> double mean(T n, const std::vector<double> &all) { return all.empty() ? n : all[0]; }
template <class T> int mixed(T, char c, std::optional<int> o, Point p) { return c + o.value_or(0) + p.x; }
template <class T> std::unique_ptr<T> make() { return std::make_unique<T>(); }
template <class T> int look(const std::unique_ptr<T> &p) { return p->x; }
template <class T> int take(std::unique_ptr<T> p) { return p->x; }

template <class C> void grow(C &&all) { all.push_back({}); }
template <class C> void shift(C &&all) { for (auto &each : all) each.x++; }
template <class A, class B, class C> void shift_two(A &&, B &&one, C &&other) { shift(one), shift(other); }
template <class C> int count_alike(C &&one, C &&other) { return one.size() + other.size(); }
template <class... C> int count(C &&...all) { return (all.size() + ...); }

template <class T> const T &front(const std::vector<T> &all) { return all.front(); }
template <class T> int narrow(T, std::tuple<short, Point> pair) { return std::get<0>(pair); }
struct Boxed { std::vector<int> all; Boxed(int n) : all(1, n) {} };
template <class T> const int *inside(T, const Boxed &boxed) { return boxed.all.data(); }
struct Holder {
    const Boxed &boxed;
    template <class T> Holder(T, const Boxed &boxed) : boxed(boxed) {}
    int first() const { return boxed.all[0]; }
};
struct Level {
    std::vector<int> all;
    Level(int n) : all(1, n) {}
    template <class T> const Level &other(T, const Level &level) const { return level; }
    int first() const { return all[0]; }
};
struct Any { int n; template <class T> Any(T n) : n(n) {} };
template <class T> Point from_any(T, const Any &any) { return {any.n}; }

struct Digits {
    std::vector<int> all;
    Digits(double) : all(1, -1) {}
    explicit Digits(bool) : all(1, -2) {}
    template <class T> Digits(T n) : all(1, int(n)) {}
    template <class T> Digits(const Number<T> &number) : all(1, number.n) {}
};
struct Reader {
    const Digits &digits;
    template <class T> Reader(T, const Digits &digits) : digits(digits) {}
    int first() const { return digits.all[0]; }
};
template <class T> Reader reader(T, const Digits &digits) { return {0, digits}; }
template <class T> struct Column {};
template <class T> Reader operator==(const Column<T> &, const Digits &digits) { return {0, digits}; }
template <class T> const Digits &same(T, const Digits &digits) { return digits; }

template <class Tag> struct Exact { int n; Exact(int n) : n(n) {} };
template <class Tag> struct Lax { int n; template <class T> Lax(T n) : n(n) {} };
template <class T> Point from_exact(T, const Exact<int> &exact) { return {exact.n}; }
template <class T> Point from_loose(T, const Lax<int> &lax) { return {lax.n}; }

struct Run { const int *end; template <class C> Run(const C &all) : end(all.data() + all.size()) {} };
struct Window { const Run &run; int last() const { return run.end[-1]; } };
template <class T> Window window(T, const Run &run) { return {run}; }

struct Score {
    int n = 1;
    template <class T, class = decltype(int{} == T{})> bool operator==(T other) const { return n == other; }
};
struct Word {};
template <class T> bool operator==(const Word &, const T &text) { return *text == 'a'; }
struct Strict {
    template <class T> bool operator==(const T &) const { static_assert(sizeof(T) == 8, "too narrow"); return true; }
};
