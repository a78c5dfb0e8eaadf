/* The language of root signatures, as in [RootSignature("CBV(b0), DescriptorTable(SRV(t0))")]. */
#ifndef VKD3D_HLSL_ROOT_SIGNATURE_H
#define VKD3D_HLSL_ROOT_SIGNATURE_H

#include "base/context.h"

struct root_signature_fault
{
    char text[160];
};

/* Returns the data of an RTS0 section in the arena. If the text is wrong, returns no data and describes the fault. */
struct vkd3d_shader_code hlsl_translate_root_signature(
        struct shader_context *context, const char *text, uint32_t version, struct root_signature_fault *fault);

/* Whether the profile is one of rootsig_1_0 to rootsig_1_2. */
bool hlsl_wants_root_signature(const struct vkd3d_shader_compile_info *info);
/* For those profiles, whose entry point names a macro. Returns a container with only the root signature. */
struct vkd3d_shader_code hlsl_compile_root_signature(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info);

#endif
