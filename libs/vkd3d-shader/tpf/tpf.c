/* The order of a translation: signatures, declarations, then the code or a hull shader's phases. */
#include "tpf/reader.h"

#include <stdio.h>

void tpf_fail(const struct tpf_reader *r, enum tpf_message number, const char *format, ...)
{
    const enum vkd3d_result result =
            number == TPF_ERROR_UNSUPPORTED ? VKD3D_ERROR_NOT_IMPLEMENTED : VKD3D_ERROR_INVALID_SHADER;
    va_list arguments;
    char text[256];

    va_start(arguments, format);
    (void)vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    if (!r->instruction)
        context_fail(r->context, result, number, "%s", text);
    context_fail(r->context, result, number, "Word %" PRIu32 " (%s): %s", r->instruction->position,
            tpf_opcodes[r->instruction->opcode].name, text);
}

static void refuse_growth(const void *reader)
{
    const struct tpf_reader *r = reader;

    tpf_fail(r, TPF_ERROR_LIMIT,
            "The shader grows too large as its calls, phases and joins are expanded; the limit is %" PRIu64 " values.",
            r->ssa.budget.limit / SSA_STEPS_PER_VALUE);
}

void tpf_refuse_interfaces(const struct tpf_reader *r)
{
    tpf_fail(r, TPF_ERROR_UNSUPPORTED, "Class linkage, which Direct3D 12 lacks, is not supported.");
}

void tpf_require_stage(const struct tpf_reader *r, enum vsir_stage stage, const char *what)
{
    if (r->program->stage != stage)
        tpf_fail(r, TPF_ERROR_WRONG_STAGE, "%s belongs in a %s shader, not a %s shader.", what, vsir_stage_name(stage),
                vsir_stage_name(r->program->stage));
}

void tpf_need_derivatives(struct tpf_reader *r)
{
    tpf_require_stage(r, VSIR_STAGE_PIXEL, "What needs derivatives");
}

static void declare_label(struct tpf_reader *r, uint32_t index)
{
    const struct tpf_operand *label = &r->instruction->operands[0];
    uint32_t *slot = tpf_declared_slot(r, TPF_REGISTER_LABEL, r->phase, label->values[0]);

    if (label->type != TPF_REGISTER_LABEL || *slot)
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "%s%" PRIu32 " is not a new label.", tpf_register_names[label->type],
                label->values[0]);
    *slot = index + 1;
}

/* Takes in the declarations and labels from "index" to the next phase, and returns where that starts. */
static uint32_t declare_phase(struct tpf_reader *r, uint32_t index)
{
    r->instance_count = 1;
    for (; index < r->shader.instruction_count; ++index)
    {
        const enum tpf_opcode opcode = (r->instruction = &r->shader.instructions[index])->opcode;

        if (tpf_opcodes[opcode].group == TPF_GROUP_DECLARATION)
        {
            tpf_declare(r);
        }
        else if (opcode == TPF_OP_LABEL)
        {
            declare_label(r, index);
        }
        else if (tpf_opcodes[opcode].group == TPF_GROUP_MARKER)
        {
            tpf_require_stage(r, VSIR_STAGE_HULL, "It");
            if (opcode != TPF_OP_HS_DECLS)
                break;
        }
        else if (r->program->stage == VSIR_STAGE_HULL && !r->phase && opcode != TPF_OP_NOP)
        {
            tpf_fail(r, TPF_ERROR_BAD_FLOW, "It is outside any phase.");
        }
    }
    r->instruction = NULL;
    return index;
}

static uint32_t begin_phase(struct tpf_reader *r, uint32_t marker)
{
    ++r->phase;
    r->phase_opcode = r->shader.instructions[marker].opcode;
    memset(r->indexable, 0, sizeof(r->indexable));
    return declare_phase(r, marker + 1);
}

/* Fork and join phases run one after another, and instances are unrolled, so most output indices are constants. */
static void translate_patch_constant_phases(struct tpf_reader *r, uint32_t marker)
{
    ssa_begin_function(&r->ssa, VSIR_FUNCTION_PATCH_CONSTANT);
    while (marker < r->shader.instruction_count)
    {
        const uint32_t first = marker + 1;

        marker = begin_phase(r, marker);
        if (r->phase_opcode == TPF_OP_HS_CONTROL_POINT_PHASE)
            tpf_fail(r, TPF_ERROR_BAD_FLOW, "The control point phase must be the first phase.");
        for (r->instance = 0; r->instance < r->instance_count && r->ssa.is_reachable; ++r->instance)
            tpf_inline_routine(r, first);
    }
    if (r->ssa.is_reachable)
    {
        tpf_store_outputs(r, VSIR_SIGNATURE_PATCH, 0);
        vsir_end_with_return(&r->b);
    }
    ssa_end_function(&r->ssa);
}

static void translate_hull_shader(struct tpf_reader *r, uint32_t marker)
{
    uint32_t first = r->shader.instruction_count;

    ssa_begin_function(&r->ssa, VSIR_FUNCTION_MAIN);
    if (marker < r->shader.instruction_count && r->shader.instructions[marker].opcode == TPF_OP_HS_CONTROL_POINT_PHASE)
    {
        first = marker + 1;
        marker = begin_phase(r, marker);
    }
    else
    {
        tpf_pass_control_point_through(r);
    }
    tpf_translate_main_routine(r, first);
    ssa_end_function(&r->ssa);
    translate_patch_constant_phases(r, marker);
}

static void read_features(struct tpf_reader *r, const struct dxbc_container *container)
{
    const struct vkd3d_shader_code *section = dxbc_find_section(container, DXBC_TAG_SFI0);
    const uint32_t typed_uav_loads = 0x800;
    uint32_t features = 0;

    if (section && section->size >= sizeof(features))
        memcpy(&features, section->code, sizeof(features));
    if (features & typed_uav_loads)
        r->program->properties.flags |= VSIR_PROGRAM_WIDE_UAV_READS;
}

struct vsir_program *tpf_read(struct shader_context *context, const struct dxbc_container *container, bool may_refactor,
        struct bytecode_lines lines)
{
    const struct vkd3d_shader_code *section = dxbc_find_tpf(container);
    struct tpf_reader r = {.context = context, .arena = &context->arena, .shader = tpf_decode(context, section)};
    uint32_t first_phase;

    r.program = vsir_program_create(context, r.shader.stage);
    r.b.program = r.program;
    VECTOR_RESERVE(r.arena, &r.program->instructions, (size_t)r.shader.instruction_count * 6 + 16);
    ssa_init(&r.ssa, &r.b, TPF_SLOT_FIRST_TEMP + r.shader.temp_count, r.shader.instruction_count, section->size / 4);
    r.ssa.refuse_growth = refuse_growth;
    r.ssa.reader = &r;
    r.ssa.lines = lines;
    tpf_read_signatures(&r, container);
    read_features(&r, container);
    first_phase = declare_phase(&r, 0);
    tpf_check_properties(&r);
    if (!r.refactoring_allowed)
        r.program->properties.flags |= VSIR_PROGRAM_NO_REFACTORING;
    r.refactoring_allowed |= may_refactor;

    if (r.program->stage == VSIR_STAGE_HULL)
    {
        translate_hull_shader(&r, first_phase);
    }
    else
    {
        ssa_begin_function(&r.ssa, VSIR_FUNCTION_MAIN);
        tpf_translate_main_routine(&r, 0);
        ssa_end_function(&r.ssa);
    }
    return r.program;
}
