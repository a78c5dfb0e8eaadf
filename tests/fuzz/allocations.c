/* Fails each allocation of a call in turn. The call must report that it ran out of memory, and leak nothing.
 * An ordinary build allocates in a few large chunks. Under AddressSanitizer every use of the arena is a malloc() of its
 * own, so there this test unwinds from each of them. */
#include "dxil_spirv_c.h"
#include "heap.h"
#include "inputs.h"
#include "vkd3d_shader_ext.h"

struct call
{
    struct vkd3d_shader_code source;
    enum vkd3d_shader_source_type source_type;
    enum vkd3d_shader_target_type target_type;
    const char *profile;
};

static int open_include_count;

/* A call frees all that it gets, and returns the result. */
static void fail_each_allocation(
        const char *name, int (*make)(const struct call *), const struct call *call, int expected)
{
    const size_t live_count = heap.live_count;
    size_t count;

    heap.allocation_count = 0;
    CHECK_MSG(make(call) == expected, "%s has the wrong result with all its memory", name);
    count = heap.allocation_count;
    CHECK_MSG(count, "%s allocates nothing", name);

    for (size_t failing = 1; failing <= count; ++failing)
    {
        int result;

        heap.allocation_count = 0;
        heap.failing_allocation = failing;
        result = make(call);
        heap.failing_allocation = 0;
        if (!CHECK_MSG(result == VKD3D_ERROR_OUT_OF_MEMORY && heap.live_count == live_count && !open_include_count,
                    "%s without allocation %zu of %zu gave %d, and left %zu blocks and %d includes", name, failing,
                    count, result, heap.live_count - live_count, open_include_count))
            return;
    }
}

static int open_include(const char *name, bool local, const char *parent, void *context, struct vkd3d_shader_code *out)
{
    static const char text[] = "#define SCALE(x) (2 * (x))\n";

    (void)name;
    (void)local;
    (void)parent;
    (void)context;
    *out = (struct vkd3d_shader_code){text, sizeof(text) - 1};
    ++open_include_count;
    return VKD3D_OK;
}

static void close_include(const struct vkd3d_shader_code *code, void *context)
{
    (void)code;
    (void)context;
    --open_include_count;
}

/* With no target, this preprocesses HLSL and scans anything else. */
static int compile(const struct call *call)
{
    const struct vkd3d_shader_preprocess_info preprocess = {.type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
            .pfn_open_include = open_include,
            .pfn_close_include = close_include};
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .next = &preprocess, .profile = call->profile};
    struct vkd3d_shader_scan_combined_resource_sampler_info samplers = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_COMBINED_RESOURCE_SAMPLER_INFO, .next = &hlsl};
    struct vkd3d_shader_scan_signature_info signatures = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO, .next = &samplers};
    struct vkd3d_shader_scan_descriptor_info descriptors = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO, .next = &signatures};
    struct vkd3d_shader_compile_info info = compile_info(call->source, call->source_type, &descriptors);
    struct vkd3d_shader_code out = {0};
    char *messages;
    int result;

    info.target_type = call->target_type;
    /* An effect cannot be scanned. */
    if (call->target_type == VKD3D_SHADER_TARGET_FX)
        info.next = &hlsl;
    if (call->target_type)
        result = vkd3d_shader_compile(&info, &out, &messages);
    else if (call->source_type == VKD3D_SHADER_SOURCE_HLSL)
        result = vkd3d_shader_preprocess(&info, &out, &messages);
    else
        result = vkd3d_shader_scan(&info, &messages);
    vkd3d_shader_free_messages(messages);
    if (result < 0)
        return result;
    vkd3d_shader_free_shader_code(&out);
    vkd3d_shader_free_scan_combined_resource_sampler_info(&samplers);
    vkd3d_shader_free_scan_signature_info(&signatures);
    vkd3d_shader_free_scan_descriptor_info(&descriptors);
    return result;
}

static int rewrite_container(const struct call *call)
{
    struct vkd3d_shader_signature signature;
    struct vkd3d_shader_dxbc_desc desc;
    struct vkd3d_shader_code out;
    int result;

    if ((result = vkd3d_shader_parse_input_signature(&call->source, &signature, NULL)) < 0)
        return result;
    vkd3d_shader_free_shader_signature(&signature);
    if ((result = vkd3d_shader_parse_dxbc(&call->source, 0, &desc, NULL)) < 0)
        return result;
    if ((result = vkd3d_shader_serialize_dxbc(desc.section_count, desc.sections, &out, NULL)) >= 0)
        vkd3d_shader_free_shader_code(&out);
    vkd3d_shader_free_dxbc(&desc);
    return result;
}

