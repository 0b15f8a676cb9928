"""OpenCV through the `OPENCV` rules, with the module that its example builds."""

import runpy

import numpy as np
import pytest

from support import ROOT, require_header

EXAMPLE = ROOT / "examples" / "opencv_shapes.py"


@pytest.fixture(scope="module")
def cv():
    require_header("opencv4/opencv2/imgproc.hpp", "libopencv-imgproc-dev")
    return runpy.run_path(str(EXAMPLE))["cv"]


@pytest.fixture
def image():
    return np.arange(6 * 8 * 3, dtype=np.uint8).reshape(6, 8, 3)


def test_the_example_finds_the_red_shapes(cv, capsys):
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "a red shape of 40 x 40 at (20, 20)",
        "a red shape of 100 x 20 at (40, 80)",
        "392 pixels of outline",
    ]


def test_an_input_may_have_any_layout(cv, image):
    for each in (image, image[1:4, 2:5], image[::-1, ::2], image.transpose(1, 0, 2)):
        out = cv.Mat()
        cv.cvtColor(each, out, cv.COLOR_BGR2RGB)
        assert np.array_equal(out, each[..., ::-1])
    assert np.asarray(cv.mean(image[..., 1]))[0] == image[..., 1].mean()
    assert cv.contourArea(np.array([[0, 0], [4, 0], [4, 2]])) == 4


def test_an_output_array_is_filled_or_refused(cv, image):
    out = np.zeros_like(image)
    cv.cvtColor(image, out, cv.COLOR_BGR2RGB)
    assert np.array_equal(out, image[..., ::-1])
    with pytest.raises(ValueError, match=r"new memory.*shape \(6, 8\)"):
        cv.cvtColor(image, out, cv.COLOR_BGR2GRAY)
    with pytest.raises(ValueError, match="a copy will not do"):
        cv.cvtColor(image, out[:, ::-1], cv.COLOR_BGR2RGB)
    out.flags.writeable = False
    with pytest.raises(TypeError, match="read-only"):
        cv.cvtColor(image, out, cv.COLOR_BGR2RGB)


def test_a_view_keeps_the_pixels_that_a_mat_gives_up(cv, image):
    out = cv.Mat()
    cv.cvtColor(image, out, cv.COLOR_BGR2RGB)
    earlier = np.asarray(out)
    cv.cvtColor(np.zeros((300, 300, 3), np.uint8), out, cv.COLOR_BGR2GRAY)
    assert np.array_equal(earlier, image[..., ::-1]) and np.asarray(out).shape == (300, 300)
