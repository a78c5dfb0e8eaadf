/* What each option does to the target and to the binding model. docs/quirks.md has the same list. */
#include "api/dxil-spirv/converter.h"

#define IDENTITY_SWIZZLE 0xe4
#define ALWAYS_ALLOWED \
    (TARGET_BIT(TARGET_FLOAT_CONTROLS) | TARGET_BIT(TARGET_MULTIVIEW) | TARGET_BIT(TARGET_BARYCENTRIC) \
            | TARGET_BIT(TARGET_SHADING_RATE) | TARGET_BIT(TARGET_NV_COMPUTE_DERIVATIVES) \
            | TARGET_BIT(TARGET_RAY_QUERY) | TARGET_BIT(TARGET_RAY_TRACING) | TARGET_BIT(TARGET_MESH_SHADER) \
            | TARGET_BIT(TARGET_IMAGE_INT64) | TARGET_BIT(TARGET_FULLY_COVERED) \
            | TARGET_BIT(TARGET_DESCRIPTOR_INDEXING) | TARGET_BIT(TARGET_STENCIL_EXPORT) \
            | TARGET_BIT(TARGET_VIEWPORT_INDEX_LAYER) | TARGET_BIT(TARGET_INTERLOCK) \
            | TARGET_BIT(TARGET_DRAW_PARAMETERS) | TARGET_BIT(TARGET_16_BIT_STORAGE) | TARGET_NVAPI_EXTENSIONS \
            | TARGET_BIT(TARGET_COOPERATIVE_MATRIX) | TARGET_BIT(TARGET_MEMORY_MODEL))
/* VkDriverId: the first three are for AMD's devices. */
#define LAST_AMD_DRIVER 3
#define RADV_DRIVER 3

typedef void option_reader(dxil_spv_converter c, const void *option);

/* Defines read_NAME(), whose body sees the option as "o". */
#define READER(name) \
    static void apply_##name(dxil_spv_converter c, const dxil_spv_option_##name *o); \
    static void read_##name(dxil_spv_converter c, const void *option) \
    { \
        apply_##name(c, option); \
    } \
    static void apply_##name(dxil_spv_converter c, const dxil_spv_option_##name *o)

/* The caller reads the module's capabilities and refuses what its device lacks, so a shader gets what it asks for. */
void set_default_options(dxil_spv_converter c)
{
    c->target = (struct target){.entry_point = "main",
            .lowest_version = SPIRV_VERSION(3),
            .highest_version = SPIRV_VERSION(6),
            .extensions = ALWAYS_ALLOWED,
            .features = TARGET_FEATURE_INT64 | TARGET_FEATURE_FLOAT64 | TARGET_FEATURE_WAVE_OPS | TARGET_FEATURE_16_BIT,
            .only_linear_derivatives = true,
            /* vkd3d-proton never enables atomics on images of floats. */
            .retypes_images = true,
            /* The games that invariance breaks are those for which its option is left out. */
            .position_may_vary = true,
            .lacks_primitive_culling = true,
            .views = {.kind = VIEWS_NONE},
            .has_default_point_size = true,
            /* It offers these to games only with VK_KHR_maintenance8. */
            .takes_computed_offsets = true,
            .has_feedback_maps = true};
    c->model = (struct binding_model){.storage_alignment = 1, .offset_stride = 1, .address_stride = 1};
}

static void allow(dxil_spv_converter c, enum target_extension extension, bool is_allowed)
{
    c->target.extensions &= ~TARGET_BIT(extension);
    c->target.extensions |= is_allowed ? TARGET_BIT(extension) : 0;
}

static void set_feature(dxil_spv_converter c, enum target_feature feature, bool is_present)
{
    c->target.features &= ~(uint32_t)feature;
    c->target.features |= is_present ? feature : 0;
}

static void set_quirk(dxil_spv_converter c, enum target_quirk quirk, bool is_wanted)
{
    c->target.quirks &= ~(uint32_t)quirk;
    c->target.quirks |= is_wanted ? quirk : 0;
}

static void require(dxil_spv_converter c, bool holds, const char *rule)
{
    if (!holds)
        fail_argument(&c->context, DXIL_SPIRV_ERROR_BAD_OPTION, "%s", rule);
}

static void refuse_if(dxil_spv_converter c, bool is_asked_for, const char *what)
{
    if (is_asked_for)
        fail_unsupported(&c->context, DXIL_SPIRV_ERROR_BAD_OPTION, "%s is not implemented.", what);
}

