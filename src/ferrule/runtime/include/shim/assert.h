/* Stands ahead of the C library's <assert.h>, so that a failed `assert` reaches Python as
 * AssertionError instead of ending the process. In C++ it throws, and in C it jumps.
 *
 * Only the function that reports the failure is replaced. The macro is still the C library's, and
 * libraries that call that function from an assertion macro of their own are covered too.
 * Like the real header, this one has no include guard. */
#pragma GCC system_header

#undef __assert_fail
#include_next <assert.h>

#if defined __cplusplus && __cplusplus >= 201103L && defined __cpp_exceptions
#ifndef FERRULE_ASSERTION_HPP
extern "C++" {
#include "../ferrule/assertion.hpp"
}
#endif
#define __assert_fail(...) ::ferrule::fail_assertion(__VA_ARGS__)
#elif !defined __cplusplus
/* Defined in tables.h. */
extern void ferrule_fail_assertion(const char *, const char *, unsigned, const char *)
    __attribute__((__noreturn__, __cold__, __visibility__("hidden")));
#define __assert_fail ferrule_fail_assertion
#endif
