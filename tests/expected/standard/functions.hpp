#include <functional>
#include <string>
struct Event { int code; };
void listen(std::function<bool(const Event &, std::string)> listener);
std::function<int(int)> adder(int amount);
