#include <memory>
#include <string>
struct Part { Part(); ~Part(); };
bool find(int &index, std::string *name, Part &copy, std::unique_ptr<Part> &owned);
