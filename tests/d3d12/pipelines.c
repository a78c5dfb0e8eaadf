/* A Direct3D 12 program that runs each stage from DXIL and from TPF. Expected values are worked out here, in C. */
#include "device.h"

#define FIXTURE_FOLDER "tests/d3d12/shaders"
#include "../api/support.h"

#define THREADS (SIDE * SIDE)
#define FLOAT4 DXGI_FORMAT_R32G32B32A32_FLOAT
#define UAV_FLAG D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS
#define UAV_STATE D3D12_RESOURCE_STATE_UNORDERED_ACCESS

static enum vkd3d_shader_source_type bytecode_type;

static D3D12_SHADER_BYTECODE shader(const char *name)
{
    const struct vkd3d_shader_code code = load_shader(name, bytecode_type);

    return (D3D12_SHADER_BYTECODE){code.code, code.size};
}

static ID3D12RootSignature *compute_root_signature(void)
{
    static const D3D12_DESCRIPTOR_RANGE ranges[] = {
            {D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1, 0, 0, 0},
            {D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1, 1, 1, 1},
            {D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 1, 1, 0, 2},
    };
    static const D3D12_ROOT_PARAMETER parameters[] = {
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, 0, 2}},
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_CBV, .Descriptor = {1, 0}},
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_UAV, .Descriptor = {0, 0}},
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {COUNT(ranges), ranges}},
    };
    static const D3D12_STATIC_SAMPLER_DESC sampler = {.Filter = D3D12_FILTER_MIN_MAG_MIP_POINT,
            .AddressU = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
            .AddressV = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
            .AddressW = D3D12_TEXTURE_ADDRESS_MODE_CLAMP};

    return create_root_signature(&(D3D12_ROOT_SIGNATURE_DESC){COUNT(parameters), parameters, 1, &sampler, 0});
}

/* Texel i has a green of 50 + i, and pair i is (i, 100 + i). */
static ID3D12DescriptorHeap *compute_descriptors(ID3D12Resource *multiples, ID3D12Resource *counter)
{
    const D3D12_DESCRIPTOR_HEAP_TYPE type = D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV;
    const D3D12_RESOURCE_STATES readable = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
    const D3D12_SHADER_RESOURCE_VIEW_DESC pairs_view = {.ViewDimension = D3D12_SRV_DIMENSION_BUFFER,
            .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
            .Buffer = {0, THREADS, 8, 0}};
    const D3D12_UNORDERED_ACCESS_VIEW_DESC multiples_view = {
            .ViewDimension = D3D12_UAV_DIMENSION_BUFFER, .Buffer = {0, THREADS, 4, 0, 0}};
    ID3D12DescriptorHeap *heap = create_heap(type, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE);
    D3D12_CPU_DESCRIPTOR_HANDLE handle = ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(heap);
    const UINT step = ID3D12Device_GetDescriptorHandleIncrementSize(device, type);
    float texels[SIDE][ROW_PITCH / 16][4] = {{{0}}};
    uint32_t pairs[THREADS][2];

    for (uint32_t i = 0; i < THREADS; ++i)
    {
        texels[i / SIDE][i % SIDE][1] = (float)(50 + i);
        pairs[i][0] = i;
        pairs[i][1] = 100 + i;
    }
    ID3D12Device_CreateShaderResourceView(
            device, create_filled(FLOAT4, 0, readable, texels, sizeof(texels)), NULL, handle);
    handle.ptr += step;
    ID3D12Device_CreateShaderResourceView(
            device, create_filled(0, 0, readable, pairs, sizeof(pairs)), &pairs_view, handle);
    handle.ptr += step;
    ID3D12Device_CreateUnorderedAccessView(device, multiples, counter, &multiples_view, handle);
    return heap;
}

static uint32_t collatz_steps(uint32_t n, uint32_t limit)
{
    return n == 1 || !limit ? 0 : 1 + collatz_steps(n % 2 ? 3 * n + 1 : n / 2, limit - 1);
}

