/* Outputs at the places where the caller says that the next stage reads them. The shader's own varyings become
 * private variables, and each entry of the map is a mirror of one. */
#include "spirv/io.h"

#define MAPPED_STAGES (STAGE_BIT(VERTEX) | STAGE_BIT(DOMAIN) | STAGE_BIT(GEOMETRY))

bool spirv_maps_varyings(struct spirv_writer *w)
{
    if (!w->m.target.varyings)
        return false;
    if (spirv_stage_is(w, STAGE_BIT(HULL) | STAGE_BIT(MESH)))
        fail_unsupported(w->m.context, SPIRV_ERROR_INEXPRESSIBLE, "A varying map cannot be applied to a %s shader.",
                vsir_stage_name(w->program->stage));
    return spirv_stage_is(w, MAPPED_STAGES);
}

/* The map counts each row of an element. An index past them all asks for an output that the shader lacks. */
static struct spirv_mirror find_source(const struct spirv_writer *w, uint32_t index)
{
    for (uint32_t i = 0; i < w->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        const uint32_t rows = w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[i].rows;

        if (index < rows)
            return (struct spirv_mirror){.element = i, .row = index};
        index -= rows;
    }
    return (struct spirv_mirror){.element = SPIRV_NO_ELEMENT};
}

void spirv_declare_mapped_varyings(struct spirv_writer *w)
{
    const struct vkd3d_shader_varying_map_info *info = w->m.target.varyings;
    uint8_t taken[VSIR_MAX_REGISTERS] = {0};

    w->io->next_free_location = 0;
    for (unsigned int i = 0; i < info->varying_count; ++i)
    {
        const uint32_t location = info->varying_map[i].input_register_index, mask = info->varying_map[i].input_mask;
        struct spirv_mirror mirror = find_source(w, info->varying_map[i].output_signature_index);
        uint32_t component, variable;

        if (!mask)
            continue;
        component = (uint32_t)__builtin_ctz(mask);
        mirror.count = 32 - (uint32_t)__builtin_clz(mask) - component;
        if (location >= VSIR_MAX_REGISTERS || mask > 0xf || taken[location] & ((1u << mirror.count) - 1) << component)
            context_fail(w->m.context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_SIGNATURE,
                    "Entry %u of the varying map, register %" PRIu32 " with mask %#" PRIx32
                    ", is out of range or overlaps another.",
                    i, location, mask);
        taken[location] |= (uint8_t)(((1u << mirror.count) - 1) << component);

        variable = spirv_add_mirror(w, mirror, location);
        if (component)
            spirv_decorate(&w->m, WORDS(variable, SpvDecorationComponent, component));
        w->io->next_free_location = max_u32(w->io->next_free_location, location + 1);
    }
}
