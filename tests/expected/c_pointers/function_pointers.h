struct point { int x, y; };
typedef int (*compare)(const void *left, const void *right);
typedef void listener(const char *text, int length);
struct hooks { struct point (*move)(struct point by); listener *heard; };
void sort(compare by, void (*done)(void));
compare default_order(void);
void on_log(void (*log)(const char *format, ...));
