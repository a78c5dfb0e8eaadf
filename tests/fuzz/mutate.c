#include "mutate.h"
#include "records.h"
#include "dxbc/checksum.h"
#include "dxbc/container.h"

#include <stdlib.h>

/* The words before the bitcode: version, size in words, "DXIL", version, the bitcode's offset from there, its size. */
#define DXIL_HEADER_SIZE 24
#define TPF_HEADER_SIZE 8

enum llvm_block
{
    BLOCK_MODULE = 8,
    BLOCK_CONSTANTS = 11,
    BLOCK_FUNCTION = 12,
    BLOCK_SYMBOLS = 14,
    BLOCK_METADATA = 15,
    BLOCK_TYPES = 17,
};

void sign_container(void *data, size_t size)
{
    const size_t digest_end = 20;
    uint32_t digest[4], stated_size;

    if (size < 32 || (stated_size = read_u32((char *)data + 24)) < digest_end)
        return;
    dxbc_checksum((char *)data + digest_end, (stated_size < size ? stated_size : size) - digest_end, digest);
    memcpy((char *)data + 4, digest, sizeof(digest));
}

static uint64_t mutate_number(uint64_t value, struct random *random)
{
    switch (random_below(random, 8))
    {
        case 0:
            return value ^ UINT64_C(1) << random_below(random, random_below(random, 4) ? 10 : 64);
        case 1:
            return (UINT64_C(1) << random_below(random, 34)) - random_below(random, 3);
        case 2:
            return random_below(random, 4);
        case 3:
            return random_below(random, 40);
        case 4:
            /* Twice any DXIL operation's number, which is how constants are stored. */
            return random_below(random, 260) * 2;
        default:
            return value + random_below(random, 9) - 4;
    }
}

/* Prefers a record that is like "model", which may give only a block. */
static struct bitstream_item *pick_record(struct record_list *list, struct random *random, struct bitstream_item model)
{
    const uint32_t string_code = 1, kind_code = 6;
    struct bitstream_item *fallback = NULL;

    for (uint32_t tries = 0; tries < 400; ++tries)
    {
        struct bitstream_item *item = &list->items.items[random_below(random, list->items.count)];
        const bool is_text = item->block == BLOCK_METADATA && (item->code == string_code || item->code == kind_code);

        if (item->kind != ITEM_RECORD)
            continue;
        fallback = item;
        if (item->block == model.block && (model.code ? item->code == model.code : !is_text || tries % 8 == 7))
            break;
    }
    return fallback;
}

/* Gives the record operands of its own, with one more to spare. */
static uint64_t *unshare_operands(struct arena *arena, struct record_list *list, struct bitstream_item *record)
{
    uint64_t *copy;

    VECTOR_RESERVE(arena, &list->operands, (size_t)list->operands.count + record->operand_count + 1);
    copy = &list->operands.items[list->operands.count];
    memcpy(copy, &list->operands.items[record->first_operand], record->operand_count * sizeof(*copy));
    copy[record->operand_count] = 1;
    record->first_operand = list->operands.count;
    list->operands.count += record->operand_count + 1;
    return copy;
}

static void edit_records(struct arena *arena, struct record_list *list, struct random *random)
{
    static const uint8_t blocks[] = {BLOCK_FUNCTION, BLOCK_FUNCTION, BLOCK_FUNCTION, BLOCK_FUNCTION, BLOCK_FUNCTION,
            BLOCK_CONSTANTS, BLOCK_CONSTANTS, BLOCK_CONSTANTS, BLOCK_METADATA, BLOCK_METADATA, BLOCK_METADATA,
            BLOCK_TYPES, BLOCK_MODULE, BLOCK_SYMBOLS};
    struct bitstream_item *record, *other, saved = {.block = blocks[random_below(random, ARRAY_SIZE(blocks))]};

    VECTOR_RESERVE(arena, &list->items, (size_t)list->items.count + 1);
    if (!(record = pick_record(list, random, saved)) || !(other = pick_record(list, random, *record)))
        return;

    uint64_t *operands = unshare_operands(arena, list, record);
    const uint32_t index = random_below(random, record->operand_count);
    const size_t following = (size_t)(list->items.items + list->items.count - record - 1);

    saved = *record;
    switch (random_below(random, 20))
    {
        case 0:
            memmove(record, record + 1, following * sizeof(*record));
            --list->items.count;
            break;
        case 1:
            memmove(record + 1, record, (following + 1) * sizeof(*record));
            ++list->items.count;
            break;
        case 2:
            other = record[1].kind == ITEM_RECORD ? record + 1 : other;
            FALLTHROUGH;
        case 3:
            *record = *other;
            *other = saved;
            break;
        case 4:
            *record = *other;
            break;
        case 5:
            record->operand_count = random_below(random, 2) ? index : record->operand_count + 1;
            break;
        case 6:
            record->code = random_below(random, 48);
            break;
        case 7:
        case 8:
        case 9:
            operands[index] = index < other->operand_count ? list->operands.items[other->first_operand + index] : 0;
            break;
        case 10:
        case 11:
            operands[index] = operands[random_below(random, record->operand_count)];
            break;
        default:
            operands[index] = mutate_number(operands[index], random);
            break;
    }
}

