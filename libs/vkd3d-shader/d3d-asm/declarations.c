/* Prints declarations, each of which has a form of its own. */
#include "d3d-asm/printer.h"

static void print_opcode(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    const enum tpf_opcode opcode = instruction->opcode;
    const uint32_t token = instruction->token, dimension = tpf_get(token, TPF_OPCODE_DIMENSION);

    asm_colour(p, ASM_OPCODE);
    asm_put(p, tpf_opcodes[opcode].name);
    if (opcode == TPF_OP_DCL_RESOURCE || opcode == TPF_OP_DCL_UAV_TYPED)
    {
        asm_put(p, "_");
        asm_print_dimension(p, dimension);
    }
    if (opcode == TPF_OP_DCL_RESOURCE && (dimension == TPF_DIMENSION_2DMS || dimension == TPF_DIMENSION_2DMS_ARRAY))
        string_buffer_printf(p->text, "(%" PRIu32 ")", tpf_get(token, TPF_OPCODE_SAMPLE_COUNT));
    if (opcode >= TPF_OP_DCL_UAV_TYPED && opcode <= TPF_OP_DCL_UAV_STRUCTURED)
    {
        asm_put(p, token & TPF_UAV_COHERENT ? "_glc" : "");
        asm_put(p, token & TPF_UAV_RASTERISER_ORDERED ? "_rov" : "");
        asm_put(p, token & TPF_UAV_ORDERED_COUNTER ? "_opc" : "");
    }
    if (opcode == TPF_OP_DCL_INTERFACE && token & TPF_DYNAMICALLY_INDEXED)
        asm_put(p, "_dynamicindexed");
    asm_colour(p, ASM_PLAIN);
}

static void print_global_flags(const struct asm_printer *p, uint32_t token)
{
    static const char *const names[] = {"refactoringAllowed", "enableDoublePrecisionFloatOps", "forceEarlyDepthStencil",
            "enableRawAndStructuredBuffers", "skipOptimization", "enableMinimumPrecision", "enable11_1DoubleExtensions",
            "enable11_1ShaderExtensions", "allResourcesBound", "0x200", "0x400", "0x800", "0x1000"};
    const char *separator = " ";

    for (uint32_t i = 0; i < ARRAY_SIZE(names); ++i)
    {
        if (!(token & (uint32_t)TPF_GLOBAL_REFACTORING_ALLOWED << i))
            continue;
        string_buffer_printf(p->text, "%s%s", separator, names[i]);
        separator = " | ";
    }
}

static void print_descriptor(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    static const char *const modes[] = {"mode_default", "mode_comparison", "mode_mono"};
    const struct tpf_operand *operand = instruction->operands;
    const enum tpf_opcode opcode = instruction->opcode;
    const bool has_ranges = tpf_has_ranges(&p->shader);
    uint32_t word = 0;

    if (opcode == TPF_OP_DCL_RESOURCE || opcode == TPF_OP_DCL_UAV_TYPED)
    {
        asm_print_return_types(p, tpf_word(instruction, word++));
        asm_put(p, " ");
    }
    asm_colour(p, ASM_REGISTER);
    string_buffer_printf(p->text, "%s%" PRIu32, tpf_register_names[operand->type], operand->values[0]);
    asm_colour(p, ASM_PLAIN);
    if (has_ranges && operand->values[2] == UINT32_MAX)
        string_buffer_printf(p->text, "[%" PRIu32 ":*]", operand->values[1]);
    else if (has_ranges)
        string_buffer_printf(p->text, "[%" PRIu32 ":%" PRIu32 "]", operand->values[1], operand->values[2]);

    if (opcode == TPF_OP_DCL_CONSTANT_BUFFER)
        string_buffer_printf(p->text, "[%" PRIu32 "], %sIndexed",
                has_ranges ? tpf_word(instruction, word++) : operand->values[1],
                instruction->token & TPF_DYNAMICALLY_INDEXED ? "dynamic" : "immediate");
    if (opcode == TPF_OP_DCL_RESOURCE_STRUCTURED || opcode == TPF_OP_DCL_UAV_STRUCTURED)
        string_buffer_printf(p->text, ", %" PRIu32, tpf_word(instruction, word++));
    if (opcode == TPF_OP_DCL_SAMPLER)
    {
        asm_put(p, ", ");
        ASM_PRINT_NAME(p, modes, tpf_get(instruction->token, TPF_OPCODE_SAMPLER_MODE));
    }
    if (has_ranges)
        string_buffer_printf(p->text, ", space=%" PRIu32, tpf_word(instruction, word));
}

