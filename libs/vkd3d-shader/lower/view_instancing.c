/* Works out SV_ViewID from Vulkan's view index, and moves each view to its viewport. Afterwards, the system value
 * stands for the view index. */
#include "lower/support.h"

#define VIEW_ID_BITS 2
#define VIEWPORT_BITS 8

struct viewport
{
    enum vsir_signature_kind signature;
    uint32_t element;
    /* The shader has no such output of its own. */
    bool is_added;
};

static vsir_id look_up(struct vsir_job *job, uint32_t constant, vsir_id index, uint32_t bits)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id table = vsir_build(b, VSIR_OP_SPEC_CONSTANT, VSIR_U32, constant, WORDS(vsir_u32(job->program, 0)));
    const vsir_id start = vsir_build_u32_op_constant(b, VSIR_OP_IMUL, index, bits);

    return vsir_build(b, VSIR_OP_UBFE, VSIR_U32, 0, WORDS(table, start, vsir_u32(job->program, bits)));
}

static vsir_id view_id(struct vsir_job *job)
{
    if (job->target->views.kind == VIEWS_NONE)
        return vsir_u32(job->program, 0);
    return look_up(job, job->target->views.view_constant, lower_load_sysval(job, VSIR_SYSVAL_VIEW_ID), VIEW_ID_BITS);
}

static vsir_id viewport_offset(struct vsir_job *job, vsir_id view)
{
    return look_up(job, job->target->views.viewport_constant, view, VIEWPORT_BITS);
}

/* "primitive" is only for a mesh shader. */
static void store_viewport(struct vsir_job *job, vsir_id view, vsir_id primitive)
{
    const struct viewport *viewport = job->state;

    vsir_build(&job->cursor.b, VSIR_OP_STORE_IO, VSIR_VOID, vsir_io_literal(viewport->signature, viewport->element, 0),
            WORDS(vsir_u32(job->program, 0), primitive, viewport_offset(job, view)));
}

static struct viewport find_or_add_viewport(struct vsir_program *program)
{
    static const struct vsir_element added = {.semantic_name = "SV_ViewportArrayIndex",
            .sysval = VSIR_SYSVAL_VIEWPORT,
            .data_type = VSIR_DATA_UINT,
            .first_register = VSIR_NO_REGISTER,
            .rows = 1,
            .columns = 1};
    const enum vsir_signature_kind signature =
            program->stage == VSIR_STAGE_MESH ? VSIR_SIGNATURE_PATCH : VSIR_SIGNATURE_OUTPUT;

    for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
    {
        const struct vsir_element *element = &program->signatures[signature].items[i];

        if (element->sysval == VSIR_SYSVAL_VIEWPORT && element->data_type != VSIR_DATA_FLOAT)
            return (struct viewport){signature, i, false};
    }
    return (struct viewport){signature, lower_add_element(program, signature, &added), true};
}

static bool prepare(struct vsir_job *job)
{
    const uint32_t one_vertex_stages = STAGE_BIT(VERTEX) | STAGE_BIT(DOMAIN);
    struct vsir_program *program = job->program;
    struct viewport *viewport;

    job->state = NULL;
    if (job->target->views.kind == VIEWS_NATIVE)
        return false;
    if (!job->target->views.offsets_viewport
            || !vsir_stage_is(program, one_vertex_stages | STAGE_BIT(GEOMETRY) | STAGE_BIT(MESH)))
        return program->used_sysvals & VSIR_SYSVAL_BIT(VIEW_ID);

    job->state = viewport = ARENA_NEW(program->arena, struct viewport, 1);
    *viewport = find_or_add_viewport(program);
    if (viewport->is_added && vsir_stage_is(program, one_vertex_stages))
    {
        /* The walk that follows maps this load like any other. */
        lower_go_to_entry(job);
        store_viewport(job, lower_load_sysval(job, VSIR_SYSVAL_VIEW_ID), 0);
    }
    return true;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction instruction = *vsir_get(job->program, id);
    const struct viewport *viewport = job->state;

    if (instruction.op == VSIR_OP_LOAD_SYSVAL)
    {
        if (instruction.literal == VSIR_SYSVAL_VIEW_ID)
            vsir_replace(job->program, id, view_id(job));
    }
    else if (viewport && instruction.op == VSIR_OP_STORE_IO)
    {
        if (!viewport->is_added && instruction.literal == vsir_io_literal(viewport->signature, viewport->element, 0))
            instruction.operands[2] = vsir_build_u32_op(
                    &job->cursor.b, VSIR_OP_IADD, instruction.operands[2], viewport_offset(job, view_id(job)));
    }
    else if (viewport && viewport->is_added)
    {
        store_viewport(job, view_id(job), vsir_operand(&instruction, 0));
    }
}

const struct vsir_pass lower_view_instancing = {.name = "view-instancing",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_LOAD_SYSVAL, VSIR_OP_STORE_IO, VSIR_OP_EMIT_VERTEX, VSIR_OP_STORE_INDICES)};
