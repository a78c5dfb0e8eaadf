/* Blocks, memory at an address, and OpenGL's counters. */
#include "spirv/descriptors.h"

uint32_t spirv_emit_block_load(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct vsir_resource *block = vsir_resource_of(w->program, instruction->operands[0]);
    const uint32_t pointer = spirv_element_pointer(w, instruction->operands[0], instruction->operands[1]);
    struct spirv_module *m = &w->m;
    const uint32_t type = spirv_type(m, block->element);
    const uint32_t value = vsir_resource_is_uav(block) ? spirv_typed_op(m, SpvOpLoad, type, WORDS(pointer))
                                                       : spirv_pure_op(m, SpvOpLoad, type, WORDS(pointer));

    return block->element == instruction->type ? value : spirv_op(m, SpvOpBitcast, instruction->type, WORDS(value));
}

uint32_t spirv_emit_block_store(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t pointer = spirv_element_pointer(w, instruction->operands[0], instruction->operands[1]);

    spirv_statement(&w->m, SpvOpStore, WORDS(pointer, spirv_value(w, instruction->operands[2])));
    return 0;
}

static uint32_t atomic_at(struct spirv_writer *w, const struct vsir_instruction *instruction, uint32_t pointer)
{
    const uint32_t value = spirv_value(w, instruction->operands[2]);
    const uint32_t comparand = vsir_operand(instruction, 3) ? spirv_value(w, instruction->operands[3]) : 0;

    if (instruction->type == VSIR_U64)
        spirv_need_int64_atomics(&w->m, "shaderBufferInt64Atomics");
    return spirv_atomic(
            w, instruction->literal, spirv_type(&w->m, instruction->type), pointer, SpvScopeDevice, value, comparand);
}

static uint32_t block_atomic(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return atomic_at(w, instruction, spirv_element_pointer(w, instruction->operands[0], instruction->operands[1]));
}

/* The other lanes get 0. */
static uint32_t emit_if(
        struct spirv_writer *w, const struct vsir_instruction *instruction, uint32_t condition, spirv_emitter *emit)
{
    const uint32_t before = w->m.label, merge = spirv_begin_if(w, condition);
    const uint32_t result = emit(w, instruction), after = w->m.label;
    const uint32_t zero = spirv_constant(&w->m, instruction->type, 0);

    spirv_end_if(w, merge);
    return spirv_op(&w->m, SpvOpPhi, instruction->type, WORDS(result, after, zero, before));
}

/* Each round serves the lanes that have the first lane's descriptor. The atomic is not on the way out of the loop,
 * since a driver may run such code after it. */
static uint32_t scalarised_atomic(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id index = vsir_get(w->program, instruction->operands[0])->operands[0];
    const uint32_t own = spirv_value(w, index), scope = spirv_u32(&w->m, SpvScopeSubgroup);
    const struct spirv_retry retry = spirv_begin_retry(w);
    const uint32_t first = spirv_op(&w->m, SpvOpGroupNonUniformBroadcastFirst, VSIR_U32, WORDS(scope, own));
    const uint32_t is_served = spirv_op(&w->m, SpvOpIEqual, VSIR_BOOL, WORDS(own, first));
    uint32_t old;

    spirv_need_wave_capability(&w->m, SpvCapabilityGroupNonUniformBallot);
    /* The two are equal at the atomic, but only one is known to be uniform. */
    w->ids[index] = first;
    old = emit_if(w, instruction, is_served, block_atomic);
    w->ids[index] = own;
    spirv_end_retry(w, retry, is_served);
    return old;
}

/* A helper lane may never be the first, and its atomics do nothing. */
static uint32_t scalarised_atomic_of_pixel(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t is_live = spirv_op(&w->m, SpvOpLogicalNot, VSIR_BOOL, WORDS(spirv_emit_is_helper(w, instruction)));

    return emit_if(w, instruction, is_live, scalarised_atomic);
}

uint32_t spirv_emit_block_atomic(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    if (!(instruction->flags & VSIR_FLAG_SCALARISED))
        return block_atomic(w, instruction);
    if (w->program->stage == VSIR_STAGE_PIXEL)
        return scalarised_atomic_of_pixel(w, instruction);
    return scalarised_atomic(w, instruction);
}

