/* Prints the IR for people; docs/debugging.md describes the form. The compiler's limit on nesting bounds the recursion.
 */
#include "base/request.h"
#include "base/views.h"
#include "hlsl/program.h"
#include "vkd3d-common/hash_table.h"
#include "vkd3d-common/printable.h"
#include "vsir/lines.h"

#include <stdio.h>

struct viewer
{
    struct hlsl_compiler *c;
    struct string_buffer text;
    /* From a node or a local variable to its number. */
    struct hash_table numbers;
    struct hlsl_line_table lines;
};

static const char *const op_names[HLSL_OP_COUNT] = {
#define OP(identifier, opcode, operands, traits) #identifier,
#include "hlsl/ops.def"
#undef OP
};

static const struct
{
    uint32_t flag;
    const char *name;
} shown_flags[] = {{HLSL_NODE_PRECISE, "precise"}, {HLSL_NODE_SATURATED, "saturate"},
        {HLSL_NODE_NON_UNIFORM, "non_uniform"}, {HLSL_NODE_FLATTEN, "flatten"}, {HLSL_NODE_KEEP, "keep"}};

static void put(struct viewer *v, const char *text)
{
    string_buffer_puts(&v->text, text);
}

static uint32_t number_of(struct viewer *v, const void *thing)
{
    uint32_t *number = hash_table_slot(v->text.arena, &v->numbers, 0, (uintptr_t)thing);

    if (!*number)
        *number = v->numbers.count;
    return *number;
}

static void collect_locations(struct viewer *v, const struct hlsl_block *block)
{
    for (const struct hlsl_node *node = block->first; node; node = node->next)
    {
        *VECTOR_PUSH(v->text.arena, &v->lines.locations) = node->location;
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            collect_locations(v, &node->flow.blocks[i]);
    }
}

static void end_line(struct viewer *v, const struct hlsl_node *node)
{
    const struct source_location line = hlsl_line_in(&v->lines, node->location);

    if (line.line)
    {
        put(v, " ; ");
        vsir_put_line(&v->text, line);
    }
    put(v, "\n");
}

/* Lanes have no type, so the bits decide: no integer that people write has the exponent of an everyday float. */
static void put_word(struct viewer *v, uint32_t bits)
{
    const uint32_t exponent = bits >> 23 & 0xff;
    char digits[32];
    float value;

    if (exponent < 127 - 40 || exponent > 127 + 40)
    {
        string_buffer_printf(&v->text, "%" PRId32, (int32_t)bits);
        return;
    }
    memcpy(&value, &bits, sizeof(value));
    (void)snprintf(digits, sizeof(digits), "%.9g", (double)value);
    string_buffer_put_decimal(&v->text, digits);
    put(v, "f");
}

static void put_constant(struct viewer *v, struct hlsl_value value)
{
    put(v, value.width > 1 ? "{" : "");
    for (uint32_t i = 0; i < value.width; ++i)
    {
        put(v, i ? ", " : "");
        put_word(v, hlsl_constant_lane(value, i));
    }
    put(v, value.width > 1 ? "}" : "");
}

static void put_lanes(struct viewer *v, struct hlsl_value value)
{
    string_buffer_printf(&v->text, "%%%" PRIu32 "%s", number_of(v, value.node), value.node->width > 1 ? "." : "");
    for (uint32_t i = 0; value.node->width > 1 && i < value.width; ++i)
        string_buffer_append(&v->text, &"xyzw"[value.lanes[i]], 1);
}

static void put_value(struct viewer *v, struct hlsl_value value)
{
    const char *bar = value.modifier & TPF_MODIFIER_ABS ? "|" : "";

    put(v, value.modifier & TPF_MODIFIER_NEGATE ? "-" : "");
    put(v, bar);
    if (!value.node)
        put(v, "_");
    else if (hlsl_is_constant(value))
        put_constant(v, value);
    else
        put_lanes(v, value);
    put(v, bar);
}

