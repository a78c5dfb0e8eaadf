/* NVIDIA's NVAPI intrinsics, on the structured UAV that the caller names. A shader takes a record from its counter,
 * and stores the arguments and an opcode there. It then reads the result from the record, or as the counter's next
 * values. */
#include "lower/nvapi.h"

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

enum nvapi_special
{
    NVAPI_TIMER_LOW = 9,
    NVAPI_TIMER_HIGH,
};

static bool is_magic(const struct vsir_resource *resource)
{
    return resource->flags & VSIR_RESOURCE_OF_NVAPI;
}

void nvapi_refuse(const struct vsir_program *program, uint32_t opcode, const char *name)
{
    fail_unsupported(program->context, TARGET_ERROR_INEXPRESSIBLE,
            "The NVAPI intrinsic %" PRIu32 " (%s) is not implemented.", opcode, name);
}

static const char *name_of(uint32_t opcode)
{
    if (opcode == NVAPI_MATCH)
        return "NvWaveMatch";
    if (opcode == NVAPI_SHADING_RATE)
        return "NvGetShadingRate";
    return opcode >= NVAPI_FIRST_FOOTPRINT && opcode < NVAPI_SHUFFLE_GENERIC ? "NvFootprint" : "unknown";
}

vsir_id nvapi_argument(struct vsir_job *job, uint32_t word)
{
    const struct nvapi_state *state = job->state;

    if (!state->words[word])
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
    return vsir_build_bitcast(&job->cursor.b, VSIR_U32, vendor_source(job->program, state->words[word]));
}

void nvapi_give(struct vsir_job *job, vsir_id output)
{
    struct nvapi_state *state = job->state;

    ASSERT(state->output_count < NVAPI_MAX_OUTPUTS);
    state->outputs[state->output_count++] = output;
}

vsir_id nvapi_number_if(struct vsir_job *job, vsir_id condition, uint32_t number)
{
    const vsir_id zero = vsir_u32(job->program, 0);

    return vsir_build_select(&job->cursor.b, condition, vsir_u32(job->program, number), zero);
}

/* The control word has a mask of the bits that choose a segment of the wave, above the bound within a segment. A lane
 * whose source is beyond that bound keeps its own value. */
static void shuffle(struct vsir_job *job, enum nvapi_opcode opcode)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id control = nvapi_argument(job, WORD_SOURCE_0 + 2), lanes = vsir_u32(job->program, 31);
    const vsir_id own = vsir_build_u32_op(b, VSIR_OP_AND, lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX), lanes);
    const vsir_id operand = vsir_build_u32_op(b, VSIR_OP_AND, nvapi_argument(job, WORD_SOURCE_0 + 1), lanes);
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
    if (opcode == NVAPI_SHUFFLE_GENERIC)
        nvapi_give(job, nvapi_number_if(job, is_valid, 1));
    nvapi_give(job, vendor_shuffle(job, nvapi_argument(job, WORD_SOURCE_0), source));
}

static vsir_id vote(struct vsir_job *job, enum vsir_opcode op)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id zero = vsir_u32(job->program, 0);
    const vsir_id holds = vsir_build2(b, VSIR_OP_INE, VSIR_BOOL, nvapi_argument(job, WORD_SOURCE_0), zero);

    return nvapi_number_if(job, vendor_wave_op(job, op, VSIR_BOOL, 0, holds), UINT32_MAX);
}