static void test_compute(void)
{
    static const uint32_t pushed[] = {7, 12}, addends[2][4] = {{0, 0, 1000, 0}, {0, 0, 2000, 0}};
    const D3D12_COMPUTE_PIPELINE_STATE_DESC desc = {
            .pRootSignature = compute_root_signature(), .CS = shader("gather-cs")};
    ID3D12Resource *results = create_filled(0, UAV_FLAG, UAV_STATE, "", 0);
    ID3D12Resource *multiples = create_filled(0, UAV_FLAG, UAV_STATE, "", 0);
    ID3D12Resource *counter = create_filled(0, UAV_FLAG, UAV_STATE, "", 0);
    ID3D12DescriptorHeap *heap = compute_descriptors(multiples, counter);
    ID3D12PipelineState *pipeline;
    const uint32_t *words;
    uint32_t appended = 0;

    MUST(ID3D12Device_CreateComputePipelineState(device, &desc, &IID_ID3D12PipelineState, (void **)&pipeline));
    ID3D12GraphicsCommandList_SetPipelineState(list, pipeline);
    ID3D12GraphicsCommandList_SetComputeRootSignature(list, desc.pRootSignature);
    ID3D12GraphicsCommandList_SetDescriptorHeaps(list, 1, &heap);
    ID3D12GraphicsCommandList_SetComputeRoot32BitConstants(list, 0, COUNT(pushed), pushed, 0);
    ID3D12GraphicsCommandList_SetComputeRootConstantBufferView(
            list, 1, ID3D12Resource_GetGPUVirtualAddress(create_upload_buffer(addends, sizeof(addends))));
    ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(list, 2, ID3D12Resource_GetGPUVirtualAddress(results));
    ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(
            list, 3, ID3D12DescriptorHeap_GetGPUDescriptorHandleForHeapStart(heap));
    ID3D12GraphicsCommandList_Dispatch(list, THREADS / 8, 1, 1);

    words = read_back(results, 0, UAV_STATE);
    for (uint32_t i = 0; i < THREADS; ++i, words += 3)
    {
        CHECK_EQ(words[0], i * pushed[0] + 100 + i + addends[i % 2][2]);
        CHECK_EQ(words[1], collatz_steps(i + 1, pushed[1]));
        CHECK_EQ(words[2], 50 + i);
    }
    CHECK_EQ(*(const uint32_t *)read_back(counter, 0, UAV_STATE), 6);
    words = read_back(multiples, 0, UAV_STATE);
    for (uint32_t i = 0; i < THREADS; ++i)
        appended += words[i];
    CHECK_EQ(appended, 0x9249);
}

static D3D12_GRAPHICS_PIPELINE_STATE_DESC graphics_desc(const char *pixel_shader, DXGI_FORMAT format)
{
    static const D3D12_ROOT_PARAMETER pushed = {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS,
            .Constants = {0, 0, 2},
            .ShaderVisibility = D3D12_SHADER_VISIBILITY_PIXEL};
    static const D3D12_INPUT_ELEMENT_DESC corner = {.SemanticName = "corner", .Format = DXGI_FORMAT_R32G32_FLOAT};
    const D3D12_ROOT_SIGNATURE_DESC root = {1, &pushed, 0, NULL,
            D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT
                    | D3D12_ROOT_SIGNATURE_FLAG_ALLOW_STREAM_OUTPUT};

    return (D3D12_GRAPHICS_PIPELINE_STATE_DESC){
            .pRootSignature = create_root_signature(&root),
            .VS = shader("cover-vs"),
            .PS = shader(pixel_shader),
            .BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
            .SampleMask = ~0u,
            .RasterizerState = {.FillMode = D3D12_FILL_MODE_SOLID,
                    .CullMode = D3D12_CULL_MODE_BACK,
                    .DepthClipEnable = 1},
            .InputLayout = {&corner, 1},
            .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
            .NumRenderTargets = 1,
            .RTVFormats = {format},
            .SampleDesc.Count = 1,
    };
}

