typedef struct Env Env;

typedef struct Api {
    int (*Create)(int level, Env **out);
    void (*Release)(Env *env);
} Api;

const Api *get_api(void);
int env_level(const Env *env);
