typedef struct list {
    struct list *next;
    int *values;
} list;

list *list_new(const char *name, const char **tags);
void list_free(list *self);
