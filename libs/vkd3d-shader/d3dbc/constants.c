/* The c, i and b registers. A "def" wins over the caller's buffer, wherever it stands and however it is reached. */
#include "d3dbc/reader.h"

#define ROW_SIZE 16
#define VERTEX_FLOAT_COUNT 256
#define PIXEL_FLOAT_COUNT 224
#define SOFTWARE_FLOAT_COUNT 8192

static const uint8_t register_types[D3DBC_CONSTANT_SET_COUNT] = {
        D3DBC_REGISTER_CONSTANT, D3DBC_REGISTER_INTEGER, D3DBC_REGISTER_BOOL};

void d3dbc_define_constant(struct d3dbc_reader *r)
{
    const struct d3dbc_operand *operand = &r->instruction->destination;
    const enum d3dbc_opcode opcode = r->instruction->opcode;
    const enum d3dbc_constant_set set = opcode == D3DBC_OP_DEF ? D3DBC_FLOATS
            : opcode == D3DBC_OP_DEFI                          ? D3DBC_INTEGERS
                                                               : D3DBC_BOOLS;
    uint32_t *slot;

    if (operand->type != register_types[set] || operand->address)
        d3dbc_refuse_operand(r, operand, "defined so");
    slot = hash_table_slot(r->arena, &r->declared, operand->type, operand->index);
    if (!*slot)
    {
        VECTOR_PUSH(r->arena, &r->definitions[set]);
        *slot = r->definitions[set].count;
    }
    r->definitions[set].items[*slot - 1] = (struct d3dbc_definition){operand->index, r->instruction->words, {0}};
}

static struct d3dbc_definition *find_definition(
        const struct d3dbc_reader *r, enum d3dbc_constant_set set, uint32_t index)
{
    const uint32_t found = hash_table_get(&r->declared, register_types[set], index);

    return found ? &r->definitions[set].items[found - 1] : NULL;
}

static vsir_id defined_float(struct d3dbc_reader *r, struct d3dbc_definition *definition, uint32_t component)
{
    float value;

    if (definition->values[component])
        return definition->values[component];
    memcpy(&value, &definition->words[component], sizeof(value));
    if (d3dbc_is_pixel_model_1(r))
        value = value < -1.0f ? -1.0f : value > 1.0f ? 1.0f : value;
    definition->values[component] = d3dbc_float(r, value);
    return definition->values[component];
}

/* Makes the buffer at least "row_count" long. */
static vsir_id build_handle(struct d3dbc_reader *r, enum d3dbc_constant_set set, uint32_t row_count)
{
    struct vsir_resource *resource;

    if (!r->constant_buffers[set])
    {
        *VECTOR_PUSH(r->arena, &r->program->resources) =
                (struct vsir_resource){.descriptor_type = VKD3D_SHADER_DESCRIPTOR_TYPE_CBV,
                        .kind = VSIR_RESOURCE_CONSTANT_BUFFER,
                        .data_type = VSIR_DATA_UINT,
                        .first_register = set,
                        .count = 1};
        r->constant_buffers[set] = r->program->resources.count;
    }
    resource = &r->program->resources.items[r->constant_buffers[set] - 1];
    resource->size = max_u32(resource->size, row_count * ROW_SIZE);
    return vsir_build(&r->b, VSIR_OP_HANDLE, VSIR_HANDLE, r->constant_buffers[set] - 1, WORDS(ssa_u32(&r->ssa, set)));
}

/* Extracts all four components in a row, and returns the first. */
static vsir_id load_row(struct d3dbc_reader *r, enum d3dbc_constant_set set, vsir_id row, uint32_t row_count)
{
    const vsir_type type = set == D3DBC_FLOATS ? VSIR_F32 : VSIR_U32;
    const vsir_id handle = build_handle(r, set, row_count);
    const vsir_id vector = vsir_build_inline(&r->b, VSIR_OP_CBUFFER_LOAD, VSIR_VECTOR(type, 4), 0, WORDS(handle, row));

    for (uint32_t i = 0; i < 4; ++i)
        vsir_build_inline(&r->b, VSIR_OP_EXTRACT, type, i, WORDS(vector));
    return vector + 1;
}

static vsir_id find_row(struct d3dbc_reader *r, enum d3dbc_constant_set set, uint32_t row)
{
    struct ssa_cached_value *entry = ssa_look_up(&r->ssa, ssa_operation(VSIR_OP_NOP, VSIR_VOID, 0), set + 1, row);

    if (!entry->value)
        entry->value = load_row(r, set, ssa_u32(&r->ssa, row), row + 1);
    return entry->value;
}

