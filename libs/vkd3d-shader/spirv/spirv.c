/* The back end from the top: declarations, then the entry point around the program's functions. */
#include "spirv/spirv.h"

#include "spirv/descriptors.h"
#include "spirv/io.h"
#include "vsir/lines.h"

#define EXPECTED_WORDS_PER_INSTRUCTION 7

static uint32_t write_function(struct spirv_writer *w, enum vsir_function_role role)
{
    const uint32_t id = spirv_new_id(&w->m);

    spirv_begin_function(w, id);
    spirv_write_body(w, &w->program->functions[role]);
    spirv_end_function(w);
    return id;
}

static void call(struct spirv_writer *w, uint32_t function)
{
    spirv_op(&w->m, SpvOpFunctionCall, VSIR_VOID, WORDS(function));
}

static void call_patch_constant_function(struct spirv_writer *w, uint32_t function)
{
    struct spirv_module *m = &w->m;
    const uint32_t point = spirv_load_sysval(w, VSIR_SYSVAL_CONTROL_POINT_ID, 0), zero = spirv_u32(m, 0);
    const uint32_t group = spirv_u32(m, SpvScopeWorkgroup), invocation = spirv_u32(m, SpvScopeInvocation);
    uint32_t merge;

    spirv_statement(m, SpvOpControlBarrier, WORDS(group, invocation, zero));
    merge = spirv_begin_if(w, spirv_op(m, SpvOpIEqual, VSIR_BOOL, WORDS(point, zero)));
    call(w, function);
    spirv_end_if(w, merge);
}

static bool uses_rasteriser_order(const struct spirv_writer *w)
{
    const uint32_t wanted = VSIR_RESOURCE_RASTERISER_ORDERED | VSIR_RESOURCE_USED;

    for (uint32_t i = 0; w->program->stage == VSIR_STAGE_PIXEL && i < w->program->resources.count; ++i)
    {
        if ((w->program->resources.items[i].flags & wanted) == wanted)
            return true;
    }
    return false;
}

/* The interlock must begin and end exactly once, so it spans the whole shader. */
static void begin_interlock(struct spirv_writer *w)
{
    const bool per_sample = vsir_runs_per_sample(w->program);

    spirv_need_extension(&w->m, TARGET_INTERLOCK, "rasteriser-ordered views");
    spirv_need_capability(&w->m,
            per_sample ? SpvCapabilityFragmentShaderSampleInterlockEXT : SpvCapabilityFragmentShaderPixelInterlockEXT);
    spirv_execution_mode(&w->m,
            WORDS(per_sample ? SpvExecutionModeSampleInterlockOrderedEXT : SpvExecutionModePixelInterlockOrderedEXT));
    spirv_statement(&w->m, SpvOpBeginInvocationInterlockEXT, NULL, 0);
}

/* When something must follow the shader's code, that code is a function of its own, since it may return anywhere. */
static void write_entry_point(struct spirv_writer *w)
{
    const bool has_second = w->program->function_count > 1, ordered = uses_rasteriser_order(w);
    uint32_t body, second = 0;

    if (!has_second && !ordered)
    {
        spirv_begin_function(w, w->m.entry_point);
        spirv_write_body(w, &w->program->functions[VSIR_FUNCTION_MAIN]);
        spirv_end_function(w);
        return;
    }

    body = write_function(w, VSIR_FUNCTION_MAIN);
    if (has_second)
        second = write_function(w, VSIR_FUNCTION_EPILOGUE);

    spirv_begin_function(w, w->m.entry_point);
    if (ordered)
        begin_interlock(w);
    call(w, body);
    if (ordered)
        spirv_statement(&w->m, SpvOpEndInvocationInterlockEXT, NULL, 0);
    if (has_second && w->program->stage == VSIR_STAGE_HULL)
        call_patch_constant_function(w, second);
    else if (has_second)
        call(w, second);
    spirv_end_function(w);
}

struct spirv_binary spirv_write(const struct vsir_program *program, const struct target *target)
{
    struct spirv_writer *w = ARENA_NEW(program->arena, struct spirv_writer, 1);
    const uint32_t count = program->instructions.count;
    SpvExecutionModel model;

    /* No pass follows, and the output needs the room. */
    arena_drop_spare(program->scratch);
    spirv_module_init(&w->m, program, target, min_u32(count, 1u << 22) * EXPECTED_WORDS_PER_INSTRUCTION + 64);
    w->program = program;
    w->writes_lines = vsir_has_lines(program) && !target->strips_debug;
    w->ids = w->m.value_ids;
    w->variable_ids = ARENA_NEW(program->arena, uint32_t, program->variables.count);
    w->descriptors = ARENA_NEW(program->arena, struct spirv_descriptor, program->resources.count);

    model = spirv_declare_stage(w);
    spirv_declare_matrices(w);
    spirv_declare_io(w);
    spirv_declare_incoming_data(w);
    write_entry_point(w);
    spirv_declare_float_modes(w);
    if (!target->strips_debug)
        spirv_name_variables(w);
    if (w->writes_lines)
        spirv_name_files(w);
    return spirv_module_finish(&w->m, model);
}
