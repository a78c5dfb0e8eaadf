/* dx.op functions for ray tracing stages and ray queries. */
#include "dxil/operations.h"

#define F32X3 VSIR_VECTOR(VSIR_F32, 3)
/* A query's handle is an integer: its number, and above that the flags that it was declared with. */
#define QUERY_FLAGS_SHIFT 16
#define MAX_QUERIES 1024

/* Eight arguments become origin, minimum t, direction and maximum t. */
static void ray_arguments(const struct dxil_call *c, uint32_t first, vsir_id operands[4])
{
    operands[0] = dxil_vector_argument(c, first, 3, VSIR_F32);
    operands[1] = dxil_argument(c, first + 3, VSIR_F32);
    operands[2] = dxil_vector_argument(c, first + 4, 3, VSIR_F32);
    operands[3] = dxil_argument(c, first + 7, VSIR_F32);
}

/* The last argument points to the data. It is copied in and out, since it may lie anywhere. */
static void call_with_data(const struct dxil_call *c, enum vsir_opcode op, enum vsir_storage storage,
        const vsir_id *operands, uint32_t count)
{
    const struct dxil_type *type = dxil_pointee_argument(c, c->count - 1);
    const struct dxil_value data = dxil_new_variable(c->r, storage, type);

    dxil_copy_memory(c->r, data, *c->arguments[c->count - 1], type);
    vsir_build(c->b, op, VSIR_VOID, data.index, operands, count);
    dxil_copy_memory(c->r, *c->arguments[c->count - 1], data, type);
}

struct dxil_value dxil_op_trace_ray(const struct dxil_call *c)
{
    vsir_id operands[10] = {dxil_handle_argument(c, 0, KIND_BIT(ACCELERATION_STRUCTURE))};

    for (uint32_t i = 1; i < 6; ++i)
        operands[i] = dxil_index_argument(c, i);
    ray_arguments(c, 6, operands + 6);
    call_with_data(c, VSIR_OP_TRACE_RAY, VSIR_STORAGE_RAY_PAYLOAD, operands, ARRAY_SIZE(operands));
    return DXIL_NO_RESULT;
}

struct dxil_value dxil_op_call_shader(const struct dxil_call *c)
{
    call_with_data(c, VSIR_OP_CALL_SHADER, VSIR_STORAGE_CALLABLE_DATA, WORDS(dxil_index_argument(c, 0)));
    return DXIL_NO_RESULT;
}

/* SPIR-V has one variable for the attributes, so it grows to the largest type that is reported. */
struct dxil_value dxil_op_report_hit(const struct dxil_call *c)
{
    const struct dxil_type *type = dxil_pointee_argument(c, 2);
    struct dxil_reader *r = c->r;
    struct vsir_variable *variable;

    if (!r->hit_attributes)
        r->hit_attributes = vsir_add_variable(c->program, VSIR_STORAGE_HIT_ATTRIBUTES, VSIR_F32, 1) + 1;
    variable = &c->program->variables.items[r->hit_attributes - 1];
    variable->length = max_u32(variable->length, type->slots);
    dxil_copy_memory(
            r, (struct dxil_value){.kind = DXIL_VALUE_POINTER, .index = r->hit_attributes - 1}, *c->arguments[2], type);
    return dxil_result(c,
            vsir_build(c->b, VSIR_OP_REPORT_HIT, VSIR_BOOL, 0,
                    WORDS(dxil_argument(c, 0, VSIR_F32), dxil_index_argument(c, 1))));
}

struct dxil_value dxil_op_end_any_hit(const struct dxil_call *c)
{
    vsir_build(c->b, c->data, VSIR_VOID, 0, NULL, 0);
    return DXIL_NO_RESULT;
}

struct dxil_value dxil_op_allocate_query(const struct dxil_call *c)
{
    const uint32_t flags = dxil_constant_argument(c, 0, 1u << QUERY_FLAGS_SHIFT);
    uint32_t *count = &c->program->properties.ray_query_count;

