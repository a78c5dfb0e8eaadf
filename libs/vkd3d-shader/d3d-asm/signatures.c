/* Prints signatures in the form that vkd3d gives them, which programs parse:
 *   .param name.mask, register.used, type[, system value[, precision[, stream]]] */
#include "d3d-asm/printer.h"

/* Elements may share a name, so longer ones could make the text far larger than the shader. */
#define MAX_NAME_LENGTH 1024

static const char *const sysval_names[] = {"NONE", "POS", "CLIPDST", "CULLDST", "RTINDEX", "VPINDEX", "VERTID",
        "PRIMID", "INSTID", "FFACE", "SAMPLE", "QUADEDGE", "QUADINT", "TRIEDGE", "TRIINT", "LINEDET",
        "LINEDEN", [VKD3D_SHADER_SV_TARGET] = "TARGET", "DEPTH", "COVERAGE", "DEPTHGE", "DEPTHLE", "STENCILREF"};

static const char *special_register(const struct vkd3d_shader_signature_element *element, bool is_output)
{
    switch (element->sysval_semantic)
    {
        case VKD3D_SHADER_SV_PRIMITIVE_ID:
            return "primID";
        case VKD3D_SHADER_SV_DEPTH:
            return tpf_register_names[TPF_REGISTER_DEPTH];
        case VKD3D_SHADER_SV_DEPTH_GREATER_EQUAL:
            return tpf_register_names[TPF_REGISTER_DEPTH_GREATER_EQUAL];
        case VKD3D_SHADER_SV_DEPTH_LESS_EQUAL:
            return tpf_register_names[TPF_REGISTER_DEPTH_LESS_EQUAL];
        case VKD3D_SHADER_SV_COVERAGE:
            return tpf_register_names[is_output ? TPF_REGISTER_OUTPUT_COVERAGE : TPF_REGISTER_INPUT_COVERAGE];
        case VKD3D_SHADER_SV_STENCIL_REF:
            return tpf_register_names[TPF_REGISTER_STENCIL_REF];
        default:
            return "special";
    }
}

static void print_element(
        const struct asm_printer *p, const struct vkd3d_shader_signature_element *element, enum tpf_register type)
{
    static const char *const types[] = {"void", "uint", "int", "float"};
    static const char *const precisions[] = {"NONE", "FLOAT_16", "FIXED_8_2", NULL, "INT_16", "UINT_16"};

    asm_put(p, ".param ");
    /* A name must not add lines or steer a terminal. */
    for (const char *c = element->semantic_name; *c && c < element->semantic_name + MAX_NAME_LENGTH; ++c)
        string_buffer_append(p->text, *c > ' ' && *c < 0x7f ? c : "?", 1);
    if (element->semantic_index)
        string_buffer_printf(p->text, "%u", element->semantic_index);
    if (element->register_index == UINT32_MAX)
    {
        string_buffer_printf(p->text, ", %s", special_register(element, type == TPF_REGISTER_OUTPUT));
    }
    else
    {
        asm_print_mask(p, element->mask);
        string_buffer_printf(p->text, ", %s%u", tpf_register_names[type], element->register_index);
        asm_print_mask(p, element->used_mask);
    }
    asm_put(p, ", ");
    ASM_PRINT_NAME(p, types, element->component_type);
    if (element->sysval_semantic || element->min_precision || element->stream_index)
    {
        asm_put(p, ", ");
        ASM_PRINT_NAME(p, sysval_names, element->sysval_semantic);
    }
    if (element->min_precision || element->stream_index)
    {
        asm_put(p, ", ");
        ASM_PRINT_NAME(p, precisions, element->min_precision);
    }
    if (element->stream_index)
        string_buffer_printf(p->text, ", m%u", element->stream_index);
    asm_put(p, "\n");
}

static void print_heading(const struct asm_printer *p, const char *heading)
{
    asm_colour(p, ASM_OPCODE);
    asm_put(p, heading);
    asm_colour(p, ASM_PLAIN);
    asm_put(p, "\n");
}

void asm_print_signatures(
        const struct asm_printer *p, const struct vkd3d_shader_signature signatures[VSIR_SIGNATURE_COUNT])
{
    static const char *const headings[] = {".input", ".output", ".patch_constant"};
    const bool is_domain = p->shader.stage == VSIR_STAGE_DOMAIN;
    const enum tpf_register types[] = {is_domain ? TPF_REGISTER_INPUT_CONTROL_POINT : TPF_REGISTER_INPUT,
            TPF_REGISTER_OUTPUT, is_domain ? TPF_REGISTER_PATCH_CONSTANT : TPF_REGISTER_OUTPUT};

    for (uint32_t kind = 0; kind < ARRAY_SIZE(headings); ++kind)
    {
        const struct vkd3d_shader_signature signature = signatures[kind];

        if (signature.element_count)
            print_heading(p, headings[kind]);
        for (uint32_t i = 0; i < signature.element_count; ++i)
            print_element(p, &signature.elements[i], types[kind]);
    }
    print_heading(p, ".text");
}
