/* Builds SSA from code that has registers and nested flow, in one walk. Shader models 1 to 5 are such code.
 *
 * Each component of a register is a slot, which holds the vsir value last written to it, in whatever type that value
 * has. A bool stands for the mask 0 or ~0. 0 is a slot that was never written, and reads as zero. */
#ifndef VKD3D_SSA_H
#define VKD3D_SSA_H

#include "base/bytecode_lines.h"
#include "vsir/builder.h"

/* A step of ssa_spend() is about a word of memory, and a value takes this many on its way to SPIR-V. */
#define SSA_STEPS_PER_VALUE 32

#define FOR_EACH_COMPONENT(component, mask) \
    for (uint32_t rest_ = (mask), component; rest_ && ((component) = (uint32_t)__builtin_ctz(rest_), true); \
            rest_ &= rest_ - 1)

/* A way into a join, and what the construct's written slots hold on it. */
struct ssa_edge
{
    struct ssa_edge *next;
    uint32_t block;
    vsir_id values[];
};

struct ssa_join
{
    /* 0 until something leads there. */
    uint32_t block;
    uint32_t edge_count;
    struct ssa_edge *edges;
};

struct ssa_phi
{
    vsir_id id;
    /* That of its incoming values, or VOID to let its first reader choose. */
    vsir_type type;
    const struct ssa_join *join;
    uint32_t column;
};

struct ssa_cached_value
{
    uint32_t operation, x, y;
    vsir_id value;
    uint32_t scope;
};

enum ssa_construct_kind
{
    SSA_IF,
    SSA_ELSE,
    SSA_LOOP,
    SSA_SWITCH,
    /* A subroutine, or one instance of a hull shader's phase. */
    SSA_ROUTINE,
};

struct ssa_case
{
    uint32_t value, block;
};

struct ssa_construct
{
    enum ssa_construct_kind kind;
    struct ssa_construct *parent;
    /* The innermost of each, which may be this one. A routine hides the loops and switches around its call. */
    struct ssa_construct *loop, *breakable, *routine;
    uint32_t outer_scope;
    /* The count of instructions when the last path that may lead to the loop's next iteration branched off. */
    uint32_t branch_point;

    const uint32_t *written;
    uint32_t written_count;
    /* From the block in front of the construct. */
    struct ssa_edge *entry;
    struct ssa_join header, exit;

    /* Which successor of the entry block is taken when an "if" is skipped. */
    uint32_t skip_successor;

    vsir_id selector;
    /* The scope in front of a switch's first label is its own, and so identifies it. */
    uint32_t first_scope;
    VECTOR(struct ssa_case) cases;
    uint32_t default_block;
};

struct ssa_builder
{
    struct vsir_program *program;
    struct arena *arena;
    struct vsir_builder *b;

    /* Inlining, unrolling and joins can take far more steps than the shader has words; this bounds them. */
    struct work_budget budget;
    /* How many of the program's instructions have been paid for. */
    uint32_t paid_count;
    /* Fails in the front end's words. */
    void (*refuse_growth)(const void *reader);
    const void *reader;
    /* Mostly empty. */
    struct bytecode_lines lines;

    vsir_id small_constants[8];
    vsir_id *slots;
    uint32_t slot_count;
    VECTOR(struct ssa_phi) phis;
    VECTOR(uint32_t) used_phis;

    /* A value made in a scope is available until the scope closes. */
    VECTOR(bool) scope_is_open;
    uint32_t scope;
    struct ssa_cached_value *cache;
    uint32_t cache_mask;

    struct ssa_construct *construct;
    bool is_reachable;
    /* For listing the slots that a construct writes. */
    uint32_t *slot_marks, *marked_slots;
    uint32_t mark, marked_count;
};

static inline vsir_id ssa_u32(struct ssa_builder *s, uint32_t value)
{
    if (value >= ARRAY_SIZE(s->small_constants))
        return vsir_u32(s->program, value);
    if (!s->small_constants[value])
        s->small_constants[value] = vsir_u32(s->program, value);
    return s->small_constants[value];
}

static inline void ssa_spend(struct ssa_builder *s, uint64_t steps)
{
    if (!budget_spend(&s->budget, steps))
        s->refuse_growth(s->reader);
}

void ssa_set_line(struct ssa_builder *s, uint32_t position);
/* What is built from now on has no line. */
void ssa_end_lines(struct ssa_builder *s);

