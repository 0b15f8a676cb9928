// For tests/runtime/test_threads.py. It counts what a real library would not survive.
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

inline std::atomic<int> alive, faults;
inline int count_alive() { return alive; }
inline int count_faults() { return faults; }

// Plain variables, which are right only if calls take turns.
inline int inside, total;

inline int add_one() {
    if (inside++) faults++;
    int before = total;
    if (before % 16 == 0) std::this_thread::yield();
    total = before + 1;
    inside--;
    return total;
}

inline const char *spell(int number) {
    static char text[16];
    std::snprintf(text, sizeof text, "%d", number);
    return text;
}

// Says that it has started, and waits to be told to go on.
inline int pause_for(int started, int resume) {
    char byte = 0;
    inside++;
    bool told = write(started, &byte, 1) == 1 && read(resume, &byte, 1) == 1;
    inside--;
    return told;
}

inline int calls_inside() { return inside; }

// Returns once `count` threads are in it.
inline void meet(int count) {
    static std::atomic<int> arrived;
    int goal = (arrived++ / count + 1) * count;
    while (arrived < goal) std::this_thread::yield();
}

struct Store;
struct Row;

namespace hidden {
enum { OPEN = 0x600d };
struct Node {
    int state = OPEN;
    Node *parent;
    std::atomic<int> children{0};
};
inline Node *node(void *handle) { return static_cast<Node *>(handle); }
inline void *make(void *parent) {
    alive++;
    if (parent) node(parent)->children++;
    return new Node{OPEN, node(parent)};
}
inline int use(void *handle) {
    std::this_thread::yield();
    if (node(handle)->state != OPEN) faults++;
    return 7;
}
inline void end(void *handle) {
    Node *self = node(handle);
    if (self->state != OPEN || self->children) faults++;
    if (self->parent) self->parent->children--;
    self->state = 0;
    delete self;
    alive--;
}
}  // namespace hidden

inline Store *store_open() { return static_cast<Store *>(hidden::make(nullptr)); }
inline void store_close(Store *store) { hidden::end(store); }
inline int store_use(Store *store) { return hidden::use(store); }
inline int store_use_freely(Store *store) { return hidden::use(store); }
inline void store_clear(Store *store) { faults += hidden::node(store)->children; }
inline Row *row_open(Store *store) { return static_cast<Row *>(hidden::make(store)); }
inline void row_close(Row *row) { hidden::end(row); }
inline Store *row_store(Row *row) { return reinterpret_cast<Store *>(hidden::node(row)->parent); }

struct Bag {
    std::vector<std::string> words;
    const char *label = nullptr;
    Bag() { alive++; }
    Bag(const Bag &) = delete;
    ~Bag() { alive--; }
    void refill(int count) { words = std::vector<std::string>(count, std::string(40, 'w')); }
};

inline double sum(const std::vector<double> &numbers) {
    double result = 0;
    for (double each : numbers) result += each;
    return result;
}

inline int apply(int (*f)(int), int value) { return f(value); }
inline int apply_address(unsigned long f, int value) { return ((int (*)(int))f)(value); }

inline int apply_on_thread(std::function<int(int)> f, int value) {
    std::thread([&] { value = f(value); }).join();
    return value;
}

struct Shape {
    Shape() { alive++; }
    virtual ~Shape() { alive--; }
    virtual int sides() { return 0; }
};

inline int sides_of(std::shared_ptr<Shape> shape) { return shape->sides(); }
