/* The state of a translation from DXIL to vsir, and what its parts offer one another. */
#ifndef VKD3D_DXIL_READER_H
#define VKD3D_DXIL_READER_H

#include "dxil/body.h"
#include "vkd3d_shader_ext.h"
#include "vsir/d3d.h"

#define DXIL_U32X4 VSIR_VECTOR(VSIR_U32, 4)

enum dxil_resource_class
{
    DXIL_CLASS_SRV,
    DXIL_CLASS_UAV,
    DXIL_CLASS_CBV,
    DXIL_CLASS_SAMPLER,
    DXIL_CLASS_COUNT,
};

/* The last vsir handle that was made for a resource. */
struct dxil_handle_cache
{
    vsir_id handle;
    uint32_t block;
};

/* For a variable that holds handles. */
struct dxil_handle_memory
{
    uint32_t selectors;
    /* The last that was stored. It gives the type of one that is loaded, unless that is annotated. */
    struct dxil_value last;
};

struct dxil_reader
{
    struct dxil_module module;
    struct vsir_program *program;
    struct vsir_builder b;

    /* The values of the function being translated, the module's first. Operands count back from "next_value". */
    struct dxil_value *values;
    uint32_t value_count, next_value;
    uint32_t call_depth;
    /* Inlining and aggregates can multiply the input, so the total is bounded. */
    struct work_budget budget;
    /* How many of the program's instructions have been charged. */
    uint32_t paid_count;
    /* The members of aggregates. */
    dxil_values parts;

    /* NULL for a hull shader that passes its control points through. */
    struct dxil_function *entry, *patch_constant_function;
    bool waves_include_helpers, constants_are_floats, shares_floats_as_integers;

    struct hash_table resource_indices;
    VECTOR(struct dxil_handle_cache) handles;
    VECTOR(struct dxil_handle_memory) handle_memories;
    struct hash_table handle_memory_indices;
    /* That of resources, then that of samplers. */
    bool chooses_from_heap[2];

    /* Where names and lines are to be taken from, and the lines that were found. Either may be NULL. */
    const struct dxbc_container *debug_container;
    const struct dxil_lines *lines;

    /* Variables, each an index plus one. */
    uint32_t task_payload, mesh_group_count, hit_attributes;
};

#define reader_fail(r, ...) dxil_fail(&(r)->module, __VA_ARGS__)
#define reader_refuse(r, ...) dxil_refuse(&(r)->module, __VA_ARGS__)

/* An instruction's operands, read from left to right. */
struct dxil_operands
{
    const uint32_t *next, *end;
};

/* values.c */
_Noreturn void dxil_fail_operands(struct dxil_reader *r);
void dxil_spend(struct dxil_reader *r, uint64_t work);
struct dxil_value *dxil_resolve(struct dxil_reader *r, uint64_t number, uint32_t depth);
vsir_id dxil_make_scalar(struct dxil_reader *r, struct dxil_value *value);
_Noreturn void dxil_fail_scalar_type(struct dxil_reader *r, vsir_type found, const char *wanted);

static ALWAYS_INLINE bool dxil_is_resolved(const struct dxil_value *value)
{
    return value->kind != DXIL_VALUE_NONE && value->kind <= DXIL_VALUE_FUNCTION;
}

/* A value by its number; never a global or an expression, which are turned into what they stand for. */
static ALWAYS_INLINE struct dxil_value *dxil_value_at(struct dxil_reader *r, uint32_t number)
{
    if (LIKELY(number < r->value_count && dxil_is_resolved(&r->values[number])))
        return &r->values[number];
    return dxil_resolve(r, number, 0);
}

static ALWAYS_INLINE uint32_t dxil_take_word(struct dxil_reader *r, struct dxil_operands *operands)
{
    if (UNLIKELY(operands->next == operands->end))
        dxil_fail_operands(r);
    return *operands->next++;
}

static ALWAYS_INLINE struct dxil_value *dxil_take_value(struct dxil_reader *r, struct dxil_operands *operands)
{
    return dxil_value_at(r, r->next_value - dxil_take_word(r, operands));
}

/* In these places the bitcode follows a value that it has not yet defined with its type. */
static ALWAYS_INLINE struct dxil_value *dxil_take_typed_value(struct dxil_reader *r, struct dxil_operands *operands)
{
    const uint32_t number = r->next_value - dxil_take_word(r, operands);

    if (UNLIKELY(number >= r->next_value))
        dxil_take_word(r, operands);
    return dxil_value_at(r, number);
}

