#include "vsir/program.h"
#include "vsir/spellings.h"

const struct vsir_opcode_info vsir_opcodes[VSIR_OP_COUNT] = {
#define OP(identifier, text, signature, traits, spirv) {text, signature},
#include "vsir/opcodes.def"
#undef OP
};

enum short_trait_name
{
    NONE = 0,
    PURE = VSIR_TRAIT_PURE,
    CONVERGENT = VSIR_TRAIT_CONVERGENT,
    GLOBAL = VSIR_TRAIT_GLOBAL,
    LITERAL = VSIR_TRAIT_LITERAL,
};

const uint8_t vsir_traits[VSIR_OP_COUNT] = {
#define OP(identifier, text, signature, traits, spirv) traits,
#include "vsir/opcodes.def"
#undef OP
};

const struct vsir_resource_shape vsir_resource_shapes[VSIR_RESOURCE_KIND_COUNT] = {
        [VSIR_RESOURCE_TEXTURE_1D] = {1, false, false, false},
        [VSIR_RESOURCE_TEXTURE_2D] = {2, false, false, false},
        [VSIR_RESOURCE_TEXTURE_2DMS] = {2, false, true, false},
        [VSIR_RESOURCE_TEXTURE_3D] = {3, false, false, false},
        [VSIR_RESOURCE_TEXTURE_CUBE] = {3, false, false, true},
        [VSIR_RESOURCE_TEXTURE_1D_ARRAY] = {1, true, false, false},
        [VSIR_RESOURCE_TEXTURE_2D_ARRAY] = {2, true, false, false},
        [VSIR_RESOURCE_TEXTURE_2DMS_ARRAY] = {2, true, true, false},
        [VSIR_RESOURCE_TEXTURE_CUBE_ARRAY] = {3, true, false, true},
        [VSIR_RESOURCE_TYPED_BUFFER] = {1, false, false, false},
};

vsir_type vsir_sysval_type(enum vsir_sysval sysval)
{
    static const vsir_type types[VSIR_SYSVAL_COUNT] = {
#define SYSVAL(identifier, text, type) type,
            VSIR_SYSVALS(SYSVAL)
#undef SYSVAL
    };

    return types[sysval];
}

const char *vsir_sysval_name(enum vsir_sysval sysval)
{
    return vsir_sysval_words[sysval].name;
}

const char *vsir_resource_kind_name(enum vsir_resource_kind kind)
{
    return vsir_word_for(vsir_resource_kind_words, kind);
}

const char *vsir_stage_name(enum vsir_stage stage)
{
    static const char *const names[VSIR_STAGE_COUNT] = {"pixel", "vertex", "geometry", "hull", "domain", "compute",
            "library", "raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable", "mesh",
            "amplification"};

    return names[stage];
}

struct vsir_program *vsir_program_create(struct shader_context *context, enum vsir_stage stage)
{
    struct vsir_program *program = ARENA_NEW(&context->arena, struct vsir_program, 1);

    program->context = context;
    program->arena = &context->arena;
    program->scratch = &context->scratch;
    context_reserve_scratch(context);
    program->stage = stage;
    program->function_count = 1;
    program->accesses = ARENA_NEW(program->arena, struct vsir_access_list, 1);
    *VECTOR_PUSH(program->arena, &program->instructions) = (struct vsir_instruction){.op = VSIR_OP_NOP};
    return program;
}

uint32_t vsir_signature_array_length(const struct vsir_program *program, enum vsir_signature_kind signature)
{
    const enum vsir_stage stage = program->stage;

    if (signature == VSIR_SIGNATURE_PATCH)
        return stage == VSIR_STAGE_MESH ? program->properties.output_primitives : 0;
    if (signature == VSIR_SIGNATURE_OUTPUT)
        return stage == VSIR_STAGE_HULL || stage == VSIR_STAGE_MESH ? program->properties.output_vertices : 0;
    if (stage == VSIR_STAGE_HULL || stage == VSIR_STAGE_DOMAIN || stage == VSIR_STAGE_GEOMETRY)
        return program->properties.input_vertices;
    return 0;
}

