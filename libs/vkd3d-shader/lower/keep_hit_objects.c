/* Keeps a loop from making a hit object over one that is still in use. SPIR-V cannot copy them, so an object is the
 * number of a slot, and each place that makes one has its own.
 *
 * An object of an earlier iteration can only have come round through a phi at the head of an enclosing loop. So a place
 * gets a further slot for each such phi, and takes the first that none of them holds. */
#include "lower/flow.h"
#include "lower/support.h"

#define MAX_HOLDERS 16

struct objects
{
    /* By instruction: it is the number of an object; it is the COPY that gives a new object its number. */
    bool *is_object, *is_new;
    uint32_t instruction_count;
    bool any_is_stored, any_is_phi;
    const struct flow *flow;
};

static bool makes_object(enum vsir_opcode op)
{
    return op >= VSIR_OP_HIT_TRACE && op <= VSIR_OP_HIT_MAKE_EMPTY;
}

static void find_objects(const struct vsir_program *program, struct objects *objects)
{
    const struct vsir_id_list accesses = vsir_all_accesses(program);
    VECTOR(vsir_id) stack = {0};

    for (uint32_t i = 0; i < accesses.count; ++i)
    {
        const struct vsir_instruction *access = vsir_get(program, accesses.ids[i]);

        if (access->op < VSIR_OP_HIT_TRACE || access->op > VSIR_OP_HIT_GET)
            continue;
        objects->is_new[access->operands[0]] |= makes_object(access->op);
        *VECTOR_PUSH(program->arena, &stack) = access->operands[0];
    }
    while (stack.count)
    {
        const vsir_id id = stack.items[--stack.count];
        const struct vsir_instruction *value = vsir_get(program, id);

        if (!id || objects->is_object[id] || vsir_is_global(program, id))
            continue;
        objects->is_object[id] = true;
        objects->any_is_phi |= value->op == VSIR_OP_PHI;
        if (value->op != VSIR_OP_COPY && value->op != VSIR_OP_PHI && value->op != VSIR_OP_SELECT)
        {
            objects->any_is_stored = true;
            continue;
        }
        for (uint32_t i = value->op == VSIR_OP_SELECT; i < value->operand_count; ++i)
            *VECTOR_PUSH(program->arena, &stack) = value->operands[i];
    }
}

static _Noreturn void refuse(const struct vsir_program *program, const char *how)
{
    fail_unsupported(program->context, TARGET_ERROR_INEXPRESSIBLE,
            "The shader makes NVAPI's hit objects in a loop and keeps them %s, but SPIR-V cannot copy one.", how);
}

static uint32_t find_holders(const struct vsir_job *job, vsir_id holders[MAX_HOLDERS])
{
    const struct objects *objects = job->state;
    const struct vsir_loop_forest *forest = &objects->flow->forest;
    const struct vsir_program *program = job->program;
    uint32_t loop = forest->innermost[job->cursor.b.block], count = 0;

    if (objects->any_is_stored && (loop || forest->irreducible))
        refuse(program, "in an array");
    if (objects->any_is_phi && forest->irreducible)
        refuse(program, "across a cycle that has several entries");
    for (; loop; loop = forest->loops[loop].parent)
    {
        VSIR_FOR_EACH_PHI (id, program, &job->cursor.b.function->blocks.items[forest->loops[loop].header])
        {
            if (!objects->is_object[id])
                continue;
            if (count == MAX_HOLDERS)
                refuse(program, "in more than 16 variables");
            holders[count++] = id;
        }
    }
    return count;
}

static vsir_id is_held(struct vsir_builder *b, vsir_id slot, const vsir_id *holders, uint32_t count)
{
    vsir_id any = 0;

    for (uint32_t i = 0; i < count; ++i)
    {
        const vsir_id holds = vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, holders[i], slot);

        any = any ? vsir_build2(b, VSIR_OP_LOGICAL_OR, VSIR_BOOL, any, holds) : holds;
    }
    return any;
}

static void choose_slot(void *data, vsir_id id)
{
    struct vsir_job *job = data;
    const struct objects *objects = job->state;
    struct vsir_program *program = job->program;
    vsir_id holders[MAX_HOLDERS], number = vsir_get(program, id)->operands[0];

    if (id >= objects->instruction_count || !objects->is_new[id])
        return;
    for (uint32_t count = find_holders(job, holders), i = 0; i < count; ++i)
    {
        const vsir_id slot = vsir_u32(program, program->properties.hit_object_count++);

        number = vsir_build_select(&job->cursor.b, is_held(&job->cursor.b, slot, holders, count), number, slot);
    }
    vsir_replace(program, id, number);
}

static void keep_hit_objects(struct vsir_job *job)
{
    static const uint8_t wanted[VSIR_OP_COUNT] = {[VSIR_OP_COPY] = 1};
    struct vsir_program *program = job->program;
    struct objects objects = {.instruction_count = program->instructions.count};

    if (!program->properties.hit_object_count)
        return;
    objects.is_object = ARENA_NEW(program->arena, bool, objects.instruction_count);
    objects.is_new = ARENA_NEW(program->arena, bool, objects.instruction_count);
    find_objects(program, &objects);
    objects.flow = flow_graph_of(job, VSIR_FUNCTION_MAIN);
    job->state = &objects;
    vsir_walk(&job->cursor, program, &program->functions[VSIR_FUNCTION_MAIN], wanted, choose_slot, job);
    job->state = NULL;
}

const struct vsir_pass lower_keep_hit_objects = {
        .name = "keep-hit-objects", .stages = RAY_STAGES, .run = keep_hit_objects};
