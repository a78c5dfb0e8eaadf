/* dx.op functions for inputs, outputs and system values, and those that belong to one classic or mesh stage. */
#include "dxil/operations.h"

/* The first three arguments are the element, the row and the column. */
static struct vsir_element *find_element(
        const struct dxil_call *c, enum vsir_signature_kind signature, uint32_t *literal)
{
    const uint32_t index = dxil_constant_argument(c, 0, c->program->signatures[signature].count);
    struct vsir_element *element = &c->program->signatures[signature].items[index];

    *literal = vsir_io_literal(signature, index, dxil_constant_argument(c, 2, element->columns));
    return element;
}

struct dxil_value dxil_op_load_io(const struct dxil_call *c)
{
    uint32_t literal;
    const struct vsir_element *element = find_element(c, c->data, &literal);
    vsir_id operands[2] = {dxil_index_argument(c, 1)}, value;

    if (c->count > 3 && !dxil_argument_is_undef(c, 3))
        operands[1] = dxil_index_argument(c, 3);
    value = vsir_build(
            c->b, VSIR_OP_LOAD_IO, vsir_data_scalar(element->data_type), literal, operands, operands[1] ? 2 : 1);
    if (c->result.type != VSIR_BOOL)
        return dxil_from_word(c->r, value, c->result);
    value = vsir_build_bitcast(c->b, VSIR_U32, value);
    return dxil_result(c, vsir_build2(c->b, VSIR_OP_INE, VSIR_BOOL, value, vsir_u32(c->program, 0)));
}

/* Other loads of the element then read the provoking vertex, as they did when it was flat. */
struct dxil_value dxil_op_attribute_at_vertex(const struct dxil_call *c)
{
    uint32_t literal;

    if (c->program->stage != VSIR_STAGE_PIXEL)
        reader_fail(c->r, DXIL_ERROR_OPERATION, "Only a pixel shader can use %s.", c->name);
    find_element(c, VSIR_SIGNATURE_INPUT, &literal)->interpolation = VSIR_INTERPOLATION_PER_VERTEX;
    return dxil_op_load_io(c);
}

struct dxil_value dxil_op_store_io(const struct dxil_call *c)
{
    uint32_t literal;
    const struct vsir_element *element = find_element(c, c->data, &literal);
    vsir_id operands[3] = {dxil_index_argument(c, 1)};
    struct dxil_value value = *c->arguments[3];

    if (c->count > 4)
        operands[1] = dxil_index_argument(c, 4);
    else if (c->program->stage == VSIR_STAGE_HULL && c->data == VSIR_SIGNATURE_OUTPUT)
        operands[1] = vsir_build(c->b, VSIR_OP_LOAD_SYSVAL, VSIR_U32, VSIR_SYSVAL_CONTROL_POINT_ID, NULL, 0);
    if (value.scalar.type == VSIR_BOOL)
    {
        const struct dxil_value one = dxil_result(c, vsir_u32(c->program, 1));

        value = dxil_select(
                c->r, dxil_argument(c, 3, VSIR_BOOL), one, dxil_scalar_constant((struct dxil_scalar){VSIR_U32, 0}, 0));
    }
    operands[2] = dxil_to_word(c->r, &value, element->data_type);
    vsir_build(c->b, VSIR_OP_STORE_IO, VSIR_VOID, literal, operands, 3);
    return DXIL_NO_RESULT;
}

struct dxil_value dxil_op_evaluate(const struct dxil_call *c)
{
    vsir_id operands[3] = {dxil_index_argument(c, 1)};
    uint32_t literal;

    if (find_element(c, VSIR_SIGNATURE_INPUT, &literal)->data_type != VSIR_DATA_FLOAT)
        dxil_fail_argument(c, 0, "an input of floats");
    if (c->data != VSIR_OP_EVAL_CENTROID)
        operands[2] = dxil_index_argument(c, 3);
    if (c->data == VSIR_OP_EVAL_OFFSET)
        operands[2] = vsir_d3d_snapped_offset(c->b, operands[2], dxil_index_argument(c, 4));
    return dxil_from_word(c->r, vsir_build(c->b, c->data, VSIR_F32, literal, operands, operands[2] ? 3 : 1), c->result);
}