/* Whether an operand names an earlier value, which is then in range and has no type after it. */
static ALWAYS_INLINE bool dxil_refers_back(const struct dxil_reader *r, uint32_t operand)
{
    return operand - 1 < r->next_value;
}

static ALWAYS_INLINE bool dxil_is_made_scalar(const struct dxil_value *value)
{
    return value->kind == DXIL_VALUE_SCALAR && value->id;
}

static ALWAYS_INLINE vsir_id dxil_scalar_id(struct dxil_reader *r, struct dxil_value *value)
{
    return LIKELY(dxil_is_made_scalar(value)) ? value->id : dxil_make_scalar(r, value);
}

static ALWAYS_INLINE vsir_id dxil_typed_id(struct dxil_reader *r, struct dxil_value *value, vsir_type type)
{
    const vsir_id id = dxil_scalar_id(r, value);

    if (UNLIKELY(value->scalar.type != type))
        dxil_fail_scalar_type(r, value->scalar.type, "of another type");
    return id;
}

static inline struct dxil_value dxil_scalar_value(struct dxil_scalar scalar, vsir_id id)
{
    return (struct dxil_value){.kind = DXIL_VALUE_SCALAR, .scalar = scalar, .id = id};
}

/* The value of a vsir scalar that is not narrow. */
static inline struct dxil_value dxil_plain_value(const struct dxil_reader *r, vsir_id id)
{
    return dxil_scalar_value((struct dxil_scalar){vsir_type_of(r->program, id), 0}, id);
}

vsir_id dxil_extend(struct dxil_reader *r, vsir_id id, uint32_t bits, bool is_signed);
vsir_id dxil_convert(struct dxil_reader *r, vsir_id id, vsir_type type, bool is_signed);

/* A scalar with the upper bits of a narrow integer made meaningful. */
static inline vsir_id dxil_extended_id(struct dxil_reader *r, struct dxil_value *value, bool is_signed)
{
    const vsir_id id = dxil_scalar_id(r, value);

    if (LIKELY(!value->scalar.narrow_bits || value->scalar.type != VSIR_U32))
        return id;
    return dxil_extend(r, id, value->scalar.narrow_bits, is_signed);
}

/* Converts between integer types or between float types; does nothing if the type is the same. */
static inline vsir_id dxil_resize(struct dxil_reader *r, vsir_id id, vsir_type type, bool is_signed)
{
    return vsir_type_of(r->program, id) == type ? id : dxil_convert(r, id, type, is_signed);
}

/* In memory, a minimum-precision value takes 32 bits. */
static inline vsir_type dxil_stored_type(const struct dxil_reader *r, vsir_type type)
{
    if (vsir_type_bits(type) != 16 || !(r->program->properties.flags & VSIR_PROGRAM_MINIMUM_PRECISION))
        return type;
    return type == VSIR_F16 ? VSIR_F32 : VSIR_U32;
}

vsir_id dxil_as_stored(struct dxil_reader *r, vsir_id id);
/* Between a scalar of up to 32 bits and the u32 or f32 that an input, an output or a texel has. */
struct dxil_value dxil_from_word(struct dxil_reader *r, vsir_id word, struct dxil_scalar scalar);
vsir_id dxil_to_word(struct dxil_reader *r, struct dxil_value *value, enum vsir_data_type data_type);

/* The parts start out empty. They move when another aggregate is made. */
struct dxil_value dxil_new_aggregate(struct dxil_reader *r, uint32_t count);
void dxil_set_part(struct dxil_reader *r, struct dxil_value aggregate, uint32_t index, struct dxil_value part);
/* An aggregate of vsir scalars. */
struct dxil_value dxil_aggregate_of(struct dxil_reader *r, const vsir_id *ids, uint32_t count);
/* A part of an aggregate or of a result. */
struct dxil_value dxil_part(struct dxil_reader *r, struct dxil_value aggregate, uint32_t index);

/* function.c */
/* Translates the body at the builder's position, and leaves the builder where it returns. */
struct dxil_value dxil_inline(
        struct dxil_reader *r, struct dxil_function *function, const struct dxil_value *arguments);
