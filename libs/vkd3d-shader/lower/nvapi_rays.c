/* NVAPI's hit objects and cluster ids.
 *
 * A hit object is a number: that of the place in the shader that made it. What a record cannot hold, such as a scene,
 * a payload or attributes, is given by a CallShader() or a TraceRay() that follows it and is never made. */
#include "lower/nvapi.h"

#define F32X3 VSIR_VECTOR(VSIR_F32, 3)

/* Those of VSIR_OP_TRACE_RAY. */
enum trace_operand
{
    TRACE_SCENE,
    TRACE_MISS_INDEX = 5,
    TRACE_RAY,
    TRACE_OPERAND_COUNT = TRACE_RAY + 4,
};

static vsir_id new_object(struct vsir_job *job)
{
    const vsir_id slot = vsir_u32(job->program, job->program->properties.hit_object_count++);
    /* keep-hit-objects may give it another. */
    const vsir_id object = vsir_build1(&job->cursor.b, VSIR_OP_COPY, VSIR_U32, slot);

    nvapi_give(job, object);
    return object;
}

/* The counter's next value is only an argument of the awaited call. */
static void await_call(struct vsir_job *job, enum nvapi_opcode opcode, vsir_id object)
{
    struct nvapi_state *state = job->state;

    state->awaiting = opcode;
    state->object = object;
    state->attributes = 0;
    nvapi_give(job, vsir_u32(job->program, 0));
}

static vsir_id float_argument(struct vsir_job *job, uint32_t word, uint32_t count)
{
    vsir_id parts[3];

    for (uint32_t i = 0; i < count; ++i)
        parts[i] = vsir_build_bitcast(&job->cursor.b, VSIR_F32, nvapi_argument(job, word + i));
    return vsir_build_vector(&job->cursor.b, parts, count);
}

static void make_miss(struct vsir_job *job)
{
    const vsir_id shader = nvapi_argument(job, WORD_SOURCE_0);
    const vsir_id t_min = float_argument(job, WORD_SOURCE_0 + 1, 1), t_max = float_argument(job, WORD_SOURCE_0 + 2, 1);
    const vsir_id origin = float_argument(job, WORD_SOURCE_1, 3), direction = float_argument(job, WORD_SOURCE_2, 3);
    const vsir_id object = new_object(job);

    vsir_build(&job->cursor.b, VSIR_OP_HIT_MAKE_MISS, VSIR_VOID, 0,
            WORDS(object, shader, origin, t_min, direction, t_max));
}

static void reorder(struct vsir_job *job)
{
    const bool has_object = vendor_constant(job->program, nvapi_argument(job, WORD_SOURCE_0), NVAPI_VENDOR);
    const vsir_id object = has_object ? nvapi_argument(job, WORD_SOURCE_0 + 1) : 0;
    const vsir_id hint = nvapi_argument(job, WORD_SOURCE_0 + 2), bits = nvapi_argument(job, WORD_SOURCE_0 + 3);

    vsir_build(&job->cursor.b, VSIR_OP_HIT_REORDER, VSIR_VOID, 0, WORDS(object, hint, bits));
    nvapi_give(job, vsir_u32(job->program, 0));
}

static vsir_id get(struct vsir_job *job, enum vsir_hit_property property, vsir_type type)
{
    return vsir_build(&job->cursor.b, VSIR_OP_HIT_GET, type, property, WORDS(nvapi_argument(job, WORD_SOURCE_0)));
}

static void give_truth(struct vsir_job *job, enum vsir_hit_property property)
{
    nvapi_give(job, nvapi_number_if(job, get(job, property, VSIR_BOOL), 1));
}

static void give_floats(struct vsir_job *job, enum vsir_hit_property property, vsir_type type)
{
    const vsir_id value = get(job, property, type);
    struct vsir_builder *b = &job->cursor.b;

    for (uint32_t i = 0; i < vsir_type_components(type); ++i)
        nvapi_give(job, vsir_build_bitcast(b, VSIR_U32, vsir_build_extract(b, value, i)));
}

static vsir_id load_from_record(struct vsir_job *job)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id address = get(job, VSIR_HIT_RECORD_ADDRESS, U32X2);
    const vsir_id word = vsir_build_u32_op_constant(b, VSIR_OP_USHR, nvapi_argument(job, WORD_SOURCE_0 + 1), 2);

    return vsir_build(
            b, VSIR_OP_ADDRESS_LOAD, VSIR_U32, sizeof(uint32_t) | VSIR_ADDRESS_READ_ONLY, WORDS(address, word));
}

