/* A C library with one of everything that the runtime has to keep safe. */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

/* ---- Values ---- */

typedef struct Point { double x, y; } Point;
typedef struct Segment { Point from, to; int16_t tags[3]; char label[6]; } Segment;
typedef struct __attribute__((aligned(64))) Aligned { int value; } Aligned;
typedef struct Grid { int cells[2][3]; } Grid;
typedef struct Link { struct Link *next; const char *name; int *values; void *user; char own[4]; } Link;
typedef struct Span { int *items; uint8_t count; } Span;
typedef struct Columns { const int *left, *right; int count; } Columns;
typedef struct Packet { int size; int data[]; } Packet;
typedef struct Fixed { const int id; unsigned bits : 3; } Fixed;
typedef enum Colour { RED, GREEN, BLUE = 700, name } Colour;

static inline int add(int a, int b) { return a + b; }
static inline uint8_t same_byte(uint8_t value) { return value; }
static inline uint64_t same_u64(uint64_t value) { return value; }
static inline __int128 same_i128(__int128 value) { return value; }
static inline float same_float(float value) { return value; }
static inline bool same_bool(bool value) { return value; }
static inline Colour same_colour(Colour value) { return value; }
static inline size_t text_length(const char *text) { return strlen(text); }
static inline void shout(char *text) { text[0] = '!'; }
static inline Point point_make(double x, double y) { return (Point){x, y}; }
static inline double point_sum(const Point *point) { return point->x + point->y; }
static inline void point_flip(Point *point) { *point = (Point){point->y, point->x}; }
static inline const Point *point_origin(void) { static const Point origin = {0, 0}; return &origin; }
static inline double points_sum(const Point *points, int count) {
    double sum = 0;
    while (count--) sum += points[count].x + points[count].y;
    return sum;
}
static inline int sum(const int *values, int count) {
    int total = 0;
    while (count--) total += values[count];
    return total;
}
static inline int first_plus(const int *values, int extra) { return values[0] + extra; }
static inline double first_times(const int *values, double factor) { return values[0] * factor; }
static inline int dot(const int *left, const int *right, uint8_t count) {
    int total = 0;
    while (count--) total += left[count] * right[count];
    return total;
}
static inline void count_up(int *out, int count) { while (count--) out[count] = count; }
static inline int *second_of(int *values) { return values + 1; }
static inline size_t joined_length(const char **texts) {
    size_t length = 0;
    while (*texts) length += strlen(*texts++);
    return length;
}
static inline size_t wide_length(const wchar_t *text) { return wcslen(text); }
static inline const wchar_t *wide_rest(const wchar_t *text) { return text + 1; }
static inline int corner(int rows, int columns, const int cells[rows][columns]) { return cells[rows - 1][columns - 1]; }
static inline double imaginary(double (*numbers)[2]) { return numbers[1][1]; }
static inline void skip_two(const char **text) { *text += 2; }
static inline void link_advance(Link **link) { *link = *link ? (*link)->next : NULL; }
static inline Link link_after(Link link) { return link; }
static inline Link link_aliased(Link link) { return link.user = (void *)link.values, link; }
static inline int link_first(const Link *link) { return link->values[0]; }
static inline Link *link_global(void) { static Link link; return &link; }
static inline void *block_new(size_t size) { return malloc(size); }
static inline void block_free(void *block) { free(block); }
static inline double point_take(Point *point) {
    double x = point->x;
    free(point);
    return x;
}

/* ---- Handles ---- */

typedef int (*Step)(int);
typedef struct Leaf { int value; } Leaf;
typedef struct Tree { int value; Leaf *leaf; struct Tree *kept; Step on_free; int cells[4]; } Tree;

static int live_trees, freed[8], freed_count;

static inline void *run_step(void *step) { return (void *)(intptr_t)(*(Step *)step)(7); }
static inline int step_on_thread(Step step) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, run_step, &step);
    pthread_join(thread, &result);
    return (int)(intptr_t)result;
}

