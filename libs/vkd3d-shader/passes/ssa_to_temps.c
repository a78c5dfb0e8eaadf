/* Takes the phis out of a function; all other values stay in SSA form.
 *
 * Each phi gets a temp of its own, which every predecessor stores last and the phi's block loads first. The stores
 * read SSA values and never a temp, so they are a parallel copy: swapped phis come out right. The loaded value lives
 * on in SSA form, so a store does no harm to lanes that take another edge: no copy is lost, and no edge is split.
 *
 * A phi that can have only one value, such as LLVM leaves at the exits of loops, is replaced by that value. */
#include "passes/passes.h"
#include "vsir/builder.h"

/* The one value other than itself that a phi takes, or 0. */
static vsir_id only_value(const struct vsir_instruction *phi, vsir_id id)
{
    vsir_id value = 0;

    for (uint32_t i = 0; i < phi->operand_count; ++i)
    {
        if (phi->operands[i] == id || phi->operands[i] == value)
            continue;
        if (value)
            return 0;
        value = phi->operands[i];
    }
    return value;
}

static vsir_id resolve(vsir_id *replacements, vsir_id value)
{
    while (replacements[value])
    {
        if (replacements[replacements[value]])
            replacements[value] = replacements[replacements[value]];
        value = replacements[value];
    }
    return value;
}

static void replace_uses(
        const struct vsir_program *program, const struct vsir_function *function, vsir_id *replacements)
{
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        for (uint32_t i = 0, count = instruction->operand_count; i < count; ++i)
        {
            if (UNLIKELY(replacements[instruction->operands[i]]))
                instruction->operands[i] = resolve(replacements, instruction->operands[i]);
        }
    }
    for (uint32_t i = 0; i < function->blocks.count; ++i)
        function->blocks.items[i].condition = resolve(replacements, function->blocks.items[i].condition);
}

static void remove_needless_phis(const struct vsir_program *program, const struct vsir_function *function)
{
    vsir_id *replacements = NULL;

    for (uint32_t i = 0; i < function->blocks.count; ++i)
    {
        struct vsir_block *block = &function->blocks.items[i];
        vsir_id *link = &block->first, previous = 0;

        while (vsir_get(program, *link)->op == VSIR_OP_PHI)
        {
            struct vsir_instruction *phi = vsir_get(program, *link);
            const vsir_id id = *link, value = only_value(phi, id);

            if (value && !replacements)
                replacements = ARENA_NEW(program->scratch, vsir_id, program->instructions.count);
            /* In code that never runs, phis can stand for each other in a circle. */
            if (!value || resolve(replacements, value) == id)
            {
                previous = id;
                link = &phi->next;
                continue;
            }
            replacements[id] = value;
            *link = phi->next;
            if (!*link)
                block->last = previous;
            *phi = (struct vsir_instruction){.op = VSIR_OP_NOP};
        }
    }
    if (replacements)
        replace_uses(program, function, replacements);
}

/* The store takes over the phi's operand where it is. */
static void add_store(struct vsir_builder *b, uint32_t temp, vsir_id *operand)
{
    struct vsir_instruction *store =
            vsir_get(b->program, vsir_build_inline(b, VSIR_OP_STORE_TEMP, VSIR_VOID, temp, NULL, 0));

    store->operands = operand;
    store->operand_count = 1;
}

/* "stored" holds, by block, the last phi that the block has stored for. */
static void convert_phi(struct vsir_builder *b, vsir_id id, vsir_id *stored)
{
    struct vsir_instruction *load = vsir_get(b->program, id);
    const struct vsir_instruction phi = *load;
    const uint32_t temp = vsir_add_temp(b->program, b->function, phi.type);

    load->op = VSIR_OP_LOAD_TEMP;
    load->literal = temp;
    load->operand_count = 0;
    for (uint32_t i = 0; i < phi.operand_count; ++i)
    {
        b->block = vsir_phi_blocks(&phi)[i];
        if (stored[b->block] != id && vsir_get(b->program, phi.operands[i])->op != VSIR_OP_UNDEF)
            add_store(b, temp, &phi.operands[i]);
        stored[b->block] = id;
    }
}

void vsir_ssa_to_temps(struct vsir_program *program, struct vsir_function *function)
{
    vsir_id *stored = ARENA_NEW(program->scratch, vsir_id, function->blocks.count);
    struct vsir_builder b = {program, function, 0};

    remove_needless_phis(program, function);
    for (uint32_t i = 0; i < function->blocks.count; ++i)
    {
        for (vsir_id id = function->blocks.items[i].first; vsir_get(program, id)->op == VSIR_OP_PHI;
                id = vsir_get(program, id)->next)
            convert_phi(&b, id, stored);
    }
}