/* Pays for the source's instruction at that word, and for the values that were built since the last one. */
static inline void ssa_begin_instruction(struct ssa_builder *s, uint32_t position)
{
    if (UNLIKELY(s->lines.count))
        ssa_set_line(s, position);
    ssa_spend(s, (uint64_t)(1 + s->program->instructions.count - s->paid_count) * SSA_STEPS_PER_VALUE);
    s->paid_count = s->program->instructions.count;
}

/* A key for ssa_look_up(). With VSIR_OP_NOP, the front end decides what the other two keys mean. */
static inline uint32_t ssa_operation(enum vsir_opcode op, vsir_type type, uint32_t literal)
{
    _Static_assert(VSIR_OP_COUNT <= 256 && VSIR_TYPE_LIMIT <= 64, "the key holds both");
    return literal << 14 | (uint32_t)type << 8 | op;
}

/* values.c */
/* "b" must have its program, and outlive the builder. The caller sets "refuse_growth" and "reader". */
void ssa_init(struct ssa_builder *s, struct vsir_builder *b, uint32_t register_count, uint32_t instruction_count,
        size_t word_count);
void ssa_begin_function(struct ssa_builder *s, enum vsir_function_role role);
void ssa_end_function(struct ssa_builder *s);
vsir_id ssa_convert(struct ssa_builder *s, vsir_id value, vsir_type type);
/* The type that a slot's value can be had in for nothing, or VOID if it is as good in any. */
vsir_type ssa_natural_type(const struct ssa_builder *s, vsir_id value);
/* Whether it is a bool, or a constant that is the mask of one. */
bool ssa_is_mask(const struct ssa_builder *s, vsir_id value);
vsir_id ssa_select(struct ssa_builder *s, vsir_id condition, vsir_id if_true, vsir_id if_false);
vsir_id ssa_not(struct ssa_builder *s, vsir_id condition);
/* The entry for a pure operation. If its value is 0 the caller builds one and stores it there. */
struct ssa_cached_value *ssa_look_up(struct ssa_builder *s, uint32_t operation, uint32_t x, uint32_t y);
vsir_id ssa_build_cached(
        struct ssa_builder *s, enum vsir_opcode op, vsir_type type, uint32_t literal, vsir_id x, vsir_id y);
void ssa_open_scope(struct ssa_builder *s);
void ssa_close_scope(struct ssa_builder *s, uint32_t outer);
vsir_id ssa_add_phi(struct ssa_builder *s, const struct ssa_join *join, uint32_t column, vsir_type type);

/* The same 32 bits as a u32 or f32, or whether any is set as a bool. */
static inline vsir_id ssa_as(struct ssa_builder *s, vsir_id value, vsir_type type)
{
    return vsir_type_of(s->program, value) == type ? value : ssa_convert(s, value, type);
}

/* constructs.c. The front end checks the nesting. Before it opens a construct, it marks the slots written inside. */
void ssa_begin_marking(struct ssa_builder *s);
void ssa_mark(struct ssa_builder *s, uint32_t row, uint32_t mask);
/* The body runs when the condition equals "wanted". */
void ssa_open_if(struct ssa_builder *s, vsir_id condition, bool wanted);
void ssa_open_else(struct ssa_builder *s);
void ssa_close_if(struct ssa_builder *s);
void ssa_open_loop(struct ssa_builder *s);
void ssa_close_loop(struct ssa_builder *s);
void ssa_open_switch(struct ssa_builder *s, vsir_id selector);
/* Starts the block that the next labels lead to. The front end adds them to the construct. */
void ssa_start_case(struct ssa_builder *s);
void ssa_close_switch(struct ssa_builder *s);
void ssa_open_routine(struct ssa_builder *s);
/* Carries on in the block where its returns meet. */
void ssa_close_routine(struct ssa_builder *s);
/* "join" is the header or the exit of "target". */
void ssa_jump(struct ssa_builder *s, const struct ssa_construct *target, struct ssa_join *join);
void ssa_jump_if(struct ssa_builder *s, const struct ssa_construct *target, struct ssa_join *join, vsir_id condition,
        bool wanted);
/* Comes before a jump that leaves the innermost loop, if there is one. */
void ssa_prepare_to_leave_loop(struct ssa_builder *s);
void ssa_prepare_to_return(struct ssa_builder *s);

#endif
