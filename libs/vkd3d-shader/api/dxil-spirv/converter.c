/* Making and setting up a converter. */
#include "api/dxil-spirv/converter.h"

#include <stdlib.h>

#define CONVERTER_BASE_SIZE 512

dxil_spv_result dxil_spv_create_converter(dxil_spv_parsed_blob parsed, dxil_spv_converter *out)
{
    dxil_spv_converter c = calloc(1, sizeof(*c));

    *out = c;
    if (!c)
        return log_out_of_memory();
    context_init(&c->context, parsed->context.source_name, VKD3D_SHADER_LOG_WARNING, CONVERTER_BASE_SIZE);
    c->blob = parsed;
    set_default_options(c);
    return DXIL_SPV_SUCCESS;
}

void dxil_spv_converter_free(dxil_spv_converter c)
{
    if (!c)
        return;
    free(c->result.spirv.words);
    context_finish(&c->context, NULL);
    free(c);
}

void converter_call(dxil_spv_converter c, void (*work)(struct shader_context *context, void *data), void *data)
{
    const dxil_spv_result result = call_logged(&c->context, work, data);

    if (c->failure == DXIL_SPV_SUCCESS)
        c->failure = result;
}

static void copy_entry_point(struct shader_context *context, void *data)
{
    const char **name = data;

    *name = arena_strndup(&context->arena, *name, strlen(*name));
}

void dxil_spv_converter_set_entry_point(dxil_spv_converter c, const char *name)
{
    c->entry_point = name && *name ? name : NULL;
    if (c->entry_point)
        converter_call(c, copy_entry_point, (void *)&c->entry_point);
}

#define DEFINE_SETTER(name, type) \
    void dxil_spv_converter_set_##name##_remapper(dxil_spv_converter c, dxil_spv_##type##_remapper_cb ask, void *user) \
    { \
        c->remappers.name.ask = ask; \
        c->remappers.name.user = user; \
    }

DEFINE_SETTER(srv, srv)
DEFINE_SETTER(uav, uav)
DEFINE_SETTER(cbv, cbv)
DEFINE_SETTER(sampler, sampler)
DEFINE_SETTER(vertex_input, vertex_input)
DEFINE_SETTER(stage_input, shader_stage_io)
DEFINE_SETTER(stage_output, shader_stage_io)
DEFINE_SETTER(stream_output, stream_output)

void dxil_spv_converter_set_root_descriptor_count(dxil_spv_converter c, unsigned addresses)
{
    c->model.root_addresses = addresses;
}

void dxil_spv_converter_set_root_constant_word_count(dxil_spv_converter c, unsigned words)
{
    c->model.root_words = words;
}

void dxil_spv_converter_set_patch_location_offset(dxil_spv_converter c, unsigned location)
{
    c->model.has_patch_location = location != UINT32_MAX;
    c->model.patch_location = location;
}

dxil_spv_result dxil_spv_converter_set_meta_descriptor(dxil_spv_converter c, dxil_spv_meta_descriptor which,
        dxil_spv_meta_descriptor_kind kind, unsigned set, unsigned binding)
{
    const bool is_table = kind == DXIL_SPV_META_DESCRIPTOR_KIND_READONLY_SSBO
            || kind == DXIL_SPV_META_DESCRIPTOR_KIND_UBO_CONTAINING_BDA;
    const bool is_constant = kind == DXIL_SPV_META_DESCRIPTOR_KIND_UBO_CONTAINING_CONSTANT;

    if (which == DXIL_SPV_META_DESCRIPTOR_RESOURCE_DESCRIPTOR_HEAP_SIZE && is_constant)
    {
        c->model.heap_size = (struct meta_descriptor){kind, set, binding};
    }
    else if (which == DXIL_SPV_META_DESCRIPTOR_RAW_DESCRIPTOR_HEAP_VIEW && is_table)
    {
        c->model.address_table = (struct meta_descriptor){kind, set, binding};
    }
    else if (which != DXIL_SPV_META_DESCRIPTOR_DYNAMIC_VIEW_INSTANCING_OFFSETS)
    {
        caller_log(DXIL_SPV_LOG_LEVEL_ERROR, "Meta descriptor %u of kind %u is not supported.", which, kind);
        return DXIL_SPV_ERROR_UNSUPPORTED_FEATURE;
    }
    return DXIL_SPV_SUCCESS;
}

static void decline_note(const char *note)
{
    caller_log(DXIL_SPV_LOG_LEVEL_WARN, "A debugger's note of %s is declined: the SPIR-V will not have it.", note);
}

void dxil_spv_converter_add_root_parameter_mapping(dxil_spv_converter c, unsigned parameter, unsigned byte_offset)
{
    (void)c, (void)parameter, (void)byte_offset;
    decline_note("a root parameter");
}

void dxil_spv_converter_add_root_descriptor_mapping(
        dxil_spv_converter c, unsigned parameter, unsigned set, unsigned binding)
{
    (void)c, (void)parameter, (void)set, (void)binding;
    decline_note("a root descriptor");
}

void dxil_spv_converter_add_non_semantic_debug_info(
        dxil_spv_converter c, const char *name, const void *bytes, size_t size)
{
    (void)c, (void)bytes, (void)size;
    decline_note(name);
}
