#include "spirv_interpreter.h"

#include <spirv/unified1/spirv.h>

#define HEADER_WORDS 5
#define BOUND_WORD 3

/* What is known of an id. */
struct name
{
    const uint32_t *definition;
    struct lanes value;
    /* The lanes that have a value. */
    uint32_t defined;

    /* For a label: its merge instruction or NULL, its terminator, and the count of edges to it. */
    const uint32_t *merge, *terminator;
    uint32_t edge_count;
    /* Whether an open construct ends or continues at the label, and the lanes that wait there. */
    bool is_held;
    uint32_t waiting;
    /* While depth is measured: the level of the open construct that ends or continues at the label, or 0. */
    uint32_t level;
};

struct machine
{
    struct wave wave;
    struct name *names;
    uint32_t entry;
    struct lanes came_from;
    struct spirv_run run;
};

static SpvOp op_of(const uint32_t *words)
{
    return words[0] & SpvOpCodeMask;
}

static uint32_t length_of(const uint32_t *words)
{
    return words[0] >> SpvWordCountShift;
}

/* A scope's switch has one case, which leads where its default does. */
static uint32_t successors_of(const uint32_t *terminator, const uint32_t **labels)
{
    *labels = terminator + (op_of(terminator) == SpvOpBranch ? 1 : 2);
    if (op_of(terminator) == SpvOpBranchConditional)
        return 2;
    return op_of(terminator) == SpvOpBranch || op_of(terminator) == SpvOpSwitch;
}

static void define_global(struct machine *m, const uint32_t *words, uint32_t value)
{
    struct name *name = &m->names[words[2]];

    name->definition = words;
    name->defined = ALL_LANES;
    for (uint32_t lane = 0; lane < WAVE_SIZE; ++lane)
        name->value.of[lane] = value;
}

static void read_terminator(struct machine *m, struct name *block, const uint32_t *words)
{
    const uint32_t *labels;
    const uint32_t count = successors_of(words, &labels);

    block->terminator = words;
    for (uint32_t i = 0; i < count; ++i)
        ++m->names[labels[i]].edge_count;
    if (count == 2 && labels[0] == labels[1])
        m->run.fault = "a branch has the same label twice";
}

static void read_module(struct machine *m, struct spirv_words module)
{
    struct name *block = &m->names[0];

    for (const uint32_t *words = module.items + HEADER_WORDS; words < module.items + module.count;
            words += length_of(words))
    {
        const SpvOp op = op_of(words);

        if (op == SpvOpConstant)
            define_global(m, words, words[3]);
        else if (op == SpvOpConstantTrue || op == SpvOpConstantFalse || op == SpvOpConstantNull || op == SpvOpVariable)
            define_global(m, words, op == SpvOpConstantTrue);
        else if (op == SpvOpUndef)
            define_global(m, words, 0xdeadbeef);
        else if (op == SpvOpAccessChain)
            m->names[words[2]].definition = words;
        else if (op == SpvOpLoopMerge || op == SpvOpSelectionMerge)
            block->merge = words;
        else if (op >= SpvOpBranch && op <= SpvOpUnreachable)
            read_terminator(m, block, words);
        if (op != SpvOpLabel)
            continue;
        block = &m->names[words[1]];
        block->definition = words;
        m->entry = m->entry ? m->entry : words[1];
    }
}

static const struct lanes *value_of(struct machine *m, uint32_t id, uint32_t lanes)
{
    if (lanes & ~m->names[id].defined)
        m->run.fault = "a value is used before it is made";
    return &m->names[id].value;
}

static uint32_t execute(struct machine *m, enum vsir_opcode op, uint32_t literal, uint32_t result,
        const uint32_t ids[3], uint32_t lanes)
{
    const struct lanes *operands[3];

    for (uint32_t i = 0; i < 3; ++i)
        operands[i] = value_of(m, ids[i], lanes);
    m->names[result].defined |= lanes;
    return wave_execute(&m->wave, op, literal, &m->names[result].value, operands, lanes);
}

/* "value" is 0 for a load, and "result" for a store. */
static uint32_t run_access(struct machine *m, uint32_t pointer, uint32_t result, uint32_t value, uint32_t lanes)
{
    const uint32_t *definition = m->names[pointer].definition;
    const enum vsir_opcode op = result ? VSIR_OP_LOAD : VSIR_OP_STORE;

    if (op_of(definition) == SpvOpAccessChain)
        return execute(m, op, WAVE_SHARED, result, (uint32_t[3]){definition[4], value}, lanes);
    if (definition[3] == SpvStorageClassPrivate)
        return execute(m, op, WAVE_HISTORY, result, (uint32_t[3]){0, value}, lanes);
    if (definition[3] == SpvStorageClassInput)
        return execute(m, VSIR_OP_LOAD_SYSVAL, 0, result, (uint32_t[3]){0}, lanes);
    return execute(m, VSIR_OP_COPY, 0, result ? result : pointer, (uint32_t[3]){result ? pointer : value}, lanes);
}

