#include "api/vkd3d/scan.h"
#include "api/vkd3d/call.h"
#include "api/vkd3d/float_rules.h"
#include "api/vkd3d/signature.h"
#include "base/request.h"
#include "dxbc/signature.h"
#include "vkd3d_shader_ext.h"
#include "vsir/usage.h"

#include <stdlib.h>

static enum vkd3d_shader_resource_type resource_type(const struct vsir_resource *resource)
{
    static const uint8_t types[VSIR_RESOURCE_KIND_COUNT] = {
            [VSIR_RESOURCE_TEXTURE_1D] = VKD3D_SHADER_RESOURCE_TEXTURE_1D,
            [VSIR_RESOURCE_TEXTURE_2D] = VKD3D_SHADER_RESOURCE_TEXTURE_2D,
            [VSIR_RESOURCE_TEXTURE_2DMS] = VKD3D_SHADER_RESOURCE_TEXTURE_2DMS,
            [VSIR_RESOURCE_TEXTURE_3D] = VKD3D_SHADER_RESOURCE_TEXTURE_3D,
            [VSIR_RESOURCE_TEXTURE_CUBE] = VKD3D_SHADER_RESOURCE_TEXTURE_CUBE,
            [VSIR_RESOURCE_TEXTURE_1D_ARRAY] = VKD3D_SHADER_RESOURCE_TEXTURE_1DARRAY,
            [VSIR_RESOURCE_TEXTURE_2D_ARRAY] = VKD3D_SHADER_RESOURCE_TEXTURE_2DARRAY,
            [VSIR_RESOURCE_TEXTURE_2DMS_ARRAY] = VKD3D_SHADER_RESOURCE_TEXTURE_2DMSARRAY,
            [VSIR_RESOURCE_TEXTURE_CUBE_ARRAY] = VKD3D_SHADER_RESOURCE_TEXTURE_CUBEARRAY,
            [VSIR_RESOURCE_TYPED_BUFFER] = VKD3D_SHADER_RESOURCE_BUFFER,
            [VSIR_RESOURCE_RAW_BUFFER] = VKD3D_SHADER_RESOURCE_BUFFER,
            [VSIR_RESOURCE_STRUCTURED_BUFFER] = VKD3D_SHADER_RESOURCE_BUFFER,
            [VSIR_RESOURCE_CONSTANT_BUFFER] = VKD3D_SHADER_RESOURCE_BUFFER,
    };

    return types[resource->kind];
}

static enum vkd3d_shader_resource_data_type resource_data_type(
        const struct vsir_resource *resource, unsigned int api_version)
{
    static const uint8_t types[] = {
            [VSIR_DATA_FLOAT] = VKD3D_SHADER_RESOURCE_DATA_FLOAT,
            [VSIR_DATA_UINT] = VKD3D_SHADER_RESOURCE_DATA_UINT,
            [VSIR_DATA_INT] = VKD3D_SHADER_RESOURCE_DATA_INT,
            [VSIR_DATA_UNORM] = VKD3D_SHADER_RESOURCE_DATA_UNORM,
            [VSIR_DATA_SNORM] = VKD3D_SHADER_RESOURCE_DATA_SNORM,
            [VSIR_DATA_UINT64] = VKD3D_SHADER_RESOURCE_DATA_UINT,
            [VSIR_DATA_INT64] = VKD3D_SHADER_RESOURCE_DATA_INT,
    };

    if (resource->kind == VSIR_RESOURCE_SAMPLER && api_version >= VKD3D_SHADER_API_VERSION_1_16)
        return VKD3D_SHADER_RESOURCE_DATA_NONE;
    return resource->kind <= VSIR_RESOURCE_TYPED_BUFFER ? types[resource->data_type] : VKD3D_SHADER_RESOURCE_DATA_UINT;
}

