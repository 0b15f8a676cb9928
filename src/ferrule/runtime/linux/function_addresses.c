/* A C function pointer carries no data, so each Python callback needs an address of its own. Here
 * each gets a few instructions that note which Slot was called and jump on. They come in blocks:
 * code, followed by as many bytes of slots.
 *
 * The code is the same in every block, and is part of the runtime's own file, which each block maps
 * again. So no memory is ever made executable, which a hardened process may not do. */
#define _GNU_SOURCE
#include "linux.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define STRIDE 32
#define BLOCK 65536 /* a multiple of every page size that Linux uses on these processors */
#define TEXT(number) #number
#define TEXT_OF(macro) TEXT(macro)
_Static_assert(sizeof(Slot) == STRIDE, "a slot lies a fixed distance after its code");

/* Initial-exec, so that it is at the same distance from every thread's thread pointer. A block
 * holds that distance in place of its first slot. */
__thread Slot *entered_slot __attribute__((tls_model("initial-exec")));

/* In these, label 0 is the start of the block and label 1 that of this jump. The registers carry no
 * argument, and the caller does not expect them back. */
#if defined(__x86_64__)

#define LARGEST_PAGE "4096"
#define JUMP                                      \
    "endbr64\n"                                   \
    "lea 1b + " TEXT_OF(BLOCK) "(%rip), %r11\n"   \
    "mov 0b + " TEXT_OF(BLOCK) "(%rip), %r10\n"   \
    "mov %r11, %fs:(%r10)\n"                      \
    "jmp *(%r11)\n"

static char *thread_pointer(void) {
    char *thread;
    __asm__("mov %%fs:0, %0" : "=r"(thread));
    return thread;
}

#elif defined(__aarch64__)

#define LARGEST_PAGE "65536"
#define JUMP                              \
    "hint 34\n" /* bti c */               \
    "adr x16, 1b + " TEXT_OF(BLOCK) "\n"  \
    "ldr x17, 0b + " TEXT_OF(BLOCK) "\n"  \
    "mrs x9, tpidr_el0\n"                 \
    "str x16, [x9, x17]\n"                \
    "ldr x17, [x16]\n"                    \
    "br x17\n"

#define thread_pointer() ((char *)__builtin_thread_pointer())

#else
#error "Ferrule's callbacks need x86-64 or AArch64"
#endif

extern const char ferrule_jumps[BLOCK] __attribute__((visibility("hidden")));
__asm__(".pushsection .text.ferrule_jumps, \"ax\", %progbits\n"
        ".balign " LARGEST_PAGE "\n"
        "ferrule_jumps:\n"
        "0:\n"
        ".rept " TEXT_OF(BLOCK) " / " TEXT_OF(STRIDE) "\n"
        "1:\n" JUMP ".balign " TEXT_OF(STRIDE) "\n"
        ".endr\n"
        ".popsection");

/* Held open from the start: later its path may be out of reach, or name an upgrade. */
static struct {
    const char *path;
    off_t offset; /* of the jumps */
    int descriptor;
    struct stat identity;
    bool compared; /* it holds the jumps that were loaded */
} own_file = {.descriptor = -1};

static int find_jumps(struct dl_phdr_info *file, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++) {
        uintptr_t distance = (uintptr_t)ferrule_jumps - file->dlpi_addr - part->p_vaddr;
        if (part->p_type != PT_LOAD || distance >= part->p_filesz) continue;
        own_file.path = *file->dlpi_name ? file->dlpi_name : "/proc/self/exe";
        own_file.offset = part->p_offset + distance;
        return 1;
    }
    return 0;
}

void slots_ready(void) {
    dl_iterate_phdr(find_jumps, NULL);
    own_file.descriptor = open(own_file.path, O_RDONLY | O_CLOEXEC);
    own_file.compared = false;
    fstat(own_file.descriptor, &own_file.identity);
}

/* A daemon closes every descriptor, and the number may since have gone to another file. */
static bool is_still_open(void) {
    struct stat now;
    return fstat(own_file.descriptor, &now) == 0 && now.st_dev == own_file.identity.st_dev &&
           now.st_ino == own_file.identity.st_ino;
}

static int map_jumps(char *code) {
    if (!is_still_open()) slots_ready();
    if (own_file.descriptor < 0 ||
        mmap(code, BLOCK, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, own_file.descriptor,
             own_file.offset) == MAP_FAILED)
        return -1;
    own_file.compared = own_file.compared ||
                        (own_file.identity.st_size >= own_file.offset + BLOCK &&
                         memcmp(code, ferrule_jumps, BLOCK) == 0);
    errno = ESTALE;
    return own_file.compared ? 0 : -1;
}

static struct Block {
    char *code;
    size_t used;
    struct Block *older;
} * newest;

static int add_block(void) {
    char *code = mmap(NULL, 2 * BLOCK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED) return -1;
    struct Block *block = map_jumps(code) == 0 ? malloc(sizeof *block) : NULL;
    if (!block) {
        munmap(code, 2 * BLOCK);
        return -1;
    }
    *(intptr_t *)(code + BLOCK) = (intptr_t)&entered_slot - (intptr_t)thread_pointer();
    *block = (struct Block){code, STRIDE, newest};
    newest = block;
    return 0;
}

Slot *slot_new(void) {
    if ((!newest || newest->used == BLOCK) && add_block() < 0) return NULL;
    newest->used += STRIDE;
    return (Slot *)(newest->code + BLOCK + newest->used - STRIDE);
}

void *slot_address(const Slot *slot) {
    return (char *)slot - BLOCK;
}

Slot *slot_at(const void *address) {
    for (struct Block *block = newest; block; block = block->older) {
        size_t offset = (uintptr_t)address - (uintptr_t)block->code;
        if (offset && offset < block->used && offset % STRIDE == 0)
            return (Slot *)(block->code + BLOCK + offset);
    }
    return NULL;
}
