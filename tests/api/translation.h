/* A compile to SPIR-V with every structure chained. A test changes what it is about, and calls translate(). */
#ifndef TESTS_API_TRANSLATION_H
#define TESTS_API_TRANSLATION_H

#include "spirv_view.h"
#include "support.h"

#define SET_ARRAY(pointer, count, array) ((pointer) = (array), (count) = COUNT(array))

static struct translation
{
    enum vkd3d_shader_source_type type;
    struct vkd3d_shader_interface_info interface;
    struct vkd3d_shader_spirv_target_info target;
    bool has_default_bindings;
    /* Chained only if it is not NULL; it must end the chain. */
    const void *extra;
    struct vkd3d_shader_compile_option options[4];
    unsigned int option_count;

    struct vkd3d_shader_code spirv;
    char *messages;
    struct module module;
} t;

static inline void forget_results(void)
{
    vkd3d_shader_free_shader_code(&t.spirv);
    vkd3d_shader_free_messages(t.messages);
    t.spirv = (struct vkd3d_shader_code){0};
    t.messages = NULL;
}

static inline void reset(void)
{
    forget_results();
    t = (struct translation){.type = t.type,
            .interface = {.type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO},
            .target = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
                    .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_0}};
}

#define SET_OPTION(name, value) \
    (t.options[t.option_count++] = (struct vkd3d_shader_compile_option){VKD3D_SHADER_COMPILE_OPTION_##name, value})

#ifdef _WIN32
/* There is no validator here. The output is compared with that of the native build instead. */
#define validate(name) ((void)0)
#else
#define VALIDATOR "\"${SPIRV_VAL:-spirv-val}\""

static inline bool has_validator(void)
{
    static int status = -1;

    if (status == -1 && (status = system(VALIDATOR " --version >/dev/null 2>&1")))
        check_skip("validation of the interface tests: spirv-val is not installed");
    return !status;
}

static inline void validate(const char *name)
{
    const bool is_opengl = t.target.environment == VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    const char *vulkan = t.module.words[1] >= 0x10300 ? "vulkan1.1" : "vulkan1.0";
    char command[256];
    FILE *validator;

    if (!has_validator())
        return;
    snprintf(command, sizeof(command), VALIDATOR " --target-env %s -", is_opengl ? "opengl4.5" : vulkan);
    fflush(stdout);
    validator = popen(command, "w");
    REQUIRE(validator);
    fwrite(t.spirv.code, 1, t.spirv.size, validator);
    CHECK_MSG(!pclose(validator), "%s is not valid SPIR-V", name);
}
#endif

static inline int try_translate(const char *name)
{
    struct vkd3d_shader_compile_info info = compile_info(load_shader(name, t.type), t.type, &t.interface);
    int result;

    forget_results();
    t.interface.next = &t.target;
    t.target.next = t.extra;
    if (t.has_default_bindings)
        info.next = &t.target;
    info.options = t.options;
    info.option_count = t.option_count;
    result = vkd3d_shader_compile(&info, &t.spirv, &t.messages);
    free_copy(info.source);
    if (result < 0)
    {
        t.spirv = (struct vkd3d_shader_code){0};
        return result;
    }
    t.module = (struct module){t.spirv.code, (const uint32_t *)t.spirv.code + t.spirv.size / 4};
    validate(name);
    return result;
}

static inline bool translate(const char *name)
{
    const int result = try_translate(name);

    return CHECK_MSG(result == VKD3D_OK, "%s gave %d: %s", name, result, t.messages ? t.messages : "");
}

/* Yields whether there is an error message, too. */
static inline bool is_refused(const char *name)
{
    return try_translate(name) < 0 && t.messages && strstr(t.messages, ": E");
}

#endif
