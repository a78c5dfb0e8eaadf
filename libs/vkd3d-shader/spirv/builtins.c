/* Built-in variables, and the system values that are read from them. */
#include "spirv/io.h"

#define GRAPHICS_STAGES \
    (STAGE_BIT(VERTEX) | STAGE_BIT(HULL) | STAGE_BIT(DOMAIN) | STAGE_BIT(GEOMETRY) | STAGE_BIT(PIXEL) | STAGE_BIT(MESH))
#define TRAVERSAL_STAGES (HIT_STAGES | STAGE_BIT(MISS))

static void need_extension(
        struct spirv_module *m, enum target_extension extension, SpvCapability capability, const char *purpose)
{
    spirv_need_extension(m, extension, purpose);
    spirv_need_capability(m, capability);
}

static void need_layer_or_viewport(struct spirv_writer *w, SpvBuiltIn builtin)
{
    if (spirv_stage_is(w, STAGE_BIT(VERTEX) | STAGE_BIT(DOMAIN)))
        need_extension(&w->m, TARGET_VIEWPORT_INDEX_LAYER, SpvCapabilityShaderViewportIndexLayerEXT,
                "a layer or viewport index before the geometry stage");
    else if (w->program->stage != VSIR_STAGE_MESH)
        spirv_need_capability(&w->m, builtin == SpvBuiltInLayer ? SpvCapabilityGeometry : SpvCapabilityMultiViewport);
}

static void need_builtin(struct spirv_writer *w, SpvBuiltIn builtin)
{
    struct spirv_module *m = &w->m;

    switch (builtin)
    {
        case SpvBuiltInClipDistance:
            spirv_need_capability(m, SpvCapabilityClipDistance);
            break;
        case SpvBuiltInCullDistance:
            spirv_need_capability(m, SpvCapabilityCullDistance);
            break;
        case SpvBuiltInLayer:
        case SpvBuiltInViewportIndex:
            need_layer_or_viewport(w, builtin);
            break;
        case SpvBuiltInPrimitiveId:
            if (w->program->stage == VSIR_STAGE_PIXEL)
                spirv_need_capability(m, SpvCapabilityGeometry);
            break;
        case SpvBuiltInPointSize:
            if (w->program->stage == VSIR_STAGE_DOMAIN)
                spirv_need_capability(m, SpvCapabilityTessellationPointSize);
            if (w->program->stage == VSIR_STAGE_GEOMETRY)
                spirv_need_capability(m, SpvCapabilityGeometryPointSize);
            break;
        case SpvBuiltInSampleId:
            spirv_need_capability(m, SpvCapabilitySampleRateShading);
            break;
        case SpvBuiltInSubgroupSize:
        case SpvBuiltInSubgroupLocalInvocationId:
            spirv_need_wave_capability(m, SpvCapabilityGroupNonUniform);
            break;
        case SpvBuiltInBaseVertex:
        case SpvBuiltInBaseInstance:
            need_extension(m, TARGET_DRAW_PARAMETERS, SpvCapabilityDrawParameters, "vertex or instance IDs");
            break;
        case SpvBuiltInDrawIndex:
            need_extension(m, TARGET_DRAW_PARAMETERS, SpvCapabilityDrawParameters, "the index of a draw");
            break;
        case SpvBuiltInViewIndex:
            need_extension(m, TARGET_MULTIVIEW, SpvCapabilityMultiView, "SV_ViewID");
            break;
        case SpvBuiltInFragStencilRefEXT:
            need_extension(m, TARGET_STENCIL_EXPORT, SpvCapabilityStencilExportEXT, "SV_StencilRef");
            spirv_execution_mode(m, WORDS(SpvExecutionModeStencilRefReplacingEXT));
            break;
        case SpvBuiltInFullyCoveredEXT:
            need_extension(m, TARGET_FULLY_COVERED, SpvCapabilityFragmentFullyCoveredEXT, "SV_InnerCoverage");
            break;
        case SpvBuiltInBaryCoordKHR:
        case SpvBuiltInBaryCoordNoPerspKHR:
            need_extension(m, TARGET_BARYCENTRIC, SpvCapabilityFragmentBarycentricKHR, "SV_Barycentrics");
            break;
        case SpvBuiltInShadingRateKHR:
        case SpvBuiltInPrimitiveShadingRateKHR:
            need_extension(m, TARGET_SHADING_RATE, SpvCapabilityFragmentShadingRateKHR, "SV_ShadingRate");
            break;
        default:
            break;
    }
}

/* These can change while a ray tracing shader runs. */
static bool is_volatile(const struct spirv_writer *w, SpvBuiltIn builtin)
{
    if (builtin == SpvBuiltInRayTmaxKHR)
        return w->program->stage == VSIR_STAGE_INTERSECTION;
    return (builtin == SpvBuiltInSubgroupSize || builtin == SpvBuiltInSubgroupLocalInvocationId)
            && spirv_stage_is(w, RAY_STAGES);
}

