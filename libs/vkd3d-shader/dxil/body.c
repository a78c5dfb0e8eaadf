#include "dxil/body.h"
#include "dxil/short_records.h"

#define CALL_HAS_EXPLICIT_TYPE (1u << 15)
#define USUAL_LEAST_BLOCK_BITS 32
#define ROOM_FOR_INSTRUCTION ((size_t)DXIL_HEADER_WORDS + BITSTREAM_MAX_FIELDS)

enum shape
{
    UNKNOWN,
    IGNORED,
    BLOCK_COUNT,
    STATEMENT,
    VALUE,
    ATOMIC,
    CALL,
    TERMINATOR,
};

/* A translator may read this many operands without a check. */
static const struct
{
    uint8_t shape, least_operands;
} codes[BITSTREAM_SHORT_CODE_LIMIT] = {
        [DXIL_DECLARE_BLOCKS] = {BLOCK_COUNT, 1},
        [DXIL_DEBUG_LOCATION] = {IGNORED, 0},
        [DXIL_DEBUG_LOCATION_AGAIN] = {IGNORED, 0},
        [DXIL_BINARY] = {VALUE, 3},
        [DXIL_CAST] = {VALUE, 3},
        [DXIL_EXTRACT_ELEMENT] = {VALUE, 2},
        [DXIL_INSERT_ELEMENT] = {VALUE, 3},
        [DXIL_SHUFFLE] = {VALUE, 3},
        [DXIL_PHI] = {VALUE, 3},
        [DXIL_ALLOCA] = {VALUE, 4},
        [DXIL_LOAD] = {VALUE, 4},
        [DXIL_ATOMIC_LOAD] = {VALUE, 4},
        [DXIL_EXTRACT_VALUE] = {VALUE, 2},
        [DXIL_INSERT_VALUE] = {VALUE, 3},
        [DXIL_COMPARE] = {VALUE, 3},
        [DXIL_SELECT] = {VALUE, 3},
        [DXIL_ATOMIC] = {ATOMIC, 6},
        [DXIL_COMPARE_EXCHANGE] = {ATOMIC, 3},
        [DXIL_GEP] = {VALUE, 3},
        [DXIL_CALL] = {CALL, 4},
        [DXIL_STORE] = {STATEMENT, 2},
        [DXIL_ATOMIC_STORE] = {STATEMENT, 2},
        [DXIL_RETURN] = {TERMINATOR, 0},
        [DXIL_BRANCH] = {TERMINATOR, 1},
        [DXIL_SWITCH] = {TERMINATOR, 3},
        [DXIL_UNREACHABLE] = {TERMINATOR, 0},
};

struct decoder
{
    struct dxil_module *module;
    struct dxil_body *body;
    struct bitstream_block bitcode;
    /* Of the block that has not ended yet. */
    uint32_t block_start, block_first_value;
    /* The instructions so far are these and the values from "first_result" on. */
    uint32_t resultless_count, first_result;
};

static uint32_t instruction_count(const struct decoder *d)
{
    return d->resultless_count + d->body->value_count - d->first_result;
}

/* Results are numbered after the function's parameters and constants. */
static void start_results(struct decoder *d)
{
    d->first_result = d->module->values.count + d->body->locals.count;
    d->body->value_count = d->block_first_value = d->first_result;
}

static _Noreturn void fail_call(const struct dxil_module *module)
{
    dxil_fail(module, DXIL_ERROR_RECORD, "A call does not state its function's type.");
}

static ALWAYS_INLINE bool call_has_result(const struct dxil_module *module, uint32_t type_index)
{
    const struct dxil_type *type = dxil_type_at(module, type_index);

    if (UNLIKELY(type->kind != DXIL_TYPE_FUNCTION))
        fail_call(module);
    return type->has_result;
}

