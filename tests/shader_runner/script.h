/* A parsed .shader_test file; docs/shader-runner.md describes the format. A file is parsed whole before any of it
 * runs, so a mistake is found whichever shader models and device the run has. */
#ifndef SHADER_RUNNER_SCRIPT_H
#define SHADER_RUNNER_SCRIPT_H

#include "vkd3d-common/vector.h"
#include "vkd3d_shader.h"
#include "vulkan/pipeline.h"

/* A shader model is ten times its number: 51 is 5.1. */
#define MODEL_TPF 40u
#define MODEL_DXIL 60u
#define MODEL_LAST 69u

#define MAX_SLOTS 64u
#define MAX_UNIFORM_WORDS 4096u
#define MAX_CLIP_PLANES 8u
#define MAX_TEXTURE_STAGES 6u

typedef VECTOR(uint32_t) word_vector;
typedef VECTOR(const char *) string_vector;

/* STAGE(identifier, section name, profile prefix, glslang's name, Vulkan's stage) */
#define STAGES(STAGE) \
    STAGE(VERTEX, "vertex shader", "vs", "vert", VK_SHADER_STAGE_VERTEX_BIT) \
    STAGE(HULL, "hull shader", "hs", "tesc", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) \
    STAGE(DOMAIN, "domain shader", "ds", "tese", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT) \
    STAGE(GEOMETRY, "geometry shader", "gs", "geom", VK_SHADER_STAGE_GEOMETRY_BIT) \
    STAGE(PIXEL, "pixel shader", "ps", "frag", VK_SHADER_STAGE_FRAGMENT_BIT) \
    STAGE(COMPUTE, "compute shader", "cs", "comp", VK_SHADER_STAGE_COMPUTE_BIT) \
    STAGE(AMPLIFICATION, "amplification shader", "as", NULL, VK_SHADER_STAGE_TASK_BIT_EXT) \
    STAGE(MESH, "mesh shader", "ms", NULL, VK_SHADER_STAGE_MESH_BIT_EXT) \
    STAGE(LIBRARY, "library shader", "lib", NULL, VK_SHADER_STAGE_RAYGEN_BIT_KHR) \
    STAGE(EFFECT, "effect", "fx", NULL, VK_SHADER_STAGE_ALL)

enum stage
{
#define STAGE(identifier, section, profile, glslang, vulkan) STAGE_##identifier,
    STAGES(STAGE)
#undef STAGE
    STAGE_COUNT,
};

extern const struct stage_info
{
    const char *section, *profile, *glslang;
    VkShaderStageFlagBits vulkan;
} stage_infos[STAGE_COUNT];

enum value_type
{
    VALUE_F32,
    VALUE_U32,
    VALUE_I32,
    VALUE_F64,
    VALUE_U64,
    VALUE_I64,
};

static inline uint32_t value_words(enum value_type type)
{
    return type >= VALUE_F64 ? 2 : 1;
}

struct format
{
    const char *name;
    VkFormat vulkan;
    uint32_t size;
    /* How a file writes its data. Components narrower than 32 bits are packed into words. */
    enum value_type type;
};

extern const struct format *const default_format;

/* The words that may start a line or end a section's name. Each is NULL, or a condition; "" always holds. */
struct marks
{
    const char *only_if, *todo, *bug, *fail, *not_implemented;
};

enum resource_kind
{
    RESOURCE_SRV,
    RESOURCE_UAV,
    RESOURCE_CBV,
    RESOURCE_SAMPLER,
    /* The counter of the UAV in the same slot. */
    RESOURCE_COUNTER,
    RESOURCE_RTV,
    RESOURCE_DSV,
    RESOURCE_VB,
    RESOURCE_SO,
    RESOURCE_KIND_COUNT,
};

extern const char *const resource_kind_names[RESOURCE_KIND_COUNT];

struct slot
{
    enum resource_kind kind;
    uint32_t index;
};

enum shape
{
    SHAPE_BUFFER,
    /* Raw, structured and constant buffers: they have words, not texels. */
    SHAPE_RAW_BUFFER,
    /* A buffer that is its own counter. */
    SHAPE_COUNTER_BUFFER,
    SHAPE_IMAGE,
    SHAPE_SAMPLER,
    SHAPE_SCENE,
};

struct resource_desc
{
    struct slot slot;
    enum shape shape;
    const struct format *format;
    /* For buffers, in bytes. */
    size_t size;
    uint32_t counter;
    struct vulkan_image_desc image;
    word_vector data;
    VkSamplerCreateInfo sampler;
    VECTOR(struct vulkan_instance) instances;
};

