/* Writes the RDEF section, from which D3DReflect() reports bindings, buffers, variables and types. The numbers are
 * those of d3dcommon.h. Records refer to each other and to names by their offset in bytes. */
#include "hlsl/output/writer.h"

enum
{
    HEADER_WORDS_4 = 7,
    HEADER_WORDS_5 = 15,
    BUFFER_WORDS = 6,
    BINDING_WORDS_5_0 = 8,
    BINDING_WORDS_5_1 = 10,
    VARIABLE_WORDS_4 = 6,
    VARIABLE_WORDS_5 = 10,
    TYPE_WORDS_4 = 4,
    TYPE_WORDS_5 = 9,
    FIELD_WORDS = 3,

    BUFFER_CONSTANT = 0,
    BUFFER_TEXTURE = 1,
    BUFFER_ELEMENT = 3,

    BINDING_USER_PACKED = 0x1,
    BINDING_COMPARISON = 0x2,
    BINDING_COMPONENTS_SHIFT = 2,
    VARIABLE_USED = 0x2,
};

enum input_type
{
    INPUT_CONSTANT_BUFFER,
    INPUT_TEXTURE_BUFFER,
    INPUT_TEXTURE,
    INPUT_SAMPLER,
    INPUT_TYPED_UAV,
    INPUT_STRUCTURED,
    INPUT_STRUCTURED_UAV,
    INPUT_RAW,
    INPUT_RAW_UAV,
    INPUT_APPEND,
    INPUT_CONSUME,
    INPUT_STRUCTURED_UAV_WITH_COUNTER,
};

struct reflection
{
    struct hlsl_compiler *c;
    struct hlsl_words words;
    bool is_model_5;
};

/* Returns the index of the first of some cleared words. */
static uint32_t add_words(struct reflection *r, uint32_t count)
{
    hlsl_spend(r->c, count / 4 + 1);
    VECTOR_RESERVE(r->c->arena, &r->words, r->words.count + count);
    memset(r->words.items + r->words.count, 0, count * sizeof(uint32_t));
    return (r->words.count += count) - count;
}

static void set_words(const struct reflection *r, uint32_t at, const uint32_t *words, uint32_t count)
{
    memcpy(r->words.items + at, words, count * sizeof(*words));
}

static uint32_t add_string(struct reflection *r, const char *text)
{
    const size_t length = strlen(text);
    const uint32_t at = add_words(r, (uint32_t)(length / 4 + 1));

    memcpy(r->words.items + at, text, length);
    return at * 4;
}

/* A structured buffer's elements are "tight"; all else is packed. */
static uint32_t add_type(struct reflection *r, const struct hlsl_type *type, bool is_tight)
{
    static const uint8_t base_types[HLSL_BASE_COUNT] = {[HLSL_BOOL] = 1,
            [HLSL_MIN12INT] = 55,
            [HLSL_MIN16INT] = 56,
            [HLSL_MIN16UINT] = 57,
            [HLSL_INT] = 2,
            [HLSL_UINT] = 19,
            [HLSL_MIN10FLOAT] = 53,
            [HLSL_MIN16FLOAT] = 54,
            [HLSL_HALF] = 3,
            [HLSL_FLOAT] = 3,
            [HLSL_DOUBLE] = 39};
    const struct hlsl_type *element = hlsl_innermost_element(type);
    const uint32_t at = add_words(r, r->is_model_5 ? TYPE_WORDS_5 : TYPE_WORDS_4);
    const uint32_t length = type == element ? 0 : type->size.words / element->size.words;
    uint32_t field_count = 0, fields, name;

    if (r->is_model_5)
    {
        name = add_string(r, hlsl_type_name(r->c, element));
        set_words(r, at + TYPE_WORDS_5 - 1, &name, 1);
    }
    if (element->class != HLSL_STRUCT)
    {
        /* D3D_SHADER_VARIABLE_CLASS goes scalar, vector, rows, columns. */
        set_words(r, at,
                WORDS((element->class + hlsl_is_column_major(element)) | base_types[element->base] << 16,
                        element->rows | element->columns << 16, length & 0xffff));
        return at * 4;
    }
    fields = add_words(r, element->count * FIELD_WORDS);
    for (const struct hlsl_field *field = element->fields; field != element->fields + element->count; ++field)
    {
        if (!field->type->size.packed)
            continue;
        name = add_string(r, field->name->text);
        set_words(r, fields + field_count++ * FIELD_WORDS,
                WORDS(name, add_type(r, field->type, is_tight),
                        (is_tight ? field->start.words : field->start.packed) * 4));
    }
    set_words(r, at, WORDS(5, 1 | element->size.components << 16, (length & 0xffff) | field_count << 16, fields * 4));
    return at * 4;
}

