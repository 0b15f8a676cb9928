struct stat { int from, close; };
int stat(const char *__path, struct stat *);
int lambda(int in, int, int __name__);
enum { SHADOWED = 1 };
#define SHADOWED 2
/** Says "hello" \ in café style.
 *
 * A second paragraph, with """ and ??/ in it. */
void documented(void);
