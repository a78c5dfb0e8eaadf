/* Dispatches a block's instructions through the opcode table, and emits those that need no other state. */
#include "spirv/descriptors.h"

enum emission
{
    EMIT_CORE,
    EMIT_SHARED,
    EMIT_GLSL,
    EMIT_WAVE,
    EMIT_CUSTOM,
};

uint32_t spirv_global_value(struct spirv_writer *w, vsir_id id)
{
    const struct vsir_instruction *value = vsir_get(w->program, id);
    struct spirv_module *m = &w->m;
    uint32_t parts[4];

    if (value->op == VSIR_OP_CONSTANT)
        return spirv_program_constant(m, id);
    if (value->op != VSIR_OP_CONSTANT_VECTOR)
        return spirv_blank(m, SpvOpUndef, spirv_type(m, value->type));

    for (uint32_t i = 0; i < value->operand_count; ++i)
        parts[i] = spirv_program_constant(m, value->operands[i]);
    return w->ids[id] = spirv_composite_constant(m, spirv_type(m, value->type), parts, value->operand_count);
}

static uint32_t spirv_emit_nothing(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    (void)w;
    (void)instruction;
    return 0;
}

static uint32_t spirv_emit_spec_constant(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint64_t key = (uint64_t)instruction->type << 32 | instruction->literal;
    const uint32_t bits = (uint32_t)vsir_get(w->program, instruction->operands[0])->bits;
    struct spirv_module *m = &w->m;
    const uint32_t type = spirv_type(m, instruction->type);
    uint32_t *id = hash_table_slot(m->arena, &m->interned, SPIRV_SPEC_CONSTANT, key);

    if (!*id)
    {
        *id = spirv_new_id(m);
        spirv_append(m, &m->globals, SpvOpSpecConstant, WORDS(type, *id, bits));
        spirv_decorate(m, WORDS(*id, SpvDecorationSpecId, instruction->literal));
    }
    return *id;
}

static uint32_t spirv_emit_copy(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return spirv_value(w, instruction->operands[0]);
}

static uint32_t spirv_emit_extract(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return spirv_op(&w->m, SpvOpCompositeExtract, instruction->type,
            WORDS(spirv_value(w, instruction->operands[0]), instruction->literal));
}

static uint32_t spirv_emit_bitcast(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t value = spirv_value(w, instruction->operands[0]);

    return spirv_pure_op(&w->m, SpvOpBitcast, spirv_type(&w->m, instruction->type), WORDS(value));
}

/* A driver may cancel a narrowing against the widening after it. Only minimum precision allows that. A truncation is
 * marked itself, since its widening is no conversion. */
static bool keeps_rounding(const struct vsir_program *program, const struct vsir_instruction *conversion)
{
    const struct vsir_instruction *source = vsir_get(program, conversion->operands[0]);

    if (source->type != VSIR_F16)
        return conversion->type != VSIR_F16 || (program->properties.flags & VSIR_PROGRAM_TRUNCATES_HALVES);
    return !(program->properties.flags & VSIR_PROGRAM_MINIMUM_PRECISION);
}

static uint32_t spirv_emit_float_conversion(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t value = spirv_value(w, instruction->operands[0]), type = spirv_type(&w->m, instruction->type);
    const uint32_t new_id = w->m.next_id, id = spirv_pure_op(&w->m, SpvOpFConvert, type, WORDS(value));

    if (id == new_id && keeps_rounding(w->program, instruction))
        spirv_decorate(&w->m, WORDS(id, SpvDecorationNoContraction));
    return id;
}

static bool must_not_contract(const struct vsir_instruction *instruction)
{
    return UNLIKELY(instruction->flags & (VSIR_FLAG_PRECISE | VSIR_FLAG_IN_ORDER));
}

/* A driver may fold a conversion to an integer and straight back into a truncation, which can give -0. */
static uint32_t spirv_emit_integer_to_float(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const SpvOp op = instruction->op == VSIR_OP_STOF ? SpvOpConvertSToF : SpvOpConvertUToF;
    const uint32_t id = spirv_op(&w->m, op, instruction->type, WORDS(spirv_value(w, instruction->operands[0])));
    const enum vsir_opcode source = vsir_get(w->program, vsir_skip_copies(w->program, instruction->operands[0]))->op;

    if (instruction->flags & VSIR_FLAG_PRECISE)
        w->precise_types |= 1u << vsir_type_scalar(instruction->type);
    if (source == VSIR_OP_FTOS || source == VSIR_OP_FTOU || must_not_contract(instruction))
        spirv_decorate(&w->m, WORDS(id, SpvDecorationNoContraction));
    return id;
}

static uint32_t spirv_emit_construct(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    uint32_t parts[4] = {0};

    for (uint32_t i = 0; i < instruction->operand_count; ++i)
        parts[i] = spirv_value(w, instruction->operands[i]);
    return spirv_pure_op(
            &w->m, SpvOpCompositeConstruct, spirv_type(&w->m, instruction->type), parts, instruction->operand_count);
}

