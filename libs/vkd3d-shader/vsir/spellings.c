#include "vsir/spellings.h"

#define PART(value, mask, name) \
    { \
        name, value, mask \
    }
#define CHOICE(value, name) PART(value, UINT32_MAX, name)
#define FLAG(bit, name) PART(bit, bit, name)

const struct vsir_word vsir_sysval_words[] = {
#define SYSVAL(identifier, text, type) CHOICE(VSIR_SYSVAL_##identifier, text),
        VSIR_SYSVALS(SYSVAL)
#undef SYSVAL
                {0},
};

#define VECTORS(scalar, name) \
    CHOICE(scalar, name), CHOICE(VSIR_VECTOR(scalar, 2), name "x2"), CHOICE(VSIR_VECTOR(scalar, 3), name "x3"), \
            CHOICE(VSIR_VECTOR(scalar, 4), name "x4")

const struct vsir_word vsir_type_words[] = {
        CHOICE(VSIR_VOID, "void"),
        VECTORS(VSIR_BOOL, "bool"),
        VECTORS(VSIR_U16, "u16"),
        VECTORS(VSIR_U32, "u32"),
        VECTORS(VSIR_U64, "u64"),
        VECTORS(VSIR_F16, "f16"),
        VECTORS(VSIR_F32, "f32"),
        VECTORS(VSIR_F64, "f64"),
        VECTORS(VSIR_HANDLE, "handle"),
        {0},
};

const struct vsir_word vsir_register_words[] = {
        CHOICE(VSIR_NO_REGISTER, "none"),
        {0},
};

const struct vsir_word vsir_count_words[] = {
        CHOICE(VSIR_UNBOUNDED, "unbounded"),
        {0},
};

const struct vsir_word vsir_data_type_words[] = {
        CHOICE(VSIR_DATA_FLOAT, "float"),
        CHOICE(VSIR_DATA_UINT, "uint"),
        CHOICE(VSIR_DATA_INT, "int"),
        CHOICE(VSIR_DATA_UNORM, "unorm"),
        CHOICE(VSIR_DATA_SNORM, "snorm"),
        CHOICE(VSIR_DATA_UINT64, "uint64"),
        CHOICE(VSIR_DATA_INT64, "int64"),
        {0},
};

const struct vsir_word vsir_interpolation_words[] = {
        CHOICE(VSIR_INTERPOLATION_UNDEFINED, "undefined"),
        CHOICE(VSIR_INTERPOLATION_CONSTANT, "constant"),
        CHOICE(VSIR_INTERPOLATION_LINEAR, "linear"),
        CHOICE(VSIR_INTERPOLATION_CENTROID, "centroid"),
        CHOICE(VSIR_INTERPOLATION_NOPERSPECTIVE, "noperspective"),
        CHOICE(VSIR_INTERPOLATION_NOPERSPECTIVE_CENTROID, "noperspective_centroid"),
        CHOICE(VSIR_INTERPOLATION_SAMPLE, "sample"),
        CHOICE(VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE, "noperspective_sample"),
        CHOICE(VSIR_INTERPOLATION_PER_VERTEX, "per_vertex"),
        {0},
};

const struct vsir_word vsir_element_flag_words[] = {
        FLAG(VSIR_ELEMENT_USED, "used"),
        FLAG(VSIR_ELEMENT_BUILT_IN, "built_in"),
        FLAG(VSIR_ELEMENT_PRIVATE, "private"),
        FLAG(VSIR_ELEMENT_DROPPED, "dropped"),
        FLAG(VSIR_ELEMENT_ARRAY, "array"),
        FLAG(VSIR_ELEMENT_PER_PRIMITIVE, "per_primitive"),
        FLAG(VSIR_ELEMENT_PER_PATCH, "per_patch"),
        FLAG(VSIR_ELEMENT_FIRST_SOURCE, "first_source"),
        FLAG(VSIR_ELEMENT_SECOND_SOURCE, "second_source"),
        FLAG(VSIR_ELEMENT_CAPTURED, "captured"),
        FLAG(VSIR_ELEMENT_INVARIANT, "invariant"),
        {0},
};

