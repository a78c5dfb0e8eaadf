/* The command line. */
#ifndef VKD3D_COMPILER_OPTIONS_H
#define VKD3D_COMPILER_OPTIONS_H

#include "formats.h"
#include "vkd3d_shader_ext.h"

/* In options.extensions, bit n is the vkd3d_shader_spirv_extension n, and vkd3d_shader_ext_extension starts here. */
#define EXT_EXTENSION_SHIFT 8

enum action
{
    ACTION_COMPILE,
    ACTION_PREPROCESS,
    ACTION_LIST_ENTRY_POINTS,
    ACTION_PRINT_HELP,
    ACTION_PRINT_VERSION,
    ACTION_PRINT_SOURCE_TYPES,
    ACTION_PRINT_TARGET_TYPES,
};

struct options
{
    enum action action;
    char *const *inputs;
    size_t input_count;
    /* NULL if not given. */
    const char *output, *entry_point, *profile, *pdb;
    const struct source_format *source;
    const struct target_format *target;
    char *views;
    bool dry_run;
    unsigned int jobs;

    /* Values of compile options. */
    bool has_typed_uav;
    uint32_t formatting, features, buffer_uav, typed_uav, coordinate_origin, matrix_order, compatibility;
    bool strip_debug, hlsl_lines, raw_storage_buffers, child_effect, include_empty_buffers;

    /* Whether a vkd3d_shader_ext_target_info is needed, which also fixes the SPIR-V version. */
    bool describes_device;
    uint32_t vulkan_minor_version, extensions;
    struct vkd3d_shader_ext_heap_binding heaps[VKD3D_SHADER_EXT_HEAP_COUNT];
    unsigned int heap_count;
    /* Empty if not given. The signatures point into the code. */
    struct vkd3d_shader_code mesh_shader;
    struct vkd3d_shader_scan_signature_info mesh_signatures;
    uint32_t quirks;
    unsigned int max_tess_factor;
    /* Its type is 0 if not given. */
    struct vkd3d_shader_ext_nvapi_info nvapi;

    struct vkd3d_shader_macro *macros;
    unsigned int macro_count;
    const char **include_folders;
    size_t include_folder_count;
};

/* A bad command line ends the program with a message. */
void parse_options(int argc, char **argv, struct options *options);
void free_options(struct options *options);
void print_help(void);

/* "-" and NULL stand for a standard stream. */
bool is_standard_stream(const char *path);

#endif