struct vsir_id_list vsir_find_ops(const struct vsir_program *program, const bool wanted[VSIR_OP_COUNT])
{
    const struct vsir_instruction *instructions = program->instructions.items;
    vsir_id *ids = ARENA_NEW_UNCLEARED(program->arena, vsir_id, program->instructions.count);
    const size_t end = program->instructions.count;
    size_t count = 0;

    /* With no branch, since none would be predicted. */
#pragma GCC unroll 4
    for (size_t id = 1; id < end; ++id)
    {
        ids[count] = (vsir_id)id;
        count += wanted[instructions[id].op];
    }
    return (struct vsir_id_list){ids, (uint32_t)count};
}

struct vsir_id_list vsir_all_accesses(const struct vsir_program *program)
{
    const struct vsir_instruction *instructions = program->instructions.items;
    struct vsir_access_list *list = program->accesses;
    const size_t end = program->instructions.count;
    size_t count = list->ids.count;

    VECTOR_RESERVE(program->arena, &list->ids, count + end - list->searched);
#pragma GCC unroll 4
    for (size_t id = list->searched; id < end; ++id)
    {
        list->ids.items[count] = (vsir_id)id;
        count += vsir_op_is_access(instructions[id].op);
    }
    list->searched = (uint32_t)end;
    list->ids.count = (uint32_t)count;
    return (struct vsir_id_list){list->ids.items, (uint32_t)count};
}

struct vsir_id_list vsir_find_accesses(const struct vsir_program *program, const bool wanted[VSIR_OP_COUNT])
{
    const struct vsir_instruction *instructions = program->instructions.items;
    const struct vsir_id_list all = vsir_all_accesses(program);
    vsir_id *ids = ARENA_NEW_UNCLEARED(program->arena, vsir_id, all.count);
    size_t count = 0;

    for (size_t i = 0; i < all.count; ++i)
    {
        ids[count] = all.ids[i];
        count += wanted[instructions[all.ids[i]].op];
    }
    return (struct vsir_id_list){ids, (uint32_t)count};
}

void vsir_make_precise(struct vsir_program *program)
{
    program->properties.flags |= VSIR_PROGRAM_NO_REFACTORING;
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        struct vsir_instruction *instruction = vsir_get(program, id);

        switch (instruction->op)
        {
            case VSIR_OP_FADD:
            case VSIR_OP_FSUB:
            case VSIR_OP_FMUL:
            case VSIR_OP_FDIV:
            case VSIR_OP_FREM:
            case VSIR_OP_DOT:
            case VSIR_OP_FMA:
                instruction->flags |= VSIR_FLAG_PRECISE;
                break;
            default:
                break;
        }
    }
}

uint32_t vsir_register_count(const struct vsir_program *program, enum vsir_signature_kind signature, uint32_t stream)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
    {
        const struct vsir_element *element = &program->signatures[signature].items[i];

        if (element->stream == stream && element->first_register != VSIR_NO_REGISTER)
            count = max_u32(count, element->first_register + element->rows);
    }
    return count;
}

bool vsir_has_streams(const struct vsir_program *program)
{
    for (uint32_t stream = 1; program->stage == VSIR_STAGE_GEOMETRY && stream < VSIR_MAX_STREAMS; ++stream)
    {
        if (vsir_register_count(program, VSIR_SIGNATURE_OUTPUT, stream))
            return true;
    }
    return false;
}

bool vsir_runs_per_sample(const struct vsir_program *program)
{
    for (uint32_t i = 0; i < program->signatures[VSIR_SIGNATURE_INPUT].count; ++i)
    {
        const struct vsir_element *element = &program->signatures[VSIR_SIGNATURE_INPUT].items[i];

        if (element->sysval == VSIR_SYSVAL_SAMPLE_INDEX || vsir_interpolates_at_sample(element))
            return program->stage == VSIR_STAGE_PIXEL;
    }
    return false;
}
