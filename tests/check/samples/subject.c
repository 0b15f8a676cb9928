#include "subject.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct { Node node; Doc *parent; } Child;
typedef struct {
    Doc doc;
    const int *table;
    char *output;
    const char *text;
    Step step;
    Node *child;
} Whole;
#define WHOLE ((Whole *)doc)

Doc *parse(const char *text) {
    Doc *doc = calloc(1, sizeof(Whole));
    doc->weight = strlen(text);
    return doc;
}
int open_doc(Doc **result) { return *result = parse(""), 0; }
void clear(Doc *doc) { free(WHOLE->child), WHOLE->child = NULL; }
void discard(Doc *doc) { clear(doc), free(doc); }
void discard_at(Doc **doc) { discard(*doc), *doc = NULL; }
int weight(Doc *doc) { return doc->weight; }
const char *title(Doc *doc) { return strdup("title"); }
Node *node_new(void) { return calloc(1, sizeof(Child)); }
void node_free(Node *node) { free(node); }
Node *node_grow(Node *node) { Node *grown = node_new(); return free(node), grown; }
int value(Node *node) { return node->value; }
void adopt(Doc *doc, Node *node) { clear(doc), WHOLE->child = node, ((Child *)node)->parent = doc; }
Node *add_node(Doc *doc) { return adopt(doc, node_new()), WHOLE->child; }

Doc *singleton(void) { static Doc *doc; return doc ? doc : (doc = parse("")); }
Doc *per_thread(void) { static __thread Doc *doc; return doc ? doc : (doc = parse("")); }
static Node **cache;
__attribute__((constructor)) static void start(void) { cache = calloc(8, sizeof *cache); }
Node *cached(int key) { return cache[key] ? cache[key] : (cache[key] = node_new()); }

void attach(Doc *doc, const int *table) { WHOLE->table = table; }
void attach_output(Doc *doc, char *output) { WHOLE->output = output; }
void attach_text(Doc *doc, const char *text) { WHOLE->text = text; }
int lookup(Doc *doc) { return WHOLE->table[0]; }
int first_letter(Doc *doc) { return WHOLE->text[0]; }
int bump(Doc *doc) { return ++WHOLE->output[0]; }
static char *global;
void set_global(char *output) { global = output; }
int bump_global(void) { return ++global[0]; }
static void *run(void *unused) { return bump_global(), NULL; }
int bump_global_in_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    return pthread_join(thread, NULL);
}
void on_step(Doc *doc, Step step) { WHOLE->step = step; }
int take_step(Doc *doc) { return WHOLE->step(1); }

void paint(char *canvas, int w, int h) { for (volatile int i = 0; i < w * h; i++) canvas[i] = 1; }
int sum(const int *values, size_t count) { int total = 0; while (count--) total += *values++; return total; }
int sum_sized(const int *values, int in_bytes) { return sum(values, in_bytes / sizeof *values); }
int sum_bytes(const unsigned char *bytes, int used) { int total = 0; while (used--) total += *bytes++; return total; }
void shift(char *to, const char *from, int moved) { while (moved--) *to++ = *from++; }
char *find(char *text, char letter) { while (*text != letter) text++; return text; }
int fill_and_call(char *output, Step step) { return output[0] = 7, step(0), output[1]; }
void notify(void (*listener)(int)) { listener(3); }
void crash(void) { *(volatile int *)(1L << 20) = 1; }
