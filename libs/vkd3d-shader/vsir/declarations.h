/* What a vsir program declares beside its code: its stage, signatures, resources and variables. */
#ifndef VKD3D_VSIR_DECLARATIONS_H
#define VKD3D_VSIR_DECLARATIONS_H

#include "vsir/types.h"
#include "vkd3d_shader.h"

/* Where an enum here has a counterpart in Direct3D's formats, it has the same numbers. vsir/spellings.c names them. */
enum vsir_stage
{
    VSIR_STAGE_PIXEL,
    VSIR_STAGE_VERTEX,
    VSIR_STAGE_GEOMETRY,
    VSIR_STAGE_HULL,
    VSIR_STAGE_DOMAIN,
    VSIR_STAGE_COMPUTE,
    VSIR_STAGE_LIBRARY,
    VSIR_STAGE_RAY_GENERATION,
    VSIR_STAGE_INTERSECTION,
    VSIR_STAGE_ANY_HIT,
    VSIR_STAGE_CLOSEST_HIT,
    VSIR_STAGE_MISS,
    VSIR_STAGE_CALLABLE,
    VSIR_STAGE_MESH,
    VSIR_STAGE_AMPLIFICATION,
    VSIR_STAGE_COUNT,
};

#define STAGE_BIT(stage) (1u << VSIR_STAGE_##stage)
#define GROUP_STAGES (STAGE_BIT(COMPUTE) | STAGE_BIT(MESH) | STAGE_BIT(AMPLIFICATION))
#define HIT_STAGES (STAGE_BIT(INTERSECTION) | STAGE_BIT(ANY_HIT) | STAGE_BIT(CLOSEST_HIT))
#define RAY_STAGES (HIT_STAGES | STAGE_BIT(MISS) | STAGE_BIT(RAY_GENERATION) | STAGE_BIT(CALLABLE))

/* SYSVAL(identifier, text, type that LOAD_SYSVAL gives). The first 33 are in the order of DXIL's semantic kinds.
 * Those of type VOID are reached only through a signature element. */
