/* Checks a structure's shape, and that definitions dominate uses. The second check builds the tree's true dominator
 * tree, and shares nothing with the pass that it checks. */
#include "vsir/levels.h"
#include "vsir/validator.h"

struct shape_checker
{
    struct vsir_validator *v;
    const struct vsir_structure *structure;
    /* By node. */
    bool *seen;
    uint32_t *breaks, *continues;
    bool *block_in_tree;
};

struct surroundings
{
    uint32_t loop, scope, depth;
};

struct shape_level
{
    struct vsir_level walk;
    struct surroundings around;
    /* The list's first node. */
    uint32_t first;
    /* How many ways lead to the next node, and how many arms have fallen off their end. */
    uint32_t ways, falls;
};

/* "ways" lead to the node from the construct before it, or round the loop that it starts. */
static void check_joins(const struct shape_checker *c, uint32_t index, uint32_t ways)
{
    const struct vsir_node *node = &c->structure->nodes.items[index];

    if (!index || node->kind != VSIR_NODE_BLOCK)
        return;
    c->v->block = node->value;
    VSIR_FOR_EACH_IN_BLOCK (id, c->v->program, &c->v->function->blocks.items[node->value])
    {
        const struct vsir_instruction *instruction = vsir_get(c->v->program, id);

        c->v->id = id;
        if (instruction->op != VSIR_OP_JOIN)
            ways = 0;
        else if (ways < 2)
            vsir_invalid(c->v, "A join belongs at the start of a block where ways meet.");
        else if (instruction->operand_count != ways || ways > VSIR_MAX_JOIN_VALUES)
            vsir_invalid(c->v, "It has %" PRIu32 " values for %" PRIu32 " ways.", instruction->operand_count, ways);
    }
    c->v->id = 0;
}

static struct shape_level *enter_construct(const struct shape_checker *c, struct shape_level *outer, uint32_t index)
{
    const struct vsir_node *nodes = c->structure->nodes.items, *node = &nodes[index];
    struct shape_level *level = vsir_enter_level(c->v->program->arena, &outer->walk, sizeof(*level), nodes, index);

    level->around = outer->around;
    level->first = node->body;
    level->ways = 1;
    level->falls = 0;
    if (++level->around.depth > VSIR_MAX_TREE_DEPTH)
        vsir_invalid(c->v, "Constructs nest more than %u deep.", VSIR_MAX_TREE_DEPTH);
    if (node->kind == VSIR_NODE_LOOP)
        level->around = (struct surroundings){index, 0, level->around.depth};
    else if (node->kind == VSIR_NODE_SCOPE)
        level->around.scope = index;
    else if (vsir_validate_use(c->v, node->value) != VSIR_BOOL)
        vsir_invalid(c->v, "The condition is no bool.");
    return level;
}

/* Returns the count of ways to the node's end. */
static uint32_t check_leaf(const struct shape_checker *c, uint32_t index, struct surroundings around)
{
    const struct vsir_node *node = &c->structure->nodes.items[index];

    switch (node->kind)
    {
        case VSIR_NODE_BLOCK:
            if (node->value >= c->v->function->blocks.count || c->block_in_tree[node->value])
                vsir_invalid(c->v, "b%" PRIu32 " is in the tree twice, or does not exist.", node->value);
            c->v->block = node->value;
            c->block_in_tree[node->value] = true;
            return 1;
        case VSIR_NODE_BREAK:
            if (!node->value || (node->value != around.loop && node->value != around.scope))
                vsir_invalid(c->v, "A break leaves neither the innermost loop nor the innermost scope within it.");
            ++c->breaks[node->value];
            return 0;
        case VSIR_NODE_CONTINUE:
            if (!node->value || node->value != around.loop)
                vsir_invalid(c->v, "A continue does not name the innermost loop.");
            ++c->continues[node->value];
            return 0;
        case VSIR_NODE_RETURN:
        case VSIR_NODE_UNREACHABLE:
            return 0;
        default:
            vsir_invalid(c->v, "Node kind %u is unknown.", node->kind);
    }
}

