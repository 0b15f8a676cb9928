struct point { int x, y; };
#define COUNT 3
#define MASK (1u << 31)
#define NEGATIVE (-COUNT)
#define RATIO 1.5f
#define LETTER 'a'
#define TITLE "two " "parts"
#define NOWHERE ((void *)-1)
#define ORIGIN ((struct point){0, 0})
#define EMPTY
#define STATEMENT do { } while (0)