static unsigned int descriptor_flags(const struct vsir_resource *resource)
{
    unsigned int flags = 0;

    if (resource->kind == VSIR_RESOURCE_RAW_BUFFER)
        flags |= VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_RAW_BUFFER;
    if (resource->kind == VSIR_RESOURCE_SAMPLER && resource->flags & VSIR_RESOURCE_COMPARISON)
        flags |= VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_SAMPLER_COMPARISON_MODE;
    if (resource->kind == VSIR_RESOURCE_ACCELERATION_STRUCTURE)
        flags |= VKD3D_SHADER_EXT_DESCRIPTOR_ACCELERATION_STRUCTURE;
    if (resource->descriptor_type != VKD3D_SHADER_DESCRIPTOR_TYPE_UAV)
        return flags;

    if (vsir_resource_is_raw(resource) && resource->flags & VSIR_RESOURCE_ATOMIC64)
        flags |= VKD3D_SHADER_EXT_DESCRIPTOR_NEEDS_STORAGE_BUFFER;
    if (resource->flags & VSIR_RESOURCE_COUNTER)
        flags |= VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_READ | VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_COUNTER;
    if (resource->flags & VSIR_RESOURCE_READ)
        flags |= VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_READ;
    if (resource->flags & (VSIR_RESOURCE_ATOMIC | VSIR_RESOURCE_ATOMIC64))
        flags |= VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_READ | VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_ATOMICS;
    return flags;
}

/* Works on a copy: the flags that it finds include uses that the passes may yet remove. */
static const struct vsir_resource *resources_with_usage(const struct vsir_program *program)
{
    struct vsir_program copy = *program;

    copy.resources.items = arena_grow_array(program->arena, program->resources.items, program->resources.count,
            &(uint32_t){0}, program->resources.count, sizeof(struct vsir_resource));
    vsir_find_usage(&copy);
    return copy.resources.items;
}

static void scan_descriptors(
        const struct vsir_program *program, unsigned int api_version, struct vkd3d_shader_scan_descriptor_info *out)
{
    struct vkd3d_shader_descriptor_info *descriptors =
            ARENA_NEW_UNCLEARED(program->arena, struct vkd3d_shader_descriptor_info, program->resources.count);
    const struct vsir_resource *resources = resources_with_usage(program);
    uint32_t count = 0;

    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &resources[i];

        if (resource->flags & VSIR_RESOURCE_HEAP)
            continue;
        descriptors[count++] = (struct vkd3d_shader_descriptor_info){
                .type = resource->descriptor_type,
                .register_space = resource->space,
                .register_index = resource->first_register,
                .resource_type = resource_type(resource),
                .resource_data_type = resource_data_type(resource, api_version),
                .flags = descriptor_flags(resource),
                .count = resource->count,
        };
    }
    out->descriptors = export_array(program->context, descriptors, count, sizeof(*descriptors));
    out->descriptor_count = count;
}

/* Returns false if the shader chooses the descriptor as it runs. */
static bool find_register(const struct vsir_program *program, vsir_id handle, unsigned int *space, unsigned int *index)
{
    const struct vsir_resource *resource = vsir_resource_of(program, handle);
    const vsir_id number = vsir_get(program, handle)->operands[0];

    if (resource->flags & VSIR_RESOURCE_HEAP || !vsir_is_constant(program, number))
        return false;
    *space = resource->space;
    *index = (unsigned int)vsir_get(program, number)->bits;
    return true;
}

/* Returns false unless the instruction uses an SRV as an image, which OpenGL can do only through a sampler. */
static bool find_pair(const struct vsir_program *program, const struct vsir_instruction *instruction,
        struct vkd3d_shader_combined_resource_sampler_info *pair)
{
    vsir_id sampler = 0;

    switch (instruction->op)
    {
        case VSIR_OP_SAMPLE:
        case VSIR_OP_GATHER:
        case VSIR_OP_QUERY_LOD:
            sampler = instruction->operands[VSIR_IMAGE_SAMPLER];
            break;
        case VSIR_OP_IMAGE_LOAD:
        case VSIR_OP_IMAGE_SIZE:
        case VSIR_OP_IMAGE_LEVELS:
        case VSIR_OP_IMAGE_SAMPLES:
        case VSIR_OP_BUFFER_LOAD:
        case VSIR_OP_BUFFER_SIZE:
            break;
        default:
            return false;
    }

