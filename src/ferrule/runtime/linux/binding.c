/* What the dynamic loader bound a module's references to, and how that is put right. */
#define _GNU_SOURCE
#include "private.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

static struct link_map *file_of(const void *address) {
    Dl_info unused;
    struct link_map *file;
    return dladdr1(address, &unused, (void **)&file, RTLD_DL_LINKMAP) ? file : NULL;
}

static uintptr_t dynamic_entry(const struct link_map *file, Elf64_Sxword tag) {
    for (const Elf64_Dyn *entry = file->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

/* The loader adds the file's address to these entries only where they are writable. */
static const void *dynamic_table(const struct link_map *file, Elf64_Sxword tag) {
    uintptr_t value = dynamic_entry(file, tag);
    return (const void *)(value && value < file->l_addr ? file->l_addr + value : value);
}

/* A place in a file that the loader fills with the address of a symbol. */
typedef struct Reference {
    char **place;
    char *target;
    const char *name;
    const Elf64_Sym *symbol;
    bool has_version;
    bool is_plt; /* otherwise it may be a variable, which starts with that address */
} Reference;

/* The places are the loader's, and no variables, so a sanitizer may take them for padding. */
__attribute__((no_sanitize_address)) static void
visit_references(const struct link_map *file, void (*visit)(const Reference *, void *),
                 void *argument) {
    const Elf64_Sym *symbols = dynamic_table(file, DT_SYMTAB);
    const Elf64_Half *versions = dynamic_table(file, DT_VERSYM);
    const char *names = dynamic_table(file, DT_STRTAB);
    for (int is_plt = 0; is_plt < 2; is_plt++) {
        const Elf64_Rela *rows = dynamic_table(file, is_plt ? DT_JMPREL : DT_RELA);
        size_t count = dynamic_entry(file, is_plt ? DT_PLTRELSZ : DT_RELASZ) / sizeof *rows;
        for (size_t i = is_plt ? 0 : dynamic_entry(file, DT_RELACOUNT); i < count; i++) {
            size_t index = ELF64_R_SYM(rows[i].r_info);
            const Elf64_Sym *symbol = &symbols[index];
            if (!index || rows[i].r_addend || ELF64_ST_TYPE(symbol->st_info) == STT_TLS) continue;
            Reference reference = {(char **)(file->l_addr + rows[i].r_offset), NULL,
                                   names + symbol->st_name, symbol,
                                   versions && versions[index] > VER_NDX_GLOBAL, is_plt};
            __builtin_memcpy(&reference.target, reference.place, sizeof reference.target);
            visit(&reference, argument);
        }
    }
}

static void find_null(const Reference *reference, void *wanted) {
    const char **name = wanted;
    if (*name && !reference->target && strcmp(reference->name, *name) == 0) *name = NULL;
}

bool library_left_null(void *library, const char *symbol) {
    struct link_map *file;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &file)) return false;
    visit_references(file, find_null, &symbol);
    return !symbol;
}

static Addresses libc, libm, vdso, program;

