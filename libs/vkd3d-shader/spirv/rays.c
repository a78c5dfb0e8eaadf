/* Ray tracing stages and ray queries. */
#include "spirv/descriptors.h"

static bool may_have_flags(const struct spirv_writer *w, vsir_id flags, uint32_t wanted, bool if_computed)
{
    /* A copy of a constant is that constant in SPIR-V. */
    flags = vsir_skip_copies(w->program, flags);
    return vsir_is_constant(w->program, flags) ? vsir_get(w->program, flags)->bits & wanted : if_computed;
}

/* Some flags need a capability, and flags are often not constant. */
void spirv_allow_ray_flags(struct spirv_writer *w, vsir_id flags, bool meets_micromaps)
{
    const uint32_t skips = SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask;

    if (may_have_flags(w, flags, skips, !w->m.target->lacks_primitive_culling))
        spirv_need_capability(&w->m, SpvCapabilityRayTraversalPrimitiveCullingKHR);
    if (meets_micromaps && may_have_flags(w, flags, SpvRayFlagsForceOpacityMicromap2StateEXTMask, true))
    {
        spirv_need_extension(&w->m, TARGET_OPACITY_MICROMAP, "opacity micromaps");
        spirv_need_capability(&w->m, SpvCapabilityRayTracingOpacityMicromapEXT);
    }
}

/* Without this mode, a query that meets a micromap is undefined. */
static void let_queries_meet_micromaps(struct spirv_module *m)
{
    const uint32_t yes = spirv_constant(m, VSIR_BOOL, true);

    spirv_need_extension(m, TARGET_OPACITY_MICROMAP, "opacity micromaps");
    spirv_need_capability(m, SPIRV_CAPABILITY_OPACITY_MICROMAP_MODE);
    spirv_append(m, &m->modes, SpvOpExecutionModeId, WORDS(m->entry_point, SPIRV_MODE_OPACITY_MICROMAP, yes));
}

uint32_t spirv_emit_trace_ray(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    uint32_t operands[11];

    operands[10] = spirv_variable_id(w, instruction->literal);
    operands[0] = spirv_load_descriptor(w, instruction->operands[0]);
    for (uint32_t i = 1; i < 10; ++i)
        operands[i] = spirv_value(w, instruction->operands[i]);
    spirv_allow_ray_flags(w, instruction->operands[1], w->m.target->rays_meet_micromaps);
    spirv_statement(&w->m, SpvOpTraceRayKHR, operands, 11);
    return 0;
}

uint32_t spirv_emit_call_shader(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t data = spirv_variable_id(w, instruction->literal);

    spirv_statement(&w->m, SpvOpExecuteCallableKHR, WORDS(spirv_value(w, instruction->operands[0]), data));
    return 0;
}

uint32_t spirv_emit_report_hit(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    spirv_need_stage(w, STAGE_BIT(INTERSECTION), "ReportHit");
    return spirv_op(&w->m, SpvOpReportIntersectionKHR, VSIR_BOOL,
            WORDS(spirv_value(w, instruction->operands[0]), spirv_value(w, instruction->operands[1])));
}

uint32_t spirv_emit_end_any_hit(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    spirv_need_stage(w, STAGE_BIT(ANY_HIT), "IgnoreHit or AcceptHitAndEndSearch");
    spirv_terminate(w, instruction,
            instruction->op == VSIR_OP_IGNORE_HIT ? SpvOpIgnoreIntersectionKHR : SpvOpTerminateRayKHR, NULL, 0);
    return 0;
}

static bool is_query_op(enum vsir_opcode op)
{
    return op == VSIR_OP_QUERY_START || op == VSIR_OP_QUERY_PROCEED || op == VSIR_OP_QUERY_ABORT
            || op == VSIR_OP_QUERY_CONFIRM || op == VSIR_OP_QUERY_GENERATE || op == VSIR_OP_QUERY_GET;
}

static bool chooses_queries(const struct vsir_program *program)
{
    for (vsir_id id = 1; program->properties.ray_query_count > 1 && id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        if (is_query_op(instruction->op) && !vsir_is_constant(program, instruction->operands[0]))
            return true;
    }
    return false;
}

/* RADV keeps an array of queries in scratch memory, so there is one only if the shader chooses among them. */
static uint32_t query_pointer(struct spirv_writer *w, vsir_id number)
{
    const uint32_t count = w->program->properties.ray_query_count;
    struct spirv_module *m = &w->m;
    const uint32_t type = spirv_shared_type(m, SpvOpTypeRayQueryKHR, NULL, 0);
    uint32_t *query;

    if (!w->queries)
    {
        w->queries = ARENA_NEW(m->arena, uint32_t, max_u32(count, 1));
        if (m->target->queries_meet_micromaps)
            let_queries_meet_micromaps(m);
        if (chooses_queries(w->program))
            w->query_array = spirv_variable(m, SpvStorageClassPrivate, spirv_array_type(m, type, count), 0);
    }
    if (w->query_array)
        return spirv_access(m, SpvStorageClassPrivate, type, WORDS(w->query_array, spirv_value(w, number)));
    query = &w->queries[count > 1 ? vsir_get(w->program, number)->bits % count : 0];
    if (!*query)
        *query = spirv_variable(m, SpvStorageClassPrivate, type, 0);
    return *query;
}