const struct vsir_word vsir_descriptor_type_words[] = {
        CHOICE(VKD3D_SHADER_DESCRIPTOR_TYPE_SRV, "srv"),
        CHOICE(VKD3D_SHADER_DESCRIPTOR_TYPE_UAV, "uav"),
        CHOICE(VKD3D_SHADER_DESCRIPTOR_TYPE_CBV, "cbv"),
        CHOICE(VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER, "sampler"),
        {0},
};

const struct vsir_word vsir_resource_kind_words[] = {
        CHOICE(VSIR_RESOURCE_TEXTURE_1D, "texture_1d"),
        CHOICE(VSIR_RESOURCE_TEXTURE_2D, "texture_2d"),
        CHOICE(VSIR_RESOURCE_TEXTURE_2DMS, "texture_2dms"),
        CHOICE(VSIR_RESOURCE_TEXTURE_3D, "texture_3d"),
        CHOICE(VSIR_RESOURCE_TEXTURE_CUBE, "texture_cube"),
        CHOICE(VSIR_RESOURCE_TEXTURE_1D_ARRAY, "texture_1d_array"),
        CHOICE(VSIR_RESOURCE_TEXTURE_2D_ARRAY, "texture_2d_array"),
        CHOICE(VSIR_RESOURCE_TEXTURE_2DMS_ARRAY, "texture_2dms_array"),
        CHOICE(VSIR_RESOURCE_TEXTURE_CUBE_ARRAY, "texture_cube_array"),
        CHOICE(VSIR_RESOURCE_TYPED_BUFFER, "typed_buffer"),
        CHOICE(VSIR_RESOURCE_RAW_BUFFER, "raw_buffer"),
        CHOICE(VSIR_RESOURCE_STRUCTURED_BUFFER, "structured_buffer"),
        CHOICE(VSIR_RESOURCE_CONSTANT_BUFFER, "constant_buffer"),
        CHOICE(VSIR_RESOURCE_SAMPLER, "sampler"),
        CHOICE(VSIR_RESOURCE_ACCELERATION_STRUCTURE, "acceleration_structure"),
        {0},
};

const struct vsir_word vsir_resource_flag_words[] = {
        FLAG(VSIR_RESOURCE_COHERENT, "coherent"),
        FLAG(VSIR_RESOURCE_RASTERISER_ORDERED, "rasteriser_ordered"),
        FLAG(VSIR_RESOURCE_COMPARISON, "comparison"),
        FLAG(VSIR_RESOURCE_HEAP, "heap"),
        FLAG(VSIR_RESOURCE_ALIASED, "aliased"),
        FLAG(VSIR_RESOURCE_CHOSEN, "chosen"),
        FLAG(VSIR_RESOURCE_FEEDBACK, "feedback"),
        FLAG(VSIR_RESOURCE_OF_NVAPI, "of_nvapi"),
        FLAG(VSIR_RESOURCE_USED, "used"),
        FLAG(VSIR_RESOURCE_READ, "read"),
        FLAG(VSIR_RESOURCE_WRITTEN, "written"),
        FLAG(VSIR_RESOURCE_ATOMIC, "atomic"),
        FLAG(VSIR_RESOURCE_ATOMIC64, "atomic64"),
        FLAG(VSIR_RESOURCE_COUNTER, "counter"),
        FLAG(VSIR_RESOURCE_SPARSE, "sparse"),
        FLAG(VSIR_RESOURCE_MEASURED, "measured"),
        FLAG(VSIR_RESOURCE_HAS_FORMAT, "has_format"),
        FLAG(VSIR_RESOURCE_LONE_ELEMENT, "lone_element"),
        {0},
};

const struct vsir_word vsir_role_words[] = {
        CHOICE(VSIR_ROLE_DECLARED, "declared"),
        CHOICE(VSIR_ROLE_COUNTER, "counter"),
        CHOICE(VSIR_ROLE_SUPPORT, "support"),
        {0},
};

