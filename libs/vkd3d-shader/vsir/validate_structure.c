/* Checks a structure's shape, and that definitions dominate uses. The second check builds the tree's true dominator
 * tree, and shares nothing with the pass that it checks. The depth is checked before it is recursed into. */
#include "vsir/validator.h"

struct shape_checker
{
    struct vsir_validator *v;
    const struct vsir_structure *structure;
    /* By node; "left" says that a break leaves it. */
    bool *seen, *left;
    bool *block_in_tree;
};

struct surroundings
{
    uint32_t loop, scope, depth;
};

static bool check_list(const struct shape_checker *c, uint32_t index, struct surroundings around);

/* Returns whether control can come to the node's end. */
static bool check_node(const struct shape_checker *c, uint32_t index, struct surroundings around)
{
    const struct vsir_node *node = &c->structure->nodes.items[index];
    bool falls;

    ++around.depth;
    if (vsir_node_is_construct(node) && around.depth > VSIR_MAX_TREE_DEPTH)
        vsir_invalid(c->v, "Constructs nest more than %u deep.", VSIR_MAX_TREE_DEPTH);
    switch (node->kind)
    {
        case VSIR_NODE_BLOCK:
            if (node->value >= c->v->function->blocks.count || c->block_in_tree[node->value])
                vsir_invalid(c->v, "b%" PRIu32 " is in the tree twice, or does not exist.", node->value);
            c->v->block = node->value;
            c->block_in_tree[node->value] = true;
            return true;
        case VSIR_NODE_IF:
            if (vsir_validate_use(c->v, node->value) != VSIR_BOOL)
                vsir_invalid(c->v, "The condition is no bool.");
            falls = check_list(c, node->body, around);
            return check_list(c, node->otherwise, around) || falls;
        case VSIR_NODE_LOOP:
            check_list(c, node->body, (struct surroundings){index, 0, around.depth});
            return c->left[index];
        case VSIR_NODE_SCOPE:
            return check_list(c, node->body, (struct surroundings){around.loop, index, around.depth}) || c->left[index];
        case VSIR_NODE_BREAK:
            if (!node->value || (node->value != around.loop && node->value != around.scope))
                vsir_invalid(c->v, "A break leaves neither the innermost loop nor the innermost scope within it.");
            c->left[node->value] = true;
            return false;
        case VSIR_NODE_CONTINUE:
            if (!node->value || node->value != around.loop)
                vsir_invalid(c->v, "A continue does not name the innermost loop.");
            return false;
        case VSIR_NODE_RETURN:
        case VSIR_NODE_UNREACHABLE:
            return false;
        default:
            vsir_invalid(c->v, "Node kind %u is unknown.", node->kind);
    }
}

static bool check_list(const struct shape_checker *c, uint32_t index, struct surroundings around)
{
    bool falls = true;

    for (; index; index = c->structure->nodes.items[index].next)
    {
        if (index >= c->structure->nodes.count || c->seen[index])
            vsir_invalid(c->v, "Node %" PRIu32 " is in the tree twice, or does not exist.", index);
        if (!falls)
            vsir_invalid(c->v, "Control cannot reach the node after this block.");
        c->seen[index] = true;
        falls = check_node(c, index, around);
    }
    return falls;
}

const bool *vsir_validate_structure(struct vsir_validator *v)
{
    const struct vsir_structure *structure = v->function->structure;
    struct arena *arena = v->program->arena;
    const struct shape_checker c = {v, structure, ARENA_NEW(arena, bool, structure->nodes.count),
            ARENA_NEW(arena, bool, structure->nodes.count), ARENA_NEW(arena, bool, v->function->blocks.count)};

    v->block = 0;
    check_list(&c, structure->root, (struct surroundings){0});
    return c.block_in_tree;
}

/* A point is the place just after a node. Points are numbered in program order from 1, the start; 0 is no point. */
struct point
{
    uint32_t node, dominator;
    /* It dominates the "size" points from "position" on, in the dominator tree's preorder. */
    uint32_t position, size, children_placed;
};

