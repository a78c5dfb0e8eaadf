#include "vsir/usage.h"

static uint16_t usage_of(const struct vsir_instruction *instruction)
{
    switch (instruction->op)
    {
        case VSIR_OP_RAW_LOAD:
        case VSIR_OP_IMAGE_LOAD:
            return VSIR_RESOURCE_READ | (instruction->flags & VSIR_FLAG_SPARSE ? VSIR_RESOURCE_SPARSE : 0);
        case VSIR_OP_RAW_STORE:
        case VSIR_OP_IMAGE_STORE:
            return VSIR_RESOURCE_WRITTEN;
        case VSIR_OP_UAV_ATOMIC:
            return VSIR_RESOURCE_READ | VSIR_RESOURCE_WRITTEN | VSIR_RESOURCE_ATOMIC
                    | (instruction->type == VSIR_U64 ? VSIR_RESOURCE_ATOMIC64 : 0);
        case VSIR_OP_COUNTER_ADD:
            return VSIR_RESOURCE_COUNTER;
        default:
            return 0;
    }
}

/* In Direct3D a fence makes any UAV's writes visible within the group; in Vulkan, only a coherent one's. */
static void make_fenced_uavs_coherent(struct vsir_program *program)
{
    bool any_read = false;

    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &program->resources.items[i];

        any_read |=
                resource->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV && (resource->flags & VSIR_RESOURCE_READ);
    }
    for (uint32_t i = 0; any_read && i < program->resources.count; ++i)
    {
        if (program->resources.items[i].descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV)
            program->resources.items[i].flags |= VSIR_RESOURCE_COHERENT;
    }
}

void vsir_find_usage(struct vsir_program *program)
{
    const struct vsir_instruction *instruction = program->instructions.items;
    bool has_uav_fence = false;

    for (const struct vsir_instruction *end = instruction + program->instructions.count; instruction < end;
            ++instruction)
    {
        uint16_t usage;

        if (instruction->op < VSIR_OP_BARRIER)
            continue;
        if (instruction->op == VSIR_OP_HANDLE)
            program->resources.items[instruction->literal].flags |= VSIR_RESOURCE_USED;
        else if (instruction->op == VSIR_OP_BARRIER)
            has_uav_fence |= !!(instruction->literal & (VSIR_BARRIER_UAV_DEVICE | VSIR_BARRIER_UAV_GROUP));
        else if ((usage = usage_of(instruction)))
            vsir_resource_of(program, instruction->operands[0])->flags |= usage;
    }
    if (has_uav_fence)
        make_fenced_uavs_coherent(program);
}
