// Parameters have no names, which selects nanobind's quickest dispatcher, and instances are pooled.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "subject.h"
#include "subject.hpp"

namespace nb = nanobind;

using Doubles = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

NB_MODULE(with_nanobind, m) {
    nb::class_<Point>(m, "Point", nb::pooled(), nb::is_final())
        .def_rw("x", &Point::x)
        .def_rw("y", &Point::y)
        .freeze();
    m.def("add", &add);
    m.def("norm_squared", &norm_squared);
    m.def("make_point", &make_point);
    m.def("total", [](const Doubles &values) { return total(values.data(), values.shape(0)); });
    m.def("skip_spaces", &skip_spaces);

    nb::class_<Scale>(m, "Scale", nb::pooled(), nb::is_final())
        .def(nb::init<int>())
        .def("apply", &Scale::apply)
        .freeze();
    m.def("multiply", &multiply);
    m.def("weigh", nb::overload_cast<int>(&weigh));
    m.def("weigh", nb::overload_cast<double>(&weigh));
    m.def("weigh", nb::overload_cast<const Scale &>(&weigh));
    m.def("echo", &echo);
    m.def("digest_vector", &digest_vector);
    m.def("make_vector", &make_vector);
}
