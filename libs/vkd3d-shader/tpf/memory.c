/* Raw and structured buffers, group-shared memory, atomics and barriers. */
#include "tpf/reader.h"

/* A buffer, by its handle, or else a group-shared variable. */
struct memory
{
    vsir_id handle;
    uint32_t variable;
    /* In bytes; 0 if the memory is raw. */
    uint32_t stride;
};

static struct memory find_memory(struct tpf_reader *r, const struct tpf_operand *operand, bool is_written)
{
    const struct tpf_array *array;
    vsir_id handle;

    if (operand->type != TPF_REGISTER_GROUP_SHARED)
    {
        handle = is_written ? tpf_read_handle(r, operand, TPF_REGISTER_UAV) : tpf_read_view(r, operand);
        return (struct memory){.handle = handle, .stride = vsir_resource_of(r->program, handle)->size};
    }
    tpf_check_index_count(r, operand, 1);
    array = &r->arrays.items[tpf_find_declared(r, operand, 0)];
    return (struct memory){.variable = array->variables[0] - 1, .stride = array->stride};
}

/* Sets the handle, the element and the offset in bytes. "element" is NULL for a raw address. */
static void read_place(struct tpf_reader *r, const struct memory *memory, const struct tpf_operand *element,
        const struct tpf_operand *offset, uint32_t offset_position, vsir_id place[3])
{
    if (memory->handle)
    {
        const struct vsir_resource *resource = vsir_resource_of(r->program, memory->handle);

        tpf_require_resource(r, resource, vsir_resource_is_raw(resource));
    }
    if (element && !memory->stride)
        tpf_fail(r, TPF_ERROR_WRONG_RESOURCE, "It cannot be used on raw memory.");
    place[0] = memory->handle;
    place[1] = element ? tpf_read_scalar(r, element, 0, VSIR_U32) : 0;
    place[2] = tpf_read_scalar(r, offset, offset_position, VSIR_U32);
}

/* The index of a place in a group-shared variable. */
static vsir_id word_index(struct tpf_reader *r, const struct memory *memory, const vsir_id place[3])
{
    const vsir_id word = vsir_build_u32_op_constant(&r->b, VSIR_OP_USHR, place[2], 2);

    if (!place[1])
        return word;
    return vsir_build_u32_op(
            &r->b, VSIR_OP_IADD, vsir_build_u32_op_constant(&r->b, VSIR_OP_IMUL, place[1], memory->stride / 4), word);
}

static void load_shared_words(
        struct tpf_reader *r, const struct memory *memory, const vsir_id place[3], uint32_t mask, vsir_id words[4])
{
    const vsir_id first = word_index(r, memory, place);

    FOR_EACH_COMPONENT (i, mask)
    {
        const vsir_id index = vsir_build_u32_op_constant(&r->b, VSIR_OP_IADD, first, i);

        words[i] = vsir_build(&r->b, VSIR_OP_LOAD, VSIR_U32, memory->variable, WORDS(index));
    }
}

static void translate_load(struct tpf_reader *r, bool is_structured)
{
    const struct tpf_operand *destination = r->instruction->operands, *sources = tpf_sources(r->instruction);
    const struct tpf_operand *operand = &sources[1 + is_structured];
    const struct memory memory = find_memory(r, operand, false);
    const bool has_status = sources - destination == 2;
    vsir_id place[3], words[4] = {0}, results[4] = {0}, status = 0;
    uint32_t wanted = 0;

    if (has_status && !memory.handle)
        tpf_fail(r, TPF_ERROR_WRONG_RESOURCE, "Group-shared memory has no residency status.");
    read_place(r, &memory, is_structured ? sources : NULL, &sources[is_structured], 0, place);
    /* A status alone still needs a load. */
    FOR_EACH_COMPONENT (i, tpf_write_mask(destination) ? destination->mask : has_status)
        wanted |= 1u << tpf_swizzled(operand, i);
    if (!memory.handle)
    {
        load_shared_words(r, &memory, place, wanted, words);
    }
    else if (wanted)
    {
        const vsir_id load = vsir_build_buffer_load(&r->b, VSIR_U32, place, wanted, words);

        status = has_status ? vsir_add_residency(r->program, vsir_current_block(&r->b), load) : 0;
    }
    FOR_EACH_COMPONENT (i, tpf_write_mask(destination))
        results[i] = words[tpf_swizzled(operand, i)];
    tpf_write(r, destination, results);
    if (status)
        tpf_write_scalar(r, destination + 1, status);
}

