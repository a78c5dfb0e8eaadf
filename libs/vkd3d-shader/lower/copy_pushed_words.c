/* Reads a constant buffer that is push constants through a local copy where the row can differ between lanes. Vulkan
 * wants an index into push constants to be uniform, and drivers give every lane the first one's row.
 *
 * Each column is an array of its own. As in constant_buffers.c, an index beyond it gives its last element. */
#include "lower/divergence.h"
#include "lower/rows.h"
#include "lower/support.h"

struct pushed_copies
{
    /* By resource: the variable of its first column plus one, or 0. The other columns follow it. */
    uint32_t *variables;
    /* By instruction. */
    bool *reads_copy;
};

/* 0 unless the resource is push constants. */
static uint32_t pushed_word_count(const struct vsir_job *job, const struct vsir_resource *resource)
{
    const struct binding *binding = resource->record ? lower_record(job, resource->record) : NULL;

    if (!binding || binding->place != BINDING_WORDS || !binding->word_count)
        return 0;
    return lower_record(job, binding->block)->descriptor == VSIR_DESCRIPTOR_PUSH_CONSTANTS ? binding->word_count : 0;
}

static bool has_pushed_words(const struct vsir_job *job)
{
    for (uint32_t i = 0; i < job->program->resources.count; ++i)
    {
        if (pushed_word_count(job, &job->program->resources.items[i]))
            return true;
    }
    return false;
}

static struct vsir_id_list find_computed_loads(const struct vsir_job *job)
{
    static const bool wanted[VSIR_OP_COUNT] = {[VSIR_OP_CBUFFER_LOAD] = true};
    const struct vsir_program *program = job->program;
    struct vsir_id_list loads = vsir_find_accesses(program, wanted);
    uint32_t count = 0;

    for (uint32_t i = 0; i < loads.count; ++i)
    {
        const vsir_id *operands = vsir_get(program, loads.ids[i])->operands;

        if (!vsir_is_constant(program, operands[1])
                && pushed_word_count(job, vsir_resource_of(program, operands[0])) > ROW_WIDTH)
            loads.ids[count++] = loads.ids[i];
    }
    loads.count = count;
    return loads;
}

/* Gives the variable of the first column. */
static uint32_t build_copy(struct vsir_job *job, uint32_t index)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const struct vsir_resource *resource = &program->resources.items[index];
    const uint32_t word_count = pushed_word_count(job, resource), first = program->variables.count;
    const vsir_id descriptor = vsir_u32(program, resource->first_register);
    const vsir_id handle = vsir_build(b, VSIR_OP_HANDLE, VSIR_HANDLE, index, WORDS(descriptor));
    vsir_id words = 0;

    for (uint32_t column = 0; column < ROW_WIDTH; ++column)
        vsir_add_variable(program, VSIR_STORAGE_PRIVATE, VSIR_U32, (word_count - 1 - column) / ROW_WIDTH + 1);
    for (uint32_t word = 0; word < word_count; ++word)
    {
        const uint32_t column = word % ROW_WIDTH;
        const vsir_id row = vsir_u32(program, word / ROW_WIDTH);

        if (!column)
            words = vsir_build2(b, VSIR_OP_CBUFFER_LOAD, U32X4, handle, row);
        vsir_build(b, VSIR_OP_STORE, VSIR_VOID, first + column, WORDS(row, vsir_build_extract(b, words, column)));
    }
    return first;
}

/* The builder only appends, so the entry block's instructions are set aside meanwhile. */
static uint32_t build_copy_first(struct vsir_job *job, uint32_t resource)
{
    struct vsir_block *entry = &job->program->functions[VSIR_FUNCTION_MAIN].blocks.items[0];
    const struct vsir_block rest = *entry;
    uint32_t variable;

    entry->first = entry->last = 0;
    lower_go_to_entry(job);
    variable = build_copy(job, resource);
    vsir_get(job->program, entry->last)->next = rest.first;
    if (rest.first)
        entry->last = rest.last;
    return variable;
}

static bool prepare(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    struct pushed_copies *copies;
    struct vsir_id_list loads;
    const bool *differs;

    if (!has_pushed_words(job))
        return false;
    loads = find_computed_loads(job);
    if (!loads.count)
        return false;
    differs = divergence_find(job, loads);
    copies = ARENA_NEW(program->arena, struct pushed_copies, 1);
    copies->variables = ARENA_NEW(program->arena, uint32_t, program->resources.count);
    for (uint32_t i = 0; i < loads.count; ++i)
    {
        const uint32_t resource = vsir_get(program, vsir_get(program, loads.ids[i])->operands[0])->literal;

        if (differs[i] && !copies->variables[resource])
            copies->variables[resource] = build_copy_first(job, resource) + 1;
    }
    copies->reads_copy = ARENA_NEW(program->arena, bool, program->instructions.count);
    for (uint32_t i = 0; i < loads.count; ++i)
        copies->reads_copy[loads.ids[i]] = differs[i];
    job->state = copies;
    return true;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const struct pushed_copies *copies = job->state;
    const struct vsir_instruction load = *vsir_get(program, id);
    vsir_id words[ROW_WIDTH];

    if (!copies->reads_copy[id])
        return;
    for (uint32_t column = 0; column < ROW_WIDTH; ++column)
    {
        const uint32_t variable = copies->variables[vsir_get(program, load.operands[0])->literal] - 1 + column;
        const vsir_id last_row = vsir_u32(program, program->variables.items[variable].length - 1);
        const vsir_id row = vsir_build2(b, VSIR_OP_UMIN, VSIR_U32, load.operands[1], last_row);

        words[column] = vsir_build(b, VSIR_OP_LOAD, VSIR_U32, variable, WORDS(row));
    }
    vsir_replace(program, id, vsir_build_bitcast(b, load.type, vsir_build_vector(b, words, ROW_WIDTH)));
}

const struct vsir_pass lower_copy_pushed_words = {
        .name = "copy-pushed-words", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_CBUFFER_LOAD)};
