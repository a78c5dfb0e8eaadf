/* AMD's AGS intrinsics. Each is a run of up to four compare-exchanges, its phases, on a raw UAV in a space of its own.
 * The address is a constant that encodes the operation, and the two values are arguments. */
#include "lower/ags.h"
#include "lower/float8.h"

#define MAGIC_SPACE 0x7fff0adeu
#define MAGIC_CODE 5
#define MAX_PHASES 4

#define SWIZZLE_WITHIN_QUAD 0x8000u
#define SCAN_INCLUSIVE 0x100u
#define FLOAT8_IS_E5M2 0x1u
#define FLOAT8_IS_RESULT 0x2u
#define FLOAT8_SATURATES 0x100u

/* The intrinsic that has begun. */
struct sequence
{
    uint32_t count, block;
    struct ags_phase phases[MAX_PHASES];
    /* For an atomic: its UAV, and what took the place of its first phase. */
    vsir_id target, start;
};

struct ags_state
{
    struct sequence sequence;
    /* NULL until there is an operation on one. */
    struct ags_matrices *matrices;
};

static bool is_magic(const struct vsir_resource *resource)
{
    return resource->space == MAGIC_SPACE && vsir_resource_is_uav(resource);
}

static _Noreturn void refuse(const struct vsir_program *program, uint32_t opcode)
{
    static const char *const names[] = {[AGS_BARYCENTRICS] = "BaryCoord",
            [AGS_VERTEX_PARAMETER] = "VtxParam",
            [AGS_LOAD_AT_ADDRESS] = "LoadDwAtAddr",
            [AGS_FLOAT_CONVERSION] = "FloatConversion",
            [AGS_CLOCK] = "ShaderClock",
            [AGS_REAL_TIME_CLOCK] = "ShaderRealtimeClock"};
    const char *name = opcode < ARRAY_SIZE(names) && names[opcode] ? names[opcode] : "unknown";

    fail_unsupported(program->context, TARGET_ERROR_INEXPRESSIBLE,
            "The AGS intrinsic %#" PRIx32 " (%s) is not implemented.", opcode, name);
}

static struct ags_phase decode(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction *atomic = vsir_get(program, id);
    const struct vsir_instruction *address = vsir_get(program, atomic->operands[2]);

    if (atomic->literal != VSIR_ATOMIC_COMPARE_EXCHANGE || atomic->type != VSIR_U32 || address->op != VSIR_OP_CONSTANT
            || address->bits >> 28 != MAGIC_CODE)
        vendor_fail_malformed(program, AGS_VENDOR);
    return (struct ags_phase){.id = id,
            .opcode = address->bits & 0xff,
            .number = address->bits >> 24 & 3,
            .data = address->bits >> 8 & 0xffff,
            .arguments = {atomic->operands[4], atomic->operands[3]}};
}

static enum vsir_atomic_op atomic_op(const struct vsir_program *program, const struct ags_phase *phase)
{
    static const uint8_t ops[] = {VSIR_ATOMIC_UMIN, VSIR_ATOMIC_UMAX, VSIR_ATOMIC_AND, VSIR_ATOMIC_OR, VSIR_ATOMIC_XOR,
            VSIR_ATOMIC_ADD, VSIR_ATOMIC_EXCHANGE, VSIR_ATOMIC_COMPARE_EXCHANGE};

    if (phase->data - 1 >= ARRAY_SIZE(ops))
        vendor_fail_malformed(program, AGS_VENDOR);
    return ops[phase->data - 1];
}

/* Those that must be seen together. A ballot's two each give a word by themselves. */
static uint32_t count_phases(const struct vsir_program *program, const struct ags_phase *phase)
{
    if (phase->opcode == AGS_ATOMIC_64)
        return atomic_op(program, phase) == VSIR_ATOMIC_COMPARE_EXCHANGE ? 4 : 3;
    return phase->opcode >= AGS_MIN3_UINT && phase->opcode <= AGS_MAX3_FLOAT ? 2 : 1;
}

