/* Variables, pointers, loads, stores and atomics. Each variable becomes one flat array: of its scalar type if it has
 * only one and no structure, otherwise of 32-bit words, so that stages agree on a payload's layout. A pointer is a
 * variable and an offset in its elements. */
#include "dxil/reader.h"

#define ADDRESS_SPACE_GROUP_SHARED 3
/* What one SPIR-V constant can hold. */
#define MAX_INITIALISER_LENGTH 65532

static struct vsir_variable *variable_of(struct dxil_reader *r, const struct dxil_value *pointer)
{
    if (pointer->kind != DXIL_VALUE_POINTER)
        reader_fail(r, DXIL_ERROR_MEMORY, "The instruction at value %" PRIu32 " needs a pointer to a variable.",
                r->next_value);
    return &r->program->variables.items[pointer->index];
}

/* How many of the variable's elements so many slots make. */
static uint32_t elements_in(const struct vsir_variable *variable, uint32_t slots)
{
    return vsir_type_bits(variable->type) == 64 ? slots / 2 : slots;
}

struct dxil_value dxil_new_variable(struct dxil_reader *r, enum vsir_storage storage, const struct dxil_type *type)
{
    vsir_type element = type->scalar.type > VSIR_BOOL ? type->scalar.type : VSIR_U32;
    struct vsir_variable *variable;
    uint32_t index;

    if (type->slots > DXIL_MAX_SLOTS)
        fail_unsupported(r->module.context, DXIL_ERROR_LIMIT, "A variable has more than %u words.", DXIL_MAX_SLOTS);
    /* Atomics on floats come as integer ones through a cast pointer. */
    if (storage == VSIR_STORAGE_GROUP_SHARED && r->shares_floats_as_integers && element == VSIR_F32)
        element = VSIR_U32;
    /* Vulkan wants floats for a triangle's, and one type in all of a hit group's shaders. */
    if (storage == VSIR_STORAGE_HIT_ATTRIBUTES)
        element = VSIR_F32;
    index = vsir_add_variable(r->program, storage, element, 0);
    variable = &r->program->variables.items[index];
    if (type->kind != DXIL_TYPE_SCALAR)
        variable->length = max_u32(elements_in(variable, type->slots), 1);
    return (struct dxil_value){.kind = DXIL_VALUE_POINTER, .index = index};
}

/* Gives the one or two elements that hold the scalar, and returns how many. */
static uint32_t to_elements(struct dxil_reader *r, struct dxil_value *value, vsir_type element, vsir_id elements[2])
{
    vsir_id id = dxil_scalar_id(r, value);
    const vsir_type type = value->scalar.type;

    if (vsir_type_bits(type) == 64 && vsir_type_bits(element) == 32)
    {
        const vsir_id pair = value->flags & DXIL_CONSTANT ? 0 : vsir_build_bitcast(&r->b, VSIR_VECTOR(element, 2), id);

        for (uint32_t i = 0; i < 2; ++i)
            elements[i] = pair ? vsir_build_extract(&r->b, pair, i)
                               : vsir_constant(r->program, element, value->bits >> 32 * i);
        return 2;
    }
    if (type == VSIR_BOOL)
    {
        const vsir_id one = vsir_u32(r->program, 1);

        id = vsir_build_select(&r->b, id, one, vsir_u32(r->program, 0));
    }
    else if (vsir_type_bits(type) == 16 && vsir_type_bits(element) == 32)
    {
        id = dxil_stored_type(r, type) != type
                ? dxil_as_stored(r, id)
                : dxil_resize(r, vsir_build_bitcast(&r->b, VSIR_U16, id), VSIR_U32, false);
    }
    if (vsir_type_bits(vsir_type_of(r->program, id)) != vsir_type_bits(element))
        reader_refuse(r, "Access to memory through a pointer to a type of another size is not supported.");
    elements[0] = vsir_build_bitcast(&r->b, element, id);
    return 1;
}

