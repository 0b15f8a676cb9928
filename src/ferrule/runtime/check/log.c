/* Appends what was seen to the command's log, one line of JSON at a time. An event is written as it
 * happens, since the process may not survive it. check/events.py reads them. */
#include "private.h"

enum { DISTINCT = 4096, USES = 6, LINE = 1 << 17 };

/* Repeats of one event are only counted. */
static struct Tally {
    const char *kind;
    Use uses[USES];
    size_t count, logged;
} tallies[DISTINCT];

static const char *const use_names[USES] = {"at", "made", "given", "lent", "first_lent", "freed"};
static const char *log_path;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char line[LINE];
static size_t length;

void log_open(const char *path) {
    log_path = path;
}

void log_forget(void) {
    for (struct Tally *tally = tallies; tally < tallies + DISTINCT; tally++)
        if (tally->kind) *tally = (struct Tally){0};
    pthread_mutex_init(&lock, NULL);
}

__attribute__((format(printf, 1, 2))) static void put(const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t wanted = length + vsnprintf(line + length, LINE - length, format, values);
    length = Py_MIN(wanted, LINE - 1);
    va_end(values);
}

/* Opened each time, since a program may close descriptors that it does not know. */
static void flush(void) {
    int file = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0 || write(file, line, length) < 0) perror("ferrule check: cannot write the log");
    if (file >= 0) close(file);
    length = 0;
}

static void log_count(struct Tally *tally) {
    if (tally->count == tally->logged) return;
    put("{\"id\":\"%d.%td\",\"repeats\":%zu}\n", getpid(), tally - tallies,
        tally->count - tally->logged);
    tally->logged = tally->count;
    flush();
}

void log_counts(void) {
    pthread_mutex_lock(&lock);
    for (struct Tally *tally = tallies; tally < tallies + DISTINCT; tally++) log_count(tally);
    pthread_mutex_unlock(&lock);
}

static struct Tally *tally_of(const char *kind, const Use *uses) {
    size_t hash = address_hash(kind);
    for (int i = 0; i < USES; i++) hash = hash * 31 + address_hash(uses[i].site);
    for (int step = 0; step < DISTINCT; step++) {
        struct Tally *tally = &tallies[(hash + step) % DISTINCT];
        if (!tally->kind) tally->kind = kind, memcpy(tally->uses, uses, sizeof tally->uses);
        bool same = tally->kind == kind;
        for (int i = 0; same && i < USES; i++)
            same = tally->uses[i].site == uses[i].site &&
                   tally->uses[i].parameter == uses[i].parameter;
        if (same) return tally;
    }
    return NULL;
}

static const char *boolean(bool value) {
    return value ? "true" : "false";
}

static void put_event(const Event *event, const Use *uses, const struct Tally *tally) {
    put("{\"id\":\"%d.%td\",\"kind\":\"%s\",\"is_fatal\":%s", getpid(), tally ? tally - tallies : -1,
        event->kind, boolean(event->is_fatal));
    for (int i = 0; i < USES; i++)
        if (uses[i].site)
            put(",\"%s\":{\"site\":%s,\"parameter\":%d,\"keeper\":%d}", use_names[i],
                uses[i].site->json, uses[i].parameter, uses[i].keeper);
    const Block *block = event->block;
    if (block)
        put(",\"size\":%zu,\"is_pythons\":%s,\"is_owned\":%s,\"freed_with_argument\":%s",
            block->size - block->is_terminated, boolean(block->is_pythons), boolean(block->is_owned),
            boolean(block->freed_with_argument));
    put(",\"values\":[");
    for (int i = 0; event->watch && event->watch->signature && i < event->watch->count; i++)
        put(i ? ",%lld" : "%lld", event->watch->values[1 + i].as_int);
    put("]}\n");
}

void log_event(Event event) {
    static const Block nothing;
    const Block *block = event.block ? event.block : &nothing;
    Use uses[USES] = {event.at, block->made, block->given, block->lent, block->first_lent, block->freed};
    int error_number = errno;
    pthread_mutex_lock(&lock);
    struct Tally *tally = event.is_fatal ? NULL : tally_of(event.kind, uses);
    if (!tally || !tally->count++) {
        put_event(&event, uses, tally);
        flush();
        if (tally) tally->logged = 1;
    } else if (tally->count >= 2 * tally->logged) {
        log_count(tally); /* in case the process ends without warning */
    }
    pthread_mutex_unlock(&lock);
    if (event.is_fatal) log_counts();
    errno = error_number;
}