static vsir_id target_of_atomic(const struct vsir_job *job)
{
    const struct nvapi_state *state = job->state;

    if (!state->target)
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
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
    const uint32_t kind = vendor_constant(job->program, nvapi_argument(job, WORD_SOURCE_2), NVAPI_VENDOR);
    const bool compares = kind == NVAPI_ATOMIC_COMPARE_EXCHANGE;
    struct vendor_atomic atomic = {.handle = target_of_atomic(job)};
    const uint32_t coordinates = vsir_resource_coordinates(vsir_resource_of(job->program, atomic.handle));

    if (kind >= ARRAY_SIZE(ops) || (kind > NVAPI_ATOMIC_ADD && kind < NVAPI_ATOMIC_MAX) || coordinates > 3)
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
    atomic.op = ops[kind];
    for (uint32_t i = 0; i < max_u32(coordinates, 1); ++i)
        atomic.address[i] = nvapi_argument(job, WORD_SOURCE_0 + i);
    for (uint32_t i = 0; i < 2; ++i)
    {
        atomic.comparand[i] = nvapi_argument(job, WORD_SOURCE_1 + i);
        atomic.value[i] = nvapi_argument(job, WORD_SOURCE_1 + i + (compares ? 2 : 0));
    }
    return vendor_atomic_64(job, &atomic, NVAPI_VENDOR);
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

/* A texel of two halves is reached through an image of integers, which only some callers allow. One of four takes two
 * atomics after its UAV is named once, and has no such image. */
static void check_texels(struct vsir_job *job, enum nvapi_opcode opcode, const struct vsir_resource *texture)
{
    const struct nvapi_state *state = job->state;
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[texture->kind];

    if (!vsir_resource_is_texture(texture) || shape->multisampled || shape->cube
            || vsir_data_scalar(texture->data_type) != VSIR_F32)
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
    if (opcode == NVAPI_HALF_ATOMIC && (state->has_used_target || !job->target->retypes_images))
        nvapi_refuse(job->program, opcode, "an atomic on a texture of halves");
}

static vsir_id atomic_address(struct vsir_job *job, enum nvapi_opcode opcode, const struct vsir_resource *uav)
{
    vsir_id coordinates[3];

    if (uav->kind == VSIR_RESOURCE_RAW_BUFFER)
        return nvapi_argument(job, WORD_SOURCE_0);
    check_texels(job, opcode, uav);
    for (uint32_t i = 0; i < vsir_resource_coordinates(uav); ++i)
        coordinates[i] = nvapi_argument(job, WORD_SOURCE_0 + i);
    return vsir_build_vector(&job->cursor.b, coordinates, vsir_resource_coordinates(uav));
}

static vsir_id compare_exchange(struct vsir_job *job, vsir_id target, vsir_id address, vsir_id value, vsir_id comparand)
{
    const vsir_id handle = vsir_clone(&job->cursor, target);
    struct vsir_builder *b = &job->cursor.b;

    if (vsir_resource_is_raw(vsir_resource_of(job->program, handle)))
        return vsir_build(b, VSIR_OP_BUFFER_ATOMIC, VSIR_U32, VSIR_ATOMIC_COMPARE_EXCHANGE,
                WORDS(handle, 0, address, value, comparand));
    return vsir_build(
            b, VSIR_OP_IMAGE_ATOMIC, VSIR_U32, VSIR_ATOMIC_COMPARE_EXCHANGE, WORDS(handle, address, value, comparand));
}

/* Compare-exchanges until no other thread has come between. The first guess at the old value is 0. */
static vsir_id float_atomic(struct vsir_job *job, enum nvapi_opcode opcode)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id target = target_of_atomic(job);
    const vsir_id address = atomic_address(job, opcode, vsir_resource_of(program, target));
    const vsir_id value = nvapi_argument(job, WORD_SOURCE_1);
    const uint32_t kind = vendor_constant(program, nvapi_argument(job, WORD_SOURCE_2), NVAPI_VENDOR);
    const enum vsir_opcode extreme = kind == NVAPI_ATOMIC_MAX ? VSIR_OP_FMAX : VSIR_OP_FMIN;
    const enum vsir_opcode op = kind == NVAPI_ATOMIC_ADD ? VSIR_OP_FADD : extreme;
    struct vsir_repetition guess;
    vsir_id wanted, old, again;

    if (kind != NVAPI_ATOMIC_ADD && kind != NVAPI_ATOMIC_MAX && kind != NVAPI_ATOMIC_MIN)
        vendor_fail_malformed(program, NVAPI_VENDOR);

    guess = vsir_begin_repeat(&job->cursor, vsir_u32(program, 0));
    wanted = (opcode == NVAPI_HALF_ATOMIC ? combine_halves : combine_floats)(b, op, guess.value, value);
    old = compare_exchange(job, target, address, wanted, guess.value);
    again = vsir_build2(b, VSIR_OP_INE, VSIR_BOOL, old, guess.value);
    /* A helper lane's atomics do nothing, and give any result. */
    if (program->stage == VSIR_STAGE_PIXEL)
    {
        const vsir_id is_helper = vsir_build(b, VSIR_OP_IS_HELPER, VSIR_BOOL, 0, NULL, 0);

        again = vsir_build_select(b, is_helper, vsir_constant(program, VSIR_BOOL, false), again);
    }
    vsir_end_repeat(&job->cursor, guess, again, old);
    return old;
}

static vsir_id read_special(struct vsir_job *job)
{
    const uint32_t which = vendor_constant(job->program, nvapi_argument(job, WORD_SOURCE_0), NVAPI_VENDOR);
    struct vsir_builder *b = &job->cursor.b;

    if (which != NVAPI_TIMER_LOW && which != NVAPI_TIMER_HIGH)
        nvapi_refuse(job->program, NVAPI_SPECIAL, "NvGetSpecial, but for the timer");
    return vsir_build_extract(b, vsir_build(b, VSIR_OP_READ_CLOCK, U32X2, 0, NULL, 0), which - NVAPI_TIMER_LOW);
}