static vsir_id element_index(struct dxil_reader *r, const struct dxil_value *pointer)
{
    if (!variable_of(r, pointer)->length)
        return 0;
    if (!pointer->id)
        return vsir_u32(r->program, pointer->offset);
    return vsir_build_u32_op_constant(&r->b, VSIR_OP_IADD, pointer->id, pointer->offset);
}

static vsir_id load_element(struct dxil_reader *r, const struct dxil_value *pointer)
{
    const struct vsir_variable *variable = variable_of(r, pointer);

    return vsir_build(&r->b, VSIR_OP_LOAD, variable->type, pointer->index, WORDS(element_index(r, pointer)));
}

static vsir_id load_scalar(struct dxil_reader *r, struct dxil_value pointer, vsir_type type)
{
    const struct vsir_variable *variable = variable_of(r, &pointer);
    const uint32_t bits = vsir_type_bits(variable->type);
    vsir_id id;

    /* This is how dx.break's load becomes a constant. */
    if ((pointer.flags & DXIL_READ_ONLY) && !pointer.id && pointer.offset < max_u32(variable->length, 1))
        id = variable->initialiser[pointer.offset];
    else
        id = load_element(r, &pointer);

    if (LIKELY(vsir_type_bits(type) == bits))
        return vsir_build_bitcast(&r->b, type, id);
    if (bits != 32)
        reader_refuse(r, "Access to memory through a pointer to a type of another size is not supported.");
    if (vsir_type_bits(type) == 64)
    {
        ++pointer.offset;
        return vsir_build_bitcast(&r->b, type, vsir_build_vector(&r->b, WORDS(id, load_element(r, &pointer))));
    }
    if (dxil_stored_type(r, type) != type)
        return dxil_resize(r, vsir_build_bitcast(&r->b, dxil_stored_type(r, type), id), type, false);
    id = vsir_build_bitcast(&r->b, VSIR_U32, id);
    if (type == VSIR_BOOL)
        return vsir_build2(&r->b, VSIR_OP_INE, VSIR_BOOL, id, vsir_u32(r->program, 0));
    return vsir_build_bitcast(&r->b, type, dxil_resize(r, id, VSIR_U16, false));
}

/* Recursion from here on is bounded: the depth is that of a type, or is checked. */
static struct dxil_value load(struct dxil_reader *r, struct dxil_value pointer, const struct dxil_type *type)
{
    struct dxil_value result;

    if (LIKELY(type->kind == DXIL_TYPE_SCALAR))
        return dxil_scalar_value(type->scalar, load_scalar(r, pointer, type->scalar.type));
    if (dxil_type_is_handle(&r->module, type))
        return dxil_load_handle(r, pointer.index, element_index(r, &pointer));
    if (!dxil_type_is_aggregate(type))
        reader_refuse(r, "Keeping a pointer in a variable is not supported.");

    result = dxil_new_aggregate(r, type->count);
    for (uint32_t i = 0, slot; i < type->count; ++i)
    {
        const struct dxil_type *part_type = dxil_part_type(&r->module, type, i, &slot);
        struct dxil_value part = pointer;

        part.offset += elements_in(variable_of(r, &pointer), slot);
        dxil_set_part(r, result, i, load(r, part, part_type));
    }
    return result;
}

