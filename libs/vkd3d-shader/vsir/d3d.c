#include "vsir/d3d.h"

#include <float.h>

#define LARGEST_HALF 65504.0f

/* An upper bound on an unsigned value, from its own instruction alone. */
static uint64_t known_maximum(const struct vsir_program *program, vsir_id value)
{
    const struct vsir_instruction *instruction = vsir_get(program, value);

    if (instruction->op == VSIR_OP_CONSTANT)
        return instruction->bits;
    if (instruction->op == VSIR_OP_AND || instruction->op == VSIR_OP_UMIN)
    {
        for (uint32_t i = 0; i < 2; ++i)
        {
            if (vsir_is_constant(program, instruction->operands[i]))
                return vsir_get(program, instruction->operands[i])->bits;
        }
    }
    return UINT64_MAX;
}

static bool is_known_non_zero(const struct vsir_program *program, vsir_id value)
{
    const struct vsir_instruction *instruction = vsir_get(program, value);

    if (instruction->op == VSIR_OP_OR || instruction->op == VSIR_OP_UMAX || instruction->op == VSIR_OP_SMAX)
    {
        const vsir_id *operands = instruction->operands;
        const struct vsir_instruction *bound = vsir_get(program, operands[vsir_is_constant(program, operands[1])]);

        return bound->op == VSIR_OP_CONSTANT && bound->bits && bound->bits <= INT16_MAX;
    }
    if (instruction->op == VSIR_OP_LOAD_SYSVAL)
        return instruction->literal == VSIR_SYSVAL_LANE_COUNT;
    return instruction->op == VSIR_OP_CONSTANT && instruction->bits;
}

static vsir_id keep_low_bits(struct vsir_builder *b, vsir_id value, uint32_t mask)
{
    const vsir_type type = vsir_type_of(b->program, value);

    if (known_maximum(b->program, value) <= mask)
        return value;
    if (vsir_is_constant(b->program, value))
        return vsir_constant(b->program, type, vsir_get(b->program, value)->bits & mask);
    return vsir_build2(b, VSIR_OP_AND, type, value, vsir_constant(b->program, type, mask));
}

vsir_id vsir_d3d_shift(struct vsir_builder *b, enum vsir_opcode op, vsir_id value, vsir_id count)
{
    const vsir_type type = vsir_type_of(b->program, value);

    return vsir_build2(b, op, type, value, keep_low_bits(b, count, vsir_type_bits(type) - 1));
}

static vsir_id divide_signed(struct vsir_builder *b, vsir_id dividend, vsir_id divisor)
{
    const vsir_type type = vsir_type_of(b->program, dividend);
    const vsir_id is_zero = vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, divisor, vsir_constant(b->program, type, 0));
    const vsir_id safe = vsir_build_select(b, is_zero, vsir_constant(b->program, type, 1), divisor);
    const vsir_id quotient = vsir_build2(b, VSIR_OP_SDIV, type, dividend, safe);

    return vsir_build_select(b, is_zero, vsir_constant(b->program, type, UINT64_MAX), quotient);
}

/* With no condition to keep, this is shorter in the scalar unit of AMD's chips, which has one flag. */
static vsir_id divide_unsigned(struct vsir_builder *b, enum vsir_opcode op, vsir_id dividend, vsir_id divisor)
{
    const vsir_type type = vsir_type_of(b->program, dividend);
    const vsir_id safe = vsir_build2(b, VSIR_OP_UMAX, type, divisor, vsir_constant(b->program, type, 1));
    const vsir_id ones_if_zero = vsir_build2(b, VSIR_OP_ISUB, type, divisor, safe);

    return vsir_build2(b, VSIR_OP_OR, type, vsir_build2(b, op, type, dividend, safe), ones_if_zero);
}

/* Dividing by zero is undefined behaviour in SPIR-V, not just an undefined value, so it must not happen. */
vsir_id vsir_d3d_divide(struct vsir_builder *b, enum vsir_opcode op, vsir_id dividend, vsir_id divisor)
{
    if (is_known_non_zero(b->program, divisor))
        return vsir_build2(b, op, vsir_type_of(b->program, dividend), dividend, divisor);
    return op == VSIR_OP_SDIV ? divide_signed(b, dividend, divisor) : divide_unsigned(b, op, dividend, divisor);
}

