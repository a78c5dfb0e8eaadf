/* Walks a script's sections, and judges each result against the line's marks. */
#include "shader_runner/runner.h"
#include "vkd3d-common/string_buffer.h"

#include <stdio.h>

bool fail(struct runner *r, const char *format, ...)
{
    struct string_buffer text = {.arena = r->arena};
    va_list arguments;

    va_start(arguments, format);
    string_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    while (text.length && text.text[text.length - 1] == '\n')
        text.text[--text.length] = '\0';
    r->error = text.text;
    return false;
}

static const char *pass_name(const struct runner *r)
{
    const uint32_t model = r->environment.model;

    return r->environment.glslang ? "glslang" : format_text(r->arena, "shader model %u.%u", model / 10, model % 10);
}

static void report(const struct runner *r, const char *verdict, const char *text)
{
    printf("%s:%u: %s (%s): %s\n", r->script->path, r->line, verdict, pass_name(r), text);
}

/* "make check" gathers the lines that start this way. */
static void skip(struct runner *r, const char *reason)
{
    printf("skipped: %s:%u (%s): %s\n", r->script->path, r->line, pass_name(r), reason);
    ++r->tally->skipped;
}

static void judge(struct runner *r, bool passed, bool todo)
{
    if (passed && todo && r->settings->strict_todo)
    {
        report(r, "FAILED", "This line is marked todo, but passes.");
        ++r->tally->failed;
    }
    else if (passed && todo)
    {
        report(r, "todo passed", "This line is marked todo, but passes.");
        ++r->tally->todo_passed;
    }
    else if (passed)
    {
        ++r->tally->passed;
    }
    else
    {
        report(r, todo ? "todo" : "FAILED", r->error);
        ++*(todo ? &r->tally->todo : &r->tally->failed);
    }
}

static bool holds(const struct runner *r, const char *condition)
{
    return condition_holds(condition, &r->environment);
}

/* NULL if the device meets the requirements. */
static const char *find_shortfall(const struct runner *r, const struct requirements *requirements)
{
    static const char *const names[] = {
#define CAPABILITY(identifier, name) name,
            VULKAN_CAPABILITIES(CAPABILITY)
#undef CAPABILITY
    };

    for (uint32_t i = 0; i < requirements->skips.count; ++i)
    {
        if (holds(r, requirements->skips.items[i].condition))
            return requirements->skips.items[i].reason;
    }
    for (enum vulkan_capability i = 0; i < VULKAN_CAPABILITY_COUNT; ++i)
    {
        if (requirements->capabilities[i] && !r->device->capabilities[i])
            return format_text(r->arena, "The device, or its validation layer, lacks %s.", names[i]);
    }
    if (r->device->wave_size < requirements->wave_lanes)
        return format_text(r->arena, "Waves have %u lanes, not %u.", r->device->wave_size, requirements->wave_lanes);
    for (uint32_t i = 0; i < requirements->uav_load_formats.count; ++i)
    {
        const struct format *format = requirements->uav_load_formats.items[i];
        const bool is_r32 = !strncmp(format->name, "r32-", 4);
        VkFormatProperties properties;

        vkGetPhysicalDeviceFormatProperties(r->device->physical, format->vulkan, &properties);
        if (!(properties.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)
                || !(is_r32 || r->device->reads_without_format))
            return format_text(r->arena, "The device cannot load %s from a UAV.", format->name);
    }
    return NULL;
}

/* Whether the sections up to the next [require] run in this pass. */
static bool enter_requirements(struct runner *r, const struct requirements *requirements)
{
    const bool names_old_model =
            (requirements->min_model && requirements->min_model < MODEL_TPF) || requirements->max_model < MODEL_TPF;

    r->requirements = requirements;
    r->environment.model = max_u32(r->min_model, requirements->min_model);
    if (r->environment.model > min_u32(r->max_model, requirements->max_model))
        return false;
    if (!r->environment.proton && (requirements->options & OPTIONS_OF_PROTON))
        return false;
    /* Models 2 and 3 differ too much for a file to run there unless it, or the user, asks. */
    if (r->environment.model < MODEL_TPF && !names_old_model && !r->settings->min_model
            && r->settings->max_model >= MODEL_TPF)
        return false;

    const char *shortfall = r->device ? find_shortfall(r, requirements) : NULL;
    if (shortfall)
        skip(r, shortfall);
    return !shortfall;
}

static void run_reference_shader(struct runner *r, const struct shader_source *source, bool expect_refusal)
{
    struct shader *shader = &r->shaders[source->stage];

    if (expect_refusal || source->type != VKD3D_SHADER_SOURCE_HLSL)
    {
        shader->state = SHADER_SKIPPED;
        return;
    }

    const enum compiler_status status = compile_shader(r, source, shader);
    if (status == COMPILER_REFUSED)
    {
        shader->state = SHADER_SKIPPED;
        skip(r, r->error);
    }
    else if (status == COMPILER_DID_NOT_RUN)
    {
        judge(r, false, false);
    }
}

