/* Bytecode to SPIR-V, for the device and state at hand. */
#include "shader_runner/runner.h"
#include "vkd3d_shader_ext.h"
#include "vulkan/reflect.h"

#include <stdlib.h>
#include <strings.h>

typedef VECTOR(struct vkd3d_shader_parameter1) parameter_vector;

static struct vkd3d_shader_compile_info describe_source(const struct shader *shader, const void *next)
{
    return (struct vkd3d_shader_compile_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = next,
            .source = shader->code,
            .source_type = shader->type,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .log_level = VKD3D_SHADER_LOG_WARNING,
            .source_name = stage_infos[shader->stage].section,
    };
}

static int scan(const struct vkd3d_shader_compile_info *info, struct vkd3d_shader_code *unused, char **messages)
{
    (void)unused;
    return vkd3d_shader_scan(info, messages);
}

bool scan_shader(struct runner *r, const struct shader *shader, const void *chain)
{
    const struct vkd3d_shader_compile_info info = describe_source(shader, chain);
    struct vkd3d_shader_code unused;

    return call_library(r, scan, &info, &unused);
}

/* Stages that use the same registers get bindings of their own, since they may declare them differently. */
static struct vkd3d_shader_descriptor_binding add_range(struct runner *r, struct assembly *assembly,
        enum resource_kind kind, const struct vkd3d_shader_descriptor_info *d)
{
    const uint32_t binding = assembly->ranges.count;

    *VECTOR_PUSH(r->arena, &assembly->ranges) =
            (struct register_range){binding, {kind, d->register_index}, d->count, d->resource_data_type};
    return (struct vkd3d_shader_descriptor_binding){.binding = binding, .count = d->count};
}

static bool make_interface(struct runner *r, struct assembly *assembly, const struct shader *shader, const void *next,
        struct vkd3d_shader_interface_info *interface)
{
    static const enum resource_kind kinds[] = {
            [VKD3D_SHADER_DESCRIPTOR_TYPE_SRV] = RESOURCE_SRV,
            [VKD3D_SHADER_DESCRIPTOR_TYPE_UAV] = RESOURCE_UAV,
            [VKD3D_SHADER_DESCRIPTOR_TYPE_CBV] = RESOURCE_CBV,
            [VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER] = RESOURCE_SAMPLER,
    };
    struct vkd3d_shader_scan_descriptor_info found = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO, .next = next};

    if (!scan_shader(r, shader, &found))
        return false;

    struct vkd3d_shader_resource_binding *bindings =
            ARENA_NEW(r->arena, struct vkd3d_shader_resource_binding, found.descriptor_count);
    struct vkd3d_shader_uav_counter_binding *counters =
            ARENA_NEW(r->arena, struct vkd3d_shader_uav_counter_binding, found.descriptor_count);
    *interface = (struct vkd3d_shader_interface_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO,
            .next = next,
            .bindings = bindings,
            .binding_count = found.descriptor_count,
            .uav_counters = counters,
    };
    for (unsigned int i = 0; i < found.descriptor_count; ++i)
    {
        const struct vkd3d_shader_descriptor_info *d = &found.descriptors[i];

        bindings[i] = (struct vkd3d_shader_resource_binding){
                .type = d->type,
                .register_space = d->register_space,
                .register_index = d->register_index,
                .shader_visibility =
                        shader->stage == STAGE_COMPUTE ? VKD3D_SHADER_VISIBILITY_COMPUTE : VKD3D_SHADER_VISIBILITY_ALL,
                .flags = VKD3D_SHADER_BINDING_FLAG_BUFFER | VKD3D_SHADER_BINDING_FLAG_IMAGE,
                .binding = add_range(r, assembly, kinds[d->type], d),
        };
        if (d->flags & VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_COUNTER)
            counters[interface->uav_counter_count++] = (struct vkd3d_shader_uav_counter_binding){
                    .register_space = d->register_space,
                    .register_index = d->register_index,
                    .shader_visibility = bindings[i].shader_visibility,
                    .binding = add_range(r, assembly, RESOURCE_COUNTER, d),
            };
    }
    vkd3d_shader_free_scan_descriptor_info(&found);
    return true;
}

static void add_parameter(struct runner *r, parameter_vector *parameters, uint32_t name,
        enum vkd3d_shader_parameter_data_type type, const void *value)
{
    struct vkd3d_shader_parameter1 *parameter = VECTOR_PUSH(r->arena, parameters);