/* Vulkan leaves OpSRem undefined for negative operands. */
vsir_id vsir_d3d_signed_remainder(struct vsir_builder *b, vsir_id dividend, vsir_id divisor)
{
    const vsir_type type = vsir_type_of(b->program, dividend);
    const vsir_id quotient = vsir_d3d_divide(b, VSIR_OP_SDIV, dividend, divisor);
    const vsir_id product = vsir_build2(b, VSIR_OP_IMUL, type, quotient, divisor);
    const vsir_id remainder = vsir_build2(b, VSIR_OP_ISUB, type, dividend, product);
    vsir_id is_zero;

    if (vsir_get(b->program, quotient)->op != VSIR_OP_SELECT)
        return remainder;
    is_zero = vsir_get(b->program, quotient)->operands[0];
    return vsir_build_select(b, is_zero, quotient, remainder);
}

vsir_id vsir_d3d_float_to_integer(struct vsir_builder *b, vsir_type type, bool is_signed, vsir_id value)
{
    return vsir_build1(b, is_signed ? VSIR_OP_FTOS_SAT : VSIR_OP_FTOU_SAT, type, value);
}

vsir_id vsir_d3d_saturate(struct vsir_builder *b, vsir_id value)
{
    const vsir_type type = vsir_type_of(b->program, value);
    const vsir_id zero = vsir_constant(b->program, type, 0), one = vsir_float_constant(b->program, type, 1.0);

    return vsir_build(b, VSIR_OP_FCLAMP, type, 0, WORDS(value, zero, one));
}

static vsir_id field_width(struct vsir_builder *b, vsir_id width, vsir_id offset)
{
    vsir_id room;

    width = keep_low_bits(b, width, 31);
    if (known_maximum(b->program, width) + known_maximum(b->program, offset) <= 32)
        return width;
    room = vsir_build_u32_op(b, VSIR_OP_ISUB, vsir_u32(b->program, 32), offset);
    return vsir_build2(b, VSIR_OP_UMIN, VSIR_U32, width, room);
}

vsir_id vsir_d3d_bit_field_extract(
        struct vsir_builder *b, enum vsir_opcode op, vsir_id width, vsir_id offset, vsir_id value)
{
    offset = keep_low_bits(b, offset, 31);
    width = field_width(b, width, offset);
    return vsir_build(b, op, VSIR_U32, 0, WORDS(value, offset, width));
}

vsir_id vsir_d3d_bit_field_insert(struct vsir_builder *b, vsir_id width, vsir_id offset, vsir_id field, vsir_id base)
{
    offset = keep_low_bits(b, offset, 31);
    width = field_width(b, width, offset);
    return vsir_build(b, VSIR_OP_BFI, VSIR_U32, 0, WORDS(base, field, offset, width));
}

vsir_id vsir_d3d_signed_bits(struct vsir_builder *b, vsir_id value, uint32_t count)
{
    struct vsir_program *program = b->program;
    const uint32_t sign = 1u << (count - 1);

    if (!vsir_is_constant(program, value))
        return vsir_build(b, VSIR_OP_SBFE, VSIR_U32, 0, WORDS(value, vsir_u32(program, 0), vsir_u32(program, count)));
    return vsir_u32(program, (((uint32_t)vsir_get(program, value)->bits & (2 * sign - 1)) ^ sign) - sign);
}

/* This stands in for FindSMsb, which Mesa miscomputes for a negative power of two that was a float. */
static vsir_id bits_unlike_sign(struct vsir_builder *b, vsir_id value)
{
    const vsir_type type = vsir_type_of(b->program, value);
    const vsir_id sign = vsir_build2(b, VSIR_OP_SSHR, type, value, vsir_u32(b->program, vsir_type_bits(type) - 1));

    return vsir_build2(b, VSIR_OP_XOR, type, value, sign);
}

static vsir_id highest_bit_of_u64(struct vsir_builder *b, vsir_id value)
{
    const vsir_id halves = vsir_build_bitcast(b, VSIR_VECTOR(VSIR_U32, 2), value);
    const vsir_id low = vsir_build1(b, VSIR_OP_FIND_UMSB, VSIR_U32, vsir_build_extract(b, halves, 0));
    const vsir_id high = vsir_build1(b, VSIR_OP_FIND_UMSB, VSIR_U32, vsir_build_extract(b, halves, 1));

    return vsir_build2(b, VSIR_OP_SMAX, VSIR_U32, low, vsir_build_u32_op_constant(b, VSIR_OP_OR, high, 32));
}