/* The option only permits a form that is not used, or asks for what is always done. */
static void needs_nothing(dxil_spv_converter c, const void *option)
{
    (void)c, (void)option;
}

READER(root_constant_inline_uniform_block)
{
    c->model.root_is_uniform_buffer = o->enable;
    c->model.root_set = o->desc_set;
    c->model.root_binding = o->binding;
}

READER(bindless_cbv_ssbo_emulation)
{
    c->model.heap_cbvs_are_storage = o->enable;
}

READER(physical_storage_buffer)
{
    allow(c, TARGET_BUFFER_ADDRESS, o->enable);
}

READER(sbt_descriptor_size_log2)
{
    /* vkd3d-proton sends 32, the trailing zeros of 0, for a pipeline that has no tables. */
    c->model.view_size_log2 = o->size_log2_srv_uav_cbv % 32;
    c->model.sampler_size_log2 = o->size_log2_sampler % 32;
}

READER(ssbo_alignment)
{
    require(c, !(o->alignment & (o->alignment - 1)), "The alignment of storage buffers must be a power of two.");
    c->model.storage_alignment = max_u32(o->alignment, 1);
}

READER(bindless_typed_buffer_offsets)
{
    c->model.has_typed_offsets = o->enable;
}

READER(bindless_offset_buffer_layout)
{
    require(c, o->stride, "The offset buffer's stride cannot be 0.");
    c->model.offset_stride = o->stride;
    c->model.untyped_offset = o->untyped_offset;
    c->model.typed_offset = o->typed_offset;
}

READER(physical_address_descriptor_indexing)
{
    require(c, o->element_stride, "The address table's stride cannot be 0.");
    c->model.address_stride = o->element_stride;
    c->model.address_first = o->element_offset;
}

READER(dual_source_blending)
{
    c->target.dual_source_blending = o->enabled;
}

READER(output_swizzle)
{
    require(c, o->swizzles || !o->swizzle_count, "The swizzles have a count, but are NULL.");
    c->target.swizzled_targets = 0;
    for (uint32_t i = 0; i < min_u32(o->swizzle_count, TARGET_MAX_RENDER_TARGETS); ++i)
    {
        if (o->swizzles[i] != IDENTITY_SWIZZLE)
            c->target.swizzled_targets |= (uint8_t)(1u << i);
        for (uint32_t channel = 0; channel < 4; ++channel)
            c->target.swizzles[i][channel] = o->swizzles[i] >> channel * 2 & 3;
    }
}

READER(rasterizer_sample_count)
{
    c->target.parameters[PARAMETER_SAMPLE_COUNT] = (struct target_parameter){
            o->spec_constant ? PARAMETER_SPECIALISATION : PARAMETER_IMMEDIATE, VSIR_U32, {o->sample_count}};
}

READER(view_instancing)
{
    refuse_if(
            c, o->enabled && o->view_index_to_view_instance_spec_id == UINT32_MAX, "View instancing without multiview");
    c->feeds_rasteriser = o->enabled && o->last_pre_rasterization_stage;
    c->target.views = (struct target_view_instancing){.kind = o->enabled ? VIEWS_MAPPED : VIEWS_NONE,
            .offsets_viewport = c->feeds_rasteriser && o->view_instance_to_viewport_spec_id != UINT32_MAX,
            .view_constant = o->view_index_to_view_instance_spec_id,
            .viewport_constant = o->view_instance_to_viewport_spec_id};
}

READER(nvapi)
{
    c->nvapi = *o;
}

READER(shader_source_file)
{
    require(c, o->name, "The source's name is NULL.");
    c->context.source_name = arena_strndup(&c->context.arena, o->name, strlen(o->name));
}

READER(shader_demote_to_helper)
{
    allow(c, TARGET_DEMOTE, o->supported);
}

READER(typed_uav_read_without_format)
{
    set_feature(c, TARGET_FEATURE_FORMATLESS_READS, o->supported);
}

READER(min_precision_native_16bit)
{
    c->target.native_minimum_precision = o->enabled;
}

READER(scalar_block_layout)
{
    set_feature(c, TARGET_FEATURE_ROBUST_COMPONENTS, o->supports_per_component_robustness);
}

READER(quad_control_reconvergence)
{
    allow(c, TARGET_MAXIMAL_RECONVERGENCE, o->supports_maximal_reconvergence);
}

READER(compute_shader_derivatives_nv)
{
    allow(c, TARGET_NV_COMPUTE_DERIVATIVES, o->supported);
}

READER(compute_shader_derivatives)
{
    allow(c, TARGET_NV_COMPUTE_DERIVATIVES, o->supports_nv);
    allow(c, TARGET_COMPUTE_DERIVATIVES, o->supports_khr);
}

