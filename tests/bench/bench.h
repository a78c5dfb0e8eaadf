/* What the parts of the benchmark share. Times are in seconds, and are the least of many runs. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include "vkd3d_shader_ext.h"

struct shader
{
    char *path;
    struct vkd3d_shader_code code;
    enum vkd3d_shader_source_type type;
    /* Only for HLSL. */
    char profile[7];
};

struct library
{
    const char *name;
    PFN_vkd3d_shader_compile compile;
    PFN_vkd3d_shader_free_shader_code free_code;
};

struct footprint
{
    size_t output_size, memory;
};

/* The same request goes to every library. It points into itself, so it must not move. */
struct request
{
    struct vkd3d_shader_compile_info info;
    struct vkd3d_shader_spirv_target_info target;
    struct vkd3d_shader_ext_target_info device;
    struct vkd3d_shader_hlsl_source_info hlsl;
};

enum phase
{
    PHASE_CONTAINER,
    PHASE_FRONT_END,
    PHASE_PASSES,
    PHASE_BACK_END,
    /* What no translator can avoid: the checksum, and one bare walk over the records. */
    PHASE_FLOOR,
    PHASE_COUNT,
};

double now(void);
void make_request(const struct shader *shader, struct request *request);

extern const struct library our_library;
/* Ends the program if it cannot. */
struct library load_library(const char *path);
/* Translates once in a child process. Returns false if the library refuses, crashes or takes too long. */
bool measure_footprint(const struct library *library, const struct shader *shader, struct footprint *footprint);
/* Repeats the translation for about "duration", and lowers "least" to the best time. */
void time_translation(const struct library *library, const struct shader *shader, double duration, double *least);

/* For bytecode that our library translates. */
void time_phases(const struct shader *shader, double duration, double least[PHASE_COUNT]);

#endif
