/* The type table. Only a pointer may refer to a later type, so no type contains itself. */
#include "dxil/module.h"

enum type_code
{
    TYPE_COUNT = 1,
    TYPE_VOID,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_INTEGER = 7,
    TYPE_POINTER,
    TYPE_HALF = 10,
    TYPE_ARRAY,
    TYPE_VECTOR,
    TYPE_METADATA = 16,
    TYPE_ANONYMOUS_STRUCT = 18,
    TYPE_NAME,
    TYPE_NAMED_STRUCT,
    TYPE_FUNCTION,
};

void dxil_fail_type(const struct dxil_module *module, uint64_t index)
{
    dxil_fail(module, DXIL_ERROR_TYPE, "Type %" PRIu64 " is used, but only %" PRIu32 " are defined.", index,
            module->types.count);
}

static uint32_t saturate_slots(uint64_t slots)
{
    return slots > DXIL_MAX_SLOTS ? DXIL_MAX_SLOTS + 1 : (uint32_t)slots;
}

static struct dxil_type scalar_type(vsir_type type, uint8_t narrow_bits)
{
    return (struct dxil_type){
            .kind = DXIL_TYPE_SCALAR, .scalar = {type, narrow_bits}, .slots = vsir_type_bits(type) == 64 ? 2 : 1};
}

static struct dxil_type integer_type(uint64_t width)
{
    switch (width)
    {
        case 1:
            return scalar_type(VSIR_BOOL, 0);
        case 16:
            return scalar_type(VSIR_U16, 0);
        case 32:
            return scalar_type(VSIR_U32, 0);
        case 64:
            return scalar_type(VSIR_U64, 0);
        default:
            return width && width < 32 ? scalar_type(VSIR_U32, (uint8_t)width) : (struct dxil_type){0};
    }
}

static struct dxil_type sequence_type(const struct dxil_module *module, const struct bitstream_record *record)
{
    const struct dxil_type *element;
    uint32_t count;

    dxil_need_operands(module, record, 2);
    element = dxil_type_at(module, record->operands[1]);
    count = record->operands[0] > UINT32_MAX ? UINT32_MAX : (uint32_t)record->operands[0];
    return (struct dxil_type){.kind = record->code == TYPE_ARRAY ? DXIL_TYPE_ARRAY : DXIL_TYPE_VECTOR,
            .depth = element->depth + 1,
            .scalar = element->scalar,
            .count = count,
            .element = (uint32_t)record->operands[1],
            .slots = saturate_slots((uint64_t)count * element->slots)};
}

static struct dxil_type list_type(struct dxil_module *module, const struct bitstream_record *record)
{
    const bool is_function = record->code == TYPE_FUNCTION;
    const uint32_t first = is_function ? 2 : 1;

    dxil_need_operands(module, record, first);

    const size_t count = record->count - first;
    const uint64_t *const operands = record->operands + first;
    uint32_t *const members = ARENA_NEW_UNCLEARED(module->arena, uint32_t, count * 2);
    const uint32_t result =
            is_function ? (uint32_t)(dxil_type_at(module, record->operands[1]) - module->types.items) : 0;
    uint32_t slots = 0, depth = 0;

    for (size_t i = 0; i < count; ++i)
    {
        const struct dxil_type *member = dxil_type_at(module, operands[i]);

        members[i] = (uint32_t)operands[i];
        members[count + i] = slots;
        slots = saturate_slots((uint64_t)slots + member->slots);
        depth = max_u32(depth, member->depth + 1u);
    }
    return (struct dxil_type){.kind = is_function ? DXIL_TYPE_FUNCTION : DXIL_TYPE_STRUCT,
            .depth = (uint8_t)depth,
            .count = (uint32_t)count,
            .element = result,
            .slots = slots,
            .members = members};
}

static struct dxil_type read_type(struct dxil_module *module, const struct bitstream_record *record)
{
    switch (record->code)
    {
        case TYPE_VOID:
            return (struct dxil_type){.kind = DXIL_TYPE_VOID};
        case TYPE_METADATA:
            return (struct dxil_type){.kind = DXIL_TYPE_METADATA};
        case TYPE_HALF:
            return scalar_type(VSIR_F16, 0);
        case TYPE_FLOAT:
            return scalar_type(VSIR_F32, 0);
        case TYPE_DOUBLE:
            return scalar_type(VSIR_F64, 0);
        case TYPE_INTEGER:
            dxil_need_operands(module, record, 1);
            return integer_type(record->operands[0]);
        case TYPE_POINTER:
            dxil_need_operands(module, record, 1);
            return (struct dxil_type){.kind = DXIL_TYPE_POINTER, .element = (uint32_t)record->operands[0], .slots = 1};
        case TYPE_ARRAY:
        case TYPE_VECTOR:
            return sequence_type(module, record);
        case TYPE_ANONYMOUS_STRUCT:
        case TYPE_NAMED_STRUCT:
        case TYPE_FUNCTION:
            return list_type(module, record);
        default:
            return (struct dxil_type){.kind = DXIL_TYPE_OTHER};
    }
}

void dxil_read_types(struct dxil_module *module, struct bitstream_block *block)
{
    struct bitstream_record record;

    block->ignored_codes = BITSTREAM_CODE_BIT(TYPE_COUNT) | BITSTREAM_CODE_BIT(TYPE_NAME);
    VECTOR_RESERVE(module->arena, &module->types, 128);
    while (bitstream_next_record(block, &record))
    {
        const struct dxil_type type = read_type(module, &record);

        if (type.depth > DXIL_MAX_DEPTH)
            fail_unsupported(module->context, DXIL_ERROR_LIMIT, "Type %" PRIu32 " nests more than %u deep.",
                    module->types.count, DXIL_MAX_DEPTH);
        *VECTOR_PUSH(module->arena, &module->types) = type;
    }
}

bool dxil_has_16_bit_types(const struct dxil_module *module)
{
    for (uint32_t i = 0; i < module->types.count; ++i)
    {
        if (vsir_type_bits(module->types.items[i].scalar.type) == 16)
            return true;
    }
    return false;
}

const struct dxil_type *dxil_part_type(
        const struct dxil_module *module, const struct dxil_type *type, uint32_t index, uint32_t *slot)
{
    const struct dxil_type *part;

    if (!dxil_type_is_aggregate(type) || index >= type->count)
        dxil_fail(module, DXIL_ERROR_TYPE, "Type %td has no part %" PRIu32 ".", type - module->types.items, index);
    part = &module->types.items[type->kind == DXIL_TYPE_STRUCT ? type->members[index] : type->element];
    *slot = type->kind == DXIL_TYPE_STRUCT ? type->members[type->count + index] : index * part->slots;
    return part;
}

const struct dxil_type *dxil_pointee(const struct dxil_module *module, const struct dxil_type *pointer)
{
    if (pointer->kind != DXIL_TYPE_POINTER)
        dxil_fail(module, DXIL_ERROR_TYPE, "Type %td is not a pointer.", pointer - module->types.items);
    return dxil_type_at(module, pointer->element);
}
