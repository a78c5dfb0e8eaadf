/* The names of resources. DXC keeps them in the DXIL of libraries. For other shaders it blanks them there, and leaves
 * them in a copy of the module's metadata: the STAT section, or with debug information the ILDB section. */
#include "dxbc/container.h"
#include "dxil/debug.h"

#define FIELD_NAME 2
/* Those of a constant buffer or a sampler; views have more. */
#define LEAST_FIELDS 8

struct search
{
    const struct vkd3d_shader_code *section;
    /* The metadata node of each resource, and the name that is found for it. */
    const struct dxil_metadata **nodes;
    const char **names;
    uint32_t count, found;
};

static const char *text_of(const dxil_texts *texts, uint64_t reference)
{
    return reference && reference <= texts->count ? texts->items[reference - 1] : NULL;
}

/* Nodes come after their operands, so the resources come in the order of their lists, and before the descriptions of
 * types that fill most of the block. No other node has this many operands with a string in just this place. */
static void search_metadata(struct search *search, struct dxil_module *module, struct bitstream_block *block)
{
    struct bitstream_record record;
    dxil_texts texts = {0};
    const char *text;

    VECTOR_RESERVE(&module->context->scratch, &texts, 256);
    while (search->found < search->count && dxil_take_metadata(module, block, &record, &text))
    {
        if (dxil_record_has_number(record.code))
            *VECTOR_PUSH(&module->context->scratch, &texts) = text;
        if (record.code != DXIL_RECORD_NODE || record.count < LEAST_FIELDS || text_of(&texts, record.operands[0])
                || !text_of(&texts, record.operands[FIELD_NAME]))
            continue;
        if (record.count != search->nodes[search->found]->count)
            return;
        search->names[search->found++] = text_of(&texts, record.operands[FIELD_NAME]);
    }
}

static void search_section(struct shader_context *context, void *data)
{
    struct search *search = data;
    struct dxil_module module = {.context = context, .arena = &context->arena};
    struct bitstream_block block = dxil_open_bitcode(&module, search->section->code, search->section->size), inner;
    struct bitstream_record record;

    /* LLVM's metadata blocks define their own abbreviations, so the shared ones are passed over too. */
    for (enum bitstream_entry entry; (entry = bitstream_take(&block, UINT64_MAX, &record, &inner)) != BITSTREAM_END;)
    {
        if (entry != BITSTREAM_BLOCK || inner.id != DXIL_BLOCK_METADATA)
            continue;
        search_metadata(search, &module, &inner);
        return;
    }
}

/* Lists the nodes, and takes the names that the DXIL has itself. */
static void list_resources(const struct dxil_module *module, struct search *search)
{
    const struct dxil_metadata *lists = dxil_metadata_node(module, &module->resources, 0);

    for (uint32_t class = 0; class < DXIL_CLASS_COUNT; ++class)
    {
        const struct dxil_metadata *list = dxil_metadata_node(module, lists, class);

        for (uint32_t i = 0; i < list->count; ++i)
        {
            const struct dxil_metadata *node = dxil_metadata_node(module, list, i);
            const uint32_t reference = node->operands[FIELD_NAME];
            const struct dxil_metadata *name =
                    reference <= module->metadata.count ? dxil_metadata_operand(module, node, FIELD_NAME) : NULL;

            if (name && name->kind == DXIL_METADATA_STRING && name->count)
                search->names[search->count] = name->text;
            search->nodes[search->count++] = node;
        }
    }
}

void dxil_name_resources(struct dxil_reader *r)
{
    struct shader_context *context = r->module.context;
    const uint32_t count = r->program->resources.count;
    struct search search = {.section = dxbc_find_section(r->debug_container, DXBC_TAG_STAT),
            .nodes = ARENA_NEW_UNCLEARED(&context->scratch, const struct dxil_metadata *, count),
            .names = ARENA_NEW(&context->scratch, const char *, count)};

    if (!search.section)
        search.section = dxbc_find_section(r->debug_container, DXBC_TAG_ILDB);
    list_resources(&r->module, &search);
    if (search.count && !search.names[0] && search.section
            && (!context_try(context, search_section, &search) || search.found < search.count))
    {
        context_warn(context, DXIL_WARNING_DEBUG_INFORMATION,
                "The reflection data is damaged or belongs to another shader, so resources are named by register.");
        return;
    }
    for (uint32_t i = 0; i < search.count; ++i)
        r->program->resources.items[i].name = search.names[i];
}
