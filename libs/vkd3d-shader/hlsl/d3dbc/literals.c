/* Packs the shader's own constants into the float registers that the uniforms leave free. */
#include "hlsl/d3dbc/writer.h"

struct hlsl_d3dbc_source hlsl_float_literal(float x, float y, float z, float w)
{
    return (struct hlsl_d3dbc_source){.type = D3DBC_REGISTER_CONSTANT,
            .is_literal = true,
            .swizzle = {0, 1, 2, 3},
            .words = {float_bits(x), float_bits(y), float_bits(z), float_bits(w)}};
}

/* Returns one of the allowed components that holds the word, or now does; or 4. */
static uint32_t find_component(struct hlsl_d3dbc_literal *literal, uint32_t word, uint32_t allowed, bool may_add)
{
    const uint32_t free = allowed & ~literal->mask;
    uint32_t i;

    for (i = 0; i < 4; ++i)
    {
        if (((allowed & literal->mask) >> i & 1) && literal->words[i] == word)
            return i;
    }
    if (!free || !may_add)
        return 4;
    i = (uint32_t)__builtin_ctz(free);
    literal->words[i] = word;
    literal->mask |= 1u << i;
    return i;
}

/* Changes neither unless all of the components fit. */
static bool try_register(struct hlsl_d3dbc_literal *literal, struct hlsl_d3dbc_source *source, uint32_t mask,
        bool in_order, bool may_add)
{
    struct hlsl_d3dbc_literal filled = *literal;
    struct hlsl_d3dbc_source placed = hlsl_d3dbc_source(D3DBC_REGISTER_CONSTANT, literal->index);

    for (uint32_t i = 0; i < 4; ++i)
    {
        if (!(mask >> i & 1))
            continue;
        placed.swizzle[i] =
                find_component(&filled, source->words[source->swizzle[i]], in_order ? 1u << i : 0xf, may_add);
        if (placed.swizzle[i] == 4)
            return false;
    }
    *literal = filled;
    *source = placed;
    return true;
}

static void check_range(struct hlsl_compiler *c, const struct hlsl_d3dbc_source *source, uint32_t mask)
{
    for (uint32_t i = 0; i < 4; ++i)
    {
        if ((mask >> i & 1) && (source->words[source->swizzle[i]] & INT32_MAX) > float_bits(1.0f))
        {
            hlsl_error(c, HLSL_ERROR_PROFILE, "In %s, a constant must be from -1 to 1.", c->profile->name);
            return;
        }
    }
}

void hlsl_place_literal(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_source *source, uint32_t mask, bool in_order)
{
    if (hlsl_is_pixel_model_1(w->c))
        check_range(w->c, source, mask);
    hlsl_spend(w->c, w->literals.count / 2);
    for (int may_add = 0; may_add < 2; ++may_add)
    {
        for (uint32_t i = 0; i < w->literals.count; ++i)
        {
            if (try_register(&w->literals.items[i], source, mask, in_order, may_add))
                return;
        }
    }
    HLSL_PUSH(w->c, &w->literals) = (struct hlsl_d3dbc_literal){.index = hlsl_take_registers(w->b, HLSL_SET_FLOAT, 1)};
    try_register(&w->literals.items[w->literals.count - 1], source, mask, in_order, true);
}

static void place_table(struct hlsl_d3dbc_writer *w, struct hlsl_variable *table)
{
    const uint32_t count = hlsl_register_count(w->c, table->type), first = w->literals.count;

    w->c->location = table->location;
    table->index = hlsl_take_registers(w->b, HLSL_SET_FLOAT, count);
    for (uint32_t i = 0; i < count; ++i)
        HLSL_PUSH(w->c, &w->literals) = (struct hlsl_d3dbc_literal){.index = table->index + i};
    for (uint32_t word = 0; word < table->type->size.words; ++word)
    {
        const uint32_t position = hlsl_register_position(w->c, table->type, word);
        struct hlsl_d3dbc_literal *literal = &w->literals.items[first + position / 4];

        literal->words[position % 4] =
                hlsl_as_float_word(table->words[word], hlsl_leaf_at_word(table->type, word).type->base);
        literal->mask |= 1u << position % 4;
    }
}

void hlsl_place_tables(struct hlsl_d3dbc_writer *w)
{
    for (uint32_t i = 0; i < w->b->tables.count; ++i)
        place_table(w, w->b->tables.items[i]);
}
