/* The numbers of the tokenized program format (TPF), which is the bytecode of shader models 4.0 to 5.1.
 * Microsoft specifies it in d3d12TokenizedProgramFormat.hpp.
 *
 * A program is a version token, its length in words, and instructions. An instruction is an opcode token, extended
 * opcode tokens, operands, then any plain words. An operand is a token, perhaps an extended token, then its indices
 * or its immediate values. */
#ifndef VKD3D_TPF_FORMAT_H
#define VKD3D_TPF_FORMAT_H

#include "vkd3d-common/common.h"

enum tpf_opcode
{
#define OP(number, identifier, text, destinations, sources, group) TPF_OP_##identifier = (number),
#include "dxbc/tpf_opcodes.def"
#undef OP
    TPF_OP_COUNT,
};

#define TPF_MAX_DESTINATIONS 2
#define TPF_MAX_SOURCES 6

enum tpf_group
{
    TPF_GROUP_NOTHING,
    TPF_GROUP_DECLARATION,
    /* Starts a subroutine or a hull shader's phase. */
    TPF_GROUP_MARKER,
    TPF_GROUP_FLOW,
    TPF_GROUP_ARITHMETIC,
    TPF_GROUP_DOUBLE,
    TPF_GROUP_TEXTURE,
    TPF_GROUP_MEMORY,
    /* Belongs to pixel or geometry shaders. */
    TPF_GROUP_STAGE,
};

struct tpf_opcode_info
{
    /* NULL for a reserved number. */
    const char *name;
    /* The letters of opcodes.def. */
    char destinations[TPF_MAX_DESTINATIONS + 1], sources[TPF_MAX_SOURCES + 1];
    uint8_t destination_count, source_count;
    uint8_t group; /* enum tpf_group */
};

extern const struct tpf_opcode_info tpf_opcodes[TPF_OP_COUNT];

/* A run of bits in a token. */
#define TPF_FIELD(shift, width) ((shift) | (width) << 5)

enum tpf_field
{
    TPF_VERSION_MINOR = TPF_FIELD(0, 4),
    TPF_VERSION_MAJOR = TPF_FIELD(4, 4),
    TPF_VERSION_STAGE = TPF_FIELD(16, 16), /* enum vsir_stage */

    /* In an opcode token. Which of the fields between the two apply depends on the opcode. */
    TPF_OPCODE = TPF_FIELD(0, 11),
    TPF_OPCODE_LENGTH = TPF_FIELD(24, 7),
    TPF_OPCODE_PRECISE_MASK = TPF_FIELD(19, 4),
    TPF_OPCODE_RESINFO_TYPE = TPF_FIELD(11, 2),
    TPF_OPCODE_DIMENSION = TPF_FIELD(11, 5),
    TPF_OPCODE_SAMPLE_COUNT = TPF_FIELD(16, 7),
    TPF_OPCODE_SAMPLER_MODE = TPF_FIELD(11, 4),
    TPF_OPCODE_INTERPOLATION = TPF_FIELD(11, 4), /* enum vsir_interpolation */
    TPF_OPCODE_PRIMITIVE = TPF_FIELD(11, 6),     /* enum vsir_primitive */
    TPF_OPCODE_TOPOLOGY = TPF_FIELD(11, 6),
    TPF_OPCODE_CONTROL_POINTS = TPF_FIELD(11, 6),
    TPF_OPCODE_DOMAIN = TPF_FIELD(11, 2),             /* enum vsir_domain */
    TPF_OPCODE_PARTITIONING = TPF_FIELD(11, 3),       /* enum vkd3d_shader_tessellator_partitioning */
    TPF_OPCODE_TESSELLATOR_OUTPUT = TPF_FIELD(11, 3), /* enum vkd3d_shader_tessellator_output_primitive */
    /* The next word is the length, counting these two. */
    TPF_OPCODE_CUSTOM_DATA_CLASS = TPF_FIELD(11, 21),