static uint32_t spirv_emit_multiply_high(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t x = spirv_value(w, instruction->operands[0]), y = spirv_value(w, instruction->operands[1]);
    const uint32_t word = spirv_type(&w->m, VSIR_U32);
    const uint32_t pair = spirv_shared_type(&w->m, SpvOpTypeStruct, WORDS(word, word));
    const SpvOp op = instruction->op == VSIR_OP_UMUL_HIGH ? SpvOpUMulExtended : SpvOpSMulExtended;

    return spirv_op(&w->m, SpvOpCompositeExtract, VSIR_U32, WORDS(spirv_typed_op(&w->m, op, pair, WORDS(x, y)), 1));
}

static uint32_t spirv_emit_packed_dot(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t x = spirv_value(w, instruction->operands[0]), y = spirv_value(w, instruction->operands[1]);

    spirv_need_extension(&w->m, TARGET_INTEGER_DOT, "dot products of bytes");
    spirv_need_capability(&w->m, SpvCapabilityDotProduct);
    spirv_need_capability(&w->m, SpvCapabilityDotProductInput4x8BitPacked);
    return spirv_op(&w->m, instruction->op == VSIR_OP_SDOT_BYTES ? SpvOpSDot : SpvOpUDot, VSIR_U32,
            WORDS(x, y, SpvPackedVectorFormatPackedVectorFormat4x8Bit));
}

static uint32_t spirv_emit_read_clock(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    spirv_need_extension(&w->m, TARGET_CLOCK, "NVAPI's timer");
    spirv_need_capability(&w->m, SpvCapabilityShaderClockKHR);
    return spirv_op(&w->m, SpvOpReadClockKHR, instruction->type, WORDS(spirv_u32(&w->m, SpvScopeDevice)));
}

static uint32_t spirv_emit_load_temp(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    return spirv_op(&w->m, SpvOpLoad, instruction->type, WORDS(w->temp_ids[instruction->literal]));
}

static uint32_t spirv_emit_store_temp(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t value = spirv_value(w, instruction->operands[0]);

    spirv_statement(&w->m, SpvOpStore, WORDS(w->temp_ids[instruction->literal], value));
    return 0;
}

static void allow_wave_operand(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    if (vsir_type_of(w->program, vsir_operand(instruction, 0)) == VSIR_U64)
        spirv_need_later_feature(&w->m, "a wave operation on 64-bit integers", "shaderSubgroupExtendedTypes");
}

static uint32_t emit_group_operation(
        struct spirv_writer *w, const struct vsir_instruction *instruction, SpvOp op, bool is_prefix)
{
    const uint32_t scope = spirv_u32(&w->m, SpvScopeSubgroup), value = spirv_value(w, instruction->operands[0]);

    return spirv_op(&w->m, op, instruction->type,
            WORDS(scope, is_prefix ? SpvGroupOperationExclusiveScan : SpvGroupOperationReduce, value));
}

static uint32_t spirv_emit_wave_arithmetic(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    /* For integers, and for floats. */
    static const uint16_t ops[][2] = {
            [VSIR_WAVE_ADD] = {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformFAdd},
            [VSIR_WAVE_MUL] = {SpvOpGroupNonUniformIMul, SpvOpGroupNonUniformFMul},
            [VSIR_WAVE_SMIN] = {SpvOpGroupNonUniformSMin, SpvOpGroupNonUniformFMin},
            [VSIR_WAVE_SMAX] = {SpvOpGroupNonUniformSMax, SpvOpGroupNonUniformFMax},
            [VSIR_WAVE_UMIN] = {SpvOpGroupNonUniformUMin, SpvOpGroupNonUniformFMin},
            [VSIR_WAVE_UMAX] = {SpvOpGroupNonUniformUMax, SpvOpGroupNonUniformFMax},
            [VSIR_WAVE_AND] = {SpvOpGroupNonUniformBitwiseAnd},
            [VSIR_WAVE_OR] = {SpvOpGroupNonUniformBitwiseOr},
            [VSIR_WAVE_XOR] = {SpvOpGroupNonUniformBitwiseXor},
    };

    spirv_need_wave_capability(&w->m, SpvCapabilityGroupNonUniformArithmetic);
    allow_wave_operand(w, instruction);
    return emit_group_operation(w, instruction, ops[instruction->literal][vsir_type_is_float(instruction->type)],
            instruction->op == VSIR_OP_WAVE_PREFIX);
}

static uint32_t spirv_emit_ballot_count(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    spirv_need_wave_capability(&w->m, SpvCapabilityGroupNonUniformBallot);
    return emit_group_operation(
            w, instruction, SpvOpGroupNonUniformBallotBitCount, instruction->op == VSIR_OP_BALLOT_PREFIX);
}

