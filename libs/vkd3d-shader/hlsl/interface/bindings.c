/* Places uniforms in their buffers, and gives registers to the buffers and objects that are used. The order follows
 * fxc, since applications that bind by number rely on it. */
#include "hlsl/program.h"

#include "vkd3d-common/string_buffer.h"

#include <stdlib.h>

#define MAX_CONSTANT_BUFFERS 14

static const char object_letters[HLSL_BOUND_KINDS] = {[HLSL_SAMPLER] = 's', [HLSL_SRV] = 't', [HLSL_UAV] = 'u'};

const struct hlsl_reservation *hlsl_find_reservation(
        struct hlsl_compiler *c, const struct hlsl_reservation *list, char letter)
{
    const struct hlsl_reservation *best = NULL;
    size_t best_length = 0;

    for (; list; list = list->next)
    {
        const size_t length = list->profile ? strlen(list->profile) : 0;

        if (list->letter != letter)
            continue;
        /* From 5.1 on, fxc takes the first whatever its profile. */
        if (c->model >= 51 || letter == 'p')
            return list;
        if ((!length || !strncmp(list->profile, c->profile->name, length)) && (!best || length > best_length))
        {
            best = list;
            best_length = length;
        }
    }
    return best;
}

/* Returns the packed offset that the source gives to a variable, or UINT32_MAX. */
static uint32_t requested_offset(struct hlsl_compiler *c, const struct hlsl_variable *variable)
{
    const bool is_global = variable->buffer == c->buffers.items[0];
    const struct hlsl_reservation *reservation =
            hlsl_find_reservation(c, variable->reservations, is_global ? 'c' : 'p');

    if (!reservation)
        return UINT32_MAX;
    return is_global ? min_u32(reservation->index, TPF_MAX_CONSTANT_BUFFER_ROWS) * 4 : reservation->index;
}

static void lay_out_buffer(struct hlsl_compiler *c, struct hlsl_buffer *buffer)
{

    for (uint32_t i = 0; i < buffer->variables.count; ++i)
    {
        struct hlsl_variable *variable = buffer->variables.items[i];
        const struct hlsl_type *type = variable->type;

        c->location = variable->location;
        if ((variable->offset = requested_offset(c, variable)) == UINT32_MAX || !type->size.packed)
            continue;

        if (variable->offset % 4
                && (type->class == HLSL_MATRIX || hlsl_pack_after(type, variable->offset) != variable->offset))
            hlsl_error(c, HLSL_ERROR_RESERVATION, "\"%s\" must start at the start of a register.", variable->name);
        buffer->size = max_u32(buffer->size, variable->offset + type->size.packed);
    }
    for (uint32_t i = 0; i < buffer->variables.count; ++i)
    {
        struct hlsl_variable *variable = buffer->variables.items[i];
        const struct hlsl_type *type = buffer->is_templated ? hlsl_innermost_element(variable->type) : variable->type;

        if (variable->offset != UINT32_MAX)
            continue;
        variable->offset = type->size.packed ? hlsl_pack_after(type, buffer->size) : buffer->size;
        buffer->size = min_u32(variable->offset + type->size.packed, INT32_MAX / 4);
    }
}

/* A register for an object counts as a place too. */
static bool is_placed(const struct hlsl_variable *variable)
{
    const struct hlsl_reservation *reservation = variable->reservations;

    while (reservation && !strchr("pstu", reservation->letter))
        reservation = reservation->next;
    return reservation;
}

static void check_placement(struct hlsl_compiler *c, const struct hlsl_buffer *buffer)
{
    struct hlsl_variable *const *variables = buffer->variables.items;

    for (uint32_t i = 1; i < buffer->variables.count; ++i)
    {
        if (is_placed(variables[i]) == is_placed(variables[0]))
            continue;
        c->location = variables[i]->location;
        hlsl_error(
                c, HLSL_ERROR_RESERVATION, "In \"%s\", every variable or none must have a packoffset.", buffer->name);
        return;
    }
}