    *parameter = (struct vkd3d_shader_parameter1){
            .name = (enum vkd3d_shader_parameter_name)name,
            .type = VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT,
            .data_type = type,
    };
    memcpy(&parameter->u.immediate_constant, value, type == VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32_VEC4 ? 16 : 4);
}

static struct vkd3d_shader_parameter_info make_parameters(struct runner *r, const struct assembly *assembly)
{
    const struct fixed_function *state = &r->fixed_function;
    parameter_vector parameters = {0};

#define ADD(name, type, value) \
    add_parameter(r, &parameters, VKD3D_SHADER_PARAMETER_NAME_##name, VKD3D_SHADER_PARAMETER_DATA_TYPE_##type, value)
    if (assembly->samples)
        ADD(RASTERIZER_SAMPLE_COUNT, UINT32, &assembly->samples);
    if (state->alpha_compare != VK_COMPARE_OP_ALWAYS)
    {
        /* Direct3D's comparisons are Vulkan's, counted from 1. */
        ADD(ALPHA_TEST_FUNC, UINT32, &(uint32_t){state->alpha_compare + 1});
        ADD(ALPHA_TEST_REF, FLOAT32, &state->alpha_reference);
    }
    if (state->flat_shading)
        ADD(FLAT_INTERPOLATION, UINT32, &(uint32_t){1});
    if (state->point_sprite)
        ADD(POINT_SPRITE, UINT32, &(uint32_t){1});
    if (state->fog_mode)
    {
        ADD(FOG_FRAGMENT_MODE, UINT32, &state->fog_mode);
        ADD(FOG_SOURCE, UINT32, &state->fog_source);
        ADD(FOG_COLOUR, FLOAT32_VEC4, state->fog_colour);
        ADD(FOG_END, FLOAT32, &state->fog_end);
        ADD(FOG_SCALE, FLOAT32, &state->fog_scale);
    }
    if (state->clip_plane_mask && assembly->feeds_rasteriser)
    {
        ADD(CLIP_PLANE_MASK, UINT32, &state->clip_plane_mask);
        for (uint32_t i = 0; i < MAX_CLIP_PLANES; ++i)
            ADD(CLIP_PLANE_0 + i, FLOAT32_VEC4, state->clip_planes[i]);
    }
    if (state->has_point_size && assembly->feeds_rasteriser)
    {
        ADD(POINT_SIZE, FLOAT32, &state->point_size[0]);
        ADD(POINT_SIZE_MIN, FLOAT32, &state->point_size[1]);
        ADD(POINT_SIZE_MAX, FLOAT32, &state->point_size[2]);
    }
    if (r->environment.model < MODEL_TPF)
        ADD(PROJECTED_TEXTURE_MASK, UINT32, &state->projected_textures);
    for (uint32_t i = 0; r->environment.model < MODEL_TPF && i < MAX_TEXTURE_STAGES; ++i)
    {
        ADD(BUMP_MATRIX_0 + i, FLOAT32_VEC4, state->bump_matrices[i]);
        ADD(BUMP_LUMINANCE_SCALE_0 + i, FLOAT32, &state->bump_luminances[i][0]);
        ADD(BUMP_LUMINANCE_OFFSET_0 + i, FLOAT32, &state->bump_luminances[i][1]);
    }
#undef ADD
    return (struct vkd3d_shader_parameter_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO,
            .parameters = parameters.items,
            .parameter_count = parameters.count,
    };
}

static struct vkd3d_shader_spirv_target_info make_target(const struct runner *r, const void *next)
{
    enum vkd3d_shader_spirv_extension *extensions = ARENA_NEW(r->arena, enum vkd3d_shader_spirv_extension, 5);
    const bool *has = r->device->capabilities;
    unsigned int *swizzles = ARENA_NEW(r->arena, unsigned int, VULKAN_MAX_TARGETS);
    unsigned int count = 0;

    for (uint32_t i = 0; i < VULKAN_MAX_TARGETS * 4; ++i)
        swizzles[i / 4] |= (r->swizzles[i / 4] >> i % 4 * 2 & 3) << VKD3D_SHADER_SWIZZLE_SHIFT(i % 4);

