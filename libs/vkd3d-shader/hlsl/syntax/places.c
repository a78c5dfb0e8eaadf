/* Loads from and stores to variables, group-shared memory and resources, one stored vector at a time. */
#include "hlsl/syntax/syntax.h"

struct hlsl_expression *hlsl_new_expression(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_value *values)
{
    struct hlsl_expression *expression = HLSL_NEW(c, struct hlsl_expression, 1);

    hlsl_spend(c, 1);
    expression->type = type;
    expression->values = values;
    return expression;
}

struct hlsl_expression *hlsl_error_expression(struct hlsl_compiler *c)
{
    return hlsl_new_expression(c, &hlsl_error_type, &c->undefined);
}

struct hlsl_value *hlsl_new_values(struct hlsl_compiler *c, uint32_t count)
{
    hlsl_spend(c, count);
    return ARENA_NEW_UNCLEARED(c->arena, struct hlsl_value, count);
}

struct hlsl_expression *hlsl_wrap(struct hlsl_compiler *c, const struct hlsl_type *type, struct hlsl_value value)
{
    struct hlsl_value *values = hlsl_new_values(c, type->size.components);

    for (uint32_t i = 0; i < type->size.components; ++i)
        values[i] = type->has_doubles ? value : hlsl_lane(value, i);
    return hlsl_new_expression(c, type, values);
}

bool hlsl_all_constant(const struct hlsl_value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i)
    {
        if (!hlsl_is_constant(values[i]))
            return false;
    }
    return true;
}

void hlsl_lay_out(struct hlsl_place *place, const struct hlsl_type *type)
{
    if (type->class > HLSL_OBJECT)
        return;
    for (uint32_t i = 0; i < type->size.components; ++i)
        place->words[i] = hlsl_word_of_component(type, i);
    place->run = hlsl_run_words(type);
    place->is_regular = true;
}

struct hlsl_expression *hlsl_place_expression(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_place *place)
{
    struct hlsl_expression *expression = hlsl_new_expression(c, type, NULL);

    expression->place = memcpy(ARENA_NEW_UNCLEARED(c->arena, struct hlsl_place, 1), place, sizeof(*place));
    return expression;
}

struct hlsl_expression *hlsl_variable_expression(struct hlsl_compiler *c, struct hlsl_variable *variable)
{
    struct hlsl_place place = {.address.variable = variable};

    place.kind = variable->storage == HLSL_STORAGE_SHARED ? HLSL_PLACE_MEMORY : HLSL_PLACE_VARIABLE;
    place.is_read_only = (variable->type->modifiers & HLSL_CONST) || variable->storage == HLSL_STORAGE_CONSTANT;
    place.is_read_only |= variable->storage == HLSL_STORAGE_UNIFORM && c->has_const_uniforms;
    hlsl_lay_out(&place, variable->type);
    return hlsl_place_expression(c, variable->type, &place);
}

struct hlsl_expression *hlsl_element_of(struct hlsl_compiler *c, const struct hlsl_type *resource,
        struct hlsl_value handle, struct hlsl_value coordinates)
{
    struct hlsl_place place = {.resource = resource, .handle = handle, .coordinates = coordinates};

    place.kind = resource->shape >= HLSL_SHAPE_STRUCTURED ? HLSL_PLACE_MEMORY : HLSL_PLACE_TEXEL;
    place.is_read_only = resource->object == HLSL_SRV;
    hlsl_lay_out(&place, resource->element);
    return hlsl_place_expression(c, resource->element, &place);
}

struct hlsl_expression *hlsl_pick(
        struct hlsl_compiler *c, struct hlsl_expression *whole, const struct hlsl_type *type, const uint8_t *components)
{
    const uint32_t count = type->size.components;
    struct hlsl_expression *part;
    struct hlsl_value *values;

    hlsl_evaluate(c, whole);
    if (whole->place)
    {
        struct hlsl_place place = *whole->place;

        for (uint32_t i = 0; i < count; ++i)
            place.words[i] = whole->place->words[components[i]];
        place.is_regular = false;
        return hlsl_place_expression(c, type, &place);
    }
    values = hlsl_new_values(c, count);
    for (uint32_t i = 0; i < count; ++i)
        values[i] = whole->values[components[i]];
    part = hlsl_new_expression(c, type, values);
    if (whole->uncast && hlsl_is_d3dbc(c))
        part->uncast = hlsl_pick(c, whole->uncast, hlsl_with_base(c, type, whole->uncast->type->base), components);
    return part;
}

