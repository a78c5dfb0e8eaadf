#include "vsir/text.h"

#define NAMED_FIELD(type, name, member, highest) \
    { \
        name, offsetof(struct type, member), sizeof(((struct type *)0)->member), highest \
    }
#define FIELD(type, member, highest) NAMED_FIELD(type, #member, member, highest)

const struct vsir_text_field vsir_property_fields[] = {
        FIELD(vsir_properties, flags, UINT32_MAX),
        NAMED_FIELD(vsir_properties, "group_size_x", group_size[0], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "group_size_y", group_size[1], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "group_size_z", group_size[2], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "least_wave_size", wave_size[0], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "most_wave_size", wave_size[1], UINT32_MAX),
        NAMED_FIELD(vsir_properties, "preferred_wave_size", wave_size[2], UINT32_MAX),
        FIELD(vsir_properties, input_primitive, UINT32_MAX),
        FIELD(vsir_properties, output_primitive, UINT32_MAX),
        FIELD(vsir_properties, input_vertices, UINT32_MAX),
        FIELD(vsir_properties, output_vertices, UINT32_MAX),
        FIELD(vsir_properties, output_primitives, UINT32_MAX),
        FIELD(vsir_properties, instances, UINT32_MAX),
        FIELD(vsir_properties, domain, VSIR_DOMAIN_QUAD),
        FIELD(vsir_properties, partitioning, UINT32_MAX),
        FIELD(vsir_properties, tessellator_output, UINT32_MAX),
        FIELD(vsir_properties, max_tess_factor, UINT32_MAX),
        FIELD(vsir_properties, ray_query_count, UINT32_MAX),
        {0},
};

const struct vsir_text_field vsir_element_fields[] = {
        FIELD(vsir_element, semantic_index, UINT32_MAX),
        FIELD(vsir_element, sysval, VSIR_SYSVAL_COUNT - 1),
        FIELD(vsir_element, data_type, VSIR_DATA_INT),
        FIELD(vsir_element, interpolation, VSIR_INTERPOLATION_PER_VERTEX),
        FIELD(vsir_element, stream, UINT8_MAX),
        FIELD(vsir_element, first_register, UINT8_MAX),
        FIELD(vsir_element, rows, UINT8_MAX),
        FIELD(vsir_element, first_component, 3),
        FIELD(vsir_element, columns, 4),
        FIELD(vsir_element, flags, UINT16_MAX),
        FIELD(vsir_element, location, UINT32_MAX),
        FIELD(vsir_element, component, 3),
        FIELD(vsir_element, vertices, UINT32_MAX),
        NAMED_FIELD(vsir_element, "capture_buffer", capture.buffer, UINT32_MAX),
        NAMED_FIELD(vsir_element, "capture_offset", capture.offset, UINT32_MAX),
        NAMED_FIELD(vsir_element, "capture_stride", capture.stride, UINT32_MAX),
        {0},
};

const struct vsir_text_field vsir_resource_fields[] = {
        FIELD(vsir_resource, descriptor_type, VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER),
        FIELD(vsir_resource, kind, VSIR_RESOURCE_KIND_COUNT - 1),
        FIELD(vsir_resource, data_type, VSIR_DATA_INT64),
        FIELD(vsir_resource, role, VSIR_ROLE_SUPPORT),
        FIELD(vsir_resource, flags, UINT32_MAX),
        FIELD(vsir_resource, space, UINT32_MAX),
        FIELD(vsir_resource, first_register, UINT32_MAX),
        FIELD(vsir_resource, count, UINT32_MAX),
        FIELD(vsir_resource, size, UINT32_MAX),
        FIELD(vsir_resource, record, UINT32_MAX),
        FIELD(vsir_resource, descriptor, VSIR_DESCRIPTOR_COUNT - 1),
        FIELD(vsir_resource, element, VSIR_TYPE_LIMIT - 1),
        FIELD(vsir_resource, set, UINT32_MAX),
        FIELD(vsir_resource, binding, UINT32_MAX),
        FIELD(vsir_resource, byte_offset, UINT32_MAX),
        FIELD(vsir_resource, array_length, UINT32_MAX),
        {0},
};

const struct vsir_text_field vsir_variable_fields[] = {
        FIELD(vsir_variable, storage, VSIR_STORAGE_COUNT - 1),
        FIELD(vsir_variable, length, UINT32_MAX),
        {0},
};

const char *const vsir_scalar_type_names[] = {"void", "bool", "u16", "u32", "u64", "f16", "f32", "f64", "handle", NULL};
const char *const vsir_flag_names[] = {"precise", "non_uniform", "sparse", "no_helpers", "mad", NULL};
const char *const vsir_hint_names[] = {"branch", "flatten", "loop", "unroll", NULL};
const char *const vsir_signature_names[] = {"input", "output", "patch", NULL};
const char *const vsir_terminator_names[] = {"unreachable", "return", "jump", "branch", "switch", NULL};
