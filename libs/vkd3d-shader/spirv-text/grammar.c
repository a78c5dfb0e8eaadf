#include "spirv-text/grammar.h"

#include <stdlib.h>

#include "libs/vkd3d-shader/spirv-text/grammar_tables.inc"

enum spirv_operand_form spirv_grammar_form(uint32_t kind)
{
    return kind_table[kind].form;
}

static int compare_value(const void *key, const void *element)
{
    const uint32_t a = *(const uint32_t *)key, b = ((const struct spirv_grammar_entry *)element)->value;

    return (a > b) - (a < b);
}

const struct spirv_grammar_entry *spirv_grammar_find(uint32_t kind, uint32_t value)
{
    return bsearch(&value, &entry_table[kind_table[kind].first_entry], kind_table[kind].entry_count,
            sizeof(*entry_table), compare_value);
}

const char *spirv_grammar_name(const struct spirv_grammar_entry *entry)
{
    return &names[entry->name];
}

const struct spirv_grammar_operand *spirv_grammar_operands(const struct spirv_grammar_entry *entry)
{
    return &operand_table[entry->first_operand];
}