/* A group-shared array is declared with elements, as a structured buffer is; other shared variables are raw. */
struct hlsl_memory hlsl_memory_address(struct hlsl_compiler *c, const struct hlsl_place *place, uint32_t word)
{
    struct hlsl_memory memory = {.handle = place->handle, .element = place->coordinates};
    struct hlsl_variable *variable = place->address.variable;
    uint32_t first = 0;

    word += place->address.word;
    if (variable)
    {
        memory.handle = hlsl_value_of(
                hlsl_emit_load(c, &(struct hlsl_address){.variable = variable}, NULL, 1, HLSL_NODE_OBJECT));
        if (variable->type->class == HLSL_ARRAY)
        {
            const struct hlsl_type *element = variable->type->element;

            first = place->address.subscript_count && place->address.subscripts[0].element == element;
            memory.element = first ? place->indices[0] : hlsl_uint(c, word / element->size.words);
            word %= element->size.words;
        }
    }
    memory.offset = hlsl_uint(c, word * 4);
    for (uint32_t i = first; i < place->address.subscript_count; ++i)
    {
        const struct hlsl_value stride = hlsl_uint(c, place->address.subscripts[i].stride * 4);

        memory.offset = OP2(IADD, OP2(IMUL, place->indices[i], stride), memory.offset);
    }
    return memory;
}

static struct hlsl_value load_run(
        struct hlsl_compiler *c, const struct hlsl_place *place, uint32_t word, uint32_t width, uint32_t flags)
{
    struct hlsl_address address = place->address;
    struct hlsl_value value;

    address.word += word;
    if (place->kind == HLSL_PLACE_VARIABLE)
    {
        if (address.variable->storage == HLSL_STORAGE_CONSTANT && !address.subscript_count)
            return hlsl_constant(c, address.variable->words + address.word, width);
        return hlsl_value_of(hlsl_emit_load(c, &address, place->indices, width, flags));
    }
    if (place->kind == HLSL_PLACE_TEXEL)
    {
        value = hlsl_fetch(c, place->resource, place->handle, place->coordinates, c->undefined, c->undefined);
        value = hlsl_lanes(value, address.word, width);
    }
    else
    {
        const struct hlsl_memory memory = hlsl_memory_address(c, place, word);

        value = hlsl_value_of(memory.element.node
                        ? hlsl_emit(c, HLSL_OP_READ_ELEMENT, width,
                                HLSL_VALUES(memory.element, memory.offset, memory.handle))
                        : hlsl_emit(c, HLSL_OP_READ_RAW, width, HLSL_VALUES(memory.offset, memory.handle)));
    }
    return flags & HLSL_NODE_BOOL ? OP2(INE, value, c->undefined) : value;
}

/* The components that share a stored vector with component "first", and the words that they span. */
struct run
{
    uint32_t components, start, width;
};

static struct run find_run(const struct hlsl_place *place, const struct hlsl_type *type, uint32_t first)
{
    const uint32_t base = place->words[first] - place->words[first] % place->run;
    struct run run = {.start = UINT32_MAX};
    uint32_t last = 0;

    for (uint32_t i = first; i < type->size.components; ++i)
    {
        if (place->words[i] - base >= place->run)
            continue;
        run.components |= 1u << i;
        run.start = min_u32(run.start, place->words[i]);
        last = max_u32(last, place->words[i]);
    }
    run.width = last - run.start + hlsl_component_words(type);
    return run;
}

static void load_leaf(struct hlsl_compiler *c, const struct hlsl_place *place, const struct hlsl_type *type,
        struct hlsl_value *values)
{
    const uint32_t flags = type->class == HLSL_OBJECT ? HLSL_NODE_OBJECT : type->base == HLSL_BOOL ? HLSL_NODE_BOOL : 0;

