/* Cuts each access to a raw or structured buffer into the widest pieces that its binding allows: single texels, words
 * or vectors of a storage buffer, or a run of words at an address. Of a load, only what is used is read. */
#include "lower/buffer_access.h"

/* Four components of 64 bits. */
#define MAX_WORDS 8

/* How many words from "first" on one piece should have. It starts with a wanted word. A load may take others along. */
static uint32_t piece_length(const struct buffer_access *access, uint32_t wanted, uint32_t first, bool is_load)
{
    for (uint32_t count = 4; count > 1; --count)
    {
        const uint32_t all = (1u << count) - 1, present = wanted >> first & all;
        /* A storage buffer has no vectors of three, and the fourth word is there to be read. */
        const bool is_worthwhile = present == all || (is_load && access->form == BUFFER_BLOCK && present == 7);

        if (is_worthwhile && buffer_takes_words(access, first * 4, count))
            return count;
    }
    return 1;
}

/* "wanted" has a bit for each word. Only the first piece is sparse. */
static void load_words(struct buffer_access *access, uint32_t wanted, vsir_id words[MAX_WORDS], vsir_id *residency)
{
    for (uint32_t first = 0, count; wanted >> first; first += count)
    {
        vsir_id piece;

        count = 1;
        if (!(wanted >> first & 1))
            continue;
        count = piece_length(access, wanted, first, true);
        piece = buffer_load(access, first * 4, VSIR_VECTOR(VSIR_U32, count), residency);
        residency = NULL;
        for (uint32_t i = 0; i < count; ++i)
        {
            if (wanted >> (first + i) & 1)
                words[first + i] = vsir_build_extract(&access->job->cursor.b, piece, i);
        }
    }
}

static void load_halves(struct buffer_access *access, uint32_t wanted, vsir_id halves[4], vsir_id *residency)
{
    struct vsir_builder *b = &access->job->cursor.b;
    vsir_id word = 0;

    for (uint32_t i = 0; wanted >> i; ++i)
    {
        if (access->alignment < 4 || (access->bytes + i * 2) % 4 == 0)
            word = 0;
        if (!(wanted >> i & 1))
            continue;
        if (buffer_takes_halves(access))
        {
            halves[i] = buffer_load(access, i * 2, VSIR_U16, residency);
            continue;
        }
        if (!word)
            word = buffer_load(access, i * 2, VSIR_U32, residency);
        residency = NULL;
        halves[i] = vsir_build_u32_op(b, VSIR_OP_USHR, word, buffer_half_shift(access, i * 2));
        halves[i] = vsir_build1(b, VSIR_OP_UCONVERT, VSIR_U16, halves[i]);
    }
}

/* Gives each component in "wanted" as integers of its width. */
static void load_components(
        struct buffer_access *access, uint32_t bits, uint32_t wanted, vsir_id components[4], vsir_id *residency)
{
    vsir_id words[MAX_WORDS] = {0};
    uint32_t wanted_words = 0;

    if (bits == 16)
    {
        load_halves(access, wanted, components, residency);
        return;
    }
    for (uint32_t i = 0; i < 4; ++i)
        wanted_words |= bits == 32 ? wanted & 1u << i : (wanted >> i & 1) * 3 << i * 2;
    load_words(access, wanted_words, words, residency);
    for (size_t i = 0; wanted >> i; ++i)
    {
        if (wanted >> i & 1)
            components[i] = vsir_build_vector(&access->job->cursor.b, &words[i * (bits / 32)], bits / 32);
    }
}

static void become(struct vsir_program *program, vsir_id id, vsir_id bits)
{
    const bool has_type = vsir_type_of(program, id) == vsir_type_of(program, bits);

    vsir_rewrite(program, id, has_type ? VSIR_OP_COPY : VSIR_OP_BITCAST, 0, WORDS(bits));
    vsir_get(program, id)->flags = 0;
}

/* Gives the next instruction if it is an extract or the residency of the load, and otherwise 0. */
static vsir_id next_part(const struct vsir_program *program, vsir_id load, vsir_id after)
{
    const vsir_id id = vsir_get(program, after)->next;
    const struct vsir_instruction *part = vsir_get(program, id);

    return (part->op == VSIR_OP_EXTRACT || part->op == VSIR_OP_RESIDENCY) && part->operands[0] == load ? id : 0;
}