static int convert_root_signature(const struct call *call)
{
    struct vkd3d_shader_versioned_root_signature_desc desc, converted;
    struct vkd3d_shader_code out;
    int result;

    if ((result = vkd3d_shader_parse_root_signature(&call->source, &desc, NULL)) < 0)
        return result;
    result = vkd3d_shader_convert_root_signature(&converted, desc.version == 1 ? 2 : 1, &desc);
    vkd3d_shader_free_root_signature(&desc);
    if (result < 0)
        return result;
    if ((result = vkd3d_shader_serialize_root_signature(&converted, &out, NULL)) >= 0)
        vkd3d_shader_free_shader_code(&out);
    vkd3d_shader_free_root_signature(&converted);
    return result;
}

static void ignore_line(void *user, dxil_spv_log_level level, const char *line)
{
    (void)user;
    (void)level;
    (void)line;
}

static int convert(const struct call *call)
{
    const dxil_spv_option_shader_source_file name = {{DXIL_SPV_OPTION_SHADER_SOURCE_FILE}, "name"};
    dxil_spv_converter converter = NULL;
    dxil_spv_parsed_blob blob;
    dxil_spv_result result;

    dxil_spv_set_thread_log_callback(ignore_line, NULL);
    if (!(result = dxil_spv_parse_dxil_blob(call->source.code, call->source.size, &blob))
            && !(result = dxil_spv_create_converter(blob, &converter))
            && !(result = dxil_spv_converter_add_option(converter, &name.base)))
    {
        dxil_spv_converter_add_local_root_constants(converter, 99, 0, 4);
        result = dxil_spv_converter_run(converter);
    }
    dxil_spv_converter_free(converter);
    dxil_spv_parsed_blob_free(blob);
    return result == DXIL_SPV_ERROR_OUT_OF_MEMORY ? VKD3D_ERROR_OUT_OF_MEMORY : -(result != DXIL_SPV_SUCCESS);
}

static void check_bytecode(const char *path, struct vkd3d_shader_code code, void *data)
{
    struct call call = {.source = code, .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL};

    (void)data;
    for (; call.target_type <= VKD3D_SHADER_TARGET_D3D_ASM; ++call.target_type)
        fail_each_allocation(path, compile, &call, VKD3D_OK);
    fail_each_allocation(path, convert, &call, VKD3D_OK);
    fail_each_allocation(path, rewrite_container, &call, VKD3D_OK);
    if (strstr(path, "root-signature"))
        fail_each_allocation(path, convert_root_signature, &call, VKD3D_OK);

    call.target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY;
    call.source.size /= 2;
    fail_each_allocation(path, compile, &call, VKD3D_ERROR_INVALID_ARGUMENT);
}

static void check_d3dbc(void)
{
    /* ps_3_0; dcl_texcoord v0; dcl_2d s0; rep i0; call l0; endrep; mov oC0, r0; ret; label l0; texld r0, v0, s0; ret */
    static const uint32_t tokens[] = {0xffff0300, 0x200001f, 0x80000005, 0x900f0000, 0x200001f, 0x90000000, 0xa00f0800,
            0x1000026, 0xf0e40000, 0x1000019, 0xa0e41000, 0x27, 0x2000001, 0x800f0800, 0x80e40000, 0x1c, 0x100001e,
            0xa0e41000, 0x3000042, 0x800f0000, 0x90e40000, 0xa0e40800, 0x1c, 0xffff};
    struct call call = {.source = {tokens, sizeof(tokens)}, .source_type = VKD3D_SHADER_SOURCE_D3D_BYTECODE};

    for (; call.target_type <= VKD3D_SHADER_TARGET_D3D_ASM; ++call.target_type)
        fail_each_allocation("d3dbc", compile, &call, VKD3D_OK);
    call.target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY;
    call.source.size -= 4;
    fail_each_allocation("d3dbc without its end", compile, &call, VKD3D_ERROR_INVALID_SHADER);
}

static int list(const struct call *call)
{
    struct vkd3d_shader_compile_info info = compile_info(call->source, call->source_type, NULL);
    struct vkd3d_shader_code out;
    int result;

    info.target_type = call->target_type;
    if ((result = vkd3d_shader_compile(&info, &out, NULL)) >= 0)
        vkd3d_shader_free_shader_code(&out);
    return result;
}

