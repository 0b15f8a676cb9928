#include "geometry.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace geometry {
namespace {

// Positive when a, b, c turn left.
double turn(Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// One side of the hull of sorted points, without its last corner.
std::vector<Point> side(const std::vector<Point> &points) {
    std::vector<Point> chain;
    for (Point point : points) {
        while (chain.size() > 1 && turn(chain[chain.size() - 2], chain.back(), point) <= 0) {
            chain.pop_back();
        }
        chain.push_back(point);
    }
    if (!chain.empty()) chain.pop_back();
    return chain;
}

}  // namespace

Polygon::Polygon(std::vector<Point> corners) : corners_(std::move(corners)) {
    if (corners_.size() < 3) throw std::invalid_argument("a polygon needs three corners");
}

double Polygon::area() const {
    double twice = 0;
    Point previous = corners_.back();
    for (Point corner : corners_) twice += turn({0, 0}, std::exchange(previous, corner), corner);
    return std::abs(twice) / 2;
}

double Polygon::perimeter() const {
    double length = 0;
    Point previous = corners_.back();
    for (Point corner : corners_) {
        length += std::hypot(corner.x - previous.x, corner.y - previous.y);
        previous = corner;
    }
    return length;
}

Polygon convex_hull(std::vector<Point> points) {
    std::sort(points.begin(), points.end(),
              [](Point a, Point b) { return std::tie(a.x, a.y) < std::tie(b.x, b.y); });
    std::vector<Point> hull = side(points);
    std::reverse(points.begin(), points.end());
    for (Point corner : side(points)) hull.push_back(corner);
    return Polygon(std::move(hull));
}

}  // namespace geometry
