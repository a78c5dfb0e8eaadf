/* Turns the local root signature and the remappers' answers into the layout's records. */
#include "api/dxil-spirv/remap.h"

#define ADDRESS_WORDS 2
#define HIGHEST_SAMPLER 2047
#define NO_WORD UINT32_MAX

struct binder
{
    struct description *d;
    const struct binding_model *model;
    struct vsir_resource *resource;
    /* The local root signature's range that has the resource, or NULL. */
    const struct local_parameter *range;
    /* Records, or 0 until one is needed. */
    uint32_t root, shader_record, offset_buffer;
    bool lacks_heap_size;
};

static uint32_t add(const struct binder *b, struct binding binding)
{
    return layout_add(&b->d->layout, b->d->program->arena, binding);
}

static _Noreturn void fail(const struct binder *b, const char *fault)
{
    fail_resource(b->d, b->resource, fault);
}

static uint32_t root_block(struct binder *b)
{
    const struct binding_model *model = b->model;
    const uint64_t words = (uint64_t)model->root_addresses * ADDRESS_WORDS + model->root_words;

    if (words > MAX_BLOCK_WORDS)
        fail(b, "is in a root block that is too large");
    if (!b->root)
        b->root = add(b,
                (struct binding){.descriptor = model->root_is_uniform_buffer ? VSIR_DESCRIPTOR_UNIFORM_BUFFER
                                                                             : VSIR_DESCRIPTOR_PUSH_CONSTANTS,
                        .set = model->root_set,
                        .binding = model->root_binding,
                        .word_count = (uint32_t)words});
    return b->root;
}

static uint32_t root_word(const struct binder *b, uint32_t number)
{
    if (number >= b->model->root_words)
        fail(b, "is given a word beyond the root block");
    return b->model->root_addresses * ADDRESS_WORDS + number;
}

static uint32_t shader_record(struct binder *b)
{
    if (!vsir_stage_is(b->d->program, RAY_STAGES))
        fail(b, "is in a local root signature, which only ray tracing stages have");
    if (!b->shader_record)
        b->shader_record = add(b,
                (struct binding){
                        .descriptor = VSIR_DESCRIPTOR_SHADER_RECORD, .word_count = b->d->converter->local.word_count});
    return b->shader_record;
}

/* The caller has one offset buffer and one address table, although each answer names them. */
static uint32_t storage_buffer(const struct binder *b, uint32_t *record, uint32_t set, uint32_t binding)
{
    const struct binding *records = b->d->layout.bindings.items;

    if (!*record)
        *record =
                add(b, (struct binding){.descriptor = VSIR_DESCRIPTOR_STORAGE_BUFFER, .set = set, .binding = binding});
    else if (records[*record].set != set || records[*record].binding != binding)
        fail(b, "is given a second offset buffer or address table");
    return *record;
}

static uint32_t meta_block(const struct binder *b, const struct meta_descriptor *meta, uint32_t words)
{
    return add(b,
            (struct binding){.descriptor = VSIR_DESCRIPTOR_UNIFORM_BUFFER,
                    .set = meta->set,
                    .binding = meta->binding,
                    .word_count = words});
}

static void add_meta_descriptors(const struct binder *b)
{
    const struct meta_descriptor *table = &b->model->address_table;
    struct layout *layout = &b->d->layout;

    if (b->model->heap_size.kind)
        layout->heap_size = meta_block(b, &b->model->heap_size, 1);
    if (table->kind == DXIL_SPV_META_DESCRIPTOR_KIND_READONLY_SSBO)
        storage_buffer(b, &layout->address_table, table->set, table->binding);
    else if (table->kind)
        layout->address_table =
                add(b, (struct binding){.place = BINDING_ADDRESS, .block = meta_block(b, table, ADDRESS_WORDS)});
}

static struct binding as_words(const struct binder *b, uint32_t block, uint32_t word, uint32_t available)
{
    const uint32_t declared = (b->resource->size + 15) / 16 * 4;

    return (struct binding){.place = BINDING_WORDS,
            .block = block,
            .word = word,
            .word_count = declared ? min_u32(declared, available) : available};
}

