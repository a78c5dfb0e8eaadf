/* Writes random records under random abbreviations, bit by bit, and checks that the reader gives the same back. */
#include "../check.h"

#include "dxil/short_records.h"

#define STREAM_COUNT 2000
#define RECORD_COUNT 40
#define ABBREVIATION_COUNT 4
#define MAX_OPERANDS 96
#define BLOCK_ID 8
#define IGNORED_CODE 3

enum encoding
{
    LITERAL,
    FIXED,
    VBR,
    ARRAY,
    CHAR6,
};

struct field
{
    enum encoding encoding;
    /* The width, or the literal. */
    uint32_t number;
};

struct abbreviation
{
    struct field fields[8];
    uint32_t count;
};

/* The code is the first value. */
struct record
{
    uint64_t values[MAX_OPERANDS];
    uint32_t count;
};

static uint8_t bytes[1 << 17];
static size_t position;
static uint64_t seed;
static struct record records[RECORD_COUNT];
static unsigned long shapes_seen, texts_seen;

static uint32_t below(uint32_t count)
{
    seed = seed * 6364136223846793005ull + 1442695040888963407ull;
    return (uint32_t)(seed >> 33) % count;
}

static uint64_t random_bits(uint32_t count)
{
    uint64_t value = 0;

    while (count--)
        value = value << 1 | below(2);
    return value;
}

/* Mostly of one to four chunks. */
static uint64_t any_number(void)
{
    return random_bits(below(8) ? below(18) : below(65));
}

static void put(uint64_t value, uint32_t width)
{
    for (uint32_t i = 0; i < width; ++i, ++position)
        bytes[position / 8] |= (uint8_t)((value >> i & 1) << position % 8);
}

static void put_vbr(uint64_t value, uint32_t width)
{
    do
    {
        put(value, width - 1);
        value >>= width - 1;
        put(value != 0, 1);
    } while (value);
}

static void align(void)
{
    position = (position + 31) / 32 * 32;
}

static struct field any_scalar(void)
{
    static const struct field fields[] = {{VBR, 6}, {VBR, 6}, {VBR, 6}, {VBR, 6}, {VBR, 8}, {VBR, 4}, {FIXED, 1},
            {FIXED, 4}, {FIXED, 7}, {FIXED, 8}, {FIXED, 8}, {FIXED, 32}, {CHAR6, 6}, {LITERAL, 0}, {LITERAL, 300}};

    return fields[below(ARRAY_SIZE(fields))];
}

static struct abbreviation define(uint32_t id_width)
{
    struct abbreviation abbreviation = {.count = 1 + below(5)};
    struct field *fields = abbreviation.fields;

    fields[0] = below(8) ? (struct field){LITERAL, below(2) ? 1 + below(3) : below(80)} : (struct field){FIXED, 3};
    for (uint32_t i = 1; i < abbreviation.count; ++i)
        fields[i] = any_scalar();
    if (!below(3))
    {
        const struct field element = any_scalar();

        fields[abbreviation.count++] = (struct field){ARRAY, 0};
        fields[abbreviation.count++] = element.encoding == LITERAL ? (struct field){FIXED, 8} : element;
    }

    put(BITSTREAM_DEFINE_ABBREVIATION, id_width);
    put_vbr(abbreviation.count, 5);
    for (uint32_t i = 0; i < abbreviation.count; ++i)
    {
        put(fields[i].encoding == LITERAL, 1);
        if (fields[i].encoding == LITERAL)
            put_vbr(fields[i].number, 8);
        else
            put(fields[i].encoding, 3);
        if (fields[i].encoding == FIXED || fields[i].encoding == VBR)
            put_vbr(fields[i].number, 5);
    }
    return abbreviation;
}

static void add_value(struct record *record, struct field field)
{
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    const uint64_t value = field.encoding == VBR ? any_number() : random_bits(min_u32(field.number, 32));

    if (field.encoding == VBR)
        put_vbr(value, field.number);
    else if (field.encoding != LITERAL)
        put(value, field.number);
    if (field.encoding == CHAR6)
        record->values[record->count++] = (uint64_t)characters[value];
    else
        record->values[record->count++] = field.encoding == LITERAL ? field.number : value;
}