/* fxc fills a matrix's default value column by column. */
static uint32_t add_default_value(struct reflection *r, const struct hlsl_variable *variable)
{
    const struct hlsl_type *type = variable->type;
    const uint32_t at = add_words(r, type->size.packed);

    for (uint32_t i = 0; i < type->size.components; ++i)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(type, i);
        const uint32_t n = i - leaf.start.components, rows = leaf.type->rows;
        const uint32_t word =
                leaf.start.words + hlsl_word_of_component(leaf.type, n % rows * leaf.type->columns + n / rows);

        for (uint32_t half = 0; hlsl_is_numeric(leaf.type) && half < hlsl_component_words(leaf.type); ++half)
            r->words.items[at + hlsl_packed_position(type, word) + half] =
                    hlsl_constant_lane(variable->default_values[i], half);
    }
    return at * 4;
}

/* The first register and the count of the objects with that letter which a variable uses. */
static void find_slots(const struct hlsl_variable *variable, char letter, uint32_t *slots)
{
    uint32_t end = 0;

    slots[0] = UINT32_MAX;
    for (const struct hlsl_binding *binding = variable->bindings; binding; binding = binding->next_in_variable)
    {
        if (binding->letter != letter)
            continue;
        slots[0] = min_u32(slots[0], binding->index);
        end = max_u32(end, binding->index + binding->count);
    }
    slots[1] = end ? end - slots[0] : 0;
}

static void write_variable(struct reflection *r, uint32_t at, const struct hlsl_variable *variable, bool is_tight)
{
    const struct hlsl_type *type = variable->buffer && variable->buffer->is_templated
            ? hlsl_innermost_element(variable->type)
            : variable->type;
    uint32_t words[VARIABLE_WORDS_5];

    words[0] = add_string(r, variable->name);
    words[1] = variable->offset * 4;
    words[2] = (is_tight ? type->size.words : type->size.packed) * 4;
    words[3] = variable->is_used ? VARIABLE_USED : 0;
    words[4] = add_type(r, type, is_tight);
    words[5] = variable->default_values ? add_default_value(r, variable) : 0;
    find_slots(variable, 't', &words[6]);
    find_slots(variable, 's', &words[8]);
    set_words(r, at, words, r->is_model_5 ? VARIABLE_WORDS_5 : VARIABLE_WORDS_4);
}

static void write_buffer(struct reflection *r, uint32_t at, const struct hlsl_buffer *buffer, uint32_t kind)
{
    const uint32_t stride = r->is_model_5 ? VARIABLE_WORDS_5 : VARIABLE_WORDS_4, name = add_string(r, buffer->name);
    uint32_t count = 0, variables;

    for (uint32_t i = 0; i < buffer->variables.count; ++i)
        count += !!buffer->variables.items[i]->type->size.packed;
    variables = add_words(r, count * stride);
    set_words(r, at,
            WORDS(name, count, variables * 4, (kind == BUFFER_ELEMENT ? buffer->size : hlsl_align4(buffer->size)) * 4,
                    0, kind));
    for (uint32_t i = 0; i < buffer->variables.count; ++i)
    {
        if (!buffer->variables.items[i]->type->size.packed)
            continue;
        write_variable(r, variables, buffer->variables.items[i], kind == BUFFER_ELEMENT);
        variables += stride;
    }
}

static bool is_structured(const struct hlsl_binding *binding)
{
    return binding->type && binding->type->shape >= HLSL_SHAPE_STRUCTURED;
}

/* A structured buffer is described as a buffer that holds one element. */
static void write_element_buffer(struct reflection *r, uint32_t at, const struct hlsl_binding *binding)
{
    struct hlsl_variable element = {.name = "$Element", .type = binding->type->element, .is_used = true};
    struct hlsl_variable *variables[] = {&element};
    const struct hlsl_buffer buffer = {
            .name = binding->name, .variables = {variables, 1, 1}, .size = element.type->size.words};

    write_buffer(r, at, &buffer, BUFFER_ELEMENT);
}

static enum input_type input_type_of(const struct hlsl_binding *binding)
{
    const bool is_uav = binding->letter == 'u';

    if (binding->buffer)
        return binding->buffer->is_texture ? INPUT_TEXTURE_BUFFER : INPUT_CONSTANT_BUFFER;
    if (binding->letter == 's')
        return INPUT_SAMPLER;
    switch (binding->type->shape)
    {
        case HLSL_SHAPE_RAW:
            return is_uav ? INPUT_RAW_UAV : INPUT_RAW;
        case HLSL_SHAPE_STRUCTURED:
            return binding->has_counter ? INPUT_STRUCTURED_UAV_WITH_COUNTER
                    : is_uav            ? INPUT_STRUCTURED_UAV
                                        : INPUT_STRUCTURED;
        case HLSL_SHAPE_APPEND:
            return INPUT_APPEND;
        case HLSL_SHAPE_CONSUME:
            return INPUT_CONSUME;
        default:
            return is_uav ? INPUT_TYPED_UAV : INPUT_TEXTURE;
    }
}

