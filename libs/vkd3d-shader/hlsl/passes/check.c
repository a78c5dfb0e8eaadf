/* Reports what the profile cannot run, now that only the code that will run is left, and notes what that code uses. */
#include "hlsl/program.h"

static void add_immediate_constants(struct hlsl_compiler *c, struct hlsl_program *program, struct hlsl_variable *table)
{
    struct hlsl_words *words = &program->immediate_constants;
    const uint32_t size = hlsl_align4(table->type->size.packed);

    table->index = words->count / 4;
    if (words->count + size > TPF_MAX_CONSTANT_BUFFER_ROWS * 4)
    {
        hlsl_error(c, HLSL_ERROR_LIMIT, "The constant arrays that are indexed at run time exceed %u registers.",
                TPF_MAX_CONSTANT_BUFFER_ROWS);
        return;
    }
    VECTOR_RESERVE(c->arena, words, words->count + size);
    memset(words->items + words->count, 0, size * sizeof(*words->items));
    for (uint32_t i = 0; i < table->type->size.components; ++i)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(table->type, i);
        const uint32_t word = leaf.start.words + hlsl_word_of_component(leaf.type, i - leaf.start.components);

        memcpy(words->items + words->count + hlsl_packed_position(table->type, word), table->words + word,
                hlsl_component_words(leaf.type) * sizeof(*words->items));
    }
    words->count += size;
}

/* In packed words from the start of the buffer. A subscript may reach all of its variable. */
static uint32_t end_of_access(const struct hlsl_node *load)
{
    const struct hlsl_variable *variable = load->address.variable;
    const struct hlsl_type *type =
            variable->buffer->is_templated ? hlsl_innermost_element(variable->type) : variable->type;

    if (load->flags & HLSL_NODE_HAS_OFFSET)
        return variable->offset + type->size.packed;
    return variable->offset + hlsl_packed_position(type, load->address.word % type->size.words) + 1;
}

static void check_access(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_node *node)
{
    struct hlsl_variable *variable = node->address.variable;

    if (variable->storage == HLSL_STORAGE_LOCAL)
    {
        variable->is_indexed |= !!(node->flags & HLSL_NODE_HAS_OFFSET);
    }
    else if (variable->storage == HLSL_STORAGE_CONSTANT && !variable->is_used)
    {
        add_immediate_constants(c, program, variable);
    }
    else if (variable->storage == HLSL_STORAGE_UNIFORM)
    {
        variable->buffer->is_used = true;
        variable->buffer->used_size = max_u32(variable->buffer->used_size, end_of_access(node));
        variable->buffer->is_indexed |= !!(node->flags & HLSL_NODE_HAS_OFFSET);
        if ((node->flags & HLSL_NODE_HAS_OUTER) && (c->model < 51 || variable->buffer->is_texture))
            hlsl_error(c, HLSL_ERROR_UNRESOLVED_OBJECT, "The subscript of \"%s\" must be constant.", variable->name);
    }
    else if (variable->storage == HLSL_STORAGE_INPUT && !variable->varying->vertex_count
            && !variable->varying->words[node->address.word].element)
    {
        hlsl_error(c, HLSL_ERROR_SEMANTIC, "\"%s\" can be read only through an InputPatch.", variable->name);
    }
    variable->is_used = true;
}

static bool is_array_of_objects(const struct hlsl_node *handle)
{
    for (uint32_t i = 0; i < handle->address.subscript_count; ++i)
    {
        if (hlsl_innermost_element(handle->address.subscripts[i].element)->class != HLSL_OBJECT)
            return false;
    }
    return true;
}

static void check_stream(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_variable *stream)
{
    const uint32_t topology = stream->varying->topology, bit = 1u << stream->index % TPF_MAX_STREAMS;

    if (stream->index >= hlsl_max_streams(c))
        hlsl_error(c, HLSL_ERROR_PROFILE, "\"%s\" is one stream too many.", stream->name);
    else if ((program->stream_mask & ~bit)
            && (topology != TPF_TOPOLOGY_POINT_LIST || program->output_topology != topology))
        hlsl_error(c, HLSL_ERROR_PROFILE, "If several streams are used, all must be of points.");
    program->stream_mask |= bit;
    program->output_topology = topology;
}

