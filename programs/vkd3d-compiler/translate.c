#include "translate.h"
#include "files.h"
#include "includes.h"
#include "interrupts.h"
#include "text.h"

#include <stdlib.h>

struct request
{
    const struct options *options;
    const char *name, *entry_point;
    struct vkd3d_shader_code code;
    const struct source_format *source;
    const struct target_format *target;
    struct translation *result;
};

static void report_view(void *translation, const char *view, const char *text)
{
    (void)view;
    append_text(&((struct translation *)translation)->report, "%s", text);
}

static void report_entry_point(void *translation, const char *name, const char *stage)
{
    char *printable = format_text("%s", name);

    replace_control_characters(printable);
    append_text(&((struct translation *)translation)->report, "%s\t%s\n", printable, stage);
    free(printable);
}

static int call_library(const struct request *request, const struct vkd3d_shader_compile_info *info)
{
    struct translation *result = request->result;
    struct vkd3d_shader_code output = {0};
    /* The library writes its dumps through temporary files too. */
    const bool dumps = getenv("VKD3D_SHADER_DUMP_PATH");
    char *messages = NULL;
    int status;

    if (dumps)
        hold_interrupts();
    if (request->options->action == ACTION_PREPROCESS)
        status = vkd3d_shader_preprocess(info, &output, &messages);
    else if (request->options->action == ACTION_COMPILE)
        status = vkd3d_shader_compile(info, &output, &messages);
    else
        status = vkd3d_shader_scan(info, &messages);
    if (dumps)
        release_interrupts();

    /* The list is complete before any entry point is read, so a failure after it does not matter. */
    if (request->options->action == ACTION_LIST_ENTRY_POINTS && result->report)
        status = VKD3D_OK;
    else if (messages)
        append_text(&result->messages, "%s", messages);
    vkd3d_shader_free_messages(messages);
    if (status >= 0)
        result->output = output;
    return status;
}

#define LINK(head, structure) ((structure).next = (head).next, (head).next = &(structure))