#define VSIR_SYSVALS(SYSVAL) \
    SYSVAL(NONE, "none", VSIR_VOID) \
    SYSVAL(VERTEX_ID, "vertex_id", VSIR_U32) \
    SYSVAL(INSTANCE_ID, "instance_id", VSIR_U32) \
    SYSVAL(POSITION, "position", VSIR_VOID) \
    SYSVAL(LAYER, "layer", VSIR_VOID) \
    SYSVAL(VIEWPORT, "viewport", VSIR_VOID) \
    SYSVAL(CLIP_DISTANCE, "clip_distance", VSIR_VOID) \
    SYSVAL(CULL_DISTANCE, "cull_distance", VSIR_VOID) \
    SYSVAL(CONTROL_POINT_ID, "control_point_id", VSIR_U32) \
    SYSVAL(DOMAIN_LOCATION, "domain_location", VSIR_VECTOR(VSIR_F32, 3)) \
    SYSVAL(PRIMITIVE_ID, "primitive_id", VSIR_U32) \
    SYSVAL(GS_INSTANCE_ID, "gs_instance_id", VSIR_U32) \
    SYSVAL(SAMPLE_INDEX, "sample_index", VSIR_U32) \
    SYSVAL(IS_FRONT_FACE, "is_front_face", VSIR_BOOL) \
    SYSVAL(COVERAGE, "coverage", VSIR_U32) \
    SYSVAL(INNER_COVERAGE, "inner_coverage", VSIR_BOOL) \
    SYSVAL(TARGET, "target", VSIR_VOID) \
    SYSVAL(DEPTH, "depth", VSIR_VOID) \
    SYSVAL(DEPTH_LESS_EQUAL, "depth_less_equal", VSIR_VOID) \
    SYSVAL(DEPTH_GREATER_EQUAL, "depth_greater_equal", VSIR_VOID) \
    SYSVAL(STENCIL_REF, "stencil_ref", VSIR_VOID) \
    SYSVAL(THREAD_ID, "thread_id", VSIR_VECTOR(VSIR_U32, 3)) \
    SYSVAL(GROUP_ID, "group_id", VSIR_VECTOR(VSIR_U32, 3)) \
    SYSVAL(GROUP_INDEX, "group_index", VSIR_U32) \
    SYSVAL(GROUP_THREAD_ID, "group_thread_id", VSIR_VECTOR(VSIR_U32, 3)) \
    SYSVAL(TESS_FACTOR, "tess_factor", VSIR_VOID) \
    SYSVAL(INSIDE_TESS_FACTOR, "inside_tess_factor", VSIR_VOID) \
    SYSVAL(VIEW_ID, "view_id", VSIR_U32) \
    SYSVAL(BARYCENTRICS, "barycentrics", VSIR_VOID) \
    SYSVAL(SHADING_RATE, "shading_rate", VSIR_VOID) \
    SYSVAL(CULL_PRIMITIVE, "cull_primitive", VSIR_VOID) \
    SYSVAL(START_VERTEX, "start_vertex", VSIR_U32) \
    SYSVAL(START_INSTANCE, "start_instance", VSIR_U32) \
    SYSVAL(SAMPLE_COUNT, "sample_count", VSIR_U32) \
    SYSVAL(LANE_INDEX, "lane_index", VSIR_U32) \
    SYSVAL(LANE_COUNT, "lane_count", VSIR_U32) \
    SYSVAL(LAUNCH_ID, "launch_id", VSIR_VECTOR(VSIR_U32, 3)) \
    SYSVAL(LAUNCH_SIZE, "launch_size", VSIR_VECTOR(VSIR_U32, 3)) \
    SYSVAL(HIT_INSTANCE_ID, "hit_instance_id", VSIR_U32) \
    SYSVAL(HIT_INSTANCE_INDEX, "hit_instance_index", VSIR_U32) \
    SYSVAL(HIT_GEOMETRY_INDEX, "hit_geometry_index", VSIR_U32) \
    SYSVAL(HIT_KIND, "hit_kind", VSIR_U32) \
    SYSVAL(RAY_FLAGS, "ray_flags", VSIR_U32) \
    SYSVAL(RAY_T_MIN, "ray_t_min", VSIR_F32) \
    SYSVAL(RAY_T_CURRENT, "ray_t_current", VSIR_F32) \
    SYSVAL(WORLD_RAY_ORIGIN, "world_ray_origin", VSIR_VECTOR(VSIR_F32, 3)) \
    SYSVAL(WORLD_RAY_DIRECTION, "world_ray_direction", VSIR_VECTOR(VSIR_F32, 3)) \
    SYSVAL(OBJECT_RAY_ORIGIN, "object_ray_origin", VSIR_VECTOR(VSIR_F32, 3)) \
    SYSVAL(OBJECT_RAY_DIRECTION, "object_ray_direction", VSIR_VECTOR(VSIR_F32, 3)) \
    SYSVAL(OBJECT_TO_WORLD, "object_to_world", VSIR_VECTOR(VSIR_F32, 3)) \
    SYSVAL(WORLD_TO_OBJECT, "world_to_object", VSIR_VECTOR(VSIR_F32, 3)) \
    /* Vulkan's own, which lowering brings in. */ \
    SYSVAL(VERTEX_INDEX, "vertex_index", VSIR_U32) \
    SYSVAL(INSTANCE_INDEX, "instance_index", VSIR_U32) \
    SYSVAL(POINT_COORDINATE, "point_coordinate", VSIR_VECTOR(VSIR_F32, 2)) \
    SYSVAL(POINT_SIZE, "point_size", VSIR_VOID) \
    SYSVAL(DRAW_INDEX, "draw_index", VSIR_U32) \
    SYSVAL(CLUSTER_ID, "cluster_id", VSIR_U32)

enum vsir_sysval
{
#define SYSVAL(identifier, text, type) VSIR_SYSVAL_##identifier,
    VSIR_SYSVALS(SYSVAL)
#undef SYSVAL
    VSIR_SYSVAL_COUNT,
};

_Static_assert(VSIR_SYSVAL_START_INSTANCE == 32, "DXIL's semantic kinds are taken as they are");
_Static_assert(VSIR_SYSVAL_COUNT <= 64, "a set of system values is one word");

#define VSIR_SYSVAL_BIT(sysval) (1ull << VSIR_SYSVAL_##sysval)

vsir_type vsir_sysval_type(enum vsir_sysval sysval);
const char *vsir_sysval_name(enum vsir_sysval sysval);
const char *vsir_stage_name(enum vsir_stage stage);

