#include "pipeline/structure.h"
#include "cfg/structurizer.h"
#include "lower/flow.h"
#include "passes/passes.h"
#include "target/target.h"

static void lower_switches(struct vsir_job *job, uint32_t index)
{
    vsir_lower_switches(job->program, &job->program->functions[index]);
}

static void ssa_to_temps(struct vsir_job *job, uint32_t index)
{
    vsir_ssa_to_temps(job->program, &job->program->functions[index]);
}

/* The vsir_cfg, dominators and loops. Those that lowering found are taken over, unless an edge has changed. */
static struct vsir_analyses *analyse(struct vsir_job *job, uint32_t index)
{
    const struct vsir_function *function = &job->program->functions[index];
    struct vsir_analyses *analyses = ARENA_NEW(job->program->scratch, struct vsir_analyses, 1);
    const struct flow *flow = job->flows[index];

    if (flow && vsir_cfg_is_current(&flow->cfg, function))
        *analyses = (struct vsir_analyses){flow->cfg, flow->dominators, flow->forest};
    else
        vsir_analyse(analyses, job->program->scratch, function);
    job->flows[index] = NULL;
    return job->analyses[index] = analyses;
}

static void make_reducible(struct vsir_job *job, uint32_t index)
{
    const struct vsir_analyses *analyses = analyse(job, index);

    if (!analyses->forest.irreducible)
        return;
    vsir_make_reducible(job->program, &job->program->functions[index], &analyses->cfg);
    vsir_forget_analyses(job);
}

static struct vsir_analyses *current_analyses(struct vsir_job *job, uint32_t index)
{
    return job->analyses[index] ? job->analyses[index] : analyse(job, index);
}

static void tie_break_blocks(struct vsir_job *job, uint32_t index)
{
    if (vsir_tie_break_blocks(job->program, &job->program->functions[index], current_analyses(job, index)))
        vsir_forget_analyses(job);
}

static void structurize(struct vsir_job *job, uint32_t index)
{
    struct vsir_function *function = &job->program->functions[index];

    if (!function->blocks.items[0].successor_count)
        vsir_structurize_lone_block(job->program, function);
    else
        vsir_structurize(job->program, function, current_analyses(job, index));
}

static void tidy(struct vsir_job *job, uint32_t index)
{
    vsir_tidy_structure(job->program, &job->program->functions[index]);
}

static void anchor_break_blocks(struct vsir_job *job, uint32_t index)
{
    if (!target_reconverges_maximally(job->target, job->program->stage))
        vsir_anchor_break_blocks(job->program, &job->program->functions[index]);
}

static void repair_values(struct vsir_job *job, uint32_t index)
{
    vsir_repair_values(job->program, &job->program->functions[index]);
}

const struct vsir_pass pipeline_lower_switches = {
        .name = "lower-switches", .run_function = lower_switches, .needs_edges = true};
const struct vsir_pass pipeline_ssa_to_temps = {
        .name = "ssa-to-temps", .run_function = ssa_to_temps, .needs_edges = true};
const struct vsir_pass pipeline_make_reducible = {
        .name = "make-reducible", .run_function = make_reducible, .needs_edges = true, .keeps_analyses = true};
const struct vsir_pass pipeline_tie_break_blocks = {
        .name = "tie-break-blocks", .run_function = tie_break_blocks, .needs_edges = true, .keeps_analyses = true};
const struct vsir_pass pipeline_structurize = {.name = "structurize", .run_function = structurize};
const struct vsir_pass pipeline_tidy = {.name = "tidy", .run_function = tidy, .needs_edges = true};
const struct vsir_pass pipeline_anchor_break_blocks = {
        .name = "anchor-break-blocks", .run_function = anchor_break_blocks, .needs_edges = true};
const struct vsir_pass pipeline_repair_values = {
        .name = "repair-values", .run_function = repair_values, .needs_edges = true};
