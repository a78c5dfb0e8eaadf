/* Gives each value, and each stored vector of a local variable, some components of a temporary register.
 *
 * The code is structured, so a lifetime is one interval of positions, widened to the whole of any loop that it enters
 * from outside. Each component remembers when it is next free, and the first register that fits is taken.
 * Two kinds of move are saved: a load, and a store of a value that can be computed straight into the variable. Both are
 * flagged HLSL_NODE_IN_PLACE on trust, and lose the flag if the variable turns out to change while they are in use.
 * Arrays that are indexed at run time share their x# registers by the same intervals. */
#include "hlsl/program.h"

struct allocator
{
    struct hlsl_compiler *c;
    struct hlsl_phase *phase;
    uint32_t position, loop_depth;
    /* Where the straight run of code began that the walk is in. */
    uint32_t run_start;
    /* The interval of a loop is its extent. */
    const struct hlsl_node *loops[HLSL_MAX_NESTING + 1];
    /* Nodes in place that are used in a loop that they are outside of. */
    VECTOR(struct hlsl_node *) used_in_loops;
    /* By component: the last position at which it is taken. */
    struct hlsl_words taken_until;
};

static void fail_too_many(struct hlsl_compiler *c)
{
    hlsl_error(c, HLSL_ERROR_LIMIT, "The shader needs more than %u temporary registers.", TPF_MAX_TEMPS);
    hlsl_stop_on_error(c);
}

static bool has_homes(const struct hlsl_variable *variable)
{
    return variable->storage == HLSL_STORAGE_LOCAL && !variable->is_indexed;
}

static void number_block(struct allocator *a, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        node->interval = (struct hlsl_interval){.first = ++a->position};
        node->use_count = 0;
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            number_block(a, &node->flow.blocks[i]);
        node->interval.last = hlsl_has_blocks(node) ? ++a->position : a->position;
    }
}

static struct hlsl_home *homes_of(struct allocator *a, const struct hlsl_node *access)
{
    struct hlsl_variable *variable = access->address.variable;
    const uint32_t word = access->address.word;

    if (!variable->homes)
        variable->homes = HLSL_NEW(a->c, struct hlsl_home, variable->type->size.words);
    if (!variable->homes[word].interval)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_word(variable->type, word);
        const uint32_t run = hlsl_run_words(leaf.type), first = word - (word - leaf.start.words) % run;
        struct hlsl_interval *interval = HLSL_NEW(a->c, struct hlsl_interval, 1);

        interval->first = UINT32_MAX;
        for (uint32_t i = 0; i < run; ++i)
            variable->homes[first + i] = (struct hlsl_home){.interval = interval, .lane = i};
    }
    return &variable->homes[word];
}

static void extend(
        struct allocator *a, struct hlsl_interval *interval, const struct hlsl_variable *variable, uint32_t position)
{
    const struct hlsl_interval *loop =
            a->loop_depth > variable->loop_depth ? &a->loops[variable->loop_depth]->interval : NULL;

    interval->first = min_u32(interval->first, loop ? loop->first : position);
    interval->last = max_u32(interval->last, loop ? loop->last : position);
}

static void touch_variable(struct allocator *a, const struct hlsl_node *access, uint32_t position, bool is_store)
{
    struct hlsl_home *homes = homes_of(a, access);

    extend(a, homes->interval, access->address.variable, position);
    for (uint32_t i = 0; i < 4; ++i)
    {
        if (!(access->mask >> i & 1))
            continue;
        if (is_store)
            homes[i].last_store = position;
        else
            homes[i].last_read = max_u32(homes[i].last_read, position);
    }
}

/* The LOAD or STORE through which a node in place lives in a variable's register, or NULL. */
static const struct hlsl_node *home_access(const struct hlsl_node *node)
{
    const struct hlsl_node *access = node->op >= HLSL_OP_MOV ? node->target : node;

    return (access->op == HLSL_OP_LOAD || access->op == HLSL_OP_STORE) && has_homes(access->address.variable) ? access
                                                                                                              : NULL;
}

static void revoke_if_overwritten(struct allocator *a, struct hlsl_node *node)
{
    const struct hlsl_node *access = home_access(node);
    const struct hlsl_home *homes = homes_of(a, access);

    for (uint32_t i = 0; i < 4; ++i)
    {
        if ((access->mask >> i & 1) && homes[i].last_store > access->interval.first)
            node->flags &= ~HLSL_NODE_IN_PLACE;
    }
}