/* How memory outside the shader holds a component. */
enum vsir_data_type
{
    VSIR_DATA_FLOAT,
    VSIR_DATA_UINT,
    VSIR_DATA_INT,
    VSIR_DATA_UNORM,
    VSIR_DATA_SNORM,
    /* Only for typed UAVs with 64-bit atomics. */
    VSIR_DATA_UINT64,
    VSIR_DATA_INT64,
};

static inline vsir_type vsir_data_scalar(enum vsir_data_type data_type)
{
    if (data_type >= VSIR_DATA_UINT64)
        return VSIR_U64;
    return data_type == VSIR_DATA_UINT || data_type == VSIR_DATA_INT ? VSIR_U32 : VSIR_F32;
}

enum vsir_interpolation
{
    VSIR_INTERPOLATION_UNDEFINED,
    VSIR_INTERPOLATION_CONSTANT,
    VSIR_INTERPOLATION_LINEAR,
    VSIR_INTERPOLATION_CENTROID,
    VSIR_INTERPOLATION_NOPERSPECTIVE,
    VSIR_INTERPOLATION_NOPERSPECTIVE_CENTROID,
    VSIR_INTERPOLATION_SAMPLE,
    VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE,
    /* Not interpolated: a pixel shader reads it vertex by vertex. */
    VSIR_INTERPOLATION_PER_VERTEX,
};

enum vsir_signature_kind
{
    VSIR_SIGNATURE_INPUT,
    VSIR_SIGNATURE_OUTPUT,
    /* Patch constants, or a mesh shader's primitive attributes. */
    VSIR_SIGNATURE_PATCH,
    VSIR_SIGNATURE_COUNT,
};

#define VSIR_MAX_REGISTERS 32
/* The register of an element that has none, such as depth. */
#define VSIR_NO_REGISTER 0xff

#define VSIR_MAX_STREAMS 4

enum vsir_element_flag
{
    /* Set by vsir_find_usage(). */
    VSIR_ELEMENT_USED = 0x1,
    /* The rest are set by lowering. An element with none of the next three is a varying at its location. */
    VSIR_ELEMENT_BUILT_IN = 0x2,
    /* An output that only the shader itself reads. */
    VSIR_ELEMENT_PRIVATE = 0x4,
    /* Nothing refers to it any more. */
    VSIR_ELEMENT_DROPPED = 0x8,
    /* An array even if it has one row. */
    VSIR_ELEMENT_ARRAY = 0x10,
    VSIR_ELEMENT_PER_PRIMITIVE = 0x20,
    VSIR_ELEMENT_PER_PATCH = 0x40,
    /* The two sources of dual-source blending. */
    VSIR_ELEMENT_FIRST_SOURCE = 0x80,
    VSIR_ELEMENT_SECOND_SOURCE = 0x100,
    VSIR_ELEMENT_CAPTURED = 0x200,
    VSIR_ELEMENT_INVARIANT = 0x400,
};

/* Where stream output puts a value, in bytes. */
struct vsir_capture
{
    uint32_t buffer, offset, stride;
};

/* A rectangle of registers and components. Row r has semantic index semantic_index + r.
 * For tessellation factors that index is also the factor's place in Vulkan's array (an isoline's density is 0). */
struct vsir_element
{
    const char *semantic_name;
    uint32_t semantic_index;
    uint8_t sysval;        /* enum vsir_sysval */
    uint8_t data_type;     /* VSIR_DATA_FLOAT, _UINT or _INT */
    uint8_t interpolation; /* enum vsir_interpolation */
    uint8_t stream;
    uint8_t first_register, rows;
    uint8_t first_component, columns;
    uint16_t flags;

    /* Set by lowering. "vertices" is the length of the array over vertices or primitives, or 0. */
    uint32_t location, component, vertices;
    struct vsir_capture capture;
};

