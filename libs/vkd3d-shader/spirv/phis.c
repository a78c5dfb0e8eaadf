/* Turns a function's temps back into phis, now that its final blocks are known. A phi is about half the size of the
 * variable, the load and the stores that it replaces.
 *
 * A load's value is found by searching back through predecessors (Braun et al., "Simple and Efficient Construction
 * of Static Single Assignment Form", 2013). A temp stays a variable if its phis would be larger than what they
 * replace, or if the search takes more than a few steps for each access, so the cost is linear. */
#include "spirv/writer.h"

#define STEPS_PER_ACCESS 12
#define MAX_SEARCH_DEPTH 24
#define VARIABLE_WORDS 4
#define STORE_WORDS 3
#define LOAD_WORDS 4

struct block
{
    uint32_t label;
    /* Where its instructions start, once the replaced ones are gone. */
    uint32_t start;
    uint32_t first_edge, predecessor_count;
    uint32_t first_phi;
    /* The last value that a temp is given here, and its value on entry. Each counts if its stamp is the temp's. */
    uint32_t stored_stamp, stored, entry_stamp, entry;
    bool entry_was_read;
};

/* In every list here, "next" is an index, and entry 0 stands for none. */
struct edge
{
    uint32_t from, next;
};

/* Copied out of the code, which is too large to stay in the cache. */
struct access
{
    uint32_t block, next;
    /* What is stored, or what a load turns out to read. */
    uint32_t value;
    /* 0 for a store. */
    uint32_t result;
};

struct temp
{
    uint32_t first_access, last_access, access_count, old_words;
    uint32_t type;
    bool is_replaced;
};

struct phi
{
    uint32_t block, next, offset;
};

struct rebuilder
{
    struct spirv_module *m;
    const struct spirv_flow *flow;
    /* The block of a label, and the temp of a variable. */
    uint32_t *numbers;
    struct block *blocks;
    struct edge *edges;
    VECTOR(struct access) accesses;
    struct temp *temps;
    uint32_t phi_words;
    VECTOR(struct phi) phis;
    spirv_words phi_code;

    /* For the temp at hand. The search has failed if a budget is negative. */
    uint32_t stamp, type;
    int64_t steps_left, words_left;
};

static SpvOp op_of(const uint32_t *words)
{
    return words[0] & SpvOpCodeMask;
}

/* The temp that the instruction declares, stores to or loads from; otherwise NULL. */
static struct temp *temp_of(const struct rebuilder *r, const uint32_t *words)
{
    const SpvOp op = op_of(words);

    if (op != SpvOpStore && op != SpvOpLoad && op != SpvOpVariable)
        return NULL;
    return &r->temps[r->numbers[words[op == SpvOpStore ? 1 : op == SpvOpLoad ? 3 : 2]]];
}

static void add_access(struct rebuilder *r, const uint32_t *words, uint32_t block)
{
    const uint32_t index = r->accesses.count++;
    const bool is_load = op_of(words) == SpvOpLoad;
    struct temp *temp = temp_of(r, words);

    r->accesses.items[index] = (struct access){block, 0, is_load ? 0 : words[2], is_load ? words[2] : 0};
    *(temp->last_access ? &r->accesses.items[temp->last_access].next : &temp->first_access) = index;
    temp->last_access = index;
    temp->old_words += is_load ? LOAD_WORDS : STORE_WORDS;
    ++temp->access_count;
    if (is_load)
        temp->type = words[1];
}

static void read_landmarks(struct rebuilder *r)
{
    uint32_t edge_count = 0, temp_count = 0, block = 0;

    for (uint32_t i = 0; i < r->flow->labels.count; ++i)
    {
        r->numbers[r->flow->labels.items[i]] = i;
        r->blocks[i] = (struct block){.label = r->flow->labels.items[i]};
    }
    for (uint32_t i = 0; i < r->flow->landmarks.count; ++i)
    {
        const uint32_t *words = r->m->code.items + r->flow->landmarks.items[i];
        const SpvOp op = op_of(words);

        if (op == SpvOpLabel)
            block = r->numbers[words[1]];
        else if (op == SpvOpVariable)
            r->numbers[words[2]] = temp_count++;
        else if (op == SpvOpStore || op == SpvOpLoad)
            add_access(r, words, block);
        if (op != SpvOpBranch && op != SpvOpBranchConditional && op != SpvOpSwitch)
            continue;

        /* A switch is a scope's, whose one case leads where its default does. */
        for (uint32_t j = op == SpvOpBranch ? 1 : 2; j < (op == SpvOpSwitch ? 3 : words[0] >> SpvWordCountShift); ++j)
        {
            struct block *target = &r->blocks[r->numbers[words[j]]];

            r->edges[++edge_count] = (struct edge){block, target->first_edge};
            target->first_edge = edge_count;
            ++target->predecessor_count;
        }
    }
}

