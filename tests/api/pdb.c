/* VKD3D_SHADER_PDB_PATH, through both interfaces. The library reads the environment once, so main() sets it first. */
#define _XOPEN_SOURCE 700
#include "spirv_view.h"
#include "support.h"

#include "dxil_spirv_c.h"
#include "vkd3d_shader_ext.h"

#define FOLDER "tests/compiler/shaders/stripped"
/* Where water.hlsl calls SampleLevel(). */
#define SAMPLE_LINE 17

/* Gives 0 if it has none. */
static uint32_t line_of_sample(const void *words, size_t size)
{
    const struct module module = {words, (const uint32_t *)words + size / 4};
    uint32_t line = 0;

    FOR_EACH_INSTRUCTION(i, &module)
    {
        if (opcode(i) == SpvOpLine)
            line = i[2];
        if (opcode(i) == SpvOpImageSampleExplicitLod)
            return line;
    }
    return ABSENT;
}

static uint32_t line_through_vkd3d(struct vkd3d_shader_code source, const void *chain)
{
    const struct vkd3d_shader_compile_info info = compile_info(source, VKD3D_SHADER_SOURCE_DXBC_DXIL, chain);
    struct vkd3d_shader_code spirv;
    uint32_t line;

    REQUIRE(vkd3d_shader_compile(&info, &spirv, NULL) == VKD3D_OK);
    line = line_of_sample(spirv.code, spirv.size);
    vkd3d_shader_free_shader_code(&spirv);
    return line;
}

static uint32_t line_through_converter(dxil_spv_parsed_blob blob)
{
    dxil_spv_converter converter;
    dxil_spv_compiled_spirv spirv;
    uint32_t line;

    REQUIRE(dxil_spv_create_converter(blob, &converter) == DXIL_SPV_SUCCESS);
    REQUIRE(dxil_spv_converter_run(converter) == DXIL_SPV_SUCCESS);
    REQUIRE(dxil_spv_converter_get_compiled_spirv(converter, &spirv) == DXIL_SPV_SUCCESS);
    line = line_of_sample(spirv.data, spirv.size);
    dxil_spv_converter_free(converter);
    return line;
}

int main(void)
{
    static char setting[1024];
    const struct vkd3d_shader_ext_pdb_info no_pdb = {.type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_PDB_INFO};
    struct vkd3d_shader_code source;
    dxil_spv_parsed_blob blob;
    char path[1024];

    snprintf(setting, sizeof(setting), "VKD3D_SHADER_PDB_PATH=%s/" FOLDER, source_directory());
    REQUIRE(!putenv(setting));
    snprintf(path, sizeof(path), "%s/" FOLDER "/water.dxil", source_directory());
    source = read_file(path);

    CHECK_EQ(line_through_vkd3d(source, NULL), SAMPLE_LINE);
    CHECK_EQ(line_through_vkd3d(source, &no_pdb), 0);

    REQUIRE(dxil_spv_parse_dxil_blob(source.code, source.size, &blob) == DXIL_SPV_SUCCESS);
    free_copy(source);
    /* A blob's second converter reads the sections again. */
    CHECK_EQ(line_through_converter(blob), SAMPLE_LINE);
    CHECK_EQ(line_through_converter(blob), SAMPLE_LINE);
    dxil_spv_parsed_blob_free(blob);
    return check_finish();
}
