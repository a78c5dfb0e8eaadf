/* Turns semantics into signature elements, and packs those into registers as fxc does, since stages that were compiled
 * apart must agree on it. */
#include "hlsl/program.h"

#define MAX_TARGETS 8

enum family
{
    FAMILY_ORDINARY,
    /* These may follow ordinary elements in a register, but only their own kind may follow them. */
    FAMILY_CLOSING,
    /* SV_InstanceID, as it is passed on. It is ordinary, except that it may follow those too. */
    FAMILY_PASSED,
    FAMILY_POSITION,
    FAMILY_DISTANCE,
    FAMILY_GENERATED,
};

struct system_value
{
    const char *name;
    uint16_t ports;
    uint8_t register_type, tpf_name, system_value, family;
    /* HLSL_FLOAT or HLSL_UINT, and the most components; or any type, if that is 0. */
    uint8_t base, width;
    bool is_listed;
};

#define TO_RASTERISER (HLSL_PORT_VERTEX_OUT | HLSL_PORT_POINT | HLSL_PORT_GEOMETRY_OUT | HLSL_PORT_PIXEL_IN)
#define FROM_GEOMETRY (HLSL_PORT_GEOMETRY_OUT | HLSL_PORT_PIXEL_IN)
#define PATCH (HLSL_PORT_HULL_CONSTANT | HLSL_PORT_DOMAIN_IN)
#define ONLY_SYSTEM_VALUES (HLSL_PORT_GEOMETRY_IN | HLSL_PORT_PIXEL_OUT | HLSL_PORT_COMPUTE_IN)

#define NAMED(text, ports, name, family, base, width) \
    { \
        text, ports, TPF_REGISTER_INPUT, TPF_NAME_##name, VKD3D_SHADER_SV_##name, FAMILY_##family, HLSL_##base, width, \
                true \
    }
#define OWN(text, ports, register, value, base, width, is_listed) \
    { \
        text, ports, TPF_REGISTER_##register, 0, VKD3D_SHADER_SV_##value, 0, HLSL_##base, width, is_listed \
    }

/* clang-format off */
static const struct system_value system_values[] = {
    NAMED("SV_Position",               TO_RASTERISER,         POSITION,                  POSITION,  FLOAT, 4),
    NAMED("SV_ClipDistance",           TO_RASTERISER,         CLIP_DISTANCE,             DISTANCE,  FLOAT, 4),
    NAMED("SV_CullDistance",           TO_RASTERISER,         CULL_DISTANCE,             DISTANCE,  FLOAT, 4),
    NAMED("SV_RenderTargetArrayIndex", TO_RASTERISER,         RENDER_TARGET_ARRAY_INDEX, CLOSING,   UINT,  1),
    NAMED("SV_ViewportArrayIndex",     TO_RASTERISER,         VIEWPORT_ARRAY_INDEX,      CLOSING,   UINT,  1),
    NAMED("SV_PrimitiveID",            FROM_GEOMETRY,         PRIMITIVE_ID,              CLOSING,   UINT,  1),
    NAMED("SV_IsFrontFace",            FROM_GEOMETRY,         IS_FRONT_FACE,             GENERATED, UINT,  1),
    NAMED("SV_SampleIndex",            HLSL_PORT_PIXEL_IN,    SAMPLE_INDEX,              GENERATED, UINT,  1),
    NAMED("SV_VertexID",               HLSL_PORT_VERTEX_IN,   VERTEX_ID,                 ORDINARY,  UINT,  1),
    NAMED("SV_InstanceID",             HLSL_PORT_VERTEX_IN,   INSTANCE_ID,               ORDINARY,  UINT,  1),
    OWN("SV_Target",               HLSL_PORT_PIXEL_OUT,   INPUT,               TARGET,              BOOL,  0, true),
    OWN("SV_TessFactor",           PATCH,                 INPUT,               TESS_FACTOR_QUADEDGE, FLOAT, 1, true),
    OWN("SV_InsideTessFactor",     PATCH,                 INPUT,               TESS_FACTOR_QUADINT, FLOAT, 1, true),
    OWN("SV_Depth",                HLSL_PORT_PIXEL_OUT,   DEPTH,               DEPTH,               FLOAT, 1, true),
    OWN("SV_DepthGreaterEqual",    HLSL_PORT_PIXEL_OUT,   DEPTH_GREATER_EQUAL, DEPTH_GREATER_EQUAL, FLOAT, 1, true),
    OWN("SV_DepthLessEqual",       HLSL_PORT_PIXEL_OUT,   DEPTH_LESS_EQUAL,    DEPTH_LESS_EQUAL,    FLOAT, 1, true),
    OWN("SV_Coverage",             HLSL_PORT_PIXEL_OUT,   OUTPUT_COVERAGE,     COVERAGE,            UINT,  1, true),
    OWN("SV_StencilRef",           HLSL_PORT_PIXEL_OUT,   STENCIL_REF,         STENCIL_REF,         UINT,  1, true),
    OWN("SV_Coverage",             HLSL_PORT_PIXEL_IN,    INPUT_COVERAGE,      NONE,                UINT,  1, false),
    OWN("SV_InnerCoverage",        HLSL_PORT_PIXEL_IN,    INNER_COVERAGE,      NONE,                UINT,  1, false),
    OWN("SV_PrimitiveID",          HLSL_PORT_GEOMETRY_IN, PRIMITIVE_ID,        PRIMITIVE_ID,        UINT,  1, true),
    OWN("SV_PrimitiveID",          HLSL_PORT_HULL_IN | HLSL_PORT_DOMAIN_IN, PRIMITIVE_ID, NONE,     UINT,  1, false),
    OWN("SV_GSInstanceID",         HLSL_PORT_GEOMETRY_IN, GS_INSTANCE_ID,      NONE,                UINT,  1, false),
    OWN("SV_OutputControlPointID", HLSL_PORT_HULL_IN,     CONTROL_POINT_ID,    NONE,                UINT,  1, false),
    OWN("SV_DomainLocation",       HLSL_PORT_DOMAIN_IN,   DOMAIN_POINT,        NONE,                FLOAT, 3, false),
    OWN("SV_DispatchThreadID",     HLSL_PORT_COMPUTE_IN,  THREAD_ID,           NONE,                UINT,  4, false),
    OWN("SV_GroupID",              HLSL_PORT_COMPUTE_IN,  GROUP_ID,            NONE,                UINT,  4, false),
    OWN("SV_GroupThreadID",        HLSL_PORT_COMPUTE_IN,  GROUP_THREAD_ID,     NONE,                UINT,  4, false),
    OWN("SV_GroupIndex",           HLSL_PORT_COMPUTE_IN,  GROUP_INDEX,         NONE,                UINT,  1, false),
};
/* clang-format on */

