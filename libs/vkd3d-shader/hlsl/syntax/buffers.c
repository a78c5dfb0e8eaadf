/* The methods of buffers and streams, and atomic operations. */
#include "hlsl/syntax/syntax.h"

struct atomic
{
    const char *name;
    uint8_t unsigned_op, signed_op;
    uint8_t operand_count;
    /* Whether the argument for the old value may, or must, be given. */
    bool may_return, must_return;
};

static const struct atomic *find_atomic(const char *name)
{
    static const struct atomic atomics[] = {
            {"InterlockedAdd", HLSL_OP_ATOMIC_ADD, HLSL_OP_ATOMIC_ADD, 1, true, false},
            {"InterlockedAnd", HLSL_OP_ATOMIC_AND, HLSL_OP_ATOMIC_AND, 1, true, false},
            {"InterlockedOr", HLSL_OP_ATOMIC_OR, HLSL_OP_ATOMIC_OR, 1, true, false},
            {"InterlockedXor", HLSL_OP_ATOMIC_XOR, HLSL_OP_ATOMIC_XOR, 1, true, false},
            {"InterlockedMin", HLSL_OP_ATOMIC_UMIN, HLSL_OP_ATOMIC_IMIN, 1, true, false},
            {"InterlockedMax", HLSL_OP_ATOMIC_UMAX, HLSL_OP_ATOMIC_IMAX, 1, true, false},
            {"InterlockedExchange", HLSL_OP_ATOMIC_SWAP, HLSL_OP_ATOMIC_SWAP, 1, true, true},
            {"InterlockedCompareExchange", HLSL_OP_ATOMIC_COMPARE, HLSL_OP_ATOMIC_COMPARE, 2, true, true},
            {"InterlockedCompareStore", HLSL_OP_ATOMIC_COMPARE, HLSL_OP_ATOMIC_COMPARE, 2, false, false},
    };

    for (size_t i = 0; name[0] == 'I' && i < ARRAY_SIZE(atomics); ++i)
    {
        if (!strcmp(name, atomics[i].name))
            return &atomics[i];
    }
    return NULL;
}

static bool check_atomic_arguments(struct hlsl_compiler *c, const struct atomic *atomic, uint32_t count)
{
    const uint32_t least = 1 + atomic->operand_count;

    return hlsl_check_argument_count(c, atomic->name, count, least + atomic->must_return, least + atomic->may_return);
}

static struct hlsl_expression *emit_atomic(struct hlsl_compiler *c, const struct atomic *atomic, enum hlsl_base base,
        struct hlsl_value handle, struct hlsl_value address, const struct hlsl_expressions *arguments)
{
    struct hlsl_value sources[4] = {handle, address};
    const uint32_t count = atomic->operand_count;
    struct hlsl_node *node;

    for (uint32_t i = 0; i < count; ++i)
        sources[2 + i] = hlsl_vector(c, arguments->items[1 + i], base, 1);
    node = hlsl_emit(c, base == HLSL_INT ? atomic->signed_op : atomic->unsigned_op, 1, sources, 2 + count);
    if (arguments->count > 1 + count)
        hlsl_write_back(c, arguments->items[1 + count], hlsl_wrap(c, hlsl_scalar_type(c, base), hlsl_value_of(node)));
    return hlsl_void_expression(c);
}

struct hlsl_expression *hlsl_call_interlocked(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments)
{
    const struct atomic *atomic = find_atomic(name);
    const struct hlsl_expression *target;
    struct hlsl_memory memory;
    enum hlsl_base base;

