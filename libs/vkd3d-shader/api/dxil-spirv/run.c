/* Running a converter, and reading what that gave. */
#include "api/dxil-spirv/converter.h"
#include "base/debug_settings.h"
#include "base/float_state.h"
#include "lower/lower.h"
#include "pipeline/pipeline.h"
#include "vkd3d-common/log.h"
#include "vsir/usage.h"

#include <stdlib.h>

struct run
{
    dxil_spv_converter converter;
    struct workspace *workspace;
};

static bool writes_layer(const struct vsir_program *program)
{
    for (uint32_t signature = VSIR_SIGNATURE_OUTPUT; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
        {
            if (program->signatures[signature].items[i].sysval == VSIR_SYSVAL_LAYER)
                return true;
        }
    }
    return false;
}

static void note_results(const struct description *d, struct translation *result)
{
    const struct vsir_program *program = d->program;

    result->properties = program->properties;
    if (program->stage == VSIR_STAGE_COMPUTE && !program->properties.wave_size[0])
        result->properties.wave_size[0] = d->converter->required_wave_size;
    result->assumed_wave_size = guess_wave_size(program);
    result->writes_layer = d->converter->feeds_rasteriser && writes_layer(program);
    result->reads_lane_count = program->used_sysvals & VSIR_SYSVAL_BIT(LANE_COUNT);
    if (program->stage == VSIR_STAGE_HULL)
        result->patch_location = layout_first_location(&d->layout, program, VSIR_SIGNATURE_PATCH, 0);
    else
        result->properties.input_vertices = 0;
}

static void translate(struct shader_context *context, void *data)
{
    const struct run *run = data;
    dxil_spv_converter c = run->converter;
    const uint32_t entry = c->entry_point ? dxil_find_entry(c->blob->entries, c->entry_point) : 0;
    struct description d = {.converter = c};
    struct pipeline pipeline;

    if (c->entry_point && entry == c->blob->entries.count)
        fail_argument(context, DXIL_SPIRV_ERROR_BAD_ARGUMENT, "There is no entry point named \"%s\".", c->entry_point);
    d.program = workspace_read(run->workspace, c->blob, c->entry_point);
    c->result.entry = &c->blob->entries.items[entry];
    if (c->nvapi.enabled)
        lower_name_nvapi_uav(d.program, c->nvapi.register_space, c->nvapi.register_index);

    pipeline_init(&pipeline, d.program, NULL, debug_setting(DEBUG_FORCE_VALIDATION));
    pipeline.job.target = &c->target;
    pipeline_run(&pipeline, PIPELINE_PREPARE);
    vsir_find_usage(d.program);
    remap_resources(&d);
    remap_varyings(&d);
    note_results(&d, &c->result);

    c->target.strips_debug = debug_setting(DEBUG_STRIP);
    pipeline.job.layout = &d.layout;
    pipeline_run(&pipeline, PIPELINE_LOWER);
    pipeline_run(&pipeline, PIPELINE_STRUCTURE);
    c->result.spirv = spirv_write(d.program, &c->target);
    LOG(LOG_TRACE, "vkd3d-shader, as dxil-spirv: %s gave %zu words.", context->source_name, c->result.spirv.count);
}

dxil_spv_result dxil_spv_converter_run(dxil_spv_converter c)
{
    struct run run = {.converter = c};
    struct float_state float_state;
    dxil_spv_result result;

    free(c->result.spirv.words);
    c->result = (struct translation){0};
    if (c->failure != DXIL_SPV_SUCCESS)
        return c->failure;
    if (!(run.workspace = workspace_take(c->blob)))
        return log_out_of_memory();
    run.workspace->context.source_name = c->context.source_name;

    float_state_reset(&float_state);
    result = call_logged(&run.workspace->context, translate, &run);
    float_state_restore(&float_state);
    workspace_free(run.workspace);
    if (result != DXIL_SPV_SUCCESS)
        c->result = (struct translation){0};
    return result;
}

static dxil_spv_result status(dxil_spv_converter c)
{
    if (c->result.spirv.words)
        return DXIL_SPV_SUCCESS;
    caller_log(DXIL_SPV_LOG_LEVEL_ERROR, "The converter has no results: it has not run, or its run failed.");
    return DXIL_SPV_ERROR_GENERIC;
}

static dxil_spv_result give(dxil_spv_converter c, uint32_t value, unsigned *out)
{
    *out = value;
    return status(c);
}

dxil_spv_result dxil_spv_converter_get_compiled_spirv(dxil_spv_converter c, dxil_spv_compiled_spirv *out)
{
    *out = (dxil_spv_compiled_spirv){c->result.spirv.words, c->result.spirv.count * sizeof(uint32_t)};
    return status(c);
}

dxil_spv_result dxil_spv_converter_get_compiled_entry_point(dxil_spv_converter c, const char **out)
{
    *out = c->result.entry ? c->result.entry->name : NULL;
    return status(c);
}

dxil_spv_result dxil_spv_converter_get_compute_workgroup_dimensions(
        dxil_spv_converter c, unsigned *width, unsigned *height, unsigned *depth)
{
    *width = c->result.properties.group_size[0];
    *height = c->result.properties.group_size[1];
    *depth = c->result.properties.group_size[2];
    return status(c);
}

dxil_spv_result dxil_spv_converter_get_compute_wave_size_range(
        dxil_spv_converter c, unsigned *least, unsigned *most, unsigned *preferred)
{
    *least = c->result.properties.wave_size[0];
    *most = c->result.properties.wave_size[1];
    *preferred = c->result.properties.wave_size[2];
    return status(c);
}

dxil_spv_result dxil_spv_converter_get_compute_required_wave_size(dxil_spv_converter c, unsigned *out)
{
    const uint32_t *sizes = c->result.properties.wave_size;

    return give(c, sizes[2] ? sizes[2] : sizes[0], out);
}

dxil_spv_result dxil_spv_converter_get_compute_heuristic_min_wave_size(dxil_spv_converter c, unsigned *out)
{
    return give(c, c->result.assumed_wave_size.minimum, out);
}

dxil_spv_result dxil_spv_converter_get_compute_heuristic_max_wave_size(dxil_spv_converter c, unsigned *out)
{
    return give(c, c->result.assumed_wave_size.maximum, out);
}

dxil_spv_result dxil_spv_converter_get_patch_vertex_count(dxil_spv_converter c, unsigned *out)
{
    return give(c, c->result.properties.input_vertices, out);
}

dxil_spv_result dxil_spv_converter_get_patch_location_offset(dxil_spv_converter c, unsigned *out)
{
    return give(c, c->result.patch_location, out);
}

dxil_spv_result dxil_spv_converter_is_multiview_compatible(dxil_spv_converter c, dxil_spv_bool *out)
{
    *out = !c->result.writes_layer;
    return status(c);
}

dxil_spv_bool dxil_spv_converter_uses_subgroup_size(dxil_spv_converter c)
{
    return c->result.reads_lane_count;
}