static uint32_t float_count(const struct d3dbc_reader *r)
{
    if (r->shader->is_pixel)
        return PIXEL_FLOAT_COUNT;
    return (r->shader->version & 0xff) == D3DBC_MINOR_SOFTWARE ? SOFTWARE_FLOAT_COUNT : VERTEX_FLOAT_COUNT;
}

/* An index outside the register file reads zero. */
static void read_relative(struct d3dbc_reader *r, const struct d3dbc_operand *operand, uint32_t mask, vsir_id values[4])
{
    const uint32_t count = operand->index < float_count(r) ? float_count(r) : SOFTWARE_FLOAT_COUNT;
    const vsir_id index = d3dbc_read_index(r, operand);
    const vsir_id is_inside = ssa_build_cached(&r->ssa, VSIR_OP_ULT, VSIR_BOOL, 0, index, ssa_u32(&r->ssa, count));
    const vsir_id row = ssa_build_cached(&r->ssa, VSIR_OP_UMIN, VSIR_U32, 0, index, ssa_u32(&r->ssa, count - 1));
    struct ssa_cached_value *entry = ssa_look_up(&r->ssa, ssa_operation(VSIR_OP_CBUFFER_LOAD, VSIR_F32, 0), row, 0);

    if (!entry->value)
        entry->value = load_row(r, D3DBC_FLOATS, row, count);
    FOR_EACH_COMPONENT (i, mask)
        values[i] = vsir_build_select(&r->b, is_inside, entry->value + i, r->zero);

    for (uint32_t d = 0; d < r->definitions[D3DBC_FLOATS].count; ++d)
    {
        struct d3dbc_definition *definition = &r->definitions[D3DBC_FLOATS].items[d];
        const vsir_id is_defined =
                ssa_build_cached(&r->ssa, VSIR_OP_IEQ, VSIR_BOOL, 0, index, ssa_u32(&r->ssa, definition->index));

        FOR_EACH_COMPONENT (i, mask)
            values[i] = vsir_build_select(&r->b, is_defined, defined_float(r, definition, i), values[i]);
    }
}

/* Model 1's pixel shaders have no range beyond this. */
static vsir_id clamp_to_unit(struct d3dbc_reader *r, vsir_id value)
{
    struct ssa_cached_value *entry = ssa_look_up(&r->ssa, ssa_operation(VSIR_OP_FCLAMP, VSIR_F32, 0), value, 0);

    if (!entry->value)
        entry->value = vsir_build(&r->b, VSIR_OP_FCLAMP, VSIR_F32, 0, WORDS(value, d3dbc_float(r, -1.0f), r->one));
    return entry->value;
}

void d3dbc_read_floats(struct d3dbc_reader *r, const struct d3dbc_operand *operand, uint32_t mask, vsir_id values[4])
{
    struct d3dbc_definition *definition;
    vsir_id first;

    if (operand->address)
    {
        read_relative(r, operand, mask, values);
        return;
    }
    if ((definition = find_definition(r, D3DBC_FLOATS, operand->index)))
    {
        FOR_EACH_COMPONENT (i, mask)
            values[i] = defined_float(r, definition, i);
        return;
    }
    first = find_row(r, D3DBC_FLOATS, operand->index);
    FOR_EACH_COMPONENT (i, mask)
        values[i] = d3dbc_is_pixel_model_1(r) ? clamp_to_unit(r, first + i) : first + i;
}

vsir_id d3dbc_read_integer(struct d3dbc_reader *r, const struct d3dbc_operand *operand, uint32_t component)
{
    const struct d3dbc_definition *definition = find_definition(r, D3DBC_INTEGERS, operand->index);

    if (operand->type != D3DBC_REGISTER_INTEGER || operand->address)
        d3dbc_refuse_operand(r, operand, "the count of a loop");
    if (definition)
        return ssa_u32(&r->ssa, definition->words[component]);
    return find_row(r, D3DBC_INTEGERS, operand->index) + component;
}

/* The buffer is Direct3D's array of BOOL, a word each, as wined3d uploads it. */
vsir_id d3dbc_read_bool(struct d3dbc_reader *r, const struct d3dbc_operand *operand)
{
    const struct d3dbc_definition *definition = find_definition(r, D3DBC_BOOLS, operand->index);

    if (definition)
        return vsir_constant(r->program, VSIR_BOOL, definition->words[0] != 0);
    return ssa_as(&r->ssa, find_row(r, D3DBC_BOOLS, operand->index / 4u) + operand->index % 4u, VSIR_BOOL);
}
