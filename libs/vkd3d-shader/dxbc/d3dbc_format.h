/* The numbers of d3dbc, the bytecode of shader models 1 to 3. Microsoft gives them in d3d9types.h.
 *
 * A program is a version token, instructions and comments, then the end token; it has no container and no length.
 * An instruction is an opcode token, a destination, a predicate, then sources. "dcl" has its usage token before the
 * destination, and "def" its values after it. From model 2 on, a relative operand is followed by its address. */
#ifndef VKD3D_D3DBC_FORMAT_H
#define VKD3D_D3DBC_FORMAT_H

#include "vkd3d-common/common.h"

enum d3dbc_opcode
{
#define OP(number, identifier, text, destinations, sources, group, home) D3DBC_OP_##identifier = (number),
#include "dxbc/d3dbc_opcodes.def"
#undef OP
    D3DBC_OP_COUNT,
};

#define D3DBC_TOKEN_PHASE 0xfffdu
#define D3DBC_TOKEN_COMMENT 0xfffeu
#define D3DBC_TOKEN_END 0xffffu

#define D3DBC_MAX_SOURCES 4

enum d3dbc_group
{
    D3DBC_GROUP_NOTHING,
    D3DBC_GROUP_DECLARATION,
    D3DBC_GROUP_FLOW,
    D3DBC_GROUP_ARITHMETIC,
    D3DBC_GROUP_TEXTURE,
    /* Works on the texture stage that its destination, a t register, names. */
    D3DBC_GROUP_STAGE,
};

/* The shaders in which an opcode has a meaning. */
enum d3dbc_home
{
    D3DBC_HOME_ANY,
    D3DBC_HOME_VERTEX,
    D3DBC_HOME_PIXEL,
    D3DBC_HOME_PIXEL_1_X,
    /* Up to ps_1_3. */
    D3DBC_HOME_PIXEL_1_3,
};

struct d3dbc_opcode_info
{
    /* NULL for a reserved number. */
    const char *name;
    uint8_t destination_count, source_count;
    uint8_t group; /* enum d3dbc_group */
    uint8_t home;  /* enum d3dbc_home */
};

extern const struct d3dbc_opcode_info d3dbc_opcodes[D3DBC_OP_COUNT];

/* The high half of a version token. */
enum d3dbc_shader_type
{
    D3DBC_TYPE_EXPRESSION = 0x4658,
    D3DBC_TYPE_TEXTURE = 0x5458,
    D3DBC_TYPE_VERTEX = 0xfffe,
    D3DBC_TYPE_PIXEL = 0xffff,
};

/* The low half. The 2_a, 2_b and 2_x profiles are 2.1, and the software ones have the minor number 255. */
#define D3DBC_VERSION(major, minor) ((uint32_t)(major) << 8 | (minor))
#define D3DBC_MINOR_SOFTWARE 0xffu

uint32_t d3dbc_source_count(enum d3dbc_opcode opcode, uint32_t version);

/* A run of bits in a token. */
#define D3DBC_FIELD(shift, width) ((shift) | (width) << 5)

enum d3dbc_field
{
    D3DBC_VERSION_NUMBER = D3DBC_FIELD(0, 16),
    D3DBC_VERSION_TYPE = D3DBC_FIELD(16, 16),

    D3DBC_OPCODE = D3DBC_FIELD(0, 16),
    /* enum d3dbc_comparison, or enum d3dbc_sampling. */
    D3DBC_OPCODE_CONTROL = D3DBC_FIELD(16, 8),
    /* The tokens that follow. It is 0 in model 1. */
    D3DBC_OPCODE_LENGTH = D3DBC_FIELD(24, 4),
    D3DBC_COMMENT_LENGTH = D3DBC_FIELD(16, 15),

    D3DBC_OPERAND_INDEX = D3DBC_FIELD(0, 11),
    D3DBC_OPERAND_TYPE_HIGH = D3DBC_FIELD(11, 2),
    D3DBC_OPERAND_TYPE_LOW = D3DBC_FIELD(28, 3),
    D3DBC_DESTINATION_MASK = D3DBC_FIELD(16, 4),
    D3DBC_DESTINATION_MODIFIERS = D3DBC_FIELD(20, 4), /* enum d3dbc_result_modifier */
    /* The result is multiplied by 2 to this signed power. */
    D3DBC_DESTINATION_SHIFT = D3DBC_FIELD(24, 4),
    D3DBC_SOURCE_SWIZZLE = D3DBC_FIELD(16, 8),
    D3DBC_SOURCE_MODIFIER = D3DBC_FIELD(24, 4), /* enum d3dbc_source_modifier */

    D3DBC_DCL_USAGE = D3DBC_FIELD(0, 5), /* enum d3dbc_usage */
    D3DBC_DCL_USAGE_INDEX = D3DBC_FIELD(16, 4),
    D3DBC_DCL_TEXTURE_TYPE = D3DBC_FIELD(27, 4), /* enum d3dbc_texture_type */
};

#define D3DBC_PREDICATED (1u << 28)
/* Runs together with the instruction before it, and so does not see its result. */
#define D3DBC_COISSUED (1u << 30)
#define D3DBC_OPERAND_RELATIVE (1u << 13)
/* Set in every operand and usage token. */
#define D3DBC_OPERAND_MARK (1u << 31)
#define D3DBC_NO_SWIZZLE 0xe4u

static inline uint32_t d3dbc_get(uint32_t token, enum d3dbc_field field)
{
    return token >> (field & 31) & ((1u << (field >> 5)) - 1);
}

