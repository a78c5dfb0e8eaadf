/* Tidies a structure. No block changes its loop, and none is copied, so the same lanes meet as before.
 *
 * - A jump to where falling would lead anyway is dropped.
 * - A jump that ends both arms is hoisted out of them.
 * - If one arm ends in a jump, the other moves out after the selection.
 * - A selection with empty arms, and a scope that nothing breaks, are removed.
 * - A long row of early exits keeps its jumps, and if need be gets a scope for them, so that it is flat.
 *
 * Inner lists are tidied first, so each step sees what the others have left. */
#include "cfg/structurizer.h"
#include "cfg/thresholds.h"
#include "vsir/levels.h"

/* A list whose closing jump, if any, is not linked in yet. */
struct tidy_list
{
    uint32_t first, last, jump;
    uint32_t node_count;
    /* It has no jump, yet control never comes to its end. */
    bool endless;
};

struct position
{
    /* A jump node that does the same as falling off here, or 0. */
    uint32_t implied;
    bool in_scope, in_row;
};

struct tidier
{
    struct arena *arena, *scratch;
    struct vsir_structure *structure;
};

struct level
{
    struct vsir_level walk;
    struct position position;
    /* What is tidy so far: of the body, and of a selection's second arm. */
    struct tidy_list lists[2];
};

static struct vsir_node *node_at(const struct tidier *t, uint32_t index)
{
    return &t->structure->nodes.items[index];
}

static bool same_jump(const struct tidier *t, uint32_t a, uint32_t b)
{
    return a && b && node_at(t, a)->kind == node_at(t, b)->kind && node_at(t, a)->value == node_at(t, b)->value;
}

/* While a loop or a scope is being tidied, its unused "value" counts the breaks that leave it. */
static void count_break(const struct tidier *t, uint32_t jump)
{
    if (node_at(t, jump)->kind == VSIR_NODE_BREAK)
        ++node_at(t, node_at(t, jump)->value)->value;
}

static void forget_break(const struct tidier *t, uint32_t jump)
{
    if (node_at(t, jump)->kind != VSIR_NODE_BREAK)
        return;
    ASSERT(node_at(t, node_at(t, jump)->value)->value);
    --node_at(t, node_at(t, jump)->value)->value;
}

static void splice(const struct tidier *t, struct tidy_list *list, const struct tidy_list *more)
{
    if (more->first)
    {
        if (list->first)
            node_at(t, list->last)->next = more->first;
        else
            list->first = more->first;
        list->last = more->last;
    }
    list->jump = more->jump;
    list->endless = more->endless;
    list->node_count += more->node_count;
}

static void add(const struct tidier *t, struct tidy_list *list, uint32_t node, uint32_t node_count, bool endless)
{
    splice(t, list, &(struct tidy_list){node, node, 0, node_count, endless});
}

static uint32_t close_list(const struct tidier *t, const struct tidy_list *list)
{
    if (!list->first)
        return list->jump;
    node_at(t, list->last)->next = list->jump;
    return list->first;
}

/* The selection that a list ends with, or 0. */
static uint32_t closing_selection(const struct tidier *t, uint32_t index)
{
    while (index && node_at(t, index)->next)
        index = node_at(t, index)->next;
    return index && node_at(t, index)->kind == VSIR_NODE_IF ? index : 0;
}

/* A row is a chain of selections, each of which closes one arm of the one before. */
static bool starts_long_row(const struct tidier *t, uint32_t selection)
{
    for (uint32_t length = 1; length < VSIR_LONG_ROW; ++length)
    {
        const uint32_t in_body = closing_selection(t, node_at(t, selection)->body);
        const uint32_t in_otherwise = closing_selection(t, node_at(t, selection)->otherwise);

        if ((in_body && in_otherwise) || (!in_body && !in_otherwise))
            return false;
        selection = in_body ? in_body : in_otherwise;
    }
    return true;
}

static void restore_jump(struct tidier *t, struct tidy_list *list, uint32_t implied)
{
    if (list->jump || list->endless)
        return;
    list->jump = vsir_add_node(t->arena, t->structure, node_at(t, implied)->kind, node_at(t, implied)->value);
    count_break(t, list->jump);
}

static struct tidy_list *current_list(struct level *level)
{
    return &level->lists[level->walk.is_in_otherwise];
}

