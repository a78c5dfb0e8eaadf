/* Reports what the profile cannot run, now that only the code that will run is left, and notes what that code uses. */
#include "hlsl/d3dbc/backend.h"

static bool is_in_pixel_model_1(const struct hlsl_compiler *c, enum hlsl_op op)
{
    switch (op)
    {
        case HLSL_OP_DOT4:
        case HLSL_OP_CMP:
            return c->model >= 12;
        case HLSL_OP_COMPOSE:
        case HLSL_OP_LOAD:
        case HLSL_OP_STORE:
        case HLSL_OP_HANDLE:
        case HLSL_OP_LEGACY_TEXTURE:
        case HLSL_OP_MOV:
        case HLSL_OP_PRECISE:
        case HLSL_OP_ADD:
        case HLSL_OP_MUL:
        case HLSL_OP_MAD:
        case HLSL_OP_DOT3:
        case HLSL_OP_SAMPLE:
            return true;
        default:
            return false;
    }
}

static bool is_available(const struct hlsl_compiler *c, enum hlsl_op op)
{
    if (hlsl_is_pixel_model_1(c))
        return is_in_pixel_model_1(c, op);
    if ((hlsl_ops[op].traits & HLSL_TRAIT_PIXEL) && c->stage != VSIR_STAGE_PIXEL)
        return false;
    switch (op)
    {
        case HLSL_OP_DDX:
        case HLSL_OP_DDY:
        case HLSL_OP_SAMPLE_GRAD:
            return hlsl_can(c, HLSL_CAN_DIFFERENTIATE);
        case HLSL_OP_SAMPLE_LEVEL:
            return c->model >= 30;
        case HLSL_OP_FLOW_CONSTANT:
            return c->model >= (c->stage == VSIR_STAGE_PIXEL ? 30 : 20);
        case HLSL_OP_SAMPLE:
        case HLSL_OP_SAMPLE_BIAS:
        case HLSL_OP_DISCARD:
        case HLSL_OP_CMP:
        case HLSL_OP_SLT:
        case HLSL_OP_SGE:
            return true;
        default:
            return op <= HLSL_OP_BREAK || (op >= HLSL_OP_MOV && op <= HLSL_OP_FRACTION);
    }
}

static const char *describe(enum hlsl_op op)
{
    if (hlsl_ops[op].traits & HLSL_TRAIT_DOUBLES)
        return "doubles";
    if (op == HLSL_OP_BITWISE || (op >= HLSL_OP_XOR && op <= HLSL_OP_MSAD))
        return "operations on bits";
    if (op == HLSL_OP_FLOW_CONSTANT)
        return "'b' or 'i' registers";
    if (op >= HLSL_OP_DDX && op <= HLSL_OP_DDY_FINE)
        return "such derivatives";
    return op >= HLSL_OP_SAMPLE && op <= HLSL_OP_READ_ELEMENT ? "such reads of a resource" : "such operation";
}

static bool is_known_object(const struct hlsl_node *node)
{
    return node->op == HLSL_OP_HANDLE && !node->source_count && node->address.variable->storage == HLSL_STORAGE_UNIFORM;
}

static bool is_texture_coordinate(const struct hlsl_node *sample, uint32_t width)
{
    const struct hlsl_value at = sample->sources[0];
    const struct hlsl_node *load = at.node;

    if (load->op != HLSL_OP_LOAD || load->address.variable->storage != HLSL_STORAGE_INPUT || sample->immediate)
        return false;
    for (uint32_t i = 0; i < width; ++i)
    {
        if (load->address.variable->varying->words[load->address.word + at.lanes[i]].lane != i)
            return false;
    }
    return hlsl_element_of(load)->usage == D3DBC_USAGE_TEXCOORD;
}

