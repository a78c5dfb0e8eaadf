/* Values that the caller supplies: as immediates, specialisation constants or fields of a uniform buffer. */
#include "spirv/writer.h"

#define PARAMETER_LIMIT (VKD3D_SHADER_PARAMETER_NAME_FOG_SOURCE + 1)

struct spirv_parameters
{
    /* A constant, or the variable to load from. */
    uint32_t ids[PARAMETER_LIMIT];
    uint32_t next_specialisation_id;
};

static uint32_t parameter_count(const struct spirv_target *target)
{
    return target->parameters ? target->parameters->parameter_count : target->spirv->parameter_count;
}

/* The newer structure replaces the older one's list. */
static struct vkd3d_shader_parameter1 parameter_at(const struct spirv_target *target, uint32_t index)
{
    const struct vkd3d_shader_parameter *old;
    struct vkd3d_shader_parameter1 parameter;

    if (target->parameters)
        return target->parameters->parameters[index];
    old = &target->spirv->parameters[index];
    parameter = (struct vkd3d_shader_parameter1){.name = old->name, .type = old->type, .data_type = old->data_type};
    memcpy(&parameter.u, &old->u, sizeof(old->u));
    return parameter;
}

bool spirv_find_parameter(
        const struct spirv_writer *w, enum vkd3d_shader_parameter_name name, struct vkd3d_shader_parameter1 *parameter)
{
    for (uint32_t i = 0; i < parameter_count(&w->m.target); ++i)
    {
        *parameter = parameter_at(&w->m.target, i);
        if (parameter->name == name)
            return true;
    }
    return false;
}

static void check_data_type(struct spirv_writer *w, const struct vkd3d_shader_parameter1 *parameter, vsir_type type)
{
    enum vkd3d_shader_parameter_data_type wanted = VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32_VEC4;

    if (vsir_type_components(type) == 1)
        wanted = type == VSIR_U32 ? VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32 : VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32;
    if (parameter->data_type != wanted)
        context_fail(w->m.context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_PARAMETER,
                "Parameter %u has data type %u, but must have %u.", parameter->name, parameter->data_type, wanted);
}

uint32_t spirv_immediate_parameter(struct spirv_writer *w, enum vkd3d_shader_parameter_name name, uint32_t fallback)
{
    struct vkd3d_shader_parameter1 parameter;

    if (!spirv_find_parameter(w, name, &parameter))
        return fallback;
    if (parameter.type != VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT)
        fail_unsupported(w->m.context, SPIRV_ERROR_BAD_PARAMETER, "Parameter %u must be an immediate constant.", name);
    check_data_type(w, &parameter, VSIR_U32);
    return parameter.u.immediate_constant.u.u32;
}

static struct spirv_parameters *create_state(struct spirv_writer *w)
{
    struct spirv_parameters *state = ARENA_NEW(w->m.arena, struct spirv_parameters, 1);

    for (uint32_t i = 0; i < parameter_count(&w->m.target); ++i)
    {
        const struct vkd3d_shader_parameter1 parameter = parameter_at(&w->m.target, i);
        const uint32_t width = parameter.data_type == VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32_VEC4 ? 4 : 1;

        if (parameter.type == VKD3D_SHADER_PARAMETER_TYPE_SPECIALIZATION_CONSTANT)
            state->next_specialisation_id =
                    max_u32(state->next_specialisation_id, parameter.u.specialization_constant.id + width);
    }
    return state;
}

static uint32_t specialisation_constant(struct spirv_module *m, vsir_type type, uint32_t first_id, uint32_t bits)
{
    const uint32_t scalar = spirv_type(m, vsir_type_scalar(type)), whole = spirv_type(m, type);
    uint32_t parts[4] = {0}, id;

    for (uint32_t i = 0; i < vsir_type_components(type); ++i)
    {
        parts[i] = spirv_new_id(m);
        spirv_append(m, &m->globals, SpvOpSpecConstant, WORDS(scalar, parts[i], bits));
        spirv_decorate(m, WORDS(parts[i], SpvDecorationSpecId, first_id + i));
    }
    if (whole == scalar)
        return parts[0];
    id = spirv_new_id(m);
    spirv_append(m, &m->globals, SpvOpSpecConstantComposite, WORDS(whole, id, parts[0], parts[1], parts[2], parts[3]));
    return id;
}

static uint32_t immediate_constant(struct spirv_module *m, vsir_type type, const void *words)
{
    uint32_t parts[4] = {0};

    for (size_t i = 0; i < vsir_type_components(type); ++i)
        parts[i] = spirv_constant(m, vsir_type_scalar(type), read_u32((const char *)words + i * 4));
    return vsir_type_components(type) == 1 ? parts[0] : spirv_composite_constant(m, spirv_type(m, type), parts, 4);
}

static uint32_t buffer_variable(struct spirv_module *m, vsir_type type, const struct vkd3d_shader_parameter_buffer *at)
{
    const uint32_t block = spirv_new_type(m, SpvOpTypeStruct, WORDS(spirv_type(m, type)));
    const uint32_t variable = spirv_variable(m, SpvStorageClassUniform, block, 0);

    if (at->offset % (4 * vsir_type_components(type)))
        context_fail(m->context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_PARAMETER,
                "A parameter's buffer offset, %" PRIu32 ", is not a multiple of its size.", at->offset);
    spirv_decorate(m, WORDS(block, SpvDecorationBlock));
    spirv_append(m, &m->decorations, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationOffset, at->offset));
    spirv_decorate(m, WORDS(variable, SpvDecorationDescriptorSet, at->set));
    spirv_decorate(m, WORDS(variable, SpvDecorationBinding, at->binding));
    return variable;
}

uint32_t spirv_load_parameter(
        struct spirv_writer *w, enum vkd3d_shader_parameter_name name, vsir_type type, uint32_t fallback)
{
    struct vkd3d_shader_parameter1 parameter;
    struct spirv_module *m = &w->m;
    uint32_t *id, type_id;

    if (!w->parameters)
        w->parameters = create_state(w);
    id = &w->parameters->ids[name];

    if (!spirv_find_parameter(w, name, &parameter))
    {
        if (*id)
            return *id;
        *id = specialisation_constant(m, type, w->parameters->next_specialisation_id, fallback);
        w->parameters->next_specialisation_id += vsir_type_components(type);
        return *id;
    }

    check_data_type(w, &parameter, type);
    switch (parameter.type)
    {
        case VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT:
            return immediate_constant(m, type, &parameter.u.immediate_constant.u);
        case VKD3D_SHADER_PARAMETER_TYPE_SPECIALIZATION_CONSTANT:
            if (!*id)
                *id = specialisation_constant(m, type, parameter.u.specialization_constant.id, fallback);
            return *id;
        case VKD3D_SHADER_PARAMETER_TYPE_BUFFER:
            if (!*id)
                *id = buffer_variable(m, type, &parameter.u.buffer);
            type_id = spirv_type(m, type);
            return spirv_op(m, SpvOpLoad, type,
                    WORDS(spirv_access(m, SpvStorageClassUniform, type_id, WORDS(*id, spirv_u32(m, 0)))));
        default:
            context_fail(m->context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_PARAMETER,
                    "Parameter %u has the unknown type %u.", name, parameter.type);
    }
}
