/* What the parts of the writer of fx_4_0, fx_4_1 and fx_5_0 share. */
#ifndef VKD3D_HLSL_EFFECTS_VERSION_4_H
#define VKD3D_HLSL_EFFECTS_VERSION_4_H

#include "hlsl/effects/writer.h"

#define FX_STATE_WORDS 4

struct fx_effect_4
{
    struct fx_writer *w;
    struct hlsl_compiler *c;
    /* The counts grow as the records are written. */
    uint32_t header[FX_5_HEADER_WORDS];
    /* A child effect only describes what is "shared", and takes it from its pool. */
    bool is_child, keeps_empty_buffers;
};

/* types_4.c */

/* Returns the offset of the type's description. "object" is 0 for numbers and structures. */
uint32_t fx_pool_type_4(struct fx_writer *w, const struct hlsl_type *type, enum fx_4_object object);

/* states_4.c */

/* Before fx_5_0, "has_streams" says whether the record has a word for stream output. */
void fx_append_shader(struct fx_effect_4 *e, struct hlsl_words *to, const struct fx_shader *shader, bool has_streams);
/* Gives FX_STATE_WORDS for each assignment. */
struct hlsl_words fx_encode_states(struct fx_effect_4 *e, const struct hlsl_states *states, enum fx_block block);

#endif
