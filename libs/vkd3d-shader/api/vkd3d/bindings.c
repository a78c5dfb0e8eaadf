/* Resolves each resource that the shader uses to a record of the layout: by the caller's tables, or by default. */
#include "api/vkd3d/binding_tables.h"
#include "api/vkd3d/shader_record.h"
#include "api/vkd3d/translate.h"
#include "base/request.h"
#include "vkd3d_shader_ext.h"
#include "vsir/names.h"
#include "vsir/usage.h"

#define DEFAULT_HEAP_SET 1
#define NO_DYNAMIC_OFFSET UINT32_MAX

struct binder
{
    struct vsir_program *program;
    const struct target *target;
    struct layout *layout;
    struct binding_tables tables;
    /* NULL if not given. */
    const struct vkd3d_shader_descriptor_offset_info *offsets;
    const struct vkd3d_shader_ext_heap_info *heaps;
    const struct shader_record *shader_record;
    bool uav_storage_buffers, raw_storage_buffers;

    /* Otherwise the resources take the bindings of set 0 in turn. */
    bool has_tables;
    uint32_t next_default;
    /* The record of the pushed offsets of descriptor tables, or 0. */
    uint32_t table_offsets;
    /* By resource, with combined samplers: some access needs it by itself. Otherwise NULL. */
    bool *is_alone;
};

static uint32_t add_record(const struct binder *binder, struct binding binding)
{
    return layout_add(binder->layout, binder->program->arena, binding);
}

/* Some callers bind each register by itself: libvkd3d 1.2 does, and so does OpenGL through combined samplers.
 * Where no binding covers a range, each register that the shader names by a constant becomes a resource of its own.
 * A dynamic index stays with the range, and is refused for want of a binding. */
static void split_ranges(const struct binder *binder)
{
    struct vsir_program *program = binder->program;
    bool *is_unbound = ARENA_NEW(program->arena, bool, program->resources.count), any = false;
    struct hash_table singles = {0};

    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &program->resources.items[i];

        if (resource->count != 1 && !(resource->flags & VSIR_RESOURCE_HEAP))
            is_unbound[i] = !find_resource_entry(&binder->tables, resource);
        any |= is_unbound[i];
    }
    for (vsir_id id = 1; any && id < program->instructions.count; ++id)
    {
        struct vsir_instruction *handle = vsir_get(program, id);
        uint32_t number, *single;

        if (handle->op != VSIR_OP_HANDLE || !is_unbound[handle->literal]
                || !vsir_is_constant(program, handle->operands[0]))
            continue;
        number = (uint32_t)vsir_get(program, handle->operands[0])->bits;
        single = hash_table_slot(program->arena, &singles, handle->literal, number);
        if (!*single)
        {
            struct vsir_resource resource = program->resources.items[handle->literal];

            if (resource.name)
                resource.name = vsir_member_name(program->arena, resource.name, number - resource.first_register);
            resource.first_register = number;
            resource.count = 1;
            *single = program->resources.count;
            *VECTOR_PUSH(program->arena, &program->resources) = resource;
        }
        handle->literal = *single;
    }
}

static enum vsir_descriptor choose_descriptor(const struct binder *binder, const struct vsir_resource *resource)
{
    const bool is_chosen_here = resource->flags & VSIR_RESOURCE_HEAP ? !binder->heaps : !binder->has_tables;
    bool is_block = binder->uav_storage_buffers && vsir_resource_is_uav(resource);

    /* A texel buffer of 32-bit words cannot take 64-bit atomics, so who chooses the binding chooses the type too. */
    if (vsir_resource_is_raw(resource))
        is_block |= binder->raw_storage_buffers || ((resource->flags & VSIR_RESOURCE_ATOMIC64) && is_chosen_here);
    else
        is_block &= resource->kind == VSIR_RESOURCE_TYPED_BUFFER && resource->data_type < VSIR_DATA_UINT64;
    return is_block ? VSIR_DESCRIPTOR_STORAGE_BUFFER : layout_natural_descriptor(resource);
}

static enum vsir_descriptor choose_counter_descriptor(const struct binder *binder)
{
    if (binder->target->is_opengl)
        return VSIR_DESCRIPTOR_ATOMIC_COUNTER;
    if (binder->raw_storage_buffers || binder->uav_storage_buffers)
        return VSIR_DESCRIPTOR_STORAGE_BUFFER;
    return VSIR_DESCRIPTOR_STORAGE_TEXEL_BUFFER;
}