    /* Most often it is one whole scalar or vector. */
    if (place->is_regular && type->class != HLSL_MATRIX && type->size.words == place->run && !type->has_doubles
            && place->words[type->columns - 1] == type->columns - 1)
    {
        const struct hlsl_value value = load_run(c, place, 0, type->columns, flags);

        for (uint32_t i = 0; i < type->columns; ++i)
            values[i] = hlsl_lane(value, i);
        return;
    }
    for (uint32_t left = (1u << type->size.components) - 1; left;)
    {
        struct run run = find_run(place, type, __builtin_ctz(left));
        const struct hlsl_value value = load_run(c, place, run.start, run.width, flags);

        for (left &= ~run.components; run.components; run.components &= run.components - 1)
        {
            const uint32_t i = __builtin_ctz(run.components);

            values[i] = hlsl_lanes(value, place->words[i] - run.start, hlsl_component_words(type));
        }
    }
}

static struct hlsl_place place_of_leaf(const struct hlsl_place *whole, const struct hlsl_leaf *leaf)
{
    struct hlsl_place place = *whole;

    place.address.word += leaf->start.words;
    hlsl_lay_out(&place, leaf->type);
    return place;
}

const struct hlsl_value *hlsl_values(struct hlsl_compiler *c, struct hlsl_expression *expression)
{
    const struct hlsl_type *type = expression->type;
    struct hlsl_value *values;

    hlsl_evaluate(c, expression);
    if (expression->values)
        return expression->values;
    expression->values = values = hlsl_new_values(c, type->size.components);
    if (type->class <= HLSL_OBJECT)
    {
        load_leaf(c, expression->place, type, values);
        return values;
    }
    for (uint32_t i = 0; i < type->size.components;)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(type, i);
        const struct hlsl_place place = place_of_leaf(expression->place, &leaf);

        load_leaf(c, &place, leaf.type, values + i);
        i += leaf.type->size.components;
    }
    return values;
}

bool hlsl_check_assignable(struct hlsl_compiler *c, const struct hlsl_expression *target)
{
    const struct hlsl_place *place = target->place;
    uint32_t seen = 0;

    if (hlsl_is_error(target))
        return false;
    if (!place)
    {
        hlsl_error(c, HLSL_ERROR_NOT_ASSIGNABLE, "The expression cannot be assigned to.");
        return false;
    }
    if (place->is_read_only)
    {
        hlsl_error(c, HLSL_ERROR_MODIFIES_CONST, "The expression is read-only.");
        return false;
    }
    for (uint32_t i = 0; hlsl_is_numeric(target->type) && i < target->type->size.components; ++i)
    {
        if (seen >> place->words[i] & 1)
        {
            hlsl_error(c, HLSL_ERROR_SWIZZLE, "The same component is assigned to twice.");
            return false;
        }
        seen |= 1u << place->words[i];
    }
    if (place->kind == HLSL_PLACE_TEXEL && target->type->size.words != place->resource->element->size.words)
    {
        hlsl_error(c, HLSL_ERROR_SWIZZLE, "A store to a typed resource must write all of its components.");
        return false;
    }
    if (place->address.variable)
        place->address.variable->is_written = true;
    if (hlsl_is_in_this(c, place))
        c->function->changes_object = true;
    return true;
}

/* Memory is written from the first lane on, so a mask with gaps takes several stores. */
static void store_to_memory(struct hlsl_compiler *c, const struct hlsl_place *place, uint32_t word,
        const struct hlsl_value *lanes, uint32_t mask)
{
    while (mask)
    {
        const uint32_t first = __builtin_ctz(mask), width = __builtin_ctz(~(mask >> first));
        const struct hlsl_memory memory = hlsl_memory_address(c, place, word + first);
        const struct hlsl_value value = hlsl_gather(c, lanes + first, width);

        if (memory.element.node)
            hlsl_emit(c, HLSL_OP_WRITE_ELEMENT, 0, HLSL_VALUES(memory.handle, memory.element, memory.offset, value));
        else
            hlsl_emit(c, HLSL_OP_WRITE_RAW, 0, HLSL_VALUES(memory.handle, memory.offset, value));
        mask &= ~0u << (first + width);
    }
}

