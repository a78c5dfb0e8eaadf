/* Inputs and outputs. Outputs stay in their slots until the shader ends. */
#include "d3dbc/reader.h"

static struct vsir_element *add_element(
        struct d3dbc_reader *r, enum vsir_signature_kind signature, const struct vkd3d_shader_signature_element *source)
{
    const uint32_t first = (uint32_t)__builtin_ctz(source->mask), end = 32 - (uint32_t)__builtin_clz(source->mask);
    struct vsir_element *element = VECTOR_PUSH(r->arena, &r->program->signatures[signature]);

    *element = (struct vsir_element){.semantic_name = source->semantic_name,
            .semantic_index = source->semantic_index,
            .data_type = VSIR_DATA_FLOAT,
            .first_register = (uint8_t)source->register_index,
            .rows = 1,
            .first_component = (uint8_t)first,
            .columns = (uint8_t)(end - first)};
    return element;
}

static enum vsir_interpolation choose_interpolation(const struct d3dbc_reader *r, bool is_colour, bool is_centroid)
{
    if (!r->shader->is_pixel)
        return VSIR_INTERPOLATION_UNDEFINED;
    if (is_colour && r->state->has_flat_colours)
        return VSIR_INTERPOLATION_CONSTANT;
    /* Direct3D takes colours at the centroid unasked, so that they stay in range. */
    return is_colour || is_centroid ? VSIR_INTERPOLATION_CENTROID : VSIR_INTERPOLATION_LINEAR;
}

static void declare_input(struct d3dbc_reader *r, const struct vkd3d_shader_signature_element *source, bool is_centroid)
{
    const uint32_t index = r->program->signatures[VSIR_SIGNATURE_INPUT].count;
    struct vsir_element *element;

    if (source->sysval_semantic == VKD3D_SHADER_SV_IS_FRONT_FACE)
        return;
    element = add_element(r, VSIR_SIGNATURE_INPUT, source);
    element->interpolation =
            (uint8_t)choose_interpolation(r, d3dbc_usage_of(source) == D3DBC_USAGE_COLOUR, is_centroid);
    if (source->sysval_semantic == VKD3D_SHADER_SV_POSITION)
    {
        element->sysval = VSIR_SYSVAL_POSITION;
        element->interpolation = VSIR_INTERPOLATION_NOPERSPECTIVE;
        element->first_register = VSIR_NO_REGISTER;
        element->first_component = 0;
        element->columns = 4;
        r->position_input = index;
    }
    else if (source->register_index < D3DBC_IO_REGISTER_COUNT)
    {
        r->input_registers |= 1u << source->register_index;
        FOR_EACH_COMPONENT (i, source->mask)
            r->inputs[source->register_index][i] = (uint8_t)(index + 1);
    }
}

static void declare_output(struct d3dbc_reader *r, const struct vkd3d_shader_signature_element *source)
{
    struct vsir_element *element = add_element(r, VSIR_SIGNATURE_OUTPUT, source);

    if (source->sysval_semantic == VKD3D_SHADER_SV_DEPTH)
    {
        element->sysval = VSIR_SYSVAL_DEPTH;
        element->first_register = VSIR_NO_REGISTER;
    }
    else
    {
        r->output_registers |= 1u << source->register_index;
    }
    if (source->sysval_semantic == VKD3D_SHADER_SV_TARGET)
        element->sysval = VSIR_SYSVAL_TARGET;
    if (source->sysval_semantic == VKD3D_SHADER_SV_POSITION)
        element->sysval = VSIR_SYSVAL_POSITION;
}

void d3dbc_declare_io(struct d3dbc_reader *r, const struct d3dbc_signatures *signatures)
{
    for (uint32_t i = 0; i < signatures->input.element_count; ++i)
        declare_input(r, &signatures->input.elements[i], signatures->centroid_inputs >> i & 1);
    for (uint32_t i = 0; i < signatures->output.element_count; ++i)
        declare_output(r, &signatures->output.elements[i]);
}

static vsir_id load_column(struct d3dbc_reader *r, uint32_t element, uint32_t column)
{
    return ssa_build_cached(&r->ssa, VSIR_OP_LOAD_IO, VSIR_F32, vsir_io_literal(VSIR_SIGNATURE_INPUT, element, column),
            ssa_u32(&r->ssa, 0), 0);
}

vsir_id d3dbc_load_input(struct d3dbc_reader *r, uint32_t number, uint32_t component)
{
    const uint32_t found = r->inputs[number][component];

    if (!found)
        return r->zero;
    return load_column(
            r, found - 1, component - r->program->signatures[VSIR_SIGNATURE_INPUT].items[found - 1].first_component);
}

static vsir_id read_system_input(struct d3dbc_reader *r, uint32_t index, uint32_t component)
{
    vsir_id is_front;

    /* Direct3D 9 counts pixels by their centres. */
    if (index == D3DBC_INPUT_POSITION && component < 2)
        return ssa_build_cached(&r->ssa, VSIR_OP_FLOOR, VSIR_F32, 0, load_column(r, r->position_input, component), 0);
    if (index == D3DBC_INPUT_POSITION)
        return r->zero;
    is_front = ssa_build_cached(&r->ssa, VSIR_OP_LOAD_SYSVAL, VSIR_BOOL, VSIR_SYSVAL_IS_FRONT_FACE, 0, 0);
    return vsir_build_select(&r->b, is_front, r->one, d3dbc_float(r, -1.0f));
}