struct connector
{
    struct hlsl_compiler *c;
    struct hlsl_program *program;
    const struct hlsl_connection *connection;
    struct hlsl_varying_word *words;
    /* The outermost semantic covers all that is inside, and counts up through it. */
    struct hlsl_semantic semantic;
    bool starts_register;
};

/* POSITION1 and the like are ordinary values; only the colours are numbered. */
static const char *modern_name(const struct connector *connector, struct hlsl_semantic semantic)
{
    static const struct
    {
        const char *old, *modern;
        uint16_t ports;
        bool is_numbered;
    } names[] = {{"POSITION", "SV_Position", TO_RASTERISER, false}, {"VPOS", "SV_Position", HLSL_PORT_PIXEL_IN, false},
            {"VFACE", "SV_IsFrontFace", HLSL_PORT_PIXEL_IN, false}, {"COLOR", "SV_Target", HLSL_PORT_PIXEL_OUT, true},
            {"DEPTH", "SV_Depth", HLSL_PORT_PIXEL_OUT, false}};
    const enum hlsl_port port = connector->connection->port;
    const struct hlsl_compiler *c = connector->c;

    if (!c->maps_legacy_semantics || (hlsl_is_d3dbc(c) && !c->modern)
            || (port == HLSL_PORT_POINT && c->stage != VSIR_STAGE_GEOMETRY))
        return semantic.name;
    for (size_t i = 0; i < ARRAY_SIZE(names); ++i)
    {
        if ((names[i].ports & port) && (names[i].is_numbered || !semantic.index)
                && semantic_names_equal(semantic.name, names[i].old))
            return names[i].modern;
    }
    return semantic.name;
}

/* A system value at a port where it means nothing is passed on like any other value. */
static const struct system_value *find_system_value(const struct connector *connector, const char *name)
{
    const enum hlsl_port port = connector->connection->port;
    bool is_known = (name[0] | 0x20) != 's' || (name[1] | 0x20) != 'v' || name[2] != '_';

    for (size_t i = 0, count = is_known ? 0 : ARRAY_SIZE(system_values); i < count; ++i)
    {
        if ((name[3] | 0x20) != (system_values[i].name[3] | 0x20) || !semantic_names_equal(name, system_values[i].name))
            continue;
        if (system_values[i].ports & port)
            return &system_values[i];
        is_known = true;
    }
    if (!is_known || (port & ONLY_SYSTEM_VALUES))
        hlsl_error(connector->c, HLSL_ERROR_SEMANTIC, "Semantic \"%s\" is not valid here.", name);
    return NULL;
}

