#include "pipeline/inspect.h"
#include "base/views.h"
#include "cfg/explain.h"
#include "cfg/structurizer.h"
#include "cfg/views.h"
#include "pipeline/binding_view.h"
#include "pipeline/passes.h"
#include "vkd3d-common/log.h"
#include "vsir/print.h"
#include "vsir/validate.h"

#include <time.h>

#define INPUT "input"
#define SELECTORS "selectors"

/* The program after one pass. */
struct step
{
    uint32_t blocks, instructions, temps;
    clock_t duration;
};

struct inspector
{
    const struct vsir_job *job;
    const struct vsir_program *program;
    const struct vkd3d_shader_ext_inspect_info *info;
    bool validates, traces;
    /* The repair of values has run, so every definition must dominate its uses. */
    bool is_repaired;
    clock_t start;
    struct step input, steps[PIPELINE_MAX_ROWS];
};

static const struct step *step_after(const struct inspector *inspector, const char *pass)
{
    uint32_t row = 0;

    while (strcmp(pipeline_rows[row].pass->name, pass) != 0)
        ++row;
    return &inspector->steps[row];
}

struct shape
{
    uint32_t loops, scopes, branches, selector_tests, depth;
};

/* The values from "first_added" up to "first_repair" are the structurizer's, whose conditions all test a selector. */
static void measure(struct shape *shape, const struct vsir_node *nodes, uint32_t index, uint32_t depth,
        vsir_id first_added, vsir_id first_repair)
{
    shape->depth = max_u32(shape->depth, depth);
    for (; index; index = nodes[index].next)
    {
        const struct vsir_node *node = &nodes[index];

        if (node->kind == VSIR_NODE_BLOCK || vsir_node_is_jump(node))
            continue;
        shape->loops += node->kind == VSIR_NODE_LOOP;
        shape->scopes += node->kind == VSIR_NODE_SCOPE;
        shape->branches += node->kind == VSIR_NODE_IF;
        shape->selector_tests += node->kind == VSIR_NODE_IF && node->value >= first_added && node->value < first_repair;
        measure(shape, nodes, node->body, depth + 1, first_added, first_repair);
        measure(shape, nodes, node->otherwise, depth + 1, first_added, first_repair);
    }
}

static void write_stats(struct string_buffer *buffer, const struct inspector *inspector)
{
    const struct step *graph = step_after(inspector, "ssa-to-temps"), *tree = step_after(inspector, "tidy");
    const struct step *repaired = step_after(inspector, "repair-values");
    struct shape shape = {0};

    for (uint32_t i = 0; i < inspector->program->function_count; ++i)
    {
        const struct vsir_structure *structure = inspector->program->functions[i].structure;

        measure(&shape, structure->nodes.items, structure->root, 0, graph->instructions, tree->instructions);
    }
    string_buffer_printf(buffer,
            "blocks: %" PRIu32 "\nloops: %" PRIu32 "\nselections: %" PRIu32 "\nadded scopes: %" PRIu32
            "\nselectors: %" PRIu32 "\nselector tests: %" PRIu32 "\nrepaired values: %" PRIu32 "\ndepth: %" PRIu32 "\n",
            inspector->input.blocks, shape.loops, shape.branches, shape.scopes, tree->temps - graph->temps,
            shape.selector_tests, repaired->temps - tree->temps, shape.depth);
}

static void write_times(struct string_buffer *buffer, const struct inspector *inspector)
{
    for (uint32_t row = 0; row < pipeline_row_count; ++row)
        string_buffer_printf(buffer, "%s: %" PRIu64 " us\n", pipeline_rows[row].pass->name,
                (uint64_t)inspector->steps[row].duration * 1000000 / CLOCKS_PER_SEC);
}

static void write_vsir(struct string_buffer *buffer, const struct inspector *inspector)
{
    vsir_print(inspector->program, buffer);
}

static void write_selectors(struct string_buffer *buffer, const struct inspector *inspector)
{
    vsir_write_explanation(buffer, inspector->program);
}

static void write_bindings(struct string_buffer *buffer, const struct inspector *inspector)
{
    binding_view_write_table(buffer, inspector->program, inspector->job->layout);
}

static void write_bindings_json(struct string_buffer *buffer, const struct inspector *inspector)
{
    binding_view_write_json(buffer, inspector->program, inspector->job->layout);
}

