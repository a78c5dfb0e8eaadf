#include "formats.h"
#include "text.h"

#include <stdio.h>

static const struct source_format source_formats[] = {
        {"dxbc-dxil", "Shader model 6 bitcode in its container, as DXC writes it", VKD3D_SHADER_SOURCE_DXBC_DXIL,
                "spirv-binary"},
        {"dxbc-tpf", "Shader model 4 and 5 bytecode in its container, as fxc writes it", VKD3D_SHADER_SOURCE_DXBC_TPF,
                "spirv-binary"},
        {"hlsl", "HLSL source text", VKD3D_SHADER_SOURCE_HLSL, "dxbc-tpf"},
        {"d3dbc", "Shader model 1 to 3 bytecode", VKD3D_SHADER_SOURCE_D3D_BYTECODE, "spirv-binary"},
        {"fx", "A compiled effect", VKD3D_SHADER_SOURCE_FX, "d3d-asm"},
        {"dxbc-fx", "A compiled effect in a container", VKD3D_SHADER_SOURCE_FX, "d3d-asm"},
        {"tx", "A D3DX texture shader", VKD3D_SHADER_SOURCE_TX, "d3d-asm"},
        {"rs", "A root signature without its container, as vkd3d-proton dumps it", VKD3D_SHADER_SOURCE_DXBC_TPF,
                "d3d-asm"},
};

static const struct target_format target_formats[] = {
        {"spirv-binary", "A SPIR-V module, as Vulkan loads it", VKD3D_SHADER_TARGET_SPIRV_BINARY, ".spv", true},
        {"spirv-text", "SPIR-V assembly, as spirv-as reads it", VKD3D_SHADER_TARGET_SPIRV_TEXT, ".spvasm", false},
        {"d3d-asm", "A listing of the Direct3D shader", VKD3D_SHADER_TARGET_D3D_ASM, ".d3dasm", false},
        {"dxbc-tpf", "Shader model 4 and 5 bytecode in its container", VKD3D_SHADER_TARGET_DXBC_TPF, ".dxbc", true},
        {"d3dbc", "Shader model 1 to 3 bytecode", VKD3D_SHADER_TARGET_D3D_BYTECODE, ".d3dbc", true},
        {"fx", "A compiled effect", VKD3D_SHADER_TARGET_FX, ".fxo", true},
        {"glsl", "OpenGL Shading Language", VKD3D_SHADER_TARGET_GLSL, ".glsl", false},
        {"msl", "Metal Shading Language", VKD3D_SHADER_TARGET_MSL, ".metal", false},
};

const struct source_format *find_source_format(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(source_formats); ++i)
    {
        if (!strcmp(source_formats[i].name, name))
            return &source_formats[i];
    }
    return NULL;
}

const struct target_format *find_target_format(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(target_formats); ++i)
    {
        if (!strcmp(target_formats[i].name, name))
            return &target_formats[i];
    }
    return NULL;
}

bool is_target_supported(const struct source_format *source, const struct target_format *target)
{
    unsigned int count;
    const enum vkd3d_shader_target_type *types = vkd3d_shader_get_supported_target_types(source->type, &count);

    while (count && types[count - 1] != target->type)
        --count;
    return count;
}

static const char *detect_container(const struct vkd3d_shader_code *code)
{
    const char *name = "dxbc-tpf";
    struct vkd3d_shader_dxbc_desc container;

    /* The translation checks the digest, and says what is wrong with a broken container. */
    if (vkd3d_shader_parse_dxbc(code, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &container, NULL) < 0)
        return "dxbc-dxil";
    for (size_t i = 0; i < container.section_count; ++i)
    {
        if (container.sections[i].tag == read_u32("DXIL"))
            name = "dxbc-dxil";
        else if (container.sections[i].tag == read_u32("FX10"))
            name = "dxbc-fx";
    }
    vkd3d_shader_free_dxbc(&container);
    return name;
}

