enum mode { QUIET, LOUD };
struct job { int mode; void *data; };
void *start(int mode, void *name);
int option(int which, ...);
