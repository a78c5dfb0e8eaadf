/* The pipeline for shader models 1 to 3. */
#include "hlsl/d3dbc/backend.h"

static enum hlsl_packing packing_of(const struct hlsl_compiler *c)
{
    if (hlsl_can(c, HLSL_CAN_SWIZZLE))
        return HLSL_PACK_FREELY;
    return c->model < 14 ? HLSL_PACK_BY_PIPE : HLSL_PACK_IN_ORDER;
}

struct vkd3d_shader_code hlsl_compile_d3dbc(struct hlsl_compiler *c, struct hlsl_program *program)
{
    struct hlsl_phase *phase = &program->phases[0];
    struct hlsl_d3dbc b = {.c = c, .program = program, .phase = phase};
    struct vkd3d_shader_code code;

    hlsl_place_d3dbc_outputs(&b);
    hlsl_stop_on_error(c);

    hlsl_specialise(c, phase);
    hlsl_lower_switches(c, &phase->code);
    hlsl_dissolve_scopes(c, phase);
    hlsl_flatten_flow(c, phase);
    hlsl_flag_far_jumps(c, phase);
    hlsl_convert_integer_constants(c, &phase->code);
    hlsl_lower_for_d3dbc(c, phase);
    hlsl_merge_expressions(c, phase);
    hlsl_remove_dead_code(c, phase);
    hlsl_fuse(phase);
    hlsl_check_d3dbc_code(&b);
    hlsl_stop_on_error(c);

    hlsl_place_d3dbc_inputs(&b);
    hlsl_stop_on_error(c);
    for (enum hlsl_register_set set = 0; set < HLSL_SET_COUNT; ++set)
        b.is_taken[set] = HLSL_NEW(c, bool, hlsl_size_of_set(c, set));
    if (c->modern)
        hlsl_place_level_9_uniforms(&b);
    else
        hlsl_place_d3dbc_uniforms(&b);
    hlsl_stop_on_error(c);
    phase->packing = packing_of(c);
    phase->moves_to_outputs = c->stage == VSIR_STAGE_PIXEL;
    hlsl_allocate_registers(c, phase);
    code = hlsl_write_d3dbc(&b);
    return c->modern ? hlsl_write_level_9_section(&b, code) : code;
}
