/* What a pass is. pipeline/passes.c lists them all, in order. */
#ifndef VKD3D_VSIR_PASS_H
#define VKD3D_VSIR_PASS_H

#include "vsir/cursor.h"

/* What every pass is given. */
struct vsir_job
{
    struct vsir_program *program;
    /* For the passes of lower/. */
    const struct target *target;
    const struct layout *layout;
    /* What lowering has made once and uses again; see lower/support.h. */
    struct hash_table made;
    /* While a pass visits an instruction, whatever it builds goes just before that. */
    struct vsir_cursor cursor;
    /* The pass's own, from "prepare" to its last visit. */
    void *state;
    /* By function; from make-reducible to the structurizer. */
    struct vsir_analyses *analyses[VSIR_MAX_FUNCTIONS];
    /* By function; see lower/flow.h. */
    struct flow *flows[VSIR_MAX_FUNCTIONS];
};

/* A pass has "run", or "run_function", or "visit" with perhaps "prepare". */
struct vsir_pass
{
    const char *name;
    /* If they are not 0, it runs only in these STAGE_BIT()s, and only if the target has one of these quirks. */
    uint32_t stages, quirks;
    void (*run)(struct vsir_job *job);

    void (*run_function)(struct vsir_job *job, uint32_t function);
    /* Skips a function whose entry has no successors, as many shaders' have not. */
    bool needs_edges;
    /* Otherwise the scratch arena is cleared after the last function, and the analyses with it. */
    bool keeps_analyses;

    /* Returns false if no instruction need be visited. */
    bool (*prepare)(struct vsir_job *job);
    /* Is called for each instruction whose operation is in "ops", but not for those that it builds itself. */
    void (*visit)(struct vsir_job *job, vsir_id id);
    const uint8_t *ops;
};

static inline void vsir_forget_analyses(struct vsir_job *job)
{
    memset(job->analyses, 0, sizeof(job->analyses));
    context_clear_scratch(job->program->context);
}

/* The list for "ops". */
#define VSIR_OPS(...) ((const uint8_t[]){__VA_ARGS__, VSIR_OP_NOP})

#endif
