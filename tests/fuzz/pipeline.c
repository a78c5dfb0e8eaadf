#include "pipeline.h"
#include "vkd3d-common/common.h"

#define TABLE_COUNT 4
#define PUSH_CONSTANT_SIZE 64
#define MAX_SINGLE_BINDINGS 4

struct pipeline
{
    struct arena *arena;
    struct random *random;
    const void *chain;
};

struct chained
{
    enum vkd3d_shader_structure_type type;
    const void *next;
};

#define CHAIN(p, tag, type) ((struct vkd3d_shader_##tag *)chain(p, sizeof(struct vkd3d_shader_##tag), type))

static void *chain(struct pipeline *p, size_t size, enum vkd3d_shader_structure_type type)
{
    void *structure = ARENA_NEW(p->arena, char, size);

    p->chain = memcpy(structure, &(struct chained){type, p->chain}, sizeof(struct chained));
    return structure;
}

static bool one_in(struct pipeline *p, uint32_t odds)
{
    return !random_below(p->random, odds);
}

/* Nearly always one that any stage can see. */
static enum vkd3d_shader_visibility pick_visibility(struct pipeline *p)
{
    return one_in(p, 40) ? random_below(p->random, 8) : VKD3D_SHADER_VISIBILITY_ALL;
}

static void add_offsets(struct pipeline *p, uint32_t count, uint32_t push_constant_size)
{
    struct vkd3d_shader_descriptor_offset_info *info =
            CHAIN(p, descriptor_offset_info, VKD3D_SHADER_STRUCTURE_TYPE_DESCRIPTOR_OFFSET_INFO);
    struct vkd3d_shader_descriptor_offset *offsets = ARENA_NEW(p->arena, struct vkd3d_shader_descriptor_offset, count);

    for (uint32_t i = 0; i < count; ++i)
    {
        offsets[i].static_offset = random_below(p->random, 3);
        offsets[i].dynamic_offset_index = one_in(p, 2) ? random_below(p->random, TABLE_COUNT) : ~0u;
    }
    info->descriptor_table_offset = push_constant_size;
    info->descriptor_table_count = TABLE_COUNT;
    info->binding_offsets = info->uav_counter_offsets = offsets;
}

static void add_bindings(struct pipeline *p, const struct vkd3d_shader_scan_descriptor_info *scan)
{
    struct vkd3d_shader_interface_info *info = CHAIN(p, interface_info, VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO);
    const uint32_t count = scan->descriptor_count * MAX_SINGLE_BINDINGS;
    const uint32_t both = VKD3D_SHADER_BINDING_FLAG_BUFFER | VKD3D_SHADER_BINDING_FLAG_IMAGE;
    struct vkd3d_shader_resource_binding *bindings = ARENA_NEW(p->arena, struct vkd3d_shader_resource_binding, count);
    struct vkd3d_shader_uav_counter_binding *counters =
            ARENA_NEW(p->arena, struct vkd3d_shader_uav_counter_binding, count);
    struct vkd3d_shader_push_constant_buffer *pushed =
            ARENA_NEW(p->arena, struct vkd3d_shader_push_constant_buffer, count);
    struct vkd3d_shader_combined_resource_sampler *combined =
            ARENA_NEW(p->arena, struct vkd3d_shader_combined_resource_sampler, count);
    const bool combines = one_in(p, 6), splits_ranges = one_in(p, 6);

    for (uint32_t i = 0; i < count; ++i)
    {
        struct vkd3d_shader_descriptor_info range = scan->descriptors[i / MAX_SINGLE_BINDINGS], *d = &range;

        if (i % MAX_SINGLE_BINDINGS >= (splits_ranges ? range.count : 1))
            continue;
        range.register_index += i % MAX_SINGLE_BINDINGS;
        range.count = splits_ranges ? 1 : range.count;

        /* A table may start before the shader's range, and end after it. */
        const uint32_t before = d->register_index && one_in(p, 4), first = d->register_index - before;
        const uint32_t length = d->count > 1000 || one_in(p, 8) ? ~0u : before + d->count + one_in(p, 4);

        bindings[info->binding_count++] = (struct vkd3d_shader_resource_binding){
                d->type, d->register_space, first, pick_visibility(p), both, {0, i, length}};
        if (d->flags & VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_COUNTER)
            counters[info->uav_counter_count++] = (struct vkd3d_shader_uav_counter_binding){
                    d->register_space, first, pick_visibility(p), {2, i, length}, 0};
        if (d->type == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV && combines)
            combined[info->combined_sampler_count++] = (struct vkd3d_shader_combined_resource_sampler){
                    d->register_space, d->register_index, 0, one_in(p, 4) ? VKD3D_SHADER_DUMMY_SAMPLER_INDEX : 0,
                    VKD3D_SHADER_VISIBILITY_ALL, both, {3, i, 1}};
        if (d->type == VKD3D_SHADER_DESCRIPTOR_TYPE_CBV && one_in(p, 3))
        {
            const uint32_t slot = info->push_constant_buffer_count++;

            pushed[slot] = (struct vkd3d_shader_push_constant_buffer){d->register_space, d->register_index,
                    VKD3D_SHADER_VISIBILITY_ALL, slot * PUSH_CONSTANT_SIZE + 4 * random_below(p->random, 4),
                    4 + 4 * random_below(p->random, 12)};
        }
    }
    info->bindings = bindings;
    info->uav_counters = counters;
    info->push_constant_buffers = pushed;
    info->combined_samplers = combined;
    if (one_in(p, 2))
        add_offsets(p, count, info->push_constant_buffer_count * PUSH_CONSTANT_SIZE);
}

