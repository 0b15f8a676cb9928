// What the compiler knows of a class, as the tables of abi.h.
#ifndef FERRULE_CLASSES_HPP
#define FERRULE_CLASSES_HPP

#include "values.hpp"

#include <string> // for std::iterator_traits, without the streams that <iterator> brings

// Every operation that the language allows is offered, whether or not a library would use it.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdelete-non-virtual-dtor"
#pragma GCC diagnostic ignored "-Wdeprecated-copy"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace ferrule {
namespace detail {

// ---- Storage ----

template <class T>
inline constexpr bool over_aligned = alignof(T) > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
template <class T> inline constexpr std::align_val_t alignment{alignof(T)};
inline constexpr void *somewhere = nullptr;

template <class T> using OwnNew = decltype(T::operator new(sizeof(T)));
template <class T> using OwnAlignedNew = decltype(T::operator new(sizeof(T), alignment<T>));
template <class T> using OwnDelete = decltype(T::operator delete(somewhere));
template <class T> using OwnSizedDelete = decltype(T::operator delete(somewhere, sizeof(T)));
template <class T> using OwnAlignedDelete = decltype(T::operator delete(somewhere, alignment<T>));
template <class T>
using OwnSizedAlignedDelete = decltype(T::operator delete(somewhere, sizeof(T), alignment<T>));
template <class T> using Delete = decltype(delete std::declval<T *>());

template <class T>
inline constexpr bool has_own_new =
    valid<OwnNew, T> || (over_aligned<T> && valid<OwnAlignedNew, T>);
template <class T>
inline constexpr bool has_own_delete =
    valid<OwnDelete, T> || valid<OwnSizedDelete, T> || valid<OwnAlignedDelete, T> ||
    valid<OwnSizedAlignedDelete, T>;

#if __cpp_lib_destroying_delete
template <class T, class... More>
concept Destroying = requires(T *object, More... more) {
    T::operator delete(object, std::destroying_delete, more...);
};
template <class T>
inline constexpr bool destroys_itself =
    Destroying<T> || Destroying<T, FerruleSize> || Destroying<T, std::align_val_t> ||
    Destroying<T, FerruleSize, std::align_val_t>;
#else
template <class T> inline constexpr bool destroys_itself = false;
#endif

// These two choose the functions that `new T` and `delete` would.
template <class T> void allocate_own(FerruleValue *values, int) {
    if constexpr (over_aligned<T> && valid<OwnAlignedNew, T>)
        values[0].as_pointer = T::operator new(sizeof(T), alignment<T>);
    else values[0].as_pointer = T::operator new(sizeof(T));
}

template <class T> void release_own(FerruleValue *values, int) {
    void *storage = values[0].as_pointer;
    constexpr bool aligned = over_aligned<T> || !(valid<OwnDelete, T> || valid<OwnSizedDelete, T>);
    if constexpr (aligned && valid<OwnAlignedDelete, T>) T::operator delete(storage, alignment<T>);
    else if constexpr (aligned && valid<OwnSizedAlignedDelete, T>)
        T::operator delete(storage, sizeof(T), alignment<T>);
    else if constexpr (valid<OwnDelete, T>) T::operator delete(storage);
    else T::operator delete(storage, sizeof(T));
}

// Classes of one size share these. `Alignment` is 0 unless it is more than `new` always gives.
template <FerruleSize Size, FerruleSize Alignment> void allocate_global(FerruleValue *values, int) {
    if constexpr (Alignment != 0)
        values[0].as_pointer = ::operator new(Size, std::align_val_t{Alignment});
    else values[0].as_pointer = ::operator new(Size);
}

template <FerruleSize Alignment> void release_global(FerruleValue *values, int) {
    if constexpr (Alignment != 0)
        ::operator delete(values[0].as_pointer, std::align_val_t{Alignment});
    else ::operator delete(values[0].as_pointer);
}

// ---- Special members. Placement `new` is tested rather than the traits, which need ~T too. ----

template <class T> using Construct = decltype(::new (somewhere) T());
template <class T> using Copy = decltype(::new (somewhere) T(std::declval<const T &>()));
template <class T> using Move = decltype(::new (somewhere) T(std::declval<T &&>()));

inline void do_nothing(FerruleValue *, int) {}
template <class T> void construct(FerruleValue *values, int) { ::new (values[0].as_pointer) T(); }
template <class T> void destruct(FerruleValue *values, int) { at<T>(values[0]).~T(); }
template <class T> void destroy(FerruleValue *values, int) {
    delete static_cast<T *>(values[0].as_pointer);
}
template <class T> void copy(FerruleValue *values, int) {
    ::new (values[0].as_pointer) T(at<const T>(values[1]));
}
template <class T> void move(FerruleValue *values, int) {
    ::new (values[0].as_pointer) T(static_cast<T &&>(at<T>(values[1])));
}
template <class T> void assign(FerruleValue *values, int) {
    (void)(at<T>(values[0]) = at<const T>(values[1]));
}

// The smallest function costs the compiler milliseconds, so trivial classes of one size share these.
template <FerruleSize Size, FerruleSize Alignment> struct alignas(Alignment) Bytes {
    unsigned char bytes[Size];
};
template <FerruleSize Size> void copy_bytes(FerruleValue *values, int) {
    __builtin_memcpy(values[0].as_pointer, values[1].as_pointer, Size);
}
template <FerruleSize Size, FerruleSize Alignment> void assign_bytes(FerruleValue *values, int) {
    at<Bytes<Size, Alignment>>(values[0]) = at<const Bytes<Size, Alignment>>(values[1]);
}

// Built-in traits are used here and below, since each of the library's is several templates deep.
// The first alone also holds for types such as std::mutex, whose copying is deleted.
template <class T, bool = __is_trivially_copyable(T)> inline constexpr bool trivial = false;
template <class T>
inline constexpr bool trivial<T, true> = __is_trivially_constructible(T, const T &);

template <class T> using Destruct = decltype(std::declval<T &>().~T());
template <class T>
inline constexpr bool trivially_destructible =
#ifdef __clang__
    __is_trivially_destructible(T);
#else
    valid<Destruct, T> && __has_trivial_destructor(T);
#endif

template <class T> using SharesItself = decltype(std::declval<T &>().weak_from_this().lock());
template <class T, class Pointer = SharesItself<T>> struct OwnSharing; // in standard_owners.hpp

// ---- Inheritance ----

template <class Derived, class Base> void *up(void *derived) {
    return static_cast<Base *>(static_cast<Derived *>(derived));
}

#ifdef __cpp_rtti
template <class Derived, class Base> void *down(void *base) {
    // A library built with -fno-rtti leaves the typeinfo slot of its virtual tables null.
    void **table;
    __builtin_memcpy(&table, base, sizeof table);
    return table[-1] ? dynamic_cast<Derived *>(static_cast<Base *>(base)) : nullptr;
}
#endif

// ---- Iteration ----

template <class T>
using MemberRange = decltype(std::declval<T &>().begin(), std::declval<T &>().end());

template <class T> auto begin_of(T &range) {
    if constexpr (valid<MemberRange, T>) return range.begin();
    else return begin(range);
}

template <class T> auto end_of(T &range) {
    if constexpr (valid<MemberRange, T>) return range.end();
    else return end(range);
}

template <class I> using Category = typename std::iterator_traits<I>::iterator_category;

template <class I, class Tag> constexpr bool is_a() {
    if constexpr (valid<Category, I>) return std::is_base_of_v<Tag, Category<I>>;
    else return false;
}

// Only a forward iterator promises that its elements outlive it.
template <class State, class I, class Element> constexpr FerruleLasting lasting() {
    using Value = std::remove_reference_t<Element>;
    if constexpr (!std::is_reference_v<Element> || !std::is_class_v<Value> ||
                  is_a<I, std::forward_iterator_tag>())
        return FERRULE_LASTS;
    else if constexpr (is_a<I, std::input_iterator_tag>() && std::is_const_v<Value> &&
                       std::is_copy_constructible_v<Value> && !std::is_polymorphic_v<Value>)
        return FERRULE_TO_BE_COPIED;
    else if constexpr (std::is_trivially_destructible_v<I>) return FERRULE_MAY_BE_REUSED;
    else return std::is_copy_constructible_v<State> ? FERRULE_IN_STATE_COPY : FERRULE_UNTIL_NEXT;
}

template <class T, class Element> struct Cursor {
    decltype(detail::begin_of(std::declval<T &>())) position;
    decltype(detail::end_of(std::declval<T &>())) last;
    bool on_element;

    static void start(FerruleValue *values, int) {
        T &range = at<T>(values[1]);
        values[0].as_pointer = new Cursor{detail::begin_of(range), detail::end_of(range), false};
    }

    // The first call moves onto the first element.
    static void advance(FerruleValue *values, int) {
        Cursor &self = at<Cursor>(values[1]);
        if (self.on_element) ++self.position;
        self.on_element = static_cast<bool>(self.position != self.last);
        values[0].as_int = self.on_element;
    }

    static void current(FerruleValue *values, int) {
        constexpr FerruleLasting lasts = lasting<Cursor, decltype(position), Element>();
        values[2].as_int = lasts;
        if constexpr (lasts == FERRULE_IN_STATE_COPY)
            values[3].as_pointer = new Cursor(at<Cursor>(values[1]));
        Cursor &self = at<Cursor>(values[lasts == FERRULE_IN_STATE_COPY ? 3 : 1]);
        static_assert(!std::is_reference_v<Element> ||
                          std::is_reference_v<decltype(*self.position)>,
                      "the iterator gives a temporary, not a reference");
        if constexpr (travel<Element> == Travel::address) {
            ::new (values[0].as_pointer) Element(*self.position);
        } else {
            Element element = static_cast<Element>(*self.position);
            values[0] = detail::pack<Element>(element);
        }
    }

    static void stop(FerruleValue *values, int) {
        delete static_cast<Cursor *>(values[1].as_pointer);
    }
};

} // namespace detail

