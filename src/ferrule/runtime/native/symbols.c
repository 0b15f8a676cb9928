/* Keeps a module from using a symbol that its libraries lack. */
#include "private.h"

int module_bind(Module *module) {
    if (module->library) return 0;
    module->library = library_holding(module->description);
    if (library_prefer_own_functions(module->library) &&
        library_find_lacking(module->library, &module->lacking) &&
        (!module->lacking || library_keep_own_inline_functions(module->library)))
        return 0;
    module->library = NULL;
    return PyErr_NoMemory(), -1;
}

static const FerruleNeed *lacking_need(const Module *module, const void *fragment) {
    for (const FerruleNeed **need = module->lacking; need && *need; need++)
        for (const void *const *user = (*need)->users; *user; user++)
            if (*user == fragment) return *need;
    return NULL;
}

bool module_can_use(Module *module, const char *symbol, const void *fragment) {
    return !lacking_need(module, fragment) && (!symbol || library_has_symbol(module->library, symbol));
}

int module_require(Module *module, const char *symbol, const void *fragment, const char *subject) {
    if (module_can_use(module, symbol, fragment)) return 0;
    const FerruleNeed *need = lacking_need(module, fragment);
    const char *version = need ? need->version : NULL;
    raise_ferrule("MissingSymbolError",
                  "%s is declared, but no loaded library defines the symbol %s%s%s. Check "
                  "`libraries`, and that their version matches the headers",
                  subject, need ? need->name : symbol, version ? "@" : "", version ? version : "");
    return -1;
}
