/* dx.op functions that make handles. They emit nothing: a handle is made in each block that uses it. */
#include "dxil/operations.h"

vsir_id dxil_handle_argument(const struct dxil_call *c, uint32_t index, uint32_t allowed)
{
    const struct dxil_value *handle = c->arguments[index];
    const struct vsir_resource *resource;

    if (UNLIKELY(handle->kind != DXIL_VALUE_HANDLE))
        dxil_fail_argument(c, index, "a handle of known type");
    resource = &c->program->resources.items[handle->index];
    if (UNLIKELY(!(allowed >> resource->kind & 1)
                || (allowed & (resource->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV ? ONLY_SRV : ONLY_UAV))))
        dxil_fail_argument(c, index, "a resource of another kind");
    return dxil_handle_id(c->r, handle);
}

static struct dxil_value make_handle(
        const struct dxil_call *c, enum dxil_value_kind kind, uint32_t resource, uint32_t index_argument)
{
    const struct dxil_value *non_uniform = c->arguments[c->count - 1];

    return (struct dxil_value){.kind = (uint8_t)kind,
            .flags = (non_uniform->flags & DXIL_CONSTANT) && !non_uniform->bits ? 0 : DXIL_NON_UNIFORM,
            .id = dxil_argument(c, index_argument, VSIR_U32),
            .index = resource};
}

/* A member of a constant structure. */
static uint32_t constant_member(const struct dxil_call *c, uint32_t index, uint32_t member)
{
    const struct dxil_value value = dxil_part(c->r, *c->arguments[index], member);

    if (!(value.flags & DXIL_CONSTANT))
        dxil_fail_argument(c, index, "a constant");
    return (uint32_t)value.bits;
}

struct dxil_value dxil_op_create_handle(const struct dxil_call *c)
{
    const uint32_t class = dxil_constant_argument(c, 0, DXIL_CLASS_COUNT);

    return make_handle(
            c, DXIL_VALUE_HANDLE, dxil_resource_by_id(c->r, class, dxil_constant_argument(c, 1, UINT32_MAX)), 2);
}

/* The binding is the range's first and last registers, its space and its class. */
struct dxil_value dxil_op_binding_handle(const struct dxil_call *c)
{
    const uint32_t first = constant_member(c, 0, 0), space = constant_member(c, 0, 2);

    return make_handle(
            c, DXIL_VALUE_HANDLE, dxil_resource_by_register(c->r, constant_member(c, 0, 3), space, first), 1);
}

struct dxil_value dxil_op_heap_handle(const struct dxil_call *c)
{
    const struct dxil_value *is_sampler = c->arguments[1];

    return make_handle(c, DXIL_VALUE_HEAP_HANDLE, (is_sampler->flags & DXIL_CONSTANT) && is_sampler->bits, 0);
}

/* Loading the resource's global variable has already made the handle. */
struct dxil_value dxil_op_library_handle(const struct dxil_call *c)
{
    if (c->arguments[0]->kind != DXIL_VALUE_HANDLE && c->arguments[0]->kind != DXIL_VALUE_HEAP_HANDLE)
        dxil_fail_argument(c, 0, "a resource");
    return *c->arguments[0];
}

/* A declared resource's type is known from the metadata, unless it is chosen at run time. */
struct dxil_value dxil_op_annotate_handle(const struct dxil_call *c)
{
    struct dxil_value handle = *c->arguments[0];

    if (handle.kind == DXIL_VALUE_HEAP_HANDLE || (handle.kind == DXIL_VALUE_HANDLE && handle.selector))
    {
        const uint32_t basics = constant_member(c, 1, 0);

        handle.kind = DXIL_VALUE_HANDLE;
        handle.index = dxil_heap_view(c->r, basics, constant_member(c, 1, 1));
    }
    return handle;
}