static struct binding place(const struct binder *binder, const struct vkd3d_shader_descriptor_binding *given,
        uint32_t first_register, const struct vkd3d_shader_descriptor_offset *offset)
{
    const uint32_t static_offset = offset ? offset->static_offset : 0;
    const uint32_t pushed = offset ? offset->dynamic_offset_index : NO_DYNAMIC_OFFSET;
    struct binding binding = {
            .set = given->set, .binding = given->binding, .index_offset = static_offset - first_register};

    if (pushed != NO_DYNAMIC_OFFSET)
    {
        if (pushed >= binder->offsets->descriptor_table_count)
            fail_argument(binder->program->context, TARGET_ERROR_BAD_BINDING,
                    "Dynamic offset %" PRIu32 " is beyond the descriptor table count.", pushed);
        binding.block = binder->table_offsets;
        binding.word = pushed;
    }
    if (binding.block || given->count > INT32_MAX || static_offset > INT32_MAX)
        binding.length = VSIR_UNBOUNDED;
    else if (given->count > 1 || static_offset)
        binding.length = given->count + static_offset;
    /* The caller's array may be longer than it says, or end in a variable count. */
    if (binding.length && binder->has_tables && target_allows(binder->target, TARGET_DESCRIPTOR_INDEXING))
        binding.length = VSIR_UNBOUNDED;
    return binding;
}

static struct binding place_by_default(
        const struct binder *binder, const struct vsir_resource *resource, uint32_t after)
{
    const struct vkd3d_shader_descriptor_binding given = {0, binder->next_default + after, resource->count};

    return place(binder, &given, resource->first_register, NULL);
}

static struct binding place_in_heap(const struct binder *binder, enum vkd3d_shader_ext_heap heap)
{
    static const char *const names[VKD3D_SHADER_EXT_HEAP_COUNT] = {"sampler", "sampled image", "storage image",
            "uniform texel buffer", "storage texel buffer", "uniform buffer", "storage buffer",
            "acceleration structure", "UAV counter"};

    if (!binder->heaps)
        return (struct binding){.set = DEFAULT_HEAP_SET, .binding = heap, .length = VSIR_UNBOUNDED};
    for (unsigned int i = 0; i < binder->heaps->binding_count; ++i)
    {
        const struct vkd3d_shader_ext_heap_binding *entry = &binder->heaps->bindings[i];

        if (entry->heap == heap)
            return (struct binding){.set = entry->set, .binding = entry->binding, .length = VSIR_UNBOUNDED};
    }
    fail_invalid(
            binder->program->context, TARGET_ERROR_NO_BINDING, "No binding is given for the %s heap.", names[heap]);
}

static _Noreturn void fail_unbound(const struct binder *binder, const struct vsir_resource *resource, const char *what)
{
    const char letter = vsir_register_letter(resource);

    fail_invalid(binder->program->context, TARGET_ERROR_NO_BINDING,
            "No binding visible to the %s stage is given for %s%c%" PRIu32 " in space %" PRIu32 " (%s, %" PRId32
            " registers).",
            vsir_stage_name(binder->program->stage), what, letter, resource->first_register, resource->space,
            vsir_resource_kind_name(resource->kind), (int32_t)resource->count);
}

static struct binding place_resource(
        const struct binder *binder, const struct vsir_resource *resource, enum vsir_descriptor descriptor)
{
    const struct vkd3d_shader_descriptor_offset *offsets = binder->offsets ? binder->offsets->binding_offsets : NULL;
    const struct vkd3d_shader_resource_binding *entry;

    _Static_assert(VSIR_DESCRIPTOR_ACCELERATION_STRUCTURE - VSIR_DESCRIPTOR_SAMPLER
                    == VKD3D_SHADER_EXT_HEAP_ACCELERATION_STRUCTURE,
            "the heaps are in the order of the descriptors");
    if (resource->flags & VSIR_RESOURCE_HEAP)
        return place_in_heap(binder, (enum vkd3d_shader_ext_heap)(descriptor - VSIR_DESCRIPTOR_SAMPLER));
    if (!binder->has_tables)
        return place_by_default(binder, resource, 0);
    if (!(entry = find_resource_entry(&binder->tables, resource)))
        fail_unbound(binder, resource, "");
    return place(binder, &entry->binding, entry->register_index,
            offsets ? &offsets[entry - binder->tables.info->bindings] : NULL);
}

static struct binding place_counter(const struct binder *binder, const struct vsir_resource *uav)
{
    const struct vkd3d_shader_descriptor_offset *offsets =
            binder->offsets ? binder->offsets->uav_counter_offsets : NULL;
    const struct vkd3d_shader_uav_counter_binding *entry;
    struct binding binding;

