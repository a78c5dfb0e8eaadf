/* Gives registers to the uniforms that are used. The order follows fxc, since applications that set constants by number
 * rely on it: those with a register() first, then the rest from the longest used part down.
 *
 * Each stored vector takes a float register of its own, except at feature level 9. A texture and a sampler that are
 * used together take one sampler register. */
#include "hlsl/d3dbc/backend.h"

#include "vkd3d-common/string_buffer.h"

#include <stdlib.h>

static const char set_letters[HLSL_SET_COUNT] = {'b', 'i', 'c', 's'};

uint32_t hlsl_size_of_set(const struct hlsl_compiler *c, enum hlsl_register_set set)
{
    if (set == HLSL_SET_SAMPLER && c->stage == VSIR_STAGE_VERTEX)
        return 4;
    if (set == HLSL_SET_SAMPLER)
        return c->model < 14 ? 4 : c->model < 20 ? 6 : HLSL_D3DBC_MAX_SAMPLERS;
    return set == HLSL_SET_FLOAT ? D3DBC_REGISTERS_PER_TYPE : HLSL_D3DBC_MAX_FLOW_CONSTANTS;
}

uint32_t hlsl_register_count(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    uint32_t count = 0;

    hlsl_spend(c, 1);
    if (c->modern)
        return hlsl_align4(type->size.packed) / 4;
    if (hlsl_is_numeric(type))
        return type->size.words / hlsl_vector_words(type);
    if (type->class == HLSL_ARRAY)
        return type->count * hlsl_register_count(c, type->element);
    for (uint32_t i = 0; type->class == HLSL_STRUCT && i < type->count; ++i)
        count += hlsl_register_count(c, type->fields[i].type);
    return count;
}

/* Goes down one level towards a word, and returns the registers that lie before the part that it enters. */
static uint32_t descend(struct hlsl_compiler *c, const struct hlsl_type **type, uint32_t *word)
{
    const struct hlsl_field *field = (*type)->fields;
    uint32_t skipped = 0;

    if ((*type)->class == HLSL_ARRAY)
    {
        *type = (*type)->element;
        skipped = *word / (*type)->size.words * hlsl_register_count(c, *type);
        *word %= (*type)->size.words;
        return skipped;
    }
    for (; *word >= field->start.words + field->type->size.words; ++field)
        skipped += hlsl_register_count(c, field->type);
    *type = field->type;
    *word -= field->start.words;
    return skipped;
}

uint32_t hlsl_register_position(struct hlsl_compiler *c, const struct hlsl_type *type, uint32_t word)
{
    uint32_t skipped = 0;

    if (c->modern)
        return hlsl_packed_position(type, word);
    while (type->class > HLSL_OBJECT)
        skipped += descend(c, &type, &word);
    return (skipped + word / hlsl_vector_words(type)) * 4 + word % hlsl_vector_words(type);
}

/* A subscript may reach all of its array. */
static uint32_t end_of_indexed_array(struct hlsl_compiler *c, const struct hlsl_address *address)
{
    const struct hlsl_type *type = address->variable->type;
    uint32_t word = address->word, skipped = 0;

    if (!address->subscripts[0].count || c->modern)
        return hlsl_register_count(c, type);
    while (type->class != HLSL_ARRAY || !hlsl_layouts_equal(type->element, address->subscripts[0].element))
    {
        if (type->class <= HLSL_OBJECT)
            return hlsl_register_count(c, address->variable->type);
        skipped += descend(c, &type, &word);
    }
    return skipped + hlsl_register_count(c, type);
}

/* A number is a float, unless its only register() is of another set. */
enum hlsl_register_set hlsl_register_set_of(struct hlsl_compiler *c, const struct hlsl_variable *variable)
{
    for (enum hlsl_register_set set = HLSL_SET_FLOAT + 1; !c->modern && set--;)
    {
        if (hlsl_find_reservation(c, variable->reservations, set_letters[set]))
            return set;
    }
    return HLSL_SET_FLOAT;
}

/* Parameters follow the globals. */
static uint32_t rank_of(const struct hlsl_compiler *c, const struct hlsl_variable *variable)
{
    return variable->location | (uint32_t)(variable->buffer == c->buffers.items[1]) << 31;
}

static const char *name_of(
        struct hlsl_compiler *c, const struct hlsl_variable *variable, const struct hlsl_node *sampler)
{
    struct string_buffer name = {.arena = c->arena};

    if (sampler)
    {
        string_buffer_puts(&name, sampler->address.variable->name);
        if (sampler->address.word)
            string_buffer_printf(&name, "[%u]", sampler->address.word);
        string_buffer_puts(&name, "+");
    }
    else if (variable->buffer == c->buffers.items[1] && (variable->modifiers & HLSL_UNIFORM))
    {
        string_buffer_puts(&name, "$");
    }
    string_buffer_puts(&name, variable->name);
    return name.text;
}

