/* Makes a phi's constant undefined where no lane can use it, which spares the GPU a move.
 *
 * A function that returns whether it has set its outputs leaves phis that are 0 on the ways where it has not. One more
 * phi is the result, and the block branches on that. If a way decides the branch, and a phi is used only down the
 * other edge, its value for that way does not matter. */
#include "lower/flow.h"
#include "lower/support.h"

/* A branch's successors, as bits. */
#define BOTH_SIDES 3u

/* The condition is true if the phi is "value", or with "is_negated" if it is not. */
struct phi_test
{
    vsir_id phi;
    uint64_t value;
    bool is_negated;
};

/* Of a phi in a block that branches on one. */
struct phi_use
{
    /* Plus one; 0 for any other value. */
    uint32_t block;
    uint32_t sides;
};

struct search
{
    struct vsir_program *program;
    const struct vsir_function *function;
    const struct flow *flow;
    /* By value. */
    struct phi_use *uses;
};

static struct phi_test test_of(const struct vsir_program *program, vsir_id condition)
{
    const struct vsir_instruction *test = vsir_get(program, condition);

    if ((test->op == VSIR_OP_IEQ || test->op == VSIR_OP_INE) && vsir_is_constant(program, test->operands[1]))
        return (struct phi_test){
                test->operands[0], vsir_get(program, test->operands[1])->bits, test->op == VSIR_OP_INE};
    if (test->op == VSIR_OP_LOGICAL_NOT)
        return (struct phi_test){test->operands[0], false, false};
    return (struct phi_test){condition, true, false};
}

static bool has_constant(const struct vsir_program *program, const struct vsir_instruction *phi)
{
    for (uint32_t i = 0; i < phi->operand_count; ++i)
    {
        if (vsir_is_constant(program, phi->operands[i]))
            return true;
    }
    return false;
}

static bool may_have_unused(const struct vsir_program *program, const struct vsir_block *block)
{
    bool tests_own_phi = false, has_other_constant = false;

    if (block->terminator != VSIR_TERMINATOR_BRANCH || vsir_get(program, block->first)->op != VSIR_OP_PHI)
        return false;

    const vsir_id tested = test_of(program, block->condition).phi;

    if (vsir_get(program, tested)->op != VSIR_OP_PHI || !has_constant(program, vsir_get(program, tested)))
        return false;
    VSIR_FOR_EACH_PHI (id, program, block)
    {
        if (id == tested)
            tests_own_phi = true;
        else if (!has_other_constant)
            has_other_constant = has_constant(program, vsir_get(program, id));
    }
    return tests_own_phi && has_other_constant;
}

/* Whether every way to a block, or if "to" is not VSIR_NO_BLOCK to its edge there, last left "from" for "successor". */
static bool lies_down_edge(const struct flow *flow, uint32_t from, uint32_t successor, uint32_t block, uint32_t to)
{
    const uint32_t *starts = flow->cfg.predecessors.start;

    if (block == from)
        return to == successor;
    return starts[successor + 1] - starts[successor] == 1 && vsir_dominates(&flow->dominators, successor, block);
}

static void note_use(const struct search *s, vsir_id value, uint32_t block, uint32_t to)
{
    struct phi_use *use = &s->uses[value];
    uint32_t sides = 0;

    if (LIKELY(!use->block))
        return;
    for (uint32_t side = 0; side < 2; ++side)
    {
        const uint32_t successor = s->function->blocks.items[use->block - 1].successors[side];

        sides |= (uint32_t)lies_down_edge(s->flow, use->block - 1, successor, block, to) << side;
    }
    use->sides |= sides ? sides : BOTH_SIDES;
}

static void note_uses(const struct search *s, uint32_t index)
{
    const struct vsir_block *block = &s->function->blocks.items[index];

    VSIR_FOR_EACH_IN_BLOCK (id, s->program, block)
    {
        const struct vsir_instruction *user = vsir_get(s->program, id);

        for (uint32_t i = 0; i < user->operand_count; ++i)
        {
            if (user->op == VSIR_OP_PHI)
                note_use(s, user->operands[i], vsir_phi_blocks(user)[i], index);
            else
                note_use(s, user->operands[i], index, VSIR_NO_BLOCK);
        }
    }
    note_use(s, block->condition, index, VSIR_NO_BLOCK);
}

/* "sides" is by block, and is set for the predecessors. */
static void find_sides(const struct vsir_program *program, const struct vsir_block *block, uint8_t *sides)
{
    const struct phi_test test = test_of(program, block->condition);
    const struct vsir_instruction *phi = vsir_get(program, test.phi);

    for (uint32_t i = 0; i < phi->operand_count; ++i)
    {
        const struct vsir_instruction *value = vsir_get(program, phi->operands[i]);
        const bool is_false = (value->bits == test.value) == test.is_negated;

        sides[vsir_phi_blocks(phi)[i]] = value->op == VSIR_OP_CONSTANT ? 1u << is_false : BOTH_SIDES;
    }
}

static void undefine(const struct search *s, const struct vsir_block *block, uint8_t *sides)
{
    find_sides(s->program, block, sides);
    VSIR_FOR_EACH_PHI (id, s->program, block)
    {
        const struct vsir_instruction phi = *vsir_get(s->program, id);

        for (uint32_t i = 0; i < phi.operand_count; ++i)
        {
            if (!(s->uses[id].sides & sides[vsir_phi_blocks(&phi)[i]]) && vsir_is_constant(s->program, phi.operands[i]))
                phi.operands[i] = vsir_undef(s->program, phi.type);
        }
    }
}

static void drop_unused_constants(struct vsir_job *job, uint32_t index)
{
    struct vsir_program *program = job->program;
    struct search s = {.program = program, .function = &program->functions[index]};
    const struct vsir_block *blocks = s.function->blocks.items;
    VECTOR(uint32_t) candidates = {0};
    uint8_t *sides;

    for (uint32_t i = 0; i < s.function->blocks.count; ++i)
    {
        if (may_have_unused(program, &blocks[i]))
            *VECTOR_PUSH(program->scratch, &candidates) = i;
    }
    if (!candidates.count)
        return;

    s.flow = flow_graph_of(job, index);
    s.uses = ARENA_NEW(program->scratch, struct phi_use, program->instructions.count);
    for (uint32_t i = 0; i < candidates.count; ++i)
    {
        VSIR_FOR_EACH_PHI (id, program, &blocks[candidates.items[i]])
            s.uses[id].block = candidates.items[i] + 1;
    }
    for (uint32_t i = 0; i < s.flow->cfg.reachable_count; ++i)
        note_uses(&s, s.flow->cfg.order[i]);

    sides = ARENA_NEW(program->scratch, uint8_t, s.function->blocks.count);
    for (uint32_t i = 0; i < candidates.count; ++i)
        undefine(&s, &blocks[candidates.items[i]], sides);
}

const struct vsir_pass lower_unused_constants = {
        .name = "unused-constants", .run_function = drop_unused_constants, .needs_edges = true};
