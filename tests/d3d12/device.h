/* Just enough Direct3D 12 to run a shader and read what it wrote, on libvkd3d or on Windows. */
#ifndef TESTS_D3D12_DEVICE_H
#define TESTS_D3D12_DEVICE_H

#define COBJMACROS
#define INITGUID
#define WIDL_C_INLINE_WRAPPERS
#ifdef _WIN32
/* MinGW's own definition is "extern", and its wrappers put "static" before it. */
#define FORCEINLINE inline __attribute__((always_inline))
#include <windows.h>
#include <d3d12.h>
#define create_event() CreateEventA(NULL, FALSE, FALSE, NULL)
#define wait_for_event(event) WaitForSingleObject(event, INFINITE)
#else
#include <vkd3d_utils.h>
#define create_event() vkd3d_create_event()
#define wait_for_event(event) vkd3d_wait_event(event, VKD3D_INFINITE)
#endif

#include "../check.h"

#define MUST(call) REQUIRE(SUCCEEDED(call))

/* Every texture is SIDE by SIDE, and every buffer has room for one. */
#define SIDE 4
#define ROW_PITCH D3D12_TEXTURE_DATA_PITCH_ALIGNMENT
#define BUFFER_SIZE (SIDE * ROW_PITCH)

/* Objects last until the process ends. */
static ID3D12Device *device;
static ID3D12CommandQueue *queue;
static ID3D12CommandAllocator *allocator;
static ID3D12GraphicsCommandList *list;
static ID3D12Fence *fence;
static HANDLE fence_event;

static inline void create_device(void)
{
    const D3D12_COMMAND_QUEUE_DESC queue_desc = {.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};

    MUST(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device));
    MUST(ID3D12Device_CreateCommandQueue(device, &queue_desc, &IID_ID3D12CommandQueue, (void **)&queue));
    MUST(ID3D12Device_CreateCommandAllocator(
            device, queue_desc.Type, &IID_ID3D12CommandAllocator, (void **)&allocator));
    MUST(ID3D12Device_CreateCommandList(
            device, 0, queue_desc.Type, allocator, NULL, &IID_ID3D12GraphicsCommandList, (void **)&list));
    MUST(ID3D12Device_CreateFence(device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void **)&fence));
    fence_event = create_event();
}

static inline void execute_and_wait(void)
{
    static UINT64 submissions;

    MUST(ID3D12GraphicsCommandList_Close(list));
    ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&list);
    MUST(ID3D12CommandQueue_Signal(queue, fence, ++submissions));
    MUST(ID3D12Fence_SetEventOnCompletion(fence, submissions, fence_event));
    wait_for_event(fence_event);
    MUST(ID3D12GraphicsCommandList_Reset(list, allocator, NULL));
}

static inline void transition(ID3D12Resource *resource, D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after)
{
    const D3D12_RESOURCE_BARRIER barrier = {.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
            .Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, before, after}};

    ID3D12GraphicsCommandList_ResourceBarrier(list, 1, &barrier);
}

/* DXGI_FORMAT_UNKNOWN makes a buffer. */
static inline ID3D12Resource *create_resource(
        D3D12_HEAP_TYPE heap_type, DXGI_FORMAT format, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state)
{
    const D3D12_HEAP_PROPERTIES heap = {.Type = heap_type};
    const D3D12_RESOURCE_DESC desc = {
            .Dimension = format ? D3D12_RESOURCE_DIMENSION_TEXTURE2D : D3D12_RESOURCE_DIMENSION_BUFFER,
            .Width = format ? SIDE : BUFFER_SIZE,
            .Height = format ? SIDE : 1,
            .DepthOrArraySize = 1,
            .MipLevels = 1,
            .Format = format,
            .SampleDesc.Count = 1,
            .Layout = format ? D3D12_TEXTURE_LAYOUT_UNKNOWN : D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
            .Flags = flags};
    ID3D12Resource *resource;

    MUST(ID3D12Device_CreateCommittedResource(
            device, &heap, D3D12_HEAP_FLAG_NONE, &desc, state, NULL, &IID_ID3D12Resource, (void **)&resource));
    return resource;
}

static inline ID3D12Resource *create_upload_buffer(const void *data, size_t size)
{
    ID3D12Resource *buffer = create_resource(D3D12_HEAP_TYPE_UPLOAD, 0, 0, D3D12_RESOURCE_STATE_GENERIC_READ);
    void *mapped;

    MUST(ID3D12Resource_Map(buffer, 0, NULL, &mapped));
    memcpy(memset(mapped, 0, BUFFER_SIZE), data, size);
    ID3D12Resource_Unmap(buffer, 0, NULL);
    return buffer;
}

/* Copies a whole buffer; or, given its format, a whole texture to or from a buffer. */
static inline void copy(ID3D12Resource *to, ID3D12Resource *from, DXGI_FORMAT format, bool to_texture)
{
    D3D12_TEXTURE_COPY_LOCATION ends[] = {{.pResource = to}, {.pResource = from}};

    ends[to_texture].Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT;
    ends[to_texture].PlacedFootprint.Footprint = (D3D12_SUBRESOURCE_FOOTPRINT){format, SIDE, SIDE, 1, ROW_PITCH};
    if (format)
        ID3D12GraphicsCommandList_CopyTextureRegion(list, &ends[0], 0, 0, 0, &ends[1], NULL);
    else
        ID3D12GraphicsCommandList_CopyBufferRegion(list, to, 0, from, 0, BUFFER_SIZE);
}

/* What "data" does not fill is zero. */
static inline ID3D12Resource *create_filled(
        DXGI_FORMAT format, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state, const void *data, size_t size)
{
    ID3D12Resource *resource = create_resource(D3D12_HEAP_TYPE_DEFAULT, format, flags, D3D12_RESOURCE_STATE_COPY_DEST);

    copy(resource, create_upload_buffer(data, size), format, true);
    transition(resource, D3D12_RESOURCE_STATE_COPY_DEST, state);
    return resource;
}

/* Runs what has been recorded. The resource is left as a copy source. */
static inline const void *read_back(ID3D12Resource *resource, DXGI_FORMAT format, D3D12_RESOURCE_STATES state)
{
    ID3D12Resource *buffer = create_resource(D3D12_HEAP_TYPE_READBACK, 0, 0, D3D12_RESOURCE_STATE_COPY_DEST);
    void *mapped;

    transition(resource, state, D3D12_RESOURCE_STATE_COPY_SOURCE);
    copy(buffer, resource, format, false);
    execute_and_wait();
    MUST(ID3D12Resource_Map(buffer, 0, NULL, &mapped));
    return mapped;
}

static inline ID3D12DescriptorHeap *create_heap(D3D12_DESCRIPTOR_HEAP_TYPE type, D3D12_DESCRIPTOR_HEAP_FLAGS flags)
{
    const D3D12_DESCRIPTOR_HEAP_DESC desc = {.Type = type, .NumDescriptors = 8, .Flags = flags};
    ID3D12DescriptorHeap *heap;

    MUST(ID3D12Device_CreateDescriptorHeap(device, &desc, &IID_ID3D12DescriptorHeap, (void **)&heap));
    return heap;
}

static inline ID3D12RootSignature *create_root_signature(const D3D12_ROOT_SIGNATURE_DESC *desc)
{
    ID3D12RootSignature *signature;
    ID3DBlob *blob;

    MUST(D3D12SerializeRootSignature(desc, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL));
    MUST(ID3D12Device_CreateRootSignature(device, 0, ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob),
            &IID_ID3D12RootSignature, (void **)&signature));
    return signature;
}

#endif