    /* In an extended opcode token or extended operand token. */
    TPF_EXTENSION_TYPE = TPF_FIELD(0, 6),
    /* Three signed nibbles: u, v, w. */
    TPF_EXTENSION_OFFSETS = TPF_FIELD(9, 12),
    TPF_EXTENSION_DIMENSION = TPF_FIELD(6, 5),
    TPF_EXTENSION_STRIDE = TPF_FIELD(11, 12),
    /* A nibble a component, as in the word after a typed resource's declaration. */
    TPF_EXTENSION_RETURN_TYPES = TPF_FIELD(6, 16),
    TPF_EXTENSION_MODIFIER = TPF_FIELD(6, 8),
    TPF_EXTENSION_MIN_PRECISION = TPF_FIELD(14, 3),
    TPF_EXTENSION_NON_UNIFORM = TPF_FIELD(17, 1),

    TPF_OPERAND_COMPONENTS = TPF_FIELD(0, 2),
    TPF_OPERAND_SELECTION = TPF_FIELD(2, 2),
    TPF_OPERAND_MASK = TPF_FIELD(4, 4),
    TPF_OPERAND_SWIZZLE = TPF_FIELD(4, 8),
    TPF_OPERAND_COMPONENT = TPF_FIELD(4, 2),
    TPF_OPERAND_REGISTER = TPF_FIELD(12, 8),
    TPF_OPERAND_INDEX_COUNT = TPF_FIELD(20, 2),
};

/* The field that holds the enum tpf_index_form of an operand's index. */
#define TPF_OPERAND_INDEX_FORM(index) ((enum tpf_field)TPF_FIELD(22 + 3 * (index), 3))

static inline uint32_t tpf_get(uint32_t token, enum tpf_field field)
{
    return token >> (field & 31) & ((1u << (field >> 5)) - 1);
}

static inline uint32_t tpf_put(enum tpf_field field, uint32_t value)
{
    return (value & ((1u << (field >> 5)) - 1)) << (field & 31);
}

/* In any opcode or operand token: an extended token follows. */
#define TPF_EXTENDED 0x80000000u
#define TPF_MAX_INSTRUCTION_LENGTH 127
#define TPF_SWIZZLE(x, y, z, w) ((x) | (y) << 2 | (z) << 4 | (w) << 6)
#define TPF_SWIZZLE_XYZW TPF_SWIZZLE(0, 1, 2, 3)

/* Single bits of an opcode token. */
enum tpf_opcode_flag
{
    TPF_SATURATE = 1 << 13,
    TPF_TEST_NONZERO = 1 << 18,
    TPF_SAMPLE_INFO_UINT = 1 << 11,
    /* For constant buffers and interfaces. */
    TPF_DYNAMICALLY_INDEXED = 1 << 11,

    TPF_SYNC_THREADS = 1 << 11,
    TPF_SYNC_GROUP_SHARED = 1 << 12,
    TPF_SYNC_UAV_GROUP = 1 << 13,
    TPF_SYNC_UAV_GLOBAL = 1 << 14,

    TPF_UAV_COHERENT = 1 << 16,
    TPF_UAV_RASTERISER_ORDERED = 1 << 17,
    TPF_UAV_ORDERED_COUNTER = 1 << 23,

    TPF_GLOBAL_REFACTORING_ALLOWED = 1 << 11,
    TPF_GLOBAL_DOUBLES = 1 << 12,
    TPF_GLOBAL_EARLY_DEPTH_STENCIL = 1 << 13,
    TPF_GLOBAL_RAW_AND_STRUCTURED_BUFFERS = 1 << 14,
    TPF_GLOBAL_SKIP_OPTIMISATION = 1 << 15,
    TPF_GLOBAL_MIN_PRECISION = 1 << 16,
    TPF_GLOBAL_DOUBLE_EXTENSIONS = 1 << 17,
    TPF_GLOBAL_SHADER_EXTENSIONS = 1 << 18,
    TPF_GLOBAL_ALL_RESOURCES_BOUND = 1 << 19,
};

enum tpf_extension_type
{
    TPF_EXTEND_NOTHING = 0,
    /* For opcodes. */
    TPF_EXTEND_OFFSETS = 1,
    TPF_EXTEND_DIMENSION = 2,
    TPF_EXTEND_RETURN_TYPES = 3,
    /* For operands. */
    TPF_EXTEND_MODIFIER = 1,
};

