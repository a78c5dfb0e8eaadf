/* Decides which storage images state a format. One that does has a single channel, so it is left out wherever Vulkan
 * allows. An atomic needs it, but the other entries of the same array or heap may have more channels, so there the
 * atomic gets a view of its own. So does an atomic on floats that is to work on their bits, and a 64-bit atomic on
 * texels that are declared as words. */
#include "lower/support.h"

static bool is_typed_uav(const struct vsir_resource *resource)
{
    return vsir_resource_is_uav(resource) && !vsir_resource_is_raw(resource);
}

static bool may_read_without_format(const struct vsir_job *job, const struct vsir_resource *image)
{
    const bool needs_to = (job->program->properties.flags & VSIR_PROGRAM_WIDE_UAV_READS)
            || image->data_type == VSIR_DATA_UNORM || image->data_type == VSIR_DATA_SNORM;

    return (job->target->features & TARGET_FEATURE_FORMATLESS_READS) || (needs_to && job->target->trusts_uav_reads);
}

static bool needs_format(const struct vsir_job *job, const struct vsir_resource *image)
{
    const bool has_narrow_atomics = (image->flags & VSIR_RESOURCE_ATOMIC) && !(image->flags & VSIR_RESOURCE_ATOMIC64);

    if (image->data_type >= VSIR_DATA_UINT64 || (has_narrow_atomics && image->count == 1))
        return true;
    return (image->flags & VSIR_RESOURCE_READ) && !may_read_without_format(job, image);
}

static bool prepare(struct vsir_job *job)
{
    for (uint32_t i = 0; i < job->program->resources.count; ++i)
    {
        struct vsir_resource *resource = &job->program->resources.items[i];

        if (is_typed_uav(resource) && needs_format(job, resource))
            resource->flags |= VSIR_RESOURCE_HAS_FORMAT;
    }
    return true;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction atomic = *vsir_get(job->program, id);
    struct vsir_resource *image = vsir_resource_of(job->program, atomic.operands[0]), view;
    const bool as_bits = vsir_data_scalar(image->data_type) == VSIR_F32
            && (atomic.literal != VSIR_ATOMIC_EXCHANGE || !target_allows(job->target, TARGET_FLOAT_IMAGE_ATOMICS));
    const bool as_wide = atomic.type == VSIR_U64 && image->data_type < VSIR_DATA_UINT64;

    if (!as_bits && !as_wide && (image->flags & VSIR_RESOURCE_HAS_FORMAT))
        return;
    if (image->flags & (VSIR_RESOURCE_READ | VSIR_RESOURCE_WRITTEN))
        image->flags |= VSIR_RESOURCE_ALIASED;
    view = *image;
    view.flags |= VSIR_RESOURCE_HAS_FORMAT;
    if (as_bits || as_wide)
        view.data_type = as_wide ? VSIR_DATA_UINT64 : VSIR_DATA_UINT;
    atomic.operands[0] = lower_view_handle(job, atomic.operands[0], MADE_ATOMIC_VIEW, view.data_type, &view);
}

const struct vsir_pass lower_image_formats = {
        .name = "image-formats", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_IMAGE_ATOMIC)};