    if (!atomic)
        return NULL;
    if (!check_atomic_arguments(c, atomic, arguments->count) || !hlsl_check_assignable(c, arguments->items[0]))
        return hlsl_error_expression(c);
    target = arguments->items[0];
    base = target->type->base;
    if (target->place->kind == HLSL_PLACE_VARIABLE || target->type->class != HLSL_SCALAR
            || (base != HLSL_INT && base != HLSL_UINT
                    && (base != HLSL_FLOAT || atomic->signed_op != HLSL_OP_ATOMIC_SWAP)))
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "%s() needs an int or a uint in a UAV or in group-shared memory.", name);
        return hlsl_error_expression(c);
    }
    if (target->place->kind == HLSL_PLACE_TEXEL)
        return emit_atomic(c, atomic, base, target->place->handle, target->place->coordinates, arguments);
    memory = hlsl_memory_address(c, target->place, target->place->words[0]);
    if (memory.element.node)
        memory.offset = hlsl_gather(c, HLSL_VALUES(memory.element, memory.offset));
    return emit_atomic(c, atomic, base, memory.handle, memory.offset, arguments);
}

/* Returns 1 for "Load", 3 for "Load3", and 0 for anything that is no such name. */
static uint32_t raw_width(const char *name, const char *stem)
{
    if (strncmp(name, stem, strlen(stem)))
        return 0;
    name += strlen(stem);
    return !name[0] ? 1 : name[0] >= '2' && name[0] <= '4' && !name[1] ? name[0] - '0' : 0;
}

static struct hlsl_expression *finish_load(
        struct hlsl_compiler *c, const struct hlsl_expressions *arguments, struct hlsl_expression *result)
{
    if (arguments->count == 2)
        hlsl_report_status(c, arguments->items[1]);
    return result;
}

static struct hlsl_expression *call_raw_method(struct hlsl_compiler *c, bool is_writable, struct hlsl_value handle,
        const char *name, const struct hlsl_expressions *arguments)
{
    const struct atomic *atomic = is_writable ? find_atomic(name) : NULL;
    struct hlsl_expression *const *x = arguments->items;
    struct hlsl_value offset;
    uint32_t width;

    if ((width = raw_width(name, "Load")))
    {
        if (!hlsl_check_argument_count(c, name, arguments->count, 1, 2))
            return hlsl_error_expression(c);
        offset = hlsl_vector(c, x[0], HLSL_UINT, 1);
        return finish_load(c, arguments,
                hlsl_wrap(c, hlsl_vector_type(c, HLSL_UINT, width),
                        hlsl_value_of(hlsl_emit(c, HLSL_OP_READ_RAW, width, HLSL_VALUES(offset, handle)))));
    }
    if (is_writable && (width = raw_width(name, "Store")))
    {
        if (!hlsl_check_argument_count(c, name, arguments->count, 2, 2))
            return hlsl_error_expression(c);
        offset = hlsl_vector(c, x[0], HLSL_UINT, 1);
        hlsl_emit(c, HLSL_OP_WRITE_RAW, 0, HLSL_VALUES(handle, offset, hlsl_vector(c, x[1], HLSL_UINT, width)));
        return hlsl_void_expression(c);
    }
    if (!atomic)
        return NULL;
    if (!check_atomic_arguments(c, atomic, arguments->count))
        return hlsl_error_expression(c);
    /* The memory has no type, so the operand decides whether a comparison is signed. */
    return emit_atomic(c, atomic, x[1]->type->base == HLSL_INT ? HLSL_INT : HLSL_UINT, handle,
            hlsl_vector(c, x[0], HLSL_UINT, 1), arguments);
}

static struct hlsl_expression *get_dimensions(struct hlsl_compiler *c, const struct hlsl_type *type,
        struct hlsl_value handle, const struct hlsl_expressions *arguments)
{
    const struct hlsl_type *scalar = hlsl_scalar_type(c, HLSL_UINT);
    const uint32_t count = type->shape >= HLSL_SHAPE_STRUCTURED ? 2 : 1;

    if (!hlsl_check_argument_count(c, "GetDimensions", arguments->count, count, count))
        return hlsl_error_expression(c);
    hlsl_write_back(c, arguments->items[0],
            hlsl_wrap(c, scalar, hlsl_value_of(hlsl_emit(c, HLSL_OP_BUFFER_SIZE, 1, &handle, 1))));
    if (count == 2)
        hlsl_write_back(c, arguments->items[1], hlsl_literal(c, HLSL_UINT, type->element->size.words * 4));
    return hlsl_void_expression(c);
}