static void note_use(struct allocator *a, struct hlsl_node *node, uint32_t position)
{
    const bool enters_loop = a->loop_depth > node->loop_depth;

    if (node->op == HLSL_OP_CONSTANT)
        return;
    node->use_count += node->use_count < UINT8_MAX;
    node->interval.last =
            max_u32(node->interval.last, enters_loop ? a->loops[node->loop_depth]->interval.last : position);
    if (!(node->flags & HLSL_NODE_IN_PLACE))
        return;
    /* It has no instruction, so its user reads whatever it would have read. */
    for (uint32_t i = 0; node->op < HLSL_OP_MOV && i < node->source_count; ++i)
        note_use(a, node->sources[i].node, position);
    if (!home_access(node))
        return;
    revoke_if_overwritten(a, node);
    if (!(node->flags & HLSL_NODE_IN_PLACE))
        return;
    touch_variable(a, home_access(node), position, false);
    if (enters_loop)
        HLSL_PUSH(a->c, &a->used_in_loops) = node;
}

/* Whether it is one instruction, which can put its lanes in any components. */
static bool can_write_anywhere(const struct hlsl_node *node)
{
    return node->op >= HLSL_OP_MOV && !(node->flags & HLSL_NODE_PAIRED)
            && !(hlsl_ops[node->op].traits & (HLSL_TRAIT_DOUBLES | HLSL_TRAIT_EFFECT));
}

/* Whether the store takes each live lane of its value once. */
static bool stores_whole_value(const struct hlsl_node *store)
{
    const struct hlsl_value value = store->sources[0];
    uint32_t lanes = 0;

    for (uint32_t i = 0; i < 4; ++i)
        lanes |= (store->mask >> i & 1) << value.lanes[i];
    return lanes == value.node->mask && __builtin_popcount(lanes) == __builtin_popcount(store->mask);
}

static void try_to_store_in_place(struct allocator *a, struct hlsl_node *store)
{
    struct hlsl_node *node = store->sources[0].node;
    const struct hlsl_home *homes = homes_of(a, store);

    if (!can_write_anywhere(node) || (node->flags & HLSL_NODE_IN_PLACE) || node->interval.first < a->run_start
            || !stores_whole_value(store))
        return;
    for (uint32_t i = 0; i < 4; ++i)
    {
        if ((store->mask >> i & 1) && max_u32(homes[i].last_read, homes[i].last_store) > node->interval.first)
            return;
    }
    node->flags |= HLSL_NODE_IN_PLACE;
    node->target = store;
    extend(a, homes->interval, store->address.variable, node->interval.first);
}

static void note_access(struct allocator *a, struct hlsl_node *node)
{
    struct hlsl_variable *variable = node->address.variable;
    struct hlsl_node *stored = node->op == HLSL_OP_STORE ? node->sources[0].node : NULL;

    if (!stored && !variable->is_indexed)
        node->flags |= HLSL_NODE_IN_PLACE;
    if (has_homes(variable))
    {
        if (stored)
            try_to_store_in_place(a, node);
        touch_variable(a, node, node->interval.first, stored);
        return;
    }
    if (stored && can_write_anywhere(stored) && !(stored->flags & HLSL_NODE_IN_PLACE))
        stored->target = node;
    if (!variable->is_indexed)
        return;
    if (!variable->array_life)
    {
        variable->array_life = HLSL_NEW(a->c, struct hlsl_interval, 1);
        variable->array_life->first = UINT32_MAX;
    }
    extend(a, variable->array_life, variable, node->interval.first);
}

static NEVER_INLINE void measure_node(struct allocator *a, struct hlsl_node *node)
{
    node->loop_depth = a->loop_depth;
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        struct hlsl_node *source = node->sources[i].node;

        /* A COMPOSE is several instructions, so its sources must outlast it. */
        note_use(a, source, node->interval.first + (node->op == HLSL_OP_COMPOSE));
        if (node->op == HLSL_OP_COMPOSE && can_write_anywhere(source) && !source->target)
            source->target = node;
    }
    if (node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE)
        note_access(a, node);
    else if (node->op == HLSL_OP_HANDLE || node->op == HLSL_OP_LEGACY_TEXTURE)
        node->flags |= HLSL_NODE_IN_PLACE;
    else if (node->op == HLSL_OP_LOOP)
        a->loops[a->loop_depth++] = node;
}