static inline uint32_t d3dbc_put(enum d3dbc_field field, uint32_t value)
{
    return (value & ((1u << (field >> 5)) - 1)) << (field & 31);
}

enum d3dbc_register
{
    D3DBC_REGISTER_TEMP,
    D3DBC_REGISTER_INPUT,
    D3DBC_REGISTER_CONSTANT,
    /* In a pixel shader this number is D3DBC_REGISTER_TEXTURE. */
    D3DBC_REGISTER_ADDRESS,
    D3DBC_REGISTER_RASTERISER_OUTPUT, /* enum d3dbc_rasteriser_output */
    D3DBC_REGISTER_COLOUR_VARYING,
    /* Before model 3, a texture coordinate. */
    D3DBC_REGISTER_OUTPUT,
    D3DBC_REGISTER_INTEGER,
    D3DBC_REGISTER_TARGET,
    D3DBC_REGISTER_DEPTH,
    D3DBC_REGISTER_SAMPLER,
    /* Each of these three continues the constants with 2,048 more. */
    D3DBC_REGISTER_CONSTANT_2,
    D3DBC_REGISTER_CONSTANT_3,
    D3DBC_REGISTER_CONSTANT_4,
    D3DBC_REGISTER_BOOL,
    D3DBC_REGISTER_LOOP,
    D3DBC_REGISTER_HALF_TEMP,
    D3DBC_REGISTER_SYSTEM_VALUE, /* enum d3dbc_system_value */
    D3DBC_REGISTER_LABEL,
    D3DBC_REGISTER_PREDICATE,
    D3DBC_REGISTER_COUNT,
    D3DBC_REGISTER_TEXTURE = D3DBC_REGISTER_ADDRESS,
};

#define D3DBC_REGISTERS_PER_TYPE 2048u

static inline uint32_t d3dbc_register_token(enum d3dbc_register type, uint32_t index)
{
    return D3DBC_OPERAND_MARK | d3dbc_put(D3DBC_OPERAND_TYPE_LOW, type) | d3dbc_put(D3DBC_OPERAND_TYPE_HIGH, type >> 3)
            | d3dbc_put(D3DBC_OPERAND_INDEX, index);
}

enum d3dbc_rasteriser_output
{
    D3DBC_OUTPUT_POSITION,
    D3DBC_OUTPUT_FOG,
    D3DBC_OUTPUT_POINT_SIZE,
};

enum d3dbc_system_value
{
    D3DBC_INPUT_POSITION,
    D3DBC_INPUT_FACE,
};

enum d3dbc_result_modifier
{
    D3DBC_SATURATE = 0x1,
    D3DBC_PARTIAL_PRECISION = 0x2,
    D3DBC_CENTROID = 0x4,
};

enum d3dbc_source_modifier
{
    D3DBC_MODIFIER_NONE,
    D3DBC_MODIFIER_NEGATE,
    /* x - 0.5 */
    D3DBC_MODIFIER_BIAS,
    D3DBC_MODIFIER_BIAS_NEGATE,
    /* 2x - 1 */
    D3DBC_MODIFIER_SIGN,
    D3DBC_MODIFIER_SIGN_NEGATE,
    /* 1 - x */
    D3DBC_MODIFIER_COMPLEMENT,
    D3DBC_MODIFIER_TWICE,
    D3DBC_MODIFIER_TWICE_NEGATE,
    D3DBC_MODIFIER_DIVIDE_BY_Z,
    D3DBC_MODIFIER_DIVIDE_BY_W,
    D3DBC_MODIFIER_ABS,
    D3DBC_MODIFIER_ABS_NEGATE,
    D3DBC_MODIFIER_NOT,
    D3DBC_MODIFIER_COUNT,
};

enum d3dbc_comparison
{
    D3DBC_GREATER = 1,
    D3DBC_EQUAL,
    D3DBC_GREATER_EQUAL,
    D3DBC_LESS,
    D3DBC_NOT_EQUAL,
    D3DBC_LESS_EQUAL,
};

/* The forms of "texld". */
enum d3dbc_sampling
{
    D3DBC_SAMPLE_PLAIN,
    D3DBC_SAMPLE_PROJECTED,
    D3DBC_SAMPLE_BIASED,
};

enum d3dbc_texture_type
{
    D3DBC_TEXTURE_UNKNOWN,
    D3DBC_TEXTURE_1D,
    D3DBC_TEXTURE_2D,
    D3DBC_TEXTURE_CUBE,
    D3DBC_TEXTURE_VOLUME,
};

enum d3dbc_usage
{
    D3DBC_USAGE_POSITION,
    D3DBC_USAGE_BLEND_WEIGHT,
    D3DBC_USAGE_BLEND_INDICES,
    D3DBC_USAGE_NORMAL,
    D3DBC_USAGE_POINT_SIZE,
    D3DBC_USAGE_TEXCOORD,
    D3DBC_USAGE_TANGENT,
    D3DBC_USAGE_BINORMAL,
    D3DBC_USAGE_TESS_FACTOR,
    D3DBC_USAGE_TRANSFORMED_POSITION,
    D3DBC_USAGE_COLOUR,
    D3DBC_USAGE_FOG,
    D3DBC_USAGE_DEPTH,
    D3DBC_USAGE_SAMPLE,
    D3DBC_USAGE_COUNT,
    /* These two have semantics, but no number in the format. */
    D3DBC_USAGE_PIXEL_POSITION = D3DBC_USAGE_COUNT,
    D3DBC_USAGE_FACE,
    D3DBC_SEMANTIC_COUNT,
};

/* HLSL's name for each usage. */
extern const char d3dbc_semantics[D3DBC_SEMANTIC_COUNT][16];

#endif
