/* The compiler's one IR: a tree of blocks, each a list of nodes.
 *
 * A node yields up to four untyped 32-bit lanes and is never assigned again; a double takes two lanes. Matrices,
 * structures and arrays exist only in variables, which LOAD and STORE address by word. Constants belong to no block. */
#ifndef VKD3D_HLSL_IR_H
#define VKD3D_HLSL_IR_H

#include "hlsl/types.h"
#include "vkd3d-common/vector.h"

enum hlsl_op
{
#define OP(identifier, opcode, operands, traits) HLSL_OP_##identifier,
#include "hlsl/ops.def"
#undef OP
    HLSL_OP_COUNT,
};

enum hlsl_trait
{
    /* hlsl_fold() can compute it. */
    HLSL_TRAIT_PURE = 1 << 0,
    HLSL_TRAIT_EFFECT = 1 << 1,
    /* Its sources may have a modifier. */
    HLSL_TRAIT_FLOATS = 1 << 2,
    /* Its result may be saturated. */
    HLSL_TRAIT_CLAMPS = 1 << 3,
    HLSL_TRAIT_DOUBLES = 1 << 4,
    /* Its result is a double. */
    HLSL_TRAIT_WIDE = 1 << 5,
    /* It came with Direct3D 11.1. */
    HLSL_TRAIT_EXTENSION = 1 << 6,
    HLSL_TRAIT_PIXEL = 1 << 7,
    HLSL_TRAIT_MODEL_4_1 = 1 << 8,
    HLSL_TRAIT_MODEL_5 = 1 << 9,
    HLSL_TRAIT_TILED = 1 << 10,
    HLSL_TRAIT_DERIVATIVES = 1 << 11,
};

#define HLSL_MAX_SOURCES 7

struct hlsl_op_info
{
    char operands[HLSL_MAX_SOURCES + 3];
    uint16_t opcode, traits;
};

extern const struct hlsl_op_info hlsl_ops[HLSL_OP_COUNT];

/* Some lanes of a node. The lanes past the width repeat the last one, so a scalar is its own broadcast. */
struct hlsl_value
{
    struct hlsl_node *node;
    uint8_t lanes[4];
    uint8_t width;
    /* enum tpf_modifier; 0 until hlsl_lower(). */
    uint8_t modifier;
};

struct hlsl_block
{
    struct hlsl_node *first, *last;
    /* Whether running it may change a variable or memory. Kept only while parsing. */
    bool has_effects;
};

/* One subscript whose value is not known yet. The value is among the sources of the node. */
struct hlsl_subscript
{
    /* The array's element type, or NULL to pick a row or a component. */
    const struct hlsl_type *element;
    /* In words. */
    uint32_t stride;
    /* 0 if unbounded. */
    uint32_t count;
};

struct hlsl_address
{
    struct hlsl_variable *variable;
    const struct hlsl_subscript *subscripts;
    /* The word that is reached when every subscript is 0. */
    uint32_t word;
    uint32_t subscript_count;
};

