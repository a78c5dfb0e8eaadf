/* Functions and their control flow. The tree already obeys SPIR-V's rules, so this only chooses labels.
 * VSIR_MAX_TREE_DEPTH bounds the recursion. */
#include "cfg/structurizer.h"
#include "spirv/io.h"
#include "vsir/structure.h"

struct exit
{
    uint32_t label;
    bool taken;
};

/* Where the jumps in a list may go. */
struct surroundings
{
    const struct vsir_node *nodes;
    /* The innermost loop, and the last node of the root list. */
    uint32_t loop, last;
    struct exit *loop_merge, *loop_continue, *scope_merge;
};

static void open_block(struct spirv_writer *w, uint32_t label)
{
    spirv_add_landmark(w);
    spirv_label(&w->m, label);
    *VECTOR_PUSH(w->m.arena, &w->flow.labels) = label;
}

static void close_block(struct spirv_writer *w, SpvOp op, const uint32_t *operands, uint32_t count)
{
    spirv_add_landmark(w);
    spirv_statement(&w->m, op, operands, count);
    w->m.label = 0;
}

/* Writes a merge instruction. Every construct starts here, so this checks the depth that the module really has. */
static void begin_construct(struct spirv_writer *w, SpvOp op, const uint32_t *operands, uint32_t count)
{
    if (w->flow.depth == VSIR_MAX_NESTING)
        fail_unsupported(w->m.context, CFG_ERROR_NESTED_TOO_DEEPLY,
                "Loops and selections are nested more than %u deep, which is SPIR-V's limit.", VSIR_MAX_NESTING);
    ++w->flow.depth;
    spirv_statement(&w->m, op, operands, count);
}

static uint32_t take(struct exit *exit)
{
    exit->taken = true;
    return exit->label;
}

static void open_merge(struct spirv_writer *w, const struct exit *merge)
{
    --w->flow.depth;
    open_block(w, merge->label);
    if (!merge->taken)
        close_block(w, SpvOpUnreachable, NULL, 0);
}

void spirv_begin_function(struct spirv_writer *w, uint32_t id)
{
    const uint32_t result = spirv_type(&w->m, VSIR_VOID);
    const uint32_t type = spirv_shared_type(&w->m, SpvOpTypeFunction, WORDS(result));

    w->flow.landmarks.count = w->flow.labels.count = 0;
    spirv_statement(&w->m, SpvOpFunction, WORDS(result, id, SpvFunctionControlMaskNone, type));
    open_block(w, spirv_new_id(&w->m));
}

void spirv_end_function(struct spirv_writer *w)
{
    if (w->m.label)
        close_block(w, SpvOpReturn, NULL, 0);
    spirv_statement(&w->m, SpvOpFunctionEnd, NULL, 0);
}

uint32_t spirv_begin_if(struct spirv_writer *w, uint32_t condition)
{
    const uint32_t arm = spirv_new_id(&w->m), merge = spirv_new_id(&w->m);

    begin_construct(w, SpvOpSelectionMerge, WORDS(merge, SpvSelectionControlMaskNone));
    close_block(w, SpvOpBranchConditional, WORDS(condition, arm, merge));
    open_block(w, arm);
    return merge;
}

void spirv_end_if(struct spirv_writer *w, uint32_t merge)
{
    if (w->m.label)
        close_block(w, SpvOpBranch, WORDS(merge));
    --w->flow.depth;
    open_block(w, merge);
}

void spirv_terminate(struct spirv_writer *w, const struct vsir_instruction *instruction, SpvOp op,
        const uint32_t *operands, uint32_t count)
{
    uint32_t merge;

    if (w->block_exits && !instruction->next)
    {
        close_block(w, op, operands, count);
        return;
    }
    /* What follows in the tree must stay reachable on paper. */
    merge = spirv_begin_if(w, spirv_constant(&w->m, VSIR_BOOL, true));
    close_block(w, op, operands, count);
    spirv_end_if(w, merge);
}

