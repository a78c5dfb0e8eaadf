/* Makes a sum again of an "or" that only adds a constant, where a driver gains by that. It can move the constant of an
 * index into the access, and then sees which accesses are neighbours. And it can fuse a sum with a product. */
#include "lower/alignment.h"
#include "lower/support.h"

#define MAX_DEPTH 5

/* By operation: a bit for each operand that is an index. */
static const uint8_t index_masks[VSIR_OP_COUNT] = {[VSIR_OP_LOAD] = 0x1,
        [VSIR_OP_STORE] = 0x1,
        [VSIR_OP_ATOMIC] = 0x1,
        [VSIR_OP_CBUFFER_LOAD] = 0x2,
        [VSIR_OP_BUFFER_LOAD] = 0x6,
        [VSIR_OP_BUFFER_STORE] = 0x6,
        [VSIR_OP_BUFFER_ATOMIC] = 0x6};

static void restore_sum(struct vsir_program *program, struct vsir_instruction *instruction)
{
    if (instruction->op != VSIR_OP_OR || instruction->type != VSIR_U32 || !adds_low_bits(program, instruction))
        return;
    instruction->op = VSIR_OP_IADD;
    program->has_op[VSIR_OP_IADD] = true;
}

/* It follows the sums and constant factors that a constant can be moved through. */
static void restore_index(struct vsir_program *program, vsir_id index, uint32_t depth)
{
    for (; depth < MAX_DEPTH; ++depth)
    {
        struct vsir_instruction *instruction = vsir_get(program, index);
        const bool is_product = instruction->op == VSIR_OP_IMUL || instruction->op == VSIR_OP_SHL;

        restore_sum(program, instruction);
        if (instruction->op != VSIR_OP_IADD && !is_product)
            return;
        if (!vsir_is_constant(program, instruction->operands[1]))
        {
            if (is_product)
                return;
            restore_index(program, instruction->operands[1], depth + 1);
        }
        index = instruction->operands[0];
    }
}

static bool restore_indices(struct vsir_job *job)
{
    struct vsir_program *program = job->program;

    if (!program->has_op[VSIR_OP_OR])
        return false;

    const struct vsir_id_list accesses = vsir_all_accesses(program);

    for (uint32_t i = 0; i < accesses.count; ++i)
    {
        const struct vsir_instruction *access = vsir_get(program, accesses.ids[i]);

        for (uint32_t mask = index_masks[access->op]; mask; mask &= mask - 1)
            restore_index(program, vsir_operand(access, (uint32_t)__builtin_ctz(mask)), 0);
    }
    return true;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_instruction *instruction = vsir_get(job->program, id);

    if (vsir_get(job->program, instruction->operands[0])->op == VSIR_OP_IMUL)
        restore_sum(job->program, instruction);
}

const struct vsir_pass lower_restore_sums = {
        .name = "restore-sums", .prepare = restore_indices, .visit = visit, .ops = VSIR_OPS(VSIR_OP_OR)};
