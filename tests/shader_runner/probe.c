/* Compares what a resource holds with what the file expects. */
#include "shader_runner/runner.h"
#include "vkd3d-common/string_buffer.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

struct texels
{
    const uint8_t *data;
    size_t texel_size, width, height, depth;
};

static uint64_t read_value(enum value_type type, const void *data, size_t index)
{
    const size_t size = value_words(type) * sizeof(uint32_t);
    uint64_t bits = 0;

    memcpy(&bits, (const uint8_t *)data + index * size, size);
    return bits;
}

static double as_real(enum value_type type, uint64_t bits)
{
    const uint32_t word = (uint32_t)bits;
    double wide;
    float narrow;

    memcpy(&wide, &bits, sizeof(wide));
    memcpy(&narrow, &word, sizeof(narrow));
    return type == VALUE_F32 ? narrow : wide;
}

/* Numbers values in order, so that neighbours differ by one and the two zeroes coincide. */
static uint64_t rank(enum value_type type, uint64_t bits)
{
    const uint64_t sign = UINT64_C(1) << (value_words(type) * 32 - 1);

    if (type == VALUE_F32 || type == VALUE_F64)
        return bits & sign ? sign - (bits ^ sign) : sign + bits;
    return type == VALUE_I32 || type == VALUE_I64 ? bits ^ sign : bits;
}

static bool values_match(const struct probe *probe, const void *actual, size_t count)
{
    const enum value_type type = probe->type;

    for (size_t i = 0; i < count; ++i)
    {
        const uint64_t expected_bits = read_value(type, probe->values.items, i),
                       actual_bits = read_value(type, actual, i);
        const uint64_t a = rank(type, expected_bits), b = rank(type, actual_bits);

        if ((type == VALUE_F32 || type == VALUE_F64) && isnan(as_real(type, expected_bits))
                && isnan(as_real(type, actual_bits)))
            continue;
        if ((a > b ? a - b : b - a) > probe->ulps)
            return false;
    }
    return true;
}

static const char *print_values(struct arena *arena, enum value_type type, const void *data, size_t count)
{
    struct string_buffer text = {.arena = arena};

    for (size_t i = 0; i < count; ++i)
    {
        const uint64_t bits = read_value(type, data, i);

        string_buffer_puts(&text, i ? ", " : "");
        if (type == VALUE_F32 || type == VALUE_F64)
            string_buffer_printf(&text, "%.*g", type == VALUE_F32 ? 9 : 17, as_real(type, bits));
        else if (type == VALUE_I32 || type == VALUE_I64)
            string_buffer_printf(&text, "%" PRId64, type == VALUE_I32 ? (int32_t)bits : (int64_t)bits);
        else
            string_buffer_printf(&text, bits > 0xffff ? "0x%" PRIx64 : "%" PRIu64, bits);
    }
    return text.text;
}

void forget_probed_image(struct runner *r)
{
    vulkan_destroy_resource(r->device, r->probed_texels);
    r->probed_texels = NULL;
    r->probed_image = NULL;
}

static const uint8_t *read_stencil(struct runner *r, const struct vulkan_resource *image, size_t count)
{
    struct vulkan_resource *bytes = vulkan_download_image(r->device, image, VK_IMAGE_ASPECT_STENCIL_BIT);
    uint32_t *words = ARENA_NEW(r->arena, uint32_t, count);

    for (size_t i = 0; i < count; ++i)
        words[i] = ((const uint8_t *)bytes->mapped)[i];
    vulkan_destroy_resource(r->device, bytes);
    return (const uint8_t *)words;
}

static bool read_image(
        struct runner *r, const struct probe *probe, const struct vulkan_resource *image, struct texels *t)
{
    const struct vulkan_image_desc *desc = &image->desc;
    const VkImageAspectFlags aspects = vulkan_format_aspects(desc->format);

    *t = (struct texels){NULL, desc->texel_size, desc->width, desc->height, (size_t)desc->depth * desc->layers};
    if (desc->samples > 1 && aspects != VK_IMAGE_ASPECT_COLOR_BIT)
        return fail(r, "A multisampled depth target cannot be probed.");
    if (probe->stencil)
    {
        if (!(aspects & VK_IMAGE_ASPECT_STENCIL_BIT))
            return fail(r, "The dsv's format has no stencil.");
        t->data = read_stencil(r, image, t->width * t->height * t->depth);
        return true;
    }
    if (r->probed_image != image)
    {
        forget_probed_image(r);
        r->probed_texels = vulkan_download_image(r->device, image, aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT);
        r->probed_image = image;
    }
    t->data = r->probed_texels->mapped;
    return true;
}