READER(compute_shader_derivatives_quad)
{
    c->target.only_linear_derivatives = !o->supports_quad;
}

READER(shader_i8_dot)
{
    allow(c, TARGET_INTEGER_DOT, o->supported);
}

READER(shader_ray_tracing_primitive_culling)
{
    c->target.lacks_primitive_culling = !o->supported;
}

READER(opacity_micromap)
{
    c->target.rays_meet_micromaps = o->trace_ray_enabled;
    c->target.queries_meet_micromaps = o->ray_query_force_omm_execution_mode_in_legacy_sm;
    allow(c, TARGET_OPACITY_MICROMAP, c->target.rays_meet_micromaps || c->target.queries_meet_micromaps);
}

READER(denorm_preserve_support)
{
    c->target.preserves_16_bit_denormals = o->supports_float16_denorm_preserve;
    c->target.preserves_64_bit_denormals = o->supports_float64_denorm_preserve;
}

/* Vulkan leaves the layout of a matrix open, but AMD's devices that have 8-bit floats have only the one. */
static void choose_matrices(dxil_spv_converter c)
{
    c->target.has_rdna4_matrices = c->is_for_amd && target_allows(&c->target, TARGET_FLOAT8);
}

READER(float8_support)
{
    allow(c, TARGET_FLOAT8, o->wmma_fp8);
    choose_matrices(c);
}

READER(driver_version)
{
    c->is_for_amd = o->driver_id && o->driver_id <= LAST_AMD_DRIVER;
    /* No option says this, but RADV ties the mode to shaderFloat16. */
    c->target.can_truncate_halves = o->driver_id == RADV_DRIVER;
    c->target.has_waves_in_all_stages = o->driver_id == RADV_DRIVER;
    choose_matrices(c);
}

READER(invariant_position)
{
    c->target.position_may_vary = !o->enabled;
}

READER(precise_control)
{
    set_quirk(c, QUIRK_ALL_PRECISE, o->force_precise || o->propagate_precise);
}

READER(descriptor_heap_robustness)
{
    c->model.clamps_heap_indices = o->enabled;
}

READER(force_subgroup_size)
{
    c->target.claimed_wave_size = o->wave_size_enable ? 0 : o->forced_value;
    c->required_wave_size = o->wave_size_enable ? o->forced_value : 0;
}

READER(sample_grad_optimization_control)
{
    set_quirk(c, QUIRK_GRADIENTS_TO_BIAS, o->enabled);
}

READER(branch_control)
{
    const uint8_t for_loops = o->force_unroll ? VSIR_HINT_UNROLL : 0,
                  for_branches = o->force_flatten ? VSIR_HINT_FLATTEN : 0;

    c->target.forced_hints =
            (o->force_loop ? VSIR_HINT_LOOP : for_loops) | (o->force_branch ? VSIR_HINT_BRANCH : for_branches);
}

READER(robust_physical_cbv_load)
{
    set_quirk(c, QUIRK_GUARD_ROOT_CBVS, o->enabled);
}

READER(max_tess_factor)
{
    c->target.max_tess_factor = o->max_tess_factor;
}

