/* vsir's variables, and atomic operations. */
#include "spirv/writer.h"

static const struct
{
    SpvStorageClass storage;
    uint32_t stages;
    const char *name;
} storages[VSIR_STORAGE_COUNT] = {
        [VSIR_STORAGE_PRIVATE] = {SpvStorageClassPrivate, UINT32_MAX, "variables"},
        [VSIR_STORAGE_GROUP_SHARED] = {SpvStorageClassWorkgroup, GROUP_STAGES, "groupshared memory"},
        [VSIR_STORAGE_TASK_PAYLOAD] = {SpvStorageClassTaskPayloadWorkgroupEXT,
                STAGE_BIT(MESH) | STAGE_BIT(AMPLIFICATION), "a mesh payload"},
        [VSIR_STORAGE_RAY_PAYLOAD] = {SpvStorageClassRayPayloadKHR,
                STAGE_BIT(RAY_GENERATION) | STAGE_BIT(CLOSEST_HIT) | STAGE_BIT(MISS), "TraceRay"},
        [VSIR_STORAGE_INCOMING_RAY_PAYLOAD] = {SpvStorageClassIncomingRayPayloadKHR,
                STAGE_BIT(ANY_HIT) | STAGE_BIT(CLOSEST_HIT) | STAGE_BIT(MISS), "a ray payload"},
        [VSIR_STORAGE_HIT_ATTRIBUTES] = {SpvStorageClassHitAttributeKHR, HIT_STAGES, "hit attributes"},
        [VSIR_STORAGE_CALLABLE_DATA] = {SpvStorageClassCallableDataKHR,
                STAGE_BIT(RAY_GENERATION) | STAGE_BIT(CLOSEST_HIT) | STAGE_BIT(MISS) | STAGE_BIT(CALLABLE),
                "CallShader"},
        [VSIR_STORAGE_INCOMING_CALLABLE_DATA] = {SpvStorageClassIncomingCallableDataKHR, STAGE_BIT(CALLABLE),
                "callable data"},
        [VSIR_STORAGE_OBJECT_ATTRIBUTES] = {SpvStorageClassHitObjectAttributeNV,
                STAGE_BIT(RAY_GENERATION) | STAGE_BIT(CLOSEST_HIT) | STAGE_BIT(MISS), "NVAPI's hit objects"},
};

static uint32_t initial_element(struct spirv_writer *w, const struct vsir_variable *variable, uint32_t index)
{
    const uint32_t count = vsir_type_components(variable->type);
    uint32_t parts[4] = {0};

    for (uint32_t i = 0; i < count; ++i)
        parts[i] = spirv_value(w, variable->initialiser[index * count + i]);
    return count == 1 ? parts[0] : spirv_composite_constant(&w->m, spirv_type(&w->m, variable->type), parts, count);
}

static uint32_t initial_value(struct spirv_writer *w, const struct vsir_variable *variable, uint32_t type)
{
    uint32_t *parts;

    if (variable->storage == VSIR_STORAGE_GROUP_SHARED && (w->m.target->features & TARGET_FEATURE_ZEROED_GROUP_MEMORY))
        return spirv_blank(&w->m, SpvOpConstantNull, type);
    if (!variable->initialiser)
        return variable->storage == VSIR_STORAGE_PRIVATE ? spirv_blank(&w->m, SpvOpConstantNull, type) : 0;
    if (!variable->length)
        return initial_element(w, variable, 0);

    parts = ARENA_NEW_UNCLEARED(w->m.arena, uint32_t, variable->length);
    for (uint32_t i = 0; i < variable->length; ++i)
        parts[i] = initial_element(w, variable, i);
    return spirv_composite_constant(&w->m, type, parts, variable->length);
}

uint32_t spirv_variable_id(struct spirv_writer *w, uint32_t index)
{
    const struct vsir_variable *variable = &w->program->variables.items[index];
    uint32_t type;

    if (LIKELY(w->variable_ids[index]))
        return w->variable_ids[index];

    spirv_need_stage(w, storages[variable->storage].stages, storages[variable->storage].name);
    type = spirv_type(&w->m, variable->type);
    if (variable->length)
        type = spirv_array_type(&w->m, type, variable->length);
    return w->variable_ids[index] =
                   spirv_variable(&w->m, storages[variable->storage].storage, type, initial_value(w, variable, type));
}

