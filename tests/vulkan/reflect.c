#include "vulkan/reflect.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

#define HEADER_WORDS 5

struct id_info
{
    /* The instruction that defines a type or a constant. */
    const uint32_t *definition;
    bool buffer_block, has_binding, has_location;
    struct vulkan_variable variable;
};

static SpvOp opcode(const uint32_t *instruction)
{
    return instruction ? (SpvOp)(instruction[0] & SpvOpCodeMask) : SpvOpNop;
}

static void decorate(struct id_info *id, const uint32_t *instruction)
{
    switch (instruction[2])
    {
        case SpvDecorationDescriptorSet:
            id->variable.set = instruction[3];
            break;
        case SpvDecorationBinding:
            id->variable.binding = instruction[3];
            id->has_binding = true;
            break;
        case SpvDecorationLocation:
            id->variable.location = instruction[3];
            id->has_location = true;
            break;
        case SpvDecorationUserSemantic:
            id->variable.semantic = (const char *)&instruction[3];
            break;
        case SpvDecorationBufferBlock:
            id->buffer_block = true;
            break;
        default:
            break;
    }
}

static void describe_image(struct vulkan_variable *variable, const uint32_t *type)
{
    const bool arrayed = type[5], storage = type[7] == 2;

    variable->type = storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    variable->multisampled = type[6];
    if (type[3] == SpvDimBuffer)
        variable->type = storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    else if (type[3] == SpvDim1D)
        variable->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    else if (type[3] == SpvDim3D)
        variable->view_type = VK_IMAGE_VIEW_TYPE_3D;
    else if (type[3] == SpvDimCube)
        variable->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    else
        variable->view_type = arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

static void describe_descriptor(
        const struct id_info *ids, const uint32_t *declaration, struct vulkan_variable *variable)
{
    const uint32_t *pointer = ids[declaration[1]].definition;

    if (!pointer)
        return;

    const uint32_t *type = ids[pointer[3]].definition;
    variable->is_descriptor = true;
    variable->count = 1;
    if (opcode(type) == SpvOpTypeArray || opcode(type) == SpvOpTypeRuntimeArray)
    {
        const uint32_t *length = opcode(type) == SpvOpTypeArray ? ids[type[3]].definition : NULL;

        variable->count = length ? length[3] : 0;
        type = ids[type[2]].definition;
    }

    if (opcode(type) == SpvOpTypeImage)
        describe_image(variable, type);
    else if (opcode(type) == SpvOpTypeSampler)
        variable->type = VK_DESCRIPTOR_TYPE_SAMPLER;
    else if (opcode(type) == SpvOpTypeAccelerationStructureKHR)
        variable->type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    else if (opcode(type) != SpvOpTypeStruct)
        variable->type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    else if (declaration[3] == SpvStorageClassStorageBuffer || ids[type[1]].buffer_block)
        variable->type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    else
        variable->type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

struct vulkan_variable *vulkan_reflect(const struct vulkan_shader *shader, uint32_t *count)
{
    const uint32_t *end = shader->words + shader->size / sizeof(uint32_t), bound = shader->words[3];
    struct vulkan_variable *variables = vulkan_calloc(bound, sizeof(*variables));
    struct id_info *ids = vulkan_calloc(bound, sizeof(*ids));

    *count = 0;
    for (const uint32_t *i = shader->words + HEADER_WORDS; i < end && opcode(i) != SpvOpFunction;
            i += i[0] >> SpvWordCountShift)
    {
        const SpvOp op = opcode(i);

        if (op == SpvOpDecorate || op == SpvOpDecorateString)
            decorate(&ids[i[1]], i);
        else if ((op >= SpvOpTypeVoid && op <= SpvOpTypePointer) || op == SpvOpTypeAccelerationStructureKHR)
            ids[i[1]].definition = i;
        else if (op == SpvOpConstant)
            ids[i[2]].definition = i;

        if (op != SpvOpVariable)
            continue;
        struct id_info *id = &ids[i[2]];
        if (id->has_binding)
            describe_descriptor(ids, i, &id->variable);
        if (id->has_binding || (id->has_location && i[3] == SpvStorageClassInput))
            variables[(*count)++] = id->variable;
    }
    free(ids);
    return variables;
}
