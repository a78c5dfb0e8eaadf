/* Checks one instruction: its types against its signature, and what its literal names. */
#include "vsir/validator.h"

/* "shared" is the one type that the letters i, f and s stand for, or VSIR_VOID until it is known. */
static bool fits_letter(char letter, vsir_type type, vsir_type *shared)
{
    if (letter == 'i' || letter == 'f' || letter == 's')
    {
        if (*shared != VSIR_VOID)
            return type == *shared;
        *shared = type;
    }
    switch (letter)
    {
        case 'i':
        case 'I':
            return vsir_type_is_integer(type);
        case 'f':
        case 'G':
            return vsir_type_is_float(type);
        case 's':
            return type != VSIR_VOID && type < VSIR_HANDLE;
        case 'A':
            return type < VSIR_TYPE_LIMIT && vsir_type_scalar(type) != VSIR_VOID
                    && vsir_type_scalar(type) < VSIR_HANDLE;
        case 'b':
            return type == VSIR_BOOL;
        case 'U':
            return type == VSIR_U32;
        case 'F':
            return type == VSIR_F32;
        case 'H':
            return type == VSIR_HANDLE;
        default:
            return type == VSIR_VOID;
    }
}

static void validate_signature(const struct vsir_validator *v, const struct vsir_instruction *instruction)
{
    const char *const signature = vsir_opcodes[instruction->op].signature, *letter = signature + 2;
    vsir_type shared = VSIR_VOID;
    bool optional = false;

    if (!fits_letter(*signature, instruction->type, &shared))
        vsir_invalid(v, "The result does not fit the signature \"%s\".", signature);
    for (uint32_t i = 0; i < instruction->operand_count; ++i)
    {
        optional |= *letter == '?';
        letter += *letter == '?';
        if (!*letter)
            vsir_invalid(v, "There are too many operands for the signature \"%s\".", signature);
        if ((instruction->operands[i] || !optional)
                && !fits_letter(*letter, vsir_validate_use(v, instruction->operands[i]), &shared))
            vsir_invalid(v, "Operand %" PRIu32 " does not fit the signature \"%s\".", i, signature);
        letter += letter[1] != '*';
    }
    if (!optional && *letter && *letter != '?' && letter[1] != '*')
        vsir_invalid(v, "There are too few operands for the signature \"%s\".", signature);
}

static void validate_index(const struct vsir_validator *v, const char *what, uint32_t index, uint32_t count)
{
    if (index >= count)
        vsir_invalid(v, "There is no %s %" PRIu32 ".", what, index);
}

static void validate_type(const struct vsir_validator *v, const char *what, vsir_type actual, vsir_type expected)
{
    if (actual != expected)
        vsir_invalid(v, "The value does not have the type of %s.", what);
}

static void validate_variable(const struct vsir_validator *v, uint32_t index, vsir_type type)
{
    validate_index(v, "variable", index, v->program->variables.count);
    validate_type(v, "the variable", type, v->program->variables.items[index].type);
}

static void validate_io(const struct vsir_validator *v, uint32_t literal)
{
    const uint32_t signature = vsir_io_signature(literal), element = vsir_io_element(literal);

    validate_index(v, "signature", signature, VSIR_SIGNATURE_COUNT);
    validate_index(v, "element", element, v->program->signatures[signature].count);
    validate_index(v, "column", vsir_io_column(literal), v->program->signatures[signature].items[element].columns);
}

static void validate_components(const struct vsir_validator *v, const struct vsir_instruction *instruction)
{
    if (instruction->operand_count < 2 || instruction->operand_count != vsir_type_components(instruction->type))
        vsir_invalid(v, "A vector needs one operand for each of its two to four components.");
    for (uint32_t i = 0; i < instruction->operand_count; ++i)
        validate_type(v, "a component", vsir_type_of(v->program, instruction->operands[i]),
                vsir_type_scalar(instruction->type));
}

static uint32_t total_bits(vsir_type type)
{
    return vsir_type_bits(type) * vsir_type_components(type);
}