static uint32_t run_atomic(struct machine *m, const uint32_t *words, uint32_t lanes)
{
    const uint32_t index = m->names[words[3]].definition[4];

    if (op_of(words) == SpvOpAtomicIAdd)
        return execute(m, VSIR_OP_ATOMIC, vsir_atomic_literal(WAVE_SHARED, VSIR_ATOMIC_ADD), words[2],
                (uint32_t[3]){index, words[6]}, lanes);
    return execute(m, VSIR_OP_ATOMIC, vsir_atomic_literal(WAVE_SHARED, VSIR_ATOMIC_COMPARE_EXCHANGE), words[2],
            (uint32_t[3]){index, words[7], words[8]}, lanes);
}

static uint32_t run_instruction(struct machine *m, const uint32_t *words, uint32_t lanes)
{
    static const uint8_t plain[] = {[SpvOpCopyObject] = VSIR_OP_COPY,
            [SpvOpSelect] = VSIR_OP_SELECT,
            [SpvOpIAdd] = VSIR_OP_IADD,
            [SpvOpISub] = VSIR_OP_ISUB,
            [SpvOpUMod] = VSIR_OP_UREM,
            [SpvOpBitwiseAnd] = VSIR_OP_AND,
            [SpvOpBitwiseXor] = VSIR_OP_XOR,
            [SpvOpLogicalOr] = VSIR_OP_LOGICAL_OR,
            [SpvOpLogicalEqual] = VSIR_OP_LOGICAL_EQ,
            [SpvOpIEqual] = VSIR_OP_IEQ,
            [SpvOpULessThan] = VSIR_OP_ULT,
            [SpvOpULessThanEqual] = VSIR_OP_ULE};
    const SpvOp op = op_of(words);
    uint32_t ids[3] = {0};

    if (op == SpvOpLoad)
        return run_access(m, words[3], words[2], 0, lanes);
    if (op == SpvOpStore)
        return run_access(m, words[1], 0, words[2], lanes);
    if (op == SpvOpAtomicIAdd || op == SpvOpAtomicCompareExchange)
        return run_atomic(m, words, lanes);
    if (op == SpvOpGroupNonUniformIAdd)
        return execute(m, VSIR_OP_WAVE_REDUCE, 0, words[2], (uint32_t[3]){words[5]}, lanes);
    if (op == SpvOpVariable || op == SpvOpAccessChain || op == SpvOpMemoryBarrier)
        return lanes;
    if (op >= ARRAY_SIZE(plain) || !plain[op])
    {
        m->run.fault = "an instruction is unknown or out of place";
        return 0;
    }
    memcpy(ids, words + 3, (length_of(words) - 3) * sizeof(*ids));
    return execute(m, plain[op], 0, words[2], ids, lanes);
}

static struct lanes incoming_values(struct machine *m, const struct name *block, const uint32_t *phi, uint32_t lanes)
{
    struct lanes values = m->names[phi[2]].value;

    if (length_of(phi) != 3 + 2 * block->edge_count)
        m->run.fault = "a phi does not have a value for each edge";
    FOR_EACH_LANE(lane, lanes)
    {
        uint32_t found = 0;

        for (uint32_t i = 3; i < length_of(phi); i += 2)
        {
            if (phi[i + 1] != m->came_from.of[lane])
                continue;
            values.of[lane] = value_of(m, phi[i], 1u << lane)->of[lane];
            ++found;
        }
        if (found != 1)
            m->run.fault = "a phi does not name a predecessor once";
    }
    return values;
}

/* All read before any is written. Returns the instruction after them. */
static const uint32_t *run_phis(struct machine *m, const struct name *block, const uint32_t *words, uint32_t lanes)
{
    const uint32_t *after;
    struct lanes values;

    if (op_of(words) != SpvOpPhi)
        return words;
    values = incoming_values(m, block, words, lanes);
    after = run_phis(m, block, words + length_of(words), lanes);
    m->names[words[2]].value = values;
    m->names[words[2]].defined |= lanes;
    return after;
}

/* Everything but the merge instruction and the terminator. */
static uint32_t run_block(struct machine *m, uint32_t label, uint32_t lanes)
{
    const struct name *block = &m->names[label];
    const uint32_t *words = run_phis(m, block, block->definition + length_of(block->definition), lanes);

    for (; words < (block->merge ? block->merge : block->terminator); words += length_of(words))
        lanes = run_instruction(m, words, lanes);
    FOR_EACH_LANE(lane, lanes)
    {
        m->came_from.of[lane] = label;
    }
    return lanes;
}

static void run_from(struct machine *m, uint32_t label, uint32_t lanes);

static void run_terminator(struct machine *m, const uint32_t *terminator, uint32_t lanes)
{
    const uint32_t *labels;
    const uint32_t count = successors_of(terminator, &labels);
    const uint32_t taken = count == 2 ? lanes_where(value_of(m, terminator[1], lanes), lanes) : lanes;

    if (count == 2)
        run_from(m, labels[1], lanes & ~taken);
    if (count)
        run_from(m, labels[0], taken);
}

