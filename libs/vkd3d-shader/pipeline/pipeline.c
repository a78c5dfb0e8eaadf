#include "pipeline/pipeline.h"
#include "lower/lower.h"
#include "pipeline/inspect.h"
#include "target/target.h"

#define MAX_VISITORS 16

/* The passes that one walk is to serve. No two of them want the same operation. */
struct walk
{
    struct vsir_job *job;
    uint32_t count;
    /* By operation: an index plus one, or 0. */
    uint8_t visitor_of[VSIR_OP_COUNT];
    struct
    {
        const struct vsir_pass *pass;
        void *state;
    } visitors[MAX_VISITORS];
};

/* The tables are cleared only when a pass joins, which for many shaders none does. */
static void walk_init(struct walk *walk, struct vsir_job *job)
{
    walk->job = job;
    walk->count = 0;
}

static void dispatch(void *data, vsir_id id)
{
    const struct walk *walk = data;
    const uint32_t index = walk->visitor_of[vsir_get(walk->job->program, id)->op] - 1u;

    walk->job->state = walk->visitors[index].state;
    walk->visitors[index].pass->visit(walk->job, id);
}

static void finish_walk(struct walk *walk)
{
    struct vsir_program *program = walk->job->program;

    if (!walk->count)
        return;
    for (uint32_t i = 0; i < program->function_count; ++i)
        vsir_walk(&walk->job->cursor, program, &program->functions[i], walk->visitor_of, dispatch, walk);
    walk->count = 0;
}

static bool can_join(const struct walk *walk, const struct vsir_pass *pass)
{
    for (const uint8_t *op = pass->ops; *op; ++op)
    {
        if (walk->visitor_of[*op] && walk->job->program->has_op[*op])
            return false;
    }
    return walk->count < MAX_VISITORS;
}

static bool has_any(const struct vsir_program *program, const uint8_t *ops)
{
    while (*ops && !program->has_op[*ops])
        ++ops;
    return *ops;
}

static NEVER_INLINE void add_visitor(struct walk *walk, const struct vsir_pass *pass)
{
    void *state = walk->job->state;

    if (walk->count && !can_join(walk, pass))
        finish_walk(walk);
    if (!walk->count)
        memset(walk->visitor_of, 0, sizeof(walk->visitor_of));
    walk->visitors[walk->count].pass = pass;
    walk->visitors[walk->count].state = state;
    ++walk->count;
    for (const uint8_t *op = pass->ops; *op; ++op)
        walk->visitor_of[*op] = (uint8_t)walk->count;
}

static ALWAYS_INLINE void join_walk(struct walk *walk, const struct vsir_pass *pass)
{
    walk->job->state = NULL;
    if ((!pass->prepare || pass->prepare(walk->job)) && has_any(walk->job->program, pass->ops))
        add_visitor(walk, pass);
}

static void run_on_functions(struct pipeline *pipeline, const struct vsir_pass *pass)
{
    const struct vsir_program *program = pipeline->job.program;

    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        if (!program->functions[i].structure)
            pipeline->has_edges[i] = program->functions[i].blocks.items[0].successor_count;
        if (pipeline->has_edges[i] || !pass->needs_edges)
            pass->run_function(&pipeline->job, i);
    }
    if (!pass->keeps_analyses)
        vsir_forget_analyses(&pipeline->job);
}

static ALWAYS_INLINE bool applies(const struct vsir_job *job, const struct vsir_pass *pass)
{
    if (pass->quirks && !(job->target->quirks & pass->quirks))
        return false;
    return !pass->stages || vsir_stage_is(job->program, pass->stages);
}

void pipeline_run_pass(struct pipeline *pipeline, const struct vsir_pass *pass)
{
    if (!applies(&pipeline->job, pass))
        return;
    if (pass->run)
    {
        pass->run(&pipeline->job);
    }
    else if (pass->run_function)
    {
        run_on_functions(pipeline, pass);
    }
    else
    {
        struct walk walk;

        walk_init(&walk, &pipeline->job);
        join_walk(&walk, pass);
        finish_walk(&walk);
    }
}

/* Each pass has a walk of its own here, so that there is something to see between any two. */
static void run_inspected(struct pipeline *pipeline, enum pipeline_phase phase)
{
    for (uint32_t row = 0; row < pipeline_row_count; ++row)
    {
        if (pipeline_rows[row].phase != phase)
            continue;
        inspect_before(pipeline->inspector);
        pipeline_run_pass(pipeline, pipeline_rows[row].pass);
        inspect_after(pipeline->inspector, row);
    }
}

/* Each phase has a row, and the rows are in the order of their phases. */
static const struct pipeline_row *first_row(enum pipeline_phase phase)
{
    uint32_t low = 0, high = pipeline_row_count;

    while (low < high)
    {
        const uint32_t middle = low + (high - low) / 2;

        if (pipeline_rows[middle].phase < phase)
            low = middle + 1;
        else
            high = middle;
    }
    return &pipeline_rows[low];
}

void pipeline_run(struct pipeline *pipeline, enum pipeline_phase phase)
{
    const struct pipeline_row *const end = pipeline_rows + pipeline_row_count;
    struct walk walk;

    walk_init(&walk, &pipeline->job);
    if (pipeline->inspector)
    {
        run_inspected(pipeline, phase);
        return;
    }
    for (const struct pipeline_row *row = first_row(phase); row < end && row->phase == phase; ++row)
    {
        if (walk.count && !row->shares_walk)
            finish_walk(&walk);
        if (!applies(&pipeline->job, row->pass))
            continue;
        if (row->pass->visit)
            join_walk(&walk, row->pass);
        else if (row->pass->run)
            row->pass->run(&pipeline->job);
        else
            run_on_functions(pipeline, row->pass);
    }
    finish_walk(&walk);
}

void pipeline_settle_handles(struct vsir_program *program)
{
    if (program->has_op[VSIR_OP_CHOSEN_HANDLE])
        pipeline_run_pass(&(struct pipeline){.job.program = program}, &lower_chosen_handles);
}

void pipeline_init(struct pipeline *pipeline, struct vsir_program *program,
        const struct vkd3d_shader_ext_inspect_info *inspect, bool validate)
{
    *pipeline = (struct pipeline){.job.program = program, .has_edges = {true, true}};
    pipeline->inspector = inspect_input(&pipeline->job, inspect, validate);
}
