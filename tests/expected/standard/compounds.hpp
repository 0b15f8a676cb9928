#include <chrono>
#include <complex>
#include <optional>
#include <tuple>
#include <variant>
std::pair<int, bool> split(std::tuple<int, double, const char *> parts, std::tuple<> none);
std::optional<int> choose(std::variant<std::monostate, int, double> among);
std::complex<double> rotate(std::complex<float> by);
std::chrono::system_clock::time_point after(std::chrono::milliseconds wait);
