/* Computes 16-bit values in 32 bits: minimum-precision ones unless the caller wants them narrow, and exact ones where
 * the device has no such types. A half becomes a float, which is rounded after each operation if it is exact. An
 * integer lives in the low bits of a u32, whose other bits mean nothing, so the operations that would see those first
 * clear them or copy the sign into them.
 *
 * One pass over the program changes the types. Only if that finds an operation that needs more is there a walk. */
#include "lower/halves.h"
#include "lower/support.h"
#include "vsir/d3d.h"

enum extension
{
    EXTEND_NONE,
    EXTEND_ZERO,
    EXTEND_SIGN,
    /* It depends on the literal, or the operation has a function of its own below. */
    EXTEND_SPECIALLY,
};

static const uint8_t extensions[VSIR_OP_COUNT] = {
        [VSIR_OP_UDIV] = EXTEND_ZERO,
        [VSIR_OP_UREM] = EXTEND_ZERO,
        [VSIR_OP_USHR] = EXTEND_ZERO,
        [VSIR_OP_UMIN] = EXTEND_ZERO,
        [VSIR_OP_UMAX] = EXTEND_ZERO,
        [VSIR_OP_IEQ] = EXTEND_ZERO,
        [VSIR_OP_INE] = EXTEND_ZERO,
        [VSIR_OP_ULT] = EXTEND_ZERO,
        [VSIR_OP_ULE] = EXTEND_ZERO,
        [VSIR_OP_UCONVERT] = EXTEND_ZERO,
        [VSIR_OP_UTOF] = EXTEND_ZERO,
        [VSIR_OP_WAVE_ALL_EQUAL] = EXTEND_ZERO,
        [VSIR_OP_SDIV] = EXTEND_SIGN,
        [VSIR_OP_SSHR] = EXTEND_SIGN,
        [VSIR_OP_SMIN] = EXTEND_SIGN,
        [VSIR_OP_SMAX] = EXTEND_SIGN,
        [VSIR_OP_SLT] = EXTEND_SIGN,
        [VSIR_OP_SLE] = EXTEND_SIGN,
        [VSIR_OP_SCONVERT] = EXTEND_SIGN,
        [VSIR_OP_STOF] = EXTEND_SIGN,
        [VSIR_OP_WAVE_REDUCE] = EXTEND_SPECIALLY,
        [VSIR_OP_WAVE_PREFIX] = EXTEND_SPECIALLY,
        [VSIR_OP_BITCAST] = EXTEND_SPECIALLY,
};

/* The operations whose result may lie between two halves. */
static const uint8_t inexact_ops[] = {VSIR_OP_FADD, VSIR_OP_FSUB, VSIR_OP_FMUL, VSIR_OP_FDIV, VSIR_OP_DOT, VSIR_OP_FMA,
        VSIR_OP_FRACT, VSIR_OP_SQRT, VSIR_OP_RSQ, VSIR_OP_EXP2, VSIR_OP_LOG2, VSIR_OP_SIN, VSIR_OP_COS, VSIR_OP_TAN,
        VSIR_OP_ASIN, VSIR_OP_ACOS, VSIR_OP_ATAN, VSIR_OP_SINH, VSIR_OP_COSH, VSIR_OP_TANH, VSIR_OP_FCONVERT,
        VSIR_OP_UTOF, VSIR_OP_STOF, VSIR_OP_WAVE_REDUCE, VSIR_OP_WAVE_PREFIX};

/* Common operations that have a narrow operand only if their result is narrow. */
static const bool keeps_width[VSIR_OP_COUNT] = {[VSIR_OP_NOP] = true,
        [VSIR_OP_CONSTANT] = true,
        [VSIR_OP_PHI] = true,
        [VSIR_OP_SELECT] = true,
        [VSIR_OP_CONSTRUCT] = true,
        [VSIR_OP_EXTRACT] = true,
        [VSIR_OP_IADD] = true,
        [VSIR_OP_IMUL] = true,
        [VSIR_OP_AND] = true,
        [VSIR_OP_OR] = true,
        [VSIR_OP_LOGICAL_AND] = true,
        [VSIR_OP_LOGICAL_OR] = true,
        [VSIR_OP_FADD] = true,
        [VSIR_OP_FSUB] = true,
        [VSIR_OP_FMUL] = true,
        [VSIR_OP_FDIV] = true,
        [VSIR_OP_FNEG] = true,
        [VSIR_OP_DOT] = true,
        [VSIR_OP_FMA] = true,
        [VSIR_OP_FABS] = true,
        [VSIR_OP_FMIN] = true,
        [VSIR_OP_FMAX] = true,
        [VSIR_OP_FCLAMP] = true,
        [VSIR_OP_HANDLE] = true,
        [VSIR_OP_CBUFFER_LOAD] = true};