enum hlsl_node_flag
{
    /* LOAD: the words are bools, which the application may have set to anything. */
    HLSL_NODE_BOOL = 1 << 0,
    /* LOAD and STORE. */
    HLSL_NODE_OBJECT = 1 << 1,
    HLSL_NODE_PRECISE = 1 << 2,
    HLSL_NODE_SATURATED = 1 << 3,
    HLSL_NODE_NON_UNIFORM = 1 << 4,
    /* IF: both arms are to be run, where that is possible. */
    HLSL_NODE_FLATTEN = 1 << 5,
    /* Its lanes must be an aligned pair. */
    HLSL_NODE_PAIRED = 1 << 6,
    /* LOAD: its users read the variable itself. Others: it writes straight to where its target would store it. */
    HLSL_NODE_IN_PLACE = 1 << 7,
    HLSL_NODE_LIVE = 1 << 8,
    /* These are errors only if the node turns out to be live. */
    HLSL_NODE_OUT_OF_BOUNDS = 1 << 9,
    HLSL_NODE_DIVIDES_BY_ZERO = 1 << 10,
    /* LOOP. */
    HLSL_NODE_UNROLL = 1 << 11,
    /* LOOP and IF: it is not to be unrolled or flattened. */
    HLSL_NODE_KEEP = 1 << 12,
    /* After hlsl_lower(), the subscripts of an address are a register offset, then an outer index, if flagged. */
    HLSL_NODE_HAS_OFFSET = 1 << 13,
    HLSL_NODE_HAS_OUTER = 1 << 14,
    /* A pass has replaced it by "value". */
    HLSL_NODE_REPLACED = 1 << 15,
    /* LOOP: a trial has shown that unrolling it makes more code. */
    HLSL_NODE_NOT_TINY = 1 << 16,
    /* COPY: its source does not change while the copy is in use. */
    HLSL_NODE_STEADY = 1 << 17,
};

enum hlsl_refusal
{
    HLSL_REFUSES_UNKNOWN_CLASS,
    HLSL_REFUSES_CHANGED_OBJECT,
};

/* A stretch of the program during which some lanes of a temporary register are taken. */
struct hlsl_interval
{
    uint32_t first, last;
    uint16_t index;
    uint8_t components[4];
    bool is_assigned;
};

/* As parsed, a LOOP has these three blocks. hlsl_specialise() leaves one. */
enum hlsl_loop_block
{
    HLSL_LOOP_HEAD,
    HLSL_LOOP_BODY,
    HLSL_LOOP_STEP,
};

struct hlsl_node
{
    struct hlsl_node *previous, *next;
    uint8_t op, width, source_count;
    /* The lanes that are used; for a STORE, those that it writes. */
    uint8_t mask;
    uint8_t loop_depth, use_count;
    uint32_t flags;
    hlsl_location location;
    /* Opcode controls, a gather's channel, a shape, an unroll count, or the index of a switch's default block. For a
     * STORE, the lanes that have been found live. */
    uint32_t immediate;

    union
    {
        uint32_t constant[4];
        /* LOAD, HANDLE, COPY: the sources are the subscripts. STORE: the value, then the subscripts. */
        struct hlsl_address address;
        struct
        {
            struct hlsl_block *blocks;
            /* SWITCH: one for each block. An empty block falls through. */
            const uint32_t *labels;
            uint32_t block_count;
            union
            {
                /* How many jumps lead here. */
                uint32_t jump_count;
                /* hlsl_remove_dead_code(): how many constructs are around it. */
                uint32_t level;
            };
            /* Set on the way out by a jump that has to cross other constructs. */
            struct hlsl_variable *exit_flag;
        } flow;
        /* BREAK leaves the target, and CONTINUE repeats it. An operation may note a STORE or COMPOSE that uses it. */
        struct hlsl_node *target;
        struct hlsl_function *callee;
    };

    union
    {
        /* What the pass in progress has turned this node into. */
        struct hlsl_value value;
        struct hlsl_interval interval;
        /* LOOP: the words of variables that are live at its top. */
        uint64_t *live_at_top;
        /* hlsl_merge_expressions(): the number of its block, and the state of memory that it read. */
        struct
        {
            uint32_t block, memory;
        } seen;
    };
    struct hlsl_value sources[];
};

enum hlsl_storage
{
    HLSL_STORAGE_LOCAL,
    HLSL_STORAGE_OUTPUT,
    HLSL_STORAGE_SHARED,
    /* The rest never change. */
    HLSL_STORAGE_UNIFORM,
    HLSL_STORAGE_INPUT,
    HLSL_STORAGE_CONSTANT,
};