READER(shader_quirk)
{
    /* Three more ask for what every shader gets: indices within local arrays, NonUniform wherever an index can
     * differ, and 0 for what is undefined. */
    static const uint32_t quirks[] = {
            [DXIL_SPV_SHADER_QUIRK_FORCE_DEVICE_MEMORY_BARRIERS_THREAD_GROUP_COHERENCE] = QUIRK_UAV_BARRIERS_IF_FENCED,
            [DXIL_SPV_SHADER_QUIRK_ASSUME_BROKEN_SUB_8x8_CUBE_MIPS] = QUIRK_SKIP_SMALL_CUBE_LEVELS,
            [DXIL_SPV_SHADER_QUIRK_MESH_OUTPUTS_ROBUSTNESS] = QUIRK_GUARD_MESH_COUNTS,
            [DXIL_SPV_SHADER_QUIRK_ROBUST_PHYSICAL_CBV] = QUIRK_GUARD_ROOT_CBVS,
            [DXIL_SPV_SHADER_QUIRK_PROMOTE_GROUP_TO_DEVICE_MEMORY_BARRIER] = QUIRK_UAV_BARRIERS,
            [DXIL_SPV_SHADER_QUIRK_GROUP_SHARED_AUTO_BARRIER] = QUIRK_WAVE_BARRIERS,
            [DXIL_SPV_SHADER_QUIRK_FIXUP_RSQRT_INF_NAN] = QUIRK_FINITE_RSQ,
            [DXIL_SPV_SHADER_QUIRK_IGNORE_PRIMITIVE_SHADING_RATE] = QUIRK_DROP_SHADING_RATE,
            [DXIL_SPV_SHADER_QUIRK_ROBUST_COMPUTE_QUAD_BROADCAST] = QUIRK_GUARD_QUADS,
            [DXIL_SPV_SHADER_QUIRK_PRECISE_FMA] = QUIRK_FUSE_PRECISE_MAD,
            [DXIL_SPV_SHADER_QUIRK_CLAMP_WAVE_SIZE_TO_THREAD_GROUP_32] = QUIRK_CLAMP_WAVE_SIZE,
            [DXIL_SPV_SHADER_QUIRK_FORCE_NONUNIFORM] = QUIRK_ALL_NON_UNIFORM,
    };

    if ((uint32_t)o->quirk >= ARRAY_SIZE(quirks))
        fail_unsupported(&c->context, DXIL_SPIRV_ERROR_BAD_OPTION, "Quirk %u is unknown.", o->quirk);
    /* A refusal would stop the game on every driver, and few look for the note. */
    if (o->quirk == DXIL_SPV_SHADER_QUIRK_NON_SEMANTIC_SIGNAL_CONCURRENT_WORKGROUP)
        context_warn(&c->context, DXIL_SPIRV_WARNING_DECLINED,
                "The note that asks a driver for fair scheduling is declined.");
    c->target.quirks |= quirks[o->quirk];
}

READER(descriptor_qa)
{
    refuse_if(c, o->enabled, "Descriptor QA");
}

READER(instruction_instrumentation)
{
    refuse_if(c, o->enabled, "Instruction instrumentation");
}

READER(extended_non_semantic)
{
    if (o->enabled)
        context_warn(&c->context, DXIL_SPIRV_WARNING_DECLINED, "Non-semantic notes for a debugger are declined.");
}