/* The shader names the query by asking for its flags. */
static vsir_id cluster_of_query(struct vsir_job *job, uint32_t which_hit)
{
    const struct vsir_instruction flags = *vsir_get(job->program, nvapi_argument(job, WORD_SOURCE_0));

    if (flags.op != VSIR_OP_QUERY_GET)
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
    return vsir_build(
            &job->cursor.b, VSIR_OP_QUERY_GET, VSIR_U32, VSIR_QUERY_CLUSTER_ID | which_hit, WORDS(flags.operands[0]));
}

static vsir_id get_integer(struct vsir_job *job, enum nvapi_opcode opcode)
{
    switch (opcode)
    {
        case NVAPI_HIT_INSTANCE_ID:
            return get(job, VSIR_HIT_INSTANCE_ID, VSIR_U32);
        case NVAPI_HIT_INSTANCE_INDEX:
            return get(job, VSIR_HIT_INSTANCE_INDEX, VSIR_U32);
        case NVAPI_HIT_PRIMITIVE_INDEX:
            return get(job, VSIR_HIT_PRIMITIVE_INDEX, VSIR_U32);
        case NVAPI_HIT_GEOMETRY_INDEX:
            return get(job, VSIR_HIT_GEOMETRY_INDEX, VSIR_U32);
        case NVAPI_HIT_KIND:
            return get(job, VSIR_HIT_KIND, VSIR_U32);
        case NVAPI_HIT_RECORD_INDEX:
            return get(job, VSIR_HIT_RECORD_INDEX, VSIR_U32);
        case NVAPI_HIT_CLUSTER_ID:
            return get(job, VSIR_HIT_CLUSTER_ID, VSIR_U32);
        case NVAPI_HIT_RECORD_WORD:
            return load_from_record(job);
        case NVAPI_CLUSTER_ID:
            return lower_load_sysval(job, VSIR_SYSVAL_CLUSTER_ID);
        case NVAPI_CANDIDATE_CLUSTER_ID:
            return cluster_of_query(job, 0);
        case NVAPI_COMMITTED_CLUSTER_ID:
            return cluster_of_query(job, VSIR_QUERY_COMMITTED);
        default:
            nvapi_refuse(job->program, opcode, "NvRt, for the geometry of a hit");
    }
}

void nvapi_execute_for_rays(struct vsir_job *job, enum nvapi_opcode opcode)
{
    switch (opcode)
    {
        case NVAPI_HIT_TRACE:
        case NVAPI_HIT_MAKE:
        case NVAPI_HIT_MAKE_WITH_RECORD:
            await_call(job, opcode, new_object(job));
            break;
        case NVAPI_HIT_INVOKE:
        case NVAPI_HIT_ATTRIBUTES:
            await_call(job, opcode, nvapi_argument(job, WORD_SOURCE_0));
            break;
        case NVAPI_HIT_MAKE_MISS:
            make_miss(job);
            break;
        case NVAPI_HIT_MAKE_EMPTY:
            vsir_build1(&job->cursor.b, VSIR_OP_HIT_MAKE_EMPTY, VSIR_VOID, new_object(job));
            break;
        case NVAPI_HIT_REORDER:
            reorder(job);
            break;
        case NVAPI_HIT_IS_MISS:
            give_truth(job, VSIR_HIT_IS_MISS);
            break;
        case NVAPI_HIT_IS_HIT:
            give_truth(job, VSIR_HIT_IS_HIT);
            break;
        case NVAPI_HIT_IS_EMPTY:
            give_truth(job, VSIR_HIT_IS_EMPTY);
            break;
        case NVAPI_HIT_RAY:
            give_floats(job, VSIR_HIT_T_MIN, VSIR_F32);
            give_floats(job, VSIR_HIT_T_MAX, VSIR_F32);
            give_floats(job, VSIR_HIT_ORIGIN, F32X3);
            give_floats(job, VSIR_HIT_DIRECTION, F32X3);
            break;
        default:
            nvapi_give(job, get_integer(job, opcode));
            break;
    }
}

