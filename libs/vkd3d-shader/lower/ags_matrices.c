/* How AGS spells an operation on wave matrices. Its phases hand over a place in memory, or the operands two words at a
 * time; one then has the types and does the work; and the last take the result a word at a time. */
#include "lower/ags.h"
#include "lower/wave_matrix.h"

#define SATURATES 1u
/* One phase may become hundreds. */
#define MAX_INSTRUCTIONS (1u << 21)
#define GROUP_MEMORY_GRAIN 128u

enum role
{
    ROLE_NONE,
    ROLE_PLACE,
    ROLE_OPERAND,
    ROLE_WORK,
    ROLE_RESULT,
};

/* A lone operand is the first of these. */
enum operand
{
    OPERAND_ONLY,
    OPERAND_LEFT,
    OPERAND_RIGHT,
    OPERAND_SUM,
    OPERAND_COUNT,
};

/* By opcode and phase. */
static const uint8_t roles[AGS_MATRIX_COMBINE + 1][4] = {
        [AGS_MATRIX_MULTIPLY] = {ROLE_OPERAND, ROLE_WORK, ROLE_RESULT},
        [AGS_MATRIX_LOAD] = {ROLE_PLACE, ROLE_WORK, ROLE_RESULT},
        [AGS_MATRIX_STORE] = {ROLE_PLACE, ROLE_OPERAND, ROLE_WORK},
        [AGS_MATRIX_LOAD_SHARED] = {ROLE_PLACE, ROLE_WORK, ROLE_RESULT},
        [AGS_MATRIX_STORE_SHARED] = {ROLE_PLACE, ROLE_OPERAND, ROLE_WORK},
        [AGS_MATRIX_INSERT] = {ROLE_OPERAND, ROLE_WORK, ROLE_RESULT},
        [AGS_MATRIX_EXTRACT] = {ROLE_OPERAND, ROLE_WORK},
        [AGS_MATRIX_LENGTH] = {ROLE_WORK},
        [AGS_MATRIX_CONVERT] = {ROLE_OPERAND, ROLE_WORK, ROLE_RESULT},
        [AGS_MATRIX_FILL] = {ROLE_WORK, ROLE_RESULT},
        [AGS_MATRIX_COMBINE] = {ROLE_OPERAND, ROLE_WORK, ROLE_RESULT},
};

/* The operation that has begun, and what its phases have given. */
struct ags_matrices
{
    struct matrix_builder builder;
    uint32_t opcode, block;
    bool is_done;
    vsir_id offset, stride;
    struct wave_matrix operands[OPERAND_COUNT], result;
};

struct ags_matrices *ags_begin_matrices(struct vsir_job *job)
{
    struct ags_matrices *state = ARENA_NEW(job->program->arena, struct ags_matrices, 1);

    if (!vsir_stage_is(job->program, GROUP_STAGES))
        fail_unsupported(job->program->context, TARGET_ERROR_WRONG_STAGE, "A %s shader cannot use AGS's WaveMatrix.",
                vsir_stage_name(job->program->stage));
    state->builder = matrix_builder_for(job);
    return state;
}

static _Noreturn void refuse(const struct vsir_program *program, const char *what, uint32_t number)
{
    fail_unsupported(program->context, TARGET_ERROR_INEXPRESSIBLE,
            "AGS's WaveMatrix %s %#" PRIx32 " is not implemented.", what, number);
}

static enum vsir_matrix_format decode_format(const struct vsir_program *program, uint32_t format)
{
    switch (format)
    {
        case 0x4:
            return VSIR_MATRIX_F16;
        case 0x6:
            return VSIR_MATRIX_F32;
        case 0x9:
            return VSIR_MATRIX_E5M2;
        case 0xa:
            return VSIR_MATRIX_E4M3;
        default:
            refuse(program, "format", format);
    }
}