const struct vsir_word vsir_descriptor_words[] = {
        CHOICE(VSIR_DESCRIPTOR_NONE, "none"),
        CHOICE(VSIR_DESCRIPTOR_SAMPLER, "sampler"),
        CHOICE(VSIR_DESCRIPTOR_SAMPLED_IMAGE, "sampled_image"),
        CHOICE(VSIR_DESCRIPTOR_STORAGE_IMAGE, "storage_image"),
        CHOICE(VSIR_DESCRIPTOR_UNIFORM_TEXEL_BUFFER, "uniform_texel_buffer"),
        CHOICE(VSIR_DESCRIPTOR_STORAGE_TEXEL_BUFFER, "storage_texel_buffer"),
        CHOICE(VSIR_DESCRIPTOR_UNIFORM_BUFFER, "uniform_buffer"),
        CHOICE(VSIR_DESCRIPTOR_STORAGE_BUFFER, "storage_buffer"),
        CHOICE(VSIR_DESCRIPTOR_ACCELERATION_STRUCTURE, "acceleration_structure"),
        CHOICE(VSIR_DESCRIPTOR_COMBINED_IMAGE, "combined_image"),
        CHOICE(VSIR_DESCRIPTOR_ATOMIC_COUNTER, "atomic_counter"),
        CHOICE(VSIR_DESCRIPTOR_PUSH_CONSTANTS, "push_constants"),
        CHOICE(VSIR_DESCRIPTOR_SHADER_RECORD, "shader_record"),
        CHOICE(VSIR_DESCRIPTOR_ADDRESS, "address"),
        {0},
};

const struct vsir_word vsir_storage_words[] = {
        CHOICE(VSIR_STORAGE_PRIVATE, "private"),
        CHOICE(VSIR_STORAGE_GROUP_SHARED, "group_shared"),
        CHOICE(VSIR_STORAGE_TASK_PAYLOAD, "task_payload"),
        CHOICE(VSIR_STORAGE_RAY_PAYLOAD, "ray_payload"),
        CHOICE(VSIR_STORAGE_INCOMING_RAY_PAYLOAD, "incoming_ray_payload"),
        CHOICE(VSIR_STORAGE_HIT_ATTRIBUTES, "hit_attributes"),
        CHOICE(VSIR_STORAGE_CALLABLE_DATA, "callable_data"),
        CHOICE(VSIR_STORAGE_INCOMING_CALLABLE_DATA, "incoming_callable_data"),
        CHOICE(VSIR_STORAGE_OBJECT_ATTRIBUTES, "object_attributes"),
        {0},
};

const struct vsir_word vsir_domain_words[] = {
        CHOICE(VSIR_DOMAIN_ISOLINE, "isoline"),
        CHOICE(VSIR_DOMAIN_TRIANGLE, "triangle"),
        CHOICE(VSIR_DOMAIN_QUAD, "quad"),
        {0},
};

const struct vsir_word vsir_partitioning_words[] = {
        CHOICE(VKD3D_SHADER_TESSELLATOR_PARTITIONING_INTEGER, "integer"),
        CHOICE(VKD3D_SHADER_TESSELLATOR_PARTITIONING_POW2, "pow2"),
        CHOICE(VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_ODD, "fractional_odd"),
        CHOICE(VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_EVEN, "fractional_even"),
        {0},
};

const struct vsir_word vsir_tessellator_output_words[] = {
        CHOICE(VKD3D_SHADER_TESSELLATOR_OUTPUT_POINT, "point"),
        CHOICE(VKD3D_SHADER_TESSELLATOR_OUTPUT_LINE, "line"),
        CHOICE(VKD3D_SHADER_TESSELLATOR_OUTPUT_TRIANGLE_CW, "triangle_cw"),
        CHOICE(VKD3D_SHADER_TESSELLATOR_OUTPUT_TRIANGLE_CCW, "triangle_ccw"),
        {0},
};

