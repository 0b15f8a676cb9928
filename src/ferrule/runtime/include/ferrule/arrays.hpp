// What the expressions of an Array rule are compiled with.
#ifndef FERRULE_ARRAYS_HPP
#define FERRULE_ARRAYS_HPP

#include <initializer_list>
#include <string_view>

#include "array_abi.h"
#include "module.hpp"

// The value of an expression that is the same for every object, and otherwise -1.
#define FERRULE_FORESEEN(value)                                                                 \
    [&] {                                                                                       \
        constexpr long long ferrule_known = __builtin_constant_p(value) ? (long long)value : -1; \
        return ferrule_known;                                                                   \
    }()

// A null pointer of the type that `data` has, which is not evaluated.
#define FERRULE_DATA_TYPE(data) (false ? ::ferrule::arrays::decayed(data) : nullptr)

namespace ferrule::arrays {

using Extent = __PTRDIFF_TYPE__;

// `shape` and `strides` in `make`. Past the last dimension they are 1.
struct Extents {
    const Extent *first;
    int count;

    Extent operator[](Extent index) const { return index >= 0 && index < count ? first[index] : 1; }
    FerruleSize size() const { return static_cast<FerruleSize>(count); }
    const Extent *data() const { return first; }
    const Extent *begin() const { return first; }
    const Extent *end() const { return first + count; }
};

// In place of the shape or the strides.
struct Unstated {};
inline Unstated unstated() { return {}; }

template <int Count> struct Listed {
    Extent at[Count + 1];
    const Extent *begin() const { return at; }
    const Extent *end() const { return at + Count; }
};

template <class... T> Listed<sizeof...(T)> listed(T... each) {
    return {{static_cast<Extent>(each)...}};
}

inline int fill(Extent *, Unstated) { return -1; }

template <class Range> int fill(Extent *extents, const Range &range) {
    int count = 0;
    for (auto each : range) {
        if (count == FERRULE_MAX_RANK)
            detail::throw_as<std::length_error>("an array has at most 64 dimensions");
        extents[count++] = static_cast<Extent>(each);
    }
    return count;
}

template <class T> using Complex = decltype(std::declval<T &>().imag(std::declval<T &>().real()));

template <class T> constexpr std::string_view name_of() {
    if constexpr (std::is_enum_v<T>) {
        return name_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return "bool";
    } else if constexpr (std::is_integral_v<T>) {
        const std::string_view name = sizeof(T) == 1   ? "uint8"
                                      : sizeof(T) == 2 ? "uint16"
                                      : sizeof(T) == 4 ? "uint32"
                                      : sizeof(T) == 8 ? "uint64"
                                                       : "u";
        return name.substr(std::is_signed_v<T>);
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? "float32" : sizeof(T) == 8 ? "float64" : "longdouble";
    } else if constexpr (detail::valid<Complex, T>) {
        if (!std::is_floating_point_v<decltype(std::declval<T &>().real())>) return "";
        return sizeof(T) == 8 ? "complex64" : sizeof(T) == 16 ? "complex128" : "clongdouble";
    } else {
        return "";
    }
}

template <class T> T *decayed(T *data) { return data; }
template <class T> constexpr std::string_view item_name(T *) { return name_of<std::remove_cv_t<T>>(); }
template <class T> bool is_const(T *) { return std::is_const_v<T>; }

inline FerruleItems &items(void *address) { return *static_cast<FerruleItems *>(address); }

inline void set_dtype(FerruleItems &out, std::string_view name) {
    out.dtype[name.copy(out.dtype, sizeof out.dtype - 1)] = 0;
}
inline void set_dtype(FerruleItems &out, const char *name) {
    set_dtype(out, std::string_view(name ? name : ""));
}
inline void set_dtype(FerruleItems &out, char code) { set_dtype(out, std::string_view(&code, 1)); }

template <class Self, class T, class Name, class Shape, class Strides>
void describe(void *address, Self *, T *data, const Name &dtype, const Shape &shape,
              const Strides &strides) {
    FerruleItems &out = items(address);
    out.data = const_cast<void *>(static_cast<const volatile void *>(data));
    out.rank = arrays::fill(out.shape, shape);
    out.stride_count = arrays::fill(out.strides, strides);
    out.is_const = std::is_const_v<T>;
    out.has_destructor = !std::is_trivially_destructible_v<Self>;
    out.destructs_quietly = std::is_nothrow_destructible_v<Self>;
    arrays::set_dtype(out, dtype);
}

// The names that `make` sees.
template <class T> T *data(void *address, T *) { return static_cast<T *>(items(address).data); }
inline Extents shape(void *address) { return {items(address).shape, items(address).rank}; }
inline Extents strides(void *address) { return {items(address).strides, items(address).rank}; }
inline std::string_view dtype(void *address) { return items(address).dtype; }

} // namespace ferrule::arrays

#endif