/* Recursion from here on is bounded: it is at most MAX_SEARCH_DEPTH deep. */
static uint32_t value_on_entry(struct rebuilder *r, uint32_t index, uint32_t phi_id, uint32_t depth);

static uint32_t value_at_end(struct rebuilder *r, uint32_t index, uint32_t depth)
{
    return r->blocks[index].stored_stamp == r->stamp ? r->blocks[index].stored : value_on_entry(r, index, 0, depth);
}

static uint32_t make_phi(struct rebuilder *r, uint32_t index, uint32_t id, uint32_t depth)
{
    struct block *block = &r->blocks[index];
    const uint32_t length = 3 + 2 * block->predecessor_count;
    const uint32_t offset = r->phi_code.count;
    uint32_t *words, at = offset + 3;
    bool is_needed = false;

    r->steps_left -= block->predecessor_count;
    if (depth == MAX_SEARCH_DEPTH || length > SPIRV_MAX_WORD_COUNT)
        r->steps_left = -1;
    if (r->steps_left < 0)
        return 0;

    block->entry_stamp = r->stamp;
    block->entry = id ? id : spirv_new_id(r->m);
    block->entry_was_read = false;
    words = spirv_reserve(r->m, &r->phi_code, SpvOpPhi, length);
    words[1] = r->type;
    words[2] = block->entry;
    for (uint32_t edge = block->first_edge; edge; edge = r->edges[edge].next, at += 2)
    {
        /* The search may add phis, and so move the words. */
        const uint32_t value = value_at_end(r, r->edges[edge].from, depth + 1);

        words = r->phi_code.items;
        words[at] = value;
        words[at + 1] = r->blocks[r->edges[edge].from].label;
        is_needed |= value != words[offset + 3];
    }

    if (!is_needed && !block->entry_was_read)
    {
        block->entry = r->phi_code.items[offset + 3];
        if (r->phi_code.count == offset + length)
            r->phi_code.count = offset;
        return block->entry;
    }
    r->words_left -= length;
    *VECTOR_PUSH(r->m->arena, &r->phis) = (struct phi){index, 0, offset};
    return block->entry;
}

/* If the value is a new phi, it gets the id "phi_id", unless that is 0. */
static uint32_t value_on_entry(struct rebuilder *r, uint32_t index, uint32_t phi_id, uint32_t depth)
{
    struct block *block = &r->blocks[index];

    while (block->predecessor_count == 1 && --r->steps_left >= 0)
    {
        index = r->edges[block->first_edge].from;
        block = &r->blocks[index];
        if (block->stored_stamp == r->stamp)
            return block->stored;
    }
    if (!block->predecessor_count)
        return spirv_blank(r->m, SpvOpUndef, r->type);
    if (block->entry_stamp != r->stamp)
        return make_phi(r, index, phi_id, depth);
    block->entry_was_read = true;
    return block->entry;
}

static bool find_values(struct rebuilder *r, const struct temp *temp)
{
    struct access *const accesses = r->accesses.items;

    for (uint32_t i = temp->first_access; i; i = accesses[i].next)
    {
        struct block *block = &r->blocks[accesses[i].block];

        if (!accesses[i].result)
        {
            block->stored_stamp = r->stamp;
            block->stored = accesses[i].value;
        }
        else if (block->stored_stamp == r->stamp)
        {
            accesses[i].value = block->stored;
        }
    }
    for (uint32_t i = temp->first_access; i && r->steps_left >= 0; i = accesses[i].next)
    {
        if (!accesses[i].result)
            continue;
        if (!accesses[i].value)
            accesses[i].value = value_on_entry(r, accesses[i].block, accesses[i].result, 0);
        if (accesses[i].value != accesses[i].result)
            r->words_left -= LOAD_WORDS;
    }
    return r->steps_left >= 0 && r->words_left >= 0;
}

