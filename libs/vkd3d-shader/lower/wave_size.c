/* Many shaders were only ever run in waves of 32 lanes. These are the signs of one that a wider wave would break or
 * slow down:
 *
 * - It has wave operations, and at most 32 threads.
 * - It reads the first word of a ballot, and never another.
 * - It reads lanes by an index that has no fixed relation to the reader's own.
 *
 * A narrower wave would break one that reduces over a row of 32 threads, and takes that for the whole group's result.
 * One that states its size needs no guess.
 */
#include "lower/wave_size.h"
#include "lower/lane_patterns.h"

#define USUAL_SIZE 32

struct signs
{
    bool uses_waves, reduces, shuffles_freely;
    bool reads_first_word, reads_later_words;
};

static void note_signs(
        const struct vsir_program *program, const struct vsir_instruction *instruction, struct signs *signs)
{
    switch (instruction->op)
    {
        case VSIR_OP_LOAD_SYSVAL:
            signs->uses_waves |=
                    instruction->literal == VSIR_SYSVAL_LANE_INDEX || instruction->literal == VSIR_SYSVAL_LANE_COUNT;
            break;
        case VSIR_OP_EXTRACT:
            if (vsir_get(program, instruction->operands[0])->op != VSIR_OP_WAVE_BALLOT)
                break;
            signs->reads_first_word |= instruction->literal == 0;
            signs->reads_later_words |= instruction->literal != 0;
            break;
        case VSIR_OP_WAVE_SHUFFLE:
            signs->shuffles_freely |= lane_pattern_of(program, instruction->operands[1]).relation == LANE_UNRELATED;
            signs->uses_waves = true;
            break;
        case VSIR_OP_WAVE_REDUCE:
            signs->reduces |= instruction->literal < VSIR_WAVE_AND;
            signs->uses_waves = true;
            break;
        default:
            signs->uses_waves = true;
            break;
    }
}

static struct vsir_id_list find_telling(const struct vsir_program *program)
{
    static const uint8_t ops[] = {VSIR_OP_LOAD_SYSVAL, VSIR_OP_WAVE_SHUFFLE, VSIR_OP_WAVE_REDUCE, VSIR_OP_WAVE_ELECT,
            VSIR_OP_WAVE_ANY, VSIR_OP_WAVE_ALL, VSIR_OP_WAVE_ALL_EQUAL, VSIR_OP_WAVE_BALLOT, VSIR_OP_WAVE_READ_FIRST,
            VSIR_OP_WAVE_BROADCAST, VSIR_OP_WAVE_PREFIX, VSIR_OP_QUAD_BROADCAST, VSIR_OP_QUAD_SWAP};
    bool wanted[VSIR_OP_COUNT] = {[VSIR_OP_EXTRACT] = program->has_op[VSIR_OP_WAVE_BALLOT]};

    for (size_t i = 0; i < ARRAY_SIZE(ops); ++i)
        wanted[ops[i]] = true;
    return wanted[VSIR_OP_EXTRACT] ? vsir_find_ops(program, wanted) : vsir_find_accesses(program, wanted);
}

struct wave_size_guess guess_wave_size(const struct vsir_program *program)
{
    const uint32_t *size = program->properties.group_size;
    const uint32_t threads = size[0] * size[1] * size[2];
    struct wave_size_guess guess = {0};
    struct signs signs = {0};

    if (program->stage != VSIR_STAGE_COMPUTE || program->properties.wave_size[0])
        return guess;

    const struct vsir_id_list telling = find_telling(program);

    for (uint32_t i = 0; i < telling.count; ++i)
        note_signs(program, vsir_get(program, telling.ids[i]), &signs);

    if ((signs.uses_waves && threads <= USUAL_SIZE) || (signs.reads_first_word && !signs.reads_later_words)
            || signs.shuffles_freely)
        guess.maximum = USUAL_SIZE;
    if (signs.reduces && size[0] == USUAL_SIZE && threads == USUAL_SIZE)
        guess.minimum = USUAL_SIZE;
    return guess;
}
