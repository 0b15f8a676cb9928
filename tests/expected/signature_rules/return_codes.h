typedef struct db db;
const char *code_text(int code);
const char *db_error(db *self);
const char *last_error(void);
int save(void);
int step(db *self);
long receive(int descriptor);
void *allocate(int size);
