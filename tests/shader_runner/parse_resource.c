/* The sections that describe buffers, textures, samplers and scenes. */
#include "shader_runner/parser.h"

#define MAX_EXTENT 16384u
#define MAX_RESOURCE_SIZE ((size_t)1 << 28)

/* The numbers after a kind of size: w, h and d are extents, l layers and s samples. */
static const struct size_kind
{
    const char *name, *numbers;
    enum shape shape;
    VkImageViewType view_type;
} size_kinds[] = {
        {"buffer", "w", SHAPE_BUFFER, 0},
        {"raw_buffer", "w", SHAPE_RAW_BUFFER, 0},
        {"counter_buffer", "w", SHAPE_COUNTER_BUFFER, 0},
        {"1d", "w", SHAPE_IMAGE, VK_IMAGE_VIEW_TYPE_1D},
        {"1darray", "wl", SHAPE_IMAGE, VK_IMAGE_VIEW_TYPE_1D_ARRAY},
        {"2d", "wh", SHAPE_IMAGE, VK_IMAGE_VIEW_TYPE_2D},
        {"2darray", "whl", SHAPE_IMAGE, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
        {"2dms", "swh", SHAPE_IMAGE, VK_IMAGE_VIEW_TYPE_2D},
        {"2dmsarray", "swhl", SHAPE_IMAGE, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
        {"3d", "whd", SHAPE_IMAGE, VK_IMAGE_VIEW_TYPE_3D},
        {"cube", "w", SHAPE_IMAGE, VK_IMAGE_VIEW_TYPE_CUBE},
        {"cubearray", "wl", SHAPE_IMAGE, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY},
};

static void parse_size(struct parser *p, struct resource_desc *resource)
{
    struct keyword names[ARRAY_SIZE(size_kinds) + 1] = {0};
    struct vulkan_image_desc *image = &resource->image;

    for (uint32_t i = 0; i < ARRAY_SIZE(size_kinds); ++i)
        names[i] = (struct keyword){size_kinds[i].name, i};
    expect(p, "(");

    const struct size_kind *kind = &size_kinds[expect_keyword(p, names)];
    for (const char *n = kind->numbers; *n; ++n)
    {
        uint32_t *fields[] = {&image->width, &image->height, &image->depth, &image->layers, &image->samples};
        static const char letters[] = "whdls";

        expect(p, ",");
        *fields[strchr(letters, *n) - letters] = expect_uint(p, 1, kind->shape == SHAPE_IMAGE ? MAX_EXTENT : 1u << 24);
    }
    expect(p, ")");

    if (image->samples & (image->samples - 1))
        parser_fail(p, "The sample count %u is not a power of two.", image->samples);
    resource->shape = kind->shape;
    image->view_type = kind->view_type;
    if (kind->view_type == VK_IMAGE_VIEW_TYPE_CUBE || kind->view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY)
    {
        image->height = image->width;
        image->layers *= 6;
    }
}

static const struct format *named_format(const char *name)
{
    return expect_format(&(struct parser){.cursor = name});
}

static const struct format *implied_format(const struct resource_desc *resource)
{
    if (resource->slot.kind == RESOURCE_DSV)
        return named_format("d32-float");
    if (resource->shape == SHAPE_RAW_BUFFER || resource->shape == SHAPE_COUNTER_BUFFER)
        return named_format("r32-typeless");
    return default_format;
}

/* In a raw or structured buffer that names no type, a number is a float if it has a point. */
static enum value_type next_value_type(const struct parser *p, const struct resource_desc *resource, uint32_t stride)
{
    const struct format *format = resource->format ? resource->format : implied_format(resource);

    if (format == named_format("r32-typeless") || (stride && !resource->format))
        return p->cursor[strcspn(p->cursor, ". \t")] == '.' ? VALUE_F32 : VALUE_U32;
    return format->type;
}

static void finish_image(struct parser *p, struct resource_desc *resource)
{
    struct vulkan_image_desc *image = &resource->image;
    const enum resource_kind kind = resource->slot.kind;
    const bool is_depth = vulkan_format_aspects(resource->format->vulkan) != VK_IMAGE_ASPECT_COLOR_BIT;

    if (kind != RESOURCE_SRV && kind != RESOURCE_UAV && kind != RESOURCE_RTV && kind != RESOURCE_DSV)
        parser_fail(p, "A %s must be a buffer.", resource_kind_names[kind]);
    if (kind != RESOURCE_SRV && is_depth != (kind == RESOURCE_DSV))
        parser_fail(p, "A %s cannot have format %s.", resource_kind_names[kind], resource->format->name);
    if (!((image->width | image->height | image->depth) >> (image->levels - 1)))
        parser_fail(p, "The texture is too small for %u levels.", image->levels);
    if (image->samples > 1 && (resource->data.count || image->levels > 1))
        parser_fail(p, "A multisampled texture cannot have data or levels.");

    image->format = resource->format->vulkan;
    image->texel_size = resource->format->size;
    image->usage = kind == RESOURCE_SRV ? VK_IMAGE_USAGE_SAMPLED_BIT
            : kind == RESOURCE_UAV      ? VK_IMAGE_USAGE_STORAGE_BIT
            : kind == RESOURCE_RTV      ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                        : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    resource->size = vulkan_image_size(image);
}

static void finish_buffer(struct parser *p, struct resource_desc *resource, uint32_t stride)
{
    const enum resource_kind kind = resource->slot.kind;

    if (kind == RESOURCE_RTV || kind == RESOURCE_DSV)
        parser_fail(p, "A %s needs a texture's size, such as \"size (2d, 640, 480)\".", resource_kind_names[kind]);
    if (!resource->image.width && (kind == RESOURCE_SRV || kind == RESOURCE_UAV || !resource->data.count))
        parser_fail(p, "The %s has no size.", resource_kind_names[kind]);

    resource->size = (size_t)resource->image.width * (stride ? stride : resource->format->size);
    if (!resource->image.width)
        resource->size = resource->data.count * sizeof(uint32_t);
    /* Shaders reach a constant buffer by whole registers, and any other by whole words. */
    const size_t unit = kind == RESOURCE_CBV ? 16 : 4;
    resource->size = (resource->size + unit - 1) / unit * unit;
    if (resource->shape == SHAPE_BUFFER && (stride || (kind != RESOURCE_SRV && kind != RESOURCE_UAV)))
        resource->shape = SHAPE_RAW_BUFFER;
}

void parse_resource(struct parser *p, struct resource_desc *resource)
{
    const uint32_t first_line = p->line;
    uint32_t stride = 0;

    resource->image = (struct vulkan_image_desc){.height = 1, .depth = 1, .layers = 1, .levels = 1, .samples = 1};
    while (next_line(p))
    {
        if (take(p, "format"))
            resource->format = expect_format(p);
        else if (take(p, "size"))
            parse_size(p, resource);
        else if (take(p, "stride"))
            stride = expect_uint(p, 1, 2048);
        else if (take(p, "levels"))
            resource->image.levels = expect_uint(p, 1, 15);
        else if (take(p, "counter"))
            resource->counter = expect_uint(p, 0, UINT32_MAX);
        else if (!at_number(p))
            parser_fail_expecting(p, "format, size, stride, levels, counter or data");
        else
        {
            while (!at_end(p))
                expect_value(p, next_value_type(p, resource, stride), &resource->data);
        }
        expect_end(p);
    }

    /* What is wrong now is wrong with the section as a whole. */
    const uint32_t last_line = p->line;
    p->line = first_line;
    if (!resource->format)
        resource->format = implied_format(resource);
    if (resource->shape == SHAPE_IMAGE)
        finish_image(p, resource);
    else
        finish_buffer(p, resource, stride);
    if (resource->size > MAX_RESOURCE_SIZE)
        parser_fail(p, "The resource has %zu bytes; the limit is %zu.", resource->size, MAX_RESOURCE_SIZE);
    p->line = last_line;
}

void parse_sampler(struct parser *p, struct resource_desc *resource)
{
    /* VkSamplerMipmapMode has the same numbers. */
    static const struct keyword filters[] = {{"point", VK_FILTER_NEAREST}, {"linear", VK_FILTER_LINEAR}, {0}};
    static const struct keyword modes[] = {
            {"wrap", VK_SAMPLER_ADDRESS_MODE_REPEAT},
            {"mirror", VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT},
            {"mirror_once", VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE},
            {"clamp", VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE},
            {"border", VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER},
            {0},
    };
    VkSamplerCreateInfo *sampler = &resource->sampler;

    resource->shape = SHAPE_SAMPLER;
    sampler->sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;
    sampler->addressModeU = sampler->addressModeV = sampler->addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    sampler->maxLod = VK_LOD_CLAMP_NONE;
    while (next_line(p))
    {
        if (take(p, "filter"))
        {
            sampler->minFilter = (VkFilter)expect_keyword(p, filters);
            sampler->magFilter = (VkFilter)expect_keyword(p, filters);
            sampler->mipmapMode = (VkSamplerMipmapMode)expect_keyword(p, filters);
        }
        else if (take(p, "address"))
        {
            sampler->addressModeU = (VkSamplerAddressMode)expect_keyword(p, modes);
            sampler->addressModeV = (VkSamplerAddressMode)expect_keyword(p, modes);
            sampler->addressModeW = (VkSamplerAddressMode)expect_keyword(p, modes);
        }
        else if (take(p, "comparison"))
        {
            sampler->compareEnable = VK_TRUE;
            sampler->compareOp = expect_comparison(p);
        }
        else
        {
            parser_fail_expecting(p, "filter, address or comparison");
        }
        expect_end(p);
    }
}

static struct vulkan_geometry parse_geometry(struct parser *p, bool boxes)
{
    struct vulkan_geometry geometry = {.boxes = boxes, .opaque = take(p, "opaque")};
    const uint32_t floats_each = boxes ? 6 : 9;
    VECTOR(float) values = {0};

    while (!at_end(p))
        *VECTOR_PUSH(p->arena, &values) = expect_float(p);
    if (!values.count || values.count % floats_each)
        parser_fail(p, "Expected a multiple of %u numbers, but found %u.", floats_each, values.count);
    geometry.values = values.items;
    geometry.primitive_count = values.count / floats_each;
    return geometry;
}

static struct vulkan_instance parse_instance(struct parser *p)
{
    struct vulkan_instance instance = {.mask = 0xff, .transform.matrix = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    static const struct keyword fields[] = {{"id", 'i'}, {"mask", 'm'}, {"hit", 'h'}, {"transform", 't'}, {0}};

    while (!at_end(p))
    {
        switch (expect_keyword(p, fields))
        {
            case 'i':
                instance.id = expect_uint(p, 0, 0xffffff);
                break;
            case 'm':
                instance.mask = expect_uint(p, 0, 0xff);
                break;
            case 'h':
                instance.hit_group = expect_uint(p, 0, VULKAN_MAX_SHADERS - 1);
                break;
            default:
                for (uint32_t i = 0; i < 12; ++i)
                    instance.transform.matrix[i / 4][i % 4] = expect_float(p);
                break;
        }
    }
    return instance;
}

void parse_scene(struct parser *p, struct resource_desc *resource)
{
    static const struct keyword kinds[] = {{"triangles", 't'}, {"boxes", 'b'}, {"instance", 'i'}, {0}};
    VECTOR(struct vulkan_geometry) geometries = {0};
    bool instanced = false;

    resource->shape = SHAPE_SCENE;
    while (next_line(p))
    {
        const uint32_t kind = expect_keyword(p, kinds);

        if (kind != 'i')
        {
            if (instanced)
                memset(&geometries, 0, sizeof(geometries));
            instanced = false;
            if (geometries.count && geometries.items[0].boxes != (kind == 'b'))
                parser_fail(p, "An instance cannot have both triangles and boxes.");
            *VECTOR_PUSH(p->arena, &geometries) = parse_geometry(p, kind == 'b');
            continue;
        }
        if (!geometries.count)
            parser_fail(p, "An instance needs triangles or boxes before it.");

        struct vulkan_instance instance = parse_instance(p);
        instance.geometries = geometries.items;
        instance.geometry_count = geometries.count;
        *VECTOR_PUSH(p->arena, &resource->instances) = instance;
        instanced = true;
    }
    if (!instanced)
        parser_fail(p, "A scene must end with an instance.");
}
