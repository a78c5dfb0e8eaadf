/* NVIDIA's NVAPI intrinsics, on the structured UAV that the caller names. A shader takes a record from its counter,
 * and stores the arguments and an opcode there. It then reads the result from the record, or as the counter's next
 * values. */
#include "lower/vendor.h"

#define VENDOR "NVAPI"

enum nvapi_opcode
{
    NVAPI_SHUFFLE = 1,
    NVAPI_SHUFFLE_UP,
    NVAPI_SHUFFLE_DOWN,
    NVAPI_SHUFFLE_XOR,
    NVAPI_ALL,
    NVAPI_ANY,
    NVAPI_BALLOT,
    NVAPI_LANE_ID,
    NVAPI_HALF_ATOMIC = 12,
    NVAPI_FLOAT_ATOMIC,
    NVAPI_SPECIAL = 19,
    NVAPI_ATOMIC_64,
    NVAPI_MATCH,
    NVAPI_FIRST_FOOTPRINT = 28,
    NVAPI_SHADING_RATE = 30,
    NVAPI_SHUFFLE_GENERIC = 33,
    NVAPI_FIRST_HIT_OBJECT = 67,
    NVAPI_FIRST_RAY_GEOMETRY = 86,
    NVAPI_LAST_RAY_GEOMETRY = 119,
};

enum nvapi_atomic
{
    NVAPI_ATOMIC_AND,
    NVAPI_ATOMIC_OR,
    NVAPI_ATOMIC_XOR,
    NVAPI_ATOMIC_ADD,
    NVAPI_ATOMIC_MAX = 6,
    NVAPI_ATOMIC_MIN,
    NVAPI_ATOMIC_EXCHANGE,
    NVAPI_ATOMIC_COMPARE_EXCHANGE,
};

/* The words of a record. */
enum nvapi_word
{
    WORD_OPCODE = 0,
    WORD_SOURCE_0 = 19,
    WORD_SOURCE_1 = 23,
    WORD_SOURCE_2 = 27,
    WORD_RESULT = 31,
    WORD_NAMES_UAV = 35,
    WORD_COUNT = 37,
};

struct nvapi_state
{
    /* Of the latest record; 0 where nothing was stored. */
    vsir_id words[WORD_COUNT];
    /* What the counter gives next, the last first. */
    vsir_id outputs[2];
    uint32_t output_count;
    /* Where the latest record was taken. */
    uint32_t block;
    /* The UAV of atomics. */
    vsir_id target;
    /* From a record's index to its result, a u32 or a u32x2. */
    struct hash_table results;
};

static bool is_magic(const struct vsir_resource *resource)
{
    return resource->flags & VSIR_RESOURCE_OF_NVAPI;
}

static _Noreturn void refuse(const struct vsir_program *program, uint32_t opcode, const char *name)
{
    fail_unsupported(program->context, TARGET_ERROR_INEXPRESSIBLE,
            "The NVAPI intrinsic %" PRIu32 " (%s) is not implemented.", opcode, name);
}

static const char *name_of(uint32_t opcode)
{
    if (opcode == NVAPI_SPECIAL)
        return "NvGetSpecial";
    if (opcode == NVAPI_MATCH)
        return "NvWaveMatch";
    if (opcode == NVAPI_SHADING_RATE)
        return "NvGetShadingRate";
    if (opcode >= NVAPI_FIRST_FOOTPRINT && opcode < NVAPI_SHUFFLE_GENERIC)
        return "NvFootprint";
    if (opcode >= NVAPI_FIRST_HIT_OBJECT && opcode < NVAPI_FIRST_RAY_GEOMETRY)
        return "NvHitObject";
    return opcode >= NVAPI_FIRST_RAY_GEOMETRY && opcode <= NVAPI_LAST_RAY_GEOMETRY ? "NvRt" : "unknown";
}

static vsir_id argument(struct vsir_job *job, uint32_t word)
{
    const struct nvapi_state *state = job->state;

    if (!state->words[word])
        vendor_fail_malformed(job->program, VENDOR);
    return vsir_build_bitcast(&job->cursor.b, VSIR_U32, state->words[word]);
}

static uint32_t constant_of(const struct vsir_program *program, vsir_id value)
{
    if (!vsir_is_constant(program, value))
        vendor_fail_malformed(program, VENDOR);
    return (uint32_t)vsir_get(program, value)->bits;
}

/* The control word has a mask of the bits that choose a segment of the wave, above the bound within a segment. A lane
 * whose source is beyond that bound keeps its own value. */
