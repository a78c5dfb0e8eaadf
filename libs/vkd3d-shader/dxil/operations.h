/* Calls to dx.op functions: what a handler gets, and checked access to its arguments. */
#ifndef VKD3D_DXIL_OPERATIONS_H
#define VKD3D_DXIL_OPERATIONS_H

#include "dxil/reader.h"

#define DXIL_MAX_ARGUMENTS 17

/* The arguments that follow a sample's offsets, in this order. */
enum dxil_sample_form
{
    SAMPLE_COMPARE = 0x1,
    SAMPLE_BIAS = 0x2,
    SAMPLE_LEVEL = 0x4,
    SAMPLE_GRADIENTS = 0x8,
    SAMPLE_CLAMP = 0x10,
    SAMPLE_LEVEL_ZERO = 0x20,
};

struct dxil_call
{
    struct dxil_reader *r;
    struct vsir_builder *b;
    struct vsir_program *program;
    const char *name;
    const struct dxil_type *type;
    /* The result's type, or that of its first member. */
    struct dxil_scalar result;
    uint32_t data, count;
    bool is_precise;
    struct dxil_value *arguments[DXIL_MAX_ARGUMENTS];
};

typedef struct dxil_value dxil_handler(const struct dxil_call *c);

#define DX_OP(number, name, handler, count, data) dxil_handler dxil_op_##handler;
/* NOLINTNEXTLINE(readability-redundant-declaration) */
#include "dxil/operations.def"
#undef DX_OP

#define DXIL_NO_RESULT ((struct dxil_value){0})

_Noreturn void dxil_fail_argument(const struct dxil_call *c, uint32_t index, const char *wanted);
/* Any integer, as a u32. */
vsir_id dxil_index_argument(const struct dxil_call *c, uint32_t index);
/* Consecutive arguments of one type, as a vector. Undefined ones count as zero. */
vsir_id dxil_vector_argument(const struct dxil_call *c, uint32_t first, uint32_t count, vsir_type type);
/* The type that a pointer argument points to. */
const struct dxil_type *dxil_pointee_argument(const struct dxil_call *c, uint32_t index);
/* A component that is chosen at run time or not; "count" values to choose from. */
vsir_id dxil_choose(const struct dxil_call *c, const vsir_id *values, uint32_t count, vsir_id index);
vsir_id dxil_component_argument(const struct dxil_call *c, vsir_id vector, uint32_t index);

static inline vsir_id dxil_argument(const struct dxil_call *c, uint32_t index, vsir_type type)
{
    const vsir_id id = dxil_scalar_id(c->r, c->arguments[index]);

    if (UNLIKELY(c->arguments[index]->scalar.type != type))
        dxil_fail_argument(c, index, "of the operation's type");
    return id;
}

static inline uint32_t dxil_constant_argument(const struct dxil_call *c, uint32_t index, uint32_t limit)
{
    const struct dxil_value *value = c->arguments[index];

    if (UNLIKELY(!(value->flags & DXIL_CONSTANT) || value->bits >= limit))
        dxil_fail_argument(c, index, "a constant that is in range");
    return (uint32_t)value->bits;
}

static inline bool dxil_argument_is_undef(const struct dxil_call *c, uint32_t index)
{
    return c->arguments[index]->flags & DXIL_UNDEF;
}

static inline struct dxil_value dxil_result(const struct dxil_call *c, vsir_id id)
{
    return dxil_plain_value(c->r, id);
}

/* For an operation that gives the type of its first argument. */
static inline struct dxil_value dxil_result_like_argument(const struct dxil_call *c, vsir_id id)
{
    return dxil_scalar_value(c->arguments[0]->scalar, id);
}

/* operations_handles.c */
#define KIND_BIT(kind) (1u << VSIR_RESOURCE_##kind)
#define TEXTURE_KINDS (KIND_BIT(TYPED_BUFFER) - KIND_BIT(TEXTURE_1D))
#define BUFFER_KINDS (KIND_BIT(TYPED_BUFFER) | KIND_BIT(RAW_BUFFER) | KIND_BIT(STRUCTURED_BUFFER))
#define MULTISAMPLED_KINDS (KIND_BIT(TEXTURE_2DMS) | KIND_BIT(TEXTURE_2DMS_ARRAY))
#define CUBE_KINDS (KIND_BIT(TEXTURE_CUBE) | KIND_BIT(TEXTURE_CUBE_ARRAY))
/* Beside the bits of the kinds that are allowed. */
#define ONLY_UAV (1u << 30)
#define ONLY_SRV (1u << 31)

vsir_id dxil_handle_argument(const struct dxil_call *c, uint32_t index, uint32_t allowed);

/* operations_textures.c: typed access, which typed buffers share. The texel's arguments start at "first". */
struct dxil_value dxil_load_texel(const struct dxil_call *c, const vsir_id operands[VSIR_IMAGE_OPERAND_COUNT]);
void dxil_store_texel(const struct dxil_call *c, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT], uint32_t first);

#endif
