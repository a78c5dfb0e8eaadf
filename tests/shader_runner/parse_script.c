/* Splits a test file into sections, and parses those that are neither resources nor commands. */
#include "shader_runner/files.h"
#include "shader_runner/parser.h"
#include "vkd3d-common/string_buffer.h"
#include "vkd3d_shader_ext.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

const struct stage_info stage_infos[STAGE_COUNT] = {
#define STAGE(identifier, section, profile, glslang, vulkan) {section, profile, glslang, vulkan},
        STAGES(STAGE)
#undef STAGE
};

static void split_lines(struct parser *p, const char *text, size_t size)
{
    const char *end = text + size;

    if (!strncmp(text, "\xef\xbb\xbf", 3))
        text += 3;
    while (text < end)
    {
        const size_t length = strcspn(text, "\r\n");
        const char *next = text + length + (strncmp(text + length, "\r\n", 2) ? 1 : 2);

        if (!text[length] && text + length < end)
        {
            p->line = p->lines.count + 1;
            parser_fail(p, "The file has a null byte; save it as UTF-8.");
        }
        *VECTOR_PUSH(p->arena, &p->lines) = arena_strndup(p->arena, text, length);
        text = next;
    }
}

static uint32_t expect_model(struct parser *p)
{
    const float model = expect_float(p);

    if (!(model >= 1.0f && model < 7.0f))
        parser_fail(p, "There is no shader model %g.", model);
    return (uint32_t)(model * 10.0f + 0.5f);
}

static void parse_requirement(struct parser *p, struct requirements *r)
{
    static const struct keyword options[] = {
            {"row-major", OPTION_ROW_MAJOR},
            {"column-major", OPTION_COLUMN_MAJOR},
            {"backcompat", OPTION_BACKCOMPAT},
            {"unbounded-descriptor-arrays", OPTION_UNBOUNDED_ARRAYS},
            {"storage-buffers", OPTION_STORAGE_BUFFERS},
            {"no-derivative-groups", OPTION_NO_DERIVATIVE_GROUPS},
            {"proton", OPTION_PROTON},
            {"root-descriptors", OPTION_ROOT_DESCRIPTORS},
            {"root-constants", OPTION_ROOT_CONSTANTS},
            {"storage-cbvs", OPTION_STORAGE_CBVS},
            {0},
    };
    static const struct keyword quirks[] = {
            {"all-non-uniform", VKD3D_SHADER_EXT_QUIRK_ALL_NON_UNIFORM},
            {"all-precise", VKD3D_SHADER_EXT_QUIRK_ALL_PRECISE},
            {"clamp-wave-size", VKD3D_SHADER_EXT_QUIRK_CLAMP_WAVE_SIZE},
            {"drop-shading-rate", VKD3D_SHADER_EXT_QUIRK_DROP_SHADING_RATE},
            {"finite-rsq", VKD3D_SHADER_EXT_QUIRK_FINITE_RSQ},
            {"fuse-precise-mad", VKD3D_SHADER_EXT_QUIRK_FUSE_PRECISE_MAD},
            {"gradients-to-bias", VKD3D_SHADER_EXT_QUIRK_GRADIENTS_TO_BIAS},
            {"guard-mesh-counts", VKD3D_SHADER_EXT_QUIRK_GUARD_MESH_COUNTS},
            {"guard-quads", VKD3D_SHADER_EXT_QUIRK_GUARD_QUADS},
            {"keep-loops", VKD3D_SHADER_EXT_QUIRK_KEEP_LOOPS},
            {"one-lane", VKD3D_SHADER_EXT_QUIRK_ONE_LANE},
            {"skip-small-cube-levels", VKD3D_SHADER_EXT_QUIRK_SKIP_SMALL_CUBE_LEVELS},
            {"uav-barriers-if-fenced", VKD3D_SHADER_EXT_QUIRK_UAV_BARRIERS_IF_FENCED},
            {"uav-barriers", VKD3D_SHADER_EXT_QUIRK_UAV_BARRIERS},
            {"wave-barriers", VKD3D_SHADER_EXT_QUIRK_WAVE_BARRIERS},
            {0},
    };
    static const struct keyword capabilities[] = {
#define CAPABILITY(identifier, name) {name, VULKAN_##identifier},
            VULKAN_CAPABILITIES(CAPABILITY)
#undef CAPABILITY
                    {0},
    };
    const char *condition;

    if (take(p, "shader model"))
    {
        if (take(p, "<"))
        {
            r->max_model = expect_model(p) - 1;
            return;
        }
        expect(p, ">=");
        r->min_model = expect_model(p);
    }
    else if (take(p, "options:"))
    {
        while (!at_end(p))
            r->options |= expect_keyword(p, options);
    }
    else if (take(p, "quirks:"))
    {
        while (!at_end(p))
            r->quirks |= expect_keyword(p, quirks);
    }
    else if (take(p, "max-tess-factor"))
    {
        r->max_tess_factor = expect_uint(p, 1, 64);
    }
    else if (take(p, "nvapi-space"))
    {
        r->nvapi_space = expect_uint(p, 1, UINT16_MAX);
    }
    else if (take(p, "dxc:"))
    {
        while (!at_end(p))
            *VECTOR_PUSH(p->arena, &r->dxc_arguments) = expect_name(p, "an argument");
    }
    else if (take(p, "format"))
    {
        *VECTOR_PUSH(p->arena, &r->uav_load_formats) = expect_format(p);
        expect(p, "uav-load");
    }
    else if (take(p, "wave-lanes"))
    {
        r->wave_lanes = expect_uint(p, 1, 128);
    }
    else if (take_mark(p, "skip", &condition))
    {
        if (at_end(p))
            parser_fail_expecting(p, "the reason for skipping");
        *VECTOR_PUSH(p->arena, &r->skips) = (struct skip_rule){condition, p->cursor};
        p->cursor = "";
    }
    else
    {
        r->capabilities[expect_keyword(p, capabilities)] = true;
    }
}