static void shuffle(struct vsir_job *job, enum nvapi_opcode opcode)
{
    struct nvapi_state *state = job->state;
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id control = argument(job, WORD_SOURCE_0 + 2), lanes = vsir_u32(job->program, 31);
    const vsir_id own = vsir_build_u32_op(b, VSIR_OP_AND, lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX), lanes);
    const vsir_id operand = vsir_build_u32_op(b, VSIR_OP_AND, argument(job, WORD_SOURCE_0 + 1), lanes);
    const vsir_id segment_bits = vsir_build_u32_op_constant(b, VSIR_OP_USHR, control, 8);
    const vsir_id segment = vsir_build_u32_op(b, VSIR_OP_AND, own, segment_bits);
    const vsir_id all_inner_bits = vsir_build_u32_op(b, VSIR_OP_XOR, segment_bits, lanes);
    const vsir_id inner_bits = vsir_build_u32_op(b, VSIR_OP_AND, all_inner_bits, lanes);
    const vsir_id bound =
            vsir_build_u32_op(b, VSIR_OP_OR, segment, vsir_build_u32_op(b, VSIR_OP_AND, control, inner_bits));
    vsir_id source, is_valid;

    if (opcode == NVAPI_SHUFFLE_UP)
        source = vsir_build_u32_op(b, VSIR_OP_ISUB, own, operand);
    else if (opcode == NVAPI_SHUFFLE_DOWN)
        source = vsir_build_u32_op(b, VSIR_OP_IADD, own, operand);
    else if (opcode == NVAPI_SHUFFLE_XOR)
        source = vsir_build_u32_op(b, VSIR_OP_XOR, own, operand);
    else
        source = vsir_build_u32_op(b, VSIR_OP_OR, segment, vsir_build_u32_op(b, VSIR_OP_AND, operand, inner_bits));
    if (opcode == NVAPI_SHUFFLE_UP)
        is_valid = vsir_build2(b, VSIR_OP_SLE, VSIR_BOOL, bound, source);
    else
        is_valid = vsir_build2(b, VSIR_OP_SLE, VSIR_BOOL, source, bound);

    source = vsir_build_select(b, is_valid, source, own);
    state->outputs[state->output_count++] = vendor_shuffle(job, argument(job, WORD_SOURCE_0), source);
    if (opcode == NVAPI_SHUFFLE_GENERIC)
        state->outputs[state->output_count++] =
                vsir_build_select(b, is_valid, vsir_u32(job->program, 1), vsir_u32(job->program, 0));
}

static vsir_id vote(struct vsir_job *job, enum vsir_opcode op)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id zero = vsir_u32(job->program, 0);
    const vsir_id holds = vsir_build2(b, VSIR_OP_INE, VSIR_BOOL, argument(job, WORD_SOURCE_0), zero);

    return vsir_build_select(b, vendor_wave_op(job, op, VSIR_BOOL, 0, holds), vsir_u32(job->program, UINT32_MAX), zero);
}

static vsir_id target_of_atomic(const struct vsir_job *job)
{
    const struct nvapi_state *state = job->state;

    if (!state->target)
        vendor_fail_malformed(job->program, VENDOR);
    return state->target;
}

static vsir_id atomic_64(struct vsir_job *job)
{
    static const uint8_t ops[] = {[NVAPI_ATOMIC_AND] = VSIR_ATOMIC_AND,
            [NVAPI_ATOMIC_OR] = VSIR_ATOMIC_OR,
            [NVAPI_ATOMIC_XOR] = VSIR_ATOMIC_XOR,
            [NVAPI_ATOMIC_ADD] = VSIR_ATOMIC_ADD,
            [NVAPI_ATOMIC_MAX] = VSIR_ATOMIC_UMAX,
            [NVAPI_ATOMIC_MIN] = VSIR_ATOMIC_UMIN,
            [NVAPI_ATOMIC_EXCHANGE] = VSIR_ATOMIC_EXCHANGE,
            [NVAPI_ATOMIC_COMPARE_EXCHANGE] = VSIR_ATOMIC_COMPARE_EXCHANGE};
    const uint32_t kind = constant_of(job->program, argument(job, WORD_SOURCE_2));
    const bool compares = kind == NVAPI_ATOMIC_COMPARE_EXCHANGE;
    struct vendor_atomic atomic = {.handle = target_of_atomic(job)};
    const uint32_t coordinates = vsir_resource_coordinates(vsir_resource_of(job->program, atomic.handle));

    if (kind >= ARRAY_SIZE(ops) || (kind > NVAPI_ATOMIC_ADD && kind < NVAPI_ATOMIC_MAX) || coordinates > 3)
        vendor_fail_malformed(job->program, VENDOR);
    atomic.op = ops[kind];
    for (uint32_t i = 0; i < max_u32(coordinates, 1); ++i)
        atomic.address[i] = argument(job, WORD_SOURCE_0 + i);
    for (uint32_t i = 0; i < 2; ++i)
    {
        atomic.comparand[i] = argument(job, WORD_SOURCE_1 + i);
        atomic.value[i] = argument(job, WORD_SOURCE_1 + i + (compares ? 2 : 0));
    }
    return vendor_atomic_64(job, &atomic, VENDOR);
}

