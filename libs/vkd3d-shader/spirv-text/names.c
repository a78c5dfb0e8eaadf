#include "spirv-text/names.h"
#include "spirv-text/grammar.h"
#include "vkd3d-common/hash_table.h"

#include <spirv/unified1/spirv.h>

/* A type's name contains those of its parts, so without a limit deep nesting would take quadratic space. */
#define MAX_NAME_LENGTH 80

struct namer
{
    struct arena *arena;
    const struct spirv_text_module *module;
    const char **names;
    /* Keyed by hash alone: a collision only costs a needless suffix. */
    struct hash_table taken;
    struct string_buffer draft;
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static void give_draft_to(struct namer *namer, uint32_t id)
{
    struct string_buffer *draft = &namer->draft;
    uint32_t *slot;

    if (!draft->length || draft->length > MAX_NAME_LENGTH || id >= namer->module->bound || namer->names[id])
        return;
    for (char *c = draft->text; *c; ++c)
    {
        if (!is_digit(*c) && !((*c | 0x20) >= 'a' && (*c | 0x20) <= 'z'))
            *c = *c == '-' ? 'n' : '_';
    }
    while (*(slot = hash_table_slot(namer->arena, &namer->taken, 0, hash_string(draft->text, strlen(draft->text)))))
        string_buffer_printf(draft, "_%" PRIu32, id);
    *slot = 1;
    namer->names[id] = arena_strndup(namer->arena, draft->text, draft->length);
}

static void draft_id(struct namer *namer, const char *prefix, uint32_t id)
{
    if (id < namer->module->bound && namer->names[id])
        string_buffer_printf(&namer->draft, "%s%s", prefix, namer->names[id]);
    else
        string_buffer_printf(&namer->draft, "%s%" PRIu32, *prefix || namer->draft.length ? prefix : "_", id);
}

static void draft_enumerant(struct namer *namer, const char *prefix, uint32_t kind, uint32_t value)
{
    const struct spirv_grammar_entry *entry = spirv_grammar_find(kind, value);

    string_buffer_printf(&namer->draft, "%s%s", prefix, entry ? spirv_grammar_name(entry) : "");
}

/* Drafts a name, if the instruction suggests one, and returns the id that it is for. */
static uint32_t draft_name(struct namer *namer, const uint32_t *instruction)
{
    const uint32_t length = spirv_text_length(instruction);
    const uint32_t first = length > 2 ? instruction[2] : 0, second = length > 3 ? instruction[3] : 0;
    struct string_buffer *draft = &namer->draft;

    switch (spirv_text_opcode(instruction))
    {
        case SpvOpName:
            string_buffer_puts(draft, is_digit((char)first) ? "_" : "");
            string_buffer_append(draft, (const char *)&instruction[2],
                    spirv_text_string_length(&instruction[2], instruction + length));
            return instruction[1];
        case SpvOpDecorate:
            if (first == SpvDecorationBuiltIn)
                draft_enumerant(namer, "gl_", SPIRV_KIND_BUILT_IN, second);
            return instruction[1];
        case SpvOpTypeVoid:
            string_buffer_puts(draft, "void");
            break;
        case SpvOpTypeBool:
            string_buffer_puts(draft, "bool");
            break;
        case SpvOpTypeInt:
            string_buffer_puts(draft, second ? "" : "u");
            string_buffer_puts(draft, first == 8 ? "char" : first == 16 ? "short" : first == 64 ? "long" : "int");
            break;
        case SpvOpTypeFloat:
            string_buffer_puts(draft, first == 16 ? "half" : first == 64 ? "double" : "float");
            break;
        case SpvOpTypeVector:
        case SpvOpTypeMatrix:
            string_buffer_printf(
                    draft, "%s%" PRIu32, spirv_text_opcode(instruction) == SpvOpTypeVector ? "v" : "mat", second);
            draft_id(namer, "", first);
            break;
        case SpvOpTypeArray:
            draft_id(namer, "_arr_", first);
            draft_id(namer, "_", second);
            break;
        case SpvOpTypeRuntimeArray:
            draft_id(namer, "_runtimearr_", first);
            break;
        case SpvOpTypeStruct:
            draft_id(namer, "_struct_", instruction[1]);
            break;
        case SpvOpTypePointer:
            draft_enumerant(namer, "_ptr_", SPIRV_KIND_STORAGE_CLASS, first);
            draft_id(namer, "_", second);
            break;
        case SpvOpConstantTrue:
            string_buffer_puts(draft, "true");
            break;
        case SpvOpConstantFalse:
            string_buffer_puts(draft, "false");
            break;
        case SpvOpConstant:
            draft_id(namer, "", instruction[1]);
            string_buffer_puts(draft, "_");
            if (length > 3)
                spirv_text_print_literal(namer->module, instruction[1], &instruction[3], instruction + length, draft);
            break;
        default:
            break;
    }
    return spirv_text_result(instruction);
}

const char *const *spirv_text_choose_names(struct arena *arena, const struct spirv_text_module *module)
{
    struct namer namer = {.arena = arena,
            .module = module,
            .names = ARENA_NEW(arena, const char *, module->bound),
            .draft = {.arena = arena}};

    /* The first suggestion wins, and SPIR-V's layout puts OpName first. */
    for (const uint32_t *at = module->first; at < module->end && spirv_text_opcode(at) != SpvOpFunction;
            at += spirv_text_length(at))
    {
        namer.draft.length = 0;
        if (spirv_text_length(at) > 1)
            give_draft_to(&namer, draft_name(&namer, at));
    }
    return namer.names;
}