__attribute__((constructor)) static void find_c_library(void) {
    libc = file_extent(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"));
    libm = file_extent(dlsym(RTLD_DEFAULT, "nexttowardl"));
    vdso = file_extent((const void *)getauxval(AT_SYSINFO_EHDR));
    program = file_extent((const void *)getauxval(AT_PHDR));
}

/* The C library resolves a few functions, such as `time`, straight to the kernel's. */
static bool c_library_holds(const void *address) {
    return extent_holds(libc, address) || extent_holds(libm, address) || extent_holds(vdso, address);
}

static bool is_in_c_library(const void *address) {
    if (c_library_holds(address)) return true;
    if (!extent_holds(program, address)) return false;
    /* A program at a fixed address stands in for each function whose address it takes. */
    Dl_info found;
    const Elf64_Sym *symbol;
    if (!dladdr1(address, &found, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
        symbol->st_shndx != SHN_UNDEF)
        return false;
    return c_library_holds(dlsym(RTLD_NEXT, found.dli_sname));
}

static bool is_found(void *library, const FerruleNeed *need) {
    if (!need->address) return false;
    if (!need->version) {
        if (!is_in_c_library(need->address)) return true;
        void *own = dlsym(library, need->name);
        return own && !is_in_c_library(own);
    }
    /* The loader also takes a symbol with no version, which may be an older function. */
    if (dlvsym(library, need->name, need->version)) return true;
    const struct link_map *file = file_of(need->address);
    return !need->has_other_versions && file && !dynamic_entry(file, DT_VERDEF);
}

bool library_find_lacking(void *library, const FerruleNeed ***lacking) {
    const FerruleNeed *needs = library ? dlsym(library, FERRULE_NEEDS_SYMBOL) : NULL;
    struct link_map *file;
    /* A module that has no table would find its parent's. */
    if (!needs || dlinfo(library, RTLD_DI_LINKMAP, &file) || file != file_of(needs)) return true;
    size_t count = 0;
    for (const FerruleNeed *need = needs; need->name; need++) {
        if (is_found(library, need)) continue;
        const FerruleNeed **longer = realloc(*lacking, (count + 2) * sizeof *longer);
        if (!longer) return false;
        *lacking = longer;
        longer[count++] = need;
        longer[count] = NULL;
    }
    return true;
}

/* ---- Namesakes of the C library's functions ---- */

static int find_protection(struct dl_phdr_info *file, size_t size, void *argument) {
    (void)size;
    uintptr_t address = *(uintptr_t *)argument - file->dlpi_addr, page = getpagesize();
    int protection = 0;
    for (const Elf64_Phdr *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++) {
        uintptr_t end = part->p_vaddr + part->p_memsz;
        if (address < part->p_vaddr || address >= end) continue;
        if (part->p_type == PT_GNU_RELRO && address < (end & -page)) return PROT_READ;
        if (part->p_type == PT_LOAD) protection = part->p_flags & PF_W ? PROT_WRITE : PROT_EXEC;
    }
    return protection;
}

static int protection_of(const void *place) {
    uintptr_t address = (uintptr_t)place;
    return dl_iterate_phdr(find_protection, &address);
}

static void overwrite(char **place, void *target) {
    int protection = protection_of(place);
    void *page = (void *)((uintptr_t)place & -(uintptr_t)getpagesize());
    if (protection == PROT_WRITE) memcpy(place, &target, sizeof target);
    else if (protection == PROT_READ && mprotect(page, 1, PROT_READ | PROT_WRITE) == 0) {
        memcpy(place, &target, sizeof target);
        mprotect(page, 1, PROT_READ);
    }
}

#ifdef __x86_64__
#define FIRST_VERSION "GLIBC_2.2.5"
#else
#define FIRST_VERSION "GLIBC_2.17"
#endif

/* A program may have set a hook since, to another function of the C library. The loader gives a
 * reference with no version the C library's first, or else its current one. */
static bool is_as_loaded(const Reference *reference) {
    return reference->is_plt || reference->target == dlsym(RTLD_DEFAULT, reference->name) ||
           reference->target == dlvsym(RTLD_DEFAULT, reference->name, FIRST_VERSION);
}

typedef struct Scope {
    const struct link_map *file, *module;
    Addresses in_module;
    void *library;
} Scope;

static void rebind(const Reference *reference, void *argument) {
    Scope *scope = argument;
    const Elf64_Sym *symbol = reference->symbol;
    bool is_fallback = symbol->st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol->st_info) == STB_WEAK;
    /* Linked against a stand-in, the module may ask for the C library's version. */
    if ((reference->has_version && scope->file != scope->module) || is_fallback ||
        !is_in_c_library(reference->target) || !is_as_loaded(reference))
        return;
    /* The C library goes on using its variables, such as `optind`, so those stay shared. */
    if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && protection_of(reference->target) != PROT_EXEC)
        return;
    if (!scope->library) scope->library = dlopen(scope->file->l_name, RTLD_LAZY | RTLD_NOLOAD);
    void *own = scope->library ? dlsym(scope->library, reference->name) : NULL;
    if (!own || is_in_c_library(own)) return;
    /* Memory goes from one library to another, so a process keeps one allocator. */
    if (!extent_holds(file_extent(own), dlsym(scope->library, "malloc")))
        overwrite(reference->place, own);
}

typedef struct Search {
    const char *name;
    const struct link_map *file;
} Search;

/* dl_iterate_phdr() calls this only so that no other thread changes the list. */
static int find_by_name(struct dl_phdr_info *first, size_t size, void *argument) {
    (void)first, (void)size;
    Search *search = argument;
    while (search->file->l_prev) search->file = search->file->l_prev;
    while (search->file && strcmp(basename(search->file->l_name), search->name))
        search->file = search->file->l_next;
    return 1;
}

/* dlopen() alone would do, but it sorts all that each library needs. */
static const struct link_map *needed_file(const struct link_map *user, const char *name) {
    Search search = {name, user};
    dl_iterate_phdr(find_by_name, &search);
    void *library = search.file ? NULL : dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (library) dlinfo(library, RTLD_DI_LINKMAP, &search.file);
    return search.file;
}

static bool visit_with_libraries(void *library, void (*visit)(const Reference *, void *)) {
    const struct link_map *module, **files;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &module)) return true;
    if (!(files = malloc(sizeof *files))) return false;
    files[0] = module;
    Addresses in_module = file_extent(module->l_ld);
    for (size_t i = 0, count = 1; i < count; i++) {
        const struct link_map *file = files[i];
        if (is_in_c_library(file->l_ld)) continue;
        visit_references(file, visit, &(Scope){file, module, in_module, NULL});
        const char *names = dynamic_table(file, DT_STRTAB);
        for (const Elf64_Dyn *entry = file->l_ld; entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag != DT_NEEDED) continue;
            const struct link_map *needed = needed_file(file, names + entry->d_un.d_val);
            size_t known = 0;
            while (known < count && files[known] != needed) known++;
            if (!needed || known < count) continue;
            const struct link_map **longer = realloc(files, (count + 1) * sizeof *files);
            if (!longer) return free(files), false;
            (files = longer)[count++] = needed;
        }
    }
    free(files);
    return true;
}

bool library_prefer_own_functions(void *library) { return visit_with_libraries(library, rebind); }

/* ---- Inline functions of an older library ---- */

static bool is_inline_function(const Elf64_Sym *symbol) {
    return symbol && symbol->st_shndx != SHN_UNDEF &&
           symbol->st_info == ELF64_ST_INFO(STB_WEAK, STT_FUNC);
}

static void give_back(const Reference *reference, void *argument) {
    const Scope *scope = argument;
    Dl_info found;
    const Elf64_Sym *taken;
    if (scope->file != scope->module && is_inline_function(reference->symbol) &&
        extent_holds(scope->in_module, reference->target) &&
        dladdr1(reference->target, &found, (void **)&taken, RTLD_DL_SYMENT) &&
        is_inline_function(taken))
        overwrite(reference->place, (char *)scope->file->l_addr + reference->symbol->st_value);
}

bool library_keep_own_inline_functions(void *library) {
    return visit_with_libraries(library, give_back);
}