    if (uav->flags & VSIR_RESOURCE_HEAP)
        return place_in_heap(binder, VKD3D_SHADER_EXT_HEAP_UAV_COUNTER);
    if (!(entry = find_counter_entry(&binder->tables, uav)))
    {
        if (binder->has_tables)
            fail_unbound(binder, uav, "the counter of ");
        return place_by_default(binder, uav, 1);
    }
    if (entry->offset && !binder->target->is_opengl)
        fail_argument(binder->program->context, TARGET_ERROR_BAD_BINDING,
                "The counter of u%" PRIu32 " is bound at offset %u; Vulkan takes only 0.", uav->first_register,
                entry->offset);
    binding = place(binder, &entry->binding, entry->register_index,
            offsets ? &offsets[entry - binder->tables.info->uav_counters] : NULL);
    binding.byte_offset = entry->offset;
    return binding;
}

/* Each is a member of its own, since a stage may see only some of the push constants. */
static uint32_t add_push_constants(const struct binder *binder, uint32_t offset, uint32_t word_count)
{
    const uint64_t end = offset + 4ull * word_count;
    bool fits = offset % 4 == 0 && end <= UINT16_MAX;

    for (uint32_t i = 0; i < binder->layout->bindings.count; ++i)
    {
        const struct binding *other = &binder->layout->bindings.items[i];

        if (other->descriptor == VSIR_DESCRIPTOR_PUSH_CONSTANTS && end > other->byte_offset
                && offset < other->byte_offset + 4 * other->word_count)
            fits = false;
    }
    if (!fits)
        fail_argument(binder->program->context, TARGET_ERROR_BAD_BINDING,
                "The push constants at offset %" PRIu32 " are misaligned, too large, or overlap others.", offset);
    return add_record(binder,
            (struct binding){
                    .descriptor = VSIR_DESCRIPTOR_PUSH_CONSTANTS, .word_count = word_count, .byte_offset = offset});
}

static uint32_t bind_pushed(const struct binder *binder, const struct vkd3d_shader_push_constant_buffer *entry)
{
    struct binding words = {.place = BINDING_WORDS, .word_count = entry->size / 4};

    if (words.word_count)
        words.block = add_push_constants(binder, entry->offset, words.word_count);
    return add_record(binder, words);
}

static uint32_t bind_descriptor(const struct binder *binder, const struct vsir_resource *resource)
{
    const enum vsir_descriptor descriptor = choose_descriptor(binder, resource);
    struct binding binding = {0}, counter;

    if (!layout_needs_only_counter(resource))
        binding = place_resource(binder, resource, descriptor);
    binding.descriptor = descriptor;
    if (resource->flags & VSIR_RESOURCE_COUNTER)
    {
        counter = place_counter(binder, resource);
        counter.descriptor = choose_counter_descriptor(binder);
        binding.counter = add_record(binder, counter);
    }
    return add_record(binder, binding);
}

/* Returns false if the caller pairs no sampler with the image. */
static bool bind_pair(const struct binder *binder, uint32_t image, uint32_t sampler, uint32_t *records)
{
    const struct vsir_resource *resources = binder->program->resources.items;
    const struct vkd3d_shader_combined_resource_sampler *entry = find_combined_entry(
            &binder->tables, &resources[image], sampler == COMBINED_WITH_NONE ? NULL : &resources[sampler]);
    struct binding binding = {.descriptor = choose_descriptor(binder, &resources[image])};
    uint32_t *record;

    if (!entry || binding.descriptor == VSIR_DESCRIPTOR_STORAGE_BUFFER
            || binding.descriptor == VSIR_DESCRIPTOR_ACCELERATION_STRUCTURE)
        return false;
    /* In Vulkan a texel buffer's descriptor never holds a sampler; in OpenGL every texture unit has one. */
    if (binding.descriptor == VSIR_DESCRIPTOR_SAMPLED_IMAGE || binder->target->is_opengl)
        binding.descriptor = VSIR_DESCRIPTOR_COMBINED_IMAGE;
    binding.set = entry->binding.set;
    binding.binding = entry->binding.binding;
    record = &records[entry - binder->tables.info->combined_samplers];
    if (!*record || binder->layout->bindings.items[*record].descriptor != binding.descriptor)
        *record = add_record(binder, binding);
    *VECTOR_PUSH(binder->program->arena, &binder->layout->combined_samplers) =
            (struct combined_sampler){image, sampler, *record};
    return true;
}

