struct lib_point { int x_, y; };
struct lib_private { int inside; };
#define LIB_MAX 3
int lib_add(struct lib_point *point, struct lib_private *state);
int lib_debug_dump(void);
int unrelated(void);
