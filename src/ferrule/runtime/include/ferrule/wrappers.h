/* Stands between a library's headers and the code that wraps them. */
#ifndef FERRULE_WRAPPERS_H
#define FERRULE_WRAPPERS_H

#ifdef FERRULE_VISIBLE_STATICS
#pragma clang attribute ferrule_statics.pop
#endif

/* A wrapper exists for every declaration, whatever the header thinks of using it, and it passes on
 * arguments that only the caller can judge. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wformat-security"
#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wunused-result"
#pragma GCC diagnostic ignored "-Wignored-qualifiers"

/* A macro's numbers are passed in the widest types, whatever its author had in mind. */
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wnarrowing"

/* FerruleValue's members are the only unprefixed names that wrappers use. */
#undef as_int
#undef as_uint
#undef as_double
#undef as_pointer

#ifdef __cplusplus

#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#pragma GCC diagnostic ignored "-Wdeprecated-copy"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif

#define FERRULE_ADDRESS(...) ((void *)__builtin_addressof(__VA_ARGS__))

namespace ferrule {

/* Lets `struct X` and `decltype(x)` stand where only a name may. */
template <class T>
using Same = T;

/* `Subclass` adds no member, and exists only to reach the protected ones. */
template <class Subclass, class T>
Subclass &as_subclass(T &object) {
    return (Subclass &)object;
}

template <class Subclass, class T>
const Subclass &as_subclass(const T &object) {
    return (const Subclass &)object;
}

}  // namespace ferrule

#else

#define FERRULE_ADDRESS(variable) ((void *)&variable)
#define FERRULE_C_LAYOUT(type) {sizeof(type), __alignof__(type), FERRULE_TRIVIAL, 0, 0, 0, 0, 0, 0}

/* Gives a result that travels by address. Copying its bytes also fills const members. */
#define FERRULE_STORE(slot, type, value)                                                  \
    do {                                                                                  \
        type ferrule_result = value;                                                      \
        __builtin_memcpy((slot).as_pointer, (const void *)&ferrule_result, sizeof(type)); \
    } while (0)

#endif
#endif
