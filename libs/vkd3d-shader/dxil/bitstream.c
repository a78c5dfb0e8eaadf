#include "dxil/bitstream.h"
#include "dxil/bits.h"

#define MAGIC 0xdec04342u
#define MAX_ABBREVIATION_FIELDS 64
/* With four scalars and the rest of its last window, it still fits in the room for that many. */
#define MAX_SHORT_ARRAY (MAX_ABBREVIATION_FIELDS - 4 - BITS_SMALL_PER_WINDOW)
#define ROOM_FOR_RECORD ((size_t)BITSTREAM_HEADER_WORDS + MAX_ABBREVIATION_FIELDS)

enum builtin_abbreviation
{
    END_BLOCK,
    ENTER_BLOCK,
    DEFINE_ABBREVIATION,
    UNABBREVIATED,
    FIRST_DEFINED,
};

enum encoding
{
    ENCODING_LITERAL,
    ENCODING_FIXED,
    ENCODING_VBR,
    ENCODING_ARRAY,
    ENCODING_CHAR6,
    ENCODING_BLOB,
};

struct field
{
    uint8_t encoding, width;
    uint64_t literal;
};

/* What nearly every abbreviation comes to: a literal code, up to two VBR numbers of 6-bit chunks, a tail of up to two
 * other fields, and perhaps an array of small elements. The tail is read at once, if no number of it has two chunks. */
struct short_form
{
    bool is_valid;
    uint8_t leading_count, count;
    /* Of the tail's first field, and of the whole tail. */
    uint8_t first_width, tail_width;
    /* 0 if there is no array. */
    uint8_t element_width;
    bool is_char6;
    uint32_t code;
    uint32_t masks[2];
    /* The flags of the tail's VBR chunks. */
    uint64_t more;
};

/* The first field is the record's code. */
struct bitstream_abbreviation
{
    const struct field *code;
    /* The array, if there is one, is the field at "scalars_end", and its element is the next. */
    const struct field *scalars_end;
    bool has_array;
    struct short_form form;
};

static _Noreturn void fail(const struct bitstream_block *block, const char *fault)
{
    fail_invalid(block->stream->context, DXIL_ERROR_BITCODE, "The bitcode %s, in block %" PRIu32 " at bit %zu.", fault,
            block->id, block->position);
}