static struct hlsl_d3dbc_uniform *entry_for(struct hlsl_d3dbc *b, struct hlsl_variable *variable,
        enum hlsl_register_set set, const struct hlsl_node *sampler)
{
    struct hlsl_d3dbc_uniform *entry = variable->d3dbc_entries;
    struct hlsl_compiler *c = b->c;

    for (; entry; entry = entry->next_in_variable)
    {
        hlsl_spend(c, 1);
        if (entry->set == set && entry->sampler == sampler)
            return entry;
    }
    entry = HLSL_NEW(c, struct hlsl_d3dbc_uniform, 1);
    *entry = (struct hlsl_d3dbc_uniform){.next_in_variable = variable->d3dbc_entries,
            .name = name_of(c, variable, sampler),
            .variable = variable,
            .sampler = sampler,
            .set = set,
            .rank = (uint64_t)rank_of(c, sampler ? sampler->address.variable : variable) << 32 | rank_of(c, variable)};
    variable->d3dbc_entries = entry;
    return HLSL_PUSH(c, &b->uniforms) = entry;
}

/* Flow control reads only the first component of a 'b' or an 'i' register, and takes no subscript. */
static void check_flow_constant(struct hlsl_compiler *c, const struct hlsl_node *load, enum hlsl_register_set set)
{
    const struct hlsl_variable *variable = load->address.variable;
    const struct hlsl_type *type = hlsl_innermost_element(variable->type);

    if (load->source_count || type->class != HLSL_SCALAR || hlsl_is_floating(type->base)
            || (type->base == HLSL_BOOL) != (set == HLSL_SET_BOOL))
        hlsl_error(c, HLSL_ERROR_RESERVATION, "\"%s\" needs a 'c' register as well.", variable->name);
}

struct hlsl_d3dbc_uniform *hlsl_use_numbers(struct hlsl_d3dbc *b, const struct hlsl_node *load, uint32_t *offset)
{
    struct hlsl_variable *variable = load->address.variable;
    struct hlsl_d3dbc_uniform *entry = entry_for(b, variable, hlsl_register_set_of(b->c, variable), NULL);

    if (entry->set != HLSL_SET_FLOAT)
        check_flow_constant(b->c, load, entry->set);
    *offset = hlsl_register_position(b->c, variable->type, load->address.word) / 4;
    entry->count = max_u32(entry->count, load->source_count ? end_of_indexed_array(b->c, &load->address) : *offset + 1);
    return entry;
}

static uint32_t dimensions_of(enum hlsl_shape shape)
{
    return shape == HLSL_SHAPE_1D ? HLSL_SHAPE_2D : shape;
}

struct hlsl_d3dbc_uniform *hlsl_use_sampler(struct hlsl_d3dbc *b, const struct hlsl_node *sample, uint32_t *offset)
{
    const struct hlsl_node *texture = sample->sources[1].node, *sampler = sample->sources[2].node;
    const bool is_combined = texture->op != HLSL_OP_LEGACY_TEXTURE;
    const struct hlsl_address *address = is_combined ? &texture->address : &sampler->address;
    const struct hlsl_leaf leaf = hlsl_leaf_at_word(address->variable->type, address->word);
    const enum hlsl_shape shape = is_combined ? leaf.type->shape : texture->immediate;
    struct hlsl_d3dbc_uniform *entry = entry_for(b, address->variable, HLSL_SET_SAMPLER, is_combined ? sampler : NULL);

    *offset = leaf.start.objects[is_combined ? HLSL_SRV : HLSL_SAMPLER];
    entry->count = max_u32(entry->count, *offset + 1);
    if (dimensions_of(shape) != HLSL_SHAPE_2D && shape != HLSL_SHAPE_3D && shape != HLSL_SHAPE_CUBE)
        hlsl_error(b->c, HLSL_ERROR_PROFILE, "%s has no %s.", b->c->profile->name, hlsl_type_name(b->c, leaf.type));
    if (*offset >= ARRAY_SIZE(entry->shapes))
        return entry;
    if (entry->shapes[*offset] && dimensions_of(entry->shapes[*offset]) != dimensions_of(shape))
        hlsl_error(b->c, HLSL_ERROR_TYPE, "\"%s\" samples textures of different dimensions.", entry->name);
    entry->shapes[*offset] = shape;
    return entry;
}

static void fail_for_registers(struct hlsl_compiler *c, enum hlsl_register_set set)
{
    hlsl_error(c, HLSL_ERROR_LIMIT, "The shader needs more than the %u '%c' registers.", hlsl_size_of_set(c, set),
            set_letters[set]);
    hlsl_stop_on_error(c);
}