static void translate_store(struct tpf_reader *r, bool is_structured)
{
    const struct tpf_operand *operands = r->instruction->operands;
    const struct memory memory = find_memory(r, &operands[0], true);
    vsir_id place[3], words[4] = {0}, first;

    read_place(r, &memory, is_structured ? &operands[1] : NULL, &operands[1 + is_structured], 0, place);
    FOR_EACH_COMPONENT (i, operands[0].mask)
        words[i] = tpf_read_scalar(r, &operands[2 + is_structured], i, VSIR_U32);
    if (memory.handle)
    {
        vsir_build_buffer_store(&r->b, place, words);
        return;
    }
    first = word_index(r, &memory, place);
    FOR_EACH_COMPONENT (i, operands[0].mask)
    {
        const vsir_id index = vsir_build_u32_op_constant(&r->b, VSIR_OP_IADD, first, i);

        vsir_build(&r->b, VSIR_OP_STORE, VSIR_VOID, memory.variable, WORDS(index, words[i]));
    }
}

/* Sets the operands that come before the values, and returns how many they are. */
static uint32_t read_atomic_address(
        struct tpf_reader *r, const struct memory *memory, const struct tpf_operand *address, vsir_id operands[3])
{
    const struct vsir_resource *resource = memory->handle ? vsir_resource_of(r->program, memory->handle) : NULL;

    if (resource && !vsir_resource_is_raw(resource))
    {
        tpf_require_resource(r, resource, vsir_data_scalar(resource->data_type) == VSIR_U32);
        operands[0] = memory->handle;
        operands[1] = tpf_read_vector(r, address, vsir_resource_coordinates(resource), VSIR_U32);
        return 2;
    }
    read_place(r, memory, memory->stride ? address : NULL, address, !!memory->stride, operands);
    if (resource)
        return 3;
    operands[0] = word_index(r, memory, operands);
    return 1;
}

static void translate_atomic(struct tpf_reader *r, enum vsir_atomic_op op)
{
    const struct tpf_operand *sources = tpf_sources(r->instruction), *target = sources - 1;
    const struct memory memory = find_memory(r, target, true);
    const bool compares = op == VSIR_ATOMIC_COMPARE_EXCHANGE;
    vsir_id operands[5], old = 0;
    uint32_t count = read_atomic_address(r, &memory, &sources[0], operands);

    operands[count++] = tpf_read_scalar(r, &sources[1 + compares], 0, VSIR_U32);
    if (compares)
        operands[count++] = tpf_read_scalar(r, &sources[1], 0, VSIR_U32);
    if (memory.handle)
    {
        const bool is_raw = vsir_resource_is_raw(vsir_resource_of(r->program, memory.handle));

        old = vsir_build(&r->b, is_raw ? VSIR_OP_BUFFER_ATOMIC : VSIR_OP_IMAGE_ATOMIC, VSIR_U32, op, operands, count);
    }
    else
    {
        old = vsir_build(&r->b, VSIR_OP_ATOMIC, VSIR_U32, vsir_atomic_literal(memory.variable, op), operands, count);
    }
    if (target != r->instruction->operands)
        tpf_write_scalar(r, r->instruction->operands, old);
}

/* Counting up gives the old value, and counting down the new one. */
static void translate_counter(struct tpf_reader *r, uint32_t step)
{
    const vsir_id handle = tpf_read_handle(r, &r->instruction->operands[1], TPF_REGISTER_UAV);
    const struct vsir_resource *resource = vsir_resource_of(r->program, handle);
    vsir_id value;

    tpf_require_resource(r, resource, !vsir_resource_is_texture(resource));
    value = vsir_build2(&r->b, VSIR_OP_COUNTER_ADD, VSIR_U32, handle, tpf_u32(r, step));
    tpf_write_scalar(r, r->instruction->operands,
            step == 1 ? value : vsir_build_u32_op_constant(&r->b, VSIR_OP_IADD, value, step));
}

/* Raw buffers are measured in bytes, the others in elements. */
static void translate_size_query(struct tpf_reader *r)
{
    const vsir_id handle = tpf_read_view(r, &r->instruction->operands[1]);
    const struct vsir_resource *resource = vsir_resource_of(r->program, handle);
    vsir_id size;

    tpf_require_resource(r, resource, !vsir_resource_is_texture(resource));
    size = vsir_build1(
            &r->b, vsir_resource_is_raw(resource) ? VSIR_OP_BUFFER_SIZE : VSIR_OP_IMAGE_SIZE, VSIR_U32, handle);
    if (resource->kind == VSIR_RESOURCE_STRUCTURED_BUFFER && resource->size)
        size = vsir_build2(&r->b, VSIR_OP_UDIV, VSIR_U32, size, tpf_u32(r, resource->size));
    tpf_write_scalar(r, r->instruction->operands, size);
}

