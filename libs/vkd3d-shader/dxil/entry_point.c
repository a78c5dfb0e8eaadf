/* The entry point's metadata: which one to translate, its properties and its signatures. */
#include "dxil/dxil.h"
#include "dxil/reader.h"

#define STAGE_NODE 15
#define FLAG_NO_REFACTORING (1u << 1)
#define FLAG_EARLY_DEPTH_STENCIL (1u << 3)
#define FLAG_WIDE_UAV_READS (1u << 13)
#define FLAG_NATIVE_16_BIT (1u << 23)
#define FLAG_DISTINCT_UAVS (1ull << 33)

enum entry_field
{
    ENTRY_FUNCTION,
    ENTRY_NAME,
    ENTRY_SIGNATURES,
    ENTRY_PROPERTIES = 4,
};

enum property_tag
{
    TAG_FLAGS,
    TAG_GEOMETRY,
    TAG_DOMAIN,
    TAG_HULL,
    TAG_GROUP_SIZE,
    TAG_STAGE = 8,
    TAG_MESH,
    TAG_AMPLIFICATION,
    TAG_WAVE_SIZE,
    TAG_WAVE_SIZE_RANGE = 23,
};

enum element_field
{
    ELEMENT_ID,
    ELEMENT_NAME,
    ELEMENT_TYPE,
    ELEMENT_SYSVAL,
    ELEMENT_INDICES,
    ELEMENT_INTERPOLATION,
    ELEMENT_ROWS,
    ELEMENT_COLUMNS,
    ELEMENT_FIRST_REGISTER,
    ELEMENT_FIRST_COMPONENT,
    ELEMENT_TAGS,
};

static uint32_t number_property(
        const struct dxil_module *module, const struct dxil_metadata *entry, uint32_t tag, uint32_t fallback)
{
    const struct dxil_metadata *properties = dxil_metadata_node(module, entry, ENTRY_PROPERTIES);
    const uint32_t index = dxil_metadata_find_tag(module, properties, tag);

    return index ? dxil_metadata_u32(module, properties, index) : fallback;
}

static const struct dxil_metadata *node_property(struct dxil_reader *r, const struct dxil_metadata *entry, uint32_t tag)
{
    const struct dxil_metadata *properties = dxil_metadata_node(&r->module, entry, ENTRY_PROPERTIES);
    const uint32_t index = dxil_metadata_find_tag(&r->module, properties, tag);

    if (!index)
        reader_fail(r, DXIL_ERROR_ENTRY_POINT, "The %s shader lacks property %" PRIu32 ", which describes its stage.",
                vsir_stage_name(r->program->stage), tag);
    return dxil_metadata_node(&r->module, properties, index);
}

static struct dxil_function *function_operand(struct dxil_reader *r, const struct dxil_metadata *node, uint32_t index)
{
    const struct dxil_value *value = dxil_metadata_value(&r->module, node, index);

    return value && value->kind == DXIL_VALUE_FUNCTION ? &r->module.functions.items[value->index] : NULL;
}

/* "\1?name@@..." is how DXC mangles a library's functions. */
static const char *plain_name(struct arena *arena, const char *name)
{
    if (name[0] != '\1' || name[1] != '?')
        return name;
    return arena_strndup(arena, name + 2, strcspn(name + 2, "@"));
}

/* A library's first entry only carries its flags and resources. */
static bool is_shader(const struct dxil_module *module, const struct dxil_metadata *entry)
{
    return number_property(module, entry, TAG_STAGE, module->stage) != VSIR_STAGE_LIBRARY;
}

static struct dxil_entry describe_entry(struct dxil_reader *r, const struct dxil_metadata *entry)
{
    const uint32_t stage = number_property(&r->module, entry, TAG_STAGE, r->module.stage);
    const char *mangled = dxil_metadata_text(&r->module, entry, ENTRY_NAME);

    if (stage > STAGE_NODE)
        reader_fail(r, DXIL_ERROR_ENTRY_POINT, "Shader kind %" PRIu32 " is unknown.", stage);
    return (struct dxil_entry){.name = plain_name(r->module.arena, mangled),
            .mangled_name = mangled,
            .stage = stage == STAGE_NODE ? VSIR_STAGE_COMPUTE : stage,
            .is_node = stage == STAGE_NODE};
}

struct dxil_entries dxil_list_entries(struct dxil_reader *r)
{
    const struct dxil_module *module = &r->module;
    struct dxil_entries entries = {ARENA_NEW(module->arena, struct dxil_entry, module->entry_points.count), 0};