static void add_heaps(struct pipeline *p)
{
    struct vkd3d_shader_ext_heap_info *info = CHAIN(p, ext_heap_info, VKD3D_SHADER_STRUCTURE_TYPE_EXT_HEAP_INFO);
    struct vkd3d_shader_ext_heap_binding *heaps =
            ARENA_NEW(p->arena, struct vkd3d_shader_ext_heap_binding, VKD3D_SHADER_EXT_HEAP_COUNT);

    info->bindings = heaps;
    for (uint32_t i = 0; i < VKD3D_SHADER_EXT_HEAP_COUNT; ++i)
        heaps[info->binding_count++] = (struct vkd3d_shader_ext_heap_binding){i, 1, random_below(p->random, 2)};
}

static void add_stream_output(struct pipeline *p, const struct vkd3d_shader_signature *outputs)
{
    struct vkd3d_shader_transform_feedback_info *info =
            CHAIN(p, transform_feedback_info, VKD3D_SHADER_STRUCTURE_TYPE_TRANSFORM_FEEDBACK_INFO);
    const uint32_t count = 1 + random_below(p->random, 4);
    struct vkd3d_shader_transform_feedback_element *elements =
            ARENA_NEW(p->arena, struct vkd3d_shader_transform_feedback_element, count);

    info->elements = elements;
    while (info->element_count < count)
    {
        const struct vkd3d_shader_signature_element *e =
                &outputs->elements[random_below(p->random, outputs->element_count)];
        const uint32_t width = (uint32_t)__builtin_popcount(e->mask),
                       first = one_in(p, 3) ? random_below(p->random, width) : 0;

        elements[info->element_count++] = (struct vkd3d_shader_transform_feedback_element){e->stream_index,
                one_in(p, 8) ? NULL : e->semantic_name, e->semantic_index, first, width - first, e->stream_index};
    }
}

/* The next stage reads some of the outputs, in the opposite order. */
static void add_varying_map(struct pipeline *p, const struct vkd3d_shader_signature *outputs)
{
    struct vkd3d_shader_varying_map_info *info =
            CHAIN(p, varying_map_info, VKD3D_SHADER_STRUCTURE_TYPE_VARYING_MAP_INFO);
    struct vkd3d_shader_varying_map *map =
            ARENA_NEW(p->arena, struct vkd3d_shader_varying_map, outputs->element_count + 1);

    info->varying_map = map;
    for (uint32_t i = 0; i <= outputs->element_count; ++i)
    {
        if (!one_in(p, 4))
            map[info->varying_count++] =
                    (struct vkd3d_shader_varying_map){i, outputs->element_count - i, random_below(p->random, 16)};
    }
}

