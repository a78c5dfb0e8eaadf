/* Turns every switch into a ladder of branches, and gives the phis in its targets a value for each rung. */
#include "cfg/ladder.h"
#include "passes/passes.h"
#include "vsir/lines.h"
#include "vsir/builder.h"

/* Each rung that leads to a block adds a value to each of its phis. Beyond these, that costs more than a join. */
#define MANY_CASES 64u
#define MANY_PHIS 8u

/* A rung that leads to a block, and the switch that the rung comes from. */
struct rung_edge
{
    uint32_t rung, origin, next;
};

struct phi_fixer
{
    struct vsir_program *program;
    VECTOR(struct rung_edge) edges;
    /* By original block: its list of edges from rungs, as 1 + the index of the first; whether it was a switch. */
    uint32_t *first_edge;
    bool *was_switch;
    /* By switch: the value that the phi in hand takes from it. */
    vsir_id *values;
    /* By original block: the latest block that gathers a switch's edges to it. */
    uint32_t *gatherers;
};

static bool has_many_phis(const struct vsir_program *program, const struct vsir_block *block)
{
    uint32_t count = 0;

    for (vsir_id id = block->first; count < MANY_PHIS && vsir_get(program, id)->op == VSIR_OP_PHI;
            id = vsir_get(program, id)->next)
        ++count;
    return count == MANY_PHIS;
}

/* Leads all of a switch's edges to a target with many phis through one new block, so that the phis do not grow. */
static void gather_edges(const struct phi_fixer *f, struct vsir_function *function, uint32_t origin)
{
    const uint32_t count = function->blocks.items[origin].successor_count, first_new = function->blocks.count;
    uint32_t *successors = function->blocks.items[origin].successors;

    for (uint32_t i = 0; count > MANY_CASES && i < count; ++i)
    {
        const uint32_t target = successors[i];

        if (!has_many_phis(f->program, &function->blocks.items[target]))
            continue;
        if (f->gatherers[target] < first_new)
        {
            f->gatherers[target] = vsir_add_block(f->program, function);
            vsir_end_with_jump(&(struct vsir_builder){f->program, function, f->gatherers[target]}, target);
        }
        successors[i] = f->gatherers[target];
    }
}

static void note_rung(struct phi_fixer *f, const struct vsir_function *function, uint32_t rung, uint32_t origin)
{
    const struct vsir_block *block = &function->blocks.items[rung];

    for (uint32_t i = 0; i < block->successor_count; ++i)
    {
        const uint32_t target = block->successors[i];

        if (vsir_get(f->program, function->blocks.items[target].first)->op != VSIR_OP_PHI)
            continue;
        *VECTOR_PUSH(f->program->scratch, &f->edges) = (struct rung_edge){rung, origin, f->first_edge[target]};
        f->first_edge[target] = f->edges.count;
    }
}

/* Replaces the switches that a phi names with their rungs. */
static void fix_phi(const struct phi_fixer *f, struct vsir_instruction *phi, uint32_t first_edge)
{
    const struct vsir_instruction old = *phi;
    uint32_t count = 0;

    for (uint32_t i = 0; i < old.operand_count; ++i)
    {
        f->values[vsir_phi_blocks(&old)[i]] = old.operands[i];
        count += !f->was_switch[vsir_phi_blocks(&old)[i]];
    }
    for (uint32_t edge = first_edge; edge; edge = f->edges.items[edge - 1].next)
        ++count;
    phi->operands = ARENA_NEW_UNCLEARED(f->program->arena, vsir_id, (size_t)count * 2);
    phi->operand_count = count;

    for (uint32_t edge = first_edge; edge; edge = f->edges.items[edge - 1].next)
    {
        phi->operands[--count] = f->values[f->edges.items[edge - 1].origin];
        vsir_phi_blocks(phi)[count] = f->edges.items[edge - 1].rung;
    }
    for (uint32_t i = old.operand_count; i--;)
    {
        if (f->was_switch[vsir_phi_blocks(&old)[i]])
            continue;
        phi->operands[--count] = old.operands[i];
        vsir_phi_blocks(phi)[count] = vsir_phi_blocks(&old)[i];
    }
}

/* Each test comes from the switch's source line. */
static void build_ladder_on_line(struct vsir_program *program, struct vsir_function *function, uint32_t block)
{
    const struct source_location line = vsir_terminator_line(program, &function->blocks.items[block]);
    const uint32_t first_rung = function->blocks.count;

    if (line.line)
        vsir_set_line(program, line);
    vsir_build_ladder(program, function, block);
    if (!line.line)
        return;
    for (uint32_t rung = first_rung; rung < function->blocks.count; ++rung)
        vsir_end_block_on_line(program, &function->blocks.items[rung]);
    vsir_set_line(program, (struct source_location){0});
}

void vsir_lower_switches(struct vsir_program *program, struct vsir_function *function)
{
    const uint32_t count = function->blocks.count;
    struct phi_fixer f = {.program = program};
    uint32_t block = 0;

    while (block < count && function->blocks.items[block].terminator != VSIR_TERMINATOR_SWITCH)
        ++block;
    if (block == count)
        return;

    f.first_edge = ARENA_NEW(program->scratch, uint32_t, count);
    f.was_switch = ARENA_NEW(program->scratch, bool, count);
    f.values = ARENA_NEW(program->scratch, vsir_id, count);
    f.gatherers = ARENA_NEW(program->scratch, uint32_t, count);
    for (; block < count; ++block)
    {
        uint32_t rung = function->blocks.count;

        if (function->blocks.items[block].terminator != VSIR_TERMINATOR_SWITCH)
            continue;
        f.was_switch[block] = true;
        gather_edges(&f, function, block);
        build_ladder_on_line(program, function, block);
        note_rung(&f, function, block, block);
        for (; rung < function->blocks.count; ++rung)
            note_rung(&f, function, rung, block);
    }
    for (block = 0; block < count; ++block)
    {
        for (vsir_id id = function->blocks.items[block].first;
                f.first_edge[block] && vsir_get(program, id)->op == VSIR_OP_PHI; id = vsir_get(program, id)->next)
            fix_phi(&f, vsir_get(program, id), f.first_edge[block]);
    }
}
