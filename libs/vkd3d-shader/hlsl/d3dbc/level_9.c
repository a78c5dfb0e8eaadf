/* A _level_9_ profile has an Aon9 section beside its TPF: the same shader as d3dbc, for Direct3D 9 hardware, with
 * tables from which the runtime fills its constants and samplers. The source is compiled a second time for it, and
 * takes its layout from the first. */
#include "hlsl/d3dbc/backend.h"

/* How the runtime turns a word of a constant buffer into a float. */
enum conversion
{
    CONVERSION_NONE,
    CONVERSION_BOOL,
    CONVERSION_INT,
    CONVERSION_UINT,
};

/* The header has a word for each table, with its count and its offset in bytes. */
enum header_word
{
    HEADER_SIZE,
    HEADER_VERSION,
    HEADER_SHADER_SIZE,
    HEADER_SHADER_OFFSET,
    HEADER_ROWS,
    HEADER_LOOP_COUNTS,
    HEADER_BOOLS,
    HEADER_SAMPLERS,
    HEADER_RUNTIME_CONSTANTS,
    HEADER_WORDS,
};

/* The buffer and its first row; the count and the first register; the conversions. */
#define ROW_MAPPING_WORDS 3u

struct row
{
    bool is_used;
    uint16_t index;
    /* An enum conversion in each byte. */
    uint32_t conversions;
};

static _Noreturn void fail_for_unbound(struct hlsl_compiler *c, const struct hlsl_variable *variable)
{
    c->location = variable->location;
    hlsl_error(c, HLSL_ERROR_PROFILE, "%s cannot bind \"%s\".", c->profile->name, variable->name);
    context_unwind(c->context, VKD3D_ERROR_INVALID_SHADER);
}

static const struct hlsl_element *modern_element(
        const struct hlsl_signature *signature, const struct hlsl_element *element)
{
    struct hlsl_element *const *other = signature->items;

    while ((*other)->index != element->index || !semantic_names_equal((*other)->name, element->name))
        ++other;
    return *other;
}

/* The varyings are texture coordinates, numbered as their registers are once the position is left out. */
static uint32_t coordinate_index(const struct hlsl_signature *signature, const struct hlsl_element *varying)
{
    for (uint32_t i = 0; signature->items[i] != varying; ++i)
    {
        if (signature->items[i]->tpf_name == TPF_NAME_POSITION)
            return varying->register_index - 1;
    }
    return varying->register_index;
}

void hlsl_find_level_9_usage(struct hlsl_compiler *c, struct hlsl_element *element, enum dxbc_signature_kind kind)
{
    const struct hlsl_signature *signature = &c->modern_program->signatures[kind];
    const struct hlsl_element *modern = modern_element(signature, element);
    const bool is_pixel = c->stage == VSIR_STAGE_PIXEL, is_output = kind == DXBC_SIGNATURE_OUTPUT;
    const bool is_smooth =
            modern->interpolation == VSIR_INTERPOLATION_LINEAR || modern->interpolation == VSIR_INTERPOLATION_CENTROID;

    element->usage = D3DBC_SEMANTIC_COUNT;
    if (modern->system_value == VKD3D_SHADER_SV_TARGET)
    {
        element->usage = D3DBC_USAGE_COLOUR;
    }
    else if (modern->register_type == TPF_REGISTER_DEPTH)
    {
        element->usage = D3DBC_USAGE_DEPTH;
    }
    else if (modern->tpf_name == TPF_NAME_POSITION && is_output)
    {
        element->usage = D3DBC_USAGE_POSITION;
    }
    else if (!modern->system_value && modern->register_type == TPF_REGISTER_INPUT && (is_smooth || !is_pixel))
    {
        element->usage = D3DBC_USAGE_TEXCOORD;
        element->index = coordinate_index(signature, modern);
        element->first_component = modern->first_component;
        element->is_reversed = modern->first_component == 2 && modern->width == 2;
    }
}

static enum conversion conversion_of(enum hlsl_base base)
{
    if (hlsl_is_floating(base))
        return CONVERSION_NONE;
    return base == HLSL_BOOL ? CONVERSION_BOOL : hlsl_machine_base(base) == HLSL_INT ? CONVERSION_INT : CONVERSION_UINT;
}

