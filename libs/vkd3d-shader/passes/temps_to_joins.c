/* Puts the temps of a structured function back into SSA form, with joins, which the back end writes as phis. A phi
 * is about half the size of the variable, the load and the stores that it replaces.
 *
 * A load's value is found by searching backwards (after Braun et al., "Simple and Efficient Construction of Static
 * Single Assignment Form", 2013). The search steps over any construct that does not store the temp. A temp stays if
 * its phis would be larger than what they replace, or if the search takes more than a few steps for each access, so
 * the cost is n log n. */
#include "passes/passes.h"
#include "passes/stretches.h"

#define STEPS_PER_ACCESS 12
#define MAX_SEARCH_DEPTH 24u

/* Sizes in SPIR-V. */
#define VARIABLE_WORDS 4
#define STORE_WORDS 3
#define LOAD_WORDS 4
#define PHI_WORDS(values) (3 + 2 * (int64_t)(values))

/* The temp's value at either end of a stretch, or 0. They count only if "stamp" is that of the temp at hand. */
struct known_values
{
    uint32_t stamp;
    vsir_id on_entry, stored;
};

struct join
{
    uint32_t stretch;
    vsir_type type;
    vsir_id id;
    uint32_t first_operand;
};

/* What becomes of an access whose temp goes, unless it is a load that stands for another value. */
#define TAKEN_OUT UINT32_MAX

struct converter
{
    struct vsir_program *program;
    struct vsir_function *function;
    struct vsir_stretches stretches;
    struct known_values *known;
    VECTOR(struct join) joins;
    /* Those of all the joins. They stay in the program. */
    VECTOR(vsir_id) operands;
    /* By access: 0 if it stays, a load's value, or TAKEN_OUT. */
    vsir_id *fates;

    /* For the temp at hand. The search has failed once either budget is negative. */
    uint32_t stamp;
    vsir_type type;
    int64_t steps_left, words_left;
    /* Its first access that has not yet been asked for its id. */
    uint32_t next_donor;
    /* The stretches that store it, in order. */
    VECTOR(uint32_t) stores;
    /* The values that the joins being searched have found so far. */
    VECTOR(vsir_id) found;
};

static struct known_values *known_at(const struct converter *c, uint32_t stretch)
{
    if (c->known[stretch].stamp != c->stamp)
        c->known[stretch] = (struct known_values){.stamp = c->stamp};
    return &c->known[stretch];
}

static bool has_failed(const struct converter *c)
{
    return c->steps_left < 0 || c->words_left < 0;
}

/* Whether the temp is stored on some way from the start of a join's construct to the join. */
static bool is_stored_inside(const struct converter *c, uint32_t index)
{
    const struct vsir_stretch *join = &c->stretches.items.items[index];
    const uint32_t first = join->loop_end ? index : join->before + 1;
    const uint32_t last = join->loop_end ? join->loop_end : index - 1;
    uint32_t low = 0, high = c->stores.count;

    while (low < high)
    {
        const uint32_t middle = low + (high - low) / 2;

        if (c->stores.items[middle] < first)
            low = middle + 1;
        else
            high = middle;
    }
    return low < c->stores.count && c->stores.items[low] <= last;
}

/* A store goes with its temp, and nothing refers to its id. Taking that leaves no waste if the search fails. */
static vsir_id id_for_join(struct converter *c)
{
    const struct vsir_temp_access *accesses = c->stretches.accesses.items;

    while (c->next_donor)
    {
        const struct vsir_temp_access *access = &accesses[c->next_donor];

        c->next_donor = access->next;
        if (access->value)
            return access->id;
    }
    return vsir_create(c->program, VSIR_OP_NOP, VSIR_VOID, 0, 0);
}

/* The join takes over the id "load", unless that is 0. */
static const struct join *add_join(struct converter *c, uint32_t stretch, vsir_id load)
{
    const uint32_t count = c->stretches.items.items[stretch].edge_count;
    struct join join = {stretch, c->type, load, c->operands.count};

    VECTOR_RESERVE(c->program->arena, &c->operands, (size_t)c->operands.count + count);
    c->operands.count += count;
    if (!join.id)
        join.id = id_for_join(c);
    *VECTOR_PUSH(c->program->scratch, &c->joins) = join;
    return &c->joins.items[c->joins.count - 1];
}

/* MAX_SEARCH_DEPTH bounds the recursion from here on. */
static vsir_id value_on_entry(struct converter *c, uint32_t index, vsir_id load, uint32_t depth);

