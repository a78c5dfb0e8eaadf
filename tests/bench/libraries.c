/* Measures any libvkd3d-shader through its public interface. */
#define _GNU_SOURCE
#include "bench.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TIME_LIMIT_SECONDS 20

const struct library our_library = {"ours", vkd3d_shader_compile, vkd3d_shader_free_shader_code};

double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void make_request(const struct shader *shader, struct request *request)
{
    static const enum vkd3d_shader_spirv_extension extensions[] = {1, 2, 3, 4, 5};
    static const struct vkd3d_shader_compile_option features = {VKD3D_SHADER_COMPILE_OPTION_FEATURE,
            VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64
                    | VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS};
    const bool is_hlsl = shader->type == VKD3D_SHADER_SOURCE_HLSL;

    request->hlsl = (struct vkd3d_shader_hlsl_source_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = shader->profile};
    request->device = (struct vkd3d_shader_ext_target_info){.type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO,
            .vulkan_minor_version = VKD3D_SHADER_EXT_VULKAN_AS_NEEDED,
            .extensions = ~(uint32_t)VKD3D_SHADER_EXT_KHR_MAXIMAL_RECONVERGENCE};
    request->target = (struct vkd3d_shader_spirv_target_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .next = &request->device,
            .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
            .extensions = extensions,
            .extension_count = sizeof(extensions) / sizeof(*extensions),
    };
    request->info = (struct vkd3d_shader_compile_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = is_hlsl ? (const void *)&request->hlsl : &request->target,
            .source = shader->code,
            .source_type = shader->type,
            .target_type = is_hlsl ? VKD3D_SHADER_TARGET_DXBC_TPF : VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .options = &features,
            .option_count = 1,
            .log_level = VKD3D_SHADER_LOG_ERROR,
    };
}

struct library load_library(const char *path)
{
    void *handle = dlopen(path, RTLD_NOW);
    struct library library = {.name = "peer"};

    if (!handle || !(library.compile = dlsym(handle, "vkd3d_shader_compile"))
            || !(library.free_code = dlsym(handle, "vkd3d_shader_free_shader_code")))
    {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return library;
}

/* Returns the size of the output, or 0. */
static size_t translate(const struct library *library, const struct request *request)
{
    struct vkd3d_shader_code out;
    size_t size;

    if (library->compile(&request->info, &out, NULL) < 0)
        return 0;
    size = out.size;
    library->free_code(&out);
    return size;
}

/* Heap and stack pages that have been written to. */
static size_t anonymous_memory(void)
{
    const int file = open("/proc/self/smaps_rollup", O_RDONLY);
    char text[4096] = "";
    const char *line = read(file, text, sizeof(text) - 1) > 0 ? strstr(text, "Anonymous:") : NULL;

    close(file);
    return line ? strtoul(line + strlen("Anonymous:"), NULL, 10) * 1024 : 0;
}

bool measure_footprint(const struct library *library, const struct shader *shader, struct footprint *footprint)
{
    struct request request;
    bool measured;
    int ends[2];

    *footprint = (struct footprint){0};
    if (pipe(ends))
        abort();
    if (!fork())
    {
        /* With a heap that starts trim and never shrinks, what is resident afterwards is the peak. */
        prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
        malloc_trim(0);
        mallopt(M_MMAP_MAX, 0);
        mallopt(M_TRIM_THRESHOLD, -1);
        alarm(TIME_LIMIT_SECONDS);
        make_request(shader, &request);
        footprint->memory = anonymous_memory();
        footprint->output_size = translate(library, &request);
        footprint->memory = anonymous_memory() - footprint->memory;
        _exit(write(ends[1], footprint, sizeof(*footprint)) < 0);
    }
    close(ends[1]);
    measured = read(ends[0], footprint, sizeof(*footprint)) == sizeof(*footprint);
    close(ends[0]);
    wait(NULL);
    return measured && footprint->output_size;
}

void time_translation(const struct library *library, const struct shader *shader, double duration, double *least)
{
    struct request request;
    double start, end;

    make_request(shader, &request);
    const double deadline = (end = now()) + duration;
    do
    {
        start = end;
        translate(library, &request);
        if ((end = now()) - start < *least)
            *least = end - start;
    } while (end < deadline);
}
