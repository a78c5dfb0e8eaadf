/* The entry points that take a shader. Every source becomes bytecode, and every target is made from that. */
#include "api/vkd3d/call.h"
#include "api/vkd3d/d3dbc_source.h"
#include "api/vkd3d/debug.h"
#include "api/vkd3d/float_rules.h"
#include "base/float_state.h"
#include "base/request.h"
#include "base/views.h"
#include "api/vkd3d/scan.h"
#include "api/vkd3d/translate.h"
#include "d3d-asm/d3d_asm.h"
#include "dxbc/local_root_signature.h"
#include "dxbc/pdb.h"
#include "dxbc/runtime_data.h"
#include "dxil/dxil.h"
#include "hlsl/hlsl.h"
#include "hlsl/preprocessor/preprocess.h"
#include "hlsl/root_signature.h"
#include "pipeline/pipeline.h"
#include "spirv-text/disassemble.h"
#include "tpf/tpf.h"
#include "vkd3d-common/log.h"
#include "vkd3d_shader_ext.h"
#include "vsir/print.h"

#include <stdlib.h>

enum bytecode_form
{
    FORM_CONTAINER,
    FORM_D3DBC,
    /* These two can only be listed. */
    FORM_EFFECT,
    FORM_TEXTURE_SHADER,
};

struct job
{
    const struct vkd3d_shader_compile_info *info;
    struct scan_outputs scan;
    /* The program is to have names and source lines. */
    bool keeps_debug, wants_hlsl_lines;
    /* May be NULL. */
    const char *pdb_path;
    /* The source itself, or what HLSL compiles to. */
    struct vkd3d_shader_code bytecode;
    struct bytecode_lines lines;
    enum bytecode_form form;
    /* The one that the form names. */
    struct dxbc_container container;
    struct d3dbc_shader d3dbc;
    /* These come with the program. */
    struct d3dbc_signatures d3dbc_signatures;
    /* NULL until get_program() is called. */
    struct vsir_program *program;
    /* From malloc(). Freed if the job fails. */
    struct vkd3d_shader_code out;
};

static struct vsir_program *read_dxil(struct dxil_reader *reader, const struct job *job)
{
    const struct vkd3d_shader_ext_entry_point_info *choice =
            find_chained(job->info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_ENTRY_POINT_INFO);
    const bool reports = choice && choice->report, is_library = dxbc_find_section(&job->container, DXBC_TAG_RDAT);
    const struct dxil_entries entries = reports || is_library ? dxil_list_entries(reader) : (struct dxil_entries){0};
    const char *name = choice ? choice->name : NULL;
    struct vsir_program *program;

    for (uint32_t i = 0; reports && i < entries.count; ++i)
    {
        const struct dxil_entry *entry = &entries.items[i];

        choice->report(choice->context, entry->name, entry->is_node ? "node" : vsir_stage_name(entry->stage));
    }
    if (job->keeps_debug)
        dxil_keep_debug_information(reader, &job->container);
    program = dxil_translate(reader, name);
    if (is_library && vsir_stage_is(program, RAY_STAGES))
    {
        const struct dxil_entry *entry = &entries.items[name ? dxil_find_entry(entries, name) : 0];

        program->local_root_signature =
                dxbc_find_local_root_signature(program->context, &job->container, entry->name, entry->mangled_name);
    }
    return program;
}

static struct vsir_program *read_tpf(struct shader_context *context, const struct job *job)
{
    struct vsir_program *program =
            tpf_read(context, &job->container, overrides_allow_refactoring(job->info), job->lines);

    if (job->keeps_debug)
        tpf_name_resources(program, &job->container);
    return program;
}

/* The section decides, not the caller's source type: libvkd3d 1.2 calls every container TPF. */
static struct vsir_program *read_container(struct shader_context *context, const struct job *job)
{
    const struct vkd3d_shader_code *dxil = dxbc_find_section(&job->container, DXBC_TAG_DXIL);

    if (dxil)
        return read_dxil(dxil_open(context, dxil->code, dxil->size), job);
    if (dxbc_find_tpf(&job->container))
        return read_tpf(context, job);
    context_fail(context, VKD3D_ERROR_INVALID_ARGUMENT, DXBC_ERROR_NO_SHADER,
            "None of the container's %u sections is a shader (DXIL, SHEX or SHDR).", job->container.section_count);
}

