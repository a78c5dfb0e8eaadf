/* What the parts of the d3dbc writer share. */
#ifndef VKD3D_HLSL_D3DBC_WRITER_H
#define VKD3D_HLSL_D3DBC_WRITER_H

#include "hlsl/d3dbc/backend.h"

#define HLSL_D3DBC_STAGE_COUNT 6u

struct hlsl_d3dbc_source
{
    uint8_t type; /* enum d3dbc_register */
    /* enum tpf_modifier, as in the IR. */
    uint8_t modifier;
    /* A literal has no register until an instruction reads it; its swizzle picks from "words". */
    bool is_literal;
    uint8_t swizzle[4];
    uint32_t index;
    uint32_t words[4];
    /* What is added to the index, or NULL. */
    const struct hlsl_d3dbc_source *relative;
};

struct hlsl_d3dbc_destination
{
    uint8_t type; /* enum d3dbc_register */
    uint8_t mask;
    uint8_t modifiers; /* enum d3dbc_result_modifier */
    uint32_t index;
};

/* A register that "def" fills. */
struct hlsl_d3dbc_literal
{
    uint32_t index, words[4];
    uint8_t mask;
};

struct hlsl_d3dbc_writer
{
    struct hlsl_compiler *c;
    struct hlsl_d3dbc *b;
    struct hlsl_words words;
    /* The last opcode token. */
    uint32_t start;
    hlsl_origins origins;
    VECTOR(struct hlsl_d3dbc_literal) literals;
    /* The first temporary that no value has, and how many have been needed. */
    uint32_t next_temp, temp_count;
    /* The components of each temporary that have been written so far, and those that were read before that. */
    uint8_t written[HLSL_D3DBC_MAX_TEMPS], read_early[HLSL_D3DBC_MAX_TEMPS];
    /* What a0.x was loaded from, if "has_address" says that it still holds that. */
    struct hlsl_d3dbc_source address;
    bool has_address;
    /* The 'i' register that makes "rep" run longest, if there is one. */
    uint32_t repeat_index;
    bool has_repeat;
    uint32_t loop_depth;
    /* At feature level 9: the temporary that holds the position until its offset is added. */
    struct hlsl_d3dbc_source position;
    /* In ps_1_x: a bit for each register that the texture instructions fill, and where each TEXCOORD was copied. */
    uint32_t stage_mask;
    struct hlsl_d3dbc_source coordinates[HLSL_D3DBC_STAGE_COUNT];
};

static inline struct hlsl_d3dbc_source hlsl_d3dbc_source(enum d3dbc_register type, uint32_t index)
{
    return (struct hlsl_d3dbc_source){.type = type, .index = index, .swizzle = {0, 1, 2, 3}};
}

static inline struct hlsl_d3dbc_source hlsl_read_back(struct hlsl_d3dbc_destination destination)
{
    return hlsl_d3dbc_source(destination.type, destination.index);
}

static inline struct hlsl_d3dbc_source hlsl_replicate(struct hlsl_d3dbc_source source, uint32_t position)
{
    memset(source.swizzle, source.swizzle[position], sizeof(source.swizzle));
    return source;
}

/* oFog and oPts. They are encoded with a full mask, so their sources must replicate. */
static inline bool hlsl_is_scalar_output(struct hlsl_d3dbc_destination destination)
{
    return destination.type == D3DBC_REGISTER_RASTERISER_OUTPUT && destination.index != D3DBC_OUTPUT_POSITION;
}

/* Where a register is in "written". ps_1_x has its t registers there too. The result is out of range for any other. */
static inline uint32_t hlsl_temporary_number(const struct hlsl_d3dbc_writer *w, uint32_t type, uint32_t index)
{
    if (type == D3DBC_REGISTER_TEXTURE && hlsl_is_pixel_model_1(w->c))
        return HLSL_D3DBC_STAGE_COUNT + index;
    return type == D3DBC_REGISTER_TEMP ? index : HLSL_D3DBC_MAX_TEMPS;
}

/* tokens.c: these write what they are given. */

void hlsl_put_opcode(struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode, uint32_t control);
void hlsl_put_token(struct hlsl_d3dbc_writer *w, uint32_t token);
void hlsl_put_destination(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_destination destination);
void hlsl_put_source(struct hlsl_d3dbc_writer *w, const struct hlsl_d3dbc_source *source);

/* literals.c */

struct hlsl_d3dbc_source hlsl_float_literal(float x, float y, float z, float w);
/* Finds a register for the components of a literal that are in the mask. */
void hlsl_place_literal(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_source *source, uint32_t mask, bool in_order);
void hlsl_place_tables(struct hlsl_d3dbc_writer *w);

/* operands.c: these add the moves that the profile's rules for operands call for. */

struct hlsl_d3dbc_destination hlsl_temporary(const struct hlsl_d3dbc_writer *w, uint32_t number, uint32_t mask);
/* It is the caller's until "next_temp" is set back. */
struct hlsl_d3dbc_destination hlsl_scratch(struct hlsl_d3dbc_writer *w, uint32_t mask);
void hlsl_write_move(
        struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_destination destination, struct hlsl_d3dbc_source source);
/* Returns a scratch register that holds those components of the source. */
struct hlsl_d3dbc_source hlsl_copy_source(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_source source, uint32_t mask);
bool hlsl_is_plain(const struct hlsl_d3dbc_source *source, uint32_t mask);
/* Makes the sources fit for one instruction, which reads the components in "mask" of each and must be written next. */
void hlsl_prepare_sources(
        struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_source *sources, uint32_t count, uint32_t mask);
void hlsl_write_instruction(struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode,
        struct hlsl_d3dbc_destination destination, struct hlsl_d3dbc_source *sources, uint32_t count, uint32_t mask);

/* instructions.c */

void hlsl_write_d3dbc_block(struct hlsl_d3dbc_writer *w, const struct hlsl_block *block);
/* In ps_1_x, the register in which a sample is left. */
struct hlsl_d3dbc_source hlsl_stage_register(struct hlsl_d3dbc_writer *w, const struct hlsl_node *sample);

#endif
