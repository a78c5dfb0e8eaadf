/* Execution models and modes, and the instructions that belong to certain stages. */
#include "spirv/io.h"

void spirv_need_stage(struct spirv_writer *w, uint32_t stages, const char *purpose)
{
    if (!spirv_stage_is(w, stages))
        fail_invalid(w->m.context, TARGET_ERROR_WRONG_STAGE, "A %s shader cannot use %s.",
                vsir_stage_name(w->program->stage), purpose);
}

static void mode(struct spirv_writer *w, uint32_t execution_mode)
{
    spirv_execution_mode(&w->m, WORDS(execution_mode));
}

static void check_range(struct spirv_writer *w, const char *name, uint32_t value, uint32_t lowest, uint32_t highest)
{
    if (value < lowest || value > highest)
        fail_invalid(w->m.context, TARGET_ERROR_LIMIT,
                "The shader's %s is %" PRIu32 "; it must be from %" PRIu32 " to %" PRIu32 ".", name, value, lowest,
                highest);
}

static void declare_tessellator(struct spirv_writer *w, uint32_t partitioning, uint32_t output)
{
    static const uint8_t spacings[] = {0, SpvExecutionModeSpacingEqual, SpvExecutionModeSpacingEqual,
            SpvExecutionModeSpacingFractionalOdd, SpvExecutionModeSpacingFractionalEven};
    static const uint8_t outputs[] = {
            0, SpvExecutionModePointMode, 0, SpvExecutionModeVertexOrderCw, SpvExecutionModeVertexOrderCcw};
    static const uint8_t domains[] = {0, SpvExecutionModeIsolines, SpvExecutionModeTriangles, SpvExecutionModeQuads};
    const struct vsir_properties *properties = &w->program->properties;

    check_range(w, "tessellator domain", properties->domain, VSIR_DOMAIN_ISOLINE, VSIR_DOMAIN_QUAD);
    check_range(w, "tessellator partitioning", partitioning, 0, ARRAY_SIZE(spacings) - 1);
    check_range(w, "tessellator output primitive", output, 0, ARRAY_SIZE(outputs) - 1);
    check_range(w, "input control point count", properties->input_vertices, 0, 32);
    spirv_need_capability(&w->m, SpvCapabilityTessellation);
    mode(w, domains[properties->domain]);
    if (spacings[partitioning])
        mode(w, spacings[partitioning]);
    if (outputs[output])
        mode(w, outputs[output]);
}

static void declare_geometry(struct spirv_writer *w)
{
    static const uint8_t inputs[] = {0, SpvExecutionModeInputPoints, SpvExecutionModeInputLines,
            SpvExecutionModeTriangles, 0, 0, SpvExecutionModeInputLinesAdjacency,
            SpvExecutionModeInputTrianglesAdjacency};
    static const uint8_t outputs[] = {
            0, SpvExecutionModeOutputPoints, SpvExecutionModeOutputLineStrip, SpvExecutionModeOutputTriangleStrip};
    const struct vsir_properties *properties = &w->program->properties;

    if (properties->input_primitive >= ARRAY_SIZE(inputs) || !inputs[properties->input_primitive])
        fail_unsupported(w->m.context, TARGET_ERROR_INEXPRESSIBLE,
                "Vulkan's geometry shaders cannot take patches, or any input primitive of type %" PRIu32 ".",
                properties->input_primitive);
    check_range(w, "output primitive", properties->output_primitive, VSIR_PRIMITIVE_POINT, VSIR_PRIMITIVE_TRIANGLE);
    check_range(w, "output vertex count", properties->output_vertices, 0, 1024);
    check_range(w, "instance count", properties->instances, 0, 32);
    spirv_need_capability(&w->m, SpvCapabilityGeometry);
    mode(w, inputs[properties->input_primitive]);
    mode(w, outputs[properties->output_primitive]);
    spirv_execution_mode(&w->m, WORDS(SpvExecutionModeOutputVertices, max_u32(properties->output_vertices, 1)));
    spirv_execution_mode(&w->m, WORDS(SpvExecutionModeInvocations, max_u32(properties->instances, 1)));
}

static void declare_mesh(struct spirv_writer *w)
{
    const struct vsir_properties *properties = &w->program->properties;

    check_range(w, "output primitive", properties->output_primitive, VSIR_PRIMITIVE_LINE, VSIR_PRIMITIVE_TRIANGLE);
    check_range(w, "output vertex count", properties->output_vertices, 1, 256);
    check_range(w, "output primitive count", properties->output_primitives, 1, 256);
    mode(w,
            properties->output_primitive == VSIR_PRIMITIVE_LINE ? SpvExecutionModeOutputLinesEXT
                                                                : SpvExecutionModeOutputTrianglesEXT);
    spirv_execution_mode(&w->m, WORDS(SpvExecutionModeOutputVertices, properties->output_vertices));
    spirv_execution_mode(&w->m, WORDS(SpvExecutionModeOutputPrimitivesEXT, properties->output_primitives));
}

