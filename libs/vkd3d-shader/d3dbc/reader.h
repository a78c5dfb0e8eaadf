/* What the parts of the d3dbc front end share. Every register that can be written is a row of slots in the SSA
 * builder. They hold floats, except for a0, aL and p0. */
#ifndef VKD3D_D3DBC_READER_H
#define VKD3D_D3DBC_READER_H

#include "d3dbc/d3dbc.h"
#include "ssa/ssa.h"
#include "vsir/d3d.h"

#define D3DBC_SAMPLER_COUNT 16
/* Direct3D allows 4 of each. */
#define D3DBC_MAX_LOOP_DEPTH 16
#define D3DBC_MAX_CALL_DEPTH 32

/* Outputs come first, by their register in the signature. */
enum d3dbc_row
{
    D3DBC_ROW_DEPTH = D3DBC_IO_REGISTER_COUNT,
    D3DBC_ROW_ADDRESS,
    D3DBC_ROW_PREDICATE,
    /* The t registers of ps_1_0 to ps_1_3. */
    D3DBC_ROW_FIRST_STAGE,
    /* One for each level of nesting: the iterations that are left, and aL. */
    D3DBC_ROW_FIRST_LOOP = D3DBC_ROW_FIRST_STAGE + D3DBC_TEXTURE_STAGE_COUNT,
    D3DBC_ROW_FIRST_TEMP = D3DBC_ROW_FIRST_LOOP + D3DBC_MAX_LOOP_DEPTH,
    D3DBC_NO_ROW = 0xffff,
};

/* In the order of enum vkd3d_shader_d3dbc_constant_register. */
enum d3dbc_constant_set
{
    D3DBC_FLOATS,
    D3DBC_INTEGERS,
    D3DBC_BOOLS,
    D3DBC_CONSTANT_SET_COUNT,
};

struct d3dbc_definition
{
    uint32_t index;
    const uint32_t *words;
    /* 0 until a component is first read. */
    vsir_id values[4];
};

struct d3dbc_sampler
{
    uint8_t texture_type; /* enum d3dbc_texture_type */
    /* The texture's index plus one, once it is a resource. The sampler follows it. */
    uint32_t resource;
};

struct d3dbc_loop
{
    bool has_counter;
    vsir_id step;
};

struct d3dbc_reader
{
    struct shader_context *context;
    struct arena *arena;
    struct vsir_program *program;
    struct vsir_builder b;
    struct ssa_builder ssa;
    const struct d3dbc_shader *shader;
    const struct d3dbc_state *state;
    /* NULL outside any instruction. */
    const struct d3dbc_instruction *instruction;
    vsir_id zero, one;

    /* From a register's type and index to an index plus one: of a definition, or of a label's instruction. */
    struct hash_table declared;
    VECTOR(struct d3dbc_definition) definitions[D3DBC_CONSTANT_SET_COUNT];
    /* Indices plus one. */
    uint32_t constant_buffers[D3DBC_CONSTANT_SET_COUNT];
    struct d3dbc_sampler samplers[D3DBC_SAMPLER_COUNT];

    /* For each component of each register, its element's index plus one. */
    uint8_t inputs[D3DBC_IO_REGISTER_COUNT][4];
    uint32_t position_input;
    /* The registers that have an element, as bits. */
    uint32_t input_registers, output_registers;

    /* The result of the first of two co-issued instructions, which the second must not see. */
    const struct d3dbc_instruction *held;
    vsir_id held_values[4];
    /* The rows of a matrix that "texm3x2pad" and "texm3x3pad" have multiplied so far. */
    vsir_id products[2];
    uint32_t product_count;

    struct d3dbc_loop loops[D3DBC_MAX_LOOP_DEPTH];
    uint32_t loop_depth, call_depth;
};

#define d3dbc_refuse(r, ...) d3dbc_fail((r)->context, (r)->instruction, __VA_ARGS__)

static inline vsir_id *d3dbc_slots(const struct d3dbc_reader *r, uint32_t row)
{
    return &r->ssa.slots[(size_t)row * 4];
}

static inline vsir_id d3dbc_float(struct d3dbc_reader *r, float value)
{
    return vsir_constant(r->program, VSIR_F32, float_bits(value));
}

static inline vsir_id d3dbc_unary(struct d3dbc_reader *r, enum vsir_opcode op, vsir_id x)
{
    return vsir_build1(&r->b, op, VSIR_F32, x);
}

