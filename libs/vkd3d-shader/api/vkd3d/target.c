/* What the caller's options and structures say of the device and of the pipeline's state. */
#include "api/vkd3d/translate.h"
#include "base/request.h"
#include "vkd3d_shader_ext.h"

#define SAME(ours, theirs) ((uint32_t)(ours) == (uint32_t)(theirs))

/* The bits of enum vkd3d_shader_ext_extension. */
#define EXT_EXTENSIONS (TARGET_BIT(TARGET_FULLY_COVERED + 1) - 1)
_Static_assert(TARGET_BIT(TARGET_FLOAT_CONTROLS) == VKD3D_SHADER_EXT_KHR_FLOAT_CONTROLS
                && TARGET_BIT(TARGET_RAY_QUERY) == VKD3D_SHADER_EXT_KHR_RAY_QUERY
                && TARGET_BIT(TARGET_FULLY_COVERED) == VKD3D_SHADER_EXT_EXT_FRAGMENT_FULLY_COVERED,
        "the target's first extensions are in the order of the public bits");

#define OPTIONAL_FEATURES \
    (TARGET_FEATURE_INT64 | TARGET_FEATURE_FLOAT64 | TARGET_FEATURE_WAVE_OPS | TARGET_FEATURE_ZEROED_GROUP_MEMORY)
_Static_assert(SAME(TARGET_FEATURE_INT64, VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64)
                && SAME(TARGET_FEATURE_FLOAT64, VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64)
                && SAME(TARGET_FEATURE_WAVE_OPS, VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS)
                && SAME(TARGET_FEATURE_ZEROED_GROUP_MEMORY,
                        VKD3D_SHADER_COMPILE_OPTION_FEATURE_ZERO_INITIALIZE_WORKGROUP_MEMORY),
        "the target's first features are the option's bits");

_Static_assert(SAME(PARAMETER_ALPHA_REFERENCE, VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_REF)
                && SAME(PARAMETER_POINT_SIZE, VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE)
                && SAME(PARAMETER_FOG_SOURCE, VKD3D_SHADER_PARAMETER_NAME_FOG_SOURCE)
                && SAME(PARAMETER_BUMP_OFFSET_0, VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_0)
                && SAME(COMPARISON_ALWAYS, VKD3D_SHADER_COMPARISON_FUNC_ALWAYS)
                && SAME(FOG_MODE_LINEAR, VKD3D_SHADER_FOG_FRAGMENT_LINEAR)
                && SAME(FOG_SOURCE_W, VKD3D_SHADER_FOG_SOURCE_W),
        "parameters and their values are taken as they are");

static void read_options(const struct vkd3d_shader_compile_info *info, struct target *target)
{
    const uint32_t version =
            compile_option(info, VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_1_2);
    /* The FEATURE option dates from 1.11; an older caller had no way to ask. */
    const bool predates_features = version <= VKD3D_SHADER_API_VERSION_1_10;
    const uint32_t assumed = predates_features ? TARGET_FEATURE_INT64 | TARGET_FEATURE_WAVE_OPS : 0;

    target->features = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_FEATURE, assumed) & OPTIONAL_FEATURES;
    if (predates_features)
        target->features |= TARGET_FEATURE_FLOAT64;
    if (compile_option(info, VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV, 0)
            == VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN)
        target->features |= TARGET_FEATURE_FORMATLESS_READS;
    target->trusts_uav_reads = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV, UINT32_MAX) == UINT32_MAX;
    /* This option dates from 1.7. libvkd3d 1.2 turns off the device feature that it needs. */
    if (compile_option(
                info, VKD3D_SHADER_COMPILE_OPTION_WRITE_TESS_GEOM_POINT_SIZE, version >= VKD3D_SHADER_API_VERSION_1_7))
        target->features |= TARGET_FEATURE_LATE_POINT_SIZE;
    target->origin_lower_left = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN, 0)
            == VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN_LOWER_LEFT;
}

static uint64_t extension_bit(enum vkd3d_shader_spirv_extension extension)
{
    switch (extension)
    {
        case VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION:
            return TARGET_BIT(TARGET_DEMOTE);
        case VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING:
            return TARGET_BIT(TARGET_DESCRIPTOR_INDEXING);
        case VKD3D_SHADER_SPIRV_EXTENSION_EXT_STENCIL_EXPORT:
            return TARGET_BIT(TARGET_STENCIL_EXPORT);
        case VKD3D_SHADER_SPIRV_EXTENSION_EXT_VIEWPORT_INDEX_LAYER:
            return TARGET_BIT(TARGET_VIEWPORT_INDEX_LAYER);
        case VKD3D_SHADER_SPIRV_EXTENSION_EXT_FRAGMENT_SHADER_INTERLOCK:
            return TARGET_BIT(TARGET_INTERLOCK);
        case VKD3D_SHADER_SPIRV_EXTENSION_KHR_FLOAT_CONTROLS:
            return TARGET_BIT(TARGET_FLOAT_CONTROLS);
        default:
            return 0;
    }
}