/* From here on, a function is given an instruction whose operands are in place, and returns where the next one goes. */
static ALWAYS_INLINE uint32_t *add_header(
        struct decoder *d, uint32_t *words, uint32_t code, uint32_t count, bool has_result)
{
    words[0] = code << 8 | (has_result ? DXIL_HAS_RESULT : 0);
    words[1] = count;
    d->body->value_count += has_result;
    d->resultless_count += !has_result;
    return words + DXIL_HEADER_WORDS + count;
}

static uint32_t *end_block(struct decoder *d, uint32_t *words, uint32_t code, uint32_t count)
{
    struct dxil_body *body = d->body;
    const struct dxil_instruction *terminator = (const struct dxil_instruction *)words;
    struct dxil_block *block = VECTOR_PUSH(&d->module->context->scratch, &body->blocks);
    uint32_t *next;

    *block = (struct dxil_block){.first = d->block_start,
            .terminator = (uint32_t)(words - body->words.items),
            .first_value = d->block_first_value,
            .terminator_number = instruction_count(d)};
    next = add_header(d, words, code, count, false);
    block->successor_count = dxil_successor_count(terminator);
    for (uint32_t i = 0; i < min_u32(block->successor_count, ARRAY_SIZE(block->first_successors)); ++i)
        block->first_successors[i] = dxil_successor(terminator, i);

    d->block_start = (uint32_t)(next - body->words.items);
    d->block_first_value = body->value_count;
    return next;
}

/* The count is only a hint, so it reserves no more than the rest of the bitcode is likely to hold. */
static void expect_blocks(struct decoder *d, uint32_t count)
{
    const size_t most = bitstream_bits_left(&d->bitcode) / USUAL_LEAST_BLOCK_BITS;

    VECTOR_RESERVE(&d->module->context->scratch, &d->body->blocks, count < most ? count : most);
}

static NEVER_INLINE uint32_t *add_any_instruction(struct decoder *d, uint32_t *words, uint32_t code, uint32_t count)
{
    const enum shape shape = code < ARRAY_SIZE(codes) ? codes[code].shape : UNKNOWN;
    const uint32_t *operands = words + DXIL_HEADER_WORDS;

    if (shape == UNKNOWN)
        dxil_fail(d->module, DXIL_ERROR_RECORD, "LLVM instruction code %" PRIu32 " is not part of DXIL.", code);
    if (count < codes[code].least_operands)
        dxil_fail_short_record(d->module, code, count);
    switch (shape)
    {
        case IGNORED:
            return words;
        case BLOCK_COUNT:
            expect_blocks(d, operands[0]);
            return words;
        case TERMINATOR:
            return end_block(d, words, code, count);
        case CALL:
            if (!(operands[1] & CALL_HAS_EXPLICIT_TYPE))
                fail_call(d->module);
            return add_header(d, words, code, count, call_has_result(d->module, operands[2]));
        case ATOMIC:
            d->body->exchanges_atomically |= code == DXIL_COMPARE_EXCHANGE || !operands[count - 4];
            return add_header(d, words, code, count, true);
        default:
            return add_header(d, words, code, count, shape == VALUE);
    }
}

/* A call as DXC writes it starts with the same bits but for two numbers: an id of 4 bits, the code in two chunks, the
 * count, the attributes, and four chunks that say no more than that the type is stated. */
#define CALL_ID_WIDTH 4
#define CALL_COUNT_SHIFT (CALL_ID_WIDTH + 12)
#define CALL_FLAGS_SHIFT (CALL_COUNT_SHIFT + 12)
#define CALL_START_WIDTH (CALL_FLAGS_SHIFT + 24)
#define CALL_START_MASK (((1ull << CALL_START_WIDTH) - 1) & ~(0x7dfull << CALL_COUNT_SHIFT))
#define CALL_START (BITSTREAM_UNABBREVIATED | (0x60 | DXIL_CALL % 32) << CALL_ID_WIDTH | 0x60820ull << CALL_FLAGS_SHIFT)

