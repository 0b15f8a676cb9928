/* Reading and writing _Atomic fields and variables. */
#include "private.h"

#define READ(type) memcpy(value, &(type){atomic_load((_Atomic type *)address)}, sizeof(type))
#define WRITE(type) \
    atomic_store((_Atomic type *)address, *(type *)memcpy(&(type){0}, value, sizeof(type)))

void atomic_read(const void *address, void *value, size_t size) {
    if (size == 1) READ(uint8_t);
    else if (size == 2) READ(uint16_t);
    else if (size == 4) READ(uint32_t);
    else READ(uint64_t);
}

void atomic_write(void *address, const void *value, size_t size) {
    if (size == 1) WRITE(uint8_t);
    else if (size == 2) WRITE(uint16_t);
    else if (size == 4) WRITE(uint32_t);
    else WRITE(uint64_t);
}
