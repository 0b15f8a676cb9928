struct stamp { struct { long seconds; } time; };
#define stamp_seconds time.seconds
int start_(int level, const char *version);
extern int real_counter;
#define start(level) start_(level, "1.0")
#define begin start_
#define counter real_counter
#define stamp_t struct stamp
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
