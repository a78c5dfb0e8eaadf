/* The entry points for containers as such. */
#include "api/vkd3d/call.h"
#include "dxbc/container.h"

#include <stdlib.h>

struct parse_call
{
    const struct vkd3d_shader_code *code;
    uint32_t flags;
    struct vkd3d_shader_dxbc_desc *desc;
};

static void parse(struct shader_context *context, void *data)
{
    const struct parse_call *call = data;
    struct vkd3d_shader_dxbc_desc *desc = call->desc;
    struct dxbc_container container;

    dxbc_parse(context, call->code, call->flags, &container);
    desc->sections = export_array(context, container.sections, container.section_count, sizeof(*desc->sections));
    desc->section_count = container.section_count;
    desc->tag = DXBC_TAG_DXBC;
    memcpy(desc->checksum, container.checksum, sizeof(desc->checksum));
    desc->version = DXBC_VERSION;
    desc->size = container.size;
}

int vkd3d_shader_parse_dxbc(
        const struct vkd3d_shader_code *dxbc, uint32_t flags, struct vkd3d_shader_dxbc_desc *desc, char **messages)
{
    memset(desc, 0, sizeof(*desc));
    return call_in_context(parse, &(struct parse_call){dxbc, flags, desc}, messages);
}

void vkd3d_shader_free_dxbc(struct vkd3d_shader_dxbc_desc *dxbc)
{
    free(dxbc->sections);
    dxbc->sections = NULL;
    dxbc->section_count = 0;
}

struct serialise_call
{
    const struct vkd3d_shader_dxbc_section_desc *sections;
    size_t section_count;
    struct vkd3d_shader_code out;
};

static void serialise(struct shader_context *context, void *data)
{
    struct serialise_call *call = data;

    call->out = export_code(context, dxbc_serialise(context, call->sections, call->section_count));
}

int vkd3d_shader_serialize_dxbc(size_t section_count, const struct vkd3d_shader_dxbc_section_desc *sections,
        struct vkd3d_shader_code *dxbc, char **messages)
{
    struct serialise_call call = {.sections = sections, .section_count = section_count};
    const int result = call_in_context(serialise, &call, messages);

    *dxbc = call.out;
    return result;
}
