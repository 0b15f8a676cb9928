typedef struct engine engine;
typedef struct { int x; } point, *point_ref;
int *numbers(const int *in, double *out, unsigned char *bytes, _Bool *flags);
void *anything(void *writable, const void *readable);
point *records(point_ref one, const point *many);
engine *opaque(engine **out, char **words);
void arrays(int fixed[3], const float grid[2][2], int at_least[static 2]);
