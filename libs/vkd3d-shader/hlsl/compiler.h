/* The state of one compilation, and its messages. */
#ifndef VKD3D_HLSL_COMPILER_H
#define VKD3D_HLSL_COMPILER_H

#include "base/context.h"
#include "hlsl/effects/tree.h"
#include "hlsl/ir.h"
#include "hlsl/profile.h"

/* docs/hlsl.md lists these limits. */
#define HLSL_MAX_ARRAY_LENGTH 65536u
#define HLSL_MAX_TYPE_WORDS (1u << 20)
#define HLSL_MAX_TYPE_DEPTH 32u
#define HLSL_MAX_PARSER_DEPTH 4096
#define HLSL_MAX_NESTING 200u
/* Drivers fail on deep nesting, so early returns add none beyond this. */
#define HLSL_MAX_ADDED_NESTING 24u
#define HLSL_MAX_UNROLLED_ITERATIONS 1023u
#define HLSL_MAX_MESSAGES 100u
#define HLSL_MAX_ROOT_RANGES 4096u
/* In units of about the time that it takes to visit a node. */
#define HLSL_MAX_WORK (1u << 24)
/* For all of an effect's shaders. */
#define HLSL_MAX_EFFECT_WORK (1u << 27)
/* On the way to SPIR-V, or one for every three bytes of source. */
#define HLSL_MAX_TRANSLATED_INSTRUCTIONS 36864u
/* What the costliest instruction takes on that way. */
#define HLSL_TRANSLATED_INSTRUCTION_BYTES 6144u

enum hlsl_message
{
    HLSL_ERROR_SYNTAX = MESSAGE_BASE_HLSL,
    HLSL_ERROR_MODIFIER,
    HLSL_ERROR_TYPE,
    HLSL_ERROR_MODIFIES_CONST,
    HLSL_ERROR_MISSING_SEMANTIC,
    HLSL_ERROR_NOT_DEFINED,
    HLSL_ERROR_REDEFINED,
    HLSL_ERROR_ARGUMENT_COUNT,
    HLSL_ERROR_SIZE,
    HLSL_ERROR_MISSING_INITIALIZER,
    HLSL_ERROR_NOT_ASSIGNABLE,
    HLSL_ERROR_SWIZZLE,
    HLSL_ERROR_INDEX,
    HLSL_ERROR_SEMANTIC,
    HLSL_ERROR_RETURN,
    HLSL_ERROR_OVERLAP,
    HLSL_ERROR_RESERVATION,
    HLSL_ERROR_NOT_IMPLEMENTED,
    HLSL_ERROR_TEXEL_OFFSET,
    HLSL_ERROR_OUT_OF_BOUNDS,
    HLSL_ERROR_PROFILE,
    HLSL_ERROR_DIVISION_BY_ZERO,
    HLSL_ERROR_UNRESOLVED_OBJECT,
    HLSL_ERROR_THREAD_COUNT,
    HLSL_ERROR_ATTRIBUTE,
    HLSL_ERROR_RECURSION,
    HLSL_ERROR_AMBIGUOUS_CALL,
    HLSL_ERROR_SWITCH,
    HLSL_ERROR_NOT_CONSTANT,
    HLSL_ERROR_UNROLL,
    HLSL_ERROR_ENTRY_POINT,
    HLSL_ERROR_LIMIT,

    HLSL_WARNING_TRUNCATION = MESSAGE_BASE_HLSL + 300,
    HLSL_WARNING_MISSING_RETURN,
    HLSL_WARNING_SHADOWING,
    HLSL_WARNING_UNKNOWN_ATTRIBUTE,
    HLSL_WARNING_REGISTER_COUNT,
    HLSL_WARNING_LEVEL_9,
};

struct hlsl_name
{
    struct hlsl_name *next;
    const char *text;
    uint32_t length, hash;
    /* For "a::b::c", "a::b". */
    const struct hlsl_name *qualifier;
    /* Its innermost meaning as a variable or a type. */
    struct hlsl_symbol *symbol;
    struct hlsl_function *functions;
    const struct hlsl_keyword *keyword;
    const struct hlsl_type *builtin_type;
    /* Whether the built-in type is spelled as usual. Other spellings may be declared as something else. */
    bool is_reserved;
};

struct hlsl_buffer
{
    const char *name;
    hlsl_location location;
    struct hlsl_reservation *reservations;
    VECTOR(struct hlsl_variable *) variables;
    bool is_texture, is_used, is_indexed;
    /* These matter only to effects. */
    bool is_shared, is_single;
    struct hlsl_annotations annotations;
    /* ConstantBuffer<> holds one variable, which may be an array of buffers. */
    bool is_templated;
    /* In packed words: all of it, and up to the last that the code may read. */
    uint32_t size, used_size;
    struct hlsl_binding *binding;
};

/* A method calls another, which may change it, on its own object or on a part of that. */
struct hlsl_own_call
{
    struct hlsl_function *caller;
    const struct hlsl_function *callee;
};

struct hlsl_compiler
{
    struct shader_context *context;
    struct arena *arena;
    const struct vkd3d_shader_compile_info *info;