vsir_id vsir_d3d_first_bit_high(struct vsir_builder *b, bool is_signed, vsir_id value)
{
    const vsir_type type = vsir_type_of(b->program, value);
    vsir_id bit, none, from_top;

    if (type == VSIR_U16)
        value = vsir_build1(b, is_signed ? VSIR_OP_SCONVERT : VSIR_OP_UCONVERT, VSIR_U32, value);
    if (is_signed)
        value = bits_unlike_sign(b, value);
    bit = type == VSIR_U64 ? highest_bit_of_u64(b, value) : vsir_build1(b, VSIR_OP_FIND_UMSB, VSIR_U32, value);

    /* Mesa knows this form, which is one instruction on most chips. */
    none = vsir_u32(b->program, UINT32_MAX);
    from_top = vsir_build2(b, VSIR_OP_ISUB, VSIR_U32, vsir_u32(b->program, vsir_type_bits(type) - 1), bit);
    return vsir_build_select(b, vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, bit, none), none, from_top);
}

vsir_id vsir_d3d_f16_to_f32(struct vsir_builder *b, vsir_id value)
{
    const struct vsir_instruction *source = vsir_get(b->program, value);
    uint32_t half = 0;

    if ((source->op == VSIR_OP_USHR || source->op == VSIR_OP_AND) && vsir_is_constant(b->program, source->operands[1])
            && vsir_get(b->program, source->operands[1])->bits == (source->op == VSIR_OP_USHR ? 16 : 0xffff))
    {
        half = source->op == VSIR_OP_USHR;
        value = source->operands[0];
    }
    return vsir_build_extract(b, vsir_build1(b, VSIR_OP_UNPACK_HALVES, VSIR_VECTOR(VSIR_F32, 2), value), half);
}

/* The word that vsir_d3d_f16_to_f32() took a float from, or 0. */
static vsir_id unpacked_word(const struct vsir_program *program, vsir_id value)
{
    const struct vsir_instruction *extract = vsir_get(program, value);

    if (extract->op != VSIR_OP_EXTRACT || vsir_get(program, extract->operands[0])->op != VSIR_OP_UNPACK_HALVES)
        return 0;
    return vsir_get(program, extract->operands[0])->operands[0];
}

vsir_id vsir_d3d_narrow_to_half(struct vsir_builder *b, vsir_id value)
{
    const vsir_id word = unpacked_word(b->program, value);
    const uint32_t half = vsir_get(b->program, value)->literal;

    if (!word)
        return vsir_build1(b, VSIR_OP_FCONVERT, VSIR_F16, value);
    return vsir_build_extract(b, vsir_build_bitcast(b, VSIR_VECTOR(VSIR_F16, 2), word), half);
}

/* A float that was a half needs no rounding. */
vsir_id vsir_d3d_f32_to_f16(struct vsir_builder *b, vsir_id value)
{
    const struct vsir_instruction source = *vsir_get(b->program, value);
    const vsir_id word = unpacked_word(b->program, value);

    if (word && source.literal)
        return vsir_build_u32_op_constant(b, VSIR_OP_USHR, word, 16);
    if (word)
        return vsir_build_u32_op_constant(b, VSIR_OP_AND, word, UINT16_MAX);
    if (source.op == VSIR_OP_FCONVERT && vsir_type_of(b->program, source.operands[0]) == VSIR_F16)
        value = source.operands[0];
    return vsir_build1(b, VSIR_OP_TRUNCATE_HALVES, VSIR_U32, value);
}

static vsir_id build_precise(struct vsir_builder *b, enum vsir_opcode op, vsir_id x, vsir_id y)
{
    const vsir_id id = vsir_build2(b, op, VSIR_F32, x, y);

    vsir_get(b->program, id)->flags = VSIR_FLAG_PRECISE;
    return id;
}

/* Vulkan's conversions may round towards zero, and on AMD they do. So the magnitude is added to a power of two whose
 * last place is the half's, which is then taken away again. */