static bool check_refusal(struct runner *r, const struct shader_source *source, enum compiler_status status)
{
    if (status == COMPILER_SUCCEEDED)
        return fail(r, "Expected the compiler to refuse this shader.");
    /* To stop at an unimplemented feature is not to find the mistake. */
    return r->environment.model >= MODEL_DXIL || r->library_result != VKD3D_ERROR_NOT_IMPLEMENTED
            || holds(r, source->marks.not_implemented);
}

/* Models 2 and 3 have only two stages. */
static bool takes_old_shader(const struct shader_source *source)
{
    return source->stage == STAGE_VERTEX || source->stage == STAGE_PIXEL || source->stage == STAGE_EFFECT;
}

static void run_shader(struct runner *r, const struct shader_source *source)
{
    /* The marks "todo" and "notimpl" are about compilers other than DXC. */
    const bool uses_dxc = r->environment.model >= MODEL_DXIL;
    const bool expect_refusal = holds(r, source->marks.fail) || (!uses_dxc && holds(r, source->marks.not_implemented));
    const bool todo = !uses_dxc && holds(r, source->marks.todo);
    struct shader *shader = &r->shaders[source->stage];

    if (r->environment.glslang)
    {
        run_reference_shader(r, source, expect_refusal);
        return;
    }
    if (source->stage == STAGE_EFFECT && uses_dxc)
        return;

    if (r->environment.model < MODEL_TPF && !takes_old_shader(source))
    {
        shader->state = SHADER_SKIPPED;
        return;
    }

    const enum compiler_status status = compile_shader(r, source, shader);
    if (status == COMPILER_DID_NOT_RUN)
        judge(r, false, false);
    else if (expect_refusal)
        judge(r, check_refusal(r, source, status), todo);
    else if (status == COMPILER_SUCCEEDED && r->settings->translate_all && source->stage != STAGE_EFFECT)
        judge(r, check_translation(r, shader), todo);
    else
        judge(r, status == COMPILER_SUCCEEDED, todo);
    if (expect_refusal)
        shader->state = SHADER_SKIPPED;
}

static bool set_uniform(struct runner *r, const struct command *command)
{
    const struct vulkan_resource *buffer = r->resources[RESOURCE_CBV][0].vulkan;
    const size_t offset = command->integers[0] * sizeof(uint32_t), size = command->words.count * sizeof(uint32_t);

    if (offset + size > buffer->size)
        return fail(r, "The uniform lies beyond the %zu bytes of cbv 0.", buffer->size);
    memcpy((uint8_t *)buffer->mapped + offset, command->words.items, size);
    return true;
}

static bool set_state(struct runner *r, const struct command *command)
{
    struct fixed_function *fixed = &r->fixed_function;
    const uint32_t integer = command->integers[0];
    const float *floats = command->floats;

    switch (command->kind)
    {
        case COMMAND_UNIFORM:
            return set_uniform(r, command);
        case COMMAND_CLEAR:
            return clear_resource(r, command->slots[0], floats);
        case COMMAND_COPY:
            return copy_resource(r, command->slots[0], command->slots[1]);
        case COMMAND_DEPTH:
            r->draw.depth_compare = (VkCompareOp)integer;
            return true;
        case COMMAND_DEPTH_BOUNDS:
            r->draw.depth_bounds = true;
            r->draw.min_depth = floats[0];
            r->draw.max_depth = floats[1];
            return true;
        case COMMAND_SAMPLE_MASK:
            r->draw.sample_mask = integer;
            return true;
        case COMMAND_VIEW_MASK:
            r->draw.view_mask = integer;
            return true;
        case COMMAND_VIEW_MAP:
            memcpy(r->view_map, command->integers, sizeof(r->view_map));
            return true;
        case COMMAND_SWIZZLE:
            r->swizzles[integer] = command->integers[1];
            return true;
        case COMMAND_BLEND:
            r->draw.multiplies_sources = integer;
            return true;
        case COMMAND_VIEWPORT:
            r->draw.viewports[integer] = (VkViewport){floats[0], floats[1], floats[2], floats[3], 0.0f, 1.0f};
            r->draw.viewport_count = max_u32(r->draw.viewport_count, integer + 1);
            return true;
        case COMMAND_ALPHA_TEST:
            fixed->alpha_compare = (VkCompareOp)integer;
            fixed->alpha_reference = floats[0];
            return true;
        case COMMAND_CLIP_PLANE:
            fixed->clip_plane_mask = (fixed->clip_plane_mask & ~(1u << integer)) | command->integers[1] << integer;
            memcpy(fixed->clip_planes[integer], floats, sizeof(fixed->clip_planes[integer]));
            return true;
        case COMMAND_POINT_SIZE:
            fixed->has_point_size = true;
            memcpy(fixed->point_size, floats, sizeof(fixed->point_size));
            return true;
        case COMMAND_POINT_SPRITE:
            fixed->point_sprite = integer;
            return true;
        case COMMAND_SHADE_MODE:
            fixed->flat_shading = integer;
            return true;
        case COMMAND_BUMP_MATRIX:
            memcpy(fixed->bump_matrices[integer], floats, sizeof(fixed->bump_matrices[integer]));
            return true;
        case COMMAND_BUMP_LUMINANCE:
            memcpy(fixed->bump_luminances[integer], floats, sizeof(fixed->bump_luminances[integer]));
            return true;
        case COMMAND_PROJECTED_TEXTURES:
            fixed->projected_textures = integer;
            return true;
        case COMMAND_FOG_COLOUR:
            memcpy(fixed->fog_colour, floats, sizeof(fixed->fog_colour));
            return true;
        default:
            set_fog(fixed, command);
            return true;
    }
}

