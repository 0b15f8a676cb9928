// Smart pointers and std::function: values that own something Python may also hold.
#ifndef FERRULE_STANDARD_OWNERS_HPP
#define FERRULE_STANDARD_OWNERS_HPP

#include "callbacks.hpp"
#include "standard_abi.h"

namespace ferrule::detail {

// ---- unique_ptr ----

template <class T> struct Unique;

template <template <class...> class Template, class Target, class Deleter>
struct Unique<Template<Target, Deleter>> {
    using T = Template<Target, Deleter>;
    using Element = typename T::element_type;

    static void make(FerruleValue *values, int) {
        ::new (values[0].as_pointer) T(static_cast<Element *>(values[1].as_pointer), Deleter());
    }

    static FerruleSize view(void *object, void **data) {
        *data = (void *)static_cast<T *>(object)->get();
        return *data != nullptr;
    }

    static void *detach(void *object) { return (void *)static_cast<T *>(object)->release(); }

    static constexpr void describe(FerruleStandard &result) {
        result.shape = FERRULE_UNIQUE;
        if (std::is_array_v<Target>) result.flags |= FERRULE_OF_ARRAY;
        if (std::is_const_v<Element>) result.flags |= FERRULE_CONST_ELEMENTS;
        if constexpr (std::is_same_v<T, Template<Target>> && !std::is_array_v<Target>) {
            result.flags |= FERRULE_DELETES;
            if (std::has_virtual_destructor_v<Element>) result.flags |= FERRULE_VIRTUAL_DELETE;
            result.allocate = ::ferrule::opaque_layout<Element>().allocate;
            result.release = ::ferrule::opaque_layout<Element>().release;
        }
        if constexpr (std::is_default_constructible_v<Deleter>) result.make = make;
        result.view = view;
        result.keep = move<T>;
        result.drop = destruct<T>;
        result.detach = detach;
    }
};

// ---- shared_ptr ----

// The deleter of a shared_ptr to something that the runtime owns.
struct Release {
    void (*release)(void *context);
    void *context;
    void operator()(const volatile void *) const { release(context); }
};

// Makes `get_deleter<D>(p)` parse as a call, as `using std::get` does.
template <class> void get_deleter();

// The standard gives no count of weak_ptrs, so it is read from the control block, whose layout is
// part of each library's ABI.
template <class Share> long count_owners(const void *kept, int *watched) {
#ifdef __GLIBCXX__
    using Count = int;
    constexpr Count unwatched = 1;
#else
    using Count = long;
    constexpr Count unwatched = 0;
#endif
    struct Block {
        void *table;
        Count strong, weak;
    } *parts[2];
    static_assert(sizeof parts == sizeof(Share));
    __builtin_memcpy(parts, kept, sizeof parts);
    if (watched)
        *watched = parts[1] && __atomic_load_n(&parts[1]->weak, __ATOMIC_RELAXED) > unwatched;
    return static_cast<const Share *>(kept)->use_count();
}

// Every shared_ptr is the same two words, so these serve them all, and are compiled once.
template <class Share> FerruleSize view_share(void *object, void **data) {
    *data = const_cast<void *>(static_cast<Share *>(object)->get());
    return static_cast<FerruleSize>(static_cast<Share *>(object)->use_count());
}

template <class Share> void keep_share(FerruleValue *values, int) {
    ::new (values[0].as_pointer) Share(at<Share>(values[1]), nullptr);
}

template <class Share> void *context_of_share(void *object, void (*release)(void *)) {
    const Release *deleter = get_deleter<Release>(*static_cast<Share *>(object));
    return deleter && deleter->release == release ? deleter->context : nullptr;
}

template <class T> struct Shared;

template <template <class> class Template, class Target> struct Shared<Template<Target>> {
    using T = Template<Target>;
    using Element = typename T::element_type;
    using Share = Template<const volatile void>;
    static_assert(sizeof(Share) == sizeof(T));

    static void make(FerruleValue *values, int) {
        void *place = values[0].as_pointer;
        auto *pointer = static_cast<Element *>(values[1].as_pointer);
        if (!pointer) return (void)::new (place) T();
        const auto &sharing = at<const FerruleSharing>(values[2]);
        if (sharing.kept)
            return (void)::new (place) T(*static_cast<const Share *>(sharing.kept), pointer);
        ::new (place) T(pointer, Release{sharing.release, sharing.context});
    }

    static int join(void *place, void *target) {
        auto *pointer = static_cast<Element *>(target);
        const auto owner = pointer->weak_from_this().lock();
        if (owner) ::new (place) T(owner, pointer);
        return owner != nullptr;
    }

    static constexpr void describe(FerruleStandard &result) {
        result.shape = FERRULE_SHARED_POINTER;
        if (std::is_array_v<Target>) result.flags |= FERRULE_OF_ARRAY;
        if (std::is_const_v<Element>) result.flags |= FERRULE_CONST_ELEMENTS;
        result.make = make;
        result.view = view_share<Share>;
        result.keep = keep_share<Share>;
        result.drop = destruct<Share>;
        if constexpr (valid<SharesItself, Element>) result.join = join;
        result.count_owners = count_owners<Share>;
        result.context = context_of_share<Share>;
    }
};

template <class Pointer> constexpr FerruleStandard describe_own_sharing() {
    FerruleStandard result{};
    result.size = sizeof(Pointer);
    result.alignment = alignof(Pointer);
    result.guard = guard;
    result.destruct = destruct<typename Shared<Pointer>::Share>;
    Shared<Pointer>::describe(result);
    return result;
}

template <class T, template <class> class Template, class Base>
struct OwnSharing<T, Template<Base>> {
    static constexpr FerruleStandard value = describe_own_sharing<Template<T>>();
    static constexpr const FerruleStandard *description = &value;
};

// ---- std::function ----

// The target of a std::function that calls Python.
template <class R, class... A> class Held {
public:
    explicit Held(FerruleCallback *callback) noexcept : callback_(callback) {
        ferrule_api->retain_callback(callback_);
    }
    Held(const Held &other) noexcept : Held(other.callback_) {}
    Held(Held &&other) noexcept : callback_(std::exchange(other.callback_, nullptr)) {}
    Held &operator=(const Held &) = delete;
    ~Held() {
        if (callback_) ferrule_api->release_callback(callback_);
    }

    FerruleCallback *callback() const noexcept { return callback_; }

    R operator()(A &&...arguments) const {
        Frame<R, A...> frame(arguments...);
        FerruleObject *error = nullptr;
        if (ferrule_api->call_held(callback_, frame.values, &error) == 0) return frame.result();
        if (error) throw_as<PythonError>(error);
        return zero<R>();
    }

private:
    FerruleCallback *callback_;
};

template <class T> struct Callable;

template <template <class> class Template, class R, class... A> struct Callable<Template<R(A...)>> {
    using T = Template<R(A...)>;

    static void make(FerruleValue *values, int) {
        if (auto *callback = static_cast<FerruleCallback *>(values[1].as_pointer))
            ::new (values[0].as_pointer) T(Held<R, A...>(callback));
        else ::new (values[0].as_pointer) T();
    }

    static FerruleSize view(void *object, void **data) {
        const T &function = *static_cast<T *>(object);
        *data = nullptr;
#ifdef __cpp_rtti
        if (const auto *held = function.template target<Held<R, A...>>()) *data = held->callback();
#endif
        return static_cast<bool>(function);
    }

    static constexpr void describe(FerruleStandard &result) {
        result.shape = FERRULE_CALLABLE;
        result.make = make;
        result.view = view;
        result.keep = copy<T>;
        result.drop = destruct<T>;
    }
};

} // namespace ferrule::detail

#endif