/* Any callee but a dx.op. */
struct dxil_value dxil_call_function(
        struct dxil_reader *r, struct dxil_function *function, struct dxil_operands operands);

/* joins.c: one value out of several, for every kind of value. */
struct dxil_value dxil_select(struct dxil_reader *r, vsir_id condition, struct dxil_value a, struct dxil_value b);
/* "sample" is any of the incoming values. */
struct dxil_value dxil_new_phi(
        struct dxil_reader *r, const struct dxil_type *type, struct dxil_value sample, uint32_t count);
void dxil_set_incoming(
        struct dxil_reader *r, struct dxil_value phi, uint32_t index, struct dxil_value value, uint32_t block);

/* These give the instruction's result. */
typedef struct dxil_value dxil_translator(struct dxil_reader *r, const struct dxil_instruction *instruction);

static inline struct dxil_operands dxil_operands_of(const struct dxil_instruction *instruction)
{
    return (struct dxil_operands){instruction->operands, instruction->operands + instruction->count};
}

/* arithmetic.c */
dxil_translator dxil_translate_binary, dxil_translate_compare, dxil_translate_cast;
/* aggregates.c */
dxil_translator dxil_translate_extract_value, dxil_translate_insert_value, dxil_translate_extract_element,
        dxil_translate_insert_element, dxil_translate_shuffle, dxil_translate_select;

/* memory.c */
dxil_translator dxil_translate_alloca, dxil_translate_gep, dxil_translate_load, dxil_translate_store,
        dxil_translate_atomic, dxil_translate_compare_exchange;
struct dxil_value dxil_global_pointer(struct dxil_reader *r, uint32_t index, uint32_t depth);
struct dxil_value dxil_new_variable(struct dxil_reader *r, enum vsir_storage storage, const struct dxil_type *type);
/* One index of an address calculation; it moves "type" on to the part's. The first index steps over whole values. */
void dxil_step_pointer(struct dxil_reader *r, struct dxil_value *pointer, const struct dxil_type **type,
        struct dxil_value *index, bool is_first);
void dxil_copy_memory(
        struct dxil_reader *r, struct dxil_value to, struct dxil_value from, const struct dxil_type *type);

/* kept_handles.c */
static inline bool dxil_is_handle(const struct dxil_value *value)
{
    return value->kind == DXIL_VALUE_HANDLE || value->kind == DXIL_VALUE_HEAP_HANDLE;
}

bool dxil_type_is_handle(const struct dxil_module *module, const struct dxil_type *type);
/* Notes that the handle's resource may be chosen. What is no handle gives 0. */
vsir_id dxil_handle_selector(struct dxil_reader *r, const struct dxil_value *handle);
void dxil_store_handle(struct dxil_reader *r, uint32_t variable, vsir_id element, const struct dxil_value *handle);
struct dxil_value dxil_load_handle(struct dxil_reader *r, uint32_t variable, vsir_id element);
/* Once all code is read, it is known whether a chosen handle can be from a heap. */
void dxil_finish_kept_handles(struct dxil_reader *r);

/* entry_point.c */
/* Chooses the entry point, and creates the program with its properties, signatures and resources. */
void dxil_read_entry_point(struct dxil_reader *r, const char *name);

/* resources.c */
void dxil_read_resources(struct dxil_reader *r);
uint32_t dxil_resource_by_id(struct dxil_reader *r, uint32_t class, uint32_t id);
uint32_t dxil_resource_by_register(struct dxil_reader *r, uint32_t class, uint32_t space, uint32_t first_register);
/* The two words are those of dx.types.ResourceProperties. */
uint32_t dxil_heap_view(struct dxil_reader *r, uint32_t basics, uint32_t details);
/* The view of the heap that has the type of the given resource. */
uint32_t dxil_heap_view_like(struct dxil_reader *r, uint32_t resource);
/* The same heap entries as the given view, with 64-bit texels. */
uint32_t dxil_wide_heap_view(struct dxil_reader *r, uint32_t view);
/* The vsir handle, in the current block. */
vsir_id dxil_handle_id(struct dxil_reader *r, const struct dxil_value *handle);
enum vsir_data_type dxil_data_type(uint32_t component_type);

/* operations.c */
dxil_translator dxil_translate_call;
/* operations_stages.c */
void dxil_finish_amplification(struct dxil_reader *r);

#endif
