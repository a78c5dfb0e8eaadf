/* Ends an instruction's line with the names that the source had for its registers. */
#include "d3d-asm/printer.h"
#include "vkd3d-common/hash_table.h"
#include "vkd3d-common/printable.h"
#include "vkd3d-common/vector.h"

#define ROW_BYTES 16
/* Finding a buffer's variables takes a search of all buffers, so only this many get them. */
#define MAX_NAMED_BUFFERS 256

struct declared_range
{
    const struct reflected_binding *binding;
    struct reflected_variables variables;
};

struct asm_names
{
    VECTOR(struct declared_range) ranges;
    /* From a register's type and first index to 1 + its range. */
    struct hash_table declared;
};

void asm_add_name(const struct asm_printer *p, struct asm_comment *comment, const char *name)
{
    for (uint32_t i = 0; i < comment->count; ++i)
    {
        if (comment->names[i] == name)
            return;
    }
    if (comment->count == ARRAY_SIZE(comment->names))
        return;
    comment->names[comment->count++] = name;
    asm_colour(p, ASM_COMMENT);
    asm_put(p, comment->count == 1 ? " // " : ", ");
    printable_put(p->text, name);
    asm_colour(p, ASM_PLAIN);
}

/* Returns false for a register that is no descriptor. */
static bool find_descriptor_type(const struct tpf_operand *operand, enum vkd3d_shader_descriptor_type *type)
{
    /* In the order of the descriptor types. */
    static const uint8_t registers[] = {
            TPF_REGISTER_RESOURCE, TPF_REGISTER_UAV, TPF_REGISTER_CONSTANT_BUFFER, TPF_REGISTER_SAMPLER};
    const uint8_t *found = memchr(registers, operand->type, sizeof(registers));

    if (found)
        *type = (enum vkd3d_shader_descriptor_type)(found - registers);
    return found;
}

static uint32_t count_operands(const struct tpf_instruction *instruction)
{
    return (uint32_t)tpf_opcodes[instruction->opcode].destination_count + tpf_opcodes[instruction->opcode].source_count;
}

static const struct reflected_binding *find_binding(
        const struct tpf_shader *shader, struct reflected_bindings bindings, const struct tpf_instruction *declaration)
{
    const struct tpf_operand *operand = declaration->operands;
    enum vkd3d_shader_descriptor_type type;

    if (!count_operands(declaration) || !find_descriptor_type(operand, &type))
        return NULL;
    if (!tpf_has_ranges(shader))
        return reflection_find_binding(bindings, type, 0, operand->values[0]);
    /* The space is a declaration's last word. */
    return reflection_find_binding(
            bindings, type, tpf_word(declaration, declaration->word_count - 1), operand->values[1]);
}

const struct asm_names *asm_read_names(
        struct arena *arena, const struct dxbc_container *container, const struct tpf_shader *shader)
{
    const struct reflected_bindings bindings = reflection_read_bindings(arena, container);
    struct asm_names *names = ARENA_NEW(arena, struct asm_names, 1);
    uint32_t declaration_count = 0, buffer_count = 0;

    for (uint32_t i = 0; i < shader->instruction_count && declaration_count < REFLECTION_MAX_RECORDS; ++i)
    {
        const struct tpf_instruction *instruction = &shader->instructions[i];
        struct declared_range range = {0};

        if (tpf_opcodes[instruction->opcode].group != TPF_GROUP_DECLARATION)
            continue;
        ++declaration_count;
        if (!(range.binding = find_binding(shader, bindings, instruction)))
            continue;
        if (range.binding->type == VKD3D_SHADER_DESCRIPTOR_TYPE_CBV && buffer_count++ < MAX_NAMED_BUFFERS)
            range.variables = reflection_read_buffer(arena, container, range.binding);
        *VECTOR_PUSH(arena, &names->ranges) = range;
        *hash_table_slot(arena, &names->declared, instruction->operands->type, instruction->operands->values[0]) =
                names->ranges.count;
    }
    return names;
}

/* Compilers fill the idle lanes of a swizzle with components that are read. */
static void add_variables(const struct asm_printer *p, struct asm_comment *comment, const struct declared_range *range,
        const struct tpf_operand *operand)
{
    const uint32_t row = operand->values[tpf_has_ranges(&p->shader) ? 2 : 1];

    for (uint32_t lane = 0; lane < 4; ++lane)
    {
        const struct reflected_variable *variable =
                reflection_find_variable(range->variables, 0, row * ROW_BYTES + tpf_swizzled(operand, lane) * 4);

        if (variable)
            asm_add_name(p, comment, variable->name);
    }
}

void asm_print_names(
        const struct asm_printer *p, const struct asm_names *names, const struct tpf_instruction *instruction)
{
    const bool is_declaration = tpf_opcodes[instruction->opcode].group == TPF_GROUP_DECLARATION;
    struct asm_comment comment = {0};

    for (uint32_t i = 0; i < count_operands(instruction); ++i)
    {
        const struct tpf_operand *operand = &instruction->operands[i];
        const uint32_t index = hash_table_get(&names->declared, operand->type, operand->values[0]);

        if (!index)
            continue;
        if (is_declaration || !names->ranges.items[index - 1].variables.count)
            asm_add_name(p, &comment, names->ranges.items[index - 1].binding->name);
        else
            add_variables(p, &comment, &names->ranges.items[index - 1], operand);
    }
}