static void check_effect(const char *path, struct vkd3d_shader_code code, void *data)
{
    const struct call call = {code, strstr(path, "tx_1_0") ? VKD3D_SHADER_SOURCE_TX : VKD3D_SHADER_SOURCE_FX,
            VKD3D_SHADER_TARGET_D3D_ASM, NULL};

    (void)data;
    fail_each_allocation(path, list, &call, VKD3D_OK);
}

static void check_hlsl(void)
{
    static const char good[] = "#include \"scale.h\"\n"
                               "Texture2D t; SamplerState s; cbuffer c { float4x4 m; uint n; };\n"
                               "float4 f(float4 v) { return mul(m, v); }\n"
                               "float4 main(float4 p : SV_Position) : SV_Target {\n"
                               "    float2 truncated = p;\n"
                               "    for (uint i = 0; i < n; ++i) { if (p.x > 1) break; p += t.Sample(s, truncated); }\n"
                               "    return SCALE(f(p));\n"
                               "}\n";
    static const char effect[] =
            "float4 tint < string label = \"Tint\"; >; float4 main() : SV_Target { return tint; }\n"
            "technique old { pass { PointSize = (tint.x * 2); PixelShader = compile ps_2_0 main(); } }\n"
            "technique10 modern { pass { SetPixelShader(CompileShader(ps_4_0, main())); } }\n";
    /* The loop is short, since the test's time grows with the square of the allocations. */
    static const char beyond_level_9[] =
            "Texture2D t;\n"
            "float4 main(float4 p : TEXCOORD) : SV_Target {\n"
            "    for (uint i = 0; i < 3; ++i) { if (p.x > 1) break; p += t.Load(p.xyz); }\n"
            "    return p;\n"
            "}\n";
    static const char bad[] = "#include \"scale.h\"\nfloat4 main() : SV_Target { one(); return two; }";
    struct call call = {{good, sizeof(good) - 1}, VKD3D_SHADER_SOURCE_HLSL, VKD3D_SHADER_TARGET_NONE, "ps_5_0"};

    fail_each_allocation("preprocessing", compile, &call, VKD3D_OK);
    call.target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY;
    fail_each_allocation("HLSL to SPIR-V", compile, &call, VKD3D_OK);
    call.target_type = VKD3D_SHADER_TARGET_D3D_ASM;
    fail_each_allocation("HLSL to a listing", compile, &call, VKD3D_OK);
    call.profile = "ps_3_0";
    call.target_type = VKD3D_SHADER_TARGET_D3D_BYTECODE;
    fail_each_allocation("HLSL to d3dbc", compile, &call, VKD3D_OK);
    call.source = (struct vkd3d_shader_code){beyond_level_9, sizeof(beyond_level_9) - 1};
    call.profile = "ps_4_0_level_9_3";
    call.target_type = VKD3D_SHADER_TARGET_DXBC_TPF;
    fail_each_allocation("HLSL beyond feature level 9", compile, &call, VKD3D_OK);
    call.source = (struct vkd3d_shader_code){effect, sizeof(effect) - 1};
    fail_each_allocation("HLSL for feature level 9", compile, &call, VKD3D_OK);
    call.target_type = VKD3D_SHADER_TARGET_FX;
    call.profile = "fx_2_0";
    fail_each_allocation("HLSL to fx_2_0", compile, &call, VKD3D_OK);
    call.profile = "fx_5_0";
    fail_each_allocation("HLSL to fx_5_0", compile, &call, VKD3D_OK);
    call.source = (struct vkd3d_shader_code){bad, sizeof(bad) - 1};
    fail_each_allocation("wrong HLSL", compile, &call, VKD3D_ERROR_INVALID_SHADER);
}

int main(void)
{
    static const char *const patterns[] = {"corpus/features/sm60-root-signature-*.dxil",
            "corpus/features/sm60-isoline-hs.dxil", "corpus/features/sm65-lines-ms.dxil",
            "corpus/features/sm65-geometry-index-lib.dxil", "corpus/graphs/irreducible-8-1.dxil",
            "corpus/shapes/switch_crossed_cases.dxil"};

    for (unsigned int i = 0; i < COUNT(patterns); ++i)
        CHECK_MSG(for_each_input(patterns[i], check_bytecode, NULL), "nothing matches %s", patterns[i]);
    check_d3dbc();
    CHECK_EQ(for_each_input("effects/*.fxo", check_effect, NULL), 4);
    check_hlsl();
    return check_finish();
}
