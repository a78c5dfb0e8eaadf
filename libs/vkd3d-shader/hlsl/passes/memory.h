/* What hlsl_specialise() knows about the contents of local variables, word by word, at the point that it has reached.
 *
 * Every change is logged. Undoing the log back to a mark gives the state before a branch, and forgetting the words
 * logged since a mark gives a state that holds wherever those paths meet again. */
#ifndef VKD3D_HLSL_MEMORY_H
#define VKD3D_HLSL_MEMORY_H

#include "hlsl/program.h"
#include "vkd3d-common/hash_table.h"

/* No subscripts are lost by this limit: a type has no more levels, and a leaf takes two. */
#define HLSL_MAX_SUBSCRIPTS (HLSL_MAX_TYPE_DEPTH + 2)

struct hlsl_slot
{
    /* NULL if the word was never assigned, or if it is unknown. */
    struct hlsl_node *node;
    /* The last store to it, which nothing can have read while "epoch" is current. */
    struct hlsl_node *store;
    uint32_t epoch;
    uint8_t lane;
    bool is_unknown, is_object;
};

struct hlsl_instance
{
    /* The variable in the source, and in the specialised code. */
    struct hlsl_variable *source, *variable;
    uint32_t loop_depth;
    /* Made on first use. */
    struct hlsl_slot *slots;
    /* Nothing is tracked once a store may have gone to any of many words. */
    bool is_opaque;
    uint32_t last_scan;
    /* The flattened arm in which it was declared, or 0. */
    uint32_t arm;
    /* What is accessed in its place, if it needs no storage of its own. The instance is NULL unless that is a local. */
    struct hlsl_address alias;
    struct hlsl_instance *alias_instance;
    uint32_t alias_flags;
    const struct hlsl_value *alias_indices;
};

struct hlsl_change
{
    struct hlsl_slot *slot;
    struct hlsl_slot old;
    /* The new value, if it is an object. */
    struct hlsl_node *object;
};

struct hlsl_memory_state
{
    struct hlsl_compiler *c;
    VECTOR(struct hlsl_change) log;
    /* Changes whenever control may leave, or a load may read what is not tracked. */
    uint32_t epoch;
    uint32_t loop_depth, tracked_word_count;
    /* A loop has put another object in a variable, so what was read from that in the loop may be wrong. */
    bool has_misjudged_loop;
    /* A HANDLE with no subscript is made once, at the start of the code, so that it holds on every path. */
    struct hlsl_block handles;
    VECTOR(struct hlsl_node *) handle_list;
    struct hash_table handle_numbers;
};

/* These take addresses from the source, with their indices already specialised. */
void hlsl_declare_instance(struct hlsl_memory_state *state, struct hlsl_variable *variable);
struct hlsl_value hlsl_read(struct hlsl_memory_state *state, const struct hlsl_address *address,
        const struct hlsl_value *indices, uint32_t width, uint32_t flags);
void hlsl_write(struct hlsl_memory_state *state, const struct hlsl_address *address, const struct hlsl_value *indices,
        struct hlsl_value value, uint32_t mask, uint32_t flags);
void hlsl_copy(struct hlsl_memory_state *state, struct hlsl_variable *to, const struct hlsl_address *from,
        const struct hlsl_value *indices, bool is_steady);
void hlsl_share(struct hlsl_memory_state *state, const struct hlsl_variable *to, const struct hlsl_address *from,
        const struct hlsl_value *indices);
/* The flattened arm in which the variable's storage was declared, or 0. */
uint32_t hlsl_arm_of(const struct hlsl_variable *variable);

/* d3dbc/copies.c. "slots" are those of the first element. Returns a value with no node unless all the elements were
 * loaded from one uniform, at even steps. */
struct hlsl_value hlsl_index_copied_uniform(struct hlsl_compiler *c, const struct hlsl_slot *slots,
        const struct hlsl_subscript *subscript, struct hlsl_value index, uint32_t width);

/* Forgets whatever the STORE or SHARE, from the source, could change. */
void hlsl_forget_store(struct hlsl_memory_state *state, const struct hlsl_node *store);
void hlsl_undo_since(struct hlsl_memory_state *state, uint32_t mark);
void hlsl_forget_since(struct hlsl_memory_state *state, uint32_t mark);

#endif
