/* Lets generated code ask the compiler whether a declaration is what the parser took it for. */
#ifndef FERRULE_CHECKS_H
#define FERRULE_CHECKS_H

#ifdef __clang__
#define FERRULE_FORBID_TRUNCATION _Pragma("clang diagnostic error \"-Wconstant-conversion\"")
#else
#define FERRULE_FORBID_TRUNCATION _Pragma("GCC diagnostic error \"-Woverflow\"")
#endif

#ifdef __cplusplus

#include <type_traits>

#define FERRULE_CHECK(...) static_assert(__VA_ARGS__, "")
#define FERRULE_SAME(...) ::ferrule::same<__VA_ARGS__>

namespace ferrule {

/* As in C, the outermost qualifiers do not count, and an unknown bound agrees with any. */
template <class Real, class Believed>
inline constexpr bool same = std::is_same_v<const volatile Real, const volatile Believed>;
template <class Real, class Believed>
inline constexpr bool same<Real, Believed[]> =
    std::is_array_v<Real> && same<std::remove_extent_t<Real>, Believed>;

template <class Real, class Believed> constexpr bool represented_alike() {
    if constexpr (std::is_floating_point_v<Real> && std::is_floating_point_v<Believed>)
        return sizeof(Real) == sizeof(Believed);
    else if constexpr (std::is_integral_v<Real> && std::is_integral_v<Believed>)
        return sizeof(Real) == sizeof(Believed) &&
               std::is_signed_v<Real> == std::is_signed_v<Believed> &&
               same<Real, bool> == same<Believed, bool>;
    else return same<Real, Believed>;
}

/* An argument that only a parameter of T's own size and kind accepts. */
template <class T> struct Exactly {
    template <class Real, std::enable_if_t<represented_alike<Real, T>(), int> = 0>
    operator Real() const;
};

} // namespace ferrule

#else

#define FERRULE_CHECK(...) __extension__ _Static_assert(__VA_ARGS__, "")
#define FERRULE_SAME(...) __builtin_types_compatible_p(__VA_ARGS__)

#endif
#endif
