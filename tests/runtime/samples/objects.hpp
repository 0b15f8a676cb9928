// C++ objects whose constructors and destructors are counted.
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

struct Counted {
    static inline int alive = 0;
    static constexpr int most = 3;
    std::string text = "long enough to need memory of its own";
    Counted() { alive++; }
    explicit Counted(int fail) { if (fail) throw std::invalid_argument("refused"); alive++; }
    Counted(const Counted &other) : text(other.text) { alive++; }
    Counted &operator=(const Counted &) = default;
    ~Counted() { alive--; }
    Counted &self() { return *this; }
    int kind() const { return 1; }
    static int kind(int value) { return value; }
};

struct Left { int left = 1; virtual ~Left() = default; };
struct Right { int right = 2; virtual ~Right() = default; int get_right() const { return right; } };
struct Both : Left, Right { int own = 3; };
inline Right *as_right(Both &both) { return &both; }

struct Shelf {
    std::vector<Counted> items{2};
    auto begin() { return items.begin(); }
    auto end() { return items.end(); }
    void clear() { items.clear(); }
    std::function<int()> sizer() { return [this] { return int(items.size()); }; }
};

struct Slice {
    const char *data;
    Slice(const char *text) : data(text) {}
};
inline std::string copy_of(const Slice &slice) { return slice.data; }

struct Listener {
    static inline int alive = 0;
    Listener() { alive++; }
    virtual ~Listener() { alive--; }
    virtual int hear(int value) { return value; }
};
struct Speaker {
    Listener *listener = nullptr;
    std::unique_ptr<Listener> owned;
    std::function<int(int)> handler;
    void remember(Listener *given) { listener = given; }
    void keep(Listener *given) { listener = given; }
    void own(std::unique_ptr<Listener> given) { owned = std::move(given); listener = owned.get(); }
    Listener *current() { return listener; }
    int say(int value) { return listener->hear(value); }
    int handle(int value) { return handler(value); }
};

inline int sum_of(const int (&values)[3]) { return values[0] + values[1] + values[2]; }
inline int ask(const std::function<void(int &)> &f) { int answer = 1; f(answer); return answer; }

struct Plain { int value; };
inline int take(std::unique_ptr<Plain> plain, int extra) { return plain->value + extra; }

inline const char *width(unsigned char) { return "byte"; }
inline const char *width(short) { return "short"; }
inline const char *width(long) { return "long"; }
inline const char *narrow(unsigned char) { return "byte"; }
inline const char *narrow(short) { return "short"; }
inline const char *narrow(double) { return "double"; }

struct Worker {
    std::function<void()> on_end;
    ~Worker() { if (on_end) std::thread(on_end).join(); }
};
struct Owner {
    int cells[2] = {};
    std::unique_ptr<Counted> one, other;
    std::vector<std::unique_ptr<Counted>> many;
    std::vector<Counted *> seen;
    std::shared_ptr<Listener> shared;
    std::unique_ptr<Worker> worker;
    std::vector<std::unique_ptr<Worker>> workers;
};
inline void take_both(std::unique_ptr<Counted>, std::unique_ptr<Counted>, const std::string &) {}
inline int call_sizer(const std::function<int()> &sizer) { return sizer(); }

struct Large { const int id; int cells[60]; };
