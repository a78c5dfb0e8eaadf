/* The text form: it parses back to itself, bad text and invalid programs are refused by name, and no damage to a text
 * crashes the parser or makes the pipeline give an invalid result. */
#include "../cfg/graph.h"
#include "../check.h"

#include "vsir/pipeline.h"
#include "vsir/parse.h"
#include "vsir/print.h"
#include "vsir/validate.h"

static const char every_form[] =
        "stage hull group_size_x=8 input_vertices=3 domain=triangle\n"
        "input \"TEX\\22\\ffCOORD\" semantic_index=1 interpolation=linear rows=1 columns=2 ; [0]\n"
        "patch \"SV_TessFactor\" sysval=tess_factor rows=3 first_component=3 columns=1 ; [0]\n"
        "resource \"h\\c3\\b6he\" descriptor_type=uav kind=texture_2d flags=coherent|used|1073741824 count=unbounded ; "
        "[0]\n"
        "variable f16 length=2 <f16:0x3c00(1), f16:0x8001(-5.96046e-08)> ; [0]\n"
        "variable u64 storage=group_shared ; [1]\n"
        "function\n"
        "    temp t0 f32x2\n"
        "  b0:\n"
        "    %1 = load_sysval[control_point_id] u32\n"
        "    %2 = load_io[input 0.y] f32 u32:0, %1 ; TEX\"?COORD1\n"
        "    %3 = fmul.precise f32 %2, f32:0x3fc00000(1.5)\n"
        "    %4 = handle.non_uniform[0] handle %1 ; h\303\266he\n"
        "    %5 = image_load f32x4 %4, _, <u32:1, u32:0x10000>\n"
        "    t0 = f32x2:undef\n"
        "    store[1] _, u64:0xffffffffffffffff\n"
        "    %6 = atomic[1, umax] u64 _, u64:1\n"
        "    %8 = wave_reduce[umin] u32 %1\n"
        "    barrier[sync|group_shared]\n"
        "    switch.branch %1, b1, 7 b2, 4294967295 b3\n"
        "  b1:\n"
        "    %7 = phi f64 f64:0xc000000000000000(-2) b0, %7 b1\n"
        "    branch.flatten.loop bool:1, b1, b2\n"
        "  b2:\n"
        "    %9 = t0\n"
        "    jump b3\n"
        "  b3:\n"
        "    unreachable\n"
        "function structured\n"
        "    loop.unroll {\n"
        "        scope {\n"
        "            temp t0 bool\n"
        "          b4:\n"
        "            %10 = t0\n"
        "            if not %10 {\n"
        "                break scope\n"
        "            }\n"
        "            if.flatten %10 {\n"
        "                continue\n"
        "            } else {\n"
        "                break\n"
        "            }\n"
        "        }\n"
        "    }\n"
        "    return\n";

static const char *print(const struct vsir_program *program)
{
    struct string_buffer text = {.arena = program->arena};

    vsir_print(program, &text);
    return text.text;
}

static void check_round_trip(struct shader_context *context, void *text)
{
    CHECK_STR(print(vsir_parse(context, text, strlen(text))), text);
}

static void check_graph_round_trip(struct shader_context *context, void *graph)
{
    struct vsir_program *program = graph_build(context, graph);

    check_round_trip(context, (void *)print(program));
    vsir_run_pipeline(program, NULL, false);
    check_round_trip(context, (void *)print(program));
}

static void parse_strictly(struct shader_context *context, void *text)
{
    vsir_validate_dominance(vsir_parse(context, text, strlen(text)), "parsing");
}

/* "message" is NULL if the work must succeed. */
static void run(void (*work)(struct shader_context *context, void *data), const void *data, const char *message)
{
    struct shader_context context;
    enum vkd3d_result result;
    char *messages;

    context_init(&context, "t", VKD3D_SHADER_LOG_ERROR, 0);
    result = context_run(&context, work, (void *)data);
    context_finish(&context, &messages);
    CHECK_EQ(result, message ? VKD3D_ERROR_INVALID_SHADER : VKD3D_OK);
    CHECK_CONTAINS(messages ? messages : "", message ? message : "");
    CHECK_MSG(message || !messages, "%s", messages);
    free(messages);
}