uint32_t spirv_emit_block_size(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return spirv_op(&w->m, SpvOpArrayLength, VSIR_U32, WORDS(spirv_descriptor_pointer(w, instruction->operands[0]), 0));
}

/* Takes a pointer or an address for that of a block, whose decorations then hold, and goes to one of its elements. */
static uint32_t enter_block(struct spirv_module *m, uint32_t base, vsir_type element, uint32_t flags, uint32_t index)
{
    const SpvStorageClass storage = SpvStorageClassPhysicalStorageBuffer;
    const uint32_t block = spirv_block_type(m, element, 0, 0, flags | (index ? 0 : SPIRV_BLOCK_LONE));
    uint32_t operands[3] = {spirv_pure_op(m, SpvOpBitcast, spirv_pointer_type(m, storage, block), WORDS(base))};

    operands[1] = spirv_u32(m, 0);
    operands[2] = index;
    return spirv_access(m, storage, spirv_type(m, element), operands, index ? 3 : 2);
}

static uint32_t address_pointer(
        struct spirv_writer *w, const struct vsir_instruction *instruction, vsir_type type, uint32_t literal)
{
    const uint32_t address = spirv_value(w, instruction->operands[0]), index = spirv_value(w, instruction->operands[1]);
    const uint32_t flags = (literal & VSIR_ADDRESS_READ_ONLY ? SPIRV_BLOCK_READ_ONLY : 0)
            | (literal & VSIR_ADDRESS_COHERENT ? SPIRV_BLOCK_COHERENT : 0);
    struct spirv_module *m = &w->m;

    /* Vulkan's ray tracing requires addresses, so its stages need no leave. */
    if (spirv_stage_is(w, RAY_STAGES))
        m->extensions |= TARGET_BIT(TARGET_BUFFER_ADDRESS);
    else
        spirv_need_extension(m, TARGET_BUFFER_ADDRESS, "a buffer by its address");
    spirv_need_capability(m, SpvCapabilityPhysicalStorageBufferAddresses);
    if ((literal & VSIR_ADDRESS_STRIDE) == vsir_type_bytes(type))
        return enter_block(m, address, type, flags, index);
    /* The index counts scalars, and the vector starts at one of them. */
    return enter_block(m, enter_block(m, address, vsir_type_scalar(type), flags, index), type, flags, 0);
}

uint32_t spirv_emit_address_load(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t operands[] = {address_pointer(w, instruction, instruction->type, instruction->literal),
            SpvMemoryAccessAlignedMask, instruction->literal & VSIR_ADDRESS_STRIDE};

    if (instruction->literal & VSIR_ADDRESS_READ_ONLY)
        return spirv_pure_op(&w->m, SpvOpLoad, spirv_type(&w->m, instruction->type), operands, 3);
    return spirv_op(&w->m, SpvOpLoad, instruction->type, operands, 3);
}

uint32_t spirv_emit_address_store(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id value = instruction->operands[2];
    const uint32_t pointer = address_pointer(w, instruction, vsir_type_of(w->program, value), instruction->literal);

    spirv_statement(&w->m, SpvOpStore,
            WORDS(pointer, spirv_value(w, value), SpvMemoryAccessAlignedMask,
                    instruction->literal & VSIR_ADDRESS_STRIDE));
    return 0;
}

uint32_t spirv_emit_address_atomic(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return atomic_at(
            w, instruction, address_pointer(w, instruction, instruction->type, vsir_type_bytes(instruction->type)));
}

/* OpenGL's counters can only step by one, and Direct3D's do nothing else. */
uint32_t spirv_emit_counter_add(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t counter = spirv_descriptor_pointer(w, instruction->operands[0]);
    const uint32_t scope = spirv_u32(&w->m, SpvScopeDevice), relaxed = spirv_u32(&w->m, SpvMemorySemanticsMaskNone);
    const bool is_up = vsir_get(w->program, instruction->operands[1])->bits == 1;

    return spirv_op(
            &w->m, is_up ? SpvOpAtomicIIncrement : SpvOpAtomicIDecrement, VSIR_U32, WORDS(counter, scope, relaxed));
}