static void check_sample(struct hlsl_d3dbc *b, struct hlsl_node *node)
{
    const struct hlsl_node *texture = node->sources[1].node;
    const struct hlsl_value offset = node->sources[node->source_count - 1];
    struct hlsl_compiler *c = b->c;
    uint32_t index;

    if (!is_known_object(node->sources[2].node) || (texture->op != HLSL_OP_LEGACY_TEXTURE && !is_known_object(texture)))
    {
        hlsl_error(
                c, HLSL_ERROR_UNRESOLVED_OBJECT, "The object here must be one resource that is known when compiling.");
        return;
    }
    if (!hlsl_same_value(offset, c->undefined))
        hlsl_error(c, HLSL_ERROR_TEXEL_OFFSET, "%s has no texel offsets.", c->profile->name);
    hlsl_use_sampler(b, node, &index);
    /* The instruction writes a whole register. */
    node->mask = 0xf;
    HLSL_PUSH(c, &b->samples) = node;
    if (!hlsl_is_pixel_model_1(c))
        return;
    if (!is_texture_coordinate(node, min_u32(node->sources[0].width, 3)))
        hlsl_error(c, HLSL_ERROR_NOT_IMPLEMENTED, "In %s, a texture can be sampled only at an unchanged TEXCOORD.",
                c->profile->name);
    /* The result stays in the register of its stage, so it needs none of its own. */
    node->width = 0;
}

static void check_access(struct hlsl_d3dbc *b, const struct hlsl_node *node)
{
    struct hlsl_variable *variable = node->address.variable;
    uint32_t offset;

    if (hlsl_leaf_at_word(variable->type, node->address.word).type->has_doubles)
        hlsl_error(b->c, HLSL_ERROR_NOT_IMPLEMENTED, "%s has no doubles.", b->c->profile->name);
    if (variable->varying)
        hlsl_element_of(node)->used_mask |= node->mask << variable->varying->words[node->address.word].lane;
    else if (variable->storage == HLSL_STORAGE_UNIFORM && !(node->flags & HLSL_NODE_OBJECT))
        hlsl_use_numbers(b, node, &offset);
    else if (variable->storage == HLSL_STORAGE_CONSTANT && !variable->is_used)
        HLSL_PUSH(b->c, &b->tables) = variable;
    variable->is_used = true;
}

static NEVER_INLINE void check_node(struct hlsl_d3dbc *b, struct hlsl_node *node)
{
    struct hlsl_compiler *c = b->c;

    c->location = node->location;
    if (node->flags & HLSL_NODE_OUT_OF_BOUNDS)
        hlsl_error(
                c, HLSL_ERROR_OUT_OF_BOUNDS, "A subscript of \"%s\" is out of bounds.", node->address.variable->name);
    else if (node->flags & HLSL_NODE_DIVIDES_BY_ZERO)
        hlsl_error(c, HLSL_ERROR_DIVISION_BY_ZERO, "Division by zero.");
    else if (node->op == HLSL_OP_LOOP && !hlsl_can(c, HLSL_CAN_BRANCH))
        hlsl_error(c, HLSL_ERROR_UNROLL, "%s has no loops, and this one has no constant bound of at most %u.",
                c->profile->name, HLSL_MAX_UNROLLED_ITERATIONS);
    else if (node->op == HLSL_OP_FETCH || node->op == HLSL_OP_REFUSAL)
        hlsl_error(c, HLSL_ERROR_NOT_IMPLEMENTED, "%s has no %s.", c->profile->name, describe(node->op));
    else if (!is_available(c, node->op))
        hlsl_error(c, HLSL_ERROR_PROFILE, "%s has no %s.", c->profile->name, describe(node->op));
    else if (node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE)
        check_access(b, node);
    else if (hlsl_is_sampling(node))
        check_sample(b, node);
}

static void check_block(struct hlsl_d3dbc *b, const struct hlsl_block *block, uint32_t if_depth, uint32_t loop_depth)
{
    if (if_depth > HLSL_D3DBC_MAX_IF_DEPTH || loop_depth > HLSL_D3DBC_MAX_LOOP_DEPTH)
    {
        hlsl_error(b->c, HLSL_ERROR_LIMIT, "In %s, loops may nest at most %u deep, and the branches around them %u.",
                b->c->profile->name, HLSL_D3DBC_MAX_LOOP_DEPTH, HLSL_D3DBC_MAX_IF_DEPTH);
        hlsl_stop_on_error(b->c);
    }
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        const bool is_if = node->op == HLSL_OP_IF;

        check_node(b, node);
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            check_block(b, &node->flow.blocks[i], if_depth + is_if, loop_depth + !is_if);
    }
}

void hlsl_check_d3dbc_code(struct hlsl_d3dbc *b)
{
    check_block(b, &b->phase->code, 0, 0);
}
