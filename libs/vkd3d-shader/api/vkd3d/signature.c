#include "api/vkd3d/signature.h"
#include "api/vkd3d/call.h"
#include "dxbc/signature.h"
#include "target/layout.h"

#include <stdlib.h>

struct vkd3d_shader_signature export_signature(
        struct shader_context *context, const struct vkd3d_shader_signature *signature)
{
    const size_t elements_size = signature->element_count * sizeof(*signature->elements);
    struct vkd3d_shader_signature_element *elements;
    const char *first_name, *last_name;
    size_t names_size;
    char *names;

    if (!signature->element_count)
        return (struct vkd3d_shader_signature){0};

    /* Names may be shared, so they are copied as one span. */
    first_name = last_name = signature->elements[0].semantic_name;
    for (uint32_t i = 1; i < signature->element_count; ++i)
    {
        const char *name = signature->elements[i].semantic_name;

        first_name = name < first_name ? name : first_name;
        last_name = name > last_name ? name : last_name;
    }
    names_size = (size_t)(last_name - first_name) + strlen(last_name) + 1;

    if (!(elements = malloc(elements_size + names_size)))
        context_unwind(context, VKD3D_ERROR_OUT_OF_MEMORY);
    memcpy(elements, signature->elements, elements_size);
    names = memcpy(elements + signature->element_count, first_name, names_size);
    for (uint32_t i = 0; i < signature->element_count; ++i)
        elements[i].semantic_name = names + (elements[i].semantic_name - first_name);
    return (struct vkd3d_shader_signature){elements, signature->element_count};
}

struct parse_call
{
    const struct vkd3d_shader_code *code;
    struct vkd3d_shader_signature *signature;
};

static void parse_input(struct shader_context *context, void *data)
{
    const struct parse_call *call = data;
    struct vkd3d_shader_signature signature;
    struct dxbc_container container;

    dxbc_parse(context, call->code, 0, &container);
    signature = dxbc_read_signature(context, &container, DXBC_SIGNATURE_INPUT);
    *call->signature = export_signature(context, &signature);
}

int vkd3d_shader_parse_input_signature(
        const struct vkd3d_shader_code *dxbc, struct vkd3d_shader_signature *signature, char **messages)
{
    *signature = (struct vkd3d_shader_signature){0};
    return call_in_context(parse_input, &(struct parse_call){dxbc, signature}, messages);
}

void vkd3d_shader_free_shader_signature(struct vkd3d_shader_signature *signature)
{
    free(signature->elements);
    *signature = (struct vkd3d_shader_signature){0};
}

struct vkd3d_shader_signature_element *vkd3d_shader_find_signature_element(
        const struct vkd3d_shader_signature *signature, const char *semantic_name, unsigned int semantic_index,
        unsigned int stream_index)
{
    for (unsigned int i = 0; i < signature->element_count; ++i)
    {
        struct vkd3d_shader_signature_element *element = &signature->elements[i];

        if (element->semantic_index == semantic_index && element->stream_index == stream_index
                && semantic_names_equal(element->semantic_name, semantic_name))
            return element;
    }
    return NULL;
}

void vkd3d_shader_build_varying_map(const struct vkd3d_shader_signature *output_signature,
        const struct vkd3d_shader_signature *input_signature, unsigned int *count,
        struct vkd3d_shader_varying_map *varyings)
{
    *count = 0;
    for (unsigned int i = 0; i < input_signature->element_count; ++i)
    {
        const struct vkd3d_shader_signature_element *input = &input_signature->elements[i], *output;
        unsigned int index = output_signature->element_count;

        /* System values travel as built-ins, which have no location. */
        if (input->sysval_semantic != VKD3D_SHADER_SV_NONE)
            continue;
        output = vkd3d_shader_find_signature_element(output_signature, input->semantic_name, input->semantic_index, 0);
        if (output)
            index = (unsigned int)(output - output_signature->elements);
        else if (!input->semantic_index && semantic_names_equal(input->semantic_name, "FOG"))
            index = VARYING_ADDED_FOG;
        varyings[(*count)++] = (struct vkd3d_shader_varying_map){
                .output_signature_index = index,
                .input_register_index = input->register_index,
                .input_mask = input->mask,
        };
    }
}
