/* Runs random functions, and checks that no value reaches a bound that the range analysis proved for it. */
#include "../check.h"

#include "lower/ranges.h"
#include "vsir/builder.h"

#include <stdlib.h>

#define PROGRAM_COUNT 3000
#define RUN_COUNT 6
#define MAX_VISIBLE 256
#define MAX_VALUES 4096
#define MAX_BLOCK_VISITS 60
#define GROUP_SIZE 16

struct generator
{
    struct vsir_builder b;
    /* The values that dominate the builder's place. */
    vsir_id visible[MAX_VISIBLE];
    uint32_t count;
};

static char name[32];
static uint64_t seed;
static unsigned long tight_bounds, bounded_phis;

static uint32_t below(uint32_t count)
{
    seed = seed * 6364136223846793005ull + 1442695040888963407ull;
    return (uint32_t)(seed >> 33) % count;
}

static uint32_t awkward_number(void)
{
    static const uint32_t bases[] = {0, 0, 0, 0, 8, 16, 0x10000, 0x40000000, 0x80000000};

    return bases[below(ARRAY_SIZE(bases))] + below(9) - 2;
}

static vsir_id any_constant(struct generator *g)
{
    return vsir_u32(g->b.program, awkward_number());
}

static vsir_id recent_value(struct generator *g)
{
    return g->visible[g->count - 1 - below(min_u32(g->count, 4))];
}

static vsir_id any_operand(struct generator *g)
{
    return below(3) ? any_constant(g) : g->visible[below(g->count)];
}

static void show(struct generator *g, vsir_id value)
{
    REQUIRE(g->count < MAX_VISIBLE);
    g->visible[g->count++] = value;
}

/* The forms in which compilers write a remainder, a number without some bits, and a magnitude. */
static vsir_id idiom(struct generator *g, vsir_id x)
{
    const vsir_id divisor = vsir_u32(g->b.program, max_u32(awkward_number(), 1));
    const enum vsir_opcode division = below(2) ? VSIR_OP_UDIV : VSIR_OP_SDIV;
    vsir_id part;

    if (!below(3))
    {
        part = vsir_build2(&g->b, VSIR_OP_ISUB, VSIR_U32, vsir_u32(g->b.program, 0), x);
        return vsir_build2(&g->b, VSIR_OP_SMAX, VSIR_U32, x, part);
    }
    if (below(2))
        part = vsir_build2(&g->b, VSIR_OP_AND, VSIR_U32, x, divisor);
    else
        part = vsir_build2(&g->b, VSIR_OP_IMUL, VSIR_U32, vsir_build2(&g->b, division, VSIR_U32, x, divisor), divisor);
    return vsir_build2(&g->b, VSIR_OP_ISUB, VSIR_U32, x, part);
}

static vsir_id arithmetic(struct generator *g, vsir_id x)
{
    static const uint8_t ops[] = {VSIR_OP_IADD, VSIR_OP_IADD, VSIR_OP_ISUB, VSIR_OP_IMUL, VSIR_OP_AND, VSIR_OP_OR,
            VSIR_OP_XOR, VSIR_OP_UMIN, VSIR_OP_UMAX, VSIR_OP_SMIN, VSIR_OP_SMAX, VSIR_OP_SHL, VSIR_OP_USHR,
            VSIR_OP_SSHR, VSIR_OP_UDIV, VSIR_OP_SDIV, VSIR_OP_UREM};
    const enum vsir_opcode op = ops[below(ARRAY_SIZE(ops))];
    vsir_id y = any_operand(g);

    if (!below(8))
        return idiom(g, x);
    if (op == VSIR_OP_SHL || op == VSIR_OP_USHR || op == VSIR_OP_SSHR)
        y = vsir_build_u32_op_constant(&g->b, VSIR_OP_AND, y, 31);
    if (op == VSIR_OP_UDIV || op == VSIR_OP_SDIV || op == VSIR_OP_UREM)
        y = vsir_build_u32_op_constant(&g->b, VSIR_OP_OR, y, 1);
    return vsir_build2(&g->b, op, VSIR_U32, x, y);
}

static vsir_id condition(struct generator *g, vsir_id x)
{
    static const uint8_t ops[] = {VSIR_OP_IEQ, VSIR_OP_INE, VSIR_OP_ULT, VSIR_OP_ULE, VSIR_OP_SLT, VSIR_OP_SLE};
    const enum vsir_opcode op = ops[below(ARRAY_SIZE(ops))];
    vsir_id y = any_operand(g);

    if (!below(4))
    {
        const vsir_id whole = below(4) ? x : recent_value(g);

        x = vsir_build2(&g->b, VSIR_OP_AND, VSIR_U32, x, y);
        y = below(2) ? vsir_u32(g->b.program, 0) : vsir_build2(&g->b, VSIR_OP_AND, VSIR_U32, whole, any_operand(g));
    }

    const vsir_id test = below(2) ? vsir_build2(&g->b, op, VSIR_BOOL, x, y) : vsir_build2(&g->b, op, VSIR_BOOL, y, x);
    const enum vsir_opcode connective = below(2) ? VSIR_OP_LOGICAL_AND : VSIR_OP_LOGICAL_OR;

    if (below(4))
        return test;
    if (!below(3))
        return vsir_build1(&g->b, VSIR_OP_LOGICAL_NOT, VSIR_BOOL, test);
    return vsir_build2(&g->b, connective, VSIR_BOOL, test, condition(g, recent_value(g)));
}

