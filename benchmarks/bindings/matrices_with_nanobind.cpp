#include <nanobind/eigen/dense.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "matrices.hpp"

namespace nb = nanobind;

NB_MODULE(matrices_with_nanobind, m) {
    m.def("flip", &flip);
    m.def("corner", &corner);
    m.def("mark", &mark);
    m.def("ones", &ones);
    m.def("last", [](nb::ndarray<const double, nb::ndim<2>, nb::device::cpu> a) {
        return last({a.data(), (long)a.shape(0), (long)a.shape(1), a.stride(0), a.stride(1)});
    });
}
