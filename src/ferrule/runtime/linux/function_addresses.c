/* A C function pointer carries no data, so each Python callback needs an address of its own. Here
 * each gets a few instructions that note which Slot was called and jump on. They come in blocks:
 * code, followed by as many bytes of slots. No page is ever both writable and executable. */
#include "linux.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A multiple of every page size that Linux uses on these processors. */
enum { STRIDE = 32, BLOCK = 1 << 16 };
_Static_assert(sizeof(Slot) == STRIDE, "a slot lies a fixed distance after its code");

/* Initial-exec, so that it is at the same distance from every thread's thread pointer. */
__thread Slot *entered_slot __attribute__((tls_model("initial-exec")));

#if defined(__x86_64__)

/* r11 carries no argument, and the caller does not expect it back. */
static void write_jump(unsigned char *code) {
    char *thread;
    __asm__("mov %%fs:0, %0" : "=r"(thread));
    int32_t to_slot = BLOCK - 11,
            to_variable = (int32_t)((intptr_t)&entered_slot - (intptr_t)thread);
    static const unsigned char pattern[] = {
        0xF3, 0x0F, 0x1E, 0xFA,                   /* endbr64 */
        0x4C, 0x8D, 0x1D, 0,    0,    0, 0,       /* lea r11, [rip + to_slot] */
        0x64, 0x4C, 0x89, 0x1C, 0x25, 0, 0, 0, 0, /* mov fs:[to_variable], r11 */
        0x41, 0xFF, 0x23,                         /* jmp [r11] */
    };
    memset(code, 0xCC, STRIDE);
    memcpy(code, pattern, sizeof pattern);
    memcpy(code + 7, &to_slot, sizeof to_slot);
    memcpy(code + 16, &to_variable, sizeof to_variable);
}

#elif defined(__aarch64__)

/* x16 and x17 are set aside for code like this. Thread-local storage lies after the thread
 * pointer, within the 16 MB that the two offsets reach. */
static void write_jump(unsigned char *code) {
    uint32_t to_slot = BLOCK - 4;
    uint32_t to_variable =
        (uint32_t)((uintptr_t)&entered_slot - (uintptr_t)__builtin_thread_pointer());
    const uint32_t instructions[STRIDE / 4] = {
        0xD503245F,                                     /* bti c */
        0x10000010 | (to_slot >> 2) << 5,               /* adr x16, slot */
        0xD53BD051,                                     /* mrs x17, tpidr_el0 */
        0x91400231 | (to_variable >> 12) << 10,         /* add x17, x17, #high, lsl 12 */
        0xF9000230 | ((to_variable & 0xFFF) / 8) << 10, /* str x16, [x17, #low] */
        0xF9400211,                                     /* ldr x17, [x16] */
        0xD61F0220,                                     /* br x17 */
        0xD4200000,                                     /* brk 0 */
    };
    memcpy(code, instructions, sizeof instructions);
}

#else
#error "Ferrule's callbacks need x86-64 or AArch64"
#endif

static struct Block {
    unsigned char *code;
    size_t used;
    struct Block *older;
} * newest;

static int add_block(void) {
    unsigned char *code =
        mmap(NULL, 2 * BLOCK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED) return -1;
    for (size_t offset = 0; offset < BLOCK; offset += STRIDE) write_jump(code + offset);
    __builtin___clear_cache((char *)code, (char *)code + BLOCK);
    struct Block *block =
        mprotect(code, BLOCK, PROT_READ | PROT_EXEC) == 0 ? malloc(sizeof *block) : NULL;
    if (!block) {
        munmap(code, 2 * BLOCK);
        return -1;
    }
    *block = (struct Block){code, 0, newest};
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
        if (offset < block->used && offset % STRIDE == 0)
            return (Slot *)(block->code + BLOCK + offset);
    }
    return NULL;
}