static void lower_load(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction load = *vsir_get(program, id);
    const bool is_scalar = vsir_type_components(load.type) == 1;
    struct buffer_access access = buffer_access_of(job, load.operands, load.literal);
    vsir_id components[4] = {0}, residency = 0;
    uint32_t wanted = 0;

    for (vsir_id part = next_part(program, id, id); part; part = next_part(program, id, part))
    {
        if (vsir_get(program, part)->op == VSIR_OP_EXTRACT)
            wanted |= 1u << vsir_get(program, part)->literal;
    }
    load_components(&access, vsir_type_bits(load.type), wanted ? wanted : 1, components,
            load.flags & VSIR_FLAG_SPARSE ? &residency : NULL);

    for (vsir_id part = next_part(program, id, id); part; part = next_part(program, id, part))
    {
        const struct vsir_instruction *use = vsir_get(program, part);

        become(program, part, use->op == VSIR_OP_EXTRACT ? components[use->literal] : residency);
    }
    if (is_scalar)
        become(program, id, components[0]);
    else
        vsir_remove(&job->cursor);
}

/* Lanes may store to either half of the word at once, so it is swapped in until that succeeds. If this half has
 * changed meanwhile, another lane's store to it came later, and wins. */
static void merge_half(struct buffer_access *access, uint32_t at, vsir_id half)
{
    struct vsir_builder *b = &access->job->cursor.b;
    struct vsir_program *program = b->program;
    const vsir_id shift = buffer_half_shift(access, at), zero = vsir_u32(program, 0);
    const vsir_id mask = vsir_build_u32_op(b, VSIR_OP_SHL, vsir_u32(program, UINT16_MAX), shift);
    const vsir_id others = vsir_build_u32_op_constant(b, VSIR_OP_XOR, mask, UINT32_MAX);
    const vsir_id bits = vsir_build_u32_op(b, VSIR_OP_SHL, vsir_build1(b, VSIR_OP_UCONVERT, VSIR_U32, half), shift);
    const vsir_id first = buffer_atomic(access, at, VSIR_ATOMIC_OR, zero, 0);
    const struct vsir_repetition loop = vsir_begin_repeat(&access->job->cursor, first);
    const vsir_id merged =
            vsir_build_u32_op(b, VSIR_OP_OR, vsir_build_u32_op(b, VSIR_OP_AND, loop.value, others), bits);
    const vsir_id found = buffer_atomic(access, at, VSIR_ATOMIC_COMPARE_EXCHANGE, merged, loop.value);
    const vsir_id changes = vsir_build_u32_op(b, VSIR_OP_XOR, found, loop.value);
    const vsir_id has_failed = vsir_build2(b, VSIR_OP_INE, VSIR_BOOL, changes, zero);
    const vsir_id is_ours =
            vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, vsir_build_u32_op(b, VSIR_OP_AND, changes, mask), zero);
    vsir_id again = vsir_build2(b, VSIR_OP_LOGICAL_AND, VSIR_BOOL, has_failed, is_ours);

    /* A helper lane's atomics give anything. */
    if (program->stage == VSIR_STAGE_PIXEL)
    {
        const vsir_id is_helper = vsir_build(b, VSIR_OP_IS_HELPER, VSIR_BOOL, 0, NULL, 0);

        again = vsir_build_select(b, is_helper, vsir_constant(program, VSIR_BOOL, false), again);
    }
    vsir_end_repeat(&access->job->cursor, loop, again, found);
}

