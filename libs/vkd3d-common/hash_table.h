/* An open-addressed map from a pair of integers to a non-zero word. A cleared table is empty. */
#ifndef VKD3D_HASH_TABLE_H
#define VKD3D_HASH_TABLE_H

#include "vkd3d-common/arena.h"

struct hash_entry
{
    uint64_t key;
    uint32_t tag;
    uint32_t value;
};

struct hash_table
{
    struct hash_entry *entries;
    uint32_t count, capacity;
};

/* FNV-1a. */
static inline uint64_t hash_string(const char *text, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325ull;

    for (size_t i = 0; i < length; ++i)
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3ull;
    return hash;
}

void hash_table_grow(struct arena *arena, struct hash_table *table);

static inline struct hash_entry *hash_table_probe(const struct hash_table *table, uint32_t tag, uint64_t key)
{
    const uint64_t mixed = (key ^ key >> 29) + tag * 0xd6e8feb86659fd93ull;
    const uint32_t mask = table->capacity - 1;

    for (uint32_t i = (uint32_t)(mixed * 0x9e3779b97f4a7c15ull >> 37);; ++i)
    {
        struct hash_entry *entry = &table->entries[i & mask];

        if (!entry->value || (entry->key == key && entry->tag == tag))
            return entry;
    }
}

/* Returns 0 if the key is absent. */
static inline uint32_t hash_table_get(const struct hash_table *table, uint32_t tag, uint64_t key)
{
    return table->capacity ? hash_table_probe(table, tag, key)->value : 0;
}

/* Returns the key's value, which is 0 if it is new. Set a new value before the table is next used. */
static inline uint32_t *hash_table_slot(struct arena *arena, struct hash_table *table, uint32_t tag, uint64_t key)
{
    struct hash_entry *entry;

    if (UNLIKELY(table->count * 2 >= table->capacity))
        hash_table_grow(arena, table);
    entry = hash_table_probe(table, tag, key);
    if (!entry->value)
    {
        entry->key = key;
        entry->tag = tag;
        ++table->count;
    }
    return &entry->value;
}

#endif
