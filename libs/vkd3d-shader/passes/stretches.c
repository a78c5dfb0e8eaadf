/* One walk of the tree, whose recursion VSIR_MAX_TREE_DEPTH bounds. */
#include "passes/stretches.h"

/* A guess that is seldom too low. */
#define INSTRUCTIONS_PER_ACCESS 2u

/* The ways into a join that have been met so far. */
struct ways
{
    uint32_t last_edge, count;
    bool are_from_one_stretch;
};

struct surroundings
{
    struct ways *continues, *loop_breaks, *scope_breaks;
};

struct finder
{
    struct vsir_stretches *stretches;
    const struct vsir_program *program;
    const struct vsir_block *blocks;
    const struct vsir_node *nodes;
    uint32_t current;
    /* Control has branched since the current stretch's last access, so the next one starts another. */
    bool has_ended;
};

static void start_stretch(struct finder *f, struct vsir_stretch stretch)
{
    f->current = f->stretches->items.count;
    f->has_ended = false;
    *VECTOR_PUSH(f->program->scratch, &f->stretches->items) = stretch;
}

static void resume_after(struct finder *f, uint32_t stretch)
{
    f->current = stretch;
    f->has_ended = true;
}

static void add_way(struct finder *f, struct ways *ways)
{
    struct vsir_stretches *s = f->stretches;

    ways->are_from_one_stretch =
            !ways->count || (ways->are_from_one_stretch && s->edges.items[ways->last_edge].from == f->current);
    *VECTOR_PUSH(f->program->scratch, &s->edges) = (struct vsir_stretch_edge){f->current, ways->last_edge};
    ways->last_edge = s->edges.count - 1;
    ++ways->count;
}

static void add_access(struct finder *f, vsir_id id, uint32_t block, vsir_id previous)
{
    struct vsir_stretches *s = f->stretches;
    struct vsir_temp_accesses *temp = &s->temps[vsir_get(f->program, id)->literal];

    if (f->has_ended)
        start_stretch(f, (struct vsir_stretch){.before = f->current});
    if (temp->last)
        s->accesses.items[temp->last].next = s->accesses.count;
    else
        temp->first = s->accesses.count;
    temp->last = s->accesses.count;
    *VECTOR_PUSH(f->program->scratch, &s->accesses) = (struct vsir_temp_access){id, f->current, block, previous, 0};
}

static void visit_block(struct finder *f, uint32_t block)
{
    const struct vsir_instruction *instructions = f->program->instructions.items;
    vsir_id previous = 0;

    for (vsir_id id = f->blocks[block].first; id; id = instructions[id].next)
    {
        if (instructions[id].op == VSIR_OP_LOAD_TEMP || instructions[id].op == VSIR_OP_STORE_TEMP)
            add_access(f, id, block, previous);
        previous = id;
    }
}

/* If control comes to the list's end, that is one more of the ways "onwards". */
static void visit_list(struct finder *f, uint32_t list, struct surroundings around, struct ways *onwards);

static void visit_loop(struct finder *f, uint32_t index, struct ways *breaks)
{
    const uint32_t before = f->current, head = f->stretches->items.count;
    struct ways ways = {0};

    add_way(f, &ways);
    start_stretch(f, (struct vsir_stretch){.before = before});
    visit_list(f, f->nodes[index].body, (struct surroundings){&ways, breaks, NULL}, &ways);
    if (ways.count > 1)
        f->stretches->items.items[head] =
                (struct vsir_stretch){before, index, ways.last_edge, ways.count, f->stretches->items.count - 1};
}

/* Returns whether control comes to its end. */
static bool visit_construct(struct finder *f, uint32_t index, struct surroundings around)
{
    const struct vsir_node *node = &f->nodes[index];
    const uint32_t before = f->current;
    struct ways ways = {0};

    resume_after(f, before);
    if (node->kind == VSIR_NODE_LOOP)
    {
        visit_loop(f, index, &ways);
    }
    else if (node->kind == VSIR_NODE_SCOPE)
    {
        around.scope_breaks = &ways;
        visit_list(f, node->body, around, &ways);
    }
    else
    {
        visit_list(f, node->body, around, &ways);
        resume_after(f, before);
        visit_list(f, node->otherwise, around, &ways);
    }

    if (ways.are_from_one_stretch)
        resume_after(f, f->stretches->edges.items[ways.last_edge].from);
    else if (ways.count)
        start_stretch(f, (struct vsir_stretch){before, index, ways.last_edge, ways.count, 0});
    return ways.count;
}

/* NULL for the end of the function. */
static struct ways *target_of(const struct finder *f, const struct vsir_node *jump, struct surroundings around)
{
    if (jump->kind == VSIR_NODE_BREAK)
        return f->nodes[jump->value].kind == VSIR_NODE_LOOP ? around.loop_breaks : around.scope_breaks;
    return jump->kind == VSIR_NODE_CONTINUE ? around.continues : NULL;
}

static void visit_list(struct finder *f, uint32_t list, struct surroundings around, struct ways *onwards)
{
    for (uint32_t index = list; index; index = f->nodes[index].next)
    {
        const struct vsir_node *node = &f->nodes[index];

        if (node->kind == VSIR_NODE_BLOCK)
            visit_block(f, node->value);
        else if (vsir_node_is_jump(node))
            onwards = target_of(f, node, around);
        else if (!visit_construct(f, index, around))
            return;
    }
    if (onwards)
        add_way(f, onwards);
}

void vsir_find_stretches(
        struct vsir_stretches *stretches, const struct vsir_program *program, const struct vsir_function *function)
{
    struct finder f = {stretches, program, function->blocks.items, function->structure->nodes.items, 0, false};
    struct arena *arena = program->scratch;

    *stretches = (struct vsir_stretches){.temps = ARENA_NEW(arena, struct vsir_temp_accesses, function->temps.count)};
    VECTOR_RESERVE(arena, &stretches->items, (size_t)function->blocks.count + 2);
    VECTOR_RESERVE(arena, &stretches->edges, (size_t)function->structure->nodes.count + 2);
    VECTOR_RESERVE(arena, &stretches->accesses, (size_t)program->instructions.count / INSTRUCTIONS_PER_ACCESS + 1);
    stretches->items.count = 1;
    stretches->edges.count = 1;
    stretches->accesses.count = 1;
    start_stretch(&f, (struct vsir_stretch){0});
    visit_list(&f, function->structure->root, (struct surroundings){0}, NULL);
}
