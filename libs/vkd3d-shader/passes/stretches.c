/* One walk of the tree. */
#include "passes/stretches.h"
#include "vsir/levels.h"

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

struct level
{
    struct vsir_level walk;
    struct surroundings around;
    /* The ways to the construct's end, and to a loop's head. */
    struct ways ways, continues;
    /* If control comes to the list's end, that is one more of these. */
    struct ways *onwards;
    /* The stretch before the construct, and a loop's first. */
    uint32_t before, head;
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
    const struct vsir_instruction *access = vsir_get(f->program, id);
    struct vsir_temp_accesses *temp = &s->temps[access->literal];

    if (f->has_ended)
        start_stretch(f, (struct vsir_stretch){.before = f->current});
    if (temp->last)
        s->accesses.items[temp->last].next = s->accesses.count;
    else
        temp->first = s->accesses.count;
    temp->last = s->accesses.count;
    *VECTOR_PUSH(f->program->scratch, &s->accesses) =
            (struct vsir_temp_access){id, vsir_operand(access, 0), f->current, block, previous, 0};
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

static struct level *enter_construct(struct finder *f, struct level *outer, uint32_t index)
{
    struct level *level = vsir_enter_level(f->program->scratch, &outer->walk, sizeof(*level), f->nodes, index);

    level->around = outer->around;
    level->ways = (struct ways){0};
    level->continues = (struct ways){0};
    level->onwards = &level->ways;
    level->before = f->current;
    resume_after(f, level->before);
    if (f->nodes[index].kind == VSIR_NODE_SCOPE)
        level->around.scope_breaks = &level->ways;
    if (f->nodes[index].kind != VSIR_NODE_LOOP)
        return level;
    level->around = (struct surroundings){&level->continues, &level->ways, NULL};
    level->onwards = &level->continues;
    level->head = f->stretches->items.count;
    add_way(f, &level->continues);
    start_stretch(f, (struct vsir_stretch){.before = level->before});
    return level;
}

static void leave_construct(struct finder *f, const struct level *level)
{
    const struct ways *ways = &level->ways, *continues = &level->continues;
    const uint32_t index = level->walk.construct;
    struct level *outer = level->walk.outer;
    struct vsir_stretches *s = f->stretches;

    if (continues->count > 1)
        s->items.items[level->head] =
                (struct vsir_stretch){level->before, index, continues->last_edge, continues->count, s->items.count - 1};
    if (ways->are_from_one_stretch)
    {
        resume_after(f, s->edges.items[ways->last_edge].from);
    }
    else if (ways->count)
    {
        start_stretch(f, (struct vsir_stretch){level->before, index, ways->last_edge, ways->count, 0});
    }
    else
    {
        outer->onwards = NULL;
        outer->walk.next = 0;
    }
}

/* Like visit_node(), this returns the level that the walk goes on in. */
static struct level *end_list(struct finder *f, struct level *level)
{
    if (level->onwards)
        add_way(f, level->onwards);
    if (vsir_enter_otherwise(&level->walk, f->nodes))
    {
        level->onwards = &level->ways;
        resume_after(f, level->before);
        return level;
    }
    if (level->walk.construct)
        leave_construct(f, level);
    return level->walk.outer;
}

/* NULL for the end of the function. */
static struct ways *target_of(const struct finder *f, const struct vsir_node *jump, struct surroundings around)
{
    if (jump->kind == VSIR_NODE_BREAK)
        return f->nodes[jump->value].kind == VSIR_NODE_LOOP ? around.loop_breaks : around.scope_breaks;
    return jump->kind == VSIR_NODE_CONTINUE ? around.continues : NULL;
}

static struct level *visit_node(struct finder *f, struct level *level)
{
    const uint32_t index = vsir_take_node(&level->walk, f->nodes);
    const struct vsir_node *node = &f->nodes[index];

    if (vsir_node_is_construct(node))
        return enter_construct(f, level, index);
    if (node->kind == VSIR_NODE_BLOCK)
        visit_block(f, node->value);
    else
        level->onwards = target_of(f, node, level->around);
    return level;
}

void vsir_find_stretches(
        struct vsir_stretches *stretches, const struct vsir_program *program, const struct vsir_function *function)
{
    struct finder f = {stretches, program, function->blocks.items, function->structure->nodes.items, 0, false};
    struct level root = {.walk.next = function->structure->root};
    struct arena *arena = program->scratch;

    *stretches = (struct vsir_stretches){.temps = ARENA_NEW(arena, struct vsir_temp_accesses, function->temps.count)};
    VECTOR_RESERVE(arena, &stretches->items, (size_t)function->blocks.count + 2);
    VECTOR_RESERVE(arena, &stretches->edges, (size_t)function->structure->nodes.count + 2);
    VECTOR_RESERVE(arena, &stretches->accesses, (size_t)program->instructions.count / INSTRUCTIONS_PER_ACCESS + 1);
    stretches->items.count = 1;
    stretches->edges.count = 1;
    stretches->accesses.count = 1;
    start_stretch(&f, (struct vsir_stretch){0});
    for (struct level *level = &root; level;)
        level = level->walk.next ? visit_node(&f, level) : end_list(&f, level);
}
