/* Vulkan cannot choose between variables, so an access through a chosen handle becomes a switch with an access to
 * each resource that could be meant: those that the shader ever chooses, and that have the right type. */
#include "lower/gradients.h"

#define MAX_CHOSEN 64
#define MAX_INSTRUCTIONS (1u << 21)
#define MAX_OPERANDS VSIR_IMAGE_OPERAND_COUNT
/* A result's components, and a residency code. */
#define MAX_PARTS 5

struct choices
{
    /* The declared resources that are ever chosen. */
    uint32_t resources[MAX_CHOSEN], count;
    /* The residency code of the last access, if that was expanded. */
    vsir_id residency;
};

struct access
{
    struct vsir_instruction instruction;
    vsir_id operands[MAX_OPERANDS];
    uint32_t part_count;
};

static bool prepare(struct vsir_job *job)
{
    const struct vsir_program *program = job->program;
    struct choices *choices;

    if (!program->has_op[VSIR_OP_CHOSEN_HANDLE])
        return false;
    job->state = choices = ARENA_NEW(program->arena, struct choices, 1);
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        if ((program->resources.items[i].flags & (VSIR_RESOURCE_CHOSEN | VSIR_RESOURCE_HEAP)) != VSIR_RESOURCE_CHOSEN)
            continue;
        if (choices->count == MAX_CHOSEN)
            fail_unsupported(program->context, TARGET_ERROR_LIMIT,
                    "The shader chooses at run time between more than %u declared resources.", MAX_CHOSEN);
        choices->resources[choices->count++] = i;
    }
    return true;
}

/* A 64-bit atomic may also work on texels that are declared as words. */
static bool has_texels_of(const struct vsir_resource *candidate, const struct vsir_resource *model)
{
    const vsir_type wanted = vsir_data_scalar(model->data_type), declared = vsir_data_scalar(candidate->data_type);

    return declared == wanted || (wanted == VSIR_U64 && declared == VSIR_U32);
}

static bool has_type_of(const struct vsir_resource *candidate, const struct vsir_resource *model)
{
    if (candidate->descriptor_type != model->descriptor_type || candidate->kind != model->kind)
        return false;
    if (model->kind == VSIR_RESOURCE_STRUCTURED_BUFFER)
        return candidate->size == model->size;
    return !((candidate->flags ^ model->flags) & VSIR_RESOURCE_FEEDBACK) && has_texels_of(candidate, model);
}

/* Gives at least one. The heap, if it is among them, comes first. */
static uint32_t find_candidates(const struct vsir_job *job, vsir_id handle, uint32_t candidates[MAX_CHOSEN + 1])
{
    const struct vsir_resource *model = vsir_resource_of(job->program, handle);
    const struct choices *choices = job->state;
    uint32_t count = (model->flags & VSIR_RESOURCE_HEAP) && (model->flags & VSIR_RESOURCE_CHOSEN);

    candidates[0] = vsir_get(job->program, handle)->literal;
    for (uint32_t i = 0; i < choices->count; ++i)
    {
        if (has_type_of(&job->program->resources.items[choices->resources[i]], model))
            candidates[count++] = choices->resources[i];
    }
    /* Such a model only gives the type, and its index is a register's number. */
    if (!count && (model->flags & VSIR_RESOURCE_HEAP))
        fail_invalid(job->program->context, TARGET_ERROR_BAD_BINDING,
                "A resource is chosen at run time, but none that is chosen has the type that it is used as.");
    return max_u32(count, 1);
}

static vsir_id build_handle(struct vsir_job *job, vsir_id model, uint32_t resource)
{
    const vsir_id index = vsir_get(job->program, model)->operands[0];
    const vsir_id handle = vsir_build(&job->cursor.b, VSIR_OP_HANDLE, VSIR_HANDLE, resource, WORDS(index));

    vsir_get(job->program, handle)->flags = vsir_get(job->program, model)->flags;
    return handle;
}

/* "resources" has one for each operand that is a handle. */
static void build_access(struct vsir_job *job, const struct access *access, const uint32_t *resources, vsir_id *parts)
{
    const struct vsir_instruction *original = &access->instruction;
    const bool is_sparse = original->flags & VSIR_FLAG_SPARSE;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id operands[MAX_OPERANDS], result;

    for (uint32_t i = 0; i < original->operand_count; ++i)
    {
        operands[i] = access->operands[i];
        if (vsir_type_of(job->program, operands[i]) == VSIR_HANDLE)
            operands[i] = build_handle(job, operands[i], resources[i]);
    }
    result = vsir_build(b, original->op, original->type, original->literal, operands, original->operand_count);
    vsir_get(job->program, result)->flags = original->flags;
    if (is_sparse)
        parts[access->part_count - 1] = vsir_build1(b, VSIR_OP_RESIDENCY, VSIR_U32, result);
    for (uint32_t i = 0; i + is_sparse < access->part_count; ++i)
        parts[i] = vsir_build_extract(b, result, i);
}

static void join_arms(struct vsir_builder *b, const struct access *access, vsir_id (*arm_parts)[MAX_PARTS],
        const uint32_t *arm_ends, uint32_t count, vsir_id *parts)
{
    for (uint32_t i = 0; i < access->part_count; ++i)
    {
        const struct vsir_instruction *phi;

        parts[i] = vsir_build_phi(b, vsir_type_of(b->program, arm_parts[0][i]), count);
        phi = vsir_get(b->program, parts[i]);
        for (uint32_t arm = 0; arm < count; ++arm)
        {
            phi->operands[arm] = arm_parts[arm][i];
            vsir_phi_blocks(phi)[arm] = arm_ends[arm];
        }
    }
}

