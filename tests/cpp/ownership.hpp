#pragma once
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

struct Counted {
    static inline int live = 0;
    Counted() { ++live; }
    Counted(const Counted &) { ++live; }
    ~Counted() { --live; }
};
inline int alive() { return Counted::live; }

struct Animal {
    explicit Animal(int age = 1) : age(age) {}
    virtual ~Animal() = default;
    virtual std::string sound() const { return "..."; }
    int age;
    const char *label = nullptr;
private:
    Counted counted;
};
struct Tagged { virtual ~Tagged() = default; long tag = 7; };
struct Dog : Tagged, Animal { std::string sound() const override { return "woof"; } };
struct Plain { int value; };

// ---- unique_ptr ----

inline std::unique_ptr<Animal> adopt(bool dog) { return dog ? std::make_unique<Dog>() : std::make_unique<Animal>(); }
inline std::unique_ptr<Animal> nobody() { return nullptr; }
inline std::string consume(std::unique_ptr<Animal> animal) { return animal ? animal->sound() : "null"; }
inline void drop_last(std::vector<std::unique_ptr<Animal>> &animals) { animals.pop_back(); }
inline std::string peek(const std::unique_ptr<Animal> &animal) { return animal->sound(); }
inline int consume_plain(std::unique_ptr<Plain> plain) { return plain->value; }
inline int consume_with(std::unique_ptr<Animal>, int number) { return number; }
inline std::unique_ptr<int[]> squares() { return std::unique_ptr<int[]>(new int[3]{0, 1, 4}); }
inline std::unique_ptr<std::string> doubled(std::unique_ptr<std::string> text) { *text += *text; return text; }

struct Recycler { int *recycled; void operator()(Plain *plain) const { ++*recycled; delete plain; } };
inline int &recycled() { static int count = 0; return count; }
inline std::unique_ptr<Plain, Recycler> lease() { return {new Plain{5}, Recycler{&recycled()}}; }
inline int give_back(std::unique_ptr<Plain, Recycler> plain) { return plain->value; }

struct Farm {
    std::unique_ptr<Animal> favourite;
    void add(std::unique_ptr<Animal> animal) { animals.push_back(std::move(animal)); }
    void replace(std::vector<std::unique_ptr<Animal>> others) { animals = std::move(others); }
    const std::vector<std::unique_ptr<Animal>> &all() const { return animals; }
    std::vector<std::unique_ptr<Animal>> sell() { return std::move(animals); }
    std::string chorus() const { std::string text; for (auto &each : animals) text += each->sound(); return text; }
private:
    std::vector<std::unique_ptr<Animal>> animals;
};

// ---- shared_ptr ----

struct Kennel {
    std::shared_ptr<Animal> resident;
    void watch(const std::shared_ptr<Animal> &animal) { watched = animal; }
    bool sees() const { return !watched.expired(); }
    long owners() const { return resident.use_count(); }
    std::string listen() const { return resident->sound(); }
    void clear_on_a_thread() { std::thread([this] { resident.reset(); }).join(); }
private:
    std::weak_ptr<Animal> watched;
};
inline std::shared_ptr<Animal> shared_dog() { return std::make_shared<Dog>(); }
inline std::shared_ptr<const Animal> read_only() { return std::make_shared<Animal>(); }
inline int age_of(std::shared_ptr<Animal> &animal) { return animal->age; }
inline void swap_in_a_dog(std::shared_ptr<Animal> &animal) { animal = shared_dog(); }
inline void fetch(std::shared_ptr<Animal> &shared, std::unique_ptr<Animal> *unique) { shared = shared_dog(); *unique = adopt(true); }
inline long tag_of(std::shared_ptr<Tagged> tagged) { return tagged->tag; }
inline std::vector<std::shared_ptr<Animal>> herd(std::vector<std::shared_ptr<Animal>> animals) { return animals; }
inline std::shared_ptr<std::vector<int>> shared_list(std::shared_ptr<std::vector<int>> values) { return values; }

struct Node : std::enable_shared_from_this<Node> {
    static std::shared_ptr<Node> create() { return std::make_shared<Node>(); }
    std::shared_ptr<Node> self() { return shared_from_this(); }
    Node *raw() { return this; }
private:
    Counted counted;
};
inline bool shares_itself(std::shared_ptr<Node> node) {
    auto other = node->shared_from_this();
    return !node.owner_before(other) && !other.owner_before(node);
}

// ---- std::function ----

inline int apply(const std::function<int(int)> &function, int value) { return function ? function(value) : -1; }
inline std::function<int(int)> adder(int amount) { return [amount, counted = Counted()](int x) { return x + amount; }; }
inline std::function<int(int)> same(std::function<int(int)> function) { return function; }
inline std::string mapped(std::function<std::string(const std::string &, std::vector<int>)> f) { return f("a", {1, 2}); }
inline int aged(std::function<void(Animal &)> f) { Animal animal; f(animal); return animal.age; }
inline std::string built(std::function<std::unique_ptr<Animal>()> factory) { return factory()->sound(); }
inline std::vector<int> collected(std::function<void(std::vector<int> &)> f) { std::vector<int> v{1}; f(v); return v; }
inline int on_a_thread(std::function<int()> f) { int result; std::thread([&] { result = f(); }).join(); return result; }
inline void unwinding(std::function<void()> f) { Counted counted; f(); }
inline std::string caught(std::function<void()> f) {
    try { f(); } catch (const std::exception &error) { return error.what(); }
    return "nothing";
}
inline std::string arity(std::function<void(int)>) { return "one"; }
inline std::string arity(std::function<void(int, int)>) { return "two"; }
inline int by_reference(std::function<int()> &f) { return f(); }
inline std::string arity(int) { return "int"; }
struct Button { std::function<int()> on_click; int click() { return on_click(); } };

// ---- Virtual ----

class Job {
public:
    virtual ~Job() = default;
    virtual int run(int input) = 0;
    virtual std::string name() const { return "job"; }
    virtual std::vector<double> weights(const std::string &, Plain) { return {}; }
    virtual int quiet() noexcept { return 1; }
    int hooked() { return hook() + secret(); }
protected:
    Job() = default;
    virtual int hook() { return 10; }
private:
    virtual int secret() = 0;
};
inline std::string describe(Job &job) { return job.name() + ":" + std::to_string(job.run(2)); }
inline std::vector<double> weigh(Job &job) { return job.weights("abc", Plain{4}); }
inline int quietly(Job &job) { return job.quiet(); }
struct Scaler {
    explicit Scaler(int factor) : factor(factor) {}
    virtual ~Scaler() = default;
    virtual int scale(int value) const { return value * factor; }
    virtual std::unique_ptr<Scaler> next() const { return nullptr; }
    int factor;
};
inline int scale_by_next(const Scaler &scaler) { return scaler.next()->scale(10); }
inline Job *&current() { static Job *job; return job; }
inline void install(Job *job) { current() = job; }
inline Job *installed() { return current(); }

struct Item { int id = 7; };
inline int wholes;
struct Whole { Item item; Whole() { wholes++; } ~Whole() { wholes--; } };
inline std::shared_ptr<Whole> make_whole() { return std::make_shared<Whole>(); }
inline Item *item_of(std::shared_ptr<Whole> whole) { return &whole->item; }