static inline Tree *tree_new(int value) {
    Tree *tree = calloc(1, sizeof *tree);
    tree->value = value;
    tree->leaf = malloc(sizeof *tree->leaf);
    tree->leaf->value = value * 10;
    live_trees++;
    return tree;
}
static inline int tree_free(Tree *tree) {
    int value = tree->value;
    if (tree->on_free) step_on_thread(tree->on_free);
    freed[freed_count++ % 8] = value;
    free(tree->leaf);
    free(tree);
    live_trees--;
    return value;
}
static inline Tree *tree_unowned(int value) { return tree_new(value); }
static inline int tree_open(int value, Tree **tree) {
    *tree = tree_new(value);
    return value < 0 ? 5 : 0;
}
static inline Tree *tree_over(Tree *kept, int value) {
    Tree *tree = tree_new(value);
    tree->kept = kept;
    return tree;
}
static inline void tree_sprout(Tree *tree) { tree->kept = tree_new(8); }
static inline Tree *tree_same(Tree *tree) { return tree; }
static inline int tree_value(const Tree *tree) { return tree->value; }
static inline int tree_kept_value(const Tree *tree) { return tree->kept->value; }
static inline void tree_keep(Tree *tree, Tree *kept) { tree->kept = kept; }
static inline Leaf *tree_leaf(Tree *tree) { return tree->leaf; }
static inline Leaf *tree_find(Tree *tree) { return tree->leaf; }
static inline void tree_regrow(Tree *tree) {
    free(tree->leaf);
    tree->leaf = calloc(1, sizeof *tree->leaf);
}
static inline void tree_burn(Tree *tree) { tree_free(tree); }
static inline int tree_try_burn(Tree *tree, int refuse) {
    if (!refuse) tree_free(tree);
    return refuse;
}
static inline void tree_watch(Tree *tree, Step step) { tree->on_free = step; }
static inline int tree_visit(Tree *tree, Step step) { return step(1) + tree->leaf->value; }
/* Says that it has started by writing to one pipe, and waits to read from another. */
static inline int tree_wait(Tree *tree, int started, int resume) {
    char byte = 0;
    if (write(started, &byte, 1) != 1 || read(resume, &byte, 1) != 1) return -1;
    return tree->leaf->value;
}
static inline int trees_alive(void) { return live_trees; }
static inline int last_freed(int back) { return freed[(freed_count - 1 - back) % 8]; }

/* ---- Callbacks ---- */

typedef struct Hooks { Step step; } Hooks;
static Step stored_step;

static inline int apply(Step step, int value) { return step(value); }
static inline int apply_now(Step step, int value) { return step(value); }
static inline int hooks_run(const Hooks *hooks, int value) { return hooks->step(value); }
static inline uintptr_t address_of(Step step) { return (uintptr_t)step; }
static inline int call_address(uintptr_t step, int value) { return ((Step)step)(value); }
static inline void store_step(Step step) { stored_step = step; }
static inline void store_hooks(const Hooks *hooks) { stored_step = hooks->step; }
static inline int run_stored(int value) { return stored_step(value); }
static inline int run_stored_on_thread(void) { return step_on_thread(stored_step); }
static inline int double_it(int value) { return value * 2; }
static inline Step native_step(void) { return double_it; }
static inline Step marker_step(void) { return (Step)-1; }
static inline double mixed(double (*f)(int, double, Point, float, long, long, long, long, long, long)) {
    return f(1, 2.5, (Point){3, 4}, 0.5f, 5, 6, 7, 8, 9, 10);
}
static inline double point_from(Point (*f)(void)) { Point point = f(); return point.x + point.y; }
static inline size_t length_from(const char *(*f)(void)) { const char *text = f(); return strlen(text); }
static inline void send_wide(void (*f)(const wchar_t *)) { f(L"wide"); }
typedef void (*Receiver)(const int *values, int count);
static inline void send_three(Receiver receiver) { receiver((int[]){1, 2, 3}, 3); }
static inline void *call_forever(void *unused) {
    for (;;) {
        stored_step(1);
        usleep(100);
    }
    return unused;
}
static inline void start_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, call_forever, NULL);
    pthread_detach(thread);
}
