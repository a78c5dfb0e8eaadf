/* Ends a geometry shader when it has emitted as many vertices as it declares, over all streams. In Vulkan it would go
 * on, and what it then emitted would be undefined. */
#include "lower/support.h"

/* Any loop has an edge to a block that is not later. */
static bool may_loop(const struct vsir_function *function)
{
    for (uint32_t i = 0; i < function->blocks.count; ++i)
    {
        for (uint32_t j = 0; j < function->blocks.items[i].successor_count; ++j)
        {
            if (function->blocks.items[i].successors[j] <= i)
                return true;
        }
    }
    return false;
}

static bool writes_uavs(const struct vsir_program *program)
{
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        if (program->resources.items[i].flags & (VSIR_RESOURCE_WRITTEN | VSIR_RESOURCE_ATOMIC | VSIR_RESOURCE_COUNTER))
            return true;
    }
    return false;
}

static bool limit_matters(const struct vsir_program *program)
{
    const uint32_t limit = program->properties.output_vertices;
    uint32_t count = 0;

    for (vsir_id id = 1; id < program->instructions.count; ++id)
        count += vsir_get(program, id)->op == VSIR_OP_EMIT_VERTEX;
    return count > limit || (count == limit && writes_uavs(program))
            || may_loop(&program->functions[VSIR_FUNCTION_MAIN]);
}

static bool prepare(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    uint32_t *counter;
    vsir_id *zero;

    if (!program->has_op[VSIR_OP_EMIT_VERTEX] || !limit_matters(program))
        return false;
    job->state = counter = ARENA_NEW(program->arena, uint32_t, 1);
    zero = ARENA_NEW(program->arena, vsir_id, 1);
    *zero = vsir_u32(program, 0);
    *counter = vsir_add_variable(program, VSIR_STORAGE_PRIVATE, VSIR_U32, 0);
    program->variables.items[*counter].initialiser = zero;
    return true;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const uint32_t counter = *(const uint32_t *)job->state, limit = job->program->properties.output_vertices;
    struct vsir_builder *b = &job->cursor.b;
    struct vsir_selection selection;
    vsir_id count;

    if (limit)
        vsir_clone(&job->cursor, id);
    count = vsir_build_u32_op_constant(b, VSIR_OP_IADD, vsir_build(b, VSIR_OP_LOAD, VSIR_U32, counter, NULL, 0), 1);
    vsir_build(b, VSIR_OP_STORE, VSIR_VOID, counter, WORDS(0, count));
    selection =
            vsir_begin_if(&job->cursor, vsir_build2(b, VSIR_OP_ULE, VSIR_BOOL, vsir_u32(job->program, limit), count));
    vsir_end_with_return(b);
    b->block = selection.merge;
    vsir_remove(&job->cursor);
}

const struct vsir_pass lower_limit_vertices = {.name = "limit-vertices",
        .stages = STAGE_BIT(GEOMETRY),
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_EMIT_VERTEX)};
