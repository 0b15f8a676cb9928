typedef float four __attribute__((vector_size(16)));
struct hidden;
int print_list(const char *format, __builtin_va_list arguments);
int print(const char *format, ...);
four add(four a, four b);
void by_address(four *values);
struct hidden by_value(void);
struct holder { four values; int usable; };