    for (uint32_t i = 0; i < module->entry_points.count; ++i)
    {
        const struct dxil_metadata *entry = dxil_metadata_node(module, &module->entry_points, i);

        if (is_shader(module, entry))
            entries.items[entries.count++] = describe_entry(r, entry);
    }
    return entries;
}

static bool has_name(struct dxil_entry entry, const char *name)
{
    return !strcmp(name, entry.name) || !strcmp(name, entry.mangled_name);
}

uint32_t dxil_find_entry(struct dxil_entries entries, const char *name)
{
    uint32_t i = 0;

    while (i < entries.count && !has_name(entries.items[i], name))
        ++i;
    return i;
}

static const struct dxil_metadata *choose_entry(struct dxil_reader *r, const char *wanted)
{
    const struct dxil_module *module = &r->module;

    for (uint32_t i = 0; i < module->entry_points.count; ++i)
    {
        const struct dxil_metadata *node = dxil_metadata_node(module, &module->entry_points, i);
        struct dxil_entry entry;

        if (!is_shader(module, node))
            continue;
        entry = describe_entry(r, node);
        if (!wanted || has_name(entry, wanted))
            return node;
    }
    if (wanted)
        fail_argument(module->context, DXIL_ERROR_ENTRY_POINT, "There is no entry point named \"%s\".", wanted);
    if (module->stage == VSIR_STAGE_LIBRARY)
        reader_refuse(r, "The library has no entry point; linking exported functions is not supported.");
    reader_fail(r, DXIL_ERROR_ENTRY_POINT, "The module has no entry point.");
}

static void read_element(struct dxil_reader *r, const struct dxil_metadata *node, enum vsir_signature_kind signature)
{
    const struct dxil_module *module = &r->module;
    const struct dxil_metadata *tags = dxil_metadata_node(module, node, ELEMENT_TAGS);
    const char *name = dxil_metadata_text(module, node, ELEMENT_NAME);
    const uint32_t stream_index = dxil_metadata_find_tag(module, tags, 0);
    const uint32_t stream = stream_index ? dxil_metadata_u32(module, tags, stream_index) : 0;
    uint32_t fields[ELEMENT_TAGS] = {0};
    enum vsir_data_type data_type;
    bool is_packed;

    for (uint32_t i = 0; i < ELEMENT_TAGS; ++i)
    {
        if (i != ELEMENT_NAME && i != ELEMENT_INDICES)
            fields[i] = dxil_metadata_u32(module, node, i);
    }
    is_packed = fields[ELEMENT_FIRST_REGISTER] != UINT32_MAX;
    if (fields[ELEMENT_ID] != r->program->signatures[signature].count || fields[ELEMENT_ID] >= VSIR_MAX_REGISTERS * 16
            || fields[ELEMENT_SYSVAL] > VSIR_SYSVAL_START_INSTANCE
            || fields[ELEMENT_INTERPOLATION] > VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE || stream > 3
            || fields[ELEMENT_ROWS] - 1 >= VSIR_MAX_REGISTERS || fields[ELEMENT_COLUMNS] - 1 >= 4
            || (is_packed
                    && (fields[ELEMENT_FIRST_REGISTER] > VSIR_MAX_REGISTERS - fields[ELEMENT_ROWS]
                            || fields[ELEMENT_FIRST_COMPONENT] > 4 - fields[ELEMENT_COLUMNS])))
        reader_fail(r, DXIL_ERROR_SIGNATURE, "Signature element %s has a number, kind or place that is out of range.",
                name);

    data_type = dxil_data_type(fields[ELEMENT_TYPE]);
    *VECTOR_PUSH(module->arena, &r->program->signatures[signature]) = (struct vsir_element){.semantic_name = name,
            .semantic_index = dxil_metadata_u32(module, dxil_metadata_node(module, node, ELEMENT_INDICES), 0),
            .sysval = (uint8_t)fields[ELEMENT_SYSVAL],
            .data_type = (uint8_t)(data_type >= VSIR_DATA_UNORM ? VSIR_DATA_FLOAT : data_type),
            .interpolation = (uint8_t)fields[ELEMENT_INTERPOLATION],
            .stream = (uint8_t)stream,
            .first_register = is_packed ? (uint8_t)fields[ELEMENT_FIRST_REGISTER] : VSIR_NO_REGISTER,
            .rows = (uint8_t)fields[ELEMENT_ROWS],
            .first_component = is_packed ? (uint8_t)fields[ELEMENT_FIRST_COMPONENT] : 0,
            .columns = (uint8_t)fields[ELEMENT_COLUMNS]};
}

