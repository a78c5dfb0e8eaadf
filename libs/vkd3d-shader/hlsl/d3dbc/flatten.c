/* Flattens the control flow that the profile cannot express: all of it is run, and a predicate decides whether a store
 * or a discard takes effect. A jump only changes the predicate. What holds a loop is never flattened.
 *
 * A flattened region is straight code, so each load in it can take the value of the store before. */
#include "hlsl/d3dbc/backend.h"

#include "vkd3d-common/hash_table.h"

struct known_word
{
    struct hlsl_value value;
    uint32_t region;
};

struct flattener
{
    struct hlsl_compiler *c;
    struct hlsl_value predicate;
    uint32_t region;
    /* The region is the whole shader, so what it has not stored has never been assigned. */
    bool is_whole;
    /* Those whose scope has not ended yet. */
    uint32_t pending_jumps;
    /* From a variable and a word to one more than an index in "words". */
    struct hash_table numbers;
    VECTOR(struct known_word) words;
};

static bool has_loop(struct hlsl_compiler *c, const struct hlsl_block *blocks, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i)
    {
        for (const struct hlsl_node *node = blocks[i].first; node; node = node->next)
        {
            hlsl_spend(c, 1);
            if (node->op == HLSL_OP_LOOP
                    || (hlsl_has_blocks(node) && has_loop(c, node->flow.blocks, node->flow.block_count)))
                return true;
        }
    }
    return false;
}

/* The value has no node if it is not known. */
static struct hlsl_value *known_value(struct flattener *f, const struct hlsl_address *address, uint32_t lane)
{
    uint32_t *number = hash_table_slot(f->c->arena, &f->numbers, address->word + lane, (uintptr_t)address->variable);
    struct known_word *word;

    hlsl_spend(f->c, 1);
    if (!*number)
    {
        HLSL_PUSH(f->c, &f->words) = (struct known_word){0};
        *number = f->words.count;
    }
    word = &f->words.items[*number - 1];
    if (word->region != f->region)
        *word = (struct known_word){.region = f->region};
    return &word->value;
}

/* "unassigned" gives the lanes that have no value yet. */
static struct hlsl_value read_variable(
        struct flattener *f, const struct hlsl_address *address, struct hlsl_value unassigned)
{
    struct hlsl_value lanes[4], loaded = {0};

    for (uint32_t i = 0; i < unassigned.width; ++i)
    {
        struct hlsl_value *known = known_value(f, address, i);

        if (!known->node && !f->is_whole)
        {
            if (!loaded.node)
                loaded = hlsl_value_of(hlsl_emit_load(f->c, address, NULL, unassigned.width, 0));
            *known = hlsl_lane(loaded, i);
        }
        lanes[i] = known->node ? *known : hlsl_lane(unassigned, i);
    }
    return hlsl_gather(f->c, lanes, unassigned.width);
}

static void flatten_store(struct flattener *f, struct hlsl_node *store)
{
    struct hlsl_compiler *c = f->c;
    struct hlsl_value *value = &store->sources[0];

    if (!hlsl_is_constant(f->predicate))
        *value = OP3(SELECT, f->predicate, *value, read_variable(f, &store->address, *value));
    for (uint32_t i = 0; i < 4; ++i)
    {
        if (store->mask >> i & 1)
            *known_value(f, &store->address, i) = hlsl_lane(*value, i);
    }
}

static void flatten_jump(struct flattener *f, struct hlsl_node *jump)
{
    struct hlsl_compiler *c = f->c;
    struct hlsl_node *target = jump->target, *test;

    if (target->flags & HLSL_NODE_FLATTEN)
    {
        target->value = OP2(OR, target->value, f->predicate);
        ++target->flow.jump_count;
        ++f->pending_jumps;
    }
    else
    {
        test = hlsl_new_flow(c, HLSL_OP_IF, 2);
        test->sources[0] = f->predicate;
        hlsl_append(&test->flow.blocks[0], jump);
        hlsl_append(&c->code, test);
    }
    f->predicate = hlsl_uint(c, 0);
}

