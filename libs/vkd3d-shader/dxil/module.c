/* The program header, and the module block's own records. */
#include "dxil/module.h"

#define HEADER_SIZE 24
#define DXIL_MAGIC 0x4c495844u
#define NEWEST_MINOR_VERSION 8

enum module_code
{
    MODULE_VERSION = 1,
    MODULE_TRIPLE,
    MODULE_DATA_LAYOUT,
    MODULE_GLOBAL = 7,
    MODULE_FUNCTION,
    MODULE_ALIAS,
};

void dxil_fail_short_record(const struct dxil_module *module, uint32_t code, uint32_t count)
{
    dxil_fail(module, DXIL_ERROR_RECORD, "A record with code %" PRIu32 " has too few operands (%" PRIu32 ").", code,
            count);
}

char *dxil_copy_text(struct dxil_module *module, const uint64_t *characters, uint32_t count)
{
    char *text = arena_alloc(module->arena, (size_t)count + 1, 1);

    for (uint32_t i = 0; i < count; ++i)
        text[i] = (char)characters[i];
    text[count] = 0;
    return text;
}

bool dxil_text_is(const uint64_t *characters, uint32_t count, const char *text)
{
    for (uint32_t i = 0; i < count; ++i)
    {
        if (!text[i] || characters[i] != (unsigned char)text[i])
            return false;
    }
    return !text[count];
}

static void add_value(struct dxil_module *module, enum dxil_value_kind kind, uint32_t index)
{
    *VECTOR_PUSH(module->arena, &module->values) = (struct dxil_value){.kind = (uint8_t)kind, .index = index};
}

static void read_global(struct dxil_module *module, const struct bitstream_record *record)
{
    const uint64_t explicit_type = 2;
    const struct dxil_type *type;

    dxil_need_operands(module, record, 3);
    type = dxil_type_at(module, record->operands[0]);
    if (!(record->operands[1] & explicit_type))
        type = dxil_pointee(module, type);
    add_value(module, DXIL_VALUE_GLOBAL, module->globals.count);
    *VECTOR_PUSH(module->arena, &module->globals) = (struct dxil_global){.type = (uint32_t)(type - module->types.items),
            .address_space = (uint32_t)(record->operands[1] >> 2),
            .is_constant = record->operands[1] & 1,
            .initialiser = (uint32_t)record->operands[2]};
}

/* Outside libraries the type tells what a declaration is, which saves reading the names. */
static enum dxil_function_kind classify_declaration(const struct dxil_module *module, const struct dxil_type *type)
{
    const struct dxil_type *first = type->count ? dxil_type_at(module, type->members[0]) : NULL;

    if (!first)
        return DXIL_FUNCTION_EXTERNAL;
    if (first->kind == DXIL_TYPE_SCALAR && first->scalar.type == VSIR_U32)
        return DXIL_FUNCTION_OPERATION;
    if (first->kind == DXIL_TYPE_METADATA || (first->scalar.type == VSIR_U64 && type->count == 2))
        return DXIL_FUNCTION_IGNORED;
    return DXIL_FUNCTION_EXTERNAL;
}

static void read_function(struct dxil_module *module, const struct bitstream_record *record)
{
    const struct dxil_type *type;

    dxil_need_operands(module, record, 5);
    type = dxil_type_at(module, record->operands[0]);
    if (type->kind == DXIL_TYPE_POINTER)
        type = dxil_pointee(module, type);
    if (type->kind != DXIL_TYPE_FUNCTION)
        dxil_fail(module, DXIL_ERROR_TYPE, "Function %" PRIu32 " does not have a function type.",
                module->functions.count);
    add_value(module, DXIL_VALUE_FUNCTION, module->functions.count);
    *VECTOR_PUSH(module->arena, &module->functions) = (struct dxil_function){
            .kind = (uint8_t)(record->operands[2] ? classify_declaration(module, type) : DXIL_FUNCTION_DEFINED),
            .type = (uint32_t)(type - module->types.items),
            .attributes = (uint32_t)record->operands[4]};
}

