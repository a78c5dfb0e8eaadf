/* Reads a constant buffer in place of a local array that only copies it. Compilers leave such a copy where an array or
 * a structure is passed by value, and a driver indexes it through a ladder of selects, or in scratch memory.
 *
 * Every store must put the same word of the buffer in the same element, and every load must follow a store to each. */
#include "lower/flow.h"
#include "lower/ranges.h"
#include "lower/rows.h"
#include "lower/support.h"

/* A few selects are faster than a load. */
#define MIN_LENGTH 5

/* A word of a constant buffer. */
struct place
{
    uint32_t resource, word;
    vsir_id descriptor;
};

struct element
{
    uint32_t word;
    /* The filling that last stored it. */
    uint32_t filling;
};

struct copy
{
    /* NULL unless the variable may be a copy. */
    struct element *elements;
    /* Of element 0, once "stride" is known. */
    struct place first;
    /* In words: 1, or whole rows, perhaps backwards. */
    uint32_t stride;
    /* A filling is a series of stores, each of which dominates the next. */
    uint32_t filling, filled_count, last_block;
};

struct copies
{
    /* By variable. */
    struct copy *variables;
    /* By load: its index is known to be in range. */
    bool *is_proved;
};

static const bool is_variable_access[VSIR_OP_COUNT] = {
        [VSIR_OP_LOAD] = true, [VSIR_OP_STORE] = true, [VSIR_OP_ATOMIC] = true};

static struct copy *copy_of(const struct copies *copies, const struct vsir_instruction *access)
{
    return &copies->variables[access->op == VSIR_OP_ATOMIC ? vsir_atomic_variable(access->literal) : access->literal];
}

static bool find_place(const struct vsir_job *job, vsir_id value, struct place *place)
{
    const struct vsir_program *program = job->program;
    const struct vsir_instruction *part = vsir_get(program, value), *load, *handle, *row;

    if (part->op == VSIR_OP_BITCAST)
        part = vsir_get(program, part->operands[0]);
    if (part->op != VSIR_OP_EXTRACT)
        return false;
    load = vsir_get(program, part->operands[0]);
    if (load->op != VSIR_OP_CBUFFER_LOAD)
        return false;
    handle = vsir_get(program, load->operands[0]);
    row = vsir_get(program, load->operands[1]);
    if (!vsir_is_constant(program, handle->operands[0]) || row->op != VSIR_OP_CONSTANT || row->bits >= MAX_CBUFFER_ROWS)
        return false;
    *place = (struct place){handle->literal, (uint32_t)row->bits * ROW_WIDTH + part->literal, handle->operands[0]};
    /* Vulkan wants an index into push constants to be uniform. */
    return lower_record(job, program->resources.items[handle->literal].record)->place != BINDING_WORDS;
}

static bool is_copying_store(const struct vsir_job *job, const struct vsir_instruction *store, struct place *place)
{
    const struct vsir_variable *variable = &job->program->variables.items[store->literal];
    const struct vsir_instruction *index = vsir_get(job->program, store->operands[0]);

    return variable->storage == VSIR_STORAGE_PRIVATE && variable->length >= MIN_LENGTH && index->op == VSIR_OP_CONSTANT
            && index->bits < variable->length && find_place(job, store->operands[1], place);
}

/* Gives the number of copying stores to each variable, or NULL if none has enough. Most shaders get no further. */
static const uint32_t *count_stores(const struct vsir_job *job, struct vsir_id_list accesses)
{
    const struct vsir_program *program = job->program;
    uint32_t *counts = ARENA_NEW(program->arena, uint32_t, program->variables.count);
    bool any_has_enough = false;

    for (uint32_t i = 0; i < accesses.count; ++i)
    {
        const struct vsir_instruction *access = vsir_get(program, accesses.ids[i]);
        struct place place;

        if (access->op == VSIR_OP_STORE && is_copying_store(job, access, &place))
            any_has_enough |= ++counts[access->literal] == program->variables.items[access->literal].length;
    }
    return any_has_enough ? counts : NULL;
}

static bool note_store(const struct vsir_job *job, struct copy *copy, const struct vsir_instruction *store)
{
    struct element *element;
    struct place place;

    if (store->op != VSIR_OP_STORE || !is_copying_store(job, store, &place))
        return false;
    element = &copy->elements[vsir_get(job->program, store->operands[0])->bits];
    if (!copy->filling)
        copy->first = place;
    if (place.resource != copy->first.resource || place.descriptor != copy->first.descriptor)
        return false;
    if (element->filling && element->word != place.word)
        return false;
    *element = (struct element){place.word, .filling = 1};
    copy->filling = 1;
    return true;
}

static bool find_stride(struct copy *copy, uint32_t length)
{
    copy->first.word = copy->elements[0].word;
    copy->stride = copy->elements[1].word - copy->first.word;
    for (uint32_t i = 0; i < length; ++i)
    {
        if (!copy->elements[i].filling || copy->elements[i].word != copy->first.word + i * copy->stride)
            return false;
    }
    return (copy->stride == 1 ? copy->first.word : copy->stride) % ROW_WIDTH == 0;
}

/* Leaves "elements" only to the variables whose stores all fit one stride. */
static void match_stores(const struct vsir_job *job, const struct copies *copies, struct vsir_id_list accesses)
{
    const struct vsir_program *program = job->program;

    for (uint32_t i = 0; i < accesses.count; ++i)
    {
        const struct vsir_instruction *access = vsir_get(program, accesses.ids[i]);
        struct copy *copy = copy_of(copies, access);

        if (copy->elements && access->op != VSIR_OP_LOAD && !note_store(job, copy, access))
            copy->elements = NULL;
    }
    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        struct copy *copy = &copies->variables[i];

        if (copy->elements && !find_stride(copy, program->variables.items[i].length))
            copy->elements = NULL;
    }
}