    *pair = (struct vkd3d_shader_combined_resource_sampler_info){.sampler_index = VKD3D_SHADER_DUMMY_SAMPLER_INDEX};
    return vsir_resource_of(program, instruction->operands[0])->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV
            && find_register(program, instruction->operands[0], &pair->resource_space, &pair->resource_index)
            && (!sampler || find_register(program, sampler, &pair->sampler_space, &pair->sampler_index));
}

/* A pair is too wide to be a key, so each resource register gets a number first. */
static bool is_new_pair(
        struct arena *arena, struct hash_table *seen, const struct vkd3d_shader_combined_resource_sampler_info *pair)
{
    uint32_t *slot = hash_table_slot(arena, seen, 0, (uint64_t)pair->resource_space << 32 | pair->resource_index);

    if (!*slot)
        *slot = seen->count;
    slot = hash_table_slot(arena, seen, *slot, (uint64_t)pair->sampler_space << 32 | pair->sampler_index);
    if (*slot)
        return false;
    *slot = 1;
    return true;
}

static void scan_combined_samplers(
        const struct vsir_program *program, struct vkd3d_shader_scan_combined_resource_sampler_info *out)
{
    VECTOR(struct vkd3d_shader_combined_resource_sampler_info) pairs = {0};
    struct hash_table seen = {0};

    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        struct vkd3d_shader_combined_resource_sampler_info pair;

        if (find_pair(program, vsir_get(program, id), &pair) && is_new_pair(program->arena, &seen, &pair))
            *VECTOR_PUSH(program->arena, &pairs) = pair;
    }
    out->combined_samplers = export_array(program->context, pairs.items, pairs.count, sizeof(*pairs.items));
    out->combined_sampler_count = pairs.count;
}

/* DXC sorts a stored signature by register, but callers number the elements as the shader declares them. */
static void sort_as_declared(
        const struct vsir_program *program, enum vsir_signature_kind kind, struct vkd3d_shader_signature *signature)
{
    struct vkd3d_shader_signature unsorted = *signature;

    for (uint32_t i = 0; i < program->signatures[kind].count; ++i)
    {
        const struct vsir_element *declared = &program->signatures[kind].items[i];

        for (uint32_t row = 0; row < declared->rows; ++row)
        {
            struct vkd3d_shader_signature_element *stored = vkd3d_shader_find_signature_element(
                    &unsorted, declared->semantic_name, declared->semantic_index + row, declared->stream);

            if (stored)
            {
                const struct vkd3d_shader_signature_element displaced = *unsorted.elements;

                *unsorted.elements++ = *stored;
                --unsorted.element_count;
                if (stored >= unsorted.elements)
                    *stored = displaced;
            }
        }
    }
}

static struct vkd3d_shader_signature scan_signature(
        const struct dxbc_container *container, const struct vsir_program *program, enum dxbc_signature_kind kind)
{
    struct vkd3d_shader_signature signature = dxbc_read_signature(program->context, container, kind);

    if (dxbc_find_section(container, DXBC_TAG_DXIL))
    {
        sort_as_declared(program, (enum vsir_signature_kind)kind, &signature);
        /* DXC before validator 1.5 records no use of inputs, so an empty mask says nothing. */
        for (uint32_t i = 0; i < signature.element_count; ++i)
        {
            if (!signature.elements[i].used_mask)
                signature.elements[i].used_mask = signature.elements[i].mask;
        }
    }
    return export_signature(program->context, &signature);
}

void scan_stored_signatures(
        const struct scan_outputs *outputs, const struct dxbc_container *container, const struct vsir_program *program)
{
    if (!outputs->signatures)
        return;
    outputs->signatures->input = scan_signature(container, program, DXBC_SIGNATURE_INPUT);
    outputs->signatures->output = scan_signature(container, program, DXBC_SIGNATURE_OUTPUT);
    outputs->signatures->patch_constant = scan_signature(container, program, DXBC_SIGNATURE_PATCH_CONSTANT);
}