/* Where the list goes if it is nothing but a jump; otherwise NULL. */
static struct exit *jump_target(const struct surroundings *around, uint32_t list)
{
    const struct vsir_node *node = &around->nodes[list];

    if (!list)
        return NULL;
    if (node->kind == VSIR_NODE_CONTINUE)
        return around->loop_continue;
    if (node->kind == VSIR_NODE_BREAK)
        return node->value == around->loop ? around->loop_merge : around->scope_merge;
    return NULL;
}

static void write_list(struct spirv_writer *w, const struct surroundings *around, uint32_t list, struct exit *follow);

static void write_arm(
        struct spirv_writer *w, const struct surroundings *around, uint32_t label, uint32_t list, struct exit *follow)
{
    open_block(w, label);
    write_list(w, around, list, follow);
    if (w->m.label)
        close_block(w, SpvOpBranch, WORDS(take(follow)));
}

/* A branch that has a break or continue on one side needs no merge block. "follow" is where the other side ends. */
static void write_conditional_jump(
        struct spirv_writer *w, const struct surroundings *around, const struct vsir_node *node, struct exit *follow)
{
    const uint32_t condition = spirv_value(w, node->value);
    const bool jumps_if_true = jump_target(around, node->body);
    const uint32_t rest = jumps_if_true ? node->otherwise : node->body;
    const uint32_t jump = take(jump_target(around, jumps_if_true ? node->body : node->otherwise));
    struct exit *other_exit = rest ? jump_target(around, rest) : follow;
    const uint32_t other = other_exit ? take(other_exit) : spirv_new_id(&w->m);

    if (other == jump)
        close_block(w, SpvOpBranch, WORDS(jump));
    else
        close_block(w, SpvOpBranchConditional,
                WORDS(condition, jumps_if_true ? jump : other, jumps_if_true ? other : jump));
    if (other_exit)
        return;
    open_block(w, other);
    write_list(w, around, rest, follow);
}

static void write_selection(struct spirv_writer *w, const struct surroundings *around, const struct vsir_node *node)
{
    const uint32_t condition = spirv_value(w, node->value);
    struct exit merge = {spirv_new_id(&w->m), false};
    const uint32_t if_true = node->body ? spirv_new_id(&w->m) : take(&merge);
    const uint32_t if_false = node->otherwise ? spirv_new_id(&w->m) : take(&merge);
    uint32_t control = SpvSelectionControlMaskNone;

    if (node->hints & VSIR_HINT_BRANCH)
        control = SpvSelectionControlDontFlattenMask;
    else if (node->hints & VSIR_HINT_FLATTEN)
        control = SpvSelectionControlFlattenMask;

    begin_construct(w, SpvOpSelectionMerge, WORDS(merge.label, control));
    close_block(w, SpvOpBranchConditional, WORDS(condition, if_true, if_false));
    if (node->body)
        write_arm(w, around, if_true, node->body, &merge);
    if (node->otherwise)
        write_arm(w, around, if_false, node->otherwise, &merge);
    open_merge(w, &merge);
}

static void write_loop(struct spirv_writer *w, const struct surroundings *around, uint32_t index)
{
    const struct vsir_node *node = &around->nodes[index];
    const uint32_t header = spirv_new_id(&w->m), body = spirv_new_id(&w->m);
    struct exit next = {spirv_new_id(&w->m), false}, merge = {spirv_new_id(&w->m), false};
    const struct surroundings inside = {around->nodes, index, around->last, &merge, &next, NULL};
    uint32_t control = SpvLoopControlMaskNone;

    if (node->hints & VSIR_HINT_LOOP)
        control = SpvLoopControlDontUnrollMask;
    else if (node->hints & VSIR_HINT_UNROLL)
        control = SpvLoopControlUnrollMask;

    close_block(w, SpvOpBranch, WORDS(header));
    open_block(w, header);
    begin_construct(w, SpvOpLoopMerge, WORDS(merge.label, next.label, control));
    close_block(w, SpvOpBranch, WORDS(body));
    write_arm(w, &inside, body, node->body, &next);
    open_block(w, next.label);
    close_block(w, SpvOpBranch, WORDS(header));
    open_merge(w, &merge);
}

