/* What the expressions in rules are compiled with, in C and in C++. One that has no value leaves by
 * ferrule_refuse(), which reaches Python as ValueError. */
#ifndef FERRULE_EXPRESSIONS_H
#define FERRULE_EXPRESSIONS_H

#include "module.h"

__extension__ typedef __int128 FerruleWide;

#ifdef __cplusplus

#include <type_traits>

#include "exceptions.hpp"

[[noreturn]] inline void ferrule_refuse(const char *why) {
    ::ferrule::detail::throw_as<::std::invalid_argument>(why);
}

namespace ferrule {

template <class T> bool is_null(const T &) { return false; }
template <class T> bool is_null(T *pointer) { return !pointer; }

template <class T> T &&present(T &&value, const char *complaint) {
    if (::ferrule::is_null(value)) ferrule_refuse(complaint);
    return static_cast<T &&>(value);
}

template <class T>
using Wide = typename std::conditional<std::is_integral<T>::value || std::is_enum<T>::value,
                                       FerruleWide, T>::type;

template <class T> Wide<T> wide(T value) { return static_cast<Wide<T>>(value); }

template <class T> FerruleWide integer_or_one(const T &) { return 1; }
inline FerruleWide integer_or_one(FerruleWide value) { return value; }

inline char *copy_text(const char *text) { return text ? __builtin_strdup(text) : nullptr; }
inline char *copy_text(const unsigned char *text) { return copy_text((const char *)text); }

template <class Text>
auto copy_text(const Text &text) -> decltype(__builtin_strndup(text.data(), text.size())) {
    return text.size() ? __builtin_strndup(text.data(), text.size()) : nullptr;
}

} // namespace ferrule

#define FERRULE_AUTO auto
#define FERRULE_PRESENT(value, complaint) ::ferrule::present(value, complaint)
#define FERRULE_WIDE(value) ::ferrule::wide(value)
#define FERRULE_INTEGER_OR_ONE(value) ::ferrule::integer_or_one(value)
#define FERRULE_COPY_TEXT(text) ::ferrule::copy_text(text)
#define FERRULE_BEGIN_STRICT
#define FERRULE_END_STRICT

#else

static __inline__ void ferrule_refuse(const char *why) {
    ferrule_api->fail(FERRULE_THREW_VALUE, why);
    __builtin_abort();
}

static __inline__ void *ferrule_present(void *pointer, const char *complaint) {
    if (!pointer) ferrule_refuse(complaint);
    return pointer;
}

static __inline__ char *ferrule_copy_text(const char *text) {
    return text ? __builtin_strdup(text) : 0;
}

#define FERRULE_AUTO __auto_type
#define FERRULE_PRESENT(value, complaint) \
    ((__typeof__((void)0, value))ferrule_present((void *)value, complaint))
#define FERRULE_WIDE(value) (value + (FerruleWide)0)
#define FERRULE_INTEGER_OR_ONE(value) __extension__ _Generic(value, FerruleWide: value, default: 1)
#define FERRULE_COPY_TEXT(text)                                                     \
    ferrule_copy_text(__extension__ _Generic(text, unsigned char *: (char *)text,   \
                                             const unsigned char *: (char *)text, default: text))

/* A member cannot be a function, and the compiler's message names the member. */
#define FERRULE_NO_FUNCTION(name) (void)sizeof(struct { __typeof__(name) name##_is_no_parameter; })

/* C only warns of a pointer of the wrong type. */
#define FERRULE_BEGIN_STRICT \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")
#define FERRULE_END_STRICT _Pragma("GCC diagnostic pop")

#endif

/* Lengths are worked out in 128 bits. Products stay so far below that no sum of them overflows. */
static __inline__ void ferrule_check_operands(char mark, FerruleWide left, FerruleWide right) {
    const double most = 1e30, product = (double)left * (double)right;
    if ((mark == '/' || mark == '%') && !right) ferrule_refuse("it divides by zero");
    if ((mark == '<' || mark == '>') && (right < 0 || right > 63))
        ferrule_refuse("a shift is out of range");
    if (mark == '<') ferrule_check_operands('*', left, (FerruleWide)1 << right);
    if (mark == '*' && (product > most || product < -most)) ferrule_refuse("it overflows");
}

static __inline__ long long ferrule_length(FerruleWide length) {
    if (length != (long long)length) ferrule_refuse("it overflows");
    return (long long)length;
}

/* Operands that are not integers, such as pointers, mean what they always do. */
#define FERRULE_EXACT(left, mark, right)                                       \
    __extension__({                                                            \
        FERRULE_AUTO ferrule_left = FERRULE_WIDE(left);                        \
        FERRULE_AUTO ferrule_right = FERRULE_WIDE(right);                      \
        ferrule_check_operands(#mark[0], FERRULE_INTEGER_OR_ONE(ferrule_left), \
                               FERRULE_INTEGER_OR_ONE(ferrule_right));         \
        ferrule_left mark ferrule_right;                                       \
    })

/* The value of `exact` in the type of `plain`, which is not evaluated. */
#define FERRULE_NARROWED(exact, plain)                                   \
    __extension__({                                                      \
        FERRULE_AUTO ferrule_exact = exact;                              \
        FERRULE_AUTO ferrule_narrow = (__typeof__(plain))ferrule_exact;  \
        if (FERRULE_INTEGER_OR_ONE(FERRULE_WIDE(ferrule_narrow)) !=      \
            FERRULE_INTEGER_OR_ONE(ferrule_exact))                       \
            ferrule_refuse("it overflows");                              \
        ferrule_narrow;                                                  \
    })

#endif
