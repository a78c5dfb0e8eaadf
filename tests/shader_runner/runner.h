/* One pass over a script: one family of shader models, with one compiler. */
#ifndef SHADER_RUNNER_RUNNER_H
#define SHADER_RUNNER_RUNNER_H

#include "shader_runner/files.h"
#include "shader_runner/script.h"

/* Four fields of two bits, each with its own number. */
#define IDENTITY_SWIZZLE 0xe4u

struct settings
{
    uint32_t min_model, max_model;
    /* Which interfaces translate: vkd3d's, and dxil-spirv's as vkd3d-proton calls it. */
    bool as_vkd3d, as_proton;
    bool reference, plain_target, compile_only, translate_all, strict_todo, no_dxc;
    /* NULL for the "dxil" folder beside the test file. */
    const char *dxil_folder;
    /* Each may be NULL. */
    const char *save_dxil_folder, *image_folder;
};

struct tally
{
    unsigned int passed, failed, skipped, todo, todo_passed;
};

enum shader_state
{
    SHADER_ABSENT,
    SHADER_READY,
    SHADER_BROKEN,
    /* It is marked "fail", or glslang cannot compile it. The commands that use it are passed over. */
    SHADER_SKIPPED,
};

struct shader
{
    enum shader_state state;
    enum stage stage;
    uint32_t line;
    /* Bytecode of the given type or, in a reference pass, SPIR-V. */
    enum vkd3d_shader_source_type type;
    struct vkd3d_shader_code code;
};

struct resource
{
    /* NULL for an empty slot. */
    const struct resource_desc *desc;
    struct vulkan_resource *vulkan;
};

/* Direct3D 9's state, which the library folds into the shaders. */
struct fixed_function
{
    VkCompareOp alpha_compare;
    float alpha_reference;
    uint32_t clip_plane_mask;
    float clip_planes[MAX_CLIP_PLANES][4];
    bool has_point_size;
    /* The size, then its least and greatest. */
    float point_size[3];
    bool point_sprite, flat_shading;
    uint32_t fog_mode, fog_source;
    float fog_colour[4], fog_end, fog_scale;
    float bump_matrices[MAX_TEXTURE_STAGES][4];
    /* The scale, then the offset. */
    float bump_luminances[MAX_TEXTURE_STAGES][2];
    uint32_t projected_textures;
};

/* The part of a pipeline's bindings that stands for a range of registers. */
struct register_range
{
    uint32_t binding;
    struct slot first;
    uint32_t count;
    enum vkd3d_shader_resource_data_type data_type;
};

struct runner
{
    struct arena *arena;
    const struct settings *settings;
    const struct script *script;
    /* NULL when only compiling. */
    struct vulkan_device *device;
    struct tally *tally;
    uint32_t min_model, max_model;

    struct environment environment;
    const struct requirements *requirements;
    uint32_t line;
    /* Why the check at this line failed. */
    const char *error;
    /* What the library returned last. */
    int library_result;
    /* Probes of a draw that did not happen would only repeat the news. */
    bool results_are_missing;

    struct shader shaders[STAGE_COUNT];
    struct resource resources[RESOURCE_KIND_COUNT][MAX_SLOTS];
    const struct section *input_layout, *stream_output, *ray_pipeline;
    /* The state that commands set; a draw starts from a copy. */
    struct vulkan_draw draw;
    struct fixed_function fixed_function;
    /* Two bits for each channel, which name the shader's component. */
    uint32_t swizzles[VULKAN_MAX_TARGETS];
    /* Two bits of view ID for each view, and eight bits of viewport for each view ID. */
    uint32_t view_map[2];

    /* The image that was probed last, until something may change it. */
    const struct vulkan_resource *probed_image;
    struct vulkan_resource *probed_texels;
};

/* A pipeline that is being put together. */
struct assembly
{
    struct vulkan_program program;
    VECTOR(struct register_range) ranges;
    /* For the stage that is translated next; each may be NULL or 0. */
    const char *entry_point;
    struct vkd3d_shader_transform_feedback_info *feedback;
    const struct vkd3d_shader_scan_signature_info *mesh_signatures;
    bool feeds_rasteriser;
    uint32_t samples;
    /* NULL until a stage has been translated as vkd3d-proton would. */
    struct proton_pipeline *proton;
};