/* Like check_end(), this returns the level that the walk goes on in. The joins of a first node are left to that. */
static struct shape_level *check_node(const struct shape_checker *c, struct shape_level *level)
{
    const uint32_t index = level->walk.next, ways_in = level->ways;
    const struct vsir_node *nodes = c->structure->nodes.items;

    if (index >= c->structure->nodes.count || c->seen[index])
        vsir_invalid(c->v, "Node %" PRIu32 " is in the tree twice, or does not exist.", index);
    if (!ways_in)
        vsir_invalid(c->v, "Control cannot reach the node after this block.");
    c->seen[index] = true;
    vsir_take_node(&level->walk, nodes);
    if (vsir_node_is_construct(&nodes[index]))
        return enter_construct(c, level, index);
    level->ways = check_leaf(c, index, level->around);
    if (index != level->first)
        check_joins(c, index, ways_in);
    return level;
}

static struct shape_level *check_end(const struct shape_checker *c, struct shape_level *level)
{
    const uint32_t index = level->walk.construct;
    const struct vsir_node *nodes = c->structure->nodes.items, *node = &nodes[index];
    const bool is_loop = node->kind == VSIR_NODE_LOOP;
    struct shape_level *outer = level->walk.outer;

    level->falls += level->ways > 0;
    check_joins(c, level->first, is_loop ? 1 + c->continues[index] + level->falls : 0);
    if (!outer)
        return NULL;
    if (vsir_enter_otherwise(&level->walk, nodes))
    {
        level->first = node->otherwise;
        level->ways = 1;
        return level;
    }
    if (node->kind == VSIR_NODE_IF && !node->body && !node->otherwise)
        outer->ways = 1;
    else
        outer->ways = c->breaks[index] + (is_loop ? 0 : level->falls);
    return outer;
}

const bool *vsir_validate_structure(struct vsir_validator *v)
{
    const struct vsir_structure *structure = v->function->structure;
    struct arena *arena = v->program->arena;
    const struct shape_checker c = {.v = v,
            .structure = structure,
            .seen = ARENA_NEW(arena, bool, structure->nodes.count),
            .breaks = ARENA_NEW(arena, uint32_t, structure->nodes.count),
            .continues = ARENA_NEW(arena, uint32_t, structure->nodes.count),
            .block_in_tree = ARENA_NEW(arena, bool, v->function->blocks.count)};
    struct shape_level root = {.walk.next = structure->root, .first = structure->root, .ways = 1};

    v->block = 0;
    for (struct shape_level *level = &root; level;)
        level = level->walk.next ? check_node(&c, level) : check_end(&c, level);
    return c.block_in_tree;
}

/* A point is the place just after a node. Points are numbered in program order from 1, the start; 0 is no point. */
struct point
{
    uint32_t node, dominator;
    /* It dominates the "size" points from "position" on, in the dominator tree's preorder. */
    uint32_t position, size, children_placed;
};

/* A way from a point to a node. */
struct way
{
    uint32_t point, previous;
};

struct dominance_checker
{
    struct vsir_validator v;
    const struct vsir_node *nodes;
    struct point *points;
    uint32_t point_count;
    VECTOR(struct way) ways;
    /* By node: the last of the ways that join there, and of those to the end of a construct. 0 is none. */
    uint32_t *ways_in, *ways_out;
    /* By instruction. */
    uint32_t *defined_at;
};

static void add_way(struct dominance_checker *c, uint32_t *last, uint32_t point)
{
    if (!point)
        return;
    *VECTOR_PUSH(c->v.program->arena, &c->ways) = (struct way){point, *last};
    *last = c->ways.count - 1;
}

/* The nearest point that dominates all of some ways, or 0 if there are none. */
static uint32_t common_dominator(const struct dominance_checker *c, uint32_t way)
{
    uint32_t common = c->ways.items[way].point;

    for (; way; way = c->ways.items[way].previous)
    {
        for (uint32_t point = c->ways.items[way].point; point != common;)
        {
            if (point > common)
                point = c->points[point].dominator;
            else
                common = c->points[common].dominator;
        }
    }
    return common;
}