/* Direct3D's limit, which a device that runs its shaders has room for. */
#define MAX_GROUP_SHARED_BYTES 32768u

struct widening
{
    /* By instruction: its type before, if that had 16 bits. For the instructions that need the walk, also that of
     * their first operand. */
    vsir_type *result_was, *operand_was;
    uint32_t count;
    bool is_exact;
    /* By instruction, for the narrow ones: what takes its place as an operand. */
    vsir_id *replacements;
    /* The operations of the instructions that need the walk. */
    uint8_t wanted[VSIR_OP_COUNT];
};

static bool is_narrow(vsir_type type)
{
    return vsir_type_scalar(type) == VSIR_U16 || vsir_type_scalar(type) == VSIR_F16;
}

static vsir_type widened(vsir_type type)
{
    _Static_assert(VSIR_U32 == VSIR_U16 + 1 && VSIR_F32 == VSIR_F16 + 1, "the next type is twice as wide");
    return type + is_narrow(type);
}

static vsir_id widen_constant(struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction value = *vsir_get(program, id);

    if (!is_narrow(value.type))
        return id;
    if (value.op == VSIR_OP_UNDEF)
        return vsir_undef(program, widened(value.type));
    if (value.op != VSIR_OP_CONSTANT)
        return id;
    if (value.type == VSIR_U16)
        return vsir_u32(program, (uint32_t)value.bits);
    return vsir_constant(program, VSIR_F32, half_to_float_bits((uint16_t)value.bits));
}

static void widen_variables(struct vsir_program *program)
{
    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        struct vsir_variable *variable = &program->variables.items[i];
        const uint32_t count = max_u32(variable->length, 1);
        vsir_id *values;

        if (!is_narrow(variable->type))
            continue;
        variable->type = widened(variable->type);
        if (!variable->initialiser)
            continue;
        values = ARENA_NEW_UNCLEARED(program->arena, vsir_id, count);
        for (uint32_t j = 0; j < count; ++j)
            values[j] = widen_constant(program, variable->initialiser[j]);
        variable->initialiser = values;
    }
}

static uint64_t group_shared_bytes(const struct vsir_program *program)
{
    uint64_t bytes = 0;

    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        const struct vsir_variable *variable = &program->variables.items[i];

        if (variable->storage == VSIR_STORAGE_GROUP_SHARED)
            bytes += (uint64_t)max_u32(variable->length, 1) * vsir_type_bytes(variable->type);
    }
    return bytes;
}

static void check_group_shared_growth(const struct vsir_program *program, uint64_t declared)
{
    const uint64_t bytes = group_shared_bytes(program);

    if (bytes > declared && bytes > MAX_GROUP_SHARED_BYTES)
        fail_unsupported(program->context, TARGET_ERROR_FEATURE_OFF,
                "The target does not allow the Vulkan features shaderFloat16 and shaderInt16, and without them the "
                "shader's groupshared memory has %" PRIu64 " bytes, more than %u.",
                bytes, MAX_GROUP_SHARED_BYTES);
}

static bool is_conversion(enum vsir_opcode op)
{
    return op == VSIR_OP_UCONVERT || op == VSIR_OP_SCONVERT || op == VSIR_OP_ANY_CONVERT || op == VSIR_OP_FCONVERT;
}

static void drop_idle_conversion(struct vsir_program *program, vsir_id id, vsir_type operand_type)
{
    const struct vsir_instruction *conversion = vsir_get(program, id);

    if (is_conversion(conversion->op) && conversion->type == operand_type)
        vsir_rewrite(program, id, VSIR_OP_COPY, 0, conversion->operands, 1);
}

static bool needs_rounding(const struct widening *w, enum vsir_opcode op, vsir_id id)
{
    return w->is_exact && w->result_was[id] == VSIR_F16 && memchr(inexact_ops, op, sizeof(inexact_ops));
}

