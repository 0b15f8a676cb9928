#pragma once
#include <map>
#include <string>
#include <variant>
#include <vector>

template <class T> struct Number { T n; Number(T n) : n(n) {} };
struct Loose { Loose(double) {} };
template <class T> struct Picker {
    std::string pick(Number<T>) { return "Number"; }
    std::string pick(Loose) { return "Loose"; }
    std::string open(Number<T>) { return "overload"; }
    template <class U> std::string open(U) { return "template"; }
    T sum(const std::vector<Number<T>> &all) { return all[0].n + all[1].n; }
    std::variant<std::string, Number<T>> either;
};

struct Base { int n = 3; };
template <class T> struct Derived : Base { T _own = 7; static inline int count = 1; };
template <class T> Derived<T> derived(T) { return {}; }
template <class T> int count_of(T) { return Derived<T>::count; }
inline std::string many(std::vector<Base *>) { return "Base"; }
inline std::string many(std::vector<void *>) { return "void"; }
inline int keyed(std::map<int, Base *> all) { return all[0]->n; }
inline int keyed(std::string) { return -1; }
inline int first(const std::vector<Base *> &all) { return all[0]->n; }

template <class T> struct Arrow { Base base; Base *operator->() { return &base; } };
template <class T> Arrow<T> arrow(T) { return {}; }
template <class T> struct Cell { T n = 5, _own = 6; T twice() const { return 2 * n; } };
template <class T> struct Holder { Cell<T> cell; Cell<T> *operator->() { return &cell; } };
template <class T> Holder<T> holder(T) { return {}; }
template <class T> struct Outer { Holder<T> holder; Holder<T> *operator->() { return &holder; } };

template <class T> struct Wrapped { int n; Wrapped(Base base) : n(base.n) {} };
template <class T> struct Maybe { Maybe(std::nullptr_t) {} };
template <class T> struct Taker {
    int take(std::vector<Wrapped<T>> all) { return all[0].n; }
    int take(Maybe<T>) { return 0; }
};

template <class T> struct Options { enum class Kind { plain, fancy }; };
template <class T> typename Options<T>::Kind kind(T) { return Options<T>::Kind::fancy; }