enum vsir_resource_kind
{
    VSIR_RESOURCE_TEXTURE_1D = 1,
    VSIR_RESOURCE_TEXTURE_2D,
    VSIR_RESOURCE_TEXTURE_2DMS,
    VSIR_RESOURCE_TEXTURE_3D,
    VSIR_RESOURCE_TEXTURE_CUBE,
    VSIR_RESOURCE_TEXTURE_1D_ARRAY,
    VSIR_RESOURCE_TEXTURE_2D_ARRAY,
    VSIR_RESOURCE_TEXTURE_2DMS_ARRAY,
    VSIR_RESOURCE_TEXTURE_CUBE_ARRAY,
    VSIR_RESOURCE_TYPED_BUFFER,
    VSIR_RESOURCE_RAW_BUFFER,
    VSIR_RESOURCE_STRUCTURED_BUFFER,
    VSIR_RESOURCE_CONSTANT_BUFFER,
    VSIR_RESOURCE_SAMPLER,
    VSIR_RESOURCE_ACCELERATION_STRUCTURE = 16,
    VSIR_RESOURCE_KIND_COUNT,
};

/* NULL for a number that is no kind. */
const char *vsir_resource_kind_name(enum vsir_resource_kind kind);

struct vsir_resource_shape
{
    /* Coordinates without the layer; 3 for a cube. 0 for what is not a texture or a typed buffer. */
    uint8_t dimensions;
    bool arrayed, multisampled, cube;
};

extern const struct vsir_resource_shape vsir_resource_shapes[VSIR_RESOURCE_KIND_COUNT];

enum vsir_resource_flag
{
    /* Set by the front end. */
    VSIR_RESOURCE_COHERENT = 0x1,
    VSIR_RESOURCE_RASTERISER_ORDERED = 0x2,
    VSIR_RESOURCE_COMPARISON = 0x4,
    /* One typed view of a descriptor heap; it has no space or register. */
    VSIR_RESOURCE_HEAP = 0x8,
    /* Another resource may be the same memory. Lowering sets it too. */
    VSIR_RESOURCE_ALIASED = 0x10,
    /* A CHOSEN_HANDLE may select it. */
    VSIR_RESOURCE_CHOSEN = 0x80,
    /* A map of sampler feedback, which is otherwise a 2D UAV of 64-bit integers. */
    VSIR_RESOURCE_FEEDBACK = 0x20,

    /* Set by the interface: the UAV that spells NVIDIA's intrinsics. */
    VSIR_RESOURCE_OF_NVAPI = 0x1000000,

    /* Set by vsir_find_usage(). An atomic counts as neither reading nor writing. */
    VSIR_RESOURCE_USED = 0x100,
    VSIR_RESOURCE_READ = 0x200,
    VSIR_RESOURCE_WRITTEN = 0x400,
    VSIR_RESOURCE_ATOMIC = 0x800,
    VSIR_RESOURCE_ATOMIC64 = 0x1000,
    VSIR_RESOURCE_COUNTER = 0x2000,
    VSIR_RESOURCE_SPARSE = 0x4000,
    VSIR_RESOURCE_MEASURED = 0x8000,

    /* Set by lowering. A storage image that states its format: one channel of its data type. */
    VSIR_RESOURCE_HAS_FORMAT = 0x10000,
    /* A uniform buffer that holds one element rather than an array. */
    VSIR_RESOURCE_LONE_ELEMENT = 0x20000,
};

#define VSIR_RESOURCE_USAGE 0xff00u

/* What the target has in a resource's place. */
enum vsir_descriptor
{
    VSIR_DESCRIPTOR_NONE,
    VSIR_DESCRIPTOR_SAMPLER,
    VSIR_DESCRIPTOR_SAMPLED_IMAGE,
    VSIR_DESCRIPTOR_STORAGE_IMAGE,
    VSIR_DESCRIPTOR_UNIFORM_TEXEL_BUFFER,
    VSIR_DESCRIPTOR_STORAGE_TEXEL_BUFFER,
    VSIR_DESCRIPTOR_UNIFORM_BUFFER,
    VSIR_DESCRIPTOR_STORAGE_BUFFER,
    VSIR_DESCRIPTOR_ACCELERATION_STRUCTURE,
    VSIR_DESCRIPTOR_COMBINED_IMAGE,
    /* OpenGL's. */
    VSIR_DESCRIPTOR_ATOMIC_COUNTER,
    /* The rest have no set or binding. These two are members of one block. */
    VSIR_DESCRIPTOR_PUSH_CONSTANTS,
    VSIR_DESCRIPTOR_SHADER_RECORD,
    /* The handle's operand is a u32x2 address. */
    VSIR_DESCRIPTOR_ADDRESS,
    VSIR_DESCRIPTOR_COUNT,
};