/* Moves the pointer past the value. With "initialiser", the value is a constant and goes there instead. */
static void store(struct dxil_reader *r, struct dxil_value *pointer, struct dxil_value *value, vsir_id *initialiser,
        uint32_t depth)
{
    const struct vsir_variable variable = *variable_of(r, pointer);
    vsir_id elements[2];
    uint32_t count;

    if (value->kind == DXIL_VALUE_AGGREGATE && depth <= DXIL_MAX_DEPTH)
    {
        dxil_spend(r, value->count);
        for (uint32_t i = 0; i < value->count; ++i)
        {
            struct dxil_value part = dxil_part(r, *value, i);

            store(r, pointer, &part, initialiser, depth + 1);
        }
        return;
    }
    if (dxil_is_handle(value) && !initialiser)
    {
        dxil_store_handle(r, pointer->index, element_index(r, pointer), value);
        ++pointer->offset;
        return;
    }
    if (value->kind != DXIL_VALUE_SCALAR)
        reader_refuse(r, "Keeping a pointer in a variable is not supported.");

    count = to_elements(r, value, variable.type, elements);
    for (uint32_t i = 0; i < count; ++i, ++pointer->offset)
    {
        if (!initialiser)
            vsir_build(&r->b, VSIR_OP_STORE, VSIR_VOID, pointer->index, WORDS(element_index(r, pointer), elements[i]));
        else if (pointer->offset < max_u32(variable.length, 1) && vsir_is_constant(r->program, elements[i]))
            initialiser[pointer->offset] = elements[i];
    }
}

/* Tables of numbers are common and can be large, so they skip the general way through an aggregate. */
static bool fill_from_table(
        struct dxil_reader *r, const struct dxil_value *constant, const struct vsir_variable *variable, vsir_id *values)
{
    const struct dxil_expression *table =
            constant->kind == DXIL_VALUE_EXPRESSION ? &r->module.expressions.items[constant->index] : NULL;
    struct dxil_scalar scalar;

    if (!table || table->code != DXIL_CONSTANT_DATA || !table->count || table->count != variable->length)
        return false;
    scalar = r->module.types.items[table->type].scalar;
    for (uint32_t i = 0; scalar.type == variable->type && i < table->count; ++i)
        values[i] = vsir_constant(r->program, scalar.type, table->operands[i]);
    return scalar.type == variable->type;
}

static void initialise(struct dxil_reader *r, struct dxil_value pointer, uint32_t number, uint32_t depth)
{
    const uint32_t length = max_u32(variable_of(r, &pointer)->length, 1);
    const struct dxil_value *unresolved = number < r->module.values.count ? &r->module.values.items[number] : NULL;
    vsir_id *values;

    if (unresolved
            && (unresolved->kind == DXIL_VALUE_EXPRESSION
                            ? r->module.expressions.items[unresolved->index].code == DXIL_CONSTANT_UNDEF
                            : unresolved->flags & DXIL_UNDEF))
        return;
    if (!unresolved || length > MAX_INITIALISER_LENGTH)
        fail_unsupported(r->module.context, DXIL_ERROR_LIMIT,
                "A variable's initialiser is not a constant of at most %u elements.", MAX_INITIALISER_LENGTH);

    dxil_spend(r, length);
    values = ARENA_NEW_UNCLEARED(r->module.arena, vsir_id, length);
    if (!fill_from_table(r, unresolved, variable_of(r, &pointer), values))
    {
        const vsir_id zero = vsir_constant(r->program, variable_of(r, &pointer)->type, 0);

        for (uint32_t i = 0; i < length; ++i)
            values[i] = zero;
        store(r, &pointer, dxil_resolve(r, number, depth), values, 0);
    }
    variable_of(r, &pointer)->initialiser = values;
}

struct dxil_value dxil_global_pointer(struct dxil_reader *r, uint32_t index, uint32_t depth)
{
    struct dxil_global *global = &r->module.globals.items[index];
    const bool is_shared = global->address_space == ADDRESS_SPACE_GROUP_SHARED;
    struct dxil_value pointer = {.kind = DXIL_VALUE_POINTER, .index = global->variable - 1};

    if (global->resource)
        return (struct dxil_value){.kind = DXIL_VALUE_RESOURCE_POINTER, .index = global->resource - 1};
    if (!global->variable)
    {
        pointer = dxil_new_variable(
                r, is_shared ? VSIR_STORAGE_GROUP_SHARED : VSIR_STORAGE_PRIVATE, &r->module.types.items[global->type]);
        global->variable = pointer.index + 1;
        if (global->initialiser && !is_shared)
            initialise(r, pointer, global->initialiser - 1, depth);
    }
    if (global->is_constant && variable_of(r, &pointer)->initialiser)
        pointer.flags = DXIL_READ_ONLY;
    return pointer;
}

