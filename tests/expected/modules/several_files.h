int one(void);
int two(void);
int three(void);
int four(void);
struct point { int x; };
#define FIVE 5
