/* The numbers of compiled effects, and of the expressions in them and in texture shaders. Everything is 32-bit words.
 *
 * An effect is a header, a pool of unstructured data, and then records. Whatever a record calls an offset counts from
 * the start of the pool. fx_2_0 stands alone. fx_4_0 and fx_4_1 are a container's FX10 section; so is fx_5_0 at times.
 *
 * fx_2_0: the version, the pool's size, the pool, then
 *   counts of parameters, techniques, shaders (variables, and one a pass) and objects
 *   parameter:  type offset, value offset, flags, annotation count, annotations
 *   annotation: type offset, value offset
 *   technique:  name offset, annotation count, pass count, annotations, passes
 *   pass:       name offset, annotation count, state count, annotations, states
 *   state:      index in fx_2_states, element, type offset, value offset
 *   counts of objects with data and of assignments
 *   object:     id, data
 *   assignment: technique (~0 for a sampler), pass or parameter, element, state, enum fx_2_assignment, data
 * Data and names are a size in bytes, then the bytes padded to a word. A type is enum fx_2_type, enum fx_2_class, name
 * offset, semantic offset and element count; then a vector's columns and rows, another number's rows and columns, or a
 * structure's member count and members. An object's value is its id, and a sampler's a state count and states.
 *
 * fx_4_0 and later: the words of enum fx_4_header, the pool, buffers, objects, the pool effect's buffers and objects,
 * interfaces, then techniques, which fx_5_0 puts in groups. Each of these has an annotation count and annotations where
 * * stands, except in the pool effect's.
 *   buffer:     name offset, size, enum fx_4_buffer_flag, variable count, register or ~0, *, variables
 *   variable:   name, type and semantic offsets, place in the buffer, value offset or 0, flags, *
 *   object:     name, type and semantic offsets, register or ~0, each element's value (not in the pool effect's), *
 *   interface:  name, type and value offsets, flags, *
 *   annotation: name and type offsets, then a value offset, or a string offset for each element
 *   group:      name offset, technique count, *, techniques
 *   technique:  name offset, pass count, *, passes
 *   pass:       name offset, state count, *, states
 *   state:      index in fx_4_states, element, enum fx_4_assignment, value offset
 * Strings end in a null byte, and code is a size in bytes and then the bytes. A type is a name offset, enum fx_4_class,
 * an element count, and the size, stride and packed size; then enum fx_4_numeric_field, or enum fx_4_object, or a
 * member count and for each member its name offset, semantic offset, place and type offset. Values are packed, row by
 * row. */
#ifndef VKD3D_FX_FORMAT_H
#define VKD3D_FX_FORMAT_H

#include "dxbc/container.h"

#define FX_VERSION_2_0 0xfeff0901u
#define FX_VERSION_4_0 0xfeff1001u
#define FX_VERSION_4_1 0xfeff1011u
#define FX_VERSION_5_0 0xfeff2001u

#define DXBC_TAG_FX10 DXBC_TAG('F', 'X', '1', '0')

/* D3DXPARAMETER_CLASS */
enum fx_2_class
{
    FX_2_SCALAR,
    FX_2_VECTOR,
    FX_2_MATRIX_ROWS,
    FX_2_MATRIX_COLUMNS,
    FX_2_OBJECT,
    FX_2_STRUCTURE,
};

/* D3DXPARAMETER_TYPE */
enum fx_2_type
{
    FX_2_VOID,
    FX_2_BOOL,
    FX_2_INT,
    FX_2_FLOAT,
    FX_2_STRING,
    FX_2_TEXTURE,
    FX_2_TEXTURE_1D,
    FX_2_TEXTURE_2D,
    FX_2_TEXTURE_3D,
    FX_2_TEXTURE_CUBE,
    FX_2_SAMPLER,
    FX_2_SAMPLER_1D,
    FX_2_SAMPLER_2D,
    FX_2_SAMPLER_3D,
    FX_2_SAMPLER_CUBE,
    FX_2_PIXEL_SHADER,
    FX_2_VERTEX_SHADER,
    FX_2_TYPE_COUNT,
};

#define FX_2_PARAMETER_SHARED 0x1u

/* What the data of an assignment is. */
enum fx_2_assignment
{
    /* A shader or an expression. */
    FX_2_ASSIGN_CODE,
    /* A parameter's name. */
    FX_2_ASSIGN_PARAMETER,
    /* An array's name as data, then the expression that indexes it. */
    FX_2_ASSIGN_ELEMENT,
};

