typedef struct db db;
typedef struct { int row; } cursor;
db *db_new(void);
int db_open(const char *path, db **out);
void db_flush(db *self);
void db_free(db *self);
cursor *db_query(db *self);
void cursor_free(cursor *self);
void db_join(db *const *others);
