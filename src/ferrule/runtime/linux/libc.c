/* What the dynamic loader and the allocator of the C library know. */
#define _GNU_SOURCE
#include "private.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

void *library_holding(const void *address) {
    Dl_info file;
    return dladdr(address, &file) ? dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

void *library_symbol(void *library, const char *symbol) {
    void *found = dlsym(library, symbol);
    return found ? found : dlsym(RTLD_DEFAULT, symbol);
}

bool library_has_symbol(void *library, const char *symbol) {
    if (dlsym(library, symbol)) return true;
    /* A library that came into the process after the module came too late. */
    if (dlsym(RTLD_DEFAULT, symbol)) return !library_left_null(library, symbol);
    /* What was linked into the module but is hidden, as from a static archive, has a marker. */
    char marker[sizeof "ferrule_has_" + strlen(symbol)];
    sprintf(marker, "ferrule_has_%s", symbol);
    return dlsym(library, marker) != NULL;
}

bool heap_trim(void) {
#ifdef __GLIBC__
    return malloc_trim(0);
#else
    return false;
#endif
}
