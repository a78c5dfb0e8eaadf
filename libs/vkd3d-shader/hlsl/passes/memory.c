#include "hlsl/passes/memory.h"

#define MAX_TRACKED_RANGE 64
#define MAX_TRACKED_WORDS 16384

/* An address in the specialised code, with no subscript whose value is known. */
struct access
{
    struct hlsl_address address;
    struct hlsl_instance *instance;
    uint32_t flags;
    struct hlsl_subscript subscripts[HLSL_MAX_SUBSCRIPTS];
    struct hlsl_value indices[HLSL_MAX_SUBSCRIPTS];
};

void hlsl_declare_instance(struct hlsl_memory_state *state, struct hlsl_variable *variable)
{
    struct hlsl_compiler *c = state->c;

    hlsl_spend(c, 2);
    variable->instance = HLSL_NEW(c, struct hlsl_instance, 1);
    variable->instance->source = variable;
    variable->instance->loop_depth = state->loop_depth;
}

static struct hlsl_instance *materialise(struct hlsl_compiler *c, struct hlsl_instance *instance)
{
    const struct hlsl_variable *source = instance->source;

    if (!instance->slots)
    {
        hlsl_spend(c, source->type->size.words + 4);
        instance->slots = HLSL_NEW(c, struct hlsl_slot, source->type->size.words);
        instance->variable = hlsl_new_variable(c, source->name, source->type);
        instance->variable->loop_depth = instance->loop_depth;
    }
    return instance;
}

uint32_t hlsl_arm_of(const struct hlsl_variable *variable)
{
    const struct hlsl_instance *instance = variable->instance;

    if (!instance)
        return 0;
    return instance->alias_instance ? instance->alias_instance->arm : instance->arm;
}

static void add_subscripts(struct access *access, const struct hlsl_address *address, const struct hlsl_value *indices)
{
    access->address.word += address->word;
    for (uint32_t i = 0; i < address->subscript_count; ++i)
    {
        const struct hlsl_subscript *subscript = &address->subscripts[i];

        if (!hlsl_is_constant(indices[i]) || !subscript->count)
        {
            access->subscripts[access->address.subscript_count] = *subscript;
            access->indices[access->address.subscript_count++] = indices[i];
        }
        else if (hlsl_constant_lane(indices[i], 0) < subscript->count)
        {
            access->address.word += hlsl_constant_lane(indices[i], 0) * subscript->stride;
        }
        else
        {
            access->flags |= HLSL_NODE_OUT_OF_BOUNDS;
        }
    }
}

static void resolve(struct hlsl_memory_state *state, struct access *access, const struct hlsl_address *address,
        const struct hlsl_value *indices, uint32_t flags)
{
    struct hlsl_variable *variable = address->variable;

    access->address = (struct hlsl_address){.variable = variable, .subscripts = access->subscripts};
    access->instance = NULL;
    access->flags = flags;
    if (variable->storage == HLSL_STORAGE_LOCAL)
    {
        /* A switch can jump past a declaration. */
        if (!variable->instance)
        {
            hlsl_declare_instance(state, variable);
            variable->instance->loop_depth = 0;
        }
        if (variable->instance->alias.variable)
        {
            access->instance = variable->instance->alias_instance;
            access->flags |= variable->instance->alias_flags;
            access->address.variable = variable->instance->alias.variable;
            add_subscripts(access, &variable->instance->alias, variable->instance->alias_indices);
        }
        else
        {
            access->instance = materialise(state->c, variable->instance);
            access->address.variable = access->instance->variable;
        }
    }
    add_subscripts(access, address, indices);
}

/* The subscripts of an access are on the stack. */
static struct hlsl_address lasting_address(struct hlsl_compiler *c, const struct access *access)
{
    const uint32_t count = access->address.subscript_count;
    struct hlsl_address address = access->address;

    address.subscripts = NULL;
    if (count)
    {
        address.subscripts = memcpy(ARENA_NEW_UNCLEARED(c->arena, struct hlsl_subscript, count), access->subscripts,
                count * sizeof(*access->subscripts));
    }
    return address;
}