/* The DXIL header and TPF both start with a word that holds the stage and the shader model. */
static uint32_t mutate_version(uint32_t version, struct random *random)
{
    if (random_below(random, 4))
        return (version & 0xffff) | random_below(random, random_below(random, 2) ? 6 : 16) << 16;
    return (version & ~0xfu) | random_below(random, random_below(random, 2) ? 2 : 10);
}

static bool mutate_dxil(struct arena *arena, struct vkd3d_shader_code *section, struct random *random, uint32_t edits)
{
    struct vkd3d_shader_code bitcode;
    struct record_list list;
    uint32_t *words;

    if (section->size < DXIL_HEADER_SIZE)
        return false;
    bitcode = (struct vkd3d_shader_code){
            (const char *)section->code + DXIL_HEADER_SIZE, section->size - DXIL_HEADER_SIZE};
    if (!records_read(arena, bitcode, &list))
        return false;
    while (edits--)
        edit_records(arena, &list, random);
    bitcode = records_write(arena, &list);

    words = arena_alloc(arena, DXIL_HEADER_SIZE + bitcode.size, 1);
    memcpy(words, section->code, DXIL_HEADER_SIZE);
    memcpy((char *)words + DXIL_HEADER_SIZE, bitcode.code, bitcode.size);
    *section = (struct vkd3d_shader_code){words, DXIL_HEADER_SIZE + bitcode.size};
    words[1] = (uint32_t)section->size / 4;
    words[5] = (uint32_t)bitcode.size;
    if (!random_below(random, 32))
        words[0] = mutate_version(words[0], random);
    return true;
}

static bool mutate_words(struct arena *arena, struct vkd3d_shader_code *section, struct random *random, uint32_t edits)
{
    /* Where the fields of TPF's opcode and operand tokens start, and their widths. */
    static const uint8_t fields[][2] = {
            {0, 8}, {0, 8}, {0, 2}, {2, 2}, {4, 4}, {4, 8}, {11, 5}, {12, 6}, {16, 4}, {20, 5}};
    const uint32_t count = (uint32_t)(section->size / 4);
    uint32_t *words;

    if (!count)
        return false;
    words = memcpy(arena_alloc(arena, section->size, 1), section->code, section->size);
    section->code = words;
    while (edits--)
    {
        uint32_t *word = &words[random_below(random, count)];
        const uint8_t *field = fields[random_below(random, ARRAY_SIZE(fields))];
        const uint32_t how = random_below(random, 8);

        if (word == words && how < 6)
            *word = mutate_version(*word, random);
        else if (how == 0)
            *word = words[random_below(random, count)];
        else if (how == 1 || *word < 256)
            *word = (uint32_t)mutate_number(*word, random);
        else
            *word ^= random_below(random, 1u << field[1]) << field[0];
    }
    return true;
}

/* Returns the offset of the instruction after the one at "offset", or the end if its length is wrong. */
static size_t next_instruction(struct vkd3d_shader_code tpf, size_t offset)
{
    const size_t length =
            offset + 4 <= tpf.size ? 4 * (size_t)(read_u32((const char *)tpf.code + offset) >> 24 & 0x7f) : 0;

    return length && length <= tpf.size - offset ? offset + length : tpf.size;
}

/* Picks up to "count" whole instructions. */
static struct vkd3d_shader_code pick_instructions(struct vkd3d_shader_code tpf, struct random *random, uint32_t count)
{
    const size_t goal = random_below(random, (uint32_t)tpf.size);
    size_t start = TPF_HEADER_SIZE, end;

    while ((end = next_instruction(tpf, start)) <= goal)
        start = end;
    for (end = start; count--;)
        end = next_instruction(tpf, end);
    return (struct vkd3d_shader_code){(const char *)tpf.code + start, end - start};
}