static void add_array(struct record *record, struct field element)
{
    const uint32_t length = below(below(4) ? 8 : 80);

    put_vbr(length, 6);
    for (uint32_t i = 0; i < length; ++i)
        add_value(record, element);
}

static void write_record(struct record *record, const struct abbreviation *abbreviations, uint32_t id_width)
{
    const uint32_t choice = below(ABBREVIATION_COUNT + 2);

    record->count = 0;
    if (choice >= ABBREVIATION_COUNT)
    {
        put(BITSTREAM_UNABBREVIATED, id_width);
        record->values[record->count++] = below(2) ? below(6) : below(100);
        put_vbr(record->values[0], 6);
        add_array(record, (struct field){VBR, 6});
        return;
    }
    put(BITSTREAM_FIRST_DEFINED + choice, id_width);
    for (uint32_t i = 0; i < abbreviations[choice].count; ++i)
    {
        if (abbreviations[choice].fields[i].encoding == ARRAY)
            add_array(record, abbreviations[choice].fields[++i]);
        else
            add_value(record, abbreviations[choice].fields[i]);
    }
}

static void write_stream(void)
{
    const uint32_t id_width = below(8) ? 3 + below(4) : 32;
    struct abbreviation abbreviations[ABBREVIATION_COUNT];
    uint32_t words;
    size_t start;

    memset(bytes, 0, sizeof(bytes));
    position = 0;
    put(0xdec04342, 32);
    put(BITSTREAM_ENTER_BLOCK, 2);
    put_vbr(BLOCK_ID, 8);
    put_vbr(id_width, 4);
    align();
    put(0, 32);
    start = position;
    for (uint32_t i = 0; i < ABBREVIATION_COUNT; ++i)
        abbreviations[i] = define(id_width);
    for (uint32_t i = 0; i < RECORD_COUNT; ++i)
        write_record(&records[i], abbreviations, id_width);
    put(BITSTREAM_END_BLOCK, id_width);
    align();
    words = (uint32_t)(position - start) / 32;
    memcpy(bytes + start / 8 - 4, &words, 4);
}

static void check_record(const struct record *written, const struct bitstream_record *read, const char *text)
{
    REQUIRE(read->code == written->values[0] && read->count == written->count - 1);
    for (uint32_t i = 0; i < read->count; ++i)
        CHECK_EQ(text ? (uint8_t)text[i] : read->operands[i], written->values[1 + i]);
    texts_seen += text != NULL;
}

static void test_stream(struct shader_context *context, void *unused)
{
    const uint64_t ignored = below(2) ? BITSTREAM_CODE_BIT(IGNORED_CODE) : 0;
    struct bitstream_block block, inner;
    struct bitstream_record record;
    struct bitstream stream;

    (void)unused;
    write_stream();
    block = bitstream_open(&stream, context, bytes, position / 8, BLOCK_ID);
    for (uint32_t i = 0; i < RECORD_COUNT; ++i)
    {
        const char *text;

        if (ignored && records[i].values[0] == IGNORED_CODE)
            continue;
        text = bitstream_take_text(&block, BITSTREAM_CODE_BIT(1), &context->arena, &record);
        REQUIRE(text || bitstream_next(&block, ignored, &record, &inner) == BITSTREAM_RECORD);
        check_record(&records[i], &record, text);
    }
    CHECK_EQ(bitstream_next(&block, ignored, &record, &inner), BITSTREAM_END);
    for (uint32_t i = 0; i < block.abbreviations.count; ++i)
        shapes_seen |= 1ul << block.abbreviations.items[i].shape;
}

int main(void)
{
    for (uint32_t i = 0; i < STREAM_COUNT; ++i)
    {
        struct shader_context context;

        seed = i;
        context_init(&context, "stream", VKD3D_SHADER_LOG_ERROR, 0);
        CHECK_MSG(context_run(&context, test_stream, NULL) == VKD3D_OK, "stream %u: %s", i, context.messages);
        context_finish(&context, NULL);
    }
    CHECK_EQ(shapes_seen, (2 << BITSTREAM_SHAPE_NUMBERS) - 1);
    CHECK(texts_seen);
    return check_finish();
}
