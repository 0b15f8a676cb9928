struct size { int count; };
int measure(double *width, struct size *size, const char **unit);
void fill(int *out, int n);
void receive(void *out, int *n);
void expose(float **out, int *n);
void describe(const struct size *size, long *out);
