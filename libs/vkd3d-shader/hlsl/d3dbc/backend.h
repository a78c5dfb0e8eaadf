/* What the parts of the back end for shader models 1 to 3 share.
 *
 * These models have only floats. An integer is the float of the same value, and so true, which is all ones, is -1. */
#ifndef VKD3D_HLSL_D3DBC_BACKEND_H
#define VKD3D_HLSL_D3DBC_BACKEND_H

#include "dxbc/d3dbc_format.h"
#include "hlsl/program.h"

#define HLSL_D3DBC_MAX_TEMPS 32u
#define HLSL_D3DBC_MAX_SAMPLERS 16u
#define HLSL_D3DBC_MAX_FLOW_CONSTANTS 16u
#define HLSL_D3DBC_MAX_IF_DEPTH 24u
#define HLSL_D3DBC_MAX_LOOP_DEPTH 4u
/* At feature level 9 the runtime fills this register with half a pixel, which a vertex shader adds to its position. */
#define HLSL_POSITION_OFFSET_REGISTER 0u

/* Numbered as in the constant table. */
enum hlsl_register_set
{
    HLSL_SET_BOOL,
    HLSL_SET_INTEGER,
    HLSL_SET_FLOAT,
    HLSL_SET_SAMPLER,
    HLSL_SET_COUNT,
};

/* The registers of one set that a uniform takes: an entry of the constant table. */
struct hlsl_d3dbc_uniform
{
    struct hlsl_d3dbc_uniform *next_in_variable;
    const char *name;
    const struct hlsl_variable *variable;
    /* For a texture: the HANDLE of the sampler that it is combined with. */
    const struct hlsl_node *sampler;
    enum hlsl_register_set set;
    /* The count runs to the last register that is used. */
    uint32_t index, count;
    bool is_placed;
    /* Settles the order of uniforms that have the same count. */
    uint64_t rank;
    /* enum hlsl_shape, for each sampler. */
    uint8_t shapes[HLSL_D3DBC_MAX_SAMPLERS];
};

struct hlsl_d3dbc
{
    struct hlsl_compiler *c;
    struct hlsl_program *program;
    struct hlsl_phase *phase;
    VECTOR(struct hlsl_d3dbc_uniform *) uniforms;
    /* The constant arrays that are indexed at run time. */
    VECTOR(struct hlsl_variable *) tables;
    VECTOR(const struct hlsl_node *) samples;
    bool *is_taken[HLSL_SET_COUNT];
    /* At feature level 9: the table that says which rows of constant buffers fill which registers. */
    struct hlsl_words row_mappings;
};

static inline bool hlsl_is_pixel_model_1(const struct hlsl_compiler *c)
{
    return c->stage == VSIR_STAGE_PIXEL && c->model < 20;
}

static inline bool hlsl_is_sampling(const struct hlsl_node *node)
{
    return node->op >= HLSL_OP_SAMPLE && node->op <= HLSL_OP_SAMPLE_GRAD;
}

static inline struct hlsl_element *hlsl_element_of(const struct hlsl_node *access)
{
    return access->address.variable->varying->words[access->address.word].element;
}

/* Here an AND only ever keeps or clears a value by a bool. Returns which source that is. */
static inline uint32_t hlsl_mask_source(const struct hlsl_node *node)
{
    return !hlsl_is_constant(node->sources[1]);
}

static inline void hlsl_append_words(
        struct hlsl_compiler *c, struct hlsl_words *words, const uint32_t *added, size_t count)
{
    for (size_t i = 0; i < count; ++i)
        HLSL_PUSH(c, words) = added[i];
}

/* The passes, in the order in which they run. */

void hlsl_place_d3dbc_outputs(struct hlsl_d3dbc *b);
void hlsl_lower_switches(struct hlsl_compiler *c, const struct hlsl_block *block);
void hlsl_flatten_flow(struct hlsl_compiler *c, struct hlsl_phase *phase);
void hlsl_convert_integer_constants(struct hlsl_compiler *c, const struct hlsl_block *block);
void hlsl_lower_for_d3dbc(struct hlsl_compiler *c, struct hlsl_phase *phase);
void hlsl_check_d3dbc_code(struct hlsl_d3dbc *b);
void hlsl_place_d3dbc_inputs(struct hlsl_d3dbc *b);
void hlsl_place_d3dbc_uniforms(struct hlsl_d3dbc *b);
/* Appends the comment that holds it. */
void hlsl_write_constant_table(struct hlsl_d3dbc *b, struct hlsl_words *words);
struct vkd3d_shader_code hlsl_write_d3dbc(struct hlsl_d3dbc *b);

/* level_9.c: these follow the layout of the TPF. */

/* Sets the element's usage, its index and its place in its register. */
void hlsl_find_level_9_usage(struct hlsl_compiler *c, struct hlsl_element *element, enum dxbc_signature_kind kind);
void hlsl_place_level_9_uniforms(struct hlsl_d3dbc *b);
struct vkd3d_shader_code hlsl_write_level_9_section(struct hlsl_d3dbc *b, struct vkd3d_shader_code shader);

/* integers.c: the bits of the float that stands for a word of that type. */
uint32_t hlsl_as_float_word(uint32_t word, enum hlsl_base base);

/* uniforms.c */

uint32_t hlsl_size_of_set(const struct hlsl_compiler *c, enum hlsl_register_set set);
/* How many float registers a value takes. */
uint32_t hlsl_register_count(struct hlsl_compiler *c, const struct hlsl_type *type);
/* Four times the float register that holds a word of a value, plus its component. */
uint32_t hlsl_register_position(struct hlsl_compiler *c, const struct hlsl_type *type, uint32_t word);
enum hlsl_register_set hlsl_register_set_of(struct hlsl_compiler *c, const struct hlsl_variable *variable);
/* These note the use, and return the entry. "offset" is set to the register that is meant within it. */
struct hlsl_d3dbc_uniform *hlsl_use_numbers(struct hlsl_d3dbc *b, const struct hlsl_node *load, uint32_t *offset);
struct hlsl_d3dbc_uniform *hlsl_use_sampler(struct hlsl_d3dbc *b, const struct hlsl_node *sample, uint32_t *offset);
/* Takes the first free run of registers. */
uint32_t hlsl_take_registers(struct hlsl_d3dbc *b, enum hlsl_register_set set, uint32_t count);

#endif
