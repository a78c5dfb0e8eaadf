/* Makes every definition dominate its uses in the structure.
 *
 * A lane runs the same blocks as before, but the tree also has paths that no lane takes: past a guard, or out of a
 * loop by another exit. A value that such a path goes round is stored to a temp where it is defined, and loaded where
 * it is needed. Malformed input, whose definitions never did dominate their uses, comes out valid the same way.
 * Handles need no repair, since they never leave their block.
 *
 * One walk in program order keeps the stack of blocks that dominate the current one. */
#include "passes/passes.h"
#include "vsir/builder.h"
#include "vsir/levels.h"

#define NO_BREAK UINT32_MAX

/* Blocks are numbered from 2 in the order of the walk. */
enum special_visit
{
    VISIT_NOT_YET,
    VISIT_GLOBAL,
    VISIT_FIRST,
};

struct spill
{
    vsir_id value;
    uint32_t temp;
    /* The latest load, and the visit that made it. */
    vsir_id load;
    uint32_t load_visit;
};

struct repairer
{
    struct vsir_program *program;
    struct vsir_function *function;
    /* By value: the visit that defines it. */
    uint32_t *defined_in;
    /* By visit: its block, and whether that dominates the current one. */
    uint32_t *blocks, visit_count;
    bool *dominates;
    uint32_t *stack, height;
    /* By loop or scope node: how much of the stack dominates all the breaks that leave it. */
    uint32_t *kept_by_breaks;
    VECTOR(struct spill) spills;
    struct hash_table spill_of_value;
};

static bool is_at_hand(struct repairer *r, vsir_id value)
{
    if (LIKELY(r->dominates[r->defined_in[value]]))
        return true;
    if (!vsir_is_global(r->program, value))
        return false;
    r->defined_in[value] = VISIT_GLOBAL;
    return true;
}

/* Returns a load of the value. A new one goes into the latest block, after "*previous", and becomes that. */
static NEVER_INLINE vsir_id reload(struct repairer *r, vsir_id value, vsir_id *previous)
{
    uint32_t *slot = hash_table_slot(r->program->scratch, &r->spill_of_value, 0, value);
    const vsir_type type = vsir_type_of(r->program, value);
    struct spill *spill;

    if (!*slot)
    {
        *VECTOR_PUSH(r->program->scratch, &r->spills) =
                (struct spill){.value = value, .temp = vsir_add_temp(r->program, r->function, type)};
        *slot = r->spills.count;
    }
    spill = &r->spills.items[*slot - 1];
    if (!r->dominates[spill->load_visit])
    {
        spill->load = vsir_create(r->program, VSIR_OP_LOAD_TEMP, type, spill->temp, 0);
        spill->load_visit = r->visit_count - 1;
        vsir_insert(r->program, &r->function->blocks.items[r->blocks[spill->load_visit]], *previous, spill->load);
        *previous = spill->load;
    }
    return spill->load;
}

static NEVER_INLINE void repair_operands(struct repairer *r, vsir_id id, vsir_id previous)
{
    const struct vsir_instruction instruction = *vsir_get(r->program, id);

    for (uint32_t i = 0; i < instruction.operand_count; ++i)
    {
        if (!is_at_hand(r, instruction.operands[i]))
            instruction.operands[i] = reload(r, instruction.operands[i], &previous);
    }
}

static void visit_block(struct repairer *r, uint32_t block)
{
    const struct vsir_instruction *instructions = r->program->instructions.items;
    const uint32_t visit = r->visit_count++;
    uint32_t *const defined_in = r->defined_in;
    const bool *const dominates = r->dominates;

    r->blocks[visit] = block;
    r->dominates[visit] = true;
    r->stack[r->height++] = visit;
    for (size_t id = r->function->blocks.items[block].first, previous = 0; id; id = instructions[id].next)
    {
        const struct vsir_few_operands few = vsir_few_operands_of(&instructions[id]);

        if (UNLIKELY(!(dominates[defined_in[few.first]] & dominates[defined_in[few.middle]]
                             & dominates[defined_in[few.last]])
                    || instructions[id].operand_count > VSIR_FEW_OPERANDS))
        {
            repair_operands(r, (vsir_id)id, (vsir_id)previous);
            instructions = r->program->instructions.items;
        }
        defined_in[id] = visit;
        previous = id;
    }
}

/* The load gets a block of its own, which takes over the selection's node. Returns the selection's new node. */
static uint32_t reload_condition(struct repairer *r, uint32_t index)
{
    struct vsir_structure *structure = r->function->structure;
    const uint32_t block = vsir_add_block(r->program, r->function);
    const uint32_t moved = vsir_add_node(r->program->arena, structure, VSIR_NODE_IF, 0);
    struct vsir_node *nodes = structure->nodes.items;
    vsir_id previous = 0;

    visit_block(r, block);
    nodes[moved] = nodes[index];
    nodes[moved].value = reload(r, nodes[index].value, &previous);
    nodes[index] = (struct vsir_node){.kind = VSIR_NODE_BLOCK, .next = moved, .value = block};
    return moved;
}

