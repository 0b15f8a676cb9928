// `standard<T>()`: the FerruleStandard of a standard-library type.
//
// Types are told apart by their members, so that no header is parsed that the library does not use.
#ifndef FERRULE_STANDARD_HPP
#define FERRULE_STANDARD_HPP

#include "module.hpp"
#include "standard_abi.h"
#include "standard_containers.hpp"
#include "standard_owners.hpp"
#include "standard_values.hpp"

namespace ferrule {
namespace detail {

template <class T> using IsText = typename T::traits_type;
template <class T> using IsPath = decltype(T::preferred_separator);
template <class T> using IsKeyed = typename T::key_type;
template <class T> using IsRange = typename T::iterator;
template <class T> using IsTuple = decltype(std::tuple_size<T>::value);
template <class T> using IsOptional = decltype(std::declval<T &>().has_value());
template <class T> using IsVariant = decltype(std::declval<T &>().valueless_by_exception());
template <class T> using IsComplex = decltype(std::declval<T &>().imag());
template <class T> using IsTimed = typename T::period;
template <class T> using IsUnique = typename T::deleter_type;
template <class T> using IsShared = typename T::weak_type;

template <class T> void move_assign(FerruleValue *values, int) {
    at<T>(values[0]) = static_cast<T &&>(at<T>(values[1]));
}

// For what has a const member, which assignment refuses.
template <class T> void reconstruct(FerruleValue *values, int) noexcept {
    at<T>(values[0]).~T();
    ::new (values[0].as_pointer) T(detail::expiring(at<T>(values[1])));
}

template <class T> constexpr void describe(FerruleStandard &result) {
    if constexpr (valid<IsText, T>) describe_text<T>(result);
    else if constexpr (valid<IsPath, T>) describe_path<T>(result);
    else if constexpr (valid<IsKeyed, T>) describe_keyed<T>(result);
    else if constexpr (valid<HasAllocator, T>) describe_sequence<T>(result);
    else if constexpr (valid<IsRange, T> && valid<IsTuple, T>) describe_fixed<T>(result);
    else if constexpr (valid<IsRange, T>) describe_span<T>(result);
    else if constexpr (valid<IsTuple, T>) Tuple<T>::describe(result);
    else if constexpr (valid<IsOptional, T>) describe_optional<T>(result);
    else if constexpr (valid<IsVariant, T>) Variant<T>::describe(result);
    else if constexpr (valid<IsComplex, T>) result.shape = FERRULE_COMPLEX_NUMBER;
    else if constexpr (valid<IsTimed, T>) describe_timed<T>(result);
    else if constexpr (valid<IsUnique, T>) Unique<T>::describe(result);
    else if constexpr (valid<IsShared, T>) Shared<T>::describe(result);
    else if constexpr (std::is_empty_v<T> || std::is_null_pointer_v<T>)
        result.shape = FERRULE_MONOSTATE;
    else Callable<T>::describe(result);
}

// A type that is destroyed and assigned just as T is, and that other types share.
template <class T, bool = valid<IsShared, T>> struct Alike {
    using Type = T;
};
template <class T> struct Alike<T, true> {
    using Type = typename Shared<T>::Share;
};

// What is the same for every shape.
template <class T> constexpr FerruleStandard describe_value() {
    FerruleStandard result{};
    result.size = sizeof(T);
    result.alignment = alignof(T);
    result.extent = -1;
    result.guard = guard;
    if constexpr (!std::is_trivially_destructible_v<T>) result.destruct = detail::destruct<T>;
    if constexpr (std::is_move_assignable_v<T>) result.assign = detail::move_assign<T>;
    else if constexpr (std::is_nothrow_move_constructible_v<T>)
        result.assign = detail::reconstruct<T>;
    return result;
}

} // namespace detail

template <class Qualified> constexpr FerruleStandard standard() {
    using T = std::remove_cv_t<Qualified>;
    FerruleStandard result = detail::describe_value<typename detail::Alike<T>::Type>();
    detail::describe<T>(result);
    return result;
}

} // namespace ferrule

#endif
