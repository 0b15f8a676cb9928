typedef struct status status;
status *status_new(void);
void status_free(status *self);
int status_code(const status *self);
const char *status_text(const status *self);
void status_set(status *self, int code);
int work(int amount, status *outcome);