/* Returns whether the instruction needs the walk. */
static bool widen_instruction(struct vsir_program *program, struct widening *w, vsir_id id)
{
    const struct vsir_instruction instruction = *vsir_get(program, id);
    vsir_type first = VSIR_VOID;

    for (uint32_t i = 0; i < instruction.operand_count; ++i)
    {
        const vsir_id operand = instruction.operands[i];

        if (!w->result_was[operand])
            continue;
        if (!i)
            first = w->result_was[operand];
        instruction.operands[i] = w->replacements[operand];
    }
    if (!first && !w->result_was[id])
        return false;

    if (instruction.op == VSIR_OP_BITCAST || (first == VSIR_U16 && extensions[instruction.op])
            || needs_rounding(w, instruction.op, id))
    {
        w->operand_was[id] = first ? first : vsir_type_of(program, instruction.operands[0]);
        w->wanted[instruction.op] = true;
        return true;
    }
    if (is_conversion(instruction.op))
        drop_idle_conversion(program, id, vsir_type_of(program, instruction.operands[0]));
    return false;
}

static vsir_id extend(struct vsir_builder *b, vsir_id value, bool is_signed)
{
    const struct vsir_instruction source = *vsir_get(b->program, value);
    vsir_id zero;

    if (!is_signed)
        return vsir_build_u32_op_constant(b, VSIR_OP_AND, value, UINT16_MAX);
    if (source.op == VSIR_OP_CONSTANT)
        return vsir_u32(b->program, (uint32_t)(int16_t)source.bits);
    zero = vsir_u32(b->program, 0);
    return vsir_build(b, VSIR_OP_SBFE, VSIR_U32, 0, WORDS(value, zero, vsir_u32(b->program, 16)));
}

static void widen_selectors(struct vsir_program *program, const struct widening *w, struct vsir_function *function)
{
    for (struct vsir_builder b = {program, function, 0}; b.block < function->blocks.count; ++b.block)
    {
        struct vsir_block *block = vsir_current_block(&b);

        if (block->terminator != VSIR_TERMINATOR_SWITCH || !w->result_was[block->condition])
            continue;
        block->condition = extend(&b, widen_constant(program, block->condition), false);
        for (uint32_t i = 0; i + 1 < block->successor_count; ++i)
            block->case_values[i] &= UINT16_MAX;
    }
}

bool lower_widens_16_bit(const struct vsir_job *job)
{
    const uint32_t flags = job->program->properties.flags;

    if (!(job->target->features & TARGET_FEATURE_16_BIT))
        return flags & (VSIR_PROGRAM_MINIMUM_PRECISION | VSIR_PROGRAM_NATIVE_16_BIT);
    return (flags & VSIR_PROGRAM_MINIMUM_PRECISION) && !job->target->native_minimum_precision;
}

/* Lists the instructions that may have a narrow operand or result. */
static const vsir_id *change_types(struct vsir_program *program, struct widening *w, uint32_t *count)
{
    vsir_id *const affected = ARENA_NEW_UNCLEARED(program->arena, vsir_id, w->count), *next = affected;
    struct vsir_instruction *instructions = program->instructions.items;

    for (vsir_id id = 1, end = w->count; id < end; ++id)
    {
        const uint32_t op = instructions[id].op;
        const vsir_type type = instructions[id].type;

        *next = id;
        if (!is_narrow(type))
        {
            next += !keeps_width[op];
            continue;
        }
        w->result_was[id] = type;
        /* Scalar constants are shared, and are replaced rather than changed. */
        if (op == VSIR_OP_CONSTANT || op == VSIR_OP_UNDEF)
        {
            w->replacements[id] = widen_constant(program, id);
            instructions = program->instructions.items;
            continue;
        }
        w->replacements[id] = id;
        instructions[id].type = widened(type);
        ++next;
    }
    *count = (uint32_t)(next - affected);
    return affected;
}

/* Returns whether a walk is needed. */
static bool widen_types(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    struct widening *w;
    bool needs_walk = false;
    uint32_t affected_count;
    const vsir_id *affected;
    uint64_t shared_bytes;

    if (!lower_widens_16_bit(job))
        return false;
    job->state = w = ARENA_NEW(program->arena, struct widening, 1);
    w->count = program->instructions.count;
    w->result_was = ARENA_NEW(program->arena, vsir_type, w->count);
    w->operand_was = ARENA_NEW(program->arena, vsir_type, w->count);
    w->is_exact = program->properties.flags & VSIR_PROGRAM_NATIVE_16_BIT;
    w->replacements = ARENA_NEW_UNCLEARED(program->arena, vsir_id, w->count);

    affected = change_types(program, w, &affected_count);
    for (uint32_t i = 0; i < affected_count; ++i)
        needs_walk |= widen_instruction(program, w, affected[i]);
    shared_bytes = group_shared_bytes(program);
    widen_variables(program);
    if (w->is_exact)
        check_group_shared_growth(program, shared_bytes);
    for (uint32_t i = 0; program->function_count > i; ++i)
        widen_selectors(program, w, &program->functions[i]);
    program->properties.flags &= ~(uint32_t)(VSIR_PROGRAM_MINIMUM_PRECISION | VSIR_PROGRAM_NATIVE_16_BIT);
    return needs_walk;
}

