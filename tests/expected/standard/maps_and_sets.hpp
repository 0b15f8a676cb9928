#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
std::map<int, std::set<long>> group(const std::unordered_map<int, double> &weights);
void collect(std::unordered_set<int> &seen);
