#include "dxbc/root_signature_words.h"

/* clang-format off */
const struct root_word root_flags[] = {
    {"ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1}, {"DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2},
    {"DENY_HULL_SHADER_ROOT_ACCESS", 0x4}, {"DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8},
    {"DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10}, {"DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20}, {"ALLOW_STREAM_OUTPUT", 0x40},
    {"DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100}, {"DENY_MESH_SHADER_ROOT_ACCESS", 0x200},
    {"CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400}, {"SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800}, {"0", 0}, {0}};
static const struct root_word range_flags[] = {
    {"DESCRIPTORS_VOLATILE", 0x1}, {"DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000},
    /* A root descriptor has only those from here on. */
    {"DATA_VOLATILE", 0x2}, {"DATA_STATIC_WHILE_SET_AT_EXECUTE", 0x4}, {"DATA_STATIC", 0x8}, {"0", 0}, {0}};
static const struct root_word visibilities[] = {
    {"ALL", 0}, {"VERTEX", 1}, {"HULL", 2}, {"DOMAIN", 3}, {"GEOMETRY", 4}, {"PIXEL", 5}, {"AMPLIFICATION", 6},
    {"MESH", 7}, {0}};
const struct root_word root_filters[] = {
    {"MIN_MAG_MIP_POINT", 0x00}, {"MIN_MAG_POINT_MIP_LINEAR", 0x01}, {"MIN_POINT_MAG_LINEAR_MIP_POINT", 0x04},
    {"MIN_POINT_MAG_MIP_LINEAR", 0x05}, {"MIN_LINEAR_MAG_MIP_POINT", 0x10}, {"MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11},
    {"MIN_MAG_LINEAR_MIP_POINT", 0x14}, {"MIN_MAG_MIP_LINEAR", 0x15}, {"MIN_MAG_ANISOTROPIC_MIP_POINT", 0x54},
    {"ANISOTROPIC", 0x55}, {0}};
const struct root_word root_reductions[] = {{"COMPARISON_", 0x80}, {"MINIMUM_", 0x100}, {"MAXIMUM_", 0x180}, {0}};
static const struct root_word address_modes[] = {
    {"WRAP", 1}, {"MIRROR", 2}, {"CLAMP", 3}, {"BORDER", 4}, {"MIRROR_ONCE", 5}, {0}};
static const struct root_word comparisons[] = {
    {"NEVER", 1}, {"LESS", 2}, {"EQUAL", 3}, {"LESS_EQUAL", 4}, {"GREATER", 5}, {"NOT_EQUAL", 6}, {"GREATER_EQUAL", 7},
    {"ALWAYS", 8}, {0}};
static const struct root_word border_colours[] = {
    {"TRANSPARENT_BLACK", 0}, {"OPAQUE_BLACK", 1}, {"OPAQUE_WHITE", 2}, {"OPAQUE_BLACK_UINT", 3},
    {"OPAQUE_WHITE_UINT", 4}, {0}};
static const struct root_word sampler_flags[] = {
    {"UINT_BORDER_COLOR", 0x1}, {"NON_NORMALIZED_COORDINATES", 0x2}, {"0", 0}, {0}};
static const struct root_word unbounded[] = {{"unbounded", UINT32_MAX}, {0}};
static const struct root_word appended[] = {{"DESCRIPTOR_RANGE_OFFSET_APPEND", UINT32_MAX}, {0}};
/* In the order of enum vkd3d_shader_descriptor_type. */
const struct root_word root_descriptor_types[] = {{"SRV", 0}, {"UAV", 1}, {"CBV", 2}, {"Sampler", 3}, {0}};
/* clang-format on */

const struct root_option_info root_options[OPTION_COUNT] = {
        {"filter", FORM_WORD, VKD3D_SHADER_FILTER_ANISOTROPIC, "FILTER_", root_filters},
        {"addressU", FORM_WORD, VKD3D_SHADER_TEXTURE_ADDRESS_MODE_WRAP, "TEXTURE_ADDRESS_", address_modes},
        {"addressV", FORM_WORD, VKD3D_SHADER_TEXTURE_ADDRESS_MODE_WRAP, "TEXTURE_ADDRESS_", address_modes},
        {"addressW", FORM_WORD, VKD3D_SHADER_TEXTURE_ADDRESS_MODE_WRAP, "TEXTURE_ADDRESS_", address_modes},
        {"mipLODBias", FORM_REAL, 0, NULL, NULL},
        {"maxAnisotropy", FORM_INTEGER, 16, NULL, NULL},
        {"comparisonFunc", FORM_WORD, VKD3D_SHADER_COMPARISON_FUNC_LESS_EQUAL, "COMPARISON_", comparisons},
        {"borderColor", FORM_WORD, VKD3D_SHADER_STATIC_BORDER_COLOUR_OPAQUE_WHITE, "STATIC_BORDER_COLOR_",
                border_colours},
        {"minLOD", FORM_REAL, 0, NULL, NULL},
        /* The bits of FLT_MAX. */
        {"maxLOD", FORM_REAL, 0x7f7fffff, NULL, NULL},
        {"a register", FORM_INTEGER, 0, NULL, NULL},
        {"space", FORM_INTEGER, 0, NULL, NULL},
        {"visibility", FORM_WORD, VKD3D_SHADER_VISIBILITY_ALL, "SHADER_VISIBILITY_", visibilities},
        {"num32BitConstants", FORM_INTEGER, 0, NULL, NULL},
        {"numDescriptors", FORM_INTEGER, 1, NULL, unbounded},
        {"offset", FORM_INTEGER, UINT32_MAX, NULL, appended},
        {"flags", FORM_FLAGS, 0, "", range_flags},
        {"flags", FORM_FLAGS, 0, "", range_flags + 2},
        {"flags", FORM_FLAGS, 0, "", sampler_flags},
};