static bool read_texels(struct runner *r, const struct probe *probe, struct texels *t)
{
    const struct resource *resource = find_resource(r, probe->slot);

    if (!resource)
        return false;
    if (resource->vulkan->image)
        return read_image(r, probe, resource->vulkan, t);
    if (!resource->vulkan->mapped || resource->vulkan->scene)
        return fail(r, "Only buffers and textures can be probed.");

    /* A buffer without texels is an array of whatever is looked for. */
    size_t size = sizeof(uint32_t) * (probe->list ? value_words(probe->type) : probe->values.count);
    if (resource->desc->shape == SHAPE_BUFFER)
        size = max_u32(resource->desc->format->size, probe->list ? 0 : (uint32_t)size);
    *t = (struct texels){resource->vulkan->mapped, size, resource->vulkan->size / size, 1, 1};
    return true;
}

bool check_probe(struct runner *r, const struct probe *probe)
{
    const size_t size = probe->values.count * sizeof(uint32_t), count = probe->values.count / value_words(probe->type);
    struct texels t = {0};

    if (!read_texels(r, probe, &t))
        return false;

    const size_t start = ((probe->z * t.height + probe->y) * t.width + probe->x) * t.texel_size;
    if (probe->x + probe->width > t.width || probe->y + probe->height > t.height || probe->z >= t.depth
            || start + size > t.width * t.height * t.depth * t.texel_size)
        return fail(r, "The probe reaches outside the resource, which has %zu by %zu by %zu elements of %zu bytes.",
                t.width, t.height, t.depth, t.texel_size);
    if (!probe->list && size > t.texel_size)
        return fail(r, "The probe has %zu bytes of values, but a texel has %zu.", size, t.texel_size);

    for (uint32_t y = 0; y < probe->height; ++y)
    {
        for (uint32_t x = 0; x < probe->width; ++x)
        {
            const uint8_t *actual = t.data + start + (y * t.width + x) * t.texel_size;

            if (!values_match(probe, actual, count))
                return fail(r, "Wrong value in %s %u at (%u, %u, %u).\n    expected (%s)\n    actual   (%s)",
                        resource_kind_names[probe->slot.kind], probe->slot.index, probe->x + x, probe->y + y, probe->z,
                        print_values(r->arena, probe->type, probe->values.items, count),
                        print_values(r->arena, probe->type, actual, count));
        }
    }
    return true;
}

/* Floats are clamped to [0, 1], and integers to [0, 255]. */
static uint8_t channel_byte(const struct vulkan_image_desc *desc, bool is_float, const uint8_t *texel, size_t channel)
{
    if (desc->format == VK_FORMAT_R8G8B8A8_UNORM)
        return texel[channel];
    if (channel * sizeof(uint32_t) >= desc->texel_size)
        return 0;

    const uint64_t bits = read_value(VALUE_U32, texel, channel);
    const double value = is_float ? as_real(VALUE_F32, bits) * 255.0 + 0.5 : (double)bits;
    return value >= 255.0 ? 255 : value > 0.0 ? (uint8_t)value : 0;
}

void save_probed_image(struct runner *r, const struct probe *probe)
{
    const struct resource *resource = &r->resources[probe->slot.kind][probe->slot.index];

    if (!r->settings->image_folder || !r->probed_image || r->probed_image != resource->vulkan)
        return;

    /* Layers are stacked from top to bottom. */
    const struct vulkan_image_desc *desc = &r->probed_image->desc;
    const uint32_t height = desc->height * desc->depth * desc->layers, texel_count = desc->width * height;
    const uint32_t header_size = 54, file_size = header_size + texel_count * 4;
    const uint32_t header[13] = {file_size, 0, header_size, 40, desc->width, -height, 1 | 32 << 16};
    uint8_t *file = ARENA_NEW(r->arena, uint8_t, file_size);

    file[0] = 'B';
    file[1] = 'M';
    memcpy(file + 2, header, sizeof(header));
    for (size_t i = 0; i < texel_count; ++i)
    {
        const uint8_t *texel = (const uint8_t *)r->probed_texels->mapped + i * desc->texel_size;

        for (size_t channel = 0; channel < 3; ++channel)
            file[header_size + i * 4 + 2 - channel] =
                    channel_byte(desc, resource->desc->format->type == VALUE_F32, texel, channel);
    }

    const char *slash = strrchr(r->script->path, '/');
    const char *path = format_text(r->arena, "%s/%s-%u-sm%u.bmp", r->settings->image_folder,
            slash ? slash + 1 : r->script->path, r->line, r->environment.model);
    if (write_file(r->arena, path, file, file_size))
        printf("    saved as %s\n", path);
    else
        printf("    not saved as %s: %s\n", path, strerror(errno));
}
