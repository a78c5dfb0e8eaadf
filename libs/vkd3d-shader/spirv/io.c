/* Loads and stores of signature elements. */
#include "spirv/io.h"

struct component
{
    const struct vsir_element *element;
    const struct spirv_port *port;
    uint32_t column;
    /* A row that is not constant has its SPIR-V id in "row_id". "vertex_id" may be 0. */
    uint32_t row, row_id, vertex_id;
};

static struct component find_component(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t signature = instruction->literal >> 2 & 3, index = instruction->literal >> 4;
    const struct vsir_instruction *row = vsir_get(w->program, instruction->operands[0]);
    struct component c = {.element = &w->program->signatures[signature].items[index],
            .port = spirv_port(w, signature, index),
            .column = instruction->literal & 3};

    if (row->op == VSIR_OP_CONSTANT)
        c.row = min_u32((uint32_t)row->bits, c.element->rows - 1u);
    else if (c.element->rows > 1)
        c.row_id = spirv_value(w, instruction->operands[0]);
    if (c.port->has_vertices && vsir_operand(instruction, 1))
        c.vertex_id = spirv_value(w, instruction->operands[1]);
    return c;
}

static uint32_t flat_index(struct spirv_module *m, const struct component *c)
{
    const uint32_t first = c->port->first + c->row * c->element->columns + c->column;
    uint32_t index = c->row_id;

    if (!index)
        return spirv_u32(m, first);
    if (c->element->columns > 1)
        index = spirv_op(m, SpvOpIMul, VSIR_U32, WORDS(index, spirv_u32(m, c->element->columns)));
    return first ? spirv_op(m, SpvOpIAdd, VSIR_U32, WORDS(index, spirv_u32(m, first))) : index;
}

static uint32_t component_pointer(struct spirv_module *m, const struct component *c)
{
    const struct spirv_port *port = c->port;
    uint32_t operands[4] = {port->variable}, count = 1;

    if (port->has_vertices)
        operands[count++] = c->vertex_id ? c->vertex_id : spirv_u32(m, 0);
    if (port->is_flat)
        operands[count++] = flat_index(m, c);
    if (port->has_rows)
        operands[count++] = c->row_id ? c->row_id : spirv_u32(m, c->row);
    if (port->has_columns && count < ARRAY_SIZE(operands))
        operands[count++] = spirv_u32(m, c->column);
    return spirv_access(m, port->storage, port->scalar_type, operands, count);
}

static uint32_t load_component(struct spirv_module *m, const struct component *c)
{
    return spirv_typed_op(m, SpvOpLoad, c->port->scalar_type, WORDS(component_pointer(m, c)));
}

static uint32_t bool_to_word(struct spirv_module *m, uint32_t value, uint32_t if_true)
{
    return spirv_op(m, SpvOpSelect, VSIR_U32, WORDS(value, spirv_u32(m, if_true), spirv_u32(m, 0)));
}

static uint32_t load_point_coordinate(struct spirv_writer *w, uint32_t column)
{
    if (column >= 2)
        return spirv_constant(&w->m, VSIR_F32, 0);
    return spirv_op(&w->m, SpvOpCompositeExtract, VSIR_F32,
            WORDS(spirv_load_builtin(w, SpvBuiltInPointCoord, VSIR_VECTOR(VSIR_F32, 2)), column));
}

uint32_t spirv_emit_load_io(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct component c = find_component(w, instruction);
    struct spirv_module *m = &w->m;
    uint32_t value;

    if (c.port->sysval)
    {
        value = spirv_load_sysval(w, c.port->sysval, 0);
        if (vsir_sysval_type(c.port->sysval) != VSIR_BOOL)
            return value;
        return bool_to_word(m, value, c.port->sysval == VSIR_SYSVAL_IS_FRONT_FACE ? UINT32_MAX : 1);
    }
    if (c.port->is_point_coordinate)
        return load_point_coordinate(w, c.column);

    value = load_component(m, &c);
    if (c.port->is_bool)
        return bool_to_word(m, value, 1);
    if (c.port->is_signed)
        return spirv_op(m, SpvOpBitcast, VSIR_U32, WORDS(value));
    /* Vulkan gives the reciprocal of w. */
    if (c.column == 3 && c.element->sysval == VSIR_SYSVAL_POSITION && w->program->stage == VSIR_STAGE_PIXEL)
        return spirv_op(m, SpvOpFDiv, VSIR_F32, WORDS(spirv_constant(m, VSIR_F32, float_bits(1.0f)), value));
    /* A shader that runs for each sample gets the sample's position from Vulkan, whether it asks for that or not. */
    if (c.column < 2 && c.element->sysval == VSIR_SYSVAL_POSITION && w->io->centres_position)
        return spirv_op(m, SpvOpFAdd, VSIR_F32,
                WORDS(spirv_glsl_op(m, GLSLstd450Floor, VSIR_F32, WORDS(value)),
                        spirv_constant(m, VSIR_F32, float_bits(0.5f))));
    return value;
}