static option_reader *const readers[] = {
        [DXIL_SPV_OPTION_ROOT_CONSTANT_INLINE_UNIFORM_BLOCK] = read_root_constant_inline_uniform_block,
        [DXIL_SPV_OPTION_BINDLESS_CBV_SSBO_EMULATION] = read_bindless_cbv_ssbo_emulation,
        [DXIL_SPV_OPTION_PHYSICAL_STORAGE_BUFFER] = read_physical_storage_buffer,
        [DXIL_SPV_OPTION_SBT_DESCRIPTOR_SIZE_LOG2] = read_sbt_descriptor_size_log2,
        [DXIL_SPV_OPTION_SSBO_ALIGNMENT] = read_ssbo_alignment,
        [DXIL_SPV_OPTION_BINDLESS_TYPED_BUFFER_OFFSETS] = read_bindless_typed_buffer_offsets,
        [DXIL_SPV_OPTION_BINDLESS_OFFSET_BUFFER_LAYOUT] = read_bindless_offset_buffer_layout,
        [DXIL_SPV_OPTION_PHYSICAL_ADDRESS_DESCRIPTOR_INDEXING] = read_physical_address_descriptor_indexing,

        [DXIL_SPV_OPTION_DUAL_SOURCE_BLENDING] = read_dual_source_blending,
        [DXIL_SPV_OPTION_OUTPUT_SWIZZLE] = read_output_swizzle,
        [DXIL_SPV_OPTION_RASTERIZER_SAMPLE_COUNT] = read_rasterizer_sample_count,
        [DXIL_SPV_OPTION_VIEW_INSTANCING] = read_view_instancing,
        [DXIL_SPV_OPTION_NVAPI] = read_nvapi,
        [DXIL_SPV_OPTION_SHADER_SOURCE_FILE] = read_shader_source_file,

        [DXIL_SPV_OPTION_SHADER_DEMOTE_TO_HELPER] = read_shader_demote_to_helper,
        [DXIL_SPV_OPTION_TYPED_UAV_READ_WITHOUT_FORMAT] = read_typed_uav_read_without_format,
        [DXIL_SPV_OPTION_STORAGE_INPUT_OUTPUT_16BIT] = needs_nothing,
        [DXIL_SPV_OPTION_MIN_PRECISION_NATIVE_16BIT] = read_min_precision_native_16bit,
        [DXIL_SPV_OPTION_ARITHMETIC_RELAXED_PRECISION] = needs_nothing,
        [DXIL_SPV_OPTION_DENORM_PRESERVE_SUPPORT] = read_denorm_preserve_support,
        [DXIL_SPV_OPTION_FLOAT_CONTROLS_2] = needs_nothing,
        [DXIL_SPV_OPTION_FLOAT8_SUPPORT] = read_float8_support,
        [DXIL_SPV_OPTION_SHADER_I8_DOT] = read_shader_i8_dot,
        [DXIL_SPV_OPTION_MIXED_FLOAT_DOT_PRODUCT] = needs_nothing,
        [DXIL_SPV_OPTION_SCALAR_BLOCK_LAYOUT] = read_scalar_block_layout,
        [DXIL_SPV_OPTION_RAW_ACCESS_CHAINS_NV] = needs_nothing,
        [DXIL_SPV_OPTION_SSBO_ADDRESSING_BEHAVIOR] = needs_nothing,
        [DXIL_SPV_OPTION_VULKAN_MEMORY_MODEL] = needs_nothing,
        [DXIL_SPV_OPTION_BARYCENTRIC_KHR] = needs_nothing,
        [DXIL_SPV_OPTION_SUBGROUP_PROPERTIES] = needs_nothing,
        [DXIL_SPV_OPTION_SUBGROUP_PARTITIONED_NV] = needs_nothing,
        [DXIL_SPV_OPTION_QUAD_CONTROL_RECONVERGENCE] = read_quad_control_reconvergence,
        [DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES_NV] = read_compute_shader_derivatives_nv,
        [DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES] = read_compute_shader_derivatives,
        [DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES_QUAD] = read_compute_shader_derivatives_quad,
        [DXIL_SPV_OPTION_SHADER_RAY_TRACING_PRIMITIVE_CULLING] = read_shader_ray_tracing_primitive_culling,
        [DXIL_SPV_OPTION_OPACITY_MICROMAP] = read_opacity_micromap,
        [DXIL_SPV_OPTION_DRIVER_VERSION] = read_driver_version,

        [DXIL_SPV_OPTION_INVARIANT_POSITION] = read_invariant_position,
        [DXIL_SPV_OPTION_PRECISE_CONTROL] = read_precise_control,
        [DXIL_SPV_OPTION_FORCE_SUBGROUP_SIZE] = read_force_subgroup_size,
        [DXIL_SPV_OPTION_STRICT_HELPER_LANE_WAVE_OPS] = needs_nothing,
        [DXIL_SPV_OPTION_SAMPLE_GRAD_OPTIMIZATION_CONTROL] = read_sample_grad_optimization_control,
        [DXIL_SPV_OPTION_BRANCH_CONTROL] = read_branch_control,
        [DXIL_SPV_OPTION_DESCRIPTOR_HEAP_ROBUSTNESS] = read_descriptor_heap_robustness,
        [DXIL_SPV_OPTION_ROBUST_PHYSICAL_CBV_LOAD] = read_robust_physical_cbv_load,
        [DXIL_SPV_OPTION_EXTENDED_ROBUSTNESS] = needs_nothing,
        [DXIL_SPV_OPTION_MAX_TESS_FACTOR] = read_max_tess_factor,
        [DXIL_SPV_OPTION_DEAD_CODE_ELIMINATE] = needs_nothing,
        [DXIL_SPV_OPTION_SHADER_QUIRK] = read_shader_quirk,

        [DXIL_SPV_OPTION_DESCRIPTOR_QA] = read_descriptor_qa,
        [DXIL_SPV_OPTION_INSTRUCTION_INSTRUMENTATION] = read_instruction_instrumentation,
        [DXIL_SPV_OPTION_EXTENDED_NON_SEMANTIC] = read_extended_non_semantic,
};

dxil_spv_bool dxil_spv_converter_supports_option(dxil_spv_option type)
{
    return (uint32_t)type < ARRAY_SIZE(readers) && readers[type];
}

struct addition
{
    dxil_spv_converter converter;
    const dxil_spv_option_base *option;
};

static void add_option(struct shader_context *context, void *data)
{
    const struct addition *addition = data;

    require(addition->converter, addition->option, "The option is NULL.");
    if (!dxil_spv_converter_supports_option(addition->option->type))
        fail_unsupported(context, DXIL_SPIRV_ERROR_BAD_OPTION, "Option %u is unknown.", addition->option->type);
    readers[addition->option->type](addition->converter, addition->option);
}

dxil_spv_result dxil_spv_converter_add_option(dxil_spv_converter c, const dxil_spv_option_base *option)
{
    return call_logged(&c->context, add_option, &(struct addition){c, option});
}
