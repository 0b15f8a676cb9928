#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "subject.h"
#include "subject.hpp"

namespace py = pybind11;

using Doubles = py::array_t<double, py::array::c_style>;

PYBIND11_MODULE(with_pybind11, m) {
    py::class_<Point>(m, "Point", py::is_final())
        .def_readwrite("x", &Point::x)
        .def_readwrite("y", &Point::y);
    m.def("add", &add);
    m.def("norm_squared", &norm_squared);
    m.def("make_point", &make_point);
    m.def("total", [](const Doubles &values) { return total(values.data(), values.size()); });
    m.def("skip_spaces", &skip_spaces);

    py::class_<Scale>(m, "Scale", py::is_final()).def(py::init<int>()).def("apply", &Scale::apply);
    m.def("multiply", &multiply);
    m.def("weigh", py::overload_cast<int>(&weigh));
    m.def("weigh", py::overload_cast<double>(&weigh));
    m.def("weigh", py::overload_cast<const Scale &>(&weigh));
    m.def("echo", &echo);
    m.def("digest_vector", &digest_vector);
    m.def("make_vector", &make_vector);
}
