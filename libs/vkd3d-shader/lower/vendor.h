/* What the passes for AMD's and NVIDIA's intrinsics share. Both vendors spell an intrinsic as accesses to a UAV that is
 * never bound, and name a real UAV by a store to it that is never made. */
#ifndef VKD3D_LOWER_VENDOR_H
#define VKD3D_LOWER_VENDOR_H

#include "lower/support.h"

bool vendor_is_declared(const struct vsir_program *program, bool (*is_magic)(const struct vsir_resource *));
/* Fails unless the pass has removed every access to the resources that "is_magic" picks. */
void vendor_check_unused(
        const struct vsir_program *program, bool (*is_magic)(const struct vsir_resource *), const char *vendor);
_Noreturn void vendor_fail_malformed(const struct vsir_program *program, const char *vendor);
/* Of an argument that must be a constant. */
uint32_t vendor_constant(const struct vsir_program *program, vsir_id value, const char *vendor);
/* What an earlier intrinsic's result has been replaced with, or else the value itself. */
vsir_id vendor_source(const struct vsir_program *program, vsir_id value);

/* A wave operation, which leaves a pixel shader's helper lanes out as Direct3D's do. */
vsir_id vendor_wave_op(struct vsir_job *job, enum vsir_opcode op, vsir_type type, uint32_t literal, vsir_id value);
/* The lanes for which a u32 is not 0. */
vsir_id vendor_ballot(struct vsir_job *job, vsir_id predicate);
/* Reads a lane of the reader's own 32. */
vsir_id vendor_shuffle(struct vsir_job *job, vsir_id value, vsir_id lane);

struct vendor_atomic
{
    enum vsir_atomic_op op;
    /* Of a raw buffer or a texture. */
    vsir_id handle;
    /* The offset in bytes, or the coordinates. */
    vsir_id address[3];
    /* The low word, then the high one. */
    vsir_id value[2], comparand[2];
};

/* Gives the old value as a u32x2. */
vsir_id vendor_atomic_64(struct vsir_job *job, const struct vendor_atomic *atomic, const char *vendor);

#endif