/* The arguments, if any, are a component; or a matrix's row and column. */
struct dxil_value dxil_op_sysval(const struct dxil_call *c)
{
    const vsir_type type = vsir_sysval_type(c->data);
    const vsir_id column = c->count == 2 ? dxil_index_argument(c, 1) : 0;
    vsir_id value = vsir_build(c->b, VSIR_OP_LOAD_SYSVAL, type, c->data, &column, column != 0);

    if (c->count)
        value = dxil_component_argument(c, value, 0);
    if (type == VSIR_BOOL)
    {
        const vsir_id one = vsir_u32(c->program, 1);

        value = vsir_build_select(c->b, value, one, vsir_u32(c->program, 0));
    }
    return dxil_result(c, value);
}

struct dxil_value dxil_op_discard(const struct dxil_call *c)
{
    vsir_build1(c->b, VSIR_OP_DISCARD, VSIR_VOID, dxil_argument(c, 0, VSIR_BOOL));
    return DXIL_NO_RESULT;
}

struct dxil_value dxil_op_is_helper(const struct dxil_call *c)
{
    return dxil_result(c, vsir_build(c->b, VSIR_OP_IS_HELPER, VSIR_BOOL, 0, NULL, 0));
}

struct dxil_value dxil_op_barrier(const struct dxil_call *c)
{
    vsir_build(c->b, VSIR_OP_BARRIER, VSIR_VOID, dxil_constant_argument(c, 0, VSIR_BARRIER_GROUP_SHARED * 2), NULL, 0);
    return DXIL_NO_RESULT;
}

/* The constant is 1 if the first argument is a UAV rather than a set of memory types. */
struct dxil_value dxil_op_barrier_by_type(const struct dxil_call *c)
{
    enum
    {
        MEMORY_UAV = 1,
        MEMORY_GROUP_SHARED = 2,
        GROUP_SYNC = 1,
        GROUP_SCOPE = 2,
        DEVICE_SCOPE = 4,
    };
    const uint32_t memory = c->data ? MEMORY_UAV : dxil_constant_argument(c, 0, 16);
    const uint32_t semantics = dxil_constant_argument(c, 1, 16);
    uint32_t flags = semantics & GROUP_SYNC ? VSIR_BARRIER_SYNC : 0;

    if ((memory & MEMORY_UAV) && (semantics & (GROUP_SCOPE | DEVICE_SCOPE)))
        flags |= semantics & DEVICE_SCOPE ? VSIR_BARRIER_UAV_DEVICE : VSIR_BARRIER_UAV_GROUP;
    if (memory & MEMORY_GROUP_SHARED)
        flags |= VSIR_BARRIER_GROUP_SHARED;
    vsir_build(c->b, VSIR_OP_BARRIER, VSIR_VOID, flags, NULL, 0);
    return DXIL_NO_RESULT;
}

/* The constant has bit 0 to emit a vertex and bit 1 to cut the strip. */
struct dxil_value dxil_op_stream(const struct dxil_call *c)
{
    const uint32_t stream = dxil_constant_argument(c, 0, 4);

    if (c->data & 1)
        vsir_build(c->b, VSIR_OP_EMIT_VERTEX, VSIR_VOID, stream, NULL, 0);
    if (c->data & 2)
        vsir_build(c->b, VSIR_OP_CUT_STRIP, VSIR_VOID, stream, NULL, 0);
    return DXIL_NO_RESULT;
}

struct dxil_value dxil_op_set_mesh_counts(const struct dxil_call *c)
{
    vsir_build(
            c->b, VSIR_OP_SET_MESH_COUNTS, VSIR_VOID, 0, WORDS(dxil_index_argument(c, 0), dxil_index_argument(c, 1)));
    return DXIL_NO_RESULT;
}