uint32_t spirv_builtin_variable(struct spirv_writer *w, SpvBuiltIn builtin, SpvStorageClass storage, uint32_t type_id)
{
    struct spirv_module *m = &w->m;
    uint32_t variable;

    for (uint32_t i = 0; i < w->io->builtins.count; ++i)
    {
        if (w->io->builtins.items[i].builtin == builtin && w->io->builtins.items[i].storage == storage)
            return w->io->builtins.items[i].variable;
    }

    need_builtin(w, builtin);
    variable = spirv_variable(m, storage, type_id, 0);
    spirv_decorate(m, WORDS(variable, SpvDecorationBuiltIn, builtin));
    if (w->program->stage == VSIR_STAGE_PIXEL && storage == SpvStorageClassInput && type_id == m->value_types[VSIR_U32])
        spirv_decorate(m, WORDS(variable, SpvDecorationFlat));
    if (is_volatile(w, builtin))
        spirv_decorate(m, WORDS(variable, SpvDecorationVolatile));
    *VECTOR_PUSH(m->arena, &w->io->builtins) = (struct spirv_builtin){builtin, storage, variable};
    return variable;
}

uint32_t spirv_load_builtin(struct spirv_writer *w, SpvBuiltIn builtin, vsir_type type)
{
    const uint32_t variable = spirv_builtin_variable(w, builtin, SpvStorageClassInput, spirv_type(&w->m, type));

    if (is_volatile(w, builtin))
        return spirv_op(&w->m, SpvOpLoad, type, WORDS(variable));
    return spirv_pure_op(&w->m, SpvOpLoad, spirv_type(&w->m, type), WORDS(variable));
}

/* One element of a built-in array or matrix. */
static uint32_t load_part(struct spirv_writer *w, SpvBuiltIn builtin, uint32_t whole, vsir_type type, uint32_t index)
{
    const uint32_t variable = spirv_builtin_variable(w, builtin, SpvStorageClassInput, whole);
    const uint32_t pointer = spirv_access(&w->m, SpvStorageClassInput, spirv_type(&w->m, type), WORDS(variable, index));

    return spirv_op(&w->m, SpvOpLoad, type, WORDS(pointer));
}

