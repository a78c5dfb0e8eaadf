/* The parts of a source that only effects use, as the parser leaves them. Other profiles check and drop them. */
#ifndef VKD3D_HLSL_EFFECTS_TREE_H
#define VKD3D_HLSL_EFFECTS_TREE_H

#include "dxbc/fx_format.h"
#include "hlsl/ir.h"
#include "hlsl/profile.h"
#include "vkd3d-common/hash_table.h"

struct hlsl_declarator;
struct hlsl_expressions;
struct hlsl_initializer;
struct hlsl_specifier;

#define HLSL_NO_ELEMENT UINT32_MAX

/* Each is a variable that has only a name, a type and a default value. */
struct hlsl_annotations
{
    struct hlsl_variable **items;
    uint32_t count, capacity;
};

struct hlsl_state
{
    const char *name;
    hlsl_location location;
    uint32_t element;
    /* Several if the value is a list in braces. */
    struct hlsl_expression **items;
    uint32_t item_count;
    /* The first name in the value that means nothing, or NULL. */
    const char *unknown_name;

    /* While its value is parsed. A variable hides a named value only in brackets, as in "ColorArg1 = (Diffuse)". */
    const struct fx_named_value *named_values;
    bool is_in_brackets;
    struct hlsl_state *outer;
};

struct hlsl_states
{
    struct hlsl_state **items;
    uint32_t count, capacity;
};

enum hlsl_literal_kind
{
    HLSL_LITERAL_STRING,
    HLSL_LITERAL_STATES,
    HLSL_LITERAL_SHADER,
    HLSL_LITERAL_ASSEMBLY,
    /* ConstructGSWithSO(). */
    HLSL_LITERAL_STREAM_OUTPUT,
};

/* An object that the source spells out. Its value in the IR is its number, which counts from 1 since 0 is NULL. */
struct hlsl_object_literal
{
    enum hlsl_literal_kind kind;
    hlsl_location location;
    uint32_t number;
    /* With its escape sequences as they were written. */
    const char *string;
    struct hlsl_states states;
    const struct hlsl_profile *profile;
    struct hlsl_function *function;
    /* Those of the uniform parameters, or of ConstructGSWithSO(). */
    struct hlsl_expression **arguments;
    uint32_t argument_count;
};

struct hlsl_pass
{
    /* Passes, techniques and groups may all lack a name. */
    const char *name;
    struct hlsl_annotations annotations;
    struct hlsl_states states;
};

struct hlsl_technique
{
    const char *name;
    struct hlsl_annotations annotations;
    VECTOR(struct hlsl_pass) passes;
};

struct hlsl_group
{
    const char *name;
    struct hlsl_annotations annotations;
    /* Only those that are for the profile's version of Direct3D. */
    VECTOR(struct hlsl_technique *) techniques;
};

struct hlsl_effect
{
    VECTOR(struct hlsl_object_literal *) literals;
    /* The techniques that are in no group. */
    struct hlsl_group ungrouped;
    VECTOR(struct hlsl_group *) groups;
    /* When one of an effect's shaders is compiled, its number; otherwise 0. */
    uint32_t entry;

    /* The parser's own state. The first two may be NULL. */
    struct hlsl_group *group;
    struct hlsl_state *state;
    struct hlsl_technique *technique;
    /* The names of groups, techniques and passes, by what holds them. */
    struct hash_table names;
    uint32_t technique_count;
};

/* literals.c */

struct hlsl_expression *hlsl_string_literal(struct hlsl_compiler *c, const char *text);
struct hlsl_expression *hlsl_assembly_literal(struct hlsl_compiler *c);
struct hlsl_expression *hlsl_sampler_literal(struct hlsl_compiler *c, const struct hlsl_states *states);
struct hlsl_expression *hlsl_states_literal(struct hlsl_compiler *c, const struct hlsl_states *states);
struct hlsl_expression *hlsl_shader_literal(struct hlsl_compiler *c, const struct hlsl_name *profile,
        const struct hlsl_name *function, const struct hlsl_expressions *arguments);
struct hlsl_expression *hlsl_stream_output_literal(struct hlsl_compiler *c, const struct hlsl_expressions *arguments);
/* The default value that state blocks give to an effect's object; NULL if there is none. */
const struct hlsl_value *hlsl_state_block_values(
        struct hlsl_compiler *c, const struct hlsl_initializer *initializer, const struct hlsl_type *type);
/* Returns NULL for the null object. */
const struct hlsl_object_literal *hlsl_literal_of(const struct hlsl_compiler *c, struct hlsl_value object);
/* Whether "compile" gives it an argument. */
bool hlsl_is_uniform_parameter(const struct hlsl_variable *parameter);
/* Replaces a string's escape sequences. */
const char *hlsl_unescape(struct hlsl_compiler *c, const char *text);

/* states.c */

/* Returns NULL if the version, which is 20 or more, has no such state. */
const struct fx_state *hlsl_find_state(uint32_t version, const char *name);
/* The value follows, after the "=" at "equals". "element" may be NULL. */
void hlsl_begin_state(
        struct hlsl_compiler *c, const struct hlsl_name *name, struct hlsl_expression *element, hlsl_location equals);
void hlsl_end_state(struct hlsl_compiler *c, struct hlsl_states *states, const struct hlsl_expressions *items);
/* For a call such as SetBlendState(). */
void hlsl_begin_state_call(struct hlsl_compiler *c, const struct hlsl_name *name);
void hlsl_end_state_call(struct hlsl_compiler *c, struct hlsl_states *states, const struct hlsl_expressions *arguments);
/* Returns NULL unless the word is one of the current state's own, as LINEAR is of MinFilter. */
struct hlsl_expression *hlsl_named_state_value(struct hlsl_compiler *c, const struct hlsl_name *word);
/* For a name in a state's value that nothing declares. */
struct hlsl_expression *hlsl_undeclared_state_value(struct hlsl_compiler *c, const struct hlsl_name *name);

/* techniques.c */

void hlsl_add_annotation(struct hlsl_compiler *c, struct hlsl_annotations *annotations,
        const struct hlsl_specifier *specifier, const struct hlsl_declarator *declarator);
void hlsl_begin_group(
        struct hlsl_compiler *c, const struct hlsl_name *name, const struct hlsl_annotations *annotations);
/* The version of Direct3D is 9, 10 or 11. "name" may be NULL. */
void hlsl_begin_technique(struct hlsl_compiler *c, uint32_t direct3d, const struct hlsl_name *name,
        const struct hlsl_annotations *annotations);
/* "word" must be some spelling of "pass". */
void hlsl_add_pass(struct hlsl_compiler *c, const struct hlsl_name *word, const struct hlsl_name *name,
        const struct hlsl_annotations *annotations, const struct hlsl_states *states);

#endif