static void declare_group_size(struct spirv_writer *w)
{
    const uint32_t *size = w->program->properties.group_size;

    for (uint32_t i = 0; i < 3; ++i)
        check_range(w, "thread group size", size[i], 1, 1024);
    if (w->program->properties.flags & VSIR_PROGRAM_FLAT_GROUP)
        spirv_execution_mode(&w->m, WORDS(SpvExecutionModeLocalSize, size[0] * size[1] * size[2], 1, 1));
    else
        spirv_execution_mode(&w->m, WORDS(SpvExecutionModeLocalSize, size[0], size[1], size[2]));
}

static bool reads_primitive_attributes(const struct vsir_program *program)
{
    for (uint32_t i = 0; i < program->signatures[VSIR_SIGNATURE_INPUT].count; ++i)
    {
        if (program->signatures[VSIR_SIGNATURE_INPUT].items[i].flags & VSIR_ELEMENT_PER_PRIMITIVE)
            return true;
    }
    return false;
}

/* These raise the version to 1.4, which changes how storage buffers are declared, so they come before any code. */
static void declare_stage_extensions(struct spirv_writer *w)
{
    struct spirv_module *m = &w->m;

    if (spirv_stage_is(w, STAGE_BIT(MESH) | STAGE_BIT(AMPLIFICATION)))
    {
        spirv_need_extension(m, TARGET_MESH_SHADER, "mesh shading");
        spirv_need_capability(m, SpvCapabilityMeshShadingEXT);
    }
    if (spirv_stage_is(w, RAY_STAGES))
    {
        spirv_need_extension(m, TARGET_RAY_TRACING, "a ray tracing stage");
        spirv_need_capability(m, SpvCapabilityRayTracingKHR);
    }
    if (reads_primitive_attributes(w->program))
    {
        spirv_need_extension(m, TARGET_MESH_SHADER, "an input that a mesh shader gives by primitive");
        spirv_need_capability(m, SpvCapabilityMeshShadingEXT);
    }
    if (w->program->properties.ray_query_count)
    {
        spirv_need_extension(m, TARGET_RAY_QUERY, "ray queries");
        spirv_need_capability(m, SpvCapabilityRayQueryKHR);
    }
    if (target_reconverges_maximally(m->target, w->program->stage))
    {
        spirv_need_extension(m, TARGET_MAXIMAL_RECONVERGENCE, "maximal reconvergence");
        mode(w, SPIRV_MODE_MAXIMALLY_RECONVERGES);
    }
}

SpvExecutionModel spirv_declare_stage(struct spirv_writer *w)
{
    static const SpvExecutionModel models[VSIR_STAGE_COUNT] = {
            [VSIR_STAGE_PIXEL] = SpvExecutionModelFragment,
            [VSIR_STAGE_VERTEX] = SpvExecutionModelVertex,
            [VSIR_STAGE_GEOMETRY] = SpvExecutionModelGeometry,
            [VSIR_STAGE_HULL] = SpvExecutionModelTessellationControl,
            [VSIR_STAGE_DOMAIN] = SpvExecutionModelTessellationEvaluation,
            [VSIR_STAGE_COMPUTE] = SpvExecutionModelGLCompute,
            [VSIR_STAGE_RAY_GENERATION] = SpvExecutionModelRayGenerationKHR,
            [VSIR_STAGE_INTERSECTION] = SpvExecutionModelIntersectionKHR,
            [VSIR_STAGE_ANY_HIT] = SpvExecutionModelAnyHitKHR,
            [VSIR_STAGE_CLOSEST_HIT] = SpvExecutionModelClosestHitKHR,
            [VSIR_STAGE_MISS] = SpvExecutionModelMissKHR,
            [VSIR_STAGE_CALLABLE] = SpvExecutionModelCallableKHR,
            [VSIR_STAGE_MESH] = SpvExecutionModelMeshEXT,
            [VSIR_STAGE_AMPLIFICATION] = SpvExecutionModelTaskEXT,
    };
    const struct vsir_properties *properties = &w->program->properties;
    const struct target *target = w->m.target;

    declare_stage_extensions(w);
    if (spirv_stage_is(w, GROUP_STAGES))
        declare_group_size(w);

    switch (w->program->stage)
    {
        case VSIR_STAGE_PIXEL:
            mode(w, target->origin_lower_left ? SpvExecutionModeOriginLowerLeft : SpvExecutionModeOriginUpperLeft);
            if (properties->flags & VSIR_PROGRAM_EARLY_DEPTH_STENCIL)
                mode(w, SpvExecutionModeEarlyFragmentTests);
            break;
        case VSIR_STAGE_GEOMETRY:
            declare_geometry(w);
            break;
        case VSIR_STAGE_HULL:
            /* OpenGL takes the tessellator's modes from the domain shader alone. */
            if (target->is_opengl)
                spirv_need_capability(&w->m, SpvCapabilityTessellation);
            else
                declare_tessellator(w, properties->partitioning, properties->tessellator_output);
            check_range(w, "output control point count", properties->output_vertices, 0, 32);
            spirv_execution_mode(&w->m, WORDS(SpvExecutionModeOutputVertices, max_u32(properties->output_vertices, 1)));
            break;
        case VSIR_STAGE_DOMAIN:
            declare_tessellator(w, properties->partitioning, properties->tessellator_output);
            break;
        case VSIR_STAGE_MESH:
            declare_mesh(w);
            break;
        default:
            break;
    }
    return models[w->program->stage];
}