static enum vkd3d_shader_parameter_data_type type_of_parameter(enum vkd3d_shader_parameter_name name)
{
    switch (name)
    {
        case VKD3D_SHADER_PARAMETER_NAME_RASTERIZER_SAMPLE_COUNT:
        case VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_FUNC:
        case VKD3D_SHADER_PARAMETER_NAME_FLAT_INTERPOLATION:
        case VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_MASK:
        case VKD3D_SHADER_PARAMETER_NAME_POINT_SPRITE:
        case VKD3D_SHADER_PARAMETER_NAME_FOG_FRAGMENT_MODE:
        case VKD3D_SHADER_PARAMETER_NAME_FOG_SOURCE:
            return VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32;
        case VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_REF:
        case VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE:
        case VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE_MIN:
        case VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE_MAX:
        case VKD3D_SHADER_PARAMETER_NAME_FOG_END:
        case VKD3D_SHADER_PARAMETER_NAME_FOG_SCALE:
            return VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32;
        default:
            return VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32_VEC4;
    }
}

static void add_parameters(struct pipeline *p)
{
    struct vkd3d_shader_parameter_info *info = CHAIN(p, parameter_info, VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO);
    const uint32_t last = VKD3D_SHADER_PARAMETER_NAME_FOG_SOURCE;
    struct vkd3d_shader_parameter1 *parameters = ARENA_NEW(p->arena, struct vkd3d_shader_parameter1, last);

    info->parameters = parameters;
    for (uint32_t name = 1; name <= last; ++name)
    {
        struct vkd3d_shader_parameter1 parameter = {.name = name,
                .type = VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT,
                .data_type = type_of_parameter(name)};

        if (parameter.data_type == VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32 || one_in(p, 3))
        {
            parameter.u.immediate_constant.u.u32 = random_below(p->random, one_in(p, 2) ? 3 : 9);
        }
        else if (one_in(p, 2))
        {
            parameter.type = VKD3D_SHADER_PARAMETER_TYPE_SPECIALIZATION_CONSTANT;
            parameter.u.specialization_constant.id = 4 * name;
        }
        else
        {
            parameter.type = VKD3D_SHADER_PARAMETER_TYPE_BUFFER;
            parameter.u.buffer = (struct vkd3d_shader_parameter_buffer){4, 0, 16 * name};
        }
        if (one_in(p, 2))
            parameters[info->parameter_count++] = parameter;
    }
}

const void *describe_pipeline(struct arena *arena, struct random *random,
        const struct vkd3d_shader_scan_descriptor_info *descriptors,
        const struct vkd3d_shader_scan_signature_info *signatures, struct vkd3d_shader_spirv_target_info *target,
        const void *next)
{
    static const unsigned int swizzles[] = {VKD3D_SHADER_SWIZZLE(W, X, Y, Z), VKD3D_SHADER_NO_SWIZZLE,
            VKD3D_SHADER_SWIZZLE(Z, Y, X, W), VKD3D_SHADER_SWIZZLE(X, X, X, X)};
    struct pipeline pipeline = {arena, random, next}, *p = &pipeline;

    if (!one_in(p, 4))
        add_bindings(p, descriptors);
    if (one_in(p, 2))
        add_heaps(p);
    if (one_in(p, 3) && signatures->output.element_count)
        add_stream_output(p, &signatures->output);
    if (one_in(p, 4))
        add_varying_map(p, &signatures->output);
    if (one_in(p, 3))
        add_parameters(p);
    if (one_in(p, 6))
    {
        struct vkd3d_shader_ext_mesh_info *mesh = CHAIN(p, ext_mesh_info, VKD3D_SHADER_STRUCTURE_TYPE_EXT_MESH_INFO);

        *(one_in(p, 2) ? &mesh->vertex_outputs : &mesh->primitive_outputs) = signatures->input;
    }
    if (one_in(p, 4))
        target->extension_count = random_below(random, target->extension_count);
    if (one_in(p, 8))
        target->environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    target->dual_source_blending = one_in(p, 6);
    target->output_swizzles = swizzles;
    target->output_swizzle_count = random_below(random, ARRAY_SIZE(swizzles) + 1);
    return p->chain;
}