vsir_id vsir_d3d_round_to_half(struct vsir_builder *b, vsir_id value)
{
    const uint32_t sign = 0x80000000u, infinity = 0x7f800000u, extra_places = FLT_MANT_DIG - 11;
    struct vsir_program *program = b->program;
    const vsir_id bits = vsir_build_bitcast(b, VSIR_U32, value);
    vsir_id power = vsir_build_u32_op_constant(b, VSIR_OP_AND, bits, infinity), rounded, overflows;

    power = vsir_build2(b, VSIR_OP_UMAX, VSIR_U32, power, vsir_u32(program, float_bits(0x1p-14f)));
    power = vsir_build2(b, VSIR_OP_UMIN, VSIR_U32, power, vsir_u32(program, float_bits(0x1p16f)));
    power = vsir_build_u32_op_constant(b, VSIR_OP_IADD, power, extra_places << (FLT_MANT_DIG - 1));
    power = vsir_build_bitcast(b, VSIR_F32, power);

    rounded = build_precise(b, VSIR_OP_FADD, vsir_build1(b, VSIR_OP_FABS, VSIR_F32, value), power);
    rounded = build_precise(b, VSIR_OP_FSUB, rounded, power);
    overflows = vsir_build2(b, VSIR_OP_FOLT, VSIR_BOOL, vsir_float_constant(program, VSIR_F32, LARGEST_HALF), rounded);
    rounded = vsir_build_bitcast(b, VSIR_U32, rounded);
    rounded = vsir_build_select(b, overflows, vsir_u32(program, infinity), rounded);
    rounded = vsir_build_u32_op(b, VSIR_OP_OR, rounded, vsir_build_u32_op_constant(b, VSIR_OP_AND, bits, sign));
    return vsir_build_bitcast(b, VSIR_F32, rounded);
}

vsir_id vsir_d3d_msad(struct vsir_builder *b, vsir_id reference, vsir_id source, vsir_id accumulator)
{
    const vsir_id zero = vsir_u32(b->program, 0), eight = vsir_u32(b->program, 8);

    for (uint32_t i = 0; i < 4; ++i)
    {
        const vsir_id offset = vsir_u32(b->program, i * 8);
        const vsir_id x = vsir_build(b, VSIR_OP_UBFE, VSIR_U32, 0, WORDS(reference, offset, eight));
        const vsir_id y = vsir_build(b, VSIR_OP_UBFE, VSIR_U32, 0, WORDS(source, offset, eight));
        const vsir_id larger = vsir_build2(b, VSIR_OP_UMAX, VSIR_U32, x, y);
        const vsir_id smaller = vsir_build2(b, VSIR_OP_UMIN, VSIR_U32, x, y);
        const vsir_id difference = vsir_build2(b, VSIR_OP_ISUB, VSIR_U32, larger, smaller);
        const vsir_id masked = vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, x, zero);

        accumulator = vsir_build_u32_op(b, VSIR_OP_IADD, accumulator, vsir_build_select(b, masked, zero, difference));
    }
    return accumulator;
}

static vsir_id sixteenths(struct vsir_builder *b, vsir_id bits, vsir_id offset)
{
    const vsir_id count = vsir_build(b, VSIR_OP_SBFE, VSIR_U32, 0, WORDS(bits, offset, vsir_u32(b->program, 4)));
    const vsir_id as_float = vsir_build1(b, VSIR_OP_STOF, VSIR_F32, count);

    return vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, as_float, vsir_float_constant(b->program, VSIR_F32, 1.0 / 16));
}

vsir_id vsir_d3d_snapped_offset(struct vsir_builder *b, vsir_id x, vsir_id y)
{
    x = sixteenths(b, x, vsir_u32(b->program, 0));
    y = sixteenths(b, y, vsir_u32(b->program, 0));
    return vsir_build_vector(b, WORDS(x, y));
}