static struct vsir_program *get_program(struct shader_context *context, struct job *job)
{
    if (job->program)
        return job->program;
    if (job->form == FORM_EFFECT || job->form == FORM_TEXTURE_SHADER)
        context_fail(context, VKD3D_ERROR_INVALID_ARGUMENT, API_ERROR_UNSUPPORTED_SOURCE,
                "An effect or a texture shader can be listed, but not scanned or translated.");
    if (job->form == FORM_D3DBC)
        job->program = read_d3dbc_program(context, job->info, &job->d3dbc, job->lines, &job->d3dbc_signatures);
    else
        job->program = read_container(context, job);
    if (job->form == FORM_D3DBC && job->keeps_debug)
        d3dbc_name_resources(job->program, &job->d3dbc);
    return job->program;
}

/* Callers treat text as a string, although its size leaves out the terminator. */
static struct vkd3d_shader_code export_text(struct shader_context *context, const char *text, size_t length)
{
    return (struct vkd3d_shader_code){context_export(context, length ? text : "", length + 1), length};
}

static void write_spirv(struct shader_context *context, struct job *job)
{
    struct vsir_program *program = get_program(context, job);

    apply_float_overrides(program, job->info);
    job->out = translate_to_spirv(program, job->info);
}

static uint32_t formatting(const struct job *job)
{
    return compile_option(job->info, VKD3D_SHADER_COMPILE_OPTION_FORMATTING,
            VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT | VKD3D_SHADER_COMPILE_OPTION_FORMATTING_HEADER);
}

/* A program that parses a listing can do without them. */
static bool has_comments(const struct job *job)
{
    return formatting(job) & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_HEADER;
}

static uint32_t shader_formatting(const struct job *job)
{
    return job->keeps_debug && has_comments(job) ? formatting(job) | D3D_ASM_NAMES : formatting(job) & ~D3D_ASM_NAMES;
}

static void write_spirv_text(struct shader_context *context, struct job *job)
{
    struct string_buffer text = {.arena = &context->arena};
    struct vkd3d_shader_code binary;

    write_spirv(context, job);
    binary = job->out;
    spirv_disassemble(context, binary.code, binary.size / 4, formatting(job), &text);
    job->out = export_text(context, text.text, text.length);
    vkd3d_shader_free_shader_code(&binary);
}

static void list_container(struct shader_context *context, struct job *job, struct string_buffer *text)
{
    const struct vkd3d_shader_code *root_signature = dxbc_find_section(&job->container, DXBC_TAG_RTS0);
    const bool is_dxil = dxbc_find_section(&job->container, DXBC_TAG_DXIL);

    if (!is_dxil && dxbc_find_tpf(&job->container))
    {
        d3d_asm_write(context, &job->container, shader_formatting(job), text);
        if (has_comments(job))
            d3d_asm_comment_root_signature(context, root_signature, "RS", "// ", text);
    }
    else if (!is_dxil && root_signature)
    {
        d3d_asm_write_root_signature(context, root_signature, text);
    }
    else
    {
        vsir_print(get_program(context, job), text);
        d3d_asm_comment_root_signature(context, root_signature, "RS", "; ", text);
        d3d_asm_comment_root_signature(context, &job->program->local_root_signature, "LOCAL_RS", "; ", text);
    }
}

static void write_d3d_asm(struct shader_context *context, struct job *job)
{
    struct string_buffer text = {.arena = &context->arena};

    if (job->form == FORM_EFFECT)
        d3d_asm_write_effect(context, &job->bytecode, formatting(job), &text);
    else if (job->form == FORM_TEXTURE_SHADER)
        d3d_asm_write_texture_shader(context, &job->bytecode, formatting(job), &text);
    else if (job->form == FORM_D3DBC)
        d3d_asm_write_d3dbc(context, &job->d3dbc, shader_formatting(job), &text);
    else
        list_container(context, job, &text);
    job->out = export_text(context, text.text, text.length);
}

static void write_container(struct shader_context *context, struct job *job)
{
    job->out = export_code(context, job->bytecode);
}

