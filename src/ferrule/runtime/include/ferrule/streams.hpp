// A std::iostream over a Python file. See streams.py.
#ifndef FERRULE_STREAMS_HPP
#define FERRULE_STREAMS_HPP

#include <istream>

#include "module.h"

namespace ferrule {
namespace detail {

// Writing is not buffered, since a library may keep the stream and never flush it.
class FileBuffer final : public std::streambuf {
public:
    explicit FileBuffer(FerruleObject *adapter) : adapter_(adapter) { drop_input(); }

    // Leaves Python's file just after what C++ has consumed, if the file can go back.
    void settle() {
        if (use(FERRULE_STREAM_SETTLE, nullptr, egptr() - gptr()) > 0) drop_input();
    }

private:
    static constexpr long long put_back = 16, chunk = 4096;

    long long use(FerruleStreamAction action, const char *data, long long count) {
        return ferrule_api->use_stream(adapter_, action, const_cast<char *>(data), count);
    }

    char *start() { return input_ + put_back; }
    void drop_input() { setg(start(), start(), start()); }

    int_type underflow() override {
        const long long kept = gptr() - eback() < put_back ? gptr() - eback() : put_back;
        __builtin_memmove(start() - kept, gptr() - kept, static_cast<FerruleSize>(kept));
        const long long count = use(FERRULE_STREAM_READ, start(), chunk);
        setg(start() - kept, start(), start() + (count > 0 ? count : 0));
        return count > 0 ? traits_type::to_int_type(*gptr()) : traits_type::eof();
    }

    std::streamsize xsputn(const char *data, std::streamsize count) override {
        if (gptr() < egptr()) settle();
        return use(FERRULE_STREAM_WRITE, data, count) < 0 ? 0 : count;
    }

    int_type overflow(int_type unit) override {
        if (traits_type::eq_int_type(unit, traits_type::eof())) return traits_type::not_eof(unit);
        const char character = traits_type::to_char_type(unit);
        return xsputn(&character, 1) ? unit : traits_type::eof();
    }

    int sync() override { return use(FERRULE_STREAM_FLUSH, nullptr, 0) < 0 ? -1 : 0; }

    pos_type seekoff(off_type offset, std::ios_base::seekdir from, std::ios_base::openmode) override {
        const auto action = from == std::ios_base::beg   ? FERRULE_STREAM_SEEK_TO
                            : from == std::ios_base::cur ? FERRULE_STREAM_SEEK_BY
                                                         : FERRULE_STREAM_SEEK_FROM_END;
        if (action == FERRULE_STREAM_SEEK_BY) offset -= egptr() - gptr();
        const long long position = use(action, nullptr, offset);
        if (position >= 0) drop_input();
        return pos_type(position);
    }

    pos_type seekpos(pos_type position, std::ios_base::openmode mode) override {
        return seekoff(off_type(position), std::ios_base::beg, mode);
    }

    FerruleObject *adapter_;
    char input_[put_back + chunk];
};

template <class Base> struct FileStream final : std::iostream {
    explicit FileStream(FerruleObject *adapter) : std::iostream(nullptr), buffer(adapter) {
        rdbuf(&buffer);
    }

    static FileStream *at(void *base) { return static_cast<FileStream *>(static_cast<Base *>(base)); }
    static void *create(FerruleObject *adapter) {
        return static_cast<Base *>(new (std::nothrow) FileStream(adapter));
    }
    static void destroy(void *base) { delete at(base); }
    static void settle(void *base) {
        at(base)->buffer.settle();
        at(base)->clear();
    }

    FileBuffer buffer;
};

} // namespace detail

template <class Base> constexpr FerruleStream stream() {
    using T = detail::FileStream<Base>;
    return {std::is_base_of_v<std::istream, Base>, std::is_base_of_v<std::ostream, Base>, T::create,
            T::destroy, T::settle};
}

} // namespace ferrule

#endif
