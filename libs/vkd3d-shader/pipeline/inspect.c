#include "pipeline/inspect.h"
#include "cfg/structurizer.h"
#include "cfg/views.h"
#include "vkd3d-common/log.h"
#include "vsir/print.h"
#include "vsir/validate.h"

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
    const struct program_size *sizes = inspector->sizes;
    struct shape shape = {0};

    for (uint32_t i = 0; i < inspector->program->function_count; ++i)
    {
        const struct vsir_structure *structure = inspector->program->functions[i].structure;

        measure(&shape, structure->nodes.items, structure->root, 0, sizes[STEP_SSA_TO_TEMPS].instructions,
                sizes[STEP_TIDY].instructions);
    }
    string_buffer_printf(buffer,
            "blocks: %" PRIu32 "\nloops: %" PRIu32 "\nselections: %" PRIu32 "\nadded scopes: %" PRIu32
            "\nselectors: %" PRIu32 "\nselector tests: %" PRIu32 "\nrepaired values: %" PRIu32 "\ndepth: %" PRIu32 "\n",
            sizes[STEP_INPUT].blocks, shape.loops, shape.branches, shape.scopes,
            sizes[STEP_TIDY].temps - sizes[STEP_SSA_TO_TEMPS].temps, shape.selector_tests,
            sizes[STEP_REPAIR_VALUES].temps - sizes[STEP_TIDY].temps, shape.depth);
}

static void write_vsir(struct string_buffer *buffer, const struct inspector *inspector)
{
    vsir_print(inspector->program, buffer);
}

/* The first views are the vsir of each step in order, and give the steps their names. */
static const struct view
{
    const char *name;
    enum pipeline_step step;
    bool traced;
    /* It has one of these. */
    void (*write)(struct string_buffer *buffer, const struct inspector *inspector);
    void (*write_function)(struct string_buffer *buffer, const struct vsir_function *function);
} views[] = {
        {"input", STEP_INPUT, true, write_vsir, NULL},
        {"dead-code", STEP_DEAD_CODE, false, write_vsir, NULL},
        {"lower-switches", STEP_LOWER_SWITCHES, false, write_vsir, NULL},
        {"ssa-to-temps", STEP_SSA_TO_TEMPS, false, write_vsir, NULL},
        {"make-reducible", STEP_MAKE_REDUCIBLE, false, write_vsir, NULL},
        {"structurize", STEP_STRUCTURIZE, false, write_vsir, NULL},
        {"tidy", STEP_TIDY, false, write_vsir, NULL},
        {"repair-values", STEP_REPAIR_VALUES, false, write_vsir, NULL},
        {"input-cfg", STEP_INPUT, false, NULL, vsir_draw_cfg},
        {"cfg", STEP_MAKE_REDUCIBLE, true, NULL, vsir_draw_cfg},
        {"dominators", STEP_MAKE_REDUCIBLE, true, NULL, vsir_list_dominators},
        {"post-dominators", STEP_MAKE_REDUCIBLE, true, NULL, vsir_list_post_dominators},
        {"dominator-tree", STEP_MAKE_REDUCIBLE, false, NULL, vsir_draw_dominators},
        {"post-dominator-tree", STEP_MAKE_REDUCIBLE, false, NULL, vsir_draw_post_dominators},
        {"structure", STEP_REPAIR_VALUES, true, write_vsir, NULL},
        {"stats", STEP_REPAIR_VALUES, true, write_stats, NULL},
};

static uint32_t find_view(const struct vsir_program *program, const char *name, size_t length)
{
    struct string_buffer known = {.arena = program->arena};

    for (uint32_t i = 0; i < ARRAY_SIZE(views); ++i)
    {
        if (strlen(views[i].name) == length && !memcmp(views[i].name, name, length))
            return i;
        string_buffer_printf(&known, "%s%s", i ? ", " : "", views[i].name);
    }
    context_fail(program->context, VKD3D_ERROR_INVALID_ARGUMENT, CFG_ERROR_UNKNOWN_VIEW,
            "There is no view \"%.*s\". The views are: %s.", length < 64 ? (int)length : 64, name, known.text);
}

bool inspector_init(struct inspector *inspector, const struct vsir_program *program,
        const struct vkd3d_shader_ext_inspect_info *info, bool validate)
{
    const bool traces = log_enabled(LOG_TRACE);

    if (!info && !validate && !traces)
        return false;
    *inspector = (struct inspector){.program = program, .info = info, .validates = validate};
    for (uint32_t i = 0; traces && i < ARRAY_SIZE(views); ++i)
        inspector->logged |= (uint32_t)views[i].traced << i;
    for (const char *name = info ? info->views : NULL; name && *name;)
    {
        const size_t length = strcspn(name, ",");

        inspector->reported |= 1u << find_view(program, name, length);
        name += length + (name[length] == ',');
    }
    if (info && !info->report)
        inspector->reported = 0;
    return true;
}

static void show_view(const struct inspector *inspector, uint32_t index)
{
    struct string_buffer text = {.arena = inspector->program->arena};
    const struct view *view = &views[index];

    if (view->write)
        view->write(&text, inspector);
    for (uint32_t i = 0; view->write_function && i < inspector->program->function_count; ++i)
        view->write_function(&text, &inspector->program->functions[i]);

    if (inspector->reported >> index & 1)
        inspector->info->report(inspector->info->context, view->name, text.text);
    if (inspector->logged >> index & 1)
        log_text(LOG_TRACE, view->name, text.text);
}

void inspect_step(struct inspector *inspector, enum pipeline_step step)
{
    const struct vsir_program *program = inspector->program;
    struct program_size *size = &inspector->sizes[step];

    size->instructions = program->instructions.count;
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        size->blocks += program->functions[i].blocks.count;
        size->temps += program->functions[i].temps.count;
    }
    /* Views come first, so that invalid vsir can be looked at. */
    for (uint32_t i = 0; i < ARRAY_SIZE(views); ++i)
    {
        if (views[i].step == step && (inspector->reported | inspector->logged) >> i & 1)
            show_view(inspector, i);
    }
    if (inspector->validates)
        vsir_validate(program, views[step].name);
    if (inspector->validates && step == STEP_REPAIR_VALUES)
        vsir_validate_dominance(program, views[step].name);
}