static const struct target_type
{
    const char *name, *extension;
    void (*write)(struct shader_context *context, struct job *job);
} targets[] = {
        [VKD3D_SHADER_TARGET_SPIRV_BINARY] = {"spirv-binary", "spv", write_spirv},
        [VKD3D_SHADER_TARGET_SPIRV_TEXT] = {"spirv-text", "spv.s", write_spirv_text},
        [VKD3D_SHADER_TARGET_D3D_ASM] = {"d3d-asm", "d3d.s", write_d3d_asm},
        [VKD3D_SHADER_TARGET_D3D_BYTECODE] = {"d3dbc", "d3dbc", write_container},
        [VKD3D_SHADER_TARGET_DXBC_TPF] = {"dxbc-tpf", "dxbc", write_container},
        [VKD3D_SHADER_TARGET_GLSL] = {.name = "glsl"},
        [VKD3D_SHADER_TARGET_FX] = {"fx", "fx", write_container},
        [VKD3D_SHADER_TARGET_MSL] = {.name = "msl"},
};

static const enum vkd3d_shader_source_type source_types[] = {
        VKD3D_SHADER_SOURCE_DXBC_TPF,
        VKD3D_SHADER_SOURCE_HLSL,
        VKD3D_SHADER_SOURCE_D3D_BYTECODE,
        VKD3D_SHADER_SOURCE_DXBC_DXIL,
        VKD3D_SHADER_SOURCE_FX,
        VKD3D_SHADER_SOURCE_TX,
};

static const enum vkd3d_shader_target_type listing_targets[] = {VKD3D_SHADER_TARGET_D3D_ASM};

static const enum vkd3d_shader_target_type bytecode_targets[] = {
        VKD3D_SHADER_TARGET_SPIRV_BINARY,
        VKD3D_SHADER_TARGET_SPIRV_TEXT,
        VKD3D_SHADER_TARGET_D3D_ASM,
};

static const enum vkd3d_shader_target_type hlsl_targets[] = {
        VKD3D_SHADER_TARGET_SPIRV_BINARY,
        VKD3D_SHADER_TARGET_SPIRV_TEXT,
        VKD3D_SHADER_TARGET_D3D_ASM,
        VKD3D_SHADER_TARGET_D3D_BYTECODE,
        VKD3D_SHADER_TARGET_DXBC_TPF,
        VKD3D_SHADER_TARGET_FX,
};

#define TARGETS(list) list, ARRAY_SIZE(list)

static const struct source
{
    const char *name, *extension;
    const enum vkd3d_shader_target_type *targets;
    unsigned int target_count;
} sources[] = {
        [VKD3D_SHADER_SOURCE_DXBC_TPF] = {"dxbc-tpf", "dxbc", TARGETS(bytecode_targets)},
        [VKD3D_SHADER_SOURCE_HLSL] = {"hlsl", "hlsl", TARGETS(hlsl_targets)},
        [VKD3D_SHADER_SOURCE_D3D_BYTECODE] = {"d3dbc", "d3dbc", TARGETS(bytecode_targets)},
        [VKD3D_SHADER_SOURCE_DXBC_DXIL] = {"dxbc-dxil", "dxil", TARGETS(bytecode_targets)},
        [VKD3D_SHADER_SOURCE_FX] = {"fx", "fx", TARGETS(listing_targets)},
        [VKD3D_SHADER_SOURCE_TX] = {"tx", "tx", TARGETS(listing_targets)},
};

const enum vkd3d_shader_source_type *vkd3d_shader_get_supported_source_types(unsigned int *count)
{
    *count = ARRAY_SIZE(source_types);
    return source_types;
}

const enum vkd3d_shader_target_type *vkd3d_shader_get_supported_target_types(
        enum vkd3d_shader_source_type source_type, unsigned int *count)
{
    const bool is_known = (unsigned int)source_type < ARRAY_SIZE(sources);

    *count = is_known ? sources[source_type].target_count : 0;
    return is_known ? sources[source_type].targets : NULL;
}

static const struct source *find_source(struct shader_context *context, unsigned int type)
{
    if (type >= ARRAY_SIZE(sources) || !sources[type].name)
        fail_argument(context, API_ERROR_UNSUPPORTED_SOURCE, "Source type %#x is unknown.", type);
    return &sources[type];
}

