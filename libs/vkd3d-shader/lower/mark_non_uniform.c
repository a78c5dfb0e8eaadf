/* Marks the handles whose index can be seen to differ between lanes. Direct3D asks the shader to say so, but DXC loses
 * marks, and games leave them out where Windows' drivers do not mind. A mark that the shader made stays. */
#include "cfg/loop_index.h"
#include "lower/divergence.h"
#include "lower/support.h"

static struct vsir_id_list find_unmarked(const struct vsir_program *program)
{
    static const bool wanted[VSIR_OP_COUNT] = {[VSIR_OP_HANDLE] = true};
    struct vsir_id_list handles = vsir_find_accesses(program, wanted);
    uint32_t count = 0;

    for (uint32_t i = 0; i < handles.count; ++i)
    {
        const struct vsir_instruction *handle = vsir_get(program, handles.ids[i]);

        if (!(handle->flags & VSIR_FLAG_NON_UNIFORM) && !vsir_is_constant(program, handle->operands[0]))
            handles.ids[count++] = handles.ids[i];
    }
    handles.count = count;
    return handles;
}

static void mark_handles(struct vsir_job *job)
{
    const struct vsir_program *program = job->program;
    struct vsir_id_list handles;
    const bool *differs;

    /* Without the extension, the shader's word that its indices are uniform is all there is. */
    if (!target_allows(job->target, TARGET_DESCRIPTOR_INDEXING) || !vsir_has_descriptor_arrays(program))
        return;
    handles = find_unmarked(program);
    differs = divergence_find(job, handles);
    for (uint32_t i = 0; i < handles.count; ++i)
        vsir_get(program, handles.ids[i])->flags |= differs[i] ? VSIR_FLAG_NON_UNIFORM : 0;
}

const struct vsir_pass lower_mark_non_uniform = {.name = "mark-non-uniform", .run = mark_handles};
