/* A function body, decoded but not yet translated. Having it whole lets blocks be translated in an order that puts
 * definitions before uses, lets attachments reach their instructions, and lets a call be inlined many times. */
#ifndef VKD3D_DXIL_BODY_H
#define VKD3D_DXIL_BODY_H

#include "dxil/module.h"

enum dxil_instruction_code
{
    DXIL_DECLARE_BLOCKS = 1,
    DXIL_BINARY,
    DXIL_CAST,
    DXIL_EXTRACT_ELEMENT = 6,
    DXIL_INSERT_ELEMENT,
    DXIL_SHUFFLE,
    DXIL_RETURN = 10,
    DXIL_BRANCH,
    DXIL_SWITCH,
    DXIL_UNREACHABLE = 15,
    DXIL_PHI,
    DXIL_ALLOCA = 19,
    DXIL_LOAD,
    DXIL_EXTRACT_VALUE = 26,
    DXIL_INSERT_VALUE,
    DXIL_COMPARE,
    DXIL_SELECT,
    DXIL_DEBUG_LOCATION_AGAIN = 33,
    DXIL_CALL,
    DXIL_DEBUG_LOCATION,
    DXIL_FENCE,
    DXIL_ATOMIC = 38,
    DXIL_ATOMIC_LOAD = 41,
    DXIL_GEP = 43,
    DXIL_STORE,
    DXIL_ATOMIC_STORE,
    DXIL_COMPARE_EXCHANGE,
    DXIL_CODE_LIMIT,
};

/* Beside the bits of enum vsir_hint. */
enum dxil_instruction_flag
{
    DXIL_HAS_RESULT = 0x10,
    DXIL_MARKED_PRECISE = 0x20,
    DXIL_MARKED_NON_UNIFORM = 0x40,
};

#define DXIL_HEADER_WORDS 2

/* Instructions follow one another in one array of words. */
struct dxil_instruction
{
    uint32_t header;
    uint32_t count;
    uint32_t operands[];
};

static inline uint32_t dxil_code(const struct dxil_instruction *instruction)
{
    return instruction->header >> 8;
}

static inline const struct dxil_instruction *dxil_next(const struct dxil_instruction *instruction)
{
    return (const struct dxil_instruction *)(instruction->operands + instruction->count);
}

struct dxil_block
{
    /* Offsets into the words. */
    uint32_t first, terminator;
    /* The numbers of the first value that it defines, and of its terminator among the instructions. */
    uint32_t first_value, terminator_number;
    /* Its distinct reachable predecessors are a range of the body's list. */
    uint32_t first_predecessor, predecessor_count;
    /* Copied from the terminator, which a large body no longer has in the cache when its blocks are ordered. */
    uint32_t successor_count, first_successors[2];
};

struct dxil_body
{
    VECTOR(uint32_t) words;
    VECTOR(struct dxil_block) blocks;
    /* The values that follow the module's: the parameters, still empty, then the constants. */
    dxil_values locals;
    uint32_t value_count, instruction_count;
    /* The reachable blocks, in reverse postorder. */
    uint32_t *order, reachable_count;
    uint32_t *predecessors;
    bool exchanges_atomically;
};

const struct dxil_body *dxil_decode_body(struct dxil_module *module, struct dxil_function *function);

static inline const struct dxil_instruction *dxil_instruction_at(const struct dxil_body *body, uint32_t offset)
{
    return (const struct dxil_instruction *)(body->words.items + offset);
}

static inline uint32_t dxil_successor_count(const struct dxil_instruction *terminator)
{
    if (dxil_code(terminator) == DXIL_BRANCH)
        return terminator->count < 3 ? 1 : 2;
    return dxil_code(terminator) == DXIL_SWITCH ? (terminator->count - 1) / 2 : 0;
}

static inline uint32_t dxil_successor(const struct dxil_instruction *terminator, uint32_t index)
{
    return terminator->operands[dxil_code(terminator) == DXIL_SWITCH ? 2 + 2 * index : index];
}

#endif
