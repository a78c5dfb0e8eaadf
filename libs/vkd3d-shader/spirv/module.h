/* A SPIR-V module under construction: its sections, and its interned types and constants. */
#ifndef VKD3D_SPIRV_MODULE_H
#define VKD3D_SPIRV_MODULE_H

#include "spirv/spirv.h"
#include "vkd3d-common/hash_table.h"
#include "vkd3d-common/vector.h"
#include "vsir/program.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

/* Newer than Debian 12's headers. */
#define SPIRV_MODE_MAXIMALLY_RECONVERGES 6023u
#define SPIRV_MODE_OPACITY_MICROMAP 6031u
#define SPIRV_CAPABILITY_OPACITY_MICROMAP_MODE ((SpvCapability)6032)
#define SPIRV_CAPABILITY_CLUSTERS ((SpvCapability)5437)
#define SPIRV_BUILT_IN_CLUSTER_ID 5436
#define SPIRV_OP_RAY_QUERY_GET_CLUSTER_ID 5345
#define SPIRV_OP_HIT_OBJECT_GET_CLUSTER_ID 5346

#define SPIRV_MAX_WORD_COUNT 0xffffu

typedef VECTOR(uint32_t) spirv_words;

#define SPIRV_RECENT_COUNT 128
#define SPIRV_RECENT_POINTER_COUNT 16
#define SPIRV_SMALL_CONSTANT_COUNT 32

/* An instruction of the current block whose result may be used again. */
struct spirv_recent
{
    uint32_t label, offset;
};

/* A pointer type is wanted for every access, and this is faster than the table that interns it. */
struct spirv_recent_pointer
{
    uint32_t storage, pointee, id;
};

struct spirv_module
{
    struct shader_context *context;
    struct arena *arena;
    const struct target *target;

    uint32_t version;
    uint32_t next_id;
    uint32_t entry_point, glsl;
    uint64_t extensions;
    spirv_words capabilities, interface, modes, strings, names, decorations, globals, code;

    uint32_t value_types[VSIR_TYPE_LIMIT];
    struct hash_table interned;
    struct spirv_recent_pointer recent_pointers[SPIRV_RECENT_POINTER_COUNT];
    /* The program's constants are distinct already, so they are kept by vsir id rather than interned again. */
    const struct vsir_program *program;
    uint32_t *value_ids;
    uint32_t small_constants[SPIRV_SMALL_CONSTANT_COUNT];

    /* The label of the block being written; 0 once it has ended. */
    uint32_t label;
    struct spirv_recent recent[SPIRV_RECENT_COUNT];
};

void spirv_module_init(struct spirv_module *m, const struct vsir_program *program, const struct target *target,
        uint32_t expected_code_words);
struct spirv_binary spirv_module_finish(struct spirv_module *m, SpvExecutionModel model);

/* "purpose" completes the sentence "The shader uses ...", for when the target does not allow it. */
void spirv_need_extension(struct spirv_module *m, enum target_extension extension, const char *purpose);
void spirv_need_feature(struct spirv_module *m, uint32_t feature, const char *purpose);
/* "feature" is Vulkan's name for one that came after version 1.1. */
void spirv_need_later_feature(struct spirv_module *m, const char *purpose, const char *feature);
void spirv_need_int64_atomics(struct spirv_module *m, const char *feature);
void spirv_need_capability(struct spirv_module *m, SpvCapability capability);
void spirv_need_wave_capability(struct spirv_module *m, SpvCapability capability);
void spirv_need_clusters(struct spirv_module *m);

/* Only cooperative matrices ask for it, and never in a shader that orders its accesses to UAVs. */
static inline bool spirv_has_vulkan_model(const struct spirv_module *m)
{
    return m->extensions & TARGET_BIT(TARGET_MEMORY_MODEL);
}

static inline uint32_t spirv_new_id(struct spirv_module *m)
{
    return m->next_id++;
}

static ALWAYS_INLINE uint32_t *spirv_reserve_in_room(spirv_words *section, SpvOp op, uint32_t count)
{
    uint32_t *words = section->items + section->count;

    section->count += count;
    words[0] = count << 16 | op;
    return words;
}

/* Adds an instruction of "count" words in all, and returns them for the caller to fill from the second on. */
static ALWAYS_INLINE uint32_t *spirv_reserve(struct spirv_module *m, spirv_words *section, SpvOp op, uint32_t count)
{
    VECTOR_RESERVE(m->arena, section, (size_t)section->count + count);
    return spirv_reserve_in_room(section, op, count);
}

