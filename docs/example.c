/* Translates DXIL or DXBC on standard input to SPIR-V on standard output. */
#include <stdio.h>
#include <vkd3d_shader.h>

int main(void)
{
    static char source[1 << 22];
    const size_t size = fread(source, 1, sizeof(source), stdin);
    const struct vkd3d_shader_compile_option features = {VKD3D_SHADER_COMPILE_OPTION_FEATURE,
            VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS};
    const struct vkd3d_shader_spirv_target_info target = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
    };
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &target,
            .source = {source, size},
            .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .options = &features,
            .option_count = 1,
            .log_level = VKD3D_SHADER_LOG_WARNING,
            .source_name = "<stdin>",
    };
    struct vkd3d_shader_code spirv;
    char *messages;
    int result = vkd3d_shader_compile(&info, &spirv, &messages);

    if (messages)
        fputs(messages, stderr);
    vkd3d_shader_free_messages(messages);
    if (result < 0)
        return 1;

    if (fwrite(spirv.code, 1, spirv.size, stdout) != spirv.size || fflush(stdout))
        result = VKD3D_ERROR;
    vkd3d_shader_free_shader_code(&spirv);
    return result < 0;
}
