/* vsir, the one form that front ends build, passes rewrite and back ends read: scalar SSA in basic blocks.
 *
 * An instruction is named by its index in the program, which is also the name of its value; 0 is no value.
 * Adding an instruction or a block may move the others, so hold indices rather than pointers. Operands never move. */
#ifndef VKD3D_VSIR_PROGRAM_H
#define VKD3D_VSIR_PROGRAM_H

#include "base/context.h"
#include "vkd3d-common/hash_table.h"
#include "vkd3d-common/vector.h"
#include "vsir/declarations.h"

typedef uint32_t vsir_id;

enum vsir_opcode
{
#define OP(identifier, text, signature, traits, spirv) VSIR_OP_##identifier,
#include "vsir/opcodes.def"
#undef OP
    VSIR_OP_COUNT,
};

_Static_assert(VSIR_OP_NOP == 0 && VSIR_OP_COUNT <= 256, "lists of operations are strings of bytes");

enum vsir_trait
{
    /* May be removed when nothing uses its value. It may still read memory. */
    VSIR_TRAIT_PURE = 0x1,
    /* Depends on which lanes run it together. */
    VSIR_TRAIT_CONVERGENT = 0x2,
    /* Is in no block, and may be used anywhere. */
    VSIR_TRAIT_GLOBAL = 0x4,
    VSIR_TRAIT_LITERAL = 0x8,
};

struct vsir_opcode_info
{
    const char *name, *signature;
};

extern const struct vsir_opcode_info vsir_opcodes[VSIR_OP_COUNT];
extern const uint8_t vsir_traits[VSIR_OP_COUNT];

enum vsir_flag
{
    /* Must not be fused or reassociated, and keeps NaN, infinity and the sign of zero. */
    VSIR_FLAG_PRECISE = 0x1,
    /* A handle whose index may differ between lanes. */
    VSIR_FLAG_NON_UNIFORM = 0x2,
    /* A load, sample or gather that has a RESIDENCY instruction after it. */
    VSIR_FLAG_SPARSE = 0x4,
    /* A wave operation that leaves a pixel shader's helper lanes out. */
    VSIR_FLAG_NO_HELPERS = 0x8,
    /* The sum of a precise mad, whose first operand is the product. */
    VSIR_FLAG_MAD = 0x10,
    /* Must not be fused or reassociated, but need not keep special values, which would cost the whole shader. */
    VSIR_FLAG_IN_ORDER = 0x20,
    /* An atomic on a block, which lanes with different descriptors run in turn. */
    VSIR_FLAG_SCALARISED = 0x40,
};

struct vsir_instruction
{
    uint16_t op; /* enum vsir_opcode */
    vsir_type type;
    uint8_t flags;
    /* The next instruction of the block, or 0. */
    vsir_id next;
    uint32_t literal;
    uint32_t operand_count;
    union
    {
        /* A phi's operands are followed by as many block indices; see vsir_phi_blocks(). */
        vsir_id *operands;
        /* A constant's value, zero-extended. */
        uint64_t bits;
    };
};

_Static_assert(sizeof(struct vsir_instruction) == 24, "instructions stay small");

enum vsir_image_operand
{
    VSIR_IMAGE_RESOURCE,
    VSIR_IMAGE_SAMPLER,
    /* With the layer last. u32 for loads and stores, otherwise f32. */
    VSIR_IMAGE_COORDINATES,
    /* f32 for a sample; u32 for a load from a mipmapped SRV, which must have one. */
    VSIR_IMAGE_LEVEL,
    /* One u32 a dimension. Loads have none; add it to the coordinates. */
    VSIR_IMAGE_OFFSET,
    /* The f32 to compare with, or the texel to store. */
    VSIR_IMAGE_VALUE,
    VSIR_IMAGE_SAMPLE_INDEX,
    VSIR_IMAGE_BIAS,
    VSIR_IMAGE_DDX,
    VSIR_IMAGE_DDY,
    VSIR_IMAGE_MIN_LEVEL,
    VSIR_IMAGE_OPERAND_COUNT,
};