uint32_t spirv_emit_ray_query(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    uint32_t operands[8] = {query_pointer(w, instruction->operands[0])};
    SpvOp op = SpvOpRayQueryGenerateIntersectionKHR;

    for (uint32_t i = 1; i < instruction->operand_count; ++i)
    {
        const vsir_id operand = instruction->operands[i];

        operands[i] = vsir_type_of(w->program, operand) == VSIR_HANDLE ? spirv_load_descriptor(w, operand)
                                                                       : spirv_value(w, operand);
    }
    if (instruction->op == VSIR_OP_QUERY_PROCEED)
        return spirv_op(&w->m, SpvOpRayQueryProceedKHR, VSIR_BOOL, operands, 1);
    if (instruction->op == VSIR_OP_QUERY_ABORT)
        op = SpvOpRayQueryTerminateKHR;
    if (instruction->op == VSIR_OP_QUERY_CONFIRM)
        op = SpvOpRayQueryConfirmIntersectionKHR;
    if (instruction->op == VSIR_OP_QUERY_START)
    {
        op = SpvOpRayQueryInitializeKHR;
        spirv_allow_ray_flags(w, instruction->operands[2], w->m.target->queries_meet_micromaps);
    }
    spirv_statement(&w->m, op, operands, instruction->operand_count);
    return 0;
}

uint32_t spirv_emit_ray_query_get(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    static const uint16_t ops[] = {
            [VSIR_QUERY_RAY_FLAGS] = SpvOpRayQueryGetRayFlagsKHR,
            [VSIR_QUERY_T_MIN] = SpvOpRayQueryGetRayTMinKHR,
            [VSIR_QUERY_WORLD_ORIGIN] = SpvOpRayQueryGetWorldRayOriginKHR,
            [VSIR_QUERY_WORLD_DIRECTION] = SpvOpRayQueryGetWorldRayDirectionKHR,
            [VSIR_QUERY_BOX_IS_OPAQUE] = SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR,
            [VSIR_QUERY_TYPE] = SpvOpRayQueryGetIntersectionTypeKHR,
            [VSIR_QUERY_T] = SpvOpRayQueryGetIntersectionTKHR,
            [VSIR_QUERY_INSTANCE_INDEX] = SpvOpRayQueryGetIntersectionInstanceIdKHR,
            [VSIR_QUERY_INSTANCE_ID] = SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR,
            [VSIR_QUERY_HIT_GROUP_OFFSET] = SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
            [VSIR_QUERY_GEOMETRY_INDEX] = SpvOpRayQueryGetIntersectionGeometryIndexKHR,
            [VSIR_QUERY_PRIMITIVE_INDEX] = SpvOpRayQueryGetIntersectionPrimitiveIndexKHR,
            [VSIR_QUERY_BARYCENTRICS] = SpvOpRayQueryGetIntersectionBarycentricsKHR,
            [VSIR_QUERY_FRONT_FACE] = SpvOpRayQueryGetIntersectionFrontFaceKHR,
            [VSIR_QUERY_OBJECT_ORIGIN] = SpvOpRayQueryGetIntersectionObjectRayOriginKHR,
            [VSIR_QUERY_OBJECT_DIRECTION] = SpvOpRayQueryGetIntersectionObjectRayDirectionKHR,
            [VSIR_QUERY_CLUSTER_ID] = SPIRV_OP_RAY_QUERY_GET_CLUSTER_ID,
            [VSIR_QUERY_OBJECT_TO_WORLD] = SpvOpRayQueryGetIntersectionObjectToWorldKHR,
            [VSIR_QUERY_WORLD_TO_OBJECT] = SpvOpRayQueryGetIntersectionWorldToObjectKHR,
    };
    const uint32_t property = instruction->literal & ~(uint32_t)VSIR_QUERY_COMMITTED;
    const uint32_t query = query_pointer(w, instruction->operands[0]);
    struct spirv_module *m = &w->m;
    uint32_t which, matrix;

    if (property == VSIR_QUERY_CLUSTER_ID)
        spirv_need_clusters(m);
    if (property < VSIR_QUERY_TYPE)
        return spirv_op(m, ops[property], instruction->type, WORDS(query));
    which = spirv_u32(m, property != instruction->literal);
    if (property < VSIR_QUERY_OBJECT_TO_WORLD)
        return spirv_op(m, ops[property], instruction->type, WORDS(query, which));

    matrix = spirv_shared_type(m, SpvOpTypeMatrix, WORDS(spirv_type(m, instruction->type), 4));
    matrix = spirv_typed_op(m, ops[property], matrix, WORDS(query, which));
    return spirv_op(m, SpvOpCompositeExtract, instruction->type,
            WORDS(matrix, (uint32_t)vsir_get(w->program, instruction->operands[1])->bits));
}