static void check_handle(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_node *node)
{
    struct hlsl_variable *variable = node->address.variable;

    if (variable->storage == HLSL_STORAGE_SHARED)
    {
        if (c->stage != VSIR_STAGE_COMPUTE)
            hlsl_error(c, HLSL_ERROR_PROFILE, "Only a compute shader has group-shared memory.");
        if (!variable->is_used)
        {
            variable->index = program->shared_variables.count;
            HLSL_PUSH(c, &program->shared_variables) = variable;
        }
        variable->is_used = true;
    }
    else if (variable->storage == HLSL_STORAGE_OUTPUT)
    {
        check_stream(c, program, variable);
    }
    else if (variable->storage == HLSL_STORAGE_UNIFORM && !(node->flags & HLSL_NODE_OBJECT))
    {
        variable->is_used = variable->buffer->is_used = true;
    }
    else if (node->address.subscript_count && (c->model < 51 || !is_array_of_objects(node)))
    {
        hlsl_error(c, HLSL_ERROR_UNRESOLVED_OBJECT, "The subscript of \"%s\" must be constant.", variable->name);
    }
    else if (variable->storage == HLSL_STORAGE_UNIFORM)
    {
        hlsl_binding_of(c, program, node);
    }
}

static void check_object_use(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_node *user,
        const struct hlsl_node *handle)
{
    struct hlsl_binding *binding;

    if (handle->op != HLSL_OP_HANDLE && handle->op != HLSL_OP_LEGACY_TEXTURE)
    {
        hlsl_error(
                c, HLSL_ERROR_UNRESOLVED_OBJECT, "The object here must be one resource that is known when compiling.");
        return;
    }
    if (c->error_count || handle->op != HLSL_OP_HANDLE)
        return;
    if (handle->address.variable->storage == HLSL_STORAGE_SHARED && c->model < 50)
    {
        const struct hlsl_type *type = handle->address.variable->type;

        if (type->class != HLSL_ARRAY || type->count != program->thread_counts[0] * program->thread_counts[1])
            hlsl_error(c, HLSL_ERROR_PROFILE, "Before shader model 5.0, group-shared data needs one element a thread.");
        else if (user->op == HLSL_OP_WRITE_ELEMENT && hlsl_is_constant(user->sources[1]) && type->count > 1)
            hlsl_error(c, HLSL_ERROR_NOT_IMPLEMENTED, "Before shader model 5.0, a thread writes only its own element.");
    }
    if (user->op != HLSL_OP_INCREMENT && user->op != HLSL_OP_DECREMENT && user->op != HLSL_OP_READ_TYPED)
        return;
    binding = hlsl_binding_of(c, program, handle);
    if (user->op != HLSL_OP_READ_TYPED)
        binding->has_counter = true;
    else if (binding->type->element->size.words > 1 || (binding->type->element->modifiers & (HLSL_UNORM | HLSL_SNORM)))
        program->features |= HLSL_FEATURE_TYPED_UAV_LOADS;
}