/* Components cannot be indexed at run time, nor can inputs other than by vertex. In d3dbc, only a vertex shader's
 * constants can. The rest are picked by comparisons. */
static bool last_needs_selection(const struct hlsl_compiler *c, const struct access *access)
{
    const struct hlsl_variable *variable = access->address.variable;
    const uint32_t count = access->address.subscript_count;

    if (!count)
        return false;
    if (hlsl_is_d3dbc(c) && !(access->flags & HLSL_NODE_OBJECT)
            && (c->stage == VSIR_STAGE_PIXEL || variable->storage < HLSL_STORAGE_UNIFORM))
        return true;
    if (variable->storage == HLSL_STORAGE_INPUT)
    {
        return count > 1 || access->subscripts[0].count != variable->varying->vertex_count
                || access->subscripts[0].stride != variable->type->element->size.words;
    }
    return !access->subscripts[count - 1].element;
}

static void change(struct hlsl_memory_state *state, struct hlsl_slot *slot, struct hlsl_slot value)
{
    hlsl_spend(state->c, 2);
    HLSL_PUSH(state->c, &state->log) = (struct hlsl_change){slot, *slot, value.is_object ? value.node : NULL};
    *slot = value;
}

static void forget_words(struct hlsl_memory_state *state, struct hlsl_instance *instance, uint32_t first,
        uint32_t count, bool spares_objects)
{
    hlsl_spend(state->c, count / 4);
    for (struct hlsl_slot *slot = instance->slots + first; count--; ++slot)
    {
        if (!slot->is_unknown && (!slot->is_object || !spares_objects))
            change(state, slot, (struct hlsl_slot){.is_unknown = true});
    }
}

static struct hlsl_value fixed_handle(struct hlsl_memory_state *state, const struct hlsl_address *address)
{
    struct hlsl_compiler *c = state->c;
    uint32_t *number = hash_table_slot(c->arena, &state->handle_numbers, address->word, (uintptr_t)address->variable);

    if (!*number)
    {
        struct hlsl_node *handle = hlsl_new_node(c, HLSL_OP_HANDLE, 1, 0);

        handle->address = (struct hlsl_address){.variable = address->variable, .word = address->word};
        handle->flags = HLSL_NODE_OBJECT;
        hlsl_append(&state->handles, handle);
        HLSL_PUSH(c, &state->handle_list) = handle;
        *number = state->handle_list.count;
    }
    return hlsl_value_of(state->handle_list.items[*number - 1]);
}

static struct hlsl_value emit_load(struct hlsl_memory_state *state, const struct access *access, uint32_t width)
{
    struct hlsl_compiler *c = state->c;
    const struct hlsl_address address = lasting_address(c, access);
    const struct hlsl_variable *variable = address.variable;
    const struct hlsl_value value = hlsl_value_of(hlsl_emit_load(c, &address, access->indices, width, access->flags));

    if (variable->storage == HLSL_STORAGE_LOCAL || variable->storage == HLSL_STORAGE_CONSTANT)
        return value;
    if (access->flags & HLSL_NODE_OBJECT)
    {
        value.node->op = HLSL_OP_HANDLE;
    }
    else if (access->flags & HLSL_NODE_BOOL)
    {
        return OP2(INE, value, c->undefined);
    }
    else if (variable->varying && !variable->varying->vertex_count)
    {
        const struct hlsl_element *element = variable->varying->words[address.word].element;

        if (element && element->is_signed_face)
            return OP3(SELECT, value, hlsl_float(c, 1.0f), hlsl_float(c, -1.0f));
    }
    return value;
}

static void track_liveness(struct hlsl_memory_state *state, struct hlsl_variable *variable)
{
    const uint32_t size = variable->type->size.words;

    if (variable->first_bit || size > MAX_TRACKED_RANGE || state->tracked_word_count + size > MAX_TRACKED_WORDS)
        return;
    variable->first_bit = state->tracked_word_count + 1;
    state->tracked_word_count += size;
}

static struct hlsl_value read_access(struct hlsl_memory_state *state, struct access *access, uint32_t width)
{
    struct hlsl_compiler *c = state->c;
    struct hlsl_value lanes[4], loaded = {0};

