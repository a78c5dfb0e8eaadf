#include "lower/vendor.h"

#define LANES_OF_32 31u

bool vendor_is_declared(const struct vsir_program *program, bool (*is_magic)(const struct vsir_resource *))
{
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        if (is_magic(&program->resources.items[i]))
            return true;
    }
    return false;
}

void vendor_fail_malformed(const struct vsir_program *program, const char *vendor)
{
    fail_unsupported(program->context, TARGET_ERROR_INEXPRESSIBLE,
            "The shader uses the UAV of %s in a way that spells no known intrinsic.", vendor);
}

uint32_t vendor_constant(const struct vsir_program *program, vsir_id value, const char *vendor)
{
    if (!vsir_is_constant(program, value))
        vendor_fail_malformed(program, vendor);
    return (uint32_t)vsir_get(program, value)->bits;
}

vsir_id vendor_source(const struct vsir_program *program, vsir_id value)
{
    return vsir_get(program, value)->op == VSIR_OP_COPY ? vsir_get(program, value)->operands[0] : value;
}

void vendor_check_unused(
        const struct vsir_program *program, bool (*is_magic)(const struct vsir_resource *), const char *vendor)
{
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        for (uint32_t i = 0; i < instruction->operand_count; ++i)
        {
            const vsir_id operand = instruction->operands[i];

            if (vsir_get(program, operand)->op == VSIR_OP_HANDLE && is_magic(vsir_resource_of(program, operand)))
                vendor_fail_malformed(program, vendor);
        }
    }
}

vsir_id vendor_wave_op(struct vsir_job *job, enum vsir_opcode op, vsir_type type, uint32_t literal, vsir_id value)
{
    const vsir_id result = vsir_build(&job->cursor.b, op, type, literal, WORDS(value));

    if (job->program->stage == VSIR_STAGE_PIXEL)
        vsir_get(job->program, result)->flags |= VSIR_FLAG_NO_HELPERS;
    return result;
}

vsir_id vendor_ballot(struct vsir_job *job, vsir_id predicate)
{
    const vsir_id holds = vsir_build2(&job->cursor.b, VSIR_OP_INE, VSIR_BOOL, predicate, vsir_u32(job->program, 0));

    return vendor_wave_op(job, VSIR_OP_WAVE_BALLOT, U32X4, 0, holds);
}

vsir_id vendor_shuffle(struct vsir_job *job, vsir_id value, vsir_id lane)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id own = lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX);
    const vsir_id first = vsir_build_u32_op_constant(b, VSIR_OP_AND, own, ~LANES_OF_32);

    return vsir_build2(b, VSIR_OP_WAVE_SHUFFLE, VSIR_U32, value, vsir_build_u32_op(b, VSIR_OP_OR, first, lane));
}

static vsir_id join_words(struct vsir_builder *b, const vsir_id words[2])
{
    return vsir_build_bitcast(b, VSIR_U64, vsir_build_vector(b, words, 2));
}

static bool is_plain_texture(const struct vsir_resource *resource)
{
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[resource->kind];

    return vsir_resource_is_texture(resource) && !shape->multisampled && !shape->cube;
}

vsir_id vendor_atomic_64(struct vsir_job *job, const struct vendor_atomic *atomic, const char *vendor)
{
    const struct vsir_resource resource = *vsir_resource_of(job->program, atomic->handle);
    const bool is_raw = resource.kind == VSIR_RESOURCE_RAW_BUFFER;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id operands[5], old;
    uint32_t count = 0;

    if (!is_raw && (!is_plain_texture(&resource) || vsir_data_scalar(resource.data_type) == VSIR_F32))
        vendor_fail_malformed(job->program, vendor);
    operands[count++] = vsir_clone(&job->cursor, atomic->handle);
    if (is_raw)
        operands[count++] = 0;
    operands[count++] = vsir_build_vector(b, atomic->address, is_raw ? 1 : vsir_resource_coordinates(&resource));
    operands[count++] = join_words(b, atomic->value);
    if (atomic->op == VSIR_ATOMIC_COMPARE_EXCHANGE)
        operands[count++] = join_words(b, atomic->comparand);
    old = vsir_build(b, is_raw ? VSIR_OP_BUFFER_ATOMIC : VSIR_OP_IMAGE_ATOMIC, VSIR_U64, atomic->op, operands, count);
    return vsir_build_bitcast(b, U32X2, old);
}
