// What a failed `assert` throws; see shim/assert.h.
#ifndef FERRULE_ASSERTION_HPP
#define FERRULE_ASSERTION_HPP

#include <exception>

namespace ferrule {

// A std::exception, so that std::terminate still prints the text when `noexcept` stops it.
class AssertionFailure final : public std::exception {
public:
    AssertionFailure(const char *expression, const char *file, unsigned line,
                     const char *function) noexcept {
        __builtin_snprintf(text_, sizeof text_, "%s (%s:%u, in %s)", expression, file, line,
                           function ? function : "?");
    }
    const char *what() const noexcept override { return text_; }

private:
    char text_[2048];
};

#ifdef __cpp_exceptions
[[noreturn]]
__attribute__((cold)) inline void fail_assertion(const char *expression, const char *file,
                                                 unsigned line, const char *function) {
    throw AssertionFailure(expression, file, line, function);
}
#endif

} // namespace ferrule

#endif
