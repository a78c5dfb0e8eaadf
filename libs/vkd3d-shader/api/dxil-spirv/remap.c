#include "api/dxil-spirv/remap.h"

#define RAW_ALIGNMENT 16

_Static_assert((int)VSIR_RESOURCE_TEXTURE_CUBE_ARRAY == DXIL_SPV_RESOURCE_KIND_TEXTURE_CUBE_ARRAY
                && (int)VSIR_RESOURCE_ACCELERATION_STRUCTURE == DXIL_SPV_RESOURCE_KIND_RT_ACCELERATION_STRUCTURE,
        "both have DXIL's numbers");

uint32_t view_alignment(const struct vsir_resource *resource)
{
    if (resource->kind == VSIR_RESOURCE_STRUCTURED_BUFFER)
        return resource->size & -resource->size;
    return resource->kind == VSIR_RESOURCE_RAW_BUFFER ? RAW_ALIGNMENT : 0;
}

void fail_resource(const struct description *d, const struct vsir_resource *resource, const char *fault)
{
    const char *kind = vsir_resource_kind_name(resource->kind);

    if (resource->flags & VSIR_RESOURCE_HEAP)
        fail_argument(d->program->context, DXIL_SPIRV_ERROR_REFUSED, "A %s from the descriptor heap %s.", kind, fault);
    fail_argument(d->program->context, DXIL_SPIRV_ERROR_REFUSED, "The %s %c%" PRIu32 " in space %" PRIu32 " %s.", kind,
            "tubs"[resource->descriptor_type], resource -> first_register, resource -> space, fault);
}

static dxil_spv_resource_kind caller_kind(const struct vsir_resource *resource)
{
    if (!(resource->flags & VSIR_RESOURCE_FEEDBACK))
        return resource->kind;
    return vsir_resource_shapes[resource->kind].arrayed ? DXIL_SPV_RESOURCE_KIND_FEEDBACK_TEXTURE_2D_ARRAY
                                                        : DXIL_SPV_RESOURCE_KIND_FEEDBACK_TEXTURE_2D;
}

static dxil_spv_d3d_binding question_for(
        const struct description *d, const struct vsir_resource *resource, uint32_t number)
{
    const bool is_heap = resource->flags & VSIR_RESOURCE_HEAP;

    return (dxil_spv_d3d_binding){.stage = caller_stage(d->program->stage),
            .kind = caller_kind(resource),
            .resource_index = is_heap ? UINT32_MAX : number,
            .register_space = is_heap ? UINT32_MAX : resource->space,
            .register_index = is_heap ? UINT32_MAX : resource->first_register,
            .range_size = resource->count,
            .alignment = view_alignment(resource)};
}

/* A counter takes the set after its UAV's. */
static struct answer default_answer(const struct vsir_resource *resource)
{
    struct answer answer = {.view = {.set = resource->space, .binding = resource->first_register}};

    if (resource->flags & VSIR_RESOURCE_HEAP)
    {
        answer.view.bindless.use_heap = true;
        answer.view.root_constant_index = UINT32_MAX;
    }
    answer.counter = answer.view;
    answer.counter.set = resource->space + 1;
    answer.counter.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_TEXEL_BUFFER;
    return answer;
}

static bool ask_srv(const struct remappers *remappers, dxil_spv_d3d_binding question, struct answer *answer)
{
    dxil_spv_srv_vulkan_binding srv = {0};
    const bool has_answer = remappers->srv.ask(remappers->srv.user, &question, &srv);

    *answer = (struct answer){.view = srv.buffer_binding, .offsets = srv.offset_binding};
    return has_answer;
}

static bool ask_uav(const struct remappers *remappers, dxil_spv_uav_d3d_binding question, struct answer *answer)
{
    dxil_spv_uav_vulkan_binding uav = {0};
    const bool has_answer = remappers->uav.ask(remappers->uav.user, &question, &uav);

    *answer =
            (struct answer){.view = uav.buffer_binding, .counter = uav.counter_binding, .offsets = uav.offset_binding};
    return has_answer;
}

static bool ask_cbv(const struct remappers *remappers, dxil_spv_d3d_binding question, struct answer *answer)
{
    dxil_spv_cbv_vulkan_binding cbv = {0};
    const bool has_answer = remappers->cbv.ask(remappers->cbv.user, &question, &cbv);

    if (cbv.push_constant)
        *answer = (struct answer){.is_root_words = true, .word = cbv.vulkan.push_constant.offset_in_words};
    else
        *answer = (struct answer){.view = cbv.vulkan.uniform_binding};
    return has_answer;
}

static bool ask_sampler(const struct remappers *remappers, dxil_spv_d3d_binding question, struct answer *answer)
{
    *answer = (struct answer){0};
    return remappers->sampler.ask(remappers->sampler.user, &question, &answer->view);
}

static bool ask(
        const struct description *d, const struct vsir_resource *resource, uint32_t number, struct answer *answer)
{
    const dxil_spv_d3d_binding question = question_for(d, resource, number);
    const bool has_counter = resource->flags & VSIR_RESOURCE_COUNTER;
    const struct remappers *remappers = &d->converter->remappers;

    *answer = default_answer(resource);
    switch (resource->descriptor_type)
    {
        case VKD3D_SHADER_DESCRIPTOR_TYPE_SRV:
            return !remappers->srv.ask || ask_srv(remappers, question, answer);
        case VKD3D_SHADER_DESCRIPTOR_TYPE_UAV:
            return !remappers->uav.ask || ask_uav(remappers, (dxil_spv_uav_d3d_binding){question, has_counter}, answer);
        case VKD3D_SHADER_DESCRIPTOR_TYPE_CBV:
            return !remappers->cbv.ask || ask_cbv(remappers, question, answer);
        default:
            return !remappers->sampler.ask || ask_sampler(remappers, question, answer);
    }
}

struct answer ask_remapper(const struct description *d, struct vsir_resource *resource, uint32_t number)
{
    struct answer answer;

    if (ask(d, resource, number, &answer))
        return answer;
    if (resource->count == VSIR_UNBOUNDED && !(resource->flags & VSIR_RESOURCE_HEAP))
    {
        resource->count = 1;
        if (ask(d, resource, number, &answer))
            return answer;
    }
    fail_resource(d, resource, "was refused by the remapper; the root signature may lack it");
}

bool ask_for_address_table(const struct description *d, dxil_spv_vulkan_binding *table)
{
    const struct vsir_resource scenes = {.descriptor_type = VKD3D_SHADER_DESCRIPTOR_TYPE_SRV,
            .kind = VSIR_RESOURCE_ACCELERATION_STRUCTURE,
            .flags = VSIR_RESOURCE_HEAP,
            .count = VSIR_UNBOUNDED};
    struct answer answer;
    const bool has_answer = ask(d, &scenes, 0, &answer);

    *table = answer.view;
    return has_answer && table->bindless.use_heap && table->descriptor_type == DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
}
