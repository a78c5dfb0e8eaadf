#include "cfg/views.h"
#include "cfg/cfg.h"
#include "cfg/labels.h"

#define GRAPH_STYLE \
    "    node [shape=box, fontname=Helvetica, style=filled, fillcolor=white];\n    edge [fontname=Helvetica];\n"

static void draw_block(struct string_buffer *buffer, const struct vsir_program *program,
        const struct vsir_function *function, uint32_t block, bool reachable)
{
    static const char *const colours[] = {
            [VSIR_TERMINATOR_UNREACHABLE] = "lightgrey",
            [VSIR_TERMINATOR_RETURN] = "palegreen",
            [VSIR_TERMINATOR_JUMP] = "white",
            [VSIR_TERMINATOR_BRANCH] = "lightyellow",
            [VSIR_TERMINATOR_SWITCH] = "lightyellow",
    };
    bool is_convergent;

    string_buffer_printf(buffer, "    b%" PRIu32 " [label=\"", block);
    is_convergent = vsir_write_block_label(buffer, program, function, block);
    string_buffer_printf(buffer, "\", fillcolor=%s%s%s];\n", colours[function->blocks.items[block].terminator],
            is_convergent ? ", color=darkorange, penwidth=3" : "", reachable ? "" : ", style=dotted");
}

/* Lists are linked through 1 + an index, so that 0 ends them. */
struct loop_contents
{
    uint32_t first_block, first_loop, next_loop;
};

static void draw_loops(struct string_buffer *buffer, const struct vsir_program *program,
        const struct vsir_function *function, const struct vsir_analyses *a)
{
    struct loop_contents *contents = ARENA_NEW(buffer->arena, struct loop_contents, a->forest.count);
    uint32_t *next_block = ARENA_NEW(buffer->arena, uint32_t, function->blocks.count);
    uint32_t loop = 0;

    for (uint32_t block = function->blocks.count; block--;)
    {
        next_block[block] = contents[a->forest.innermost[block]].first_block;
        contents[a->forest.innermost[block]].first_block = block + 1;
    }
    for (uint32_t i = a->forest.count - 1; i; --i)
    {
        contents[i].next_loop = contents[a->forest.loops[i].parent].first_loop;
        contents[a->forest.loops[i].parent].first_loop = i + 1;
    }

    /* The lists are used up on the way, so coming back to a loop goes on with its next inner one. */
    for (;;)
    {
        struct loop_contents *here = &contents[loop];

        for (; here->first_block; here->first_block = next_block[here->first_block - 1])
            draw_block(buffer, program, function, here->first_block - 1,
                    vsir_cfg_is_reachable(&a->cfg, here->first_block - 1));
        if (here->first_loop)
        {
            loop = here->first_loop - 1;
            here->first_loop = contents[loop].next_loop;
            string_buffer_printf(buffer,
                    "    subgraph cluster_%" PRIu32 " { label=\"loop b%" PRIu32
                    "\"; labeljust=l; fontname=Helvetica; style=rounded; color=steelblue;\n",
                    loop, a->forest.loops[loop].header);
            continue;
        }
        if (!loop)
            return;
        string_buffer_puts(buffer, "    }\n");
        loop = a->forest.loops[loop].parent;
    }
}

static void draw_edge(struct string_buffer *buffer, const struct vsir_cfg *cfg, const struct vsir_block *block,
        uint32_t from, uint32_t i)
{
    string_buffer_printf(buffer, "    b%" PRIu32 " -> b%" PRIu32 " [label=\"", from, block->successors[i]);
    if (block->terminator == VSIR_TERMINATOR_BRANCH)
        string_buffer_puts(buffer, i ? " F" : " T");
    else if (block->terminator == VSIR_TERMINATOR_SWITCH && i)
        string_buffer_printf(buffer, " %" PRIu64, block->case_values[i - 1]);
    else if (block->terminator == VSIR_TERMINATOR_SWITCH)
        string_buffer_puts(buffer, " default");
    if (!vsir_cfg_is_reachable(cfg, from))
        string_buffer_puts(buffer, "\", style=dotted];\n");
    else if (vsir_cfg_is_back_edge(cfg, from, block->successors[i]))
        string_buffer_puts(buffer, "\", color=red, style=dashed, constraint=false];\n");
    else
        string_buffer_puts(buffer, "\"];\n");
}

