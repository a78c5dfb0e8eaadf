/* Makes each UAV's counter a raw buffer of its own, with the binding that the layout has for it. Counting is then an
 * atomic addition to its first word, except in OpenGL, which has counters. */
#include "lower/support.h"

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction add = *vsir_get(program, id);
    const struct vsir_resource *uav = vsir_resource_of(program, add.operands[0]);
    const struct vsir_resource counter = {.descriptor_type = VKD3D_SHADER_DESCRIPTOR_TYPE_UAV,
            .kind = VSIR_RESOURCE_RAW_BUFFER,
            .data_type = VSIR_DATA_UINT,
            .role = VSIR_ROLE_COUNTER,
            .flags = VSIR_RESOURCE_USED | VSIR_RESOURCE_ATOMIC | (uav->flags & VSIR_RESOURCE_HEAP),
            .space = uav->space,
            .first_register = uav->first_register,
            .count = uav->count,
            .record = lower_record(job, uav->record)->counter,
            .name = uav->name};

    add.operands[0] = lower_view_handle(job, add.operands[0], MADE_COUNTER_VIEW, 0, &counter);
    if (lower_record(job, counter.record)->descriptor != VSIR_DESCRIPTOR_ATOMIC_COUNTER)
        vsir_rewrite(program, id, VSIR_OP_BUFFER_ATOMIC, VSIR_ATOMIC_ADD,
                WORDS(add.operands[0], 0, vsir_u32(program, 0), add.operands[1]));
}

const struct vsir_pass lower_counters = {.name = "counters", .visit = visit, .ops = VSIR_OPS(VSIR_OP_COUNTER_ADD)};