/* Draws two instances of a clockwise triangle over a target of ones. Vertices and instances both start above 0,
 * which SV_VertexID and SV_InstanceID must not show. */
static const char *draw(const D3D12_GRAPHICS_PIPELINE_STATE_DESC *desc)
{
    static const float corners[][2] = {{9, 9}, {9, 9}, {-1, 1}, {3, 1}, {-1, -3}}, ones[] = {1, 1, 1, 1};
    static const uint32_t hole[] = {2, 1};
    const D3D12_VERTEX_BUFFER_VIEW vertices = {
            ID3D12Resource_GetGPUVirtualAddress(create_upload_buffer(corners, sizeof(corners))), sizeof(corners), 8};
    const D3D12_CPU_DESCRIPTOR_HANDLE view =
            ID3D12DescriptorHeap_GetCPUDescriptorHandleForHeapStart(create_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 0));
    ID3D12Resource *target = create_resource(D3D12_HEAP_TYPE_DEFAULT, desc->RTVFormats[0],
            D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, D3D12_RESOURCE_STATE_RENDER_TARGET);
    ID3D12PipelineState *pipeline;

    MUST(ID3D12Device_CreateGraphicsPipelineState(device, desc, &IID_ID3D12PipelineState, (void **)&pipeline));
    ID3D12Device_CreateRenderTargetView(device, target, NULL, view);
    ID3D12GraphicsCommandList_ClearRenderTargetView(list, view, ones, 0, NULL);
    ID3D12GraphicsCommandList_OMSetRenderTargets(list, 1, &view, FALSE, NULL);
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(list, desc->pRootSignature);
    ID3D12GraphicsCommandList_SetPipelineState(list, pipeline);
    ID3D12GraphicsCommandList_SetGraphicsRoot32BitConstants(list, 0, COUNT(hole), hole, 0);
    ID3D12GraphicsCommandList_IASetVertexBuffers(list, 0, 1, &vertices);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(list,
            desc->HS.BytecodeLength ? D3D_PRIMITIVE_TOPOLOGY_3_CONTROL_POINT_PATCHLIST
                                    : D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D12GraphicsCommandList_RSSetViewports(list, 1, &(D3D12_VIEWPORT){0, 0, SIDE, SIDE, 0, 1});
    ID3D12GraphicsCommandList_RSSetScissorRects(list, 1, &(D3D12_RECT){0, 0, SIDE, SIDE});
    ID3D12GraphicsCommandList_DrawInstanced(list, 3, 2, 2, 5);
    return read_back(target, desc->RTVFormats[0], D3D12_RESOURCE_STATE_RENDER_TARGET);
}

static void check_floats(const char *what, const void *data, const float expected[4])
{
    const float *got = data;
    bool close = true;

    for (unsigned int i = 0; i < 4; ++i)
        close &= got[i] > expected[i] - 0.01f && got[i] < expected[i] + 0.01f;
    CHECK_MSG(close, "%s: got %g %g %g %g, expected %g %g %g %g", what, got[0], got[1], got[2], got[3], expected[0],
            expected[1], expected[2], expected[3]);
}

static void check_varyings(const char *what, const char *pixels, float uv_scale, float uv_shift, float ids)
{
    for (unsigned int y = 0; y < SIDE; ++y)
    {
        for (unsigned int x = 0; x < SIDE; ++x)
        {
            const float drawn[] = {((float)x + 0.5f) / SIDE * uv_scale + uv_shift,
                    ((float)y + 0.5f) / SIDE * uv_scale + uv_shift, ids, 1};

            check_floats(what, pixels + y * ROW_PITCH + x * 16, x == 2 && y == 1 ? (float[]){1, 1, 1, 1} : drawn);
        }
    }
}

/* The second instance is on top. Flat varyings come from vertex 0; the domain shader takes those of vertex 2. */
static void test_stages(void)
{
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = graphics_desc("varyings-ps", FLOAT4);

    check_varyings("vertex and pixel", draw(&desc), 1, 0, 0 + 1 * 10);
    desc.GS = shader("swap-gs");
    check_varyings("geometry", draw(&desc), 1, 0, 1 + 0 * 10);
    desc.HS = shader("shift-hs");
    desc.DS = shader("shift-ds");
    desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH;
    check_varyings("all five", draw(&desc), 2, 3, 1 + 2 * 10);
}