static enum vsir_interpolation interpolation_of(const struct hlsl_element *element, uint32_t modifiers)
{
    const bool is_flat = (modifiers & HLSL_NOPERSPECTIVE) || element->tpf_name == TPF_NAME_POSITION;

    if ((modifiers & HLSL_NOINTERPOLATION) || !hlsl_is_floating(element->base))
        return VSIR_INTERPOLATION_CONSTANT;
    if (modifiers & HLSL_SAMPLE)
        return is_flat ? VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE : VSIR_INTERPOLATION_SAMPLE;
    if (modifiers & HLSL_CENTROID)
        return is_flat ? VSIR_INTERPOLATION_NOPERSPECTIVE_CENTROID : VSIR_INTERPOLATION_CENTROID;
    return is_flat ? VSIR_INTERPOLATION_NOPERSPECTIVE : VSIR_INTERPOLATION_LINEAR;
}

static void name_tessellation_factor(const struct connector *connector, struct hlsl_element *element)
{
    static const struct
    {
        uint8_t count, first_name, system_value;
    } factors[][2] = {
            [VSIR_DOMAIN_ISOLINE] = {{2, 0, 0}},
            [VSIR_DOMAIN_TRIANGLE] = {{3, TPF_NAME_TRIANGLE_U_EDGE_FACTOR, VKD3D_SHADER_SV_TESS_FACTOR_TRIEDGE},
                    {1, TPF_NAME_TRIANGLE_INSIDE_FACTOR, VKD3D_SHADER_SV_TESS_FACTOR_TRIINT}},
            [VSIR_DOMAIN_QUAD] = {{4, TPF_NAME_QUAD_U0_EDGE_FACTOR, VKD3D_SHADER_SV_TESS_FACTOR_QUADEDGE},
                    {2, TPF_NAME_QUAD_U_INSIDE_FACTOR, VKD3D_SHADER_SV_TESS_FACTOR_QUADINT}},
    };
    const uint32_t domain = connector->program->domain;
    const bool is_inside = element->system_value == VKD3D_SHADER_SV_TESS_FACTOR_QUADINT;

    if (element->index >= factors[domain][is_inside].count)
        hlsl_error(connector->c, HLSL_ERROR_SEMANTIC, "The domain has no %s%u.", element->name, element->index);
    element->starts_register = true;
    element->tpf_name = factors[domain][is_inside].first_name + element->index;
    element->system_value = factors[domain][is_inside].system_value;
    if (domain == VSIR_DOMAIN_ISOLINE)
    {
        element->tpf_name = element->index ? TPF_NAME_LINE_DETAIL_FACTOR : TPF_NAME_LINE_DENSITY_FACTOR;
        element->system_value =
                element->index ? VKD3D_SHADER_SV_TESS_FACTOR_LINEDET : VKD3D_SHADER_SV_TESS_FACTOR_LINEDEN;
    }
}

static void apply_system_value(
        const struct connector *connector, struct hlsl_element *element, const struct system_value *value)
{
    struct hlsl_compiler *c = connector->c;

    element->register_type = value->register_type;
    element->tpf_name = value->tpf_name;
    element->system_value = value->system_value;
    element->family = value->family;
    element->is_listed = value->is_listed;
    if (value->tpf_name == TPF_NAME_IS_FRONT_FACE && hlsl_is_floating(element->base)
            && !connector->connection->is_output)
    {
        element->is_signed_face = true;
        element->base = HLSL_BOOL;
    }
    if (value->width
            && (element->width > value->width || hlsl_is_floating(element->base) != (value->base == HLSL_FLOAT)))
    {
        hlsl_error(c, HLSL_ERROR_SEMANTIC, "%s must be of at most %u %s(s).", element->name, value->width,
                hlsl_base_names[value->base]);
    }
    if (value->system_value == VKD3D_SHADER_SV_TARGET && element->index >= MAX_TARGETS)
        hlsl_error(c, HLSL_ERROR_SEMANTIC, "There are only %u render targets.", MAX_TARGETS);
    if (value->family == FAMILY_DISTANCE)
        element->starts_register = false;
    if (value->ports == PATCH)
        name_tessellation_factor(connector, element);

    if (value->register_type == TPF_REGISTER_STENCIL_REF)
        connector->program->features |= HLSL_FEATURE_STENCIL_REF;
    else if (value->register_type == TPF_REGISTER_INNER_COVERAGE)
        connector->program->features |= HLSL_FEATURE_INNER_COVERAGE;
    else if (value->family == FAMILY_CLOSING && connector->connection->port == HLSL_PORT_VERTEX_OUT)
        connector->program->features |= HLSL_FEATURE_LAYER_FROM_ANY_STAGE;
}

