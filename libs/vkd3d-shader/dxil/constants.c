/* Constants blocks. Nothing goes into vsir here, since most constants serve only the metadata. */
#include "dxil/module.h"

struct dxil_value dxil_scalar_constant(struct dxil_scalar scalar, uint64_t bits)
{
    const uint32_t width = vsir_type_bits(scalar.type);

    if (width < 64)
        bits &= (1ull << width) - 1;
    return (struct dxil_value){.kind = DXIL_VALUE_SCALAR, .flags = DXIL_CONSTANT, .scalar = scalar, .bits = bits};
}

/* The sign is in the lowest bit; "minus zero" stands for the most negative number. */
static uint64_t decode_signed(uint64_t encoded)
{
    if (encoded == 1)
        return 1ull << 63;
    return encoded & 1 ? -(encoded >> 1) : encoded >> 1;
}

static struct dxil_value read_scalar(
        struct dxil_module *module, const struct bitstream_record *record, struct dxil_scalar scalar)
{
    switch (record->code)
    {
        case DXIL_CONSTANT_NULL:
            return dxil_scalar_constant(scalar, 0);
        case DXIL_CONSTANT_UNDEF:
            return (struct dxil_value){.kind = DXIL_VALUE_SCALAR, .flags = DXIL_UNDEF, .scalar = scalar};
        case DXIL_CONSTANT_INTEGER:
            dxil_need_operands(module, record, 1);
            return dxil_scalar_constant(scalar, decode_signed(record->operands[0]));
        default:
            dxil_need_operands(module, record, 1);
            return dxil_scalar_constant(scalar, record->operands[0]);
    }
}

static struct dxil_value keep_expression(
        struct dxil_module *module, const struct bitstream_record *record, uint32_t type)
{
    uint64_t *operands = ARENA_NEW_UNCLEARED(module->arena, uint64_t, record->count);

    memcpy(operands, record->operands, record->count * sizeof(*operands));
    *VECTOR_PUSH(module->arena, &module->expressions) =
            (struct dxil_expression){record->code, type, record->count, operands};
    return (struct dxil_value){.kind = DXIL_VALUE_EXPRESSION, .index = module->expressions.count - 1};
}

static uint32_t find_i32(const struct dxil_module *module)
{
    for (uint32_t i = 0; i < module->types.count; ++i)
    {
        const struct dxil_type *type = &module->types.items[i];

        if (type->kind == DXIL_TYPE_SCALAR && type->scalar.type == VSIR_U32 && !type->scalar.narrow_bits)
            return i;
    }
    return module->types.count;
}

void dxil_read_constants(struct dxil_module *module, struct bitstream_block *block, dxil_values *values)
{
    struct bitstream_record record;
    uint64_t type_index = UINT64_MAX;

    while (bitstream_next_record(block, &record))
    {
        const struct dxil_type *type;
        struct dxil_value value;

        if (record.code == DXIL_CONSTANT_SET_TYPE)
        {
            dxil_need_operands(module, &record, 1);
            type_index = record.operands[0];
            continue;
        }
        if (type_index == UINT64_MAX)
            type_index = find_i32(module);
        type = dxil_type_at(module, type_index);
        if (type->kind == DXIL_TYPE_SCALAR && record.code <= DXIL_CONSTANT_FLOAT)
            value = read_scalar(module, &record, type->scalar);
        else
            value = keep_expression(module, &record, (uint32_t)type_index);
        *VECTOR_PUSH(module->arena, values) = value;
    }
}