enum vsir_atomic_op
{
    VSIR_ATOMIC_ADD,
    VSIR_ATOMIC_AND,
    VSIR_ATOMIC_OR,
    VSIR_ATOMIC_XOR,
    VSIR_ATOMIC_SMIN,
    VSIR_ATOMIC_SMAX,
    VSIR_ATOMIC_UMIN,
    VSIR_ATOMIC_UMAX,
    VSIR_ATOMIC_EXCHANGE,
    VSIR_ATOMIC_COMPARE_EXCHANGE,
};

enum vsir_barrier_flag
{
    VSIR_BARRIER_SYNC = 0x1,
    VSIR_BARRIER_UAV_DEVICE = 0x2,
    VSIR_BARRIER_UAV_GROUP = 0x4,
    VSIR_BARRIER_UAV = VSIR_BARRIER_UAV_DEVICE | VSIR_BARRIER_UAV_GROUP,
    VSIR_BARRIER_GROUP_SHARED = 0x8,
    /* Concerns only the active lanes of the wave. */
    VSIR_BARRIER_WAVE_ONLY = 0x10,
};

/* For floats, the signed forms are the ones to use. */
enum vsir_wave_op
{
    VSIR_WAVE_ADD,
    VSIR_WAVE_MUL,
    VSIR_WAVE_SMIN,
    VSIR_WAVE_SMAX,
    VSIR_WAVE_UMIN,
    VSIR_WAVE_UMAX,
    VSIR_WAVE_AND,
    VSIR_WAVE_OR,
    VSIR_WAVE_XOR,
};

enum vsir_query_property
{
    VSIR_QUERY_RAY_FLAGS,
    VSIR_QUERY_T_MIN,
    VSIR_QUERY_WORLD_ORIGIN,
    VSIR_QUERY_WORLD_DIRECTION,
    VSIR_QUERY_BOX_IS_OPAQUE,
    /* From here on a property belongs to the candidate hit or to the committed one. */
    VSIR_QUERY_TYPE,
    VSIR_QUERY_T,
    VSIR_QUERY_INSTANCE_INDEX,
    VSIR_QUERY_INSTANCE_ID,
    VSIR_QUERY_HIT_GROUP_OFFSET,
    VSIR_QUERY_GEOMETRY_INDEX,
    VSIR_QUERY_PRIMITIVE_INDEX,
    VSIR_QUERY_BARYCENTRICS,
    VSIR_QUERY_FRONT_FACE,
    VSIR_QUERY_OBJECT_ORIGIN,
    VSIR_QUERY_OBJECT_DIRECTION,
    VSIR_QUERY_CLUSTER_ID,
    VSIR_QUERY_OBJECT_TO_WORLD,
    VSIR_QUERY_WORLD_TO_OBJECT,
    VSIR_QUERY_COMMITTED = 0x80,
};

enum vsir_hit_property
{
    VSIR_HIT_IS_MISS,
    VSIR_HIT_IS_HIT,
    VSIR_HIT_IS_EMPTY,
    VSIR_HIT_INSTANCE_ID,
    VSIR_HIT_INSTANCE_INDEX,
    VSIR_HIT_PRIMITIVE_INDEX,
    VSIR_HIT_GEOMETRY_INDEX,
    VSIR_HIT_KIND,
    VSIR_HIT_T_MIN,
    VSIR_HIT_T_MAX,
    VSIR_HIT_ORIGIN,
    VSIR_HIT_DIRECTION,
    VSIR_HIT_RECORD_INDEX,
    VSIR_HIT_RECORD_ADDRESS,
    VSIR_HIT_CLUSTER_ID,
};

enum vsir_matrix_format
{
    VSIR_MATRIX_F32,
    VSIR_MATRIX_F16,
    VSIR_MATRIX_E4M3,
    VSIR_MATRIX_E5M2,
};

static inline uint32_t vsir_atomic_literal(uint32_t variable, enum vsir_atomic_op op)
{
    return variable << 4 | op;
}

static inline uint32_t vsir_atomic_variable(uint32_t literal)
{
    return literal >> 4;
}

static inline enum vsir_atomic_op vsir_atomic_operation(uint32_t literal)
{
    return (enum vsir_atomic_op)(literal & 0xf);
}

