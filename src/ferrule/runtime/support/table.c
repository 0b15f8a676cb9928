/* Open addressing with linear probing. Keys are never NULL. */
#include "support.h"

static struct TableEntry *find(const Table *table, const void *key) {
    size_t mask = table->size - 1, index = address_hash(key) & mask;
    while (table->entries[index].key && table->entries[index].key != key)
        index = (index + 1) & mask;
    return &table->entries[index];
}

void *table_get(const Table *table, const void *key) {
    return table->count ? find(table, key)->value : NULL;
}

static int grow(Table *table) {
    Table larger = {NULL, table->size ? table->size * 2 : 8, table->count};
    larger.entries = PyMem_Calloc(larger.size, sizeof *larger.entries);
    if (!larger.entries) return no_memory();
    for (size_t i = 0; i < table->size; i++)
        if (table->entries[i].key) *find(&larger, table->entries[i].key) = table->entries[i];
    PyMem_Free(table->entries);
    *table = larger;
    return 0;
}

int table_set(Table *table, const void *key, void *value) {
    if (table->count * 2 >= table->size && grow(table) < 0) return -1;
    struct TableEntry *entry = find(table, key);
    table->count += !entry->key;
    *entry = (struct TableEntry){key, value};
    return 0;
}

void table_remove(Table *table, const void *key) {
    struct TableEntry *entry = table->count ? find(table, key) : NULL;
    if (!entry || !entry->key) return;
    *entry = (struct TableEntry){0};
    table->count--;
    /* The entries after it may have probed past it. */
    size_t mask = table->size - 1;
    for (size_t i = (entry - table->entries + 1) & mask; table->entries[i].key;
         i = (i + 1) & mask) {
        struct TableEntry moved = table->entries[i];
        table->entries[i] = (struct TableEntry){0};
        *find(table, moved.key) = moved;
    }
}
