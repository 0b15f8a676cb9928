#pragma once
namespace core {
enum Level { low, high };
struct Shape { virtual ~Shape(); virtual double area() const; };
}
