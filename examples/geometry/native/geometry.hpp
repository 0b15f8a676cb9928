#pragma once

#include <vector>

namespace geometry {

struct Point {
    double x;
    double y;
};

/// A closed shape whose edges do not cross.
class Polygon {
public:
    /// Throws std::invalid_argument for fewer than three corners.
    explicit Polygon(std::vector<Point> corners);

    const std::vector<Point> &corners() const { return corners_; }
    double area() const;
    double perimeter() const;

private:
    std::vector<Point> corners_;
};

/// The smallest convex polygon around the points, counterclockwise.
Polygon convex_hull(std::vector<Point> points);

}  // namespace geometry