static struct matrix_type decode_type(const struct vsir_program *program, uint32_t code)
{
    const uint32_t format = code & 0xf, use = code >> 4 & 7, layout = code >> 7 & 1, shape = code >> 8;

    if (shape)
        refuse(program, "shape", shape);
    return (struct matrix_type){decode_format(program, format), .is_left_factor = !use, .is_column_major = layout};
}

static struct wave_matrix multiply(struct ags_matrices *state, uint32_t kind)
{
    /* Of the factors and the sum. The rest are of integers or bfloat16, or are sparse. */
    static const enum vsir_matrix_format formats[][3] = {
            [1] = {VSIR_MATRIX_F16, VSIR_MATRIX_F16, VSIR_MATRIX_F16},
            [3] = {VSIR_MATRIX_E5M2, VSIR_MATRIX_E5M2, VSIR_MATRIX_F32},
            [4] = {VSIR_MATRIX_E5M2, VSIR_MATRIX_E4M3, VSIR_MATRIX_F32},
            [5] = {VSIR_MATRIX_F16, VSIR_MATRIX_F16, VSIR_MATRIX_F32},
            [6] = {VSIR_MATRIX_E4M3, VSIR_MATRIX_E5M2, VSIR_MATRIX_F32},
            [7] = {VSIR_MATRIX_E4M3, VSIR_MATRIX_E4M3, VSIR_MATRIX_F32},
    };

    if (kind >= ARRAY_SIZE(formats) || formats[kind][0] == VSIR_MATRIX_F32)
        refuse(state->builder.job->program, "product", kind);
    return matrix_multiply(&state->builder, formats[kind], &state->operands[OPERAND_LEFT]);
}

static struct wave_matrix combine(struct ags_matrices *state, enum vsir_matrix_format format, vsir_id operation)
{
    /* From 1 on. */
    static const uint8_t ops[] = {VSIR_OP_FADD, VSIR_OP_FSUB, VSIR_OP_FMUL, VSIR_OP_FDIV, VSIR_OP_FMUL};
    struct vsir_job *job = state->builder.job;
    const uint32_t kind = vendor_constant(job->program, operation, AGS_VENDOR);

    if (kind - 1 >= ARRAY_SIZE(ops))
        refuse(job->program, "operation", kind);
    return matrix_combine(
            &job->cursor.b, format, ops[kind - 1], state->operands[OPERAND_LEFT], state->operands[OPERAND_RIGHT]);
}

/* Shaders declare less than their matrices take, and get away with it where group memory comes in whole grains. */
static void round_up_array(struct vsir_variable *array)
{
    array->length = (array->length + GROUP_MEMORY_GRAIN - 1) / GROUP_MEMORY_GRAIN * GROUP_MEMORY_GRAIN;
}

/* The shader names the memory by what it read there: with a load from a buffer, or an atomic on groupshared words.
 * In the latter, the offset and the stride count words. */
static struct matrix_place find_place(const struct ags_matrices *state, vsir_id read)
{
    struct vsir_job *job = state->builder.job;
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    struct matrix_place place = {.offset = state->offset, .stride = state->stride};
    struct vsir_instruction access;

    while (vsir_get(program, read)->op == VSIR_OP_BITCAST || vsir_get(program, read)->op == VSIR_OP_EXTRACT)
        read = vsir_get(program, read)->operands[0];
    access = *vsir_get(program, read);
    if (place.offset && access.op == VSIR_OP_BUFFER_LOAD)
    {
        const struct vsir_resource *buffer = vsir_resource_of(program, access.operands[0]);

        if (buffer->kind != VSIR_RESOURCE_RAW_BUFFER
                || (state->opcode == AGS_MATRIX_STORE && !vsir_resource_is_uav(buffer))
                || state->opcode > AGS_MATRIX_STORE)
            vendor_fail_malformed(program, AGS_VENDOR);
        place.handle = vsir_clone(&job->cursor, access.operands[0]);
        return place;
    }
    if (!place.offset || access.op != VSIR_OP_ATOMIC || access.type != VSIR_U32 || !vsir_operand(&access, 0))
        vendor_fail_malformed(program, AGS_VENDOR);
    place.variable = vsir_atomic_variable(access.literal);
    round_up_array(&program->variables.items[place.variable]);
    place.offset = vsir_build_u32_op(b, VSIR_OP_IADD, place.offset, access.operands[0]);
    place.offset = vsir_build_u32_op_constant(b, VSIR_OP_SHL, place.offset, 2);
    place.stride = vsir_build_u32_op_constant(b, VSIR_OP_SHL, place.stride, 2);
    vsir_replace(program, read, vsir_u32(program, 0));
    return place;
}