/* The shader that hands the data over must find a variable for it, even if this one never looks at it. */
void spirv_declare_incoming_data(struct spirv_writer *w)
{
    for (uint32_t i = 0; spirv_stage_is(w, RAY_STAGES) && i < w->program->variables.count; ++i)
    {
        const enum vsir_storage storage = w->program->variables.items[i].storage;

        if (storage == VSIR_STORAGE_INCOMING_RAY_PAYLOAD || storage == VSIR_STORAGE_INCOMING_CALLABLE_DATA)
            spirv_variable_id(w, i);
    }
}

static uint32_t element_pointer(struct spirv_writer *w, uint32_t index, vsir_id element)
{
    const struct vsir_variable *variable = &w->program->variables.items[index];
    const uint32_t id = spirv_variable_id(w, index), type = spirv_type(&w->m, variable->type);

    if (!variable->length)
        return id;
    return spirv_access(&w->m, storages[variable->storage].storage, type, WORDS(id, spirv_value(w, element)));
}

/* In Vulkan's memory model, a barrier orders only the accesses that ask for it. */
static bool needs_ordering(const struct spirv_writer *w, uint32_t index)
{
    return spirv_has_vulkan_model(&w->m) && w->program->variables.items[index].storage == VSIR_STORAGE_GROUP_SHARED;
}

uint32_t spirv_emit_load(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t pointer = element_pointer(w, instruction->literal, vsir_operand(instruction, 0));
    const uint32_t operands[] = {pointer, SpvMemoryAccessNonPrivatePointerMask};

    return spirv_op(&w->m, SpvOpLoad, instruction->type, operands, needs_ordering(w, instruction->literal) ? 2 : 1);
}

uint32_t spirv_emit_store(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t pointer = element_pointer(w, instruction->literal, instruction->operands[0]);
    const uint32_t operands[] = {
            pointer, spirv_value(w, instruction->operands[1]), SpvMemoryAccessNonPrivatePointerMask};

    spirv_statement(&w->m, SpvOpStore, operands, needs_ordering(w, instruction->literal) ? 3 : 2);
    return 0;
}

/* Direct3D's atomics order nothing but themselves, so they are relaxed. */
uint32_t spirv_atomic(struct spirv_writer *w, enum vsir_atomic_op op, uint32_t type_id, uint32_t pointer,
        SpvScope scope, uint32_t value, uint32_t comparand)
{
    static const uint16_t ops[] = {SpvOpAtomicIAdd, SpvOpAtomicAnd, SpvOpAtomicOr, SpvOpAtomicXor, SpvOpAtomicSMin,
            SpvOpAtomicSMax, SpvOpAtomicUMin, SpvOpAtomicUMax, SpvOpAtomicExchange};
    const bool is_of_queue = scope == SpvScopeDevice && spirv_has_vulkan_model(&w->m);
    const uint32_t scope_id = spirv_u32(&w->m, is_of_queue ? SpvScopeQueueFamily : scope);
    const uint32_t relaxed = spirv_u32(&w->m, SpvMemorySemanticsMaskNone);

    if (op == VSIR_ATOMIC_COMPARE_EXCHANGE)
        return spirv_typed_op(&w->m, SpvOpAtomicCompareExchange, type_id,
                WORDS(pointer, scope_id, relaxed, relaxed, value, comparand));
    return spirv_typed_op(&w->m, ops[op], type_id, WORDS(pointer, scope_id, relaxed, value));
}

uint32_t spirv_emit_atomic(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t pointer = element_pointer(w, vsir_atomic_variable(instruction->literal), instruction->operands[0]);
    const uint32_t value = spirv_value(w, instruction->operands[1]);
    const uint32_t comparand = vsir_operand(instruction, 2) ? spirv_value(w, instruction->operands[2]) : 0;

    if (instruction->type == VSIR_U64)
        spirv_need_int64_atomics(&w->m, "shaderSharedInt64Atomics");
    return spirv_atomic(w, vsir_atomic_operation(instruction->literal), spirv_type(&w->m, instruction->type), pointer,
            SpvScopeWorkgroup, value, comparand);
}
