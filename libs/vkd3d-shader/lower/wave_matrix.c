/* What the lanes do to a matrix together: loads, stores, transposition and products.
 *
 * Lanes trade elements through groupshared memory. In a group of 32 threads that works at any wave size. */
#include "lower/wave_matrix.h"

#define EXCHANGE_WORDS (MATRIX_SIDE * MATRIX_SIDE)
#define WORDS_IN_LINE_OF_HALVES (MATRIX_SIDE / 2)
#define RIGHT_FACTOR_START (EXCHANGE_WORDS / 2)

/* Which elements a lane has. */
struct share
{
    vsir_id line, first;
};

/* Cooperative matrices bring Vulkan's memory model, which the back end has for group memory alone. */
static bool orders_uavs(const struct vsir_job *job)
{
    const struct vsir_program *program = job->program;

    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        if (program->resources.items[i].flags & VSIR_RESOURCE_COHERENT)
            return true;
    }
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        if (instruction->op == VSIR_OP_BARRIER
                && (instruction->literal & (VSIR_BARRIER_UAV_DEVICE | VSIR_BARRIER_UAV_GROUP)))
            return true;
    }
    return target_has_quirk(job->target, QUIRK_UAV_BARRIERS);
}

struct matrix_builder matrix_builder_for(struct vsir_job *job)
{
    const uint32_t *lanes = job->program->properties.wave_size;
    const bool has_32_lanes = lanes[0] == MATRIX_LANES && lanes[1] <= MATRIX_LANES;
    const bool is_offered = job->target && job->target->has_rdna4_matrices;

    return (struct matrix_builder){.job = job, .is_native = is_offered && has_32_lanes && !orders_uavs(job)};
}

static uint32_t count_threads(const struct vsir_program *program)
{
    const uint32_t *size = program->properties.group_size;

    return size[0] * size[1] * size[2];
}

static struct share find_share(const struct matrix_builder *m)
{
    struct vsir_builder *b = &m->job->cursor.b;
    const vsir_id lane = lower_load_sysval(m->job, m->is_native ? VSIR_SYSVAL_LANE_INDEX : VSIR_SYSVAL_GROUP_INDEX);
    const vsir_id line = vsir_build_u32_op_constant(b, VSIR_OP_AND, lane, MATRIX_SIDE - 1);
    const vsir_id half = vsir_build_u32_op_constant(b, VSIR_OP_AND, lane, MATRIX_SIDE);

    return (struct share){line, vsir_build_u32_op_constant(b, VSIR_OP_USHR, half, 1)};
}

static void wait_for_lanes(const struct matrix_builder *m)
{
    const bool is_whole_group = count_threads(m->job->program) <= MATRIX_LANES;
    const uint32_t flags = VSIR_BARRIER_SYNC | VSIR_BARRIER_GROUP_SHARED;

    vsir_build(&m->job->cursor.b, VSIR_OP_BARRIER, VSIR_VOID, flags | (is_whole_group ? 0 : VSIR_BARRIER_WAVE_ONLY),
            NULL, 0);
}

static vsir_id multiply_add(struct vsir_builder *b, vsir_id x, uint32_t factor, vsir_id addend)
{
    return vsir_build_u32_op(b, VSIR_OP_IADD, vsir_build_u32_op_constant(b, VSIR_OP_IMUL, x, factor), addend);
}

/* Waits for the last trade to end, and gives the start of this wave's part of the array. */
static vsir_id begin_exchange(struct matrix_builder *m)
{
    struct vsir_program *program = m->job->program;
    struct vsir_builder *b = &m->job->cursor.b;
    const uint32_t waves = max_u32((count_threads(program) + MATRIX_LANES - 1) / MATRIX_LANES, 1);
    vsir_id first_thread;

    if (!m->exchange)
        m->exchange = vsir_add_variable(program, VSIR_STORAGE_GROUP_SHARED, VSIR_U32, waves * EXCHANGE_WORDS) + 1;
    wait_for_lanes(m);
    if (waves == 1)
        return vsir_u32(program, 0);
    first_thread = lower_load_sysval(m->job, VSIR_SYSVAL_GROUP_INDEX);
    first_thread = vsir_build_u32_op_constant(b, VSIR_OP_AND, first_thread, ~(MATRIX_LANES - 1));
    return vsir_build_u32_op_constant(b, VSIR_OP_IMUL, first_thread, EXCHANGE_WORDS / MATRIX_LANES);
}