static vsir_id combine_floats(struct vsir_builder *b, enum vsir_opcode op, vsir_id old, vsir_id value)
{
    const vsir_id x = vsir_build_bitcast(b, VSIR_F32, old), y = vsir_build_bitcast(b, VSIR_F32, value);

    return vsir_build_bitcast(b, VSIR_U32, vsir_build2(b, op, VSIR_F32, x, y));
}

static vsir_id combine_halves(struct vsir_builder *b, enum vsir_opcode op, vsir_id old, vsir_id value)
{
    const vsir_id xs = vsir_build1(b, VSIR_OP_UNPACK_HALVES, F32X2, old);
    const vsir_id ys = vsir_build1(b, VSIR_OP_UNPACK_HALVES, F32X2, value);
    vsir_id results[2];

    for (uint32_t i = 0; i < 2; ++i)
    {
        const vsir_id x = vsir_build_extract(b, xs, i), y = vsir_build_extract(b, ys, i);

        results[i] = vsir_build2(b, op, VSIR_F32, x, y);
    }
    return vsir_build1(b, VSIR_OP_PACK_HALVES, VSIR_U32, vsir_build_vector(b, results, 2));
}

/* Compare-exchanges until no other thread has come between. The first guess at the old value is 0. */
static vsir_id float_atomic(struct vsir_job *job, enum nvapi_opcode opcode)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id target = target_of_atomic(job);
    const vsir_id offset = argument(job, WORD_SOURCE_0), value = argument(job, WORD_SOURCE_1);
    const uint32_t kind = constant_of(program, argument(job, WORD_SOURCE_2));
    const enum vsir_opcode extreme = kind == NVAPI_ATOMIC_MAX ? VSIR_OP_FMAX : VSIR_OP_FMIN;
    const enum vsir_opcode op = kind == NVAPI_ATOMIC_ADD ? VSIR_OP_FADD : extreme;
    struct vsir_repetition guess;
    vsir_id wanted, old, again;

    if (vsir_resource_of(program, target)->kind != VSIR_RESOURCE_RAW_BUFFER)
        refuse(program, opcode, "an atomic on a texture of floats");
    if (kind != NVAPI_ATOMIC_ADD && kind != NVAPI_ATOMIC_MAX && kind != NVAPI_ATOMIC_MIN)
        vendor_fail_malformed(program, VENDOR);

    guess = vsir_begin_repeat(&job->cursor, vsir_u32(program, 0));
    wanted = (opcode == NVAPI_HALF_ATOMIC ? combine_halves : combine_floats)(b, op, guess.value, value);
    old = vsir_build(b, VSIR_OP_BUFFER_ATOMIC, VSIR_U32, VSIR_ATOMIC_COMPARE_EXCHANGE,
            WORDS(vsir_clone(&job->cursor, target), 0, offset, wanted, guess.value));
    again = vsir_build2(b, VSIR_OP_INE, VSIR_BOOL, old, guess.value);
    /* A helper lane's atomics do nothing, and give any result. */
    if (program->stage == VSIR_STAGE_PIXEL)
        again = vsir_build_select(b, vsir_build(b, VSIR_OP_IS_HELPER, VSIR_BOOL, 0, NULL, 0),
                vsir_constant(program, VSIR_BOOL, false), again);
    vsir_end_repeat(&job->cursor, guess, again, old);
    return old;
}

static void execute(struct vsir_job *job, vsir_id index, uint32_t opcode)
{
    struct nvapi_state *state = job->state;
    vsir_id result;

    switch (opcode)
    {
        case NVAPI_SHUFFLE:
        case NVAPI_SHUFFLE_UP:
        case NVAPI_SHUFFLE_DOWN:
        case NVAPI_SHUFFLE_XOR:
        case NVAPI_SHUFFLE_GENERIC:
            shuffle(job, opcode);
            break;
        case NVAPI_ALL:
        case NVAPI_ANY:
            state->outputs[state->output_count++] =
                    vote(job, opcode == NVAPI_ALL ? VSIR_OP_WAVE_ALL : VSIR_OP_WAVE_ANY);
            break;
        case NVAPI_BALLOT:
            result = vendor_ballot(job, argument(job, WORD_SOURCE_0));
            state->outputs[state->output_count++] = vsir_build_extract(&job->cursor.b, result, 0);
            break;
        case NVAPI_LANE_ID:
            state->outputs[state->output_count++] = lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX);
            break;
        case NVAPI_HALF_ATOMIC:
        case NVAPI_FLOAT_ATOMIC:
        case NVAPI_ATOMIC_64:
            result = opcode == NVAPI_ATOMIC_64 ? atomic_64(job) : float_atomic(job, opcode);
            *hash_table_slot(job->program->arena, &state->results, 0, index) = result;
            break;
        default:
            refuse(job->program, opcode, name_of(opcode));
    }
}