/* run.c */
void run_pass(struct runner *r);
/* Sets the runner's error, and returns false. */
bool fail(struct runner *r, const char *format, ...) PRINTF_LIKE(2, 3);

/* compile.c. Gives COMPILER_DID_NOT_RUN when there is no verdict on the source. Sets the error unless it succeeds. */
enum compiler_status compile_shader(struct runner *r, const struct shader_source *source, struct shader *shader);
bool library_converts(enum vkd3d_shader_source_type source, enum vkd3d_shader_target_type target);
bool check_preprocessor(struct runner *r, const struct shader_source *source);
/* Calls vkd3d_shader_compile() or the like, and moves the output to the arena. Sets the error if it fails. */
bool call_library(struct runner *r,
        int (*function)(const struct vkd3d_shader_compile_info *, struct vkd3d_shader_code *, char **),
        const struct vkd3d_shader_compile_info *info, struct vkd3d_shader_code *output);
/* glslang gives register n of a kind the binding kind * MAX_SLOTS + n. */
#define GLSLANG_BINDING(kind) ((uint32_t)(kind)*MAX_SLOTS)

/* dxil_store.c */
enum compiler_status find_dxil(struct runner *r, const struct shader_source *source, struct vkd3d_shader_code *dxil);

/* translate.c. Adds a shader's SPIR-V and register ranges to a pipeline. */
bool translate_shader(
        struct runner *r, struct assembly *assembly, const struct shader *shader, VkShaderStageFlagBits stage);
/* "chain" has the structures to fill. */
bool scan_shader(struct runner *r, const struct shader *shader, const void *chain);
/* Whether a shader translates with the library's defaults, whatever the device can do. */
bool check_translation(struct runner *r, const struct shader *shader);
/* The location of a vertex shader's input, or false if it has no such input. */
bool find_vertex_input(
        struct runner *r, const struct shader *shader, const struct input_element *element, uint32_t *location);

/* proton_translate.c and proton_bind.c do the same through dxil-spirv's interface. */
bool translate_as_proton(
        struct runner *r, struct assembly *assembly, const struct shader *shader, struct vkd3d_shader_code *spirv);
bool bind_as_proton(struct runner *r, struct assembly *assembly);
/* Brings back what the pipeline wrote, checks that it wrote nothing else, and frees what was made for it. */
bool finish_as_proton(struct runner *r, const struct assembly *assembly);

/* direct3d9.c */
void set_fog(struct fixed_function *state, const struct command *command);
bool map_varyings(struct runner *r, const struct vkd3d_shader_parameter_info *parameters,
        struct vkd3d_shader_varying_map_info *map);
struct vkd3d_shader_d3dbc_source_info describe_textures(const struct runner *r, const void *next);
struct vkd3d_shader_code default_d3dbc_vertex_shader(void);

/* resources.c */
bool create_resource(struct runner *r, const struct resource_desc *desc);
void create_uniform_buffer(struct runner *r);
void destroy_resources(struct runner *r);
/* Makes the default render target when it is first wanted. Sets the error and gives NULL for an empty slot. */
const struct resource *find_resource(struct runner *r, struct slot slot);
bool clear_resource(struct runner *r, struct slot slot, const float values[4]);
bool copy_resource(struct runner *r, struct slot from, struct slot to);

/* bind.c. Gives a pipeline the resources that its shaders use. */
bool bind_resources(struct runner *r, struct assembly *assembly);
bool has_descriptor_type(const struct vulkan_resource *resource, VkDescriptorType type);
/* May give NULL. */
const struct vulkan_resource *resource_in_slot(const struct runner *r, enum resource_kind kind, uint32_t index);

/* launch.c. Runs a draw or dispatch command. */
enum launch_result
{
    LAUNCH_DONE,
    LAUNCH_FAILED,
    LAUNCH_SKIPPED,
};
enum launch_result launch(struct runner *r, const struct command *command);
/* The vertex shader of a file that has none. */
void compile_default_vertex_shader(struct runner *r);

/* probe.c */
bool check_probe(struct runner *r, const struct probe *probe);
void forget_probed_image(struct runner *r);
/* Writes the image that a probe has just read as a BMP file, if the settings ask for that. */
void save_probed_image(struct runner *r, const struct probe *probe);

#endif
