/* Constants blocks. Nothing goes into vsir here, since most constants serve only the metadata. */
#include "dxil/module.h"
#include "dxil/short_records.h"

struct dxil_value dxil_scalar_constant(struct dxil_scalar scalar, uint64_t bits)
{
    bits &= vsir_type_mask(scalar.type);
    return (struct dxil_value){.kind = DXIL_VALUE_SCALAR, .flags = DXIL_CONSTANT, .scalar = scalar, .bits = bits};
}

/* The sign is in the lowest bit; "minus zero" stands for the most negative number. */
static uint64_t decode_signed(uint64_t encoded)
{
    if (encoded == 1)
        return 1ull << 63;
    return encoded & 1 ? -(encoded >> 1) : encoded >> 1;
}

static uint64_t read_bits(struct dxil_module *module, struct bitstream_record record)
{
    if (record.code == DXIL_CONSTANT_NULL || record.code == DXIL_CONSTANT_UNDEF)
        return 0;
    dxil_need_operands(module, &record, 1);
    return record.code == DXIL_CONSTANT_INTEGER ? decode_signed(record.operands[0]) : record.operands[0];
}

static struct dxil_value keep_expression(struct dxil_module *module, struct bitstream_record record, uint32_t type)
{
    uint64_t *operands = ARENA_NEW_UNCLEARED(module->arena, uint64_t, record.count);

    memcpy(operands, record.operands, record.count * sizeof(*operands));
    *VECTOR_PUSH(module->arena, &module->expressions) =
            (struct dxil_expression){record.code, type, record.count, operands};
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

void dxil_read_constants(
        struct dxil_module *module, struct bitstream_block *block, struct arena *arena, dxil_values *values)
{
    const struct dxil_type *type = NULL;
    struct bitstream_record record;

    while (bitstream_take_record(block, 0, &record))
    {
        if (record.code == DXIL_CONSTANT_SET_TYPE)
        {
            dxil_need_operands(module, &record, 1);
            type = dxil_type_at(module, record.operands[0]);
            continue;
        }
        if (UNLIKELY(!type))
            type = dxil_type_at(module, find_i32(module));

        struct dxil_value *value = VECTOR_PUSH(arena, values);

        if (type->kind != DXIL_TYPE_SCALAR || record.code > DXIL_CONSTANT_FLOAT)
        {
            *value = keep_expression(module, record, (uint32_t)(type - module->types.items));
            continue;
        }
        value->bits = read_bits(module, record) & vsir_type_mask(type->scalar.type);
        value->id = 0;
        value->scalar = type->scalar;
        value->kind = DXIL_VALUE_SCALAR;
        value->flags = record.code == DXIL_CONSTANT_UNDEF ? DXIL_UNDEF : DXIL_CONSTANT;
    }
}