static void start_filling(struct copy *copy)
{
    ++copy->filling;
    copy->filled_count = 0;
}

/* Call it for the accesses in reverse postorder. Returns false for a load that may come too early. */
static bool follow_access(const struct vsir_program *program, const struct flow *flow, struct copy *copy, vsir_id id)
{
    const struct vsir_instruction *access = vsir_get(program, id);
    const uint32_t block = flow->block_of[id];
    const bool follows = copy->filled_count && vsir_dominates(&flow->dominators, copy->last_block, block);
    struct element *element;

    if (access->op == VSIR_OP_LOAD)
        return follows && copy->filled_count == program->variables.items[access->literal].length;
    if (!follows)
        start_filling(copy);
    element = &copy->elements[vsir_get(program, access->operands[0])->bits];
    if (element->filling != copy->filling)
    {
        element->filling = copy->filling;
        copy->last_block = block;
        ++copy->filled_count;
    }
    return true;
}

static void check_loads(struct vsir_job *job, const struct copies *copies, uint32_t function)
{
    const struct vsir_program *program = job->program;
    struct ranges *ranges = ranges_create(job, function);
    const struct flow *flow = flow_of(job, function);

    for (uint32_t i = 0; i < program->variables.count; ++i)
        start_filling(&copies->variables[i]);
    for (uint32_t i = 0; i < flow->cfg.reachable_count; ++i)
    {
        VSIR_FOR_EACH_IN_BLOCK (id, program, &program->functions[function].blocks.items[flow->cfg.order[i]])
        {
            const struct vsir_instruction *access = vsir_get(program, id);
            struct copy *copy = is_variable_access[access->op] ? copy_of(copies, access) : NULL;

            if (!copy || !copy->elements)
                continue;
            if (!follow_access(program, flow, copy, id))
                copy->elements = NULL;
            else if (access->op == VSIR_OP_LOAD)
                copies->is_proved[id] = ranges_prove_below(
                        ranges, access->operands[0], id, program->variables.items[access->literal].length);
        }
    }
}

static bool prepare(struct vsir_job *job)
{
    const struct vsir_program *program = job->program;
    struct vsir_id_list accesses;
    const uint32_t *store_counts;
    struct copies *copies;

    if (!program->has_op[VSIR_OP_STORE] || !program->has_op[VSIR_OP_CBUFFER_LOAD])
        return false;
    accesses = vsir_find_accesses(program, is_variable_access);
    if (!(store_counts = count_stores(job, accesses)))
        return false;

    job->state = copies = ARENA_NEW(program->arena, struct copies, 1);
    copies->variables = ARENA_NEW(program->arena, struct copy, program->variables.count);
    copies->is_proved = ARENA_NEW(program->arena, bool, program->instructions.count);
    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        const uint32_t length = program->variables.items[i].length;

        if (store_counts[i] && store_counts[i] >= length)
            copies->variables[i].elements = ARENA_NEW(program->arena, struct element, length);
    }
    match_stores(job, copies, accesses);
    for (uint32_t i = 0; i < program->function_count; ++i)
        check_loads(job, copies, i);
    return true;
}

/* An index beyond the array reads its last row, so that no more of the buffer is touched than the copy did. */
static vsir_id load_element(struct vsir_job *job, const struct copy *copy, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const struct copies *copies = job->state;
    const struct vsir_instruction load = *vsir_get(program, id);
    uint32_t last_row = program->variables.items[load.literal].length - 1;
    uint32_t column = copy->first.word % ROW_WIDTH;
    uint32_t row_step = (uint32_t)((int32_t)copy->stride / ROW_WIDTH);
    vsir_id row = load.operands[0], handle, words;

    if (copy->stride == 1)
    {
        row = wide_row_of(b, load.operands[0], &column);
        last_row /= ROW_WIDTH;
        row_step = 1;
    }
    if (!copies->is_proved[id])
        row = vsir_build2(b, VSIR_OP_UMIN, VSIR_U32, row, vsir_u32(program, last_row));
    row = vsir_build_u32_op_constant(b, VSIR_OP_IMUL, row, row_step);
    row = vsir_build_u32_op_constant(b, VSIR_OP_IADD, row, copy->first.word / ROW_WIDTH);
    handle = vsir_build(b, VSIR_OP_HANDLE, VSIR_HANDLE, copy->first.resource, WORDS(copy->first.descriptor));
    words = vsir_build(b, VSIR_OP_CBUFFER_LOAD, VSIR_VECTOR(load.type, ROW_WIDTH), 0, WORDS(handle, row));
    return wide_row_element(b, words, load.operands[0], column);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const struct copies *copies = job->state;
    const struct vsir_instruction access = *vsir_get(program, id);
    const struct copy *copy = copy_of(copies, &access);
    vsir_id value;

    if (!copy->elements)
        return;
    if (access.op == VSIR_OP_STORE)
    {
        vsir_remove(&job->cursor);
        return;
    }
    value = load_element(job, copy, id);
    if (!copies->is_proved[id])
    {
        const vsir_id length = vsir_u32(program, program->variables.items[access.literal].length);
        const vsir_id in_range = vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, access.operands[0], length);

        value = vsir_build_select(b, in_range, value, vsir_constant(program, access.type, 0));
    }
    vsir_replace(program, id, value);
}

const struct vsir_pass lower_forward_copies = {
        .name = "forward-copies", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_LOAD, VSIR_OP_STORE)};
