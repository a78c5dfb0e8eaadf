/* What the parts of the TPF front end share. Temps and outputs are slots of the SSA builder. */
#ifndef VKD3D_TPF_READER_H
#define VKD3D_TPF_READER_H

#include "dxbc/tpf_decode.h"
#include "ssa/ssa.h"
#include "tpf/tpf.h"
#include "vsir/d3d.h"

/* Outputs without a register follow those with one, and temps follow them. */
enum tpf_slot_register
{
    TPF_SLOT_DEPTH = VSIR_MAX_REGISTERS,
    TPF_SLOT_COVERAGE,
    TPF_SLOT_STENCIL_REF,
    TPF_SLOT_FIRST_TEMP,
};

/* An indexable temp or the immediate constant buffer, as a variable for each component in use; or shared memory. */
struct tpf_array
{
    uint32_t length;
    /* In bytes, for structured shared memory. */
    uint32_t stride;
    /* Indices plus one. */
    uint32_t variables[4];
};

/* For each component of each register, its element's index plus one. */
struct tpf_register_map
{
    uint16_t elements[TPF_SLOT_FIRST_TEMP][4];
};

struct tpf_reader
{
    struct shader_context *context;
    struct arena *arena;
    struct vsir_program *program;
    struct vsir_builder b;
    struct tpf_shader shader;
    /* NULL outside any instruction. */
    const struct tpf_instruction *instruction;
    bool refactoring_allowed;
    struct ssa_builder ssa;
    uint32_t call_depth;

    /* A hull shader's phases are numbered from 1. Labels and indexable temps belong to one. */
    uint32_t phase;
    enum tpf_opcode phase_opcode;
    uint32_t instance, instance_count;

    /* From a register's type and number to an index plus one: of a resource, variable, array or instruction. */
    struct hash_table declared;
    VECTOR(struct tpf_array) arrays;
    uint32_t group_shared_bytes;
    const struct tpf_instruction *immediate_constants;
    struct tpf_array immediate_array;

    /* The first is for stream 0. */
    struct tpf_register_map *maps[VSIR_SIGNATURE_COUNT];
    uint32_t stream;
    /* The registers that lie in an index range, as bits. */
    uint32_t indexable[VSIR_SIGNATURE_COUNT];
};

static inline const struct vsir_instruction *tpf_value(const struct tpf_reader *r, vsir_id value)
{
    return vsir_get(r->program, value);
}

static inline vsir_id tpf_u32(struct tpf_reader *r, uint32_t value)
{
    return ssa_u32(&r->ssa, value);
}

static inline vsir_id tpf_as(struct tpf_reader *r, vsir_id value, vsir_type type)
{
    return ssa_as(&r->ssa, value, type);
}

static inline uint32_t *tpf_declared_slot(struct tpf_reader *r, enum tpf_register type, uint32_t phase, uint32_t number)
{
    return hash_table_slot(r->arena, &r->declared, type, (uint64_t)phase << 32 | number);
}

static inline vsir_id *tpf_temp_slots(const struct tpf_reader *r, const struct tpf_operand *operand)
{
    return &r->ssa.slots[(TPF_SLOT_FIRST_TEMP + operand->values[0]) * 4];
}

/* tpf.c */
/* The message names the current instruction. */
_Noreturn void tpf_fail(const struct tpf_reader *r, enum tpf_message number, const char *format, ...) PRINTF_LIKE(3, 4)
        __attribute__((cold));
_Noreturn void tpf_refuse_interfaces(const struct tpf_reader *r);
void tpf_require_stage(const struct tpf_reader *r, enum vsir_stage stage, const char *what);
void tpf_need_derivatives(struct tpf_reader *r);

/* operands.c. "position" is a place in the operand's swizzle. */
/* Any register but a temp. */
vsir_id tpf_read_other(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t component, vsir_type wanted);
/* As a slot would hold it, without modifiers. "wanted" is the type to load in, where there is a choice. */
static inline vsir_id tpf_read_bits(
        struct tpf_reader *r, const struct tpf_operand *operand, uint32_t position, vsir_type wanted)
{
    const uint32_t component = tpf_swizzled(operand, position);