uint32_t hlsl_take_registers(struct hlsl_d3dbc *b, enum hlsl_register_set set, uint32_t count)
{
    const uint32_t size = hlsl_size_of_set(b->c, set);
    uint32_t first = 0;

    for (uint32_t i = 0; i < first + count; ++i)
    {
        if (i == size)
            fail_for_registers(b->c, set);
        if (b->is_taken[set][i])
            first = i + 1;
    }
    hlsl_spend(b->c, first / 16);
    memset(b->is_taken[set] + first, true, count);
    return first;
}

/* Only the used parts of variables can clash. */
static void place_at(struct hlsl_d3dbc *b, struct hlsl_d3dbc_uniform *entry, uint32_t index)
{
    b->c->location = entry->variable->location;
    if ((uint64_t)index + entry->count > hlsl_size_of_set(b->c, entry->set))
        fail_for_registers(b->c, entry->set);
    if (memchr(b->is_taken[entry->set] + index, true, entry->count))
        hlsl_error(b->c, HLSL_ERROR_OVERLAP, "\"%s\" shares a register with another variable.", entry->name);
    memset(b->is_taken[entry->set] + index, true, entry->count);
    entry->index = index;
    entry->is_placed = true;
}

/* A register() holds for all of its variable, even if that is unused. */
static void reserve_whole(struct hlsl_d3dbc *b, const struct hlsl_variable *variable, enum hlsl_register_set set)
{
    const struct hlsl_reservation *reservation = hlsl_find_reservation(b->c, variable->reservations, set_letters[set]);
    const uint32_t size = hlsl_size_of_set(b->c, set);
    uint32_t count;

    if (!reservation || reservation->index >= size)
        return;
    count = set == HLSL_SET_SAMPLER ? variable->type->size.objects[HLSL_SAMPLER]
                                    : hlsl_register_count(b->c, variable->type);
    memset(b->is_taken[set] + reservation->index, true, min_u32(count, size - reservation->index));
}

/* Up to ps_1_3, a stage samples at its own coordinates. */
static void tie_sampler_to_stage(struct hlsl_d3dbc *b, const struct hlsl_node *sample)
{
    const uint32_t stage = hlsl_element_of(sample->sources[0].node)->register_index;
    uint32_t offset;
    struct hlsl_d3dbc_uniform *entry = hlsl_use_sampler(b, sample, &offset);

    if (!entry->is_placed && stage >= offset)
        place_at(b, entry, stage - offset);
    b->c->location = sample->location;
    if (!entry->is_placed || entry->index + offset != stage)
        hlsl_error(b->c, HLSL_ERROR_PROFILE, "In %s, only sampler %u can use TEXCOORD%u.", b->c->profile->name, stage,
                stage);
}

static int compare_entries(const void *left, const void *right)
{
    const struct hlsl_d3dbc_uniform *x = *(struct hlsl_d3dbc_uniform *const *)left;
    const struct hlsl_d3dbc_uniform *y = *(struct hlsl_d3dbc_uniform *const *)right;

    if (x->count != y->count)
        return x->count > y->count ? -1 : 1;
    if (!x->sampler != !y->sampler)
        return x->sampler ? -1 : 1;
    if (x->rank != y->rank)
        return x->rank < y->rank ? -1 : 1;
    return strcmp(x->name, y->name);
}

void hlsl_place_d3dbc_uniforms(struct hlsl_d3dbc *b)
{
    struct hlsl_d3dbc_uniform **entries = b->uniforms.items;
    struct hlsl_compiler *c = b->c;

    if (b->uniforms.count)
        qsort(entries, b->uniforms.count, sizeof(*entries), compare_entries);
    for (uint32_t i = 0; i < b->uniforms.count; ++i)
    {
        const struct hlsl_variable *variable = entries[i]->variable;
        const struct hlsl_reservation *reservation =
                hlsl_find_reservation(c, variable->reservations, set_letters[entries[i]->set]);

        c->location = variable->location;
        if (reservation && !entries[i]->sampler)
            place_at(b, entries[i], reservation->index);
        else if (!reservation && variable->reservations && variable->reservations->is_malformed)
            hlsl_error(c, HLSL_ERROR_RESERVATION, "The register of \"%s\" is malformed.", variable->name);
    }
    for (uint32_t i = 0; c->model < 14 && i < b->samples.count; ++i)
        tie_sampler_to_stage(b, b->samples.items[i]);
    for (uint32_t i = 0; i < c->uniforms.count; ++i)
    {
        for (enum hlsl_register_set set = 0; set < HLSL_SET_COUNT; ++set)
            reserve_whole(b, c->uniforms.items[i], set);
    }
    for (uint32_t i = 0; i < b->uniforms.count; ++i)
    {
        c->location = entries[i]->variable->location;
        if (!entries[i]->is_placed)
            entries[i]->index = hlsl_take_registers(b, entries[i]->set, entries[i]->count);
    }
}
