// Exceptions in both directions.
#ifndef FERRULE_EXCEPTIONS_HPP
#define FERRULE_EXCEPTIONS_HPP

#include <cxxabi.h>

#include <new>
#include <stdexcept>
#include <string>
#include <system_error>
#include <typeinfo>

#include "assertion.hpp"
#include "module.h"

namespace ferrule {

// Carries a Python exception through C++ frames. Copies share it, and need no GIL.
class PythonError final : public std::exception {
public:
    // Takes over the reference.
    explicit PythonError(FerruleObject *error) : shared_(new Shared{error, nullptr, 1}) {
        shared_->text = ferrule_api->describe_error(error);
    }
    PythonError(const PythonError &other) noexcept : std::exception(other), shared_(other.shared_) {
        __atomic_add_fetch(&shared_->owners, 1, __ATOMIC_RELAXED);
    }
    PythonError &operator=(const PythonError &) = delete;
    ~PythonError() override {
        if (__atomic_sub_fetch(&shared_->owners, 1, __ATOMIC_ACQ_REL) > 0) return;
        ferrule_api->release_object(shared_->error);
        __builtin_free(shared_->text);
        delete shared_;
    }

    FerruleObject *error() const noexcept { return shared_->error; }
    const char *what() const noexcept override {
        return shared_->text ? shared_->text : "a Python callback raised an exception";
    }

private:
    struct Shared {
        FerruleObject *error;
        char *text;
        long owners;
    };
    Shared *shared_;
};

namespace detail {

template <class Exception, class Argument> [[noreturn]] inline void throw_as(Argument argument) {
#ifdef __cpp_exceptions
    throw Exception(argument);
#else
    __builtin_printf("%s, in code built without exceptions\n", Exception(argument).what());
    std::terminate();
#endif
}

#ifdef __cpp_exceptions

inline void release_thrown(void *held) { delete static_cast<std::exception_ptr *>(held); }

inline void note(FerruleThrown thrown, const char *message, int code = 0, bool is_own = true) {
    ferrule_api->note_exception(thrown, message ? message : "", code, nullptr);
    if (auto *held = new (std::nothrow) std::exception_ptr(std::current_exception()))
        ferrule_api->note_object(ferrule_module, held, release_thrown, is_own);
}

// For what has no text of its own: the type's name, then its value if that can be shown.
inline void note_by_type(const std::type_info &type, const char *value) {
    int status = 0;
    char *name = abi::__cxa_demangle(type.name(), nullptr, nullptr, &status);
    char text[512];
    __builtin_snprintf(text, sizeof text, "C++ exception of type %s%s%s", name ? name : type.name(),
                       *value ? ": " : "", value);
    __builtin_free(name);
    note(FERRULE_THREW_RUNTIME, text, 0, false);
}

template <class Number> inline void note_number(const char *format, Number number) {
    char value[32];
    __builtin_snprintf(value, sizeof value, format, number);
    note_by_type(*abi::__cxa_current_exception_type(), value);
}

inline void note_system_error(const std::system_error &error) {
    const std::error_condition condition = error.code().default_error_condition();
    if (condition.category() == std::generic_category())
        note(FERRULE_THREW_OS, error.what(), condition.value());
    else if (__builtin_strcmp(condition.category().name(), "iostream") == 0)
        note(FERRULE_THREW_OS, error.what(), static_cast<int>(std::errc::io_error));
    else note(FERRULE_THREW_RUNTIME, error.what());
}

inline void note_other(const std::exception &error) {
    const char *text = error.what();
    if (text && *text && __builtin_strcmp(text, std::exception().what()) != 0)
        note(FERRULE_THREW_RUNTIME, text);
    else note_by_type(*abi::__cxa_current_exception_type(), "");
}

#endif

template <class T> void *find_thrown([[maybe_unused]] void *held) {
#ifdef __cpp_exceptions
    try {
        std::rethrow_exception(*static_cast<std::exception_ptr *>(held));
    } catch (T &error) {
        return __builtin_addressof(error);
    } catch (...) {
    }
#endif
    return nullptr;
}

} // namespace detail

template <class T> constexpr FerruleCatcher catcher() { return {detail::find_thrown<T>}; }

// The module's FerruleGuard.
inline int guard(FerruleInvoke invoke, FerruleValue *values, int count) {
#ifdef __cpp_exceptions
    using detail::note;
    try {
        invoke(values, count);
        return 0;
    } catch (const PythonError &error) {
        ferrule_api->note_exception(FERRULE_THREW_PYTHON, error.what(), 0, error.error());
    } catch (const AssertionFailure &error) {
        note(FERRULE_THREW_ASSERTION, error.what());
    } catch (const std::bad_alloc &error) {
        note(FERRULE_THREW_MEMORY, error.what());
    } catch (const std::out_of_range &error) {
        note(FERRULE_THREW_INDEX, error.what());
    } catch (const std::invalid_argument &error) {
        note(FERRULE_THREW_VALUE, error.what());
    } catch (const std::domain_error &error) {
        note(FERRULE_THREW_VALUE, error.what());
    } catch (const std::length_error &error) {
        note(FERRULE_THREW_VALUE, error.what());
    } catch (const std::range_error &error) {
        note(FERRULE_THREW_VALUE, error.what());
    } catch (const std::overflow_error &error) {
        note(FERRULE_THREW_OVERFLOW, error.what());
    } catch (const std::underflow_error &error) {
        note(FERRULE_THREW_ARITHMETIC, error.what());
    } catch (const std::bad_cast &error) {
        note(FERRULE_THREW_TYPE, error.what());
    } catch (const std::system_error &error) {
        detail::note_system_error(error);
    } catch (const std::exception &error) {
        detail::note_other(error);
    } catch (const std::string &text) {
        note(FERRULE_THREW_RUNTIME, text.c_str());
    } catch (const char *text) {
        note(FERRULE_THREW_RUNTIME, text);
    } catch (int number) {
        detail::note_number("%d", number);
    } catch (unsigned number) {
        detail::note_number("%u", number);
    } catch (long number) {
        detail::note_number("%ld", number);
    } catch (...) {
        // What is not a C++ exception is a thread's exit or cancellation, which must go on.
        if (!std::current_exception()) throw;
        detail::note_by_type(*abi::__cxa_current_exception_type(), "");
    }
    return 1;
#else
    invoke(values, count);
    return 0;
#endif
}

} // namespace ferrule

#endif