/* Tells a section's name from an HLSL attribute, which may also start a line with a bracket. */
static bool starts_section(const struct parser *p, const char *line)
{
    static const char *const bare_attributes[] = {"[allow_uav_condition]", "[branch]", "[call]", "[earlydepthstencil]",
            "[fastopt]", "[flatten]", "[forcecase]", "[loop]", "[noinline]", "[unroll]", "[WaveOpsIncludeHelperLanes]"};
    struct parser probe = {.arena = p->arena, .cursor = line};

    if (!take(&probe, "["))
        return false;
    for (enum stage stage = 0; stage < STAGE_COUNT; ++stage)
    {
        if (take(&probe, stage_infos[stage].section))
            return true;
    }
    if (take(&probe, "test") || take(&probe, "require") || take(&probe, "preproc"))
        return true;
    for (size_t i = 0; i < ARRAY_SIZE(bare_attributes); ++i)
    {
        if (!strncmp(line, bare_attributes[i], strlen(bare_attributes[i])))
            return false;
    }
    return *line == '[' && (!strchr(line, '(') || strstr(line, " shader"));
}

/* Comment lines become blank, so that a compiler's line numbers count from the section's name.
 * Trailing blanks would change the key of stored DXIL, so only a test of the preprocessor keeps them. */
static struct vkd3d_shader_code read_text(struct parser *p, bool keep_blanks)
{
    struct string_buffer text = {.arena = p->arena};
    uint32_t length = 0;

    string_buffer_puts(&text, "");
    for (; p->line < p->lines.count && !starts_section(p, p->lines.items[p->line]); ++p->line)
    {
        const char *line = *p->lines.items[p->line] == '%' ? "" : p->lines.items[p->line];
        size_t end = strlen(line);

        while (!keep_blanks && end && isblank((unsigned char)line[end - 1]))
            --end;
        string_buffer_printf(&text, "%.*s\n", (int)end, line);
        if (end)
            length = text.length;
    }
    return (struct vkd3d_shader_code){text.text, length};
}

static struct vkd3d_shader_code read_hex(struct parser *p)
{
    word_vector words = {0};

    while (next_line(p))
    {
        while (!at_end(p))
        {
            const size_t digits = strspn(p->cursor, "0123456789abcdefABCDEF");

            if (!digits || digits > 8)
                parser_fail_expecting(p, "a word in hex");
            *VECTOR_PUSH(p->arena, &words) = (uint32_t)strtoul(p->cursor, NULL, 16);
            p->cursor += digits;
        }
    }
    return (struct vkd3d_shader_code){words.items, words.count * sizeof(uint32_t)};
}

static void finish_name(struct parser *p)
{
    expect(p, "]");
    expect_end(p);
}

static void parse_shader(struct parser *p, struct section *section)
{
    static const struct keyword bytecodes[] = {
            {"d3dbc-hex", VKD3D_SHADER_SOURCE_D3D_BYTECODE},
            {"dxbc-tpf-hex", VKD3D_SHADER_SOURCE_DXBC_TPF},
            {"dxbc-dxil-hex", VKD3D_SHADER_SOURCE_DXBC_DXIL},
            {0},
    };
    struct shader_source *shader = &section->shader;
    uint32_t type = VKD3D_SHADER_SOURCE_HLSL;

    while (take_mark(p, "fail", &shader->marks.fail) || take_mark(p, "todo", &shader->marks.todo)
            || take_mark(p, "notimpl", &shader->marks.not_implemented) || take_keyword(p, bytecodes, &type))
        ;
    finish_name(p);
    shader->type = (enum vkd3d_shader_source_type)type;
    shader->code = type == VKD3D_SHADER_SOURCE_HLSL ? read_text(p, section->kind == SECTION_PREPROC) : read_hex(p);
}

static struct input_element parse_input_element(struct parser *p)
{
    struct input_element element = {.buffer = expect_uint(p, 0, VULKAN_MAX_VERTEX_BUFFERS - 1)};

    element.format = expect_format(p);
    element.semantic = expect_name(p, "a semantic");
    element.semantic_index = at_end(p) ? 0 : expect_uint(p, 0, UINT32_MAX);
    return element;
}