/* A store late in a loop comes before the uses in its next iteration. */
static NEVER_INLINE void leave_loop(struct allocator *a, uint32_t first_use)
{
    uint32_t count = first_use;

    --a->loop_depth;
    hlsl_spend(a->c, (a->used_in_loops.count - first_use) / 4);
    for (uint32_t i = first_use; i < a->used_in_loops.count; ++i)
    {
        struct hlsl_node *node = a->used_in_loops.items[i];

        if (node->loop_depth < a->loop_depth)
            a->used_in_loops.items[count++] = node;
        else if (node->flags & HLSL_NODE_IN_PLACE)
            revoke_if_overwritten(a, node);
    }
    a->used_in_loops.count = count;
}

static void measure_block(struct allocator *a, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        uint32_t first_use;

        if (node == block->first || hlsl_has_blocks(node->previous))
            a->run_start = node->interval.first;
        measure_node(a, node);
        first_use = a->used_in_loops.count;
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            measure_block(a, &node->flow.blocks[i]);
        if (node->op == HLSL_OP_LOOP)
            leave_loop(a, first_use);
    }
}

static uint32_t free_components(const uint32_t *taken_until, uint32_t position, bool is_paired)
{
    uint32_t free = 0;

    for (uint32_t i = 0; i < 4; ++i)
        free |= (uint32_t)(taken_until[i] <= position) << i;
    if (is_paired)
        free = (free & free >> 1 & 0x5) * 3;
    return free;
}

/* Returns those of the free components that the lanes may take, in order. There are too few if they do not fit. */
static uint32_t suitable_components(enum hlsl_packing packing, uint32_t free, uint32_t lanes)
{
    if (packing == HLSL_PACK_FREELY)
        return free;
    if (lanes & (lanes - 1))
        return free & lanes;
    return packing == HLSL_PACK_BY_PIPE ? free & 0x8 : free;
}

static void assign(struct allocator *a, struct hlsl_interval *interval, uint32_t lanes, bool is_paired)
{
    struct hlsl_words *taken = &a->taken_until;
    uint32_t index = 0, free;

    for (;; ++index)
    {
        if (index * 4 == taken->count)
        {
            if (index >= TPF_MAX_TEMPS)
                fail_too_many(a->c);
            for (uint32_t i = 0; i < 4; ++i)
                HLSL_PUSH(a->c, taken) = 0;
        }
        free = free_components(&taken->items[index * 4], interval->first, is_paired);
        free = suitable_components(a->phase->packing, free, lanes);
        if (__builtin_popcount(free) >= __builtin_popcount(lanes))
            break;
    }
    hlsl_spend(a->c, index / 4);
    interval->index = index;
    interval->is_assigned = true;
    for (uint32_t i = 0; i < 4; ++i)
    {
        interval->components[i] = __builtin_ctz(free | 0x8);
        if (!(lanes >> i & 1))
            continue;
        taken->items[index * 4 + interval->components[i]] = interval->last;
        free &= free - 1;
    }
}

static void assign_home(struct allocator *a, const struct hlsl_node *access)
{
    const struct hlsl_variable *variable = access->address.variable;
    const struct hlsl_home *home = &variable->homes[access->address.word];
    const uint32_t first = access->address.word - home->lane;
    uint32_t lanes = 0;

    if (home->interval->is_assigned)
        return;
    for (uint32_t i = 0; i < 4 && first + i < variable->type->size.words; ++i)
    {
        if (variable->homes[first + i].interval == home->interval && variable->live_words[first + i])
            lanes |= 1u << i;
    }
    assign(a, home->interval, lanes, false);
}

static void assign_array(struct allocator *a, struct hlsl_variable *variable)
{
    struct hlsl_phase *phase = a->phase;
    struct hlsl_array_register *array;
    uint32_t index = 0;

    if (variable->array_life->is_assigned)
        return;
    while (index < phase->arrays.count && phase->arrays.items[index].taken_until >= variable->array_life->first)
        ++index;
    hlsl_spend(a->c, index / 4);
    if (index == phase->arrays.count)
        HLSL_PUSH(a->c, &phase->arrays) = (struct hlsl_array_register){0};
    array = &phase->arrays.items[index];
    array->row_count = max_u32(array->row_count, hlsl_align4(variable->type->size.packed) / 4);
    array->taken_until = variable->array_life->last;
    variable->array_life->is_assigned = true;
    variable->index = index;
}

