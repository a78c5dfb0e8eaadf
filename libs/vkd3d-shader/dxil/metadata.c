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

/* A named node counts its operands from 0, the others from 1. */
static struct dxil_metadata read_node(struct dxil_module *module, const struct bitstream_record *record)
{
    uint32_t *operands = ARENA_NEW_UNCLEARED(module->arena, uint32_t, record->count);

    for (uint32_t i = 0; i < record->count; ++i)
        operands[i] = (uint32_t)record->operands[i] + (record->code == METADATA_NAMED_NODE);
    return (struct dxil_metadata){DXIL_METADATA_NODE, record->count, {.operands = operands}};
}

static struct dxil_metadata read_entry(struct dxil_module *module, const struct bitstream_record *record)
{
    switch (record->code)
    {
        case METADATA_STRING:
            return (struct dxil_metadata){
                    DXIL_METADATA_STRING, record->count, {dxil_copy_text(module, record->operands, record->count)}};
        case METADATA_VALUE:
            dxil_need_operands(module, record, 2);
            return (struct dxil_metadata){DXIL_METADATA_VALUE, (uint32_t)record->operands[1], {NULL}};
        case METADATA_NODE:
        case METADATA_DISTINCT_NODE:
            return read_node(module, record);
        default:
            return (struct dxil_metadata){DXIL_METADATA_OTHER, 0, {NULL}};
    }
}

void dxil_read_metadata(struct dxil_module *module, struct bitstream_block *block)
{
    const struct bitstream_block start = *block;
    struct dxil_metadata *named = NULL;
    struct bitstream_record record;

    VECTOR_RESERVE(module->arena, &module->metadata, 128);
    while (bitstream_next_record(block, &record))
    {
        if (record.code == METADATA_KIND)
        {
            /* These have a block to themselves, and matter only if an instruction has an attachment. */
            module->kind_names = start;
            return;
        }
        if (record.code == METADATA_NAME)
        {
            named = dxil_text_is(record.operands, record.count, "dx.resources") ? &module->resources : NULL;
            if (dxil_text_is(record.operands, record.count, "dx.entryPoints"))
                named = &module->entry_points;
        }
        else if (record.code != METADATA_NAMED_NODE)
        {
            const struct dxil_metadata entry = read_entry(module, &record);

            *VECTOR_PUSH(module->arena, &module->metadata) = entry;
        }
        else if (named)
        {
            *named = read_node(module, &record);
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
