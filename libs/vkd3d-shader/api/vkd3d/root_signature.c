/* The entry points for root signatures. Each goes through the 1.1 form: into it, and then out of it. */
#include "api/vkd3d/call.h"
#include "dxbc/root_signature.h"

#include <stdlib.h>

#define NEWEST_VERSION VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1

struct root_signature_call
{
    const struct vkd3d_shader_code *code;
    const struct vkd3d_shader_versioned_root_signature_desc *desc;
    enum vkd3d_shader_root_signature_version wanted_version;
    struct vkd3d_shader_code code_out;
    struct vkd3d_shader_versioned_root_signature_desc desc_out;
};

static bool is_table(enum vkd3d_shader_root_parameter_type type)
{
    return type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
}

/* Version 1.0 promises nothing about when descriptors and data change, which 1.1 calls volatile. */
static struct vkd3d_shader_root_parameter1 upgrade_parameter(
        struct arena *arena, const struct vkd3d_shader_root_parameter *old)
{
    struct vkd3d_shader_root_parameter1 parameter = {
            .parameter_type = old->parameter_type, .shader_visibility = old->shader_visibility};

    if (is_table(old->parameter_type))
    {
        const uint32_t count = old->u.descriptor_table.descriptor_range_count;
        const struct vkd3d_shader_descriptor_range *from = old->u.descriptor_table.descriptor_ranges;
        struct vkd3d_shader_descriptor_range1 *to = ARENA_NEW(arena, struct vkd3d_shader_descriptor_range1, count);

        for (uint32_t i = 0; i < count; ++i)
            to[i] = (struct vkd3d_shader_descriptor_range1){from[i].range_type, from[i].descriptor_count,
                    from[i].base_shader_register, from[i].register_space,
                    VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DESCRIPTORS_VOLATILE
                            | VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DATA_VOLATILE,
                    from[i].descriptor_table_offset};
        parameter.u.descriptor_table = (struct vkd3d_shader_root_descriptor_table1){count, to};
    }
    else if (old->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
    {
        parameter.u.constants = old->u.constants;
    }
    else
    {
        parameter.u.descriptor = (struct vkd3d_shader_root_descriptor1){old->u.descriptor.shader_register,
                old->u.descriptor.register_space, VKD3D_SHADER_ROOT_DESCRIPTOR_FLAG_DATA_VOLATILE};
    }
    return parameter;
}

static struct vkd3d_shader_root_signature_desc1 import_desc(
        struct shader_context *context, const struct vkd3d_shader_versioned_root_signature_desc *versioned)
{
    struct vkd3d_shader_root_signature_desc1 desc = versioned->u.v_1_1;

    root_signature_check_version(context, versioned->version, NEWEST_VERSION);
    if (versioned->version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0)
    {
        const struct vkd3d_shader_root_signature_desc *old = &versioned->u.v_1_0;
        struct vkd3d_shader_root_parameter1 *parameters =
                ARENA_NEW(&context->arena, struct vkd3d_shader_root_parameter1, old->parameter_count);

        for (uint32_t i = 0; i < old->parameter_count; ++i)
            parameters[i] = upgrade_parameter(&context->arena, &old->parameters[i]);
        desc = (struct vkd3d_shader_root_signature_desc1){
                old->parameter_count, parameters, old->static_sampler_count, old->static_samplers, old->flags};
    }
    for (uint32_t i = 0; i < desc.parameter_count; ++i)
        root_signature_check_parameter_type(context, i, desc.parameters[i].parameter_type);
    return desc;
}

/* One allocation holds the parameters, and after them the ranges of every table. */
static void *allocate_parameters(struct shader_context *context, const struct vkd3d_shader_root_signature_desc1 *desc)
{
    uint64_t size = (uint64_t)desc->parameter_count * sizeof(*desc->parameters);
    void *memory;

    for (uint32_t i = 0; i < desc->parameter_count && size <= INT32_MAX; ++i)
    {
        if (is_table(desc->parameters[i].parameter_type))
            size += (uint64_t)desc->parameters[i].u.descriptor_table.descriptor_range_count
                    * sizeof(struct vkd3d_shader_descriptor_range1);
    }
    if (size > INT32_MAX || !(memory = calloc(1, (size_t)size)))
        context_unwind(context, VKD3D_ERROR_OUT_OF_MEMORY);
    return memory;
}

static void copy_parameters_as_1_0(
        const struct vkd3d_shader_root_signature_desc1 *desc, struct vkd3d_shader_root_parameter *parameters)
{
    struct vkd3d_shader_descriptor_range *to = (void *)(parameters + desc->parameter_count);

    for (uint32_t i = 0; i < desc->parameter_count; ++i)
    {
        const struct vkd3d_shader_root_parameter1 *parameter = &desc->parameters[i];

        parameters[i].parameter_type = parameter->parameter_type;
        parameters[i].shader_visibility = parameter->shader_visibility;
        if (is_table(parameter->parameter_type))
        {
            const uint32_t count = parameter->u.descriptor_table.descriptor_range_count;
            const struct vkd3d_shader_descriptor_range1 *from = parameter->u.descriptor_table.descriptor_ranges;

            parameters[i].u.descriptor_table = (struct vkd3d_shader_root_descriptor_table){count, count ? to : NULL};
            for (uint32_t j = 0; j < count; ++j)
                *to++ = (struct vkd3d_shader_descriptor_range){from[j].range_type, from[j].descriptor_count,
                        from[j].base_shader_register, from[j].register_space, from[j].descriptor_table_offset};
        }
        else if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
        {
            parameters[i].u.constants = parameter->u.constants;
        }
        else
        {
            parameters[i].u.descriptor.shader_register = parameter->u.descriptor.shader_register;
            parameters[i].u.descriptor.register_space = parameter->u.descriptor.register_space;
        }
    }
}

static void copy_parameters_as_1_1(
        const struct vkd3d_shader_root_signature_desc1 *desc, struct vkd3d_shader_root_parameter1 *parameters)
{
    struct vkd3d_shader_descriptor_range1 *to = (void *)(parameters + desc->parameter_count);

    for (uint32_t i = 0; i < desc->parameter_count; ++i)
    {
        parameters[i] = desc->parameters[i];
        if (is_table(parameters[i].parameter_type))
        {
            struct vkd3d_shader_root_descriptor_table1 *table = &parameters[i].u.descriptor_table;
            const uint32_t count = table->descriptor_range_count;

            table->descriptor_ranges = count ? memcpy(to, table->descriptor_ranges, count * sizeof(*to)) : NULL;
            to += count;
        }
    }
}

/* "out" starts cleared, and can be freed wherever this fails. */
static void export_desc(struct shader_context *context, const struct vkd3d_shader_root_signature_desc1 *desc,
        enum vkd3d_shader_root_signature_version version, struct vkd3d_shader_versioned_root_signature_desc *out)
{
    void *parameters = desc->parameter_count ? allocate_parameters(context, desc) : NULL;
    const struct vkd3d_shader_static_sampler_desc **samplers;

