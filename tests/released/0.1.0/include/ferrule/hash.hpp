// `hash()` for a class that has `operator==`.
#ifndef FERRULE_HASH_HPP
#define FERRULE_HASH_HPP

#include <string_view> // the lightest header that declares std::hash
#include <type_traits>
#include <typeinfo>

namespace ferrule {

struct Unhashable : std::bad_cast { // which Python gets as TypeError
    const char *what() const noexcept override {
        return "unhashable: the class has operator== and no std::hash";
    }
};

template <class T> std::size_t hash([[maybe_unused]] const T &object) {
    if constexpr (std::is_default_constructible_v<std::hash<T>>) return std::hash<T>()(object);
    else throw Unhashable();
}

} // namespace ferrule

#endif
