/* Turns nested flow into blocks, and slots into SSA values on the way.
 *
 * Opening a construct lists the slots that are written inside it. Each edge records what those slots hold, and a
 * join gets a phi wherever its edges differ. A loop's header cannot wait for its back edges, so it gets one for each.
 */
#include "ssa/ssa.h"

void ssa_begin_marking(struct ssa_builder *s)
{
    if (!s->slot_marks)
    {
        s->slot_marks = ARENA_NEW(s->arena, uint32_t, s->slot_count);
        s->marked_slots = ARENA_NEW_UNCLEARED(s->arena, uint32_t, s->slot_count);
    }
    ++s->mark;
    s->marked_count = 0;
}

void ssa_mark(struct ssa_builder *s, uint32_t row, uint32_t mask)
{
    FOR_EACH_COMPONENT (i, mask)
    {
        if (s->slot_marks[row * 4 + i] == s->mark)
            continue;
        s->slot_marks[row * 4 + i] = s->mark;
        s->marked_slots[s->marked_count++] = row * 4 + i;
    }
}

static struct ssa_edge *new_edge(struct ssa_builder *s, const struct ssa_construct *construct, uint32_t block)
{
    struct ssa_edge *edge = arena_alloc(s->arena, sizeof(*edge) + construct->written_count * sizeof(vsir_id), 1);

    ssa_spend(s, construct->written_count);
    edge->block = block;
    return edge;
}

/* An edge out of the current block. */
static struct ssa_edge *capture_edge(struct ssa_builder *s, const struct ssa_construct *construct)
{
    struct ssa_edge *edge = new_edge(s, construct, s->b->block);

    for (uint32_t i = 0; i < construct->written_count; ++i)
        edge->values[i] = s->slots[construct->written[i]];
    return edge;
}

static struct ssa_edge *copy_entry_edge(struct ssa_builder *s, const struct ssa_construct *construct)
{
    struct ssa_edge *edge = new_edge(s, construct, construct->entry->block);

    memcpy(edge->values, construct->entry->values, construct->written_count * sizeof(vsir_id));
    return edge;
}

static uint32_t new_block(struct ssa_builder *s)
{
    ssa_spend(s, 8);
    return vsir_add_block(s->program, s->b->function);
}

/* Returns the join's block. */
static uint32_t add_edge(struct ssa_builder *s, struct ssa_join *join, struct ssa_edge *edge)
{
    edge->next = join->edges;
    join->edges = edge;
    ++join->edge_count;
    if (!join->block)
        join->block = new_block(s);
    return join->block;
}

void ssa_jump(struct ssa_builder *s, const struct ssa_construct *target, struct ssa_join *join)
{
    if (s->is_reachable)
        vsir_end_with_jump(s->b, add_edge(s, join, capture_edge(s, target)));
    s->is_reachable = false;
}

static vsir_id merge_values(struct ssa_builder *s, const struct ssa_join *join, uint32_t column)
{
    const struct ssa_edge *edge = join->edges;
    vsir_type type = VSIR_VOID;
    bool are_masks = true;

    while (edge && edge->values[column] == join->edges->values[column])
        edge = edge->next;
    if (!edge)
        return join->edges->values[column];
    for (edge = join->edges; edge; edge = edge->next)
    {
        const vsir_type natural = ssa_natural_type(s, edge->values[column]);

        are_masks = are_masks && ssa_is_mask(s, edge->values[column]);
        type = natural > type ? natural : type;
    }
    if (are_masks)
        type = VSIR_BOOL;
    else if (type == VSIR_BOOL)
        type = VSIR_U32;
    return ssa_add_phi(s, join, column, type);
}

static void enter_join(struct ssa_builder *s, const struct ssa_construct *construct, const struct ssa_join *join)
{
    if (!(s->is_reachable = join->edge_count))
        return;
    s->b->block = join->block;

    for (uint32_t i = 0; i < construct->written_count; ++i)
        s->slots[construct->written[i]] = merge_values(s, join, i);
}

static struct ssa_construct *open_construct(struct ssa_builder *s, enum ssa_construct_kind kind)
{
    struct ssa_construct *construct = ARENA_NEW(s->arena, struct ssa_construct, 1), *parent = s->construct;

    ssa_spend(s, sizeof(*construct) / 4);

    construct->kind = kind;
    construct->parent = parent;
    construct->outer_scope = s->scope;
    construct->branch_point = s->program->instructions.count;
    if (parent && kind != SSA_ROUTINE)
    {
        construct->loop = parent->loop;
        construct->breakable = parent->breakable;
        construct->routine = parent->routine;
        if (parent != parent->loop && kind != SSA_LOOP)
            construct->branch_point = parent->branch_point;
    }
    construct->written_count = s->marked_count;
    construct->written =
            memcpy(ARENA_NEW_UNCLEARED(s->arena, uint32_t, s->marked_count), s->marked_slots, s->marked_count * 4ull);
    construct->entry = capture_edge(s, construct);
    ssa_open_scope(s);
    return s->construct = construct;
}

static void close_construct(struct ssa_builder *s)
{
    const struct ssa_construct *construct = s->construct;

    ssa_close_scope(s, construct->outer_scope);
    s->construct = construct->parent;
    enter_join(s, construct, &construct->exit);
}

static void renew_scope(struct ssa_builder *s)
{
    ssa_close_scope(s, s->construct->outer_scope);
    ssa_open_scope(s);
}

