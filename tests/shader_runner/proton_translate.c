/* Translates through dxil-spirv's interface, with the layout of proton.h. */
#include "shader_runner/proton.h"

#include "vkd3d_shader_ext.h"

#include <strings.h>

#define ADD_OPTION(c, name, identifier, ...) \
    dxil_spv_converter_add_option(c, &(dxil_spv_option_##name){{DXIL_SPV_OPTION_##identifier}, __VA_ARGS__}.base)

struct stage_call
{
    struct runner *r;
    struct assembly *assembly;
};

static bool has_option(const struct runner *r, uint32_t option)
{
    return r->requirements->options & option;
}

static bool is_raw(dxil_spv_resource_kind kind)
{
    return kind == DXIL_SPV_RESOURCE_KIND_RAW_BUFFER || kind == DXIL_SPV_RESOURCE_KIND_STRUCTURED_BUFFER;
}

static VkDescriptorType descriptor_type(const struct runner *r, enum resource_kind slots, dxil_spv_resource_kind kind)
{
    if (slots == RESOURCE_SAMPLER)
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    if (slots == RESOURCE_CBV)
        return has_option(r, OPTION_STORAGE_CBVS) ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                                  : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (is_raw(kind) && has_option(r, OPTION_STORAGE_BUFFERS))
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    if (is_raw(kind) || kind == DXIL_SPV_RESOURCE_KIND_TYPED_BUFFER)
        return slots == RESOURCE_UAV ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                     : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    return slots == RESOURCE_UAV ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static dxil_spv_vulkan_binding in_heap(enum resource_kind slots, const dxil_spv_d3d_binding *question, uint32_t binding)
{
    dxil_spv_vulkan_binding answer = {.binding = binding, .root_constant_index = UINT32_MAX, .bindless.use_heap = true};

    if (question->register_index != UINT32_MAX)
    {
        answer.root_constant_index = ROOT_CONSTANT_WORDS + slots;
        answer.bindless.heap_root_offset = TABLE_OFFSET + question->register_index;
    }
    return answer;
}

static dxil_spv_vulkan_binding as_address(uint32_t number)
{
    return (dxil_spv_vulkan_binding){
            .root_constant_index = number, .descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_BUFFER_DEVICE_ADDRESS};
}

static void note_type(const struct stage_call *call, enum resource_kind slots, const dxil_spv_d3d_binding *question,
        VkDescriptorType type)
{
    const bool is_heap = question->register_index == UINT32_MAX;
    const uint32_t first = is_heap ? 0 : question->register_index;

    for (uint32_t i = first; i < MAX_SLOTS && i - first < question->range_size; ++i)
        call->assembly->proton->types[is_heap ? i : table_start(slots) + i] |= (uint16_t)(1u << type);
}

static dxil_spv_vulkan_binding place(
        const struct stage_call *call, enum resource_kind slots, const dxil_spv_d3d_binding *question)
{
    const bool is_scene = question->kind == DXIL_SPV_RESOURCE_KIND_RT_ACCELERATION_STRUCTURE;
    const VkDescriptorType type = descriptor_type(call->r, slots, question->kind);
    dxil_spv_vulkan_binding answer = in_heap(slots, question, is_scene ? BINDING_ADDRESSES : type);

    if (has_option(call->r, OPTION_ROOT_DESCRIPTORS) && (is_scene || is_raw(question->kind))
            && question->register_index < ROOT_SLOTS)
        return as_address((slots == RESOURCE_UAV ? ROOT_SLOTS : 0) + question->register_index);
    if (is_scene || (type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && slots != RESOURCE_CBV))
        answer.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
    if (!is_scene)
        note_type(call, slots, question, type);
    return answer;
}

static dxil_spv_bool remap_srv(void *user, const dxil_spv_d3d_binding *question, dxil_spv_srv_vulkan_binding *answer)
{
    answer->buffer_binding = place(user, RESOURCE_SRV, question);
    answer->offset_binding.binding = BINDING_OFFSETS;
    return true;
}

static dxil_spv_bool remap_uav(
        void *user, const dxil_spv_uav_d3d_binding *question, dxil_spv_uav_vulkan_binding *answer)
{
    answer->buffer_binding = place(user, RESOURCE_UAV, &question->d3d_binding);
    answer->counter_binding = in_heap(RESOURCE_UAV, &question->d3d_binding, BINDING_ADDRESSES);
    answer->offset_binding.binding = BINDING_OFFSETS;
    return true;
}

static dxil_spv_bool remap_cbv(void *user, const dxil_spv_d3d_binding *question, dxil_spv_cbv_vulkan_binding *answer)
{
    const struct stage_call *call = user;

    if (question->register_index || question->range_size != 1 || has_option(call->r, OPTION_STORAGE_CBVS))
        answer->vulkan.uniform_binding = place(call, RESOURCE_CBV, question);
    else if (has_option(call->r, OPTION_ROOT_CONSTANTS))
        *answer = (dxil_spv_cbv_vulkan_binding){.vulkan.push_constant = {0}, .push_constant = true};
    else
        answer->vulkan.uniform_binding = as_address(ROOT_CBV);
    return true;
}

static dxil_spv_bool remap_sampler(void *user, const dxil_spv_d3d_binding *question, dxil_spv_vulkan_binding *answer)
{
    *answer = place(user, RESOURCE_SAMPLER, question);
    return true;
}

static dxil_spv_bool note_mesh_output(
        void *user, const dxil_spv_d3d_shader_stage_io *question, dxil_spv_vulkan_shader_stage_io *answer)
{
    const struct stage_call *call = user;
    const char *semantic = arena_strndup(call->r->arena, question->semantic, strlen(question->semantic));

    *VECTOR_PUSH(call->r->arena, &call->assembly->proton->mesh_outputs) =
            (struct mesh_output){semantic, question->semantic_index, *answer};
    return true;
}

static dxil_spv_bool find_mesh_output(
        void *user, const dxil_spv_d3d_shader_stage_io *question, dxil_spv_vulkan_shader_stage_io *answer)
{
    const struct proton_pipeline *pipeline = ((const struct stage_call *)user)->assembly->proton;

    for (uint32_t i = 0; i < pipeline->mesh_outputs.count; ++i)
    {
        const struct mesh_output *output = &pipeline->mesh_outputs.items[i];

        if (!strcasecmp(output->semantic, question->semantic) && output->semantic_index == question->semantic_index)
        {
            *answer = output->place;
            return true;
        }
    }
    return false;
}

static dxil_spv_bool remap_stream_output(
        void *user, const dxil_spv_d3d_stream_output *question, dxil_spv_vulkan_stream_output *answer)
{
    const struct vkd3d_shader_transform_feedback_info *info = ((const struct stage_call *)user)->assembly->feedback;
    uint32_t offsets[VULKAN_MAX_STREAM_BUFFERS] = {0};

    for (uint32_t i = 0; i < info->element_count && !answer->enable; ++i)
    {
        const struct vkd3d_shader_transform_feedback_element *e = &info->elements[i];

        if (e->semantic_name && !strcasecmp(e->semantic_name, question->semantic)
                && e->semantic_index == question->semantic_index)
            *answer = (dxil_spv_vulkan_stream_output){
                    offsets[e->output_slot], info->buffer_strides[e->output_slot], e->output_slot, true};
        offsets[e->output_slot] += 4u * e->component_count;
    }
    return true;
}

static void add_local_signature(const struct runner *r, dxil_spv_converter c)
{
    const uint32_t nowhere = UINT32_MAX;
    const bool has_constants = has_option(r, OPTION_ROOT_CONSTANTS);

    dxil_spv_converter_add_local_root_constants(c, has_constants ? 0 : nowhere, 0, ROOT_CONSTANT_WORDS - 1);
    dxil_spv_converter_add_local_root_descriptor(c, DXIL_SPV_RESOURCE_CLASS_CBV, has_constants ? nowhere : 0, 0);
    for (uint32_t slots = 0; slots < TABLE_COUNT; ++slots)
    {
        const uint32_t first = slots != RESOURCE_SAMPLER && has_option(r, OPTION_ROOT_DESCRIPTORS) ? ROOT_SLOTS : 0;

        dxil_spv_converter_begin_local_root_descriptor_table(c);
        dxil_spv_converter_add_local_root_descriptor_table(c, slots, nowhere, 0, 1, 0);
        dxil_spv_converter_add_local_root_descriptor_table(c, slots, 0, first, MAX_SLOTS - first, TABLE_OFFSET + first);
        dxil_spv_converter_end_local_root_descriptor_table(c);
    }
}

static void describe_layout(struct stage_call *call, dxil_spv_converter c, enum stage stage)
{
    dxil_spv_converter_set_root_descriptor_count(c, ROOT_CBV + 1);
    dxil_spv_converter_set_root_constant_word_count(c, ROOT_CONSTANT_WORDS + TABLE_COUNT);
    dxil_spv_converter_set_srv_remapper(c, remap_srv, call);
    dxil_spv_converter_set_uav_remapper(c, remap_uav, call);
    dxil_spv_converter_set_cbv_remapper(c, remap_cbv, call);
    dxil_spv_converter_set_sampler_remapper(c, remap_sampler, call);
    ADD_OPTION(c, physical_storage_buffer, PHYSICAL_STORAGE_BUFFER, true);
    /* No stride is a multiple of this, so every view is a window. */
    ADD_OPTION(c, ssbo_alignment, SSBO_ALIGNMENT, 4096);
    ADD_OPTION(c, bindless_typed_buffer_offsets, BINDLESS_TYPED_BUFFER_OFFSETS, true);
    ADD_OPTION(c, bindless_offset_buffer_layout, BINDLESS_OFFSET_BUFFER_LAYOUT, 0, 1, ENTRY_STRIDE);
    ADD_OPTION(
            c, physical_address_descriptor_indexing, PHYSICAL_ADDRESS_DESCRIPTOR_INDEXING, ENTRY_STRIDE, ADDRESS_ENTRY);
    ADD_OPTION(c, sbt_descriptor_size_log2, SBT_DESCRIPTOR_SIZE_LOG2, HANDLE_SIZE_LOG2, HANDLE_SIZE_LOG2 - 1);
    ADD_OPTION(c, bindless_cbv_ssbo_emulation, BINDLESS_CBV_SSBO_EMULATION, has_option(call->r, OPTION_STORAGE_CBVS));
    if (stage == STAGE_LIBRARY && call->assembly->entry_point)
        add_local_signature(call->r, c);
}

static void describe_pipeline(struct stage_call *call, dxil_spv_converter c, enum stage stage)
{
    const struct assembly *assembly = call->assembly;
    const struct runner *r = call->r;

    ADD_OPTION(c, rasterizer_sample_count, RASTERIZER_SAMPLE_COUNT, max_u32(assembly->samples, 1), false);
    ADD_OPTION(c, dual_source_blending, DUAL_SOURCE_BLENDING, r->draw.multiplies_sources);
    ADD_OPTION(c, output_swizzle, OUTPUT_SWIZZLE, r->swizzles, VULKAN_MAX_TARGETS);
    ADD_OPTION(c, view_instancing, VIEW_INSTANCING, r->draw.view_mask != 0,
            assembly->feeds_rasteriser || stage == STAGE_MESH, FIRST_VIEW_CONSTANT,
            r->view_map[1] ? FIRST_VIEW_CONSTANT + 1 : UINT32_MAX);
    if (stage == STAGE_MESH)
        dxil_spv_converter_set_stage_output_remapper(c, note_mesh_output, call);
    if (stage == STAGE_PIXEL && assembly->mesh_signatures)
        dxil_spv_converter_set_stage_input_remapper(c, find_mesh_output, call);
    if (stage == STAGE_DOMAIN && assembly->program.shader_count)
        dxil_spv_converter_set_patch_location_offset(c, assembly->proton->patch_location);
    if (assembly->feedback && assembly->feeds_rasteriser)
        dxil_spv_converter_set_stream_output_remapper(c, remap_stream_output, call);
    if (assembly->entry_point)
        dxil_spv_converter_set_entry_point(c, assembly->entry_point);
}

static void describe_device(const struct runner *r, dxil_spv_converter c)
{
    const struct vulkan_device *device = r->device;
    const bool *has = device->capabilities;
    const bool has_groups = has[VULKAN_COMPUTE_DERIVATIVES] && !has_option(r, OPTION_NO_DERIVATIVE_GROUPS);

    ADD_OPTION(c, shader_demote_to_helper, SHADER_DEMOTE_TO_HELPER, true);
    ADD_OPTION(c, typed_uav_read_without_format, TYPED_UAV_READ_WITHOUT_FORMAT, device->reads_without_format);
    ADD_OPTION(
            c, quad_control_reconvergence, QUAD_CONTROL_RECONVERGENCE, false, has[VULKAN_MAXIMAL_RECONVERGENCE], false);
    ADD_OPTION(c, compute_shader_derivatives, COMPUTE_SHADER_DERIVATIVES, false, has_groups);
    ADD_OPTION(c, compute_shader_derivatives_quad, COMPUTE_SHADER_DERIVATIVES_QUAD, has_groups);
}

static void describe_game(const struct requirements *game, dxil_spv_converter c)
{
    static const struct
    {
        uint32_t ours;
        dxil_spv_shader_quirk theirs;
    } quirks[] = {
            {VKD3D_SHADER_EXT_QUIRK_UAV_BARRIERS_IF_FENCED,
                    DXIL_SPV_SHADER_QUIRK_FORCE_DEVICE_MEMORY_BARRIERS_THREAD_GROUP_COHERENCE},
            {VKD3D_SHADER_EXT_QUIRK_UAV_BARRIERS, DXIL_SPV_SHADER_QUIRK_PROMOTE_GROUP_TO_DEVICE_MEMORY_BARRIER},
            {VKD3D_SHADER_EXT_QUIRK_WAVE_BARRIERS, DXIL_SPV_SHADER_QUIRK_GROUP_SHARED_AUTO_BARRIER},
            {VKD3D_SHADER_EXT_QUIRK_SKIP_SMALL_CUBE_LEVELS, DXIL_SPV_SHADER_QUIRK_ASSUME_BROKEN_SUB_8x8_CUBE_MIPS},
            {VKD3D_SHADER_EXT_QUIRK_FINITE_RSQ, DXIL_SPV_SHADER_QUIRK_FIXUP_RSQRT_INF_NAN},
            {VKD3D_SHADER_EXT_QUIRK_FUSE_PRECISE_MAD, DXIL_SPV_SHADER_QUIRK_PRECISE_FMA},
            {VKD3D_SHADER_EXT_QUIRK_ALL_NON_UNIFORM, DXIL_SPV_SHADER_QUIRK_FORCE_NONUNIFORM},
            {VKD3D_SHADER_EXT_QUIRK_CLAMP_WAVE_SIZE, DXIL_SPV_SHADER_QUIRK_CLAMP_WAVE_SIZE_TO_THREAD_GROUP_32},
            {VKD3D_SHADER_EXT_QUIRK_GUARD_QUADS, DXIL_SPV_SHADER_QUIRK_ROBUST_COMPUTE_QUAD_BROADCAST},
            {VKD3D_SHADER_EXT_QUIRK_GUARD_MESH_COUNTS, DXIL_SPV_SHADER_QUIRK_MESH_OUTPUTS_ROBUSTNESS},
            {VKD3D_SHADER_EXT_QUIRK_DROP_SHADING_RATE, DXIL_SPV_SHADER_QUIRK_IGNORE_PRIMITIVE_SHADING_RATE},
    };

    for (size_t i = 0; i < ARRAY_SIZE(quirks); ++i)
    {
        if (game->quirks & quirks[i].ours)
            ADD_OPTION(c, shader_quirk, SHADER_QUIRK, quirks[i].theirs);
    }
    if (game->quirks & VKD3D_SHADER_EXT_QUIRK_GRADIENTS_TO_BIAS)
        ADD_OPTION(c, sample_grad_optimization_control, SAMPLE_GRAD_OPTIMIZATION_CONTROL, true, true);
    if (game->quirks & VKD3D_SHADER_EXT_QUIRK_ALL_PRECISE)
        ADD_OPTION(c, precise_control, PRECISE_CONTROL, true, false);
    if (game->quirks & VKD3D_SHADER_EXT_QUIRK_ONE_LANE)
        ADD_OPTION(c, force_subgroup_size, FORCE_SUBGROUP_SIZE, 1, false);
    if (game->quirks & VKD3D_SHADER_EXT_QUIRK_KEEP_LOOPS)
        ADD_OPTION(c, branch_control, BRANCH_CONTROL, .force_loop = true);
    ADD_OPTION(c, max_tess_factor, MAX_TESS_FACTOR, game->max_tess_factor);
    ADD_OPTION(c, nvapi, NVAPI, .enabled = game->nvapi_space != 0, .register_space = game->nvapi_space);
}

static void note_error(void *user, dxil_spv_log_level level, const char *line)
{
    if (level == DXIL_SPV_LOG_LEVEL_ERROR)
        fail(user, "%.*s", (int)strcspn(line, "\n"), line);
}

static bool convert(struct stage_call *call, dxil_spv_converter c, enum stage stage, struct vkd3d_shader_code *spirv)
{
    dxil_spv_compiled_spirv compiled;

    describe_layout(call, c, stage);
    describe_pipeline(call, c, stage);
    describe_game(call->r->requirements, c);
    if (call->r->device)
        describe_device(call->r, c);
    if (dxil_spv_converter_run(c) || dxil_spv_converter_get_compiled_spirv(c, &compiled))
        return false;
    if (stage == STAGE_HULL)
        dxil_spv_converter_get_patch_location_offset(c, &call->assembly->proton->patch_location);
    *spirv = (struct vkd3d_shader_code){arena_strndup(call->r->arena, compiled.data, compiled.size), compiled.size};
    return true;
}

bool translate_as_proton(
        struct runner *r, struct assembly *assembly, const struct shader *shader, struct vkd3d_shader_code *spirv)
{
    struct stage_call call = {r, assembly};
    dxil_spv_converter c = NULL;
    dxil_spv_parsed_blob blob;
    bool translated;

    if (!assembly->proton)
        assembly->proton = ARENA_NEW(r->arena, struct proton_pipeline, 1);
    dxil_spv_set_thread_log_callback(note_error, r);
    translated = !dxil_spv_parse_dxil_blob(shader->code.code, shader->code.size, &blob)
            && !dxil_spv_create_converter(blob, &c) && convert(&call, c, shader->stage, spirv);
    dxil_spv_converter_free(c);
    dxil_spv_parsed_blob_free(blob);
    return translated;
}
