typedef struct dict dict;
typedef struct { dict *metadata; } file;
typedef long id;
int dict_set(dict **self, int *count);
dict *dict_ref(dict *self);
void dict_free(dict **self);
id id_open(void);
void id_close(id self);