uint32_t spirv_load_sysval(struct spirv_writer *w, enum vsir_sysval sysval, vsir_id column)
{
    static const struct
    {
        uint16_t builtin, stages;
    } sources[VSIR_SYSVAL_COUNT] = {
            [VSIR_SYSVAL_VERTEX_ID] = {SpvBuiltInVertexId, STAGE_BIT(VERTEX)},
            [VSIR_SYSVAL_INSTANCE_ID] = {SpvBuiltInInstanceId, STAGE_BIT(VERTEX)},
            [VSIR_SYSVAL_VERTEX_INDEX] = {SpvBuiltInVertexIndex, STAGE_BIT(VERTEX)},
            [VSIR_SYSVAL_INSTANCE_INDEX] = {SpvBuiltInInstanceIndex, STAGE_BIT(VERTEX)},
            [VSIR_SYSVAL_POINT_COORDINATE] = {SpvBuiltInPointCoord, STAGE_BIT(PIXEL)},
            [VSIR_SYSVAL_CONTROL_POINT_ID] = {SpvBuiltInInvocationId, STAGE_BIT(HULL)},
            [VSIR_SYSVAL_DOMAIN_LOCATION] = {SpvBuiltInTessCoord, STAGE_BIT(DOMAIN)},
            [VSIR_SYSVAL_PRIMITIVE_ID] = {SpvBuiltInPrimitiveId,
                    STAGE_BIT(HULL) | STAGE_BIT(DOMAIN) | STAGE_BIT(GEOMETRY) | STAGE_BIT(PIXEL) | HIT_STAGES},
            [VSIR_SYSVAL_GS_INSTANCE_ID] = {SpvBuiltInInvocationId, STAGE_BIT(GEOMETRY)},
            [VSIR_SYSVAL_SAMPLE_INDEX] = {SpvBuiltInSampleId, STAGE_BIT(PIXEL)},
            [VSIR_SYSVAL_IS_FRONT_FACE] = {SpvBuiltInFrontFacing, STAGE_BIT(PIXEL)},
            [VSIR_SYSVAL_COVERAGE] = {SpvBuiltInSampleMask, STAGE_BIT(PIXEL)},
            [VSIR_SYSVAL_INNER_COVERAGE] = {SpvBuiltInFullyCoveredEXT, STAGE_BIT(PIXEL)},
            [VSIR_SYSVAL_THREAD_ID] = {SpvBuiltInGlobalInvocationId, GROUP_STAGES},
            [VSIR_SYSVAL_GROUP_ID] = {SpvBuiltInWorkgroupId, GROUP_STAGES},
            [VSIR_SYSVAL_GROUP_INDEX] = {SpvBuiltInLocalInvocationIndex, GROUP_STAGES},
            [VSIR_SYSVAL_GROUP_THREAD_ID] = {SpvBuiltInLocalInvocationId, GROUP_STAGES},
            [VSIR_SYSVAL_VIEW_ID] = {SpvBuiltInViewIndex, GRAPHICS_STAGES},
            [VSIR_SYSVAL_START_VERTEX] = {SpvBuiltInBaseVertex, STAGE_BIT(VERTEX)},
            [VSIR_SYSVAL_START_INSTANCE] = {SpvBuiltInBaseInstance, STAGE_BIT(VERTEX)},
            [VSIR_SYSVAL_DRAW_INDEX] = {SpvBuiltInDrawIndex,
                    STAGE_BIT(VERTEX) | STAGE_BIT(MESH) | STAGE_BIT(AMPLIFICATION)},
            [VSIR_SYSVAL_LANE_INDEX] = {SpvBuiltInSubgroupLocalInvocationId, UINT16_MAX},
            [VSIR_SYSVAL_LANE_COUNT] = {SpvBuiltInSubgroupSize, UINT16_MAX},
            [VSIR_SYSVAL_LAUNCH_ID] = {SpvBuiltInLaunchIdKHR, RAY_STAGES},
            [VSIR_SYSVAL_LAUNCH_SIZE] = {SpvBuiltInLaunchSizeKHR, RAY_STAGES},
            [VSIR_SYSVAL_HIT_INSTANCE_ID] = {SpvBuiltInInstanceCustomIndexKHR, HIT_STAGES},
            [VSIR_SYSVAL_HIT_INSTANCE_INDEX] = {SpvBuiltInInstanceId, HIT_STAGES},
            [VSIR_SYSVAL_HIT_GEOMETRY_INDEX] = {SpvBuiltInRayGeometryIndexKHR, HIT_STAGES},
            [VSIR_SYSVAL_HIT_KIND] = {SpvBuiltInHitKindKHR, STAGE_BIT(ANY_HIT) | STAGE_BIT(CLOSEST_HIT)},
            [VSIR_SYSVAL_CLUSTER_ID] = {SPIRV_BUILT_IN_CLUSTER_ID, STAGE_BIT(ANY_HIT) | STAGE_BIT(CLOSEST_HIT)},
            [VSIR_SYSVAL_RAY_FLAGS] = {SpvBuiltInIncomingRayFlagsKHR, TRAVERSAL_STAGES},
            [VSIR_SYSVAL_RAY_T_MIN] = {SpvBuiltInRayTminKHR, TRAVERSAL_STAGES},
            [VSIR_SYSVAL_RAY_T_CURRENT] = {SpvBuiltInRayTmaxKHR, TRAVERSAL_STAGES},
            [VSIR_SYSVAL_WORLD_RAY_ORIGIN] = {SpvBuiltInWorldRayOriginKHR, TRAVERSAL_STAGES},
            [VSIR_SYSVAL_WORLD_RAY_DIRECTION] = {SpvBuiltInWorldRayDirectionKHR, TRAVERSAL_STAGES},
            [VSIR_SYSVAL_OBJECT_RAY_ORIGIN] = {SpvBuiltInObjectRayOriginKHR, HIT_STAGES},
            [VSIR_SYSVAL_OBJECT_RAY_DIRECTION] = {SpvBuiltInObjectRayDirectionKHR, HIT_STAGES},
            [VSIR_SYSVAL_OBJECT_TO_WORLD] = {SpvBuiltInObjectToWorldKHR, HIT_STAGES},
            [VSIR_SYSVAL_WORLD_TO_OBJECT] = {SpvBuiltInWorldToObjectKHR, HIT_STAGES},
    };
    const SpvBuiltIn builtin = sources[sysval].builtin;
    const vsir_type type = vsir_sysval_type(sysval);
    struct spirv_module *m = &w->m;
    uint32_t whole;

    spirv_need_stage(w, sources[sysval].stages, vsir_sysval_name(sysval));
    switch (sysval)
    {
        case VSIR_SYSVAL_CLUSTER_ID:
            spirv_need_clusters(m);
            return spirv_load_builtin(w, builtin, type);
        case VSIR_SYSVAL_COVERAGE:
            whole = spirv_array_type(m, spirv_type(m, type), 1);
            return load_part(w, builtin, whole, type, spirv_u32(m, 0));
        case VSIR_SYSVAL_OBJECT_TO_WORLD:
        case VSIR_SYSVAL_WORLD_TO_OBJECT:
            whole = spirv_shared_type(m, SpvOpTypeMatrix, WORDS(spirv_type(m, type), 4));
            return load_part(w, builtin, whole, type, spirv_value(w, column));
        default:
            return spirv_load_builtin(w, builtin, type);
    }
}

uint32_t spirv_emit_load_sysval(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return spirv_load_sysval(w, instruction->literal, vsir_operand(instruction, 0));
}
