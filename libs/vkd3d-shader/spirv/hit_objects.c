/* NVIDIA's hit objects. Each is a variable of its own, unless the shader chooses between them as it runs. */
#include "spirv/descriptors.h"

#define OBJECT_STAGES (STAGE_BIT(RAY_GENERATION) | STAGE_BIT(CLOSEST_HIT) | STAGE_BIT(MISS))
/* Of VSIR_OP_HIT_TRACE and VSIR_OP_HIT_MAKE. */
#define TRACE_FLAGS 2
#define MAKE_STRIDE 7
#define MAX_OPERANDS 13

static bool is_on_object(const struct vsir_instruction *instruction)
{
    _Static_assert(VSIR_OP_HIT_GET - VSIR_OP_HIT_TRACE == 7, "the operations on hit objects are in one run");
    return instruction->op >= VSIR_OP_HIT_TRACE && instruction->op <= VSIR_OP_HIT_GET && instruction->operands[0];
}

/* Gives 0 if the number is not known until the shader runs. */
static vsir_id constant_number(const struct vsir_program *program, vsir_id number)
{
    number = vsir_skip_copies(program, number);
    return vsir_is_constant(program, number) ? number : 0;
}

static void declare_objects(struct spirv_writer *w, uint32_t type)
{
    const struct vsir_program *program = w->program;
    struct spirv_hit_objects *objects = &w->hit_objects;
    bool is_chosen = false;

    objects->count = max_u32(program->properties.hit_object_count, 1);
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        is_chosen |= is_on_object(instruction) && !constant_number(program, instruction->operands[0]);
    }
    if (is_chosen)
        objects->array =
                spirv_variable(&w->m, SpvStorageClassPrivate, spirv_array_type(&w->m, type, objects->count), 0);
    else
        objects->variables = ARENA_NEW(w->m.arena, uint32_t, objects->count);
}

static uint32_t object_pointer(struct spirv_writer *w, vsir_id number)
{
    struct spirv_hit_objects *objects = &w->hit_objects;
    struct spirv_module *m = &w->m;
    const uint32_t type = spirv_shared_type(m, SpvOpTypeHitObjectNV, NULL, 0);
    uint32_t *variable;

    if (!objects->count)
        declare_objects(w, type);
    if (objects->array)
    {
        const uint32_t last = spirv_u32(m, objects->count - 1);
        const uint32_t index = spirv_glsl_op(m, GLSLstd450UMin, VSIR_U32, WORDS(spirv_value(w, number), last));

        return spirv_access(m, SpvStorageClassPrivate, type, WORDS(objects->array, index));
    }
    number = constant_number(w->program, number);
    variable = &objects->variables[min_u32((uint32_t)vsir_get(w->program, number)->bits, objects->count - 1)];
    if (!*variable)
        *variable = spirv_variable(m, SpvStorageClassPrivate, type, 0);
    return *variable;
}

static void need_objects(struct spirv_writer *w, uint32_t stages)
{
    spirv_need_stage(w, stages, "this operation on NVAPI's hit objects");
    spirv_need_extension(&w->m, TARGET_HIT_OBJECTS, "NVAPI's hit objects");
    spirv_need_capability(&w->m, SpvCapabilityShaderInvocationReorderNV);
}

static SpvOp choose_op(const struct vsir_instruction *instruction)
{
    switch (instruction->op)
    {
        case VSIR_OP_HIT_TRACE:
            return SpvOpHitObjectTraceRayNV;
        case VSIR_OP_HIT_MAKE:
            return instruction->operands[MAKE_STRIDE] ? SpvOpHitObjectRecordHitNV : SpvOpHitObjectRecordHitWithIndexNV;
        case VSIR_OP_HIT_MAKE_MISS:
            return SpvOpHitObjectRecordMissNV;
        case VSIR_OP_HIT_MAKE_EMPTY:
            return SpvOpHitObjectRecordEmptyNV;
        case VSIR_OP_HIT_INVOKE:
            return SpvOpHitObjectExecuteShaderNV;
        case VSIR_OP_HIT_ATTRIBUTES:
            return SpvOpHitObjectGetAttributesNV;
        default:
            return instruction->operands[0] ? SpvOpReorderThreadWithHitObjectNV : SpvOpReorderThreadWithHintNV;
    }
}

/* The operands that are present are in SPIR-V's order, and the literal's variable comes last. */
uint32_t spirv_emit_hit_object(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    uint32_t operands[MAX_OPERANDS], count = 0;

    need_objects(w, instruction->op == VSIR_OP_HIT_REORDER ? STAGE_BIT(RAY_GENERATION) : OBJECT_STAGES);
    if (instruction->op == VSIR_OP_HIT_TRACE)
        spirv_allow_ray_flags(w, instruction->operands[TRACE_FLAGS], w->m.target->rays_meet_micromaps);
    if (instruction->operands[0])
        operands[count++] = object_pointer(w, instruction->operands[0]);
    for (uint32_t i = 1; i < instruction->operand_count; ++i)
    {
        const vsir_id operand = instruction->operands[i];

        if (operand)
            operands[count++] = vsir_type_of(w->program, operand) == VSIR_HANDLE ? spirv_load_descriptor(w, operand)
                                                                                 : spirv_value(w, operand);
    }
    if (vsir_traits[instruction->op] & VSIR_TRAIT_LITERAL)
        operands[count++] = spirv_variable_id(w, instruction->literal);
    spirv_statement(&w->m, choose_op(instruction), operands, count);
    return 0;
}

uint32_t spirv_emit_hit_object_get(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    static const uint16_t ops[] = {
            [VSIR_HIT_IS_MISS] = SpvOpHitObjectIsMissNV,
            [VSIR_HIT_IS_HIT] = SpvOpHitObjectIsHitNV,
            [VSIR_HIT_IS_EMPTY] = SpvOpHitObjectIsEmptyNV,
            [VSIR_HIT_INSTANCE_ID] = SpvOpHitObjectGetInstanceCustomIndexNV,
            [VSIR_HIT_INSTANCE_INDEX] = SpvOpHitObjectGetInstanceIdNV,
            [VSIR_HIT_PRIMITIVE_INDEX] = SpvOpHitObjectGetPrimitiveIndexNV,
            [VSIR_HIT_GEOMETRY_INDEX] = SpvOpHitObjectGetGeometryIndexNV,
            [VSIR_HIT_KIND] = SpvOpHitObjectGetHitKindNV,
            [VSIR_HIT_T_MIN] = SpvOpHitObjectGetRayTMinNV,
            [VSIR_HIT_T_MAX] = SpvOpHitObjectGetRayTMaxNV,
            [VSIR_HIT_ORIGIN] = SpvOpHitObjectGetWorldRayOriginNV,
            [VSIR_HIT_DIRECTION] = SpvOpHitObjectGetWorldRayDirectionNV,
            [VSIR_HIT_RECORD_INDEX] = SpvOpHitObjectGetShaderBindingTableRecordIndexNV,
            [VSIR_HIT_RECORD_ADDRESS] = SpvOpHitObjectGetShaderRecordBufferHandleNV,
            [VSIR_HIT_CLUSTER_ID] = SPIRV_OP_HIT_OBJECT_GET_CLUSTER_ID,
    };

    need_objects(w, OBJECT_STAGES);
    if (instruction->literal == VSIR_HIT_CLUSTER_ID)
        spirv_need_clusters(&w->m);
    return spirv_op(
            &w->m, ops[instruction->literal], instruction->type, WORDS(object_pointer(w, instruction->operands[0])));
}
