#include "cfg/explain.h"
#include "vsir/lines.h"

struct vsir_explanation
{
    struct string_buffer text;
    /* All from a function and a block. The last gives the header of the loop whose selector the block tests. */
    struct hash_table obstacles, culprits, dispatches;
};

void vsir_start_explaining(struct vsir_program *program)
{
    program->explanation = ARENA_NEW(program->arena, struct vsir_explanation, 1);
    program->explanation->text.arena = program->arena;
}

void vsir_write_explanation(struct string_buffer *buffer, const struct vsir_program *program)
{
    const char *text = program->explanation->text.text;

    string_buffer_puts(buffer, text ? text : "No selector is needed.\n");
}

static void put_line_in_brackets(struct string_buffer *buffer, struct source_location location)
{
    if (!location.line)
        return;
    string_buffer_puts(buffer, " (");
    vsir_put_line(buffer, location);
    string_buffer_puts(buffer, ")");
}

static void put_block_start(struct string_buffer *buffer, const struct vsir_program *program,
        const struct vsir_function *function, uint32_t block)
{
    string_buffer_printf(buffer, "b%" PRIu32, block);
    put_line_in_brackets(buffer, vsir_first_line(program, &function->blocks.items[block]));
}

static uint32_t function_index(const struct vsir_regions *regions)
{
    return (uint32_t)(regions->function - regions->program->functions);
}

void vsir_note_dispatch(const struct vsir_regions *regions, uint32_t loop)
{
    const struct vsir_program *program = regions->program;

    for (uint32_t block = regions->items[loop].exit; block < regions->function->blocks.count; ++block)
        *hash_table_slot(program->arena, &program->explanation->dispatches, function_index(regions), block) =
                regions->items[loop].header;
}

/* Such a block is in no picture, so its number would say nothing. Returns false for any other. */
static bool put_dispatch(struct string_buffer *buffer, const struct vsir_regions *regions, uint32_t block)
{
    const uint32_t header = hash_table_get(&regions->program->explanation->dispatches, function_index(regions), block);

    if (header)
        string_buffer_printf(buffer, "the test after loop b%" PRIu32, header);
    return header;
}

static void put_block_end(struct string_buffer *buffer, const struct vsir_regions *regions, uint32_t block)
{
    if (put_dispatch(buffer, regions, block))
        return;
    string_buffer_printf(buffer, "b%" PRIu32, block);
    put_line_in_brackets(buffer, vsir_terminator_line(regions->program, &regions->function->blocks.items[block]));
}

void vsir_explain_entries(const struct vsir_program *program, const struct vsir_function *function, uint32_t header,
        const uint32_t *entries, uint32_t count)
{
    struct string_buffer *text = &program->explanation->text;

    string_buffer_printf(
            text, "Loop b%" PRIu32 " needs a selector: it is a cycle with %" PRIu32 " entries.\n", header, count);
    for (uint32_t i = 0; i < count; ++i)
    {
        string_buffer_puts(text, "    It is entered at ");
        put_block_start(text, program, function, entries[i]);
        string_buffer_puts(text, ".\n");
    }
}

void vsir_note_obstacle(
        const struct vsir_regions *regions, uint32_t block, enum vsir_exit_obstacle obstacle, vsir_id culprit)
{
    struct vsir_explanation *explanation = regions->program->explanation;
    struct arena *arena = regions->program->arena;

    *hash_table_slot(arena, &explanation->obstacles, function_index(regions), block) = obstacle;
    if (culprit)
        *hash_table_slot(arena, &explanation->culprits, function_index(regions), block) = culprit;
}

static void put_obstacle(struct string_buffer *buffer, const struct vsir_regions *regions, uint32_t block)
{
    static const char *const reasons[] = {
            /* Nothing is noted for a block that could never move. */
            [VSIR_EXIT_MAY_MOVE] = "other code leads there too",
            [VSIR_EXIT_IS_LAST] = "it is the loop's natural end",
            [VSIR_EXIT_ONLY_RETURNS] = "it only returns",
            [VSIR_EXIT_MEETS_LATCH] = "the loop's last test and other exits meet there",
            [VSIR_EXIT_HAS_LOOP] = "it leads into another loop",
            [VSIR_EXIT_IS_LARGE] = "too much code follows to move it inside",
            [VSIR_EXIT_IS_CONVERGENT] = "lanes must meet after the loop for ",
            [VSIR_EXIT_FORKS] = "it leads on to two places",
            [VSIR_EXIT_RETURNS_TOO_OFTEN] = "loops hold too many returns already",
            [VSIR_EXIT_SHARES_MEMORY] = "lanes could tell a move through the memory that they share",
    };
    const struct vsir_program *program = regions->program;
    const vsir_id culprit = hash_table_get(&program->explanation->culprits, function_index(regions), block);

    string_buffer_puts(
            buffer, reasons[hash_table_get(&program->explanation->obstacles, function_index(regions), block)]);
    if (!culprit)
        return;
    string_buffer_puts(buffer, vsir_opcodes[vsir_get(program, culprit)->op].name);
    put_line_in_brackets(buffer, vsir_line_of(program, culprit));
}

void vsir_describe_exit(struct string_buffer *buffer, const struct vsir_regions *regions, uint32_t from, uint32_t to,
        uint32_t loop, uint32_t outermost)
{
    string_buffer_puts(buffer, "    ");
    put_block_end(buffer, regions, from);
    string_buffer_puts(buffer, " leaves for ");
    put_block_start(buffer, regions->program, regions->function, to);
    if (loop == outermost)
    {
        string_buffer_puts(buffer, ", which stays outside: ");
        put_obstacle(buffer, regions, to);
    }
    else
    {
        string_buffer_printf(buffer, ", which is outside loop b%" PRIu32 " too", regions->items[outermost].header);
    }
    string_buffer_puts(buffer, ".\n");
}

void vsir_explain_loop(const struct vsir_regions *regions, uint32_t loop, uint32_t target_count, const char *exits)
{
    struct string_buffer *text = &regions->program->explanation->text;

    string_buffer_puts(text, "Loop ");
    put_block_start(text, regions->program, regions->function, regions->items[loop].header);
    string_buffer_printf(text, " needs a selector: it has %" PRIu32 " ways on.\n%s", target_count, exits);
}

void vsir_explain_flattening(const struct vsir_program *program)
{
    string_buffer_puts(&program->explanation->text,
            "The code nests more deeply than drivers can be trusted with, so its deep parts are put in a row.\n");
}

static void put_site(struct string_buffer *buffer, const struct vsir_regions *regions, const struct vsir_site *site)
{
    if (site->kind == VSIR_SITE_BREAK || site->kind == VSIR_SITE_END)
        string_buffer_puts(buffer, site->kind == VSIR_SITE_BREAK ? "the row's break" : "the row's end");
    else if (!put_dispatch(buffer, regions, site->block))
        put_block_start(buffer, regions->program, regions->function, site->block);
}

void vsir_explain_jump(const struct vsir_layout *layout, const struct vsir_site *from, const struct vsir_site *passed,
        const struct vsir_site *target)
{
    const struct vsir_regions *regions = layout->regions;
    struct string_buffer *text = &regions->program->explanation->text;

    string_buffer_puts(text, from->body ? "The jump from the end of loop " : "The jump from ");
    put_block_end(text, regions, from->block);
    string_buffer_puts(text, " to ");
    put_site(text, regions, target);
    string_buffer_puts(text, " needs a selector: it passes ");
    put_site(text, regions, passed);
    string_buffer_puts(text, ", where others meet.\n");
}
