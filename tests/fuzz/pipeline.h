/* What a caller such as libvkd3d says about a shader's pipeline, made up at random to fit what a scan found. */
#ifndef TESTS_FUZZ_PIPELINE_H
#define TESTS_FUZZ_PIPELINE_H

#include "random.h"
#include "vkd3d-common/arena.h"
#include "vkd3d_shader_ext.h"

/* Returns a chain of structures that ends in "next". It may also change "target". */
const void *describe_pipeline(struct arena *arena, struct random *random,
        const struct vkd3d_shader_scan_descriptor_info *descriptors,
        const struct vkd3d_shader_scan_signature_info *signatures, struct vkd3d_shader_spirv_target_info *target,
        const void *next);

#endif
