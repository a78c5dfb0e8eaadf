#include "dxbc/signature.h"

/* From the first word of a TPF or DXIL section. */
enum program_type
{
    PROGRAM_PIXEL = 0,
    PROGRAM_DOMAIN = 4,
    PROGRAM_UNKNOWN = 0xffff,
};

struct signature_header
{
    uint32_t element_count;
    uint32_t elements_offset;
};

/* The widest form. The others leave out the precision, or both that and the stream. */
struct stored_element
{
    uint32_t stream;
    uint32_t name_offset;
    uint32_t semantic_index;
    uint32_t sysval;
    uint32_t component_type;
    uint32_t register_index;
    uint8_t mask, usage_mask;
    uint16_t padding;
    uint32_t min_precision;
};

/* The part of struct stored_element that a section holds. */
struct element_layout
{
    size_t start, size;
};

static struct element_layout element_layout(uint32_t tag)
{
    if (tag == DXBC_TAG_ISG1 || tag == DXBC_TAG_OSG1 || tag == DXBC_TAG_PSG1)
        return (struct element_layout){0, 32};
    return tag == DXBC_TAG_OSG5 ? (struct element_layout){0, 28} : (struct element_layout){4, 24};
}

static int ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool semantic_names_equal(const char *a, const char *b)
{
    for (; ascii_lower(*a) == ascii_lower(*b); ++a, ++b)
    {
        if (!*a)
            return true;
    }
    return false;
}

static uint32_t program_type(const struct dxbc_container *container)
{
    const struct vkd3d_shader_code *code = dxbc_find_section(container, DXBC_TAG_DXIL);

    if (!code)
        code = dxbc_find_tpf(container);
    return code && code->size >= 4 ? read_u32(code->code) >> 16 : PROGRAM_UNKNOWN;
}

static enum vkd3d_shader_sysval_semantic pixel_output_sysval(const char *name)
{
    static const struct
    {
        const char *name;
        enum vkd3d_shader_sysval_semantic sysval;
    } outputs[] = {
            {"SV_Target", VKD3D_SHADER_SV_TARGET},
            {"SV_Depth", VKD3D_SHADER_SV_DEPTH},
            {"SV_Coverage", VKD3D_SHADER_SV_COVERAGE},
            {"SV_DepthGreaterEqual", VKD3D_SHADER_SV_DEPTH_GREATER_EQUAL},
            {"SV_DepthLessEqual", VKD3D_SHADER_SV_DEPTH_LESS_EQUAL},
            {"SV_StencilRef", VKD3D_SHADER_SV_STENCIL_REF},
    };

    for (size_t i = 0; i < ARRAY_SIZE(outputs); ++i)
    {
        if (semantic_names_equal(name, outputs[i].name))
            return outputs[i].sysval;
    }
    return VKD3D_SHADER_SV_NONE;
}

/* The format numbers the types that shader model 6 added in another order than the API does. With minimum
 * precision it states a 16-bit type too, although the component has 32 bits outside the shader. */
static enum vkd3d_shader_component_type component_type(const struct stored_element *stored)
{
    static const uint8_t types[] = {VKD3D_SHADER_COMPONENT_VOID, VKD3D_SHADER_COMPONENT_UINT,
            VKD3D_SHADER_COMPONENT_INT, VKD3D_SHADER_COMPONENT_FLOAT, VKD3D_SHADER_COMPONENT_UINT16,
            VKD3D_SHADER_COMPONENT_INT16, VKD3D_SHADER_COMPONENT_FLOAT16, VKD3D_SHADER_COMPONENT_UINT64,
            VKD3D_SHADER_COMPONENT_INT64, VKD3D_SHADER_COMPONENT_DOUBLE};
    const uint32_t type = stored->component_type;

    if (stored->min_precision && type >= 4 && type <= 6)
        return types[type - 3];
    return type < ARRAY_SIZE(types) ? types[type] : type;
}

static const struct vkd3d_shader_dxbc_section_desc *find_signature(
        const struct dxbc_container *container, enum dxbc_signature_kind kind)
{
    static const uint32_t tags[][3] = {
            [DXBC_SIGNATURE_INPUT] = {DXBC_TAG_ISGN, DXBC_TAG_ISG1, DXBC_TAG_ISG1},
            [DXBC_SIGNATURE_OUTPUT] = {DXBC_TAG_OSGN, DXBC_TAG_OSG1, DXBC_TAG_OSG5},
            [DXBC_SIGNATURE_PATCH_CONSTANT] = {DXBC_TAG_PCSG, DXBC_TAG_PSG1, DXBC_TAG_PSG1},
    };

    for (uint32_t i = 0; i < container->section_count; ++i)
    {
        const uint32_t tag = container->sections[i].tag;

        if (tag == tags[kind][0] || tag == tags[kind][1] || tag == tags[kind][2])
            return &container->sections[i];
    }
    return NULL;
}

static struct signature_header read_header(
        struct shader_context *context, const struct vkd3d_shader_code *section, size_t element_size)
{
    struct signature_header header;