/* Returns the value of each way into a join. They last until the next search. */
static const vsir_id *find_incoming_values(struct converter *c, const struct vsir_stretch *join, uint32_t depth)
{
    const uint32_t base = c->found.count;
    uint32_t place = base + join->edge_count;

    VECTOR_RESERVE(c->program->scratch, &c->found, place);
    c->found.count = place;
    for (uint32_t edge = join->last_edge; edge; edge = c->stretches.edges.items[edge].previous)
    {
        const uint32_t from = c->stretches.edges.items[edge].from;
        vsir_id value = known_at(c, from)->stored;

        if (!value)
            value = value_on_entry(c, from, 0, depth + 1);
        c->found.items[--place] = value;
    }
    c->found.count = base;
    return &c->found.items[base];
}

static vsir_id value_at_join(struct converter *c, uint32_t index, vsir_id load, uint32_t depth)
{
    const struct vsir_stretch *stretch = &c->stretches.items.items[index];
    const struct join *join;
    const vsir_id *values;

    c->steps_left -= stretch->edge_count;
    if (depth == MAX_SEARCH_DEPTH || stretch->edge_count > VSIR_MAX_JOIN_VALUES)
        c->steps_left = -1;
    if (has_failed(c))
        return 0;
    /* Its values are found later, so that no search goes round a loop. */
    if (stretch->loop_end)
        return add_join(c, index, load)->id;

    values = find_incoming_values(c, stretch, depth);
    if (vsir_are_all_equal(values, stretch->edge_count))
        return values[0];
    c->words_left -= PHI_WORDS(stretch->edge_count);
    join = add_join(c, index, load);
    memcpy(&c->operands.items[join->first_operand], values, stretch->edge_count * sizeof(*values));
    return join->id;
}

static vsir_id value_on_entry(struct converter *c, uint32_t index, vsir_id load, uint32_t depth)
{
    for (; --c->steps_left >= 0; index = c->stretches.items.items[index].before)
    {
        const struct vsir_stretch *stretch = &c->stretches.items.items[index];

        if (stretch->node && is_stored_inside(c, index))
        {
            struct known_values *known = known_at(c, index);

            if (!known->on_entry)
                known->on_entry = value_at_join(c, index, load, depth);
            return known->on_entry;
        }
        if (!stretch->before)
            return vsir_undef(c->program, c->type);
        if (known_at(c, stretch->before)->stored)
            return known_at(c, stretch->before)->stored;
    }
    return 0;
}

/* This may add more joins, of which some are at the heads of loops in turn. */
static void complete_loop_joins(struct converter *c, uint32_t first_join)
{
    for (uint32_t i = first_join; i < c->joins.count && !has_failed(c); ++i)
    {
        const struct vsir_stretch *head = &c->stretches.items.items[c->joins.items[i].stretch];
        const vsir_id *values;

        if (!head->loop_end)
            continue;
        values = find_incoming_values(c, head, 0);
        memcpy(&c->operands.items[c->joins.items[i].first_operand], values, head->edge_count * sizeof(*values));
        /* A loop has one back edge in SPIR-V, so values that differ meet before it. */
        c->words_left -= PHI_WORDS(2);
        if (!vsir_are_all_equal(values + 1, head->edge_count - 1))
            c->words_left -= PHI_WORDS(head->edge_count - 1);
    }
}

/* Sets the budgets, and the fate of each load that follows a store in its own stretch. */
static void note_stores(struct converter *c, uint32_t first)
{
    const struct vsir_temp_access *accesses = c->stretches.accesses.items;

    c->stores.count = 0;
    c->steps_left = 0;
    c->words_left = VARIABLE_WORDS;
    for (uint32_t i = first; i; i = accesses[i].next)
    {
        struct known_values *known = known_at(c, accesses[i].stretch);

        c->steps_left += STEPS_PER_ACCESS;
        if (!accesses[i].value)
        {
            c->words_left += LOAD_WORDS;
            c->fates[i] = known->stored;
            continue;
        }
        c->words_left += STORE_WORDS;
        c->fates[i] = TAKEN_OUT;
        known->stored = accesses[i].value;
        *VECTOR_PUSH(c->program->scratch, &c->stores) = accesses[i].stretch;
    }
}

/* Returns whether the temp can go. */
static bool convert_temp(struct converter *c, uint32_t temp)
{
    const struct vsir_temp_access *accesses = c->stretches.accesses.items;
    const uint32_t first = c->stretches.temps[temp].first, first_join = c->joins.count;
    const uint32_t first_operand = c->operands.count;

    c->stamp = temp + 1;
    c->type = c->function->temps.items[temp];
    c->next_donor = first;
    note_stores(c, first);
    for (uint32_t i = first; i && !has_failed(c); i = accesses[i].next)
    {
        if (c->fates[i])
            continue;
        c->fates[i] = value_on_entry(c, accesses[i].stretch, accesses[i].id, 0);
        if (c->fates[i] == accesses[i].id)
            c->fates[i] = TAKEN_OUT;
    }
    complete_loop_joins(c, first_join);
    if (!has_failed(c))
        return true;
    c->joins.count = first_join;
    c->operands.count = first_operand;
    return false;
}