void hlsl_lay_out_buffers(struct hlsl_compiler *c)
{
    for (uint32_t i = 0; i < c->buffers.count; ++i)
    {
        lay_out_buffer(c, c->buffers.items[i]);
        if (i >= 2)
            check_placement(c, c->buffers.items[i]);
    }
}

static void check_used_buffer(struct hlsl_compiler *c, const struct hlsl_buffer *buffer)
{
    /* The variables of $Globals are placed by register(), and not by packoffset(). */
    const bool may_overlap = c->allows_overlap && buffer != c->buffers.items[0];
    uint8_t *is_taken;

    c->location = buffer->location;
    if (buffer->size > TPF_MAX_CONSTANT_BUFFER_ROWS * 4)
    {
        if (!buffer->is_texture)
            hlsl_error(c, HLSL_ERROR_LIMIT, "\"%s\" exceeds %u registers.", buffer->name, TPF_MAX_CONSTANT_BUFFER_ROWS);
        return;
    }
    is_taken = HLSL_NEW(c, uint8_t, buffer->size);
    for (uint32_t i = 0; !buffer->is_templated && !may_overlap && i < buffer->variables.count; ++i)
    {
        const struct hlsl_variable *variable = buffer->variables.items[i];

        if (!variable->type->size.packed)
            continue;
        c->location = variable->location;
        if (memchr(is_taken + variable->offset, 1, variable->type->size.packed))
            hlsl_error(c, HLSL_ERROR_OVERLAP, "\"%s\" overlaps another variable in its buffer.", variable->name);
        memset(is_taken + variable->offset, 1, variable->type->size.packed);
    }
}

/* Each legacy sampler variable gets a texture variable of the same length. */
static struct hlsl_variable *legacy_texture_of(
        struct hlsl_compiler *c, struct hlsl_program *program, struct hlsl_binding *samplers, enum hlsl_shape shape)
{
    if (!samplers->legacy_texture)
    {
        struct hlsl_type *type = hlsl_object_type(c, "Texture", HLSL_SRV, shape);
        const struct hlsl_reservation *reservation = hlsl_find_reservation(c, samplers->variable->reservations, 's');

        type->element = hlsl_vector_type(c, HLSL_FLOAT, 4);
        samplers->legacy_texture = hlsl_new_variable(c, samplers->name, hlsl_array_type(c, type, samplers->count));
        HLSL_PUSH(c, &program->legacy_textures) = samplers->legacy_texture;
        /* Direct3D 9 has one number for both. */
        if (reservation)
        {
            samplers->legacy_texture->reservations = HLSL_NEW(c, struct hlsl_reservation, 1);
            samplers->legacy_texture->reservations->letter = 't';
            samplers->legacy_texture->reservations->index = reservation->index + samplers->first_object;
        }
    }
    if (samplers->legacy_texture->type->element->shape != shape)
        hlsl_error(c, HLSL_ERROR_TYPE, "\"%s\" samples textures of different dimensions.", samplers->name);
    return samplers->legacy_texture;
}

/* Walks down to the object at that word, or to the array of objects that holds it. */
static struct hlsl_binding *new_object_binding(struct hlsl_compiler *c, struct hlsl_variable *variable, uint32_t word)
{
    struct hlsl_binding *binding = HLSL_NEW(c, struct hlsl_binding, 1);
    const struct hlsl_type *type = variable->type;
    struct string_buffer name = {.arena = c->arena};

    string_buffer_puts(&name, variable->name);
    binding->is_coherent = variable->modifiers & HLSL_COHERENT;
    while ((binding->type = hlsl_innermost_element(type))->class != HLSL_OBJECT)
    {
        const struct hlsl_field *field;

        if (type->class == HLSL_ARRAY)
        {
            const uint32_t index = (word - binding->word) / type->element->size.words;

            string_buffer_printf(&name, "[%u]", index);
            type = type->element;
            binding->word += index * type->size.words;
            continue;
        }
        field = type->fields + type->count;
        while ((--field)->start.words > word - binding->word)
            continue;
        string_buffer_printf(&name, ".%s", field->name->text);
        binding->is_coherent |= !!(field->modifiers & HLSL_COHERENT);
        binding->word += field->start.words;
        type = field->type;
    }
    binding->name = name.text;
    binding->variable = variable;
    binding->letter = object_letters[binding->type->object];
    binding->first_object = hlsl_leaf_at_word(variable->type, binding->word).start.objects[binding->type->object];
    binding->count = type->class == HLSL_ARRAY && !type->count ? 0 : type->size.words;
    binding->word_count = type->size.words;
    return binding;
}

