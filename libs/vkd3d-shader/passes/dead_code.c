/* Removes the pure instructions that no effect and no branch depends on, cycles of phis included.
 *
 * Most operands are older than their users, so one walk from the newest instruction to the oldest marks nearly all.
 * Only an operand that the walk has passed already, which is mostly a phi's, goes through a stack. */
#include "passes/passes.h"

struct marker
{
    const struct vsir_program *program;
    bool *live;
    VECTOR(vsir_id) stack;
};

/* Marks a value that the walk, now at "position", has passed over as dead. */
static NEVER_INLINE void revive(struct marker *m, vsir_id value, vsir_id position)
{
    m->live[value] = true;
    *VECTOR_PUSH(m->program->arena, &m->stack) = value;
    while (m->stack.count)
    {
        const struct vsir_instruction *instruction = vsir_get(m->program, m->stack.items[--m->stack.count]);

        for (uint32_t i = 0; i < instruction->operand_count; ++i)
        {
            const vsir_id operand = instruction->operands[i];

            if (operand > position && !m->live[operand])
                *VECTOR_PUSH(m->program->arena, &m->stack) = operand;
            m->live[operand] = true;
        }
    }
}

/* Returns false if no instruction of a block is dead. */
static NEVER_INLINE bool mark(struct marker *m)
{
    const struct vsir_instruction *instructions = m->program->instructions.items;
    bool *live = m->live, any_dead = false;

    for (size_t id = m->program->instructions.count - 1; id; --id)
    {
        const struct vsir_instruction *instruction = &instructions[id];
        const vsir_id *operands = instruction->operands;

        if (!live[id])
        {
            const uint32_t traits = vsir_traits[instruction->op];

            if (traits & VSIR_TRAIT_PURE)
            {
                any_dead |= !(traits & VSIR_TRAIT_GLOBAL);
                continue;
            }
            live[id] = true;
        }
        if (LIKELY(instruction->operand_count <= VSIR_FEW_OPERANDS))
        {
            const struct vsir_few_operands few = vsir_few_operands_of(instruction);

            if (LIKELY((ptrdiff_t)((id - few.first) | (id - few.middle) | (id - few.last)) >= 0))
            {
                live[few.first] = live[few.middle] = live[few.last] = true;
                continue;
            }
        }
        for (size_t i = instruction->operand_count; i; --i)
        {
            const size_t operand = operands[i - 1];

            if (UNLIKELY(operand > id) && !live[operand])
                revive(m, (vsir_id)operand, (vsir_id)id);
            live[operand] = true;
        }
    }
    return any_dead;
}

static void sweep(const struct vsir_program *program, struct vsir_block *block, const bool *live)
{
    struct vsir_instruction *const instructions = program->instructions.items;
    vsir_id *link = &block->first, last = 0;

    for (vsir_id id = block->first, next; id; id = next)
    {
        struct vsir_instruction *instruction = &instructions[id];

        next = instruction->next;
        if (live[id])
        {
            link = &instruction->next;
            last = id;
            continue;
        }
        if (instruction->op == VSIR_OP_RESIDENCY)
            vsir_get(program, instruction->operands[0])->flags &= (uint8_t)~VSIR_FLAG_SPARSE;
        *instruction = (struct vsir_instruction){.op = VSIR_OP_NOP};
        *link = next;
    }
    block->last = last;
}

static void remove_dead_code(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    struct marker m = {.program = program, .live = ARENA_NEW(program->arena, bool, program->instructions.count)};

    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        for (uint32_t block = 0; block < program->functions[i].blocks.count; ++block)
            m.live[program->functions[i].blocks.items[block].condition] = true;
    }
    if (!mark(&m))
        return;
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        for (uint32_t block = 0; block < program->functions[i].blocks.count; ++block)
            sweep(program, &program->functions[i].blocks.items[block], m.live);
    }
}

const struct vsir_pass vsir_dead_code_pass = {.name = "dead-code", .run = remove_dead_code};
