/* An LLVM 3.7 module as DXIL uses it: types, global values, constants and metadata. Function bodies are only
 * located here, and decoded when something calls them. */
#ifndef VKD3D_DXIL_MODULE_H
#define VKD3D_DXIL_MODULE_H

#include "dxil/bitstream.h"
#include "vsir/program.h"

/* The nesting of types and of constants. */
#define DXIL_MAX_DEPTH 24
/* The size of one variable, in 32-bit words. */
#define DXIL_MAX_SLOTS (1u << 20)

enum dxil_block_id
{
    DXIL_BLOCK_MODULE = 8,
    DXIL_BLOCK_ATTRIBUTES,
    DXIL_BLOCK_ATTRIBUTE_GROUPS,
    DXIL_BLOCK_CONSTANTS,
    DXIL_BLOCK_FUNCTION,
    DXIL_BLOCK_SYMBOLS = 14,
    DXIL_BLOCK_METADATA,
    DXIL_BLOCK_ATTACHMENTS,
    DXIL_BLOCK_TYPES,
};

enum dxil_type_kind
{
    DXIL_TYPE_OTHER,
    DXIL_TYPE_VOID,
    DXIL_TYPE_METADATA,
    DXIL_TYPE_SCALAR,
    DXIL_TYPE_POINTER,
    DXIL_TYPE_FUNCTION,
    DXIL_TYPE_ARRAY,
    DXIL_TYPE_VECTOR,
    DXIL_TYPE_STRUCT,
};

/* How vsir holds an LLVM scalar. An 8-bit integer lives in a u32 whose upper bits mean
 * nothing; "narrow_bits" is then the width that counts. */
struct dxil_scalar
{
    vsir_type type;
    uint8_t narrow_bits;
};

struct dxil_type
{
    uint8_t kind;
    uint8_t depth;
    /* For an array or vector, that of its innermost elements. VOID if it holds a structure. */
    struct dxil_scalar scalar;
    /* Elements, members or parameters. */
    uint32_t count;
    /* The element, the pointee (which is not checked yet), or the result. */
    uint32_t element;
    /* In memory each scalar takes one 32-bit slot, or two if it has 64 bits. Saturates above DXIL_MAX_SLOTS. */
    uint32_t slots;
    /* Member or parameter types. A structure's are followed by the members' first slots. */
    const uint32_t *members;
    /* For a function. The scalar is the result, or the result's first member. */
    bool has_result;
    struct dxil_scalar result;
};

enum dxil_value_kind
{
    DXIL_VALUE_NONE,
    /* "id" is the value. For a constant or undef it is 0 until first used. */
    DXIL_VALUE_SCALAR,
    /* "id" is a vsir vector whose components are the members. "index" is its block. */
    DXIL_VALUE_RESULT,
    /* The status of the access "id" in block "index". */
    DXIL_VALUE_STATUS,
    /* "count" values, from "index" in the reader's parts. */
    DXIL_VALUE_AGGREGATE,
    /* Slot "offset" + "id" (which may be 0) of vsir variable "index". */
    DXIL_VALUE_POINTER,
    /* Register "id" of resource "index". A pointer to a resource has the place in the range as its "id". */
    DXIL_VALUE_HANDLE,
    DXIL_VALUE_RESOURCE_POINTER,
    /* Heap entry "id", whose type is not known yet. "index" is 1 for the heap of samplers. */
    DXIL_VALUE_HEAP_HANDLE,
    /* These three are entry "index" of the module's list. The last two change kind when they are first used. */
    DXIL_VALUE_FUNCTION,
    DXIL_VALUE_GLOBAL,
    DXIL_VALUE_EXPRESSION,
};

enum dxil_value_flag
{
    DXIL_CONSTANT = 0x1,
    DXIL_UNDEF = 0x2,
    DXIL_NON_UNIFORM = 0x4,
    /* A result whose 128 bits are eight 16-bit or two 64-bit members. */
    DXIL_PACKED = 0x8,
    /* A pointer into a constant that has an initialiser. */
    DXIL_READ_ONLY = 0x10,
};

struct dxil_value
{
    uint8_t kind;
    uint8_t flags;
    struct dxil_scalar scalar;
    vsir_id id;
    union
    {
        uint64_t bits;
        struct
        {
            uint32_t index;
            union
            {
                uint32_t count, offset;
                /* For a handle whose resource is chosen at run time; "index" then only gives the type. Else 0. */
                vsir_id selector;
            };
        };
    };
};

_Static_assert(sizeof(struct dxil_value) == 16, "values stay small");

typedef VECTOR(struct dxil_value) dxil_values;

enum dxil_constant_code
{
    DXIL_CONSTANT_SET_TYPE = 1,
    DXIL_CONSTANT_NULL,
    DXIL_CONSTANT_UNDEF,
    DXIL_CONSTANT_INTEGER,
    DXIL_CONSTANT_FLOAT = 6,
    DXIL_CONSTANT_AGGREGATE,
    DXIL_CONSTANT_BINARY = 10,
    DXIL_CONSTANT_CAST,
    DXIL_CONSTANT_GEP,
    DXIL_CONSTANT_SELECT,
    DXIL_CONSTANT_COMPARE = 17,
    DXIL_CONSTANT_INBOUNDS_GEP = 20,
    DXIL_CONSTANT_DATA = 22,
};

/* A constant that is not a scalar, kept as its record since it may refer to later ones. */
struct dxil_expression
{
    uint32_t code, type, count;
    const uint64_t *operands;
};

