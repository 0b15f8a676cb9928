/* Valid as C and as C++. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

typedef struct { int id; int parts[2]; } Event;
typedef void (*on_event)(Event *event);
typedef Event *(*on_line)(Event *line, const unsigned char *bytes, int size);

static inline void stack_events(on_event f) { Event e = {1, {2, 3}}; f(&e); e.id++; f(&e); }
static inline void stack_number(void (*f)(const int *)) { int number = 7; f(&number); }
static inline void static_event(on_event f) { static Event e = {5, {0, 0}}; f(&e); }
static inline void pass_on(on_event f, Event *event) { f(event); }
static inline int heap_line(on_line f) {
    Event *line = (Event *)calloc(1, sizeof *line);
    int is_same = f(line, (const unsigned char *)line, 4) == line;
    free(line);
    return is_same;
}

typedef struct { on_event f; Event *event; } Job;
static inline void *run_job(void *job) {
    Event own = {8, {0, 0}};
    ((Job *)job)->f(((Job *)job)->event ? ((Job *)job)->event : &own);
    return NULL;
}
static inline void on_thread(on_event f, int from_caller) {
    Event event = {9, {0, 0}};
    Job job = {f, from_caller ? &event : NULL};
    pthread_t thread;
    pthread_create(&thread, NULL, run_job, &job);
    pthread_join(thread, NULL);
}

typedef enum { GO_ON, STOP = 4 } Verdict;
static int last_answer;
static inline int answer(void) { return last_answer; }
static inline void ask_verdict(Verdict (*f)(void)) { last_answer = (int)f(); }
static inline void ask_real(double (*f)(void)) { last_answer = (int)(f() * 2); }
static inline void ask_size(size_t (*f)(void)) { last_answer = f() == (size_t)-1; }
static inline int until(int (*f)(int)) { int n = 0; while (!f(n)) n++; return n; }
static inline int until_told(int (*f)(int)) { int n = 0; while (!f(n)) n++; return n; }

typedef struct { void (*fail)(const char *format, ...); } Errors;
static inline int decode(Errors *errors, int code) {
    if (code) errors->fail("code %d", code), abort();
    return 1;
}
static inline void *run_decode(void *errors) { decode((Errors *)errors, 2); return NULL; }
static inline void decode_on_thread(Errors *errors) {
    pthread_t thread;
    pthread_create(&thread, NULL, run_decode, errors);
    pthread_join(thread, NULL);
}

typedef void (*log_list)(int level, const char *format, va_list arguments, int last);
typedef void (*log_rest)(double weight, const char *format, ...);
typedef void (*log_plain)(double weight, const char *format, ...);
static inline void say(log_list f, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    f(3, format, arguments, 4);
    last_answer = va_arg(arguments, int);
    va_end(arguments);
}
#define MANY "%d %s %.1f %d %d %d %d %d %d %lld %.1Lf%%", 1, "two", 3.0, 4, 5, 6, 7, 8, 9, 1ll << 40, .5L
static inline void log_by_list(log_list f) { say(f, MANY); }
static inline void log_by_rest(log_rest f) { f(0.5, MANY); f(1, "%5000d", 1); f(2, NULL); }
static inline void log_with_no_rule(log_plain f) { f(0.5, "%d", 1); }

static jmp_buf *landing;
static inline int protect(int (*f)(void)) {
    jmp_buf here, *volatile outer = landing;
    landing = &here;
    if (setjmp(here)) return landing = outer, -1;
    int result = f();
    landing = outer;
    return result;
}
static inline int jump(void) { longjmp(*landing, 1); }
static inline int jump_inside(void) { return protect(jump); }