static void print_input_or_output(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    static const char *const modes[] = {"undefined", "constant", "linear", "linear centroid", "linear noperspective",
            "linear noperspective centroid", "linear sample", "linear noperspective sample"};
    static const char *const names[TPF_NAME_COUNT] = {"undefined", "position", "clip_distance", "cull_distance",
            "rendertarget_array_index", "viewport_array_index", "vertex_id", "primitive_id", "instance_id",
            "is_front_face", "sampleIndex", "finalQuadUeq0EdgeTessFactor", "finalQuadVeq0EdgeTessFactor",
            "finalQuadUeq1EdgeTessFactor", "finalQuadVeq1EdgeTessFactor", "finalQuadUInsideTessFactor",
            "finalQuadVInsideTessFactor", "finalTriUeq0EdgeTessFactor", "finalTriVeq0EdgeTessFactor",
            "finalTriWeq0EdgeTessFactor", "finalTriInsideTessFactor", "finalLineDetailTessFactor",
            "finalLineDensityTessFactor"};
    const enum tpf_opcode opcode = instruction->opcode;
    const uint32_t mode = tpf_get(instruction->token, TPF_OPCODE_INTERPOLATION);

    if (opcode >= TPF_OP_DCL_INPUT_PS && opcode <= TPF_OP_DCL_INPUT_PS_SIV && mode)
    {
        ASM_PRINT_NAME(p, modes, mode);
        asm_put(p, " ");
    }
    asm_print_operand(p, instruction->operands, 'r');
    if (opcode == TPF_OP_DCL_INPUT || opcode == TPF_OP_DCL_INPUT_PS || opcode == TPF_OP_DCL_OUTPUT)
        return;
    asm_put(p, ", ");
    ASM_PRINT_NAME(p, names, tpf_word(instruction, 0));
}

static void print_list(
        const struct asm_printer *p, const struct tpf_instruction *instruction, uint32_t first, const char *prefix)
{
    asm_put(p, " = {");
    for (uint32_t i = first; i < instruction->word_count; ++i)
        string_buffer_printf(p->text, "%s%s%" PRIu32, i > first ? ", " : "", prefix, tpf_word(instruction, i));
    asm_put(p, "}");
}

static void print_custom_data(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    const uint32_t kind = tpf_get(instruction->token, TPF_OPCODE_CUSTOM_DATA_CLASS);
    const char *indent = p->formatting & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT ? "    " : "";

    asm_colour(p, ASM_OPCODE);
    asm_put(p, kind == TPF_CUSTOM_IMMEDIATE_CONSTANTS ? "dcl_immediateConstantBuffer" : "customdata");
    asm_colour(p, ASM_PLAIN);
    if (kind != TPF_CUSTOM_IMMEDIATE_CONSTANTS)
        string_buffer_printf(p->text, " %" PRIu32, kind);
    asm_put(p, " {\n");
    for (uint32_t i = 0; i < instruction->word_count; ++i)
    {
        string_buffer_printf(p->text, "%s%s", i % 4 ? "" : indent, i % 4 ? ", " : "{");
        asm_print_word(p, tpf_word(instruction, i), kind == TPF_CUSTOM_IMMEDIATE_CONSTANTS ? 'x' : 'u');
        asm_put(p, i % 4 == 3 || i + 1 == instruction->word_count ? "},\n" : "");
    }
    asm_put(p, "}");
}