struct dominance_checker
{
    struct vsir_validator v;
    const struct vsir_node *nodes;
    struct point *points;
    uint32_t point_count;
    /* By node: the point that dominates all the breaks that leave it. */
    uint32_t *broken_from;
    /* By instruction. */
    uint32_t *defined_at;
};

static uint32_t join(const struct point *points, uint32_t a, uint32_t b)
{
    while (a && b && a != b)
    {
        if (a > b)
            a = points[a].dominator;
        else
            b = points[b].dominator;
    }
    return a ? a : b;
}

/* Returns the nearest point that dominates the list's end. Back edges change no dominator in a reducible graph. */
static uint32_t find_points(struct dominance_checker *c, uint32_t index, uint32_t point)
{
    for (; index; index = c->nodes[index].next)
    {
        const struct vsir_node *node = &c->nodes[index];
        const uint32_t here = c->point_count++;

        c->points[here] = (struct point){.node = index, .dominator = point};
        point = vsir_node_is_jump(node) ? 0 : find_points(c, node->body, here);
        if (node->kind == VSIR_NODE_IF)
            point = join(c->points, point, find_points(c, node->otherwise, here));
        else if (node->kind == VSIR_NODE_LOOP || node->kind == VSIR_NODE_SCOPE)
            point = join(c->points, node->kind == VSIR_NODE_SCOPE ? point : 0, c->broken_from[index]);
        else if (node->kind == VSIR_NODE_BREAK)
            c->broken_from[node->value] = join(c->points, c->broken_from[node->value], here);
    }
    return point;
}

static void number_points(const struct dominance_checker *c)
{
    struct point *points = c->points;

    for (uint32_t i = c->point_count - 1; i > 1; --i)
    {
        ++points[i].size;
        points[points[i].dominator].size += points[i].size;
    }
    for (uint32_t i = 2; i < c->point_count; ++i)
    {
        struct point *dominator = &points[points[i].dominator];

        points[i].position = dominator->position + 1 + dominator->children_placed;
        dominator->children_placed += points[i].size;
    }
}

static void check_use(const struct dominance_checker *c, vsir_id value, uint32_t point)
{
    const struct point *definition = &c->points[c->defined_at[value]];

    if (value && !vsir_is_global(c->v.program, value)
            && c->points[point].position - definition->position >= definition->size)
        vsir_invalid(&c->v, "The definition of %%%" PRIu32 " does not dominate this use.", value);
}

static void check_uses(struct dominance_checker *c, uint32_t point)
{
    const struct vsir_node *node = &c->nodes[c->points[point].node];

    if (node->kind == VSIR_NODE_IF)
        check_use(c, node->value, point);
    if (node->kind != VSIR_NODE_BLOCK)
        return;
    c->v.block = node->value;
    VSIR_FOR_EACH_IN_BLOCK (id, c->v.program, &c->v.function->blocks.items[node->value])
    {
        const struct vsir_instruction *instruction = vsir_get(c->v.program, id);

        c->v.id = id;
        for (uint32_t i = 0; i < instruction->operand_count; ++i)
            check_use(c, instruction->operands[i], point);
        c->defined_at[id] = point;
    }
    c->v.id = 0;
}

void vsir_validate_dominance(const struct vsir_program *program, const char *step)
{
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        const struct vsir_structure *structure = program->functions[i].structure;
        struct dominance_checker c = {
                .v = {.program = program, .function = &program->functions[i], .step = step}, .point_count = 2};

        if (!structure)
            continue;
        c.nodes = structure->nodes.items;
        c.points = ARENA_NEW(program->arena, struct point, (size_t)structure->nodes.count + 2);
        c.broken_from = ARENA_NEW(program->arena, uint32_t, structure->nodes.count);
        c.defined_at = ARENA_NEW(program->arena, uint32_t, program->instructions.count);
        find_points(&c, structure->root, 1);
        number_points(&c);
        for (uint32_t point = 2; point < c.point_count; ++point)
            check_uses(&c, point);
    }
}
