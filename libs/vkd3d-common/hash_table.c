#include "vkd3d-common/hash_table.h"

void hash_table_grow(struct arena *arena, struct hash_table *table)
{
    const struct hash_table old = *table;

    table->capacity = old.capacity ? old.capacity * 4 : 128;
    table->entries = ARENA_NEW(arena, struct hash_entry, table->capacity ? table->capacity : SIZE_MAX);
    for (uint32_t i = 0; i < old.capacity; ++i)
    {
        if (old.entries[i].value)
            *hash_table_probe(table, old.entries[i].tag, old.entries[i].key) = old.entries[i];
    }
}