/* Returns false if the opcode token does not hold the whole declaration. */
static bool print_token_field(const struct asm_printer *p, enum tpf_opcode opcode, uint32_t token)
{
    static const char *const primitives[] = {NULL, "point", "line", "triangle", NULL, NULL, "lineadj", "triangleadj"};
    static const char *const topologies[] = {
            NULL, "pointlist", "linelist", "linestrip", "trianglelist", "trianglestrip"};
    static const char *const domains[] = {NULL, "domain_isoline", "domain_tri", "domain_quad"};
    static const char *const partitionings[] = {NULL, "partitioning_integer", "partitioning_pow2",
            "partitioning_fractional_odd", "partitioning_fractional_even"};
    static const char *const outputs[] = {
            NULL, "output_point", "output_line", "output_triangle_cw", "output_triangle_ccw"};
    const uint32_t primitive = tpf_get(token, TPF_OPCODE_PRIMITIVE);

    if (opcode == TPF_OP_DCL_INPUT_PRIMITIVE && primitive >= VSIR_PRIMITIVE_PATCH_1)
        string_buffer_printf(p->text, "patch%" PRIu32, primitive - VSIR_PRIMITIVE_PATCH_1 + 1);
    else if (opcode == TPF_OP_DCL_INPUT_PRIMITIVE)
        ASM_PRINT_NAME(p, primitives, primitive);
    else if (opcode == TPF_OP_DCL_OUTPUT_TOPOLOGY)
        ASM_PRINT_NAME(p, topologies, tpf_get(token, TPF_OPCODE_TOPOLOGY));
    else if (opcode == TPF_OP_DCL_INPUT_CONTROL_POINT_COUNT || opcode == TPF_OP_DCL_OUTPUT_CONTROL_POINT_COUNT)
        string_buffer_printf(p->text, "%" PRIu32, tpf_get(token, TPF_OPCODE_CONTROL_POINTS));
    else if (opcode == TPF_OP_DCL_TESS_DOMAIN)
        ASM_PRINT_NAME(p, domains, tpf_get(token, TPF_OPCODE_DOMAIN));
    else if (opcode == TPF_OP_DCL_TESS_PARTITIONING)
        ASM_PRINT_NAME(p, partitionings, tpf_get(token, TPF_OPCODE_PARTITIONING));
    else if (opcode == TPF_OP_DCL_TESS_OUTPUT_PRIMITIVE)
        ASM_PRINT_NAME(p, outputs, tpf_get(token, TPF_OPCODE_TESSELLATOR_OUTPUT));
    else
        return false;
    return true;
}

static void print_operand_and_words(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    const char *separator = "";

    if (tpf_opcodes[instruction->opcode].destination_count)
    {
        asm_print_operand(p, instruction->operands, 'r');
        separator = instruction->opcode == TPF_OP_DCL_INDEX_RANGE ? " " : ", ";
    }
    for (uint32_t i = 0; i < instruction->word_count; ++i, separator = ", ")
        string_buffer_printf(p->text, "%s%" PRIu32, separator, tpf_word(instruction, i));
}

static void print_body(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    const uint32_t first = tpf_word(instruction, 0), second = tpf_word(instruction, 1),
                   third = tpf_word(instruction, 2);
    const enum tpf_opcode opcode = instruction->opcode;

    switch (opcode)
    {
        case TPF_OP_DCL_CONSTANT_BUFFER:
        case TPF_OP_DCL_SAMPLER:
        case TPF_OP_DCL_RESOURCE:
        case TPF_OP_DCL_RESOURCE_RAW:
        case TPF_OP_DCL_RESOURCE_STRUCTURED:
        case TPF_OP_DCL_UAV_TYPED:
        case TPF_OP_DCL_UAV_RAW:
        case TPF_OP_DCL_UAV_STRUCTURED:
            print_descriptor(p, instruction);
            break;
        case TPF_OP_DCL_INDEXABLE_TEMP:
            string_buffer_printf(p->text, "x%" PRIu32 "[%" PRIu32 "], %" PRIu32, first, second, third);
            break;
        case TPF_OP_DCL_HS_MAX_TESSFACTOR:
            asm_put(p, "l(");
            asm_print_word(p, first, 'f');
            asm_put(p, ")");
            break;
        case TPF_OP_DCL_FUNCTION_BODY:
            string_buffer_printf(p->text, "fb%" PRIu32, first);
            break;
        case TPF_OP_DCL_FUNCTION_TABLE:
            string_buffer_printf(p->text, "ft%" PRIu32, first);
            print_list(p, instruction, 2, "fb");
            break;
        case TPF_OP_DCL_INTERFACE:
            string_buffer_printf(p->text, "fp%" PRIu32 "[%" PRIu32 "][%" PRIu32 "]", first, third >> 16, second);
            print_list(p, instruction, 3, "ft");
            break;
        default:
            if (opcode >= TPF_OP_DCL_INPUT && opcode <= TPF_OP_DCL_OUTPUT_SIV)
                print_input_or_output(p, instruction);
            else if (!print_token_field(p, opcode, instruction->token))
                print_operand_and_words(p, instruction);
    }
}

void asm_print_declaration(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    if (instruction->opcode == TPF_OP_CUSTOM_DATA)
    {
        print_custom_data(p, instruction);
        return;
    }
    print_opcode(p, instruction);
    if (instruction->opcode == TPF_OP_DCL_GLOBAL_FLAGS)
    {
        print_global_flags(p, instruction->token);
        return;
    }
    asm_put(p, " ");
    print_body(p, instruction);
}
