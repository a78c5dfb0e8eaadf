/* Constant flags of a ray get their capability, even when they come through copies. */
#include "../api/spirv_view.h"
#include "../check.h"

#include "parse.h"
#include "pipeline.h"
#include "spirv/spirv.h"

#include <stdlib.h>

static bool declares_culling(struct shader_context *context, uint32_t flags)
{
    static const struct target target = {.entry_point = "main",
            .lowest_version = SPIRV_VERSION(4),
            .highest_version = SPIRV_VERSION(4),
            .extensions = UINT64_MAX,
            .lacks_primitive_culling = true};
    struct vsir_program *program;
    struct spirv_binary binary;
    bool is_declared;
    char text[512];

    snprintf(text, sizeof(text),
            "stage compute group_size_x=1 group_size_y=1 group_size_z=1 ray_query_count=1\n"
            "resource kind=acceleration_structure descriptor=acceleration_structure count=1\nfunction\nb0:\n"
            "%%1 = copy u32 u32:%u\n%%2 = copy u32 %%1\n%%3 = handle[0] handle u32:0\n"
            "%%4 = construct f32x3 f32:0, f32:0, f32:0\n"
            "query_start u32:0, %%3, %%2, u32:255, %%4, f32:0, %%4, f32:0\nreturn\n",
            flags);
    program = vsir_parse(context, text, strlen(text));
    vsir_run_pipeline_for(&target, program, NULL, true);
    binary = spirv_write(program, &target);

    const struct module module = {.words = binary.words, .end = binary.words + binary.count};

    is_declared = find(&module, SpvOpCapability, 1, SpvCapabilityRayTraversalPrimitiveCullingKHR);
    free(binary.words);
    return is_declared;
}

static void run_cases(struct shader_context *context, void *unused)
{
    (void)unused;
    CHECK(declares_culling(context, SpvRayFlagsSkipTrianglesKHRMask));
    CHECK(declares_culling(context, SpvRayFlagsSkipAABBsKHRMask));
    CHECK(!declares_culling(context, SpvRayFlagsOpaqueKHRMask));
}

int main(void)
{
    struct shader_context context;

    context_init(&context, NULL, VKD3D_SHADER_LOG_ERROR, 0);
    CHECK_EQ(context_run(&context, run_cases, NULL), VKD3D_OK);
    context_finish(&context, NULL);
    return check_finish();
}
