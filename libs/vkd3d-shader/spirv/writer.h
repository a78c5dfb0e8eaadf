/* The state that the parts of the back end share, and what they offer one another. */
#ifndef VKD3D_SPIRV_WRITER_H
#define VKD3D_SPIRV_WRITER_H

#include "spirv/module.h"
#include "vsir/program.h"

/* A branch from the block "label", and the one before it to the same place, or 0. */
struct spirv_edge
{
    uint32_t label, previous;
};

/* What is noted about a function as it is written. */
struct spirv_flow
{
    VECTOR(struct spirv_edge) edges;
    /* The constructs that are open. */
    uint32_t depth;
};

/* The labels of a loop that is not in the tree. */
struct spirv_retry
{
    uint32_t header, next, merge;
};

/* An OpLine or OpNoLine, and its place in the code. */
struct spirv_line
{
    struct source_location location;
    uint32_t start;
};

struct spirv_lines
{
    VECTOR(struct spirv_line) written;
    /* The block of the last, and where that ends in the code. */
    uint32_t label, end;
};

/* Empty until one is used. Then it has the array or the variables, which are made as they are needed. */
struct spirv_hit_objects
{
    uint32_t count, array;
    uint32_t *variables;
};

struct spirv_writer
{
    struct spirv_module m;
    const struct vsir_program *program;

    /* By vsir id; 0 until the value is made. A handle has its loaded descriptor. */
    uint32_t *ids;
    /* Of the latest sparse access. */
    uint32_t residency_code;
    uint32_t *variable_ids;
    /* By number, if each query is a variable; NULL until one is used. "query_array" serves otherwise. */
    uint32_t *queries;
    uint32_t query_array, mesh_indices;
    struct spirv_hit_objects hit_objects;
    /* A bit for each scalar type that a precise instruction has had. */
    uint32_t precise_types;

    const struct vsir_function *function;
    uint32_t *temp_ids;
    struct spirv_flow flow;
    bool writes_lines;
    struct spirv_lines lines;

    /* Whether the shader ends when the current vsir block does. */
    bool block_exits;

    /* By resource. */
    struct spirv_descriptor *descriptors;
    struct spirv_io *io;
};

/* Gives the instruction's result, or 0 if it has none. */
typedef uint32_t spirv_emitter(struct spirv_writer *w, const struct vsir_instruction *instruction);

uint32_t spirv_global_value(struct spirv_writer *w, vsir_id id);

static inline uint32_t spirv_value(struct spirv_writer *w, vsir_id id)
{
    return LIKELY(w->ids[id]) ? w->ids[id] : spirv_global_value(w, id);
}

static inline vsir_id spirv_vsir_id(const struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return (vsir_id)(instruction - w->program->instructions.items);
}

static inline bool spirv_stage_is(const struct spirv_writer *w, uint32_t stages)
{
    return vsir_stage_is(w->program, stages);
}

/* stage.c */
void spirv_need_stage(struct spirv_writer *w, uint32_t stages, const char *purpose);
void spirv_need_derivatives(struct spirv_writer *w);
SpvExecutionModel spirv_declare_stage(struct spirv_writer *w);
spirv_emitter spirv_emit_barrier, spirv_emit_derivative, spirv_emit_discard, spirv_emit_is_helper, spirv_emit_stream,
        spirv_emit_set_mesh_counts, spirv_emit_store_indices, spirv_emit_dispatch_mesh;

/* float_modes.c; for after the code is written. */
void spirv_declare_float_modes(struct spirv_writer *w);

/* flow.c */
void spirv_begin_function(struct spirv_writer *w, uint32_t id);
void spirv_end_function(struct spirv_writer *w);
spirv_emitter spirv_emit_join;
void spirv_write_body(struct spirv_writer *w, const struct vsir_function *function);
/* Opens a selection with one arm, and returns what spirv_end_if() needs. */
uint32_t spirv_begin_if(struct spirv_writer *w, uint32_t condition);
void spirv_end_if(struct spirv_writer *w, uint32_t merge);
/* These two write a loop that a lane goes round until a condition holds at its end. */
struct spirv_retry spirv_begin_retry(struct spirv_writer *w);
void spirv_end_retry(struct spirv_writer *w, struct spirv_retry retry, uint32_t is_done);
/* For a vsir instruction whose SPIR-V form ends a block and the shader. */
void spirv_terminate(struct spirv_writer *w, const struct vsir_instruction *instruction, SpvOp op,
        const uint32_t *operands, uint32_t count);

/* instructions.c. "end" is the first instruction that is left out, or 0 for the rest of the block. */
void spirv_write_instructions(struct spirv_writer *w, vsir_id first, vsir_id end);

/* debug.c */
void spirv_write_block_with_lines(struct spirv_writer *w, const struct vsir_block *block);
/* For after the code is written, so that files take the last ids. */
void spirv_name_variables(struct spirv_writer *w);
void spirv_name_files(struct spirv_writer *w);

/* memory.c */
uint32_t spirv_variable_id(struct spirv_writer *w, uint32_t index);
void spirv_declare_incoming_data(struct spirv_writer *w);
uint32_t spirv_atomic(struct spirv_writer *w, enum vsir_atomic_op op, uint32_t type_id, uint32_t pointer,
        SpvScope scope, uint32_t value, uint32_t comparand);
spirv_emitter spirv_emit_load, spirv_emit_store, spirv_emit_atomic;

/* buffers.c */
spirv_emitter spirv_emit_block_load, spirv_emit_block_store, spirv_emit_block_atomic, spirv_emit_block_size,
        spirv_emit_address_load, spirv_emit_address_store, spirv_emit_address_atomic, spirv_emit_counter_add;

/* images.c */
spirv_emitter spirv_emit_image_load, spirv_emit_image_store, spirv_emit_image_atomic, spirv_emit_sample,
        spirv_emit_gather, spirv_emit_query_lod, spirv_emit_image_query, spirv_emit_residency, spirv_emit_is_resident;

/* rays.c */
void spirv_allow_ray_flags(struct spirv_writer *w, vsir_id flags, bool meets_micromaps);
spirv_emitter spirv_emit_trace_ray, spirv_emit_call_shader, spirv_emit_report_hit, spirv_emit_end_any_hit,
        spirv_emit_ray_query, spirv_emit_ray_query_get;

/* hit_objects.c */
spirv_emitter spirv_emit_hit_object, spirv_emit_hit_object_get;

/* matrices.c; the first is for before any code. */
void spirv_declare_matrices(struct spirv_writer *w);
spirv_emitter spirv_emit_matrix_product, spirv_emit_matrix_rest;

/* io.c and builtins.c */
spirv_emitter spirv_emit_load_io, spirv_emit_store_io, spirv_emit_evaluate, spirv_emit_load_sysval;
uint32_t spirv_load_sysval(struct spirv_writer *w, enum vsir_sysval sysval, vsir_id column);

#endif