struct hlsl_binding *hlsl_binding_of(
        struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_node *handle)
{
    const struct hlsl_node *object = handle->op == HLSL_OP_LEGACY_TEXTURE ? handle->sources[0].node : handle;
    struct hlsl_variable *variable = object->address.variable;
    uint32_t word = object->address.word;
    struct hlsl_binding *binding;

    if (handle != object)
    {
        binding = hlsl_binding_of(c, program, object);
        variable = legacy_texture_of(c, program, binding, handle->immediate);
        word -= binding->word;
    }
    for (binding = variable->bindings; binding && word - binding->word >= binding->word_count;)
    {
        hlsl_spend(c, 1);
        binding = binding->next_in_variable;
    }
    if (!binding)
    {
        binding = new_object_binding(c, variable, word);
        binding->next_in_variable = variable->bindings;
        variable->bindings = binding;
        HLSL_PUSH(c, &program->bindings) = binding;
    }
    binding->used_count =
            max_u32(binding->used_count, object->source_count ? binding->count : word - binding->word + 1);
    return binding;
}

struct range
{
    const char *name;
    uint32_t space;
    uint64_t first, end;
    bool is_used;
};

/* The registers of one letter that are taken. */
struct register_file
{
    char letter;
    VECTOR(struct range) ranges;
};

#define UNBOUNDED_END ((uint64_t)UINT32_MAX + 1)

static uint64_t end_of(uint64_t first, uint32_t count)
{
    return count ? first + count : UNBOUNDED_END;
}

/* A reservation holds even if it is unused, but only those in use can clash. */
static void reserve(struct hlsl_compiler *c, struct register_file *file, const struct range *range)
{
    hlsl_spend(c, range->is_used ? file->ranges.count / 4 : 0);
    for (uint32_t i = 0; range->is_used && i < file->ranges.count; ++i)
    {
        const struct range *other = &file->ranges.items[i];

        if (other->is_used && other->space == range->space && other->first < range->end && range->first < other->end)
            hlsl_error(c, HLSL_ERROR_OVERLAP, "\"%s\" and \"%s\" share a register.", other->name, range->name);
    }
    HLSL_PUSH(c, &file->ranges) = *range;
}

static uint32_t allocate(struct hlsl_compiler *c, struct register_file *file, const char *name, uint32_t count)
{
    uint64_t first = 0;
    bool has_moved;

    do
    {
        has_moved = false;
        hlsl_spend(c, file->ranges.count / 4);
        for (uint32_t i = 0; i < file->ranges.count; ++i)
        {
            const struct range *other = &file->ranges.items[i];

            if (!other->space && other->first < end_of(first, count) && first < other->end)
            {
                first = other->end;
                has_moved = true;
            }
        }
    } while (has_moved);
    if (first + max_u32(count, 1) > UNBOUNDED_END)
        hlsl_error(c, HLSL_ERROR_OVERLAP, "No '%c' registers are left for \"%s\".", file->letter, name);
    HLSL_PUSH(c, &file->ranges) = (struct range){name, 0, first, end_of(first, count), true};
    return (uint32_t)first;
}

/* The variables that have a register() go first, then the rest. */
static void bind_objects(struct hlsl_compiler *c, struct register_file *file, const struct hlsl_variable *variable,
        enum hlsl_object kind, bool reserved)
{
    const struct hlsl_reservation *reservation;
    uint32_t count = variable->type->size.objects[kind], used_count = 0, first;
    bool is_used = false;