struct point_level
{
    struct vsir_level walk;
    /* The construct's own point, and the nearest that dominates where the walk is, or 0 after a jump. */
    uint32_t entry, point;
};

/* Like end_points(), this returns the level that the walk goes on in. */
static struct point_level *add_point(struct dominance_checker *c, struct point_level *level)
{
    const uint32_t index = vsir_take_node(&level->walk, c->nodes), point = c->point_count++;
    const struct vsir_node *node = &c->nodes[index];

    c->points[point] = (struct point){.node = index, .dominator = level->point};
    if (vsir_node_is_construct(node))
    {
        level = vsir_enter_level(c->v.program->arena, &level->walk, sizeof(*level), c->nodes, index);
        level->entry = point;
    }
    if (node->kind == VSIR_NODE_LOOP)
        add_way(c, &c->ways_in[node->body], point);
    else if (node->kind == VSIR_NODE_BREAK)
        add_way(c, &c->ways_out[node->value], point);
    else if (node->kind == VSIR_NODE_CONTINUE)
        add_way(c, &c->ways_in[c->nodes[node->value].body], point);
    level->point = vsir_node_is_jump(node) ? 0 : point;
    return level;
}

/* Back edges change no dominator in a reducible graph. */
static struct point_level *end_points(struct dominance_checker *c, struct point_level *level)
{
    const uint32_t index = level->walk.construct;
    const struct vsir_node *node = &c->nodes[index];
    struct point_level *outer = level->walk.outer;

    if (!outer)
        return NULL;
    add_way(c, node->kind == VSIR_NODE_LOOP ? &c->ways_in[node->body] : &c->ways_out[index], level->point);
    if (vsir_enter_otherwise(&level->walk, c->nodes))
    {
        level->point = level->entry;
        return level;
    }
    c->ways_in[node->next] = c->ways_out[index];
    outer->point = common_dominator(c, c->ways_out[index]);
    return outer;
}

static void find_points(struct dominance_checker *c, uint32_t list)
{
    struct point_level root = {.walk.next = list, .point = 1};

    for (struct point_level *level = &root; level;)
        level = level->walk.next ? add_point(c, level) : end_points(c, level);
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
        for (uint32_t i = 0; instruction->op != VSIR_OP_JOIN && i < instruction->operand_count; ++i)
            check_use(c, instruction->operands[i], point);
        c->defined_at[id] = point;
    }
    c->v.id = 0;
}

/* A join uses each value at the start of its way. */
static void check_uses_by_joins(struct dominance_checker *c, uint32_t index)
{
    const struct vsir_program *program = c->v.program;

    if (c->nodes[index].kind != VSIR_NODE_BLOCK)
        return;
    c->v.block = c->nodes[index].value;
    for (c->v.id = c->v.function->blocks.items[c->v.block].first; vsir_get(program, c->v.id)->op == VSIR_OP_JOIN;
            c->v.id = vsir_get(program, c->v.id)->next)
    {
        const struct vsir_instruction *join = vsir_get(program, c->v.id);
        uint32_t place = join->operand_count;

        for (uint32_t way = c->ways_in[index]; way; way = c->ways.items[way].previous)
            check_use(c, join->operands[--place], c->ways.items[way].point);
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
        c.ways_in = ARENA_NEW(program->arena, uint32_t, structure->nodes.count);
        c.ways_out = ARENA_NEW(program->arena, uint32_t, structure->nodes.count);
        *VECTOR_PUSH(program->arena, &c.ways) = (struct way){0};
        c.defined_at = ARENA_NEW(program->arena, uint32_t, program->instructions.count);
        find_points(&c, structure->root);
        number_points(&c);
        for (uint32_t point = 2; point < c.point_count; ++point)
            check_uses(&c, point);
        for (uint32_t point = 2; point < c.point_count; ++point)
            check_uses_by_joins(&c, c.points[point].node);
    }
}
