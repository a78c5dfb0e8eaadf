#include "api/vkd3d/shader_record.h"
#include "dxbc/root_signature.h"
#include "target/target.h"

#define ADDRESS_WORDS 2
/* Direct3D's limit on a record, less the shader's identifier. */
#define MAX_WORDS ((4096 - 32) / 4)
#define AFTER_PREVIOUS_RANGE UINT32_MAX

const struct shader_record *read_shader_record(const struct vsir_program *program, struct layout *layout)
{
    struct shader_record *record;
    uint64_t size = 0;

    if (!program->local_root_signature.size)
        return NULL;
    record = ARENA_NEW(program->arena, struct shader_record, 1);
    record->signature =
            root_signature_read(program->context, &program->local_root_signature, ROOT_SIGNATURE_VERSION_1_2).desc;
    record->words = ARENA_NEW(program->arena, uint32_t, record->signature.parameter_count);
    for (uint32_t i = 0; i < record->signature.parameter_count; ++i)
    {
        const struct vkd3d_shader_root_parameter1 *parameter = &record->signature.parameters[i];
        const bool is_constants = parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;

        if (!is_constants)
            size += size % ADDRESS_WORDS;
        record->words[i] = (uint32_t)size;
        size += is_constants ? parameter->u.constants.value_count : ADDRESS_WORDS;
        if (size > MAX_WORDS)
            fail_invalid(
                    program->context, TARGET_ERROR_LIMIT, "The local root signature has over %u words.", MAX_WORDS);
    }
    record->block = layout_add(layout, program->arena,
            (struct binding){.descriptor = VSIR_DESCRIPTOR_SHADER_RECORD, .word_count = (uint32_t)size});
    return record;
}

static bool starts_within(const struct vsir_resource *resource, enum vkd3d_shader_descriptor_type type, uint32_t space,
        uint32_t first, uint32_t count)
{
    return resource->descriptor_type == type && resource->space == space && resource->first_register >= first
            && resource->first_register - first < count;
}

static bool place_in_constants(const struct vkd3d_shader_root_constants *constants,
        const struct vsir_resource *resource, struct binding *binding)
{
    binding->place = BINDING_WORDS;
    binding->word_count = constants->value_count;
    return starts_within(
            resource, VKD3D_SHADER_DESCRIPTOR_TYPE_CBV, constants->register_space, constants->shader_register, 1);
}

static bool place_at_address(const struct vkd3d_shader_root_parameter1 *parameter, const struct vsir_resource *resource,
        struct binding *binding)
{
    static const uint8_t types[] = {[VKD3D_SHADER_ROOT_PARAMETER_TYPE_CBV] = VKD3D_SHADER_DESCRIPTOR_TYPE_CBV,
            [VKD3D_SHADER_ROOT_PARAMETER_TYPE_SRV] = VKD3D_SHADER_DESCRIPTOR_TYPE_SRV,
            [VKD3D_SHADER_ROOT_PARAMETER_TYPE_UAV] = VKD3D_SHADER_DESCRIPTOR_TYPE_UAV};
    const struct vkd3d_shader_root_descriptor1 *descriptor = &parameter->u.descriptor;

    binding->place = BINDING_ADDRESS;
    return starts_within(
            resource, types[parameter->parameter_type], descriptor->register_space, descriptor->shader_register, 1);
}

static bool place_in_table(const struct vkd3d_shader_root_descriptor_table1 *table,
        const struct vsir_resource *resource, struct binding *binding)
{
    uint32_t offset = 0;

    for (uint32_t i = 0; i < table->descriptor_range_count; ++i)
    {
        const struct vkd3d_shader_descriptor_range1 *range = &table->descriptor_ranges[i];

        if (range->descriptor_table_offset != AFTER_PREVIOUS_RANGE)
            offset = range->descriptor_table_offset;
        binding->index_offset = offset - range->base_shader_register;
        binding->is_non_uniform = true;
        if (starts_within(resource, range->range_type, range->register_space, range->base_shader_register,
                    range->descriptor_count))
            return true;
        offset += range->descriptor_count;
    }
    return false;
}

static bool place_in_parameter(const struct vkd3d_shader_root_parameter1 *parameter,
        const struct vsir_resource *resource, struct binding *binding)
{
    if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
        return place_in_constants(&parameter->u.constants, resource, binding);
    if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
        return place_in_table(&parameter->u.descriptor_table, resource, binding);
    return place_at_address(parameter, resource, binding);
}

static void check_root_argument(const struct vsir_program *program, const struct vsir_resource *resource)
{
    const bool has_address = vsir_resource_is_raw(resource) || resource->kind == VSIR_RESOURCE_CONSTANT_BUFFER
            || resource->kind == VSIR_RESOURCE_ACCELERATION_STRUCTURE;

    if (!has_address || resource->count != 1 || (resource->flags & VSIR_RESOURCE_COUNTER))
        fail_invalid(program->context, TARGET_ERROR_BAD_BINDING,
                "%c%" PRIu32 " in space %" PRIu32 " is typed, an array or counted, so the local root signature must "
                "have it in a table.",
                "tubs"[resource->descriptor_type], resource -> first_register, resource -> space);
}

static void warn_of_static_sampler(
        const struct shader_record *record, const struct vsir_program *program, const struct vsir_resource *resource)
{
    for (uint32_t i = 0; i < record->signature.static_sampler_count; ++i)
    {
        const struct vkd3d_shader_static_sampler_desc *sampler = &record->signature.static_samplers[i];

        if (starts_within(resource, VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER, sampler->register_space,
                    sampler->shader_register, 1))
            context_warn(program->context, TARGET_ERROR_BAD_BINDING,
                    "s%" PRIu32 " in space %" PRIu32 " is a static sampler of a local root signature. It is bound by "
                    "its register, so give it a binding that only this signature's shaders use.",
                    resource->first_register, resource->space);
    }
}

bool place_in_shader_record(const struct shader_record *record, const struct vsir_program *program,
        const struct vsir_resource *resource, struct binding *binding)
{
    if (resource->flags & VSIR_RESOURCE_HEAP)
        return false;
    for (uint32_t i = 0; i < record->signature.parameter_count; ++i)
    {
        *binding = (struct binding){.block = record->block, .word = record->words[i]};
        if (!place_in_parameter(&record->signature.parameters[i], resource, binding))
            continue;
        if (binding->place != BINDING_DESCRIPTOR)
            check_root_argument(program, resource);
        return true;
    }
    warn_of_static_sampler(record, program, resource);
    return false;
}