enum tpf_custom_data_class
{
    TPF_CUSTOM_COMMENT,
    TPF_CUSTOM_DEBUG_INFO,
    TPF_CUSTOM_OPAQUE,
    TPF_CUSTOM_IMMEDIATE_CONSTANTS,
    TPF_CUSTOM_MESSAGE,
    TPF_CUSTOM_CLIP_PLANES,
};

enum tpf_components
{
    TPF_COMPONENTS_0,
    TPF_COMPONENTS_1,
    TPF_COMPONENTS_4,
};

enum tpf_selection
{
    TPF_SELECT_MASK,
    TPF_SELECT_SWIZZLE,
    TPF_SELECT_COMPONENT,
};

/* The immediate part comes first, then the relative part as an operand of its own. */
enum tpf_index_form
{
    TPF_INDEX_IMMEDIATE,
    TPF_INDEX_IMMEDIATE64,
    TPF_INDEX_RELATIVE,
    TPF_INDEX_IMMEDIATE_PLUS_RELATIVE,
    TPF_INDEX_IMMEDIATE64_PLUS_RELATIVE,
};

/* Bits; the absolute value is taken first. */
enum tpf_modifier
{
    TPF_MODIFIER_NEGATE = 1,
    TPF_MODIFIER_ABS = 2,
};

enum tpf_min_precision
{
    TPF_PRECISION_DEFAULT = 0,
    TPF_PRECISION_FLOAT_16 = 1,
    TPF_PRECISION_FLOAT_2_8 = 2,
    TPF_PRECISION_SINT_16 = 4,
    TPF_PRECISION_UINT_16 = 5,
};

/* REGISTER(identifier, text), numbered from 0.
 * In shader model 5.1 a descriptor is declared as [range id][first][last] and used as [range id][register]. */
#define TPF_REGISTERS(REGISTER) \
    REGISTER(TEMP, "r") \
    REGISTER(INPUT, "v") \
    REGISTER(OUTPUT, "o") \
    REGISTER(INDEXABLE_TEMP, "x") \
    REGISTER(IMMEDIATE32, "l") \
    REGISTER(IMMEDIATE64, "d") \
    REGISTER(SAMPLER, "s") \
    REGISTER(RESOURCE, "t") \
    REGISTER(CONSTANT_BUFFER, "cb") \
    REGISTER(IMMEDIATE_CONSTANT_BUFFER, "icb") \
    REGISTER(LABEL, "l") \
    REGISTER(PRIMITIVE_ID, "vPrim") \
    REGISTER(DEPTH, "oDepth") \
    REGISTER(NULL, "null") \
    REGISTER(RASTERISER, "rasterizer") \
    REGISTER(OUTPUT_COVERAGE, "oMask") \
    REGISTER(STREAM, "m") \
    REGISTER(FUNCTION_BODY, "fb") \
    REGISTER(FUNCTION_TABLE, "ft") \
    REGISTER(INTERFACE, "fp") \
    REGISTER(FUNCTION_INPUT, "fi") \
    REGISTER(FUNCTION_OUTPUT, "fo") \
    REGISTER(CONTROL_POINT_ID, "vOutputControlPointID") \
    REGISTER(FORK_INSTANCE_ID, "vForkInstanceID") \
    REGISTER(JOIN_INSTANCE_ID, "vJoinInstanceID") \
    REGISTER(INPUT_CONTROL_POINT, "vicp") \
    REGISTER(OUTPUT_CONTROL_POINT, "vocp") \
    REGISTER(PATCH_CONSTANT, "vpc") \
    REGISTER(DOMAIN_POINT, "vDomain") \
    REGISTER(THIS, "this") \
    REGISTER(UAV, "u") \
    REGISTER(GROUP_SHARED, "g") \
    REGISTER(THREAD_ID, "vThreadID") \
    REGISTER(GROUP_ID, "vThreadGroupID") \
    REGISTER(GROUP_THREAD_ID, "vThreadIDInGroup") \
    REGISTER(INPUT_COVERAGE, "vCoverage") \
    REGISTER(GROUP_INDEX, "vThreadIDInGroupFlattened") \
    REGISTER(GS_INSTANCE_ID, "vGSInstanceID") \
    REGISTER(DEPTH_GREATER_EQUAL, "oDepthGE") \
    REGISTER(DEPTH_LESS_EQUAL, "oDepthLE") \
    REGISTER(CYCLE_COUNTER, "vCycleCounter") \
    REGISTER(STENCIL_REF, "oStencilRef") \
    REGISTER(INNER_COVERAGE, "vInnerCoverage")