bool is_library(const struct vkd3d_shader_code *code)
{
    struct vkd3d_shader_dxbc_desc container;
    bool has_runtime_data = false;

    if (vkd3d_shader_parse_dxbc(code, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &container, NULL) < 0)
        return false;
    for (size_t i = 0; i < container.section_count; ++i)
        has_runtime_data |= container.sections[i].tag == read_u32("RDAT");
    vkd3d_shader_free_dxbc(&container);
    return has_runtime_data;
}

/* Text that was dumped from a program often keeps its terminator or its padding, and Ctrl-Z ends a file on Windows. */
static bool is_padded_text(const struct vkd3d_shader_code *code)
{
    const char *text = code->code;
    size_t length = 0, end;

    while (length < code->size && text[length] && text[length] != '\x1a')
        ++length;
    for (end = length; end < code->size && !text[end];)
        ++end;
    /* PNG and others have a Ctrl-Z early on, but start with a byte that no text does. */
    if (!length || (unsigned char)text[0] == 0x7f || ((unsigned char)text[0] > 0x7f && text[0] != '\xef'))
        return false;
    return end == code->size || text[end] == '\x1a';
}

bool is_d3dbc_version(uint32_t token)
{
    const uint32_t type = token >> 16, major = token >> 8 & 0xff;

    return (type == 0xfffe || type == 0xffff) && major >= 1 && major <= 3;
}

/* It has no magic number, but starts with a small version, and its parameters follow a header of six words. */
static bool is_bare_root_signature(const struct vkd3d_shader_code *code)
{
    const uint32_t header_size = 24, newest_version = 3;
    const char *bytes = code->code;

    if (code->size < header_size)
        return false;
    return read_u32(bytes) >= 1 && read_u32(bytes) <= newest_version && read_u32(bytes + 8) == header_size;
}

/* Its first line is text, which a Ctrl-Z ends. */
static bool is_pdb(const struct vkd3d_shader_code *code)
{
    static const char start[] = "Microsoft C/C++ MSF ";

    return code->size >= strlen(start) && !memcmp(code->code, start, strlen(start));
}

const struct source_format *detect_source_format(const struct vkd3d_shader_code *code, const char **problem)
{
    const uint32_t first = code->size >= 4 ? read_u32(code->code) : 0, kind = first >> 16;
    const uint32_t spirv_magic = 0x07230203, bitcode_magic = 0xdec04342;

    if (first == read_u32("DXBC"))
        return find_source_format(detect_container(code));
    if (code->size && !memchr(code->code, 0, code->size))
        return find_source_format("hlsl");
    /* The older formats start with a version token. */
    if (kind == 0xfffe || kind == 0xffff)
        return find_source_format("d3dbc");
    if (kind == 0xfeff)
        return find_source_format("fx");
    if (kind == 0x5458)
        return find_source_format("tx");
    if (is_bare_root_signature(code))
        return find_source_format("rs");
    if (first != spirv_magic && first != bitcode_magic && !is_pdb(code) && is_padded_text(code))
        return find_source_format("hlsl");

    if (!code->size)
        *problem = "The input is empty.";
    else if (first == spirv_magic)
        *problem = "The input is already SPIR-V.";
    else if (first == bitcode_magic)
        *problem = "The input is bare LLVM bitcode; DXIL must be in its container.";
    else if (is_pdb(code))
        *problem = "The input is a PDB; name its shader, and pass this file with --pdb.";
    else if ((first & 0xffff) == 0xfeff || (first & 0xffff) == 0xfffe)
        *problem = "The input is UTF-16 text; save it as UTF-8.";
    else
        *problem = "The input is neither a DXBC container nor text.";
    return NULL;
}

void print_source_formats(void)
{
    puts("Supported source types:");
    for (size_t i = 0; i < ARRAY_SIZE(source_formats); ++i)
        printf("  %-13s %s.\n", source_formats[i].name, source_formats[i].description);
}

void print_target_formats(const struct source_format *source)
{
    printf("Supported target types for source type '%s':\n", source->name);
    for (size_t i = 0; i < ARRAY_SIZE(target_formats); ++i)
    {
        if (is_target_supported(source, &target_formats[i]))
            printf("  %-13s %s.\n", target_formats[i].name, target_formats[i].description);
    }
    printf("The default target type is '%s'.\n", source->default_target);
}
