/* Prints a structured function as indented pseudo-code. Each temp is declared in the innermost list that covers its
 * uses. A list is named by its first node. VSIR_MAX_TREE_DEPTH bounds the recursion. */
#include "vsir/structure.h"
#include "vsir/text.h"

struct list_scope
{
    uint32_t parent, level;
    /* 1 + the first temp that it declares, or 0. */
    uint32_t first_temp;
};

struct structure_printer
{
    const struct vsir_program *program;
    const struct vsir_function *function;
    struct string_buffer *buffer;
    const struct vsir_node *nodes;
    struct list_scope *lists;
    /* By temp: the list that covers its uses so far, and 1 + the next temp of that list. */
    uint32_t *cover, *next_temp;
};

static void cover_use(const struct structure_printer *p, uint32_t temp, uint32_t list)
{
    uint32_t cover = p->cover[temp] ? p->cover[temp] : list;

    while (cover != list)
    {
        if (p->lists[cover].level > p->lists[list].level)
            cover = p->lists[cover].parent;
        else
            list = p->lists[list].parent;
    }
    p->cover[temp] = cover;
}

static void find_covers(const struct structure_printer *p, uint32_t list, uint32_t parent)
{
    if (!list)
        return;
    p->lists[list] = (struct list_scope){parent, p->lists[parent].level + 1, 0};
    for (uint32_t node = list; node; node = p->nodes[node].next)
    {
        if (p->nodes[node].kind != VSIR_NODE_BLOCK)
        {
            find_covers(p, p->nodes[node].body, list);
            find_covers(p, p->nodes[node].otherwise, list);
            continue;
        }
        VSIR_FOR_EACH_IN_BLOCK (id, p->program, &p->function->blocks.items[p->nodes[node].value])
        {
            const struct vsir_instruction *instruction = vsir_get(p->program, id);

            if (instruction->op == VSIR_OP_LOAD_TEMP || instruction->op == VSIR_OP_STORE_TEMP)
                cover_use(p, instruction->literal, list);
        }
    }
}

static void print_list(const struct structure_printer *p, uint32_t list, uint32_t level);

static void print_construct(const struct structure_printer *p, const struct vsir_node *node, uint32_t level)
{
    const bool only_otherwise = !node->body && node->otherwise;

    string_buffer_puts(p->buffer, node->kind == VSIR_NODE_IF ? "if" : node->kind == VSIR_NODE_LOOP ? "loop" : "scope");
    vsir_print_bits(p->buffer, node->hints, vsir_hint_names);
    if (node->kind == VSIR_NODE_IF)
    {
        string_buffer_puts(p->buffer, only_otherwise ? " not " : " ");
        vsir_print_value(p->program, p->buffer, node->value);
    }
    string_buffer_puts(p->buffer, " {\n");
    print_list(p, node->body, level + 1);
    if (node->body && node->otherwise)
    {
        vsir_print_indent(p->buffer, level);
        string_buffer_puts(p->buffer, "} else {\n");
    }
    print_list(p, node->otherwise, level + 1);
    vsir_print_indent(p->buffer, level);
    string_buffer_puts(p->buffer, "}\n");
}

static void print_list(const struct structure_printer *p, uint32_t list, uint32_t level)
{
    for (uint32_t temp = list || level == 1 ? p->lists[list].first_temp : 0; temp; temp = p->next_temp[temp - 1])
        vsir_print_temp(p->buffer, p->function, temp - 1, level);
    for (; list; list = p->nodes[list].next)
    {
        const struct vsir_node *node = &p->nodes[list];

        if (node->kind == VSIR_NODE_BLOCK)
        {
            vsir_print_block(p->program, p->buffer, p->function, node->value, level);
            continue;
        }
        vsir_print_indent(p->buffer, level);
        if (node->kind == VSIR_NODE_BREAK)
            string_buffer_puts(p->buffer, p->nodes[node->value].kind == VSIR_NODE_LOOP ? "break\n" : "break scope\n");
        else if (node->kind == VSIR_NODE_CONTINUE)
            string_buffer_puts(p->buffer, "continue\n");
        else if (node->kind == VSIR_NODE_RETURN || node->kind == VSIR_NODE_UNREACHABLE)
            string_buffer_puts(p->buffer, node->kind == VSIR_NODE_RETURN ? "return\n" : "unreachable\n");
        else
            print_construct(p, node, level);
    }
}

void vsir_print_structure(
        const struct vsir_program *program, struct string_buffer *buffer, const struct vsir_function *function)
{
    const struct vsir_structure *structure = function->structure;
    const struct structure_printer p = {program, function, buffer, structure->nodes.items,
            ARENA_NEW(buffer->arena, struct list_scope, structure->nodes.count),
            ARENA_NEW(buffer->arena, uint32_t, function->temps.count),
            ARENA_NEW(buffer->arena, uint32_t, function->temps.count)};

    find_covers(&p, structure->root, 0);
    for (uint32_t temp = function->temps.count; temp--;)
    {
        struct list_scope *list = &p.lists[p.cover[temp] ? p.cover[temp] : structure->root];

        p.next_temp[temp] = list->first_temp;
        list->first_temp = temp + 1;
    }
    print_list(&p, structure->root, 1);
}