    if (hlsl_is_d3dbc(c) && !c->modern && c->stage == VSIR_STAGE_VERTEX && access->instance && !access->flags
            && access->address.subscript_count == 1)
    {
        loaded = hlsl_index_copied_uniform(
                c, access->instance->slots + access->address.word, access->subscripts, access->indices[0], width);
        if (loaded.node)
            return loaded;
    }
    if (last_needs_selection(c, access))
    {
        const uint32_t last = --access->address.subscript_count, word = access->address.word;

        loaded = read_access(state, access, width);
        for (uint32_t i = 1; i < access->subscripts[last].count; ++i)
        {
            access->address.word = word + i * access->subscripts[last].stride;
            lanes[0] = read_access(state, access, width);
            loaded = OP3(SELECT, OP2(IEQ, access->indices[last], hlsl_uint(c, i)), lanes[0], loaded);
        }
        access->address.word = word;
        ++access->address.subscript_count;
        return loaded;
    }
    if (access->address.subscript_count || (access->flags & HLSL_NODE_OUT_OF_BOUNDS)
            || (access->instance && access->instance->is_opaque))
    {
        state->epoch += !!access->instance;
        return emit_load(state, access, width);
    }
    if (access->address.variable->storage == HLSL_STORAGE_CONSTANT)
        return hlsl_constant(c, access->address.variable->words + access->address.word, width);
    if (!access->instance)
        return access->flags & HLSL_NODE_OBJECT ? fixed_handle(state, &access->address)
                                                : emit_load(state, access, width);

    for (uint32_t i = 0; i < width; ++i)
    {
        struct hlsl_slot *slot = &access->instance->slots[access->address.word + i];

        if (slot->is_unknown)
        {
            if (!loaded.node)
            {
                loaded = emit_load(state, access, width);
                track_liveness(state, access->address.variable);
            }
            /* Later reads share the load, so that what is computed from them can be merged. */
            change(state, slot, (struct hlsl_slot){.node = loaded.node, .lane = i});
        }
        lanes[i] = slot->node ? hlsl_lane(hlsl_value_of(slot->node), slot->lane) : c->undefined;
    }
    return hlsl_gather(c, lanes, width);
}

struct hlsl_value hlsl_read(struct hlsl_memory_state *state, const struct hlsl_address *address,
        const struct hlsl_value *indices, uint32_t width, uint32_t flags)
{
    struct access access;

    resolve(state, &access, address, indices, flags);
    return read_access(state, &access, width);
}

/* Notes what a word now holds. A store to it that nothing could have read is cancelled. */
static void track(struct hlsl_memory_state *state, const struct access *access, uint32_t lane, struct hlsl_value value,
        struct hlsl_node *store)
{
    const uint32_t word = access->address.word + lane;
    struct hlsl_slot *slot = &access->instance->slots[word];

    if (slot->store && slot->epoch == state->epoch)
        slot->store->mask &= ~(1u << (word - slot->store->address.word));
    if (slot->is_object && access->instance->loop_depth < state->loop_depth)
    {
        state->has_misjudged_loop |= !access->instance->source->has_varying_objects;
        access->instance->source->has_varying_objects = true;
    }
    change(state, slot,
            (struct hlsl_slot){
                    value.node, store, state->epoch, value.lanes[lane], false, access->flags & HLSL_NODE_OBJECT});
}

/* Returns the lanes of the mask that the variable does not hold already. An inout argument is often stored back as it
 * was, and must then stay known. */
static uint32_t changed_lanes(
        struct hlsl_compiler *c, const struct access *access, struct hlsl_value value, uint32_t mask)
{
    for (uint32_t i = 0; i < value.width; ++i)
    {
        const struct hlsl_slot *slot = &access->instance->slots[access->address.word + i];

        if ((mask >> i & 1) && slot->node && slot->node != c->undefined.node
                && hlsl_same_value(hlsl_origin(hlsl_lane(hlsl_value_of(slot->node), slot->lane)),
                        hlsl_origin(hlsl_lane(value, i))))
            mask &= ~(1u << i);
    }
    return mask;
}

