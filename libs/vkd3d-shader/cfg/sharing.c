#include "cfg/sharing.h"

#define BITS_FOR_EACH_KIND 32u
/* How many levels of arithmetic two addresses are compared through. Front ends build it anew for each access. */
#define ADDRESS_DEPTH 4u

enum access_flag
{
    READS = 0x1,
    WRITES = 0x2,
    /* The literal names a variable, or operand 0 is an address; otherwise that is a handle. */
    OF_VARIABLE = 0x4,
    BY_ADDRESS = 0x8,
};

const struct vsir_access vsir_accesses[VSIR_OP_COUNT] = {
        [VSIR_OP_LOAD] = {READS | OF_VARIABLE, 0},
        [VSIR_OP_STORE] = {WRITES | OF_VARIABLE, 0},
        [VSIR_OP_ATOMIC] = {READS | WRITES | OF_VARIABLE, 0},
        [VSIR_OP_BLOCK_LOAD] = {READS, 1},
        [VSIR_OP_BLOCK_STORE] = {WRITES, 1},
        [VSIR_OP_BLOCK_ATOMIC] = {READS | WRITES, 1},
        [VSIR_OP_ADDRESS_LOAD] = {READS | BY_ADDRESS, 1},
        [VSIR_OP_ADDRESS_STORE] = {WRITES | BY_ADDRESS, 1},
        [VSIR_OP_ADDRESS_ATOMIC] = {READS | WRITES | BY_ADDRESS, 1},
        [VSIR_OP_IMAGE_ATOMIC] = {READS | WRITES, 1},
        [VSIR_OP_COUNTER_ADD] = {READS | WRITES, 0},
        [VSIR_OP_IMAGE_LOAD] = {READS, VSIR_IMAGE_COORDINATES},
        [VSIR_OP_IMAGE_STORE] = {WRITES, VSIR_IMAGE_COORDINATES},
};

static bool is_shared_variable(const struct vsir_variable *variable)
{
    return variable->storage == VSIR_STORAGE_GROUP_SHARED || variable->storage == VSIR_STORAGE_TASK_PAYLOAD;
}

bool vsir_has_shared_memory(const struct vsir_program *program)
{
    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        if (is_shared_variable(&program->variables.items[i]))
            return true;
    }
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        if (program->resources.items[i].descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV)
            return true;
    }
    return false;
}

/* Gives the bit of the object that an access is to, or 0 if lanes do not share it. */
static uint64_t find_object(
        const struct vsir_program *program, const struct vsir_instruction *instruction, bool *is_coherent)
{
    const struct vsir_resource *resource;
    uint32_t index;

    if (vsir_accesses[instruction->op].flags & OF_VARIABLE)
    {
        index = instruction->op == VSIR_OP_ATOMIC ? vsir_atomic_variable(instruction->literal) : instruction->literal;
        *is_coherent = true;
        return is_shared_variable(&program->variables.items[index]) ? 1ull << index % BITS_FOR_EACH_KIND : 0;
    }
    if (vsir_accesses[instruction->op].flags & BY_ADDRESS)
    {
        *is_coherent = instruction->literal & VSIR_ADDRESS_COHERENT;
        return instruction->literal & VSIR_ADDRESS_READ_ONLY ? 0 : 1ull << (2 * BITS_FOR_EACH_KIND - 1);
    }
    resource = vsir_resource_of(program, instruction->operands[0]);
    if (resource->descriptor_type != VKD3D_SHADER_DESCRIPTOR_TYPE_UAV)
        return 0;
    /* The views that lowering makes of a buffer share its record. Any two views of a heap may be of one buffer. */
    index = resource->record ? resource->record : vsir_get(program, instruction->operands[0])->literal;
    if (resource->flags & VSIR_RESOURCE_HEAP)
        index = UINT32_MAX;
    *is_coherent = resource->flags & VSIR_RESOURCE_COHERENT;
    return 1ull << (BITS_FOR_EACH_KIND + index % BITS_FOR_EACH_KIND);
}

struct vsir_sharing vsir_look_up_sharing(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);
    const uint32_t flags = vsir_accesses[instruction->op].flags;
    bool is_coherent = false;
    uint64_t object;

    if (!flags)
        return (struct vsir_sharing){.is_convergent = vsir_is_convergent(instruction)};
    object = find_object(program, instruction, &is_coherent);
    return (struct vsir_sharing){.reads = flags & READS ? object : 0,
            .writes = flags & WRITES ? object : 0,
            .polls = (flags & READS) && (is_coherent || (flags & WRITES)) ? object : 0};
}

static void add_block(struct vsir_sharing *sum, const struct vsir_program *program, const struct vsir_block *block)
{
    VSIR_FOR_EACH_IN_BLOCK (id, program, block)
    {
        const struct vsir_sharing sharing = vsir_sharing_of(program, id);

        vsir_add_sharing(sum, &sharing);
    }
}

struct vsir_sharing *vsir_sharing_of_loops(
        const struct vsir_program *program, const struct vsir_function *function, const struct vsir_analyses *analyses)
{
    const struct vsir_loop_forest *forest = &analyses->forest;
    struct vsir_sharing *loops = ARENA_NEW(program->scratch, struct vsir_sharing, forest->count);

    for (uint32_t block = 0; block < analyses->cfg.block_count; ++block)
    {
        if (forest->innermost[block])
            add_block(&loops[forest->innermost[block]], program, &function->blocks.items[block]);
    }
    for (uint32_t loop = forest->count - 1; loop; --loop)
    {
        if (forest->loops[loop].parent)
            vsir_add_sharing(&loops[forest->loops[loop].parent], &loops[loop]);
    }
    return loops;
}

static uint64_t mix(uint64_t key, uint64_t word)
{
    return (key ^ key >> 31 ^ word) * 0x9e3779b97f4a7c15ull;
}

/* "depth" bounds the recursion. */
static uint64_t value_key(const struct vsir_program *program, vsir_id id, uint32_t depth)
{
    const struct vsir_instruction *value = vsir_get(program, id);
    uint64_t key = mix(mix(1, value->op), value->literal);

    if (!depth || !value->operand_count || vsir_accesses[value->op].flags)
        return id;
    if (value->op == VSIR_OP_COPY)
        return value_key(program, value->operands[0], depth - 1);
    for (uint32_t i = 0; i < value->operand_count; ++i)
        key = mix(key, value_key(program, value->operands[i], depth - 1));
    return key;
}

uint64_t vsir_address_key(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);
    const vsir_id address = vsir_operand(instruction, vsir_accesses[instruction->op].address_operand);
    bool is_coherent;

    return mix(mix(1, find_object(program, instruction, &is_coherent)), value_key(program, address, ADDRESS_DEPTH));
}

bool vsir_has_constant_address(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);
    const vsir_id address = vsir_operand(instruction, vsir_accesses[instruction->op].address_operand);

    return !address || vsir_is_global(program, address);
}

bool vsir_is_wide_access(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);
    const vsir_type type = instruction->type ? instruction->type : vsir_type_of(program, vsir_operand(instruction, 2));

    if (instruction->op == VSIR_OP_IMAGE_LOAD || instruction->op == VSIR_OP_IMAGE_STORE)
        return false;
    return vsir_type_components(type) * vsir_type_bits(type) > 32;
}