    if (!count || !!(reservation = hlsl_find_reservation(c, variable->reservations, file->letter)) != reserved)
        return;
    for (const struct hlsl_binding *binding = variable->bindings; binding; binding = binding->next_in_variable)
    {
        is_used |= binding->letter == file->letter;
        if (binding->letter == file->letter)
            used_count = max_u32(used_count, binding->first_object + binding->used_count);
    }
    if (!is_used && !reserved)
        return;
    if (variable->type->class == HLSL_ARRAY && !variable->type->count)
        count = 0;
    else if ((kind == HLSL_SAMPLER || !variable->buffer) && c->model < 51 && !reserved)
        count = used_count;

    c->location = variable->location;
    if (reserved)
    {
        first = reservation->index;
        reserve(c, file, &(struct range){variable->name, reservation->space, first, end_of(first, count), is_used});
    }
    else
    {
        reservation = variable->reservations;
        if (reservation && reservation->letter != 'p'
                && (variable->type->class == HLSL_STRUCT || reservation->is_malformed))
            hlsl_error(
                    c, HLSL_ERROR_RESERVATION, "\"%s\" needs a '%c' register as well.", variable->name, file->letter);
        first = allocate(c, file, variable->name, count);
    }
    for (struct hlsl_binding *binding = variable->bindings; binding; binding = binding->next_in_variable)
    {
        if (binding->letter != file->letter)
            continue;
        binding->index = first + binding->first_object;
        binding->space = reserved ? reservation->space : 0;
        binding->is_reserved = reserved;
        if (c->model < 51)
            binding->count = binding->used_count;
    }
}

static void bind_buffer(struct hlsl_compiler *c, struct hlsl_program *program, struct register_file *file,
        struct hlsl_buffer *buffer, bool reserved)
{
    const struct hlsl_reservation *reservation = hlsl_find_reservation(c, buffer->reservations, file->letter);
    const struct hlsl_type *type = buffer->is_templated ? buffer->variables.items[0]->type : NULL;
    struct hlsl_binding binding = {.name = buffer->name, .buffer = buffer, .count = 1, .letter = file->letter};

    if (buffer->is_texture != (file->letter == 't') || !!reservation != reserved || (!reserved && !buffer->is_used))
        return;
    c->location = buffer->location;
    if (type && type->class == HLSL_ARRAY)
        binding.count = type->count ? type->size.words / max_u32(hlsl_innermost_element(type)->size.words, 1) : 0;
    if (reserved)
    {
        if (reservation->is_malformed)
            hlsl_error(c, HLSL_ERROR_RESERVATION, "The register of \"%s\" is malformed.", buffer->name);
        /* Before 5.1, fxc ignores the number in brackets here. */
        binding.index = reservation->index - (c->model < 51 ? reservation->bracketed : 0);
        binding.space = reservation->space;
        binding.is_reserved = true;
        reserve(c, file,
                &(struct range){buffer->name, binding.space, binding.index, end_of(binding.index, binding.count),
                        buffer->is_used});
    }
    else
    {
        if (buffer->reservations)
            hlsl_error(c, HLSL_ERROR_RESERVATION, "\"%s\" needs a '%c' register.", buffer->name, file->letter);
        binding.index = allocate(c, file, buffer->name, binding.count);
    }
    if (!buffer->is_used)
        return;
    check_used_buffer(c, buffer);
    buffer->binding = memcpy(HLSL_NEW(c, struct hlsl_binding, 1), &binding, sizeof(binding));
    HLSL_PUSH(c, &program->bindings) = buffer->binding;
}

/* A pixel shader's UAVs share their slots with its render targets. */
static void reserve_targets(struct hlsl_compiler *c, const struct hlsl_program *program, struct register_file *file)
{
    const struct hlsl_signature *outputs = &program->signatures[DXBC_SIGNATURE_OUTPUT];
    uint32_t count = 0;

    for (uint32_t i = 0; c->stage == VSIR_STAGE_PIXEL && i < outputs->count; ++i)
    {
        if (outputs->items[i]->register_index != HLSL_NO_REGISTER)
            count = outputs->items[i]->register_index + 1;
    }
    reserve(c, file, &(struct range){"SV_Target", 0, 0, count, count && c->model < 51});
}