enum tpf_register
{
#define REGISTER(identifier, text) TPF_REGISTER_##identifier,
    TPF_REGISTERS(REGISTER)
#undef REGISTER
    TPF_REGISTER_COUNT,
};

extern const char *const tpf_register_names[TPF_REGISTER_COUNT];

/* The word after the operand of a declaration that ends in _sgv or _siv. */
enum tpf_name
{
    TPF_NAME_UNDEFINED,
    TPF_NAME_POSITION,
    TPF_NAME_CLIP_DISTANCE,
    TPF_NAME_CULL_DISTANCE,
    TPF_NAME_RENDER_TARGET_ARRAY_INDEX,
    TPF_NAME_VIEWPORT_ARRAY_INDEX,
    TPF_NAME_VERTEX_ID,
    TPF_NAME_PRIMITIVE_ID,
    TPF_NAME_INSTANCE_ID,
    TPF_NAME_IS_FRONT_FACE,
    TPF_NAME_SAMPLE_INDEX,
    TPF_NAME_QUAD_U0_EDGE_FACTOR,
    TPF_NAME_QUAD_V0_EDGE_FACTOR,
    TPF_NAME_QUAD_U1_EDGE_FACTOR,
    TPF_NAME_QUAD_V1_EDGE_FACTOR,
    TPF_NAME_QUAD_U_INSIDE_FACTOR,
    TPF_NAME_QUAD_V_INSIDE_FACTOR,
    TPF_NAME_TRIANGLE_U_EDGE_FACTOR,
    TPF_NAME_TRIANGLE_V_EDGE_FACTOR,
    TPF_NAME_TRIANGLE_W_EDGE_FACTOR,
    TPF_NAME_TRIANGLE_INSIDE_FACTOR,
    TPF_NAME_LINE_DETAIL_FACTOR,
    TPF_NAME_LINE_DENSITY_FACTOR,
    TPF_NAME_COUNT,
};

enum tpf_dimension
{
    TPF_DIMENSION_UNKNOWN,
    TPF_DIMENSION_BUFFER,
    TPF_DIMENSION_1D,
    TPF_DIMENSION_2D,
    TPF_DIMENSION_2DMS,
    TPF_DIMENSION_3D,
    TPF_DIMENSION_CUBE,
    TPF_DIMENSION_1D_ARRAY,
    TPF_DIMENSION_2D_ARRAY,
    TPF_DIMENSION_2DMS_ARRAY,
    TPF_DIMENSION_CUBE_ARRAY,
    TPF_DIMENSION_RAW_BUFFER,
    TPF_DIMENSION_STRUCTURED_BUFFER,
    TPF_DIMENSION_COUNT,
};

enum tpf_return_type
{
    TPF_RETURN_UNORM = 1,
    TPF_RETURN_SNORM,
    TPF_RETURN_SINT,
    TPF_RETURN_UINT,
    TPF_RETURN_FLOAT,
    TPF_RETURN_MIXED,
    TPF_RETURN_DOUBLE,
    TPF_RETURN_CONTINUED,
    TPF_RETURN_UNUSED,
    TPF_RETURN_COUNT,
};

enum tpf_resinfo_type
{
    TPF_RESINFO_FLOAT,
    TPF_RESINFO_RECIPROCAL,
    TPF_RESINFO_UINT,
};

enum tpf_sampler_mode
{
    TPF_SAMPLER_DEFAULT,
    TPF_SAMPLER_COMPARISON,
    TPF_SAMPLER_MONO,
};

/* What a geometry shader may emit. */
enum tpf_topology
{
    TPF_TOPOLOGY_POINT_LIST = 1,
    TPF_TOPOLOGY_LINE_STRIP = 3,
    TPF_TOPOLOGY_TRIANGLE_STRIP = 5,
};

/* Direct3D's limits. Temps and indexable temps count together. */
#define TPF_MAX_TEMPS 4096
#define TPF_MAX_CONSTANT_BUFFER_ROWS 4096
#define TPF_MAX_GROUP_SHARED_BYTES 32768
#define TPF_MAX_STREAMS 4

#endif