static void skip_to(struct ssa_builder *s, const struct ssa_construct *construct, uint32_t block)
{
    s->b->function->blocks.items[construct->entry->block].successors[construct->skip_successor] = block;
}

static void end_with_test(struct ssa_builder *s, vsir_id condition, bool wanted, uint32_t if_met, uint32_t otherwise)
{
    vsir_end_with_branch(s->b, condition, wanted ? if_met : otherwise, wanted ? otherwise : if_met);
}

void ssa_jump_if(struct ssa_builder *s, const struct ssa_construct *target, struct ssa_join *join, vsir_id condition,
        bool wanted)
{
    const uint32_t next = new_block(s);

    end_with_test(s, condition, wanted, add_edge(s, join, capture_edge(s, target)), next);
    s->b->block = next;
}

void ssa_open_if(struct ssa_builder *s, vsir_id condition, bool wanted)
{
    struct ssa_construct *construct = open_construct(s, SSA_IF);
    const uint32_t block = new_block(s);

    end_with_test(s, condition, wanted, block, 0);
    construct->skip_successor = wanted;
    s->b->block = block;
}

void ssa_open_else(struct ssa_builder *s)
{
    struct ssa_construct *construct = s->construct;

    ssa_jump(s, construct, &construct->exit);
    renew_scope(s);
    construct->kind = SSA_ELSE;
    s->b->block = new_block(s);
    s->is_reachable = true;
    skip_to(s, construct, s->b->block);
    for (uint32_t i = 0; i < construct->written_count; ++i)
        s->slots[construct->written[i]] = construct->entry->values[i];
}

void ssa_close_if(struct ssa_builder *s)
{
    struct ssa_construct *construct = s->construct;

    ssa_jump(s, construct, &construct->exit);
    if (construct->kind == SSA_IF)
        skip_to(s, construct, add_edge(s, &construct->exit, construct->entry));
    close_construct(s);
}

void ssa_open_loop(struct ssa_builder *s)
{
    struct ssa_construct *loop = open_construct(s, SSA_LOOP);

    loop->loop = loop->breakable = loop;
    vsir_end_with_jump(s->b, add_edge(s, &loop->header, loop->entry));
    s->b->block = loop->header.block;

    for (uint32_t i = 0; i < loop->written_count; ++i)
        s->slots[loop->written[i]] = ssa_add_phi(s, &loop->header, i, VSIR_VOID);
}

void ssa_close_loop(struct ssa_builder *s)
{
    ssa_jump(s, s->construct, &s->construct->header);
    close_construct(s);
}

void ssa_open_switch(struct ssa_builder *s, vsir_id selector)
{
    struct ssa_construct *construct = open_construct(s, SSA_SWITCH);

    construct->selector = selector;
    construct->first_scope = s->scope;
    construct->breakable = construct;
    s->is_reachable = false;
}

void ssa_start_case(struct ssa_builder *s)
{
    struct ssa_join *join = ARENA_NEW(s->arena, struct ssa_join, 1);

    ssa_jump(s, s->construct, join);
    add_edge(s, join, copy_entry_edge(s, s->construct));
    renew_scope(s);
    enter_join(s, s->construct, join);
}

void ssa_close_switch(struct ssa_builder *s)
{
    struct ssa_construct *construct = s->construct;
    struct vsir_block *header;

    ssa_jump(s, construct, &construct->exit);
    if (!construct->default_block)
        construct->default_block = add_edge(s, &construct->exit, construct->entry);
    s->b->block = construct->entry->block;
    vsir_end_with_switch(s->b, construct->selector, construct->cases.count);
    header = vsir_current_block(s->b);
    header->successors[0] = construct->default_block;
    for (uint32_t i = 0; i < construct->cases.count; ++i)
    {
        header->successors[i + 1] = construct->cases.items[i].block;
        header->case_values[i] = construct->cases.items[i].value;
    }
    close_construct(s);
}

void ssa_open_routine(struct ssa_builder *s)
{
    struct ssa_construct *routine = open_construct(s, SSA_ROUTINE);

    routine->routine = routine;
}

void ssa_close_routine(struct ssa_builder *s)
{
    struct ssa_construct *routine = s->construct;

    if (routine->exit.edge_count)
    {
        ssa_jump(s, routine, &routine->exit);
        close_construct(s);
        return;
    }
    ssa_close_scope(s, routine->outer_scope);
    s->construct = routine->parent;
}

/* A path that only leaves a loop is not part of the natural loop, and would run after it, with the lanes of all
 * iterations together. A back edge that is never taken keeps it inside. */
static void keep_inside_loop(struct ssa_builder *s, struct ssa_construct *loop)
{
    const uint32_t block = new_block(s);
    const uint32_t header = add_edge(s, &loop->header, capture_edge(s, loop));

    vsir_end_with_branch(s->b, vsir_constant(s->program, VSIR_BOOL, 1), block, header);
    s->b->block = block;
}

void ssa_prepare_to_leave_loop(struct ssa_builder *s)
{
    if (s->construct && s->construct->loop && s->construct->branch_point != s->program->instructions.count)
        keep_inside_loop(s, s->construct->loop);
}

/* An inner loop that only returns is itself a path out of the loops round it. */
void ssa_prepare_to_return(struct ssa_builder *s)
{
    ssa_prepare_to_leave_loop(s);
    for (const struct ssa_construct *loop = s->construct ? s->construct->loop : NULL;
            loop && loop->parent && loop->parent->loop; loop = loop->parent->loop)
        keep_inside_loop(s, loop->parent->loop);
}
