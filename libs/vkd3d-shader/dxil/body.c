#include "dxil/body.h"

#define CALL_HAS_EXPLICIT_TYPE (1u << 15)

enum shape
{
    UNKNOWN,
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
} codes[DXIL_CODE_LIMIT] = {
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

static bool call_has_result(const struct dxil_module *module, const uint32_t *operands)
{
    const struct dxil_type *type = dxil_type_at(module, operands[2]);

    if (!(operands[1] & CALL_HAS_EXPLICIT_TYPE) || type->kind != DXIL_TYPE_FUNCTION)
        dxil_fail(module, DXIL_ERROR_RECORD, "A call does not state its function's type.");
    return module->types.items[type->element].kind != DXIL_TYPE_VOID;
}

/* Turns the records from "offset" on into instructions, where they lie. "open" is the block that has not ended yet. */
static NEVER_INLINE void add_instructions(
        struct dxil_module *module, struct dxil_body *body, size_t offset, struct dxil_block *open)
{
    uint32_t value_count = body->value_count, instruction_count = body->instruction_count;
    uint32_t *const words = body->words.items;

    for (const size_t end = body->words.count; offset < end; ++instruction_count)
    {
        const uint32_t code = words[offset], count = words[offset + 1];
        const size_t next = offset + BITSTREAM_HEADER_WORDS + count;
        const uint32_t *operands = words + offset + BITSTREAM_HEADER_WORDS;
        const uint32_t shape = code < DXIL_CODE_LIMIT ? codes[code].shape : UNKNOWN;
        bool has_result;

        if (LIKELY(shape == VALUE && count >= codes[code].least_operands))
        {
            words[offset] = code << 8 | DXIL_HAS_RESULT;
            ++value_count;
            offset = next;
            continue;
        }
        if (UNLIKELY(shape == UNKNOWN))
            dxil_fail(module, DXIL_ERROR_RECORD, "LLVM instruction code %" PRIu32 " is not part of DXIL.", code);
        if (UNLIKELY(count < codes[code].least_operands))
            dxil_fail_short_record(module, code, count);
        has_result = shape == ATOMIC || (shape == CALL && call_has_result(module, operands));
        words[offset] = code << 8 | (has_result ? DXIL_HAS_RESULT : 0);
        value_count += has_result;

        if (shape == TERMINATOR)
        {
            open->terminator = (uint32_t)offset;
            open->terminator_number = instruction_count;
            *VECTOR_PUSH(&module->context->scratch, &body->blocks) = *open;
            *open = (struct dxil_block){.first = (uint32_t)next, .first_value = value_count};
        }
        else if (UNLIKELY(shape == ATOMIC) && (code == DXIL_COMPARE_EXCHANGE || !operands[count - 4]))
        {
            body->exchanges_atomically = true;
        }
        offset = next;
    }
    body->value_count = value_count;
    body->instruction_count = instruction_count;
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
        place->offset += BITSTREAM_HEADER_WORDS + body->words.items[place->offset + 1];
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

static const struct dxil_instruction *terminator_of(const struct dxil_body *body, uint32_t block)
{
    return dxil_instruction_at(body, body->blocks.items[block].terminator);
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
        const struct dxil_instruction *terminator = terminator_of(body, block);
        const uint32_t successor_count = dxil_successor_count(terminator);
        uint32_t next;

        if (progress[block] > successor_count)
        {
            order[--unplaced] = stack[--depth];
            continue;
        }
        /* Last to first, so that the order follows the source. */
        next = dxil_successor(terminator, successor_count - progress[block]++);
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
        const struct dxil_instruction *terminator = terminator_of(body, body->order[i]);

        for (uint32_t j = 0; j < dxil_successor_count(terminator); ++j)
        {
            struct dxil_block *target = &body->blocks.items[dxil_successor(terminator, j)];
            uint32_t *list = body->predecessors + target->first_predecessor;

            if (!target->predecessor_count || list[target->predecessor_count - 1] != body->order[i])
                list[target->predecessor_count++] = body->order[i];
        }
    }
}

const struct dxil_body *dxil_decode_body(struct dxil_module *module, struct dxil_function *function)
{
    const uint32_t parameter_count = module->types.items[function->type].count;
    struct bitstream_block block, inner;
    struct dxil_block open;
    struct dxil_body *body;

    if (function->body)
        return function->body;
    if (!function->bitcode)
        dxil_fail(module, DXIL_ERROR_RECORD, "Function %td has no body.", function - module->functions.items);

    block = *function->bitcode;
    body = ARENA_NEW(module->arena, struct dxil_body, 1);
    VECTOR_RESERVE(&module->context->scratch, &body->words, bitstream_bits_left(&block) / 7 + 128);
    VECTOR_RESERVE(&module->context->scratch, &body->locals, (size_t)parameter_count + 128);
    while (body->locals.count < parameter_count)
        body->locals.items[body->locals.count++] = (struct dxil_value){0};
    body->value_count = module->values.count + parameter_count;
    open = (struct dxil_block){.first_value = body->value_count};

    block.ignored_codes = BITSTREAM_CODE_BIT(DXIL_DECLARE_BLOCKS) | BITSTREAM_CODE_BIT(DXIL_DEBUG_LOCATION)
            | BITSTREAM_CODE_BIT(DXIL_DEBUG_LOCATION_AGAIN);
    for (;;)
    {
        const uint32_t first = body->words.count;
        const bool has_inner = bitstream_read_words(&block, &body->words, &inner);

        add_instructions(module, body, first, &open);
        if (!has_inner)
            break;
        if (inner.id == DXIL_BLOCK_CONSTANTS && !body->instruction_count)
        {
            dxil_read_constants(module, &inner, &body->locals);
            open.first_value = body->value_count = module->values.count + body->locals.count;
        }
        else if (inner.id == DXIL_BLOCK_ATTACHMENTS)
        {
            read_attachments(module, body, &inner);
        }
    }
    if (!body->blocks.count || open.first != body->words.count)
        dxil_fail(module, DXIL_ERROR_FLOW, "A function's last block has no terminator.");

    order_blocks(module, body);
    list_predecessors(module, body);
    return function->body = body;
}
