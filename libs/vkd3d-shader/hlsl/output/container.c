/* Gathers the sections in fxc's order. */
#include "hlsl/program.h"

static enum vkd3d_shader_minimum_precision precision_of(enum hlsl_base base)
{
    switch (base)
    {
        case HLSL_MIN16FLOAT:
            return VKD3D_SHADER_MINIMUM_PRECISION_FLOAT_16;
        case HLSL_MIN10FLOAT:
            return VKD3D_SHADER_MINIMUM_PRECISION_FIXED_8_2;
        case HLSL_MIN16INT:
        case HLSL_MIN12INT:
            return VKD3D_SHADER_MINIMUM_PRECISION_INT_16;
        case HLSL_MIN16UINT:
            return VKD3D_SHADER_MINIMUM_PRECISION_UINT_16;
        default:
            return VKD3D_SHADER_MINIMUM_PRECISION_NONE;
    }
}

static bool has_min_precision(const struct hlsl_program *program)
{
    for (size_t kind = 0; kind < ARRAY_SIZE(program->signatures); ++kind)
    {
        for (uint32_t i = 0; i < program->signatures[kind].count; ++i)
        {
            if (precision_of(program->signatures[kind].items[i]->base))
                return true;
        }
    }
    return false;
}

static struct vkd3d_shader_dxbc_section_desc write_signature(
        struct hlsl_compiler *c, const struct hlsl_program *program, enum dxbc_signature_kind kind)
{
    static const uint32_t tags[][2] = {
            {DXBC_TAG_ISGN, DXBC_TAG_ISG1}, {DXBC_TAG_OSGN, DXBC_TAG_OSG1}, {DXBC_TAG_PCSG, DXBC_TAG_PSG1}};
    const struct hlsl_signature *elements = &program->signatures[kind];
    struct vkd3d_shader_signature signature = {HLSL_NEW(c, struct vkd3d_shader_signature_element, elements->count), 0};
    uint32_t tag = tags[kind][!!(program->features & HLSL_FEATURE_MIN_PRECISION)];

    if (tag == DXBC_TAG_OSGN && c->stage == VSIR_STAGE_GEOMETRY && c->model >= 50)
        tag = DXBC_TAG_OSG5;
    for (uint32_t i = 0; i < elements->count; ++i)
    {
        const struct hlsl_element *element = elements->items[i];

        if (!element->is_listed)
            continue;
        signature.elements[signature.element_count++] = (struct vkd3d_shader_signature_element){
                .semantic_name = element->name,
                .semantic_index = element->index,
                .stream_index = element->stream,
                .sysval_semantic = element->system_value,
                .component_type = hlsl_is_floating(element->base)      ? VKD3D_SHADER_COMPONENT_FLOAT
                        : hlsl_machine_base(element->base) == HLSL_INT ? VKD3D_SHADER_COMPONENT_INT
                                                                       : VKD3D_SHADER_COMPONENT_UINT,
                .register_index = element->register_index,
                .mask = ((1u << element->width) - 1) << element->first_component,
                .used_mask = element->used_mask,
                .min_precision = precision_of(element->base),
        };
    }
    return dxbc_write_signature(c->context, tag, &signature,
            kind == DXBC_SIGNATURE_OUTPUT || (kind == DXBC_SIGNATURE_PATCH_CONSTANT && c->stage == VSIR_STAGE_HULL));
}

struct vkd3d_shader_code hlsl_write_container(struct hlsl_compiler *c, struct hlsl_program *program)
{
    struct vkd3d_shader_dxbc_section_desc sections[9];
    struct vkd3d_shader_code code;
    uint64_t features;
    size_t count = 0;

    if (has_min_precision(program))
        program->features |= HLSL_FEATURE_MIN_PRECISION;
    features = program->features;
    code = hlsl_write_code(c, program);
    hlsl_stop_on_error(c);

    if (program->level_9.code)
        sections[count++] = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_AON9, program->level_9};
    sections[count++] = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_RDEF, hlsl_write_reflection(c, program)};
    sections[count++] = write_signature(c, program, DXBC_SIGNATURE_INPUT);
    if (c->stage == VSIR_STAGE_DOMAIN)
        sections[count++] = write_signature(c, program, DXBC_SIGNATURE_PATCH_CONSTANT);
    sections[count++] = write_signature(c, program, DXBC_SIGNATURE_OUTPUT);
    if (c->stage == VSIR_STAGE_HULL)
        sections[count++] = write_signature(c, program, DXBC_SIGNATURE_PATCH_CONSTANT);
    sections[count++] = (struct vkd3d_shader_dxbc_section_desc){c->model >= 50 ? DXBC_TAG_SHEX : DXBC_TAG_SHDR, code};
    if (features)
        sections[count++] = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_SFI0, {&features, sizeof(features)}};
    if (program->root_signature.code)
        sections[count++] = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_RTS0, program->root_signature};
    sections[count++] = (struct vkd3d_shader_dxbc_section_desc){DXBC_TAG_STAT, hlsl_write_statistics(c, program)};
    return dxbc_serialise(c->context, sections, count);
}