/* A texel is written whole, so its lanes are only collected in "texel". */
static void store_leaf(struct hlsl_compiler *c, const struct hlsl_place *place, const struct hlsl_type *type,
        const struct hlsl_value *values, struct hlsl_value *texel)
{
    for (uint32_t left = (1u << type->size.components) - 1; left;)
    {
        struct run run = find_run(place, type, __builtin_ctz(left));
        struct hlsl_address address = place->address;
        struct hlsl_value lanes[4];
        uint32_t mask = 0;

        for (uint32_t i = 0; i < 4; ++i)
            lanes[i] = hlsl_lane(values[__builtin_ctz(left)], 0);
        for (left &= ~run.components; run.components; run.components &= run.components - 1)
        {
            const uint32_t i = __builtin_ctz(run.components), lane = place->words[i] - run.start;

            for (uint32_t half = 0; half < hlsl_component_words(type); ++half)
            {
                lanes[lane + half] = hlsl_lane(values[i], half);
                mask |= 1u << (lane + half);
            }
        }

        address.word += run.start;
        if (place->kind == HLSL_PLACE_TEXEL)
        {
            memcpy(texel + address.word, lanes, run.width * sizeof(*lanes));
        }
        else if (place->kind == HLSL_PLACE_MEMORY)
        {
            store_to_memory(c, place, run.start, lanes, mask);
        }
        else
        {
            struct hlsl_value value = hlsl_gather(c, lanes, run.width);

            if (type->class != HLSL_OBJECT && ((type->modifiers | address.variable->type->modifiers) & HLSL_PRECISE))
            {
                value = OP1(PRECISE, value);
                c->has_precise_code = true;
            }
            hlsl_emit_store(c, &address, place->indices, value, mask)->flags =
                    type->class == HLSL_OBJECT ? HLSL_NODE_OBJECT : 0;
        }
    }
}

void hlsl_store(struct hlsl_compiler *c, const struct hlsl_expression *target, const struct hlsl_value *values)
{
    struct hlsl_value texel[4] = {c->undefined, c->undefined, c->undefined, c->undefined};
    const struct hlsl_place *place = target->place;
    const struct hlsl_type *type = target->type;

    if (type->class <= HLSL_OBJECT)
        store_leaf(c, place, type, values, texel);
    for (uint32_t i = 0; type->class > HLSL_OBJECT && i < type->size.components;)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(type, i);
        const struct hlsl_place part = place_of_leaf(place, &leaf);

        store_leaf(c, &part, leaf.type, values + i, texel);
        i += leaf.type->size.components;
    }
    if (place->kind == HLSL_PLACE_TEXEL)
    {
        const struct hlsl_value value = hlsl_gather(c, texel, type->size.words);

        hlsl_emit(c, HLSL_OP_WRITE_TYPED, 0, HLSL_VALUES(place->handle, place->coordinates, value));
    }
}

bool hlsl_can_copy(const struct hlsl_variable *variable, const struct hlsl_expression *initial)
{
    return !initial->values && initial->place->kind == HLSL_PLACE_VARIABLE && variable->type->class > HLSL_OBJECT
            && !(variable->type->modifiers & HLSL_PRECISE) && hlsl_layouts_equal(variable->type, initial->type);
}

void hlsl_initialise(struct hlsl_compiler *c, struct hlsl_variable *variable, struct hlsl_expression *initial)
{
    const bool is_copy = initial && hlsl_can_copy(variable, hlsl_evaluate(c, initial));
    const struct hlsl_value *values = initial && !is_copy ? hlsl_values(c, initial) : NULL;

    hlsl_emit(c, HLSL_OP_DECLARE, 0, NULL, 0)->address = (struct hlsl_address){.variable = variable};
    if (is_copy)
    {
        const struct hlsl_address *from = &initial->place->address;

        hlsl_emit(c, HLSL_OP_COPY, 0, initial->place->indices, from->subscript_count)->address = *from;
    }
    else if (initial && !hlsl_is_error(initial))
    {
        hlsl_store(c, hlsl_variable_expression(c, variable), values);
    }
}

struct hlsl_expression *hlsl_void_expression(struct hlsl_compiler *c)
{
    return hlsl_new_expression(c, &hlsl_void_type, &c->undefined);
}