/* register() or packoffset(). */
struct hlsl_reservation
{
    struct hlsl_reservation *next;
    const char *profile;
    /* In lower case; 'p' for packoffset, whose index counts words. */
    char letter;
    bool is_malformed;
    uint32_t index, space;
    /* The number in brackets, which is already part of the index. */
    uint32_t bracketed;
};

struct hlsl_variable
{
    const char *name;
    const struct hlsl_type *type;
    struct hlsl_semantic semantic;
    struct hlsl_reservation *reservations;
    hlsl_location location;
    uint32_t modifiers;
    uint8_t storage;
    /* Whether the source assigns to it, other than to initialise it. */
    bool is_written;
    bool is_used;
    /* CONSTANT: its words. */
    const uint32_t *words;
    /* A uniform's or a parameter's default, by component. */
    const struct hlsl_value *default_values;
    /* Of a uniform in an effect; may be NULL. */
    const struct hlsl_annotations *annotations;

    /* UNIFORM: the buffer and packed offset of its numbers, and the registers of its objects. */
    struct hlsl_buffer *buffer;
    uint32_t offset;
    struct hlsl_binding *bindings;
    struct hlsl_d3dbc_uniform *d3dbc_entries;
    /* INPUT and OUTPUT. */
    struct hlsl_varying *varying;

    /* LOCAL: each time that a declaration is specialised it gets a new instance, and only those are kept. */
    struct hlsl_instance *instance;
    uint8_t loop_depth;
    bool is_indexed;
    /* Some loop puts another object in it. Until that is seen, a loop is taken to leave its objects alone. */
    bool has_varying_objects;
    /* One more than the bit of its first word in hlsl_remove_dead_code()'s sets, or 0 if it has none. */
    uint32_t first_bit;
    /* By word: whether it is loaded, and its register. */
    uint8_t *live_words;
    struct hlsl_home *homes;
    struct hlsl_interval *array_life;
    /* Its x#, g# or stream number, or its first row among the immediate constants. */
    uint32_t index;
};

struct hlsl_attribute
{
    struct hlsl_attribute *next;
    const char *name;
    hlsl_location location;
    struct hlsl_expression **arguments;
    uint32_t argument_count;
};

struct hlsl_function
{
    struct hlsl_function *next_overload;
    const char *name;
    hlsl_location location;
    VECTOR(struct hlsl_variable *) parameters;
    struct hlsl_variable *result;
    const struct hlsl_attribute *attributes;
    /* A SCOPE, which "return" leaves; NULL if it is only declared. */
    struct hlsl_node *body;
    /* For a method, the first parameter is its object. */
    bool is_method;
    /* A method of an interface. */
    bool is_dispatcher;
    /* The namespace to go back to at its end. */
    const struct hlsl_name *outer_namespace;
    /* Unlike its object's "is_written", this does not count calls of methods that were not yet defined. */
    bool changes_object;
    bool is_called, is_being_inlined;
    uint32_t last_scan;
};

void hlsl_append(struct hlsl_block *block, struct hlsl_node *node);
/* Leaves "tail" empty. */
void hlsl_concatenate(struct hlsl_block *block, struct hlsl_block *tail);
void hlsl_remove(struct hlsl_block *block, const struct hlsl_node *node);
/* Takes out everything that follows "after", or the whole block if that is NULL. */
struct hlsl_block hlsl_split(struct hlsl_block *block, struct hlsl_node *after);
/* Moves "inserted" to just before "node". */
void hlsl_splice(struct hlsl_block *block, struct hlsl_node *node, struct hlsl_block *inserted);

static inline bool hlsl_has_blocks(const struct hlsl_node *node)
{
    return node->op >= HLSL_OP_IF && node->op <= HLSL_OP_SCOPE;
}

static inline bool hlsl_is_jump(const struct hlsl_node *node)
{
    return node && (node->op == HLSL_OP_BREAK || node->op == HLSL_OP_CONTINUE);
}

static inline bool hlsl_is_constant(struct hlsl_value value)
{
    return value.node->op == HLSL_OP_CONSTANT;
}