static void read_signatures(struct dxil_reader *r, const struct dxil_metadata *entry)
{
    const struct dxil_metadata *signatures = dxil_metadata_node(&r->module, entry, ENTRY_SIGNATURES);

    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        const struct dxil_metadata *list = dxil_metadata_node(&r->module, signatures, signature);

        for (uint32_t i = 0; i < list->count; ++i)
            read_element(r, dxil_metadata_node(&r->module, list, i), signature);
    }
}

static void read_group_size(struct dxil_reader *r, const struct dxil_metadata *node)
{
    for (uint32_t i = 0; i < 3; ++i)
        r->program->properties.group_size[i] = dxil_metadata_u32(&r->module, node, i);
}

static void read_geometry_state(struct dxil_reader *r, const struct dxil_metadata *state)
{
    static const uint8_t vertex_counts[VSIR_PRIMITIVE_PATCH_1] = {0, 1, 2, 3, 0, 0, 4, 6};
    /* From Direct3D's topologies, where lists and strips differ. */
    static const uint8_t primitives[] = {VSIR_PRIMITIVE_POINT, VSIR_PRIMITIVE_POINT, VSIR_PRIMITIVE_LINE,
            VSIR_PRIMITIVE_LINE, VSIR_PRIMITIVE_TRIANGLE, VSIR_PRIMITIVE_TRIANGLE};
    struct vsir_properties *properties = &r->program->properties;
    const uint32_t input = dxil_metadata_u32(&r->module, state, 0), topology = dxil_metadata_u32(&r->module, state, 3);

    properties->input_primitive = input;
    properties->input_vertices =
            input < VSIR_PRIMITIVE_PATCH_1 ? vertex_counts[input] : input - VSIR_PRIMITIVE_PATCH_1 + 1;
    properties->output_vertices = dxil_metadata_u32(&r->module, state, 1);
    properties->output_primitive = topology < ARRAY_SIZE(primitives) ? primitives[topology] : 0;
    properties->instances = dxil_metadata_u32(&r->module, state, 4);
}

static void read_hull_state(struct dxil_reader *r, const struct dxil_metadata *state)
{
    struct vsir_properties *properties = &r->program->properties;

    if (!(r->patch_constant_function = function_operand(r, state, 0)))
        reader_fail(r, DXIL_ERROR_ENTRY_POINT, "The hull shader has no patch constant function.");
    properties->input_vertices = dxil_metadata_u32(&r->module, state, 1);
    properties->output_vertices = dxil_metadata_u32(&r->module, state, 2);
    properties->domain = dxil_metadata_u32(&r->module, state, 3);
    properties->partitioning = dxil_metadata_u32(&r->module, state, 4);
    properties->tessellator_output = dxil_metadata_u32(&r->module, state, 5);
    properties->max_tess_factor = dxil_metadata_u32(&r->module, state, 6);
}

static void read_mesh_state(struct dxil_reader *r, const struct dxil_metadata *state)
{
    struct vsir_properties *properties = &r->program->properties;

    read_group_size(r, dxil_metadata_node(&r->module, state, 0));
    properties->output_vertices = max_u32(dxil_metadata_u32(&r->module, state, 1), 1);
    properties->output_primitives = max_u32(dxil_metadata_u32(&r->module, state, 2), 1);
    properties->output_primitive = dxil_metadata_u32(&r->module, state, 3) + VSIR_PRIMITIVE_LINE - 1;
}

static void read_stage_state(struct dxil_reader *r, const struct dxil_metadata *entry)
{
    switch (r->program->stage)
    {
        case VSIR_STAGE_GEOMETRY:
            read_geometry_state(r, node_property(r, entry, TAG_GEOMETRY));
            break;
        case VSIR_STAGE_HULL:
            read_hull_state(r, node_property(r, entry, TAG_HULL));
            break;
        case VSIR_STAGE_DOMAIN:
            r->program->properties.domain = dxil_metadata_u32(&r->module, node_property(r, entry, TAG_DOMAIN), 0);
            r->program->properties.input_vertices =
                    dxil_metadata_u32(&r->module, node_property(r, entry, TAG_DOMAIN), 1);
            break;
        case VSIR_STAGE_COMPUTE:
            read_group_size(r, node_property(r, entry, TAG_GROUP_SIZE));
            break;
        case VSIR_STAGE_MESH:
            read_mesh_state(r, node_property(r, entry, TAG_MESH));
            break;
        case VSIR_STAGE_AMPLIFICATION:
            read_group_size(r, dxil_metadata_node(&r->module, node_property(r, entry, TAG_AMPLIFICATION), 0));
            break;
        default:
            break;
    }
}

