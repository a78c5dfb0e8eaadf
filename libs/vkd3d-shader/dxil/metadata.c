/* Metadata blocks, and checked access to their nodes. */
#include "dxil/module.h"

enum metadata_code
{
    METADATA_STRING = 1,
    METADATA_VALUE,
    METADATA_NODE,
    METADATA_NAME,
    METADATA_DISTINCT_NODE,
    METADATA_KIND,
    METADATA_NAMED_NODE = 10,
};

/* A record among the words of its block. A node's operands stay there. */
struct record
{
    uint32_t code, count;
    uint32_t operands[];
};

static const char *copy_text(struct dxil_module *module, const struct record *record)
{
    const uint32_t count = record->count;
    char *text = arena_alloc(module->arena, (size_t)count + 1, 1);

    for (uint32_t i = 0; i < count; ++i)
        text[i] = (char)record->operands[i];
    text[count] = 0;
    return text;
}

static struct dxil_metadata read_entry(struct dxil_module *module, const struct record *record)
{
    switch (record->code)
    {
        case METADATA_STRING:
            return (struct dxil_metadata){DXIL_METADATA_STRING, record->count, {copy_text(module, record)}};
        case METADATA_VALUE:
            if (record->count < 2)
                dxil_fail_short_record(module, record->code, record->count);
            return (struct dxil_metadata){DXIL_METADATA_VALUE, record->operands[1], {NULL}};
        case METADATA_NODE:
        case METADATA_DISTINCT_NODE:
            return (struct dxil_metadata){DXIL_METADATA_NODE, record->count, {.operands = record->operands}};
        default:
            return (struct dxil_metadata){DXIL_METADATA_OTHER, 0, {NULL}};
    }
}

/* A named node counts its operands from 0, the others from 1. */
static struct dxil_metadata read_named_node(struct record *record)
{
    for (uint32_t i = 0; i < record->count; ++i)
        ++record->operands[i];
    return (struct dxil_metadata){DXIL_METADATA_NODE, record->count, {.operands = record->operands}};
}

static struct dxil_metadata *find_named_node(struct dxil_module *module, const char *name)
{
    if (!strcmp(name, "dx.resources"))
        return &module->resources;
    return !strcmp(name, "dx.entryPoints") ? &module->entry_points : NULL;
}

/* Kinds have a block to themselves, and matter only if an instruction has an attachment. */
static bool holds_kinds(struct bitstream_block block)
{
    struct bitstream_record record;

    return bitstream_next_record(&block, &record) && record.code == METADATA_KIND;
}

void dxil_read_metadata(struct dxil_module *module, struct bitstream_block *block)
{
    struct dxil_metadata *named = NULL;
    struct bitstream_block inner;
    bitstream_words words = {0};

    if (holds_kinds(*block))
    {
        module->kind_names = *block;
        return;
    }
    block->ignored_codes = BITSTREAM_CODE_BIT(METADATA_KIND);
    VECTOR_RESERVE(&module->context->scratch, &words, bitstream_bits_left(block) / 6 + 128);
    while (bitstream_read_words(block, &words, &inner))
        ;

    VECTOR_RESERVE(module->arena, &module->metadata, 128);
    for (uint32_t offset = 0; offset < words.count;)
    {
        struct record *record = (struct record *)(words.items + offset);

        offset += BITSTREAM_HEADER_WORDS + record->count;
        if (record->code == METADATA_NAME)
        {
            named = find_named_node(module, copy_text(module, record));
        }
        else if (record->code != METADATA_NAMED_NODE)
        {
            const struct dxil_metadata entry = read_entry(module, record);

            *VECTOR_PUSH(module->arena, &module->metadata) = entry;
        }
        else if (named)
        {
            *named = read_named_node(record);
        }
    }
}

const struct dxil_metadata *dxil_metadata_operand(
        const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index)
{
    if (index >= node->count || !node->operands[index])
        return NULL;
    if (node->operands[index] > module->metadata.count)
        dxil_fail(module, DXIL_ERROR_METADATA, "Metadata %" PRIu32 " is used, but only %" PRIu32 " are defined.",
                node->operands[index] - 1, module->metadata.count);
    return &module->metadata.items[node->operands[index] - 1];
}

static _Noreturn void fail_operand(const struct dxil_module *module, uint32_t index, const char *wanted)
{
    dxil_fail(module, DXIL_ERROR_METADATA, "Operand %" PRIu32 " of a metadata node should be %s.", index, wanted);
}

const struct dxil_metadata *dxil_metadata_node(
        const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index)
{
    static const struct dxil_metadata empty = {.kind = DXIL_METADATA_NODE};
    const struct dxil_metadata *operand = dxil_metadata_operand(module, node, index);

    if (operand && operand->kind != DXIL_METADATA_NODE)
        fail_operand(module, index, "a node");
    return operand ? operand : &empty;
}

const char *dxil_metadata_text(const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index)
{
    const struct dxil_metadata *operand = dxil_metadata_operand(module, node, index);

    if (operand && operand->kind != DXIL_METADATA_STRING)
        fail_operand(module, index, "a string");
    return operand ? operand->text : "";
}

const struct dxil_value *dxil_metadata_value(
        const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index)
{
    const struct dxil_metadata *operand = dxil_metadata_operand(module, node, index);

    if (operand && (operand->kind != DXIL_METADATA_VALUE || operand->count >= module->values.count))
        fail_operand(module, index, "a value");
    return operand ? &module->values.items[operand->count] : NULL;
}

uint32_t dxil_metadata_u32(const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index)
{
    const struct dxil_value *value = dxil_metadata_value(module, node, index);

    if (!value || !(value->flags & DXIL_CONSTANT))
        fail_operand(module, index, "a number");
    return (uint32_t)value->bits;
}

uint32_t dxil_metadata_find_tag(const struct dxil_module *module, const struct dxil_metadata *list, uint32_t tag)
{
    for (uint32_t i = 0; i + 1 < list->count; i += 2)
    {
        if (dxil_metadata_u32(module, list, i) == tag)
            return i + 1;
    }
    return 0;
}
