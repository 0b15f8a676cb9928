"""Tuples for small structs and classes, and members for transparent unions."""

import socket
from collections import namedtuple

import pytest

from support import bind


@pytest.fixture(scope="module")
def c():
    return bind(
        """
        #define _GNU_SOURCE
        #include <string.h>
        #include <sys/socket.h>
        #include <netinet/in.h>
        typedef struct { int x, y; } point;
        typedef struct { point from, to; } line;
        typedef struct { const char *text; char tag[4]; } label;
        typedef union { int i; float f; } either;
        static inline int sum(point p) { return p.x + p.y; }
        static inline int width(const line *l) { return l->to.x - l->from.x; }
        static inline int last_x(const point *points, int count) { return points[count - 1].x; }
        static inline void flip(point *p) { p->x = -p->x; }
        static inline int letters(label l) { return strlen(l.text) + strlen(l.tag); }
        static inline int bits(either e) { return e.i; }

        typedef union { const point *p; line *l; } shape __attribute__((transparent_union));
        static inline int first_x(shape s) { return s.p ? s.p->x : -1; }
        static inline int family_at(int fd, struct sockaddr_in *in, __SOCKADDR_ARG address) {
            socklen_t size = sizeof *in;
            return getsockname(fd, address, &size) ? -1 : in->sin_family;
        }
        """
    )


def test_a_tuple_stands_for_a_small_struct(c):
    assert (c.sum((1, 2)), c.sum(namedtuple("P", "x y")(3, 4))) == (3, 7)
    assert c.width(((1, 2), c.point(5, 6))) == 4
    assert c.letters(("four", "ab")) == 6


def test_tuples_fill_fields_and_arrays(c):
    line = c.line((1, 2))
    line.to = (8, 9)
    assert c.width(line) == 7
    assert c.last_x([(1, 2), (3, 4)], 2) == c.last_x(((1, 2), (3, 4)), 2) == c.last_x((3, 4), 1)


def test_a_tuple_must_give_every_field(c):
    with pytest.raises(TypeError, match="point or a tuple of its 2 fields, not of 1"):
        c.sum((1,))
    with pytest.raises(TypeError, match=r"point\.y"):
        c.sum((1, "2"))


@pytest.mark.parametrize("call", ["c.flip((1, 2))", "c.sum([1, 2])", "c.bits((1, 2.0))"])
def test_what_a_tuple_cannot_stand_for(c, call):
    with pytest.raises(TypeError):
        eval(call)


def test_a_transparent_union_takes_any_of_its_members(c):
    assert (c.first_x(c.point(2, 0)), c.first_x(c.line((3, 0))), c.first_x(None)) == (2, 3, -1)
    assert c.first_x(c.shape(p=c.point(4, 0))) == 4
    with pytest.raises(TypeError, match="one of the types that its union lists"):
        c.first_x(c.label())


def test_the_c_librarys_socket_addresses_are_transparent(c):
    address = c.sockaddr_in()
    with socket.socket() as unbound:
        assert c.family_at(unbound.fileno(), address, address) == socket.AF_INET


def test_a_tuple_stands_for_a_small_class():
    m = bind(
        """
        #include <vector>
        template <class T> struct Size_ {
            Size_() = default;
            Size_(T w, T h) : w(w), h(h) {}
            T w = 0, h = 0;
        };
        using Size = Size_<int>;
        using Sizef = Size_<double>;
        struct Plain { int a, b; };
        struct Box { Box(Size s, int depth = 1) : volume(s.w * s.h * depth) {} int volume; };
        struct Guarded { explicit Guarded(int, int) {} };
        struct Image { Image(int, int) {} char *data = nullptr; };
        inline int area(const Size &s) { return s.w * s.h; }
        inline double area(Sizef s) { return -s.w * s.h; }
        inline int total(const std::vector<Size> &all) { return area(all[0]) + area(all[1]); }
        inline int plain(Plain p) { return p.a - p.b; }
        inline int volume(const Box &b) { return b.volume; }
        inline void guarded(Guarded) {}
        inline void image(const Image &) {}
        """,
        ".hpp",
    )
    assert (m.area((2, 3)), m.area((2.5, 2)), m.total([(1, 2), (3, 4)])) == (6, -5, 14)
    assert (m.plain((5, 3)), m.volume(((2, 3), 4))) == (2, 24)
    for function, value in [(m.guarded, (1, 2)), (m.image, (1, 2)), (m.area, (1, 2, 3))]:
        with pytest.raises(TypeError):
            function(value)