void spirv_need_derivatives(struct spirv_writer *w)
{
    const struct vsir_properties *properties = &w->program->properties;
    const bool square = properties->group_size[0] % 2 == 0 && properties->group_size[1] % 2 == 0
            && !(properties->flags & VSIR_PROGRAM_LINEAR_QUADS);
    enum target_extension extension = TARGET_COMPUTE_DERIVATIVES;

    if (w->program->stage == VSIR_STAGE_PIXEL)
        return;
    spirv_need_stage(w, GROUP_STAGES, "derivatives");
    if (!target_allows(w->m.target, extension) && target_allows(w->m.target, TARGET_NV_COMPUTE_DERIVATIVES)
            && w->program->stage == VSIR_STAGE_COMPUTE)
        extension = TARGET_NV_COMPUTE_DERIVATIVES;
    spirv_need_extension(&w->m, extension, "derivatives outside a pixel shader");
    spirv_need_capability(
            &w->m, square ? SpvCapabilityComputeDerivativeGroupQuadsNV : SpvCapabilityComputeDerivativeGroupLinearNV);
    mode(w, square ? SpvExecutionModeDerivativeGroupQuadsNV : SpvExecutionModeDerivativeGroupLinearNV);
}

uint32_t spirv_emit_derivative(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    static const uint16_t ops[] = {SpvOpDPdxCoarse, SpvOpDPdyCoarse, SpvOpDPdxFine, SpvOpDPdyFine};

    _Static_assert(VSIR_OP_DDY_FINE - VSIR_OP_DDX_COARSE == 3 && VSIR_OP_DDY_COARSE < VSIR_OP_DDX_FINE,
            "the table is in the order of the operations");
    spirv_need_derivatives(w);
    spirv_need_capability(&w->m, SpvCapabilityDerivativeControl);
    return spirv_op(&w->m, ops[instruction->op - VSIR_OP_DDX_COARSE], VSIR_F32,
            WORDS(spirv_value(w, instruction->operands[0])));
}

uint32_t spirv_emit_barrier(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const bool has_group = spirv_stage_is(w, GROUP_STAGES);
    const uint32_t flags = instruction->literal;
    struct spirv_module *m = &w->m;
    uint32_t semantics = 0, scope;

    if (flags & (VSIR_BARRIER_UAV_DEVICE | VSIR_BARRIER_UAV_GROUP))
        semantics |= SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
    if (has_group && (flags & VSIR_BARRIER_GROUP_SHARED))
        semantics |= SpvMemorySemanticsWorkgroupMemoryMask;
    if (semantics)
        semantics |= SpvMemorySemanticsAcquireReleaseMask;
    if (semantics && spirv_has_vulkan_model(m))
        semantics |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;

    if (flags & VSIR_BARRIER_WAVE_ONLY)
    {
        spirv_need_wave_capability(m, SpvCapabilityGroupNonUniform);
        scope = spirv_u32(m, SpvScopeSubgroup);
        spirv_statement(m, SpvOpControlBarrier, WORDS(scope, scope, spirv_u32(m, semantics)));
        return 0;
    }
    scope = spirv_u32(m, (flags & VSIR_BARRIER_UAV_DEVICE) || !has_group ? SpvScopeDevice : SpvScopeWorkgroup);
    if (has_group && (flags & VSIR_BARRIER_SYNC))
        spirv_statement(m, SpvOpControlBarrier, WORDS(spirv_u32(m, SpvScopeWorkgroup), scope, spirv_u32(m, semantics)));
    else if (semantics)
        spirv_statement(m, SpvOpMemoryBarrier, WORDS(scope, spirv_u32(m, semantics)));
    return 0;
}

static bool can_demote(struct spirv_writer *w)
{
    if (!target_allows(w->m.target, TARGET_DEMOTE))
        return false;
    spirv_need_extension(&w->m, TARGET_DEMOTE, "discard");
    spirv_need_capability(&w->m, SpvCapabilityDemoteToHelperInvocationEXT);
    return true;
}

