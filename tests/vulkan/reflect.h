/* Finds what a SPIR-V module expects its pipeline to supply. */
#ifndef TESTS_VULKAN_REFLECT_H
#define TESTS_VULKAN_REFLECT_H

#include "vulkan/pipeline.h"

struct vulkan_variable
{
    bool is_descriptor;

    uint32_t set, binding;
    VkDescriptorType type;
    /* 0 for a runtime array. */
    uint32_t count;
    /* For images. */
    VkImageViewType view_type;
    bool multisampled;

    /* For inputs. The semantic points into the module, and is NULL if the module does not give it. */
    uint32_t location;
    const char *semantic;
};

/* Lists the descriptors, and the inputs that have a location. The caller frees the list. */
struct vulkan_variable *vulkan_reflect(const struct vulkan_shader *shader, uint32_t *count);

#endif
