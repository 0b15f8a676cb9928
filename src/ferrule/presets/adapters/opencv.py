"""OpenCV's `Mat`, and through it `InputArray` and `OutputArray`. Channels come last."""

from ferrule.rules import Array, Convert, Rule

_SHAPE = """[&] {
    std::vector<long> all(self.size.p, self.size.p + self.dims);
    if (all.empty()) all = {0, 0};
    if (self.channels() > 1) all.push_back(self.channels());
    return all;
}()"""

_STRIDES = """[&] {
    std::vector<long> all(std::max(self.dims, 2) + (self.channels() > 1), 1);
    const auto in_items = [&](size_t bytes) { return bytes / self.elemSize1(); };
    std::transform(self.step.p, self.step.p + self.dims, all.begin(), in_items);
    return all;
}()"""

_DEPTHS = {
    "uint8": "CV_8U",
    "int8": "CV_8S",
    "uint16": "CV_16U",
    "int16": "CV_16S",
    "int32": "CV_32S",
    "float32": "CV_32F",
    "float64": "CV_64F",
    "float16": "CV_16F",
}
_DTYPE = "".join(f'self.depth() == {depth} ? "{name}" : ' for name, depth in _DEPTHS.items()) + '""'
_DEPTH = "".join(f'dtype == "{name}" ? {depth} : ' for name, depth in _DEPTHS.items())

# For any other item, and for strides that a Mat cannot have, this makes the nearest Mat there is.
# Ferrule sees the difference, and copies the array to that form or refuses it.
_MAKE = f"""[&] {{
    const int depth = {_DEPTH}
        dtype == "bool" ? CV_8U : dtype.find("int") != dtype.npos ? CV_32S : CV_64F;
    const bool is_image = shape.size() != 3 ? 3 > shape.size() : shape[2] && CV_CN_MAX >= shape[2];
    if (!is_image) return cv::Mat(std::vector<int>(shape.begin(), shape.end()), depth, data);
    const long step = std::max(strides[0], shape[1] * shape[2]) * CV_ELEM_SIZE1(depth);
    return cv::Mat((int)shape[0], (int)shape[1], CV_MAKETYPE(depth, (int)shape[2]), data, step);
}}()"""

OPENCV: tuple[Rule, ...] = (
    Array("cv::Mat", "self.ptr()", _SHAPE, _STRIDES, _DTYPE, _MAKE, shared=True),
    Array("cv::Matx<T_, M_, N_>", "self.val", ["M_", "N_"], make="Self(data)"),
    Array("cv::Vec<T_, N_>", "self.val", ["N_"], make="Self(data)"),
    Array("cv::Scalar_<T_>", "self.val", ["4"]),
    Convert("cv::MatExpr", "cv::Mat", get="cv::Mat(self)"),
    # So that a colour or a bound can be a tuple.
    Convert("cv::_InputArray", "std::vector<double>", make="cv::_InputArray(value)"),
)
