/* Starts an effect, and builds its words. */
#include "hlsl/effects/writer.h"

void fx_append_bytes(struct hlsl_compiler *c, struct hlsl_words *to, const void *bytes, size_t size)
{
    const uint32_t count = (uint32_t)((size + 3) / 4);

    if (!count)
        return;
    hlsl_spend(c, count / 4 + 1);
    VECTOR_RESERVE(c->arena, to, (size_t)to->count + count);
    to->items[to->count + count - 1] = 0;
    memcpy(to->items + to->count, bytes, size);
    to->count += count;
}

void fx_append(struct hlsl_compiler *c, struct hlsl_words *to, const uint32_t *words, uint32_t count)
{
    fx_append_bytes(c, to, words, count * sizeof(*words));
}

void fx_append_sized(struct hlsl_compiler *c, struct hlsl_words *to, const void *bytes, size_t size)
{
    fx_append(c, to, FX_WORDS((uint32_t)size));
    fx_append_bytes(c, to, bytes, size);
}

/* Returns the offset of the words from "first" on, or takes them out again if an earlier piece is the same. */
static uint32_t share(struct hlsl_compiler *c, struct fx_pool *pool, uint32_t first)
{
    const uint32_t size = (pool->words.count - first) * 4;
    const char *piece = (const char *)(pool->words.items + first);
    uint32_t *earlier = hash_table_slot(c->arena, &pool->offsets, size, hash_string(piece, size));

    if (*earlier && !memcmp(pool->words.items + *earlier, piece, size))
        pool->words.count = first;
    else
        *earlier = first;
    return *earlier * 4;
}

uint32_t fx_pool_words(struct hlsl_compiler *c, struct fx_pool *pool, const uint32_t *words, uint32_t count)
{
    const uint32_t first = pool->words.count;

    fx_append(c, &pool->words, words, count);
    return share(c, pool, first);
}

uint32_t fx_pool_sized(struct hlsl_compiler *c, struct fx_pool *pool, const void *bytes, size_t size)
{
    const uint32_t first = pool->words.count;

    fx_append_sized(c, &pool->words, bytes, size);
    return share(c, pool, first);
}

uint32_t fx_pool_string(struct hlsl_compiler *c, struct fx_pool *pool, const char *text)
{
    const uint32_t first = pool->words.count;

    if (!text)
        return 0;
    fx_append_bytes(c, &pool->words, text, strlen(text) + 1);
    return share(c, pool, first);
}

struct vkd3d_shader_code fx_join(struct fx_writer *w, const uint32_t *header, uint32_t header_count)
{
    struct hlsl_words all = {0};

    hlsl_check_limits(w->c);
    hlsl_stop_on_error(w->c);
    VECTOR_RESERVE(w->c->arena, &all, (size_t)header_count + w->pool.words.count + w->records.count);
    fx_append(w->c, &all, header, header_count);
    fx_append(w->c, &all, w->pool.words.items, w->pool.words.count);
    fx_append(w->c, &all, w->records.items, w->records.count);
    return (struct vkd3d_shader_code){all.items, all.count * sizeof(*all.items)};
}

struct vkd3d_shader_code hlsl_write_effect(struct hlsl_compiler *c)
{
    struct fx_writer w = {.c = c, .version = c->profile->model};

    /* An offset of 0 thus leads to an empty string, and to data of no size. */
    fx_append(c, &w.pool.words, FX_WORDS(0));
    for (uint32_t i = 0; i < c->uniforms.count; ++i)
        fx_check_variable(c, c->uniforms.items[i]);
    hlsl_stop_on_error(c);
    return w.version < 40 ? fx_write_version_2(&w) : fx_write_version_4(&w);
}