static void translate_barrier(struct tpf_reader *r)
{
    const uint32_t token = r->instruction->token;
    uint32_t flags = (token & TPF_SYNC_THREADS ? VSIR_BARRIER_SYNC : 0)
            | (token & TPF_SYNC_GROUP_SHARED ? VSIR_BARRIER_GROUP_SHARED : 0);

    if (token & (TPF_SYNC_UAV_GLOBAL | TPF_SYNC_UAV_GROUP))
        flags |= token & TPF_SYNC_UAV_GLOBAL ? VSIR_BARRIER_UAV_DEVICE : VSIR_BARRIER_UAV_GROUP;
    if (flags & ~(uint32_t)VSIR_BARRIER_UAV_DEVICE)
        tpf_require_stage(r, VSIR_STAGE_COMPUTE, "A barrier for a thread group");
    if (flags)
        vsir_build(&r->b, VSIR_OP_BARRIER, VSIR_VOID, flags, NULL, 0);
}

static const uint8_t atomic_operations[TPF_OP_COUNT] = {
        [TPF_OP_ATOMIC_IADD] = VSIR_ATOMIC_ADD,
        [TPF_OP_ATOMIC_AND] = VSIR_ATOMIC_AND,
        [TPF_OP_ATOMIC_OR] = VSIR_ATOMIC_OR,
        [TPF_OP_ATOMIC_XOR] = VSIR_ATOMIC_XOR,
        [TPF_OP_ATOMIC_IMIN] = VSIR_ATOMIC_SMIN,
        [TPF_OP_ATOMIC_IMAX] = VSIR_ATOMIC_SMAX,
        [TPF_OP_ATOMIC_UMIN] = VSIR_ATOMIC_UMIN,
        [TPF_OP_ATOMIC_UMAX] = VSIR_ATOMIC_UMAX,
        [TPF_OP_ATOMIC_CMP_STORE] = VSIR_ATOMIC_COMPARE_EXCHANGE,
        [TPF_OP_IMM_ATOMIC_IADD] = VSIR_ATOMIC_ADD,
        [TPF_OP_IMM_ATOMIC_AND] = VSIR_ATOMIC_AND,
        [TPF_OP_IMM_ATOMIC_OR] = VSIR_ATOMIC_OR,
        [TPF_OP_IMM_ATOMIC_XOR] = VSIR_ATOMIC_XOR,
        [TPF_OP_IMM_ATOMIC_IMIN] = VSIR_ATOMIC_SMIN,
        [TPF_OP_IMM_ATOMIC_IMAX] = VSIR_ATOMIC_SMAX,
        [TPF_OP_IMM_ATOMIC_UMIN] = VSIR_ATOMIC_UMIN,
        [TPF_OP_IMM_ATOMIC_UMAX] = VSIR_ATOMIC_UMAX,
        [TPF_OP_IMM_ATOMIC_EXCH] = VSIR_ATOMIC_EXCHANGE,
        [TPF_OP_IMM_ATOMIC_CMP_EXCH] = VSIR_ATOMIC_COMPARE_EXCHANGE,
};

void tpf_translate_memory(struct tpf_reader *r)
{
    const enum tpf_opcode opcode = r->instruction->opcode;

    switch (opcode)
    {
        case TPF_OP_LD_RAW:
        case TPF_OP_LD_RAW_FEEDBACK:
            translate_load(r, false);
            break;
        case TPF_OP_LD_STRUCTURED:
        case TPF_OP_LD_STRUCTURED_FEEDBACK:
            translate_load(r, true);
            break;
        case TPF_OP_STORE_RAW:
        case TPF_OP_STORE_STRUCTURED:
            translate_store(r, opcode == TPF_OP_STORE_STRUCTURED);
            break;
        case TPF_OP_IMM_ATOMIC_ALLOC:
        case TPF_OP_IMM_ATOMIC_CONSUME:
            translate_counter(r, opcode == TPF_OP_IMM_ATOMIC_ALLOC ? 1 : UINT32_MAX);
            break;
        case TPF_OP_BUFINFO:
            translate_size_query(r);
            break;
        case TPF_OP_SYNC:
            translate_barrier(r);
            break;
        default:
            translate_atomic(r, atomic_operations[opcode]);
    }
}
