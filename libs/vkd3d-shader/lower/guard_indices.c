/* Keeps each index within its array: a variable, the rows or vertices of an input or output, or a mesh's primitives.
 * Out of range, a load gives 0, and a store or an atomic does nothing. An index that is proved in range costs nothing.
 *
 * A private array gets a spare last row, where stray accesses land; it is 0 unless there are stray stores. Other
 * arrays have a size that the device or another stage counts on. There a load is clamped, and a store is branched
 * round. The parts of a vector or structure share the guard of their row, so that drivers can merge the accesses. */
#include "lower/flow.h"
#include "lower/ranges.h"
#include "lower/rows.h"
#include "lower/support.h"

#define MAX_INDICES 2
#define TRIANGLE_VERTICES 3
#define MATRIX_COLUMNS 4
/* What one SPIR-V constant can hold. */
#define MAX_INITIALISER_LENGTH 65532

struct array
{
    /* As it was declared. */
    uint32_t length;
    uint32_t spare_length;
    bool has_stray_stores;
};

struct store_guard
{
    vsir_id test;
    struct vsir_selection selection;
    uint32_t arm;
};

struct guards
{
    /* By variable. */
    struct array *arrays;
    /* By instruction: a bit for each operand that may be out of range. NULL if there is none. */
    uint8_t *unproved;
    uint32_t instruction_count;
    struct vsir_id_list accesses;
    /* By function; NULL until it is needed. */
    struct ranges *ranges[VSIR_MAX_FUNCTIONS];
    /* The operations of the accesses that need a guard. */
    uint8_t wanted[VSIR_OP_COUNT];
    /* By block: the tests and the clamps that it has, from an index and a constant. */
    struct hash_table tests, clamps;
    struct store_guard last_store;
};

static const bool is_indexed[VSIR_OP_COUNT] = {[VSIR_OP_LOAD] = true,
        [VSIR_OP_STORE] = true,
        [VSIR_OP_ATOMIC] = true,
        [VSIR_OP_LOAD_IO] = true,
        [VSIR_OP_STORE_IO] = true,
        [VSIR_OP_EVAL_CENTROID] = true,
        [VSIR_OP_EVAL_SAMPLE] = true,
        [VSIR_OP_EVAL_OFFSET] = true,
        [VSIR_OP_LOAD_SYSVAL] = true,
        [VSIR_OP_STORE_INDICES] = true};

/* NULL unless the access is to a variable. */
static struct array *array_of(const struct guards *g, const struct vsir_instruction *access)
{
    if (access->op == VSIR_OP_ATOMIC)
        return &g->arrays[vsir_atomic_variable(access->literal)];
    return access->op == VSIR_OP_LOAD || access->op == VSIR_OP_STORE ? &g->arrays[access->literal] : NULL;
}

/* How many values an operand may have; 0 if it is no index. */
static uint32_t length_for(
        const struct vsir_program *program, const struct guards *g, const struct vsir_instruction *access, uint32_t i)
{
    const struct array *array = array_of(g, access);
    const struct vsir_element *element;

    if (!vsir_operand(access, i))
        return 0;
    if (array)
        return i ? 0 : array->length;
    if (access->op == VSIR_OP_STORE_INDICES)
        return i ? 0 : program->properties.output_primitives;
    if (access->op == VSIR_OP_LOAD_SYSVAL)
        return MATRIX_COLUMNS;
    element = vsir_element_of(program, access->literal);
    if (!i)
        return element->rows;
    if (program->stage == VSIR_STAGE_PIXEL && element->interpolation == VSIR_INTERPOLATION_PER_VERTEX)
        return TRIANGLE_VERTICES;
    return vsir_signature_array_length(program, vsir_io_signature(access->literal));
}

static void note_unproved(struct vsir_program *program, struct guards *g, vsir_id id, uint32_t operand)
{
    const struct vsir_instruction *access = vsir_get(program, id);
    struct array *array = array_of(g, access);

    if (!g->unproved)
        g->unproved = ARENA_NEW(program->arena, uint8_t, g->instruction_count);
    g->wanted[access->op] = true;
    g->unproved[id] |= (uint8_t)(1u << operand);
    if (!array || vsir_is_constant(program, access->operands[operand]))
        return;
    if (program->variables.items[array - g->arrays].storage == VSIR_STORAGE_PRIVATE
            && array->length <= MAX_INITIALISER_LENGTH - MAX_ROW_LENGTH)
        array->spare_length =
                max_u32(array->spare_length, row_of(program, access->operands[operand], array->length).length);
    array->has_stray_stores |= access->op != VSIR_OP_LOAD;
}