/* The longest go first; among equals, the first to be used. */
static void sort_legacy_textures(const struct hlsl_program *program)
{
    struct hlsl_variable **textures = program->legacy_textures.items;

    for (uint32_t i = 1, j; i < program->legacy_textures.count; ++i)
    {
        struct hlsl_variable *texture = textures[i];

        for (j = i; j && textures[j - 1]->bindings->used_count < texture->bindings->used_count; --j)
            textures[j] = textures[j - 1];
        textures[j] = texture;
    }
}

static int compare_bindings(const void *left, const void *right)
{
    const struct hlsl_binding *a = *(struct hlsl_binding *const *)left, *b = *(struct hlsl_binding *const *)right;

    if (a->letter != b->letter)
        return a->letter == 'b' ? 1 : b->letter == 'b' ? -1 : a->letter - b->letter;
    if (a->space != b->space)
        return a->space < b->space ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

static void check_binding(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_binding *binding)
{
    const uint32_t uav_slots = c->model < 50 ? 1 : 64;
    const uint32_t slots = binding->letter == 'b' ? MAX_CONSTANT_BUFFERS
            : binding->letter == 's'              ? 16
            : binding->letter == 't'              ? 128
                                                  : uav_slots;

    c->location = binding->buffer ? binding->buffer->location : binding->variable->location;
    if (c->model < 51 && (uint64_t)binding->index + binding->count > slots)
        hlsl_error(c, HLSL_ERROR_RESERVATION, "\"%s\" is beyond the %u '%c' registers.", binding->name, slots,
                binding->letter);
    if (binding->type && binding->type->shape >= HLSL_SHAPE_RAW && c->model < 50)
        program->features |= HLSL_FEATURE_RAW_BUFFERS_IN_MODEL_4;
    if (binding->letter != 'u')
        return;
    if (c->model < 50 && (c->stage != VSIR_STAGE_COMPUTE || binding->type->shape < HLSL_SHAPE_RAW))
        hlsl_error(c, HLSL_ERROR_PROFILE, "\"%s\" needs shader model 5.0.", binding->name);
    if (c->stage != VSIR_STAGE_COMPUTE && c->stage != VSIR_STAGE_PIXEL)
        program->features |= HLSL_FEATURE_UAVS_AT_EVERY_STAGE;
    if (c->model < 51 && binding->index + binding->count > 8)
        program->features |= HLSL_FEATURE_64_UAVS;
    if (binding->type->variant == HLSL_RASTERISER_ORDERED)
        program->features |= HLSL_FEATURE_RASTERISER_ORDERED_VIEWS;
}

void hlsl_assign_bindings(struct hlsl_compiler *c, struct hlsl_program *program)
{
    struct register_file files[] = {{.letter = 's'}, {.letter = 't'}, {.letter = 'u'}}, buffers = {.letter = 'b'};

    sort_legacy_textures(program);
    reserve_targets(c, program, &files[HLSL_UAV]);
    for (int reserved = 1; reserved >= 0; --reserved)
    {
        for (uint32_t i = 0; i < program->legacy_textures.count; ++i)
            bind_objects(c, &files[HLSL_SRV], program->legacy_textures.items[i], HLSL_SRV, reserved);
        for (uint32_t i = 0; i < c->buffers.count; ++i)
        {
            bind_buffer(c, program, &buffers, c->buffers.items[i], reserved);
            bind_buffer(c, program, &files[HLSL_SRV], c->buffers.items[i], reserved);
        }
        for (uint32_t i = 0; i < c->uniforms.count; ++i)
        {
            for (enum hlsl_object kind = 0; kind < HLSL_BOUND_KINDS; ++kind)
                bind_objects(c, &files[kind], c->uniforms.items[i], kind, reserved);
        }
    }
    if (program->bindings.count)
        qsort(program->bindings.items, program->bindings.count, sizeof(*program->bindings.items), compare_bindings);
    for (uint32_t i = 0, id = 0; i < program->bindings.count; ++i, ++id)
    {
        struct hlsl_binding *binding = program->bindings.items[i];

        if (i && program->bindings.items[i - 1]->letter != binding->letter)
            id = 0;
        binding->id = c->model >= 51 ? id : binding->index;
        check_binding(c, program, binding);
    }
}