// Runs none of the class's own code, so it compiles and links for every complete type.
template <class T> constexpr FerruleLayout opaque_layout() {
    FerruleLayout result{};
    result.size = sizeof(T);
    result.alignment = alignof(T);
    if (detail::trivial<T>) result.flags |= FERRULE_TRIVIAL;
    if (__is_polymorphic(T)) result.flags |= FERRULE_POLYMORPHIC;
    if constexpr (!detail::has_own_new<T> && !detail::has_own_delete<T>) {
        constexpr FerruleSize alignment = detail::over_aligned<T> ? alignof(T) : 0;
        result.allocate = detail::allocate_global<sizeof(T), alignment>;
        result.release = detail::release_global<alignment>;
    }
    if (detail::trivially_destructible<T>) result.destruct = detail::do_nothing;
    return result;
}

// Everything but T(), for a class whose default constructor does not compile or link.
template <class T> constexpr FerruleLayout destructible_layout() {
    using namespace detail;
    FerruleLayout result = ::ferrule::opaque_layout<T>();
    constexpr FerruleSize alignment = over_aligned<T> ? alignof(T) : 0;
    if constexpr (has_own_new<T>) result.allocate = allocate_own<T>;
    else result.allocate = allocate_global<sizeof(T), alignment>;
    // A class that hides its `operator new` but not its `operator delete` lives in a pool, and that
    // `operator delete` would be handed storage that is not the pool's.
    if constexpr (has_own_new<T> && has_own_delete<T>) result.release = release_own<T>;
    else result.release = release_global<alignment>;
    if constexpr (valid<SharesItself, T>) result.shared = OwnSharing<T>::description;
    if constexpr (valid<Destruct, T> && (!__is_abstract(T) || __has_virtual_destructor(T))) {
        if constexpr (!trivially_destructible<T>) result.destruct = destruct<T>;
        if constexpr (valid<Delete, T>) {
            if constexpr (trivially_destructible<T> && !has_own_delete<T> && !destroys_itself<T>)
                result.destroy = destroy<Bytes<sizeof(T), alignof(T)>>;
            else result.destroy = destroy<T>;
        }
        if (!has_own_new<T> && !has_own_delete<T> && noexcept(std::declval<T &>().~T()))
            result.flags |= FERRULE_REUSABLE;
    }
    return result;
}