/* The pattern has two bits for each lane of a quad, or else three masks of five bits: and, or, xor. */
static vsir_id swizzle(struct vsir_job *job, vsir_id value, uint32_t pattern)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id own = lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX);
    vsir_id lane;

    if (pattern & SWIZZLE_WITHIN_QUAD)
    {
        lane = vsir_build_u32_op_constant(b, VSIR_OP_AND, own, 3);
        lane = vsir_build_u32_op_constant(b, VSIR_OP_SHL, lane, 1);
        lane = vsir_build(
                b, VSIR_OP_UBFE, VSIR_U32, 0, WORDS(vsir_u32(b->program, pattern), lane, vsir_u32(b->program, 2)));
        return vendor_shuffle(job, value,
                vsir_build_u32_op(b, VSIR_OP_OR, lane, vsir_build_u32_op_constant(b, VSIR_OP_AND, own, 28)));
    }
    lane = vsir_build_u32_op_constant(b, VSIR_OP_AND, own, pattern & 31);
    lane = vsir_build_u32_op_constant(b, VSIR_OP_OR, lane, pattern >> 5 & 31);
    lane = vsir_build_u32_op_constant(b, VSIR_OP_XOR, lane, pattern >> 10 & 31);
    return vendor_shuffle(job, value, lane);
}

static vsir_id choose_of_three(struct vsir_builder *b, const struct ags_phase *phases)
{
    const uint32_t opcode = phases[0].opcode;
    const bool is_float = opcode == AGS_MIN3_FLOAT || opcode == AGS_MED3_FLOAT || opcode == AGS_MAX3_FLOAT;
    const enum vsir_opcode min = is_float ? VSIR_OP_FMIN : VSIR_OP_UMIN, max = is_float ? VSIR_OP_FMAX : VSIR_OP_UMAX;
    const vsir_type type = is_float ? VSIR_F32 : VSIR_U32;
    const vsir_id x = vsir_build_bitcast(b, type, phases[0].arguments[0]);
    const vsir_id y = vsir_build_bitcast(b, type, phases[0].arguments[1]);
    const vsir_id z = vsir_build_bitcast(b, type, phases[1].arguments[0]);
    const vsir_id lesser = vsir_build2(b, min, type, x, y), greater = vsir_build2(b, max, type, x, y);

    if (opcode <= AGS_MIN3_FLOAT)
        return vsir_build2(b, min, type, lesser, z);
    if (opcode >= AGS_MAX3_UINT)
        return vsir_build2(b, max, type, greater, z);
    return vsir_build2(b, max, type, lesser, vsir_build2(b, min, type, greater, z));
}

static vsir_id combine_lanes(struct vsir_job *job, const struct ags_phase *phase)
{
    /* From 1 on. "op" is the same operation on two values. */
    static const struct
    {
        uint8_t wave_op, op;
        vsir_type type;
    } kinds[] = {{VSIR_WAVE_ADD, VSIR_OP_FADD, VSIR_F32}, {VSIR_WAVE_ADD, VSIR_OP_IADD, VSIR_U32},
            {VSIR_WAVE_ADD, VSIR_OP_IADD, VSIR_U32}, {VSIR_WAVE_MUL, VSIR_OP_FMUL, VSIR_F32},
            {VSIR_WAVE_MUL, VSIR_OP_IMUL, VSIR_U32}, {VSIR_WAVE_MUL, VSIR_OP_IMUL, VSIR_U32},
            {VSIR_WAVE_SMIN, VSIR_OP_FMIN, VSIR_F32}, {VSIR_WAVE_SMIN, VSIR_OP_SMIN, VSIR_U32},
            {VSIR_WAVE_UMIN, VSIR_OP_UMIN, VSIR_U32}, {VSIR_WAVE_SMAX, VSIR_OP_FMAX, VSIR_F32},
            {VSIR_WAVE_SMAX, VSIR_OP_SMAX, VSIR_U32}, {VSIR_WAVE_UMAX, VSIR_OP_UMAX, VSIR_U32},
            {VSIR_WAVE_AND, VSIR_OP_AND, VSIR_U32}, {VSIR_WAVE_OR, VSIR_OP_OR, VSIR_U32},
            {VSIR_WAVE_XOR, VSIR_OP_XOR, VSIR_U32}};
    const uint32_t kind = (phase->data & 0xff) - 1;
    const bool is_scan = phase->opcode == AGS_WAVE_SCAN;
    vsir_id value, result;

    if (kind >= ARRAY_SIZE(kinds))
        vendor_fail_malformed(job->program, AGS_VENDOR);
    value = vsir_build_bitcast(&job->cursor.b, kinds[kind].type, phase->arguments[0]);
    result = vendor_wave_op(
            job, is_scan ? VSIR_OP_WAVE_PREFIX : VSIR_OP_WAVE_REDUCE, kinds[kind].type, kinds[kind].wave_op, value);
    if (is_scan && (phase->data & SCAN_INCLUSIVE))
        return vsir_build2(&job->cursor.b, kinds[kind].op, kinds[kind].type, result, value);
    return result;
}