static void keep_temp(const struct converter *c, uint32_t temp, uint32_t new_number)
{
    const struct vsir_temp_access *accesses = c->stretches.accesses.items;

    c->function->temps.items[new_number] = c->function->temps.items[temp];
    for (uint32_t i = c->stretches.temps[temp].first; i; i = accesses[i].next)
    {
        vsir_get(c->program, accesses[i].id)->literal = new_number;
        c->fates[i] = 0;
    }
}

static void take_out(const struct converter *c, const struct vsir_temp_access *access)
{
    struct vsir_block *block = &c->function->blocks.items[access->block];
    struct vsir_instruction *instruction = vsir_get(c->program, access->id);

    if (access->previous)
        vsir_get(c->program, access->previous)->next = instruction->next;
    else
        block->first = instruction->next;
    if (!instruction->next)
        block->last = access->previous;
    *instruction = (struct vsir_instruction){.op = VSIR_OP_NOP};
}

/* The value may be a join that is not there yet, so its type cannot be checked. */
static void replace_load(const struct converter *c, vsir_id load, vsir_id value)
{
    vsir_rewrite(c->program, load, VSIR_OP_COPY, 0, WORDS(value));
}

/* The block that starts the stretch, which is added if something else does. */
static uint32_t block_of_join(const struct converter *c, const struct vsir_stretch *stretch)
{
    struct vsir_structure *structure = c->function->structure;
    const struct vsir_node *construct = &structure->nodes.items[stretch->node];
    const uint32_t first = stretch->loop_end ? construct->body : construct->next;
    uint32_t block, node;

    if (first && structure->nodes.items[first].kind == VSIR_NODE_BLOCK)
        return structure->nodes.items[first].value;
    block = vsir_add_block(c->program, c->function);
    node = vsir_add_node(c->program->arena, structure, VSIR_NODE_BLOCK, block);
    structure->nodes.items[node].next = first;
    if (stretch->loop_end)
        structure->nodes.items[stretch->node].body = node;
    else
        structure->nodes.items[stretch->node].next = node;
    return block;
}

static void insert_join(const struct converter *c, const struct join *join)
{
    const struct vsir_stretch *stretch = &c->stretches.items.items[join->stretch];
    const uint32_t block = block_of_join(c, stretch);

    *vsir_get(c->program, join->id) = (struct vsir_instruction){.op = VSIR_OP_JOIN,
            .type = join->type,
            .operand_count = stretch->edge_count,
            .operands = &c->operands.items[join->first_operand]};
    vsir_insert(c->program, &c->function->blocks.items[block], 0, join->id);
    c->program->has_op[VSIR_OP_JOIN] = true;
}

static void temps_to_joins(struct vsir_job *job, uint32_t index)
{
    struct converter c = {.program = job->program, .function = &job->program->functions[index]};
    struct arena *arena = job->program->scratch;
    uint32_t kept = 0;

    if (!c.function->temps.count)
        return;
    vsir_find_stretches(&c.stretches, c.program, c.function);
    c.known = ARENA_NEW(arena, struct known_values, c.stretches.items.count);
    c.fates = ARENA_NEW_UNCLEARED(arena, vsir_id, c.stretches.accesses.count);
    VECTOR_RESERVE(arena, &c.joins, (size_t)c.function->temps.count * 3 / 2);
    VECTOR_RESERVE(c.program->arena, &c.operands, c.stretches.accesses.count);

    for (uint32_t temp = 0; temp < c.function->temps.count; ++temp)
    {
        if (!convert_temp(&c, temp))
            keep_temp(&c, temp, kept++);
    }
    c.function->temps.count = kept;

    /* Backwards, so that the instruction before each access is still in its place. */
    for (uint32_t i = c.stretches.accesses.count - 1; i; --i)
    {
        if (c.fates[i] == TAKEN_OUT)
            take_out(&c, &c.stretches.accesses.items[i]);
        else if (c.fates[i])
            replace_load(&c, c.stretches.accesses.items[i].id, c.fates[i]);
    }
    for (uint32_t i = c.joins.count; i--;)
        insert_join(&c, &c.joins.items[i]);
}

const struct vsir_pass vsir_temps_to_joins_pass = {.name = "temps-to-joins", .run_function = temps_to_joins};