static bool is_proved(struct vsir_job *job, vsir_id index, vsir_id user, uint32_t length)
{
    struct guards *g = job->state;

    if (vsir_is_constant(job->program, index))
        return vsir_get(job->program, index)->bits < length;
    for (uint32_t i = 0; i < job->program->function_count; ++i)
    {
        if (!g->ranges[i])
            g->ranges[i] = ranges_create(job, i);
        if (ranges_prove_below(g->ranges[i], index, user, length))
            return true;
    }
    return false;
}

static void check_access(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction *access = vsir_get(program, id);

    for (uint32_t i = 0; i < min_u32(access->operand_count, MAX_INDICES); ++i)
    {
        const struct vsir_instruction *index = vsir_get(program, access->operands[i]);
        const bool is_zero = index->op == VSIR_OP_CONSTANT && !index->bits;
        const uint32_t length = is_zero ? 0 : length_for(program, job->state, access, i);

        if (length && !is_proved(job, access->operands[i], id, length))
            note_unproved(program, job->state, id, i);
    }
}

static bool has_arrays(const struct vsir_program *program)
{
    if (program->variables.count || !vsir_stage_is(program, STAGE_BIT(VERTEX) | STAGE_BIT(PIXEL) | STAGE_BIT(COMPUTE)))
        return true;
    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
        {
            const struct vsir_element *element = &program->signatures[signature].items[i];

            if (element->rows > 1 || element->interpolation == VSIR_INTERPOLATION_PER_VERTEX)
                return true;
        }
    }
    return false;
}

static void add_spare(struct vsir_program *program, struct vsir_variable *variable, uint32_t count)
{
    if (variable->initialiser)
    {
        vsir_id *values = ARENA_NEW_UNCLEARED(program->arena, vsir_id, variable->length + count);

        memcpy(values, variable->initialiser, variable->length * sizeof(*values));
        for (uint32_t i = 0; i < count; ++i)
            values[variable->length + i] = vsir_constant(program, variable->type, 0);
        variable->initialiser = values;
    }
    variable->length += count;
}

/* Returns false if there are none. */
static bool find_unproved(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    struct guards *g;

    if (!has_arrays(program))
        return false;
    job->state = g = ARENA_NEW(program->arena, struct guards, 1);
    g->instruction_count = program->instructions.count;
    g->arrays = ARENA_NEW(program->arena, struct array, program->variables.count);
    for (uint32_t i = 0; i < program->variables.count; ++i)
        g->arrays[i].length = program->variables.items[i].length;

    g->accesses = vsir_find_accesses(program, is_indexed);
    for (uint32_t i = 0; i < g->accesses.count; ++i)
        check_access(job, g->accesses.ids[i]);
    return g->unproved;
}

/* ULT or UMIN of the row's start. */
static vsir_id build_once(struct vsir_job *job, enum vsir_opcode op, struct row row, uint32_t constant)
{
    struct guards *g = job->state;
    struct hash_table *table = op == VSIR_OP_ULT ? &g->tests : &g->clamps;
    const vsir_id bound = vsir_u32(job->program, constant);
    const uint32_t tag = job->cursor.first_piece * MAX_ROW_LENGTH + row.length - 1;
    vsir_id *made = hash_table_slot(job->program->arena, table, tag, (uint64_t)row.number << 32 | bound);

    if (!*made)
        *made = vsir_build2(&job->cursor.b, op, op == VSIR_OP_ULT ? VSIR_BOOL : VSIR_U32, row.start, bound);
    return *made;
}

/* Clamps the indices of a load, and gives the condition that all were in range, or 0 if it is not needed. */
static vsir_id confine_indices(struct vsir_job *job, vsir_id id)
{
    const struct guards *g = job->state;
    const struct vsir_instruction access = *vsir_get(job->program, id);
    const struct array *array = array_of(g, &access);
    const bool has_spare = array && array->spare_length, is_load = vsir_traits[access.op] & VSIR_TRAIT_PURE;
    vsir_id in_range = 0;

    for (uint32_t i = 0; i < MAX_INDICES; ++i)
    {
        if (!(g->unproved[id] >> i & 1))
            continue;

        const uint32_t length = length_for(job->program, g, &access, i);
        const struct row row = row_of(job->program, access.operands[i], length);
        const uint32_t last_start = length - row.length;

        if (!has_spare || (access.type != VSIR_VOID && array->has_stray_stores))
        {
            const vsir_id test = build_once(job, VSIR_OP_ULT, row, last_start + 1);

            in_range = in_range ? vsir_build2(&job->cursor.b, VSIR_OP_LOGICAL_AND, VSIR_BOOL, in_range, test) : test;
        }
        if (has_spare || is_load)
        {
            const vsir_id start = build_once(job, VSIR_OP_UMIN, row, has_spare ? length : last_start);

            access.operands[i] = vsir_build_u32_op_constant(&job->cursor.b, VSIR_OP_IADD, start, row.column);
        }
    }
    return in_range;
}