static void finish_selection(struct tidier *t, struct tidy_list *list, struct level *level)
{
    struct tidy_list *arms = level->lists, rest = {0}, *smaller, *larger;
    const struct position position = level->position;
    const uint32_t index = level->walk.construct;
    bool row_goes_on;

    smaller = arms[1].node_count < arms[0].node_count ? &arms[1] : &arms[0];
    larger = smaller == &arms[0] ? &arms[1] : &arms[0];
    row_goes_on = position.in_row && larger->first;
    if (row_goes_on && !larger->jump)
        restore_jump(t, smaller, position.implied);

    if (same_jump(t, arms[0].jump, arms[1].jump) && !row_goes_on)
    {
        forget_break(t, arms[1].jump);
        rest.jump = arms[0].jump;
        arms[0].jump = 0;
        arms[1].jump = 0;
    }
    else if (arms[0].jump || arms[1].jump)
    {
        struct tidy_list *moving = smaller->jump ? larger : smaller;

        rest = *moving;
        *moving = (struct tidy_list){0};
    }

    node_at(t, index)->body = close_list(t, &arms[0]);
    node_at(t, index)->otherwise = close_list(t, &arms[1]);
    rest.endless |= arms[0].endless && arms[1].endless;
    if (node_at(t, index)->body || node_at(t, index)->otherwise)
        add(t, list, index, arms[0].node_count + arms[1].node_count + 1, false);
    splice(t, list, &rest);
}

static void finish_loop_or_scope(const struct tidier *t, struct tidy_list *list, const struct level *level)
{
    const struct tidy_list *body = &level->lists[0];
    struct vsir_node *node = node_at(t, level->walk.construct);

    if (node->kind == VSIR_NODE_SCOPE && !node->value)
    {
        splice(t, list, body);
        return;
    }
    node->body = close_list(t, body);
    add(t, list, level->walk.construct, body->node_count + 1, !node->value);
    node->value = 0;
}

/* From here on, a function returns the level that the walk goes on in. */
static struct level *enter(struct tidier *t, struct level *outer, uint32_t index, struct position position)
{
    struct level *level = vsir_enter_level(t->scratch, &outer->walk, sizeof(*level), t->structure->nodes.items, index);

    level->position = position;
    memset(level->lists, 0, sizeof(level->lists));
    return level;
}

static struct level *enter_loop_or_scope(struct tidier *t, struct level *outer, uint32_t index, bool is_row)
{
    const bool is_scope = node_at(t, index)->kind == VSIR_NODE_SCOPE;
    const uint32_t implied =
            vsir_add_node(t->arena, t->structure, is_scope ? VSIR_NODE_BREAK : VSIR_NODE_CONTINUE, index);

    return enter(t, outer, index, (struct position){implied, is_scope, is_row});
}

static struct level *enter_row_or_selection(struct tidier *t, struct level *outer, uint32_t index)
{
    const uint32_t next = outer->walk.next;
    struct position position = outer->position;
    uint32_t scope;

    if (next)
        position = (struct position){vsir_node_is_jump(node_at(t, next)) ? next : 0, position.in_scope, false};
    if (position.in_row || !starts_long_row(t, index))
        return enter(t, outer, index, position);
    /* A new scope would capture the breaks of one round it. */
    if (position.implied || position.in_scope)
    {
        position.in_row = position.implied;
        return enter(t, outer, index, position);
    }
    scope = vsir_add_node(t->arena, t->structure, VSIR_NODE_SCOPE, 0);
    node_at(t, scope)->body = index;
    node_at(t, index)->next = 0;
    return enter_loop_or_scope(t, outer, scope, true);
}

static struct level *visit_node(struct tidier *t, struct level *level)
{
    const uint32_t index = vsir_take_node(&level->walk, t->structure->nodes.items);
    const enum vsir_node_kind kind = node_at(t, index)->kind;

    if (kind == VSIR_NODE_IF)
        return enter_row_or_selection(t, level, index);
    if (kind == VSIR_NODE_LOOP || kind == VSIR_NODE_SCOPE)
        return enter_loop_or_scope(t, level, index, false);
    if (kind == VSIR_NODE_BLOCK)
    {
        add(t, current_list(level), index, 1, false);
    }
    else if (!same_jump(t, index, level->position.implied))
    {
        current_list(level)->jump = index;
        count_break(t, index);
    }
    return level;
}

static struct level *end_list(struct tidier *t, struct level *level)
{
    struct level *outer = level->walk.outer;

    if (vsir_enter_otherwise(&level->walk, t->structure->nodes.items))
        return level;
    if (level->walk.is_in_otherwise)
        finish_selection(t, current_list(outer), level);
    else if (outer)
        finish_loop_or_scope(t, current_list(outer), level);
    return outer;
}

void vsir_tidy_structure(struct vsir_program *program, struct vsir_function *function)
{
    struct tidier t = {program->arena, program->scratch, function->structure};
    struct level root = {.walk.next = t.structure->root};

    root.position.implied = vsir_add_node(t.arena, t.structure, VSIR_NODE_RETURN, 0);
    for (struct level *level = &root; level;)
        level = level->walk.next ? visit_node(&t, level) : end_list(&t, level);
    t.structure->root = close_list(&t, &root.lists[0]);
}