static const struct target_type *find_target(
        struct shader_context *context, const struct source *source, unsigned int type)
{
    if (type >= ARRAY_SIZE(targets) || !targets[type].name)
        fail_argument(context, API_ERROR_UNSUPPORTED_TARGET, "Target type %#x is unknown.", type);
    for (unsigned int i = source->target_count; i--;)
    {
        if (source->targets[i] == type)
            return &targets[type];
    }
    fail_argument(context, API_ERROR_UNSUPPORTED_TARGET, "Target type %s is not supported for source type %s.",
            targets[type].name, source->name);
}

static struct preprocessed_text preprocess_source(struct shader_context *context, const struct job *job)
{
    const struct preprocessed_text preprocessed = hlsl_preprocess(context, job->info);

    debug_dump(job->info, "preproc", "hlsl", (struct vkd3d_shader_code){preprocessed.text, preprocessed.length});
    return preprocessed;
}

static void decode_d3dbc(struct shader_context *context, struct job *job)
{
    job->form = FORM_D3DBC;
    job->d3dbc = d3dbc_decode(context, &job->bytecode);
    job->bytecode.size = job->d3dbc.size;
}

static void compile_hlsl(struct shader_context *context, struct job *job)
{
    const enum hlsl_format format = hlsl_output_format(job->info);

    if (hlsl_wants_root_signature(job->info))
        job->bytecode = hlsl_compile_root_signature(context, job->info);
    else
        job->bytecode = hlsl_compile(
                context, job->info, preprocess_source(context, job), job->wants_hlsl_lines ? &job->lines : NULL);
    if (format == HLSL_FORMAT_EFFECT)
        job->form = FORM_EFFECT;
    else if (format == HLSL_FORMAT_D3DBC)
        decode_d3dbc(context, job);
    else
        dxbc_parse(context, &job->bytecode, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &job->container);
}

/* Direct3D 9's callers are not told how long a shader is, and pass that on. */
static void measure_source(struct shader_context *context, struct job *job)
{
    struct vkd3d_shader_compile_info *info = ARENA_NEW(&context->arena, struct vkd3d_shader_compile_info, 1);

    *info = *job->info;
    info->source.size = d3dbc_decode(context, &info->source).size;
    job->info = info;
}

static void parse_container(struct shader_context *context, struct job *job)
{
    dxbc_parse(context, &job->bytecode, 0, &job->container);
    if (job->pdb_path)
        pdb_add_sections(context, job->pdb_path, &job->container);
}

static void read_source(struct shader_context *context, struct job *job, const struct source *source)
{
    const enum vkd3d_shader_source_type type = job->info->source_type;

    if (type == VKD3D_SHADER_SOURCE_D3D_BYTECODE && job->info->source.size == SIZE_MAX)
        measure_source(context, job);
    debug_dump(job->info, "source", source->extension, job->info->source);
    job->bytecode = job->info->source;
    if (type == VKD3D_SHADER_SOURCE_HLSL)
        compile_hlsl(context, job);
    else if (type == VKD3D_SHADER_SOURCE_D3D_BYTECODE)
        decode_d3dbc(context, job);
    else if (type == VKD3D_SHADER_SOURCE_FX)
        job->form = FORM_EFFECT;
    else if (type == VKD3D_SHADER_SOURCE_TX)
        job->form = FORM_TEXTURE_SHADER;
    else
        parse_container(context, job);

    if (!scan_is_wanted(&job->scan))
        return;
    pipeline_settle_handles(get_program(context, job));
    scan_program(&job->scan, job->info, job->program);
    if (job->form == FORM_D3DBC)
        scan_d3dbc_signatures(context, &job->scan, &job->d3dbc_signatures);
    else
        scan_stored_signatures(&job->scan, &job->container, job->program);
}

static void check_info(struct shader_context *context, const struct vkd3d_shader_compile_info *info)
{
    if (info->type != VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO)
        fail_argument(context, API_ERROR_BAD_STRUCTURE_TYPE, "The compile info has structure type %#x.", info->type);
    if ((!info->source.code && info->source.size) || (!info->options && info->option_count))
        fail_argument(context, API_ERROR_MISSING_ARGUMENT, "The compile info has a size for an array that is NULL.");
}

