/* Runs random functions before and after saturate-conversions, on floats at the edges of the integers' range. What they
 * store must not change, and no conversion may be left with a float that does not fit. */
#include "../check.h"

#include "lower/lower.h"
#include "pipeline/pipeline.h"

#include <math.h>
#include <stdlib.h>

#define PROGRAM_COUNT 20000
#define RUN_COUNT 24
#define MAX_VALUES 512
#define MAX_STORES 32
#define TEXTURE_SIZE 16384

enum variable
{
    FLOAT_INPUT,
    INTEGER_INPUT,
    OUTPUT,
};

struct generator
{
    struct vsir_builder b;
    vsir_id integers[MAX_STORES];
    bool is_used[MAX_STORES];
    uint32_t count;
};

struct results
{
    uint32_t words[MAX_STORES], count;
};

static char name[32];
static uint64_t seed;
static unsigned long magnitudes, truncations, dropped_selections;

static uint32_t below(uint32_t count)
{
    seed = seed * 6364136223846793005ull + 1442695040888963407ull;
    return (uint32_t)(seed >> 33) % count;
}

static float as_float(uint32_t bits)
{
    float value;

    memcpy(&value, &bits, sizeof(value));
    return value;
}

static uint32_t as_bits(float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

static uint32_t awkward_integer(void)
{
    static const uint32_t bases[] = {
            0, 0, 0, 0, 0, 128, 256, 0xffffff00, 0x40000000, 0x7fffff80, 0x80000000, 0x80000080};
    const uint32_t base = bases[below(ARRAY_SIZE(bases))];

    return base + below(7) - 3;
}

static uint32_t awkward_float(void)
{
    static const float values[] = {0.0f, 0.5f, 1.0f, 2.75f, 300.0f, 0x1.fffffep30f, 0x1p31f, 0x1.000002p31f,
            0x1.fffffep31f, 0x1p32f, 1e30f, INFINITY, NAN};
    const uint32_t magnitude = as_bits(values[below(ARRAY_SIZE(values))]);

    return magnitude | below(2) << 31;
}

static vsir_id load(struct generator *g, enum variable variable)
{
    return vsir_build(&g->b, VSIR_OP_LOAD, variable == FLOAT_INPUT ? VSIR_F32 : VSIR_U32, variable, NULL, 0);
}

static void add_integer(struct generator *g, vsir_id value)
{
    g->integers[g->count++] = value;
}

static vsir_id earlier_integer(struct generator *g)
{
    const uint32_t index = g->count - 1 - below(min_u32(g->count, 3));

    g->is_used[index] = true;
    return g->integers[index];
}

static vsir_id any_operand(struct generator *g)
{
    const uint32_t kind = below(8);

    if (kind < 2)
        return earlier_integer(g);
    if (kind == 2)
        return load(g, INTEGER_INPUT);
    if (kind == 3)
        return vsir_build_u32_op_constant(&g->b, VSIR_OP_AND, load(g, INTEGER_INPUT), 0x1ff);
    return vsir_u32(g->b.program, awkward_integer());
}

static vsir_id conversion(struct generator *g)
{
    const enum vsir_opcode op = below(3) ? VSIR_OP_FTOS_SAT : VSIR_OP_FTOU_SAT;
    vsir_id value = load(g, FLOAT_INPUT);

    for (uint32_t count = below(3); count; --count)
    {
        const vsir_id bound = vsir_constant(g->b.program, VSIR_F32, awkward_float());

        value = vsir_build2(&g->b, below(2) ? VSIR_OP_FMIN : VSIR_OP_FMAX, VSIR_F32, value, bound);
    }
    return vsir_build1(&g->b, op, VSIR_U32, value);
}

static vsir_id in_either_order(struct generator *g, enum vsir_opcode op, vsir_type type, vsir_id x)
{
    const vsir_id y = any_operand(g);

    return below(2) ? vsir_build2(&g->b, op, type, x, y) : vsir_build2(&g->b, op, type, y, x);
}

static vsir_id arithmetic(struct generator *g, vsir_id x)
{
    static const uint8_t ops[] = {VSIR_OP_IADD, VSIR_OP_ISUB, VSIR_OP_UMIN, VSIR_OP_UMAX, VSIR_OP_SMIN, VSIR_OP_SMAX};
    static const uint8_t divisions[] = {VSIR_OP_USHR, VSIR_OP_SSHR, VSIR_OP_UDIV, VSIR_OP_SDIV};
    const uint32_t kind = below(8);

    if (kind > 1)
        return in_either_order(g, ops[below(ARRAY_SIZE(ops))], VSIR_U32, x);
    if (kind == 1)
    {
        const vsir_id negated = vsir_build2(&g->b, VSIR_OP_ISUB, VSIR_U32, vsir_u32(g->b.program, 0), x);

        return vsir_build2(&g->b, VSIR_OP_SMAX, VSIR_U32, x, negated);
    }

    const vsir_id count = vsir_build_u32_op_constant(&g->b, VSIR_OP_AND, any_operand(g), 15);
    const vsir_id divisor = vsir_build_u32_op_constant(&g->b, VSIR_OP_IADD, count, 1);

    return vsir_build2(&g->b, divisions[below(ARRAY_SIZE(divisions))], VSIR_U32, x, divisor);
}

static vsir_id selection(struct generator *g, vsir_id x)
{
    static const uint8_t ops[] = {VSIR_OP_IEQ, VSIR_OP_INE, VSIR_OP_ULT, VSIR_OP_ULE, VSIR_OP_SLT, VSIR_OP_SLE};
    const vsir_id test = in_either_order(g, ops[below(ARRAY_SIZE(ops))], VSIR_BOOL, x);
    const vsir_id chosen = any_operand(g);

    return vsir_build_select(&g->b, test, chosen, vsir_u32(g->b.program, 77));
}

static vsir_id texel(struct generator *g, vsir_id x)
{
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {[VSIR_IMAGE_COORDINATES] = x};

    operands[VSIR_IMAGE_RESOURCE] = vsir_build1(&g->b, VSIR_OP_HANDLE, VSIR_HANDLE, vsir_u32(g->b.program, 0));
    if (!below(3))
        operands[VSIR_IMAGE_OFFSET] = vsir_u32(g->b.program, below(16) - 8);
    if (!below(8))
        operands[VSIR_IMAGE_LEVEL] = earlier_integer(g);
    return vsir_build_image_op(&g->b, VSIR_OP_IMAGE_LOAD, VSIR_U32, 0, operands);
}

static vsir_id statement(struct generator *g)
{
    const uint32_t kind = below(12);

    if (!g->count || !kind)
        return conversion(g);

    const vsir_id x = earlier_integer(g);

    if (kind == 1)
        return vsir_build_bitcast(
                &g->b, VSIR_U32, vsir_build1(&g->b, below(2) ? VSIR_OP_STOF : VSIR_OP_UTOF, VSIR_F32, x));
    if (kind < 4)
        return texel(g, x);
    return kind < 7 ? selection(g, x) : arithmetic(g, x);
}

static void generate(struct vsir_program *program)
{
    struct generator g = {.b = {program, &program->functions[0], vsir_add_block(program, &program->functions[0])}};

    vsir_add_variable(program, VSIR_STORAGE_PRIVATE, VSIR_F32, 0);
    vsir_add_variable(program, VSIR_STORAGE_PRIVATE, VSIR_U32, 0);
    vsir_add_variable(program, VSIR_STORAGE_PRIVATE, VSIR_U32, 0);
    *VECTOR_PUSH(program->arena, &program->resources) = (struct vsir_resource){.kind = VSIR_RESOURCE_TEXTURE_1D};
    for (uint32_t count = 2 + below(6); count; --count)
        add_integer(&g, statement(&g));
    for (uint32_t i = 0; i < g.count; ++i)
    {
        if (!g.is_used[i])
            vsir_build(&g.b, VSIR_OP_STORE, VSIR_VOID, OUTPUT, WORDS(0, g.integers[i]));
    }
    vsir_end_with_return(&g.b);
}

static uint32_t convert(enum vsir_opcode op, float value)
{
    const bool is_signed = op == VSIR_OP_FTOS || op == VSIR_OP_FTOS_SAT;
    const double lowest = is_signed ? INT32_MIN : 0.0, highest = is_signed ? INT32_MAX : (double)UINT32_MAX;

    if (op == VSIR_OP_FTOS || op == VSIR_OP_FTOU)
        CHECK_MSG(value >= lowest && value <= highest, "%s: %g does not fit", name, value);
    return isnan(value) ? 0 : (uint32_t)(int64_t)fmin(fmax(value, lowest), highest);
}

/* Each texel of each level is different, and what is outside the texture is 0. */
static uint32_t read_texel(const struct vsir_instruction *access, const uint32_t *values)
{
    const uint32_t x =
            values[access->operands[VSIR_IMAGE_COORDINATES]] + values[vsir_operand(access, VSIR_IMAGE_OFFSET)];

    return x < TEXTURE_SIZE ? x + 1 + values[vsir_operand(access, VSIR_IMAGE_LEVEL)] * 3 : 0;
}

static uint32_t evaluate(const struct vsir_instruction *instruction, const uint32_t *values)
{
    const uint32_t x = values[vsir_operand(instruction, 0)], y = values[vsir_operand(instruction, 1)];
    const uint32_t z = values[vsir_operand(instruction, 2)];
    const float a = as_float(x), b = as_float(y);
    const bool is_less = (int32_t)x < (int32_t)y;

    switch (instruction->op)
    {
        case VSIR_OP_LOAD:
            return instruction->literal == FLOAT_INPUT ? awkward_float() : awkward_integer();
        case VSIR_OP_IMAGE_LOAD:
            return read_texel(instruction, values);
        case VSIR_OP_FTOS:
        case VSIR_OP_FTOU:
        case VSIR_OP_FTOS_SAT:
        case VSIR_OP_FTOU_SAT:
            return convert(instruction->op, a);
        case VSIR_OP_BFI:
            REQUIRE(!z && values[instruction->operands[3]] == 31);
            return (x & 0x80000000) | (y & 0x7fffffff);
        default:
            break;
    }

    const uint32_t results[VSIR_OP_COUNT] = {[VSIR_OP_COPY] = x,
            [VSIR_OP_BITCAST] = x,
            [VSIR_OP_SELECT] = x ? y : z,
            [VSIR_OP_IADD] = x + y,
            [VSIR_OP_ISUB] = x - y,
            [VSIR_OP_AND] = x & y,
            [VSIR_OP_UMIN] = min_u32(x, y),
            [VSIR_OP_UMAX] = max_u32(x, y),
            [VSIR_OP_SMIN] = is_less ? x : y,
            [VSIR_OP_SMAX] = is_less ? y : x,
            [VSIR_OP_USHR] = x >> y % 32,
            [VSIR_OP_SSHR] = (uint32_t)((int32_t)x >> y % 32),
            [VSIR_OP_UDIV] = x / max_u32(y, 1),
            [VSIR_OP_SDIV] = (uint32_t)((int64_t)(int32_t)x / (int32_t)max_u32(y, 1)),
            [VSIR_OP_IEQ] = x == y,
            [VSIR_OP_INE] = x != y,
            [VSIR_OP_ULT] = x < y,
            [VSIR_OP_ULE] = x <= y,
            [VSIR_OP_SLT] = is_less,
            [VSIR_OP_SLE] = is_less || x == y,
            [VSIR_OP_FOLT] = a < b,
            [VSIR_OP_FOLE] = a <= b,
            [VSIR_OP_IS_NAN] = isnan(a) != 0,
            [VSIR_OP_FABS] = as_bits(fabsf(a)),
            [VSIR_OP_TRUNC] = as_bits(truncf(a)),
            [VSIR_OP_FMIN] = as_bits(fminf(a, b)),
            [VSIR_OP_FMAX] = as_bits(fmaxf(a, b)),
            [VSIR_OP_FCLAMP] = as_bits(fminf(fmaxf(a, b), as_float(z))),
            [VSIR_OP_STOF] = as_bits((float)(int32_t)x),
            [VSIR_OP_UTOF] = as_bits((float)x)};

    return results[instruction->op];
}

static struct results execute(const struct vsir_program *program, uint64_t input_seed)
{
    uint32_t values[MAX_VALUES] = {0};
    struct results results = {0};

    seed = input_seed;
    REQUIRE(program->instructions.count <= MAX_VALUES);
    for (vsir_id id = 1; id < program->instructions.count; ++id)
        values[id] = vsir_is_constant(program, id) ? (uint32_t)vsir_get(program, id)->bits : 0;
    VSIR_FOR_EACH_IN_BLOCK (id, program, &program->functions[0].blocks.items[0])
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        if (instruction->op == VSIR_OP_STORE)
            results.words[results.count++] = values[instruction->operands[1]];
        else
            values[id] = evaluate(instruction, values);
    }
    return results;
}

