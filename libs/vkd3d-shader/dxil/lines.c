/* Source lines. The ILDB section is the module as it was before DXC took its debug information out, so it has the same
 * functions and blocks, and the same instructions with a few more between them. The DXIL section is translated either
 * way, and each of its instructions takes the line of the next one with its code in the same block of ILDB. */
#include "dxbc/container.h"
#include "dxil/debug.h"
#include "vkd3d-common/printable.h"
#include "vsir/lines.h"

/* Operands of records. Each holds a metadata number plus one. */
#define FILE_NAME 1
#define SUBPROGRAM_FILE 4
#define LEXICAL_BLOCK_FILE 2
#define CALL_TYPE 2

/* How far a function of ILDB may be longer than twice its counterpart. */
#define MAX_EXTRA_INSTRUCTIONS 128

enum location_field
{
    LOCATION_LINE,
    LOCATION_COLUMN,
    LOCATION_SCOPE,
    LOCATION_FIELD_COUNT,
};

struct dxil_line
{
    uint32_t code;
    struct source_location location;
};

struct function_lines
{
    VECTOR(struct dxil_line) instructions;
    /* Where each block ends among those. */
    VECTOR(uint32_t) block_ends;
};

struct dxil_lines
{
    /* By function of the DXIL section. */
    struct function_lines *functions;
};

/* A string, or the step from a scope to its file or from a file to its name. */
struct file_link
{
    const char *text;
    uint64_t next;
};

struct line_reader
{
    const struct vkd3d_shader_code *section;
    const struct dxil_module *translated;
    struct dxil_module module;
    VECTOR(struct file_link) links;
    struct dxil_lines lines;
};

static uint64_t operand_or_none(const struct bitstream_record *record, uint32_t index)
{
    return index < record->count ? record->operands[index] : 0;
}

static struct file_link read_link(struct dxil_module *module, const struct bitstream_record *record)
{
    /* The end of a path says most, and the source itself is among the strings. */
    const uint32_t kept = min_u32(record->count, PRINTABLE_MAX_LENGTH);

    switch (record->code)
    {
        case DXIL_RECORD_STRING:
            return (struct file_link){.text = dxil_copy_text(module, record->operands + (record->count - kept), kept)};
        case DXIL_RECORD_FILE:
            return (struct file_link){.next = operand_or_none(record, FILE_NAME)};
        case DXIL_RECORD_SUBPROGRAM:
            return (struct file_link){.next = operand_or_none(record, SUBPROGRAM_FILE)};
        case DXIL_RECORD_LEXICAL_BLOCK:
        case DXIL_RECORD_LEXICAL_BLOCK_FILE:
            return (struct file_link){.next = operand_or_none(record, LEXICAL_BLOCK_FILE)};
        default:
            return (struct file_link){0};
    }
}

static void read_links(struct line_reader *l, struct bitstream_block *block)
{
    struct bitstream_record record;

    while (bitstream_next_record(block, &record))
    {
        if (!dxil_record_has_number(record.code))
            continue;

        const struct file_link link = read_link(&l->module, &record);

        *VECTOR_PUSH(&l->module.context->scratch, &l->links) = link;
    }
}

static struct file_link link_at(const struct line_reader *l, uint64_t reference)
{
    return reference && reference <= l->links.count ? l->links.items[reference - 1] : (struct file_link){0};
}

static struct source_location read_location(const struct line_reader *l, const struct bitstream_record *record)
{
    dxil_need_operands(&l->module, record, LOCATION_FIELD_COUNT);

    const struct file_link file = link_at(l, link_at(l, record->operands[LOCATION_SCOPE]).next);
    const struct source_location location = {link_at(l, file.next).text, (uint32_t)record->operands[LOCATION_LINE],
            (uint32_t)record->operands[LOCATION_COLUMN]};

    return location.name && location.line ? location : (struct source_location){0};
}

/* Only llvm.dbg.value and llvm.dbg.declare take metadata. */
static bool is_debug_call(const struct dxil_module *module, const struct bitstream_record *record)
{
    if (record->code != DXIL_CALL)
        return false;

    const struct dxil_type *type = dxil_type_at(module, operand_or_none(record, CALL_TYPE));

    return type->kind == DXIL_TYPE_FUNCTION && type->count
            && dxil_type_at(module, type->members[0])->kind == DXIL_TYPE_METADATA;
}