    if (section->size < sizeof(header))
        context_fail(context, VKD3D_ERROR_INVALID_ARGUMENT, DXBC_ERROR_BAD_SIGNATURE, "A signature has only %zu bytes.",
                section->size);
    memcpy(&header, section->code, sizeof(header));
    if (header.elements_offset < sizeof(header) || header.elements_offset > section->size
            || header.element_count > (section->size - header.elements_offset) / element_size)
        context_fail(context, VKD3D_ERROR_INVALID_ARGUMENT, DXBC_ERROR_BAD_SIGNATURE,
                "A signature of %zu bytes cannot hold %u elements at offset %u.", section->size, header.element_count,
                header.elements_offset);
    return header;
}

/* Any name that starts before the returned offset is terminated within the section. */
static size_t end_of_names(const struct vkd3d_shader_code *section)
{
    const char *bytes = section->code;
    size_t end = section->size;

    while (end && bytes[end - 1])
        --end;
    return end;
}

struct vkd3d_shader_signature dxbc_read_signature(
        struct shader_context *context, const struct dxbc_container *container, enum dxbc_signature_kind kind)
{
    const struct vkd3d_shader_dxbc_section_desc *section = find_signature(container, kind);

    if (!section)
        return (struct vkd3d_shader_signature){0};

    const uint32_t type = program_type(container);
    const bool is_output = kind == DXBC_SIGNATURE_OUTPUT || (kind != DXBC_SIGNATURE_INPUT && type != PROGRAM_DOMAIN);
    const struct element_layout layout = element_layout(section->tag);
    const struct signature_header header = read_header(context, &section->data, layout.size);
    const size_t names_end = end_of_names(&section->data);
    const char *bytes = section->data.code;
    struct vkd3d_shader_signature_element *elements =
            ARENA_NEW_UNCLEARED(&context->arena, struct vkd3d_shader_signature_element, header.element_count);

    for (uint32_t i = 0; i < header.element_count; ++i)
    {
        struct stored_element stored = {0};

        memcpy((char *)&stored + layout.start, bytes + header.elements_offset + i * layout.size, layout.size);
        if (stored.name_offset >= names_end)
            context_fail(context, VKD3D_ERROR_INVALID_ARGUMENT, DXBC_ERROR_BAD_NAME,
                    "The name of signature element %u, at offset %u, runs outside its section.", i, stored.name_offset);
        if (!stored.sysval && is_output && type == PROGRAM_PIXEL)
            stored.sysval = pixel_output_sysval(bytes + stored.name_offset);

        elements[i] = (struct vkd3d_shader_signature_element){
                .semantic_name = bytes + stored.name_offset,
                .semantic_index = stored.semantic_index,
                .stream_index = stored.stream,
                .sysval_semantic = stored.sysval,
                .component_type = component_type(&stored),
                .register_index = stored.register_index,
                .mask = stored.mask,
                .used_mask = is_output ? stored.mask & ~stored.usage_mask : stored.usage_mask,
                .min_precision = stored.min_precision,
        };
    }
    return (struct vkd3d_shader_signature){elements, header.element_count};
}

/* Elements with the same name share one copy of it. */
static uint32_t first_with_name(const struct vkd3d_shader_signature *signature, const char *name)
{
    uint32_t i = 0;

    while (strcmp(signature->elements[i].semantic_name, name) != 0)
        ++i;
    return i;
}

struct vkd3d_shader_dxbc_section_desc dxbc_write_signature(
        struct shader_context *context, uint32_t tag, const struct vkd3d_shader_signature *signature, bool is_output)
{
    const struct signature_header header = {signature->element_count, sizeof(header)};
    const struct element_layout layout = element_layout(tag);
    uint32_t *name_offsets = ARENA_NEW_UNCLEARED(&context->arena, uint32_t, header.element_count);
    size_t size = sizeof(header) + header.element_count * layout.size, padding;
    char *bytes;

    for (uint32_t i = 0; i < header.element_count; ++i)
    {
        const char *name = signature->elements[i].semantic_name;
        const uint32_t first = first_with_name(signature, name);

        name_offsets[i] = (uint32_t)size;
        if (first == i)
            size += strlen(name) + 1;
        name_offsets[i] = name_offsets[first];
    }

    padding = -size % 4;
    bytes = arena_alloc(&context->arena, size + padding, 1);
    memcpy(bytes, &header, sizeof(header));
    memset(bytes + size, DXBC_PADDING, padding);
    for (uint32_t i = 0; i < header.element_count; ++i)
    {
        const struct vkd3d_shader_signature_element *element = &signature->elements[i];
        const struct stored_element stored = {
                .stream = element->stream_index,
                .name_offset = name_offsets[i],
                .semantic_index = element->semantic_index,
                .sysval = element->sysval_semantic < VKD3D_SHADER_SV_TARGET ? element->sysval_semantic : 0,
                .component_type = element->component_type,
                .register_index = element->register_index,
                .mask = (uint8_t)element->mask,
                .usage_mask = (uint8_t)(is_output ? ~element->used_mask & 0xf : element->used_mask),
                .min_precision = element->min_precision,
        };

        memcpy(bytes + sizeof(header) + i * layout.size, (const char *)&stored + layout.start, layout.size);
        memcpy(bytes + stored.name_offset, element->semantic_name, strlen(element->semantic_name) + 1);
    }
    return (struct vkd3d_shader_dxbc_section_desc){tag, {bytes, size + padding}};
}