static ALWAYS_INLINE uint64_t read_field(struct bit_cursor *c, const struct field *field)
{
    static const char char6[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

    if (field->encoding == ENCODING_FIXED)
        return bits_read_fixed(c, field->width);
    if (field->encoding == ENCODING_VBR)
        return bits_read_vbr(c, field->width);
    if (field->encoding == ENCODING_LITERAL)
        return field->literal;
    return (uint64_t)char6[bits_read_fixed(c, 6)];
}

static ALWAYS_INLINE struct bit_cursor cursor_at(const struct bitstream_block *block)
{
    return (struct bit_cursor){block->stream->bytes, block->stream->size, block->position};
}

static ALWAYS_INLINE struct bit_cursor unclamped_cursor_at(const struct bitstream_block *block)
{
    return (struct bit_cursor){block->stream->bytes, SIZE_MAX, block->position};
}

static ALWAYS_INLINE void commit(struct bitstream_block *block, const struct bit_cursor *c)
{
    if (UNLIKELY(c->position > block->end))
        fail(block, "runs past the end of its block");
    block->position = c->position;
}

/* A record's operands go to the stream's own list, or as words to the end of "words", after room for a header. */
static NEVER_INLINE void make_room(struct bitstream_block *block, bitstream_words *words, uint32_t kept, uint64_t more)
{
    struct bitstream *stream = block->stream;
    struct arena *arena = &stream->context->scratch;

    /* Every operand of an array takes at least a bit. */
    if (more > bitstream_bits_left(block))
        fail(block, "has a record that is longer than its block");
    if (words)
    {
        words->count += BITSTREAM_HEADER_WORDS + kept;
        VECTOR_RESERVE(arena, words, (size_t)words->count + (size_t)more);
        words->count -= BITSTREAM_HEADER_WORDS + kept;
        return;
    }
    stream->operands.count = kept;
    VECTOR_RESERVE(arena, &stream->operands, kept + (size_t)more);
}

static ALWAYS_INLINE struct bit_sink operand_sink(const struct bitstream_block *block, const bitstream_words *words)
{
    if (words)
        return (struct bit_sink){words->items + words->count + BITSTREAM_HEADER_WORDS, false};
    return (struct bit_sink){block->stream->operands.items, true};
}

/* There is always room for MAX_ABBREVIATION_FIELDS operands. */
static ALWAYS_INLINE struct bit_sink reserve_operands(
        struct bitstream_block *block, bitstream_words *words, uint32_t kept, uint64_t more)
{
    if (UNLIKELY(more > MAX_ABBREVIATION_FIELDS - kept))
        make_room(block, words, kept, more);
    return operand_sink(block, words);
}

static ALWAYS_INLINE struct field read_field_definition(struct bitstream_block *block, struct bit_cursor *c)
{
    const uint64_t window = bits_peek(c);
    const uint8_t encoding = window >> 1 & 7;
    uint64_t width;

    if (window & 1)
    {
        c->position += 1 + 8;
        return (struct field){.encoding = ENCODING_LITERAL, .literal = bits_finish_vbr(c, 8, window >> 1 & 0xff)};
    }
    c->position += 1 + 3;
    if (encoding == ENCODING_LITERAL || encoding >= ENCODING_BLOB)
        fail(block, "uses an encoding that DXIL does not have");
    if (encoding != ENCODING_FIXED && encoding != ENCODING_VBR)
        return (struct field){.encoding = encoding, .width = 6};

    c->position += 5;
    width = bits_finish_vbr(c, 5, window >> 4 & 0x1f);
    if (width > 32 || (encoding == ENCODING_VBR && width == 1))
        fail(block, "defines a field of impossible width");
    if (!width)
        return (struct field){.encoding = ENCODING_LITERAL};
    return (struct field){.encoding = encoding, .width = (uint8_t)width};
}

/* The form starts out cleared. */
static void find_short_form(struct bitstream_abbreviation *abbreviation)
{
    const struct field *code = abbreviation->code, *end = abbreviation->scalars_end, *field = code + 1;
    struct short_form *form = &abbreviation->form;

    if (abbreviation->has_array)
    {
        const struct field *element = end + 1;

        if (element->encoding == ENCODING_VBR || element->width > 8)
            return;
        form->element_width = element->width;
        form->is_char6 = element->encoding == ENCODING_CHAR6;
    }
    form->count = (uint8_t)(end - field);
    form->code = (uint32_t)code->literal;
    for (; field < end && form->leading_count < 2 && field->encoding == ENCODING_VBR && field->width == 6; ++field)
        ++form->leading_count;
    if (code->encoding != ENCODING_LITERAL || end - field > 2)
        return;
    form->first_width = field < end ? field->width : 0;
    for (uint32_t *mask = form->masks; field < end; ++field, ++mask)
    {
        /* A literal of 0 is as good as a field of no width. */
        if (field->encoding >= ENCODING_ARRAY || field->literal)
            return;
        *mask = (uint32_t)((1ull << field->width) - 1);
        form->tail_width += field->width;
        if (field->encoding == ENCODING_VBR)
            form->more |= 1ull << (form->tail_width - 1);
    }
    form->is_valid = form->tail_width <= BITS_WINDOW;
}

static NEVER_INLINE void define_abbreviation(struct bitstream_block *block, bitstream_abbreviations *list)
{
    struct arena *arena = &block->stream->context->arena;
    /* Past the end, the first field of zeros is refused. */
    struct bit_cursor c = unclamped_cursor_at(block);
    const uint64_t count = bits_read_vbr(&c, 5);
    const struct field *scalars_end;
    struct field *fields;
    bool has_array;

    if (!count || count > MAX_ABBREVIATION_FIELDS)
        fail(block, "defines an abbreviation of impossible length");
    fields = ARENA_NEW_UNCLEARED(arena, struct field, (size_t)count);
    for (uint32_t i = 0; i < count; ++i)
    {
        fields[i] = read_field_definition(block, &c);
        if (fields[i].encoding == ENCODING_ARRAY && (!i || i != count - 2))
            fail(block, "defines an abbreviation with a misplaced array");
    }
    commit(block, &c);
    has_array = count > 2 && fields[count - 2].encoding == ENCODING_ARRAY;
    if (has_array && fields[count - 1].encoding == ENCODING_LITERAL)
        fail(block, "defines an array whose elements take no room");
    scalars_end = fields + count - (has_array ? 2 : 0);

    struct bitstream_abbreviation *abbreviation = VECTOR_PUSH(arena, list);

    *abbreviation = (struct bitstream_abbreviation){.code = fields, .scalars_end = scalars_end, .has_array = has_array};
    find_short_form(abbreviation);
}

static NEVER_INLINE void enter_block(struct bitstream_block *block, struct bitstream_block *inner)
{
    struct bit_cursor c = unclamped_cursor_at(block);
    const uint64_t id = bits_read_vbr(&c, 8), width = bits_read_vbr(&c, 4);
    uint64_t words;

    c.position = (c.position + 31) & ~(size_t)31;
    words = bits_read_fixed(&c, 32);
    commit(block, &c);
    if (width < 2 || width > 32 || words > bitstream_bits_left(block) / 32)
        fail(block, "has an inner block of impossible width or length");
    block->position += (size_t)words * 32;
    *inner = (struct bitstream_block){.stream = block->stream,
            .id = id < BITSTREAM_BLOCK_LIMIT ? (uint32_t)id : BITSTREAM_BLOCK_LIMIT - 1,
            .width = (uint32_t)width,
            .id_mask = (1ull << width) - 1,
            .position = c.position,
            .end = block->position};
}

static ALWAYS_INLINE bool is_ignored(const struct bitstream_block *block, uint32_t code)
{
    return code < 64 && block->ignored_codes >> code & 1;
}

/* These leave the record's "operands" unset. */
static ALWAYS_INLINE struct bitstream_record read_unabbreviated(
        struct bitstream_block *block, struct bit_cursor *c, bitstream_words *words)
{
    const uint64_t code = bits_read_vbr(c, 6), count = bits_read_vbr(c, 6);
    const struct bit_sink sink = reserve_operands(block, words, 0, count);

    if (is_ignored(block, (uint32_t)code))
        bits_skip_vbr6_run(c, (size_t)count);
    else
        bits_read_vbr6_run(c, sink, (size_t)count);
    return (struct bitstream_record){.code = (uint32_t)code, .count = (uint32_t)count};
}

static ALWAYS_INLINE const struct bitstream_abbreviation *find_abbreviation(
        const struct bitstream_block *block, uint64_t index)
{
    const bitstream_abbreviations *shared = &block->stream->shared[block->id];

    if (index < shared->count)
        return &shared->items[index];
    if (index - shared->count >= block->own.count)
        fail(block, "uses an abbreviation that is not defined");
    return &block->own.items[index - shared->count];
}

static ALWAYS_INLINE void read_array(struct bitstream_block *block, struct bit_cursor *c, bitstream_words *words,
        const struct field *element, struct bitstream_record *record)
{
    const uint64_t length = bits_read_vbr(c, 6);
    const struct bit_sink sink = reserve_operands(block, words, record->count, length);
    const size_t first = record->count, end = first + (size_t)length;

    record->count = (uint32_t)end;
    if (element->encoding != ENCODING_VBR && is_ignored(block, record->code))
    {
        const uint64_t position = c->position + length * element->width;

        c->position = position > block->end ? block->end + 1 : (size_t)position;
    }
    else if (element->encoding == ENCODING_FIXED)
    {
        bits_read_fixed_run(c, sink, first, end, element->width);
    }
    else
    {
        for (size_t i = first; i < end; ++i)
            bits_store(sink, i, read_field(c, element));
    }
}

static ALWAYS_INLINE struct bitstream_record read_abbreviated(
        struct bitstream_block *block, struct bit_cursor *c, bitstream_words *words, uint64_t index)
{
    const struct bitstream_abbreviation *abbreviation = find_abbreviation(block, index);
    const struct field *code = abbreviation->code;
    const struct bit_sink sink = operand_sink(block, words);
    struct bitstream_record record = {.count = (uint32_t)(abbreviation->scalars_end - code - 1)};

    record.code = (uint32_t)(LIKELY(code->encoding == ENCODING_LITERAL) ? code->literal : read_field(c, code));
    for (size_t i = 0; i < record.count; ++i)
        bits_store(sink, i, read_field(c, code + 1 + i));
    if (abbreviation->has_array)
        read_array(block, c, words, abbreviation->scalars_end + 1, &record);
    return record;
}

/* Reads an abbreviation's id, and the record that follows if it is of one. */
static ALWAYS_INLINE uint64_t read_entry(
        struct bitstream_block *block, struct bit_cursor *c, bitstream_words *words, struct bitstream_record *record)
{
    const uint64_t id = bits_read_fixed(c, block->width);

    if (id == UNABBREVIATED)
        *record = read_unabbreviated(block, c, words);
    else if (id >= FIRST_DEFINED)
        *record = read_abbreviated(block, c, words, id - FIRST_DEFINED);
    commit(block, c);
    return id;
}

/* Takes a count of one chunk, and a code of one or, as for a call, two. "window" is what lies at the cursor. */
static ALWAYS_INLINE bool read_short_header(struct bit_cursor *c, uint64_t window, struct bitstream_record *record)
{
    if (!(window & 0x820))
    {
        record->code = window & 0x1f;
        record->count = window >> 6 & 0x1f;
        c->position += 12;
        return true;
    }
    record->code = (window & 0x1f) | (window >> 1 & 0x3e0);
    record->count = window >> 12 & 0x1f;
    c->position += 18;
    return (window & 0x20820) == 0x20;
}

static ALWAYS_INLINE bool read_short_array(const struct bitstream_block *block, struct bit_cursor *c,
        const struct short_form *form, struct bit_sink sink, struct bitstream_record *record)
{
    const uint64_t length = bits_read_vbr(c, 6);

    if (length > MAX_SHORT_ARRAY)
        return false;
    if (is_ignored(block, form->code))
        c->position += (size_t)length * form->element_width;
    else if (form->is_char6)
        return false;
    else
        bits_read_small_run(c, sink, form->count, (size_t)length, form->element_width);
    record->count += (uint32_t)length;
    return true;
}

static ALWAYS_INLINE bool read_short_form(const struct bitstream_block *block, struct bit_cursor *c,
        const struct short_form *form, struct bit_sink sink, struct bitstream_record *record)
{
    const size_t leading_count = form->leading_count;

    if (!form->is_valid || (leading_count && !bits_read_vbr6_pair(c, sink, leading_count == 2)))
        return false;

    const uint64_t tail = bits_peek(c);

    c->position += form->tail_width;
    record->code = form->code;
    record->count = form->count;
    bits_store(sink, leading_count, tail & form->masks[0]);
    bits_store(sink, leading_count + 1, tail >> form->first_width & form->masks[1]);
    if (LIKELY(!(tail & form->more)))
        return LIKELY(!form->element_width) || read_short_array(block, c, form, sink, record);
    /* A lone number, such as an integer constant, can go on. */
    if (!sink.is_wide || form->count != 1 || form->element_width)
        return false;
    bits_store(sink, 0, bits_finish_vbr(c, form->first_width, tail & form->masks[0]));
    return true;
}

/* Reads most records, with no call and no clamp. If it returns false, it is for read_entry() to start again. */
static ALWAYS_INLINE bool read_short_record(const struct bitstream_block *block, struct bit_cursor *c,
        struct bit_sink sink, struct bitstream_record *record)
{
    const uint64_t window = bits_peek(c), id = window & block->id_mask;

    c->position += block->width;
    if (id == UNABBREVIATED)
    {
        if (UNLIKELY(!read_short_header(c, window >> block->width, record)))
            return false;
        if (sink.is_wide && is_ignored(block, record->code))
            bits_skip_vbr6_run(c, record->count);
        else
            bits_read_vbr6_run(c, sink, record->count);
    }
    else if (id < FIRST_DEFINED
            || !read_short_form(block, c, &find_abbreviation(block, id - FIRST_DEFINED)->form, sink, record))
    {
        return false;
    }
    return c->position <= block->end;
}

/* Returns false if the next entry that is not ignored is no short record. */
static ALWAYS_INLINE bool next_short_record(struct bitstream_block *block, struct bitstream_record *record)
{
    struct bit_cursor c = unclamped_cursor_at(block);
    struct bitstream_record found = {.operands = block->stream->operands.items};

    do
    {
        if (!read_short_record(block, &c, operand_sink(block, NULL), &found))
            return false;
        block->position = c.position;
    } while (is_ignored(block, found.code));
    *record = found;
    return true;
}

/* Abbreviations that it meets go to "defined". */
static NEVER_INLINE enum bitstream_entry next_entry(struct bitstream_block *block, struct bitstream_record *record,
        struct bitstream_block *inner, bitstream_abbreviations *defined)
{
    for (;;)
    {
        struct bit_cursor c = cursor_at(block);
        const uint64_t id = read_entry(block, &c, NULL, record);

        if (LIKELY(id >= UNABBREVIATED))
        {
            if (is_ignored(block, record->code))
                continue;
            record->operands = block->stream->operands.items;
            return BITSTREAM_RECORD;
        }
        if (id == END_BLOCK)
            return BITSTREAM_END;
        if (id == ENTER_BLOCK)
        {
            enter_block(block, inner);
            return BITSTREAM_BLOCK;
        }
        define_abbreviation(block, defined);
    }
}

enum bitstream_entry bitstream_next(
        struct bitstream_block *block, struct bitstream_record *record, struct bitstream_block *inner)
{
    return next_short_record(block, record) ? BITSTREAM_RECORD : next_entry(block, record, inner, &block->own);
}

/* Gives the place for the next record. */
static ALWAYS_INLINE uint32_t *add_header(
        const struct bitstream_block *block, uint32_t *header, struct bitstream_record record)
{
    header[0] = record.code;
    header[1] = record.count;
    return UNLIKELY(is_ignored(block, record.code)) ? header : header + BITSTREAM_HEADER_WORDS + record.count;
}

/* Stops at any other entry, or when the room is used up. */
static NEVER_INLINE void add_short_records(struct bitstream_block *block, bitstream_words *words)
{
    const uint32_t *const last = words->items + (words->capacity - ROOM_FOR_RECORD);
    struct bit_cursor c = unclamped_cursor_at(block);
    uint32_t *next = words->items + words->count;
    struct bitstream_record record = {0};

    while (next <= last
            && read_short_record(block, &c, (struct bit_sink){next + BITSTREAM_HEADER_WORDS, false}, &record))
    {
        block->position = c.position;
        next = add_header(block, next, record);
    }
    words->count = (uint32_t)(next - words->items);
}

bool bitstream_read_words(struct bitstream_block *block, bitstream_words *words, struct bitstream_block *inner)
{
    struct arena *scratch = &block->stream->context->scratch;

    VECTOR_RESERVE(scratch, words, ROOM_FOR_RECORD);
    for (;;)
    {
        struct bitstream_record record = {0};

        add_short_records(block, words);
        VECTOR_RESERVE(scratch, words, (size_t)words->count + ROOM_FOR_RECORD);

        struct bit_cursor c = cursor_at(block);
        const uint64_t id = read_entry(block, &c, words, &record);

        if (id >= UNABBREVIATED)
        {
            words->count = (uint32_t)(add_header(block, words->items + words->count, record) - words->items);
            continue;
        }
        if (id == END_BLOCK)
            return false;
        if (id == ENTER_BLOCK)
        {
            enter_block(block, inner);
            return true;
        }
        define_abbreviation(block, &block->own);
    }
}

static NEVER_INLINE bool next_other_record(struct bitstream_block *block, struct bitstream_record *record)
{
    struct bitstream_block inner;
    enum bitstream_entry entry;

    while ((entry = next_entry(block, record, &inner, &block->own)) == BITSTREAM_BLOCK)
        ;
    return entry == BITSTREAM_RECORD;
}

bool bitstream_next_record(struct bitstream_block *block, struct bitstream_record *record)
{
    return next_short_record(block, record) || next_other_record(block, record);
}

void bitstream_read_block_info(struct bitstream_block *block)
{
    enum
    {
        SET_BLOCK = 1
    };
    bitstream_abbreviations ignored = {0}, *defined = &ignored;
    struct bitstream_record record;
    struct bitstream_block inner;
    enum bitstream_entry entry;

    while ((entry = next_entry(block, &record, &inner, defined)) != BITSTREAM_END)
    {
        if (entry == BITSTREAM_RECORD && record.code == SET_BLOCK && record.count)
            defined =
                    record.operands[0] < BITSTREAM_BLOCK_LIMIT ? &block->stream->shared[record.operands[0]] : &ignored;
    }
}

struct bitstream_block bitstream_open(
        struct bitstream *stream, struct shader_context *context, const void *data, size_t size, uint32_t id)
{
    struct bitstream_block top = {.stream = stream, .width = 2, .id_mask = 3, .position = 32, .end = size * 8}, inner;
    struct bitstream_record record;
    uint8_t *bytes;

    if (size < 4 || size > INT32_MAX / 8 || read_u32(data) != MAGIC)
        fail_invalid(context, DXIL_ERROR_BITCODE, "The DXIL section does not hold LLVM bitcode of at most 256 MB.");
    bytes = arena_alloc(&context->scratch, size + BITS_PADDING, 1);
    memcpy(bytes, data, size);
    memset(bytes + size, 0, BITS_PADDING);
    *stream = (struct bitstream){.context = context, .bytes = bytes, .size = size};
    VECTOR_RESERVE(&context->arena, &stream->operands, (size_t)MAX_ABBREVIATION_FIELDS * 4);

    while (bitstream_next(&top, &record, &inner) == BITSTREAM_BLOCK)
    {
        if (inner.id == id)
            return inner;
    }
    fail(&top, "has no module");
}
