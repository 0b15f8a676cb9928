// Tuples, optionals, variants and times.
#ifndef FERRULE_STANDARD_VALUES_HPP
#define FERRULE_STANDARD_VALUES_HPP

#include "exceptions.hpp"
#include "standard_containers.hpp"

namespace ferrule::detail {

// Makes `get<I>(x)` parse as a call. Lookup by argument then finds the tuple's and the variant's.
using std::get;

// The source of a member of type T. A reference binds to the object itself.
template <class T> decltype(auto) member_source(void *object) noexcept {
    if constexpr (std::is_reference_v<T>)
        return static_cast<T>(*static_cast<std::remove_reference_t<T> *>(object));
    else return detail::expiring(*static_cast<std::remove_cv_t<T> *>(object));
}

template <class T, class = std::make_index_sequence<std::tuple_size<T>::value>> struct Tuple;

template <class T, FerruleSize... I> struct Tuple<T, std::index_sequence<I...>> {
    static void make(FerruleValue *values, int) {
        [[maybe_unused]] void **members = static_cast<void **>(values[1].as_pointer);
        ::new (values[0].as_pointer) T(member_source<std::tuple_element_t<I, T>>(members[I])...);
    }

    static FerruleSize view([[maybe_unused]] void *object, [[maybe_unused]] void **members) {
        ((members[I] = ::ferrule::address(get<I>(*static_cast<T *>(object)))), ...);
        return sizeof...(I);
    }

    static constexpr void describe(FerruleStandard &result) {
        result.shape = FERRULE_TUPLE;
        if constexpr ((movable<std::tuple_element_t<I, T>> && ...)) result.make = make;
        result.view = view;
    }
};

template <class T> void make_optional(FerruleValue *values, int) {
    if (void *value = values[1].as_pointer)
        ::new (values[0].as_pointer) T(std::in_place, member_source<typename T::value_type>(value));
    else ::new (values[0].as_pointer) T();
}

template <class T> FerruleSize view_optional(void *object, void **data) {
    T &optional = *static_cast<T *>(object);
    *data = optional.has_value() ? ::ferrule::address(*optional) : nullptr;
    return optional.has_value();
}

template <class T> constexpr void describe_optional(FerruleStandard &result) {
    result.shape = FERRULE_OPTIONAL;
    if constexpr (movable<typename T::value_type>) result.make = make_optional<T>;
    result.view = view_optional<T>;
}

template <class T> struct Variant;

template <template <class...> class Template, class... A> struct Variant<Template<A...>> {
    using T = Template<A...>;

    template <FerruleSize... I>
    static void make_one(FerruleValue *values, std::index_sequence<I...>) {
        ((values[2].as_uint == I
              ? (void)::new (values[0].as_pointer)
                    T(std::in_place_index<I>, member_source<A>(values[1].as_pointer))
              : void()),
         ...);
    }

    template <FerruleSize... I>
    static void find(T &variant, void **data, std::index_sequence<I...>) {
        ((variant.index() == I ? void(*data = ::ferrule::address(get<I>(variant))) : void()), ...);
    }

    static void make(FerruleValue *values, int) {
        make_one(values, std::index_sequence_for<A...>());
    }

    static FerruleSize view(void *object, void **data) {
        find(*static_cast<T *>(object), data, std::index_sequence_for<A...>());
        return static_cast<T *>(object)->index();
    }

    static constexpr void describe(FerruleStandard &result) {
        result.shape = FERRULE_VARIANT;
        if constexpr ((movable<A> && ...)) result.make = make;
        result.view = view;
    }
};

template <class T> using HasClock = typename T::clock;

template <class Duration> Duration duration_of(long double ticks) {
    using Rep = typename Duration::rep;
    if (ticks < static_cast<long double>(Duration::min().count()) ||
        ticks > static_cast<long double>(Duration::max().count()))
        throw_as<std::overflow_error>("the time is out of range for its std::chrono type");
    return Duration(static_cast<Rep>(ticks));
}

template <class T> void make_timed(FerruleValue *values, int) {
    const long double ticks = at<long double>(values[1]);
    if constexpr (valid<HasClock, T>)
        ::new (values[0].as_pointer) T(duration_of<typename T::duration>(ticks));
    else ::new (values[0].as_pointer) T(duration_of<T>(ticks));
}

template <class T> FerruleSize view_timed(void *object, void **data) {
    long double &ticks = *static_cast<long double *>(*data);
    if constexpr (valid<HasClock, T>)
        ticks = static_cast<long double>(static_cast<T *>(object)->time_since_epoch().count());
    else ticks = static_cast<long double>(static_cast<T *>(object)->count());
    return 1;
}

template <class T> constexpr void describe_timed(FerruleStandard &result) {
    result.shape = valid<HasClock, T> ? FERRULE_TIME_POINT : FERRULE_DURATION;
    if (!std::is_floating_point_v<typename T::rep>) result.flags = FERRULE_WHOLE_TICKS;
    result.numerator = T::period::num;
    result.denominator = T::period::den;
    result.make = make_timed<T>;
    result.view = view_timed<T>;
}

} // namespace ferrule::detail

#endif