/* An array of resources counts in resources, whatever type stands for one. */
static uint32_t resources_in(const struct dxil_module *module, const struct dxil_type *type)
{
    uint32_t count = 1;

    for (; type->kind == DXIL_TYPE_ARRAY; type = &module->types.items[type->element])
        count *= type->count;
    return count;
}

void dxil_step_pointer(struct dxil_reader *r, struct dxil_value *pointer, const struct dxil_type **type,
        struct dxil_value *index, bool is_first)
{
    const bool is_resource = pointer->kind == DXIL_VALUE_RESOURCE_POINTER;
    const bool is_constant = index->flags & DXIL_CONSTANT;
    uint32_t stride;
    vsir_id scaled;

    if (!is_first && (*type)->kind == DXIL_TYPE_STRUCT)
    {
        *type = dxil_part_type(&r->module, *type, is_constant ? (uint32_t)index->bits : UINT32_MAX, &stride);
        pointer->offset += elements_in(variable_of(r, pointer), stride);
        return;
    }
    if (!is_first && !dxil_type_is_aggregate(*type))
        reader_fail(r, DXIL_ERROR_MEMORY, "The address at value %" PRIu32 " has too many indices.", r->next_value);
    if (!is_first)
        *type = &r->module.types.items[(*type)->element];

    stride = is_resource ? resources_in(&r->module, *type) : elements_in(variable_of(r, pointer), (*type)->slots);
    if (is_constant && !is_resource)
    {
        pointer->offset += (uint32_t)index->bits * stride;
        return;
    }
    scaled = dxil_resize(r, dxil_extended_id(r, index, true), VSIR_U32, true);
    scaled = vsir_build_u32_op_constant(&r->b, VSIR_OP_IMUL, scaled, stride);
    pointer->id = pointer->id ? vsir_build_u32_op(&r->b, VSIR_OP_IADD, pointer->id, scaled) : scaled;
}

void dxil_copy_memory(struct dxil_reader *r, struct dxil_value to, struct dxil_value from, const struct dxil_type *type)
{
    struct dxil_value value = load(r, from, type);

    store(r, &to, &value, NULL, 0);
}

struct dxil_value dxil_translate_alloca(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    const uint32_t explicit_type = 1u << 6;
    const struct dxil_type *type = dxil_type_at(&r->module, instruction->operands[0]);
    const struct dxil_value *count = dxil_value_at(r, instruction->operands[2]);

    if (!(count->flags & DXIL_CONSTANT) || count->bits != 1)
        reader_fail(r, DXIL_ERROR_MEMORY, "The alloca at value %" PRIu32 " does not have a count of 1.", r->next_value);
    return dxil_new_variable(
            r, VSIR_STORAGE_PRIVATE, instruction->operands[3] & explicit_type ? type : dxil_pointee(&r->module, type));
}

struct dxil_value dxil_translate_gep(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = {instruction->operands + 2, instruction->operands + instruction->count};
    const struct dxil_type *type = dxil_type_at(&r->module, instruction->operands[1]);
    struct dxil_value pointer = *dxil_take_typed_value(r, &operands);

    for (bool is_first = true; operands.next < operands.end; is_first = false)
        dxil_step_pointer(r, &pointer, &type, dxil_take_typed_value(r, &operands), is_first);
    if (instruction->header & DXIL_MARKED_NON_UNIFORM)
        pointer.flags |= DXIL_NON_UNIFORM;
    return pointer;
}

struct dxil_value dxil_translate_load(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    struct dxil_value pointer = *dxil_take_typed_value(r, &operands);
    vsir_id first;

    if (pointer.kind != DXIL_VALUE_RESOURCE_POINTER)
        return load(r, pointer, dxil_type_at(&r->module, dxil_take_word(r, &operands)));

    first = vsir_u32(r->program, r->program->resources.items[pointer.index].first_register);
    pointer.kind = DXIL_VALUE_HANDLE;
    pointer.selector = 0;
    pointer.id = pointer.id ? vsir_build_u32_op(&r->b, VSIR_OP_IADD, pointer.id, first) : first;
    return pointer;
}