static void pop_to(struct repairer *r, uint32_t height)
{
    while (r->height > height)
        r->dominates[r->stack[--r->height]] = false;
}

/* "floors" holds how much of the stack will outlast the selections that are open inside the innermost loop and the
 * innermost scope, or NO_BREAK if none is open. */
struct floors
{
    uint32_t loop, scope;
};

struct level
{
    struct vsir_level walk;
    struct floors floors;
    /* That of the stack before the construct. */
    uint32_t height;
};

static struct floors floors_here(const struct repairer *r, const struct level *level)
{
    return (struct floors){min_u32(level->floors.loop, r->height), min_u32(level->floors.scope, r->height)};
}

static struct level *enter_construct(struct repairer *r, struct level *outer, uint32_t index)
{
    const struct vsir_node *nodes = r->function->structure->nodes.items;
    struct level *level = vsir_enter_level(r->program->scratch, &outer->walk, sizeof(*level), nodes, index);

    level->floors = floors_here(r, outer);
    level->height = r->height;
    if (nodes[index].kind == VSIR_NODE_IF)
        return level;
    r->kept_by_breaks[index] = NO_BREAK;
    level->floors.scope = NO_BREAK;
    if (nodes[index].kind == VSIR_NODE_LOOP)
        level->floors.loop = NO_BREAK;
    return level;
}

/* Like end_list(), this returns the level that the walk goes on in. */
static struct level *visit_node(struct repairer *r, struct level *level)
{
    const struct vsir_node *nodes = r->function->structure->nodes.items;
    uint32_t index = vsir_take_node(&level->walk, nodes);
    const struct vsir_node node = nodes[index];

    if (node.kind == VSIR_NODE_IF && !is_at_hand(r, node.value))
        index = reload_condition(r, index);
    if (vsir_node_is_construct(&node))
        return enter_construct(r, level, index);
    if (node.kind == VSIR_NODE_BLOCK)
    {
        visit_block(r, node.value);
    }
    else if (node.kind == VSIR_NODE_BREAK)
    {
        const struct floors floors = floors_here(r, level);
        const uint32_t kept = nodes[node.value].kind == VSIR_NODE_LOOP ? floors.loop : floors.scope;

        r->kept_by_breaks[node.value] = min_u32(r->kept_by_breaks[node.value], kept);
    }
    return level;
}

static struct level *end_list(struct repairer *r, struct level *level)
{
    const struct vsir_node *nodes = r->function->structure->nodes.items;
    const uint32_t index = level->walk.construct;

    if (index)
        pop_to(r, nodes[index].kind == VSIR_NODE_IF ? level->height : r->kept_by_breaks[index]);
    return vsir_enter_otherwise(&level->walk, nodes) ? level : level->walk.outer;
}

static void store_spilt_values(const struct repairer *r)
{
    for (uint32_t i = 0; i < r->spills.count; ++i)
    {
        const struct spill *spill = &r->spills.items[i];
        const struct vsir_instruction *definition = vsir_get(r->program, spill->value);
        const vsir_id previous = definition->flags & VSIR_FLAG_SPARSE ? definition->next : spill->value;
        const uint32_t visit = r->defined_in[spill->value];
        vsir_id store;

        if (visit == VISIT_NOT_YET)
            continue;
        store = vsir_create(r->program, VSIR_OP_STORE_TEMP, VSIR_VOID, spill->temp, 1);
        vsir_get(r->program, store)->operands[0] = spill->value;
        vsir_insert(r->program, &r->function->blocks.items[r->blocks[visit]], previous, store);
    }
}

void vsir_repair_values(struct vsir_program *program, struct vsir_function *function)
{
    const size_t node_count = function->structure->nodes.count, most_visits = node_count + VISIT_FIRST;
    struct level root = {.walk.next = function->structure->root, .floors = {NO_BREAK, NO_BREAK}};
    struct arena *arena = program->scratch;
    struct repairer r = {.program = program,
            .function = function,
            .defined_in = ARENA_NEW(arena, uint32_t, program->instructions.count),
            .blocks = ARENA_NEW_UNCLEARED(arena, uint32_t, most_visits),
            .visit_count = VISIT_FIRST,
            .dominates = ARENA_NEW(arena, bool, most_visits),
            .stack = ARENA_NEW_UNCLEARED(arena, uint32_t, most_visits),
            .kept_by_breaks = ARENA_NEW_UNCLEARED(arena, uint32_t, node_count)};

    r.defined_in[0] = VISIT_GLOBAL;
    r.dominates[VISIT_GLOBAL] = true;
    for (struct level *level = &root; level;)
        level = level->walk.next ? visit_node(&r, level) : end_list(&r, level);
    store_spilt_values(&r);
}
