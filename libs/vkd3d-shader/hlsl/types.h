/* HLSL's types, and where their components lie.
 *
 * A value is measured in three ways:
 *   components  in source order, with matrices row by row, as an initializer lists them;
 *   words       of 32 bits, tightly packed in storage order, as in a structured buffer. An object takes one;
 *   packed      words under the rules of a constant buffer. An object takes none. */
#ifndef VKD3D_HLSL_TYPES_H
#define VKD3D_HLSL_TYPES_H

#include "vkd3d-common/common.h"

struct hlsl_compiler;

/* An offset in the preprocessed text. Lines and columns are counted only when there is something to report. */
typedef uint32_t hlsl_location;
#define HLSL_NOWHERE UINT32_MAX

enum hlsl_class
{
    HLSL_SCALAR,
    HLSL_VECTOR,
    HLSL_MATRIX,
    HLSL_OBJECT,
    HLSL_STRUCT,
    HLSL_ARRAY,
    HLSL_VOID,
    /* The type of a mistake that has been reported. It silences the messages that would follow. */
    HLSL_ERROR,
};

/* Of two operands, the later one here gives its type to the operation. */
enum hlsl_base
{
    HLSL_BOOL,
    HLSL_MIN12INT,
    HLSL_MIN16INT,
    HLSL_MIN16UINT,
    HLSL_INT,
    HLSL_UINT,
    HLSL_MIN10FLOAT,
    HLSL_MIN16FLOAT,
    HLSL_HALF,
    HLSL_FLOAT,
    HLSL_DOUBLE,
    HLSL_BASE_COUNT,
};

enum hlsl_object
{
    HLSL_SAMPLER,
    HLSL_SRV,
    HLSL_UAV,
    /* The kinds above are bound to registers. */
    HLSL_BOUND_KINDS,
    HLSL_STREAM = HLSL_BOUND_KINDS,
    HLSL_STRING,
    HLSL_INTERFACE,
    /* Shaders, views and pipeline states, which only effects use. */
    HLSL_STATE,
    HLSL_NULL,
};

enum hlsl_shape
{
    HLSL_SHAPE_NONE,
    HLSL_SHAPE_1D,
    HLSL_SHAPE_1D_ARRAY,
    HLSL_SHAPE_2D,
    HLSL_SHAPE_2D_ARRAY,
    HLSL_SHAPE_3D,
    HLSL_SHAPE_CUBE,
    HLSL_SHAPE_CUBE_ARRAY,
    HLSL_SHAPE_2DMS,
    HLSL_SHAPE_2DMS_ARRAY,
    HLSL_SHAPE_BUFFER,
    HLSL_SHAPE_RAW,
    HLSL_SHAPE_STRUCTURED,
    HLSL_SHAPE_APPEND,
    HLSL_SHAPE_CONSUME,
    HLSL_SHAPE_POINTS,
    HLSL_SHAPE_LINES,
    HLSL_SHAPE_TRIANGLES,
};

enum hlsl_modifier
{
    HLSL_CONST = 1 << 0,
    HLSL_ROW_MAJOR = 1 << 1,
    HLSL_COLUMN_MAJOR = 1 << 2,
    HLSL_UNORM = 1 << 3,
    HLSL_SNORM = 1 << 4,
    HLSL_PRECISE = 1 << 5,
    HLSL_STATIC = 1 << 6,
    HLSL_UNIFORM = 1 << 7,
    HLSL_EXTERN = 1 << 8,
    HLSL_SHARED = 1 << 9,
    HLSL_GROUPSHARED = 1 << 10,
    HLSL_VOLATILE = 1 << 11,
    HLSL_COHERENT = 1 << 12,
    HLSL_IN = 1 << 13,
    HLSL_OUT = 1 << 14,
    HLSL_INLINE = 1 << 15,
    HLSL_EXPORT = 1 << 16,
    HLSL_LINEAR = 1 << 17,
    HLSL_CENTROID = 1 << 18,
    HLSL_NOINTERPOLATION = 1 << 19,
    HLSL_NOPERSPECTIVE = 1 << 20,
    HLSL_SAMPLE = 1 << 21,
    HLSL_POINT = 1 << 22,
    HLSL_LINE = 1 << 23,
    HLSL_TRIANGLE = 1 << 24,
    HLSL_LINE_ADJACENT = 1 << 25,
    HLSL_TRIANGLE_ADJACENT = 1 << 26,