/* Stops at any other entry, or when the room is used up. */
static NEVER_INLINE void add_short_instructions(struct decoder *d)
{
    struct bitstream_block *const block = &d->bitcode;
    const uint32_t *const last = d->body->words.items + (d->body->words.capacity - ROOM_FOR_INSTRUCTION);
    const uint64_t call_start = block->width == CALL_ID_WIDTH ? CALL_START : UINT64_MAX;
    uint32_t *words = d->body->words.items + d->body->words.count;
    struct bit_cursor c = bitstream_short_cursor(block);

    for (; words <= last; block->position = c.position)
    {
        const struct bit_sink sink = {words + DXIL_HEADER_WORDS, false};
        const uint64_t window = bits_peek(&c);
        struct bitstream_record record = {0};

        if ((window & CALL_START_MASK) == call_start)
        {
            const uint32_t count = window >> CALL_COUNT_SHIFT & 0x1f;

            c.position += CALL_START_WIDTH;
            bits_read_vbr6_run(&c, sink, 2, count);
            if (UNLIKELY(count < codes[DXIL_CALL].least_operands || c.position > block->end))
                break;
            words = add_header(d, words, DXIL_CALL, count, call_has_result(d->module, words[DXIL_HEADER_WORDS + 2]));
        }
        else if (!bitstream_read_short(block, &c, window, 0, sink, &record))
        {
            break;
        }
        else if (LIKELY(codes[record.code].shape == VALUE && record.count >= codes[record.code].least_operands))
        {
            words = add_header(d, words, record.code, record.count, true);
        }
        else
        {
            words = add_any_instruction(d, words, record.code, record.count);
        }
    }
    d->body->words.count = (uint32_t)(words - d->body->words.items);
}

/* Returns true when it comes to an inner block, and false at the end. */
static bool add_instructions(struct decoder *d, struct bitstream_block *inner)
{
    struct arena *scratch = &d->module->context->scratch;
    struct dxil_body *body = d->body;

    for (;;)
    {
        struct bitstream_record record;
        enum bitstream_entry entry;
        uint32_t *words;

        VECTOR_RESERVE(scratch, &body->words, body->words.count + ROOM_FOR_INSTRUCTION);
        add_short_instructions(d);
        entry = bitstream_read_any(&d->bitcode, 0, &record, inner);
        if (entry == BITSTREAM_END || entry == BITSTREAM_BLOCK)
            return entry == BITSTREAM_BLOCK;
        if (entry == BITSTREAM_NOTHING)
            continue;

        VECTOR_RESERVE(scratch, &body->words, (size_t)body->words.count + DXIL_HEADER_WORDS + record.count);
        words = body->words.items + body->words.count;
        for (uint32_t i = 0; i < record.count; ++i)
            words[DXIL_HEADER_WORDS + i] = (uint32_t)record.operands[i];
        body->words.count = (uint32_t)(add_any_instruction(d, words, record.code, record.count) - body->words.items);
    }
}

static const char *tag_of(const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index)
{
    const struct dxil_metadata *operand =
            node && node->kind == DXIL_METADATA_NODE ? dxil_metadata_operand(module, node, index) : NULL;

    return operand && operand->kind == DXIL_METADATA_STRING ? operand->text : "";
}

/* Both kinds of node start with a reference to themselves. Hints are short, so only their start is searched. */
static uint32_t read_hints(const struct dxil_module *module, uint64_t index)
{
    const struct dxil_metadata *node = index < module->metadata.count ? &module->metadata.items[index] : NULL;
    const bool is_branch = !strcmp(tag_of(module, node, 1), "dx.controlflow.hints");
    uint32_t hints = 0;

    for (uint32_t i = 1 + is_branch; node && node->kind == DXIL_METADATA_NODE && i < min_u32(node->count, 8); ++i)
    {
        const char *tag = tag_of(module, dxil_metadata_operand(module, node, i), 0);

        if (is_branch && dxil_metadata_u32(module, node, i) <= VSIR_HINT_FLATTEN)
            hints |= dxil_metadata_u32(module, node, i);
        else if (!strncmp(tag, "llvm.loop.unroll.", 17))
            hints |= strcmp(tag + 17, "disable") == 0 ? VSIR_HINT_LOOP : VSIR_HINT_UNROLL;
    }
    return hints;
}