static void run_probe(struct runner *r, const struct command *command)
{
    if (r->results_are_missing)
        return;

    const bool passed = check_probe(r, &command->probe);
    judge(r, passed, holds(r, command->marks.todo));
    if (!passed)
        save_probed_image(r, &command->probe);
}

static void run_command(struct runner *r, const struct command *command)
{
    const enum command_kind kind = command->kind;
    const bool is_draw = kind == COMMAND_DRAW || kind == COMMAND_DRAW_QUAD;
    const bool is_launch =
            is_draw || kind == COMMAND_DISPATCH || kind == COMMAND_DISPATCH_MESH || kind == COMMAND_DISPATCH_RAYS;

    r->line = command->line;
    if (command->marks.only_if && !holds(r, command->marks.only_if))
        return;
    if (is_draw && r->shaders[STAGE_VERTEX].state == SHADER_ABSENT)
    {
        compile_default_vertex_shader(r);
        if (r->shaders[STAGE_VERTEX].state != SHADER_READY)
            judge(r, false, false);
    }
    if (!r->device)
        return;

    if (holds(r, command->marks.bug))
    {
        skip(r, format_text(r->arena, "This line is marked bug(%s).", command->marks.bug));
        r->results_are_missing |= is_launch;
        return;
    }
    if (kind == COMMAND_PROBE)
    {
        run_probe(r, command);
        return;
    }

    forget_probed_image(r);
    if (is_launch)
    {
        const enum launch_result result = launch(r, command);

        r->results_are_missing = result != LAUNCH_DONE;
        if (result != LAUNCH_SKIPPED)
            judge(r, result == LAUNCH_DONE, holds(r, command->marks.todo));
    }
    else if (!set_state(r, command))
    {
        judge(r, false, false);
    }
}

static void run_section(struct runner *r, const struct section *section)
{
    switch (section->kind)
    {
        case SECTION_REQUIRE:
            break;
        case SECTION_SHADER:
            run_shader(r, &section->shader);
            break;
        case SECTION_PREPROC:
            if (r->environment.model < MODEL_DXIL && !r->environment.glslang)
                judge(r, check_preprocessor(r, &section->shader), holds(r, section->shader.marks.todo));
            break;
        case SECTION_RESOURCE:
            if (r->device && !create_resource(r, &section->resource))
                judge(r, false, false);
            break;
        case SECTION_INPUT_LAYOUT:
            r->input_layout = section;
            break;
        case SECTION_STREAM_OUTPUT:
            r->stream_output = section;
            break;
        case SECTION_RAY_PIPELINE:
            r->ray_pipeline = section;
            break;
        case SECTION_TEST:
            for (uint32_t i = 0; i < section->commands.count; ++i)
                run_command(r, &section->commands.items[i]);
            break;
    }
}

void run_pass(struct runner *r)
{
    static const struct requirements none = {.max_model = MODEL_LAST};
    bool running = enter_requirements(r, &none);

    r->draw.sample_mask = UINT32_MAX;
    r->view_map[0] = IDENTITY_SWIZZLE;
    for (uint32_t i = 0; i < VULKAN_MAX_TARGETS; ++i)
        r->swizzles[i] = IDENTITY_SWIZZLE;
    r->draw.depth_compare = VK_COMPARE_OP_LESS;
    r->fixed_function.alpha_compare = VK_COMPARE_OP_ALWAYS;
    if (r->device)
        create_uniform_buffer(r);

    for (uint32_t i = 0; i < r->script->sections.count; ++i)
    {
        const struct section *section = &r->script->sections.items[i];

        r->line = section->line;
        if (section->kind == SECTION_REQUIRE)
            running = enter_requirements(r, &section->requirements);
        else if (running)
            run_section(r, section);
    }
    destroy_resources(r);
}
