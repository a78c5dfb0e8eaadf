/* Gives each texture and sampler the name that the constant table has for its register. */
#include "d3dbc/d3dbc.h"
#include "dxbc/reflection.h"
#include "vsir/names.h"

void d3dbc_name_resources(struct vsir_program *program, const struct d3dbc_shader *shader)
{
    const struct reflected_variables constants = reflection_read_constant_table(program->arena, shader->constant_table);

    for (uint32_t i = 0; constants.count && i < program->resources.count; ++i)
    {
        struct vsir_resource *resource = &program->resources.items[i];
        const struct reflected_variable *sampler =
                reflection_find_variable(constants, REFLECTED_SAMPLERS, resource->first_register);

        if (!sampler || resource->kind == VSIR_RESOURCE_CONSTANT_BUFFER)
            continue;
        resource->name = sampler->name;
        if (sampler->size > 1)
            resource->name = vsir_member_name(program->arena, sampler->name, resource->first_register - sampler->start);
    }
}