static void read_symbols(struct dxil_module *module, struct bitstream_block *block)
{
    struct bitstream_record record;

    while (bitstream_next_record(block, &record))
    {
        const struct dxil_value *value;
        struct dxil_function *function;

        if (!record.count || record.operands[0] >= module->values.count)
            continue;
        value = &module->values.items[record.operands[0]];
        if (value->kind == DXIL_VALUE_GLOBAL
                && dxil_text_is(record.operands + 1, record.count - 1, "llvm.global_ctors"))
            module->constructors = value->index + 1;
        if (value->kind != DXIL_VALUE_FUNCTION)
            continue;
        function = &module->functions.items[value->index];
        function->name = dxil_copy_text(module, record.operands + 1, record.count - 1);
        if (function->kind != DXIL_FUNCTION_DEFINED
                && strncmp(function->name, function->kind == DXIL_FUNCTION_OPERATION ? "dx.op" : "llvm.", 5) != 0)
            function->kind = DXIL_FUNCTION_EXTERNAL;
    }
}

/* Bodies come in the order of their functions. */
static void locate_body(struct dxil_module *module, const struct bitstream_block *block, uint32_t *next)
{
    while (*next < module->functions.count && module->functions.items[*next].kind != DXIL_FUNCTION_DEFINED)
        ++*next;
    if (*next == module->functions.count)
        dxil_fail(module, DXIL_ERROR_RECORD, "There are more function bodies than functions.");

    struct bitstream_block *copy = ARENA_NEW_UNCLEARED(module->arena, struct bitstream_block, 1);

    *copy = *block;
    module->functions.items[(*next)++].bitcode = copy;
}

static void read_inner_block(struct dxil_module *module, struct bitstream_block *block, uint32_t *next_body)
{
    switch (block->id)
    {
        case BITSTREAM_BLOCK_INFO:
            bitstream_read_block_info(block);
            break;
        case DXIL_BLOCK_ATTRIBUTES:
            module->attribute_lists = *block;
            break;
        case DXIL_BLOCK_ATTRIBUTE_GROUPS:
            module->attribute_groups = *block;
            break;
        case DXIL_BLOCK_TYPES:
            dxil_read_types(module, block);
            break;
        case DXIL_BLOCK_CONSTANTS:
            dxil_read_constants(module, block, module->arena, &module->values);
            break;
        case DXIL_BLOCK_METADATA:
            dxil_read_metadata(module, block);
            break;
        case DXIL_BLOCK_SYMBOLS:
            if (module->stage == VSIR_STAGE_LIBRARY)
                read_symbols(module, block);
            break;
        case DXIL_BLOCK_FUNCTION:
            locate_body(module, block, next_body);
            break;
        default:
            break;
    }
}

struct bitstream_block dxil_open_bitcode(struct dxil_module *module, const uint8_t *bytes, size_t size)
{
    uint32_t version, offset, length;

    if (size < HEADER_SIZE || read_u32(bytes + 8) != DXIL_MAGIC)
        dxil_fail(module, DXIL_ERROR_HEADER, "The DXIL section (%zu bytes) has no program header.", size);
    version = read_u32(bytes);
    offset = read_u32(bytes + 16);
    length = read_u32(bytes + 20);
    if (offset > size - 8 || length > size - 8 - offset)
        dxil_fail(module, DXIL_ERROR_HEADER,
                "The bitcode (%" PRIu32 " bytes at %" PRIu32 ") does not fit its section of %zu bytes.", length, offset,
                size);

    module->stage = version >> 16;
    module->minor_version = version & 0xf;
    if ((version >> 4 & 0xf) != 6 || module->minor_version > NEWEST_MINOR_VERSION)
        dxil_refuse(module, "Shader model %" PRIu32 ".%" PRIu32 " is not supported; DXIL of 6.0 to 6.%u is.",
                version >> 4 & 0xf, module->minor_version, NEWEST_MINOR_VERSION);
    return bitstream_open(&module->stream, module->context, bytes + 8 + offset, length, DXIL_BLOCK_MODULE);
}

