#include <memory>
struct Part { int id; };
struct Recycle { void operator()(Part *) const; };
struct Machine { std::unique_ptr<Part> part; };
std::unique_ptr<Part> swap(std::unique_ptr<Part> taken, const std::unique_ptr<Part> &looked_at);
std::unique_ptr<Part, Recycle> recycled();
std::shared_ptr<const Part> share(std::shared_ptr<Machine> machine);