static void put_address(struct viewer *v, const struct hlsl_node *node)
{
    const struct hlsl_variable *variable = node->address.variable;

    put(v, " ");
    printable_put(&v->text, variable->name ? variable->name : "temporary");
    if (variable->storage == HLSL_STORAGE_LOCAL)
        string_buffer_printf(&v->text, "#%" PRIu32, number_of(v, variable));
    if (node->op != HLSL_OP_HANDLE || node->address.word)
        string_buffer_printf(&v->text, "[%" PRIu32 "]", node->address.word);
    if (node->op != HLSL_OP_STORE)
        return;
    put(v, ".");
    for (uint32_t i = 0; i < 4; ++i)
        string_buffer_append(&v->text, &"xyzw"[i], node -> mask >> i & 1);
}

static void put_operation(struct viewer *v, const struct hlsl_node *node)
{
    const bool has_address = node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE || node->op == HLSL_OP_HANDLE;

    if (node->width || node->op == HLSL_OP_LOOP || node->op == HLSL_OP_SCOPE || node->op == HLSL_OP_SWITCH)
        string_buffer_printf(&v->text, "%%%" PRIu32 " = ", number_of(v, node));
    for (const char *c = op_names[node->op]; *c; ++c)
        string_buffer_printf(&v->text, "%c", *c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    for (size_t i = 0; i < ARRAY_SIZE(shown_flags); ++i)
    {
        if (node->flags & shown_flags[i].flag)
            string_buffer_printf(&v->text, ".%s", shown_flags[i].name);
    }
    if (node->immediate && !has_address && !hlsl_has_blocks(node))
        string_buffer_printf(&v->text, "[%#" PRIx32 "]", node->immediate);
    if (has_address)
        put_address(v, node);
    if (hlsl_is_jump(node))
        string_buffer_printf(&v->text, " %%%" PRIu32, number_of(v, node->target));
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        put(v, i || has_address ? ", " : " ");
        put_value(v, node->sources[i]);
    }
}

static void put_indent(struct viewer *v, uint32_t depth)
{
    string_buffer_printf(&v->text, "%*s", (int)depth * 4, "");
}

static void put_block_heading(struct viewer *v, const struct hlsl_node *node, uint32_t index, uint32_t depth)
{
    if (node->op == HLSL_OP_SWITCH)
    {
        put_indent(v, depth);
        if (index == node->immediate)
            put(v, "default:\n");
        else
            string_buffer_printf(&v->text, "case %" PRId32 ":\n", (int32_t)node->flow.labels[index]);
    }
    else if (index && node->flow.blocks[index].first)
    {
        put_indent(v, depth);
        put(v, "} else {\n");
    }
}

static void put_block(struct viewer *v, const struct hlsl_block *block, uint32_t depth)
{
    for (const struct hlsl_node *node = block->first; node; node = node->next)
    {
        put_indent(v, depth);
        put_operation(v, node);
        put(v, hlsl_has_blocks(node) ? " {" : "");
        end_line(v, node);
        if (!hlsl_has_blocks(node))
            continue;
        for (uint32_t i = 0; i < node->flow.block_count; ++i)
        {
            put_block_heading(v, node, i, depth);
            put_block(v, &node->flow.blocks[i], depth + 1);
        }
        put_indent(v, depth);
        put(v, "}\n");
    }
}

void hlsl_show_view(struct hlsl_compiler *c, const struct hlsl_phase *phase, const char *view)
{
    const struct vkd3d_shader_ext_inspect_info *inspect =
            find_chained(c->info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_INSPECT_INFO);
    struct viewer v = {.c = c, .text = {.arena = c->arena}};

    if (!view_is_asked_for(inspect, view))
        return;
    collect_locations(&v, &phase->code);
    hlsl_resolve_lines(c, &v.lines);
    put(&v, "function\n");
    put_block(&v, &phase->code, 1);
    inspect->report(inspect->context, view, v.text.text);
}
