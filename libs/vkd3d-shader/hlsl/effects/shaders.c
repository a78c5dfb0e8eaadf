/* Compiles an effect's shaders.
 *
 * What the parser makes depends on the profile, and the later stages use it up. So each shader parses the source again,
 * in an arena that is freed before the next. */
#include "hlsl/effects/writer.h"

#define FIRST_CHUNK_SIZE ((size_t)256 << 10)
/* Parsing this many bytes takes about one unit of work. */
#define BYTES_PER_WORK 4

struct shader_job
{
    struct hlsl_compiler compiler;
    struct vkd3d_shader_code code;
};

static void compile_job(struct shader_context *context, void *data)
{
    struct shader_job *job = data;

    job->code = hlsl_compile_shader(&job->compiler, ARENA_NEW(&context->arena, struct hlsl_program, 1), NULL);
}

static void keep_result(struct shader_context *context, void *data)
{
    struct shader_job *job = data;

    job->code.code = memcpy(arena_alloc(&context->arena, job->code.size, 1), job->code.code, job->code.size);
}

static enum vkd3d_result run_in_own_arena(struct shader_context *context, struct shader_job *job)
{
    const struct arena lasting = context->arena;
    enum vkd3d_result result;
    struct arena own;

    arena_init(&context->arena, FIRST_CHUNK_SIZE, lasting.out_of_memory);
    result = context_run(context, compile_job, job);
    own = context->arena;
    context->arena = lasting;
    if (!result)
        result = context_run(context, keep_result, job);
    arena_free(&own);
    return result;
}

static struct vkd3d_shader_code compile(struct fx_writer *w, const struct hlsl_object_literal *literal)
{
    struct hlsl_compiler *c = w->c;
    struct shader_job *job = HLSL_NEW(c, struct shader_job, 1);
    enum vkd3d_result result;

    hlsl_check_limits(c);
    job->compiler = (struct hlsl_compiler){.context = c->context,
            .arena = c->arena,
            .info = c->info,
            .profile = literal->profile,
            .text = c->text,
            .text_length = c->text_length,
            .memory_limit = c->memory_limit - arena_size(c->arena),
            .effect.entry = literal->number};
    if ((result = run_in_own_arena(c->context, job)))
    {
        if (result != VKD3D_ERROR_OUT_OF_MEMORY)
            hlsl_error(c, HLSL_ERROR_ENTRY_POINT, "\"%s\" does not compile as %s.", literal->function->name,
                    literal->profile->name);
        context_unwind(c->context, result);
    }
    w->shader_work += job->compiler.budget.spent + c->text_length / BYTES_PER_WORK;
    if (w->shader_work > HLSL_MAX_EFFECT_WORK)
        hlsl_error(c, HLSL_ERROR_LIMIT, "The effect's shaders take more than %u units of work.", HLSL_MAX_EFFECT_WORK);
    hlsl_stop_on_error(c);
    return job->code;
}

static struct vkd3d_shader_code compile_once(struct fx_writer *w, const struct hlsl_object_literal *literal)
{
    const uint32_t profile = (uint32_t)(uintptr_t)literal->profile;
    const uintptr_t function = (uintptr_t)literal->function;
    const uint32_t number = literal->argument_count ? 0 : hash_table_get(&w->shader_numbers, profile, function);
    struct vkd3d_shader_code code;

    if (number)
        return w->shaders.items[number - 1];
    code = compile(w, literal);
    if (!literal->argument_count)
    {
        HLSL_PUSH(w->c, &w->shaders) = code;
        *hash_table_slot(w->c->arena, &w->shader_numbers, profile, function) = w->shaders.count;
    }
    return code;
}

enum vsir_stage fx_stage_of(enum fx_4_object object)
{
    switch (object)
    {
        case FX_4_PIXEL_SHADER:
            return VSIR_STAGE_PIXEL;
        case FX_4_VERTEX_SHADER:
            return VSIR_STAGE_VERTEX;
        case FX_4_GEOMETRY_SHADER:
            return VSIR_STAGE_GEOMETRY;
        case FX_5_HULL_SHADER:
            return VSIR_STAGE_HULL;
        case FX_5_DOMAIN_SHADER:
            return VSIR_STAGE_DOMAIN;
        case FX_5_COMPUTE_SHADER:
            return VSIR_STAGE_COMPUTE;
        default:
            return VSIR_STAGE_COUNT;
    }
}