static inline uint32_t hlsl_constant_lane(struct hlsl_value value, uint32_t lane)
{
    return value.node->constant[value.lanes[lane]];
}

/* Of a composition's lanes in "left", returns those that one move can write, and sets "value" to that move's source.
 * Constant lanes are gathered in "constants". */
static inline uint32_t hlsl_compose_part(
        const struct hlsl_node *node, uint32_t left, struct hlsl_node *constants, struct hlsl_value *value)
{
    const struct hlsl_value first = node->sources[__builtin_ctz(left)];
    uint32_t taken = 0;

    *value = (struct hlsl_value){.node = hlsl_is_constant(first) ? constants : first.node};
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        const struct hlsl_value source = node->sources[i];

        if (!(left >> i & 1) || (hlsl_is_constant(first) ? !hlsl_is_constant(source) : source.node != first.node))
            continue;
        taken |= 1u << i;
        value->lanes[i] = hlsl_is_constant(source) ? i : source.lanes[0];
        constants->constant[i] = hlsl_is_constant(source) ? hlsl_constant_lane(source, 0) : 0;
    }
    return taken;
}

static inline bool hlsl_same_value(struct hlsl_value a, struct hlsl_value b)
{
    if (a.modifier != b.modifier)
        return false;
    if (a.node->op != HLSL_OP_CONSTANT || b.node->op != HLSL_OP_CONSTANT)
        return a.node == b.node && !memcmp(a.lanes, b.lanes, sizeof(a.lanes));
    for (uint32_t i = 0; i < 4; ++i)
    {
        if (hlsl_constant_lane(a, i) != hlsl_constant_lane(b, i))
            return false;
    }
    return true;
}

/* Whether a texel offset fits in an instruction. */
static inline bool hlsl_is_immediate_offset(struct hlsl_value offset)
{
    return hlsl_is_constant(offset) && hlsl_constant_lane(offset, 0) + 8 < 16 && hlsl_constant_lane(offset, 1) + 8 < 16
            && hlsl_constant_lane(offset, 2) + 8 < 16;
}

/* "width" lanes from "first" on. */
static inline struct hlsl_value hlsl_lanes(struct hlsl_value value, uint32_t first, uint32_t width)
{
    struct hlsl_value part = {.node = value.node, .width = width};

    for (uint32_t i = 0; i < 4; ++i)
        part.lanes[i] = value.lanes[first + min_u32(i, width - 1)];
    return part;
}

static inline struct hlsl_value hlsl_lane(struct hlsl_value value, uint32_t lane)
{
    return hlsl_lanes(value, lane, 1);
}

static inline struct hlsl_value hlsl_value_of(struct hlsl_node *node)
{
    return hlsl_lanes((struct hlsl_value){.node = node, .lanes = {0, 1, 2, 3}}, 0, max_u32(node->width, 1));
}

/* The lanes of "inner" that "outer" picks. */
static inline struct hlsl_value hlsl_swizzle(struct hlsl_value inner, struct hlsl_value outer)
{
    for (uint32_t i = 0; i < 4; ++i)
        outer.lanes[i] = inner.lanes[outer.lanes[i]];
    outer.node = inner.node;
    return outer;
}

static inline void hlsl_follow_replacements(struct hlsl_node *node)
{
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        if (node->sources[i].node->flags & HLSL_NODE_REPLACED)
            node->sources[i] = hlsl_swizzle(node->sources[i].node->value, node->sources[i]);
    }
}

/* The letters of ops.def for an operation's sources alone. */
static inline const char *hlsl_source_letters(enum hlsl_op op)
{
    const char *letters = hlsl_ops[op].operands;

    while (*letters == '=' || *letters == '0')
        ++letters;
    return letters;
}

static inline bool hlsl_is_object_letter(char letter)
{
    return letter == 'r' || letter == 'u' || letter == 'm' || letter == 'g';
}