static bool is_terminator(uint32_t code)
{
    return code == DXIL_RETURN || code == DXIL_BRANCH || code == DXIL_SWITCH || code == DXIL_UNREACHABLE;
}

/* A location follows its instruction. */
static void read_function(const struct line_reader *l, struct bitstream_block *block, struct function_lines *function)
{
    struct arena *scratch = &l->module.context->scratch;
    struct source_location latest = {0};
    struct dxil_line *last = NULL;
    struct bitstream_record record;

    while (bitstream_next_record(block, &record))
    {
        if (record.code == DXIL_DEBUG_LOCATION)
            latest = read_location(l, &record);
        if (last && (record.code == DXIL_DEBUG_LOCATION || record.code == DXIL_DEBUG_LOCATION_AGAIN))
            last->location = latest;
        last = NULL;
        if (record.code == DXIL_DEBUG_LOCATION || record.code == DXIL_DEBUG_LOCATION_AGAIN
                || record.code == DXIL_DECLARE_BLOCKS || is_debug_call(&l->module, &record))
            continue;
        last = VECTOR_PUSH(scratch, &function->instructions);
        *last = (struct dxil_line){.code = record.code};
        if (is_terminator(record.code))
            *VECTOR_PUSH(scratch, &function->block_ends) = function->instructions.count;
    }
}

/* Bodies come in the order of their functions. */
static struct function_lines *next_function(const struct line_reader *l, uint32_t *next)
{
    while (*next < l->translated->functions.count && !l->translated->functions.items[*next].bitcode)
        ++*next;
    if (*next == l->translated->functions.count)
        dxil_fail(&l->module, DXIL_ERROR_RECORD, "The debug information has more functions than the shader.");
    return &l->lines.functions[(*next)++];
}

static void read_section(struct shader_context *context, void *data)
{
    struct line_reader *l = data;
    struct bitstream_block block = dxil_open_bitcode(&l->module, l->section->code, l->section->size), inner;
    uint32_t next = 0;

    l->lines.functions = ARENA_NEW(&context->scratch, struct function_lines, l->translated->functions.count);
    while (dxil_next_inner_block(&block, &inner))
    {
        if (inner.id == DXIL_BLOCK_TYPES)
            dxil_read_types(&l->module, &inner);
        else if (inner.id == DXIL_BLOCK_METADATA)
            read_links(l, &inner);
        else if (inner.id == DXIL_BLOCK_FUNCTION)
            read_function(l, &inner, next_function(l, &next));
    }
}

void dxil_read_lines(struct dxil_reader *r)
{
    const struct vkd3d_shader_code *section = dxbc_find_section(r->debug_container, DXBC_TAG_ILDB);
    struct shader_context *context = r->module.context;
    struct line_reader *l;

    if (!section)
        return;
    l = ARENA_NEW(&context->scratch, struct line_reader, 1);
    l->section = section;
    l->translated = &r->module;
    l->module.context = context;
    l->module.arena = &context->arena;
    if (context_try(context, read_section, l))
        r->lines = &l->lines;
    else
        context_warn(context, DXIL_WARNING_DEBUG_INFORMATION,
                "The debug information is damaged or belongs to another shader, so source lines are left out.");
}

struct dxil_line_cursor dxil_lines_of_block(
        const struct dxil_reader *r, const struct dxil_function *function, uint32_t block)
{
    const struct function_lines *lines = &r->lines->functions[function - r->module.functions.items];
    const struct dxil_line *instructions = lines->instructions.items;
    const uint32_t *ends = lines->block_ends.items;

    /* The second test keeps the search linear, however often the function is inlined. */
    if (lines->block_ends.count != function->body->blocks.count
            || lines->instructions.count > 2ull * function->body->instruction_count + MAX_EXTRA_INSTRUCTIONS)
        return (struct dxil_line_cursor){0};
    return (struct dxil_line_cursor){instructions + (block ? ends[block - 1] : 0), instructions + ends[block]};
}

void dxil_set_line(struct dxil_reader *r, struct dxil_line_cursor *cursor, uint32_t code)
{
    struct source_location location = {0};

    while (cursor->next != cursor->end && cursor->next->code != code)
        ++cursor->next;
    if (cursor->next != cursor->end)
        location = (cursor->next++)->location;
    vsir_set_line(r->program, location);
}