    extensions[count++] = VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION;
    if (has[VULKAN_DESCRIPTOR_INDEXING])
        extensions[count++] = VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING;
    if (has[VULKAN_STENCIL_EXPORT])
        extensions[count++] = VKD3D_SHADER_SPIRV_EXTENSION_EXT_STENCIL_EXPORT;
    if (has[VULKAN_RT_VP_ARRAY_INDEX])
        extensions[count++] = VKD3D_SHADER_SPIRV_EXTENSION_EXT_VIEWPORT_INDEX_LAYER;
    if (has[VULKAN_ROV])
        extensions[count++] = VKD3D_SHADER_SPIRV_EXTENSION_EXT_FRAGMENT_SHADER_INTERLOCK;
    return (struct vkd3d_shader_spirv_target_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .next = next,
            .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
            .extensions = extensions,
            .extension_count = count,
            .dual_source_blending = r->draw.multiplies_sources,
            .output_swizzles = swizzles,
            .output_swizzle_count = VULKAN_MAX_TARGETS,
    };
}

static struct vkd3d_shader_ext_target_info make_ext_target(const struct runner *r, const void *next)
{
    static const uint32_t extensions[VULKAN_CAPABILITY_COUNT] = {
            [VULKAN_COMPUTE_DERIVATIVES] = VKD3D_SHADER_EXT_KHR_COMPUTE_SHADER_DERIVATIVES,
            [VULKAN_INT64_IMAGE_ATOMICS] = VKD3D_SHADER_EXT_EXT_SHADER_IMAGE_INT64,
            [VULKAN_MAXIMAL_RECONVERGENCE] = VKD3D_SHADER_EXT_KHR_MAXIMAL_RECONVERGENCE,
            [VULKAN_MESH_SHADER] = VKD3D_SHADER_EXT_EXT_MESH_SHADER,
            [VULKAN_MULTIVIEW] = VKD3D_SHADER_EXT_KHR_MULTIVIEW,
            [VULKAN_RAY_PIPELINE] = VKD3D_SHADER_EXT_KHR_RAY_TRACING,
            [VULKAN_RAY_QUERY] = VKD3D_SHADER_EXT_KHR_RAY_QUERY,
    };
    struct vkd3d_shader_ext_target_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO, .next = next, .vulkan_minor_version = 3};

    for (enum vulkan_capability i = 0; i < VULKAN_CAPABILITY_COUNT; ++i)
        info.extensions |= r->device->capabilities[i] ? extensions[i] : 0;
    if (r->requirements->options & OPTION_NO_DERIVATIVE_GROUPS)
        info.extensions &= ~(uint32_t)VKD3D_SHADER_EXT_KHR_COMPUTE_SHADER_DERIVATIVES;
    if (r->device->float_controls.shaderSignedZeroInfNanPreserveFloat32)
        info.extensions |= VKD3D_SHADER_EXT_KHR_FLOAT_CONTROLS;
    return info;
}

static unsigned int denormal_mode(bool can_preserve)
{
    return can_preserve ? VKD3D_SHADER_DENORMAL_MODE_PRESERVE : VKD3D_SHADER_DENORMAL_MODE_ANY;
}

static bool translate_bytecode(
        struct runner *r, struct assembly *assembly, const struct shader *shader, struct vkd3d_shader_code *spirv)
{
    const bool *has = r->device->capabilities;
    const struct vkd3d_shader_compile_option options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_1_17},
            {VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV,
                    r->device->reads_without_format ? VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN
                                                    : VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_R32},
            {VKD3D_SHADER_COMPILE_OPTION_FEATURE,
                    VKD3D_SHADER_COMPILE_OPTION_FEATURE_ZERO_INITIALIZE_WORKGROUP_MEMORY
                            | (has[VULKAN_INT64] ? VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 : 0)
                            | (has[VULKAN_FLOAT64] ? VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64 : 0)
                            | (has[VULKAN_WAVE_OPS] ? VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS : 0)},
            {VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS,
                    !!(r->requirements->options & OPTION_STORAGE_BUFFERS)},
            {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F16,
                    denormal_mode(r->device->float_controls.shaderDenormPreserveFloat16)},
            {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F64,
                    denormal_mode(r->device->float_controls.shaderDenormPreserveFloat64)},
    };
    const struct vkd3d_shader_ext_entry_point_info entry_point = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_ENTRY_POINT_INFO, .name = assembly->entry_point};
    const struct vkd3d_shader_d3dbc_source_info textures = describe_textures(r, &entry_point);
    struct vkd3d_shader_parameter_info parameters = make_parameters(r, assembly);
    const struct vkd3d_shader_spirv_target_info target = make_target(r, &parameters);
    const struct vkd3d_shader_ext_target_info ext_target = make_ext_target(r, &target);
    const void *device = r->settings->plain_target ? (const void *)&target : &ext_target;
    const struct vkd3d_shader_ext_nvapi_info nvapi = {
            VKD3D_SHADER_STRUCTURE_TYPE_EXT_NVAPI_INFO, device, r->requirements->nvapi_space, 0};
    const struct vkd3d_shader_ext_quirk_info quirks = {VKD3D_SHADER_STRUCTURE_TYPE_EXT_QUIRK_INFO,
            r->requirements->nvapi_space ? &nvapi : device, r->requirements->quirks, r->requirements->max_tess_factor};
    struct vkd3d_shader_compile_info info = describe_source(shader, &quirks);
    struct vkd3d_shader_varying_map_info varyings;
    struct vkd3d_shader_ext_mesh_info mesh;
    struct vkd3d_shader_interface_info interface;

    if (!make_interface(r, assembly, shader, &textures, &interface))
        return false;
    parameters.next = &interface;
    if (assembly->feedback && assembly->feeds_rasteriser)
    {
        assembly->feedback->next = info.next;
        info.next = assembly->feedback;
    }
    if (assembly->mesh_signatures)
    {
        mesh = (struct vkd3d_shader_ext_mesh_info){VKD3D_SHADER_STRUCTURE_TYPE_EXT_MESH_INFO, info.next,
                assembly->mesh_signatures->output, assembly->mesh_signatures->patch_constant};
        info.next = &mesh;
    }
    if (shader->stage == STAGE_VERTEX && r->shaders[STAGE_PIXEL].state == SHADER_READY
            && (r->fixed_function.fog_mode || shader->type == VKD3D_SHADER_SOURCE_D3D_BYTECODE))
    {
        if (!map_varyings(r, &parameters, &varyings))
            return false;
        varyings.next = info.next;
        info.next = &varyings;
    }
    info.options = options;
    info.option_count = ARRAY_SIZE(options);
    return call_library(r, vkd3d_shader_compile, &info, spirv);
}