/* Runs a header's terminator until no lane can go on, and returns those that have come to "label". */
static uint32_t gather(struct machine *m, const struct name *header, uint32_t label, uint32_t lanes)
{
    m->names[label].is_held = true;
    run_terminator(m, header->terminator, lanes);
    m->names[label].is_held = false;
    lanes = m->names[label].waiting;
    m->names[label].waiting = 0;
    return lanes;
}

static uint32_t run_loop(struct machine *m, uint32_t label, uint32_t lanes)
{
    const struct name *header = &m->names[label];
    struct name *merge = &m->names[header->merge[1]];
    const uint32_t next = header->merge[2];

    if (op_of(m->names[next].terminator) != SpvOpBranch || m->names[next].terminator[1] != label)
        m->run.fault = "a continue target does not lead to its header";
    merge->is_held = true;
    while (lanes)
    {
        lanes = gather(m, header, next, run_block(m, label, lanes));
        lanes = wave_start_iteration(&m->wave, run_block(m, next, lanes));
    }
    merge->is_held = false;
    lanes = merge->waiting;
    merge->waiting = 0;
    return lanes;
}

static void run_from(struct machine *m, uint32_t label, uint32_t lanes)
{
    while (lanes && !m->names[label].is_held)
    {
        const struct name *block = &m->names[label];

        if (!block->merge)
        {
            run_terminator(m, block->terminator, run_block(m, label, lanes));
            return;
        }
        if (op_of(block->merge) == SpvOpLoopMerge)
            lanes = run_loop(m, label, lanes);
        else
            lanes = gather(m, block, block->merge[1], run_block(m, label, lanes));
        label = block->merge[1];
    }
    m->names[label].waiting |= lanes;
}

struct depths
{
    uint32_t constructs, loops, driver;
};

/* Follows one level of constructs. Returns the lowest level that a jump from it leaves for; 0 is a return. */
static uint32_t measure_from(struct machine *m, uint32_t label, struct depths depths);

static uint32_t measure_successors(struct machine *m, const struct name *block, struct depths depths)
{
    const uint32_t *labels;
    const uint32_t count = successors_of(block->terminator, &labels);
    uint32_t lowest = op_of(block->terminator) == SpvOpReturn ? 0 : UINT32_MAX;

    depths.driver += count == 2;
    for (uint32_t i = 0; i < count; ++i)
        lowest = min_u32(lowest, measure_from(m, labels[i], depths));
    return lowest;
}

static uint32_t measure_from(struct machine *m, uint32_t label, struct depths depths)
{
    uint32_t lowest = UINT32_MAX;

    for (; !m->names[label].level; label = m->names[label].merge[1])
    {
        const struct name *block = &m->names[label];
        const bool is_loop = block->merge && op_of(block->merge) == SpvOpLoopMerge;
        const struct depths inside = {depths.constructs + 1, depths.loops + is_loop, depths.driver};
        uint32_t left_for;

        m->run.loop_depth = max_u32(m->run.loop_depth, depths.loops);
        m->run.driver_depth = max_u32(m->run.driver_depth, depths.driver);
        if (!block->merge)
            return min_u32(lowest, measure_successors(m, block, depths));

        m->names[block->merge[1]].level = inside.constructs;
        if (is_loop)
            m->names[block->merge[2]].level = inside.constructs;
        left_for = measure_successors(m, block, inside);
        m->names[block->merge[1]].level = 0;
        depths.driver += left_for < inside.constructs;
        lowest = min_u32(lowest, left_for);
    }
    m->run.driver_depth = max_u32(m->run.driver_depth, depths.driver);
    return min_u32(lowest, m->names[label].level);
}

struct spirv_run interpret_spirv(struct arena *arena, struct spirv_words words, uint32_t fuel)
{
    struct machine m = {.wave.fuel = fuel, .names = ARENA_NEW(arena, struct name, words.items[BOUND_WORD])};

    m.names[0].defined = ALL_LANES;
    read_module(&m, words);
    measure_from(&m, m.entry, (struct depths){0});
    run_from(&m, m.entry, ALL_LANES);
    m.run.history = m.wave.history;
    return m.run;
}

/* A construct's blocks are written between its header and its merge block. */
uint32_t spirv_depth(struct arena *arena, struct spirv_words words)
{
    VECTOR(uint32_t) merges = {0};
    uint32_t deepest = 0;

    for (const uint32_t *at = words.items + HEADER_WORDS; at < words.items + words.count; at += length_of(at))
    {
        if (op_of(at) == SpvOpLoopMerge || op_of(at) == SpvOpSelectionMerge)
            *VECTOR_PUSH(arena, &merges) = at[1];
        else if (op_of(at) == SpvOpLabel && merges.count && merges.items[merges.count - 1] == at[1])
            --merges.count;
        deepest = max_u32(deepest, merges.count);
    }
    return deepest;
}