static int chain_and_call(const struct request *request)
{
    const struct options *options = request->options;
    const struct vkd3d_shader_compile_option values[] = {
            {VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_2_2},
            {VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY, options->compatibility},
            {VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV, options->buffer_uav},
            {VKD3D_SHADER_COMPILE_OPTION_CHILD_EFFECT, options->child_effect},
            {VKD3D_SHADER_COMPILE_OPTION_EXT_HLSL_LINES, options->hlsl_lines},
            {VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS, options->raw_storage_buffers},
            {VKD3D_SHADER_COMPILE_OPTION_FEATURE, options->features},
            {VKD3D_SHADER_COMPILE_OPTION_FORMATTING, options->formatting},
            {VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN, options->coordinate_origin},
            {VKD3D_SHADER_COMPILE_OPTION_INCLUDE_EMPTY_BUFFERS_IN_EFFECTS, options->include_empty_buffers},
            {VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ORDER, options->matrix_order},
            {VKD3D_SHADER_COMPILE_OPTION_STRIP_DEBUG, options->strip_debug},
            /* Last, so that it can be left off. */
            {VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV, options->typed_uav},
    };
    struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .source = request->code,
            .source_type = request->source->type,
            .target_type = request->target->type,
            .options = values,
            .option_count = ARRAY_SIZE(values) - !options->has_typed_uav,
            .log_level = VKD3D_SHADER_LOG_INFO,
            .source_name = request->name,
    };
    enum vkd3d_shader_spirv_extension extensions[EXT_EXTENSION_SHIFT];
    struct vkd3d_shader_spirv_target_info spirv = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .extensions = extensions,
    };
    struct vkd3d_shader_ext_target_info device = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO,
            .vulkan_minor_version =
                    options->describes_device ? options->vulkan_minor_version : VKD3D_SHADER_EXT_VULKAN_AS_NEEDED,
            .extensions = options->extensions >> EXT_EXTENSION_SHIFT,
    };
    struct vkd3d_shader_ext_heap_info heaps = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_HEAP_INFO,
            .bindings = options->heaps,
            .binding_count = options->heap_count,
    };
    struct vkd3d_shader_ext_mesh_info mesh = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_MESH_INFO,
            .vertex_outputs = options->mesh_signatures.output,
            .primitive_outputs = options->mesh_signatures.patch_constant,
    };
    struct vkd3d_shader_ext_quirk_info quirks = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_QUIRK_INFO,
            .quirks = options->quirks,
            .max_tess_factor = options->max_tess_factor,
    };
    struct vkd3d_shader_ext_nvapi_info nvapi = options->nvapi;
    struct vkd3d_shader_ext_entry_point_info entry_point = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_ENTRY_POINT_INFO,
            .name = request->entry_point,
            .report = options->action == ACTION_LIST_ENTRY_POINTS ? report_entry_point : NULL,
            .context = request->result,
    };
    struct vkd3d_shader_ext_inspect_info inspect = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_INSPECT_INFO,
            .views = options->views,
            .report = report_view,
            .context = request->result,
    };
    struct vkd3d_shader_ext_pdb_info pdb = {.type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_PDB_INFO, .path = options->pdb};
    struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
            .entry_point = options->entry_point,
            .profile = options->profile,
    };
    struct include_search includes = {
            .main_path = request->name,
            .folders = options->include_folders,
            .folder_count = options->include_folder_count,
    };
    struct vkd3d_shader_preprocess_info preprocess = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
            .macros = options->macros,
            .macro_count = options->macro_count,
            .pfn_open_include = open_include,
            .pfn_close_include = close_include,
            .include_context = &includes,
    };
    int status;

    for (unsigned int extension = 0; extension < EXT_EXTENSION_SHIFT; ++extension)
    {
        if (options->extensions >> extension & 1)
            extensions[spirv.extension_count++] = extension;
    }
    LINK(info, spirv);
    LINK(info, quirks);
    if (nvapi.type)
        LINK(info, nvapi);
    LINK(info, device);
    if (options->heap_count)
        LINK(info, heaps);
    if (options->mesh_shader.size)
        LINK(info, mesh);
    if (options->views)
        LINK(info, inspect);
    if (options->pdb)
        LINK(info, pdb);
    if (request->source->type == VKD3D_SHADER_SOURCE_HLSL)
    {
        LINK(info, hlsl);
        LINK(info, preprocess);
    }
    else
    {
        LINK(info, entry_point);
    }

    status = call_library(request, &info);
    end_include_search(&includes, &request->result->messages);
    return status;
}

static bool is_spirv(const struct target_format *target)
{
    return target->type == VKD3D_SHADER_TARGET_SPIRV_BINARY || target->type == VKD3D_SHADER_TARGET_SPIRV_TEXT;
}

static const char *bytecode_of_profile(const char *profile)
{
    if (!strncmp(profile, "fx_", 3))
        return "fx";
    return strlen(profile) > 3 && profile[1] == 's' && strchr("123", profile[3]) ? "d3dbc" : "dxbc-tpf";
}

/* Returns NULL, or why the request cannot be met, for the caller to free. */
static char *choose_formats(struct request *request)
{
    const struct options *options = request->options;
    const struct source_format *source = options->source;
    const char *problem = NULL;
    bool is_hlsl;

    if (!source && !request->code.size && expects_hlsl(options))
        source = find_source_format("hlsl");
    if (!source && !(source = detect_source_format(&request->code, &problem)))
        return format_text("%s", problem);
    is_hlsl = source->type == VKD3D_SHADER_SOURCE_HLSL;
    request->source = source;
    request->target = options->target ? options->target : find_target_format(source->default_target);
    if (is_hlsl && !options->target && options->profile)
        request->target = find_target_format(bytecode_of_profile(options->profile));
    /* Views are steps on the way to SPIR-V. */
    if (options->views && !options->target && !options->output)
        request->target = find_target_format("spirv-binary");

    if (options->action == ACTION_PREPROCESS)
        return is_hlsl ? NULL : format_text("-E takes HLSL, and this is %s.", source->name);
    if (options->action == ACTION_LIST_ENTRY_POINTS)
    {
        return source->type == VKD3D_SHADER_SOURCE_DXBC_DXIL
                ? NULL
                : format_text("--list-entry-points takes dxbc-dxil, and this is %s.", source->name);
    }
    if (!is_target_supported(source, request->target))
        return format_text("The target type %s is not supported for %s.", request->target->name, source->name);
    if (options->views && !is_spirv(request->target))
        return format_text("--dump and --stats need a SPIR-V target, and not %s.", request->target->name);
    if (is_hlsl && !options->profile)
        return format_text("The input is text. If it is HLSL, give its profile, such as -p ps_5_0.");
    return NULL;
}

