/* Gives each value, and each stored vector of a local variable, some components of a temporary register.
 *
 * The code is structured, so a lifetime is one interval of positions, widened to the whole of any loop that it enters
 * from outside. Each component remembers when it is next free, and the first register that fits is taken.
 * Two kinds of move are saved: a load whose variable does not change while it is in use, and a store of a value that
 * was made just before and has no other use. Both are flagged HLSL_NODE_IN_PLACE. */
#include "hlsl/program.h"

struct allocator
{
    struct hlsl_compiler *c;
    struct hlsl_phase *phase;
    uint32_t position, loop_depth, indexed_count;
    /* The interval of a loop is its extent. */
    const struct hlsl_node *loops[HLSL_MAX_NESTING + 1];
    /* By component: the last position at which it is taken. */
    struct hlsl_words taken_until;
};

static bool has_homes(const struct hlsl_variable *variable)
{
    return variable->storage == HLSL_STORAGE_LOCAL && !variable->is_indexed;
}

static void number_block(struct allocator *a, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        node->interval = (struct hlsl_interval){.first = ++a->position};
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

static void touch_variable(struct allocator *a, const struct hlsl_node *access, const struct hlsl_interval *when)
{
    struct hlsl_interval *interval = homes_of(a, access)->interval;
    const uint32_t depth = access->address.variable->loop_depth;

    if (a->loop_depth > depth)
        when = &a->loops[depth]->interval;
    interval->first = min_u32(interval->first, when->first);
    interval->last = max_u32(interval->last, when->last);
}

static bool is_stored_since(struct allocator *a, const struct hlsl_node *load)
{
    const struct hlsl_home *homes = homes_of(a, load);

    for (uint32_t i = 0; i < load->width; ++i)
    {
        if ((load->mask >> i & 1) && homes[i].last_store > load->interval.first)
            return true;
    }
    return false;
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
    for (uint32_t i = 0; i < node->source_count; ++i)
        note_use(a, node->sources[i].node, position);
    if (node->op != HLSL_OP_LOAD || !has_homes(node->address.variable))
        return;
    if (enters_loop || is_stored_since(a, node))
        node->flags &= ~HLSL_NODE_IN_PLACE;
    else
        touch_variable(a, node, &(struct hlsl_interval){.first = position, .last = position});
}

static void note_access(struct allocator *a, struct hlsl_node *node)
{
    struct hlsl_variable *variable = node->address.variable;

    if (node->op == HLSL_OP_LOAD && !variable->is_indexed)
        node->flags |= HLSL_NODE_IN_PLACE;
    if (has_homes(variable))
    {
        touch_variable(a, node, &node->interval);
        for (uint32_t i = 0; node->op == HLSL_OP_STORE && i < 4; ++i)
        {
            if (node->mask >> i & 1)
                homes_of(a, node)[i].last_store = node->interval.first;
        }
    }
    else if (variable->is_indexed && !variable->index)
    {
        HLSL_PUSH(a->c, &a->phase->indexed_variables) = variable;
        variable->index = a->phase->indexed_variables.count;
        a->indexed_count += hlsl_align4(variable->type->size.packed) / 4;
    }
}

/* Whether it is one instruction, which can put its lanes in any components. */
static bool can_write_anywhere(const struct hlsl_node *node)
{
    return node->op >= HLSL_OP_MOV && !(node->flags & HLSL_NODE_PAIRED)
            && !(hlsl_ops[node->op].traits & (HLSL_TRAIT_DOUBLES | HLSL_TRAIT_EFFECT));
}

static void measure_block(struct allocator *a, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        node->loop_depth = a->loop_depth;
        for (uint32_t i = 0; i < node->source_count; ++i)
        {
            /* A COMPOSE is several instructions, so its sources must outlast it. */
            note_use(a, node->sources[i].node, node->interval.first + (node->op == HLSL_OP_COMPOSE));
        }
        for (uint32_t i = 0; node->op == HLSL_OP_COMPOSE && i < node->source_count; ++i)
        {
            if (can_write_anywhere(node->sources[i].node))
                node->sources[i].node->target = node;
        }
        if (node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE)
            note_access(a, node);
        else if (node->op == HLSL_OP_HANDLE || node->op == HLSL_OP_LEGACY_TEXTURE)
            node->flags |= HLSL_NODE_IN_PLACE;
        if (node->op == HLSL_OP_LOOP)
            a->loops[a->loop_depth++] = node;
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            measure_block(a, &node->flow.blocks[i]);
        a->loop_depth -= node->op == HLSL_OP_LOOP;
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

static void assign(struct allocator *a, struct hlsl_interval *interval, uint32_t lanes, bool is_paired)
{
    struct hlsl_words *taken = &a->taken_until;
    uint32_t index = 0, free;

    for (;; ++index)
    {
        if (index * 4 == taken->count)
        {
            if (index >= TPF_MAX_TEMPS)
                hlsl_fail_too_large(a->c);
            for (uint32_t i = 0; i < 4; ++i)
                HLSL_PUSH(a->c, taken) = 0;
        }
        free = free_components(&taken->items[index * 4], interval->first, is_paired);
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

static bool can_write_in_place(const struct hlsl_node *node)
{
    const struct hlsl_node *store = node->next;

    if (!store || store->op != HLSL_OP_STORE || store->sources[0].node != node || node->use_count != 1
            || store->source_count > 1 || !can_write_anywhere(node))
        return false;
    return __builtin_popcount(store->mask) == __builtin_popcount(node->mask);
}

/* A value that only fills lanes of one COMPOSE is computed straight into them. */
static bool assign_within_compose(struct allocator *a, struct hlsl_node *node)
{
    struct hlsl_node *compose = can_write_anywhere(node) ? node->target : NULL;
    uint32_t use_count = 0, live_count = 0;

    for (uint32_t i = 0; compose && i < compose->source_count; ++i)
    {
        use_count += compose->sources[i].node == node;
        live_count += compose->sources[i].node == node && (compose->mask >> i & 1);
    }
    if (!compose || compose->loop_depth != node->loop_depth || use_count != node->use_count
            || live_count != (uint32_t)__builtin_popcount(node->mask))
        return false;
    if (!compose->interval.is_assigned)
    {
        compose->interval.first = node->interval.first;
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

static void assign_block(struct allocator *a, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        if ((node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE) && has_homes(node->address.variable))
            assign_home(a, node);
        if (node->width && node->mask && !(node->flags & HLSL_NODE_IN_PLACE) && !node->interval.is_assigned)
        {
            if (can_write_in_place(node))
                node->flags |= HLSL_NODE_IN_PLACE;
            else if (!assign_within_compose(a, node))
                assign(a, &node->interval, node->mask, node->flags & HLSL_NODE_PAIRED);
        }
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            assign_block(a, &node->flow.blocks[i]);
    }
}

void hlsl_allocate_registers(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    struct allocator a = {.c = c, .phase = phase};

    number_block(&a, &phase->code);
    measure_block(&a, &phase->code);
    assign_block(&a, &phase->code);
    phase->temp_count = a.taken_until.count / 4;
    if (phase->temp_count + a.indexed_count > TPF_MAX_TEMPS)
        hlsl_error(c, HLSL_ERROR_LIMIT, "The shader needs more than %u temporary registers.", TPF_MAX_TEMPS);
}