static void test_program(struct shader_context *context, void *unused)
{
    struct vsir_program *program = vsir_program_create(context, VSIR_STAGE_COMPUTE);
    struct pipeline pipeline = {.job.program = program};
    const uint64_t first_seed = seed * RUN_COUNT;
    struct results before[RUN_COUNT];

    (void)unused;
    generate(program);
    for (uint32_t run = 0; run < RUN_COUNT; ++run)
        before[run] = execute(program, first_seed + run);
    pipeline_run_pass(&pipeline, &lower_saturate_conversions);
    for (uint32_t run = 0; run < RUN_COUNT; ++run)
    {
        const struct results after = execute(program, first_seed + run);

        CHECK_MSG(!memcmp(&before[run], &after, sizeof(after)), "%s: run %u differs", name, run);
    }
    magnitudes += program->has_op[VSIR_OP_BFI];
    truncations += program->has_op[VSIR_OP_TRUNC];
    dropped_selections += program->has_op[VSIR_OP_FCLAMP] && !program->has_op[VSIR_OP_SELECT];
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
    /* A pass that shortens nothing would pass too. */
    CHECK_MSG(magnitudes > count / 50 && truncations > count / 5000 && dropped_selections > count / 50,
            "%lu, %lu and %lu", magnitudes, truncations, dropped_selections);
    return check_finish();
}