static void assign_within_home(struct allocator *a, struct hlsl_node *node)
{
    const struct hlsl_node *store = node->target;
    const struct hlsl_home *home = homes_of(a, store);

    assign_home(a, store);
    node->interval.index = home->interval->index;
    for (uint32_t i = 0; i < 4; ++i)
    {
        if (store->mask >> i & 1)
            node->interval.components[store->sources[0].lanes[i]] = home->interval->components[home->lane + i];
    }
    /* From here on it is a value like any other, and the store a move of a register to itself. */
    node->flags &= ~HLSL_NODE_IN_PLACE;
}

/* For an output or an array, which cannot be read in the value's place. Only a geometry shader writes an output twice.
 */
static bool can_write_in_place(const struct allocator *a, const struct hlsl_node *node)
{
    const struct hlsl_node *store = can_write_anywhere(node) ? node->target : NULL;

    if (!store || store->op != HLSL_OP_STORE || has_homes(store->address.variable) || node->use_count != 1
            || store->source_count > 1 || !stores_whole_value(store) || a->phase->moves_to_outputs)
        return false;
    return store == node->next || (store->address.variable->varying && a->c->stage != VSIR_STAGE_GEOMETRY);
}

/* Whether each live lane of the node fills one lane of the COMPOSE. */
static bool fits_within(const struct hlsl_node *node, const struct hlsl_node *compose)
{
    uint32_t lanes = 0, count = 0;

    if (!can_write_anywhere(node) || node->target != compose || compose->loop_depth != node->loop_depth)
        return false;
    for (uint32_t i = 0; i < compose->source_count; ++i)
    {
        if (compose->sources[i].node != node || !(compose->mask >> i & 1))
            continue;
        lanes |= 1u << compose->sources[i].lanes[0];
        ++count;
    }
    return lanes == node->mask && count == (uint32_t)__builtin_popcount(lanes);
}

/* Such a value is computed straight into those lanes, which then last as long as it does. */
static bool assign_within_compose(struct allocator *a, struct hlsl_node *node)
{
    struct hlsl_node *compose = can_write_anywhere(node) ? node->target : NULL;

    if (!compose || compose->op != HLSL_OP_COMPOSE || !fits_within(node, compose)
            || a->phase->packing == HLSL_PACK_BY_PIPE)
        return false;
    if (!compose->interval.is_assigned)
    {
        compose->interval.first = node->interval.first;
        for (uint32_t i = 0; i < compose->source_count; ++i)
        {
            if (fits_within(compose->sources[i].node, compose))
                compose->interval.last = max_u32(compose->interval.last, compose->sources[i].node->interval.last);
        }
        assign(a, &compose->interval, compose->mask, false);
    }
    node->interval.index = compose->interval.index;
    for (uint32_t i = 0; i < compose->source_count; ++i)
    {
        if (compose->sources[i].node == node && (compose->mask >> i & 1))
            node->interval.components[compose->sources[i].lanes[0]] = compose->interval.components[i];
    }
    return true;
}

static NEVER_INLINE void assign_node(struct allocator *a, struct hlsl_node *node)
{
    if (node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE)
    {
        if (has_homes(node->address.variable))
            assign_home(a, node);
        else if (node->address.variable->is_indexed)
            assign_array(a, node->address.variable);
    }
    if (node->flags & HLSL_NODE_IN_PLACE)
    {
        if (node->op >= HLSL_OP_MOV)
            assign_within_home(a, node);
    }
    else if (node->width && node->mask && !node->interval.is_assigned)
    {
        const bool takes_colour = a->phase->packing == HLSL_PACK_BY_PIPE && (node->mask & (node->mask - 1));
        const uint32_t lanes = takes_colour ? node->mask | 0x7 : node->mask;

        /* A COMPOSE has no sources for the lanes that are added. */
        if (node->op != HLSL_OP_COMPOSE)
            node->mask = lanes;
        if (can_write_in_place(a, node))
            node->flags |= HLSL_NODE_IN_PLACE;
        else if (!assign_within_compose(a, node))
            assign(a, &node->interval, lanes, node->flags & HLSL_NODE_PAIRED);
    }
}

static void assign_block(struct allocator *a, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        assign_node(a, node);
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            assign_block(a, &node->flow.blocks[i]);
    }
}

void hlsl_allocate_registers(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    struct allocator a = {.c = c, .phase = phase};
    uint64_t count;

    number_block(&a, &phase->code);
    measure_block(&a, &phase->code);
    assign_block(&a, &phase->code);
    count = phase->temp_count = a.taken_until.count / 4;
    for (uint32_t i = 0; i < phase->arrays.count; ++i)
        count += phase->arrays.items[i].row_count;
    if (count > TPF_MAX_TEMPS)
        fail_too_many(c);
}