static void give(const struct matrix_builder *m, vsir_id start, uint32_t step, vsir_id word)
{
    struct vsir_builder *b = &m->job->cursor.b;
    const vsir_id index = vsir_build_u32_op_constant(b, VSIR_OP_IADD, start, step);

    vsir_build(b, VSIR_OP_STORE, VSIR_VOID, m->exchange - 1, WORDS(index, word));
}

static vsir_id take(const struct matrix_builder *m, vsir_id start, uint32_t step)
{
    struct vsir_builder *b = &m->job->cursor.b;
    const vsir_id index = vsir_build_u32_op_constant(b, VSIR_OP_IADD, start, step);

    return vsir_build(b, VSIR_OP_LOAD, VSIR_U32, m->exchange - 1, WORDS(index));
}

static struct matrix_elements transpose(struct matrix_builder *m, struct matrix_elements elements)
{
    struct vsir_builder *b = &m->job->cursor.b;
    const struct share share = find_share(m);
    const vsir_id start = begin_exchange(m);
    const vsir_id along =
            multiply_add(b, share.line, MATRIX_SIDE, vsir_build_u32_op(b, VSIR_OP_IADD, start, share.first));
    const vsir_id across =
            multiply_add(b, share.first, MATRIX_SIDE, vsir_build_u32_op(b, VSIR_OP_IADD, start, share.line));

    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
        give(m, along, i, elements.bits[i]);
    wait_for_lanes(m);
    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
        elements.bits[i] = take(m, across, i * MATRIX_SIDE);
    return elements;
}

/* Of element "minor" of the run "major" in memory. */
static vsir_id offset_of(
        struct vsir_builder *b, struct matrix_type type, struct matrix_place place, vsir_id major, vsir_id minor)
{
    const vsir_id run = vsir_build_u32_op(b, VSIR_OP_IMUL, major, place.stride);
    const vsir_id start = vsir_build_u32_op(b, VSIR_OP_IADD, place.offset, run);

    return multiply_add(b, minor, matrix_element_bits(type.format) / 8, start);
}

static void load_words(struct vsir_job *job, struct matrix_place place, vsir_id offset, uint32_t count, vsir_id *words)
{
    struct vsir_builder *b = &job->cursor.b;

    for (uint32_t i = 0; i < count; i += place.handle ? 4 : 1)
    {
        const vsir_id at = vsir_build_u32_op_constant(b, VSIR_OP_IADD, offset, i * 4);

        if (place.handle)
            vsir_build_buffer_load(
                    b, VSIR_U32, (const vsir_id[]){place.handle, 0, at}, (1u << min_u32(count, 4)) - 1, &words[i]);
        else
            words[i] = vsir_build(b, VSIR_OP_LOAD, VSIR_U32, place.variable,
                    WORDS(vsir_build_u32_op_constant(b, VSIR_OP_USHR, at, 2)));
    }
}

static void store_words(
        struct vsir_job *job, struct matrix_place place, vsir_id offset, uint32_t count, const vsir_id *words)
{
    struct vsir_builder *b = &job->cursor.b;

    for (uint32_t i = 0; i < count; i += place.handle ? 4 : 1)
    {
        const vsir_id at = vsir_build_u32_op_constant(b, VSIR_OP_IADD, offset, i * 4);
        vsir_id components[4] = {0};

        memcpy(components, &words[i], (place.handle ? min_u32(count, 4) : 1) * sizeof(*words));
        if (place.handle)
            vsir_build_buffer_store(b, (const vsir_id[]){place.handle, 0, at}, components);
        else
            vsir_build(b, VSIR_OP_STORE, VSIR_VOID, place.variable,
                    WORDS(vsir_build_u32_op_constant(b, VSIR_OP_USHR, at, 2), words[i]));
    }
}

static bool has_lines_in_runs(struct matrix_type type)
{
    return type.is_left_factor != type.is_column_major;
}

static uint32_t count_words(enum vsir_matrix_format format)
{
    return MATRIX_SHARE * matrix_element_bits(format) / 32;
}