/* The literal of an access by address. Its index counts steps of "stride" bytes, which is also its alignment. */
enum vsir_address_literal
{
    VSIR_ADDRESS_STRIDE = 0xff,
    VSIR_ADDRESS_READ_ONLY = 0x100,
    VSIR_ADDRESS_COHERENT = 0x200,
};

/* "column" counts from the element's first component. */
static inline uint32_t vsir_io_literal(enum vsir_signature_kind signature, uint32_t element, uint32_t column)
{
    return element << 4 | (uint32_t)signature << 2 | column;
}

static inline enum vsir_signature_kind vsir_io_signature(uint32_t literal)
{
    return (enum vsir_signature_kind)(literal >> 2 & 3);
}

static inline uint32_t vsir_io_element(uint32_t literal)
{
    return literal >> 4;
}

static inline uint32_t vsir_io_column(uint32_t literal)
{
    return literal & 3;
}

enum vsir_terminator
{
    VSIR_TERMINATOR_UNREACHABLE,
    VSIR_TERMINATOR_RETURN,
    VSIR_TERMINATOR_JUMP,
    /* Successors: if true, if false. A constant condition still counts as two edges while loops are found: that is
     * how DXC's dx.break keeps a block inside its loop. */
    VSIR_TERMINATOR_BRANCH,
    /* Successor 0 is the default; successor i is taken for case_values[i - 1]. The values are distinct. */
    VSIR_TERMINATOR_SWITCH,
};

/* The first two describe a branch or switch, the others the loop that the block's back edge closes. */
enum vsir_hint
{
    VSIR_HINT_BRANCH = 0x1,
    VSIR_HINT_FLATTEN = 0x2,
    VSIR_HINT_LOOP = 0x4,
    VSIR_HINT_UNROLL = 0x8,
};

/* Phis come first. A phi names each predecessor block at least once, and always with the same value.
 * A block may be unreachable, and may list a successor more than once. */
struct vsir_block
{
    vsir_id first, last;
    uint8_t terminator; /* enum vsir_terminator */
    uint8_t hints;
    vsir_id condition;
    uint32_t successor_count;
    /* The run that has the terminator's source line, or 0. */
    uint32_t line_run;
    uint32_t *successors;
    uint64_t *case_values;
};

/* Block 0 is the entry, and has no predecessors. */
struct vsir_function
{
    VECTOR(struct vsir_block) blocks;
    VECTOR(vsir_type) temps;
    /* NULL until the function is structured. From then on it alone gives the flow: terminators mean nothing. */
    struct vsir_structure *structure;
};

enum vsir_function_role
{
    VSIR_FUNCTION_MAIN,
    /* Hull shaders only: runs once a patch, after every control point is done. */
    VSIR_FUNCTION_PATCH_CONSTANT,
    /* Other stages: runs after the main function, wherever that returns. Only lowering makes one. */
    VSIR_FUNCTION_EPILOGUE = VSIR_FUNCTION_PATCH_CONSTANT,
    VSIR_MAX_FUNCTIONS,
};

/* The source line of the instructions from "first" to the next run; see vsir/lines.h. */
struct vsir_line_run
{
    vsir_id first;
    struct source_location location;
};

/* What vsir_find_accesses() has found among the first "searched" instructions. Some may have been rewritten since. */
struct vsir_access_list
{
    VECTOR(vsir_id) ids;
    uint32_t searched;
};

#define VSIR_SMALL_WORDS 64

struct vsir_program
{
    struct shader_context *context;
    /* What a pass keeps only while it runs may go in "scratch". */
    struct arena *arena, *scratch;

    enum vsir_stage stage;
    struct vsir_properties properties;
    VECTOR(struct vsir_element) signatures[VSIR_SIGNATURE_COUNT];
    /* In declaration order, which decides default bindings. */
    VECTOR(struct vsir_resource) resources;
    VECTOR(struct vsir_variable) variables;
    /* For an interface whose caller does not describe it: the bytes of the one that the library gives the shader. */
    struct vkd3d_shader_code local_root_signature;
    /* Set by vsir_find_usage(): VSIR_SYSVAL_BIT() of each that is loaded. */
    uint64_t used_sysvals;

