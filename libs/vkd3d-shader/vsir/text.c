#include "vsir/text.h"

#define ANY_FIELD(type, name, member, highest, words) \
    { \
        name, offsetof(struct type, member), sizeof(((struct type *)0)->member), highest, words \
    }
#define NAMED_FIELD(type, name, member, highest) ANY_FIELD(type, name, member, highest, NULL)
#define FIELD(type, member, highest) ANY_FIELD(type, #member, member, highest, NULL)
#define SPELT_FIELD(type, member, highest, words) ANY_FIELD(type, #member, member, highest, vsir_##words##_words)

const struct vsir_text_field vsir_property_fields[] = {
        SPELT_FIELD(vsir_properties, flags, UINT32_MAX, program_flag),
        NAMED_FIELD(vsir_properties, "group_size_x", group_size[0], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "group_size_y", group_size[1], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "group_size_z", group_size[2], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "least_wave_size", wave_size[0], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "most_wave_size", wave_size[1], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "preferred_wave_size", wave_size[2], UINT32_MAX),
        SPELT_FIELD(vsir_properties, input_primitive, UINT32_MAX, primitive),
        SPELT_FIELD(vsir_properties, output_primitive, UINT32_MAX, primitive),
        FIELD(vsir_properties, input_vertices, UINT32_MAX),
        FIELD(vsir_properties, output_vertices, UINT32_MAX),
        FIELD(vsir_properties, output_primitives, UINT32_MAX),
        FIELD(vsir_properties, instances, UINT32_MAX),
        SPELT_FIELD(vsir_properties, domain, VSIR_DOMAIN_QUAD, domain),
        SPELT_FIELD(vsir_properties, partitioning, UINT32_MAX, partitioning),
        SPELT_FIELD(vsir_properties, tessellator_output, UINT32_MAX, tessellator_output),
        FIELD(vsir_properties, max_tess_factor, UINT32_MAX),
        FIELD(vsir_properties, ray_query_count, UINT32_MAX),
        FIELD(vsir_properties, hit_object_count, UINT32_MAX),
        {0},
};

const struct vsir_text_field vsir_element_fields[] = {
        FIELD(vsir_element, semantic_index, UINT32_MAX),
        SPELT_FIELD(vsir_element, sysval, VSIR_SYSVAL_COUNT - 1, sysval),
        SPELT_FIELD(vsir_element, data_type, VSIR_DATA_INT, data_type),
        SPELT_FIELD(vsir_element, interpolation, VSIR_INTERPOLATION_PER_VERTEX, interpolation),
        FIELD(vsir_element, stream, UINT8_MAX),
        SPELT_FIELD(vsir_element, first_register, UINT8_MAX, register),
        FIELD(vsir_element, rows, UINT8_MAX),
        FIELD(vsir_element, first_component, 3),
        FIELD(vsir_element, columns, 4),
        SPELT_FIELD(vsir_element, flags, UINT16_MAX, element_flag),
        FIELD(vsir_element, location, UINT32_MAX),
        FIELD(vsir_element, component, 3),
        FIELD(vsir_element, vertices, UINT32_MAX),
        NAMED_FIELD(vsir_element, "capture_buffer", capture.buffer, UINT32_MAX),
        NAMED_FIELD(vsir_element, "capture_offset", capture.offset, UINT32_MAX),
        NAMED_FIELD(vsir_element, "capture_stride", capture.stride, UINT32_MAX),
        {0},
};

const struct vsir_text_field vsir_resource_fields[] = {
        SPELT_FIELD(vsir_resource, descriptor_type, VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER, descriptor_type),
        SPELT_FIELD(vsir_resource, kind, VSIR_RESOURCE_KIND_COUNT - 1, resource_kind),
        SPELT_FIELD(vsir_resource, data_type, VSIR_DATA_INT64, data_type),
        SPELT_FIELD(vsir_resource, role, VSIR_ROLE_SUPPORT, role),
        SPELT_FIELD(vsir_resource, flags, UINT32_MAX, resource_flag),
        FIELD(vsir_resource, space, UINT32_MAX),
        FIELD(vsir_resource, first_register, UINT32_MAX),
        SPELT_FIELD(vsir_resource, count, UINT32_MAX, count),
        FIELD(vsir_resource, size, UINT32_MAX),
        FIELD(vsir_resource, record, UINT32_MAX),
        SPELT_FIELD(vsir_resource, descriptor, VSIR_DESCRIPTOR_COUNT - 1, descriptor),
        SPELT_FIELD(vsir_resource, element, VSIR_TYPE_LIMIT - 1, type),
        FIELD(vsir_resource, set, UINT32_MAX),
        FIELD(vsir_resource, binding, UINT32_MAX),
        FIELD(vsir_resource, byte_offset, UINT32_MAX),
        SPELT_FIELD(vsir_resource, array_length, UINT32_MAX, count),
        {0},
};

const struct vsir_text_field vsir_variable_fields[] = {
        SPELT_FIELD(vsir_variable, storage, VSIR_STORAGE_COUNT - 1, storage),
        FIELD(vsir_variable, length, UINT32_MAX),
        {0},
};

const char *const vsir_flag_names[] = {
        "precise", "non_uniform", "sparse", "no_helpers", "mad", "in_order", "scalarised", NULL};
const char *const vsir_hint_names[] = {"branch", "flatten", "loop", "unroll", NULL};
const char *const vsir_signature_names[] = {"input", "output", "patch", NULL};
const char *const vsir_terminator_names[] = {"unreachable", "return", "jump", "branch", "switch", NULL};