static void try_temp(struct rebuilder *r, uint32_t index)
{
    struct temp *temp = &r->temps[index];
    const uint32_t first_phi = r->phis.count, first_word = r->phi_code.count;

    r->stamp = index + 1;
    r->type = temp->type;
    r->steps_left = (int64_t)temp->access_count * STEPS_PER_ACCESS;
    r->words_left = temp->old_words + VARIABLE_WORDS;
    if (!(temp->is_replaced = find_values(r, temp)))
    {
        r->phis.count = first_phi;
        r->phi_code.count = first_word;
        return;
    }
    for (uint32_t i = first_phi; i < r->phis.count; ++i)
    {
        struct block *block = &r->blocks[r->phis.items[i].block];

        r->phis.items[i].next = block->first_phi;
        block->first_phi = i;
        r->phi_words += r->phi_code.items[r->phis.items[i].offset] >> SpvWordCountShift;
    }
}

static void remove_replaced(struct rebuilder *r)
{
    uint32_t *const code = r->m->code.items;
    /* The words from "kept" on have yet to be moved down by "removed". */
    uint32_t kept = 0, removed = 0, access = 0;

    for (uint32_t i = 0; i < r->flow->landmarks.count; ++i)
    {
        const uint32_t offset = r->flow->landmarks.items[i], length = code[offset] >> SpvWordCountShift;
        uint32_t *words = code + offset;
        const struct temp *temp = temp_of(r, words);

        if (op_of(words) == SpvOpLabel)
            r->blocks[r->numbers[words[1]]].start = offset + length - removed;
        access += temp && op_of(words) != SpvOpVariable;
        if (!temp || !temp->is_replaced)
            continue;
        if (op_of(words) == SpvOpLoad && r->accesses.items[access].value != words[2])
        {
            words[0] = length << SpvWordCountShift | SpvOpCopyObject;
            words[3] = r->accesses.items[access].value;
            continue;
        }
        if (removed && kept != offset)
            memmove(code + kept - removed, code + kept, (offset - kept) * sizeof(*code));
        kept = offset + length;
        removed += length;
    }
    memmove(code + kept - removed, code + kept, (r->m->code.count - kept) * sizeof(*code));
    r->m->code.count -= removed;
}

/* From the end backwards. The budget on words means that the phis fit in what was removed. */
static void insert_phis(struct rebuilder *r)
{
    uint32_t *const code = r->m->code.items;
    uint32_t end = r->m->code.count, gap = r->phi_words;

    r->m->code.count += gap;
    for (const struct block *block = r->blocks + r->flow->labels.count; gap;)
    {
        if (!(--block)->first_phi)
            continue;
        memmove(code + block->start + gap, code + block->start, (end - block->start) * sizeof(*code));
        end = block->start;
        for (uint32_t i = block->first_phi; i; i = r->phis.items[i].next)
        {
            const uint32_t *phi = r->phi_code.items + r->phis.items[i].offset, length = phi[0] >> SpvWordCountShift;

            gap -= length;
            memcpy(code + end + gap, phi, length * sizeof(*phi));
        }
    }
}

void spirv_rebuild_phis(struct spirv_module *m, const struct spirv_flow *flow, uint32_t temp_count)
{
    const uint32_t block_count = flow->labels.count;
    const uint32_t access_count = flow->landmarks.count - 2 * block_count - temp_count;
    struct rebuilder r = {.m = m, .flow = flow};

    r.numbers = ARENA_NEW_UNCLEARED(m->arena, uint32_t, m->next_id);
    r.blocks = ARENA_NEW_UNCLEARED(m->arena, struct block, block_count);
    r.edges = ARENA_NEW_UNCLEARED(m->arena, struct edge, (size_t)block_count * 2 + 1);
    r.temps = ARENA_NEW(m->arena, struct temp, temp_count);
    VECTOR_RESERVE(m->arena, &r.accesses, (size_t)access_count + 1);
    VECTOR_RESERVE(m->arena, &r.phis, (size_t)temp_count * 2);
    VECTOR_RESERVE(m->arena, &r.phi_code, (size_t)access_count * 3);
    r.accesses.count = r.phis.count = 1;

    read_landmarks(&r);
    for (uint32_t i = 0; i < temp_count; ++i)
        try_temp(&r, i);
    remove_replaced(&r);
    insert_phis(&r);
}