const struct vsir_word vsir_program_flag_words[] = {
        FLAG(VSIR_PROGRAM_EARLY_DEPTH_STENCIL, "early_depth_stencil"),
        FLAG(VSIR_PROGRAM_PRESERVE_DENORMS, "preserve_denorms"),
        FLAG(VSIR_PROGRAM_FLUSH_DENORMS, "flush_denorms"),
        FLAG(VSIR_PROGRAM_NUMBERED_QUADS, "numbered_quads"),
        FLAG(VSIR_PROGRAM_EXACT_LOOPS, "exact_loops"),
        FLAG(VSIR_PROGRAM_MINIMUM_PRECISION, "minimum_precision"),
        FLAG(VSIR_PROGRAM_NATIVE_16_BIT, "native_16_bit"),
        FLAG(VSIR_PROGRAM_STREAM_OUTPUT, "stream_output"),
        FLAG(VSIR_PROGRAM_PRESERVE_DENORMS_16, "preserve_denorms_16"),
        FLAG(VSIR_PROGRAM_FLUSH_DENORMS_16, "flush_denorms_16"),
        FLAG(VSIR_PROGRAM_ANY_DENORMS_16, "any_denorms_16"),
        FLAG(VSIR_PROGRAM_PRESERVE_DENORMS_64, "preserve_denorms_64"),
        FLAG(VSIR_PROGRAM_FLUSH_DENORMS_64, "flush_denorms_64"),
        FLAG(VSIR_PROGRAM_ANY_DENORMS_64, "any_denorms_64"),
        FLAG(VSIR_PROGRAM_TEXEL_OFFSETS, "texel_offsets"),
        FLAG(VSIR_PROGRAM_DISTINCT_UAVS, "distinct_uavs"),
        FLAG(VSIR_PROGRAM_WIDE_UAV_READS, "wide_uav_reads"),
        FLAG(VSIR_PROGRAM_LINEAR_QUADS, "linear_quads"),
        FLAG(VSIR_PROGRAM_FLAT_GROUP, "flat_group"),
        FLAG(VSIR_PROGRAM_NO_REFACTORING, "no_refactoring"),
        FLAG(VSIR_PROGRAM_DIRECT3D_9, "direct3d_9"),
        FLAG(VSIR_PROGRAM_TRUNCATES_HALVES, "truncates_halves"),
        {0},
};

const struct vsir_word vsir_atomic_words[] = {
        CHOICE(VSIR_ATOMIC_ADD, "add"),
        CHOICE(VSIR_ATOMIC_AND, "and"),
        CHOICE(VSIR_ATOMIC_OR, "or"),
        CHOICE(VSIR_ATOMIC_XOR, "xor"),
        CHOICE(VSIR_ATOMIC_SMIN, "smin"),
        CHOICE(VSIR_ATOMIC_SMAX, "smax"),
        CHOICE(VSIR_ATOMIC_UMIN, "umin"),
        CHOICE(VSIR_ATOMIC_UMAX, "umax"),
        CHOICE(VSIR_ATOMIC_EXCHANGE, "exchange"),
        CHOICE(VSIR_ATOMIC_COMPARE_EXCHANGE, "compare_exchange"),
        {0},
};

#define PATCH(points) CHOICE(VSIR_PRIMITIVE_PATCH_1 + (points)-1, "patch_" #points)
#define PATCHES(a, b, c, d) PATCH(a), PATCH(b), PATCH(c), PATCH(d)

const struct vsir_word vsir_primitive_words[] = {
        CHOICE(VSIR_PRIMITIVE_POINT, "point"),
        CHOICE(VSIR_PRIMITIVE_LINE, "line"),
        CHOICE(VSIR_PRIMITIVE_TRIANGLE, "triangle"),
        CHOICE(VSIR_PRIMITIVE_LINE_ADJACENCY, "line_adjacency"),
        CHOICE(VSIR_PRIMITIVE_TRIANGLE_ADJACENCY, "triangle_adjacency"),
        PATCHES(1, 2, 3, 4),
        PATCHES(5, 6, 7, 8),
        PATCHES(9, 10, 11, 12),
        PATCHES(13, 14, 15, 16),
        PATCHES(17, 18, 19, 20),
        PATCHES(21, 22, 23, 24),
        PATCHES(25, 26, 27, 28),
        PATCHES(29, 30, 31, 32),
        {0},
};

static const struct vsir_word barrier_words[] = {
        FLAG(VSIR_BARRIER_SYNC, "sync"),
        FLAG(VSIR_BARRIER_UAV_DEVICE, "uav_device"),
        FLAG(VSIR_BARRIER_UAV_GROUP, "uav_group"),
        FLAG(VSIR_BARRIER_GROUP_SHARED, "group_shared"),
        FLAG(VSIR_BARRIER_WAVE_ONLY, "wave_only"),
        {0},
};