enum vsir_resource_role
{
    VSIR_ROLE_DECLARED,
    /* Lowering adds these: a UAV's counter, and a block that the caller has for the shader's use. */
    VSIR_ROLE_COUNTER,
    VSIR_ROLE_SUPPORT,
};

#define VSIR_UNBOUNDED UINT32_MAX

struct vsir_resource
{
    uint8_t descriptor_type; /* enum vkd3d_shader_descriptor_type */
    uint8_t kind;            /* enum vsir_resource_kind */
    uint8_t data_type;       /* enum vsir_data_type; UINT for raw and structured buffers */
    uint8_t role;            /* enum vsir_resource_role */
    uint32_t flags;
    uint32_t space, first_register, count;
    /* In bytes: a structured buffer's stride, or a constant buffer's size. */
    uint32_t size;

    /* Set by the interface: which of the layout's bindings it has, or 0 if it needs none. */
    uint32_t record;

    /* Set by lowering, after which each resource is one variable of the target. */
    uint8_t descriptor; /* enum vsir_descriptor */
    /* What a block is an array of. It starts "byte_offset" in, and has "size" bytes unless it is a storage buffer. */
    vsir_type element;
    uint32_t set, binding, byte_offset;
    /* 0 for a lone descriptor; otherwise the length of their array, or VSIR_UNBOUNDED. */
    uint32_t array_length;

    /* The source's, or NULL. It may hold any bytes, so read it through vsir/names.h. */
    const char *name;
};

static inline bool vsir_resource_is_uav(const struct vsir_resource *resource)
{
    return resource->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;
}

static inline bool vsir_resource_is_raw(const struct vsir_resource *resource)
{
    return resource->kind == VSIR_RESOURCE_RAW_BUFFER || resource->kind == VSIR_RESOURCE_STRUCTURED_BUFFER;
}

static inline bool vsir_resource_is_texture(const struct vsir_resource *resource)
{
    return resource->kind <= VSIR_RESOURCE_TEXTURE_CUBE_ARRAY;
}

static inline bool vsir_resource_has_levels(const struct vsir_resource *resource)
{
    return vsir_resource_is_texture(resource) && resource->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV
            && !vsir_resource_shapes[resource->kind].multisampled;
}

static inline uint32_t vsir_resource_coordinates(const struct vsir_resource *resource)
{
    return vsir_resource_shapes[resource->kind].dimensions + vsir_resource_shapes[resource->kind].arrayed;
}

static inline uint32_t vsir_resource_size_components(const struct vsir_resource *resource)
{
    return vsir_resource_coordinates(resource) - vsir_resource_shapes[resource->kind].cube;
}

enum vsir_storage
{
    /* Belongs to one invocation. Until they are lowered, a hull shader's two functions each see their own. */
    VSIR_STORAGE_PRIVATE,
    VSIR_STORAGE_GROUP_SHARED,
    VSIR_STORAGE_TASK_PAYLOAD,
    VSIR_STORAGE_RAY_PAYLOAD,
    VSIR_STORAGE_INCOMING_RAY_PAYLOAD,
    VSIR_STORAGE_HIT_ATTRIBUTES,
    VSIR_STORAGE_CALLABLE_DATA,
    VSIR_STORAGE_INCOMING_CALLABLE_DATA,
    /* Those of a hit object. */
    VSIR_STORAGE_OBJECT_ATTRIBUTES,
    VSIR_STORAGE_COUNT,
};

/* Memory is flat: a scalar or an array of scalars, so vsir has no pointers. Lowering may make a constant table an
 * array of vectors. */
struct vsir_variable
{
    uint8_t storage; /* enum vsir_storage */
    vsir_type type;
    /* 0 for a lone scalar. */
    uint32_t length;
    /* NULL, or a constant for each scalar. Only for private variables, which otherwise start as zero. */
    const uint32_t *initialiser;
};

static inline uint32_t vsir_variable_scalar_count(const struct vsir_variable *variable)
{
    return (variable->length ? variable->length : 1) * vsir_type_components(variable->type);
}