/* The bits that a value had before it was widened: up to 32 of them. */
static vsir_id narrow_bits(struct vsir_job *job, vsir_id value, vsir_type was)
{
    const struct widening *w = job->state;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id low, high;

    if (was == VSIR_F16 && !w->is_exact)
        return lower_truncated_halves(b, value, 0);
    if (was == VSIR_F16)
        value = vsir_build_vector(b, WORDS(value, vsir_constant(job->program, VSIR_F32, 0)));
    if (vsir_type_scalar(was) == VSIR_F16)
        return vsir_build1(b, VSIR_OP_PACK_HALVES, VSIR_U32, value);
    if (was != VSIR_VECTOR(VSIR_U16, 2))
        return vsir_build_bitcast(b, VSIR_U32, value);
    low = extend(b, vsir_build_extract(b, value, 0), false);
    high = vsir_build_u32_op_constant(b, VSIR_OP_SHL, vsir_build_extract(b, value, 1), 16);
    return vsir_build_u32_op(b, VSIR_OP_OR, low, high);
}

static vsir_id from_narrow_bits(struct vsir_builder *b, vsir_id bits, vsir_type was)
{
    if (was == VSIR_F16)
        return vsir_d3d_f16_to_f32(b, bits);
    if (was == VSIR_VECTOR(VSIR_F16, 2))
        return vsir_build1(b, VSIR_OP_UNPACK_HALVES, F32X2, bits);
    if (was == VSIR_VECTOR(VSIR_U16, 2))
        return vsir_build_vector(b, WORDS(bits, vsir_build_u32_op_constant(b, VSIR_OP_USHR, bits, 16)));
    return vsir_build_bitcast(b, widened(was), bits);
}

static void widen_bitcast(struct vsir_job *job, vsir_id id)
{
    const struct widening *w = job->state;
    const struct vsir_instruction bitcast = *vsir_get(job->program, id);
    vsir_id value;

    ASSERT(vsir_type_bytes(w->operand_was[id]) <= 4);
    value = narrow_bits(job, bitcast.operands[0], w->operand_was[id]);
    value = from_narrow_bits(&job->cursor.b, value, w->result_was[id] ? w->result_was[id] : bitcast.type);
    vsir_replace(job->program, id, value);
}

static void extend_operands(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction instruction = *vsir_get(job->program, id);
    const bool is_shift = instruction.op == VSIR_OP_USHR || instruction.op == VSIR_OP_SSHR;
    bool is_signed = extensions[instruction.op] == EXTEND_SIGN;

    if (extensions[instruction.op] == EXTEND_SPECIALLY)
        is_signed = instruction.literal == VSIR_WAVE_SMIN || instruction.literal == VSIR_WAVE_SMAX;
    /* A shift's count has been cut to its low bits already. */
    for (uint32_t i = 0; i < (is_shift ? 1 : instruction.operand_count); ++i)
        instruction.operands[i] = extend(&job->cursor.b, instruction.operands[i], is_signed);
}

static void visit(void *data, vsir_id id)
{
    struct vsir_job *job = data;
    const struct widening *w = job->state;
    struct vsir_program *program = job->program;
    const enum vsir_opcode op = vsir_get(program, id)->op;

    if (id >= w->count || !w->operand_was[id])
        return;
    if (op == VSIR_OP_BITCAST)
    {
        widen_bitcast(job, id);
        return;
    }
    if (w->operand_was[id] == VSIR_U16)
        extend_operands(job, id);
    drop_idle_conversion(program, id, vsir_type_of(program, vsir_get(program, id)->operands[0]));
    if (needs_rounding(w, op, id))
        vsir_replace(program, id, vsir_d3d_round_to_half(&job->cursor.b, vsir_clone(&job->cursor, id)));
}

static void widen(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    const struct widening *w;

    if (!widen_types(job))
        return;
    w = job->state;
    for (uint32_t i = 0; i < program->function_count; ++i)
        vsir_walk(&job->cursor, program, &program->functions[i], w->wanted, visit, job);
}

const struct vsir_pass lower_widen_16_bit = {.name = "widen-16-bit", .run = widen};
