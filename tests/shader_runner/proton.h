/* The layout of a pipeline that binds as vkd3d-proton does.
 *
 * There is one heap. Shader model 6.6 indexes its start, and a table for each kind of slot follows. Each descriptor
 * type has a binding that spans all of it. Buffers in it are windows, and counters and scenes are addresses.
 * Constant buffer 0 is a root descriptor. Ray tracing stages find the tables and that buffer in the shader record. */
#ifndef SHADER_RUNNER_PROTON_H
#define SHADER_RUNNER_PROTON_H

#include "dxil_spirv_c.h"
#include "shader_runner/runner.h"

#define TABLE_COUNT (RESOURCE_SAMPLER + 1)
#define HEAP_SIZE ((TABLE_COUNT + 1) * MAX_SLOTS)
/* A table's first descriptor is this far beyond the index that its word holds. */
#define TABLE_OFFSET 3
/* Heap index i has entry i * 2 + 1 of the address table. The offset buffer has bytes at i * 2, and then texels. */
#define ENTRY_STRIDE 2
#define ADDRESS_ENTRY 1
#define HANDLE_SIZE_LOG2 5
#define FIRST_VIEW_CONSTANT 1000

#define ROOT_SLOTS 3
#define ROOT_CONSTANT_WORDS 10

/* The others have the numbers of their descriptor types. */
enum
{
    BINDING_OFFSETS = 20,
    BINDING_ADDRESSES,
};

struct root_block
{
    /* The first slots of SRVs and of UAVs, if they are root descriptors, and constant buffer 0. */
    uint64_t addresses[2 * ROOT_SLOTS + 1];
    uint32_t constants[ROOT_CONSTANT_WORDS];
    uint32_t tables[TABLE_COUNT];
};

#define ROOT_CBV (2 * ROOT_SLOTS)

/* An odd count of constants puts a gap before the first address. */
struct shader_record
{
    uint32_t constants[ROOT_CONSTANT_WORDS - 1];
    uint64_t cbv;
    uint64_t tables[TABLE_COUNT];
};

struct mesh_output
{
    const char *semantic;
    uint32_t semantic_index;
    dxil_spv_vulkan_shader_stage_io place;
};

/* A copy of a buffer, with other bytes before and after it. */
struct window
{
    const struct vulkan_resource *original;
    struct vulkan_resource *copy;
    uint32_t texel_size;
};

struct proton_pipeline
{
    /* What each stage leaves for the next. */
    VECTOR(struct mesh_output) mesh_outputs;
    unsigned int patch_location;

    /* For each element of the heap, the bit of each descriptor type that a shader may take from it. */
    uint16_t types[HEAP_SIZE];
    struct window windows[HEAP_SIZE];
    struct vulkan_resource *offsets, *addresses;
};

static inline uint32_t table_start(enum resource_kind kind)
{
    return (kind + 1u) * MAX_SLOTS;
}

#endif
