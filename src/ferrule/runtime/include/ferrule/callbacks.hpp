// Calls from C++ into Python: function pointers and virtual methods.
#ifndef FERRULE_CALLBACKS_HPP
#define FERRULE_CALLBACKS_HPP

#include "classes.hpp"
#include "exceptions.hpp"
#include "values.hpp"

namespace ferrule {
namespace detail {

template <class R, class = void> struct ResultStorage {
    void *place() noexcept { return nullptr; }
};

template <class R>
struct ResultStorage<R, std::enable_if_t<!std::is_void_v<R> && travel<R> == Travel::address>> {
    void *place() noexcept { return bytes; }
    alignas(R) unsigned char bytes[sizeof(R)];
};

// The values of one call into Python, with room for its result.
template <class R, class... A> class Frame {
public:
    explicit Frame(std::remove_reference_t<A> &...arguments) noexcept
        : values{{}, detail::pack<A>(arguments)...} {
        values[0].as_pointer = storage_.place();
    }
    Frame(const Frame &) = delete;

    // Once, after a call that succeeded.
    R result() {
        if constexpr (std::is_void_v<R>) {
            return;
        } else if constexpr (travel<R> == Travel::address) {
            using Plain = std::remove_cv_t<R>;
            struct Source {
                Plain &object;
                ~Source() { object.~Plain(); }
            } source{*static_cast<Plain *>(storage_.place())};
            return Plain(detail::expiring(source.object));
        } else {
            return detail::unpack<R>(values[0]);
        }
    }

    FerruleValue values[1 + sizeof...(A)];

private:
    ResultStorage<R> storage_;
};

template <class R> using Complete = decltype(sizeof(R));

template <class R> constexpr bool has_zero() {
    using Plain = std::remove_cv_t<std::remove_reference_t<R>>;
    if constexpr (std::is_void_v<R>) return true;
    else if constexpr (!valid<Complete, Plain>) return false;
    else return std::is_default_constructible_v<Plain> || trivial<Plain>;
}

// What a failed call gives when it may not throw. With no such value, throwing is all that is left.
template <class R> R zero() {
    using Plain = std::remove_cv_t<std::remove_reference_t<R>>;
    if constexpr (std::is_void_v<R>) {
        return;
    } else if constexpr (!has_zero<R>()) {
        throw_as<std::runtime_error>("a Python callback failed or is gone, and its result has no default");
    } else if constexpr (std::is_reference_v<R>) {
        static Plain *const stand_in = ::new Plain(zero<Plain>());
        return static_cast<R>(*stand_in);
    } else if constexpr (std::is_default_constructible_v<Plain>) {
        return Plain();
    } else {
        alignas(Plain) unsigned char bytes[sizeof(Plain)] = {};
        return *static_cast<const Plain *>(static_cast<void *>(bytes));
    }
}

} // namespace detail

// The body of a function pointer's thunk.
template <class R, class... A> R call_back(A &&...arguments) {
    detail::Frame<R, A...> frame(arguments...);
    if (ferrule_api->call_back(frame.values) == 0) return frame.result();
    return detail::zero<R>();
}

// The second base of the class behind Python subclasses. It is destroyed before the first.
struct Overrides {
    Overrides() noexcept = default;
    Overrides(const Overrides &) noexcept {}
    Overrides &operator=(const Overrides &) noexcept { return *this; }
    ~Overrides() { ferrule_api->subclass_destroyed(&ferrule_link); }

    mutable FerruleObject *ferrule_link = nullptr;
};

// The body of a virtual method: Python's override, or else `fallback`, which calls the base's.
template <class R, class... A, class Fallback>
R override_or(const Overrides &self, FerruleSignature &signature, Fallback fallback,
              A &&...arguments) {
    if (!self.ferrule_link) return fallback();
    detail::Frame<R, A...> frame(arguments...);
    FerruleObject *error = nullptr;
    const int outcome =
        ferrule_api->call_override(&self.ferrule_link, &signature, frame.values, &error);
    if (outcome == 0) return frame.result();
    if (outcome < 0) {
        if (error) detail::throw_as<PythonError>(error);
        if constexpr (detail::has_zero<R>()) return detail::zero<R>();
    }
    return fallback();
}

template <class R, class... A>
R override_pure(const Overrides &self, FerruleSignature &signature, A &&...arguments) {
    detail::Frame<R, A...> frame(arguments...);
    FerruleObject *error = nullptr;
    if (ferrule_api->call_override(&self.ferrule_link, &signature, frame.values, &error) == 0)
        return frame.result();
    if (error) detail::throw_as<PythonError>(error);
    return detail::zero<R>();
}

namespace detail {

// A subclass forwards any arguments to its `ferrule_base`, so only that can say if T() compiles.
template <class Derived> constexpr FerruleLayout subclass_layout() {
    if constexpr (valid<Construct, typename Derived::ferrule_base>)
        return ::ferrule::layout<Derived>();
    else return ::ferrule::destructible_layout<Derived>();
}

template <class Derived> struct Subclass {
    static constexpr FerruleLayout layout = subclass_layout<Derived>();
    static FerruleObject **link(void *object) {
        return &static_cast<Overrides *>(static_cast<Derived *>(object))->ferrule_link;
    }
};

} // namespace detail

template <class Derived> constexpr FerruleSubclass subclass() {
    return {&detail::Subclass<Derived>::layout, detail::Subclass<Derived>::link};
}

} // namespace ferrule

#endif