static void read_swizzles(const struct vkd3d_shader_spirv_target_info *spirv, struct target *target)
{
    for (uint32_t i = 0; i < min_u32(spirv->output_swizzle_count, TARGET_MAX_RENDER_TARGETS); ++i)
    {
        const uint32_t swizzle = spirv->output_swizzles[i];

        if (swizzle != VKD3D_SHADER_NO_SWIZZLE)
            target->swizzled_targets |= (uint8_t)(1u << i);
        for (uint32_t channel = 0; channel < 4; ++channel)
            target->swizzles[i][channel] = swizzle >> VKD3D_SHADER_SWIZZLE_SHIFT(channel) & VKD3D_SHADER_SWIZZLE_MASK;
    }
}

static void read_spirv_info(const struct vkd3d_shader_spirv_target_info *spirv, struct target *target)
{
    target->entry_point = spirv && spirv->entry_point ? spirv->entry_point : "main";
    target->lowest_version = SPIRV_VERSION(0);
    target->extensions = TARGET_BIT(TARGET_DRAW_PARAMETERS);
    /* The extension promises rows alone, and RADV 25.0 has no squares. */
    target->only_linear_derivatives = true;
    /* A caller that describes no target gets what the shader cannot do without. Demotion has a fallback. */
    if (!spirv)
    {
        target->extensions |= TARGET_BIT(TARGET_DESCRIPTOR_INDEXING) | TARGET_BIT(TARGET_STENCIL_EXPORT)
                | TARGET_BIT(TARGET_VIEWPORT_INDEX_LAYER) | TARGET_BIT(TARGET_INTERLOCK);
        return;
    }
    target->is_opengl = spirv->environment == VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    if (spirv->environment == VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1)
        target->lowest_version = SPIRV_VERSION(3);
    for (unsigned int i = 0; i < spirv->extension_count; ++i)
        target->extensions |= extension_bit(spirv->extensions[i]);
    target->dual_source_blending = spirv->dual_source_blending;
    read_swizzles(spirv, target);
}

/* For a caller that has only vkd3d's structure. What that cannot list, its device has not enabled. */
static void allow_only_what_is_listed(struct description *d)
{
    const uint32_t denormal_modes = VSIR_PROGRAM_PRESERVE_DENORMS | VSIR_PROGRAM_FLUSH_DENORMS
            | VSIR_PROGRAM_PRESERVE_DENORMS_16 | VSIR_PROGRAM_FLUSH_DENORMS_16 | VSIR_PROGRAM_PRESERVE_DENORMS_64
            | VSIR_PROGRAM_FLUSH_DENORMS_64;

    d->target.highest_version = d->target.lowest_version;
    d->target.lacks_later_features = true;
    if (!target_allows(&d->target, TARGET_FLOAT_CONTROLS))
        d->program->properties.flags &= ~denormal_modes;
}

static void read_device_limits(const struct vkd3d_shader_ext_target_info *device, struct target *target)
{
    static const uint8_t spirv_minor_versions[] = {0, 3, 5, 6};

    target->features |= TARGET_FEATURE_16_BIT;
    target->extensions |= TARGET_BIT(TARGET_FLOAT_IMAGE_ATOMICS);
    target->highest_version = SPIRV_VERSION(target->is_opengl ? 0 : 6);
    if (!device || target->is_opengl)
        return;
    target->extensions |= device->extensions & EXT_EXTENSIONS;
    if (device->extensions & VKD3D_SHADER_EXT_NV_SHADER_INVOCATION_REORDER)
        target->extensions |= TARGET_BIT(TARGET_HIT_OBJECTS);
    if (device->extensions & VKD3D_SHADER_EXT_NV_CLUSTER_ACCELERATION_STRUCTURE)
        target->extensions |= TARGET_BIT(TARGET_CLUSTERS);
    if (device->extensions & VKD3D_SHADER_EXT_KHR_SHADER_CLOCK)
        target->extensions |= TARGET_BIT(TARGET_CLOCK);
    if (device->vulkan_minor_version == VKD3D_SHADER_EXT_VULKAN_AS_NEEDED)
        return;
    target->lowest_version = SPIRV_VERSION(spirv_minor_versions[min_u32(device->vulkan_minor_version, 3)]);
    target->highest_version = target->lowest_version;
}

static void read_device(struct description *d, const struct vkd3d_shader_spirv_target_info *spirv)
{
    const struct vkd3d_shader_ext_target_info *device =
            find_chained(d->info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO);
    struct target *target = &d->target;

    if (spirv && !device)
        allow_only_what_is_listed(d);
    else
        read_device_limits(device, target);

    /* A shader runs without these modes, so they need the caller's word. The options can take one width back. */
    target->preserves_special_floats = target_allows(target, TARGET_FLOAT_CONTROLS);
    target->preserves_16_bit_denormals = target_allows(target, TARGET_FLOAT_CONTROLS);
    target->preserves_64_bit_denormals = target_allows(target, TARGET_FLOAT_CONTROLS);
    if (!spirv && !device)
        target->extensions |= (EXT_EXTENSIONS & ~TARGET_BIT(TARGET_MAXIMAL_RECONVERGENCE)) | TARGET_NVAPI_EXTENSIONS;
}

