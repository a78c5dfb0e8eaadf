/* What the writers of the effect formats share. dxbc/fx_format.h describes the formats. */
#ifndef VKD3D_HLSL_EFFECTS_WRITER_H
#define VKD3D_HLSL_EFFECTS_WRITER_H

#include "hlsl/program.h"
#include "hlsl/syntax/syntax.h"

/* Data that is found by its offset in bytes. Each piece starts a word, and equal pieces are stored once. */
struct fx_pool
{
    struct hlsl_words words;
    struct hash_table offsets;
};

struct fx_writer
{
    struct hlsl_compiler *c;
    /* That of the profile: 20, 40, 41 or 50. */
    uint32_t version;
    struct fx_pool pool;
    struct hlsl_words records;
    /* The work that the shaders have taken, and by function and profile those that take no arguments. */
    uint64_t shader_work;
    struct hash_table shader_numbers;
    VECTOR(struct vkd3d_shader_code) shaders;
};

/* What a state is set to. */
enum fx_value_kind
{
    FX_VALUE_NULL,
    FX_VALUE_CONSTANT,
    FX_VALUE_LITERAL,
    FX_VALUE_VARIABLE,
    FX_VALUE_CONSTANT_INDEX,
    FX_VALUE_VARIABLE_INDEX,
    FX_VALUE_EXPRESSION_INDEX,
    FX_VALUE_EXPRESSION,
};

struct fx_value
{
    enum fx_value_kind kind;
    /* The components of a constant or an expression, and the words of a constant. */
    uint32_t count;
    const uint32_t *words;
    const struct hlsl_object_literal *literal;
    const struct hlsl_variable *variable, *index_variable;
    /* A constant index. It counts objects, or else packed words. */
    uint32_t index;
    struct vkd3d_shader_code expression;
};

struct fx_shader
{
    /* Empty for NULL. */
    struct vkd3d_shader_code code;
    /* The declarations of stream output. Any may be NULL. */
    const char *streams[FX_5_STREAM_COUNT];
    uint32_t stream_count, rasterised_stream;
};

static inline bool fx_is_shader_constant(const struct fx_state *known)
{
    return strstr(known->name, "ShaderConstant");
}

static inline struct hlsl_annotations fx_annotations_of(const struct hlsl_annotations *optional)
{
    return optional ? *optional : (struct hlsl_annotations){0};
}

#define FX_WORDS(...) \
    (const uint32_t[]){__VA_ARGS__}, (uint32_t)(sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* writer.c */

void fx_append(struct hlsl_compiler *c, struct hlsl_words *to, const uint32_t *words, uint32_t count);
/* Pads them to a word. */
void fx_append_bytes(struct hlsl_compiler *c, struct hlsl_words *to, const void *bytes, size_t size);
/* Likewise, after their size. */
void fx_append_sized(struct hlsl_compiler *c, struct hlsl_words *to, const void *bytes, size_t size);
/* These return the offset. */
uint32_t fx_pool_words(struct hlsl_compiler *c, struct fx_pool *pool, const uint32_t *words, uint32_t count);
uint32_t fx_pool_sized(struct hlsl_compiler *c, struct fx_pool *pool, const void *bytes, size_t size);
/* With its terminator; 0 for NULL. */
uint32_t fx_pool_string(struct hlsl_compiler *c, struct fx_pool *pool, const char *text);
/* Puts the header, the pool and the records together. */
struct vkd3d_shader_code fx_join(struct fx_writer *w, const uint32_t *header, uint32_t header_count);

/* variables.c */

/* The number of an object's type in fx_4_0 and later, or 0 if it has none. Shaders have their numbers of fx_4_0. */
enum fx_4_object fx_object_of(const struct hlsl_type *type);
/* Reports a uniform that no effect can hold. */
void fx_check_variable(struct hlsl_compiler *c, const struct hlsl_variable *variable);
/* 0 unless it is an array. Effects join the dimensions into one. */
uint32_t fx_element_count(const struct hlsl_type *type);
/* The components of a variable's default, or zeros. */
const uint32_t *fx_default_words(struct fx_writer *w, const struct hlsl_variable *variable);
/* These give the default of one element. The literal may be NULL. */
const struct hlsl_object_literal *fx_default_literal(
        const struct hlsl_compiler *c, const struct hlsl_variable *variable, uint32_t element);
const char *fx_default_string(struct hlsl_compiler *c, const struct hlsl_variable *variable, uint32_t element);
struct hlsl_states fx_default_states(struct hlsl_compiler *c, const struct hlsl_variable *variable, uint32_t element);

/* shaders.c */

/* The stage of a shader's type, or VSIR_STAGE_COUNT. */
enum vsir_stage fx_stage_of(enum fx_4_object object);
/* "literal" may be NULL. */
struct fx_shader fx_compile_shader(
        struct fx_writer *w, const struct hlsl_object_literal *literal, enum fx_4_object object);

/* values.c. These report what is wrong with a state, and then unwind. */

const struct fx_state *fx_check_state(struct fx_writer *w, const struct hlsl_state *state, enum fx_block block);
/* The type of object that a state takes. */
enum fx_4_object fx_object_of_state(const struct fx_state *known);
struct fx_value fx_object_value(struct fx_writer *w, const struct hlsl_state *state, enum fx_4_object object);
struct fx_value fx_numeric_value(struct fx_writer *w, const struct hlsl_state *state, const struct fx_state *known);

/* version_2.c and version_4.c */

struct vkd3d_shader_code fx_write_version_2(struct fx_writer *w);
struct vkd3d_shader_code fx_write_version_4(struct fx_writer *w);

/* types_2.c */

/* Returns FX_2_VOID for a structure, and for an object that Direct3D 9 lacks. */
enum fx_2_type fx_2_type_of(const struct hlsl_type *type);
/* A parameter's matrix is by rows whatever its majority. */
enum fx_2_class fx_2_class_of(const struct hlsl_type *type);
/* Returns the offset; 0 for NULL. */
uint32_t fx_pool_name_2(struct fx_writer *w, const char *name);
/* Appends the description of a parameter's type. */
void fx_append_type_2(struct fx_writer *w, struct hlsl_words *to, const struct hlsl_type *type, const char *name,
        const char *semantic);
/* In Direct3D 9 each scalar, vector, and row or column of a matrix has a register to itself. */
uint32_t fx_register_count(struct hlsl_compiler *c, const struct hlsl_type *type);
/* The component of those registers that holds a word. */
uint32_t fx_register_position(struct hlsl_compiler *c, const struct hlsl_type *type, uint32_t word);

#endif
