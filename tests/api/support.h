/* What the tests of the public interface share. They use nothing else, so they also run on another implementation. */
#ifndef TESTS_API_SUPPORT_H
#define TESTS_API_SUPPORT_H

#include "../check.h"

#include <vkd3d_shader.h>

#ifndef FIXTURE_FOLDER
#define FIXTURE_FOLDER "tests/api/shaders"
#endif

#define COUNT(array) ((unsigned int)(sizeof(array) / sizeof(*(array))))
#define TAG(text) \
    ((uint32_t)(text)[0] | (uint32_t)(text)[1] << 8 | (uint32_t)(text)[2] << 16 | (uint32_t)(text)[3] << 24)

static inline const char *source_directory(void)
{
    const char *directory = getenv("srcdir");

    return directory ? directory : ".";
}

/* Free the result with free_copy(). A null byte follows it. */
static inline struct vkd3d_shader_code copy_of(const void *bytes, size_t size)
{
    char *copy = calloc(size + 1, 1);

    REQUIRE(copy);
    return (struct vkd3d_shader_code){memcpy(copy, bytes, size), size};
}

/* On Windows the library may have another heap, so only it frees what it allocates, and only we free this. */
static inline void free_copy(struct vkd3d_shader_code code)
{
    free((void *)code.code);
}

static inline bool same_code(struct vkd3d_shader_code a, struct vkd3d_shader_code b)
{
    return a.size == b.size && (!a.size || !memcmp(a.code, b.code, a.size));
}

static inline struct vkd3d_shader_code read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    char *bytes;
    long size;

    CHECK_MSG(file, "cannot open %s", path);
    REQUIRE(file && !fseek(file, 0, SEEK_END));
    size = ftell(file);
    REQUIRE(size >= 0 && !fseek(file, 0, SEEK_SET));
    bytes = calloc((size_t)size + 1, 1);
    REQUIRE(bytes && fread(bytes, 1, (size_t)size, file) == (size_t)size);
    fclose(file);
    return (struct vkd3d_shader_code){bytes, (size_t)size};
}

static inline struct vkd3d_shader_code read_fixture(const char *name, const char *extension)
{
    char path[1024];

    snprintf(path, sizeof(path), "%s/" FIXTURE_FOLDER "/%s.%s", source_directory(), name, extension);
    return read_file(path);
}

static inline struct vkd3d_shader_compile_info compile_info(
        struct vkd3d_shader_code source, enum vkd3d_shader_source_type type, const void *chain)
{
    return (struct vkd3d_shader_compile_info){.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = chain,
            .source = source,
            .source_type = type,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .log_level = VKD3D_SHADER_LOG_INFO};
}

/* Returns a copy. */
static inline struct vkd3d_shader_code compile_hlsl(struct vkd3d_shader_code hlsl, const char *profile)
{
    const struct vkd3d_shader_hlsl_source_info source_info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = profile};
    struct vkd3d_shader_compile_info info = compile_info(hlsl, VKD3D_SHADER_SOURCE_HLSL, &source_info);
    struct vkd3d_shader_code compiled, copy;
    char *messages;
    int result;

    info.target_type = VKD3D_SHADER_TARGET_DXBC_TPF;
    result = vkd3d_shader_compile(&info, &compiled, &messages);
    CHECK_MSG(result == VKD3D_OK, "HLSL for %s gave %d: %s", profile, result, messages ? messages : "");
    REQUIRE(result == VKD3D_OK);
    copy = copy_of(compiled.code, compiled.size);
    vkd3d_shader_free_shader_code(&compiled);
    vkd3d_shader_free_messages(messages);
    return copy;
}

/* A fixture's name ends in its stage. It is DXC's DXIL, or TPF that is compiled here. Returns a copy. */
static inline struct vkd3d_shader_code load_shader(const char *name, enum vkd3d_shader_source_type type)
{
    struct vkd3d_shader_code hlsl, code;
    char profile[8];

    if (type == VKD3D_SHADER_SOURCE_DXBC_DXIL)
        return read_fixture(name, "dxil");
    hlsl = read_fixture(name, "hlsl");
    snprintf(profile, sizeof(profile), "%.2s_5_%d", name + strlen(name) - 2, !!strstr(hlsl.code, ", space"));
    code = compile_hlsl(hlsl, profile);
    free_copy(hlsl);
    return code;
}

/* Runs the tests that hold for both kinds of bytecode. */
static inline void for_each_bytecode(void (*tests)(enum vkd3d_shader_source_type type))
{
    puts("DXIL");
    tests(VKD3D_SHADER_SOURCE_DXBC_DXIL);
    puts("TPF");
    tests(VKD3D_SHADER_SOURCE_DXBC_TPF);
}

/* Returns a signed copy of a container with one section. */
static inline struct vkd3d_shader_code wrap_section(const char *tag, const void *data, size_t size)
{
    const struct vkd3d_shader_dxbc_section_desc section = {TAG(tag), {data, size}};
    struct vkd3d_shader_code container, copy;

    REQUIRE(vkd3d_shader_serialize_dxbc(1, &section, &container, NULL) == VKD3D_OK);
    copy = copy_of(container.code, container.size);
    vkd3d_shader_free_shader_code(&container);
    return copy;
}

/* Each element reads "NAMEindex type register mask/used", and then whatever else is not zero. */
static inline const char *describe_signature(const struct vkd3d_shader_signature *signature, char *text)
{
    static const char *const types[] = {
            "void", "uint", "int", "float", "bool", "double", "uint64", "int64", "float16", "uint16", "int16"};
    char *end = text;

    *end = 0;
    for (unsigned int i = 0; i < signature->element_count; ++i)
    {
        const struct vkd3d_shader_signature_element *element = &signature->elements[i];

        end += sprintf(end, "%s%u %s r%d %x/%x", element->semantic_name, element->semantic_index,
                types[element->component_type], (int)element->register_index, element->mask, element->used_mask);
        if (element->sysval_semantic)
            end += sprintf(end, " sv%u", element->sysval_semantic);
        if (element->min_precision)
            end += sprintf(end, " precision%u", element->min_precision);
        if (element->stream_index)
            end += sprintf(end, " stream%u", element->stream_index);
        end += sprintf(end, "; ");
    }
    return text;
}

/* Checks a refusal, and frees its messages. */
#define CHECK_REFUSED(result, expected, messages, text) \
    do \
    { \
        CHECK_EQ(result, expected); \
        CHECK_CONTAINS(messages, text); \
        vkd3d_shader_free_messages(messages); \
    } while (0)

#endif