static bool is_local_access(const struct hlsl_node *node)
{
    return (node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE)
            && node->address.variable->storage == HLSL_STORAGE_LOCAL
            && !(node->flags & (HLSL_NODE_OUT_OF_BOUNDS | HLSL_NODE_OBJECT));
}

static NEVER_INLINE void flatten_operation(struct flattener *f, struct hlsl_node *node)
{
    struct hlsl_compiler *c = f->c;

    if (hlsl_is_jump(node))
    {
        flatten_jump(f, node);
        return;
    }
    if (node->op == HLSL_OP_LOAD && is_local_access(node))
    {
        node->value = read_variable(f, &node->address, hlsl_lanes(c->undefined, 0, node->width));
        node->flags |= HLSL_NODE_REPLACED;
        return;
    }
    if (is_local_access(node))
        flatten_store(f, node);
    else if (node->op == HLSL_OP_DISCARD)
        node->sources[0] = OP2(AND, node->sources[0], f->predicate);
    hlsl_append(&c->code, node);
}

static void flatten_block(struct flattener *f, const struct hlsl_block *block);

static NEVER_INLINE void enter_block(struct flattener *f, struct hlsl_node *node, uint32_t i, struct hlsl_value before)
{
    struct hlsl_compiler *c = f->c;

    /* The node's value gathers the predicates of the paths that reach its end. */
    node->value = i ? f->predicate : hlsl_uint(c, 0);
    if (node->op == HLSL_OP_IF)
        f->predicate = OP2(AND, before, i ? OP1(NOT, node->sources[0]) : node->sources[0]);
}

static void flatten_construct(struct flattener *f, struct hlsl_node *node)
{
    const struct hlsl_value before = f->predicate;
    const uint32_t pending_jumps = f->pending_jumps;
    struct hlsl_compiler *c = f->c;

    node->flags |= HLSL_NODE_FLATTEN;
    node->flow.jump_count = 0;
    for (uint32_t i = 0; i < node->flow.block_count; ++i)
    {
        enter_block(f, node, i, before);
        flatten_block(f, &node->flow.blocks[i]);
    }
    f->pending_jumps -= node->flow.jump_count;
    f->predicate = f->pending_jumps == pending_jumps ? before : OP2(OR, node->value, f->predicate);
}

static void flatten_block(struct flattener *f, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first, *next; node; node = next)
    {
        next = node->next;
        f->c->location = node->location;
        hlsl_follow_replacements(node);
        if (hlsl_has_blocks(node))
            flatten_construct(f, node);
        else
            flatten_operation(f, node);
    }
}

static void begin_region(struct flattener *f)
{
    ++f->region;
    f->predicate = hlsl_uint(f->c, ~0u);
}

/* A scope that stays is written as a loop, and so few of those can nest. */
static bool should_flatten(struct hlsl_compiler *c, const struct hlsl_node *node, uint32_t depth)
{
    if (node->op == HLSL_OP_LOOP
            || (node->op == HLSL_OP_IF && hlsl_can(c, HLSL_CAN_BRANCH) && depth < HLSL_D3DBC_MAX_IF_DEPTH - 1))
        return false;
    return !has_loop(c, node->flow.blocks, node->flow.block_count);
}

static void find_regions(struct flattener *f, struct hlsl_block *block, uint32_t depth)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        hlsl_follow_replacements(node);
        if (!hlsl_has_blocks(node))
            continue;
        if (should_flatten(f->c, node, depth))
        {
            begin_region(f);
            flatten_construct(f, node);
            hlsl_splice(block, node, &f->c->code);
            hlsl_remove(block, node);
            continue;
        }
        for (uint32_t i = 0; i < node->flow.block_count; ++i)
            find_regions(f, &node->flow.blocks[i], depth + 1);
    }
}

void hlsl_flatten_flow(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    struct flattener f = {.c = c, .is_whole = !hlsl_can(c, HLSL_CAN_BRANCH) && !has_loop(c, &phase->code, 1)};

    if (!f.is_whole)
    {
        find_regions(&f, &phase->code, 0);
        return;
    }
    begin_region(&f);
    flatten_block(&f, &phase->code);
    phase->code = hlsl_split(&c->code, NULL);
}