enum fx_4_header
{
    FX_4_VERSION,
    FX_4_BUFFER_COUNT,
    FX_4_VARIABLE_COUNT,
    FX_4_OBJECT_COUNT,
    FX_4_SHARED_BUFFER_COUNT,
    FX_4_SHARED_VARIABLE_COUNT,
    FX_4_SHARED_OBJECT_COUNT,
    FX_4_TECHNIQUE_COUNT,
    FX_4_POOL_SIZE,
    FX_4_STRING_COUNT,
    FX_4_RESOURCE_COUNT,
    FX_4_DEPTH_STENCIL_STATE_COUNT,
    FX_4_BLEND_STATE_COUNT,
    FX_4_RASTERISER_STATE_COUNT,
    FX_4_SAMPLER_COUNT,
    FX_4_RENDER_TARGET_VIEW_COUNT,
    FX_4_DEPTH_STENCIL_VIEW_COUNT,
    FX_4_SHADER_COUNT,
    FX_4_INLINE_SHADER_COUNT,
    FX_4_HEADER_WORDS,
    FX_5_GROUP_COUNT = FX_4_HEADER_WORDS,
    FX_5_UAV_COUNT,
    FX_5_INTERFACE_COUNT,
    FX_5_INTERFACE_ELEMENT_COUNT,
    FX_5_CLASS_INSTANCE_COUNT,
    FX_5_HEADER_WORDS,
};

enum fx_4_buffer_flag
{
    FX_4_TEXTURE_BUFFER = 0x1,
    FX_4_SINGLE = 0x2,
};

/* In a variable's flags: it has a "packoffset". */
#define FX_4_EXPLICIT_PLACE 0x4u

enum fx_4_class
{
    FX_4_NUMERIC = 1,
    FX_4_OBJECT,
    /* In fx_5_0 the members are followed by the base class's offset, an interface count, and the interfaces'. */
    FX_4_STRUCTURE,
    FX_4_INTERFACE,
};

/* Where each field starts. */
enum fx_4_numeric_field
{
    /* 1 for a scalar, 2 for a vector and 3 for a matrix. */
    FX_4_NUMERIC_LAYOUT = 0,
    FX_4_NUMERIC_SCALAR = 3, /* enum fx_scalar */
    FX_4_NUMERIC_ROWS = 8,
    FX_4_NUMERIC_COLUMNS = 11,
    FX_4_NUMERIC_COLUMN_MAJOR = 14,
};

#define FX_4_LAYOUT_MATRIX 3

/* With the numbers of fx_4_0. */
enum fx_scalar
{
    FX_NOT_A_NUMBER,
    FX_FLOAT,
    FX_INT,
    FX_UINT,
    FX_BOOL,
};

/* A state object's value is a state count and states. A string's or a shader's is an offset. With stream output, the
 * offset of its declaration follows. A shader of fx_5_0 has the words of enum fx_5_shader. The rest have no value. */
enum fx_4_object
{
    FX_4_STRING = 1,
    FX_4_BLEND_STATE,
    FX_4_DEPTH_STENCIL_STATE,
    FX_4_RASTERISER_STATE,
    FX_4_PIXEL_SHADER,
    FX_4_VERTEX_SHADER,
    FX_4_GEOMETRY_SHADER,
    FX_4_GEOMETRY_SHADER_WITH_STREAM_OUTPUT,
    FX_4_TEXTURE,
    FX_4_TEXTURE_1D,
    FX_4_TEXTURE_1D_ARRAY,
    FX_4_TEXTURE_2D,
    FX_4_TEXTURE_2D_ARRAY,
    FX_4_TEXTURE_2DMS,
    FX_4_TEXTURE_2DMS_ARRAY,
    FX_4_TEXTURE_3D,
    FX_4_TEXTURE_CUBE,
    FX_4_CONSTANT_BUFFER,
    FX_4_RENDER_TARGET_VIEW,
    FX_4_DEPTH_STENCIL_VIEW,
    FX_4_SAMPLER,
    FX_4_BUFFER,
    FX_4_TEXTURE_CUBE_ARRAY,
    FX_5_PIXEL_SHADER = 25,
    FX_5_VERTEX_SHADER,
    FX_5_GEOMETRY_SHADER,
    FX_5_COMPUTE_SHADER,
    FX_5_HULL_SHADER,
    FX_5_DOMAIN_SHADER,
    FX_5_RW_TEXTURE_1D,
    FX_5_RW_TEXTURE_1D_ARRAY,
    FX_5_RW_TEXTURE_2D,
    FX_5_RW_TEXTURE_2D_ARRAY,
    FX_5_RW_TEXTURE_3D,
    FX_5_RW_BUFFER,
    FX_5_BYTE_ADDRESS_BUFFER,
    FX_5_RW_BYTE_ADDRESS_BUFFER,
    FX_5_STRUCTURED_BUFFER,
    FX_5_RW_STRUCTURED_BUFFER,
    FX_5_RW_STRUCTURED_BUFFER_ALLOC,
    FX_5_RW_STRUCTURED_BUFFER_CONSUME,
    FX_5_APPEND_STRUCTURED_BUFFER,
    FX_5_CONSUME_STRUCTURED_BUFFER,
    FX_4_OBJECT_LIMIT,
};

