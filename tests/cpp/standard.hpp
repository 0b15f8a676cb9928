#pragma once
#include <array>
#include <chrono>
#include <complex>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <list>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#define ECHO(name, ...) inline __VA_ARGS__ name(__VA_ARGS__ value) { return value; }

struct Point {
    int x = 0, y = 0;
    static inline int alive = 0;
    Point(int x, int y) : x(x), y(y) { ++alive; }
    Point(const Point &other) : x(other.x), y(other.y) { ++alive; }
    Point &operator=(const Point &) = default;
    ~Point() { --alive; }
    static int count() { return alive; }
};
struct alignas(256) Wide { int value; };
enum class Colour { red, green };

ECHO(text, std::string)
ECHO(wide, std::wstring)
ECHO(utf16, std::u16string)
ECHO(utf8, std::u8string)
ECHO(view, std::string_view)
ECHO(path, std::filesystem::path)
inline std::size_t bytes_in(const std::string &text) { return text.size(); }
inline std::size_t units_in(std::u16string_view text) { return text.size(); }
inline void shout(std::string &text) { text += "!"; }
inline std::string joined(const std::vector<std::string_view> &parts) {
    std::string result;
    for (auto part : parts) result += part;
    return result;
}

ECHO(doubles, std::vector<double>)
ECHO(floats, std::vector<float>)
ECHO(counts, std::vector<unsigned>)
ECHO(octets, std::vector<std::uint8_t>)
ECHO(bits, std::vector<bool>)
ECHO(colours, std::vector<Colour>)
ECHO(words, std::list<std::string>)
ECHO(queue, std::deque<int>)
ECHO(grid, std::vector<std::vector<int>>)
ECHO(points, std::vector<Point>)
ECHO(pointers, std::vector<Point *>)
ECHO(triple, std::array<int, 3>)
ECHO(segment, std::array<Point, 2>)
ECHO(ordered, std::set<int>)
ECHO(hashed, std::unordered_set<std::string>)
ECHO(paths, std::set<std::vector<int>>)
ECHO(ages, std::map<std::string, int>)
ECHO(places, std::unordered_map<int, std::vector<Point>>)
ECHO(couple, std::pair<int, std::string>)
ECHO(record, std::tuple<bool, Point, std::vector<double>>)
ECHO(nothing, std::tuple<>)
ECHO(maybe, std::optional<int>)
ECHO(maybe_point, std::optional<Point>)
ECHO(either, std::variant<std::monostate, double, int, bool, std::string, std::vector<int>, Point>)
ECHO(json, std::variant<std::nullptr_t, double>)
ECHO(phase, std::complex<float>)
ECHO(phases, std::vector<std::complex<double>>)
ECHO(milliseconds, std::chrono::milliseconds)
ECHO(hours, std::chrono::hours)
ECHO(instant, std::chrono::system_clock::time_point)

inline int alternative(const std::variant<double, int, bool, std::string> &value) { return int(value.index()); }
inline int aligned_sum(const std::vector<Wide> &values) { return values[0].value + values[1].value; }
inline std::pair<const std::string &, int> labelled() {
    static const std::string label = "label";
    return {label, 1};
}
inline int or_default(std::optional<int> value = std::nullopt) { return value.value_or(-1); }
inline long long ticks(std::chrono::nanoseconds time) { return time.count(); }
inline double seconds(std::chrono::duration<double> time) { return time.count(); }
inline long long since_epoch(std::chrono::system_clock::time_point time) {
    return std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
}

inline void push(std::vector<int> &values, int value) { values.push_back(value); }
inline bool push_if_given(std::vector<std::string> *values) { return values && (values->push_back("new"), true); }
inline void shift(std::vector<Point> &values) { for (auto &point : values) ++point.x; }
inline void rename_key(std::map<std::string, int> &values) { values["new"] = values["old"]; values.erase("old"); }
inline void drop_first(std::set<int> &values) { values.erase(values.begin()); }

inline double total(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }
inline void halve(std::span<double> values) { for (double &value : values) value /= 2; }
inline int dot(std::span<const int, 2> values) { return values[0] * values[1]; }
inline std::size_t letters(std::span<const std::string> values) { return values[0].size() + values[1].size(); }
inline int widest(std::initializer_list<Point> values) { return values.begin()[values.size() - 1].x; }
inline std::span<const int> primes() { static const int values[] = {2, 3, 5}; return values; }

inline std::string kind(const std::vector<double> &) { return "doubles"; }
inline std::string kind(const std::vector<int> &) { return "ints"; }
inline std::string kind(const std::vector<std::string> &) { return "strings"; }
inline std::string kind(const std::set<int> &) { return "set"; }
inline std::string kind(const std::map<int, int> &) { return "map"; }
inline std::string kind(const std::pair<int, int> &) { return "pair"; }
inline std::string kind(const std::filesystem::path &) { return "path"; }
inline std::string kind(const char *) { return "chars"; }
inline std::string kind(const std::string &) { return "string"; }

struct Config {
    std::string name = "default";
    std::vector<int> sizes{1, 2};
    std::vector<Point> corners{{1, 2}};
    std::map<std::string, std::vector<int>> groups{{"a", {1}}};
    std::set<int> flags{4};
    std::optional<double> limit;
    std::string_view note;
    int sum() const { return std::accumulate(sizes.begin(), sizes.end(), 0); }
    const std::vector<int> &get_sizes() const { return sizes; }
};
inline const std::vector<std::string> names{"a", "b"};
