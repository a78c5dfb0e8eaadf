/* Gives resources the names that the reflection data has for their registers. */
#include "dxbc/reflection.h"
#include "tpf/tpf.h"
#include "vsir/names.h"

void tpf_name_resources(struct vsir_program *program, const struct dxbc_container *container)
{
    const struct reflected_bindings bindings = reflection_read_bindings(program->arena, container);
    const uint32_t count = min_u32(program->resources.count, REFLECTION_MAX_RECORDS);

    for (uint32_t i = 0; bindings.count && i < count; ++i)
    {
        struct vsir_resource *resource = &program->resources.items[i];
        const struct reflected_binding *binding =
                reflection_find_binding(bindings, resource->descriptor_type, resource->space, resource->first_register);

        if (!binding)
            continue;
        resource->name = binding->name;
        /* Before model 5.1, the code declares each member of an array by itself. */
        if (resource->count == 1 && binding->count != 1)
            resource->name =
                    vsir_member_name(program->arena, binding->name, resource->first_register - binding->first_register);
    }
}