enum vsir_primitive
{
    VSIR_PRIMITIVE_POINT = 1,
    VSIR_PRIMITIVE_LINE = 2,
    VSIR_PRIMITIVE_TRIANGLE = 3,
    VSIR_PRIMITIVE_LINE_ADJACENCY = 6,
    VSIR_PRIMITIVE_TRIANGLE_ADJACENCY = 7,
    /* A patch of n control points is this plus n - 1. */
    VSIR_PRIMITIVE_PATCH_1 = 8,
};

enum vsir_domain
{
    VSIR_DOMAIN_ISOLINE = 1,
    VSIR_DOMAIN_TRIANGLE,
    VSIR_DOMAIN_QUAD,
};

enum vsir_program_flag
{
    VSIR_PROGRAM_EARLY_DEPTH_STENCIL = 0x1,
    VSIR_PROGRAM_PRESERVE_DENORMS = 0x2,
    VSIR_PROGRAM_FLUSH_DENORMS = 0x4,
    /* Thread IDs decide which lanes a quad operation joins, in a group that has several rows. */
    VSIR_PROGRAM_NUMBERED_QUADS = 0x8,
    /* The source said what is inside each loop, and the graph's natural loops are just those. */
    VSIR_PROGRAM_EXACT_LOOPS = 0x80,
    /* There are 16-bit types, which are either only a least precision, or exact. */
    VSIR_PROGRAM_MINIMUM_PRECISION = 0x10,
    VSIR_PROGRAM_NATIVE_16_BIT = 0x20,
    /* Set by lowering. */
    VSIR_PROGRAM_STREAM_OUTPUT = 0x40,
    /* The two denormal flags above are for 32 bits. Halves and doubles keep denormals unless one of these says. */
    VSIR_PROGRAM_PRESERVE_DENORMS_16 = 0x100,
    VSIR_PROGRAM_FLUSH_DENORMS_16 = 0x200,
    VSIR_PROGRAM_ANY_DENORMS_16 = 0x400,
    VSIR_PROGRAM_PRESERVE_DENORMS_64 = 0x800,
    VSIR_PROGRAM_FLUSH_DENORMS_64 = 0x1000,
    VSIR_PROGRAM_ANY_DENORMS_64 = 0x2000,
    /* Some sample or gather has an offset. The builder sets it. */
    VSIR_PROGRAM_TEXEL_OFFSETS = 0x1000000,
    /* No two UAVs are the same memory. */
    VSIR_PROGRAM_DISTINCT_UAVS = 0x2000000,
    /* Typed UAVs are read that have more than one channel. */
    VSIR_PROGRAM_WIDE_UAV_READS = 0x4000000,
    /* Set by lowering. Quads are four threads in a row, whatever the group's shape. */
    VSIR_PROGRAM_LINEAR_QUADS = 0x8000000,
    /* The shader wants all its float arithmetic to be precise. */
    VSIR_PROGRAM_NO_REFACTORING = 0x4000,
    /* The PSIZE output sizes points, and a varying's component keeps its place in whichever register it goes to. */
    VSIR_PROGRAM_DIRECT3D_9 = 0x8000,
    /* Set by lowering. Whatever gives a half rounds towards zero. */
    VSIR_PROGRAM_TRUNCATES_HALVES = 0x10000000,
    /* Set by lowering. The device gets the group as one row, and thread IDs are computed from the index. */
    VSIR_PROGRAM_FLAT_GROUP = 0x20000000,
};

/* The fields that do not apply to a stage are 0. All are words, so that a table can walk them. */
struct vsir_properties
{
    uint32_t flags;
    uint32_t group_size[3];
    /* The least, the most and the preferred, where the shader states them. */
    uint32_t wave_size[3];
    /* Geometry shaders: enum vsir_primitive. */
    uint32_t input_primitive;
    /* Geometry and mesh shaders: point, line or triangle. */
    uint32_t output_primitive;
    /* The length of arrayed inputs and outputs; for a geometry shader, the most vertices that it emits. */
    uint32_t input_vertices, output_vertices, output_primitives;
    uint32_t instances;
    uint32_t domain;
    /* enum vkd3d_shader_tessellator_partitioning and _output_primitive. */
    uint32_t partitioning, tessellator_output;
    /* Hull shaders: the bits of an f32, or 0 for no limit. */
    uint32_t max_tess_factor;
    uint32_t ray_query_count, hit_object_count;
};

#endif
