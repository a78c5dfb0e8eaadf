/* A local root signature: where each of its parameters is in the shader record. */
#include "api/dxil-spirv/converter.h"

#define ADDRESS_WORDS 2

_Static_assert((int)DXIL_SPV_RESOURCE_CLASS_SRV == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV
                && (int)DXIL_SPV_RESOURCE_CLASS_UAV == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV
                && (int)DXIL_SPV_RESOURCE_CLASS_CBV == VKD3D_SHADER_DESCRIPTOR_TYPE_CBV
                && (int)DXIL_SPV_RESOURCE_CLASS_SAMPLER == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER,
        "both have DXIL's numbers");

struct addition
{
    struct local_signature *local;
    struct local_parameter parameter;
};

static void reserve_address(struct local_signature *local)
{
    local->word_count += local->word_count % ADDRESS_WORDS + ADDRESS_WORDS;
}

static void add_parameter(struct shader_context *context, void *data)
{
    struct addition *addition = data;
    struct local_signature *local = addition->local;
    struct local_parameter *parameter = &addition->parameter;

    if (local->is_in_table && parameter->kind != LOCAL_RANGE)
        fail_argument(context, DXIL_SPIRV_ERROR_BAD_ARGUMENT, "A local root table can hold only ranges.");
    if ((uint64_t)local->word_count + (parameter->kind == LOCAL_CONSTANTS ? parameter->count : 0) > MAX_BLOCK_WORDS)
        fail_argument(context, DXIL_SPIRV_ERROR_BAD_ARGUMENT, "The shader record has over %u words.", MAX_BLOCK_WORDS);

    if (parameter->kind == LOCAL_CONSTANTS)
    {
        parameter->word = local->word_count;
        local->word_count += parameter->count;
    }
    else
    {
        if (!local->is_in_table)
            reserve_address(local);
        parameter->word = local->word_count - ADDRESS_WORDS;
    }
    *VECTOR_PUSH(&context->arena, &local->parameters) = *parameter;
}

static void add(dxil_spv_converter c, struct local_parameter parameter)
{
    converter_call(c, add_parameter, &(struct addition){&c->local, parameter});
}

void dxil_spv_converter_add_local_root_constants(
        dxil_spv_converter c, unsigned space, unsigned first_register, unsigned words)
{
    add(c, (struct local_parameter){LOCAL_CONSTANTS, DXIL_SPV_RESOURCE_CLASS_CBV, space, first_register, words, 0, 0});
}

void dxil_spv_converter_add_local_root_descriptor(
        dxil_spv_converter c, dxil_spv_resource_class type, unsigned space, unsigned first_register)
{
    add(c, (struct local_parameter){LOCAL_ADDRESS, type, space, first_register, 1, 0, 0});
}

void dxil_spv_converter_add_local_root_descriptor_table(dxil_spv_converter c, dxil_spv_resource_class type,
        unsigned space, unsigned first_register, unsigned count, unsigned heap_offset)
{
    add(c, (struct local_parameter){LOCAL_RANGE, type, space, first_register, count, 0, heap_offset});
}

static dxil_spv_result set_in_table(dxil_spv_converter c, bool is_in_table)
{
    if (c->local.is_in_table == is_in_table)
    {
        caller_log(DXIL_SPV_LOG_LEVEL_ERROR, "A local root table must be begun and ended once each.");
        return DXIL_SPV_ERROR_INVALID_ARGUMENT;
    }
    c->local.is_in_table = is_in_table;
    if (is_in_table)
        reserve_address(&c->local);
    return DXIL_SPV_SUCCESS;
}

dxil_spv_result dxil_spv_converter_begin_local_root_descriptor_table(dxil_spv_converter c)
{
    return set_in_table(c, true);
}

dxil_spv_result dxil_spv_converter_end_local_root_descriptor_table(dxil_spv_converter c)
{
    return set_in_table(c, false);
}

/* A shader's unbounded range takes whatever is left of the parameter's. */
static bool covers(const struct local_parameter *parameter, const struct vsir_resource *resource)
{
    const uint32_t place = resource->first_register - parameter->first_register;
    const uint32_t count = parameter->kind == LOCAL_RANGE ? parameter->count : 1;

    if (parameter->type != resource->descriptor_type || parameter->space != resource->space
            || resource->first_register < parameter->first_register)
        return false;
    if (count == VSIR_UNBOUNDED)
        return true;
    return place < count && (resource->count == VSIR_UNBOUNDED || resource->count <= count - place);
}

const struct local_parameter *find_local_parameter(
        const struct local_signature *local, const struct vsir_resource *resource)
{
    for (uint32_t i = 0; !(resource->flags & VSIR_RESOURCE_HEAP) && i < local->parameters.count; ++i)
    {
        if (covers(&local->parameters.items[i], resource))
            return &local->parameters.items[i];
    }
    return NULL;
}