#define FX_5_STREAM_COUNT 4

enum fx_5_shader
{
    FX_5_SHADER_CODE,
    FX_5_SHADER_FIRST_STREAM,
    FX_5_SHADER_STREAM_COUNT = FX_5_SHADER_FIRST_STREAM + FX_5_STREAM_COUNT,
    FX_5_SHADER_RASTERISED_STREAM,
    FX_5_SHADER_BINDING_COUNT,
    /* Each binding, like each element of an interface's value, is a class instance's name offset and index. */
    FX_5_SHADER_BINDINGS,
    FX_5_SHADER_WORDS,
};

/* What a state's value offset leads to. */
enum fx_4_assignment
{
    /* A count, then an enum fx_scalar and a value for each. */
    FX_4_ASSIGN_CONSTANT = 1,
    /* A name. */
    FX_4_ASSIGN_VARIABLE,
    /* These three have an array's name offset, then an index, a variable's name offset, or an expression's offset. */
    FX_4_ASSIGN_CONSTANT_INDEX,
    FX_4_ASSIGN_VARIABLE_INDEX,
    FX_4_ASSIGN_EXPRESSION_INDEX,
    FX_4_ASSIGN_EXPRESSION,
    /* The offsets of its code, and of its stream output's declaration or 0. */
    FX_4_ASSIGN_SHADER,
    FX_5_ASSIGN_SHADER,
};

/* Where a state may be set. */
enum fx_block
{
    FX_BLOCK_PASS,
    /* In fx_2_0 a pass may set these too, with the sampler's number as the element. */
    FX_BLOCK_SAMPLER,
    FX_BLOCK_RASTERISER,
    FX_BLOCK_DEPTH_STENCIL,
    FX_BLOCK_BLEND,
};

/* Lists of these end in a NULL name. */
struct fx_named_value
{
    const char *name;
    uint32_t value;
};

struct fx_state
{
    const char *name;
    uint8_t block;  /* enum fx_block */
    uint8_t scalar; /* enum fx_scalar */
    /* 0 for an object, or for any number of them. */
    uint8_t components;
    bool is_array;
    /* May be NULL. */
    const struct fx_named_value *values;
};

#define FX_2_STATE_COUNT 179
#define FX_4_STATE_COUNT 59
/* Those that fx_4_0 and fx_4_1 have. */
#define FX_4_0_STATE_COUNT 56

extern const struct fx_state fx_2_states[FX_2_STATE_COUNT], fx_4_states[FX_4_STATE_COUNT];

/* An expression has three parts: a constant table as d3dbc's, literals, and code. In fx_2_0 and texture shaders they
 * are the comments of a d3dbc token stream, and the literals are doubles. Later they are a container's sections, and
 * the literals words. Literals and code each start with a count. A shader of fx_2_0 may have such a stream, which
 * computes some of its constants, as a comment of its own. */
#define FX_EXPRESSION_VERSION_2 0x46580200u
#define FX_EXPRESSION_VERSION_4 0x46580400u
#define FX_REGISTER_SET_FLOAT 2
/* These follow the last instruction. */
#define FX_CODE_END_FIRST 0xf0f0f0f0u
#define FX_CODE_END_SECOND 0x0f0f0f0fu
#define FX_TAG_CONSTANTS DXBC_TAG('C', 'T', 'A', 'B')
#define FX_TAG_DOUBLES DXBC_TAG('C', 'L', 'I', 'T')
#define FX_TAG_WORDS DXBC_TAG('C', 'L', 'I', '4')
#define FX_TAG_CODE DXBC_TAG('F', 'X', 'L', 'C')
#define FX_TAG_PRESHADER DXBC_TAG('P', 'R', 'E', 'S')

/* An instruction is a token, a source count, the sources and the destination. An operand is a count of indices (0 or
 * 1), the index's table and place, then its own. A place counts components. */
#define FX_TOKEN_COMPONENTS 0xffffu
#define FX_TOKEN_OPCODE_SHIFT 20
#define FX_TOKEN_OPCODE_MASK 0x7ffu
/* The first source has one component, which is repeated. */
#define FX_TOKEN_SCALAR 0x80000000u