static struct wave_matrix gather(
        struct vsir_job *job, struct matrix_type type, struct matrix_place place, struct share share)
{
    const uint32_t mask = UINT32_MAX >> (32 - matrix_element_bits(type.format));
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id first = offset_of(b, type, place, share.first, share.line);
    const vsir_id byte = vsir_build_u32_op_constant(b, VSIR_OP_AND, first, type.format == VSIR_MATRIX_F32 ? 0 : 3);
    const vsir_id shift = vsir_build_u32_op_constant(b, VSIR_OP_SHL, byte, 3);
    vsir_id offset = vsir_build_u32_op(b, VSIR_OP_ISUB, first, byte);
    struct matrix_elements elements;

    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
    {
        vsir_id word[4];

        load_words(job, place, offset, 1, word);
        word[0] = vsir_build_u32_op(b, VSIR_OP_USHR, word[0], shift);
        elements.bits[i] = vsir_build_u32_op_constant(b, VSIR_OP_AND, word[0], mask);
        offset = vsir_build_u32_op(b, VSIR_OP_IADD, offset, place.stride);
    }
    return matrix_pack(b, type.format, elements);
}

/* In group memory, the wave's own accesses before and after are in order with these two. */
struct wave_matrix matrix_load(struct matrix_builder *m, struct matrix_type type, struct matrix_place place)
{
    struct vsir_builder *b = &m->job->cursor.b;
    const struct share share = find_share(m);
    struct wave_matrix matrix;

    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
        matrix.words[i] = vsir_u32(b->program, 0);
    if (!place.handle)
        wait_for_lanes(m);
    if (has_lines_in_runs(type))
        load_words(m->job, place, offset_of(b, type, place, share.line, share.first), count_words(type.format),
                matrix.words);
    else
        matrix = gather(m->job, type, place, share);
    if (!place.handle)
        wait_for_lanes(m);
    return matrix;
}

void matrix_store(
        struct matrix_builder *m, struct matrix_type type, struct matrix_place place, struct wave_matrix matrix)
{
    struct vsir_builder *b = &m->job->cursor.b;
    const struct share share = find_share(m);

    /* Then no two lanes store to one word. */
    if (!has_lines_in_runs(type))
        matrix = matrix_pack(b, type.format, transpose(m, matrix_unpack(b, type.format, matrix)));
    if (!place.handle)
        wait_for_lanes(m);
    store_words(
            m->job, place, offset_of(b, type, place, share.line, share.first), count_words(type.format), matrix.words);
    if (!place.handle)
        wait_for_lanes(m);
}

struct wave_matrix matrix_convert(struct matrix_builder *m, struct matrix_type from, struct matrix_type to,
        struct wave_matrix matrix, bool saturates)
{
    struct vsir_builder *b = &m->job->cursor.b;
    struct matrix_elements elements;

    if (from.format == to.format && from.is_left_factor == to.is_left_factor)
        return matrix;
    elements = matrix_unpack(b, from.format, matrix);
    for (uint32_t i = 0; from.format != to.format && i < MATRIX_SHARE; ++i)
    {
        const vsir_id value = matrix_element_to_f32(b, from.format, elements.bits[i]);

        elements.bits[i] = matrix_element_from_f32(b, to.format, value, saturates);
    }
    if (from.is_left_factor != to.is_left_factor)
        elements = transpose(m, elements);
    return matrix_pack(b, to.format, elements);
}

static void add_product_natively(
        struct vsir_builder *b, enum vsir_matrix_format format, const struct wave_matrix factors[2], vsir_id *sums)
{
    const vsir_id left = vsir_build_vector(b, factors[0].words, count_words(format));
    const vsir_id right = vsir_build_vector(b, factors[1].words, count_words(format));
    const vsir_id low = vsir_build_vector(b, sums, 4);
    const vsir_id high = vsir_build_vector(b, sums + 4, 4);
    vsir_id results[2];

    results[0] = vsir_build(b, VSIR_OP_MATRIX_PRODUCT, F32X4, format, WORDS(left, right, low, high));
    results[1] = vsir_build1(b, VSIR_OP_MATRIX_REST, F32X4, results[0]);
    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
        sums[i] = vsir_build_extract(b, results[i / 4], i % 4);
}