#define GRAPH "variable u32\nresource kind=raw_buffer\nfunction\nb0:\n"
#define TREE "function structured\n"

static void check_refusals(void)
{
    static const char *const cases[][2] = {
            {"", "cannot have 0 functions"},
            {"stage pixels", "t:1:7: E9001: Expected a stage"},
            {"resource kind=99", "more than 16"},
            {"resource kind=texture", "a word such as \"texture_1d\""},
            {"input \"A\" data_type=unorm", "more than 2"},
            {"resource kind=15\nfunction", "unknown kind 15"},
            {"input \"A", "no end"},
            {"variable u32 length=2 <u32:1>", "1 initial values"},
            {"variable u32 <f32:1>\nfunction", "no constant of its type"},
            {"function", "no blocks"},
            {"function\nb1:", "Expected b0"},
            {GRAPH, "b0 has no terminator"},
            {GRAPH "frob", "t:5:1: E9001: Expected an operation"},
            {GRAPH "return return", "Expected the end of the line"},
            {GRAPH "%1 = not u32 u16:65536", "more than 65535"},
            {GRAPH "%1 = not u32 %99999999999999999999", "more than"},
            {GRAPH "%1 = load[0] u32\n%1 = load[0] u32", "%1 is taken"},
            {GRAPH "t0 = u32:1", "t0 is not declared"},
            {GRAPH "temp t0 f32\nt0 = u32:1\nreturn", "type of the temp"},
            {GRAPH "%1 = not u32 %2\nreturn", "in b0 at %1 (not): %2 is no value"},
            {GRAPH "%1 = iadd u32 u32:1, u16:1\nreturn", "Operand 1 does not fit"},
            {GRAPH "%1 = iadd f32 f32:1, f32:1\nreturn", "result does not fit"},
            {GRAPH "%1 = iadd u32 u32:1\nreturn", "too few operands"},
            {GRAPH "%1 = iadd u32 u32:1, _\nreturn", "operand is missing"},
            {GRAPH "%1 = not u32 u32:1, u32:1\nreturn", "too many operands"},
            {GRAPH "%1 = load[1] u32\nreturn", "no variable 1"},
            {GRAPH "%1 = load_io[input 0.x] f32 u32:0\nreturn", "no element 0"},
            {GRAPH "%1 = extract[2] u32 <u32:1, u32:2>\nreturn", "no component 2"},
            {GRAPH "%1 = construct u32x3 u32:1, u32:2\nreturn", "one operand for each"},
            {GRAPH "%1 = bitcast u64 f32:1\nreturn", "differ in width"},
            {GRAPH "%1 = load.sparse[0] u32\nreturn", "residency does not follow"},
            {GRAPH "%1 = handle[0] handle u32:0\njump b1\nb1:\n%2 = buffer_size u32 %1\nreturn", "not made earlier"},
            {GRAPH "jump b0", "b0 is the entry"},
            {GRAPH "jump b1", "does not exist"},
            {GRAPH "branch u32:1, b1, b1\nb1:\nreturn", "no bool"},
            {GRAPH "branch bool:1, b1\nb1:\nreturn", "cannot have 1 successors"},
            {GRAPH "switch u32:1, b1, 2 b1, 2 b1\nb1:\nreturn", "Case 2 is listed twice"},
            {GRAPH "jump b1\nb1:\n%1 = phi u32 u32:1 b0\njump b1", "Predecessor b1 gives no value"},
            {GRAPH "jump b1\nb1:\n%1 = phi u32 u32:1 b0, u32:2 b0\nreturn", "two different values"},
            {GRAPH "jump b1\nb1:\n%2 = load[0] u32\n%1 = phi u32 u32:1 b0\nreturn", "A phi belongs"},
            {TREE "break", "in no loop"},
            {TREE "loop {", "Expected \"}\""},
            {TREE "}", "nothing to close"},
            {TREE "b0:\nb0:", "in the tree twice"},
            {TREE "loop {\n}\nb0:", "cannot reach"},
            {TREE "scope {\nloop {\nbreak scope\n}\n}", "neither the innermost loop"},
            {TREE "if bool:1 {\nb0:\n%1 = is_helper bool\n}\nb1:\ndiscard %1", "%1 does not dominate"},
            {TREE "b0:\n%1 = join u32 u32:0, u32:1", "where ways meet"},
            {TREE "if bool:1 {\n}\nb0:\n%1 = join u32 u32:0, u32:1", "where ways meet"},
            {TREE "loop {\nb0:\n%1 = is_helper bool\n%2 = join bool %1, %1\n}", "where ways meet"},
            {TREE "loop {\nb0:\n%1 = join u32 u32:0, %1, %1\n}", "3 values for 2 ways"},
            {TREE "loop {\nb0:\n%1 = join u32 u32:0, bool:1\n}", "each operand"},
            {TREE "loop {\nb0:\n%1 = join u32 %1, u32:0\n}", "%1 does not dominate"},
            {TREE "if bool:1 {\nb0:\n%1 = is_helper bool\n}\nb1:\n%2 = join bool bool:0, %1", "%1 does not dominate"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cases); ++i)
        run(parse_strictly, cases[i][0], cases[i][1]);
}