static bool translate(
        struct runner *r, struct assembly *assembly, const struct shader *shader, struct vkd3d_shader_code *spirv)
{
    return r->environment.proton ? translate_as_proton(r, assembly, shader, spirv)
                                 : translate_bytecode(r, assembly, shader, spirv);
}

bool translate_shader(
        struct runner *r, struct assembly *assembly, const struct shader *shader, VkShaderStageFlagBits stage)
{
    struct vulkan_program *program = &assembly->program;
    struct vkd3d_shader_code spirv = shader->code;

    if (program->shader_count == VULKAN_MAX_SHADERS)
        return fail(r, "A pipeline may have at most %u shaders.", VULKAN_MAX_SHADERS);
    if (!r->environment.glslang && !translate(r, assembly, shader, &spirv))
        return false;
    program->shaders[program->shader_count++] = (struct vulkan_shader){stage, spirv.code, spirv.size};
    return true;
}

bool check_translation(struct runner *r, const struct shader *shader)
{
    const struct vkd3d_shader_compile_option options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS,
                    !!(r->requirements->options & OPTION_STORAGE_BUFFERS)},
    };
    struct vkd3d_shader_compile_info info = describe_source(shader, NULL);
    struct vkd3d_shader_code spirv;

    if (r->environment.proton)
        return translate_as_proton(r, &(struct assembly){0}, shader, &spirv);
    info.options = options;
    info.option_count = ARRAY_SIZE(options);
    return call_library(r, vkd3d_shader_compile, &info, &spirv);
}

static bool find_glslang_input(const struct shader *shader, const struct input_element *element, uint32_t *location)
{
    const struct vulkan_shader module = {.words = shader->code.code, .size = shader->code.size};
    const size_t length = strlen(element->semantic);
    bool found = false;
    uint32_t count;

    struct vulkan_variable *variables = vulkan_reflect(&module, &count);
    for (uint32_t i = 0; i < count && !found; ++i)
    {
        const char *semantic = variables[i].semantic;

        found = semantic && !strncasecmp(semantic, element->semantic, length)
                && strtoul(semantic + length, NULL, 10) == element->semantic_index;
        *location = variables[i].location;
    }
    free(variables);
    return found;
}

bool find_vertex_input(
        struct runner *r, const struct shader *shader, const struct input_element *element, uint32_t *location)
{
    struct vkd3d_shader_scan_signature_info signatures = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO};

    if (r->environment.glslang)
        return find_glslang_input(shader, element, location);
    if (!scan_shader(r, shader, &signatures))
        return false;

    const struct vkd3d_shader_signature_element *input =
            vkd3d_shader_find_signature_element(&signatures.input, element->semantic, element->semantic_index, 0);
    const bool found = input;
    if (found)
        *location = input->register_index;
    vkd3d_shader_free_scan_signature_info(&signatures);
    return found;
}
