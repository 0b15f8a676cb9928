#include "parent.hpp"
struct Square : core::Shape { double area() const override; };
core::Level rank(const core::Shape &shape);