    const struct hlsl_profile *profile;
    /* These two are the profile's, except that an effect is read as model 5.0. */
    enum vsir_stage stage;
    uint32_t model;
    bool maps_legacy_semantics, aliases_double, warns_of_truncation;
    bool has_const_uniforms, widens_half_globals, refuses_half_globals, allows_overlap, follows_ieee;
    /* The writers note where each instruction comes from. */
    bool keeps_lines;
    /* If this makes the d3dbc of a _level_9_ profile: what compiling its TPF has left. */
    const struct hlsl_compiler *modern;
    const struct hlsl_program *modern_program;

    char *text;
    uint32_t text_length;
    /* Where the last message was, so that the next need not count lines from the start. */
    struct source_location last_line;
    hlsl_location last_line_start;
    uint32_t error_count, warning_count;
    bool is_quiet;
    enum vkd3d_result result;
    /* Its limit is only the next point at which the real limits are checked. */
    struct work_budget budget;
    uint64_t memory_limit;

    /* Where the builder puts new nodes, and where messages point. */
    struct hlsl_block code;
    hlsl_location location;
    /* x * 0 and x + 0 are folded, as by fxc, once it is known that nothing in the source is precise. */
    bool has_precise_code, may_refactor;
    /* A zero that stands for what was never assigned. */
    struct hlsl_value undefined;

    const struct hlsl_type *numeric_types[HLSL_BASE_COUNT][21];
    struct hlsl_name **names;
    uint32_t name_count, name_capacity;

    /* What the parser leaves for the later stages. The first buffer is $Globals, and the second $Params. */
    VECTOR(struct hlsl_variable *) uniforms;
    VECTOR(struct hlsl_buffer *) buffers;
    struct hlsl_block static_initializers;
    struct hlsl_effect effect;
    /* Stands for the hull shader's [partitioning] in the intrinsics that need it; NULL if none is called. */
    struct hlsl_variable *partitioning;
    uint32_t scan_count;

    /* The parser's own state. */
    struct hlsl_symbol *symbols;
    uint32_t scope_depth;
    uint32_t default_majority;
    /* The namespace or structure that the parser is in, or NULL. */
    const struct hlsl_name *namespace;
    /* The structure that declared the method being parsed, which is a base of "namespace" if it is inherited. */
    const struct hlsl_name *method_owner;
    /* The text that the scanner has, and where that lies in the whole. */
    const char *scanned_text;
    hlsl_location scanned_start;
    uint32_t method_depth;
    struct hlsl_buffer *buffer;
    struct hlsl_fields *structure;
    /* The one whose initializer is being parsed, or NULL. */
    struct hlsl_declaration *declaration;
    bool is_in_for_start;
    /* The classes that have interfaces, the methods of the interfaces, and their calls. */
    VECTOR(const struct hlsl_type *) classes;
    VECTOR(struct hlsl_function *) interface_methods, dispatchers;
    VECTOR(struct hlsl_own_call) own_calls;
    struct hlsl_function *function;
    /* The head just parsed, if it repeats that of "function". */
    const struct hlsl_function *redeclaration;
    VECTOR(struct hlsl_node *) breakables;
};

static inline bool hlsl_is_d3dbc(const struct hlsl_compiler *c)
{
    return c->profile->format == HLSL_FORMAT_D3DBC;
}

static inline bool hlsl_can(const struct hlsl_compiler *c, enum hlsl_ability ability)
{
    return c->profile->abilities & ability;
}

static inline bool hlsl_has_no_loops(const struct hlsl_compiler *c)
{
    return hlsl_is_d3dbc(c) && !hlsl_can(c, HLSL_CAN_BRANCH);
}

#define HLSL_NEW(c, type, count) ARENA_NEW((c)->arena, type, count)
#define HLSL_PUSH(c, vector) (*VECTOR_PUSH((c)->arena, vector))

static inline bool hlsl_is_effect(const struct hlsl_compiler *c)
{
    return c->profile->format == HLSL_FORMAT_EFFECT;
}

/* These report at the current location and carry on. */
void hlsl_error(struct hlsl_compiler *c, enum hlsl_message number, const char *format, ...) PRINTF_LIKE(3, 4)
        __attribute__((cold));
/* The file and line of the current location. It reads the text from the last place that it gave, or from the start. */
struct source_location hlsl_locate(struct hlsl_compiler *c);
void hlsl_warning(struct hlsl_compiler *c, enum hlsl_message number, const char *format, ...) PRINTF_LIKE(3, 4);
/* Unwinds if there have been errors. */
void hlsl_stop_on_error(struct hlsl_compiler *c);
/* Unwinds if the compilation has taken too much work or memory. */
void hlsl_check_limits(struct hlsl_compiler *c) __attribute__((cold));

/* A short source can ask for any amount of code or data, so whatever it can multiply is charged to one budget. */
static inline void hlsl_spend(struct hlsl_compiler *c, uint32_t work)
{
    if (!budget_spend(&c->budget, work))
        hlsl_check_limits(c);
}

struct hlsl_name *hlsl_intern(struct hlsl_compiler *c, const char *text, size_t length);
/* Splits off the trailing number. */
struct hlsl_semantic hlsl_parse_semantic(struct hlsl_compiler *c, const char *text, size_t length);
void hlsl_parse(struct hlsl_compiler *c);

#endif