static void check_views(struct shader_context *context, const struct vkd3d_shader_compile_info *info)
{
    const struct vkd3d_shader_ext_inspect_info *inspect =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_INSPECT_INFO);

    if (info->source_type != VKD3D_SHADER_SOURCE_HLSL
            && (view_is_asked_for(inspect, VIEW_HLSL_INLINED) || view_is_asked_for(inspect, VIEW_HLSL)))
        fail_argument(context, API_ERROR_UNSUPPORTED_SOURCE, "The views of the HLSL compiler need HLSL as the source.");
}

static void choose_debug_information(struct shader_context *context, struct job *job)
{
    const struct vkd3d_shader_compile_info *info = job->info;
    const struct vkd3d_shader_ext_pdb_info *pdb = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_PDB_INFO);
    const bool is_container =
            info->source_type == VKD3D_SHADER_SOURCE_DXBC_DXIL || info->source_type == VKD3D_SHADER_SOURCE_DXBC_TPF;

    job->keeps_debug = !debug_is_stripped(info);
    if (!job->keeps_debug)
        return;
    job->pdb_path = pdb ? pdb->path : debug_pdb_path();
    if (pdb && pdb->path && !is_container)
        context_warn(context, API_WARNING_OPTION_DOES_NOT_APPLY, "A PDB is read only for DXIL.");
    if (!compile_option(info, VKD3D_SHADER_COMPILE_OPTION_EXT_HLSL_LINES, 0))
        return;
    job->wants_hlsl_lines = info->source_type == VKD3D_SHADER_SOURCE_HLSL && target_is_spirv(info);
    if (!job->wants_hlsl_lines)
        context_warn(context, API_WARNING_OPTION_DOES_NOT_APPLY,
                "The option for source lines applies only from HLSL to SPIR-V.");
}

static void compile(struct shader_context *context, void *data)
{
    struct job *job = data;

    check_info(context, job->info);
    job->scan = scan_begin(job->info);
    check_views(context, job->info);
    choose_debug_information(context, job);

    const struct source *source = find_source(context, job->info->source_type);
    const struct target_type *target = find_target(context, source, job->info->target_type);

    read_source(context, job, source);
    target->write(context, job);
    debug_dump(job->info, "target", target->extension, job->out);
    LOG(LOG_TRACE, "%s: %s: %zu bytes of %s gave %zu bytes of %s.", vkd3d_shader_get_version(NULL, NULL),
            context->source_name, job->info->source.size, source->name, job->out.size, target->name);
}

static void scan(struct shader_context *context, void *data)
{
    struct job *job = data;

    check_info(context, job->info);
    job->scan = scan_begin(job->info);
    read_source(context, job, find_source(context, job->info->source_type));
    /* A scan that asks for nothing still checks the shader. */
    get_program(context, job);
}

static int run_job(void (*work)(struct shader_context *context, void *data),
        const struct vkd3d_shader_compile_info *info, struct vkd3d_shader_code *out, char **messages)
{
    struct job job = {.info = info};
    struct shader_context context;
    enum vkd3d_result result;
    struct float_state float_state;

    context_init(&context, info->source_name, info->log_level, context_expected_memory(info->source.size));
    float_state_reset(&float_state);
    result = context_run(&context, work, &job);
    float_state_restore(&float_state);
    context_finish(&context, messages);

    if (result < 0)
    {
        scan_discard(&job.scan);
        vkd3d_shader_free_shader_code(&job.out);
        job.out = (struct vkd3d_shader_code){0};
    }
    if (out)
        *out = job.out;
    return result;
}

int vkd3d_shader_compile(
        const struct vkd3d_shader_compile_info *compile_info, struct vkd3d_shader_code *out, char **messages)
{
    return run_job(compile, compile_info, out, messages);
}

int vkd3d_shader_scan(const struct vkd3d_shader_compile_info *compile_info, char **messages)
{
    return run_job(scan, compile_info, NULL, messages);
}

static void preprocess(struct shader_context *context, void *data)
{
    struct job *job = data;
    struct preprocessed_text preprocessed;

    check_info(context, job->info);
    debug_dump(job->info, "source", "hlsl", job->info->source);
    preprocessed = preprocess_source(context, job);
    job->out = export_text(context, preprocessed.text, preprocessed.length);
}

int vkd3d_shader_preprocess(
        const struct vkd3d_shader_compile_info *compile_info, struct vkd3d_shader_code *out, char **messages)
{
    return run_job(preprocess, compile_info, out, messages);
}