static const struct vsir_word wave_words[] = {
        CHOICE(VSIR_WAVE_ADD, "add"),
        CHOICE(VSIR_WAVE_MUL, "mul"),
        CHOICE(VSIR_WAVE_SMIN, "smin"),
        CHOICE(VSIR_WAVE_SMAX, "smax"),
        CHOICE(VSIR_WAVE_UMIN, "umin"),
        CHOICE(VSIR_WAVE_UMAX, "umax"),
        CHOICE(VSIR_WAVE_AND, "and"),
        CHOICE(VSIR_WAVE_OR, "or"),
        CHOICE(VSIR_WAVE_XOR, "xor"),
        {0},
};

static const struct vsir_word address_words[] = {
        FLAG(VSIR_ADDRESS_READ_ONLY, "read_only"),
        FLAG(VSIR_ADDRESS_COHERENT, "coherent"),
        {0},
};

static const struct vsir_word channel_words[] = {
        CHOICE(0, "red"),
        CHOICE(1, "green"),
        CHOICE(2, "blue"),
        CHOICE(3, "alpha"),
        {0},
};

#define PROPERTY(value, name) PART(value, VSIR_QUERY_COMMITTED - 1, name)

static const struct vsir_word query_words[] = {
        PROPERTY(VSIR_QUERY_RAY_FLAGS, "ray_flags"),
        PROPERTY(VSIR_QUERY_T_MIN, "t_min"),
        PROPERTY(VSIR_QUERY_WORLD_ORIGIN, "world_origin"),
        PROPERTY(VSIR_QUERY_WORLD_DIRECTION, "world_direction"),
        PROPERTY(VSIR_QUERY_BOX_IS_OPAQUE, "box_is_opaque"),
        PROPERTY(VSIR_QUERY_TYPE, "type"),
        PROPERTY(VSIR_QUERY_T, "t"),
        PROPERTY(VSIR_QUERY_INSTANCE_INDEX, "instance_index"),
        PROPERTY(VSIR_QUERY_INSTANCE_ID, "instance_id"),
        PROPERTY(VSIR_QUERY_HIT_GROUP_OFFSET, "hit_group_offset"),
        PROPERTY(VSIR_QUERY_GEOMETRY_INDEX, "geometry_index"),
        PROPERTY(VSIR_QUERY_PRIMITIVE_INDEX, "primitive_index"),
        PROPERTY(VSIR_QUERY_BARYCENTRICS, "barycentrics"),
        PROPERTY(VSIR_QUERY_FRONT_FACE, "front_face"),
        PROPERTY(VSIR_QUERY_OBJECT_ORIGIN, "object_origin"),
        PROPERTY(VSIR_QUERY_OBJECT_DIRECTION, "object_direction"),
        PROPERTY(VSIR_QUERY_CLUSTER_ID, "cluster_id"),
        PROPERTY(VSIR_QUERY_OBJECT_TO_WORLD, "object_to_world"),
        PROPERTY(VSIR_QUERY_WORLD_TO_OBJECT, "world_to_object"),
        FLAG(VSIR_QUERY_COMMITTED, "committed"),
        {0},
};

static const struct vsir_word hit_words[] = {
        CHOICE(VSIR_HIT_IS_MISS, "is_miss"),
        CHOICE(VSIR_HIT_IS_HIT, "is_hit"),
        CHOICE(VSIR_HIT_IS_EMPTY, "is_empty"),
        CHOICE(VSIR_HIT_INSTANCE_ID, "instance_id"),
        CHOICE(VSIR_HIT_INSTANCE_INDEX, "instance_index"),
        CHOICE(VSIR_HIT_PRIMITIVE_INDEX, "primitive_index"),
        CHOICE(VSIR_HIT_GEOMETRY_INDEX, "geometry_index"),
        CHOICE(VSIR_HIT_KIND, "kind"),
        CHOICE(VSIR_HIT_T_MIN, "t_min"),
        CHOICE(VSIR_HIT_T_MAX, "t_max"),
        CHOICE(VSIR_HIT_ORIGIN, "origin"),
        CHOICE(VSIR_HIT_DIRECTION, "direction"),
        CHOICE(VSIR_HIT_RECORD_INDEX, "record_index"),
        CHOICE(VSIR_HIT_RECORD_ADDRESS, "record_address"),
        CHOICE(VSIR_HIT_CLUSTER_ID, "cluster_id"),
        {0},
};