/* A switch with one target, because a loop's break and continue may pass through it. It has a case beside the
 * default: otherwise SPIRV-Cross writes "do { } while (false)", which captures a continue. */
static void write_scope(struct spirv_writer *w, const struct surroundings *around, uint32_t index)
{
    const uint32_t body = spirv_new_id(&w->m);
    struct exit merge = {spirv_new_id(&w->m), false};
    struct surroundings inside = *around;

    inside.scope_merge = &merge;
    begin_construct(w, SpvOpSelectionMerge, WORDS(merge.label, SpvSelectionControlMaskNone));
    close_block(w, SpvOpSwitch, WORDS(spirv_u32(&w->m, 0), body, 0, body));
    write_arm(w, &inside, body, around->nodes[index].body, &merge);
    open_merge(w, &merge);
}

/* "follow" is where the list's end leads, or NULL if that has no label yet. */
static void write_list(struct spirv_writer *w, const struct surroundings *around, uint32_t list, struct exit *follow)
{
    for (uint32_t index = list; index && w->m.label; index = around->nodes[index].next)
    {
        const struct vsir_node *node = &around->nodes[index];
        const bool follow_is_jump = follow && (follow == around->loop_continue || follow == around->scope_merge);

        switch (node->kind)
        {
            case VSIR_NODE_BLOCK:
                w->block_exits =
                        node->next ? vsir_node_ends_function(&around->nodes[node->next]) : index == around->last;
                spirv_write_block(w, &w->function->blocks.items[node->value]);
                break;
            case VSIR_NODE_IF:
                if (jump_target(around, node->body) || jump_target(around, node->otherwise))
                    write_conditional_jump(w, around, node, !node->next && follow_is_jump ? follow : NULL);
                else if (node->body || node->otherwise)
                    write_selection(w, around, node);
                break;
            case VSIR_NODE_LOOP:
                write_loop(w, around, index);
                break;
            case VSIR_NODE_SCOPE:
                write_scope(w, around, index);
                break;
            case VSIR_NODE_BREAK:
            case VSIR_NODE_CONTINUE:
                close_block(w, SpvOpBranch, WORDS(take(jump_target(around, index))));
                break;
            default:
                close_block(w, node->kind == VSIR_NODE_RETURN ? SpvOpReturn : SpvOpUnreachable, NULL, 0);
                break;
        }
    }
}

void spirv_write_body(struct spirv_writer *w, const struct vsir_function *function)
{
    struct surroundings around = {.nodes = function->structure->nodes.items, .last = function->structure->root};
    struct spirv_module *m = &w->m;

    while (around.last && around.nodes[around.last].next)
        around.last = around.nodes[around.last].next;
    VECTOR_RESERVE(m->arena, &w->flow.labels, (size_t)function->blocks.count * 2);
    VECTOR_RESERVE(
            m->arena, &w->flow.landmarks, (size_t)function->blocks.count * 3 + (size_t)function->temps.count * 5);
    w->function = function;
    w->temp_ids = ARENA_NEW_UNCLEARED(m->arena, uint32_t, function->temps.count);
    for (uint32_t i = 0; i < function->temps.count; ++i)
    {
        const uint32_t type = spirv_pointer_type(m, SpvStorageClassFunction, spirv_type(m, function->temps.items[i]));

        spirv_add_landmark(w);
        w->temp_ids[i] = spirv_typed_op(m, SpvOpVariable, type, WORDS(SpvStorageClassFunction));
    }
    if (function == &w->program->functions[VSIR_FUNCTION_MAIN])
        spirv_start_outputs(w);
    write_list(w, &around, function->structure->root, NULL);
    if (w->m.label)
        close_block(w, SpvOpReturn, NULL, 0);
    if (function->temps.count)
        spirv_rebuild_phis(m, &w->flow, function->temps.count);
}