static vsir_type parameter_type(enum vkd3d_shader_parameter_data_type type)
{
    if (type == VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32_VEC4)
        return VSIR_VECTOR(VSIR_F32, 4);
    if (type == VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32)
        return VSIR_F32;
    return type == VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32 ? VSIR_U32 : VSIR_VOID;
}

static void read_parameter(struct description *d, const struct vkd3d_shader_parameter1 *given)
{
    struct target_parameter parameter = {PARAMETER_MALFORMED, parameter_type(given->data_type), {0}};
    const uint32_t count = vsir_type_components(parameter.type);

    if (given->type == VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT)
    {
        parameter.kind = PARAMETER_IMMEDIATE;
        memcpy(parameter.words, &given->u.immediate_constant.u, count * sizeof(uint32_t));
    }
    else if (given->type == VKD3D_SHADER_PARAMETER_TYPE_SPECIALIZATION_CONSTANT)
    {
        parameter.kind = PARAMETER_SPECIALISATION;
        parameter.words[0] = given->u.specialization_constant.id;
        d->target.free_specialisation_id = max_u32(d->target.free_specialisation_id, parameter.words[0] + count);
    }
    else if (given->type == VKD3D_SHADER_PARAMETER_TYPE_BUFFER && given->u.buffer.offset % (count * 4) == 0)
    {
        parameter.kind = PARAMETER_IN_BUFFER;
        parameter.words[0] = layout_add(&d->layout, d->program->arena,
                (struct binding){.descriptor = VSIR_DESCRIPTOR_UNIFORM_BUFFER,
                        .set = given->u.buffer.set,
                        .binding = given->u.buffer.binding,
                        .word_count = count,
                        .byte_offset = given->u.buffer.offset});
    }
    /* The first of a name counts. */
    if ((uint32_t)given->name < PARAMETER_COUNT && d->target.parameters[given->name].kind == PARAMETER_ABSENT)
        d->target.parameters[given->name] = parameter;
}

/* The newer structure replaces the older one's list. */
static void read_parameters(struct description *d, const struct vkd3d_shader_spirv_target_info *spirv)
{
    const struct vkd3d_shader_parameter_info *newer =
            find_chained(d->info->next, VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO);

    for (unsigned int i = 0; newer && i < newer->parameter_count; ++i)
        read_parameter(d, &newer->parameters[i]);
    for (unsigned int i = 0; !newer && spirv && i < spirv->parameter_count; ++i)
    {
        const struct vkd3d_shader_parameter *old = &spirv->parameters[i];
        struct vkd3d_shader_parameter1 parameter = {.name = old->name, .type = old->type, .data_type = old->data_type};

        memcpy(&parameter.u, &old->u, sizeof(old->u));
        read_parameter(d, &parameter);
    }
}

static void read_quirks(struct description *d)
{
    const struct vkd3d_shader_ext_quirk_info *given =
            find_chained(d->info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_QUIRK_INFO);

    if (!given)
        return;
    if (given->quirks >= 2u * VKD3D_SHADER_EXT_QUIRK_GUARD_ROOT_CBVS)
        fail_argument(d->program->context, TARGET_ERROR_BAD_PARAMETER, "The quirks %#" PRIx32 " have an unknown bit.",
                given->quirks);
    d->target.quirks = given->quirks;
    d->target.max_tess_factor = given->max_tess_factor;
    if (given->quirks & VKD3D_SHADER_EXT_QUIRK_ONE_LANE)
        d->target.claimed_wave_size = 1;
    if (given->quirks & VKD3D_SHADER_EXT_QUIRK_KEEP_LOOPS)
        d->target.forced_hints = VSIR_HINT_LOOP;
}

void describe_target(struct description *d)
{
    const void *chain = d->info->next;
    const struct vkd3d_shader_spirv_target_info *spirv =
            find_chained(chain, VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO);
    const struct vkd3d_shader_spirv_domain_shader_target_info *domain =
            find_chained(chain, VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_DOMAIN_SHADER_TARGET_INFO);

    read_options(d->info, &d->target);
    read_spirv_info(spirv, &d->target);
    read_device(d, spirv);
    read_parameters(d, spirv);
    read_quirks(d);
    if (d->program->stage == VSIR_STAGE_DOMAIN)
    {
        d->program->properties.partitioning = domain ? domain->partitioning : 0;
        d->program->properties.tessellator_output = domain ? domain->output_primitive : 0;
    }
}