static struct binding as_address(const struct binder *b, uint32_t block, uint32_t word)
{
    const enum vsir_resource_kind kind = b->resource->kind;

    if (!vsir_resource_is_raw(b->resource) && kind != VSIR_RESOURCE_CONSTANT_BUFFER
            && kind != VSIR_RESOURCE_ACCELERATION_STRUCTURE)
        fail(b, "cannot be a root descriptor");
    if (b->resource->flags & VSIR_RESOURCE_COUNTER)
        fail(b, "has a counter, which a root descriptor cannot have");
    return (struct binding){.place = BINDING_ADDRESS, .block = block, .word = word};
}

static struct binding as_root_address(struct binder *b, uint32_t number)
{
    if (number >= b->model->root_addresses)
        fail(b, "is given an address beyond the root block");
    return as_address(b, root_block(b), number * ADDRESS_WORDS);
}

static void index_from_record(struct binder *b, struct binding *binding)
{
    const bool is_sampler = b->resource->kind == VSIR_RESOURCE_SAMPLER;

    binding->block = shader_record(b);
    binding->word = b->range->word;
    binding->shift = (uint8_t)(is_sampler ? b->model->sampler_size_log2 : b->model->view_size_log2);
    binding->index_offset = b->range->heap_offset - b->range->first_register;
    binding->is_non_uniform = true;
}

/* Without a meta descriptor, the heap's size is the length of the table that has its acceleration structures. */
static bool find_heap_size(const struct binder *b)
{
    struct layout *layout = &b->d->layout;
    dxil_spv_vulkan_binding table;

    if (!layout->heap_size && !layout->address_table && ask_for_address_table(b->d, &table))
        storage_buffer(b, &layout->address_table, table.set, table.binding);
    return layout->heap_size
            || (layout->address_table && layout->bindings.items[layout->address_table].place == BINDING_DESCRIPTOR);
}

static void clamp_index(struct binder *b, struct binding *binding)
{
    if (b->resource->kind == VSIR_RESOURCE_SAMPLER)
        binding->highest_index = HIGHEST_SAMPLER;
    else if (!b->lacks_heap_size && !find_heap_size(b))
    {
        b->lacks_heap_size = true;
        context_warn(b->d->program->context, DXIL_SPIRV_WARNING_DECLINED,
                "Indices are not clamped to the heap, since neither its size nor an address table is given.");
    }
    binding->is_clamped = binding->highest_index || !b->lacks_heap_size;
}

static struct binding as_descriptor(struct binder *b, const dxil_spv_vulkan_binding *given, enum vsir_descriptor type)
{
    const struct vsir_resource *resource = b->resource;
    struct binding binding = {.descriptor = (uint8_t)type, .set = given->set, .binding = given->binding};

    if (!given->bindless.use_heap)
    {
        if (b->range)
            fail(b, "is in a local root table, but is not given a heap");
        binding.length = resource->count == 1 ? 0 : resource->count;
        binding.index_offset = -resource->first_register;
        return binding;
    }
    binding.length = VSIR_UNBOUNDED;
    binding.index_offset = given->bindless.heap_root_offset - resource->first_register;
    if (b->range)
    {
        index_from_record(b, &binding);
    }
    else if (given->root_constant_index != NO_WORD)
    {
        binding.block = root_block(b);
        binding.word = root_word(b, given->root_constant_index);
    }
    if (b->model->clamps_heap_indices)
        clamp_index(b, &binding);
    return binding;
}

static struct binding as_table_entry(struct binder *b, const dxil_spv_vulkan_binding *given)
{
    struct binding binding;

    if (!b->model->address_table.kind)
        storage_buffer(b, &b->d->layout.address_table, given->set, given->binding);
    binding = as_descriptor(b, given, VSIR_DESCRIPTOR_NONE);
    binding.place = BINDING_ADDRESS_TABLE;
    return binding;
}

static enum vsir_descriptor descriptor_of(const struct binder *b, const dxil_spv_vulkan_binding *given)
{
    const bool asks_for_storage = given->descriptor_type == DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
    const bool is_constant = b->resource->kind == VSIR_RESOURCE_CONSTANT_BUFFER;