vsir_id vsir_d3d_sample_position(struct vsir_builder *b, vsir_id sample_count, vsir_id index)
{
    /* By axis, in sixteenths. Sample i of a pattern of n is entry n + i; entry 0 serves bad indices. */
    static const int8_t positions[2][32] = {
            {0, 0, 4, -4, -2, 6, -6, 2, 1, -1, 5, -3, -5, -7, 3, 7, 1, -1, -3, 4, -5, 2, 5, 3, -2, 0, -4, -6, -8, 7, 6,
                    -7},
            {0, 0, 4, -4, -6, -2, 2, 6, -3, 3, 1, -5, 5, -1, 7, -7, 1, -3, 2, -1, -2, 5, 3, -5, 6, -7, -6, 4, 0, -4, 7,
                    -8},
    };
    struct vsir_program *program = b->program;
    const vsir_id in_pattern = vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, index, sample_count);
    const vsir_id has_pattern = vsir_build2(b, VSIR_OP_ULE, VSIR_BOOL, sample_count, vsir_u32(program, 16));
    const vsir_id valid = vsir_build2(b, VSIR_OP_LOGICAL_AND, VSIR_BOOL, in_pattern, has_pattern);
    const vsir_id sum = vsir_build_u32_op(b, VSIR_OP_IADD, sample_count, index);
    const vsir_id entry = vsir_build_select(b, valid, sum, vsir_u32(program, 0));
    vsir_id position[2];

    for (uint32_t axis = 0; axis < 2; ++axis)
    {
        const uint32_t table = vsir_add_variable(program, VSIR_STORAGE_PRIVATE, VSIR_F32, 32);
        vsir_id *values = ARENA_NEW_UNCLEARED(program->arena, vsir_id, 32);

        for (uint32_t i = 0; i < 32; ++i)
            values[i] = vsir_float_constant(program, VSIR_F32, positions[axis][i] / 16.0);
        program->variables.items[table].initialiser = values;
        position[axis] = vsir_build(b, VSIR_OP_LOAD, VSIR_F32, table, WORDS(entry));
    }
    return vsir_build_vector(b, position, 2);
}

void vsir_d3d_image_size(struct vsir_builder *b, vsir_id handle, vsir_id level, vsir_id sizes[4])
{
    const struct vsir_resource *resource = vsir_resource_of(b->program, handle);
    const uint32_t count = vsir_resource_size_components(resource);
    const vsir_id zero = vsir_u32(b->program, 0);
    vsir_id size, exists = 0;

    if (vsir_resource_has_levels(resource))
    {
        sizes[3] = vsir_build1(b, VSIR_OP_IMAGE_LEVELS, VSIR_U32, handle);
        if (level != zero)
            exists = vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, level, sizes[3]);
        size = vsir_build2(b, VSIR_OP_IMAGE_SIZE, VSIR_VECTOR(VSIR_U32, count), handle, level);
    }
    else
    {
        sizes[3] = vsir_resource_shapes[resource->kind].multisampled
                ? vsir_build1(b, VSIR_OP_IMAGE_SAMPLES, VSIR_U32, handle)
                : vsir_u32(b->program, 1);
        size = vsir_build1(b, VSIR_OP_IMAGE_SIZE, VSIR_VECTOR(VSIR_U32, count), handle);
    }

    for (uint32_t i = 0; i < 3; ++i)
    {
        sizes[i] = i < count ? vsir_build_extract(b, size, i) : zero;
        if (exists && i < count)
            sizes[i] = vsir_build_select(b, exists, sizes[i], zero);
    }
}

vsir_id vsir_d3d_wave_identity(struct vsir_program *program, enum vsir_wave_op op, vsir_type type)
{
    const uint64_t sign = 1ull << (vsir_type_bits(type) - 1);
    const uint64_t infinity = type == VSIR_F16 ? 0x7c00 : type == VSIR_F32 ? 0x7f800000 : 0x7ffull << 52;
    const bool is_float = vsir_type_is_float(type);

    switch (op)
    {
        case VSIR_WAVE_MUL:
            return is_float ? vsir_float_constant(program, type, 1.0) : vsir_constant(program, type, 1);
        case VSIR_WAVE_SMIN:
            return vsir_constant(program, type, is_float ? infinity : sign - 1);
        case VSIR_WAVE_SMAX:
            return vsir_constant(program, type, is_float ? infinity | sign : sign);
        case VSIR_WAVE_UMIN:
        case VSIR_WAVE_AND:
            return vsir_constant(program, type, UINT64_MAX);
        default:
            return vsir_constant(program, type, 0);
    }
}