    HLSL_MAJORITY = HLSL_ROW_MAJOR | HLSL_COLUMN_MAJOR,
    /* These become part of the type. */
    HLSL_TYPE_MODIFIERS = HLSL_CONST | HLSL_MAJORITY | HLSL_UNORM | HLSL_SNORM | HLSL_PRECISE,
    HLSL_INTERPOLATION = HLSL_LINEAR | HLSL_CENTROID | HLSL_NOINTERPOLATION | HLSL_NOPERSPECTIVE | HLSL_SAMPLE,
    HLSL_PRIMITIVE = HLSL_POINT | HLSL_LINE | HLSL_TRIANGLE | HLSL_LINE_ADJACENT | HLSL_TRIANGLE_ADJACENT,
};

enum hlsl_variant
{
    HLSL_PLAIN,
    HLSL_COMPARISON,
    HLSL_RASTERISER_ORDERED,
    /* Arrays. */
    HLSL_INPUT_PATCH,
    HLSL_OUTPUT_PATCH,
    /* A structure in ConstantBuffer<> or TextureBuffer<>. */
    HLSL_CONSTANT_BUFFER,
    HLSL_TEXTURE_BUFFER,
};

struct hlsl_semantic
{
    /* Without the trailing number; NULL if there is no semantic. */
    const char *name;
    uint32_t index;
    /* With the number, as the source has it. */
    const char *spelling;
};

/* A position inside a value, or the size of one. */
struct hlsl_extent
{
    uint32_t components, words, packed;
    uint32_t objects[HLSL_BOUND_KINDS];
};

struct hlsl_field
{
    const struct hlsl_name *name;
    const struct hlsl_type *type;
    struct hlsl_semantic semantic;
    uint32_t modifiers;
    hlsl_location location;
    struct hlsl_extent start;
};

struct hlsl_type
{
    uint8_t class, base, object, shape, variant;
    /* A vector has one row. Both are 1 for an object. */
    uint8_t rows, columns;
    uint8_t depth;
    /* Of an HLSL_STATE: enum fx_4_object. */
    uint8_t effect_object;
    bool has_objects, has_doubles;
    uint32_t modifiers;
    /* Elements (0 if unbounded), fields, or samples. */
    uint32_t count;
    struct hlsl_extent size;
    /* NULL for a built-in numeric type, an array or an unnamed structure. */
    const char *name;
    /* Of an array, a resource or a stream. */
    const struct hlsl_type *element;
    const struct hlsl_field *fields;
    /* Of a structure or an interface: the name that qualifies its methods, and their source. */
    const struct hlsl_name *tag;
    struct hlsl_method *methods;
    /* Of a structure. The interfaces include those of the base. */
    const struct hlsl_type *base_type;
    const struct hlsl_interfaces *interfaces;
};

/* A scalar, vector, matrix or object inside a value. */
struct hlsl_leaf
{
    const struct hlsl_type *type;
    struct hlsl_extent start;
};

extern const struct hlsl_type hlsl_void_type, hlsl_error_type, hlsl_null_type, hlsl_string_type;
extern const char *const hlsl_base_names[HLSL_BASE_COUNT];

static inline bool hlsl_is_numeric(const struct hlsl_type *type)
{
    return type->class <= HLSL_MATRIX;
}

static inline bool hlsl_is_single(const struct hlsl_type *type)
{
    return hlsl_is_numeric(type) && type->size.components == 1;
}

static inline bool hlsl_is_object(const struct hlsl_type *type, enum hlsl_object object)
{
    return type->class == HLSL_OBJECT && type->object == object;
}

static inline bool hlsl_is_multisampled(const struct hlsl_type *type)
{
    return type->shape == HLSL_SHAPE_2DMS || type->shape == HLSL_SHAPE_2DMS_ARRAY;
}

static inline bool hlsl_is_floating(enum hlsl_base base)
{
    return base >= HLSL_MIN10FLOAT;
}