    if (given->descriptor_type > DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_UBO)
        fail(b, "is given a descriptor type that is not supported");
    if (asks_for_storage && (is_constant || vsir_resource_is_raw(b->resource)))
        return VSIR_DESCRIPTOR_STORAGE_BUFFER;
    if (is_constant && given->bindless.use_heap && b->model->heap_cbvs_are_storage)
        return VSIR_DESCRIPTOR_STORAGE_BUFFER;
    return layout_natural_descriptor(b->resource);
}

/* Vulkan cannot start a view just anywhere, so the caller binds more and says where the view is. */
static void add_offsets(struct binder *b, const dxil_spv_vulkan_binding *given, struct binding *binding)
{
    const struct binding_model *model = b->model;
    const bool is_texels = binding->descriptor == VSIR_DESCRIPTOR_UNIFORM_TEXEL_BUFFER
            || binding->descriptor == VSIR_DESCRIPTOR_STORAGE_TEXEL_BUFFER;
    const bool is_misaligned =
            vsir_resource_is_raw(b->resource) && view_alignment(b->resource) % model->storage_alignment;

    if (is_texels ? !model->has_typed_offsets : !is_misaligned)
        return;
    binding->offset_buffer = storage_buffer(b, &b->offset_buffer, given->set, given->binding);
    binding->offset_stride = model->offset_stride;
    binding->offset_first = is_texels ? model->typed_offset : model->untyped_offset;
}

static struct binding as_counter(struct binder *b, const dxil_spv_vulkan_binding *given)
{
    if (given->descriptor_type == DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO)
        return as_descriptor(b, given, VSIR_DESCRIPTOR_STORAGE_BUFFER);
    if (given->descriptor_type == DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_IDENTITY && given->bindless.use_heap
            && target_allows(&b->d->converter->target, TARGET_BUFFER_ADDRESS))
        return as_table_entry(b, given);
    return as_descriptor(b, given, VSIR_DESCRIPTOR_STORAGE_TEXEL_BUFFER);
}

static struct binding as_answered(struct binder *b, const struct answer *answer)
{
    const dxil_spv_vulkan_binding *view = &answer->view;
    struct binding binding;

    if (answer->is_root_words)
        return as_words(b, root_block(b), root_word(b, answer->word), b->model->root_words - answer->word);
    if (view->descriptor_type == DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_BUFFER_DEVICE_ADDRESS)
        return as_root_address(b, view->root_constant_index);
    if (b->resource->kind == VSIR_RESOURCE_ACCELERATION_STRUCTURE && view->bindless.use_heap
            && view->descriptor_type == DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO)
        return as_table_entry(b, view);

    binding = as_descriptor(b, view, descriptor_of(b, view));
    if (view->bindless.use_heap)
        add_offsets(b, &answer->offsets, &binding);
    if (b->resource->flags & VSIR_RESOURCE_COUNTER)
        binding.counter = add(b, as_counter(b, &answer->counter));
    return binding;
}

static struct binding resolve(struct binder *b, uint32_t number)
{
    const struct local_parameter *local = find_local_parameter(&b->d->converter->local, b->resource);
    struct answer answer;

    if (local && local->kind == LOCAL_CONSTANTS)
        return as_words(b, shader_record(b), local->word, local->count);
    if (local && local->kind == LOCAL_ADDRESS)
        return as_address(b, shader_record(b), local->word);
    b->range = local;
    answer = ask_remapper(b->d, b->resource, number);
    return as_answered(b, &answer);
}

void remap_resources(struct description *d)
{
    struct binder b = {.d = d, .model = &d->converter->model};
    uint32_t numbers[DXIL_SPV_RESOURCE_CLASS_SAMPLER + 1] = {0};

    d->layout.address_stride = b.model->address_stride;
    d->layout.address_first = b.model->address_first;
    add_meta_descriptors(&b);
    for (uint32_t i = 0; i < d->program->resources.count; ++i)
    {
        const uint32_t number = numbers[d->program->resources.items[i].descriptor_type]++;

        b.resource = &d->program->resources.items[i];
        if (b.resource->flags & VSIR_RESOURCE_USED)
            b.resource->record = add(&b, resolve(&b, number));
    }
}