    out->version = version;
    if (version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0)
    {
        out->u.v_1_0 = (struct vkd3d_shader_root_signature_desc){
                desc->parameter_count, parameters, desc->static_sampler_count, NULL, desc->flags};
        samplers = &out->u.v_1_0.static_samplers;
        if (parameters)
            copy_parameters_as_1_0(desc, parameters);
    }
    else
    {
        out->u.v_1_1 = (struct vkd3d_shader_root_signature_desc1){
                desc->parameter_count, parameters, desc->static_sampler_count, NULL, desc->flags};
        samplers = &out->u.v_1_1.static_samplers;
        if (parameters)
            copy_parameters_as_1_1(desc, parameters);
    }
    *samplers = export_array(context, desc->static_samplers, desc->static_sampler_count, sizeof(**samplers));
}

void vkd3d_shader_free_root_signature(struct vkd3d_shader_versioned_root_signature_desc *root_signature)
{
    if (root_signature->version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0)
    {
        free((void *)root_signature->u.v_1_0.parameters);
        free((void *)root_signature->u.v_1_0.static_samplers);
    }
    else if (root_signature->version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1)
    {
        free((void *)root_signature->u.v_1_1.parameters);
        free((void *)root_signature->u.v_1_1.static_samplers);
    }
    memset(root_signature, 0, sizeof(*root_signature));
}

static int call_for_desc(void (*work)(struct shader_context *context, void *data), struct root_signature_call *call,
        struct vkd3d_shader_versioned_root_signature_desc *out, char **messages)
{
    const int result = call_in_context(work, call, messages);

    if (result < 0)
        vkd3d_shader_free_root_signature(&call->desc_out);
    *out = call->desc_out;
    return result;
}

static void parse(struct shader_context *context, void *data)
{
    struct root_signature_call *call = data;
    struct root_signature signature;
    const struct vkd3d_shader_code *section;
    struct dxbc_container container;

    dxbc_parse(context, call->code, 0, &container);
    if (!(section = dxbc_find_section(&container, DXBC_TAG_RTS0)))
        fail_root_signature(context, ROOT_SIGNATURE_ERROR_MISSING, "The container has no root signature.");
    signature = root_signature_read(context, section, NEWEST_VERSION);
    export_desc(context, &signature.desc, signature.version, &call->desc_out);
}

int vkd3d_shader_parse_root_signature(const struct vkd3d_shader_code *dxbc,
        struct vkd3d_shader_versioned_root_signature_desc *root_signature, char **messages)
{
    return call_for_desc(parse, &(struct root_signature_call){.code = dxbc}, root_signature, messages);
}

static void convert(struct shader_context *context, void *data)
{
    struct root_signature_call *call = data;
    const struct vkd3d_shader_root_signature_desc1 desc = import_desc(context, call->desc);

    root_signature_check_version(context, call->wanted_version, NEWEST_VERSION);
    if (call->wanted_version == call->desc->version)
        fail_root_signature(context, ROOT_SIGNATURE_ERROR_BAD_VERSION, "The root signature already has version %#x.",
                call->wanted_version);
    export_desc(context, &desc, call->wanted_version, &call->desc_out);
}

int vkd3d_shader_convert_root_signature(struct vkd3d_shader_versioned_root_signature_desc *dst,
        enum vkd3d_shader_root_signature_version version, const struct vkd3d_shader_versioned_root_signature_desc *src)
{
    return call_for_desc(convert, &(struct root_signature_call){.desc = src, .wanted_version = version}, dst, NULL);
}

static void serialise(struct shader_context *context, void *data)
{
    struct root_signature_call *call = data;
    const struct vkd3d_shader_root_signature_desc1 desc = import_desc(context, call->desc);
    const struct vkd3d_shader_dxbc_section_desc section = {DXBC_TAG_RTS0,
            root_signature_write(context, &(struct root_signature){.version = call->desc->version, .desc = desc})};

    call->code_out = export_code(context, dxbc_serialise(context, &section, 1));
}

int vkd3d_shader_serialize_root_signature(const struct vkd3d_shader_versioned_root_signature_desc *root_signature,
        struct vkd3d_shader_code *dxbc, char **messages)
{
    struct root_signature_call call = {.desc = root_signature};
    const int result = call_in_context(serialise, &call, messages);

    *dxbc = call.code_out;
    return result;
}