/* The first phase stands for the old value's low word, which exists only now. So it moves here. Until here, only the
 * coordinates of the store that named the UAV were made of it. */
static void move_first_phase(struct vsir_job *job, const struct sequence *sequence, vsir_id low_word)
{
    struct vsir_program *program = job->program;
    struct vsir_block *block = vsir_current_block(&job->cursor.b);
    const vsir_id moved = sequence->phases[0].id;

    for (vsir_id id = sequence->start; id; id = vsir_get(program, id)->next)
    {
        const struct vsir_instruction *user = vsir_get(program, id);

        for (uint32_t i = 0; i < user->operand_count; ++i)
        {
            if (user->operands[i] != moved)
                continue;
            if (user->op != VSIR_OP_CONSTRUCT)
                vendor_fail_malformed(program, AGS_VENDOR);
            user->operands[i] = vsir_u32(program, 0);
        }
    }
    vsir_get(program, moved)->type = VSIR_U32;
    vsir_replace(program, moved, low_word);
    vsir_insert(program, block, block->last, moved);
}

/* Gives the old value's high word. */
static vsir_id atomic_64(struct vsir_job *job, const struct sequence *sequence)
{
    const struct ags_phase *phases = sequence->phases;
    const struct vendor_atomic atomic = {.op = atomic_op(job->program, phases),
            .handle = sequence->target,
            .address = {phases[0].arguments[0], phases[0].arguments[1], phases[1].arguments[0]},
            .value = {phases[1].arguments[1], phases[2].arguments[0]},
            .comparand = {phases[2].arguments[1], phases[3].arguments[0]}};
    vsir_id old;

    if (!atomic.handle)
        vendor_fail_malformed(job->program, AGS_VENDOR);
    old = vendor_atomic_64(job, &atomic, AGS_VENDOR);
    move_first_phase(job, sequence, vsir_build_extract(&job->cursor.b, old, 0));
    return vsir_build_extract(&job->cursor.b, old, 1);
}

static vsir_id convert_float8(struct vsir_builder *b, uint32_t kind, vsir_id word)
{
    const enum float8_format format = kind & FLOAT8_IS_E5M2 ? FLOAT8_E5M2 : FLOAT8_E4M3;

    if (kind & ~(FLOAT8_IS_E5M2 | FLOAT8_IS_RESULT | FLOAT8_SATURATES))
        vendor_fail_malformed(b->program, AGS_VENDOR);
    if (kind & FLOAT8_IS_RESULT)
        return float8_from_f32(b, format, vsir_build_bitcast(b, VSIR_F32, word),
                kind & FLOAT8_SATURATES ? FLOAT8_SATURATE_ALL : FLOAT8_SATURATE_NOTHING);
    return float8_to_f32(b, format, word);
}

static vsir_id translate(struct vsir_job *job, const struct sequence *sequence)
{
    const struct ags_phase *phase = sequence->phases;
    const vsir_id x = phase->arguments[0], y = phase->arguments[1], zero = vsir_u32(job->program, 0);
    struct vsir_builder *b = &job->cursor.b;

    switch (phase->opcode)
    {
        case AGS_READ_FIRST_LANE:
            return vendor_wave_op(job, VSIR_OP_WAVE_READ_FIRST, VSIR_U32, 0, x);
        case AGS_READ_LANE:
            return vsir_build2(b, VSIR_OP_WAVE_BROADCAST, VSIR_U32, x, vsir_u32(job->program, phase->data));
        case AGS_READ_LANE_AT:
            return vsir_build2(b, VSIR_OP_WAVE_SHUFFLE, VSIR_U32, x, y);
        case AGS_SWIZZLE:
            return swizzle(job, x, phase->data);
        case AGS_BALLOT:
            return vsir_build_extract(b, vendor_ballot(job, x), phase->number);
        case AGS_COUNT_BELOW:
            return vsir_build1(b, VSIR_OP_BALLOT_PREFIX, VSIR_U32, vsir_build_vector(b, WORDS(x, y, zero, zero)));
        case AGS_WAVE_REDUCE:
        case AGS_WAVE_SCAN:
            return combine_lanes(job, phase);
        case AGS_MIN3_UINT:
        case AGS_MIN3_FLOAT:
        case AGS_MED3_UINT:
        case AGS_MED3_FLOAT:
        case AGS_MAX3_UINT:
        case AGS_MAX3_FLOAT:
            return choose_of_three(b, sequence->phases);
        case AGS_ATOMIC_64:
            return atomic_64(job, sequence);
        case AGS_FLOAT8_CONVERSION:
            return convert_float8(b, phase->data, x);
        case AGS_LANE_ID:
            return lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX);
        case AGS_WAVE_SIZE:
            return lower_load_sysval(job, VSIR_SYSVAL_LANE_COUNT);
        case AGS_DRAW_INDEX:
            return lower_load_sysval(job, VSIR_SYSVAL_DRAW_INDEX);
        case AGS_BASE_INSTANCE:
            return lower_load_sysval(job, VSIR_SYSVAL_START_INSTANCE);
        case AGS_BASE_VERTEX:
            return lower_load_sysval(job, VSIR_SYSVAL_START_VERTEX);
        default:
            refuse(job->program, phase->opcode);
    }
}