static bool precedes_arguments(uint32_t opcode)
{
    return opcode == NVAPI_SPECIAL || (opcode >= NVAPI_HIT_TRACE && opcode <= NVAPI_LAST_OF_RAYS);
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
            nvapi_give(job, vote(job, opcode == NVAPI_ALL ? VSIR_OP_WAVE_ALL : VSIR_OP_WAVE_ANY));
            break;
        case NVAPI_BALLOT:
            result = vendor_ballot(job, nvapi_argument(job, WORD_SOURCE_0));
            nvapi_give(job, vsir_build_extract(&job->cursor.b, result, 0));
            break;
        case NVAPI_LANE_ID:
            nvapi_give(job, lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX));
            break;
        case NVAPI_HALF_ATOMIC:
        case NVAPI_FLOAT_ATOMIC:
        case NVAPI_ATOMIC_64:
            result = opcode == NVAPI_ATOMIC_64 ? atomic_64(job) : float_atomic(job, opcode);
            *hash_table_slot(job->program->arena, &state->results, 0, index) = result;
            state->has_used_target = true;
            break;
        default:
            nvapi_refuse(job->program, opcode, name_of(opcode));
    }
}

static void read_counter(struct vsir_job *job, vsir_id id)
{
    struct nvapi_state *state = job->state;
    const bool has_output = state->announced || state->outputs_taken < state->output_count;

    if (has_output ? state->block != job->cursor.first_piece : state->awaiting)
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
    if (state->announced == NVAPI_SPECIAL)
        nvapi_give(job, read_special(job));
    else if (state->announced)
        nvapi_execute_for_rays(job, state->announced);
    state->announced = 0;
    if (has_output)
    {
        vsir_replace(job->program, id, state->outputs[state->outputs_taken++]);
        return;
    }
    memset(state->words, 0, sizeof(state->words));
    state->block = job->cursor.first_piece;
    vsir_replace(job->program, id, vsir_u32(job->program, 0));
}

static void store_words(struct vsir_job *job, const struct vsir_instruction *store)
{
    struct nvapi_state *state = job->state;
    const uint32_t first = vendor_constant(job->program, store->operands[2], NVAPI_VENDOR) / 4;

    if (state->block != job->cursor.first_piece)
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
    for (uint32_t i = 0; i + 3 < store->operand_count && first + i < WORD_COUNT; ++i)
    {
        const vsir_id value = store->operands[i + 3];

        if (value && vsir_type_bits(vsir_type_of(job->program, value)) != 32)
            vendor_fail_malformed(job->program, NVAPI_VENDOR);
        if (value)
            state->words[first + i] = value;
    }
    if (first == WORD_OPCODE)
    {
        const uint32_t opcode = vendor_constant(job->program, nvapi_argument(job, WORD_OPCODE), NVAPI_VENDOR);

        state->output_count = state->outputs_taken = 0;
        state->announced = precedes_arguments(opcode) ? opcode : 0;
        if (!state->announced)
            execute(job, store->operands[1], opcode);
    }
    vsir_remove(&job->cursor);
}

static void load_result(struct vsir_job *job, vsir_id id, const struct vsir_instruction *load)
{
    const struct nvapi_state *state = job->state;
    const vsir_id result = hash_table_get(&state->results, 0, load->operands[1]);
    const uint32_t first = vendor_constant(job->program, load->operands[2], NVAPI_VENDOR) / 4 - WORD_RESULT;
    const uint32_t count = vsir_type_components(load->type);
    struct vsir_builder *b = &job->cursor.b;
    vsir_id words[4];

    if (!result || first >= 4 || vsir_type_bits(load->type) != 32)
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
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

    if (access.op == VSIR_OP_TRACE_RAY || access.op == VSIR_OP_CALL_SHADER)
    {
        if (state->awaiting)
            nvapi_take_call(job, id);
    }
    else if (!is_magic(vsir_resource_of(job->program, access.operands[0])))
    {
        if (!is_store || !state->words[WORD_NAMES_UAV])
            return;
        state->words[WORD_NAMES_UAV] = 0;
        state->target = access.operands[0];
        state->has_used_target = false;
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
            [VSIR_OP_IMAGE_STORE] = 1,
            [VSIR_OP_TRACE_RAY] = 1,
            [VSIR_OP_CALL_SHADER] = 1};
    struct vsir_program *program = job->program;

    if (!vendor_is_declared(program, is_magic))
        return;
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        struct nvapi_state *state = ARENA_NEW(program->arena, struct nvapi_state, 1);

        job->state = state;
        vsir_walk(&job->cursor, program, &program->functions[i], wanted, visit, job);
        if (state->announced || state->awaiting)
            vendor_fail_malformed(program, NVAPI_VENDOR);
    }
    vendor_check_unused(program, is_magic, NVAPI_VENDOR);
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
