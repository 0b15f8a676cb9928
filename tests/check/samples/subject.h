#include <stddef.h>
typedef struct Doc { int weight; } Doc;
typedef struct Node { int value; } Node;
typedef int (*Step)(int);

Doc *parse(const char *text);
int open_doc(Doc **result);
void discard(Doc *doc);
void discard_at(Doc **doc);
int weight(Doc *doc);
const char *title(Doc *doc);
Node *add_node(Doc *doc);
void adopt(Doc *doc, Node *node);
void clear(Doc *doc);
Node *node_new(void);
void node_free(Node *node);
Node *node_grow(Node *node);
int value(Node *node);

Doc *singleton(void);
Doc *per_thread(void);
Node *cached(int key);

void attach(Doc *doc, const int *table);
void attach_output(Doc *doc, char *output);
void attach_text(Doc *doc, const char *text);
int lookup(Doc *doc);
int first_letter(Doc *doc);
int bump(Doc *doc);
void set_global(char *output);
int bump_global(void);
int bump_global_in_thread(void);
void on_step(Doc *doc, Step step);
int take_step(Doc *doc);

void paint(char *canvas, int w, int h);
int sum(const int *values, size_t count);
int sum_sized(const int *values, int in_bytes);
int sum_bytes(const unsigned char *bytes, int used);
void shift(char *to, const char *from, int moved);
char *find(char *text, char letter);
int fill_and_call(char *output, Step step);
void notify(void (*listener)(int));
void crash(void);