struct attachment_kinds
{
    uint64_t precise, non_uniform;
};

static struct attachment_kinds read_attachment_kinds(const struct dxil_module *module)
{
    struct attachment_kinds kinds = {UINT64_MAX, UINT64_MAX};
    struct bitstream_block block = module->kind_names;
    struct bitstream_record record;

    while (block.stream && bitstream_next_record(&block, &record))
    {
        if (record.count && dxil_text_is(record.operands + 1, record.count - 1, "dx.precise"))
            kinds.precise = record.operands[0];
        if (record.count && dxil_text_is(record.operands + 1, record.count - 1, "dx.nonuniform"))
            kinds.non_uniform = record.operands[0];
    }
    return kinds;
}

/* An instruction's number and offset, and its block. */
struct place
{
    uint32_t number, offset, block;
};

/* It steps over whole blocks where it can. */
static void advance_to(const struct dxil_body *body, struct place *place, uint32_t number)
{
    for (; place->block < body->blocks.count && body->blocks.items[place->block].terminator_number <= number;
            ++place->block)
    {
        place->number = body->blocks.items[place->block].terminator_number;
        place->offset = body->blocks.items[place->block].terminator;
    }
    for (; place->number < number; ++place->number)
        place->offset += DXIL_HEADER_WORDS + body->words.items[place->offset + 1];
}

/* Records come in the order of their instructions. One of even length belongs to the function itself. */
static void read_attachments(struct dxil_module *module, struct dxil_body *body, struct bitstream_block *block)
{
    struct attachment_kinds kinds = {0};
    struct bitstream_record record;
    struct place place = {0};
    bool kinds_known = false;

    while (bitstream_next_record(block, &record))
    {
        uint32_t *header;

        if (record.count % 2 == 0 || record.operands[0] >= body->instruction_count || record.operands[0] < place.number)
            continue;
        advance_to(body, &place, (uint32_t)record.operands[0]);
        header = &body->words.items[place.offset];

        for (uint32_t i = 1; i < min_u32(record.count, 16); i += 2)
        {
            const uint64_t kind = record.operands[i];

            if (codes[*header >> 8].shape == TERMINATOR)
            {
                *header |= read_hints(module, record.operands[i + 1]);
                continue;
            }
            if (*header >> 8 != DXIL_CALL && *header >> 8 != DXIL_GEP)
                continue;
            if (!kinds_known)
            {
                /* This reads other records, so ours must be kept. */
                uint64_t *kept = ARENA_NEW_UNCLEARED(module->arena, uint64_t, record.count);

                record.operands = memcpy(kept, record.operands, record.count * sizeof(*kept));
                kinds = read_attachment_kinds(module);
                kinds_known = true;
            }
            *header |= kind == kinds.precise ? DXIL_MARKED_PRECISE : 0;
            *header |= kind == kinds.non_uniform ? DXIL_MARKED_NON_UNIFORM : 0;
        }
    }
}

static uint32_t successor_of(const struct dxil_body *body, const struct dxil_block *block, uint32_t index)
{
    if (index < ARRAY_SIZE(block->first_successors))
        return block->first_successors[index];
    return dxil_successor(dxil_instruction_at(body, block->terminator), index);
}

