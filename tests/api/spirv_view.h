/* Answers questions about a SPIR-V module's interface, mostly as short text that a test can compare. */
#ifndef TESTS_API_SPIRV_VIEW_H
#define TESTS_API_SPIRV_VIEW_H

#include "../check.h"

#include <spirv/unified1/spirv.h>

#define ABSENT 0xffffffffu

struct module
{
    const uint32_t *words, *end;
};

#define FOR_EACH_INSTRUCTION(i, module) for (const uint32_t *i = (module)->words + 5; i < (module)->end; i += *i >> 16)

static inline SpvOp opcode(const uint32_t *instruction)
{
    return *instruction & 0xffff;
}

static inline uint32_t word_count(const uint32_t *instruction)
{
    return *instruction >> 16;
}

/* Returns the first instruction of that kind whose word "index" has that value. Index 0 takes any. */
static inline const uint32_t *find(const struct module *module, SpvOp op, uint32_t index, uint32_t value)
{
    FOR_EACH_INSTRUCTION(i, module)
    {
        if (opcode(i) == op && (!index || (index < word_count(i) && i[index] == value)))
            return i;
    }
    return NULL;
}

static inline bool has_extension(const struct module *module, const char *name)
{
    FOR_EACH_INSTRUCTION(i, module)
    {
        if (opcode(i) == SpvOpExtension && !strcmp((const char *)&i[1], name))
            return true;
    }
    return false;
}

/* Knows types, and the values that the questions below need. */
static inline const uint32_t *definition(const struct module *module, uint32_t id)
{
    FOR_EACH_INSTRUCTION(i, module)
    {
        const SpvOp op = opcode(i);

        if (op >= SpvOpTypeVoid && op <= SpvOpTypeFunction && i[1] == id)
            return i;
        if ((op == SpvOpConstant || op == SpvOpSpecConstant || op == SpvOpVariable || op == SpvOpLoad
                    || op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpCopyObject
                    || op == SpvOpBitcast || op == SpvOpIAdd || op == SpvOpISub)
                && i[2] == id)
            return i;
    }
    return NULL;
}

/* Returns the decoration's operand, 0 if it has none, or ABSENT. "member" is ABSENT for the id as a whole. */
static inline uint32_t member_decoration(const struct module *module, uint32_t id, uint32_t member, SpvDecoration kind)
{
    const uint32_t at = member == ABSENT ? 2 : 3;

    FOR_EACH_INSTRUCTION(i, module)
    {
        if (opcode(i) == (member == ABSENT ? SpvOpDecorate : SpvOpMemberDecorate) && i[1] == id && i[at] == kind
                && (member == ABSENT || i[2] == member))
            return word_count(i) > at + 1 ? i[at + 1] : 0;
    }
    return ABSENT;
}

static inline uint32_t decoration(const struct module *module, uint32_t id, SpvDecoration kind)
{
    return member_decoration(module, id, ABSENT, kind);
}

/* Returns the first id with that decoration, or 0. */
static inline uint32_t decorated(const struct module *module, SpvDecoration kind, uint32_t value)
{
    FOR_EACH_INSTRUCTION(i, module)
    {
        if (opcode(i) == SpvOpDecorate && i[2] == kind && word_count(i) > 3 && i[3] == value)
            return i[1];
    }
    return 0;
}

static inline char *write_image(const uint32_t *type, char *out)
{
    static const char *const dimensions[] = {"1d", "2d", "3d", "cube", "rect", "buffer"};
    const uint32_t format = type[8];

    out += sprintf(out, " %s%s%s", type[7] == 2 ? "storage-" : "", dimensions[type[3]], type[5] ? "-array" : "");
    if (format)
        out += sprintf(out, " %s",
                format == SpvImageFormatR32f            ? "r32f"
                        : format == SpvImageFormatR32ui ? "r32ui"
                                                        : "?");
    return out;
}

static inline char *write_type(const struct module *module, uint32_t id, char *out)
{
    const uint32_t *type = definition(module, id);

    switch (opcode(type))
    {
        case SpvOpTypeInt:
            return out + sprintf(out, type[3] ? "int" : "uint");
        case SpvOpTypeFloat:
            return out + sprintf(out, "float");
        case SpvOpTypeVector:
            out = write_type(module, type[2], out);
            return out + sprintf(out, "%u", type[3]);
        case SpvOpTypeImage:
            return write_image(type, write_type(module, type[2], out));
        case SpvOpTypeSampler:
            return out + sprintf(out, "sampler");
        case SpvOpTypeSampledImage:
            return write_type(module, type[2], out + sprintf(out, "combined "));
        case SpvOpTypeArray:
            out = write_type(module, type[2], out);
            return out + sprintf(out, "[%u]", definition(module, type[3])[3]);
        case SpvOpTypeRuntimeArray:
            out = write_type(module, type[2], out);
            return out + sprintf(out, "[]");
        case SpvOpTypePointer:
            return write_type(module, type[3], out);
        case SpvOpTypeStruct:
            out += sprintf(out, decoration(module, id, SpvDecorationBufferBlock) == ABSENT ? "{" : "storage {");
            for (uint32_t i = 2; i < word_count(type); ++i)
            {
                out += sprintf(
                        out, "%s%u: ", i > 2 ? ", " : "", member_decoration(module, id, i - 2, SpvDecorationOffset));
                out = write_type(module, type[i], out);
            }
            return out + sprintf(out, "}");
        default:
            return out + sprintf(out, "?");
    }
}

