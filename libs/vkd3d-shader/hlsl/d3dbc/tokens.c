/* Encodes opcodes and operands. */
#include "hlsl/d3dbc/writer.h"

void hlsl_put_opcode(struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode, uint32_t control)
{
    hlsl_spend(w->c, 4);
    w->has_address &= d3dbc_opcodes[opcode].group != D3DBC_GROUP_FLOW;
    w->start = w->words.count;
    hlsl_note_origin(w->c, &w->origins, (struct hlsl_origin){w->start, w->c->location});
    ++w->b->program->instruction_count;
    HLSL_PUSH(w->c, &w->words) = opcode | d3dbc_put(D3DBC_OPCODE_CONTROL, control);
}

void hlsl_put_token(struct hlsl_d3dbc_writer *w, uint32_t token)
{
    HLSL_PUSH(w->c, &w->words) = token;
    if (w->c->model >= 20)
        w->words.items[w->start] += d3dbc_put(D3DBC_OPCODE_LENGTH, 1);
}

void hlsl_put_destination(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_destination destination)
{
    const struct hlsl_d3dbc_source *address = &w->address;
    const uint32_t number = hlsl_temporary_number(w, destination.type, destination.index);

    if (hlsl_is_scalar_output(destination))
        destination.mask = 0xf;
    if (number < HLSL_D3DBC_MAX_TEMPS)
        w->written[number] |= destination.mask;
    if (destination.type == address->type && destination.index == address->index
            && (destination.mask >> address->swizzle[0] & 1))
        w->has_address = false;
    hlsl_put_token(w,
            d3dbc_register_token(destination.type, destination.index)
                    | d3dbc_put(D3DBC_DESTINATION_MASK, destination.mask)
                    | d3dbc_put(D3DBC_DESTINATION_MODIFIERS, destination.modifiers));
}

void hlsl_put_source(struct hlsl_d3dbc_writer *w, const struct hlsl_d3dbc_source *source)
{
    static const uint8_t modifiers[] = {[TPF_MODIFIER_NEGATE] = D3DBC_MODIFIER_NEGATE,
            [TPF_MODIFIER_ABS] = D3DBC_MODIFIER_ABS,
            [TPF_MODIFIER_ABS | TPF_MODIFIER_NEGATE] = D3DBC_MODIFIER_ABS_NEGATE};
    const uint8_t *swizzle = source->swizzle;

    hlsl_put_token(w,
            d3dbc_register_token(source->type, source->index) | (source->relative ? D3DBC_OPERAND_RELATIVE : 0)
                    | d3dbc_put(D3DBC_SOURCE_SWIZZLE, TPF_SWIZZLE(swizzle[0], swizzle[1], swizzle[2], swizzle[3]))
                    | d3dbc_put(D3DBC_SOURCE_MODIFIER, modifiers[source->modifier]));
    if (source->relative && w->c->model >= 20)
        hlsl_put_token(w, d3dbc_register_token(D3DBC_REGISTER_ADDRESS, 0));
}
