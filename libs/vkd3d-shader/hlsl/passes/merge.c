/* Merges repeated expressions: a node gives way to an equal one in the same block or a block around it. One walk.
 *
 * Reads of UAVs and group-shared memory are equal only while nothing may have been written, and no barrier or top of a
 * loop has been passed. Loads of local variables were shared by hlsl_specialise() already. */
#include "hlsl/program.h"

#include "vkd3d-common/hash_table.h"

struct merger
{
    struct hlsl_compiler *c;
    /* From a hash to one more than the index of the latest node that had it. */
    struct hash_table numbers;
    VECTOR(struct hlsl_node *) nodes;
    /* By the number of a block. */
    VECTOR(bool) is_open;
    uint32_t memory;
};

/* Such loads take no instruction, and may overlap, so they are compared word by word where they are used. */
static bool is_fixed_load(const struct hlsl_node *node)
{
    return node->op == HLSL_OP_LOAD && !node->source_count && node->address.variable->storage >= HLSL_STORAGE_UNIFORM
            && !(node->flags & HLSL_NODE_OUT_OF_BOUNDS);
}

/* What a source is, whichever node stands for it. */
struct identity
{
    const void *owner;
    uint32_t words[4];
};

static ALWAYS_INLINE struct identity identify(struct hlsl_value value)
{
    const struct hlsl_node *node = value.node;
    const bool is_constant = node->op == HLSL_OP_CONSTANT, is_load = is_fixed_load(node);
    const uint32_t first = is_load ? node->address.word : 0;
    struct identity identity = {.owner = is_load ? (const void *)node->address.variable : is_constant ? NULL : node};

    for (uint32_t i = 0; i < 4; ++i)
        identity.words[i] = is_constant ? node->constant[value.lanes[i]] : first + value.lanes[i];
    return identity;
}

static bool is_commutative(enum hlsl_op op)
{
    return op == HLSL_OP_ADD || op == HLSL_OP_MUL || op == HLSL_OP_IADD || op == HLSL_OP_IMUL || op == HLSL_OP_AND
            || op == HLSL_OP_OR || op == HLSL_OP_IEQ || (op >= HLSL_OP_DOT2 && op <= HLSL_OP_DOT4);
}

/* The order of the sources does not change it. */
static uint64_t hash_node(const struct hlsl_node *node)
{
    uint64_t hash = node->op == HLSL_OP_LOAD ? (uintptr_t)node->address.variable + node->address.word : node->immediate;

    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        const struct identity source = identify(node->sources[i]);
        uint64_t mixed = (uintptr_t)source.owner + node->sources[i].modifier + (is_commutative(node->op) ? 0 : i << 2);

        for (uint32_t j = 0; j < 4; ++j)
            mixed = (mixed ^ source.words[j]) * 0x9e3779b97f4a7c15ull;
        hash += mixed ^ mixed >> 32;
    }
    return hash;
}

static bool same_source(struct hlsl_value a, struct hlsl_value b)
{
    const struct identity x = identify(a), y = identify(b);

    return a.modifier == b.modifier && x.owner == y.owner && !memcmp(x.words, y.words, sizeof(x.words));
}

static bool same_node(const struct hlsl_node *a, const struct hlsl_node *b)
{
    bool is_same = true;

    if (a->flags != b->flags || a->immediate != b->immediate || a->source_count != b->source_count)
        return false;
    if (a->op == HLSL_OP_LOAD && (a->address.variable != b->address.variable || a->address.word != b->address.word))
        return false;
    for (uint32_t i = 0; i < a->source_count && is_same; ++i)
        is_same = same_source(a->sources[i], b->sources[i]);
    return is_same
            || (is_commutative(a->op) && same_source(a->sources[0], b->sources[1])
                    && same_source(a->sources[1], b->sources[0]));
}

static bool can_merge(const struct hlsl_node *node)
{
    if (node->op == HLSL_OP_LOAD)
        return node->source_count && node->address.variable->storage >= HLSL_STORAGE_UNIFORM;
    return node->op == HLSL_OP_COMPOSE || node->op == HLSL_OP_LEGACY_TEXTURE
            || (node->op >= HLSL_OP_MOV && !(hlsl_ops[node->op].traits & HLSL_TRAIT_EFFECT));
}

static bool reads_writable_memory(const struct hlsl_node *node)
{
    const struct hlsl_node *handle;

    if ((node->op < HLSL_OP_READ_TYPED || node->op > HLSL_OP_READ_ELEMENT)
            && (node->op < HLSL_OP_READ_TYPED_STATUS || node->op > HLSL_OP_READ_ELEMENT_STATUS))
        return false;
    handle = node->sources[node->source_count - 1].node;
    return handle->op != HLSL_OP_HANDLE
            || !hlsl_is_object(hlsl_innermost_element(handle->address.variable->type), HLSL_SRV);
}

static NEVER_INLINE void merge_node(struct merger *m, struct hlsl_block *block, struct hlsl_node *node, uint32_t number)
{
    const uint32_t memory = reads_writable_memory(node) ? m->memory : 0;
    uint32_t *index = hash_table_slot(m->c->arena, &m->numbers, node->op << 3 | node->width, hash_node(node));
    struct hlsl_node *other = *index ? m->nodes.items[*index - 1] : NULL;

    if (other && m->is_open.items[other->seen.block] && other->seen.memory == memory && same_node(node, other))
    {
        node->value = hlsl_value_of(other);
        node->flags |= HLSL_NODE_REPLACED;
        hlsl_remove(block, node);
        return;
    }
    node->seen.block = number;
    node->seen.memory = memory;
    HLSL_PUSH(m->c, &m->nodes) = node;
    *index = m->nodes.count;
}

static void merge_block(struct merger *m, struct hlsl_block *block)
{
    const uint32_t number = m->is_open.count;

    HLSL_PUSH(m->c, &m->is_open) = true;
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        hlsl_spend(m->c, 1);
        for (uint32_t i = 0; i < node->source_count; ++i)
        {
            if (node->sources[i].node->flags & HLSL_NODE_REPLACED)
                node->sources[i].node = node->sources[i].node->value.node;
        }
        m->memory += node->op == HLSL_OP_LOOP || (hlsl_ops[node->op].traits & HLSL_TRAIT_EFFECT);
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            merge_block(m, &node->flow.blocks[i]);
        if (can_merge(node))
            merge_node(m, block, node, number);
    }
    m->is_open.items[number] = false;
}

void hlsl_merge_expressions(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    merge_block(&(struct merger){.c = c}, &phase->code);
}