/* Settles the handles from "operand" on. Recursion is bounded: an access has two handles at most, its first operands
 * or one after a ray query's number. */
static void expand(
        struct vsir_job *job, const struct access *access, uint32_t operand, uint32_t resources[2], vsir_id *parts)
{
    const vsir_id handle = operand < 2 ? access->operands[operand] : 0;
    uint32_t candidates[MAX_CHOSEN + 1], arm_ends[MAX_CHOSEN + 1], count = 1, header, merge;
    vsir_id arm_parts[MAX_CHOSEN + 1][MAX_PARTS];
    struct vsir_builder *b = &job->cursor.b;

    if (operand == 2)
    {
        build_access(job, access, resources, parts);
        return;
    }
    candidates[0] = vsir_get(job->program, handle)->literal;
    if (vsir_get(job->program, handle)->op == VSIR_OP_CHOSEN_HANDLE)
        count = find_candidates(job, handle, candidates);
    if (count == 1)
    {
        resources[operand] = candidates[0];
        expand(job, access, operand + 1, resources, parts);
        return;
    }

    header = b->block;
    merge = vsir_add_block(job->program, b->function);
    vsir_end_with_switch(b, vsir_get(job->program, handle)->operands[1], count - 1);
    vsir_current_block(b)->hints = 0;
    for (uint32_t i = 0; i < count; ++i)
    {
        b->block = vsir_add_block(job->program, b->function);
        b->function->blocks.items[header].successors[i] = b->block;
        if (i)
            b->function->blocks.items[header].case_values[i - 1] = candidates[i] + 1;
        resources[operand] = candidates[i];
        expand(job, access, operand + 1, resources, arm_parts[i]);
        arm_ends[i] = b->block;
        vsir_end_with_jump(b, merge);
    }
    b->block = merge;
    join_arms(b, access, arm_parts, arm_ends, count, parts);
}

/* Returns false if a handle has several candidates. */
static bool settle_in_place(struct vsir_job *job, const struct vsir_instruction *instruction)
{
    uint32_t candidates[MAX_CHOSEN + 1];
    bool is_settled = true;

    for (uint32_t i = 0; i < min_u32(instruction->operand_count, 2); ++i)
    {
        const vsir_id handle = instruction->operands[i];

        if (vsir_get(job->program, handle)->op != VSIR_OP_CHOSEN_HANDLE)
            continue;
        if (find_candidates(job, handle, candidates) == 1)
            instruction->operands[i] = build_handle(job, handle, candidates[0]);
        else
            is_settled = false;
    }
    return is_settled;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct access access = {.instruction = *vsir_get(job->program, id)};
    const vsir_type type = access.instruction.type;
    const uint32_t components = type == VSIR_VOID ? 0 : vsir_type_components(type);
    struct choices *choices = job->state;
    vsir_id parts[MAX_PARTS] = {0};
    uint32_t resources[2] = {0};

    if (access.instruction.op == VSIR_OP_RESIDENCY && choices->residency)
        vsir_replace(job->program, id, choices->residency);
    choices->residency = 0;
    if (settle_in_place(job, &access.instruction))
        return;
    if (job->program->instructions.count > MAX_INSTRUCTIONS)
        fail_unsupported(job->program->context, TARGET_ERROR_LIMIT,
                "With an access for each resource that it may choose, the shader has more than %u values.",
                MAX_INSTRUCTIONS);

    lower_image_operands(job->program, id, access.operands);
    /* The lanes of a quad may go different ways. */
    if (access.instruction.op == VSIR_OP_SAMPLE && vsir_is_convergent(&access.instruction))
    {
        lower_add_gradients(job, access.operands, lower_derivative);
        access.instruction.operand_count = VSIR_IMAGE_OPERAND_COUNT;
    }
    access.part_count = components + !!(access.instruction.flags & VSIR_FLAG_SPARSE);
    expand(job, &access, 0, resources, parts);
    choices->residency = parts[components];
    if (components)
        vsir_replace(job->program, id, vsir_build_vector(&job->cursor.b, parts, components));
    else
        vsir_remove(&job->cursor);
}

const struct vsir_pass lower_chosen_handles = {.name = "chosen-handles",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_CBUFFER_LOAD, VSIR_OP_BUFFER_LOAD, VSIR_OP_BUFFER_STORE, VSIR_OP_BUFFER_ATOMIC,
                VSIR_OP_BUFFER_SIZE, VSIR_OP_COUNTER_ADD, VSIR_OP_IMAGE_ATOMIC, VSIR_OP_IMAGE_LOAD, VSIR_OP_IMAGE_STORE,
                VSIR_OP_SAMPLE, VSIR_OP_GATHER, VSIR_OP_QUERY_LOD, VSIR_OP_IMAGE_SIZE, VSIR_OP_IMAGE_LEVELS,
                VSIR_OP_IMAGE_SAMPLES, VSIR_OP_RESIDENCY, VSIR_OP_TRACE_RAY, VSIR_OP_QUERY_START,
                VSIR_OP_WRITE_FEEDBACK)};