struct dxil_value dxil_op_emit_indices(const struct dxil_call *c)
{
    const uint32_t count = c->program->properties.output_primitive == VSIR_PRIMITIVE_LINE ? 2 : 3;

    vsir_build(c->b, VSIR_OP_STORE_INDICES, VSIR_VOID, 0,
            WORDS(dxil_index_argument(c, 0), dxil_vector_argument(c, 1, count, VSIR_U32)));
    return DXIL_NO_RESULT;
}

static struct dxil_value task_payload(struct dxil_reader *r, const struct dxil_type *type)
{
    if (!r->task_payload)
        r->task_payload = dxil_new_variable(r, VSIR_STORAGE_TASK_PAYLOAD, type).index + 1;
    return (struct dxil_value){.kind = DXIL_VALUE_POINTER, .index = r->task_payload - 1};
}

struct dxil_value dxil_op_mesh_payload(const struct dxil_call *c)
{
    return task_payload(c->r, dxil_pointee(&c->r->module, &c->r->module.types.items[c->type->element]));
}

static bool is_whole_shared_variable(
        const struct dxil_call *c, const struct dxil_value *pointer, const struct dxil_type *type)
{
    const struct vsir_variable *variable;

    if (pointer->kind != DXIL_VALUE_POINTER || pointer->id || pointer->offset)
        return false;
    variable = &c->program->variables.items[pointer->index];
    return variable->storage == VSIR_STORAGE_GROUP_SHARED && variable->type == VSIR_U32
            && variable->length == type->slots;
}

/* SPIR-V's instruction ends the shader and DXIL's does not, so the counts are kept for the end. */
struct dxil_value dxil_op_dispatch_mesh(const struct dxil_call *c)
{
    const uint32_t barrier = VSIR_BARRIER_SYNC | VSIR_BARRIER_GROUP_SHARED;
    const struct dxil_type *type = dxil_pointee_argument(c, 3);
    struct dxil_reader *r = c->r;

    if (c->program->stage != VSIR_STAGE_AMPLIFICATION || r->mesh_group_count)
        reader_fail(r, DXIL_ERROR_OPERATION, "DispatchMesh must be called once, by an amplification shader.");
    r->mesh_group_count = vsir_add_variable(c->program, VSIR_STORAGE_PRIVATE, VSIR_U32, 3) + 1;
    for (uint32_t i = 0; i < 3; ++i)
        vsir_build(c->b, VSIR_OP_STORE, VSIR_VOID, r->mesh_group_count - 1,
                WORDS(vsir_u32(c->program, i), dxil_index_argument(c, i)));

    vsir_build(c->b, VSIR_OP_BARRIER, VSIR_VOID, barrier, NULL, 0);
    if (!r->task_payload && is_whole_shared_variable(c, c->arguments[3], type))
    {
        r->task_payload = c->arguments[3]->index + 1;
        c->program->variables.items[c->arguments[3]->index].storage = VSIR_STORAGE_TASK_PAYLOAD;
        return DXIL_NO_RESULT;
    }
    dxil_copy_memory(r, task_payload(r, type), *c->arguments[3], type);
    return DXIL_NO_RESULT;
}

void dxil_finish_amplification(struct dxil_reader *r)
{
    vsir_id counts[3];

    if (!r->mesh_group_count)
        reader_fail(r, DXIL_ERROR_OPERATION, "The amplification shader never calls DispatchMesh.");
    for (uint32_t i = 0; i < 3; ++i)
        counts[i] = vsir_build(&r->b, VSIR_OP_LOAD, VSIR_U32, r->mesh_group_count - 1, WORDS(vsir_u32(r->program, i)));
    vsir_build(&r->b, VSIR_OP_DISPATCH_MESH, VSIR_VOID, r->task_payload - 1, counts, 3);
    vsir_end_with_return(&r->b);
}
