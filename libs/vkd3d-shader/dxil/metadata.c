/* Metadata blocks, and checked access to their nodes. */
#include "dxil/metadata_records.h"

/* A named node counts its operands from 0 and the others from 1, so its "bias" is 1. */
static ALWAYS_INLINE struct dxil_metadata read_node(
        struct dxil_module *module, const struct bitstream_record *record, uint32_t bias)
{
    uint32_t *operands = ARENA_NEW_UNCLEARED(module->arena, uint32_t, record->count);

    for (size_t i = 0; i < record->count; ++i)
        operands[i] = (uint32_t)record->operands[i] + bias;
    return (struct dxil_metadata){DXIL_METADATA_NODE, record->count, {.operands = operands}};
}

static ALWAYS_INLINE struct dxil_metadata read_entry(
        struct dxil_module *module, const struct bitstream_record *record, const char *text)
{
    switch (record->code)
    {
        case DXIL_RECORD_STRING:
            return (struct dxil_metadata){DXIL_METADATA_STRING, record->count, {text}};
        case DXIL_RECORD_VALUE:
            dxil_need_operands(module, record, 2);
            return (struct dxil_metadata){DXIL_METADATA_VALUE, (uint32_t)record->operands[1], {NULL}};
        case DXIL_RECORD_NODE:
        case DXIL_RECORD_DISTINCT_NODE:
            return read_node(module, record, 0);
        default:
            return (struct dxil_metadata){DXIL_METADATA_OTHER, 0, {NULL}};
    }
}

static struct dxil_metadata *find_named_node(struct dxil_module *module, const char *name, uint32_t length)
{
    static const char resources[] = "dx.resources", entry_points[] = "dx.entryPoints";

    if (length == sizeof(resources) - 1 && !memcmp(name, resources, sizeof(resources) - 1))
        return &module->resources;
    if (length == sizeof(entry_points) - 1 && !memcmp(name, entry_points, sizeof(entry_points) - 1))
        return &module->entry_points;
    return NULL;
}

void dxil_read_metadata(struct dxil_module *module, struct bitstream_block *block)
{
    const struct bitstream_block start = *block;
    struct dxil_metadata *named = NULL;
    struct bitstream_record record;
    const char *text;

    VECTOR_RESERVE(module->arena, &module->metadata, 128);
    for (bool is_first = true; dxil_take_metadata(module, block, &record, &text); is_first = false)
    {
        if (dxil_record_has_number(record.code))
        {
            const struct dxil_metadata entry = read_entry(module, &record, text);

            *VECTOR_PUSH(module->arena, &module->metadata) = entry;
        }
        else if (record.code == DXIL_RECORD_NAME)
        {
            named = find_named_node(module, text, record.count);
        }
        else if (record.code == DXIL_RECORD_NAMED_NODE && named)
        {
            *named = read_node(module, &record, 1);
        }
        /* Kinds have a block to themselves, and matter only if an instruction has an attachment. */
        else if (record.code == DXIL_RECORD_KIND && is_first)
        {
            module->kind_names = start;
            return;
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