struct dxil_global
{
    uint32_t type, address_space;
    bool is_constant;
    /* These three are an index plus one, or 0. */
    uint32_t initialiser, variable, resource;
};

enum dxil_function_kind
{
    DXIL_FUNCTION_DEFINED,
    DXIL_FUNCTION_OPERATION,
    /* Debug information and lifetime markers. */
    DXIL_FUNCTION_IGNORED,
    DXIL_FUNCTION_EXTERNAL,
};

struct dxil_function
{
    uint8_t kind;
    bool is_running;
    uint32_t type, attributes;
    /* Read only for libraries. */
    const char *name;
    /* NULL if it has no body. */
    const struct bitstream_block *bitcode;
    const struct dxil_body *body;
};

enum dxil_metadata_kind
{
    DXIL_METADATA_OTHER,
    DXIL_METADATA_STRING,
    DXIL_METADATA_VALUE,
    DXIL_METADATA_NODE,
};

struct dxil_metadata
{
    uint32_t kind;
    /* A node's length, or the value's number. */
    uint32_t count;
    union
    {
        const char *text;
        /* Each is an index plus one, or 0 for null. */
        const uint32_t *operands;
    };
};

enum dxil_attribute
{
    DXIL_ATTRIBUTE_PRESERVE_DENORMS = 0x1,
    DXIL_ATTRIBUTE_FLUSH_DENORMS = 0x2,
    DXIL_ATTRIBUTE_WAVES_INCLUDE_HELPERS = 0x4,
};

struct dxil_module
{
    struct shader_context *context;
    struct arena *arena;
    struct bitstream stream;
    uint32_t stage, minor_version;

    VECTOR(struct dxil_type) types;
    dxil_values values;
    VECTOR(struct dxil_expression) expressions;
    VECTOR(struct dxil_global) globals;
    VECTOR(struct dxil_function) functions;
    /* A library's llvm.global_ctors, as an index plus one. */
    uint32_t constructors;

    VECTOR(struct dxil_metadata) metadata;
    struct dxil_metadata entry_points, resources;
    /* Blocks that few shaders need. "stream" is NULL if there is none. */
    struct bitstream_block kind_names, attribute_lists, attribute_groups;
};

#define dxil_fail(module, ...) fail_invalid((module)->context, __VA_ARGS__)
#define dxil_refuse(module, ...) fail_unsupported((module)->context, DXIL_ERROR_UNSUPPORTED, __VA_ARGS__)

/* module.c */
void dxil_read_module(struct dxil_module *module, struct shader_context *context, const void *section, size_t size);
/* Reads a section's program header, and gives the module's block. */
struct bitstream_block dxil_open_bitcode(struct dxil_module *module, const uint8_t *bytes, size_t size);
_Noreturn void dxil_fail_short_record(const struct dxil_module *module, uint32_t code, uint32_t count);
/* Returns bits of enum dxil_attribute. */
uint32_t dxil_function_attributes(struct dxil_module *module, const struct dxil_function *function);
char *dxil_copy_text(struct dxil_module *module, const uint64_t *characters, uint32_t count);
bool dxil_text_is(const uint64_t *characters, uint32_t count, const char *text);

static inline void dxil_need_operands(
        const struct dxil_module *module, const struct bitstream_record *record, uint32_t count)
{
    if (UNLIKELY(record->count < count))
        dxil_fail_short_record(module, record->code, record->count);
}

/* types.c */
void dxil_read_types(struct dxil_module *module, struct bitstream_block *block);
bool dxil_has_16_bit_types(const struct dxil_module *module);
_Noreturn void dxil_fail_type(const struct dxil_module *module, uint64_t index);

static inline const struct dxil_type *dxil_type_at(const struct dxil_module *module, uint64_t index)
{
    if (UNLIKELY(index >= module->types.count))
        dxil_fail_type(module, index);
    return &module->types.items[index];
}

static inline bool dxil_type_is_aggregate(const struct dxil_type *type)
{
    return type->kind >= DXIL_TYPE_ARRAY;
}

/* The type of part "index" of an aggregate, and the slot where it starts. */
const struct dxil_type *dxil_part_type(
        const struct dxil_module *module, const struct dxil_type *type, uint32_t index, uint32_t *slot);
const struct dxil_type *dxil_pointee(const struct dxil_module *module, const struct dxil_type *pointer);

/* constants.c */
void dxil_read_constants(
        struct dxil_module *module, struct bitstream_block *block, struct arena *arena, dxil_values *values);
/* "bits" is cut to the width of the type. */
struct dxil_value dxil_scalar_constant(struct dxil_scalar scalar, uint64_t bits);

/* metadata.c. An absent operand is NULL, and an absent node has no operands. */
void dxil_read_metadata(struct dxil_module *module, struct bitstream_block *block);
const struct dxil_metadata *dxil_metadata_operand(
        const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index);
const struct dxil_metadata *dxil_metadata_node(
        const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index);
const char *dxil_metadata_text(const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index);
const struct dxil_value *dxil_metadata_value(
        const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index);
uint32_t dxil_metadata_u32(const struct dxil_module *module, const struct dxil_metadata *node, uint32_t index);
/* In a list of tags and values, the index of the tag's value, or 0. */
uint32_t dxil_metadata_find_tag(const struct dxil_module *module, const struct dxil_metadata *list, uint32_t tag);

#endif
