/* Products of cooperative matrices. Each operand is put together from the lane's eight elements, and the result taken
 * apart again, which costs nothing where a matrix is just those registers. */
#include "spirv/writer.h"

#define SIDE 16
#define SHARE 8

/* Newer than Debian 12's headers. */
#define CAPABILITY_FLOAT8 ((SpvCapability)4212)
#define CAPABILITY_FLOAT8_MATRIX ((SpvCapability)4213)
#define CAPABILITY_MATRIX ((SpvCapability)6022)
#define ENCODING_E4M3 4214
#define OP_TYPE_MATRIX ((SpvOp)4456)
#define OP_MATRIX_MULTIPLY_ADD ((SpvOp)4459)

enum matrix_use
{
    USE_LEFT,
    USE_RIGHT,
    USE_SUM,
};

/* The lane's elements, in one or two vectors. */
struct share
{
    uint32_t element_type;
    uint32_t vectors[2];
};

void spirv_declare_matrices(struct spirv_writer *w)
{
    struct spirv_module *m = &w->m;

    if (!w->program->has_op[VSIR_OP_MATRIX_PRODUCT])
        return;
    spirv_need_wave_capability(m, CAPABILITY_MATRIX);
    spirv_need_extension(m, TARGET_COOPERATIVE_MATRIX, "wave matrices");
    spirv_need_extension(m, TARGET_MEMORY_MODEL, "wave matrices");
    spirv_need_capability(m, SpvCapabilityVulkanMemoryModel);
}

static uint32_t matrix_type(struct spirv_module *m, uint32_t element_type, enum matrix_use use)
{
    const uint32_t operands[] = {
            element_type, spirv_u32(m, SpvScopeSubgroup), spirv_u32(m, SIDE), spirv_u32(m, SIDE), spirv_u32(m, use)};
    uint32_t *slot = hash_table_slot(m->arena, &m->interned, OP_TYPE_MATRIX, (uint64_t)use << 32 | element_type);

    if (!*slot)
        *slot = spirv_new_type(m, OP_TYPE_MATRIX, operands, ARRAY_SIZE(operands));
    return *slot;
}

static uint32_t assemble(struct spirv_module *m, const struct share *share, enum matrix_use use)
{
    const uint32_t type = matrix_type(m, share->element_type, use);
    uint32_t matrix = spirv_blank(m, SpvOpUndef, type);

    for (uint32_t i = 0; i < SHARE; ++i)
    {
        const uint32_t element =
                spirv_typed_op(m, SpvOpCompositeExtract, share->element_type, WORDS(share->vectors[i / 4], i % 4));

        matrix = spirv_typed_op(m, SpvOpCompositeInsert, type, WORDS(element, matrix, i));
    }
    return matrix;
}

static uint32_t factor_element_type(struct spirv_module *m, enum vsir_matrix_format format)
{
    if (format == VSIR_MATRIX_F16)
        return spirv_type(m, VSIR_F16);
    spirv_need_extension(m, TARGET_FLOAT8, "matrices of 8-bit floats");
    spirv_need_capability(m, CAPABILITY_FLOAT8);
    spirv_need_capability(m, CAPABILITY_FLOAT8_MATRIX);
    return spirv_shared_type(m, SpvOpTypeFloat, WORDS(8, ENCODING_E4M3));
}

static struct share unpack_factor(struct spirv_writer *w, enum vsir_matrix_format format, vsir_id factor)
{
    struct spirv_module *m = &w->m;
    const uint32_t words = spirv_value(w, factor);
    struct share share = {.element_type = factor_element_type(m, format)};
    const bool has_halves = format == VSIR_MATRIX_F16;
    const uint32_t type = has_halves ? spirv_type(m, VSIR_VECTOR(VSIR_F16, 4))
                                     : spirv_shared_type(m, SpvOpTypeVector, WORDS(share.element_type, 4));

    for (uint32_t i = 0; i < 2; ++i)
    {
        const uint32_t part = has_halves
                ? spirv_op(m, SpvOpVectorShuffle, VSIR_VECTOR(VSIR_U32, 2), WORDS(words, words, 2 * i, 2 * i + 1))
                : spirv_op(m, SpvOpCompositeExtract, VSIR_U32, WORDS(words, i));

        share.vectors[i] = spirv_typed_op(m, SpvOpBitcast, type, WORDS(part));
    }
    return share;
}

static uint32_t take_four(struct spirv_module *m, uint32_t matrix, uint32_t first)
{
    uint32_t parts[4];

    for (uint32_t i = 0; i < 4; ++i)
        parts[i] = spirv_op(m, SpvOpCompositeExtract, VSIR_F32, WORDS(matrix, first + i));
    return spirv_op(m, SpvOpCompositeConstruct, VSIR_VECTOR(VSIR_F32, 4), parts, 4);
}

uint32_t spirv_emit_matrix_product(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id *operands = instruction->operands;
    struct spirv_module *m = &w->m;
    struct share shares[3];
    uint32_t matrices[3], product;

    shares[USE_LEFT] = unpack_factor(w, instruction->literal, operands[0]);
    shares[USE_RIGHT] = unpack_factor(w, instruction->literal, operands[1]);
    shares[USE_SUM].element_type = spirv_type(m, VSIR_F32);
    shares[USE_SUM].vectors[0] = spirv_value(w, operands[2]);
    shares[USE_SUM].vectors[1] = spirv_value(w, operands[3]);
    for (uint32_t use = USE_LEFT; use <= USE_SUM; ++use)
        matrices[use] = assemble(m, &shares[use], use);
    product = spirv_typed_op(
            m, OP_MATRIX_MULTIPLY_ADD, matrix_type(m, shares[USE_SUM].element_type, USE_SUM), matrices, 3);
    *hash_table_slot(m->arena, &m->interned, OP_MATRIX_MULTIPLY_ADD, spirv_vsir_id(w, instruction)) = product;
    return take_four(m, product, 0);
}

uint32_t spirv_emit_matrix_rest(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return take_four(&w->m, hash_table_get(&w->m.interned, OP_MATRIX_MULTIPLY_ADD, instruction->operands[0]), 4);
}
