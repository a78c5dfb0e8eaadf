/* Direct3D 9's alpha test: a pixel shader ends by discarding the pixel if its first target's alpha fails. */
#include "lower/support.h"

static vsir_id load_reference(struct vsir_job *job)
{
    if (job->target->parameters[PARAMETER_ALPHA_REFERENCE].type != VSIR_U32)
        return lower_load_parameter(job, PARAMETER_ALPHA_REFERENCE, VSIR_F32, 0);
    return vsir_build1(
            &job->cursor.b, VSIR_OP_UTOF, VSIR_F32, lower_load_parameter(job, PARAMETER_ALPHA_REFERENCE, VSIR_U32, 0));
}

static vsir_id fails(struct vsir_job *job, uint32_t target, enum target_comparison function)
{
    /* The comparison that is true when the test fails, and whether it takes the reference first. */
    static const struct
    {
        uint8_t op;
        bool swaps;
    } failures[] = {
            [COMPARISON_LESS] = {VSIR_OP_FULE, true},
            [COMPARISON_EQUAL] = {VSIR_OP_FUNE, false},
            [COMPARISON_LESS_EQUAL] = {VSIR_OP_FULT, true},
            [COMPARISON_GREATER] = {VSIR_OP_FULE, false},
            [COMPARISON_NOT_EQUAL] = {VSIR_OP_FOEQ, false},
            [COMPARISON_GREATER_EQUAL] = {VSIR_OP_FULT, false},
    };
    const enum vsir_data_type data_type = lower_output(job, target)->data_type;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id alpha, reference;

    if (function == COMPARISON_NEVER)
        return vsir_constant(job->program, VSIR_BOOL, true);
    alpha = lower_load_element(job, VSIR_SIGNATURE_OUTPUT, target, 0, 3);
    if (data_type != VSIR_DATA_FLOAT)
        alpha = vsir_build1(b, data_type == VSIR_DATA_INT ? VSIR_OP_STOF : VSIR_OP_UTOF, VSIR_F32, alpha);
    reference = load_reference(job);
    if (failures[function].swaps)
        return vsir_build2(b, failures[function].op, VSIR_BOOL, reference, alpha);
    return vsir_build2(b, failures[function].op, VSIR_BOOL, alpha, reference);
}

static void add_alpha_test(struct vsir_job *job)
{
    uint32_t function, target;

    function = lower_immediate_parameter(job, PARAMETER_ALPHA_TEST, COMPARISON_ALWAYS);
    if (function < COMPARISON_NEVER || function > COMPARISON_ALWAYS)
        fail_argument(job->program->context, TARGET_ERROR_BAD_PARAMETER, "%" PRIu32 " is not an alpha test function.",
                function);
    target = lower_find_output(job->program, VSIR_SYSVAL_TARGET);
    if (function == COMPARISON_ALWAYS || target == NO_ELEMENT || lower_output(job, target)->columns != 4)
        return;
    lower_go_to_epilogue(job);
    vsir_build1(&job->cursor.b, VSIR_OP_DISCARD, VSIR_VOID, fails(job, target, function));
}

const struct vsir_pass lower_alpha_test = {.name = "alpha-test", .stages = STAGE_BIT(PIXEL), .run = add_alpha_test};
