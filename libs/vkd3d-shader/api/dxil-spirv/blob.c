/* Parsing a container, and the memory in which it is translated. */
#include "api/dxil-spirv/blob.h"
#include "base/debug_settings.h"
#include "dxbc/pdb.h"
#include "dxbc/tpf_format.h"
#include "tpf/tpf.h"

#include <stdatomic.h>
#include <stdlib.h>

#define BLOB_NAME "shader"
#define BLOB_BASE_SIZE 1024

struct parse
{
    dxil_spv_parsed_blob blob;
    struct vkd3d_shader_code source;
    struct dxil_entries entries;
};

static struct workspace *workspace_create(const struct dxbc_container *container)
{
    const struct vkd3d_shader_code *dxil = dxbc_find_section(container, DXBC_TAG_DXIL);
    struct workspace *workspace = malloc(sizeof(*workspace));

    if (!workspace)
        return NULL;
    context_init(&workspace->context, BLOB_NAME, VKD3D_SHADER_LOG_WARNING,
            context_expected_memory(dxil ? dxil->size : container->size));
    workspace->reader = NULL;
    return workspace;
}

struct workspace *workspace_take(dxil_spv_parsed_blob blob)
{
    struct workspace *first = atomic_exchange(&blob->first_workspace, NULL);

    return first ? first : workspace_create(&blob->container);
}

struct vsir_program *workspace_read(struct workspace *workspace, dxil_spv_parsed_blob blob, const char *name)
{
    const struct vkd3d_shader_code *dxil = dxbc_find_section(&blob->container, DXBC_TAG_DXIL);

    if (!dxil)
    {
        struct vsir_program *program =
                tpf_read(&workspace->context, &blob->container, false, (struct bytecode_lines){0});

        if (!debug_setting(DEBUG_STRIP))
            tpf_name_resources(program, &blob->container);
        return program;
    }
    if (!workspace->reader)
        workspace->reader = dxil_open(&workspace->context, dxil->code, dxil->size);
    /* That is what games get from dxil-spirv. */
    dxil_read_constants_as_floats(workspace->reader);
    if (!debug_setting(DEBUG_STRIP))
        dxil_keep_debug_information(workspace->reader, &blob->container);
    return dxil_translate(workspace->reader, name);
}

void workspace_free(struct workspace *workspace)
{
    if (workspace)
        context_finish(&workspace->context, NULL);
    free(workspace);
}

/* The code, and what has its names and source lines. */
static void keep_dxil_sections(struct arena *arena, struct dxbc_container *container)
{
    static const uint32_t tags[] = {DXBC_TAG_DXIL, DXBC_TAG_STAT, DXBC_TAG_ILDB};
    const uint32_t wanted = debug_setting(DEBUG_STRIP) ? 1 : ARRAY_SIZE(tags);
    struct vkd3d_shader_dxbc_section_desc kept[ARRAY_SIZE(tags)];
    uint32_t count = 0;

    for (uint32_t i = 0; i < wanted; ++i)
    {
        const struct vkd3d_shader_code *data = dxbc_find_section(container, tags[i]);

        if (data)
            kept[count++] = (struct vkd3d_shader_dxbc_section_desc){
                    tags[i], {arena_strndup(arena, data->code, data->size), data->size}};
    }
    memcpy(container->sections, kept, count * sizeof(*kept));
    container->section_count = count;
}

static void keep_bytes(struct arena *arena, struct dxbc_container *container, const char *source)
{
    const char *copy;

    if (dxbc_find_section(container, DXBC_TAG_DXIL))
    {
        keep_dxil_sections(arena, container);
        return;
    }
    copy = arena_strndup(arena, source, container->size);
    for (uint32_t i = 0; i < container->section_count; ++i)
    {
        struct vkd3d_shader_code *data = &container->sections[i].data;

        data->code = copy + ((const char *)data->code - source);
    }
}

