#include "proton.h"
#include "dxil_spirv_c.h"
#include "targets.h"
#include "validator.h"

#include <string.h>

#define ADD_OPTION(c, name, identifier, ...) \
    dxil_spv_converter_add_option(c, &(dxil_spv_option_##name){{DXIL_SPV_OPTION_##identifier}, __VA_ARGS__}.base)

#define ROOT_ADDRESSES 4
#define ROOT_WORDS 16

enum
{
    HEAP_SET,
    TABLES_SET,
    PLAIN_SET,
};

struct trial
{
    struct random random;
    unsigned int next_binding;
    bool has_error, has_bad_line;
};

static dxil_spv_bool flip(struct trial *s)
{
    return (dxil_spv_bool)random_below(&s->random, 2);
}

static void note_line(void *user, dxil_spv_log_level level, const char *line)
{
    struct trial *s = user;

    s->has_error |= level == DXIL_SPV_LOG_LEVEL_ERROR;
    s->has_bad_line |= strchr(line, '\x1b') || strchr(line, '\n') != line + strlen(line) - 1;
}

static dxil_spv_vulkan_binding place(struct trial *s, const dxil_spv_d3d_binding *question)
{
    const bool is_heap = question->register_index == UINT32_MAX;
    const bool may_be_address = question->kind == DXIL_SPV_RESOURCE_KIND_RAW_BUFFER
            || question->kind == DXIL_SPV_RESOURCE_KIND_STRUCTURED_BUFFER
            || question->kind == DXIL_SPV_RESOURCE_KIND_CONSTANT_BUFFER
            || question->kind == DXIL_SPV_RESOURCE_KIND_RT_ACCELERATION_STRUCTURE;
    dxil_spv_vulkan_binding answer = {.set = PLAIN_SET, .binding = s->next_binding++};

    if (may_be_address && question->range_size == 1 && !random_below(&s->random, 3))
    {
        answer.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_BUFFER_DEVICE_ADDRESS;
        answer.root_constant_index = random_below(&s->random, ROOT_ADDRESSES);
        return answer;
    }
    if (is_heap || random_below(&s->random, 4))
    {
        answer = (dxil_spv_vulkan_binding){.set = HEAP_SET, .bindless.use_heap = true};
        answer.root_constant_index = is_heap ? UINT32_MAX : random_below(&s->random, ROOT_WORDS);
        answer.bindless.heap_root_offset = is_heap ? 0 : random_below(&s->random, 3);
    }
    if (may_be_address && flip(s))
        answer.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
    return answer;
}

static dxil_spv_bool remap_srv(void *user, const dxil_spv_d3d_binding *question, dxil_spv_srv_vulkan_binding *answer)
{
    answer->buffer_binding = place(user, question);
    answer->offset_binding.set = TABLES_SET;
    return true;
}

static dxil_spv_bool remap_uav(
        void *user, const dxil_spv_uav_d3d_binding *question, dxil_spv_uav_vulkan_binding *answer)
{
    answer->buffer_binding = place(user, &question->d3d_binding);
    answer->counter_binding = answer->buffer_binding;
    answer->counter_binding.set += PLAIN_SET + 1;
    answer->counter_binding.descriptor_type = random_below(&((struct trial *)user)->random, 3);
    answer->offset_binding.set = TABLES_SET;
    return true;
}

static dxil_spv_bool remap_cbv(void *user, const dxil_spv_d3d_binding *question, dxil_spv_cbv_vulkan_binding *answer)
{
    struct trial *s = user;

    answer->push_constant = question->range_size == 1 && flip(s);
    if (answer->push_constant)
        answer->vulkan.push_constant.offset_in_words = random_below(&s->random, ROOT_WORDS);
    else
        answer->vulkan.uniform_binding = place(s, question);
    return true;
}

static dxil_spv_bool remap_sampler(void *user, const dxil_spv_d3d_binding *question, dxil_spv_vulkan_binding *answer)
{
    *answer = place(user, question);
    return true;
}

static void describe_layout(struct trial *s, dxil_spv_converter c)
{
    dxil_spv_converter_set_root_descriptor_count(c, ROOT_ADDRESSES);
    dxil_spv_converter_set_root_constant_word_count(c, ROOT_WORDS);
    dxil_spv_converter_set_srv_remapper(c, remap_srv, s);
    dxil_spv_converter_set_uav_remapper(c, remap_uav, s);
    dxil_spv_converter_set_cbv_remapper(c, remap_cbv, s);
    dxil_spv_converter_set_sampler_remapper(c, remap_sampler, s);
    dxil_spv_converter_set_meta_descriptor(c, DXIL_SPV_META_DESCRIPTOR_RAW_DESCRIPTOR_HEAP_VIEW,
            DXIL_SPV_META_DESCRIPTOR_KIND_READONLY_SSBO, TABLES_SET, 1);
    ADD_OPTION(c, physical_storage_buffer, PHYSICAL_STORAGE_BUFFER, true);
    ADD_OPTION(c, root_constant_inline_uniform_block, ROOT_CONSTANT_INLINE_UNIFORM_BLOCK, TABLES_SET, 2, flip(s));
    ADD_OPTION(c, ssbo_alignment, SSBO_ALIGNMENT, flip(s) ? 4 : 64);
    ADD_OPTION(c, bindless_typed_buffer_offsets, BINDLESS_TYPED_BUFFER_OFFSETS, flip(s));
    ADD_OPTION(c, descriptor_heap_robustness, DESCRIPTOR_HEAP_ROBUSTNESS, flip(s));
}

static void describe_local_signature(dxil_spv_converter c)
{
    dxil_spv_converter_add_local_root_constants(c, 2, 0, 5);
    dxil_spv_converter_add_local_root_descriptor(c, DXIL_SPV_RESOURCE_CLASS_SRV, 0, 0);
    dxil_spv_converter_add_local_root_descriptor_table(c, DXIL_SPV_RESOURCE_CLASS_SRV, 1, 0, UINT32_MAX, 3);
}

static void describe_device(struct trial *s, dxil_spv_converter c)
{
    const unsigned int swizzles[] = {random_below(&s->random, 256)};
    const dxil_spv_shader_quirk quirk = 1 + random_below(&s->random, DXIL_SPV_SHADER_QUIRK_FORCE_NONUNIFORM);

    ADD_OPTION(c, shader_demote_to_helper, SHADER_DEMOTE_TO_HELPER, flip(s));
    ADD_OPTION(c, typed_uav_read_without_format, TYPED_UAV_READ_WITHOUT_FORMAT, flip(s));
    ADD_OPTION(c, min_precision_native_16bit, MIN_PRECISION_NATIVE_16BIT, flip(s));
    ADD_OPTION(c, compute_shader_derivatives, COMPUTE_SHADER_DERIVATIVES, false, flip(s));
    ADD_OPTION(c, view_instancing, VIEW_INSTANCING, flip(s), true, 1000, 1001);
    ADD_OPTION(c, output_swizzle, OUTPUT_SWIZZLE, swizzles, 1);
    ADD_OPTION(c, shader_quirk, SHADER_QUIRK, quirk);
}

static const char *judge_refusal(const struct trial *s, dxil_spv_result result)
{
    if (result == DXIL_SPV_ERROR_OUT_OF_MEMORY)
        return "A small input ran out of memory.";
    return s->has_error ? NULL : "A refusal logged no error.";
}

static const char *convert(struct trial *s, dxil_spv_parsed_blob blob, dxil_spv_converter c)
{
    dxil_spv_compiled_spirv spirv;
    dxil_spv_result result;
    unsigned int count;
    const char *name;

    dxil_spv_parsed_blob_get_num_entry_points(blob, &count);
    if (count && !dxil_spv_parsed_blob_get_entry_point_name(blob, random_below(&s->random, count), &name))
        dxil_spv_converter_set_entry_point(c, name);
    if (random_below(&s->random, 4))
        describe_layout(s, c);
    if (count > 1 && flip(s))
        describe_local_signature(c);
    describe_device(s, c);
    if ((result = dxil_spv_converter_run(c)))
        return judge_refusal(s, result);
    ++fuzz_translation_count;
    dxil_spv_converter_get_compiled_spirv(c, &spirv);
    return validate_spirv((struct vkd3d_shader_code){spirv.data, spirv.size}, RULES_PROTON);
}

/* Reads all that a subobject points to, for the sanitizer's sake. */
static bool subobjects_fit(dxil_spv_parsed_blob blob, struct vkd3d_shader_code container)
{
    bool fit = true;

    for (unsigned int i = 0; i < dxil_spv_parsed_blob_get_num_rdat_subobjects(blob); ++i)
    {
        dxil_spv_rdat_subobject subobject;

        dxil_spv_parsed_blob_get_rdat_subobject(blob, i, &subobject);
        fit &= strlen(subobject.subobject_name) < container.size;
        for (unsigned int j = 0; j < subobject.num_exports; ++j)
            fit &= strlen(subobject.exports[j]) < container.size;
        if (subobject.payload_size)
            fit &= (uintptr_t)subobject.payload - (uintptr_t)container.code + subobject.payload_size <= container.size;
    }
    return fit;
}

const char *convert_and_judge(struct vkd3d_shader_code container, struct random random)
{
    struct trial s = {.random = random};
    dxil_spv_converter c = NULL;
    dxil_spv_parsed_blob blob;
    dxil_spv_result result;
    const char *problem;

    dxil_spv_set_thread_log_callback(note_line, &s);
    if ((result = dxil_spv_parse_dxil_blob(container.code, container.size, &blob))
            || (result = dxil_spv_create_converter(blob, &c)))
        problem = judge_refusal(&s, result);
    else if (!subobjects_fit(blob, container))
        problem = "A subobject lies outside the container.";
    else
        problem = convert(&s, blob, c);
    dxil_spv_converter_free(c);
    dxil_spv_parsed_blob_free(blob);
    dxil_spv_set_thread_log_callback(NULL, NULL);
    return s.has_bad_line ? "A logged message is not one plain line." : problem;
}