/* A half holds any float of 8 bits. Each line of a factor is then 8 words, and the left factor's come first. */
static vsir_id exchange_factors(struct matrix_builder *m, const enum vsir_matrix_format formats[2],
        const struct wave_matrix factors[2], struct share share)
{
    struct vsir_builder *b = &m->job->cursor.b;
    const vsir_id start = begin_exchange(m);
    const vsir_id first_word = vsir_build_u32_op_constant(b, VSIR_OP_USHR, share.first, 1);
    const vsir_id own =
            multiply_add(b, share.line, WORDS_IN_LINE_OF_HALVES, vsir_build_u32_op(b, VSIR_OP_IADD, start, first_word));

    for (uint32_t i = 0; i < 2; ++i)
    {
        const struct matrix_type given = {.format = formats[i]}, of_halves = {.format = VSIR_MATRIX_F16};
        const struct wave_matrix halves = matrix_convert(m, given, of_halves, factors[i], false);

        for (uint32_t word = 0; word < count_words(VSIR_MATRIX_F16); ++word)
            give(m, own, i * RIGHT_FACTOR_START + word, halves.words[word]);
    }
    wait_for_lanes(m);
    return start;
}

/* A loop over the words of a line, since a network has hundreds of products. */
static void add_product(struct matrix_builder *m, const enum vsir_matrix_format formats[2],
        const struct wave_matrix factors[2], vsir_id *sums)
{
    struct vsir_program *program = m->job->program;
    struct vsir_builder *b = &m->job->cursor.b;
    const struct share share = find_share(m);
    const vsir_id start = exchange_factors(m, formats, factors, share);
    const uint32_t before = b->block;
    const struct vsir_repetition word = vsir_begin_repeat(&m->job->cursor, vsir_u32(program, 0));
    vsir_id phis[MATRIX_SHARE], at, rows, column, next;

    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
        phis[i] = vsir_build_phi(b, VSIR_F32, 2);
    at = vsir_build_u32_op(b, VSIR_OP_IADD, start, word.value);
    rows = multiply_add(b, share.first, WORDS_IN_LINE_OF_HALVES, at);
    column = take(m, multiply_add(b, share.line, WORDS_IN_LINE_OF_HALVES, at), RIGHT_FACTOR_START);
    column = vsir_build1(b, VSIR_OP_UNPACK_HALVES, F32X2, column);
    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
    {
        const vsir_id row = vsir_build1(b, VSIR_OP_UNPACK_HALVES, F32X2, take(m, rows, i * WORDS_IN_LINE_OF_HALVES));
        const vsir_id terms = vsir_build2(b, VSIR_OP_DOT, VSIR_F32, row, column);
        const vsir_id sum = vsir_build2(b, VSIR_OP_FADD, VSIR_F32, phis[i], terms);
        const struct vsir_instruction *phi = vsir_get(program, phis[i]);

        phi->operands[0] = sums[i];
        vsir_phi_blocks(phi)[0] = before;
        phi->operands[1] = sum;
        vsir_phi_blocks(phi)[1] = b->block;
        sums[i] = sum;
    }
    next = vsir_build_u32_op_constant(b, VSIR_OP_IADD, word.value, 1);
    vsir_end_repeat(&m->job->cursor, word,
            vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, next, vsir_u32(program, WORDS_IN_LINE_OF_HALVES)), next);
}

struct wave_matrix matrix_multiply(
        struct matrix_builder *m, const enum vsir_matrix_format formats[3], const struct wave_matrix matrices[3])
{
    struct vsir_builder *b = &m->job->cursor.b;
    struct matrix_elements elements = matrix_unpack(b, formats[2], matrices[2]);
    vsir_id sums[MATRIX_SHARE];

    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
        sums[i] = matrix_element_to_f32(b, formats[2], elements.bits[i]);
    /* These two are the products that vkd3d-proton asks of a device. */
    if (m->is_native && formats[0] == formats[1] && formats[0] != VSIR_MATRIX_E5M2)
        add_product_natively(b, formats[0], matrices, sums);
    else
        add_product(m, formats, matrices, sums);
    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
        elements.bits[i] = matrix_element_from_f32(b, formats[2], sums[i], false);
    return matrix_pack(b, formats[2], elements);
}