    return operand->type == TPF_REGISTER_TEMP ? tpf_temp_slots(r, operand)[component]
                                              : tpf_read_other(r, operand, component, wanted);
}
/* The positions in "mask", as u32 or f32. */
void tpf_read_components(
        struct tpf_reader *r, const struct tpf_operand *operand, uint32_t mask, vsir_type type, vsir_id values[4]);
vsir_id tpf_read_scalar(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t position, vsir_type type);
vsir_id tpf_read_vector(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t count, vsir_type scalar);
vsir_id tpf_apply_modifier(struct tpf_reader *r, const struct tpf_operand *operand, vsir_id value, vsir_type type);
vsir_id tpf_read_index(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t index);
void tpf_check_index_count(const struct tpf_reader *r, const struct tpf_operand *operand, uint32_t count);
/* The components that a destination wants. */
static inline uint32_t tpf_write_mask(const struct tpf_operand *operand)
{
    return operand->type == TPF_REGISTER_NULL ? 0 : operand->mask;
}
void tpf_write(struct tpf_reader *r, const struct tpf_operand *operand, const vsir_id values[4]);
/* Saturates, if the instruction says so. */
void tpf_write_floats(struct tpf_reader *r, const struct tpf_operand *operand, vsir_id values[4]);
void tpf_write_scalar(struct tpf_reader *r, const struct tpf_operand *operand, vsir_id value);
/* What the operand's type and first index were declared as. */
uint32_t tpf_find_declared(const struct tpf_reader *r, const struct tpf_operand *operand, uint32_t phase);
vsir_id tpf_read_handle(struct tpf_reader *r, const struct tpf_operand *operand, enum tpf_register type);
/* An SRV or a UAV. */
static inline vsir_id tpf_read_view(struct tpf_reader *r, const struct tpf_operand *operand)
{
    return tpf_read_handle(r, operand, operand->type == TPF_REGISTER_UAV ? TPF_REGISTER_UAV : TPF_REGISTER_RESOURCE);
}

/* signatures.c */
void tpf_read_signatures(struct tpf_reader *r, const struct dxbc_container *container);
void tpf_declare_io(struct tpf_reader *r);
void tpf_declare_index_range(struct tpf_reader *r);
/* The signature that an operand refers to in the current phase, or VSIR_SIGNATURE_COUNT. */
enum vsir_signature_kind tpf_signature_of(const struct tpf_reader *r, const struct tpf_operand *operand);
/* The register of the slots that an output without an index has, or 0. */
uint32_t tpf_special_output(const struct tpf_operand *operand);
/* The register of an output's slots. */
uint32_t tpf_slot_register(const struct vsir_element *element);

/* io.c */
vsir_id tpf_read_input(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t component);
void tpf_write_output(struct tpf_reader *r, const struct tpf_operand *operand, const vsir_id values[4]);
void tpf_store_outputs(struct tpf_reader *r, enum vsir_signature_kind kind, uint32_t stream);
void tpf_pass_control_point_through(struct tpf_reader *r);
uint32_t tpf_read_stream(const struct tpf_reader *r, const struct tpf_operand *operand);
void tpf_translate_stage_instruction(struct tpf_reader *r);

/* declarations.c */
void tpf_declare(struct tpf_reader *r);
void tpf_check_properties(struct tpf_reader *r);

/* flow.c. A routine runs from "first" to the next marker. */
/* Leaves every block of the function ended. */
void tpf_translate_main_routine(struct tpf_reader *r, uint32_t first);
/* Carries on in the block where its returns meet. */
void tpf_inline_routine(struct tpf_reader *r, uint32_t first);

/* arithmetic.c, doubles.c, textures.c, memory.c */
void tpf_translate_arithmetic(struct tpf_reader *r);
/* Builds a float operation that is marked precise if the instruction wants that of the component. */
vsir_id tpf_build_float(
        struct tpf_reader *r, enum vsir_opcode op, uint32_t component, const vsir_id *operands, uint32_t count);
void tpf_translate_double(struct tpf_reader *r);
void tpf_translate_texture(struct tpf_reader *r);
void tpf_require_resource(const struct tpf_reader *r, const struct vsir_resource *resource, bool is_suitable);
void tpf_translate_memory(struct tpf_reader *r);

#endif