static void set_incoming(struct generator *g, vsir_id phi, uint32_t index, vsir_id value, uint32_t block)
{
    vsir_get(g->b.program, phi)->operands[index] = value;
    vsir_phi_blocks(vsir_get(g->b.program, phi))[index] = block;
}

static void branch_either_way(struct generator *g, vsir_id tested, uint32_t first, uint32_t second)
{
    const vsir_id test = condition(g, tested);
    const bool swaps = below(2);

    vsir_end_with_branch(&g->b, test, swaps ? second : first, swaps ? first : second);
}

static void statements(struct generator *g, uint32_t depth);

static void selection(struct generator *g, uint32_t depth)
{
    const uint32_t header = g->b.block, count = g->count;
    const uint32_t arm = vsir_add_block(g->b.program, g->b.function);
    const uint32_t merge = vsir_add_block(g->b.program, g->b.function);
    uint32_t arm_end;
    vsir_id value, phi;

    branch_either_way(g, recent_value(g), arm, merge);
    g->b.block = arm;
    statements(g, depth + 1);
    value = recent_value(g);
    arm_end = g->b.block;
    vsir_end_with_jump(&g->b, merge);

    g->count = count;
    g->b.block = merge;
    phi = vsir_build_phi(&g->b, VSIR_U32, 2);
    set_incoming(g, phi, 0, value, arm_end);
    set_incoming(g, phi, 1, recent_value(g), header);
    show(g, phi);
}

static void loop(struct generator *g, uint32_t depth)
{
    const uint32_t before = g->b.block, header = vsir_add_block(g->b.program, g->b.function);
    const uint32_t after = vsir_add_block(g->b.program, g->b.function);
    const bool tests_first = below(2);
    uint32_t count;
    vsir_id phi, next;

    vsir_end_with_jump(&g->b, header);
    g->b.block = header;
    phi = vsir_build_phi(&g->b, VSIR_U32, 2);
    set_incoming(g, phi, 0, any_operand(g), before);
    show(g, phi);
    count = g->count;
    if (tests_first)
    {
        const uint32_t body = vsir_add_block(g->b.program, g->b.function);

        branch_either_way(g, phi, body, after);
        g->b.block = body;
    }
    statements(g, depth + 1);
    if (below(3))
        next = vsir_build2(&g->b, VSIR_OP_IADD, VSIR_U32, phi, vsir_u32(g->b.program, below(6) - 2));
    else
        next = arithmetic(g, recent_value(g));
    set_incoming(g, phi, 1, next, g->b.block);
    if (tests_first)
        vsir_end_with_jump(&g->b, header);
    else
        branch_either_way(g, below(4) ? next : phi, header, after);
    g->count = count;
    g->b.block = after;
}

static void statements(struct generator *g, uint32_t depth)
{
    for (uint32_t count = 1 + below(4); count; --count)
    {
        const uint32_t kind = depth < 3 ? below(5) : 2;

        if (kind == 0)
            selection(g, depth);
        else if (kind == 1)
            loop(g, depth);
        else
            show(g, arithmetic(g, recent_value(g)));
    }
}

static uint32_t evaluate(const struct vsir_instruction *instruction, const uint32_t *values)
{
    const uint32_t x = values[vsir_operand(instruction, 0)], y = values[vsir_operand(instruction, 1)];
    const bool is_less = (int32_t)x < (int32_t)y;
    const uint32_t results[VSIR_OP_COUNT] = {[VSIR_OP_IADD] = x + y,
            [VSIR_OP_ISUB] = x - y,
            [VSIR_OP_IMUL] = x * y,
            [VSIR_OP_AND] = x & y,
            [VSIR_OP_OR] = x | y,
            [VSIR_OP_XOR] = x ^ y,
            [VSIR_OP_UMIN] = min_u32(x, y),
            [VSIR_OP_UMAX] = max_u32(x, y),
            [VSIR_OP_SMIN] = is_less ? x : y,
            [VSIR_OP_SMAX] = is_less ? y : x,
            [VSIR_OP_SHL] = x << y % 32,
            [VSIR_OP_USHR] = x >> y % 32,
            [VSIR_OP_SSHR] = (uint32_t)((int32_t)x >> y % 32),
            [VSIR_OP_UDIV] = x / max_u32(y, 1),
            [VSIR_OP_SDIV] = (uint32_t)((int64_t)(int32_t)x / (int32_t)max_u32(y, 1)),
            [VSIR_OP_UREM] = x % max_u32(y, 1),
            [VSIR_OP_IEQ] = x == y,
            [VSIR_OP_INE] = x != y,
            [VSIR_OP_ULT] = x < y,
            [VSIR_OP_ULE] = x <= y,
            [VSIR_OP_SLT] = is_less,
            [VSIR_OP_SLE] = is_less || x == y,
            [VSIR_OP_LOGICAL_AND] = x && y,
            [VSIR_OP_LOGICAL_OR] = x || y,
            [VSIR_OP_LOGICAL_NOT] = !x,
            [VSIR_OP_LOAD] = awkward_number(),
            [VSIR_OP_LOAD_SYSVAL] = below(GROUP_SIZE)};

    return results[instruction->op];
}