/* The library takes a root signature only in a container. */
static int call_on_root_signature(struct request request)
{
    const struct vkd3d_shader_dxbc_section_desc section = {read_u32("RTS0"), request.code};
    int status = vkd3d_shader_serialize_dxbc(1, &section, &request.code, NULL);

    if (status < 0)
        return status;
    status = chain_and_call(&request);
    vkd3d_shader_free_shader_code(&request.code);
    return status;
}

static bool translate_code(struct request *request)
{
    struct translation *result = request->result;
    char *problem = choose_formats(request);
    int status;

    if (problem)
    {
        append_error(&result->messages, request->name, "%s", problem);
        free(problem);
        return false;
    }
    result->is_binary = request->options->action == ACTION_COMPILE && request->target->is_binary;

    status = request->source == find_source_format("rs") ? call_on_root_signature(*request) : chain_and_call(request);
    if (status == VKD3D_ERROR_OUT_OF_MEMORY)
        append_error(&result->messages, request->name, "Out of memory.");
    else if (status < 0 && !result->messages)
        append_error(&result->messages, request->name, "The library failed with result %d.", status);
    return status >= 0;
}

char *name_source(const char *path, const char *entry_point)
{
    if (entry_point)
        return format_text("%s:%s", path, entry_point);
    return format_text("%s", is_standard_stream(path) ? "<stdin>" : path);
}

bool translate(
        const struct options *options, const char *path, const char *entry_point, struct translation *translation)
{
    char *name = name_source(path, entry_point);
    struct request request = {.options = options,
            .name = name,
            .entry_point = entry_point ? entry_point : options->entry_point,
            .result = translation};
    const int error = is_standard_stream(path) ? read_stream(stdin, &request.code) : read_file(path, &request.code);
    bool succeeded = false;

    *translation = (struct translation){0};
    if (error)
        append_error(&translation->messages, name, "Cannot read the file: %s.", strerror(error));
    else
        succeeded = translate_code(&request);
    free((void *)request.code.code);
    free(name);
    return succeeded;
}

static void add_entry_point(void *data, const char *name, const char *stage)
{
    struct entry_points *list = data;

    (void)stage;
    list->names = grow_array(list->names, list->count, sizeof(*list->names));
    list->names[list->count++] = format_text("%s", name);
}

struct entry_points list_entry_points(const char *path)
{
    struct entry_points list = {0};
    const struct vkd3d_shader_ext_entry_point_info listing = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_ENTRY_POINT_INFO, .report = add_entry_point, .context = &list};
    struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &listing,
            .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL};

    /* A pipe can be read only once. Whatever fails here fails again when it is translated, with its message. */
    if (!is_regular_file(path) || read_file(path, &info.source))
        return list;
    if (is_library(&info.source))
        (void)vkd3d_shader_scan(&info, NULL);
    free((void *)info.source.code);
    return list;
}

void free_translation(struct translation *translation)
{
    vkd3d_shader_free_shader_code(&translation->output);
    free(translation->messages);
    free(translation->report);
    *translation = (struct translation){0};
}

bool expects_hlsl(const struct options *options)
{
    if (options->source)
        return options->source->type == VKD3D_SHADER_SOURCE_HLSL;
    return options->profile || options->action == ACTION_PREPROCESS;
}
