/* Lays out the listing, and prints the instructions that are not declarations. */
#include "d3d-asm/printer.h"
#include "dxbc/signature.h"

/* Direct3D's limit on nesting; deeper code is not indented further. */
#define MAX_INDENT 64

static bool has_test(enum tpf_opcode opcode)
{
    return opcode == TPF_OP_IF || opcode == TPF_OP_BREAKC || opcode == TPF_OP_CONTINUEC || opcode == TPF_OP_RETC
            || opcode == TPF_OP_CALLC || opcode == TPF_OP_DISCARD;
}

static void print_controls(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    static const char *const size_types[] = {"", "_rcpFloat", "_uint", "_3"};
    const enum tpf_opcode opcode = instruction->opcode;
    const uint32_t token = instruction->token;

    if (has_test(opcode))
        asm_put(p, token & TPF_TEST_NONZERO ? "_nz" : "_z");
    if (opcode == TPF_OP_RESINFO)
        asm_put(p, size_types[tpf_get(token, TPF_OPCODE_RESINFO_TYPE)]);
    if (opcode == TPF_OP_SAMPLE_INFO && token & TPF_SAMPLE_INFO_UINT)
        asm_put(p, "_uint");
    if (opcode == TPF_OP_SYNC)
        string_buffer_printf(p->text, "%s%s%s%s", token & TPF_SYNC_UAV_GLOBAL ? "_uglobal" : "",
                token & TPF_SYNC_UAV_GROUP ? "_ugroup" : "", token & TPF_SYNC_GROUP_SHARED ? "_g" : "",
                token & TPF_SYNC_THREADS ? "_t" : "");
    else if (token & TPF_SATURATE)
        asm_put(p, "_sat");
}

static void print_extensions(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    if (instruction->offsets)
        string_buffer_printf(p->text, "(%" PRId32 ",%" PRId32 ",%" PRId32 ")", tpf_texel_offset(instruction, 0),
                tpf_texel_offset(instruction, 1), tpf_texel_offset(instruction, 2));
    if (instruction->dimension)
    {
        asm_put(p, "(");
        asm_print_dimension(p, instruction->dimension);
        if (instruction->stride)
            string_buffer_printf(p->text, ", stride=%u", instruction->stride);
        asm_put(p, ")");
    }
    if (instruction->return_types)
        asm_print_return_types(p, instruction->return_types);
}

static void print_precise_mask(const struct asm_printer *p, uint32_t mask)
{
    if (!mask)
        return;
    asm_put(p, mask == 0xf ? " [precise" : " [precise(");
    for (uint32_t i = 0; i < 4 && mask != 0xf; ++i)
        string_buffer_append(p->text, &"xyzw"[i], mask >> i & 1);
    asm_put(p, mask == 0xf ? "]" : ")]");
}

static void print_instruction(const struct asm_printer *p, const struct tpf_instruction *instruction)
{
    const struct tpf_opcode_info *info = &tpf_opcodes[instruction->opcode];

    asm_colour(p, ASM_OPCODE);
    asm_put(p, info->name);
    asm_put(p, instruction->offsets ? "_aoffimmi" : "");
    print_controls(p, instruction);
    asm_put(p, instruction->dimension ? "_indexable" : "");
    asm_colour(p, ASM_PLAIN);
    print_extensions(p, instruction);
    print_precise_mask(p, tpf_get(instruction->token, TPF_OPCODE_PRECISE_MASK));
    for (uint32_t i = 0; i < (uint32_t)info->destination_count + info->source_count; ++i)
    {
        asm_put(p, i ? ", " : " ");
        asm_print_operand(p, &instruction->operands[i],
                i < info->destination_count ? info->destinations[i] : info->sources[i - info->destination_count]);
    }
    if (instruction->opcode == TPF_OP_INTERFACE_CALL)
        string_buffer_printf(p->text, "[%" PRIu32 "]", tpf_word(instruction, 0));
}

void asm_print_margin(const struct asm_printer *p, uint32_t position, uint32_t depth)
{
    if (p->formatting & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_OFFSETS)
    {
        asm_colour(p, ASM_COMMENT);
        string_buffer_printf(p->text, "/* 0x%04" PRIx32 " */ ", position * 4);
        asm_colour(p, ASM_PLAIN);
    }
    if (p->formatting & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT)
        string_buffer_printf(p->text, "%*s", (int)min_u32(depth, MAX_INDENT) * 4, "");
}

/* "names" may be NULL. */
static void print_code(const struct asm_printer *p, const struct asm_names *names)
{
    uint32_t depth = 0;

    for (uint32_t i = 0; i < p->shader.instruction_count; ++i)
    {
        const struct tpf_instruction *instruction = &p->shader.instructions[i];
        const enum tpf_opcode opcode = instruction->opcode;

        depth -= depth
                && (opcode == TPF_OP_ELSE || opcode == TPF_OP_ENDIF || opcode == TPF_OP_ENDLOOP
                        || opcode == TPF_OP_ENDSWITCH);
        asm_print_margin(p, instruction->position, depth);
        if (tpf_opcodes[opcode].group == TPF_GROUP_DECLARATION)
            asm_print_declaration(p, instruction);
        else
            print_instruction(p, instruction);
        if (names)
            asm_print_names(p, names, instruction);
        asm_put(p, "\n");
        depth += opcode == TPF_OP_IF || opcode == TPF_OP_ELSE || opcode == TPF_OP_LOOP || opcode == TPF_OP_SWITCH;
    }
}

static void print_signatures(const struct asm_printer *p, const struct dxbc_container *container)
{
    struct vkd3d_shader_signature signatures[VSIR_SIGNATURE_COUNT];

    for (uint32_t kind = 0; kind < VSIR_SIGNATURE_COUNT; ++kind)
        signatures[kind] = dxbc_read_signature(p->context, container, kind);
    asm_print_signatures(p, signatures);
}

void d3d_asm_write(struct shader_context *context, const struct dxbc_container *container, uint32_t formatting,
        struct string_buffer *text)
{
    const struct asm_printer p = {context, text, formatting, tpf_decode(context, dxbc_find_tpf(container))};

    asm_colour(&p, ASM_OPCODE);
    string_buffer_printf(text, "%cs_%" PRIu32 "_%" PRIu32, "pvghdc"[p.shader.stage], p.shader.major, p.shader.minor);
    asm_colour(&p, ASM_PLAIN);
    asm_put(&p, "\n");
    if (formatting & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_IO_SIGNATURES)
        print_signatures(&p, container);
    print_code(&p, formatting & D3D_ASM_NAMES ? asm_read_names(&context->arena, container, &p.shader) : NULL);
}