/* The literal that an argument is, or that the variable which it names starts as; NULL if there is none. */
static const struct hlsl_object_literal *literal_of_argument(
        const struct hlsl_compiler *c, const struct hlsl_expression *argument)
{
    const struct hlsl_place *place = argument->place;

    if (argument->type->class != HLSL_OBJECT)
        return NULL;
    if (!place)
        return hlsl_is_constant(argument->values[0]) ? hlsl_literal_of(c, argument->values[0]) : NULL;
    return place->address.subscript_count ? NULL : fx_default_literal(c, place->address.variable, place->address.word);
}

/* Reads the arguments of ConstructGSWithSO(), and returns the first. */
static const struct hlsl_object_literal *read_stream_output(
        struct fx_writer *w, const struct hlsl_object_literal *call, struct fx_shader *shader)
{
    struct hlsl_compiler *c = w->c;
    const uint32_t count = min_u32(call->argument_count - 1, FX_5_STREAM_COUNT);

    if (count > 1 && w->version < 50)
        hlsl_error(c, HLSL_ERROR_PROFILE, "Several streams need fx_5_0.");
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct hlsl_expression *argument = call->arguments[i + 1];
        const struct hlsl_object_literal *string = literal_of_argument(c, argument);

        if (string && string->kind == HLSL_LITERAL_STRING)
        {
            shader->streams[i] = hlsl_unescape(c, string->string);
            shader->stream_count = i + 1;
        }
        else if (string || !hlsl_is_object(argument->type, HLSL_NULL))
        {
            hlsl_error(c, HLSL_ERROR_TYPE, "The declaration of a stream must be a string or NULL.");
        }
    }
    if (count > 1)
        hlsl_constant_integer(c, call->arguments[count + 1], &shader->rasterised_stream);
    return literal_of_argument(c, call->arguments[0]);
}

static void check_profile(const struct fx_writer *w, const struct hlsl_profile *profile, enum vsir_stage stage,
        const struct fx_shader *shader)
{
    /* Stream output may also follow the last stage before the geometry shader. */
    const bool is_streamed =
            shader->stream_count && (profile->stage == VSIR_STAGE_VERTEX || profile->stage == VSIR_STAGE_DOMAIN);

    if (profile->stage != stage && !is_streamed)
        hlsl_error(w->c, HLSL_ERROR_TYPE, "A %s shader is of the wrong stage here.", profile->name);
    if (w->version < 40 ? profile->model >= 40 : profile->model < 40 || profile->model > max_u32(w->version, 41))
        hlsl_error(w->c, HLSL_ERROR_PROFILE, "%s cannot hold a %s shader.", w->c->profile->name, profile->name);
}

struct fx_shader fx_compile_shader(
        struct fx_writer *w, const struct hlsl_object_literal *literal, enum fx_4_object object)
{
    struct hlsl_compiler *c = w->c;
    struct fx_shader shader = {0};

    if (!literal)
        return shader;
    c->location = literal->location;
    if (literal->kind == HLSL_LITERAL_STREAM_OUTPUT && object == FX_4_GEOMETRY_SHADER)
        literal = read_stream_output(w, literal, &shader);
    if (literal && literal->kind == HLSL_LITERAL_SHADER)
        check_profile(w, literal->profile, fx_stage_of(object), &shader);
    else if (literal && literal->kind == HLSL_LITERAL_ASSEMBLY)
        hlsl_error(c, HLSL_ERROR_NOT_IMPLEMENTED, "Shaders in assembly language are not supported.");
    else
        hlsl_error(c, HLSL_ERROR_TYPE, "A shader is needed here, from \"compile\" or CompileShader().");
    hlsl_stop_on_error(c);
    if (literal)
        shader.code = compile_once(w, literal);
    return shader;
}