static bool may_have_several(const struct hlsl_element *element)
{
    return !element->system_value || element->system_value == VKD3D_SHADER_SV_TARGET
            || element->family == FAMILY_DISTANCE || element->tpf_name >= TPF_NAME_QUAD_U0_EDGE_FACTOR;
}

/* Inputs that repeat a semantic share its element. A repeat in error gets its own, which then fits its value. */
static struct hlsl_element *add_element(const struct connector *connector, const struct hlsl_element *wanted)
{
    struct hlsl_signature *signature = &connector->program->signatures[connector->connection->signature];
    struct hlsl_compiler *c = connector->c;

    for (uint32_t i = 0; i < signature->count; ++i)
    {
        struct hlsl_element *other = signature->items[i];

        if (other->index != wanted->index && other->stream == wanted->stream
                && other->system_value == wanted->system_value && !may_have_several(wanted))
            hlsl_error(c, HLSL_ERROR_SEMANTIC, "There can be only one %s.", wanted->name);
        if (other->index != wanted->index || other->stream != wanted->stream
                || other->register_type != wanted->register_type || !semantic_names_equal(other->name, wanted->name))
            continue;
        if (!wanted->is_listed)
        {
            other->width = max_u32(other->width, wanted->width);
        }
        else if (connector->connection->is_output || other->width != wanted->width
                || hlsl_is_floating(other->base) != hlsl_is_floating(wanted->base))
        {
            hlsl_error(c, HLSL_ERROR_SEMANTIC, "Semantic %s%u is already in use.", wanted->name, wanted->index);
            break;
        }
        return other;
    }
    if (signature->count == HLSL_MAX_SIGNATURE_REGISTERS * 4 * TPF_MAX_STREAMS)
    {
        hlsl_error(c, HLSL_ERROR_LIMIT, "A signature may take at most %u registers.", HLSL_MAX_SIGNATURE_REGISTERS);
        hlsl_stop_on_error(c);
    }
    return HLSL_PUSH(c, signature) = memcpy(HLSL_NEW(c, struct hlsl_element, 1), wanted, sizeof(*wanted));
}

static void connect_vector(struct connector *connector, const struct hlsl_type *type, uint32_t word, uint32_t modifiers)
{
    const struct hlsl_connection *connection = connector->connection;
    /* Its back end reads the names itself, and lists an input once it is used. */
    const bool is_d3dbc = hlsl_is_d3dbc(connector->c);
    struct hlsl_element wanted = {.name = modern_name(connector, connector->semantic),
            .index = connector->semantic.index,
            .stream = connection->stream,
            .register_index = HLSL_NO_REGISTER,
            .register_type = TPF_REGISTER_INPUT,
            .base = type->base,
            .width = hlsl_vector_words(type),
            .starts_register = connector->starts_register || type->class == HLSL_MATRIX,
            .is_listed = connection->is_output || !is_d3dbc,
            .location = connector->c->location};
    const struct system_value *value = is_d3dbc ? NULL : find_system_value(connector, wanted.name);
    struct hlsl_element *element;

    ++connector->semantic.index;
    connector->starts_register = false;
    if (value)
        apply_system_value(connector, &wanted, value);
    else if (connection->port == HLSL_PORT_HULL_IN)
        return;
    else if (semantic_names_equal(wanted.name, "SV_InstanceID"))
        wanted.family = FAMILY_PASSED;
    if (!(connection->port & PATCH))
        wanted.interpolation = interpolation_of(&wanted, modifiers);
    element = add_element(connector, &wanted);
    for (uint8_t i = 0; i < wanted.width; ++i)
        connector->words[word + i] = (struct hlsl_varying_word){element, i};
}

static void connect_value(struct connector *connector, const char *name, const struct hlsl_type *type, uint32_t word,
        struct hlsl_semantic semantic, uint32_t modifiers)
{
    const bool owns_semantic = !connector->semantic.name;
    struct hlsl_compiler *c = connector->c;

