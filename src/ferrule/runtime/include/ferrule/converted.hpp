// `converted<T>(get, make)`: the FerruleStandard of a class that a Convert rule names.
#ifndef FERRULE_CONVERTED_HPP
#define FERRULE_CONVERTED_HPP

#include "standard.hpp"

namespace ferrule {

template <class T> constexpr FerruleStandard converted(FerruleInvoke get, FerruleInvoke make) {
    FerruleStandard result = detail::describe_value<T>();
    result.shape = FERRULE_CONVERTED;
    result.get = get;
    result.make = make;
    return result;
}

} // namespace ferrule

#endif