/* What a shader may index: the elements, except that bytes come four to a word. */
static enum vsir_matrix_format item_format(enum vsir_matrix_format format)
{
    return format == VSIR_MATRIX_F16 ? format : VSIR_MATRIX_F32;
}

static uint32_t count_items(enum vsir_matrix_format format)
{
    return matrix_element_bits(format) == 8 ? MATRIX_SHARE / 4 : MATRIX_SHARE;
}

static vsir_id choose_item(struct vsir_builder *b, vsir_id index, uint32_t item, vsir_id if_equal, vsir_id otherwise)
{
    if (vsir_is_constant(b->program, index))
        return vsir_get(b->program, index)->bits == item ? if_equal : otherwise;
    return vsir_build_select(
            b, vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, index, vsir_u32(b->program, item)), if_equal, otherwise);
}

static vsir_id extract(struct vsir_builder *b, enum vsir_matrix_format format, struct wave_matrix matrix, vsir_id index)
{
    const struct matrix_elements items = matrix_unpack(b, item_format(format), matrix);
    vsir_id result = vsir_u32(b->program, 0);

    for (uint32_t i = 0; i < count_items(format); ++i)
        result = choose_item(b, index, i, items.bits[i], result);
    return result;
}

static vsir_id low_bits(struct vsir_builder *b, enum vsir_matrix_format format, vsir_id word)
{
    return vsir_build_u32_op_constant(b, VSIR_OP_AND, word, UINT32_MAX >> (32 - matrix_element_bits(format)));
}

static struct wave_matrix insert(
        struct vsir_builder *b, enum vsir_matrix_format format, struct wave_matrix matrix, vsir_id index, vsir_id item)
{
    struct matrix_elements items = matrix_unpack(b, item_format(format), matrix);

    item = low_bits(b, item_format(format), item);
    for (uint32_t i = 0; i < count_items(format); ++i)
        items.bits[i] = choose_item(b, index, i, item, items.bits[i]);
    return matrix_pack(b, item_format(format), items);
}

static struct wave_matrix fill(struct vsir_builder *b, enum vsir_matrix_format format, vsir_id word)
{
    const vsir_id bits = low_bits(b, format, word);
    struct matrix_elements elements;

    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
        elements.bits[i] = bits;
    return matrix_pack(b, format, elements);
}

static struct wave_matrix convert(struct ags_matrices *state, struct matrix_type from, const vsir_id arguments[2])
{
    const struct vsir_program *program = state->builder.job->program;
    const struct matrix_type to = decode_type(program, vendor_constant(program, arguments[0], AGS_VENDOR));
    const bool saturates = vendor_constant(program, arguments[1], AGS_VENDOR) & SATURATES;

    return matrix_convert(&state->builder, from, to, state->operands[OPERAND_ONLY], saturates);
}

