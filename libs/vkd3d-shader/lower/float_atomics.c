/* Atomics on typed UAVs of floats. Vulkan has an exchange, on some devices, and no compare-exchange; and an image of
 * integers must not be declared for such a view.
 *
 * An exchange whose result is not used is a store. A compare-exchange locks the texel by exchanging a certain NaN into
 * it, and unlocks it by exchanging the right value back. The shader's other exchanges then take the lock too. */
#include "lower/support.h"

/* A quiet NaN that no arithmetic makes. */
#define LOCKED 0x7fd5a3c9u
/* After so many tries, the NaN is taken to be the texel's own value. */
#define MAX_TRIES (1u << 20)

struct survey
{
    bool compares;
    /* By instruction. */
    bool *is_used;
};

static bool holds_floats(const struct vsir_resource *resource)
{
    return vsir_data_scalar(resource->data_type) == VSIR_F32;
}

static bool has_float_atomics(const struct vsir_program *program)
{
    for (uint32_t i = 0; program->has_op[VSIR_OP_IMAGE_ATOMIC] && i < program->resources.count; ++i)
    {
        if ((program->resources.items[i].flags & VSIR_RESOURCE_ATOMIC) && holds_floats(&program->resources.items[i]))
            return true;
    }
    return false;
}

static bool prepare(struct vsir_job *job)
{
    const struct vsir_program *program = job->program;
    struct survey *survey;

    if (job->target->retypes_images || !has_float_atomics(program))
        return false;
    job->state = survey = ARENA_NEW(program->arena, struct survey, 1);
    survey->is_used = ARENA_NEW(program->arena, bool, program->instructions.count);
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        for (uint32_t i = 0; i < instruction->operand_count; ++i)
            survey->is_used[instruction->operands[i]] = true;
        if (instruction->op == VSIR_OP_IMAGE_ATOMIC && instruction->literal == VSIR_ATOMIC_COMPARE_EXCHANGE)
            survey->compares |= holds_floats(vsir_resource_of(program, instruction->operands[0]));
    }
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        for (uint32_t block = 0; block < program->functions[i].blocks.count; ++block)
            survey->is_used[program->functions[i].blocks.items[block].condition] = true;
    }
    return true;
}

static void store_instead(struct vsir_job *job, const vsir_id *atomic_operands)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id value = vsir_build_bitcast(b, VSIR_F32, atomic_operands[2]);
    const vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {[VSIR_IMAGE_RESOURCE] = atomic_operands[0],
            [VSIR_IMAGE_COORDINATES] = atomic_operands[1],
            [VSIR_IMAGE_VALUE] = vsir_build_vector(b, WORDS(value, value, value, value))};

    vsir_resource_of(job->program, operands[0])->flags |= VSIR_RESOURCE_WRITTEN | VSIR_RESOURCE_COHERENT;
    vsir_build_image_op(b, VSIR_OP_IMAGE_STORE, VSIR_VOID, 0, operands);
    vsir_remove(&job->cursor);
}

static vsir_id exchange(struct vsir_job *job, const vsir_id *atomic_operands, vsir_id value)
{
    const vsir_id handle = vsir_local_handle(&job->cursor, atomic_operands[0]);

    return vsir_build(&job->cursor.b, VSIR_OP_IMAGE_ATOMIC, VSIR_U32, VSIR_ATOMIC_EXCHANGE,
            WORDS(handle, atomic_operands[1], value));
}

/* A helper lane's atomics do nothing, and give any result. */
static vsir_id may_try_again(struct vsir_job *job, vsir_id tries)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id has_tries = vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, tries, vsir_u32(job->program, MAX_TRIES));
    vsir_id is_helper;

    if (job->program->stage != VSIR_STAGE_PIXEL)
        return has_tries;
    is_helper = vsir_build(b, VSIR_OP_IS_HELPER, VSIR_BOOL, 0, NULL, 0);
    return vsir_build_select(b, is_helper, vsir_constant(job->program, VSIR_BOOL, false), has_tries);
}

/* The lock is released within the iteration that takes it, since the lanes that wait may be in the same wave. */
static vsir_id exchange_under_lock(struct vsir_job *job, const struct vsir_instruction *atomic)
{
    const vsir_id locked = vsir_u32(job->program, LOCKED), comparand = vsir_operand(atomic, 3);
    const struct vsir_repetition tries = vsir_begin_repeat(&job->cursor, vsir_u32(job->program, 0));
    const vsir_id old = exchange(job, atomic->operands, locked);
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id is_taken = vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, old, locked);
    const vsir_id waits = vsir_build2(b, VSIR_OP_LOGICAL_AND, VSIR_BOOL, is_taken, may_try_again(job, tries.value));
    const struct vsir_selection owner =
            vsir_begin_if(&job->cursor, vsir_build1(b, VSIR_OP_LOGICAL_NOT, VSIR_BOOL, waits));
    vsir_id value = atomic->operands[2];

    if (comparand)
        value = vsir_build_select(b, vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, old, comparand), value, old);
    exchange(job, atomic->operands, value);
    vsir_end_if(&job->cursor, owner, 0, 0);
    vsir_end_repeat(&job->cursor, tries, waits, vsir_build_u32_op_constant(b, VSIR_OP_IADD, tries.value, 1));
    return old;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction atomic = *vsir_get(job->program, id);
    const struct vsir_resource *image = vsir_resource_of(job->program, atomic.operands[0]);
    const struct survey *survey = job->state;

    /* Other operations make sense only for integers, and a storage buffer has no format to disagree with. */
    if (!holds_floats(image) || atomic.literal < VSIR_ATOMIC_EXCHANGE
            || (image->record && lower_record(job, image->record)->descriptor == VSIR_DESCRIPTOR_STORAGE_BUFFER))
        return;
    if (!survey->compares && !survey->is_used[id])
        store_instead(job, atomic.operands);
    else if (!target_allows(job->target, TARGET_FLOAT_IMAGE_ATOMICS))
        fail_unsupported(job->program->context, TARGET_ERROR_FEATURE_OFF,
                "The shader uses atomics on a typed UAV of floats, but the target does not allow "
                "shaderImageFloat32Atomics, of VK_EXT_shader_atomic_float.");
    else if (survey->compares)
        vsir_replace(job->program, id, exchange_under_lock(job, &atomic));
}

const struct vsir_pass lower_float_atomics = {
        .name = "float-atomics", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_IMAGE_ATOMIC)};
