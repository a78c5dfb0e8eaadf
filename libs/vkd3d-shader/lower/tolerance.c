/* Two runs of a shader differ in one value, which is in the same interval in both. The search follows that value
 * forwards, for a fixed number of steps. Each result on the way is either equal in the two runs, or in a known interval
 * in both. A path ends well at a comparison, minimum or maximum that the interval decides, or at a coordinate that is
 * outside every texture. */
#include "lower/tolerance.h"
#include "lower/ranges.h"

#define MAX_STEPS 48
/* Beyond any texture, of which Direct3D allows 2^14 texels a side. */
#define TEXTURE_SIZE_LIMIT (1 << 20)

struct use
{
    /* 0 stands for a terminator. */
    vsir_id user;
    uint32_t next;
};

struct tolerance
{
    struct vsir_job *job;
    /* The rest is empty until the first question. */
    struct ranges *ranges;
    /* By value: an index into "uses", or 0. */
    uint32_t *first_use;
    uint32_t value_count;
    VECTOR(struct use) uses;
    int32_t steps_left;
};

/* Most instructions are among these rows of opcodes.def. */
static bool takes_only_floats(enum vsir_opcode op)
{
    return op >= VSIR_OP_FOEQ && op <= VSIR_OP_TANH;
}

static ALWAYS_INLINE void add_use(struct tolerance *t, vsir_id value, vsir_id user)
{
    *VECTOR_PUSH(t->job->program->arena, &t->uses) = (struct use){user, t->first_use[value]};
    t->first_use[value] = t->uses.count - 1;
}

static void find_uses(struct tolerance *t)
{
    const struct vsir_program *program = t->job->program;
    const struct vsir_instruction *const instructions = program->instructions.items;

    t->ranges = ranges_create(t->job, VSIR_FUNCTION_MAIN);
    t->value_count = program->instructions.count;
    t->first_use = ARENA_NEW(program->arena, uint32_t, t->value_count);
    VECTOR_RESERVE(program->arena, &t->uses, t->value_count);
    add_use(t, 0, 0);
    for (vsir_id id = 1; id < t->value_count; ++id)
    {
        const struct vsir_instruction *user = &instructions[id];

        if (takes_only_floats(user->op))
            continue;
        for (uint32_t i = 0; i < user->operand_count; ++i)
        {
            if (vsir_type_scalar(instructions[user->operands[i]].type) == VSIR_U32)
                add_use(t, user->operands[i], id);
        }
    }
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        for (uint32_t block = 0; block < program->functions[i].blocks.count; ++block)
        {
            if (program->functions[i].blocks.items[block].terminator == VSIR_TERMINATOR_SWITCH)
                add_use(t, program->functions[i].blocks.items[block].condition, 0);
        }
    }
}

static uint32_t count_operand(const struct vsir_instruction *user, vsir_id value)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < user->operand_count; ++i)
        count += user->operands[i] == value;
    return count;
}

static bool misses_texture(
        const struct vsir_program *program, const struct vsir_instruction *access, vsir_id value, struct interval alike)
{
    const bool is_atomic = access->op == VSIR_OP_IMAGE_ATOMIC;

    if (access->operands[is_atomic ? 1 : VSIR_IMAGE_COORDINATES] != value || count_operand(access, value) != 1)
        return false;
    if (vsir_operand(access, VSIR_IMAGE_OFFSET)
            || !vsir_resource_is_texture(vsir_resource_of(program, access->operands[0])))
        return false;
    return interval_is_disjoint(alike, (struct interval){0, TEXTURE_SIZE_LIMIT}, 32);
}

/* MAX_STEPS bounds the recursion from here on. */
static bool follow(struct tolerance *t, vsir_id value, struct interval alike);

static bool is_signed_op(enum vsir_opcode op)
{
    return op == VSIR_OP_SLT || op == VSIR_OP_SLE || op == VSIR_OP_SMIN || op == VSIR_OP_SMAX;
}

