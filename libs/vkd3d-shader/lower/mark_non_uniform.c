/* Marks the handles whose index can be seen to differ between lanes. Direct3D asks the shader to say so, but DXC loses
 * marks, and games leave them out where Windows' drivers do not mind. A mark that the shader made stays. */
#include "cfg/loop_index.h"
#include "lower/divergence.h"
#include "lower/support.h"

static void mark_function(struct vsir_job *job, uint32_t index)
{
    const struct vsir_program *program = job->program;
    const struct vsir_function *function = &program->functions[index];
    const struct vsir_instruction *instructions = program->instructions.items;
    VECTOR(vsir_id) handles = {0};
    bool *differs;

    /* Without the extension, the shader's word that its indices are uniform is all there is. */
    if (!target_allows(job->target, TARGET_DESCRIPTOR_INDEXING) || !vsir_has_descriptor_arrays(program))
        return;
    for (uint32_t block = 0; block < function->blocks.count; ++block)
    {
        for (vsir_id id = function->blocks.items[block].first; id; id = instructions[id].next)
        {
            if (UNLIKELY(instructions[id].op == VSIR_OP_HANDLE) && !(instructions[id].flags & VSIR_FLAG_NON_UNIFORM)
                    && !vsir_is_constant(program, instructions[id].operands[0]))
                *VECTOR_PUSH(program->arena, &handles) = id;
        }
    }
    if (!handles.count)
        return;

    differs = ARENA_NEW_UNCLEARED(program->arena, bool, handles.count);
    divergence_find(program, function, handles.items, handles.count, differs);
    for (uint32_t i = 0; i < handles.count; ++i)
        vsir_get(program, handles.items[i])->flags |= differs[i] ? VSIR_FLAG_NON_UNIFORM : 0;
}

const struct vsir_pass lower_mark_non_uniform = {.name = "mark-non-uniform", .run_function = mark_function};