void scan_d3dbc_signatures(
        struct shader_context *context, const struct scan_outputs *outputs, const struct d3dbc_signatures *signatures)
{
    if (!outputs->signatures)
        return;
    outputs->signatures->input = export_signature(context, &signatures->input);
    outputs->signatures->output = export_signature(context, &signatures->output);
}

void scan_program(const struct scan_outputs *outputs, const struct vkd3d_shader_compile_info *info,
        const struct vsir_program *program)
{
    if (outputs->descriptors)
        scan_descriptors(program,
                compile_option(info, VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_1_2),
                outputs->descriptors);
    if (outputs->combined_samplers)
        scan_combined_samplers(program, outputs->combined_samplers);
    if (outputs->tessellation)
    {
        outputs->tessellation->output_primitive = program->properties.tessellator_output;
        outputs->tessellation->partitioning = program->properties.partitioning;
    }
    if (outputs->group_size)
    {
        outputs->group_size->x = program->properties.group_size[0];
        outputs->group_size->y = program->properties.group_size[1];
        outputs->group_size->z = program->properties.group_size[2];
    }
    if (outputs->denormal_modes)
        scan_denormal_modes(program, outputs->denormal_modes);
    if (outputs->global_flags)
        scan_global_flags(program, outputs->global_flags);
}

struct scan_outputs scan_begin(const struct vkd3d_shader_compile_info *info)
{
    /* The chain is const, but these structures in it are outputs. */
    const struct scan_outputs outputs = {
            (void *)find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO),
            (void *)find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO),
            (void *)find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_SCAN_COMBINED_RESOURCE_SAMPLER_INFO),
            (void *)find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_SCAN_HULL_SHADER_TESSELLATION_INFO),
            (void *)find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_SCAN_THREAD_GROUP_SIZE_INFO),
            (void *)find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DENORMAL_MODE_INFO),
            (void *)find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_SCAN_GLOBAL_FLAGS_INFO),
    };

    if (outputs.descriptors)
        *outputs.descriptors = (struct vkd3d_shader_scan_descriptor_info){
                .type = outputs.descriptors->type, .next = outputs.descriptors->next};
    if (outputs.signatures)
        *outputs.signatures = (struct vkd3d_shader_scan_signature_info){
                .type = outputs.signatures->type, .next = outputs.signatures->next};
    if (outputs.combined_samplers)
        *outputs.combined_samplers = (struct vkd3d_shader_scan_combined_resource_sampler_info){
                .type = outputs.combined_samplers->type, .next = outputs.combined_samplers->next};
    return outputs;
}

void scan_discard(const struct scan_outputs *outputs)
{
    if (outputs->descriptors)
        vkd3d_shader_free_scan_descriptor_info(outputs->descriptors);
    if (outputs->signatures)
        vkd3d_shader_free_scan_signature_info(outputs->signatures);
    if (outputs->combined_samplers)
        vkd3d_shader_free_scan_combined_resource_sampler_info(outputs->combined_samplers);
}

void vkd3d_shader_free_scan_descriptor_info(struct vkd3d_shader_scan_descriptor_info *scan_descriptor_info)
{
    free(scan_descriptor_info->descriptors);
    scan_descriptor_info->descriptors = NULL;
    scan_descriptor_info->descriptor_count = 0;
}

void vkd3d_shader_free_scan_signature_info(struct vkd3d_shader_scan_signature_info *info)
{
    vkd3d_shader_free_shader_signature(&info->input);
    vkd3d_shader_free_shader_signature(&info->output);
    vkd3d_shader_free_shader_signature(&info->patch_constant);
}

void vkd3d_shader_free_scan_combined_resource_sampler_info(
        struct vkd3d_shader_scan_combined_resource_sampler_info *info)
{
    free(info->combined_samplers);
    info->combined_samplers = NULL;
    info->combined_sampler_count = 0;
}
