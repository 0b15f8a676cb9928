#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct Cell {
    int *a, *b;
    int *first() const { return a; }
    int *first_unless(const int *other) const { return other ? nullptr : a; }
    Cell &operator=(const Cell &) = default;
};
struct Pair { Cell left, right; };
struct Shelf { std::vector<Cell> cells; };
struct Link { Cell *cell; };
inline Cell shared_cell;

inline Cell cell_of(int *a, int *b) { return {a, b}; }
inline Cell copy_of(const Cell *cell) { return *cell; }
inline Cell nth(const Cell *cells, int i) { return cells[i]; }
inline int *first_of(const Cell *cell) { return cell->a; }
inline int read_after(const Cell *cell, void (*meanwhile)()) {
    const int *a = cell->a;
    meanwhile();
    return a ? *a : 0;
}
inline int read_linked_after(const Link *link, void (*meanwhile)()) {
    return read_after(link->cell, meanwhile);
}

class Row {
    Cell cells[2] = {};
public:
    Cell &operator[](int i) { return cells[i]; }
    int read(int i) const { return *cells[i].a; }
};
class Label {
    const char *text = "";
public:
    Label &operator=(const char *other) { text = other; return *this; }
    const char *get() const { return text; }
};
// Assignment copies the number, and not the pointer.
struct Map {
    int *data;
    Map &operator=(const Map &other) { *data = *other.data; return *this; }
};

struct Part {
    static inline int alive;
    int value = 7;
    Part() { alive++; }
    Part(const Part &other) : value(other.value) { alive++; }
    Part &operator=(const Part &) = default;
    ~Part() { alive--; }
};
struct Corner { int x = 1; int get() const { return x; } };
struct Box {
    Corner corner;
    std::unique_ptr<Part> part = std::make_unique<Part>();
    std::shared_ptr<Part> shared = std::make_shared<Part>();
    std::vector<Part> parts = std::vector<Part>(1);
    std::optional<Part> maybe = Part();
    std::string name;
    Part &get_part() { return *part; }
    Part &get_shared() { return *shared; }
    Part &get_parts() { return parts[0]; }
    Part &get_maybe() { return *maybe; }
};
struct Yard {
    std::map<int, std::vector<Part>> rows{{0, {Part()}}};
    std::list<Part> queue{Part()};
    Part &in_row() { return rows[0][0]; }
    Part &in_queue() { return queue.front(); }
};
struct Viewer {
    Box *box;
    Part *chosen;
    Viewer(Box &box, bool chooses) : box(&box), chosen(chooses ? &box.parts[0] : nullptr) {}
};
inline Part *part_of(Box &box) { return box.part.get(); }
inline int alive_after(Box &, void (*meanwhile)()) { meanwhile(); return Part::alive; }
struct Bag {
    std::vector<Part> parts = std::vector<Part>(1);
    Part &first() { return parts[0]; }
    Bag &operator=(const Bag &) = default;
};
struct Trunk { Bag bag; };