enum compile_option
{
    OPTION_ROW_MAJOR = 0x1,
    OPTION_COLUMN_MAJOR = 0x2,
    OPTION_BACKCOMPAT = 0x4,
    OPTION_UNBOUNDED_ARRAYS = 0x8,
    OPTION_STORAGE_BUFFERS = 0x10,
    OPTION_NO_DERIVATIVE_GROUPS = 0x20,
    /* These are for the passes that bind as vkd3d-proton does. With any of them, no other pass runs the sections. */
    OPTION_PROTON = 0x100,
    OPTION_ROOT_DESCRIPTORS = 0x200,
    OPTION_ROOT_CONSTANTS = 0x400,
    OPTION_STORAGE_CBVS = 0x800,
    OPTIONS_OF_PROTON = 0xf00,
};

struct skip_rule
{
    const char *condition, *reason;
};

struct requirements
{
    uint32_t min_model, max_model;
    uint32_t options;
    uint32_t wave_lanes;
    uint32_t quirks, max_tess_factor;
    /* The space whose u0 spells NVAPI's intrinsics, or 0. */
    uint32_t nvapi_space;
    bool capabilities[VULKAN_CAPABILITY_COUNT];
    VECTOR(const struct format *) uav_load_formats;
    VECTOR(struct skip_rule) skips;
    string_vector dxc_arguments;
};

struct shader_source
{
    enum stage stage;
    /* VKD3D_SHADER_SOURCE_HLSL, or the bytecode that the file gave in hex. */
    enum vkd3d_shader_source_type type;
    struct vkd3d_shader_code code;
    struct marks marks;
};

struct input_element
{
    uint32_t buffer;
    const struct format *format;
    const char *semantic;
    uint32_t semantic_index;
};

/* A miss, callable or ray generation shader has only the first name. A hit group has closest hit, any hit and
 * intersection shaders, any of which may be NULL. */
struct ray_group
{
    VkShaderStageFlagBits stage;
    const char *names[3];
};

struct probe
{
    struct slot slot;
    bool stencil;
    /* A box of texels or, with "list", the place where consecutive values start. */
    uint32_t x, y, z, width, height;
    bool list;
    enum value_type type;
    word_vector values;
    uint32_t ulps;
};

enum command_kind
{
    COMMAND_UNIFORM,
    COMMAND_DRAW_QUAD,
    COMMAND_DRAW,
    COMMAND_DISPATCH,
    COMMAND_DISPATCH_MESH,
    COMMAND_DISPATCH_RAYS,
    COMMAND_PROBE,
    COMMAND_CLEAR,
    COMMAND_COPY,
    COMMAND_DEPTH,
    COMMAND_DEPTH_BOUNDS,
    COMMAND_SAMPLE_MASK,
    COMMAND_VIEW_MASK,
    COMMAND_VIEW_MAP,
    COMMAND_SWIZZLE,
    COMMAND_BLEND,
    COMMAND_VIEWPORT,
    COMMAND_ALPHA_TEST,
    COMMAND_CLIP_PLANE,
    COMMAND_POINT_SIZE,
    COMMAND_POINT_SPRITE,
    COMMAND_SHADE_MODE,
    COMMAND_FOG,
    COMMAND_FOG_COLOUR,
    COMMAND_BUMP_MATRIX,
    COMMAND_BUMP_LUMINANCE,
    COMMAND_PROJECTED_TEXTURES,
};

/* Beside the values of enum vkd3d_shader_fog_fragment_mode: the vertex shader gives the factor. */
#define FOG_FROM_VERTEX UINT32_MAX

struct command
{
    enum command_kind kind;
    uint32_t line;
    struct marks marks;

    /* The command's arguments, by type, in the file's order. A keyword counts as an integer. */
    uint32_t integers[4];
    float floats[4];
    struct slot slots[2];
    word_vector words;

    VkPrimitiveTopology topology;
    uint32_t patch_size;
    struct probe probe;
};

enum section_kind
{
    SECTION_REQUIRE,
    SECTION_SHADER,
    SECTION_PREPROC,
    SECTION_RESOURCE,
    SECTION_INPUT_LAYOUT,
    SECTION_STREAM_OUTPUT,
    SECTION_RAY_PIPELINE,
    SECTION_TEST,
};

struct section
{
    enum section_kind kind;
    uint32_t line;
    union
    {
        struct requirements requirements;
        struct shader_source shader;
        struct resource_desc resource;
        VECTOR(struct input_element) inputs;
        VECTOR(struct vkd3d_shader_transform_feedback_element) stream_elements;
        VECTOR(struct ray_group) ray_groups;
        VECTOR(struct command) commands;
    };
};

struct script
{
    const char *path;
    VECTOR(struct section) sections;
};

/* Returns false after printing "path:line: cause". */
bool parse_script(struct arena *arena, const char *path, struct script *script);

/* What conditions are tested against. */
struct environment
{
    uint32_t model;
    bool glslang, proton, llvmpipe;
    /* Mesa's version as major * 10000 + minor * 100 + patch, or 0 for another driver. */
    uint32_t mesa;
};

/* False for NULL. */
bool condition_holds(const char *condition, const struct environment *environment);
bool condition_is_valid(const char *condition);

#endif