struct damaged_text
{
    char *text;
    size_t length;
    bool parsed;
};

static void translate_damaged(struct shader_context *context, void *data)
{
    struct damaged_text *damaged = data;
    struct vsir_program *program = vsir_parse(context, damaged->text, damaged->length);

    damaged->parsed = true;
    check_round_trip(context, (void *)print(program));
    if (!program->functions[0].structure && !program->functions[program->function_count - 1].structure)
        vsir_run_pipeline(program, NULL, true);
}

/* Changing digits makes new graphs, and uses that their definitions do not dominate. */
static void check_damage(struct shader_context *outer, void *data)
{
    uint32_t parsed_count = 0;
    uint64_t random = 1;
    struct graph graph;

    (void)data;
    for (uint32_t i = 0; i < 20000; ++i)
    {
        static const char *text = every_form;
        struct shader_context context;
        struct damaged_text damaged;
        enum vkd3d_result result;

        if (i >= 10000 && !(i % 50))
        {
            do
                graph_random(&graph, random++);
            while (graph.count > 12);
            text = print(graph_build(outer, &graph));
        }
        damaged = (struct damaged_text){.length = strlen(text) - (i % 16 ? 0 : next_random(&random, 100))};
        REQUIRE((damaged.text = malloc(damaged.length)));
        memcpy(damaged.text, text, damaged.length);
        for (uint32_t changes = 1 + next_random(&random, i % 4 ? 24 : 2); changes--;)
        {
            char *c = &damaged.text[next_random(&random, (uint32_t)damaged.length)];

            if (!(i % 4))
                *c = (char)next_random(&random, 256);
            else if (*c >= '0' && *c <= '9' && c > damaged.text && strchr("%b", c[-1]))
                *c = (char)('1' + next_random(&random, 9));
        }
        context_init(&context, NULL, VKD3D_SHADER_LOG_NONE, 0);
        result = context_run(&context, translate_damaged, &damaged);
        context_finish(&context, NULL);
        CHECK_MSG(result == (damaged.parsed ? VKD3D_OK : VKD3D_ERROR_INVALID_SHADER), "%.*s", (int)damaged.length,
                damaged.text);
        parsed_count += damaged.parsed;
        free(damaged.text);
    }
    CHECK(parsed_count > 1000 && parsed_count < 19000);
}

int main(void)
{
    struct graph graph;

    run(check_round_trip, every_form, NULL);
    for (uint64_t seed = 0; seed < 100; ++seed)
    {
        graph_random(&graph, seed);
        run(check_graph_round_trip, &graph, NULL);
    }
    check_refusals();
    run(check_damage, NULL, NULL);
    return check_finish();
}