static struct vkd3d_shader_transform_feedback_element parse_stream_element(struct parser *p)
{
    struct vkd3d_shader_transform_feedback_element element = {.stream_index = expect_uint(p, 0, 3)};

    element.output_slot = (uint8_t)expect_uint(p, 0, VULKAN_MAX_STREAM_BUFFERS - 1);
    element.semantic_name = expect_name(p, "a semantic");
    element.semantic_index = expect_uint(p, 0, UINT32_MAX);
    element.component_index = (uint8_t)expect_uint(p, 0, 3);
    element.component_count = (uint8_t)expect_uint(p, 1, 4 - element.component_index);
    return element;
}

static struct ray_group parse_ray_group(struct parser *p)
{
    static const struct keyword kinds[] = {
            {"raygen", VK_SHADER_STAGE_RAYGEN_BIT_KHR},
            {"miss", VK_SHADER_STAGE_MISS_BIT_KHR},
            {"hit", VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR},
            {"callable", VK_SHADER_STAGE_CALLABLE_BIT_KHR},
            {0},
    };
    struct ray_group group = {.stage = (VkShaderStageFlagBits)expect_keyword(p, kinds)};

    if (group.stage != VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR)
    {
        group.names[0] = expect_name(p, "an entry point");
        return group;
    }
    for (size_t i = 0; i < ARRAY_SIZE(group.names) && !at_end(p); ++i)
        group.names[i] = take(p, "-") ? NULL : expect_name(p, "an entry point");
    return group;
}

/* The sections in which each line stands alone. */
static void parse_list(struct parser *p, struct section *section)
{
    if (section->kind == SECTION_REQUIRE)
        section->requirements.max_model = MODEL_LAST;
    while (next_line(p))
    {
        if (section->kind == SECTION_REQUIRE)
            parse_requirement(p, &section->requirements);
        else if (section->kind == SECTION_INPUT_LAYOUT)
            *VECTOR_PUSH(p->arena, &section->inputs) = parse_input_element(p);
        else if (section->kind == SECTION_STREAM_OUTPUT)
            *VECTOR_PUSH(p->arena, &section->stream_elements) = parse_stream_element(p);
        else if (section->kind == SECTION_RAY_PIPELINE)
            *VECTOR_PUSH(p->arena, &section->ray_groups) = parse_ray_group(p);
        else
            parse_command(p, VECTOR_PUSH(p->arena, &section->commands));
        expect_end(p);
    }
}

static void parse_section(struct parser *p, struct section *section)
{
    static const struct keyword lists[] = {
            {"require", SECTION_REQUIRE},
            {"input layout", SECTION_INPUT_LAYOUT},
            {"stream output", SECTION_STREAM_OUTPUT},
            {"ray pipeline", SECTION_RAY_PIPELINE},
            {"test", SECTION_TEST},
            {0},
    };
    struct slot slot;
    uint32_t kind;

    memset(section, 0, sizeof(*section));
    section->line = p->line;
    for (enum stage stage = 0; stage < STAGE_COUNT; ++stage)
    {
        if (take(p, stage_infos[stage].section))
        {
            section->kind = SECTION_SHADER;
            section->shader.stage = stage;
            parse_shader(p, section);
            return;
        }
    }

    if (take(p, "preproc"))
    {
        section->kind = SECTION_PREPROC;
        parse_shader(p, section);
    }
    else if (take_keyword(p, lists, &kind))
    {
        section->kind = (enum section_kind)kind;
        finish_name(p);
        parse_list(p, section);
    }
    else if (take(p, "scene"))
    {
        section->kind = SECTION_RESOURCE;
        section->resource.slot = (struct slot){RESOURCE_SRV, expect_uint(p, 0, MAX_SLOTS - 1)};
        finish_name(p);
        parse_scene(p, &section->resource);
    }
    else if (take_slot(p, &slot) && slot.kind != RESOURCE_COUNTER)
    {
        section->kind = SECTION_RESOURCE;
        section->resource.slot = slot;
        finish_name(p);
        (slot.kind == RESOURCE_SAMPLER ? parse_sampler : parse_resource)(p, &section->resource);
    }
    else
    {
        parser_fail(p, "%s is not a known section.", p->lines.items[p->line - 1]);
    }
}

static void parse_sections(struct parser *p, struct script *script)
{
    if (next_line(p))
        parser_fail_expecting(p, "a section, such as [pixel shader]");
    while (p->line < p->lines.count)
    {
        p->cursor = p->lines.items[p->line++];
        expect(p, "[");
        parse_section(p, VECTOR_PUSH(p->arena, &script->sections));
    }
    if (!script->sections.count)
        parser_fail(p, "The file has no sections.");
}

bool parse_script(struct arena *arena, const char *path, struct script *script)
{
    struct parser parser = {.arena = arena, .path = path};
    struct vkd3d_shader_code file;

    *script = (struct script){.path = path};
    if (!read_file(arena, path, &file))
    {
        printf("%s: %s.\n", path, strerror(errno));
        return false;
    }
    if (setjmp(parser.failure))
        return false;
    split_lines(&parser, file.code, file.size);
    parse_sections(&parser, script);
    return true;
}