static void check_bound(
        struct ranges *ranges, const struct vsir_program *program, vsir_id id, vsir_id user, uint32_t value)
{
    if (vsir_type_of(program, id) != VSIR_U32 || vsir_is_constant(program, id))
        return;
    CHECK_MSG(!ranges_prove_below(ranges, id, user, value), "%s: %%%u is %u at %%%u", name, id, value, user);
    if (value < 32 && ranges_prove_below(ranges, id, user, 32))
    {
        ++tight_bounds;
        bounded_phis += vsir_get(program, id)->op == VSIR_OP_PHI;
    }
}

static void execute(const struct vsir_program *program, struct ranges *ranges)
{
    static uint32_t values[MAX_VALUES];
    uint32_t index = 0, previous = 0;

    REQUIRE(program->instructions.count <= MAX_VALUES);
    for (vsir_id id = 1; id < program->instructions.count; ++id)
        values[id] = vsir_is_constant(program, id) ? (uint32_t)vsir_get(program, id)->bits : 0;
    for (uint32_t visits = 0; visits < MAX_BLOCK_VISITS; ++visits)
    {
        const struct vsir_block *block = &program->functions[0].blocks.items[index];

        VSIR_FOR_EACH_IN_BLOCK (id, program, block)
        {
            const struct vsir_instruction *instruction = vsir_get(program, id);

            if (instruction->op == VSIR_OP_PHI)
            {
                values[id] = values[instruction->operands[vsir_phi_blocks(instruction)[1] == previous]];
            }
            else
            {
                values[id] = evaluate(instruction, values);
                check_bound(ranges, program, vsir_operand(instruction, 0), id, values[vsir_operand(instruction, 0)]);
            }
            check_bound(ranges, program, id, id, values[id]);
        }
        if (!block->successor_count)
            return;
        previous = index;
        index = block->successors[block->successor_count > 1 && !values[block->condition]];
    }
}

static void test_program(struct shader_context *context, void *unused)
{
    struct vsir_program *program = vsir_program_create(context, VSIR_STAGE_COMPUTE);
    struct generator g = {.b = {program, &program->functions[0], vsir_add_block(program, &program->functions[0])}};
    const uint32_t input = vsir_add_variable(program, VSIR_STORAGE_PRIVATE, VSIR_U32, 0);
    struct vsir_job job = {.program = program};
    struct ranges *ranges;

    (void)unused;
    memcpy(program->properties.group_size, (uint32_t[]){GROUP_SIZE, 1, 1}, sizeof(program->properties.group_size));
    show(&g, vsir_build(&g.b, VSIR_OP_LOAD, VSIR_U32, input, NULL, 0));
    show(&g, vsir_build(&g.b, VSIR_OP_LOAD_SYSVAL, VSIR_U32, VSIR_SYSVAL_GROUP_INDEX, NULL, 0));
    statements(&g, 0);
    vsir_end_with_return(&g.b);
    ranges = ranges_create(&job, 0);
    for (uint32_t run = 0; run < RUN_COUNT; ++run)
        execute(program, ranges);
}

int main(int argc, char **argv)
{
    const unsigned long count = argc > 1 ? strtoul(argv[1], NULL, 10) : PROGRAM_COUNT;

    for (unsigned long i = 0; i < count; ++i)
    {
        struct shader_context context;

        seed = i;
        snprintf(name, sizeof(name), "program %lu", i);
        context_init(&context, name, VKD3D_SHADER_LOG_ERROR, 0);
        CHECK(context_run(&context, test_program, NULL) == VKD3D_OK);
        context_finish(&context, NULL);
    }
    /* An analysis that proves nothing would pass too. */
    CHECK_MSG(tight_bounds > count * 10 && bounded_phis > count, "%lu and %lu", tight_bounds, bounded_phis);
    return check_finish();
}