static bool continues(const struct sequence *sequence, const struct ags_phase *phase, uint32_t block)
{
    if (phase->number != sequence->count)
        return !sequence->count && phase->opcode == AGS_BALLOT;
    return !sequence->count
            || (phase->opcode == sequence->phases[0].opcode && phase->data == sequence->phases[0].data
                    && block == sequence->block);
}

static void add_phase(struct vsir_job *job, struct sequence *sequence, struct ags_phase phase)
{
    struct vsir_program *program = job->program;
    const vsir_id id = phase.id;

    /* Until it moves, the first phase of an atomic has no value to be an argument. */
    if (sequence->start
            && (phase.arguments[0] == sequence->phases[0].id || phase.arguments[1] == sequence->phases[0].id))
        vendor_fail_malformed(program, AGS_VENDOR);
    if (!continues(sequence, &phase, job->cursor.b.block))
        vendor_fail_malformed(program, AGS_VENDOR);
    sequence->block = job->cursor.b.block;
    sequence->phases[sequence->count++] = phase;

    if (sequence->count == count_phases(program, &phase))
    {
        vsir_replace(program, id, vsir_build_bitcast(&job->cursor.b, VSIR_U32, translate(job, sequence)));
        *sequence = (struct sequence){0};
    }
    else if (phase.opcode == AGS_ATOMIC_64 && !phase.number)
    {
        sequence->start = vsir_build1(&job->cursor.b, VSIR_OP_COPY, VSIR_U32, vsir_u32(program, 0));
        vsir_remove(&job->cursor);
    }
    else
    {
        /* Its result only chains the phases. */
        vsir_replace(program, id, vsir_u32(program, 0));
    }
}

static void add_any_phase(struct vsir_job *job, struct ags_phase phase)
{
    struct ags_state *state = job->state;

    if (state->sequence.count || phase.opcode < AGS_MATRIX_MULTIPLY || phase.opcode > AGS_MATRIX_COMBINE)
    {
        add_phase(job, &state->sequence, phase);
        return;
    }
    if (!state->matrices)
        state->matrices = ags_begin_matrices(job);
    for (uint32_t i = 0; i < ARRAY_SIZE(phase.arguments); ++i)
        phase.arguments[i] = vendor_source(job->program, phase.arguments[i]);
    vsir_replace(job->program, phase.id, ags_add_matrix_phase(state->matrices, &phase));
}

static void visit(void *data, vsir_id id)
{
    struct vsir_job *job = data;
    struct sequence *sequence = &((struct ags_state *)job->state)->sequence;
    const struct vsir_instruction *access = vsir_get(job->program, id);
    const bool is_of_ags = is_magic(vsir_resource_of(job->program, access->operands[0]));

    if (access->op == VSIR_OP_BUFFER_ATOMIC)
    {
        if (is_of_ags)
            add_any_phase(job, decode(job->program, id));
    }
    else if (sequence->count == 2 && !sequence->target && !is_of_ags)
    {
        sequence->target = access->operands[0];
        vsir_remove(&job->cursor);
    }
}

static void translate_ags(struct vsir_job *job)
{
    static const uint8_t wanted[VSIR_OP_COUNT] = {
            [VSIR_OP_BUFFER_ATOMIC] = 1, [VSIR_OP_BUFFER_STORE] = 1, [VSIR_OP_IMAGE_STORE] = 1};
    struct vsir_program *program = job->program;
    struct ags_state *state;

    if (!vendor_is_declared(program, is_magic))
        return;
    job->state = state = ARENA_NEW(program->arena, struct ags_state, 1);
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        vsir_walk(&job->cursor, program, &program->functions[i], wanted, visit, job);
        if (state->sequence.count)
            vendor_fail_malformed(program, AGS_VENDOR);
    }
    vendor_check_unused(program, is_magic, AGS_VENDOR);
}

const struct vsir_pass lower_ags = {.name = "ags", .run = translate_ags};
