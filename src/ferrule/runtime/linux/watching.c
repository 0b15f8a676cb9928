/* What `ferrule check` needs of the system: pages, faults, and the data of loaded libraries. */
#define _GNU_SOURCE
#include "linux.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>

static Preload *preload;
static bool (*explain_fault)(char *address);

void *pages_reserve(size_t size, bool usable) {
    void *start = mmap(NULL, size, usable ? PROT_READ | PROT_WRITE : PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return NULL;
    madvise(start, size, MADV_DONTDUMP);
    return start;
}

bool pages_allow(void *start, size_t size, bool usable) {
    return mprotect(start, size, usable ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

void pages_discard(void *start, size_t size) {
    madvise(start, size, MADV_DONTNEED);
}

static void on_fault(int number, siginfo_t *details, void *context) {
    int error_number = errno;
    bool was_sent = details->si_code <= 0;
    /* For an address that no process can have, x86 does not say which. */
    char *address = details->si_code == SI_KERNEL ? (char *)-1 : details->si_addr;
    bool goes_on = !was_sent && explain_fault(address);
    errno = error_number;
    if (goes_on) return;
    struct sigaction *next = &preload->program_handler;
    if (next->sa_handler == SIG_DFL || next->sa_handler == SIG_IGN) {
        preload->holds_faults = false;
        signal(number, SIG_DFL);
        raise(number);
    } else if (next->sa_flags & SA_SIGINFO) {
        next->sa_sigaction(number, details, context);
    } else {
        next->sa_handler(number);
    }
}

bool preload_find(void) {
    return (preload = dlsym(RTLD_DEFAULT, "ferrule_preload")) != NULL;
}

void preload_attach(const Heap *heap, bool (*explain)(char *address)) {
    explain_fault = explain;
    struct sigaction handler = {.sa_sigaction = on_fault,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &handler, &preload->program_handler);
    preload->holds_faults = true;
    __atomic_store_n(&preload->heap, heap, __ATOMIC_RELEASE);
}

static Addresses extent_of(const struct dl_phdr_info *file) {
    Addresses whole = {(char *)-1, NULL};
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++) {
        char *start = (char *)(file->dlpi_addr + part->p_vaddr);
        if (part->p_type != PT_LOAD) continue;
        if (start < whole.low) whole.low = start;
        if (start + part->p_memsz > whole.high) whole.high = start + part->p_memsz;
    }
    return whole;
}

static int widen_to_file(struct dl_phdr_info *file, size_t size, void *result) {
    (void)size;
    Addresses whole = extent_of(file), *wanted = result;
    if (!extent_holds(whole, wanted->low)) return 0;
    *wanted = whole;
    return 1;
}

Addresses file_extent(const void *inside) {
    Addresses extent = {(char *)inside, (char *)inside};
    dl_iterate_phdr(widen_to_file, &extent);
    return extent;
}

static int visit_file(struct dl_phdr_info *file, size_t size, void *action) {
    (void)size;
    void (*visit)(Addresses) = (void (*)(Addresses))action;
    if (extent_holds(extent_of(file), &preload)) return 0;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++) {
        char *start = part->p_type == PT_TLS ? file->dlpi_tls_data
                      : part->p_type == PT_LOAD && (part->p_flags & PF_W)
                          ? (char *)(file->dlpi_addr + part->p_vaddr)
                          : NULL;
        if (start) visit((Addresses){start, start + part->p_memsz});
    }
    return 0;
}

void globals_visit(void (*visit)(Addresses)) {
    dl_iterate_phdr(visit_file, (void *)visit);
    for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
        void *value = pthread_getspecific(key); /* glibc gives NULL for a key that is not in use */
        visit((Addresses){(char *)&value, (char *)(&value + 1)});
    }
}
