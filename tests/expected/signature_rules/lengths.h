struct series { double *values; int count; };
typedef void (*sink)(const char *bytes, int size);
double dot(const double *a, const double *b, int n);
int parse(const char *text, long size);
const int *row(int *count);
void stream(sink to, void (*progress)(const int *steps, int count));