/* The builder. Nodes go to the end of the compiler's current block, with its current location. */

/* Makes a cleared node that is in no block. */
struct hlsl_node *hlsl_new_node(struct hlsl_compiler *c, enum hlsl_op op, uint32_t width, uint32_t source_count);
/* Likewise, with room for its blocks and for a condition. */
struct hlsl_node *hlsl_new_flow(struct hlsl_compiler *c, enum hlsl_op op, uint32_t block_count);
struct hlsl_node *hlsl_emit(
        struct hlsl_compiler *c, enum hlsl_op op, uint32_t width, const struct hlsl_value *sources, uint32_t count);
/* For an operation that reads lanes or doubles. Its width follows from the sources, and it is folded if it can be. */
struct hlsl_value hlsl_compute(
        struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources, uint32_t count);
struct hlsl_node *hlsl_emit_jump(struct hlsl_compiler *c, enum hlsl_op op, struct hlsl_node *target);
struct hlsl_node *hlsl_emit_load(struct hlsl_compiler *c, const struct hlsl_address *address,
        const struct hlsl_value *indices, uint32_t width, uint32_t flags);
struct hlsl_node *hlsl_emit_store(struct hlsl_compiler *c, const struct hlsl_address *address,
        const struct hlsl_value *indices, struct hlsl_value value, uint32_t mask);
struct hlsl_variable *hlsl_new_variable(struct hlsl_compiler *c, const char *name, const struct hlsl_type *type);

struct hlsl_value hlsl_constant(struct hlsl_compiler *c, const uint32_t *words, uint32_t width);
struct hlsl_value hlsl_uint(struct hlsl_compiler *c, uint32_t value);
struct hlsl_value hlsl_float(struct hlsl_compiler *c, float value);
struct hlsl_value hlsl_double(struct hlsl_compiler *c, double value);
/* Makes a vector of scalars, with no instruction if they are all constant or come from one node. */
struct hlsl_value hlsl_gather(struct hlsl_compiler *c, const struct hlsl_value *scalars, uint32_t count);
/* Follows a scalar through a COMPOSE to where it was made. */
struct hlsl_value hlsl_origin(struct hlsl_value scalar);

/* A row of floats times a matrix of scalars, which is given row by row. */
struct hlsl_value hlsl_transform(
        struct hlsl_compiler *c, struct hlsl_value row, const struct hlsl_value *matrix, uint32_t width);

/* DADD, DMUL or DDIV, with the same bits on every processor. */
double hlsl_double_arithmetic(enum hlsl_op op, double x, double y);
struct hlsl_value hlsl_fold_constants(
        struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources, uint32_t count, uint32_t width);
/* Returns false if there is no simpler way to the result. */
bool hlsl_fold(struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources, uint32_t count,
        uint32_t width, struct hlsl_value *result);

#define HLSL_VALUES(...) \
    (const struct hlsl_value[]){__VA_ARGS__}, \
            (uint32_t)(sizeof((const struct hlsl_value[]){__VA_ARGS__}) / sizeof(struct hlsl_value))

struct hlsl_value hlsl_op1(struct hlsl_compiler *c, enum hlsl_op op, struct hlsl_value x);
struct hlsl_value hlsl_op2(struct hlsl_compiler *c, enum hlsl_op op, struct hlsl_value x, struct hlsl_value y);
struct hlsl_value hlsl_op3(
        struct hlsl_compiler *c, enum hlsl_op op, struct hlsl_value x, struct hlsl_value y, struct hlsl_value z);

/* Shorthands for formulas, in functions whose compiler is named "c". */
#define OP1(op, x) hlsl_op1(c, HLSL_OP_##op, x)
#define OP2(op, x, y) hlsl_op2(c, HLSL_OP_##op, x, y)
#define OP3(op, x, y, z) hlsl_op3(c, HLSL_OP_##op, x, y, z)

#endif