static void read_counter(struct vsir_job *job, vsir_id id)
{
    struct nvapi_state *state = job->state;

    if (state->output_count)
    {
        if (state->block != job->cursor.first_piece)
            vendor_fail_malformed(job->program, VENDOR);
        vsir_replace(job->program, id, state->outputs[--state->output_count]);
        return;
    }
    memset(state->words, 0, sizeof(state->words));
    state->block = job->cursor.first_piece;
    vsir_replace(job->program, id, vsir_u32(job->program, 0));
}

static void store_words(struct vsir_job *job, const struct vsir_instruction *store)
{
    struct nvapi_state *state = job->state;
    const uint32_t first = constant_of(job->program, store->operands[2]) / 4;

    if (state->block != job->cursor.first_piece)
        vendor_fail_malformed(job->program, VENDOR);
    for (uint32_t i = 0; i + 3 < store->operand_count && first + i < WORD_COUNT; ++i)
    {
        const vsir_id value = store->operands[i + 3];

        if (value && vsir_type_bits(vsir_type_of(job->program, value)) != 32)
            vendor_fail_malformed(job->program, VENDOR);
        if (value)
            state->words[first + i] = value;
    }
    if (first == WORD_OPCODE)
    {
        state->output_count = 0;
        execute(job, store->operands[1], constant_of(job->program, argument(job, WORD_OPCODE)));
    }
    vsir_remove(&job->cursor);
}

static void load_result(struct vsir_job *job, vsir_id id, const struct vsir_instruction *load)
{
    const struct nvapi_state *state = job->state;
    const vsir_id result = hash_table_get(&state->results, 0, load->operands[1]);
    const uint32_t first = constant_of(job->program, load->operands[2]) / 4 - WORD_RESULT;
    const uint32_t count = vsir_type_components(load->type);
    struct vsir_builder *b = &job->cursor.b;
    vsir_id words[4];

    if (!result || first >= 4 || vsir_type_bits(load->type) != 32)
        vendor_fail_malformed(job->program, VENDOR);
    for (uint32_t i = 0; i < count; ++i)
    {
        const bool exists = first + i < vsir_type_components(vsir_type_of(job->program, result));

        words[i] = exists ? vsir_build_extract(b, result, first + i) : vsir_u32(job->program, 0);
    }
    vsir_replace(job->program, id, vsir_build_bitcast(b, load->type, vsir_build_vector(b, words, count)));
}

static void visit(void *data, vsir_id id)
{
    struct vsir_job *job = data;
    struct nvapi_state *state = job->state;
    const struct vsir_instruction access = *vsir_get(job->program, id);
    const bool is_store = access.op == VSIR_OP_BUFFER_STORE || access.op == VSIR_OP_IMAGE_STORE;

    if (!is_magic(vsir_resource_of(job->program, access.operands[0])))
    {
        if (!is_store || !state->words[WORD_NAMES_UAV])
            return;
        state->words[WORD_NAMES_UAV] = 0;
        state->target = access.operands[0];
        vsir_remove(&job->cursor);
    }
    else if (access.op == VSIR_OP_COUNTER_ADD)
    {
        read_counter(job, id);
    }
    else if (access.op == VSIR_OP_BUFFER_STORE)
    {
        store_words(job, &access);
    }
    else if (access.op == VSIR_OP_BUFFER_LOAD)
    {
        load_result(job, id, &access);
    }
}

static void translate_nvapi(struct vsir_job *job)
{
    static const uint8_t wanted[VSIR_OP_COUNT] = {[VSIR_OP_COUNTER_ADD] = 1,
            [VSIR_OP_BUFFER_LOAD] = 1,
            [VSIR_OP_BUFFER_STORE] = 1,
            [VSIR_OP_IMAGE_STORE] = 1};
    struct vsir_program *program = job->program;

    if (!vendor_is_declared(program, is_magic))
        return;
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        job->state = ARENA_NEW(program->arena, struct nvapi_state, 1);
        vsir_walk(&job->cursor, program, &program->functions[i], wanted, visit, job);
    }
    vendor_check_unused(program, is_magic, VENDOR);
}

const struct vsir_pass lower_nvapi = {.name = "nvapi", .run = translate_nvapi};

void lower_name_nvapi_uav(struct vsir_program *program, uint32_t space, uint32_t number)
{
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        struct vsir_resource *resource = &program->resources.items[i];

        if (vsir_resource_is_uav(resource) && resource->kind == VSIR_RESOURCE_STRUCTURED_BUFFER
                && !(resource->flags & VSIR_RESOURCE_HEAP) && resource->space == space
                && resource->first_register == number)
            resource->flags |= VSIR_RESOURCE_OF_NVAPI;
    }
}