struct dxil_value dxil_translate_store(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    struct dxil_value pointer = *dxil_take_typed_value(r, &operands);
    const uint32_t storage = variable_of(r, &pointer)->storage;

    if ((storage == VSIR_STORAGE_HIT_ATTRIBUTES && r->program->stage != VSIR_STAGE_INTERSECTION)
            || (storage == VSIR_STORAGE_TASK_PAYLOAD && r->program->stage == VSIR_STAGE_MESH))
        reader_fail(r, DXIL_ERROR_MEMORY, "The shader writes to hit attributes or a payload that it may only read.");
    store(r, &pointer, dxil_take_typed_value(r, &operands), NULL, 0);
    return (struct dxil_value){0};
}

static vsir_id atomic(struct dxil_reader *r, const struct dxil_value *pointer, enum vsir_atomic_op op, vsir_id value,
        vsir_id comparand)
{
    const struct vsir_variable variable = *variable_of(r, pointer);

    if (variable.storage != VSIR_STORAGE_GROUP_SHARED && variable.storage != VSIR_STORAGE_TASK_PAYLOAD)
        reader_fail(
                r, DXIL_ERROR_MEMORY, "The atomic at value %" PRIu32 " is not on groupshared memory.", r->next_value);
    if (variable.type != vsir_type_of(r->program, value) || (variable.type != VSIR_U32 && variable.type != VSIR_U64))
        reader_refuse(r,
                "An atomic on groupshared memory of another type, such as 64 bits in a structure, is not supported.");
    return vsir_build(&r->b, VSIR_OP_ATOMIC, variable.type, vsir_atomic_literal(pointer->index, op),
            (const vsir_id[]){element_index(r, pointer), value, comparand}, comparand ? 3 : 2);
}

struct dxil_value dxil_translate_atomic(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    enum
    {
        SUBTRACT = 2,
        NAND = 4
    };
    static const uint8_t ops[] = {VSIR_ATOMIC_EXCHANGE, VSIR_ATOMIC_ADD, VSIR_ATOMIC_ADD, VSIR_ATOMIC_AND, 0,
            VSIR_ATOMIC_OR, VSIR_ATOMIC_XOR, VSIR_ATOMIC_SMAX, VSIR_ATOMIC_SMIN, VSIR_ATOMIC_UMAX, VSIR_ATOMIC_UMIN};
    struct dxil_operands operands = dxil_operands_of(instruction);
    const struct dxil_value *pointer = dxil_take_typed_value(r, &operands);
    vsir_id value = dxil_scalar_id(r, dxil_take_value(r, &operands));
    const uint32_t code = dxil_take_word(r, &operands);

    if (code >= ARRAY_SIZE(ops) || code == NAND)
        reader_fail(r, DXIL_ERROR_MEMORY, "Atomic operation %" PRIu32 " is not part of DXIL.", code);
    if (code == SUBTRACT)
        value = vsir_build1(&r->b, VSIR_OP_INEG, vsir_type_of(r->program, value), value);
    return dxil_plain_value(r, atomic(r, pointer, ops[code], value, 0));
}

struct dxil_value dxil_translate_compare_exchange(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    const struct dxil_value *pointer = dxil_take_typed_value(r, &operands);
    const vsir_id comparand = dxil_scalar_id(r, dxil_take_typed_value(r, &operands));
    const vsir_id value = dxil_typed_id(r, dxil_take_value(r, &operands), vsir_type_of(r->program, comparand));
    const vsir_id old = atomic(r, pointer, VSIR_ATOMIC_COMPARE_EXCHANGE, value, comparand);

    return dxil_aggregate_of(r, WORDS(old, vsir_build2(&r->b, VSIR_OP_IEQ, VSIR_BOOL, old, comparand)));
}