static void read_wave_size(struct dxil_reader *r, const struct dxil_metadata *entry)
{
    const struct dxil_metadata *properties = dxil_metadata_node(&r->module, entry, ENTRY_PROPERTIES);
    const uint32_t single = dxil_metadata_find_tag(&r->module, properties, TAG_WAVE_SIZE);
    const uint32_t range = dxil_metadata_find_tag(&r->module, properties, TAG_WAVE_SIZE_RANGE);
    uint32_t *sizes = r->program->properties.wave_size;

    if (single)
        sizes[0] = dxil_metadata_u32(&r->module, dxil_metadata_node(&r->module, properties, single), 0);
    for (uint32_t i = 0; range && i < 3; ++i)
        sizes[i] = dxil_metadata_u32(&r->module, dxil_metadata_node(&r->module, properties, range), i);
}

static void read_attributes(struct dxil_reader *r)
{
    const uint32_t attributes =
            r->entry && r->module.minor_version >= 2 ? dxil_function_attributes(&r->module, r->entry) : 0;

    if (attributes & DXIL_ATTRIBUTE_PRESERVE_DENORMS)
        r->program->properties.flags |= VSIR_PROGRAM_PRESERVE_DENORMS;
    else if (attributes & DXIL_ATTRIBUTE_FLUSH_DENORMS)
        r->program->properties.flags |= VSIR_PROGRAM_FLUSH_DENORMS;
    r->waves_include_helpers = attributes & DXIL_ATTRIBUTE_WAVES_INCLUDE_HELPERS;
}

/* A library has these flags on its first entry. */
static void read_uav_flags(struct dxil_reader *r)
{
    const struct dxil_module *module = &r->module;
    const struct dxil_metadata *first = dxil_metadata_node(module, &module->entry_points, 0);
    const struct dxil_metadata *properties = dxil_metadata_node(module, first, ENTRY_PROPERTIES);
    const uint32_t index = dxil_metadata_find_tag(module, properties, TAG_FLAGS);
    const struct dxil_value *flags = index ? dxil_metadata_value(module, properties, index) : NULL;

    if (flags && (flags->bits & FLAG_WIDE_UAV_READS))
        r->program->properties.flags |= VSIR_PROGRAM_WIDE_UAV_READS;
    if (flags && (flags->bits & FLAG_DISTINCT_UAVS))
        r->program->properties.flags |= VSIR_PROGRAM_DISTINCT_UAVS;
}

void dxil_read_entry_point(struct dxil_reader *r, const char *name)
{
    struct dxil_module *module = &r->module;
    const struct dxil_metadata *entry = choose_entry(r, name);
    const uint32_t stage = number_property(module, entry, TAG_STAGE, module->stage);
    const uint32_t flags = number_property(module, entry, TAG_FLAGS, 0);
    const uint32_t module_flags =
            number_property(module, dxil_metadata_node(module, &module->entry_points, 0), TAG_FLAGS, 0);

    if (stage == STAGE_NODE)
        reader_refuse(r, "The shader is a node of a work graph; work graphs are not implemented.");
    r->program = vsir_program_create(module->context, stage);
    if (dxil_has_16_bit_types(module))
        r->program->properties.flags |=
                module_flags & FLAG_NATIVE_16_BIT ? VSIR_PROGRAM_NATIVE_16_BIT : VSIR_PROGRAM_MINIMUM_PRECISION;
    if (!(r->entry = function_operand(r, entry, ENTRY_FUNCTION)) && stage != VSIR_STAGE_HULL)
        reader_fail(r, DXIL_ERROR_ENTRY_POINT, "The entry point has no function.");
    if (stage == VSIR_STAGE_PIXEL && (flags & FLAG_EARLY_DEPTH_STENCIL))
        r->program->properties.flags |= VSIR_PROGRAM_EARLY_DEPTH_STENCIL;
    if (flags & FLAG_NO_REFACTORING)
        r->program->properties.flags |= VSIR_PROGRAM_NO_REFACTORING;
    read_uav_flags(r);
    read_attributes(r);
    read_stage_state(r, entry);
    read_wave_size(r, entry);
    read_signatures(r, entry);
    dxil_read_resources(r);
}
