/* Some callers bind each register by itself: libvkd3d 1.2 does, and so does OpenGL through combined samplers.
 * Where no binding covers a range, each register that the shader names by a constant becomes a resource of its own.
 * A dynamic index stays with the range, and is refused for want of a binding. */
#include "spirv/bindings.h"

/* NULL if there is none. */
static bool *find_unbound_ranges(const struct vsir_program *program, const struct spirv_target *target)
{
    const struct spirv_binder binder = {program, target, NULL};
    bool *unbound = NULL;

    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &program->resources.items[i];

        if (resource->count == 1 || resource->flags & VSIR_RESOURCE_HEAP || spirv_binding_entry(&binder, resource))
            continue;
        if (!unbound)
            unbound = ARENA_NEW(program->arena, bool, program->resources.count);
        unbound[i] = true;
    }
    return unbound;
}

void spirv_split_ranges(struct vsir_program *program, const struct spirv_target *target)
{
    const bool *unbound = spirv_gives_bindings(target) ? find_unbound_ranges(program, target) : NULL;
    struct hash_table singles = {0};

    for (vsir_id id = 1; unbound && id < program->instructions.count; ++id)
    {
        struct vsir_instruction *handle = vsir_get(program, id);
        uint32_t number, *single;

        if (handle->op != VSIR_OP_HANDLE || !unbound[handle->literal]
                || !vsir_is_constant(program, handle->operands[0]))
            continue;
        number = (uint32_t)vsir_get(program, handle->operands[0])->bits;
        single = hash_table_slot(program->arena, &singles, handle->literal, number);
        if (!*single)
        {
            struct vsir_resource resource = program->resources.items[handle->literal];

            resource.first_register = number;
            resource.count = 1;
            *single = program->resources.count;
            *VECTOR_PUSH(program->arena, &program->resources) = resource;
        }
        handle->literal = *single;
    }
}