static uint32_t output_swizzle(const struct spirv_module *m, const struct component *c)
{
    const struct vkd3d_shader_spirv_target_info *info = m->target.spirv;
    const uint32_t target = c->port->location + c->row;

    return target < info->output_swizzle_count ? info->output_swizzles[target] : VKD3D_SHADER_NO_SWIZZLE;
}

static bool swizzle_picks(uint32_t swizzle, uint32_t place, uint32_t component)
{
    return (swizzle >> VKD3D_SHADER_SWIZZLE_SHIFT(place) & VKD3D_SHADER_SWIZZLE_MASK) == component;
}

static struct component fixed_component(
        struct spirv_writer *w, enum vsir_signature_kind signature, uint32_t element, uint32_t row, uint32_t column)
{
    return (struct component){.element = &w->program->signatures[signature].items[element],
            .port = spirv_port(w, signature, element),
            .column = column,
            .row = row};
}

uint32_t spirv_read_input(struct spirv_writer *w, uint32_t element, uint32_t row, uint32_t column)
{
    const struct component c = fixed_component(w, VSIR_SIGNATURE_INPUT, element, row, column);

    return load_component(&w->m, &c);
}

uint32_t spirv_read_output(struct spirv_writer *w, uint32_t element, uint32_t row, uint32_t column)
{
    struct component c = fixed_component(w, VSIR_SIGNATURE_OUTPUT, element, row, column);

    for (uint32_t i = 0; c.port->is_swizzled && i < 4; ++i)
    {
        if (swizzle_picks(output_swizzle(&w->m, &c), i, c.element->first_component + column))
            c.column = i;
    }
    return load_component(&w->m, &c);
}

static void store_component(struct spirv_module *m, struct component c, uint32_t value)
{
    const uint32_t source = c.element->first_component + c.column;

    if (!c.port->is_swizzled)
    {
        spirv_statement(m, SpvOpStore, WORDS(component_pointer(m, &c), value));
        return;
    }
    for (c.column = 0; c.column < 4; ++c.column)
    {
        if (swizzle_picks(output_swizzle(m, &c), c.column, source))
            spirv_statement(m, SpvOpStore, WORDS(component_pointer(m, &c), value));
    }
}

void spirv_write_output(struct spirv_writer *w, uint32_t element, uint32_t row, uint32_t column, uint32_t value)
{
    store_component(&w->m, fixed_component(w, VSIR_SIGNATURE_OUTPUT, element, row, column), value);
}

uint32_t spirv_emit_store_io(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct component c = find_component(w, instruction);
    uint32_t value = spirv_value(w, instruction->operands[2]);
    struct spirv_module *m = &w->m;

    if (c.port->storage != SpvStorageClassOutput && c.port->storage != SpvStorageClassPrivate)
        fail_invalid(
                m->context, SPIRV_ERROR_BAD_SIGNATURE, "The shader writes to its input %s.", c.element->semantic_name);
    if (c.port->is_bool)
        value = spirv_op(m, SpvOpINotEqual, VSIR_BOOL, WORDS(value, spirv_u32(m, 0)));
    else if (c.port->is_signed)
        value = spirv_typed_op(m, SpvOpBitcast, c.port->scalar_type, WORDS(value));
    store_component(m, c, value);
    return 0;
}

uint32_t spirv_emit_evaluate(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct component c = find_component(w, instruction);
    struct spirv_module *m = &w->m;
    uint32_t pointer;

    spirv_need_stage(w, STAGE_BIT(PIXEL), "attribute evaluation");
    /* These do not vary across the pixel, or cannot be interpolated anew. */
    if (c.port->has_vertices || c.port->is_point_coordinate || c.element->interpolation == VSIR_INTERPOLATION_CONSTANT
            || c.element->sysval == VSIR_SYSVAL_POSITION)
        return spirv_emit_load_io(w, instruction);

    spirv_need_capability(m, SpvCapabilityInterpolationFunction);
    pointer = component_pointer(m, &c);
    if (instruction->op == VSIR_OP_EVAL_CENTROID)
        return spirv_glsl_op(m, GLSLstd450InterpolateAtCentroid, VSIR_F32, WORDS(pointer));
    return spirv_glsl_op(m,
            instruction->op == VSIR_OP_EVAL_SAMPLE ? GLSLstd450InterpolateAtSample : GLSLstd450InterpolateAtOffset,
            VSIR_F32, WORDS(pointer, spirv_value(w, instruction->operands[2])));
}