static inline vsir_id d3dbc_binary(struct d3dbc_reader *r, enum vsir_opcode op, vsir_id x, vsir_id y)
{
    return vsir_build_inline(&r->b, op, VSIR_F32, 0, WORDS(x, y));
}

static inline vsir_id d3dbc_test(struct d3dbc_reader *r, enum vsir_opcode op, vsir_id x, vsir_id y)
{
    return vsir_build2(&r->b, op, VSIR_BOOL, x, y);
}

/* Whether t registers hold the results of texture stages, and not coordinates. */
static inline bool d3dbc_has_stages(const struct d3dbc_reader *r)
{
    return r->shader->is_pixel && d3dbc_is_before(r->shader, 1, 4);
}

static inline bool d3dbc_is_pixel_model_1(const struct d3dbc_reader *r)
{
    return r->shader->is_pixel && d3dbc_is_before(r->shader, 2, 0);
}

/* d3dbc.c. "role" completes "cannot be". */
_Noreturn void d3dbc_refuse_operand(
        const struct d3dbc_reader *r, const struct d3dbc_operand *operand, const char *role);

/* constants.c */
void d3dbc_define_constant(struct d3dbc_reader *r);
/* Fills in the components in "mask". */
void d3dbc_read_floats(struct d3dbc_reader *r, const struct d3dbc_operand *operand, uint32_t mask, vsir_id values[4]);
vsir_id d3dbc_read_integer(struct d3dbc_reader *r, const struct d3dbc_operand *operand, uint32_t component);
vsir_id d3dbc_read_bool(struct d3dbc_reader *r, const struct d3dbc_operand *operand);

/* io.c */
void d3dbc_declare_io(struct d3dbc_reader *r, const struct d3dbc_signatures *signatures);
/* "number" is a register of the signature. */
vsir_id d3dbc_load_input(struct d3dbc_reader *r, uint32_t number, uint32_t component);
vsir_id d3dbc_read_input(struct d3dbc_reader *r, const struct d3dbc_operand *operand, uint32_t component);
void d3dbc_write_relative_output(struct d3dbc_reader *r, const struct d3dbc_operand *operand, const vsir_id values[4]);
void d3dbc_store_outputs(struct d3dbc_reader *r);

/* operands.c. "mask" and "position" refer to places in a source's swizzle. */
vsir_id d3dbc_read_index(struct d3dbc_reader *r, const struct d3dbc_operand *operand);
void d3dbc_read_source(struct d3dbc_reader *r, const struct d3dbc_operand *source, uint32_t mask, vsir_id values[4]);
vsir_id d3dbc_read_scalar(struct d3dbc_reader *r, const struct d3dbc_operand *source, uint32_t position);
/* A b register or p0. */
vsir_id d3dbc_read_condition(struct d3dbc_reader *r, const struct d3dbc_operand *source, uint32_t position);
/* D3DBC_NO_ROW for a register that cannot be written. */
uint32_t d3dbc_row_of(const struct d3dbc_reader *r, const struct d3dbc_operand *destination);
/* The components of its row that a destination writes. */
uint32_t d3dbc_written_mask(const struct d3dbc_operand *destination);
/* Writes the current instruction's destination, with its modifiers and predicate. */
void d3dbc_write(struct d3dbc_reader *r, vsir_id values[4]);
void d3dbc_write_scalar(struct d3dbc_reader *r, vsir_id value);

/* arithmetic.c */
void d3dbc_translate_arithmetic(struct d3dbc_reader *r);
vsir_id d3dbc_dot(struct d3dbc_reader *r, const vsir_id *x, const vsir_id *y, uint32_t count);
/* By the current instruction's enum d3dbc_comparison. */
vsir_id d3dbc_compare(struct d3dbc_reader *r, vsir_id x, vsir_id y);

/* textures.c */
void d3dbc_declare_sampler(struct d3dbc_reader *r);
/* Takes x, y, z and w of "coordinates", as the texture needs them. */
void d3dbc_sample_stage(struct d3dbc_reader *r, uint32_t stage, const vsir_id coordinates[4], vsir_id texel[4]);
void d3dbc_translate_texture(struct d3dbc_reader *r);

/* stages.c */
void d3dbc_translate_stage(struct d3dbc_reader *r);

/* flow.c */
void d3dbc_declare_label(struct d3dbc_reader *r);
void d3dbc_translate_main_routine(struct d3dbc_reader *r);

#endif
