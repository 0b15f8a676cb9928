#include <stdarg.h>
enum { STOP = 2 };
typedef int (*visitor)(const int *value);
typedef void (*logger)(int level, const char *format, va_list arguments);
struct errors {
    void (*fail)(const char *format, ...);
};
int walk(visitor visit, logger log, struct errors *errors);