void dxil_read_module(struct dxil_module *module, struct shader_context *context, const void *section, size_t size)
{
    const uint64_t ignored = BITSTREAM_CODE_BIT(MODULE_TRIPLE) | BITSTREAM_CODE_BIT(MODULE_DATA_LAYOUT);
    struct bitstream_block block, inner;
    struct bitstream_record record;
    enum bitstream_entry entry;
    uint32_t next_body = 0;

    *module = (struct dxil_module){.context = context, .arena = &context->arena};
    block = dxil_open_bitcode(module, section, size);
    VECTOR_RESERVE(module->arena, &module->values, 256);
    VECTOR_RESERVE(module->arena, &module->functions, 32);

    while ((entry = bitstream_next(&block, ignored, &record, &inner)) != BITSTREAM_END)
    {
        if (entry == BITSTREAM_BLOCK)
            read_inner_block(module, &inner, &next_body);
        else if (record.code == MODULE_GLOBAL)
            read_global(module, &record);
        else if (record.code == MODULE_FUNCTION)
            read_function(module, &record);
        else if (record.code == MODULE_ALIAS
                || (record.code == MODULE_VERSION && (!record.count || record.operands[0] != 1)))
            dxil_fail(module, DXIL_ERROR_RECORD, "The module has an alias or a bitcode version that DXIL does not.");
    }
}

static uint32_t text_end(const struct bitstream_record *record, uint32_t start)
{
    while (start < record->count && record->operands[start])
        ++start;
    return start;
}

/* After the group's number and subject come attributes: a kind, then a number or a string, then perhaps another. */
static uint32_t parse_attribute_group(const struct bitstream_record *record)
{
    const uint64_t *operands = record->operands;
    uint32_t attributes = 0;

    for (uint32_t i = 2; i + 1 < record->count;)
    {
        const uint64_t kind = operands[i++];
        const uint32_t key = i;
        uint32_t value;

        if (kind < 2)
        {
            i += 1 + (uint32_t)kind;
            continue;
        }
        value = i = text_end(record, key) + 1;
        if (dxil_text_is(operands + key, value - 1 - key, "waveops-include-helper-lanes"))
            attributes |= DXIL_ATTRIBUTE_WAVES_INCLUDE_HELPERS;
        if (kind != 4 || value >= record->count)
            continue;
        i = text_end(record, value) + 1;
        if (!dxil_text_is(operands + key, value - 1 - key, "fp32-denorm-mode"))
            continue;
        if (dxil_text_is(operands + value, i - 1 - value, "preserve"))
            attributes |= DXIL_ATTRIBUTE_PRESERVE_DENORMS;
        if (dxil_text_is(operands + value, i - 1 - value, "ftz"))
            attributes |= DXIL_ATTRIBUTE_FLUSH_DENORMS;
    }
    return attributes;
}

uint32_t dxil_function_attributes(struct dxil_module *module, const struct dxil_function *function)
{
    struct bitstream_block lists = module->attribute_lists, groups = module->attribute_groups;
    struct hash_table wanted = {0};
    struct bitstream_record record;
    uint32_t attributes = 0;

    if (!function->attributes || !lists.stream || !groups.stream)
        return 0;
    for (uint32_t i = 0; i < function->attributes; ++i)
    {
        if (!bitstream_next_record(&lists, &record))
            dxil_fail(module, DXIL_ERROR_RECORD, "Attribute list %" PRIu32 " does not exist.", function->attributes);
    }
    for (uint32_t i = 0; i < record.count; ++i)
        *hash_table_slot(module->arena, &wanted, 0, record.operands[i]) = 1;
    while (bitstream_next_record(&groups, &record))
    {
        if (record.count && hash_table_get(&wanted, 0, record.operands[0]))
            attributes |= parse_attribute_group(&record);
    }
    return attributes;
}