static void bind_combined_samplers(struct binder *binder)
{
    const struct vsir_program *program = binder->program;
    uint32_t *records = ARENA_NEW(program->arena, uint32_t, binder->tables.info->combined_sampler_count);
    struct hash_table seen = {0};

    binder->is_alone = ARENA_NEW(program->arena, bool, program->resources.count);
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *access = vsir_get(program, id);
        const vsir_id sampler_handle = vsir_sampler_of(access);
        const uint32_t sampler = sampler_handle ? vsir_get(program, sampler_handle)->literal : COMBINED_WITH_NONE;
        uint32_t image;

        if (vsir_type_of(program, vsir_operand(access, 0)) != VSIR_HANDLE)
            continue;
        image = vsir_get(program, access->operands[0])->literal;
        if ((*hash_table_slot(program->arena, &seen, image, sampler))++ || bind_pair(binder, image, sampler, records))
            continue;
        binder->is_alone[image] = true;
        if (sampler_handle)
            binder->is_alone[sampler] = true;
    }
}

/* A table's resources are entries of the heaps. */
static struct binding from_heap(
        const struct binder *binder, struct binding binding, enum vkd3d_shader_ext_heap heap, enum vsir_descriptor type)
{
    const struct binding array = place_in_heap(binder, heap);

    binding.descriptor = type;
    binding.set = array.set;
    binding.binding = array.binding;
    binding.length = array.length;
    return binding;
}

/* Gives 0 if the resource is not in the local root signature. */
static uint32_t bind_locally(const struct binder *binder, const struct vsir_resource *resource)
{
    const enum vsir_descriptor descriptor = choose_descriptor(binder, resource);
    struct binding binding;

    if (!place_in_shader_record(binder->shader_record, binder->program, resource, &binding))
        return 0;
    if (binding.place != BINDING_DESCRIPTOR)
        return add_record(binder, binding);
    if (resource->flags & VSIR_RESOURCE_COUNTER)
        binding.counter = add_record(binder,
                from_heap(binder, binding, VKD3D_SHADER_EXT_HEAP_UAV_COUNTER, choose_counter_descriptor(binder)));
    return add_record(binder,
            from_heap(binder, binding, (enum vkd3d_shader_ext_heap)(descriptor - VSIR_DESCRIPTOR_SAMPLER), descriptor));
}

static void bind_resource(struct binder *binder, uint32_t index)
{
    struct vsir_resource *resource = &binder->program->resources.items[index];
    const struct vkd3d_shader_push_constant_buffer *pushed = find_push_constant_entry(&binder->tables, resource);
    const bool is_combined_away =
            binder->is_alone && !binder->is_alone[index] && resource->kind != VSIR_RESOURCE_ACCELERATION_STRUCTURE;

    if ((resource->flags & VSIR_RESOURCE_USED) && binder->shader_record)
        resource->record = bind_locally(binder, resource);
    if ((resource->flags & VSIR_RESOURCE_USED) && !is_combined_away && !resource->record)
        resource->record = pushed ? bind_pushed(binder, pushed) : bind_descriptor(binder, resource);
    if (!pushed && !(resource->flags & VSIR_RESOURCE_HEAP))
        binder->next_default += resource->flags & VSIR_RESOURCE_COUNTER ? 2 : 1;
}

void describe_bindings(struct description *d)
{
    static const struct vkd3d_shader_interface_info no_tables = {.type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO};
    const struct vkd3d_shader_interface_info *info =
            find_chained(d->info->next, VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO);
    struct binder binder = {.program = d->program,
            .target = &d->target,
            .layout = &d->layout,
            .tables = {info ? info : &no_tables, d->program->stage},
            .offsets = find_chained(d->info->next, VKD3D_SHADER_STRUCTURE_TYPE_DESCRIPTOR_OFFSET_INFO),
            .heaps = find_chained(d->info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_HEAP_INFO),
            .shader_record = read_shader_record(d->program, &d->layout),
            .uav_storage_buffers = compile_option(d->info, VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV, 0)
                    == VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER,
            .raw_storage_buffers = compile_option(d->info, VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS, 0),
            .has_tables = info && (info->binding_count || info->combined_sampler_count)};

    /* Vulkan's ray tracing requires these. */
    if (binder.shader_record)
        d->target.extensions |= TARGET_BIT(TARGET_BUFFER_ADDRESS) | TARGET_BIT(TARGET_DESCRIPTOR_INDEXING);
    if (binder.has_tables)
        split_ranges(&binder);
    vsir_find_usage(d->program);
    if (info && binder.offsets && binder.offsets->descriptor_table_count)
        binder.table_offsets = add_push_constants(
                &binder, binder.offsets->descriptor_table_offset, binder.offsets->descriptor_table_count);
    if (info && info->combined_sampler_count)
        bind_combined_samplers(&binder);
    for (uint32_t i = 0; i < d->program->resources.count; ++i)
        bind_resource(&binder, i);
}