static void check_profile(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_node *node)
{
    const uint32_t traits = hlsl_ops[node->op].traits;
    const uint32_t model = traits & HLSL_TRAIT_MODEL_5 ? 50 : traits & HLSL_TRAIT_MODEL_4_1 ? 41 : 40;

    if (c->model < model)
        hlsl_error(c, HLSL_ERROR_PROFILE, "This operation needs shader model %u.%u.", model / 10, model % 10);
    if ((traits & HLSL_TRAIT_PIXEL) && c->stage != VSIR_STAGE_PIXEL)
        hlsl_error(c, HLSL_ERROR_PROFILE, "This operation is only for pixel shaders.");
    if (node->op == HLSL_OP_BARRIER && c->stage != VSIR_STAGE_COMPUTE && node->immediate != TPF_SYNC_UAV_GLOBAL)
        hlsl_error(c, HLSL_ERROR_PROFILE, "This barrier is only for compute shaders.");
    if (node->op == HLSL_OP_UNAVAILABLE)
        hlsl_error(c, HLSL_ERROR_PROFILE, "noise() is only for texture shaders.");
    if (node->op == HLSL_OP_REFUSAL)
    {
        hlsl_error(c, HLSL_ERROR_NOT_IMPLEMENTED, "%s",
                node->immediate == HLSL_REFUSES_UNKNOWN_CLASS
                        ? "The class behind this interface must be known when compiling; class linkage is not "
                          "supported."
                        : "A method that changes its object cannot be called through an interface.");
    }
    if (traits & HLSL_TRAIT_TILED)
        program->features |= HLSL_FEATURE_TILED_RESOURCES;
    program->has_precise_code |= node->op == HLSL_OP_PRECISE;
    if (traits & HLSL_TRAIT_DOUBLES)
        program->features |= HLSL_FEATURE_DOUBLES;
    if (traits & HLSL_TRAIT_EXTENSION)
        program->features |=
                traits & HLSL_TRAIT_DOUBLES ? HLSL_FEATURE_DOUBLE_EXTENSIONS : HLSL_FEATURE_SHADER_EXTENSIONS;
}

static NEVER_INLINE void check_node(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_node *node)
{
    const char *letters = hlsl_source_letters(node->op);

    c->location = node->location;
    check_profile(c, program, node);
    if (node->flags & HLSL_NODE_OUT_OF_BOUNDS)
        hlsl_error(
                c, HLSL_ERROR_OUT_OF_BOUNDS, "A subscript of \"%s\" is out of bounds.", node->address.variable->name);
    if (node->flags & HLSL_NODE_DIVIDES_BY_ZERO)
        hlsl_error(c, HLSL_ERROR_DIVISION_BY_ZERO, "Integer division by zero.");
    if (node->op >= HLSL_OP_AT_CENTROID && node->op <= HLSL_OP_AT_OFFSET
            && (node->sources[0].node->op != HLSL_OP_LOAD
                    || node->sources[0].node->address.variable->storage != HLSL_STORAGE_INPUT))
        hlsl_error(c, HLSL_ERROR_TYPE, "Only an input of the shader can be evaluated at another position.");

    for (uint32_t i = 0; letters[i]; ++i)
    {
        if (hlsl_is_object_letter(letters[i]))
            check_object_use(c, program, node, node->sources[i].node);
        else if (letters[i] == 'o' && !hlsl_is_immediate_offset(node->sources[i]))
            hlsl_error(c, HLSL_ERROR_TEXEL_OFFSET, "A texel offset must be a constant from -8 to 7.");
    }
    if (node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE)
        check_access(c, program, node);
    else if (node->op == HLSL_OP_HANDLE)
        check_handle(c, program, node);
    else if (node->op == HLSL_OP_LEGACY_TEXTURE && !c->error_count)
        hlsl_binding_of(c, program, node);
}

static void check_block(
        struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_block *block, uint32_t depth)
{
    if (depth > HLSL_MAX_NESTING + HLSL_MAX_ADDED_NESTING)
    {
        hlsl_error(c, HLSL_ERROR_LIMIT, "Control flow may nest at most %u deep once loops are unrolled.",
                HLSL_MAX_NESTING + HLSL_MAX_ADDED_NESTING);
        hlsl_stop_on_error(c);
    }
    for (const struct hlsl_node *node = block->first; node; node = node->next)
    {
        check_node(c, program, node);
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            check_block(c, program, &node->flow.blocks[i], depth + 1);
    }
}

void hlsl_check_code(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_phase *phase)
{
    check_block(c, program, &phase->code, 0);
}
