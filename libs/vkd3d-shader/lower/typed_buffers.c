/* Typed buffers that are not simply texel buffers. One with a window has its index moved into that. One that the caller
 * binds as a storage buffer has no format, so a single channel of 32 bits is assumed. */
#include "lower/support.h"

static bool is_block(const struct vsir_resource *resource)
{
    return resource->descriptor == VSIR_DESCRIPTOR_STORAGE_BUFFER;
}

static bool prepare(struct vsir_job *job)
{
    bool any = false;

    for (uint32_t i = 0; i < job->program->resources.count; ++i)
    {
        struct vsir_resource *resource = &job->program->resources.items[i];

        if (resource->kind != VSIR_RESOURCE_TYPED_BUFFER || !resource->record)
            continue;
        if (is_block(resource))
            resource->element = VSIR_U32;
        any |= is_block(resource) || lower_record(job, resource->record)->offset_buffer;
    }
    return any;
}

static void load_from_block(struct vsir_job *job, vsir_id id, const struct vsir_instruction *load)
{
    const vsir_type scalar = vsir_type_scalar(load->type);
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id texel[4];

    if (load->flags & VSIR_FLAG_SPARSE)
        fail_unsupported(program->context, TARGET_ERROR_INEXPRESSIBLE,
                "Vulkan gives no sparse residency feedback for storage buffers.");
    texel[0] = vsir_build2(b, VSIR_OP_BLOCK_LOAD, scalar, load->operands[0], load->operands[VSIR_IMAGE_COORDINATES]);
    texel[1] = texel[2] = vsir_constant(program, scalar, 0);
    texel[3] = vsir_constant(program, scalar, scalar == VSIR_F32 ? float_bits(1.0f) : 1);
    vsir_rewrite(program, id, VSIR_OP_CONSTRUCT, 0, texel, 4);
}

static void access_block(struct vsir_job *job, vsir_id id, const struct vsir_instruction *access)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id *operands = access->operands;
    vsir_id word;

    switch (access->op)
    {
        case VSIR_OP_IMAGE_LOAD:
            load_from_block(job, id, access);
            break;
        case VSIR_OP_IMAGE_STORE:
            word = vsir_build_bitcast(b, VSIR_U32, vsir_build_extract(b, operands[VSIR_IMAGE_VALUE], 0));
            vsir_rewrite(job->program, id, VSIR_OP_BLOCK_STORE, 0,
                    WORDS(operands[0], operands[VSIR_IMAGE_COORDINATES], word));
            break;
        case VSIR_OP_IMAGE_ATOMIC:
            vsir_rewrite(job->program, id, VSIR_OP_BLOCK_ATOMIC, access->literal, operands, access->operand_count);
            break;
        default:
            vsir_rewrite(job->program, id, VSIR_OP_BLOCK_SIZE, 0, operands, 1);
            break;
    }
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction access = *vsir_get(job->program, id);
    const struct vsir_resource *resource = vsir_resource_of(job->program, access.operands[0]);
    const vsir_id window = vsir_operand(vsir_get(job->program, access.operands[0]), 1);
    vsir_id *index = &access.operands[access.op == VSIR_OP_IMAGE_ATOMIC ? 1 : VSIR_IMAGE_COORDINATES];

    if (resource->kind != VSIR_RESOURCE_TYPED_BUFFER)
        return;
    if (is_block(resource))
        access_block(job, id, &access);
    else if (window && access.op == VSIR_OP_IMAGE_SIZE)
        vsir_rewrite(job->program, id, VSIR_OP_EXTRACT, 1, WORDS(window));
    else if (window)
        *index = lower_index_in_window(job, access.operands[0], *index, 1);
}

const struct vsir_pass lower_typed_buffers = {.name = "typed-buffers",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_IMAGE_LOAD, VSIR_OP_IMAGE_STORE, VSIR_OP_IMAGE_ATOMIC, VSIR_OP_IMAGE_SIZE)};