static bool is_never_in_range(const struct vsir_program *program, const struct guards *g, vsir_id id)
{
    for (uint32_t i = 0; i < MAX_INDICES; ++i)
    {
        if ((g->unproved[id] >> i & 1) && vsir_is_constant(program, vsir_get(program, id)->operands[i]))
            return true;
    }
    return false;
}

/* Only a matrix's column is a vector. */
static vsir_id select_or_zero(struct vsir_builder *b, vsir_id condition, vsir_id value, vsir_type type)
{
    const vsir_id zero = vsir_constant(b->program, vsir_type_scalar(type), 0);
    vsir_id parts[4] = {zero, zero, zero, zero};

    for (uint32_t i = 0; value && i < vsir_type_components(type); ++i)
        parts[i] = vsir_build_select(b, condition, vsir_build_extract(b, value, i), zero);
    return vsir_build_vector(b, parts, vsir_type_components(type));
}

static bool only_computes(const struct vsir_program *program, const struct vsir_block *block)
{
    VSIR_FOR_EACH_IN_BLOCK (id, program, block)
    {
        if (vsir_op_is_access(vsir_get(program, id)->op) || !(vsir_traits[vsir_get(program, id)->op] & VSIR_TRAIT_PURE))
            return false;
    }
    return true;
}

static void move_code(struct vsir_program *program, struct vsir_block *from, struct vsir_block *to)
{
    for (vsir_id id = from->first, next; id; id = next)
    {
        next = vsir_get(program, id)->next;
        vsir_insert(program, to, to->last, id);
    }
    from->first = from->last = 0;
}

/* Stores with only arithmetic between them, as the parts of a vertex have, share a branch. That goes before it. */
static void guard_store(struct vsir_cursor *cursor, struct store_guard *last, vsir_id in_range)
{
    struct vsir_builder *b = &cursor->b;

    if (in_range == last->test && b->block == last->selection.merge && only_computes(b->program, vsir_current_block(b)))
    {
        move_code(b->program, vsir_current_block(b), &b->function->blocks.items[last->selection.header]);
    }
    else
    {
        last->test = in_range;
        last->selection = vsir_begin_if(cursor, in_range);
        last->arm = b->block;
        vsir_end_if(cursor, last->selection, 0, 0);
    }
    b->block = last->arm;
    vsir_clone(cursor, cursor->at);
    b->block = last->selection.merge;
    vsir_remove(cursor);
}

static void guard(void *data, vsir_id id)
{
    struct vsir_job *job = data;
    struct guards *g = job->state;
    struct vsir_program *program = job->program;
    struct vsir_cursor *cursor = &job->cursor;
    const vsir_type type = vsir_type_of(program, id);
    vsir_id in_range;

    if (id >= g->instruction_count || !g->unproved[id])
        return;
    if (is_never_in_range(program, g, id))
    {
        if (type == VSIR_VOID)
            vsir_remove(cursor);
        else
            vsir_replace(program, id, select_or_zero(&cursor->b, 0, 0, type));
        return;
    }
    if (!(in_range = confine_indices(job, id)))
        return;
    if (vsir_traits[vsir_get(program, id)->op] & VSIR_TRAIT_PURE)
        vsir_replace(program, id, select_or_zero(&cursor->b, in_range, vsir_clone(cursor, id), type));
    else if (type == VSIR_VOID)
        guard_store(cursor, &g->last_store, in_range);
    else
        vsir_guard(cursor, in_range);
}

/* NULL stands for all. A block that never runs needs no guard. */
static const bool *blocks_to_guard(struct vsir_job *job, uint32_t function)
{
    const uint32_t block_count = job->program->functions[function].blocks.count;
    const struct guards *g = job->state;
    const uint32_t *block_of;
    bool *blocks;

    if (!job->flows[function])
        return NULL;
    block_of = flow_of(job, function)->block_of;
    blocks = ARENA_NEW(job->program->arena, bool, block_count);
    for (uint32_t i = 0; i < g->accesses.count; ++i)
    {
        const vsir_id id = g->accesses.ids[i];

        if (g->unproved[id] && block_of[id] != VSIR_NO_BLOCK)
            blocks[block_of[id]] = true;
    }
    return blocks;
}

static void guard_indices(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    struct guards *g;

    if (!find_unproved(job))
        return;
    g = job->state;
    for (uint32_t i = 0; i < program->function_count; ++i)
        vsir_walk_some(&job->cursor, program, &program->functions[i], blocks_to_guard(job, i), g->wanted, guard, job);
    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        if (g->arrays[i].spare_length)
            add_spare(program, &program->variables.items[i], g->arrays[i].spare_length);
    }
}

const struct vsir_pass lower_guard_indices = {.name = "guard-indices", .run = guard_indices};