static void store_halves(struct buffer_access *access, const vsir_id *values, uint32_t count)
{
    struct vsir_builder *b = &access->job->cursor.b;

    for (uint32_t i = 0; i < count; ++i)
    {
        const bool starts_word = access->alignment >= 4 && (access->bytes + i * 2) % 4 == 0;

        if (!values[i])
            continue;
        if (starts_word && i + 1 < count && values[i + 1])
        {
            buffer_store(access, i * 2, vsir_build_bitcast(b, VSIR_U32, vsir_build_vector(b, &values[i], 2)));
            ++i;
        }
        else if (buffer_takes_halves(access))
        {
            buffer_store(access, i * 2, vsir_build_bitcast(b, VSIR_U16, values[i]));
        }
        else
        {
            /* The loop reads the buffer, and uses atomics. */
            vsir_resource_of(b->program, access->handle)->flags |= VSIR_RESOURCE_ATOMIC;
            merge_half(access, i * 2, vsir_build_bitcast(b, VSIR_U16, values[i]));
        }
    }
}

static void store_words(struct buffer_access *access, const vsir_id *values, uint32_t count, uint32_t width)
{
    struct vsir_builder *b = &access->job->cursor.b;
    vsir_id words[MAX_WORDS] = {0};
    uint32_t wanted = 0;

    for (uint32_t i = 0; i < count; ++i)
    {
        const vsir_id bits = values[i] ? vsir_build_bitcast(b, VSIR_VECTOR(VSIR_U32, width), values[i]) : 0;

        for (uint32_t word = i * width; bits && word < (i + 1) * width; ++word)
        {
            words[word] = vsir_build_extract(b, bits, word % width);
            wanted |= 1u << word;
        }
    }
    for (uint32_t first = 0, length; wanted >> first; first += length)
    {
        length = words[first] ? piece_length(access, wanted, first, false) : 1;
        if (words[first])
            buffer_store(access, first * 4, vsir_build_vector(b, &words[first], length));
    }
}

static void lower_store(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction store = *vsir_get(job->program, id);
    const uint32_t bits = vsir_type_bits(vsir_type_of(job->program, store.operands[store.operand_count - 1]));
    struct buffer_access access = buffer_access_of(job, store.operands, store.literal);

    if (bits == 16)
        store_halves(&access, store.operands + 3, store.operand_count - 3);
    else
        store_words(&access, store.operands + 3, store.operand_count - 3, bits / 32);
    vsir_remove(&job->cursor);
}

static vsir_id is_not_null(struct vsir_builder *b, vsir_id address)
{
    const vsir_id low = vsir_build_extract(b, address, 0);
    const vsir_id bits = vsir_build_u32_op(b, VSIR_OP_OR, low, vsir_build_extract(b, address, 1));

    return vsir_build2(b, VSIR_OP_INE, VSIR_BOOL, bits, vsir_u32(b->program, 0));
}

static void lower_atomic(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction atomic = *vsir_get(program, id);
    const struct binding *binding = lower_record(job, vsir_resource_of(program, atomic.operands[0])->record);
    struct buffer_access access = buffer_access_of(job, atomic.operands, 4);
    const bool may_be_null = binding->place == BINDING_ADDRESS_TABLE;
    struct vsir_selection selection = {0};
    vsir_id old;

    if (may_be_null)
        selection = vsir_begin_if(
                &job->cursor, is_not_null(&job->cursor.b, vsir_get(program, atomic.operands[0])->operands[0]));
    old = buffer_atomic(&access, 0, atomic.literal, atomic.operands[3], vsir_operand(&atomic, 4));
    if (may_be_null)
        old = vsir_end_if(&job->cursor, selection, old, vsir_constant(program, atomic.type, 0));
    vsir_replace(program, id, old);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    switch (vsir_get(job->program, id)->op)
    {
        case VSIR_OP_BUFFER_LOAD:
            lower_load(job, id);
            break;
        case VSIR_OP_BUFFER_STORE:
            lower_store(job, id);
            break;
        case VSIR_OP_BUFFER_ATOMIC:
            lower_atomic(job, id);
            break;
        default:
            vsir_replace(job->program, id, buffer_size_in_bytes(job, vsir_get(job->program, id)->operands[0]));
            break;
    }
}

const struct vsir_pass lower_raw_buffers = {.name = "raw-buffers",
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_BUFFER_LOAD, VSIR_OP_BUFFER_STORE, VSIR_OP_BUFFER_ATOMIC, VSIR_OP_BUFFER_SIZE)};