void spirv_append(struct spirv_module *m, spirv_words *section, SpvOp op, const uint32_t *operands, uint32_t count);
/* Code without a result, and code with one. */
void spirv_statement(struct spirv_module *m, SpvOp op, const uint32_t *operands, uint32_t count);
uint32_t spirv_typed_op(struct spirv_module *m, SpvOp op, uint32_t type_id, const uint32_t *operands, uint32_t count);
uint32_t spirv_op(struct spirv_module *m, SpvOp op, vsir_type type, const uint32_t *operands, uint32_t count);
uint32_t spirv_glsl_op(struct spirv_module *m, uint32_t op, vsir_type type, const uint32_t *operands, uint32_t count);
/* For an instruction that gives the same result whenever it runs: a recent equal one in the block serves instead. */
uint32_t spirv_pure_op(struct spirv_module *m, SpvOp op, uint32_t type_id, const uint32_t *operands, uint32_t count);

/* The same for the last instruction of the code, which lacks only its result. If one serves instead, this one goes. */
static ALWAYS_INLINE uint32_t spirv_finish_pure(struct spirv_module *m, uint32_t *words, uint32_t first_operand)
{
    const size_t count = words[0] >> 16;
    const uint32_t mixed = (first_operand * 0x9e3779b1u + words[count - 1] + words[0]) * 0x85ebca6bu;
    struct spirv_recent *recent = &m->recent[(mixed >> 24) % SPIRV_RECENT_COUNT];
    const uint32_t *earlier = m->code.items + recent->offset;
    const uint32_t offset = m->code.count - (uint32_t)count;
    bool same = recent->label == m->label && earlier[0] == words[0] && earlier[1] == words[1];

    for (size_t i = count - 1; same && i > 2; --i)
        same = earlier[i] == words[i];
    if (same)
    {
        m->code.count = offset;
        return earlier[2];
    }
    *recent = (struct spirv_recent){m->label, offset};
    return words[2] = spirv_new_id(m);
}

void spirv_label(struct spirv_module *m, uint32_t label);

/* The operands start with the target, then the decoration. */
void spirv_decorate(struct spirv_module *m, const uint32_t *operands, uint32_t count);
/* The operands start with the mode. A repeat is dropped. */
void spirv_execution_mode(struct spirv_module *m, const uint32_t *operands, uint32_t count);

uint32_t spirv_declare_value_type(struct spirv_module *m, vsir_type type);

static inline uint32_t spirv_type(struct spirv_module *m, vsir_type type)
{
    return LIKELY(m->value_types[type]) ? m->value_types[type] : spirv_declare_value_type(m, type);
}

/* An interned type of up to two operands. */
uint32_t spirv_shared_type(struct spirv_module *m, SpvOp op, const uint32_t *operands, uint32_t count);
/* A type that is not interned, so that it may be decorated. */
uint32_t spirv_new_type(struct spirv_module *m, SpvOp op, const uint32_t *operands, uint32_t count);
/* The signed counterpart of an integer scalar or vector. */
uint32_t spirv_signed_type(struct spirv_module *m, vsir_type type);
uint32_t spirv_pointer_type(struct spirv_module *m, SpvStorageClass storage, uint32_t pointee);
uint32_t spirv_array_type(struct spirv_module *m, uint32_t element, uint32_t length);

uint32_t spirv_constant(struct spirv_module *m, vsir_type type, uint64_t bits);
uint32_t spirv_program_constant(struct spirv_module *m, vsir_id id);
uint32_t spirv_signed_constant(struct spirv_module *m, uint32_t bits);
uint32_t spirv_composite_constant(struct spirv_module *m, uint32_t type_id, const uint32_t *parts, uint32_t count);
/* OpUndef or OpConstantNull. */
uint32_t spirv_blank(struct spirv_module *m, SpvOp op, uint32_t type_id);

static inline uint32_t spirv_u32(struct spirv_module *m, uint32_t value)
{
    if (value >= SPIRV_SMALL_CONSTANT_COUNT)
        return spirv_constant(m, VSIR_U32, value);
    if (!m->small_constants[value])
        m->small_constants[value] = spirv_constant(m, VSIR_U32, value);
    return m->small_constants[value];
}

/* "initialiser" may be 0. */
uint32_t spirv_variable(struct spirv_module *m, SpvStorageClass storage, uint32_t type_id, uint32_t initialiser);
/* The operands are the base, then the indices. With no indices it returns the base. */
uint32_t spirv_access(
        struct spirv_module *m, SpvStorageClass storage, uint32_t pointee, const uint32_t *operands, uint32_t count);

#endif
