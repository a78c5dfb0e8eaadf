/* Takes the phis out of a function; all other values stay in SSA form.
 *
 * Each phi gets a temp of its own, which every predecessor stores last and the phi's block loads first. The stores
 * read SSA values and never a temp, so they are a parallel copy: swapped phis come out right. The loaded value lives
 * on in SSA form, so a store does no harm to lanes that take another edge: no copy is lost, and no edge is split.
 *
 * A phi that can have only one value, such as LLVM leaves at the exits of loops, is replaced by that value. */
#include "passes/passes.h"
#include "vsir/builder.h"

struct converter
{
    struct vsir_builder b;
    /* By block: the last phi that it has stored for. */
    vsir_id *stored;
    /* By value, or NULL while no phi has been replaced. */
    vsir_id *replacements;
    uint32_t value_count;
};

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

/* The store takes over the phi's operand where it is. */
static void add_store(struct vsir_builder *b, uint32_t temp, vsir_id *operand)
{
    struct vsir_instruction *store =
            vsir_get(b->program, vsir_build_inline(b, VSIR_OP_STORE_TEMP, VSIR_VOID, temp, NULL, 0));

    store->operands = operand;
    store->operand_count = 1;
}

static void convert_phi(struct converter *c, vsir_id id)
{
    struct vsir_builder *b = &c->b;
    struct vsir_instruction *load = vsir_get(b->program, id);
    const struct vsir_instruction phi = *load;
    const uint32_t temp = vsir_add_temp(b->program, b->function, phi.type);
    const bool has_undefs = b->program->has_op[VSIR_OP_UNDEF];

    load->op = VSIR_OP_LOAD_TEMP;
    load->literal = temp;
    load->operand_count = 0;
    for (uint32_t i = 0; i < phi.operand_count; ++i)
    {
        const bool is_undef = has_undefs && vsir_get(b->program, phi.operands[i])->op == VSIR_OP_UNDEF;

        b->block = vsir_phi_blocks(&phi)[i];
        if (c->stored[b->block] != id && !is_undef)
            add_store(b, temp, &phi.operands[i]);
        c->stored[b->block] = id;
    }
}

/* Returns false if the phi is needed. */
static bool replace_phi(struct converter *c, vsir_id id)
{
    const vsir_id value = only_value(vsir_get(c->b.program, id), id);

    if (!value)
        return false;
    if (!c->replacements)
        c->replacements = ARENA_NEW(c->b.program->scratch, vsir_id, c->value_count);
    /* In code that never runs, phis can stand for each other in a circle. */
    if (resolve(c->replacements, value) == id)
        return false;
    c->replacements[id] = value;
    return true;
}

static void convert_block(struct converter *c, struct vsir_block *block)
{
    const struct vsir_program *program = c->b.program;

    for (vsir_id id = block->first, previous = 0, next; vsir_get(program, id)->op == VSIR_OP_PHI; id = next)
    {
        next = vsir_get(program, id)->next;
        if (!replace_phi(c, id))
        {
            convert_phi(c, id);
            previous = id;
            continue;
        }
        *(previous ? &vsir_get(program, previous)->next : &block->first) = next;
        if (!next)
            block->last = previous;
        *vsir_get(program, id) = (struct vsir_instruction){.op = VSIR_OP_NOP};
    }
}

void vsir_ssa_to_temps(struct vsir_program *program, struct vsir_function *function)
{
    struct converter c = {.b = {program, function, 0},
            .stored = ARENA_NEW(program->scratch, vsir_id, function->blocks.count),
            .value_count = program->instructions.count};

    for (uint32_t i = 0; i < function->blocks.count; ++i)
        convert_block(&c, &function->blocks.items[i]);
    if (c.replacements)
        replace_uses(program, function, c.replacements);
}