static void use_rows(struct hlsl_compiler *c, struct row *rows, const struct hlsl_d3dbc_uniform *entry)
{
    const struct hlsl_variable *variable = entry->variable;

    hlsl_spend(c, variable->type->size.words);
    for (uint32_t i = 0; i < entry->count; ++i)
        rows[variable->offset / 4 + i].is_used = true;
    for (uint32_t word = 0; word < variable->type->size.words; ++word)
    {
        const struct hlsl_type *leaf = hlsl_leaf_at_word(variable->type, word).type;
        const uint32_t position = variable->offset + hlsl_packed_position(variable->type, word);

        if (hlsl_is_numeric(leaf))
            rows[position / 4].conversions |= (uint32_t)conversion_of(leaf->base) << position % 4 * 8;
    }
}

static void map_rows(struct hlsl_d3dbc *b, const struct hlsl_binding *buffer, struct row *rows, uint32_t count)
{
    struct hlsl_words *table = &b->row_mappings;

    for (uint32_t i = 0; i < count; ++i)
    {
        if (!rows[i].is_used)
            continue;
        rows[i].index = (uint16_t)hlsl_take_registers(b, HLSL_SET_FLOAT, 1);
        if (i && rows[i - 1].is_used && rows[i - 1].conversions == rows[i].conversions)
        {
            ++table->items[table->count - 2];
            continue;
        }
        HLSL_PUSH(b->c, table) = buffer->index | i << 16;
        HLSL_PUSH(b->c, table) = 1 | (uint32_t)rows[i].index << 16;
        HLSL_PUSH(b->c, table) = rows[i].conversions;
    }
}

static bool is_in_buffer(const struct hlsl_d3dbc_uniform *entry, const struct hlsl_buffer *buffer)
{
    return entry->set == HLSL_SET_FLOAT && entry->variable->buffer == buffer;
}

static void place_buffer(struct hlsl_d3dbc *b, const struct hlsl_buffer *buffer, const struct hlsl_buffer *modern)
{
    const uint32_t count = hlsl_align4(modern->size) / 4;
    struct hlsl_d3dbc_uniform *const *entries = b->uniforms.items;
    struct row *rows = NULL;

    hlsl_spend(b->c, b->uniforms.count);
    for (uint32_t i = 0; i < b->uniforms.count; ++i)
    {
        if (!is_in_buffer(entries[i], buffer))
            continue;
        if (!modern->binding || modern->binding->count != 1 || modern->is_texture)
            fail_for_unbound(b->c, entries[i]->variable);
        if (!rows)
            rows = HLSL_NEW(b->c, struct row, count);
        use_rows(b->c, rows, entries[i]);
    }
    if (!rows)
        return;
    map_rows(b, modern->binding, rows, count);
    for (uint32_t i = 0; i < b->uniforms.count; ++i)
    {
        if (is_in_buffer(entries[i], buffer))
            entries[i]->index = rows[entries[i]->variable->offset / 4].index;
    }
}

void hlsl_place_level_9_uniforms(struct hlsl_d3dbc *b)
{
    struct hlsl_compiler *c = b->c;

    /* Both compilations have read the same declarations. */
    for (uint32_t i = 0; i < c->uniforms.count; ++i)
    {
        c->uniforms.items[i]->offset = c->modern->uniforms.items[i]->offset;
        c->uniforms.items[i]->bindings = c->modern->uniforms.items[i]->bindings;
    }
    b->is_taken[HLSL_SET_FLOAT][HLSL_POSITION_OFFSET_REGISTER] = c->stage == VSIR_STAGE_VERTEX;
    for (uint32_t i = 0; i < c->buffers.count; ++i)
        place_buffer(b, c->buffers.items[i], c->modern->buffers.items[i]);
    for (uint32_t i = 0; i < b->uniforms.count; ++i)
    {
        struct hlsl_d3dbc_uniform *entry = b->uniforms.items[i];

        if (entry->set == HLSL_SET_SAMPLER)
            entry->index = hlsl_take_registers(b, HLSL_SET_SAMPLER, entry->count);
    }
}

/* Returns the register that the TPF has for an object or, for a sampler of tex2D() and the like, for its texture. */
static uint32_t modern_register(struct hlsl_compiler *c, const struct hlsl_address *object, bool wants_legacy_texture)
{
    const struct hlsl_binding *binding = object->variable->bindings;
    uint32_t offset;

    while (binding && object->word - binding->word >= binding->word_count)
        binding = binding->next_in_variable;
    if (!binding || (wants_legacy_texture && !binding->legacy_texture))
        fail_for_unbound(c, object->variable);
    offset = object->word - binding->word;
    return (wants_legacy_texture ? binding->legacy_texture->bindings : binding)->index + offset;
}

