/* The lines of a [test] section. */
#include "shader_runner/parser.h"

static void parse_uniform(struct parser *p, struct command *command)
{
#define TYPE(name, type) \
    {name, (type) << 4 | 1}, {name "2", (type) << 4 | 2}, {name "3", (type) << 4 | 3}, \
    { \
        name "4", (type) << 4 | 4 \
    }
    static const struct keyword types[] = {TYPE("float", VALUE_F32), TYPE("uint", VALUE_U32), TYPE("int", VALUE_I32),
            TYPE("double", VALUE_F64), TYPE("uint64_t", VALUE_U64), TYPE("int64_t", VALUE_I64), {0}};
#undef TYPE

    command->integers[0] = expect_uint(p, 0, MAX_UNIFORM_WORDS - 8);

    const uint32_t type_and_count = expect_keyword(p, types);
    const enum value_type type = (enum value_type)(type_and_count >> 4);

    /* Some of vkd3d's files give fewer values than the type has, and some give more. */
    do
        expect_value(p, type, &command->words);
    while (at_number(p));
    command->words.count = min_u32(command->words.count, (type_and_count & 0xf) * value_words(type));
}

static void parse_draw(struct parser *p, struct command *command)
{
    static const struct keyword topologies[] = {
            {"point list", VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
            {"line list adjacency", VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY},
            {"line list", VK_PRIMITIVE_TOPOLOGY_LINE_LIST},
            {"line strip", VK_PRIMITIVE_TOPOLOGY_LINE_STRIP},
            {"triangle list adjacency", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY},
            {"triangle list", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
            {"triangle strip", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
            {0},
    };

    if (at_number(p))
    {
        command->topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
        command->patch_size = expect_uint(p, 1, 32);
        expect(p, "control point patch list");
    }
    else
    {
        command->topology = (VkPrimitiveTopology)expect_keyword(p, topologies);
    }
    command->integers[1] = 1;
    for (uint32_t i = 0; i < 4 && (!i || !at_end(p)); ++i)
        command->integers[i] = expect_uint(p, 0, UINT32_MAX);
}

static struct slot expect_slot(struct parser *p)
{
    struct slot slot;

    if (!take_slot(p, &slot))
        parser_fail_expecting(p, "a resource, such as \"rtv 0\"");
    return slot;
}

static void parse_probe_place(struct parser *p, struct probe *probe)
{
    uint32_t numbers[4] = {0}, count = 0;

    probe->slot = (struct slot){RESOURCE_RTV, 0};
    if ((probe->stencil = take(p, "stencil")))
        probe->slot.kind = RESOURCE_DSV;
    else
        take_slot(p, &probe->slot);

    expect(p, "(");
    do
        numbers[count++] = expect_uint(p, 0, INT32_MAX);
    while (count < 4 && take(p, ","));
    expect(p, ")");

    probe->x = numbers[0];
    probe->y = numbers[1];
    probe->z = count == 3 ? numbers[2] : 0;
    probe->width = probe->height = 1;
    if (count < 4)
        return;
    if (numbers[2] <= probe->x || numbers[3] <= probe->y)
        parser_fail(p, "The rectangle (left, top, right, bottom) is empty.");
    probe->width = numbers[2] - probe->x;
    probe->height = numbers[3] - probe->y;
}

static void parse_probe(struct parser *p, struct probe *probe)
{
    static const struct keyword types[] = {{"rgba", VALUE_F32}, {"f32", VALUE_F32}, {"u32", VALUE_U32},
            {"i32", VALUE_I32}, {"f64", VALUE_F64}, {"u64", VALUE_U64}, {"i64", VALUE_I64}, {0}};

    parse_probe_place(p, probe);
    probe->type = (enum value_type)expect_keyword(p, types);
    if (!(probe->list = take(p, "[")))
        expect(p, "(");
    if (probe->list && (probe->width > 1 || probe->height > 1))
        parser_fail(p, "A list of values starts at a point, not a rectangle.");
    do
        expect_value(p, probe->type, &probe->values);
    while (take(p, ","));
    expect(p, probe->list ? "]" : ")");
    if (at_number(p))
        probe->ulps = expect_uint(p, 0, UINT32_MAX);
}

static void parse_floats(struct parser *p, struct command *command, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i)
        command->floats[i] = expect_float(p);
}

static void parse_clear(struct parser *p, struct command *command)
{
    command->slots[0] = expect_slot(p);
    parse_floats(p, command, command->slots[0].kind == RESOURCE_DSV ? 1 : 4);
}

static void parse_viewport(struct parser *p, struct command *command)
{
    command->integers[0] = expect_uint(p, 0, VULKAN_MAX_VIEWPORTS - 1);
    for (uint32_t i = 0; i < 4; ++i)
    {
        expect(p, i ? "," : "(");
        command->floats[i] = expect_float(p);
    }
    expect(p, ")");
}

static void parse_fog(struct parser *p, struct command *command)
{
    static const struct keyword modes[] = {
            {"disable", VKD3D_SHADER_FOG_FRAGMENT_NONE},
            {"none", FOG_FROM_VERTEX},
            {"linear", VKD3D_SHADER_FOG_FRAGMENT_LINEAR},
            {"exp", VKD3D_SHADER_FOG_FRAGMENT_EXP},
            {"exp2", VKD3D_SHADER_FOG_FRAGMENT_EXP2},
            {0},
    };
    static const struct keyword sources[] = {
            {"ortho", VKD3D_SHADER_FOG_SOURCE_Z}, {"non-ortho", VKD3D_SHADER_FOG_SOURCE_W}, {0}};
    const uint32_t mode = command->integers[0] = expect_keyword(p, modes);

    if (mode == VKD3D_SHADER_FOG_FRAGMENT_NONE || mode == FOG_FROM_VERTEX)
        return;
    command->integers[1] = expect_keyword(p, sources);
    parse_floats(p, command, mode == VKD3D_SHADER_FOG_FRAGMENT_LINEAR ? 2 : 1);
}

static void parse_arguments(struct parser *p, struct command *command)
{
    static const struct keyword switches[] = {{"off", 0}, {"on", 1}, {0}};
    static const struct keyword shade_modes[] = {{"linear", 0}, {"flat", 1}, {0}};

    switch (command->kind)
    {
        case COMMAND_UNIFORM:
            parse_uniform(p, command);
            break;
        case COMMAND_DRAW_QUAD:
            break;
        case COMMAND_DRAW:
            parse_draw(p, command);
            break;
        case COMMAND_DISPATCH:
        case COMMAND_DISPATCH_MESH:
        case COMMAND_DISPATCH_RAYS:
            for (uint32_t i = 0; i < 3; ++i)
                command->integers[i] = expect_uint(p, 1, 65535);
            break;
        case COMMAND_PROBE:
            parse_probe(p, &command->probe);
            break;
        case COMMAND_CLEAR:
            parse_clear(p, command);
            break;
        case COMMAND_COPY:
            command->slots[0] = expect_slot(p);
            command->slots[1] = expect_slot(p);
            break;
        case COMMAND_DEPTH:
        case COMMAND_ALPHA_TEST:
            command->integers[0] = expect_comparison(p);
            parse_floats(p, command, command->kind == COMMAND_ALPHA_TEST && !at_end(p));
            break;
        case COMMAND_DEPTH_BOUNDS:
            parse_floats(p, command, 2);
            break;
        case COMMAND_VIEW_MAP:
            command->integers[0] = expect_uint(p, 0, UINT8_MAX);
            command->integers[1] = expect_uint(p, 0, UINT32_MAX);
            break;
        case COMMAND_SWIZZLE:
            command->integers[0] = expect_uint(p, 0, VULKAN_MAX_TARGETS - 1);
            for (uint32_t channel = 0; channel < 4; ++channel)
                command->integers[1] |= expect_uint(p, 0, 3) << channel * 2;
            break;
        case COMMAND_BLEND:
            command->integers[0] = expect_keyword(p, (const struct keyword[]){{"off", 0}, {"dual-source", 1}, {0}});
            break;
        case COMMAND_SAMPLE_MASK:
        case COMMAND_VIEW_MASK:
            command->integers[0] = expect_uint(p, 0, UINT32_MAX);
            break;
        case COMMAND_VIEWPORT:
            parse_viewport(p, command);
            break;
        case COMMAND_CLIP_PLANE:
            command->integers[0] = expect_uint(p, 0, MAX_CLIP_PLANES - 1);
            if ((command->integers[1] = !take(p, "disable")))
                parse_floats(p, command, 4);
            break;
        case COMMAND_BUMP_MATRIX:
        case COMMAND_BUMP_LUMINANCE:
            command->integers[0] = expect_uint(p, 0, MAX_TEXTURE_STAGES - 1);
            parse_floats(p, command, command->kind == COMMAND_BUMP_MATRIX ? 4 : 2);
            break;
        case COMMAND_PROJECTED_TEXTURES:
            command->integers[0] = expect_uint(p, 0, (1u << MAX_TEXTURE_STAGES) - 1);
            break;
        case COMMAND_POINT_SIZE:
            parse_floats(p, command, 3);
            break;
        case COMMAND_POINT_SPRITE:
            command->integers[0] = expect_keyword(p, switches);
            break;
        case COMMAND_SHADE_MODE:
            command->integers[0] = expect_keyword(p, shade_modes);
            break;
        case COMMAND_FOG_COLOUR:
            parse_floats(p, command, 4);
            break;
        case COMMAND_FOG:
            parse_fog(p, command);
            break;
    }
}

void parse_command(struct parser *p, struct command *command)
{
    static const struct keyword commands[] = {
            {"uniform", COMMAND_UNIFORM},
            {"draw quad", COMMAND_DRAW_QUAD},
            {"draw", COMMAND_DRAW},
            {"dispatch mesh", COMMAND_DISPATCH_MESH},
            {"dispatch rays", COMMAND_DISPATCH_RAYS},
            {"dispatch", COMMAND_DISPATCH},
            {"probe", COMMAND_PROBE},
            {"clear", COMMAND_CLEAR},
            {"copy", COMMAND_COPY},
            {"depth", COMMAND_DEPTH},
            {"depth-bounds", COMMAND_DEPTH_BOUNDS},
            {"sample mask", COMMAND_SAMPLE_MASK},
            {"view mask", COMMAND_VIEW_MASK},
            {"view map", COMMAND_VIEW_MAP},
            {"swizzle", COMMAND_SWIZZLE},
            {"blend", COMMAND_BLEND},
            {"viewport", COMMAND_VIEWPORT},
            {"alpha test", COMMAND_ALPHA_TEST},
            {"clip-plane", COMMAND_CLIP_PLANE},
            {"point-size", COMMAND_POINT_SIZE},
            {"point-sprite", COMMAND_POINT_SPRITE},
            {"shade mode", COMMAND_SHADE_MODE},
            {"fog", COMMAND_FOG},
            {"fog-colour", COMMAND_FOG_COLOUR},
            {"bump-matrix", COMMAND_BUMP_MATRIX},
            {"bump-luminance", COMMAND_BUMP_LUMINANCE},
            {"projected-textures", COMMAND_PROJECTED_TEXTURES},
            {0},
    };
    struct marks *marks = &command->marks;

    *command = (struct command){.line = p->line};
    while (take_mark(p, "if", &marks->only_if) || take_mark(p, "todo", &marks->todo)
            || take_mark(p, "bug", &marks->bug))
        ;
    command->kind = (enum command_kind)expect_keyword(p, commands);
    parse_arguments(p, command);
}
