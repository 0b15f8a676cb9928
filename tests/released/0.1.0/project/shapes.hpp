#pragma once
#include <array>
#include <cassert>
#include <chrono>
#include <complex>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <set>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "ledger.h"

namespace geo {

enum class Edge { top = 1, left = 2 };
inline Edge operator|(Edge a, Edge b) { return Edge(int(a) | int(b)); }
inline int shapes_alive;

struct Shape {
    Shape() { shapes_alive++; }
    Shape(const Shape &) { shapes_alive++; }
    virtual ~Shape() { shapes_alive--; }
    virtual double area() const = 0;
    virtual std::string name() const { return "shape"; }
};
struct Tagged { int tag = 5; };
struct Square : Tagged, Shape {
    explicit Square(double side = 1) : side(side) {}
    double area() const override { return side * side; }
    static Square unit() { return Square(); }
    double side;
};
inline int tag_of(const Tagged &object) { return object.tag; }
inline std::string describe(const Shape &shape) {
    return shape.name() + " " + std::to_string(int(shape.area()));
}
inline std::unique_ptr<Shape> make_square(double side) { return std::make_unique<Square>(side); }
inline double use_up(std::unique_ptr<Shape> shape) { return shape->area(); }

class Drawing {
    std::vector<std::shared_ptr<Shape>> shapes;
public:
    void add(std::shared_ptr<Shape> shape) { shapes.push_back(shape); }
    Shape &operator[](int index) { return *shapes.at(index); }
    std::vector<double> measure(std::function<double(const Shape &)> how) const {
        std::vector<double> results;
        for (auto &shape : shapes) results.push_back(how(*shape));
        return results;
    }
    std::vector<int> layers;
};

struct Point {
    int x, y;
    Point operator+(const Point &other) const { return {x + other.x, y + other.y}; }
    Point &operator*=(int by) { return x *= by, y *= by, *this; }
    bool operator==(const Point &other) const { return x == other.x && y == other.y; }
};
inline Point operator*(int by, Point point) { return point *= by; }
inline std::ostream &operator<<(std::ostream &out, const Point &point) {
    return out << point.x << "," << point.y;
}
struct Line {
    Point ends[2];
    Point *begin() { return ends; }
    Point *end() { return ends + 2; }
};
struct Metres { Metres(double value) : value(value) {} double value; };
inline double in_centimetres(Metres length) { return 100 * length.value; }

inline const char *kind(int) { return "int"; }
inline const char *kind(double) { return "double"; }
inline const char *kind(const std::string &) { return "string"; }
inline int digits(int a, int b = 2, int c = 3) { return 100 * a + 10 * b + c; }
inline void check(int number) {
    assert(number != 0);
    if (number < 0) throw std::invalid_argument("negative");
}
template <class T> struct Box { T value; T twice() const { return value + value; } };

using Index = std::map<std::string, std::set<int>>;
using Choice = std::variant<std::monostate, int, std::string>;
using Parts = std::tuple<std::optional<int>, std::array<double, 2>, std::complex<double>>;
inline Index same_index(const Index &index) { return index; }
inline Choice same_choice(Choice choice) { return choice; }
inline Parts same_parts(Parts parts) { return parts; }
inline std::u16string same_utf16(std::u16string text) { return text; }
inline std::string_view tail(std::string_view text) { return text.substr(1); }
inline std::filesystem::path folder(const std::filesystem::path &file) { return file.parent_path(); }
inline std::chrono::milliseconds doubled(std::chrono::milliseconds time) { return 2 * time; }
inline void append(std::vector<int> &numbers) { numbers.push_back(9); }
inline std::function<int(int)> adder(int amount) { return [=](int x) { return x + amount; }; }

inline entry bill(ledger *book, const Shape &shape) {
    entry item{};
    item.amount = shape.area(), item.kind = DEBIT;
    ledger_add(book, item);
    return item;
}

}  // namespace geo

template <> struct std::hash<geo::Point> {
    size_t operator()(const geo::Point &point) const { return 100 * point.x + point.y; }
};