/* Takes the lanes of the mask that come from the same node as the first of them; all constants count as one node. */
static uint32_t take_lanes(struct hlsl_compiler *c, struct hlsl_value value, uint32_t mask, struct hlsl_value *part)
{
    const struct hlsl_value first = hlsl_origin(hlsl_lane(value, __builtin_ctz(mask)));
    const bool is_constant = hlsl_is_constant(first) && first.node != c->undefined.node;
    struct hlsl_value lanes[4];
    uint32_t taken = 0;

    for (uint32_t i = 0; i < value.width; ++i)
    {
        lanes[i] = hlsl_origin(hlsl_lane(value, i));
        if ((mask >> i & 1)
                && (lanes[i].node == first.node
                        || (is_constant && hlsl_is_constant(lanes[i]) && lanes[i].node != c->undefined.node)))
            taken |= 1u << i;
        else
            lanes[i] = first;
    }
    *part = hlsl_gather(c, lanes, value.width);
    return taken;
}

static void forget_reach(struct hlsl_memory_state *state, const struct access *access, uint32_t width)
{
    uint32_t reach = width;

    for (uint32_t i = 0; i < access->address.subscript_count; ++i)
        reach += (access->subscripts[i].count - 1) * access->subscripts[i].stride;
    if (reach > MAX_TRACKED_RANGE && !access->address.variable->type->has_objects)
        access->instance->is_opaque = true;
    else
        forget_words(state, access->instance, access->address.word,
                min_u32(reach, access->address.variable->type->size.words - access->address.word), false);
}

static void write_access(struct hlsl_memory_state *state, struct access *access, struct hlsl_value value, uint32_t mask)
{
    struct hlsl_compiler *c = state->c;
    const bool is_tracked = access->instance && !access->instance->is_opaque;

    if (last_needs_selection(c, access))
    {
        const uint32_t last = --access->address.subscript_count, word = access->address.word;

        for (uint32_t i = 0; i < access->subscripts[last].count; ++i)
        {
            struct hlsl_value old;

            access->address.word = word + i * access->subscripts[last].stride;
            old = read_access(state, access, value.width);
            write_access(
                    state, access, OP3(SELECT, OP2(IEQ, access->indices[last], hlsl_uint(c, i)), value, old), mask);
        }
        access->address.word = word;
        ++access->address.subscript_count;
        return;
    }

    if (is_tracked && !access->address.subscript_count && !(access->flags & HLSL_NODE_OUT_OF_BOUNDS))
        mask = changed_lanes(c, access, value, mask);
    for (uint32_t left = mask, taken; left; left &= ~taken)
    {
        struct hlsl_node *store = NULL;
        struct hlsl_value part;

        taken = take_lanes(c, value, left, &part);
        if (part.node != c->undefined.node && !(access->flags & HLSL_NODE_OBJECT))
        {
            const struct hlsl_address address = lasting_address(c, access);

            store = hlsl_emit_store(c, &address, access->indices, part, taken);
            store->flags = access->flags;
        }
        for (uint32_t i = 0; is_tracked && !access->address.subscript_count && i < 4; ++i)
        {
            if (taken >> i & 1)
                track(state, access, i, value, store);
        }
    }
    if (is_tracked && access->address.subscript_count)
        forget_reach(state, access, value.width);
}

void hlsl_write(struct hlsl_memory_state *state, const struct hlsl_address *address, const struct hlsl_value *indices,
        struct hlsl_value value, uint32_t mask, uint32_t flags)
{
    struct access access;

    resolve(state, &access, address, indices, flags);
    write_access(state, &access, value, mask);
}

static void make_alias(struct hlsl_compiler *c, struct hlsl_instance *instance, const struct access *source)
{
    const uint32_t count = source->address.subscript_count;

    instance->alias = lasting_address(c, source);
    instance->alias_instance = source->instance;
    instance->alias_flags = source->flags;
    instance->alias_indices = memcpy(
            ARENA_NEW_UNCLEARED(c->arena, struct hlsl_value, count), source->indices, count * sizeof(*source->indices));
}