    hlsl_spend(c, 16);
    if (owns_semantic)
        connector->semantic = semantic;
    if (type->class == HLSL_ARRAY)
    {
        for (uint32_t i = 0; i < type->count; ++i)
        {
            connector->starts_register = true;
            connect_value(connector, name, type->element, word + i * type->element->size.words, semantic, modifiers);
        }
    }
    else if (type->class == HLSL_STRUCT)
    {
        connector->starts_register = true;
        for (const struct hlsl_field *field = type->fields; field != type->fields + type->count; ++field)
        {
            connect_value(connector, field->name->text, field->type, word + field->start.words, field->semantic,
                    modifiers | field->modifiers);
        }
    }
    else if (hlsl_is_numeric(type))
    {
        if (!connector->semantic.name)
            hlsl_error(c, HLSL_ERROR_MISSING_SEMANTIC, "\"%s\" needs a semantic.", name);
        else if (type->has_doubles)
            hlsl_error(c, HLSL_ERROR_TYPE, "\"%s\" is a double, which cannot pass between stages.", name);
        for (uint32_t i = 0; connector->semantic.name && !type->has_doubles && i < type->size.words;
                i += hlsl_vector_words(type))
            connect_vector(connector, type, word + i, modifiers);
    }
    if (owns_semantic)
        connector->semantic.name = NULL;
}

struct hlsl_variable *hlsl_connect(struct hlsl_compiler *c, struct hlsl_program *program,
        const struct hlsl_variable *parameter, const struct hlsl_type *type, const struct hlsl_connection *connection)
{
    struct hlsl_variable *variable = hlsl_new_variable(c, parameter->name, type);
    struct connector connector = {.c = c, .program = program, .connection = connection};

    variable->storage = connection->is_output ? HLSL_STORAGE_OUTPUT : HLSL_STORAGE_INPUT;
    variable->varying = HLSL_NEW(c, struct hlsl_varying, 1);
    variable->varying->register_type = connection->register_type;
    if (connection->port == HLSL_PORT_POINT && !connection->is_output)
    {
        variable->varying->vertex_count = type->count;
        type = type->element;
    }
    hlsl_spend(c, type->size.words);
    variable->varying->words = connector.words = HLSL_NEW(c, struct hlsl_varying_word, type->size.words);
    if (connection->stream < hlsl_max_streams(c))
        connect_value(&connector, parameter->name, type, 0, parameter->semantic, parameter->modifiers);
    return variable;
}

struct row
{
    uint8_t filled, interpolation, family;
};

static bool fits(const struct row *row, const struct hlsl_element *element)
{
    if (row->filled + element->width > 4 || row->interpolation != element->interpolation)
        return false;
    if (element->family == FAMILY_CLOSING || element->family == FAMILY_PASSED)
        return row->family <= FAMILY_CLOSING;
    return row->family == element->family;
}

/* An element joins the register in which it can start lowest. Returns false if it needs one register too many. */
static bool place(struct row *rows, uint32_t *row_count, struct hlsl_element *element, bool may_share)
{
    uint32_t best = *row_count;

    for (uint32_t i = 0; may_share && !element->starts_register && i < *row_count; ++i)
    {
        if (fits(&rows[i], element) && (best == *row_count || rows[i].filled < rows[best].filled))
            best = i;
    }
    if (best == HLSL_MAX_SIGNATURE_REGISTERS)
        return false;
    if (best == *row_count)
        rows[(*row_count)++] = (struct row){.interpolation = element->interpolation};
    element->register_index = best;
    element->first_component = rows[best].filled;
    rows[best].filled += element->width;
    if (element->family != FAMILY_PASSED)
        rows[best].family = element->family;
    return true;
}

static uint64_t order_of(const struct hlsl_element *element)
{
    return (uint64_t)element->stream << 40 | (uint64_t)element->register_index << 2 | element->first_component;
}

void hlsl_pack_signature(struct hlsl_compiler *c, struct hlsl_signature *signature, enum hlsl_port port)
{
    uint32_t row_counts[TPF_MAX_STREAMS] = {0};
    struct row rows[TPF_MAX_STREAMS][HLSL_MAX_SIGNATURE_REGISTERS];

    for (uint32_t i = 0, j; i < signature->count; ++i)
    {
        struct hlsl_element *element = signature->items[i];

        if (element->register_type == TPF_REGISTER_INPUT && port == HLSL_PORT_PIXEL_OUT)
        {
            element->register_index = element->index;
        }
        else if (element->register_type == TPF_REGISTER_INPUT
                && !place(rows[element->stream], &row_counts[element->stream], element, port != HLSL_PORT_VERTEX_IN))
        {
            hlsl_error(c, HLSL_ERROR_LIMIT, "A signature may take at most %u registers.", HLSL_MAX_SIGNATURE_REGISTERS);
            return;
        }
        for (j = i; j && order_of(signature->items[j - 1]) > order_of(element); --j)
            signature->items[j] = signature->items[j - 1];
        signature->items[j] = element;
    }
}
