/* The structurizer's steps, in order. */
#include "cfg/explain.h"
#include "cfg/layout.h"

void vsir_structurize(struct vsir_program *program, struct vsir_function *function, struct vsir_analyses *analyses)
{
    struct vsir_regions regions = {.program = program, .function = function};
    struct vsir_layout layout;
    struct arena_mark mark;

    ASSERT(!analyses->forest.irreducible && analyses->cfg.block_count == function->blocks.count);
    vsir_find_regions(&regions, analyses);
    vsir_widen_loops(&regions, analyses);
    vsir_unify_loop_exits(&regions);

    mark = arena_mark(program->scratch);
    vsir_place_steps(&layout, &regions, false);
    if (!vsir_route_jumps(&layout))
    {
        arena_release(program->scratch, mark);
        if (program->explanation)
            vsir_explain_flattening(program);
        /* Only a deep nest of loops is still too deep after this, and no layout has fewer loops. */
        vsir_place_steps(&layout, &regions, true);
        vsir_route_jumps(&layout);
    }
    vsir_write_tree(&layout);
}

void vsir_structurize_lone_block(struct vsir_program *program, struct vsir_function *function)
{
    ASSERT(!function->blocks.items[0].successor_count);
    function->structure = vsir_create_structure(program->arena, 1);
    /* Returning is as good a thing as any to do at "unreachable". */
    function->structure->root = vsir_add_node(program->arena, function->structure, VSIR_NODE_BLOCK, 0);
}
