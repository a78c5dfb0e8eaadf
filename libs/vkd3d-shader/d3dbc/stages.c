/* The texture instructions of ps_1_x. The number of the destination is also that of a texture stage, which has
 * coordinates, a texture, and a matrix for bump mapping. */
#include "d3dbc/reader.h"

#define W 3

static uint32_t current_stage(const struct d3dbc_reader *r)
{
    const struct d3dbc_operand *destination = &r->instruction->destination;

    if (destination->type != (d3dbc_has_stages(r) ? D3DBC_REGISTER_TEXTURE : D3DBC_REGISTER_TEMP)
            || destination->index >= D3DBC_TEXTURE_STAGE_COUNT || destination->address)
        d3dbc_refuse_operand(r, destination, "a texture stage");
    return destination->index;
}

static void load_coordinates(struct d3dbc_reader *r, uint32_t stage, vsir_id coordinates[4])
{
    for (uint32_t i = 0; i < 4; ++i)
        coordinates[i] = d3dbc_load_input(r, D3DBC_FIXED_TEXCOORD + stage, i);
}

static void load_projected_coordinates(struct d3dbc_reader *r, uint32_t stage, vsir_id coordinates[4])
{
    load_coordinates(r, stage, coordinates);
    FOR_EACH_COMPONENT (i, r->state->projected_textures >> stage & 1 ? 0x7 : 0)
        coordinates[i] = d3dbc_binary(r, VSIR_OP_FDIV, coordinates[i], coordinates[W]);
}

static void sample_and_write(struct d3dbc_reader *r, uint32_t stage, vsir_id u, vsir_id v, vsir_id w)
{
    vsir_id texel[4];

    d3dbc_sample_stage(r, stage, (const vsir_id[]){u, v, w, r->zero}, texel);
    d3dbc_write(r, texel);
}

static void translate_load(struct d3dbc_reader *r, uint32_t stage)
{
    vsir_id coordinates[4], texel[4];

    if (r->instruction->source_count)
        d3dbc_read_source(r, &r->instruction->sources[0], 0xf, coordinates);
    else
        load_projected_coordinates(r, stage, coordinates);
    d3dbc_sample_stage(r, stage, coordinates, texel);
    d3dbc_write(r, texel);
}

/* "texcoord" makes a colour of the coordinates, and ps_1_4's "texcrd" copies them. */
static void translate_coordinates(struct d3dbc_reader *r, uint32_t stage)
{
    vsir_id values[4] = {0};

    if (r->instruction->source_count)
    {
        d3dbc_read_source(r, &r->instruction->sources[0], r->instruction->destination.mask, values);
    }
    else
    {
        load_coordinates(r, stage, values);
        for (uint32_t i = 0; i < W; ++i)
            values[i] = vsir_d3d_saturate(&r->b, values[i]);
        values[W] = r->one;
    }
    d3dbc_write(r, values);
}

static vsir_id load_parameter(struct d3dbc_reader *r, uint32_t name, vsir_type type)
{
    return vsir_build(&r->b, VSIR_OP_LOAD_PARAMETER, type, name, NULL, 0);
}

/* Adds the stage's matrix times the x and y of "bump" to those of "coordinates". */
static void perturb(struct d3dbc_reader *r, uint32_t stage, const vsir_id bump[4], vsir_id coordinates[4])
{
    const vsir_id matrix =
            load_parameter(r, VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_0 + stage, VSIR_VECTOR(VSIR_F32, 4));

    for (uint32_t to = 0; to < 2; ++to)
    {
        for (uint32_t from = 0; from < 2; ++from)
        {
            const vsir_id weight = vsir_build_extract(&r->b, matrix, from * 2 + to);

            coordinates[to] =
                    d3dbc_binary(r, VSIR_OP_FADD, coordinates[to], d3dbc_binary(r, VSIR_OP_FMUL, weight, bump[from]));
        }
    }
}

static void apply_luminance(struct d3dbc_reader *r, uint32_t stage, vsir_id level, vsir_id texel[4])
{
    const vsir_id scale = load_parameter(r, VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_0 + stage, VSIR_F32);
    const vsir_id offset = load_parameter(r, VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_0 + stage, VSIR_F32);
    const vsir_id luminance = d3dbc_binary(r, VSIR_OP_FADD, d3dbc_binary(r, VSIR_OP_FMUL, level, scale), offset);

    for (uint32_t i = 0; i < 4; ++i)
        texel[i] = d3dbc_binary(r, VSIR_OP_FMUL, texel[i], luminance);
}

static void translate_bumped_load(struct d3dbc_reader *r, uint32_t stage, const vsir_id bump[4])
{
    vsir_id coordinates[4], texel[4];

    load_projected_coordinates(r, stage, coordinates);
    perturb(r, stage, bump, coordinates);
    d3dbc_sample_stage(r, stage, coordinates, texel);
    if (r->instruction->opcode == D3DBC_OP_TEXBEML)
        apply_luminance(r, stage, bump[2], texel);
    d3dbc_write(r, texel);
}

static void translate_bump(struct d3dbc_reader *r, uint32_t stage, vsir_id coordinates[4])
{
    vsir_id bump[4];

    d3dbc_read_source(r, &r->instruction->sources[1], 0x3, bump);
    perturb(r, stage, bump, coordinates);
    d3dbc_write(r, coordinates);
}

/* A divisor of zero gives 1. */
static void write_depth(struct d3dbc_reader *r, vsir_id z, vsir_id w)
{
    const vsir_id depth = vsir_d3d_saturate(&r->b, d3dbc_binary(r, VSIR_OP_FDIV, z, w));

    d3dbc_slots(r, D3DBC_ROW_DEPTH)[0] =
            vsir_build_select(&r->b, d3dbc_test(r, VSIR_OP_FOEQ, w, r->zero), r->one, depth);
}