    VECTOR(struct vsir_instruction) instructions;
    VECTOR(struct vsir_line_run) line_runs;
    /* NULL unless the structurizer is to say why it adds selectors; see cfg/explain.h. */
    struct vsir_explanation *explanation;
    struct hash_table constants;
    /* The u32 constants that are asked for most, by value; 0 until one has been. */
    vsir_id small_words[VSIR_SMALL_WORDS];
    struct vsir_access_list *accesses;
    /* Whether an operation has ever been built, so that a pass with nothing to do costs nothing. */
    bool has_op[VSIR_OP_COUNT];
    /* Calls are inlined by the front end, so these are all the functions there are. */
    struct vsir_function functions[VSIR_MAX_FUNCTIONS];
    uint32_t function_count;
};

static inline bool vsir_interpolates_at_sample(const struct vsir_element *element)
{
    return element->interpolation == VSIR_INTERPOLATION_SAMPLE
            || element->interpolation == VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE;
}

/* The program starts with one function and no blocks. */
struct vsir_program *vsir_program_create(struct shader_context *context, enum vsir_stage stage);

static inline struct vsir_instruction *vsir_get(const struct vsir_program *program, vsir_id id)
{
    return &program->instructions.items[id];
}

static inline vsir_type vsir_type_of(const struct vsir_program *program, vsir_id id)
{
    return vsir_get(program, id)->type;
}

static inline bool vsir_is_constant(const struct vsir_program *program, vsir_id id)
{
    return vsir_get(program, id)->op == VSIR_OP_CONSTANT;
}

/* If "id" is "op" of a constant and another value, in either order, gives that value; otherwise 0. */
static inline vsir_id vsir_split_constant(
        const struct vsir_program *program, vsir_id id, enum vsir_opcode op, uint32_t *constant)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);

    for (uint32_t i = 0; instruction->op == op && i < 2; ++i)
    {
        if (!vsir_is_constant(program, instruction->operands[i]))
            continue;
        *constant = (uint32_t)vsir_get(program, instruction->operands[i])->bits;
        return instruction->operands[!i];
    }
    return 0;
}

/* The value that a chain of copies stands for. */
static inline vsir_id vsir_skip_copies(const struct vsir_program *program, vsir_id id)
{
    while (vsir_get(program, id)->op == VSIR_OP_COPY)
        id = vsir_get(program, id)->operands[0];
    return id;
}

/* How the program's table of constants and undefs tags an entry. */
static inline uint32_t vsir_constant_tag(enum vsir_opcode op, vsir_type type)
{
    return (uint32_t)op << 8 | type;
}

/* Gives 0 if the program has no such constant. */
static inline vsir_id vsir_find_constant(const struct vsir_program *program, vsir_type type, uint64_t bits)
{
    return hash_table_get(&program->constants, vsir_constant_tag(VSIR_OP_CONSTANT, type), bits);
}

static inline bool vsir_is_global(const struct vsir_program *program, vsir_id id)
{
    return vsir_traits[vsir_get(program, id)->op] & VSIR_TRAIT_GLOBAL;
}

/* Gives 0 for an operand that was left off. */
static inline vsir_id vsir_operand(const struct vsir_instruction *instruction, uint32_t index)
{
    return index < instruction->operand_count ? instruction->operands[index] : 0;
}

#define VSIR_FEW_OPERANDS 3

/* All the operands of an instruction that has few, with repeats or zeros to fill up. A loop over them would end on a
 * branch that cannot be predicted. */
struct vsir_few_operands
{
    size_t first, middle, last;
};

static ALWAYS_INLINE struct vsir_few_operands vsir_few_operands_of(const struct vsir_instruction *instruction)
{
    static const vsir_id none[1];
    const size_t count = instruction->operand_count;
    const vsir_id *const operands = count ? instruction->operands : none;

    return (struct vsir_few_operands){operands[0], operands[count / 2], operands[count - (count != 0)]};
}

static inline uint32_t *vsir_phi_blocks(const struct vsir_instruction *phi)
{
    return phi->operands + phi->operand_count;
}

