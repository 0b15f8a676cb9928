// How C++ values travel in a FerruleValue.
#ifndef FERRULE_VALUES_HPP
#define FERRULE_VALUES_HPP

#include <new>
#include <type_traits>
#include <utility>

#include "module.h"

namespace ferrule {

// Ignores qualifiers and an overloaded `operator&`.
template <class T> inline void *address(T &&object) noexcept {
    if constexpr (std::is_function_v<std::remove_reference_t<T>>)
        return reinterpret_cast<void *>(&object);
    else return const_cast<void *>(static_cast<const volatile void *>(__builtin_addressof(object)));
}

// The argument for a by-value parameter: Python's object is copied if it can be, else moved from.
template <class T> constexpr decltype(auto) pass(T &object) noexcept {
    if constexpr (std::is_convertible_v<const T &, T>) return static_cast<const T &>(object);
    else if constexpr (!std::is_convertible_v<T &&, T> && std::is_convertible_v<T &, T>)
        return static_cast<T &>(object);
    else return static_cast<T &&>(object);
}

namespace detail {

template <class, template <class> class Expression, class T> inline constexpr bool detect = false;
template <template <class> class Expression, class T>
inline constexpr bool detect<std::void_t<Expression<T>>, Expression, T> = true;

// Whether `Expression<T>` is well formed.
template <template <class> class Expression, class T>
inline constexpr bool valid = detect<void, Expression, T>;

template <class T> inline T &at(const FerruleValue &value) noexcept {
    return *static_cast<T *>(value.as_pointer);
}

// An object that is about to die, as the source of a construction. Some types delete their move
// constructor and can still be copied.
template <class T> constexpr decltype(auto) expiring(T &object) noexcept {
    if constexpr (std::is_move_constructible_v<T>) return static_cast<T &&>(object);
    else return static_cast<const T &>(object);
}

enum class Travel { reference, pointer, integer, floating, address };

template <class T> constexpr Travel travel_of() {
    using Plain = std::remove_cv_t<T>;
    if constexpr (std::is_reference_v<T>) return Travel::reference;
    else if constexpr (std::is_pointer_v<T>) return Travel::pointer;
    else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
        return sizeof(T) <= sizeof(long long) ? Travel::integer : Travel::address;
    else if constexpr (std::is_same_v<Plain, float> || std::is_same_v<Plain, double>)
        return Travel::floating;
    else return Travel::address;
}

template <class T> inline constexpr Travel travel = travel_of<T>();

// A parameter of type T. What travels by address stays where it is.
template <class T> inline FerruleValue pack(std::remove_reference_t<T> &source) noexcept {
    FerruleValue value;
    if constexpr (travel<T> == Travel::pointer) value.as_pointer = (void *)source;
    else if constexpr (travel<T> == Travel::integer) value.as_int = static_cast<long long>(source);
    else if constexpr (travel<T> == Travel::floating) value.as_double = source;
    else value.as_pointer = ::ferrule::address(source);
    return value;
}

// The reverse, for what does not travel by address.
template <class T> inline T unpack(const FerruleValue &value) noexcept {
    if constexpr (travel<T> == Travel::reference)
        return static_cast<T>(*(std::remove_reference_t<T> *)value.as_pointer);
    else if constexpr (travel<T> == Travel::pointer) return (T)value.as_pointer;
    else if constexpr (travel<T> == Travel::integer) return static_cast<T>(value.as_int);
    else return static_cast<T>(value.as_double);
}

} // namespace detail
} // namespace ferrule

#endif
