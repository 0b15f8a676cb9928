/* What the dynamic loader and the allocator of the C library know. */
#define _GNU_SOURCE
#include "linux.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

void *library_symbol(void **library, const void *inside, const char *symbol) {
    Dl_info file;
    if (!*library && dladdr(inside, &file))
        *library = dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    void *found = dlsym(*library, symbol);
    return found ? found : dlsym(RTLD_DEFAULT, symbol);
}

bool library_has_symbol(void **library, const void *inside, const char *symbol) {
    if (library_symbol(library, inside, symbol)) return true;
    /* What was linked into the module but is hidden, as from a static archive, has a marker. */
    char marker[sizeof "ferrule_has_" + strlen(symbol)];
    sprintf(marker, "ferrule_has_%s", symbol);
    return dlsym(*library, marker) != NULL;
}

bool heap_trim(void) {
#ifdef __GLIBC__
    return malloc_trim(0);
#else
    return false;
#endif
}