    if (*count == MAX_QUERIES)
        fail_unsupported(
                c->program->context, DXIL_ERROR_LIMIT, "The shader has more than %u ray queries.", MAX_QUERIES);
    return dxil_result(c, vsir_u32(c->program, flags << QUERY_FLAGS_SHIFT | (*count)++));
}

static vsir_id query_number(const struct dxil_call *c)
{
    if (!c->program->properties.ray_query_count)
        dxil_fail_argument(c, 0, "a ray query");
    return vsir_build_u32_op_constant(c->b, VSIR_OP_AND, dxil_index_argument(c, 0), MAX_QUERIES - 1);
}

struct dxil_value dxil_op_query_start(const struct dxil_call *c)
{
    const vsir_id declared =
            vsir_build_u32_op_constant(c->b, VSIR_OP_USHR, dxil_index_argument(c, 0), QUERY_FLAGS_SHIFT);
    vsir_id operands[8] = {query_number(c)};

    operands[1] = dxil_handle_argument(c, 1, KIND_BIT(ACCELERATION_STRUCTURE));
    operands[2] = vsir_build_u32_op(c->b, VSIR_OP_OR, declared, dxil_index_argument(c, 2));
    operands[3] = dxil_index_argument(c, 3);
    ray_arguments(c, 4, operands + 4);
    vsir_build(c->b, VSIR_OP_QUERY_START, VSIR_VOID, 0, operands, ARRAY_SIZE(operands));
    return DXIL_NO_RESULT;
}

struct dxil_value dxil_op_query_step(const struct dxil_call *c)
{
    const vsir_id operands[] = {query_number(c), c->count > 1 ? dxil_argument(c, 1, VSIR_F32) : 0};

    if (c->data == VSIR_OP_QUERY_PROCEED)
        return dxil_result(c, vsir_build(c->b, c->data, VSIR_BOOL, 0, operands, 1));
    vsir_build(c->b, c->data, VSIR_VOID, 0, operands, c->count);
    return DXIL_NO_RESULT;
}

static vsir_type property_type(uint32_t property)
{
    switch (property & ~(uint32_t)VSIR_QUERY_COMMITTED)
    {
        case VSIR_QUERY_BOX_IS_OPAQUE:
        case VSIR_QUERY_FRONT_FACE:
            return VSIR_BOOL;
        case VSIR_QUERY_T_MIN:
        case VSIR_QUERY_T:
            return VSIR_F32;
        case VSIR_QUERY_BARYCENTRICS:
            return VSIR_VECTOR(VSIR_F32, 2);
        case VSIR_QUERY_WORLD_ORIGIN:
        case VSIR_QUERY_WORLD_DIRECTION:
        case VSIR_QUERY_OBJECT_ORIGIN:
        case VSIR_QUERY_OBJECT_DIRECTION:
        case VSIR_QUERY_OBJECT_TO_WORLD:
        case VSIR_QUERY_WORLD_TO_OBJECT:
            return F32X3;
        default:
            return VSIR_U32;
    }
}

/* After the query come a component, or a matrix's row and column. */
struct dxil_value dxil_op_query_get(const struct dxil_call *c)
{
    const vsir_id operands[] = {
            query_number(c), c->count > 2 ? vsir_u32(c->program, dxil_constant_argument(c, 2, 4)) : 0};
    vsir_id value = vsir_build(c->b, VSIR_OP_QUERY_GET, property_type(c->data), c->data, operands, operands[1] ? 2 : 1);

    if (c->count > 1)
        value = dxil_component_argument(c, value, 1);
    if (c->data == VSIR_QUERY_BOX_IS_OPAQUE)
        value = vsir_build1(c->b, VSIR_OP_LOGICAL_NOT, VSIR_BOOL, value);
    return dxil_result(c, value);
}