static void write_binding(struct reflection *r, uint32_t at, const struct hlsl_binding *binding)
{
    /* D3D_SRV_DIMENSION, by shape. */
    static const uint8_t dimensions[] = {0, 2, 3, 4, 5, 8, 9, 10, 6, 7};
    const struct hlsl_type *type = binding->type;
    uint32_t return_type = 0, dimension = 0, samples = 0;
    uint32_t flags = binding->is_reserved && (binding->buffer || r->c->model < 51) ? BINDING_USER_PACKED : 0;

    if (binding->letter == 's')
    {
        flags |= type->variant == HLSL_COMPARISON ? BINDING_COMPARISON : 0;
    }
    else if (type && type->shape >= HLSL_SHAPE_RAW)
    {
        return_type = TPF_RETURN_MIXED;
        dimension = 1;
        samples = type->element ? type->element->size.words * 4 : 0;
    }
    else if (type)
    {
        return_type = hlsl_return_type(type->element);
        dimension = type->shape < ARRAY_SIZE(dimensions) ? dimensions[type->shape] : 1;
        samples = hlsl_is_multisampled(type) ? type->count : UINT32_MAX;
        flags |= (type->element->size.words - 1) << BINDING_COMPONENTS_SHIFT;
    }
    set_words(r, at,
            (const uint32_t[]){add_string(r, binding->name), input_type_of(binding), return_type, dimension, samples,
                    binding->index, binding->count, flags, binding->space, binding->id},
            r->c->model >= 51 ? BINDING_WORDS_5_1 : BINDING_WORDS_5_0);
}

struct vkd3d_shader_code hlsl_write_reflection(struct hlsl_compiler *c, const struct hlsl_program *program)
{
    static const uint16_t targets[] = {0xffff, 0xfffe, 0x4753, 0x4853, 0x4453, 0x4353};
    const uint32_t binding_words = c->model >= 51 ? BINDING_WORDS_5_1 : BINDING_WORDS_5_0;
    struct reflection reflection = {.c = c, .is_model_5 = c->model >= 50}, *r = &reflection;
    uint32_t buffer_count = 0, bindings, buffers;

    VECTOR_RESERVE(c->arena, &r->words, 128);
    for (uint32_t i = 0; i < program->bindings.count; ++i)
        buffer_count += program->bindings.items[i]->buffer || is_structured(program->bindings.items[i]);
    add_words(r, r->is_model_5 ? HEADER_WORDS_5 : HEADER_WORDS_4);
    bindings = add_words(r, program->bindings.count * binding_words);
    buffers = add_words(r, buffer_count * BUFFER_WORDS);
    set_words(r, 0,
            WORDS(buffer_count, buffer_count ? buffers * 4 : 0, program->bindings.count, bindings * 4,
                    (uint32_t)targets[c->stage] << 16 | c->model / 10 << 8 | c->model % 10, 0,
                    add_string(r, HLSL_CREATOR)));
    if (r->is_model_5)
    {
        set_words(r, HEADER_WORDS_4,
                WORDS(c->model >= 51 ? DXBC_TAG(0x13, 0x13, 'D', '%') : DXBC_TAG('R', 'D', '1', '1'),
                        HEADER_WORDS_5 * 4, BUFFER_WORDS * 4, binding_words * 4, VARIABLE_WORDS_5 * 4, TYPE_WORDS_5 * 4,
                        FIELD_WORDS * 4));
    }

    for (uint32_t i = 0; i < c->buffers.count; ++i)
    {
        if (!c->buffers.items[i]->is_used)
            continue;
        write_buffer(
                r, buffers, c->buffers.items[i], c->buffers.items[i]->is_texture ? BUFFER_TEXTURE : BUFFER_CONSTANT);
        buffers += BUFFER_WORDS;
    }
    for (uint32_t i = 0; i < program->bindings.count; ++i)
    {
        write_binding(r, bindings + i * binding_words, program->bindings.items[i]);
        if (!is_structured(program->bindings.items[i]))
            continue;
        write_element_buffer(r, buffers, program->bindings.items[i]);
        buffers += BUFFER_WORDS;
    }
    return (struct vkd3d_shader_code){r->words.items, r->words.count * sizeof(uint32_t)};
}
