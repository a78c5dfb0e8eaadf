/* SPIRV-Tools' validator, in process: starting spirv-val would take ten times as long as a mutant does. */
#ifndef TESTS_FUZZ_VALIDATOR_H
#define TESTS_FUZZ_VALIDATOR_H

#include "vkd3d_shader.h"

enum validator_rules
{
    RULES_VULKAN,
    /* With VK_KHR_maintenance8. */
    RULES_PROTON,
    RULES_OPENGL,
};

/* Looks for the shared library in the prefix of SPIRV_VAL, or else on the loader's path. Debian has none. */
bool validator_is_available(void);
/* Returns NULL if the module is valid for the earliest Vulkan that takes its version, or if there is no validator.
 * The text lasts until the next call. */
const char *validate_spirv(struct vkd3d_shader_code module, enum validator_rules rules);

#endif
