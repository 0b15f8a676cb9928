static int calls;
static inline int count(void) { return ++calls; }
static inline int peek(void) { return calls; }
int one(void);
int two(void);
int three(void);
struct point { int x; };
#define FIVE 5
