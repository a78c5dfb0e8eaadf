/* Reorders what a pixel shader writes, for render targets whose Vulkan format has its channels elsewhere. Such an
 * output gets all four channels. Reading one back finds the channel that holds the component. */
#include "lower/support.h"

static bool is_swizzled(const struct vsir_job *job, const struct vsir_element *output)
{
    return output->sysval == VSIR_SYSVAL_TARGET
            && (job->target->swizzled_targets >> output->first_register & ((1u << output->rows) - 1));
}

static bool prepare(struct vsir_job *job)
{
    bool any = false;

    if (!job->target->swizzled_targets)
        return false;
    for (uint32_t i = 0; i < job->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        struct vsir_element *output = lower_output(job, i);

        if (!is_swizzled(job, output))
            continue;
        output->columns = 4;
        output->component = 0;
        any = true;
    }
    return any;
}

static bool channel_takes(const struct vsir_job *job, uint32_t target, uint32_t channel, uint32_t component)
{
    if (job->target->swizzled_targets >> target & 1)
        return job->target->swizzles[target][channel] == component;
    return channel == component;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction access = *vsir_get(program, id);
    const struct vsir_element *output = vsir_element_of(program, access.literal);
    const struct vsir_instruction *row = vsir_get(program, access.operands[0]);
    const uint32_t component = output->first_component + vsir_io_column(access.literal);
    uint32_t target = output->first_register;

    if (vsir_io_signature(access.literal) != VSIR_SIGNATURE_OUTPUT || !is_swizzled(job, output))
        return;
    if (row->op == VSIR_OP_CONSTANT)
        target += min_u32((uint32_t)row->bits, output->rows - 1u);
    for (uint32_t channel = 0; channel < 4; ++channel)
    {
        vsir_id moved;

        if (!channel_takes(job, target, channel, component))
            continue;
        moved = access.op == VSIR_OP_STORE_IO ? vsir_clone(&job->cursor, id) : id;
        vsir_get(program, moved)->literal =
                vsir_io_literal(VSIR_SIGNATURE_OUTPUT, vsir_io_element(access.literal), channel);
    }
    if (access.op == VSIR_OP_STORE_IO)
        vsir_remove(&job->cursor);
}

const struct vsir_pass lower_swizzle_targets = {.name = "swizzle-targets",
        .stages = STAGE_BIT(PIXEL),
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_LOAD_IO, VSIR_OP_STORE_IO)};