void vsir_draw_cfg(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function)
{
    struct vsir_analyses analyses;

    vsir_analyse(&analyses, buffer->arena, function);
    string_buffer_puts(buffer, "digraph cfg {\n" GRAPH_STYLE);
    draw_loops(buffer, program, function, &analyses);
    for (uint32_t block = 0; block < function->blocks.count; ++block)
    {
        for (uint32_t i = 0; i < function->blocks.items[block].successor_count; ++i)
            draw_edge(buffer, &analyses.cfg, &function->blocks.items[block], block, i);
    }
    string_buffer_puts(buffer, "}\n");
}

struct tree
{
    struct vsir_cfg cfg;
    struct vsir_dominators dominators;
};

static struct tree find_tree(struct arena *arena, const struct vsir_function *function, bool post)
{
    struct vsir_cfg cfg;
    struct tree tree;

    vsir_cfg_init(&cfg, arena, function);
    tree.cfg = cfg;
    if (post)
        vsir_cfg_init_reversed(&tree.cfg, arena, &cfg);
    vsir_dominators_init(&tree.dominators, arena, &tree.cfg);
    return tree;
}

static void list_tree(struct string_buffer *buffer, const struct vsir_program *program,
        const struct vsir_function *function, bool post)
{
    const struct tree tree = find_tree(program->arena, function, post);
    uint32_t *first_child = vsir_new_block_map(buffer->arena, tree.cfg.block_count);
    uint32_t *next_child = vsir_new_block_map(buffer->arena, tree.cfg.block_count);

    for (uint32_t block = tree.cfg.block_count; block--;)
    {
        if (tree.dominators.immediate[block] == VSIR_NO_BLOCK)
            continue;
        next_child[block] = first_child[tree.dominators.immediate[block]];
        first_child[tree.dominators.immediate[block]] = block;
    }
    for (uint32_t i = 0; i < tree.cfg.reachable_count; ++i)
    {
        const uint32_t block = tree.dominators.tree_order[i];

        if (i && first_child[block] == VSIR_NO_BLOCK)
            continue;
        if (block == function->blocks.count)
            string_buffer_puts(buffer, "The exit post-dominates:");
        else
            string_buffer_printf(buffer, "Block %" PRIu32 " %sdominates:", block, post ? "post-" : "");
        for (uint32_t child = first_child[block]; child != VSIR_NO_BLOCK; child = next_child[child])
            string_buffer_printf(buffer, " %" PRIu32, child);
        string_buffer_puts(buffer, "\n");
    }
}

static void draw_tree(struct string_buffer *buffer, const struct vsir_program *program,
        const struct vsir_function *function, bool post)
{
    const struct tree tree = find_tree(buffer->arena, function, post);

    string_buffer_printf(buffer, "digraph %sdominators {\n" GRAPH_STYLE, post ? "post_" : "");
    for (uint32_t i = 0; i < tree.cfg.reachable_count; ++i)
    {
        const uint32_t block = tree.dominators.tree_order[i];

        if (block == function->blocks.count)
            string_buffer_printf(buffer, "    b%" PRIu32 " [label=exit, shape=plaintext];\n", block);
        else
            draw_block(buffer, program, function, block, true);
        if (i)
            string_buffer_printf(
                    buffer, "    b%" PRIu32 " -> b%" PRIu32 ";\n", tree.dominators.immediate[block], block);
    }
    string_buffer_puts(buffer, "}\n");
}

void vsir_list_dominators(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function)
{
    list_tree(buffer, program, function, false);
}

void vsir_list_post_dominators(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function)
{
    list_tree(buffer, program, function, true);
}

void vsir_draw_dominators(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function)
{
    draw_tree(buffer, program, function, false);
}

void vsir_draw_post_dominators(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function)
{
    draw_tree(buffer, program, function, true);
}
