/* In Direct3D the patch constant function is an invocation of its own, which sees each variable's initial value. Here
 * it follows a control point in one invocation, so it gets its own copy of each variable that those write. */
#include "lower/support.h"

static void separate_variables(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    const struct vsir_function *points = &program->functions[VSIR_FUNCTION_MAIN];
    const struct vsir_function *patch = &program->functions[VSIR_FUNCTION_PATCH_CONSTANT];
    uint32_t *copies;
    bool *is_written;

    if (!program->has_op[VSIR_OP_STORE])
        return;
    is_written = ARENA_NEW(program->arena, bool, program->variables.count);
    copies = ARENA_NEW(program->arena, uint32_t, program->variables.count);
    for (uint32_t block = 0; block < points->blocks.count; ++block)
    {
        VSIR_FOR_EACH_IN_BLOCK (id, program, &points->blocks.items[block])
        {
            if (vsir_get(program, id)->op == VSIR_OP_STORE)
                is_written[vsir_get(program, id)->literal] = true;
        }
    }
    for (uint32_t block = 0; block < patch->blocks.count; ++block)
    {
        VSIR_FOR_EACH_IN_BLOCK (id, program, &patch->blocks.items[block])
        {
            struct vsir_instruction *access = vsir_get(program, id);

            if ((access->op != VSIR_OP_LOAD && access->op != VSIR_OP_STORE) || !is_written[access->literal])
                continue;
            if (!copies[access->literal])
            {
                const struct vsir_variable variable = program->variables.items[access->literal];

                copies[access->literal] = program->variables.count;
                *VECTOR_PUSH(program->arena, &program->variables) = variable;
            }
            access->literal = copies[access->literal];
        }
    }
}

const struct vsir_pass lower_hull_variables = {
        .name = "hull-variables", .stages = STAGE_BIT(HULL), .run = separate_variables};