static inline void vsir_set_incoming(const struct vsir_instruction *phi, uint32_t index, vsir_id value, uint32_t block)
{
    vsir_phi_blocks(phi)[index] = block;
    phi->operands[index] = value;
}

static inline bool vsir_is_convergent(const struct vsir_instruction *instruction)
{
    if (instruction->op == VSIR_OP_SAMPLE)
        return !vsir_operand(instruction, VSIR_IMAGE_LEVEL) && !vsir_operand(instruction, VSIR_IMAGE_DDX);
    if (instruction->op == VSIR_OP_BARRIER)
        return instruction->literal & VSIR_BARRIER_SYNC;
    return vsir_traits[instruction->op] & VSIR_TRAIT_CONVERGENT;
}

static inline struct vsir_resource *vsir_resource_of(const struct vsir_program *program, vsir_id handle)
{
    return &program->resources.items[vsir_get(program, handle)->literal];
}

struct vsir_id_list
{
    vsir_id *ids;
    uint32_t count;
};

/* The instructions with a wanted operation, in the order of their ids. It is several times faster than a walk. */
struct vsir_id_list vsir_find_ops(const struct vsir_program *program, const bool wanted[VSIR_OP_COUNT]);

/* Whether it is one of the operations that follow arithmetic and temps in opcodes.def. */
static inline bool vsir_op_is_access(enum vsir_opcode op)
{
    return op >= VSIR_OP_LOAD;
}

/* vsir_find_ops() for accesses alone. Those are few, so the program keeps a list of them. */
struct vsir_id_list vsir_find_accesses(const struct vsir_program *program, const bool wanted[VSIR_OP_COUNT]);
/* That list itself, which may also have instructions that are no longer accesses. */
struct vsir_id_list vsir_all_accesses(const struct vsir_program *program);

/* Marks all the float arithmetic that the program has so far as precise. */
void vsir_make_precise(struct vsir_program *program);

/* The sampler of an access to a resource, or 0 if it needs none. */
static inline vsir_id vsir_sampler_of(const struct vsir_instruction *access)
{
    const bool samples =
            access->op == VSIR_OP_SAMPLE || access->op == VSIR_OP_GATHER || access->op == VSIR_OP_QUERY_LOD;

    return samples ? access->operands[VSIR_IMAGE_SAMPLER] : 0;
}

static inline struct vsir_element *vsir_element_of(const struct vsir_program *program, uint32_t io_literal)
{
    return &program->signatures[vsir_io_signature(io_literal)].items[vsir_io_element(io_literal)];
}

/* "stages" is made of STAGE_BIT(). */
static inline bool vsir_stage_is(const struct vsir_program *program, uint32_t stages)
{
    return stages >> program->stage & 1;
}

static inline bool vsir_signature_is_output(const struct vsir_program *program, enum vsir_signature_kind signature)
{
    return signature == VSIR_SIGNATURE_OUTPUT
            || (signature == VSIR_SIGNATURE_PATCH && program->stage != VSIR_STAGE_DOMAIN);
}

/* One past the highest register of a stream's elements. */
uint32_t vsir_register_count(const struct vsir_program *program, enum vsir_signature_kind signature, uint32_t stream);
/* Whether a geometry shader has outputs in any stream but the first. */
bool vsir_has_streams(const struct vsir_program *program);
/* Direct3D shades each sample if the signature so much as declares an input that differs by sample. */
bool vsir_runs_per_sample(const struct vsir_program *program);
/* Whether each element of the signature is an array over vertices or primitives, and how long; otherwise 0. */
uint32_t vsir_signature_array_length(const struct vsir_program *program, enum vsir_signature_kind signature);

#define VSIR_FOR_EACH_IN_BLOCK(id, program, block) \
    for (vsir_id id = (block)->first; id; (id) = vsir_get(program, id)->next)

#define VSIR_FOR_EACH_PHI(id, program, block) \
    for (vsir_id id = (block)->first; vsir_get(program, id)->op == VSIR_OP_PHI; (id) = vsir_get(program, id)->next)

#endif
