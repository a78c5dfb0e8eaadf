/* The type table. Only a pointer may refer to a later type, so no type contains itself. */
#include "dxil/module.h"
#include "dxil/short_records.h"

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

/* These fill in a type that starts out cleared. They do so in place, as a copy would wait for each small field. */
static void set_scalar(struct dxil_type *type, vsir_type scalar)
{
    type->kind = DXIL_TYPE_SCALAR;
    type->scalar.type = scalar;
    type->slots = vsir_type_bits(scalar) == 64 ? 2 : 1;
}

static void set_integer(struct dxil_type *type, uint64_t width)
{
    if (width == 1)
        set_scalar(type, VSIR_BOOL);
    else if (width == 16)
        set_scalar(type, VSIR_U16);
    else if (width == 64)
        set_scalar(type, VSIR_U64);
    else if (width && width <= 32)
        set_scalar(type, VSIR_U32);
    if (type->scalar.type == VSIR_U32 && width < 32)
        type->scalar.narrow_bits = (uint8_t)width;
}

static void set_depth(const struct dxil_module *module, struct dxil_type *type, uint32_t depth)
{
    if (depth > DXIL_MAX_DEPTH)
        fail_unsupported(module->context, DXIL_ERROR_LIMIT, "Type %" PRIu32 " nests more than %u deep.",
                module->types.count, DXIL_MAX_DEPTH);
    type->depth = (uint8_t)depth;
}

static void set_sequence(const struct dxil_module *module, struct dxil_type *type, struct bitstream_record record)
{
    dxil_need_operands(module, &record, 2);

    const struct dxil_type *element = dxil_type_at(module, record.operands[1]);
    const uint32_t count = record.operands[0] > UINT32_MAX ? UINT32_MAX : (uint32_t)record.operands[0];
    const uint64_t slots = (uint64_t)count * element->slots;

    type->kind = record.code == TYPE_ARRAY ? DXIL_TYPE_ARRAY : DXIL_TYPE_VECTOR;
    type->scalar = element->scalar;
    type->count = count;
    type->element = (uint32_t)record.operands[1];
    type->slots = slots > DXIL_MAX_SLOTS ? DXIL_MAX_SLOTS + 1 : (uint32_t)slots;
    set_depth(module, type, element->depth + 1u);
}

static void set_function(struct dxil_module *module, struct dxil_type *type, struct bitstream_record record)
{
    dxil_need_operands(module, &record, 2);

    const struct dxil_type *result = dxil_type_at(module, record.operands[1]);
    const size_t count = record.count - 2, type_count = module->types.count;
    uint32_t *const parameters = ARENA_NEW_UNCLEARED(module->arena, uint32_t, count);

    for (size_t i = 0; i < count; ++i)
    {
        if (UNLIKELY(record.operands[2 + i] >= type_count))
            dxil_fail_type(module, record.operands[2 + i]);
        parameters[i] = (uint32_t)record.operands[2 + i];
    }
    type->kind = DXIL_TYPE_FUNCTION;
    type->count = (uint32_t)count;
    type->element = (uint32_t)record.operands[1];
    type->members = parameters;
    type->has_result = result->kind != DXIL_TYPE_VOID;
    if (result->kind == DXIL_TYPE_STRUCT && result->count)
        result = &module->types.items[result->members[0]];
    type->result = result->scalar;
}

static void set_struct(struct dxil_module *module, struct dxil_type *type, struct bitstream_record record)
{
    dxil_need_operands(module, &record, 1);

    const size_t count = record.count - 1, type_count = module->types.count;
    uint32_t *const members = ARENA_NEW_UNCLEARED(module->arena, uint32_t, count * 2);
    const struct dxil_type *const types = module->types.items;
    uint32_t slots = 0, depth = 0;

    for (size_t i = 0; i < count; ++i)
    {
        const uint64_t member = record.operands[1 + i];

        if (UNLIKELY(member >= type_count))
            dxil_fail_type(module, member);
        members[i] = (uint32_t)member;
        members[count + i] = slots;
        slots = min_u32(slots + types[member].slots, DXIL_MAX_SLOTS + 1);
        depth = max_u32(depth, types[member].depth);
    }
    type->kind = DXIL_TYPE_STRUCT;
    type->count = (uint32_t)count;
    type->slots = slots;
    type->members = members;
    set_depth(module, type, depth + 1);
}

static void set_type(struct dxil_module *module, struct dxil_type *type, struct bitstream_record record)
{
    switch (record.code)
    {
        case TYPE_VOID:
            type->kind = DXIL_TYPE_VOID;
            break;
        case TYPE_METADATA:
            type->kind = DXIL_TYPE_METADATA;
            break;
        case TYPE_HALF:
            set_scalar(type, VSIR_F16);
            break;
        case TYPE_FLOAT:
            set_scalar(type, VSIR_F32);
            break;
        case TYPE_DOUBLE:
            set_scalar(type, VSIR_F64);
            break;
        case TYPE_INTEGER:
            dxil_need_operands(module, &record, 1);
            set_integer(type, record.operands[0]);
            break;
        case TYPE_POINTER:
            dxil_need_operands(module, &record, 1);
            type->kind = DXIL_TYPE_POINTER;
            type->element = (uint32_t)record.operands[0];
            type->slots = 1;
            break;
        case TYPE_ARRAY:
        case TYPE_VECTOR:
            set_sequence(module, type, record);
            break;
        case TYPE_ANONYMOUS_STRUCT:
        case TYPE_NAMED_STRUCT:
            set_struct(module, type, record);
            break;
        case TYPE_FUNCTION:
            set_function(module, type, record);
            break;
        default:
            break;
    }
}

void dxil_read_types(struct dxil_module *module, struct bitstream_block *block)
{
    const uint64_t ignored = BITSTREAM_CODE_BIT(TYPE_COUNT) | BITSTREAM_CODE_BIT(TYPE_NAME);
    struct bitstream_record record;

    VECTOR_RESERVE(module->arena, &module->types, 128);
    while (bitstream_take_record(block, ignored, &record))
    {
        VECTOR_RESERVE(module->arena, &module->types, (size_t)module->types.count + 1);

        struct dxil_type *type = &module->types.items[module->types.count];

        *type = (struct dxil_type){.kind = DXIL_TYPE_OTHER};
        set_type(module, type, record);
        ++module->types.count;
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
