/* What a scan says of shader models 1 to 3. The registers are those that vkd3d gives them. */
#include "support.h"

/* vs_1_1; mov oPos, v0; mov oT3.xy, v7.xyyy; mov oPts, c9; mov oFog, v5.w */
static const uint32_t old_vertex[] = {0xfffe0101, 0x00000001, 0xc00f0000, 0x90e40000, 0x00000001, 0xe0030003,
        0x90540007, 0x00000001, 0xc00f0002, 0xa0e40009, 0x00000001, 0xc00f0001, 0x90ff0005, 0x0000ffff};
/* vs_3_0; dcl_position o2; dcl_position1 o0.xy; dcl_psize o1; mov o2, c0; mov o1.x, c0 */
static const uint32_t new_vertex[] = {0xfffe0300, 0x0200001f, 0x80000000, 0xe00f0002, 0x0200001f, 0x80010000,
        0xe0030000, 0x0200001f, 0x80000004, 0xe00f0001, 0x02000001, 0xe00f0002, 0xa0e40000, 0x02000001, 0xe0010001,
        0xa0e40000, 0x0000ffff};
/* ps_1_1; tex t1; mul r0, t1, v1 */
static const uint32_t old_pixel[] = {
        0xffff0101, 0x00000042, 0xb00f0001, 0x00000005, 0x800f0000, 0xb0e40001, 0x90e40001, 0x0000ffff};
/* ps_3_0; dcl_normal v1.yz; dcl vFace; dcl_cube s5; rep i0; if b1; texld oC2, v1.y, s5; endif; endrep */
static const uint32_t new_pixel[] = {0xffff0300, 0x0200001f, 0x80000003, 0x90060001, 0x0200001f, 0x80000000, 0x900f1001,
        0x0200001f, 0x98000000, 0xa00f0805, 0x01000026, 0xf0e40000, 0x01000028, 0xe0e40801, 0x03000042, 0x800f0802,
        0x90550001, 0xa0e40805, 0x0000002b, 0x00000027, 0x0000ffff};
/* ps_2_0; def c0, 1, 1, 1, 1; mov oC0, c0; mov oDepth, c0.x */
static const uint32_t defined[] = {0xffff0200, 0x05000051, 0xa00f0000, 0x3f800000, 0x3f800000, 0x3f800000, 0x3f800000,
        0x02000001, 0x800f0800, 0xa0e40000, 0x02000001, 0x900f0800, 0xa0000000, 0x0000ffff};

#define CODE(words) ((struct vkd3d_shader_code){words, sizeof(words)})

/* Each descriptor reads "TYPEregister resource-type flags". */
static void check_scan(struct vkd3d_shader_code code, const void *chain, const char *inputs, const char *outputs,
        const char *descriptors)
{
    struct vkd3d_shader_scan_descriptor_info found = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO, .next = chain};
    struct vkd3d_shader_scan_signature_info signatures = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO, .next = &found};
    const struct vkd3d_shader_compile_info info = compile_info(code, VKD3D_SHADER_SOURCE_D3D_BYTECODE, &signatures);
    char text[1024], *end = text;

    REQUIRE(vkd3d_shader_scan(&info, NULL) == VKD3D_OK);
    CHECK_STR(describe_signature(&signatures.input, text), inputs);
    CHECK_STR(describe_signature(&signatures.output, text), outputs);
    *end = 0;
    for (unsigned int i = 0; i < found.descriptor_count; ++i)
    {
        const struct vkd3d_shader_descriptor_info *d = &found.descriptors[i];
        const char letter = "tubs"[d->type];

        end += sprintf(end, "%c%u %u %u; ", letter, d->register_index, d->resource_type, d->flags);
    }
    CHECK_STR(text, descriptors);
    vkd3d_shader_free_scan_signature_info(&signatures);
    vkd3d_shader_free_scan_descriptor_info(&found);
}

static void test_scans(void)
{
    check_scan(CODE(old_vertex), NULL, "POSITION0 float r0 f/f; TEXCOORD0 float r7 f/f; COLOR0 float r5 f/f; ",
            "POSITION0 float r10 f/f sv1; TEXCOORD3 float r3 f/3; PSIZE0 float r12 1/1; FOG0 float r11 1/1; "
            "COLOR0 float r8 f/f; ",
            "b0 1 0; ");
    check_scan(CODE(new_vertex), NULL, "", "POSITION0 float r2 f/f sv1; POSITION1 float r0 3/0; PSIZE0 float r1 f/1; ",
            "b0 1 0; ");
    check_scan(CODE(old_pixel), NULL, "TEXCOORD1 float r1 f/f; COLOR1 float r9 f/f; ", "COLOR0 float r0 f/f sv64; ",
            "t1 3 0; s1 0 0; ");
    check_scan(CODE(new_pixel), NULL, "NORMAL0 float r1 6/2; VFACE0 float r1 1/0 sv9; ", "COLOR2 float r2 f/f sv64; ",
            "t5 6 0; s5 0 0; b1 1 0; b2 1 0; ");
    check_scan((struct vkd3d_shader_code){defined, SIZE_MAX}, NULL, "",
            "COLOR0 float r0 f/f sv64; DEPTH0 float r0 1/1 sv65; ", "");
}

static void test_state(void)
{
    const struct vkd3d_shader_parameter1 fog = {VKD3D_SHADER_PARAMETER_NAME_FOG_FRAGMENT_MODE,
            VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT, VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32,
            {{{VKD3D_SHADER_FOG_FRAGMENT_EXP}}}};
    const struct vkd3d_shader_parameter_info parameters = {VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO, NULL, &fog, 1};
    struct vkd3d_shader_d3dbc_source_info textures = {VKD3D_SHADER_STRUCTURE_TYPE_D3DBC_SOURCE_INFO, &parameters,
            {VKD3D_SHADER_RESOURCE_BUFFER, VKD3D_SHADER_RESOURCE_TEXTURE_CUBE}, 0x2};
    const struct vkd3d_shader_compile_info info =
            compile_info(CODE(old_pixel), VKD3D_SHADER_SOURCE_D3D_BYTECODE, &textures);
    char *messages;

    check_scan(CODE(old_pixel), &textures, "TEXCOORD1 float r1 f/f; COLOR1 float r9 f/f; FOG0 float r11 1/1; ",
            "COLOR0 float r0 f/f sv64; ", "t1 6 0; s1 0 4; ");
    check_scan(CODE(new_pixel), &textures, "NORMAL0 float r1 6/2; VFACE0 float r1 1/0 sv9; FOG0 float r2 1/1; ",
            "COLOR2 float r2 f/f sv64; ", "t5 6 0; s5 0 0; b1 1 0; b2 1 0; ");
    textures.texture_dimensions[1] = VKD3D_SHADER_RESOURCE_TEXTURE_2DMS;
    CHECK_REFUSED(vkd3d_shader_scan(&info, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "texture 1");
}

int main(void)
{
    test_scans();
    test_state();
    return check_finish();
}