/* The divisor is a colour, and so at most 1. */
static void translate_depth(struct d3dbc_reader *r)
{
    const vsir_id *slots = d3dbc_slots(r, d3dbc_row_of(r, &r->instruction->destination));
    const vsir_id z = ssa_as(&r->ssa, slots[0], VSIR_F32), w = ssa_as(&r->ssa, slots[1], VSIR_F32);

    write_depth(r, z, d3dbc_binary(r, VSIR_OP_FMIN, w, r->one));
}

/* The eye's direction is a constant, or the w of the three stages' coordinates. */
static void translate_reflection(struct d3dbc_reader *r, uint32_t stage, const vsir_id normal[3])
{
    vsir_id eye[4], reflected[3], scale;

    if (r->instruction->opcode == D3DBC_OP_TEXM3X3SPEC)
    {
        d3dbc_read_source(r, &r->instruction->sources[1], 0x7, eye);
    }
    else
    {
        if (stage < 2)
            d3dbc_refuse_operand(r, &r->instruction->destination, "the third row of a matrix");
        for (uint32_t i = 0; i < 3; ++i)
            eye[i] = d3dbc_load_input(r, D3DBC_FIXED_TEXCOORD + stage - 2 + i, W);
    }
    scale = d3dbc_dot(r, normal, eye, 3);
    scale = d3dbc_binary(r, VSIR_OP_FADD, scale, scale);
    scale = d3dbc_binary(r, VSIR_OP_FDIV, scale, d3dbc_dot(r, normal, normal, 3));
    for (uint32_t i = 0; i < 3; ++i)
        reflected[i] = d3dbc_binary(r, VSIR_OP_FSUB, d3dbc_binary(r, VSIR_OP_FMUL, normal[i], scale), eye[i]);
    sample_and_write(r, stage, reflected[0], reflected[1], reflected[2]);
}

static void take_products(struct d3dbc_reader *r, uint32_t count)
{
    if (r->product_count != count)
        d3dbc_refuse(r, D3DBC_ERROR_BAD_INSTRUCTION,
                "It needs %" PRIu32 " pad instructions before it, not %" PRIu32 ".", count, r->product_count);
    r->product_count = 0;
}

/* The stage's coordinates are one row of a matrix that multiplies "vector". */
static void translate_row(struct d3dbc_reader *r, uint32_t stage, const vsir_id vector[4])
{
    const vsir_id *products = r->products;
    vsir_id row[4], product;

    load_coordinates(r, stage, row);
    product = d3dbc_dot(r, row, vector, 3);
    switch (r->instruction->opcode)
    {
        case D3DBC_OP_TEXDP3:
            d3dbc_write_scalar(r, product);
            break;
        case D3DBC_OP_TEXDP3TEX:
            sample_and_write(r, stage, product, r->zero, r->zero);
            break;
        case D3DBC_OP_TEXM3X2PAD:
        case D3DBC_OP_TEXM3X3PAD:
            if (r->product_count == ARRAY_SIZE(r->products))
                d3dbc_refuse(r, D3DBC_ERROR_BAD_INSTRUCTION, "It is the third pad instruction in a row.");
            r->products[r->product_count++] = product;
            break;
        case D3DBC_OP_TEXM3X2TEX:
            take_products(r, 1);
            sample_and_write(r, stage, products[0], product, r->zero);
            break;
        case D3DBC_OP_TEXM3X2DEPTH:
            take_products(r, 1);
            write_depth(r, products[0], product);
            break;
        case D3DBC_OP_TEXM3X3:
            take_products(r, 2);
            d3dbc_write(r, (vsir_id[]){products[0], products[1], product, r->one});
            break;
        case D3DBC_OP_TEXM3X3TEX:
            take_products(r, 2);
            sample_and_write(r, stage, products[0], products[1], product);
            break;
        default:
            take_products(r, 2);
            translate_reflection(r, stage, (const vsir_id[]){products[0], products[1], product});
            break;
    }
}

static void translate_dependent(struct d3dbc_reader *r, uint32_t stage)
{
    vsir_id source[4];

    d3dbc_read_source(r, &r->instruction->sources[0], 0xf, source);
    switch (r->instruction->opcode)
    {
        case D3DBC_OP_TEXBEM:
        case D3DBC_OP_TEXBEML:
            translate_bumped_load(r, stage, source);
            break;
        case D3DBC_OP_BEM:
            translate_bump(r, stage, source);
            break;
        case D3DBC_OP_TEXREG2AR:
            sample_and_write(r, stage, source[W], source[0], r->zero);
            break;
        case D3DBC_OP_TEXREG2GB:
            sample_and_write(r, stage, source[1], source[2], r->zero);
            break;
        case D3DBC_OP_TEXREG2RGB:
            sample_and_write(r, stage, source[0], source[1], source[2]);
            break;
        default:
            translate_row(r, stage, source);
            break;
    }
}

void d3dbc_translate_stage(struct d3dbc_reader *r)
{
    const uint32_t stage = current_stage(r);

    if (r->instruction->opcode == D3DBC_OP_TEXLD)
        translate_load(r, stage);
    else if (r->instruction->opcode == D3DBC_OP_TEXCRD)
        translate_coordinates(r, stage);
    else if (r->instruction->opcode == D3DBC_OP_TEXDEPTH)
        translate_depth(r);
    else
        translate_dependent(r, stage);
}
