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
/* Room for the end of the function and a short entry point after it. */
#define SPARE_WORDS 128

struct block
{
    uint32_t label;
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

/* One for each landmark. For a load, "value" is what it turns out to read. */
struct access
{
    uint32_t block, next, value;
    bool is_replaced;
};

struct temp
{
    uint32_t first_access, last_access, access_count, old_words;
};

struct phi
{
    uint32_t block, next;
    const uint32_t *words;
};

struct rebuilder
{
    struct spirv_module *m;
    const uint32_t *code, *landmarks;
    uint32_t landmark_count;
    struct block *blocks;
    struct edge *edges;
    struct access *accesses;
    struct temp *temps;
    VECTOR(struct phi) phis;

    /* For the temp at hand. The search has failed if a budget is negative. */
    uint32_t stamp, type;
    int64_t steps_left, words_left;
};

static const uint32_t *landmark(const struct rebuilder *r, uint32_t index)
{
    return r->code + r->landmarks[index];
}

static SpvOp op_of(const uint32_t *words)
{
    return words[0] & SpvOpCodeMask;
}

static void add_access(struct rebuilder *r, struct temp *temp, uint32_t index, uint32_t block, uint32_t words)
{
    r->accesses[index].block = block;
    *(temp->last_access ? &r->accesses[temp->last_access].next : &temp->first_access) = index;
    temp->last_access = index;
    temp->old_words += words;
    ++temp->access_count;
}

/* "numbers" gives the block of a label, and the temp of a variable. The first landmarks are the entry's label and
 * the variables. */
static void read_landmarks(struct rebuilder *r, uint32_t *numbers)
{
    uint32_t block_count = 0, edge_count = 0, temp_count = 0, block = 0;

    for (uint32_t i = 0; i < r->landmark_count; ++i)
    {
        const uint32_t *words = landmark(r, i);

        if (op_of(words) == SpvOpLabel)
        {
            numbers[words[1]] = block_count;
            r->blocks[block_count++] = (struct block){.label = words[1]};
        }
    }
    for (uint32_t i = 0; i < r->landmark_count; ++i)
    {
        const uint32_t *words = landmark(r, i);
        const SpvOp op = op_of(words);

        if (op == SpvOpLabel)
            block = numbers[words[1]];
        else if (op == SpvOpVariable)
            numbers[words[2]] = temp_count++;
        else if (op == SpvOpStore)
            add_access(r, &r->temps[numbers[words[1]]], i, block, STORE_WORDS);
        else if (op == SpvOpLoad)
            add_access(r, &r->temps[numbers[words[3]]], i, block, LOAD_WORDS);
        if (op != SpvOpBranch && op != SpvOpBranchConditional && op != SpvOpSwitch)
            continue;

        /* A switch is a scope's, whose one case leads where its default does. */
        for (uint32_t j = op == SpvOpBranch ? 1 : 2; j < (op == SpvOpSwitch ? 3 : words[0] >> SpvWordCountShift); ++j)
        {
            struct block *target = &r->blocks[numbers[words[j]]];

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
    uint32_t *words, *pair;
    bool is_needed = false;

    r->steps_left -= block->predecessor_count;
    if (depth == MAX_SEARCH_DEPTH || length > SPIRV_MAX_WORD_COUNT)
        r->steps_left = -1;
    if (r->steps_left < 0)
        return 0;

    block->entry_stamp = r->stamp;
    block->entry = id ? id : spirv_new_id(r->m);
    block->entry_was_read = false;
    words = ARENA_NEW_UNCLEARED(r->m->arena, uint32_t, length);
    words[0] = length << SpvWordCountShift | SpvOpPhi;
    words[1] = r->type;
    words[2] = block->entry;
    pair = words + 3;
    for (uint32_t edge = block->first_edge; edge; edge = r->edges[edge].next, pair += 2)
    {
        pair[0] = value_at_end(r, r->edges[edge].from, depth + 1);
        pair[1] = r->blocks[r->edges[edge].from].label;
        is_needed |= pair[0] != words[3];
    }

    if (!is_needed && !block->entry_was_read)
        return block->entry = words[3];
    r->words_left -= length;
    *VECTOR_PUSH(r->m->arena, &r->phis) = (struct phi){index, 0, words};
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
    for (uint32_t i = temp->first_access; i; i = r->accesses[i].next)
    {
        struct block *block = &r->blocks[r->accesses[i].block];

        if (op_of(landmark(r, i)) == SpvOpStore)
        {
            block->stored_stamp = r->stamp;
            block->stored = landmark(r, i)[2];
        }
        else if (block->stored_stamp == r->stamp)
        {
            r->accesses[i].value = block->stored;
        }
    }
    for (uint32_t i = temp->first_access; i && r->steps_left >= 0; i = r->accesses[i].next)
    {
        const uint32_t *words = landmark(r, i);

        if (op_of(words) == SpvOpStore)
            continue;
        r->type = words[1];
        if (!r->accesses[i].value)
            r->accesses[i].value = value_on_entry(r, r->accesses[i].block, words[2], 0);
        if (r->accesses[i].value != words[2])
            r->words_left -= LOAD_WORDS;
    }
    return r->steps_left >= 0 && r->words_left >= 0;
}

static void try_temp(struct rebuilder *r, uint32_t index)
{
    const struct temp *temp = &r->temps[index];
    const uint32_t first_phi = r->phis.count;

    r->stamp = index + 1;
    r->steps_left = (int64_t)temp->access_count * STEPS_PER_ACCESS;
    r->words_left = temp->old_words + VARIABLE_WORDS;
    if (!find_values(r, temp))
    {
        r->phis.count = first_phi;
        return;
    }

    r->accesses[1 + index].is_replaced = true;
    for (uint32_t i = temp->first_access; i; i = r->accesses[i].next)
        r->accesses[i].is_replaced = true;
    for (uint32_t i = first_phi; i < r->phis.count; ++i)
    {
        struct block *block = &r->blocks[r->phis.items[i].block];

        r->phis.items[i].next = block->first_phi;
        block->first_phi = i;
    }
}

static uint32_t *copy_words(uint32_t *to, const uint32_t *from, const uint32_t *end)
{
    memcpy(to, from, (size_t)(end - from) * sizeof(*to));
    return to + (end - from);
}

/* The code does not grow, by the budget on words. */
static void rewrite(struct rebuilder *r, const uint32_t *numbers)
{
    spirv_words *code = &r->m->code;
    uint32_t *const start = ARENA_NEW_UNCLEARED(r->m->arena, uint32_t, (size_t)code->count + SPARE_WORDS), *to = start;
    const uint32_t *from = r->code;

    for (uint32_t i = 0; i < r->landmark_count; ++i)
    {
        const uint32_t *words = landmark(r, i), *end = words + (words[0] >> SpvWordCountShift);

        if (r->accesses[i].is_replaced)
        {
            if (from != words)
                to = copy_words(to, from, words);
            from = end;
            if (op_of(words) == SpvOpLoad && r->accesses[i].value != words[2])
            {
                to = copy_words(to, words, end);
                to[-LOAD_WORDS] = LOAD_WORDS << SpvWordCountShift | SpvOpCopyObject;
                to[-1] = r->accesses[i].value;
            }
        }
        else if (op_of(words) == SpvOpLabel && r->blocks[numbers[words[1]]].first_phi)
        {
            to = copy_words(to, from, end);
            from = end;
            for (uint32_t j = r->blocks[numbers[words[1]]].first_phi; j; j = r->phis.items[j].next)
            {
                const uint32_t *phi = r->phis.items[j].words;

                to = copy_words(to, phi, phi + (phi[0] >> SpvWordCountShift));
            }
        }
    }
    to = copy_words(to, from, r->code + code->count);
    *code = (spirv_words){start, (uint32_t)(to - start), code->count + SPARE_WORDS};
}

void spirv_rebuild_phis(struct spirv_writer *w, uint32_t temp_count)
{
    struct arena *arena = w->m.arena;
    uint32_t *numbers = ARENA_NEW_UNCLEARED(arena, uint32_t, w->m.next_id);
    struct rebuilder r = {
            .m = &w->m, .code = w->m.code.items, .landmarks = w->landmarks.items, .landmark_count = w->landmarks.count};

    r.blocks = ARENA_NEW_UNCLEARED(arena, struct block, w->block_count);
    r.edges = ARENA_NEW_UNCLEARED(arena, struct edge, (size_t)w->block_count * 2 + 1);
    r.accesses = ARENA_NEW(arena, struct access, r.landmark_count);
    r.temps = ARENA_NEW(arena, struct temp, temp_count);
    VECTOR_RESERVE(arena, &r.phis, (size_t)temp_count * 2);
    r.phis.count = 1;

    read_landmarks(&r, numbers);
    for (uint32_t i = 0; i < temp_count; ++i)
        try_temp(&r, i);
    rewrite(&r, numbers);
}