/* Returns how many it has added. */
static uint32_t add_sampler_mappings(struct hlsl_d3dbc *b, struct hlsl_words *words)
{
    uint32_t mapped = 0;

    for (uint32_t i = 0; i < b->samples.count; ++i)
    {
        const struct hlsl_node *sample = b->samples.items[i];
        const struct hlsl_node *texture = sample->sources[1].node, *sampler = sample->sources[2].node;
        const bool is_legacy = texture->op == HLSL_OP_LEGACY_TEXTURE;
        uint32_t target, mapping;
        const struct hlsl_d3dbc_uniform *entry = hlsl_use_sampler(b, sample, &target);

        target += entry->index;
        if (mapped >> target & 1)
            continue;
        mapped |= 1u << target;
        mapping = modern_register(b->c, is_legacy ? &sampler->address : &texture->address, is_legacy);
        mapping |= modern_register(b->c, &sampler->address, false) << 8;
        HLSL_PUSH(b->c, words) = mapping | target << 16;
    }
    return (uint32_t)__builtin_popcount(mapped);
}

static uint32_t table_at_end(const struct hlsl_words *words)
{
    return words->count * (uint32_t)sizeof(uint32_t) << 16;
}

struct vkd3d_shader_code hlsl_write_level_9_section(struct hlsl_d3dbc *b, struct vkd3d_shader_code shader)
{
    struct hlsl_compiler *c = b->c;
    const bool is_vertex = c->stage == VSIR_STAGE_VERTEX;
    uint32_t header[HEADER_WORDS] = {0};
    struct hlsl_words words = {0};

    hlsl_append_words(c, &words, header, HEADER_WORDS);
    header[HEADER_SAMPLERS] = table_at_end(&words);
    header[HEADER_SAMPLERS] |= add_sampler_mappings(b, &words);
    header[HEADER_ROWS] = table_at_end(&words) | b->row_mappings.count / ROW_MAPPING_WORDS;
    hlsl_append_words(c, &words, b->row_mappings.items, b->row_mappings.count);
    header[HEADER_LOOP_COUNTS] = header[HEADER_BOOLS] = table_at_end(&words);
    header[HEADER_RUNTIME_CONSTANTS] = table_at_end(&words) | is_vertex;
    /* The position's offset is runtime constant 0. */
    if (is_vertex)
        HLSL_PUSH(c, &words) = HLSL_POSITION_OFFSET_REGISTER << 16;

    header[HEADER_VERSION] =
            d3dbc_put(D3DBC_VERSION_TYPE, is_vertex ? D3DBC_TYPE_VERTEX : D3DBC_TYPE_PIXEL) | D3DBC_VERSION(2, 0);
    header[HEADER_SHADER_SIZE] = (uint32_t)shader.size;
    header[HEADER_SHADER_OFFSET] = words.count * sizeof(uint32_t);
    hlsl_append_words(c, &words, shader.code, shader.size / sizeof(uint32_t));
    header[HEADER_SIZE] = words.count * sizeof(uint32_t);
    memcpy(words.items, header, sizeof(header));
    return (struct vkd3d_shader_code){words.items, header[HEADER_SIZE]};
}

struct job
{
    struct hlsl_compiler compiler;
    struct hlsl_profile profile;
    struct hlsl_program program;
    const char *entry_name;
    struct vkd3d_shader_code section;
};

static void run_job(struct shader_context *context, void *data)
{
    struct job *job = data;

    (void)context;
    job->section = hlsl_compile_shader(&job->compiler, &job->program, job->entry_name);
}

struct vkd3d_shader_code hlsl_compile_level_9(
        struct hlsl_compiler *c, const struct hlsl_program *program, const char *entry_name)
{
    struct job *job = HLSL_NEW(c, struct job, 1);
    enum vkd3d_result result;

    job->entry_name = entry_name;
    job->profile = *c->profile;
    job->profile.format = HLSL_FORMAT_D3DBC;
    job->profile.model = c->profile->level_9_model;
    job->compiler.context = c->context;
    job->compiler.arena = c->arena;
    job->compiler.info = c->info;
    job->compiler.profile = &job->profile;
    job->compiler.text = c->text;
    job->compiler.text_length = c->text_length;
    job->compiler.memory_limit = c->memory_limit;
    job->compiler.effect.entry = c->effect.entry;
    job->compiler.modern = c;
    job->compiler.modern_program = program;

    result = context_run(c->context, run_job, job);
    if (result == VKD3D_ERROR_OUT_OF_MEMORY)
        context_unwind(c->context, result);
    c->location = HLSL_NOWHERE;
    if (result)
        hlsl_warning(c, HLSL_WARNING_LEVEL_9, "The shader has no Direct3D 9 bytecode, so it needs feature level 10.0.");
    return job->section;
}
