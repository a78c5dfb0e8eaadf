/* Gives each built-in the shape that Vulkan fixes for it. Clip and cull distances, tessellation factors and coverage
 * are one array of scalars each, however many elements Direct3D spreads them over. */
#include "lower/support.h"

#define MAX_DISTANCES 8

/* Where an element's scalars start in which array. */
struct packed
{
    uint32_t array, first;
};

struct packing
{
    /* By element, or NULL. An array of 0 means that the element stays. */
    struct packed *elements[VSIR_SIGNATURE_COUNT];
    uint32_t counts[VSIR_SIGNATURE_COUNT];
};

static uint32_t position_of(const struct vsir_element *element)
{
    return element->first_register * 4u + element->first_component;
}

/* Distances are numbered in the order of their registers, used or not. Returns how many there are. */
static uint32_t place_distances(
        const struct vsir_element *elements, uint32_t count, const struct vsir_element *element, uint32_t *first)
{
    uint32_t total = 0;

    for (const struct vsir_element *other = elements; other < elements + count; ++other)
    {
        if (other->sysval != element->sysval || other->stream != element->stream)
            continue;
        total += other->rows * other->columns;
        if (position_of(other) < position_of(element))
            *first += other->rows * other->columns;
    }
    return total;
}

/* Returns the array's length, or 0 if the built-in is none. */
static uint32_t place_in_array(const struct vsir_job *job, enum vsir_signature_kind signature,
        const struct vsir_element *element, uint32_t *first)
{
    const struct packing *packing = job->state;
    uint32_t length;

    switch (element->sysval)
    {
        case VSIR_SYSVAL_CLIP_DISTANCE:
        case VSIR_SYSVAL_CULL_DISTANCE:
            length = place_distances(
                    job->program->signatures[signature].items, packing->counts[signature], element, first);
            if (length > MAX_DISTANCES)
                lower_fail_element(job->program, element, "makes more than 8 clip or cull distances");
            return length;
        case VSIR_SYSVAL_TESS_FACTOR:
        case VSIR_SYSVAL_INSIDE_TESS_FACTOR:
            length = element->sysval == VSIR_SYSVAL_TESS_FACTOR ? 4 : 2;
            *first = min_u32(element->semantic_index, length);
            return length;
        default:
            return element->sysval == VSIR_SYSVAL_COVERAGE;
    }
}

static uint32_t find_or_add_array(
        struct vsir_job *job, enum vsir_signature_kind signature, struct vsir_element array, uint32_t length)
{
    const struct packing *packing = job->state;

    for (uint32_t i = packing->counts[signature]; i < job->program->signatures[signature].count; ++i)
    {
        if (job->program->signatures[signature].items[i].sysval == array.sysval)
            return i;
    }
    array.flags |= VSIR_ELEMENT_ARRAY;
    array.first_register = VSIR_NO_REGISTER;
    array.first_component = 0;
    array.rows = (uint8_t)length;
    array.columns = 1;
    return lower_add_element(job->program, signature, &array);
}

static void widen_vector(const struct vsir_program *program, struct vsir_element *element)
{
    uint8_t columns = 1;

    if (element->sysval == VSIR_SYSVAL_POSITION)
        columns = 4;
    else if (element->sysval == VSIR_SYSVAL_BARYCENTRICS)
        columns = 3;
    if (element->rows != 1 || element->columns > columns)
        lower_fail_element(program, element, "is too large for its system value");
    element->columns = columns;
}

static bool pack_element(struct vsir_job *job, enum vsir_signature_kind signature, uint32_t index)
{
    struct vsir_program *program = job->program;
    struct vsir_element *element = &program->signatures[signature].items[index];
    struct packing *packing = job->state;
    struct packed packed = {0};
    const uint32_t length = place_in_array(job, signature, element, &packed.first);

    if (!length)
    {
        widen_vector(program, element);
        return false;
    }
    if (packed.first + (uint32_t)element->rows * element->columns > length)
        lower_fail_element(program, element, "is too large for its system value");
    packed.array = find_or_add_array(job, signature, *element, length);
    program->signatures[signature].items[index].flags |= VSIR_ELEMENT_DROPPED;
    if (!packing->elements[signature])
        packing->elements[signature] = ARENA_NEW(program->arena, struct packed, packing->counts[signature]);
    packing->elements[signature][index] = packed;
    return true;
}

static bool prepare(struct vsir_job *job)
{
    struct packing *packing = ARENA_NEW(job->program->arena, struct packing, 1);
    bool any = false;

    job->state = packing;
    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        packing->counts[signature] = job->program->signatures[signature].count;
        for (uint32_t i = 0; i < packing->counts[signature]; ++i)
        {
            if (job->program->signatures[signature].items[i].flags & VSIR_ELEMENT_BUILT_IN)
                any |= pack_element(job, signature, i);
        }
    }
    return any;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const uint32_t literal = vsir_get(program, id)->literal;
    const enum vsir_signature_kind signature = vsir_io_signature(literal);
    const struct packed *packed = ((const struct packing *)job->state)->elements[signature];
    const struct vsir_element *element = vsir_element_of(program, literal);
    vsir_id index = vsir_get(program, id)->operands[0];

    if (!packed || !packed[vsir_io_element(literal)].array)
        return;
    packed += vsir_io_element(literal);
    if (vsir_is_constant(program, index))
        index = vsir_u32(program, min_u32((uint32_t)vsir_get(program, index)->bits, element->rows - 1u));
    else if (element->rows == 1)
        index = vsir_u32(program, 0);
    index = vsir_build_u32_op_constant(&job->cursor.b, VSIR_OP_IMUL, index, element->columns);
    index = vsir_build_u32_op_constant(&job->cursor.b, VSIR_OP_IADD, index, packed->first + vsir_io_column(literal));
    vsir_get(program, id)->operands[0] = index;
    vsir_get(program, id)->literal = vsir_io_literal(signature, packed->array, 0);
}

const struct vsir_pass lower_pack_built_ins = {.name = "pack-built-ins",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(
                VSIR_OP_LOAD_IO, VSIR_OP_STORE_IO, VSIR_OP_EVAL_CENTROID, VSIR_OP_EVAL_SAMPLE, VSIR_OP_EVAL_OFFSET)};