static const struct vsir_word matrix_words[] = {
        CHOICE(VSIR_MATRIX_F32, "f32"),
        CHOICE(VSIR_MATRIX_F16, "f16"),
        CHOICE(VSIR_MATRIX_E4M3, "e4m3"),
        CHOICE(VSIR_MATRIX_E5M2, "e5m2"),
        {0},
};

static const struct vsir_word parameter_words[] = {
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_RASTERIZER_SAMPLE_COUNT, "rasterizer_sample_count"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_FUNC, "alpha_test_func"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_REF, "alpha_test_ref"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_FLAT_INTERPOLATION, "flat_interpolation"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_MASK, "clip_plane_mask"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_0, "clip_plane_0"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_1, "clip_plane_1"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_2, "clip_plane_2"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_3, "clip_plane_3"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_4, "clip_plane_4"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_5, "clip_plane_5"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_6, "clip_plane_6"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_7, "clip_plane_7"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE, "point_size"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE_MIN, "point_size_min"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE_MAX, "point_size_max"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_POINT_SPRITE, "point_sprite"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_FOG_FRAGMENT_MODE, "fog_fragment_mode"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_FOG_COLOUR, "fog_colour"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_FOG_END, "fog_end"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_FOG_SCALE, "fog_scale"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_FOG_SOURCE, "fog_source"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_0, "bump_matrix_0"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_1, "bump_matrix_1"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_2, "bump_matrix_2"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_3, "bump_matrix_3"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_4, "bump_matrix_4"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_5, "bump_matrix_5"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_0, "bump_luminance_scale_0"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_1, "bump_luminance_scale_1"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_2, "bump_luminance_scale_2"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_3, "bump_luminance_scale_3"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_4, "bump_luminance_scale_4"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_5, "bump_luminance_scale_5"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_0, "bump_luminance_offset_0"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_1, "bump_luminance_offset_1"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_2, "bump_luminance_offset_2"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_3, "bump_luminance_offset_3"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_4, "bump_luminance_offset_4"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_5, "bump_luminance_offset_5"),
        CHOICE(VKD3D_SHADER_PARAMETER_NAME_PROJECTED_TEXTURE_MASK, "projected_texture_mask"),
        {0},
};

const struct vsir_word *vsir_literal_words(enum vsir_opcode op)
{
    switch (op)
    {
        case VSIR_OP_BARRIER:
            return barrier_words;
        case VSIR_OP_LOAD_SYSVAL:
            return vsir_sysval_words;
        case VSIR_OP_LOAD_PARAMETER:
            return parameter_words;
        case VSIR_OP_BUFFER_ATOMIC:
        case VSIR_OP_BLOCK_ATOMIC:
        case VSIR_OP_ADDRESS_ATOMIC:
        case VSIR_OP_IMAGE_ATOMIC:
            return vsir_atomic_words;
        case VSIR_OP_ADDRESS_LOAD:
        case VSIR_OP_ADDRESS_STORE:
            return address_words;
        case VSIR_OP_GATHER:
            return channel_words;
        case VSIR_OP_WAVE_REDUCE:
        case VSIR_OP_WAVE_PREFIX:
            return wave_words;
        case VSIR_OP_QUERY_GET:
            return query_words;
        case VSIR_OP_HIT_GET:
            return hit_words;
        case VSIR_OP_MATRIX_PRODUCT:
            return matrix_words;
        default:
            return NULL;
    }
}

bool vsir_has_io_literal(enum vsir_opcode op)
{
    return op == VSIR_OP_LOAD_IO || op == VSIR_OP_STORE_IO || op == VSIR_OP_EVAL_CENTROID || op == VSIR_OP_EVAL_SAMPLE
            || op == VSIR_OP_EVAL_OFFSET;
}

const char *vsir_word_for(const struct vsir_word *words, uint32_t value)
{
    while (words->name && (value & words->mask) != words->value)
        ++words;
    return words->name;
}

void vsir_print_words(struct string_buffer *buffer, const struct vsir_word *words, uint32_t value)
{
    const char *separator = "";
    uint32_t rest = value;

    for (; words && words->name; ++words)
    {
        if ((value & words->mask) != words->value)
            continue;
        string_buffer_printf(buffer, "%s%s", separator, words->name);
        separator = "|";
        rest &= ~words->mask;
    }
    if (rest || !*separator)
        string_buffer_printf(buffer, "%s%" PRIu32, separator, rest);
}
