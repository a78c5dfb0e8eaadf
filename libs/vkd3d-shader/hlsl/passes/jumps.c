/* Leaves only jumps that TPF has: out of, or to the top of, the innermost loop or switch.
 *
 * First a scope loses the jumps that nesting can replace: "if (c) {a; jump} b" becomes "if (c) a else b". A scope
 * that still has jumps is written as a loop that runs once. A jump that crosses constructs sets its target's flag, and
 * breaks; the flag is tested after each construct that it crosses. */
#include "hlsl/program.h"

static bool ends_with_jump_to(const struct hlsl_block *block, const struct hlsl_node *scope)
{
    return hlsl_is_jump(block->last) && block->last->target == scope;
}

/* The end of the block is the end of the scope. */
static void remove_tail_jumps(struct hlsl_block *block, const struct hlsl_node *scope, uint32_t depth)
{
    for (struct hlsl_node *node = block->first; node && depth < HLSL_MAX_ADDED_NESTING; node = node->next)
    {
        struct hlsl_block rest, *other;

        if (node->op != HLSL_OP_IF)
            continue;
        other = &node->flow.blocks[ends_with_jump_to(&node->flow.blocks[0], scope)];
        if ((other != node->flow.blocks || ends_with_jump_to(other + 1, scope)) && !hlsl_is_jump(other->last))
        {
            rest = hlsl_split(block, node);
            hlsl_concatenate(other, &rest);
        }
    }
    if (ends_with_jump_to(block, scope))
        hlsl_remove(block, block->last);
    for (uint32_t i = 0; block->last && block->last->op == HLSL_OP_IF && i < 2; ++i)
        remove_tail_jumps(&block->last->flow.blocks[i], scope, depth + 1);
}

static bool has_jump_to(struct hlsl_compiler *c, const struct hlsl_node *construct, const struct hlsl_node *target)
{
    for (uint32_t i = 0; i < construct->flow.block_count; ++i)
    {
        for (const struct hlsl_node *node = construct->flow.blocks[i].first; node; node = node->next)
        {
            hlsl_spend(c, 1);
            if (hlsl_is_jump(node) ? node->target == target : hlsl_has_blocks(node) && has_jump_to(c, node, target))
                return true;
        }
    }
    return false;
}

static void dissolve_scopes(struct hlsl_compiler *c, struct hlsl_block *block, uint32_t depth)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        if (node->op == HLSL_OP_SCOPE)
            remove_tail_jumps(node->flow.blocks, node, depth);
        if (node->op == HLSL_OP_SCOPE && !has_jump_to(c, node, node))
        {
            dissolve_scopes(c, node->flow.blocks, depth);
            hlsl_splice(block, node, node->flow.blocks);
            hlsl_remove(block, node);
            continue;
        }
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            dissolve_scopes(c, &node->flow.blocks[i], depth + 1);
    }
}

struct enclosure
{
    struct hlsl_node *construct;
    /* The constructs further out that jumps within it lead to. */
    VECTOR(struct hlsl_node *) crossed_for;
};

static void set_flag(struct hlsl_compiler *c, struct hlsl_block *block, struct hlsl_node *before,
        struct hlsl_variable *flag, uint32_t value)
{
    hlsl_emit_store(c, &(struct hlsl_address){.variable = flag}, NULL, hlsl_uint(c, value), 1);
    hlsl_splice(block, before, &c->code);
}

static void note_crossing(struct hlsl_compiler *c, struct enclosure *enclosure, struct hlsl_node *target)
{
    for (uint32_t i = 0; i < enclosure->crossed_for.count; ++i)
    {
        if (enclosure->crossed_for.items[i] == target)
            return;
    }
    HLSL_PUSH(c, &enclosure->crossed_for) = target;
}

/* Adds "if (flag) break" after a construct that jumps to "target" cross. */
static void pass_jump_on(struct hlsl_compiler *c, struct enclosure *outer, struct hlsl_node *target)
{
    struct hlsl_node *test = hlsl_new_flow(c, HLSL_OP_IF, 2);
    struct hlsl_node *jump = hlsl_new_node(c, HLSL_OP_BREAK, 0, 0);

    jump->target = outer->construct;
    hlsl_append(&test->flow.blocks[0], jump);
    test->sources[0] =
            hlsl_value_of(hlsl_emit_load(c, &(struct hlsl_address){.variable = target->flow.exit_flag}, NULL, 1, 0));
    hlsl_append(&c->code, test);
    if (target != outer->construct)
        note_crossing(c, outer, target);
}

static NEVER_INLINE void cross_with_flag(
        struct hlsl_compiler *c, struct hlsl_block *block, struct hlsl_node *jump, struct enclosure *outer)
{
    struct hlsl_node *target = jump->target;

    c->location = jump->location;
    if (!target->flow.exit_flag)
        target->flow.exit_flag = hlsl_new_variable(c, "<exit>", hlsl_scalar_type(c, HLSL_BOOL));
    set_flag(c, block, jump, target->flow.exit_flag, ~0u);
    note_crossing(c, outer, target);
    jump->target = outer->construct;
}

/* Clears the construct's own flag before it, and tests after it those of the jumps that cross it. */
static NEVER_INLINE void surround(
        struct hlsl_compiler *c, struct hlsl_block *block, const struct enclosure *inner, struct enclosure *outer)
{
    struct hlsl_node *node = inner->construct;

    c->location = node->location;
    if (node->flow.exit_flag)
        set_flag(c, block, node, node->flow.exit_flag, 0);
    for (uint32_t i = 0; i < inner->crossed_for.count; ++i)
        pass_jump_on(c, outer, inner->crossed_for.items[i]);
    if (node->next)
        hlsl_splice(block, node->next, &c->code);
    else
        hlsl_concatenate(block, &c->code);
}

static void add_flags(struct hlsl_compiler *c, struct hlsl_block *block, struct enclosure *outer)
{
    for (struct hlsl_node *node = block->first, *next; node; node = next)
    {
        struct enclosure *inner = outer;

        next = node->next;
        if (node->op == HLSL_OP_BREAK && node->target != outer->construct)
            cross_with_flag(c, block, node, outer);
        if (!hlsl_has_blocks(node))
            continue;
        if (node->op != HLSL_OP_IF)
        {
            inner = HLSL_NEW(c, struct enclosure, 1);
            inner->construct = node;
        }
        for (uint32_t i = 0; i < node->flow.block_count; ++i)
            add_flags(c, &node->flow.blocks[i], inner);
        if (inner != outer)
            surround(c, block, inner, outer);
    }
}

void hlsl_dissolve_scopes(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    dissolve_scopes(c, &phase->code, 0);
}

void hlsl_flag_far_jumps(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    add_flags(c, &phase->code, &(struct enclosure){0});
}
