/* What the lowering passes share. Whatever builds instructions does so with the job's cursor. */
#ifndef VKD3D_LOWER_SUPPORT_H
#define VKD3D_LOWER_SUPPORT_H

#include "lower/lower.h"
#include "target/layout.h"
#include "target/target.h"

#define U32X2 VSIR_VECTOR(VSIR_U32, 2)
#define U32X4 VSIR_VECTOR(VSIR_U32, 4)
#define F32X2 VSIR_VECTOR(VSIR_F32, 2)
#define F32X4 VSIR_VECTOR(VSIR_F32, 4)

#define MAX_CBUFFER_ROWS 4096u
#define MAX_CBUFFER_SIZE (MAX_CBUFFER_ROWS * 16)

/* Tags in the job's table of what has been made. */
enum lower_made
{
    MADE_CALLER_RESOURCE,
    MADE_ATOMIC_VIEW,
    MADE_COMBINED_VIEW,
    MADE_COUNTER_VIEW,
    MADE_ELEMENT_VIEW,
    MADE_SPECIALISATION_ID,
};

/* views.c */
static inline const struct binding *lower_record(const struct vsir_job *job, uint32_t record)
{
    ASSERT(record && record < job->layout->bindings.count);
    return &job->layout->bindings.items[record];
}

/* Copies a record's type and place into a resource. */
void lower_declare(struct vsir_resource *resource, const struct binding *binding);
/* A handle like the given one, but to another resource, which is "view" when "tag" and "variant" are first used. */
vsir_id lower_view_handle(
        struct vsir_job *job, vsir_id handle, enum lower_made tag, uint32_t variant, const struct vsir_resource *view);
/* Word "first" + "offset" * 4 of a block of words; "offset" may be 0. */
vsir_id lower_load_word(struct vsir_job *job, uint32_t block, uint32_t first, vsir_id offset);
/* A u32x2 of the address table or of an offset buffer, and how many the former has. */
vsir_id lower_load_entry(struct vsir_job *job, uint32_t table, vsir_id index);
vsir_id lower_count_entries(struct vsir_job *job, uint32_t table);
/* Moves an index into the handle's window, if it has one, or else far beyond any buffer. A step of the index is
 * "step" of the window's units. */
vsir_id lower_index_in_window(struct vsir_job *job, vsir_id handle, vsir_id index, uint32_t step);

/* parameters.c */
static inline bool lower_has_parameter(const struct vsir_job *job, enum target_parameter_name name)
{
    return job->target->parameters[name].kind != PARAMETER_ABSENT;
}

/* For a parameter that decides which code is made. */
uint32_t lower_immediate_parameter(const struct vsir_job *job, enum target_parameter_name name, uint32_t fallback);
/* "type" is u32, f32 or f32x4. An absent parameter is a specialisation constant whose bits are "fallback". */
vsir_id lower_load_parameter(struct vsir_job *job, enum target_parameter_name name, vsir_type type, uint32_t fallback);

/* elements.c */
#define NO_ELEMENT UINT32_MAX

static inline struct vsir_element *lower_output(const struct vsir_job *job, uint32_t element)
{
    return &job->program->signatures[VSIR_SIGNATURE_OUTPUT].items[element];
}

/* Of stream 0, and for a render target only the first. May give NO_ELEMENT. */
uint32_t lower_find_output(const struct vsir_program *program, enum vsir_sysval sysval);
/* By its semantic. May give NO_ELEMENT. */
uint32_t lower_find_floats(
        const struct vsir_program *program, enum vsir_signature_kind signature, const char *name, uint32_t index);
/* Returns its index. Other elements may move. */
uint32_t lower_add_element(
        struct vsir_program *program, enum vsir_signature_kind signature, const struct vsir_element *element);
_Noreturn void lower_fail_element(
        const struct vsir_program *program, const struct vsir_element *element, const char *fault);
/* These two are for stages that have one vertex at a time. */
vsir_id lower_load_element(
        struct vsir_job *job, enum vsir_signature_kind signature, uint32_t element, uint32_t row, uint32_t column);
void lower_store_output(struct vsir_job *job, uint32_t element, uint32_t row, uint32_t column, vsir_id value);
vsir_id lower_load_sysval(struct vsir_job *job, enum vsir_sysval sysval);
/* Outside a walk, these put the cursor where code runs once: early in the main function, or after it has returned. */
void lower_go_to_entry(struct vsir_job *job);
void lower_go_to_epilogue(struct vsir_job *job);

#endif