static vsir_id is_register(struct d3dbc_reader *r, vsir_id index, uint32_t number)
{
    return ssa_build_cached(&r->ssa, VSIR_OP_IEQ, VSIR_BOOL, 0, index, ssa_u32(&r->ssa, number));
}

static vsir_id read_relative_input(struct d3dbc_reader *r, const struct d3dbc_operand *operand, uint32_t component)
{
    const vsir_id index = d3dbc_read_index(r, operand);
    vsir_id value = r->zero;

    FOR_EACH_COMPONENT (number, r->input_registers)
    {
        const vsir_id candidate = d3dbc_load_input(r, number, component);

        value = vsir_build_select(&r->b, is_register(r, index, number), candidate, value);
    }
    return value;
}

vsir_id d3dbc_read_input(struct d3dbc_reader *r, const struct d3dbc_operand *operand, uint32_t component)
{
    const uint32_t number = d3dbc_input_register(r->shader, operand);

    if (number != D3DBC_NO_IO_REGISTER && !operand->address)
        return d3dbc_load_input(r, number, component);
    if (number != D3DBC_NO_IO_REGISTER && !d3dbc_is_before(r->shader, 3, 0))
        return read_relative_input(r, operand, component);
    if (operand->type != D3DBC_REGISTER_SYSTEM_VALUE || operand->index > D3DBC_INPUT_FACE || !r->shader->is_pixel
            || operand->address)
        d3dbc_refuse_operand(r, operand, "read");
    return read_system_input(r, operand->index, component);
}

static void write_if_chosen(struct d3dbc_reader *r, vsir_id is_chosen, vsir_id slots[4], const vsir_id values[4])
{
    const struct d3dbc_instruction *instruction = r->instruction;

    FOR_EACH_COMPONENT (i, instruction->destination.mask)
    {
        vsir_id is_written = is_chosen;

        if (instruction->token & D3DBC_PREDICATED)
            is_written =
                    d3dbc_test(r, VSIR_OP_LOGICAL_AND, is_chosen, d3dbc_read_condition(r, &instruction->predicate, i));
        slots[i] = vsir_build_select(&r->b, is_written, values[i], ssa_as(&r->ssa, slots[i], VSIR_F32));
    }
}

void d3dbc_write_relative_output(struct d3dbc_reader *r, const struct d3dbc_operand *operand, const vsir_id values[4])
{
    vsir_id index;

    if (operand->type != D3DBC_REGISTER_OUTPUT || !operand->address || r->shader->is_pixel
            || d3dbc_is_before(r->shader, 3, 0))
        d3dbc_refuse_operand(r, operand, "written");
    index = d3dbc_read_index(r, operand);
    FOR_EACH_COMPONENT (number, r->output_registers)
        write_if_chosen(r, is_register(r, index, number), d3dbc_slots(r, number), values);
}

static uint32_t output_row(const struct d3dbc_reader *r, const struct vsir_element *element)
{
    if (element->sysval == VSIR_SYSVAL_DEPTH)
        return D3DBC_ROW_DEPTH;
    return d3dbc_is_pixel_model_1(r) ? D3DBC_ROW_FIRST_TEMP : element->first_register;
}

/* Colours are clamped in ps_1_x, and in vertex shaders before model 3. What those leave unwritten is white for the
 * diffuse colour, and (0, 0, 0, 1) for the rest. */
static vsir_id final_value(struct d3dbc_reader *r, uint32_t row, uint32_t component)
{
    const vsir_id slot = d3dbc_slots(r, row)[component];

    if (d3dbc_is_pixel_model_1(r) && row != D3DBC_ROW_DEPTH)
        return vsir_d3d_saturate(&r->b, ssa_as(&r->ssa, slot, VSIR_F32));
    if (r->shader->is_pixel || !d3dbc_is_before(r->shader, 3, 0))
        return ssa_as(&r->ssa, slot, VSIR_F32);
    if (!slot)
        return row == D3DBC_FIXED_COLOUR || component == 3 ? r->one : r->zero;
    if (row == D3DBC_FIXED_COLOUR || row == D3DBC_FIXED_COLOUR + 1)
        return vsir_d3d_saturate(&r->b, ssa_as(&r->ssa, slot, VSIR_F32));
    return ssa_as(&r->ssa, slot, VSIR_F32);
}

void d3dbc_store_outputs(struct d3dbc_reader *r)
{
    for (uint32_t index = 0; index < r->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++index)
    {
        const struct vsir_element *element = &r->program->signatures[VSIR_SIGNATURE_OUTPUT].items[index];

        for (uint32_t column = 0; column < element->columns; ++column)
        {
            const vsir_id value = final_value(r, output_row(r, element), element->first_component + column);

            vsir_build_inline(&r->b, VSIR_OP_STORE_IO, VSIR_VOID, vsir_io_literal(VSIR_SIGNATURE_OUTPUT, index, column),
                    WORDS(ssa_u32(&r->ssa, 0), 0, value));
        }
    }
}
