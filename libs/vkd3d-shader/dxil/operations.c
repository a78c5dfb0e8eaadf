#include "dxil/operations.h"

#define COMMITTED(property) (VSIR_QUERY_COMMITTED | VSIR_QUERY_##property)
#define FIRST_WORK_GRAPH_OP 238
#define LAST_WORK_GRAPH_OP 253

static const struct operation
{
    dxil_handler *handler;
    const char *name;
    uint16_t count, data;
} operations[] = {
#define DX_OP(number, name, handler, count, data) [number] = {dxil_op_##handler, #name, count, data},
#include "dxil/operations.def"
#undef DX_OP
};

void dxil_fail_argument(const struct dxil_call *c, uint32_t index, const char *wanted)
{
    reader_fail(c->r, DXIL_ERROR_OPERATION, "Argument %" PRIu32 " of %s, at value %" PRIu32 ", should be %s.",
            index + 1, c->name, c->r->next_value, wanted);
}

vsir_id dxil_index_argument(const struct dxil_call *c, uint32_t index)
{
    if (dxil_argument_is_undef(c, index))
        return vsir_u32(c->program, 0);
    return dxil_resize(c->r, dxil_extended_id(c->r, c->arguments[index], false), VSIR_U32, false);
}

vsir_id dxil_vector_argument(const struct dxil_call *c, uint32_t first, uint32_t count, vsir_type type)
{
    vsir_id components[4] = {0};

    for (uint32_t i = 0; i < count; ++i)
        components[i] = dxil_argument_is_undef(c, first + i) ? vsir_constant(c->program, type, 0)
                                                             : dxil_argument(c, first + i, type);
    return vsir_build_vector(c->b, components, count);
}

const struct dxil_type *dxil_pointee_argument(const struct dxil_call *c, uint32_t index)
{
    return dxil_pointee(&c->r->module, &c->r->module.types.items[c->type->members[index + 1]]);
}

vsir_id dxil_choose(const struct dxil_call *c, const vsir_id *values, uint32_t count, vsir_id index)
{
    vsir_id chosen = values[0];

    if (vsir_is_constant(c->program, index))
        return values[vsir_get(c->program, index)->bits % count];
    for (uint32_t i = 1; i < count; ++i)
        chosen = vsir_build_select(
                c->b, vsir_build2(c->b, VSIR_OP_IEQ, VSIR_BOOL, index, vsir_u32(c->program, i)), values[i], chosen);
    return chosen;
}

vsir_id dxil_component_argument(const struct dxil_call *c, vsir_id vector, uint32_t index)
{
    const uint32_t count = vsir_type_components(vsir_type_of(c->program, vector));
    vsir_id components[4] = {0};

    if (c->arguments[index]->flags & DXIL_CONSTANT)
        return vsir_build_extract(c->b, vector, dxil_constant_argument(c, index, count));
    for (uint32_t i = 0; i < count; ++i)
        components[i] = vsir_build_extract(c->b, vector, i);
    return dxil_choose(c, components, count, dxil_index_argument(c, index));
}

struct dxil_value dxil_op_unsupported(const struct dxil_call *c)
{
    reader_refuse(c->r, "The shader uses %s, which is not implemented.", c->name);
}

static _Noreturn void fail_opcode(struct dxil_reader *r, const struct dxil_value *opcode)
{
    if (!(opcode->flags & DXIL_CONSTANT))
        reader_fail(r, DXIL_ERROR_OPERATION, "The call at value %" PRIu32 " has no constant opcode.", r->next_value);
    if (opcode->bits >= FIRST_WORK_GRAPH_OP && opcode->bits <= LAST_WORK_GRAPH_OP)
        reader_refuse(r, "DXIL operation %" PRIu64 " belongs to work graphs, which are not implemented.", opcode->bits);
    reader_refuse(r, "DXIL operation %" PRIu64 " is not supported.", opcode->bits);
}

static void find_arguments(struct dxil_reader *r, const uint32_t *operands, size_t count, struct dxil_value **arguments)
{
    const uint32_t next_value = r->next_value, value_count = r->value_count;
    struct dxil_value *const values = r->values;
    size_t i = 0;

    /* Up to the first that must be resolved, there is no call, and so nothing to load again. */
    for (; i < count; ++i)
    {
        const uint32_t number = next_value - operands[i];

        if (UNLIKELY(number >= value_count || !dxil_is_resolved(&values[number])))
            break;
        arguments[i] = &values[number];
    }
    for (; i < count; ++i)
        arguments[i] = dxil_value_at(r, next_value - operands[i]);
}

static struct dxil_value translate_operation(struct dxil_reader *r, const struct dxil_instruction *instruction,
        const struct dxil_type *type, struct dxil_operands operands)
{
    const struct dxil_value *opcode = dxil_take_value(r, &operands);
    const struct operation *operation;
    struct dxil_call c;

    if (UNLIKELY(!(opcode->flags & DXIL_CONSTANT) || opcode->bits >= ARRAY_SIZE(operations)
                || !operations[opcode->bits].handler))
        fail_opcode(r, opcode);
    operation = &operations[opcode->bits];
    if (UNLIKELY(type->count <= operation->count || operands.end - operands.next < operation->count))
        reader_fail(r, DXIL_ERROR_OPERATION, "%s needs %u arguments.", operation->name, operation->count);

    /* Not an initialiser, which would clear all the arguments first. */
    c.r = r;
    c.b = &r->b;
    c.program = r->program;
    c.name = operation->name;
    c.type = type;
    c.result = type->result;
    c.data = operation->data;
    c.count = operation->count;
    c.is_precise = instruction->header & DXIL_MARKED_PRECISE;
    find_arguments(r, operands.next, operation->count, c.arguments);
    return operation->handler(&c);
}

struct dxil_value dxil_translate_call(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = {instruction->operands + 3, instruction->operands + instruction->count};
    const struct dxil_value *callee = dxil_take_typed_value(r, &operands);
    struct dxil_function *function;

    if (callee->kind != DXIL_VALUE_FUNCTION)
        reader_fail(r, DXIL_ERROR_VALUE, "The call at value %" PRIu32 " is not to a function.", r->next_value);
    function = &r->module.functions.items[callee->index];
    if (LIKELY(function->kind == DXIL_FUNCTION_OPERATION))
        return translate_operation(r, instruction, &r->module.types.items[function->type], operands);
    return dxil_call_function(r, function, operands);
}
