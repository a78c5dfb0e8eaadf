#include "vsir/names.h"

/* Every translation comes here, and snprintf() would cost more than all the rest. */
static char *put_number(char *to, uint32_t number)
{
    char *end = to + 1;

    for (uint32_t rest = number / 10; rest; rest /= 10)
        ++end;
    *end = 0;
    for (char *digit = end; digit > to; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

static char *put_text(char *to, const char *text)
{
    return to + printable_copy(to, text);
}

static char *put_register(char *to, const struct vsir_resource *resource)
{
    *to = vsir_register_letter(resource);
    to = put_number(to + 1, resource->first_register);
    return resource->space ? put_number(put_text(to, "_space"), resource->space) : to;
}

static const char *support_name(const struct vsir_resource *block)
{
    if (block->descriptor == VSIR_DESCRIPTOR_PUSH_CONSTANTS)
        return "push_constants";
    return block->descriptor == VSIR_DESCRIPTOR_SHADER_RECORD ? "shader_record" : "caller_data";
}

uint32_t vsir_resource_name(const struct vsir_resource *resource, char name[VSIR_NAME_SIZE])
{
    const bool is_sampler = resource->kind == VSIR_RESOURCE_SAMPLER;
    char *end;

    if (resource->role == VSIR_ROLE_SUPPORT)
        end = put_text(name, support_name(resource));
    else if (resource->flags & VSIR_RESOURCE_HEAP)
        end = put_text(name, is_sampler ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap");
    else if (resource->name && *resource->name)
        end = put_text(name, resource->name);
    else
        end = put_register(name, resource);
    if (resource->role == VSIR_ROLE_COUNTER)
        end = put_text(end, "_counter");
    return (uint32_t)(end - name);
}

uint32_t vsir_element_name(const struct vsir_element *element, char name[VSIR_NAME_SIZE])
{
    const bool has_semantic = element->semantic_name && *element->semantic_name;
    char *end = put_text(name, has_semantic ? element->semantic_name : vsir_sysval_name(element->sysval));

    if (element->semantic_index)
        end = put_number(end, element->semantic_index);
    return (uint32_t)(end - name);
}

const char *vsir_member_name(struct arena *arena, const char *array, uint32_t index)
{
    char name[VSIR_NAME_SIZE];
    char *end = put_text(name, array);

    end = put_number(put_text(end, "["), index);
    end = put_text(end, "]");
    return arena_strndup(arena, name, (size_t)(end - name));
}
