#include <array>
#include <deque>
#include <initializer_list>
#include <list>
#include <span>
#include <vector>
struct Item { std::vector<int> sizes; };
std::vector<Item> items(const std::vector<Item *> &from, std::vector<int> *written_back);
std::deque<int> queue(std::list<bool> flags, std::initializer_list<int> more);
std::array<double, 3> triple(std::span<const float> any, std::span<int, 2> pair);
