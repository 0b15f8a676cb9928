"""Finds, measures and outlines the shapes in a noisy picture, with OpenCV and no C++.

Needs OpenCV's headers and libraries: apt install libopencv-imgproc-dev
"""

import numpy as np

import ferrule
from ferrule.presets.adapters import OPENCV

# Without `only`, all of core and imgproc is bound, which takes longer the first time.
FUNCTIONS = "GaussianBlur boundingRect contourArea cvtColor findContours inRange mean rectangle"
ENUMS = "ColorConversionCodes ContourApproximationModes RetrievalModes"

cv = ferrule.load(
    ["opencv2/core.hpp", "opencv2/imgproc.hpp"],
    name="shapes",
    include_dirs="/usr/include/opencv4",
    libraries=["opencv_core", "opencv_imgproc"],
    only=[f"cv::{name}" for name in f"{FUNCTIONS} {ENUMS}".split()],
    rules=OPENCV,
).cv


def photograph() -> np.ndarray:
    """A red square, a red bar and a blue square, in OpenCV's order: blue, green, red."""
    picture = np.random.default_rng(0).integers(0, 40, (120, 160, 3), np.uint8)
    picture[20:60, 20:60] = picture[80:100, 40:140] = (0, 0, 255)
    picture[20:60, 100:140] = (255, 0, 0)
    return picture


def outline_red_shapes(picture: np.ndarray) -> list[tuple[int, int, int, int]]:
    smooth, mask, contours = cv.Mat(), cv.Mat(), []
    cv.GaussianBlur(picture, smooth, (5, 5), 1.0)
    cv.inRange(smooth, (0, 0, 128), (80, 80, 255), mask)
    cv.findContours(mask, contours, cv.RETR_EXTERNAL, cv.CHAIN_APPROX_SIMPLE)
    boxes = [cv.boundingRect(each) for each in contours if cv.contourArea(each) > 100]
    for box in boxes:
        cv.rectangle(picture, box, (0, 255, 0))  # draws in NumPy's own memory
    return sorted((box.x, box.y, box.width, box.height) for box in boxes)


if __name__ == "__main__":
    picture = photograph()
    for x, y, width, height in outline_red_shapes(picture):
        print(f"a red shape of {width} x {height} at ({x}, {y})")
    print(f"{(picture == (0, 255, 0)).all(axis=2).sum()} pixels of outline")