static bool splice_tpf(
        struct arena *arena, struct vkd3d_shader_code *tpf, struct vkd3d_shader_code donor, struct random *random)
{
    if (tpf->size < TPF_HEADER_SIZE || donor.size < TPF_HEADER_SIZE)
        return false;

    const struct vkd3d_shader_code removed = pick_instructions(*tpf, random, random_below(random, 2));
    const struct vkd3d_shader_code added =
            pick_instructions(donor, random, random_below(random, 5) / 2 + !removed.size);
    const size_t before = (size_t)((const char *)removed.code - (const char *)tpf->code);
    const size_t size = tpf->size - removed.size + added.size;
    uint32_t *words = arena_alloc(arena, size, 1);

    memcpy(words, tpf->code, before);
    memcpy((char *)words + before, added.code, added.size);
    memcpy((char *)words + before + added.size, (const char *)removed.code + removed.size, size - before - added.size);
    words[1] = (uint32_t)size / 4;
    *tpf = (struct vkd3d_shader_code){words, size};
    return true;
}

static void give_up(struct arena *arena)
{
    (void)arena;
    abort();
}

void init_test_arena(struct arena *arena, size_t first_chunk_size)
{
    arena_init(arena, first_chunk_size, give_up);
}

struct open_shader
{
    struct vkd3d_shader_dxbc_desc desc;
    /* How many sections are left at the start of the list. */
    uint32_t count;
    struct vkd3d_shader_code *dxil, *tpf;
    struct arena arena;
};

static void open_shader(struct open_shader *shader, struct vkd3d_shader_code container)
{
    *shader = (struct open_shader){0};
    init_test_arena(&shader->arena, container.size * 64);
    if (vkd3d_shader_parse_dxbc(&container, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &shader->desc, NULL) < 0)
        shader->desc = (struct vkd3d_shader_dxbc_desc){0};
    for (size_t i = 0; i < shader->desc.section_count; ++i)
    {
        struct vkd3d_shader_dxbc_section_desc *kept = &shader->desc.sections[shader->count];
        const uint32_t tag = shader->desc.sections[i].tag;

        /* These are large, and the library does not read them. */
        if (tag == DXBC_TAG_STAT || tag == DXBC_TAG_RDEF || tag == DXBC_TAG('I', 'L', 'D', 'B'))
            continue;
        *kept = shader->desc.sections[i];
        if (tag == DXBC_TAG_DXIL)
            shader->dxil = &kept->data;
        else if (tag == DXBC_TAG_SHEX || tag == DXBC_TAG_SHDR)
            shader->tpf = &kept->data;
        ++shader->count;
    }
}

static struct vkd3d_shader_code close_shader(struct open_shader *shader, bool write)
{
    struct vkd3d_shader_code container = {0};

    if (write && vkd3d_shader_serialize_dxbc(shader->count, shader->desc.sections, &container, NULL) < 0)
        abort();
    arena_free(&shader->arena);
    vkd3d_shader_free_dxbc(&shader->desc);
    return container;
}

struct vkd3d_shader_code mutate_shader(struct vkd3d_shader_code container, struct random *random, uint32_t edit_count)
{
    struct open_shader shader;
    struct arena *arena = &shader.arena;
    bool edited = false;

    open_shader(&shader, container);
    if (shader.count && edit_count && !random_below(random, shader.dxil ? 32 : 5))
        edited =
                mutate_words(arena, &shader.desc.sections[random_below(random, shader.count)].data, random, edit_count);
    else if (shader.dxil)
        edited = mutate_dxil(arena, shader.dxil, random, edit_count);
    else if (shader.tpf && random_below(random, 6))
        edited = mutate_words(arena, shader.tpf, random, edit_count);
    else if (shader.tpf)
        edited = splice_tpf(arena, shader.tpf, *shader.tpf, random);
    return close_shader(&shader, edited);
}

struct vkd3d_shader_code splice_shaders(
        struct vkd3d_shader_code container, struct vkd3d_shader_code donor_container, struct random *random)
{
    struct open_shader shader, donor;
    bool edited;

    open_shader(&shader, container);
    open_shader(&donor, donor_container);
    edited = shader.tpf && donor.tpf && splice_tpf(&shader.arena, shader.tpf, *donor.tpf, random);
    close_shader(&donor, false);
    return close_shader(&shader, edited);
}
