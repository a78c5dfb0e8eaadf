/* The views of struct vkd3d_shader_ext_inspect_info, on a loop with a wave exit beside a dead block. */
#include "../check.h"
#include "graph.h"

#include "vsir/pipeline.h"

struct request
{
    const char *graph, *views;
    char text[1 << 14];
};

static void report(void *context, const char *view, const char *text)
{
    struct request *request = context;
    const size_t length = strlen(request->text);

    snprintf(request->text + length, sizeof(request->text) - length, "[%s]\n%s", view, text);
}

static void translate(struct shader_context *context, void *data)
{
    struct request *request = data;
    const struct vkd3d_shader_ext_inspect_info inspect = {
            VKD3D_SHADER_STRUCTURE_TYPE_EXT_INSPECT_INFO, NULL, request->views, report, request};
    struct graph graph;

    graph_from_text(&graph, request->graph);
    vsir_run_pipeline(graph_build(context, &graph), &inspect, false);
}

/* Returns the reports, or the message. */
static const char *inspect_graph(const char *graph, const char *views)
{
    static struct request request;
    struct shader_context context;
    char *messages;

    request = (struct request){.graph = graph, .views = views};
    context_init(&context, "t", VKD3D_SHADER_LOG_ERROR, 0);
    context_run(&context, translate, &request);
    context_finish(&context, &messages);
    if (messages)
        report(&request, "error", messages);
    free(messages);
    return request.text;
}

static const char *inspect(const char *views)
{
    return inspect_graph("1 2,3 w4 1,4 -", views);
}

static void check_explanations(void)
{
    const char *text = inspect("selectors");

    CHECK_CONTAINS(text, "Loop b1 needs a selector: it has 2 ways on.\n");
    CHECK_CONTAINS(text, "    b1 leaves for b2, which stays outside: lanes must meet after the loop for wave_");
    CHECK_CONTAINS(text, "    b3 leaves for b4, which stays outside: ");
    CHECK_STR(inspect_graph("1 2,3 4 1,4 -", "selectors"), "[selectors]\nNo selector is needed.\n");

    text = inspect_graph("1,2 2,3 1,3 -", "selectors");
    CHECK_CONTAINS(text, "needs a selector: it is a cycle with 2 entries.\n");
    CHECK_CONTAINS(text, "    It is entered at b1.\n");
    CHECK_CONTAINS(text, "    It is entered at b2.\n");

    /* As in "if (a || b) x; y;". */
    CHECK_STR(inspect_graph("2,1 2,3 3 -", "selectors"),
            "[selectors]\nThe jump from b1 to b3 needs a selector: it passes b2, where others meet.\n");
}

int main(void)
{
    static const char *const passes[] = {"input", "dead-code", "lower-switches", "ssa-to-temps", "make-reducible",
            "structurize", "tidy", "repair-values", "structure"};
    const char *text;

    CHECK_STR(inspect(NULL), "");
    CHECK_STR(inspect(""), "");
    CHECK_STR(inspect("post-dominators,dominators"),
            "[dominators]\nBlock 0 dominates: 1\nBlock 1 dominates: 2 3 4\n"
            "[post-dominators]\nThe exit post-dominates: 4\nBlock 4 post-dominates: 1 2 3\nBlock 1 post-dominates: "
            "0\n");
    /* Block 2 uses values of block 1 only, which every break passes. */
    CHECK_STR(inspect("stats"),
            "[stats]\nblocks: 6\nloops: 1\nselections: 3\nadded scopes: 0\nselectors: 1\nselector tests: 1\n"
            "repaired values: 0\ndepth: 2\n");

    text = inspect("cfg");
    CHECK_CONTAINS(text, "label=\"loop b1\"");
    CHECK_CONTAINS(text, "color=steelblue;\n    b1 [label=\"b1\\nif ");
    CHECK_CONTAINS(text, "\", fillcolor=lightyellow];\n    b3 [label=\"b3\\nif ");
    CHECK_CONTAINS(text, "b2 [label=\"b2\\nwave_");
    CHECK_CONTAINS(text, "fillcolor=white, color=darkorange, penwidth=3];\n    b4 [");
    CHECK_CONTAINS(text, "b4 [label=\"b4\\nreturn\", fillcolor=palegreen];");
    CHECK_CONTAINS(text, "b5 [label=\"b5\\nunreachable\", fillcolor=lightgrey, style=dotted];");
    CHECK_CONTAINS(text, "b3 -> b1 [label=\" T\", color=red");
    CHECK_CONTAINS(text, "b3 -> b4 [label=\" F\"];");
    CHECK_CONTAINS(inspect("dominator-tree"), "b1 -> b4;");
    CHECK_CONTAINS(inspect("post-dominator-tree"), "b4 -> b1;");

    check_explanations();
    CHECK_CONTAINS(inspect("times"), " us\nstructurize: ");
    for (size_t i = 0; i < ARRAY_SIZE(passes); ++i)
        CHECK_CONTAINS(inspect(passes[i]), i < 5 ? "\nfunction\n" : "\nfunction structured\n");
    CHECK_CONTAINS(
            inspect("stats,cf"), "[error]\nt: E9501: There is no view \"cf\". The views are: input, input-cfg, ");
    return check_finish();
}