static void validate_meaning(const struct vsir_validator *v, const struct vsir_instruction *instruction)
{
    const struct vsir_program *program = v->program;
    const vsir_type type = instruction->type, first_type = vsir_type_of(program, vsir_operand(instruction, 0));
    const uint32_t literal = instruction->literal;

    switch (instruction->op)
    {
        case VSIR_OP_CONSTANT_VECTOR:
        case VSIR_OP_CONSTRUCT:
            validate_components(v, instruction);
            break;
        case VSIR_OP_JOIN:
            if (!v->function->structure)
                vsir_invalid(v, "A graph has phis, not joins.");
            for (uint32_t i = 0; i < instruction->operand_count; ++i)
                validate_type(v, "each operand", type, vsir_type_of(program, instruction->operands[i]));
            break;
        case VSIR_OP_COPY:
            validate_type(v, "its operand", type, first_type);
            break;
        case VSIR_OP_EXTRACT:
            validate_index(v, "component", literal, vsir_type_components(first_type));
            validate_type(v, "a component", type, vsir_type_scalar(first_type));
            break;
        case VSIR_OP_BITCAST:
            if (total_bits(type) != total_bits(first_type))
                vsir_invalid(v, "The two types differ in width.");
            FALLTHROUGH;
        case VSIR_OP_UCONVERT:
        case VSIR_OP_ANY_CONVERT:
        case VSIR_OP_SCONVERT:
        case VSIR_OP_FCONVERT:
            if (type == first_type)
                vsir_invalid(v, "The two types are the same.");
            break;
        case VSIR_OP_LOAD_TEMP:
        case VSIR_OP_STORE_TEMP:
            validate_index(v, "temp", literal, v->function->temps.count);
            validate_type(v, "the temp", type ? type : first_type, v->function->temps.items[literal]);
            break;
        case VSIR_OP_LOAD:
            validate_variable(v, literal, type);
            break;
        case VSIR_OP_STORE:
            validate_variable(v, literal, vsir_type_of(program, vsir_operand(instruction, 1)));
            break;
        case VSIR_OP_ATOMIC:
            validate_variable(v, vsir_atomic_variable(literal), type);
            break;
        case VSIR_OP_DISPATCH_MESH:
        case VSIR_OP_TRACE_RAY:
        case VSIR_OP_CALL_SHADER:
        case VSIR_OP_HIT_TRACE:
        case VSIR_OP_HIT_MAKE:
        case VSIR_OP_HIT_INVOKE:
        case VSIR_OP_HIT_ATTRIBUTES:
            validate_index(v, "variable", literal, program->variables.count);
            break;
        case VSIR_OP_LOAD_IO:
        case VSIR_OP_STORE_IO:
        case VSIR_OP_EVAL_CENTROID:
        case VSIR_OP_EVAL_SAMPLE:
        case VSIR_OP_EVAL_OFFSET:
            validate_io(v, literal);
            break;
        case VSIR_OP_LOAD_SYSVAL:
            validate_index(v, "system value", literal, VSIR_SYSVAL_COUNT);
            validate_type(v, "the system value", type, vsir_sysval_type((enum vsir_sysval)literal));
            break;
        case VSIR_OP_HANDLE:
        case VSIR_OP_CHOSEN_HANDLE:
            validate_index(v, "resource", literal, program->resources.count);
            break;
        case VSIR_OP_RESIDENCY:
            if (vsir_get(program, instruction->operands[0])->next != v->id
                    || !(vsir_get(program, instruction->operands[0])->flags & VSIR_FLAG_SPARSE))
                vsir_invalid(v, "It does not directly follow its sparse operand.");
            break;
        default:
            break;
    }
}

static bool is_part_of(const struct vsir_instruction *instruction, vsir_id whole)
{
    return (instruction->op == VSIR_OP_EXTRACT || instruction->op == VSIR_OP_RESIDENCY)
            && vsir_operand(instruction, 0) == whole;
}

static void validate_loaded_vectors(const struct vsir_validator *v, const struct vsir_instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; ++i)
    {
        const vsir_id operand = instruction->operands[i];
        const struct vsir_instruction *load = vsir_get(v->program, operand);
        vsir_id part = load->next;

        if (load->op != VSIR_OP_BUFFER_LOAD || vsir_type_components(load->type) == 1)
            continue;
        while (part != v->id && is_part_of(vsir_get(v->program, part), operand))
            part = vsir_get(v->program, part)->next;
        if (part != v->id || !is_part_of(instruction, operand))
            vsir_invalid(v, "A vector from a buffer may be used only by the extracts that follow it.");
    }
}

void vsir_validate_instruction(const struct vsir_validator *v)
{
    const struct vsir_instruction *instruction = vsir_get(v->program, v->id);
    const struct vsir_instruction *next = vsir_get(v->program, instruction->next);

    validate_signature(v, instruction);
    validate_meaning(v, instruction);
    validate_loaded_vectors(v, instruction);
    if ((instruction->flags & VSIR_FLAG_SPARSE) && (next->op != VSIR_OP_RESIDENCY || vsir_operand(next, 0) != v->id))
        vsir_invalid(v, "It is sparse, but its residency does not follow.");
}