/* Gives the phase's result, or 0 if it has none. */
static vsir_id work_with_type(struct ags_matrices *state, struct matrix_type type, const vsir_id arguments[2])
{
    const struct wave_matrix operand = state->operands[OPERAND_ONLY];
    struct vsir_builder *b = &state->builder.job->cursor.b;

    switch (state->opcode)
    {
        case AGS_MATRIX_LENGTH:
            return vsir_u32(b->program, count_items(type.format));
        case AGS_MATRIX_EXTRACT:
            return extract(b, type.format, operand, arguments[0]);
        case AGS_MATRIX_INSERT:
            state->result = insert(b, type.format, operand, arguments[0], arguments[1]);
            break;
        case AGS_MATRIX_FILL:
            state->result = fill(b, type.format, arguments[0]);
            break;
        case AGS_MATRIX_CONVERT:
            state->result = convert(state, type, arguments);
            break;
        case AGS_MATRIX_COMBINE:
            state->result = combine(state, type.format, arguments[0]);
            break;
        case AGS_MATRIX_LOAD:
        case AGS_MATRIX_LOAD_SHARED:
            state->result = matrix_load(&state->builder, type, find_place(state, arguments[0]));
            break;
        default:
            matrix_store(&state->builder, type, find_place(state, arguments[0]), operand);
            break;
    }
    return 0;
}

static void begin_operation(struct ags_matrices *state, uint32_t opcode)
{
    struct vsir_job *job = state->builder.job;

    *state = (struct ags_matrices){.builder = state->builder, .opcode = opcode, .block = job->cursor.first_piece};
    for (uint32_t i = 0; i < OPERAND_COUNT * MATRIX_SHARE; ++i)
        state->operands[i / MATRIX_SHARE].words[i % MATRIX_SHARE] = vsir_u32(job->program, 0);
}

/* The data of these two has a channel, a register of four words, and an operand. */
static void note_operand(struct ags_matrices *state, const struct ags_phase *phase)
{
    const uint32_t pair = phase->data & 0xf, quad = phase->data >> 4 & 0xf, operand = phase->data >> 8;

    if (pair > 1 || quad > 1 || operand >= OPERAND_COUNT)
        vendor_fail_malformed(state->builder.job->program, AGS_VENDOR);
    memcpy(&state->operands[operand].words[quad * 4 + pair * 2], phase->arguments, sizeof(phase->arguments));
}

static vsir_id word_of_result(const struct ags_matrices *state, const struct ags_phase *phase)
{
    const uint32_t word = phase->data & 0xf, quad = phase->data >> 4 & 0xf;

    if (word > 3 || quad > 1 || !state->is_done)
        vendor_fail_malformed(state->builder.job->program, AGS_VENDOR);
    return state->result.words[quad * 4 + word];
}

vsir_id ags_add_matrix_phase(struct ags_matrices *state, const struct ags_phase *phase)
{
    struct vsir_job *job = state->builder.job;
    const enum role role = roles[phase->opcode][phase->number];
    vsir_id result = 0;

    if (job->program->instructions.count > MAX_INSTRUCTIONS)
        fail_unsupported(job->program->context, TARGET_ERROR_LIMIT,
                "With its wave matrices, the shader has more than %u instructions.", MAX_INSTRUCTIONS);
    if (role == ROLE_NONE)
        refuse(job->program, "intrinsic", phase->opcode);
    if (phase->opcode != state->opcode || job->cursor.first_piece != state->block
            || (state->is_done && role != ROLE_RESULT))
        begin_operation(state, phase->opcode);

    if (role == ROLE_RESULT)
        return word_of_result(state, phase);
    if (role == ROLE_PLACE)
    {
        state->offset = phase->arguments[0];
        state->stride = phase->arguments[1];
    }
    else if (role == ROLE_OPERAND)
    {
        note_operand(state, phase);
    }
    else if (phase->opcode == AGS_MATRIX_MULTIPLY)
    {
        state->result = multiply(state, phase->data);
    }
    else
    {
        result = work_with_type(state, decode_type(job->program, phase->data), phase->arguments);
    }
    state->is_done = role == ROLE_WORK;
    return result ? result : vsir_u32(job->program, 0);
}