template <class T> constexpr FerruleLayout layout() {
    FerruleLayout result = ::ferrule::destructible_layout<T>();
    if constexpr (detail::valid<detail::Construct, T>) result.construct = detail::construct<T>;
    return result;
}

template <class T> constexpr FerruleCopying moving() {
    FerruleCopying result{};
    if constexpr (detail::valid<detail::Move, T>) {
        if constexpr (__is_trivially_constructible(T, T &&) && !__is_empty(T))
            result.move = detail::copy_bytes<sizeof(T)>;
        else result.move = detail::move<T>;
    }
    return result;
}

template <class T> constexpr FerruleCopying copying() {
    FerruleCopying result = ::ferrule::moving<T>();
    if constexpr (detail::valid<detail::Copy, T>) {
        if constexpr (__is_trivially_constructible(T, const T &) && !__is_empty(T))
            result.copy = detail::copy_bytes<sizeof(T)>;
        else result.copy = detail::copy<T>;
        if constexpr (!detail::valid<detail::Move, T>) result.move = result.copy;
    }
    // A derived class may keep members of its own in the padding of its base.
    if constexpr (__is_trivially_assignable(T &, const T &) && __has_unique_object_representations(T))
        result.assign = detail::assign_bytes<sizeof(T), alignof(T)>;
    else if constexpr (__is_assignable(T &, const T &)) result.assign = detail::assign<T>;
    return result;
}

template <class Derived, class Base> constexpr FerruleCasts up_casts() {
    return {detail::up<Derived, Base>, nullptr};
}

template <class Derived, class Base> constexpr FerruleCasts casts() {
    FerruleCasts result = ::ferrule::up_casts<Derived, Base>();
#ifdef __cpp_rtti
    if constexpr (std::is_polymorphic_v<Base>) result.down = detail::down<Derived, Base>;
#endif
    return result;
}

template <class T, class Element> constexpr FerruleCursor cursor() {
    using State = detail::Cursor<T, Element>;
    return {sizeof(State), State::start, State::advance, State::current, State::stop};
}

} // namespace ferrule

#pragma GCC diagnostic pop

#endif
