// Strings, paths and containers.
#ifndef FERRULE_STANDARD_CONTAINERS_HPP
#define FERRULE_STANDARD_CONTAINERS_HPP

#include <initializer_list>

#include "classes.hpp"
#include "standard_abi.h"

namespace ferrule::detail {

template <class T> using HasAllocator = typename T::allocator_type;
template <class T> using HasData = decltype(*std::declval<T &>().data());
template <class T> using HasExtent = decltype(T::extent);
template <class T> using HasMapped = typename T::mapped_type;
template <class T> using HasReserve = decltype(std::declval<T &>().reserve(0));
template <class T>
using OrdersByPointer = std::enable_if_t<std::is_pointer_v<typename T::key_compare>>;
template <class T> using HashesByPointer = std::enable_if_t<std::is_pointer_v<typename T::hasher>>;

template <class T>
inline constexpr bool movable = std::is_move_constructible_v<T> || std::is_copy_constructible_v<T>;

template <class T, class Element> void make_from_run(FerruleValue *values, int) {
    ::new (values[0].as_pointer) T(static_cast<Element *>(values[1].as_pointer), values[2].as_uint);
}

template <class T> FerruleSize view_run(void *object, void **data) {
    T &run = *static_cast<T *>(object);
    *data = (void *)run.data();
    return run.size();
}

template <class T> FerruleSize view_count(void *object, void **) {
    return static_cast<T *>(object)->size();
}

template <class T> int visit_each(void *object, FerruleVisit visit, void *context) {
    for (auto &&element : *static_cast<T *>(object)) {
        int stop;
        if constexpr (valid<HasMapped, T>) {
            stop = visit(context, ::ferrule::address(element.first),
                         ::ferrule::address(element.second));
        } else if constexpr (std::is_same_v<typename T::value_type, bool>) {
            bool bit = element; // vector<bool> has no element to point to
            stop = visit(context, &bit, nullptr);
        } else {
            stop = visit(context, ::ferrule::address(element), nullptr);
        }
        if (stop) return stop;
    }
    return 0;
}

// ---- Text ----

template <class T> constexpr void describe_text(FerruleStandard &result) {
    result.shape = valid<HasAllocator, T> ? FERRULE_TEXT : FERRULE_TEXT_VIEW;
    result.make = make_from_run<T, const typename T::value_type>;
    result.view = view_run<T>;
}

template <class T> void make_path(FerruleValue *values, int) {
    const auto *text = static_cast<const typename T::value_type *>(values[1].as_pointer);
    ::new (values[0].as_pointer) T(typename T::string_type(text, values[2].as_uint));
}

template <class T> FerruleSize view_path(void *object, void **data) {
    return view_run<const typename T::string_type>(
        ::ferrule::address(static_cast<T *>(object)->native()), data);
}

template <class T> constexpr void describe_path(FerruleStandard &result) {
    result.shape = FERRULE_PATH;
    result.make = make_path<T>;
    result.view = view_path<T>;
}

// ---- Sequences ----

template <class T> void make_bulk(FerruleValue *values, int) {
    if (const auto *first = static_cast<const typename T::value_type *>(values[1].as_pointer))
        ::new (values[0].as_pointer) T(first, first + values[2].as_uint);
    else ::new (values[0].as_pointer) T(static_cast<FerruleSize>(values[2].as_uint));
}

template <class T> void make_with_room(FerruleValue *values, int) {
    T empty;
    empty.reserve(values[2].as_uint);
    ::new (values[0].as_pointer) T(static_cast<T &&>(empty));
}

template <class T> void append(FerruleValue *values, int) {
    at<T>(values[0]).emplace_back(detail::expiring(at<typename T::value_type>(values[1])));
}

template <class T> constexpr void describe_sequence(FerruleStandard &result) {
    using Element = typename T::value_type;
    result.shape = FERRULE_SEQUENCE;
    if constexpr (valid<HasData, T>) {
        result.flags = FERRULE_CONTIGUOUS;
        result.view = view_run<T>;
    } else {
        result.view = view_count<T>;
        result.each = visit_each<T>;
    }
    if constexpr (!std::is_default_constructible_v<typename T::allocator_type>) {
        return;
    } else if constexpr (valid<HasData, T> && std::is_scalar_v<Element>) {
        result.flags |= FERRULE_BULK;
        result.make = make_bulk<T>;
    } else if constexpr (movable<Element>) {
        if constexpr (valid<HasReserve, T>) result.make = make_with_room<T>;
        else result.make = construct<T>;
        result.insert = append<T>;
    }
}

template <class T> constexpr void describe_fixed(FerruleStandard &result) {
    result.shape = FERRULE_FIXED;
    result.flags = FERRULE_CONTIGUOUS;
    result.extent = std::tuple_size<T>::value;
    result.view = view_run<T>;
}

// Its constructor is private, and the Itanium ABI's libraries all lay it out like this.
struct ListLayout {
    void *first;
    FerruleSize count;
};

inline void make_initializer_list(FerruleValue *values, int) {
    const ListLayout list{values[1].as_pointer, static_cast<FerruleSize>(values[2].as_uint)};
    __builtin_memcpy(values[0].as_pointer, &list, sizeof list);
}

template <class T> FerruleSize view_initializer_list(void *object, void **data) {
    *data = (void *)static_cast<T *>(object)->begin();
    return static_cast<T *>(object)->size();
}

template <class T> constexpr void describe_span(FerruleStandard &result) {
    result.shape = FERRULE_SPAN;
    result.flags = FERRULE_CONTIGUOUS;
    if constexpr (valid<HasExtent, T>) {
        if (std::is_const_v<typename T::element_type>) result.flags |= FERRULE_CONST_ELEMENTS;
        result.extent = static_cast<long long>(T::extent);
        result.make = make_from_run<T, typename T::element_type>;
        result.view = view_run<T>;
    } else {
        static_assert(sizeof(T) == sizeof(ListLayout));
        result.flags |= FERRULE_CONST_ELEMENTS;
        result.make = make_initializer_list;
        result.view = view_initializer_list<T>;
    }
}

// ---- Sets and maps ----

template <class T> void insert_keyed(FerruleValue *values, int) {
    auto &key = at<std::remove_cv_t<typename T::key_type>>(values[1]);
    if constexpr (valid<HasMapped, T>) {
        auto &mapped = at<std::remove_cv_t<typename T::mapped_type>>(values[2]);
        at<T>(values[0]).emplace(detail::expiring(key), detail::expiring(mapped));
    } else {
        at<T>(values[0]).emplace(detail::expiring(key));
    }
}

template <class T> constexpr bool can_fill_keyed() {
    // A default-constructed function pointer would be null.
    if constexpr (valid<OrdersByPointer, T> || valid<HashesByPointer, T>) return false;
    else if constexpr (!std::is_default_constructible_v<T> || !movable<typename T::key_type>)
        return false;
    else if constexpr (valid<HasMapped, T>) return movable<typename T::mapped_type>;
    else return true;
}

template <class T> constexpr void describe_keyed(FerruleStandard &result) {
    result.shape = valid<HasMapped, T> ? FERRULE_MAP : FERRULE_SET;
    result.view = view_count<T>;
    result.each = visit_each<T>;
    if constexpr (can_fill_keyed<T>()) {
        result.make = construct<T>;
        result.insert = insert_keyed<T>;
    }
}

} // namespace ferrule::detail

#endif
