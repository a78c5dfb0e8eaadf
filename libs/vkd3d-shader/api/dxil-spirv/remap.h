/* Asking the caller's remappers about a resource. */
#ifndef VKD3D_DXIL_SPIRV_REMAP_H
#define VKD3D_DXIL_SPIRV_REMAP_H

#include "api/dxil-spirv/converter.h"

/* What any of the four remappers says. */
struct answer
{
    dxil_spv_vulkan_binding view, counter, offsets;
    /* A constant buffer that is words of the root block, from this one on. */
    bool is_root_words;
    uint32_t word;
};

/* An unbounded range that the caller has only one descriptor for gets a count of 1. A refusal fails.
 * "number" is the resource's place in its class. */
struct answer ask_remapper(const struct description *d, struct vsir_resource *resource, uint32_t number);
/* Whether the heap's acceleration structures are addresses in a storage buffer, and which. */
bool ask_for_address_table(const struct description *d, dxil_spv_vulkan_binding *table);
/* A power of two that divides each address in a raw or structured buffer, as the remappers are told; otherwise 0. */
uint32_t view_alignment(const struct vsir_resource *resource);
_Noreturn void fail_resource(const struct description *d, const struct vsir_resource *resource, const char *fault);

#endif