static void order_blocks(struct dxil_module *module, struct dxil_body *body)
{
    const uint32_t count = body->blocks.count;
    uint32_t *order = ARENA_NEW_UNCLEARED(&module->context->scratch, uint32_t, count);
    uint32_t *stack = ARENA_NEW_UNCLEARED(&module->context->scratch, uint32_t, count);
    /* 0 until a block is reached; then one more than the successors that have been tried. */
    uint32_t *progress = ARENA_NEW(&module->context->scratch, uint32_t, count);
    uint32_t depth = 1, unplaced = count;

    stack[0] = 0;
    progress[0] = 1;
    while (depth)
    {
        const uint32_t block = stack[depth - 1];
        const uint32_t successor_count = body->blocks.items[block].successor_count;
        uint32_t next;

        if (progress[block] > successor_count)
        {
            order[--unplaced] = stack[--depth];
            continue;
        }
        /* Last to first, so that the order follows the source. */
        next = successor_of(body, &body->blocks.items[block], successor_count - progress[block]++);
        if (!next || next >= count)
            dxil_fail(module, DXIL_ERROR_FLOW, "Block %" PRIu32 " branches to block %" PRIu32 ", which %s.", block,
                    next, next ? "does not exist" : "is the entry");
        ++body->blocks.items[next].predecessor_count;
        if (!progress[next])
        {
            progress[next] = 1;
            stack[depth++] = next;
        }
    }
    body->order = order + unplaced;
    body->reachable_count = count - unplaced;
}

/* On entry each block's count is of edges, repeats included. */
static void list_predecessors(struct dxil_module *module, struct dxil_body *body)
{
    uint32_t total = 0;

    for (uint32_t i = 0; i < body->blocks.count; ++i)
    {
        body->blocks.items[i].first_predecessor = total;
        total += body->blocks.items[i].predecessor_count;
        body->blocks.items[i].predecessor_count = 0;
    }
    body->predecessors = ARENA_NEW_UNCLEARED(&module->context->scratch, uint32_t, total);
    for (uint32_t i = 0; i < body->reachable_count; ++i)
    {
        const struct dxil_block *block = &body->blocks.items[body->order[i]];

        for (uint32_t j = 0; j < block->successor_count; ++j)
        {
            struct dxil_block *target = &body->blocks.items[successor_of(body, block, j)];
            uint32_t *list = body->predecessors + target->first_predecessor;

            if (!target->predecessor_count || list[target->predecessor_count - 1] != body->order[i])
                list[target->predecessor_count++] = body->order[i];
        }
    }
}

const struct dxil_body *dxil_decode_body(struct dxil_module *module, struct dxil_function *function)
{
    const uint32_t parameter_count = module->types.items[function->type].count;
    struct bitstream_block inner;
    struct dxil_body *body;

    if (function->body)
        return function->body;
    if (!function->bitcode)
        dxil_fail(module, DXIL_ERROR_RECORD, "Function %td has no body.", function - module->functions.items);

    body = ARENA_NEW(module->arena, struct dxil_body, 1);
    VECTOR_RESERVE(&module->context->scratch, &body->words, bitstream_bits_left(function->bitcode) / 7 + 128);
    VECTOR_RESERVE(&module->context->scratch, &body->locals, (size_t)parameter_count + 128);
    while (body->locals.count < parameter_count)
        body->locals.items[body->locals.count++] = (struct dxil_value){0};

    struct decoder d = {.module = module, .body = body, .bitcode = *function->bitcode};

    start_results(&d);
    while (add_instructions(&d, &inner))
    {
        body->instruction_count = instruction_count(&d);
        if (inner.id == DXIL_BLOCK_CONSTANTS && !body->instruction_count)
        {
            dxil_read_constants(module, &inner, &module->context->scratch, &body->locals);
            start_results(&d);
        }
        else if (inner.id == DXIL_BLOCK_ATTACHMENTS)
        {
            read_attachments(module, body, &inner);
        }
    }
    body->instruction_count = instruction_count(&d);
    if (!body->blocks.count || d.block_start != body->words.count)
        dxil_fail(module, DXIL_ERROR_FLOW, "A function's last block has no terminator.");

    order_blocks(module, body);
    list_predecessors(module, body);
    return function->body = body;
}