/* Vulkan has no alpha-only format, so libvkd3d has the shader move alpha into red. */
static void test_output_swizzle(void)
{
    const D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = graphics_desc("colours-ps", DXGI_FORMAT_A8_UNORM);

    CHECK_EQ(*(const uint8_t *)draw(&desc), 204);
}

/* Each instance leaves first + second * what was there. */
static void test_dual_source_blending(void)
{
    static const float first[] = {0.2f, 0.4f, 0.6f, 0.8f}, second[] = {0.125f, 0.25f, 0.375f, 0.5f};
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = graphics_desc("colours-ps", FLOAT4);
    float expected[4];

    desc.BlendState.RenderTarget[0] = (D3D12_RENDER_TARGET_BLEND_DESC){TRUE, FALSE, D3D12_BLEND_ONE,
            D3D12_BLEND_SRC1_COLOR, D3D12_BLEND_OP_ADD, D3D12_BLEND_ONE, D3D12_BLEND_SRC1_ALPHA, D3D12_BLEND_OP_ADD,
            D3D12_LOGIC_OP_NOOP, D3D12_COLOR_WRITE_ENABLE_ALL};
    for (unsigned int i = 0; i < 4; ++i)
        expected[i] = first[i] + second[i] * (first[i] + second[i]);
    check_floats("dual source", draw(&desc), expected);
}

static void test_stream_output(void)
{
    static const D3D12_SO_DECLARATION_ENTRY entries[] = {
            {0, "TEXCOORD", 0, 0, 2, 0}, {0, NULL, 0, 0, 2, 0}, {0, "SV_Position", 0, 0, 4, 0}};
    static const float expected[][4] = {
            {0, 0, 0, 0}, {-1, 1, 0, 1}, {2, 0, 0, 0}, {3, 1, 0, 1}, {0, 2, 0, 0}, {-1, -3, 0, 1}};
    static const UINT stride = 32;
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = graphics_desc("varyings-ps", FLOAT4);
    ID3D12Resource *buffer = create_filled(0, 0, D3D12_RESOURCE_STATE_STREAM_OUT, "", 0);
    const D3D12_GPU_VIRTUAL_ADDRESS address = ID3D12Resource_GetGPUVirtualAddress(buffer);
    const UINT part = BUFFER_SIZE / D3D12_SO_BUFFER_SLOT_COUNT, size = part / 2;
    D3D12_STREAM_OUTPUT_BUFFER_VIEW views[D3D12_SO_BUFFER_SLOT_COUNT];
    const char *captured;

    /* libvkd3d begins with the counters of all the slots, which Vulkan allows only if all are bound. */
    for (UINT64 i = 0; i < COUNT(views); ++i)
        views[i] = (D3D12_STREAM_OUTPUT_BUFFER_VIEW){address + i * part, size, address + i * part + size};
    desc.StreamOutput = (D3D12_STREAM_OUTPUT_DESC){entries, COUNT(entries), &stride, 1, 0};
    ID3D12GraphicsCommandList_SOSetTargets(list, 0, COUNT(views), views);
    draw(&desc);
    captured = read_back(buffer, 0, D3D12_RESOURCE_STATE_STREAM_OUT);
    for (unsigned int i = 0; i < COUNT(expected); ++i)
        check_floats("stream output", captured + i * 16, expected[i]);
}

static void test_all(enum vkd3d_shader_source_type type)
{
    bytecode_type = type;
    test_compute();
    test_stages();
    test_output_swizzle();
    test_dual_source_blending();
    test_stream_output();
}

int main(void)
{
    printf("Running on %s.\n", vkd3d_shader_get_version(NULL, NULL));
    create_device();
    for_each_bytecode(test_all);
    return check_finish();
}
