/* What a blob tells without being translated: its entry points and its subobjects. */
#include "api/dxil-spirv/blob.h"

_Static_assert((int)SUBOBJECT_LOCAL_ROOT_SIGNATURE == DXIL_SPV_RDAT_SUBOBJECT_KIND_LOCAL_ROOT_SIGNATURE
                && (int)SUBOBJECT_PIPELINE_CONFIG_1 == DXIL_SPV_RDAT_SUBOBJECT_KIND_RAYTRACING_PIPELINE_CONFIG1,
        "both have the format's numbers");

dxil_spv_shader_stage caller_stage(enum vsir_stage stage)
{
    static const uint8_t stages[VSIR_STAGE_COUNT] = {
            [VSIR_STAGE_PIXEL] = DXIL_SPV_STAGE_PIXEL,
            [VSIR_STAGE_VERTEX] = DXIL_SPV_STAGE_VERTEX,
            [VSIR_STAGE_GEOMETRY] = DXIL_SPV_STAGE_GEOMETRY,
            [VSIR_STAGE_HULL] = DXIL_SPV_STAGE_HULL,
            [VSIR_STAGE_DOMAIN] = DXIL_SPV_STAGE_DOMAIN,
            [VSIR_STAGE_COMPUTE] = DXIL_SPV_STAGE_COMPUTE,
            [VSIR_STAGE_RAY_GENERATION] = DXIL_SPV_STAGE_RAY_GENERATION,
            [VSIR_STAGE_INTERSECTION] = DXIL_SPV_STAGE_INTERSECTION,
            [VSIR_STAGE_ANY_HIT] = DXIL_SPV_STAGE_ANY_HIT,
            [VSIR_STAGE_CLOSEST_HIT] = DXIL_SPV_STAGE_CLOSEST_HIT,
            [VSIR_STAGE_MISS] = DXIL_SPV_STAGE_MISS,
            [VSIR_STAGE_CALLABLE] = DXIL_SPV_STAGE_CALLABLE,
            [VSIR_STAGE_MESH] = DXIL_SPV_STAGE_MESH,
            [VSIR_STAGE_AMPLIFICATION] = DXIL_SPV_STAGE_AMPLIFICATION,
    };

    return stage < VSIR_STAGE_COUNT ? stages[stage] : DXIL_SPV_STAGE_UNKNOWN;
}

static const struct dxil_entry *entry_at(dxil_spv_parsed_blob blob, unsigned index)
{
    if (index < blob->entries.count)
        return &blob->entries.items[index];
    caller_log(DXIL_SPV_LOG_LEVEL_ERROR, "There is no entry point %u; the blob has %" PRIu32 ".", index,
            blob->entries.count);
    return NULL;
}

static dxil_spv_shader_stage stage_at(dxil_spv_parsed_blob blob, uint32_t index)
{
    return index < blob->entries.count ? caller_stage(blob->entries.items[index].stage) : DXIL_SPV_STAGE_UNKNOWN;
}

dxil_spv_result dxil_spv_parsed_blob_get_num_entry_points(dxil_spv_parsed_blob parsed, unsigned *out)
{
    *out = parsed->entries.count;
    return DXIL_SPV_SUCCESS;
}

dxil_spv_result dxil_spv_parsed_blob_get_entry_point_name(dxil_spv_parsed_blob parsed, unsigned entry, const char **out)
{
    const struct dxil_entry *found = entry_at(parsed, entry);

    *out = found ? found->mangled_name : NULL;
    return found ? DXIL_SPV_SUCCESS : DXIL_SPV_ERROR_INVALID_ARGUMENT;
}

dxil_spv_result dxil_spv_parsed_blob_get_entry_point_demangled_name(
        dxil_spv_parsed_blob parsed, unsigned entry, const char **out)
{
    const struct dxil_entry *found = entry_at(parsed, entry);

    *out = found ? found->name : NULL;
    return found ? DXIL_SPV_SUCCESS : DXIL_SPV_ERROR_INVALID_ARGUMENT;
}

dxil_spv_result dxil_spv_parsed_blob_get_entry_index_by_name(
        dxil_spv_parsed_blob parsed, const char *name, unsigned *out)
{
    *out = dxil_find_entry(parsed->entries, name);
    return *out < parsed->entries.count ? DXIL_SPV_SUCCESS : DXIL_SPV_ERROR_NO_DATA;
}

dxil_spv_shader_stage dxil_spv_parsed_blob_get_shader_stage(dxil_spv_parsed_blob parsed)
{
    return stage_at(parsed, 0);
}

dxil_spv_shader_stage dxil_spv_parsed_blob_get_shader_stage_for_entry(dxil_spv_parsed_blob parsed, const char *name)
{
    return stage_at(parsed, dxil_find_entry(parsed->entries, name));
}

static dxil_spv_result refuse_node(dxil_spv_parsed_blob blob, unsigned index)
{
    const struct dxil_entry *entry = entry_at(blob, index);

    if (!entry)
        return DXIL_SPV_ERROR_INVALID_ARGUMENT;
    if (!entry->is_node)
        return DXIL_SPV_ERROR_NO_DATA;
    caller_log(DXIL_SPV_LOG_LEVEL_ERROR, "Entry point %u is a node of a work graph; work graphs are not implemented.",
            index);
    return DXIL_SPV_ERROR_UNSUPPORTED_FEATURE;
}

dxil_spv_result dxil_spv_parsed_blob_get_entry_point_node_input(
        dxil_spv_parsed_blob parsed, unsigned entry, dxil_spv_node_input_data *out)
{
    *out = (dxil_spv_node_input_data){0};
    return refuse_node(parsed, entry);
}

dxil_spv_result dxil_spv_parsed_blob_get_entry_point_num_node_outputs(
        dxil_spv_parsed_blob parsed, unsigned entry, unsigned *out)
{
    *out = 0;
    return refuse_node(parsed, entry);
}

dxil_spv_result dxil_spv_parsed_blob_get_entry_point_node_output(
        dxil_spv_parsed_blob parsed, unsigned entry, unsigned output, dxil_spv_node_output_data *out)
{
    (void)output;
    *out = (dxil_spv_node_output_data){0};
    return refuse_node(parsed, entry);
}

unsigned dxil_spv_parsed_blob_get_num_rdat_subobjects(dxil_spv_parsed_blob parsed)
{
    return parsed->subobjects.count;
}

void dxil_spv_parsed_blob_get_rdat_subobject(dxil_spv_parsed_blob parsed, unsigned number, dxil_spv_rdat_subobject *out)
{
    const struct subobject *subobject;

    *out = (dxil_spv_rdat_subobject){.kind = DXIL_SPV_RDAT_SUBOBJECT_TYPE_INT_MAX, .subobject_name = ""};
    if (number >= parsed->subobjects.count)
    {
        caller_log(DXIL_SPV_LOG_LEVEL_ERROR, "There is no subobject %u.", number);
        return;
    }
    subobject = &parsed->subobjects.items[number];
    out->kind = (dxil_spv_rdat_subobject_kind)subobject->kind;
    out->subobject_name = subobject->name;
    out->exports = subobject->names;
    out->num_exports = subobject->name_count;
    out->payload = subobject->root_signature.code;
    out->payload_size = subobject->root_signature.size;
    if (subobject->kind == SUBOBJECT_HIT_GROUP)
        out->hit_group_type = subobject->arguments[0];
    else
        memcpy(out->args, subobject->arguments, sizeof(out->args));
}