static void list_dxil_entries(struct shader_context *context, void *data)
{
    struct parse *parse = data;
    struct workspace *workspace = parse->blob->first_workspace;
    const struct vkd3d_shader_code *dxil = dxbc_find_section(&parse->blob->container, DXBC_TAG_DXIL);

    workspace->reader = dxil_open(context, dxil->code, dxil->size);
    parse->entries = dxil_list_entries(workspace->reader);
}

static const char *copy_name(struct arena *arena, const char *name)
{
    return arena_strndup(arena, name, strlen(name));
}

static void copy_entries(struct shader_context *context, void *data)
{
    const struct parse *parse = data;
    struct dxil_entry *copies = ARENA_NEW(&context->arena, struct dxil_entry, parse->entries.count);

    for (uint32_t i = 0; i < parse->entries.count; ++i)
    {
        copies[i] = parse->entries.items[i];
        copies[i].name = copy_name(&context->arena, copies[i].name);
        copies[i].mangled_name = copy_name(&context->arena, copies[i].mangled_name);
    }
    parse->blob->entries = (struct dxil_entries){copies, parse->entries.count};
}

static struct dxil_entries list_tpf_entry(struct shader_context *context, const struct dxbc_container *container)
{
    const struct vkd3d_shader_code *section = dxbc_find_tpf(container);
    struct dxil_entry *entry = ARENA_NEW(&context->arena, struct dxil_entry, 1);

    if (!section || section->size < 4)
        fail_invalid(context, DXBC_ERROR_NO_SHADER,
                "None of the container's %u sections is a shader (DXIL, SHEX or SHDR).", container->section_count);
    *entry = (struct dxil_entry){"main", "main", tpf_get(read_u32(section->code), TPF_VERSION_STAGE), false};
    return (struct dxil_entries){entry, 1};
}

static void read_container(struct shader_context *context, void *data)
{
    const struct parse *parse = data;
    dxil_spv_parsed_blob blob = parse->blob;
    struct vkd3d_shader_code whole = parse->source;
    const char *pdb_path = debug_setting(DEBUG_STRIP) ? NULL : debug_pdb_path();

    if (!whole.code)
        fail_argument(context, DXIL_SPIRV_ERROR_BAD_ARGUMENT, "The blob is NULL.");
    dxbc_parse(context, &whole, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &blob->container);
    blob->subobjects = runtime_data_read_subobjects(context, &blob->container);
    if (!dxbc_find_section(&blob->container, DXBC_TAG_DXIL))
        blob->entries = list_tpf_entry(context, &blob->container);
    if (pdb_path)
        pdb_add_sections(context, pdb_path, &blob->container);
    keep_bytes(&context->arena, &blob->container, whole.code);
}

static dxil_spv_result parse_blob(struct parse *parse)
{
    dxil_spv_parsed_blob blob = parse->blob;
    dxil_spv_result result = call_logged(&blob->context, read_container, parse);
    struct workspace *workspace;

    if (result != DXIL_SPV_SUCCESS || blob->entries.count)
        return result;
    blob->first_workspace = workspace = workspace_create(&blob->container);
    if (!workspace)
        return log_out_of_memory();
    result = call_logged(&workspace->context, list_dxil_entries, parse);
    return result == DXIL_SPV_SUCCESS ? call_logged(&blob->context, copy_entries, parse) : result;
}

dxil_spv_result dxil_spv_parse_dxil_blob(const void *bytes, size_t size, dxil_spv_parsed_blob *out)
{
    struct parse parse = {.blob = calloc(1, sizeof(*parse.blob)), .source = {bytes, size}};
    dxil_spv_result result;

    *out = NULL;
    if (!parse.blob)
        return log_out_of_memory();
    context_init(&parse.blob->context, BLOB_NAME, VKD3D_SHADER_LOG_WARNING, BLOB_BASE_SIZE);
    result = parse_blob(&parse);
    if (result == DXIL_SPV_SUCCESS)
        *out = parse.blob;
    else
        dxil_spv_parsed_blob_free(parse.blob);
    return result;
}

void dxil_spv_parsed_blob_free(dxil_spv_parsed_blob parsed)
{
    if (!parsed)
        return;
    workspace_free(parsed->first_workspace);
    context_finish(&parsed->context, NULL);
    free(parsed);
}