static void discard_if(struct spirv_writer *w, uint32_t condition)
{
    const uint32_t merge = spirv_begin_if(w, condition);

    if (can_demote(w))
    {
        spirv_statement(&w->m, SpvOpDemoteToHelperInvocationEXT, NULL, 0);
    }
    else
    {
        spirv_statement(&w->m, SpvOpKill, NULL, 0);
        w->m.label = 0;
    }
    spirv_end_if(w, merge);
}

uint32_t spirv_emit_discard(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct vsir_instruction *condition = vsir_get(w->program, instruction->operands[0]);

    spirv_need_stage(w, STAGE_BIT(PIXEL), "discard");
    if (condition->op == VSIR_OP_CONSTANT && condition->bits && can_demote(w))
        spirv_statement(&w->m, SpvOpDemoteToHelperInvocationEXT, NULL, 0);
    else
        discard_if(w, spirv_value(w, instruction->operands[0]));
    return 0;
}

uint32_t spirv_emit_is_helper(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    (void)instruction;
    if (w->program->stage != VSIR_STAGE_PIXEL)
        return spirv_constant(&w->m, VSIR_BOOL, false);
    if (can_demote(w))
        return spirv_op(&w->m, SpvOpIsHelperInvocationEXT, VSIR_BOOL, NULL, 0);
    return spirv_load_builtin(w, SpvBuiltInHelperInvocation, VSIR_BOOL);
}

uint32_t spirv_emit_stream(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const bool is_vertex = instruction->op == VSIR_OP_EMIT_VERTEX;

    spirv_need_stage(w, STAGE_BIT(GEOMETRY), "output streams");
    if (!w->io->has_streams && !instruction->literal)
    {
        spirv_statement(&w->m, is_vertex ? SpvOpEmitVertex : SpvOpEndPrimitive, NULL, 0);
        return 0;
    }
    spirv_need_capability(&w->m, SpvCapabilityGeometryStreams);
    spirv_statement(&w->m, is_vertex ? SpvOpEmitStreamVertex : SpvOpEndStreamPrimitive,
            WORDS(spirv_u32(&w->m, instruction->literal)));
    return 0;
}

static void check_mesh_count(const struct spirv_writer *w, vsir_id count, uint32_t declared, const char *what)
{
    if (vsir_is_constant(w->program, count) && vsir_get(w->program, count)->bits > declared)
        fail_invalid(w->m.context, TARGET_ERROR_WRONG_STAGE,
                "The shader outputs %" PRIu64 " %s, but declares at most %u.", vsir_get(w->program, count)->bits, what,
                declared);
}

uint32_t spirv_emit_set_mesh_counts(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    spirv_need_stage(w, STAGE_BIT(MESH), "SetMeshOutputCounts");
    check_mesh_count(w, instruction->operands[0], w->program->properties.output_vertices, "vertices");
    check_mesh_count(w, instruction->operands[1], w->program->properties.output_primitives, "primitives");
    spirv_statement(&w->m, SpvOpSetMeshOutputsEXT,
            WORDS(spirv_value(w, instruction->operands[0]), spirv_value(w, instruction->operands[1])));
    return 0;
}

uint32_t spirv_emit_store_indices(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct vsir_properties *properties = &w->program->properties;
    struct spirv_module *m = &w->m;
    const uint32_t type = spirv_type(m, vsir_type_of(w->program, instruction->operands[1]));
    const uint32_t primitive = spirv_value(w, instruction->operands[0]);
    const uint32_t indices = spirv_value(w, instruction->operands[1]);

    spirv_need_stage(w, STAGE_BIT(MESH), "mesh indices");
    if (!w->mesh_indices)
        w->mesh_indices = spirv_builtin_variable(w,
                properties->output_primitive == VSIR_PRIMITIVE_LINE ? SpvBuiltInPrimitiveLineIndicesEXT
                                                                    : SpvBuiltInPrimitiveTriangleIndicesEXT,
                SpvStorageClassOutput, spirv_array_type(m, type, properties->output_primitives));
    spirv_statement(m, SpvOpStore,
            WORDS(spirv_access(m, SpvStorageClassOutput, type, WORDS(w->mesh_indices, primitive)), indices));
    return 0;
}

uint32_t spirv_emit_dispatch_mesh(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    uint32_t operands[4];

    spirv_need_stage(w, STAGE_BIT(AMPLIFICATION), "DispatchMesh");
    for (uint32_t i = 0; i < 3; ++i)
        operands[i] = spirv_value(w, instruction->operands[i]);
    operands[3] = spirv_variable_id(w, instruction->literal);
    spirv_terminate(w, instruction, SpvOpEmitMeshTasksEXT, operands, 4);
    return 0;
}