/* BOOL, INT, UINT, FLOAT or DOUBLE: the type in which a base type is computed. */
static inline enum hlsl_base hlsl_machine_base(enum hlsl_base base)
{
    if (base == HLSL_MIN12INT || base == HLSL_MIN16INT)
        return HLSL_INT;
    if (base == HLSL_MIN16UINT)
        return HLSL_UINT;
    return hlsl_is_floating(base) && base != HLSL_DOUBLE ? HLSL_FLOAT : base;
}

static inline uint32_t hlsl_align4(uint32_t words)
{
    return (words + 3) & ~3u;
}

static inline uint32_t hlsl_component_words(const struct hlsl_type *leaf)
{
    return leaf->has_doubles ? 2 : 1;
}

static inline bool hlsl_is_column_major(const struct hlsl_type *leaf)
{
    return leaf->class == HLSL_MATRIX && !(leaf->modifiers & HLSL_ROW_MAJOR);
}

/* The length of each of the vectors in which a leaf is stored. */
static inline uint32_t hlsl_vector_words(const struct hlsl_type *leaf)
{
    return (hlsl_is_column_major(leaf) ? leaf->rows : leaf->columns) * hlsl_component_words(leaf);
}

/* The most words of a leaf that one load or store moves: a stored vector, or one double. */
static inline uint32_t hlsl_run_words(const struct hlsl_type *leaf)
{
    return leaf->has_doubles ? 2 : hlsl_vector_words(leaf);
}

static inline const struct hlsl_type *hlsl_innermost_element(const struct hlsl_type *type)
{
    while (type->class == HLSL_ARRAY)
        type = type->element;
    return type;
}

/* Whether a subscript of it chooses among descriptors. */
static inline bool hlsl_is_descriptor_array(const struct hlsl_type *type)
{
    const struct hlsl_type *element = hlsl_innermost_element(type);

    return type->class == HLSL_ARRAY
            && (element->class == HLSL_OBJECT ? element->object < HLSL_BOUND_KINDS
                                              : element->variant >= HLSL_CONSTANT_BUFFER);
}

const struct hlsl_type *hlsl_numeric_type(
        struct hlsl_compiler *c, enum hlsl_class class, enum hlsl_base base, uint32_t rows, uint32_t columns);
const struct hlsl_type *hlsl_scalar_type(struct hlsl_compiler *c, enum hlsl_base base);
/* A scalar if the width is 1. */
const struct hlsl_type *hlsl_vector_type(struct hlsl_compiler *c, enum hlsl_base base, uint32_t width);
const struct hlsl_type *hlsl_with_base(struct hlsl_compiler *c, const struct hlsl_type *shape, enum hlsl_base base);
struct hlsl_type *hlsl_object_type(
        struct hlsl_compiler *c, const char *name, enum hlsl_object object, enum hlsl_shape shape);
const struct hlsl_type *hlsl_array_type(struct hlsl_compiler *c, const struct hlsl_type *element, uint32_t count);
/* Fills in where each field starts. */
const struct hlsl_type *hlsl_struct_type(
        struct hlsl_compiler *c, const char *name, struct hlsl_field *fields, uint32_t count);
struct hlsl_type *hlsl_copy_type(struct hlsl_compiler *c, const struct hlsl_type *type);
/* A majority applies only to a matrix that has none. */
const struct hlsl_type *hlsl_modified_type(struct hlsl_compiler *c, const struct hlsl_type *type, uint32_t modifiers);

/* Where a value goes in a constant buffer whose first free word is "offset". */
uint32_t hlsl_pack_after(const struct hlsl_type *type, uint32_t offset);
struct hlsl_leaf hlsl_leaf_at_component(const struct hlsl_type *type, uint32_t component);
struct hlsl_leaf hlsl_leaf_at_word(const struct hlsl_type *type, uint32_t word);
/* The first word of a component of a leaf. */
uint32_t hlsl_word_of_component(const struct hlsl_type *leaf, uint32_t component);
uint32_t hlsl_packed_position(const struct hlsl_type *type, uint32_t word);

bool hlsl_types_equal(const struct hlsl_type *a, const struct hlsl_type *b);
/* Equal, and with matrices of the same majority. */
bool hlsl_layouts_equal(const struct hlsl_type *a, const struct hlsl_type *b);
const char *hlsl_type_name(struct hlsl_compiler *c, const struct hlsl_type *type);

#endif