static bool follow_binary(struct tolerance *t, vsir_id id, vsir_id value, struct interval alike)
{
    const struct vsir_instruction *user = vsir_get(t->job->program, id);
    const bool is_first = user->operands[0] == value, is_signed = is_signed_op(user->op);
    const vsir_id other_value = user->operands[is_first];

    if (count_operand(user, value) != 1 || vsir_type_of(t->job->program, user->operands[0]) != VSIR_U32
            || vsir_type_of(t->job->program, other_value) != VSIR_U32)
        return false;

    const struct interval other = ranges_anywhere(t->ranges, other_value);
    const struct interval x = interval_view(alike, 32, is_signed), y = interval_view(other, 32, is_signed);
    const struct interval left = is_first ? x : y, right = is_first ? y : x;

    switch (user->op)
    {
        case VSIR_OP_IEQ:
        case VSIR_OP_INE:
            return interval_is_disjoint(alike, other, 32);
        case VSIR_OP_ULT:
        case VSIR_OP_SLT:
            return left.high < right.low || left.low >= right.high;
        case VSIR_OP_ULE:
        case VSIR_OP_SLE:
            return left.high <= right.low || left.low > right.high;
        /* If these differ in the two runs, the other operand lies between the two values, or is passed over in both. */
        case VSIR_OP_UMIN:
        case VSIR_OP_SMIN:
            return x.low >= y.high || follow(t, id, x);
        case VSIR_OP_UMAX:
        case VSIR_OP_SMAX:
            return x.high <= y.low || follow(t, id, x);
        default:
            return follow(t, id, interval_apply(user->op, is_first ? alike : other, is_first ? other : alike, 32));
    }
}

static bool follow_use(struct tolerance *t, vsir_id id, vsir_id value, struct interval alike)
{
    const struct vsir_instruction *user = vsir_get(t->job->program, id);

    switch (user->op)
    {
        case VSIR_OP_PHI:
        case VSIR_OP_SELECT:
            return follow(t, id, alike);
        /* Another pass may have put one of these in the place of a use, which is then somewhere else. */
        case VSIR_OP_COPY:
        case VSIR_OP_CONSTRUCT:
            return count_operand(user, value) && follow(t, id, alike);
        case VSIR_OP_IMAGE_LOAD:
        case VSIR_OP_IMAGE_STORE:
        case VSIR_OP_IMAGE_ATOMIC:
            return misses_texture(t->job->program, user, value, alike);
        case VSIR_OP_IADD:
        case VSIR_OP_ISUB:
        case VSIR_OP_UDIV:
        case VSIR_OP_SDIV:
        case VSIR_OP_USHR:
        case VSIR_OP_SSHR:
        case VSIR_OP_UMIN:
        case VSIR_OP_UMAX:
        case VSIR_OP_SMIN:
        case VSIR_OP_SMAX:
        case VSIR_OP_IEQ:
        case VSIR_OP_INE:
        case VSIR_OP_ULT:
        case VSIR_OP_ULE:
        case VSIR_OP_SLT:
        case VSIR_OP_SLE:
            return follow_binary(t, id, value, alike);
        default:
            return false;
    }
}

static bool follow(struct tolerance *t, vsir_id value, struct interval alike)
{
    if (alike.low == alike.high)
        return true;
    for (uint32_t i = t->first_use[value]; i; i = t->uses.items[i].next)
    {
        if (--t->steps_left < 0 || !follow_use(t, t->uses.items[i].user, value, alike))
            return false;
    }
    return true;
}

bool tolerance_covers(struct tolerance *t, vsir_id value, struct interval alike)
{
    if (!t->first_use)
        find_uses(t);
    t->steps_left = MAX_STEPS;
    return value < t->value_count && follow(t, value, alike);
}

struct tolerance *tolerance_create(struct vsir_job *job)
{
    struct tolerance *t = ARENA_NEW(job->program->arena, struct tolerance, 1);

    t->job = job;
    return t;
}