/* The text lasts until the next question. */
static inline const char *describe(const struct module *module, const uint32_t *variable)
{
    static const struct
    {
        SpvDecoration kind;
        const char *format;
    } notes[] = {{SpvDecorationNonReadable, " unread"}, {SpvDecorationPatch, " patch"},
            {SpvDecorationXfbBuffer, " xfb%u"}, {SpvDecorationXfbStride, " stride%u"},
            {SpvDecorationOffset, " offset%u"}};
    static char text[512];
    char *out;

    if (!variable)
        return "none";
    out = write_type(
            module, variable[1], text + sprintf(text, variable[3] == SpvStorageClassStorageBuffer ? "storage " : ""));
    for (size_t i = 0; i < sizeof(notes) / sizeof(*notes); ++i)
    {
        const uint32_t value = decoration(module, variable[2], notes[i].kind);

        if (value != ABSENT)
            out += sprintf(out, notes[i].format, value);
    }
    return text;
}

static inline bool is_bound_at(const struct module *module, const uint32_t *i, uint32_t set, uint32_t binding)
{
    return i && opcode(i) == SpvOpVariable && decoration(module, i[2], SpvDecorationDescriptorSet) == set
            && decoration(module, i[2], SpvDecorationBinding) == binding;
}

static inline const char *descriptor(const struct module *module, uint32_t set, uint32_t binding)
{
    FOR_EACH_INSTRUCTION(i, module)
    {
        if (is_bound_at(module, i, set, binding))
            return describe(module, i);
    }
    return "none";
}

static inline const char *push_constants(const struct module *module)
{
    return describe(module, find(module, SpvOpVariable, 3, SpvStorageClassPushConstant));
}

static inline uint32_t zero_if_absent(uint32_t value)
{
    return value == ABSENT ? 0 : value;
}

static inline const char *varying(
        const struct module *module, SpvStorageClass storage, uint32_t location, uint32_t component, uint32_t index)
{
    FOR_EACH_INSTRUCTION(i, module)
    {
        if (opcode(i) == SpvOpVariable && i[3] == storage && decoration(module, i[2], SpvDecorationLocation) == location
                && zero_if_absent(decoration(module, i[2], SpvDecorationComponent)) == component
                && zero_if_absent(decoration(module, i[2], SpvDecorationIndex)) == index)
            return describe(module, i);
    }
    return "none";
}

static inline const char *built_in(const struct module *module, SpvBuiltIn which)
{
    return describe(module, definition(module, decorated(module, SpvDecorationBuiltIn, which)));
}

/* Works out an integer, where the push constant at byte n holds 1000 n and all other memory holds 0. */
static inline uint32_t evaluate(const struct module *module, uint32_t id)
{
    const uint32_t *value = definition(module, id), *chain, *variable;

    switch (value ? opcode(value) : SpvOpNop)
    {
        case SpvOpConstant:
            return value[3];
        case SpvOpCopyObject:
        case SpvOpBitcast:
            return evaluate(module, value[3]);
        case SpvOpIAdd:
            return evaluate(module, value[3]) + evaluate(module, value[4]);
        case SpvOpISub:
            return evaluate(module, value[3]) - evaluate(module, value[4]);
        case SpvOpLoad:
            chain = definition(module, value[3]);
            variable = opcode(chain) == SpvOpVariable ? chain : definition(module, chain[3]);
            if (variable[3] != SpvStorageClassPushConstant)
                return 0;
            return 1000
                    * (member_decoration(module, definition(module, variable[1])[3], evaluate(module, chain[4]),
                               SpvDecorationOffset)
                            + 4 * evaluate(module, chain[5]));
        default:
            return 0;
    }
}

/* Whether the shader uses that element of a descriptor array. */
static inline bool selects(const struct module *module, uint32_t set, uint32_t binding, uint32_t element)
{
    FOR_EACH_INSTRUCTION(i, module)
    {
        if ((opcode(i) == SpvOpAccessChain || opcode(i) == SpvOpInBoundsAccessChain)
                && is_bound_at(module, definition(module, i[3]), set, binding) && evaluate(module, i[4]) == element)
            return true;
    }
    return false;
}

#endif
