// The bounds check of `x[i]`, for a class whose index is certainly a position.
#ifndef FERRULE_INDEX_HPP
#define FERRULE_INDEX_HPP

#include "classes.hpp"

#include <stdexcept>

namespace ferrule {
namespace detail {

template <class T> using Plain = std::remove_cv_t<std::remove_reference_t<T>>;
template <class T> using Keys = typename T::key_type;
template <class T> using Terminated = decltype(std::declval<T &>().c_str());
template <class T> using Begin = decltype(detail::begin_of(std::declval<T &>()));
template <class T> using End = decltype(detail::end_of(std::declval<T &>()));
template <class T> using Distance = decltype(long(std::declval<End<T>>() - std::declval<Begin<T>>()));

template <class T> constexpr bool has_random_access() {
    if constexpr (valid<Category, Begin<T>>)
        return is_a<Begin<T>, std::random_access_iterator_tag>() && valid<Distance, T>;
    else return valid<Distance, T>;
}

template <class T, class Index> void require_within(Index index, std::size_t count) {
    // A string lets its NUL be read. A negative index is now a very large one.
    if (static_cast<unsigned long long>(index) >= count + valid<Terminated, T>)
        throw std::out_of_range("index is out of range: see len()");
}

} // namespace detail

// `Result` is what operator[] gives. In a map that is not what the iterators give.
template <class Result, class T, class Index> Index checked_by_iterators(T &object, Index index) {
    using namespace detail;
    using Class = std::remove_const_t<T>;
    // A class that copies on write may do so in its writable begin().
    using Range = std::conditional_t<valid<MemberRange, const Class>, const Class, Class>;
    if constexpr (has_random_access<Range>() && !valid<Keys, Class> &&
                  std::is_same_v<Plain<Result>, Plain<decltype(*std::declval<Begin<Range>>())>>) {
        Range &range = const_cast<Class &>(object);
        require_within<Class>(index, detail::end_of(range) - detail::begin_of(range));
    }
    return index;
}

template <class Result, class T, class Index> Index checked_by_size(T &object, Index index) {
    using namespace detail;
    using Class = std::remove_const_t<T>;
    Class &self = const_cast<Class &>(object);
    if constexpr (!valid<Keys, Class> && std::is_same_v<Plain<Result>, Plain<decltype(*self.data())>>)
        require_within<Class>(index, self.size());
    return index;
}

} // namespace ferrule

#endif