static void copy_words(struct vsir_builder *b, uint32_t to, uint32_t from)
{
    const struct vsir_variable source = b->program->variables.items[from];
    const struct vsir_variable target = b->program->variables.items[to];

    for (uint32_t i = 0; i < source.length; ++i)
    {
        const vsir_id index = vsir_u32(b->program, i);
        const vsir_id word = vsir_build(b, VSIR_OP_LOAD, source.type, from, WORDS(index));

        vsir_build(b, VSIR_OP_STORE, VSIR_VOID, to, WORDS(index, vsir_build_bitcast(b, target.type, word)));
    }
}

/* They are floats, as they are in a hit shader. The callable data that they stand for is then the shader's own. */
static uint32_t add_attributes(struct vsir_program *program, uint32_t data)
{
    struct vsir_variable *variable = &program->variables.items[data];

    if (vsir_type_bits(variable->type) != 32 || !variable->length)
        vendor_fail_malformed(program, NVAPI_VENDOR);
    variable->storage = VSIR_STORAGE_PRIVATE;
    return vsir_add_variable(program, VSIR_STORAGE_OBJECT_ATTRIBUTES, VSIR_F32, variable->length);
}

static void take_attributes(struct vsir_job *job, uint32_t data)
{
    struct nvapi_state *state = job->state;
    struct vsir_builder *b = &job->cursor.b;
    const uint32_t attributes = add_attributes(job->program, data);

    if (state->awaiting == NVAPI_HIT_ATTRIBUTES)
    {
        vsir_build(b, VSIR_OP_HIT_ATTRIBUTES, VSIR_VOID, attributes, WORDS(state->object));
        copy_words(b, data, attributes);
        state->awaiting = 0;
        return;
    }
    copy_words(b, attributes, data);
    state->attributes = attributes + 1;
}

static void make_hit(struct vsir_job *job, const struct vsir_instruction *trace)
{
    const struct nvapi_state *state = job->state;
    const vsir_id *ray = &trace->operands[TRACE_RAY];
    const vsir_id instance = nvapi_argument(job, WORD_SOURCE_0), geometry = nvapi_argument(job, WORD_SOURCE_0 + 1);
    const vsir_id primitive = nvapi_argument(job, WORD_SOURCE_0 + 2), kind = nvapi_argument(job, WORD_SOURCE_0 + 3);
    const vsir_id record = nvapi_argument(job, WORD_SOURCE_1);
    const vsir_id stride = state->awaiting == NVAPI_HIT_MAKE ? nvapi_argument(job, WORD_SOURCE_1 + 1) : 0;

    if (!state->attributes)
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
    job->program->variables.items[trace->literal].storage = VSIR_STORAGE_PRIVATE;
    vsir_build(&job->cursor.b, VSIR_OP_HIT_MAKE, VSIR_VOID, state->attributes - 1,
            WORDS(state->object, trace->operands[TRACE_SCENE], instance, primitive, geometry, kind, record, stride,
                    ray[0], ray[1], ray[2], ray[3]));
}

static void trace_object(struct vsir_job *job, const struct vsir_instruction *trace)
{
    const struct nvapi_state *state = job->state;
    vsir_id operands[1 + TRACE_OPERAND_COUNT] = {state->object};

    memcpy(operands + 1, trace->operands, TRACE_OPERAND_COUNT * sizeof(*operands));
    operands[1 + TRACE_MISS_INDEX] = nvapi_argument(job, WORD_SOURCE_0);
    vsir_build(&job->cursor.b, VSIR_OP_HIT_TRACE, VSIR_VOID, trace->literal, operands, ARRAY_SIZE(operands));
}

void nvapi_take_call(struct vsir_job *job, vsir_id id)
{
    struct nvapi_state *state = job->state;
    const struct vsir_instruction call = *vsir_get(job->program, id);
    const bool wants_trace = state->awaiting == NVAPI_HIT_TRACE || state->awaiting == NVAPI_HIT_INVOKE;

    if (state->block != job->cursor.first_piece || (wants_trace && call.op != VSIR_OP_TRACE_RAY))
        vendor_fail_malformed(job->program, NVAPI_VENDOR);
    vsir_remove(&job->cursor);
    if (call.op == VSIR_OP_CALL_SHADER)
    {
        take_attributes(job, call.literal);
        return;
    }
    if (state->awaiting == NVAPI_HIT_TRACE)
        trace_object(job, &call);
    else if (state->awaiting == NVAPI_HIT_INVOKE)
        vsir_build(&job->cursor.b, VSIR_OP_HIT_INVOKE, VSIR_VOID, call.literal, WORDS(state->object));
    else
        make_hit(job, &call);
    state->awaiting = 0;
}
