/* What a shipped module can load without, since its libraries may be older where it is installed.
 * The module exports an array of these, which ends with a null name. Since version 2. */
#ifndef FERRULE_NEEDS_ABI_H
#define FERRULE_NEEDS_ABI_H

#define FERRULE_NEEDS_SYMBOL "ferrule_needs"

typedef struct FerruleNeed {
    const char *name;
    const char *version;      /* null if the symbol has none */
    int has_other_versions;   /* so a library without versions may mean something else by the name */
    const void *address;      /* what the loader found; null for nothing */
    const void *const *users; /* the fragments that can reach it, up to a null */
} FerruleNeed;

#endif
