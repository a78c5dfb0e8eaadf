/* Functions and their control flow. The tree already obeys SPIR-V's rules, so this only chooses labels. */
#include "cfg/structurizer.h"
#include "spirv/io.h"
#include "vsir/levels.h"

/* The header's phi has the entry's value and label, and then the continue target's. */
#define HEADER_PHI_WORDS 7u
#define HEADER_PHI_BACK_VALUE 5u

/* A merge block or continue target. Branches to it are written in program order, as a join has its values. */
struct exit
{
    uint32_t label;
    uint32_t last_edge, edge_count;
};

/* Where the jumps in a list may go. */
struct surroundings
{
    const struct vsir_node *nodes;
    /* The innermost loop, and the last node of the root list. */
    uint32_t loop, last;
    struct exit *loop_merge, *loop_continue, *scope_merge;
};

struct level
{
    struct vsir_level walk;
    struct surroundings around;
    struct exit merge, next_iteration;
    /* Where the list's end leads, or NULL at the root. */
    struct exit *follow;
    /* Labels. */
    uint32_t header, if_false;
    /* Where the phis of a loop's header are. */
    uint32_t phi_offset;
};

static void close_block(struct spirv_writer *w, SpvOp op, const uint32_t *operands, uint32_t count)
{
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

/* Notes a branch from the block "from", and gives its target. */
static uint32_t take(struct spirv_writer *w, struct exit *exit, uint32_t from)
{
    *VECTOR_PUSH(w->program->scratch, &w->flow.edges) = (struct spirv_edge){from, exit->last_edge};
    exit->last_edge = w->flow.edges.count - 1;
    ++exit->edge_count;
    return exit->label;
}

static void branch_to(struct spirv_writer *w, struct exit *exit)
{
    close_block(w, SpvOpBranch, WORDS(take(w, exit, w->m.label)));
}

/* The first instruction of a node, if it is a block; otherwise a NOP. */
static const struct vsir_instruction *first_instruction(const struct spirv_writer *w, uint32_t index)
{
    const struct vsir_node *node = &w->function->structure->nodes.items[index];
    const bool is_block = index && node->kind == VSIR_NODE_BLOCK;

    return vsir_get(w->program, is_block ? w->function->blocks.items[node->value].first : 0);
}

#define FOR_EACH_JOIN(join, w, node) \
    for (const struct vsir_instruction *join = first_instruction(w, node); (join)->op == VSIR_OP_JOIN; \
            (join) = vsir_get((w)->program, (join)->next))

/* It has been written with its label. */
uint32_t spirv_emit_join(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return w->ids[spirv_vsir_id(w, instruction)];
}

static uint32_t write_phi(struct spirv_writer *w, vsir_type type, const vsir_id *values, const struct exit *exit)
{
    uint32_t *words = spirv_reserve(&w->m, &w->m.code, SpvOpPhi, 3 + 2 * exit->edge_count);
    uint32_t edge = exit->last_edge;

    words[1] = spirv_type(&w->m, type);
    words[2] = spirv_new_id(&w->m);
    for (uint32_t i = exit->edge_count; i--; edge = w->flow.edges.items[edge].previous)
    {
        words[3 + 2 * i] = spirv_value(w, values[i]);
        words[4 + 2 * i] = w->flow.edges.items[edge].label;
    }
    return words[2];
}

static void open_merge(struct spirv_writer *w, const struct vsir_node *construct, const struct exit *merge)
{
    --w->flow.depth;
    spirv_label(&w->m, merge->label);
    FOR_EACH_JOIN (join, w, construct->next)
    {
        ASSERT(join->operand_count == merge->edge_count);
        w->ids[spirv_vsir_id(w, join)] = write_phi(w, join->type, join->operands, merge);
    }
    if (!merge->edge_count)
        close_block(w, SpvOpUnreachable, NULL, 0);
}

void spirv_begin_function(struct spirv_writer *w, uint32_t id)
{
    const uint32_t result = spirv_type(&w->m, VSIR_VOID);
    const uint32_t type = spirv_shared_type(&w->m, SpvOpTypeFunction, WORDS(result));

    spirv_statement(&w->m, SpvOpFunction, WORDS(result, id, SpvFunctionControlMaskNone, type));
    spirv_label(&w->m, spirv_new_id(&w->m));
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
    spirv_label(&w->m, arm);
    return merge;
}

void spirv_end_if(struct spirv_writer *w, uint32_t merge)
{
    if (w->m.label)
        close_block(w, SpvOpBranch, WORDS(merge));
    --w->flow.depth;
    spirv_label(&w->m, merge);
}

struct spirv_retry spirv_begin_retry(struct spirv_writer *w)
{
    const uint32_t header = spirv_new_id(&w->m), body = spirv_new_id(&w->m);
    const uint32_t next = spirv_new_id(&w->m), merge = spirv_new_id(&w->m);

    close_block(w, SpvOpBranch, WORDS(header));
    spirv_label(&w->m, header);
    begin_construct(w, SpvOpLoopMerge, WORDS(merge, next, SpvLoopControlMaskNone));
    close_block(w, SpvOpBranch, WORDS(body));
    spirv_label(&w->m, body);
    return (struct spirv_retry){header, next, merge};
}

void spirv_end_retry(struct spirv_writer *w, struct spirv_retry retry, uint32_t is_done)
{
    close_block(w, SpvOpBranchConditional, WORDS(is_done, retry.merge, retry.next));
    spirv_label(&w->m, retry.next);
    close_block(w, SpvOpBranch, WORDS(retry.header));
    --w->flow.depth;
    spirv_label(&w->m, retry.merge);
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

/* One arm is a break or continue, and the other is empty or leads elsewhere. That needs no merge block. */
static bool is_conditional_jump(const struct surroundings *around, const struct vsir_node *node)
{
    const struct exit *if_true = jump_target(around, node->body), *if_false = jump_target(around, node->otherwise);

    return if_true != if_false && (if_true || !node->body) && (if_false || !node->otherwise);
}

/* "follow" is where the empty arm leads, or NULL if that has no label yet. */
static void write_conditional_jump(
        struct spirv_writer *w, const struct surroundings *around, const struct vsir_node *node, struct exit *follow)
{
    struct exit *exits[2] = {jump_target(around, node->body), jump_target(around, node->otherwise)};
    const uint32_t condition = spirv_value(w, node->value);
    uint32_t labels[2], rest = 0;

    if (follow == exits[0] || follow == exits[1])
        follow = NULL;
    for (uint32_t i = 0; i < 2; ++i)
    {
        struct exit *exit = exits[i] ? exits[i] : follow;

        if (!exit)
            rest = spirv_new_id(&w->m);
        labels[i] = exit ? take(w, exit, w->m.label) : rest;
    }
    close_block(w, SpvOpBranchConditional, WORDS(condition, labels[0], labels[1]));
    if (rest)
        spirv_label(&w->m, rest);
}

/* An empty arm has no block. */
static void begin_arm(struct spirv_writer *w, struct level *level, uint32_t label)
{
    if (level->walk.next)
        spirv_label(&w->m, label);
    else
        take(w, &level->merge, level->header);
}

static void begin_selection(struct spirv_writer *w, struct level *level, const struct vsir_node *node)
{
    const uint32_t condition = spirv_value(w, node->value);
    const uint32_t merge = spirv_new_id(&w->m);
    const uint32_t if_true = node->body ? spirv_new_id(&w->m) : merge;
    uint32_t control = SpvSelectionControlMaskNone;

    if (node->hints & VSIR_HINT_BRANCH)
        control = SpvSelectionControlDontFlattenMask;
    else if (node->hints & VSIR_HINT_FLATTEN)
        control = SpvSelectionControlFlattenMask;

    level->merge.label = merge;
    level->header = w->m.label;
    level->if_false = node->otherwise ? spirv_new_id(&w->m) : merge;
    begin_construct(w, SpvOpSelectionMerge, WORDS(merge, control));
    close_block(w, SpvOpBranchConditional, WORDS(condition, if_true, level->if_false));
    begin_arm(w, level, if_true);
}

/* Leaves each one's value from the back edge for write_continue_target(). */
static void write_header_phis(struct spirv_writer *w, const struct vsir_node *loop, uint32_t entry, uint32_t next)
{
    FOR_EACH_JOIN (join, w, loop->body)
    {
        const uint32_t value = spirv_value(w, join->operands[0]);

        w->ids[spirv_vsir_id(w, join)] = spirv_op(&w->m, SpvOpPhi, join->type, WORDS(value, entry, 0, next));
    }
}

/* A loop has one back edge, so its continues meet here first. "phi_offset" is where the header's phis are. */
static void write_continue_target(
        struct spirv_writer *w, const struct vsir_node *loop, const struct exit *next, uint32_t phi_offset)
{
    spirv_label(&w->m, next->label);
    FOR_EACH_JOIN (join, w, loop->body)
    {
        const vsir_id *values = join->operands + 1;
        const uint32_t value = vsir_are_all_equal(values, next->edge_count) ? spirv_value(w, values[0])
                                                                            : write_phi(w, join->type, values, next);

        ASSERT(join->operand_count == 1 + next->edge_count);
        w->m.code.items[phi_offset + HEADER_PHI_BACK_VALUE] = value;
        phi_offset += HEADER_PHI_WORDS;
    }
}

static void begin_loop(struct spirv_writer *w, struct level *level, const struct vsir_node *node)
{
    const uint32_t entry = w->m.label, header = spirv_new_id(&w->m), body = spirv_new_id(&w->m);
    const uint32_t next = spirv_new_id(&w->m), merge = spirv_new_id(&w->m);
    uint32_t control = SpvLoopControlMaskNone;

    if (node->hints & VSIR_HINT_LOOP)
        control = SpvLoopControlDontUnrollMask;
    else if (node->hints & VSIR_HINT_UNROLL)
        control = SpvLoopControlUnrollMask;

    level->header = header;
    level->merge.label = merge;
    level->next_iteration = (struct exit){.label = next};
    level->follow = &level->next_iteration;
    level->around.loop = level->walk.construct;
    level->around.loop_merge = &level->merge;
    level->around.loop_continue = &level->next_iteration;
    level->around.scope_merge = NULL;

    close_block(w, SpvOpBranch, WORDS(header));
    spirv_label(&w->m, header);
    level->phi_offset = w->m.code.count;
    write_header_phis(w, node, entry, next);
    begin_construct(w, SpvOpLoopMerge, WORDS(merge, next, control));
    close_block(w, SpvOpBranch, WORDS(body));
    spirv_label(&w->m, body);
}

/* A switch with one target, because a loop's break and continue may pass through it. It has a case beside the
 * default: otherwise SPIRV-Cross writes "do { } while (false)", which captures a continue. */
static void begin_scope(struct spirv_writer *w, struct level *level)
{
    const uint32_t body = spirv_new_id(&w->m);

    level->merge.label = spirv_new_id(&w->m);
    level->around.scope_merge = &level->merge;
    begin_construct(w, SpvOpSelectionMerge, WORDS(level->merge.label, SpvSelectionControlMaskNone));
    close_block(w, SpvOpSwitch, WORDS(spirv_u32(&w->m, 0), body, 0, body));
    spirv_label(&w->m, body);
}

static void write_block(struct spirv_writer *w, const struct vsir_block *block)
{
    if (UNLIKELY(w->writes_lines))
        spirv_write_block_with_lines(w, block);
    else
        spirv_write_instructions(w, block->first, 0);
}

/* From here on, a function returns the level that the walk goes on in. */
static struct level *enter_construct(struct spirv_writer *w, struct level *outer, uint32_t index)
{
    const struct vsir_node *nodes = outer->around.nodes;
    struct level *level = vsir_enter_level(w->m.arena, &outer->walk, sizeof(*level), nodes, index);

    level->around = outer->around;
    level->merge = (struct exit){0};
    level->follow = &level->merge;
    if (nodes[index].kind == VSIR_NODE_IF)
        begin_selection(w, level, &nodes[index]);
    else if (nodes[index].kind == VSIR_NODE_LOOP)
        begin_loop(w, level, &nodes[index]);
    else
        begin_scope(w, level);
    return level;
}

static struct level *write_node(struct spirv_writer *w, struct level *level)
{
    const struct surroundings *around = &level->around;
    const uint32_t index = vsir_take_node(&level->walk, around->nodes);
    const struct vsir_node *node = &around->nodes[index];
    struct exit *follow = level->follow;
    const bool follow_is_jump = follow && (follow == around->loop_continue || follow == around->scope_merge);

    switch (node->kind)
    {
        case VSIR_NODE_BLOCK:
            w->block_exits = node->next ? vsir_node_ends_function(&around->nodes[node->next]) : index == around->last;
            write_block(w, &w->function->blocks.items[node->value]);
            return level;
        case VSIR_NODE_IF:
            if (!is_conditional_jump(around, node))
                return node->body || node->otherwise ? enter_construct(w, level, index) : level;
            write_conditional_jump(w, around, node, !node->next && follow_is_jump ? follow : NULL);
            return level;
        case VSIR_NODE_LOOP:
        case VSIR_NODE_SCOPE:
            return enter_construct(w, level, index);
        case VSIR_NODE_BREAK:
        case VSIR_NODE_CONTINUE:
            branch_to(w, jump_target(around, index));
            return level;
        default:
            close_block(w, node->kind == VSIR_NODE_RETURN ? SpvOpReturn : SpvOpUnreachable, NULL, 0);
            return level;
    }
}

static struct level *end_list(struct spirv_writer *w, struct level *level)
{
    const struct vsir_node *construct = &level->around.nodes[level->walk.construct];

    if (!level->walk.outer)
        return NULL;
    if (w->m.label)
        branch_to(w, level->follow);
    if (vsir_enter_otherwise(&level->walk, level->around.nodes))
    {
        begin_arm(w, level, level->if_false);
        return level;
    }
    if (construct->kind == VSIR_NODE_LOOP)
    {
        write_continue_target(w, construct, &level->next_iteration, level->phi_offset);
        close_block(w, SpvOpBranch, WORDS(level->header));
    }
    open_merge(w, construct, &level->merge);
    return level->walk.outer;
}

void spirv_write_body(struct spirv_writer *w, const struct vsir_function *function)
{
    const struct vsir_node *nodes = function->structure->nodes.items;
    struct level root = {.walk.next = function->structure->root, .around.nodes = nodes};
    struct spirv_module *m = &w->m;

    for (uint32_t index = root.walk.next; index; index = nodes[index].next)
        root.around.last = index;
    VECTOR_RESERVE(w->program->scratch, &w->flow.edges, (size_t)function->blocks.count * 2);
    w->flow.edges.count = 1;
    w->function = function;
    w->temp_ids = ARENA_NEW_UNCLEARED(m->arena, uint32_t, function->temps.count);
    for (uint32_t i = 0; i < function->temps.count; ++i)
    {
        const uint32_t type = spirv_pointer_type(m, SpvStorageClassFunction, spirv_type(m, function->temps.items[i]));

        w->temp_ids[i] = spirv_typed_op(m, SpvOpVariable, type, WORDS(SpvStorageClassFunction));
    }
    for (struct level *level = &root; level;)
        level = level->walk.next && m->label ? write_node(w, level) : end_list(w, level);
    if (w->m.label)
        close_block(w, SpvOpReturn, NULL, 0);
}