static struct hlsl_expression *call_counter_method(struct hlsl_compiler *c, const struct hlsl_type *type,
        struct hlsl_value handle, const char *name, const struct hlsl_expressions *arguments)
{
    const bool is_plain = type->shape == HLSL_SHAPE_STRUCTURED, appends = type->shape == HLSL_SHAPE_APPEND;
    const bool increments = is_plain ? !strcmp(name, "IncrementCounter") : appends;
    struct hlsl_expression *element;
    struct hlsl_value index;

    if (is_plain ? !increments && strcmp(name, "DecrementCounter") : strcmp(name, appends ? "Append" : "Consume"))
        return NULL;
    if (!hlsl_check_argument_count(c, name, arguments->count, appends, appends))
        return hlsl_error_expression(c);
    index = hlsl_value_of(hlsl_emit(c, increments ? HLSL_OP_INCREMENT : HLSL_OP_DECREMENT, 1, &handle, 1));
    if (is_plain)
        return hlsl_wrap(c, hlsl_scalar_type(c, HLSL_UINT), index);
    element = hlsl_element_of(c, type, handle, index);
    if (!appends)
        return hlsl_new_expression(c, element->type, hlsl_values(c, element));
    hlsl_assign(c, HLSL_ASSIGN, element, arguments->items[0]);
    return hlsl_void_expression(c);
}

static struct hlsl_expression *call_stream_method(struct hlsl_compiler *c, const struct hlsl_type *type,
        struct hlsl_value handle, const char *name, const struct hlsl_expressions *arguments)
{
    const bool appends = !strcmp(name, "Append");
    struct hlsl_variable *vertex;

    if (!appends && strcmp(name, "RestartStrip"))
        return NULL;
    if (!hlsl_check_argument_count(c, name, arguments->count, appends, appends))
        return hlsl_error_expression(c);
    if (!appends)
    {
        hlsl_emit(c, HLSL_OP_CUT, 0, &handle, 1);
        return hlsl_void_expression(c);
    }
    /* Which stream this is, and so which outputs to write, is known only after inlining. */
    vertex = hlsl_new_variable(c, "<vertex>", type->element);
    hlsl_initialise(c, vertex, hlsl_convert(c, arguments->items[0], type->element));
    hlsl_emit(c, HLSL_OP_APPEND, 0, &handle, 1)->address = (struct hlsl_address){.variable = vertex};
    return hlsl_void_expression(c);
}

struct hlsl_expression *hlsl_call_buffer_method(struct hlsl_compiler *c, const struct hlsl_type *type,
        struct hlsl_value handle, const char *name, const struct hlsl_expressions *arguments)
{
    struct hlsl_expression *element;

    if (type->object == HLSL_STREAM)
        return call_stream_method(c, type, handle, name, arguments);
    if (!strcmp(name, "GetDimensions"))
        return get_dimensions(c, type, handle, arguments);
    if (type->shape == HLSL_SHAPE_RAW)
        return call_raw_method(c, type->object == HLSL_UAV, handle, name, arguments);
    if (type->shape > HLSL_SHAPE_STRUCTURED || strcmp(name, "Load"))
    {
        return type->object == HLSL_UAV && type->shape >= HLSL_SHAPE_STRUCTURED
                ? call_counter_method(c, type, handle, name, arguments)
                : NULL;
    }
    if (!hlsl_check_argument_count(c, name, arguments->count, 1, 2))
        return hlsl_error_expression(c);
    element = hlsl_element_of(c, type, handle, hlsl_vector(c, arguments->items[0], HLSL_INT, 1));
    return finish_load(c, arguments, hlsl_new_expression(c, element->type, hlsl_values(c, element)));
}