static const struct row
{
    uint16_t emission;
    uint16_t code;
    uint16_t capability;
    spirv_emitter *emit;
} rows[VSIR_OP_COUNT] = {
#define CORE(name) EMIT_CORE, SpvOp##name, 0, NULL
#define SHARED(name) EMIT_SHARED, SpvOp##name, 0, NULL
#define GLSL(name) EMIT_GLSL, GLSLstd450##name, 0, NULL
#define WAVE(name, capability) EMIT_WAVE, SpvOpGroupNonUniform##name, SpvCapability##capability, NULL
#define CUSTOM(name) EMIT_CUSTOM, 0, 0, spirv_emit_##name
#define LOWERED EMIT_CUSTOM, 0, 0, NULL
#define OP(identifier, text, signature, traits, spirv) {spirv},
#include "vsir/opcodes.def"
#undef OP
};

/* Leaves out the result. Types and constants go to another section, so the reserved words stay put meanwhile. */
static ALWAYS_INLINE uint32_t *begin_plain(
        struct spirv_writer *w, const struct vsir_instruction *instruction, SpvOp op, uint32_t extra_words)
{
    const size_t count = instruction->operand_count;
    const vsir_id *const operands = instruction->operands;
    uint32_t *words = spirv_reserve(&w->m, &w->m.code, op, 3 + extra_words + (uint32_t)count);

    words[1] = spirv_type(&w->m, instruction->type);
    for (size_t i = 0; i < count; ++i)
        words[3 + extra_words + i] = spirv_value(w, operands[i]);
    return words;
}

static uint32_t emit_wave_op(struct spirv_writer *w, const struct vsir_instruction *instruction, const struct row *row)
{
    uint32_t *words;

    spirv_need_wave_capability(&w->m, row->capability);
    allow_wave_operand(w, instruction);
    if (row->capability == SpvCapabilityGroupNonUniformQuad
            && (w->program->properties.flags & VSIR_PROGRAM_NUMBERED_QUADS))
        spirv_need_derivatives(w);
    words = begin_plain(w, instruction, row->code, 1);
    words[2] = spirv_new_id(&w->m);
    words[3] = spirv_u32(&w->m, SpvScopeSubgroup);
    return words[2];
}

static NEVER_INLINE uint32_t finish_uncontracted(
        struct spirv_writer *w, const struct vsir_instruction *instruction, uint32_t *words)
{
    if (instruction->flags & VSIR_FLAG_PRECISE)
        w->precise_types |= 1u << vsir_type_scalar(instruction->type);
    words[2] = spirv_new_id(&w->m);
    spirv_decorate(&w->m, WORDS(words[2], SpvDecorationNoContraction));
    return words[2];
}

static ALWAYS_INLINE uint32_t emit_core(struct spirv_writer *w, const struct vsir_instruction *instruction, SpvOp op)
{
    uint32_t *words = begin_plain(w, instruction, op, 0);

    if (must_not_contract(instruction))
        return finish_uncontracted(w, instruction, words);
    return words[2] = spirv_new_id(&w->m);
}

/* Each access to a structure or an array computes its own index, so these often repeat. */
static uint32_t emit_shared(struct spirv_writer *w, const struct vsir_instruction *instruction, SpvOp op)
{
    uint32_t *words = begin_plain(w, instruction, op, 0);

    return spirv_finish_pure(&w->m, words, words[3]);
}

/* DXC merges equal instructions of LLVM's, but leaves many equal calls, which is what these were. */
static ALWAYS_INLINE uint32_t emit_glsl(struct spirv_writer *w, const struct vsir_instruction *instruction, uint32_t op)
{
    uint32_t *words;

    if (UNLIKELY(!w->m.glsl))
        w->m.glsl = spirv_new_id(&w->m);
    words = begin_plain(w, instruction, SpvOpExtInst, 2);
    words[3] = w->m.glsl;
    words[4] = op;
    if (must_not_contract(instruction))
        return finish_uncontracted(w, instruction, words);
    return spirv_finish_pure(&w->m, words, words[5]);
}

NEVER_INLINE void spirv_write_instructions(struct spirv_writer *w, vsir_id first, vsir_id end)
{
    const struct vsir_instruction *const instructions = w->program->instructions.items;
    uint32_t *const ids = w->ids;

    for (size_t id = first; id != end; id = instructions[id].next)
    {
        const struct vsir_instruction *instruction = &instructions[id];
        const struct row *row = &rows[instruction->op];

        ASSERT(row->emission != EMIT_CUSTOM || row->emit);
        if (row->emission == EMIT_CORE)
            ids[id] = emit_core(w, instruction, row->code);
        else if (row->emission == EMIT_CUSTOM)
            ids[id] = row->emit(w, instruction);
        else if (row->emission == EMIT_GLSL)
            ids[id] = emit_glsl(w, instruction, row->code);
        else if (row->emission == EMIT_SHARED)
            ids[id] = emit_shared(w, instruction, row->code);
        else
            ids[id] = emit_wave_op(w, instruction, row);
    }
}