void hlsl_share(struct hlsl_memory_state *state, const struct hlsl_variable *to, const struct hlsl_address *from,
        const struct hlsl_value *indices)
{
    struct access source;

    resolve(state, &source, from, indices, 0);
    make_alias(state->c, to->instance, &source);
}

void hlsl_copy(struct hlsl_memory_state *state, struct hlsl_variable *to, const struct hlsl_address *from,
        const struct hlsl_value *indices, bool is_steady)
{
    struct access source;
    uint32_t first_word;

    resolve(state, &source, from, indices, 0);
    if (to->storage == HLSL_STORAGE_LOCAL && !to->is_written
            && (is_steady || source.address.variable->storage >= HLSL_STORAGE_UNIFORM))
    {
        make_alias(state->c, to->instance, &source);
        return;
    }
    first_word = source.address.word;
    for (uint32_t component = 0; component < to->type->size.components;)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(to->type, component);
        const uint32_t run = hlsl_run_words(leaf.type), flags = leaf.type->class == HLSL_OBJECT ? HLSL_NODE_OBJECT : 0;

        source.flags &= HLSL_NODE_OUT_OF_BOUNDS;
        source.flags |= flags || leaf.type->base != HLSL_BOOL ? flags : HLSL_NODE_BOOL;
        for (uint32_t word = leaf.start.words; word < leaf.start.words + leaf.type->size.words; word += run)
        {
            source.address.word = first_word + word;
            hlsl_write(state, &(struct hlsl_address){.variable = to, .word = word}, NULL,
                    read_access(state, &source, run), (1u << run) - 1, flags);
        }
        component += leaf.type->size.components;
    }
}

void hlsl_forget_store(struct hlsl_memory_state *state, const struct hlsl_node *store)
{
    struct hlsl_instance *instance = store->address.variable->instance;
    bool may_be_anywhere = store->op == HLSL_OP_SHARE || store->address.subscript_count, spares_objects;
    uint32_t word = store->address.word;

    if (instance && instance->alias.variable)
    {
        may_be_anywhere |= !!instance->alias.subscript_count;
        word += instance->alias.word;
        instance = instance->alias_instance;
    }
    if (!instance || instance->is_opaque || instance->last_scan == state->c->scan_count)
        return;
    materialise(state->c, instance);
    spares_objects = !instance->source->has_varying_objects;
    if (may_be_anywhere)
    {
        instance->last_scan = state->c->scan_count;
        forget_words(state, instance, 0, instance->source->type->size.words, spares_objects);
        return;
    }
    for (uint32_t i = 0; i < 4; ++i)
    {
        if (store->mask >> i & 1)
            forget_words(state, instance, word + i, 1, spares_objects);
    }
}

void hlsl_undo_since(struct hlsl_memory_state *state, uint32_t mark)
{
    hlsl_spend(state->c, (state->log.count - mark) / 8);
    for (uint32_t i = state->log.count; i-- > mark;)
        *state->log.items[i].slot = state->log.items[i].old;
    ++state->epoch;
}

/* A path that assigns no object agrees with any other. */
static void meet_object(struct hlsl_slot *slot, struct hlsl_node *object)
{
    const bool holds_anywhere = object->op == HLSL_OP_BOX || (object->op == HLSL_OP_HANDLE && !object->source_count);

    if (slot->is_unknown || !holds_anywhere || (slot->node && slot->node != object))
        *slot = (struct hlsl_slot){.is_unknown = true};
    else
        *slot = (struct hlsl_slot){.node = object, .is_object = true};
}

void hlsl_forget_since(struct hlsl_memory_state *state, uint32_t mark)
{
    const struct hlsl_change *log = state->log.items;

    hlsl_spend(state->c, (state->log.count - mark) / 4);
    for (uint32_t i = mark; i < state->log.count; ++i)
        *log[i].slot = (struct hlsl_slot){0};
    for (uint32_t i = mark; i < state->log.count; ++i)
    {
        if (!log[i].object || log[i].old.is_unknown)
        {
            *log[i].slot = (struct hlsl_slot){.is_unknown = true};
            continue;
        }
        meet_object(log[i].slot, log[i].object);
        if (log[i].old.node)
            meet_object(log[i].slot, log[i].old.node);
    }
    ++state->epoch;
}