/* Beside these, each pass's name is a view of the vsir after it. */
static const struct view
{
    const char *name;
    /* The pass that it follows; NULL for the last. */
    const char *after;
    bool traced;
    /* It has one of these. */
    void (*write)(struct string_buffer *buffer, const struct inspector *inspector);
    void (*write_function)(
            struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function);
} views[] = {
        {INPUT, INPUT, true, write_vsir, NULL},
        {"input-cfg", INPUT, false, NULL, vsir_draw_cfg},
        {"cfg", "tie-break-blocks", true, NULL, vsir_draw_cfg},
        {"dominators", "tie-break-blocks", true, NULL, vsir_list_dominators},
        {"post-dominators", "tie-break-blocks", true, NULL, vsir_list_post_dominators},
        {"dominator-tree", "tie-break-blocks", false, NULL, vsir_draw_dominators},
        {"post-dominator-tree", "tie-break-blocks", false, NULL, vsir_draw_post_dominators},
        {SELECTORS, "structurize", true, write_selectors, NULL},
        {"structure", "repair-values", true, write_vsir, NULL},
        {"stats", "repair-values", true, write_stats, NULL},
        {"bindings", NULL, true, write_bindings, NULL},
        {"bindings-json", NULL, false, write_bindings_json, NULL},
        {"times", NULL, false, write_times, NULL},
};

static void check_name(const struct vsir_program *program, struct view_name asked)
{
    struct string_buffer known = {.arena = program->arena};

    if (view_name_is(asked, VIEW_HLSL_INLINED) || view_name_is(asked, VIEW_HLSL))
        return;
    for (uint32_t i = 0; i < ARRAY_SIZE(views) + pipeline_row_count; ++i)
    {
        const char *name = i < ARRAY_SIZE(views) ? views[i].name : pipeline_rows[i - ARRAY_SIZE(views)].pass->name;

        if (view_name_is(asked, name))
            return;
        string_buffer_printf(&known, "%s, ", name);
    }
    context_fail(program->context, VKD3D_ERROR_INVALID_ARGUMENT, CFG_ERROR_UNKNOWN_VIEW,
            "There is no view \"%.*s\". The views are: %s" VIEW_HLSL_INLINED ", " VIEW_HLSL ".",
            asked.length < 64 ? (int)asked.length : 64, asked.text, known.text);
}

static void show_view(const struct inspector *inspector, const struct view *view)
{
    const bool is_reported = view_is_asked_for(inspector->info, view->name);
    const bool is_logged = view->traced && inspector->traces;
    struct string_buffer text = {.arena = inspector->program->arena};

    if (!is_reported && !is_logged)
        return;
    if (view->write)
        view->write(&text, inspector);
    for (uint32_t i = 0; view->write_function && i < inspector->program->function_count; ++i)
        view->write_function(&text, inspector->program, &inspector->program->functions[i]);

    if (is_reported)
        inspector->info->report(inspector->info->context, view->name, text.text);
    if (is_logged)
        log_text(LOG_TRACE, view->name, text.text);
}

static void inspect_step(struct inspector *inspector, const char *name, struct step *step)
{
    const char *last = pipeline_rows[pipeline_row_count - 1].pass->name;
    const struct vsir_program *program = inspector->program;

    step->instructions = program->instructions.count;
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        step->blocks += program->functions[i].blocks.count;
        step->temps += program->functions[i].temps.count;
    }
    /* Views come first, so that invalid vsir can be looked at. */
    for (uint32_t i = 0; i < ARRAY_SIZE(views); ++i)
    {
        if (!strcmp(views[i].after ? views[i].after : last, name))
            show_view(inspector, &views[i]);
    }
    inspector->is_repaired |= !strcmp(name, "repair-values");
    if (inspector->validates)
        vsir_validate(program, name);
    if (inspector->validates && inspector->is_repaired)
        vsir_validate_dominance(program, name);
}

struct inspector *inspect_input(
        const struct vsir_job *job, const struct vkd3d_shader_ext_inspect_info *info, bool validate)
{
    struct vsir_program *program = job->program;
    const bool traces = log_enabled(LOG_TRACE);
    struct inspector *inspector;

    if (!info && !validate && !traces)
        return NULL;
    for (const char *list = info ? info->views : NULL; list && *list;)
        check_name(program, view_take_name(&list));
    if (traces || view_is_asked_for(info, SELECTORS))
        vsir_start_explaining(program);
    inspector = ARENA_NEW(program->arena, struct inspector, 1);
    *inspector =
            (struct inspector){.job = job, .program = program, .info = info, .validates = validate, .traces = traces};
    inspect_step(inspector, INPUT, &inspector->input);
    return inspector;
}

void inspect_before(struct inspector *inspector)
{
    inspector->start = clock();
}

void inspect_after(struct inspector *inspector, uint32_t row)
{
    const char *name = pipeline_rows[row].pass->name;

    inspector->steps[row].duration = clock() - inspector->start;
    show_view(inspector, &(struct view){.name = name, .write = write_vsir});
    inspect_step(inspector, name, &inspector->steps[row]);
}