enum fx_table
{
    FX_TABLE_LITERAL = 1,
    FX_TABLE_CONSTANT,
    FX_TABLE_INPUT,
    FX_TABLE_RESULT,
    FX_TABLE_BOOL_RESULT,
    FX_TABLE_INTEGER_RESULT,
    FX_TABLE_TEMP,
    FX_TABLE_LIMIT,
};

/* OP(number, identifier, text, type of the sources, whether the result is one component) */
#define FX_OPCODES(OP) \
    OP(0x000, NOP, "nop", FX_FLOAT, false) \
    OP(0x100, MOV, "mov", FX_FLOAT, false) \
    OP(0x101, NEG, "neg", FX_FLOAT, false) \
    OP(0x103, RCP, "rcp", FX_FLOAT, false) \
    OP(0x104, FRC, "frc", FX_FLOAT, false) \
    OP(0x105, EXP, "exp", FX_FLOAT, false) \
    OP(0x106, LOG, "log", FX_FLOAT, false) \
    OP(0x107, RSQ, "rsq", FX_FLOAT, false) \
    OP(0x108, SIN, "sin", FX_FLOAT, false) \
    OP(0x109, COS, "cos", FX_FLOAT, false) \
    OP(0x10a, ASIN, "asin", FX_FLOAT, false) \
    OP(0x10b, ACOS, "acos", FX_FLOAT, false) \
    OP(0x10c, ATAN, "atan", FX_FLOAT, false) \
    OP(0x112, SQRT, "sqrt", FX_FLOAT, false) \
    OP(0x120, INEG, "ineg", FX_INT, false) \
    OP(0x121, NOT, "not", FX_UINT, false) \
    OP(0x130, ITOF, "itof", FX_INT, false) \
    OP(0x131, UTOF, "utof", FX_UINT, false) \
    OP(0x133, FTOU, "ftou", FX_FLOAT, false) \
    OP(0x137, FTOB, "ftob", FX_FLOAT, false) \
    OP(0x139, FLOOR, "floor", FX_FLOAT, false) \
    OP(0x13a, CEIL, "ceil", FX_FLOAT, false) \
    OP(0x200, MIN, "min", FX_FLOAT, false) \
    OP(0x201, MAX, "max", FX_FLOAT, false) \
    OP(0x202, LT, "lt", FX_FLOAT, false) \
    OP(0x203, GE, "ge", FX_FLOAT, false) \
    OP(0x204, ADD, "add", FX_FLOAT, false) \
    OP(0x205, MUL, "mul", FX_FLOAT, false) \
    OP(0x206, ATAN2, "atan2", FX_FLOAT, false) \
    OP(0x208, DIV, "div", FX_FLOAT, false) \
    OP(0x210, BILT, "bilt", FX_INT, false) \
    OP(0x211, BIGE, "bige", FX_INT, false) \
    OP(0x212, BIEQ, "bieq", FX_INT, false) \
    OP(0x213, BINE, "bine", FX_INT, false) \
    OP(0x214, BUGE, "buge", FX_UINT, false) \
    OP(0x215, BULT, "bult", FX_UINT, false) \
    OP(0x216, IADD, "iadd", FX_INT, false) \
    OP(0x219, IMUL, "imul", FX_INT, false) \
    OP(0x21a, UDIV, "udiv", FX_UINT, false) \
    OP(0x21b, UMOD, "umod", FX_UINT, false) \
    OP(0x21d, IMIN, "imin", FX_INT, false) \
    OP(0x21e, IMAX, "imax", FX_INT, false) \
    OP(0x21f, UMIN, "umin", FX_UINT, false) \
    OP(0x220, UMAX, "umax", FX_UINT, false) \
    OP(0x230, AND, "and", FX_UINT, false) \
    OP(0x231, OR, "or", FX_UINT, false) \
    OP(0x233, XOR, "xor", FX_UINT, false) \
    OP(0x234, ISHL, "ishl", FX_INT, false) \
    OP(0x235, ISHR, "ishr", FX_INT, false) \
    OP(0x236, USHR, "ushr", FX_UINT, false) \
    OP(0x300, CMP, "cmp", FX_FLOAT, false) \
    OP(0x301, MOVC, "movc", FX_FLOAT, false) \
    OP(0x500, DOT, "dot", FX_FLOAT, true) \
    OP(0x502, NOISE, "noise", FX_FLOAT, true) \
    OP(0x70e, DOTSWIZ, "d3ds_dotswiz", FX_FLOAT, true) \
    OP(0x711, NOISESWIZ, "d3ds_noiseswiz", FX_FLOAT, true)

enum fx_opcode
{
#define OP(number, identifier, text, scalar, is_reduction) FX_OP_##identifier = (number),
    FX_OPCODES(OP)
#undef OP
};

#endif
