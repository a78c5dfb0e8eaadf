/* For the passes that work out by arithmetic what a sampler would: gradients, and the level that they choose. */
#ifndef VKD3D_LOWER_GRADIENTS_H
#define VKD3D_LOWER_GRADIENTS_H

#include "lower/support.h"

/* "op" is one of the four derivatives. */
typedef vsir_id lower_differentiator(struct vsir_job *job, enum vsir_opcode op, vsir_id value);

/* The differentiator that builds the operation as it is. */
vsir_id lower_derivative(struct vsir_job *job, enum vsir_opcode op, vsir_id value);
/* Fills in all of an image operation's operands, with 0 for those that are left off. */
void lower_image_operands(const struct vsir_program *program, vsir_id id, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT]);
/* Gives a sample that has neither a level nor gradients those of its coordinates. They take in its bias. */
void lower_add_gradients(
        struct vsir_job *job, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT], lower_differentiator *differentiate);
/* The level for the operands' gradients, without any clamp, and for a sampler that has no bias or anisotropy. */
vsir_id lower_level_of_gradients(struct vsir_job *job, const vsir_id operands[VSIR_IMAGE_OPERAND_COUNT]);
/* Keeps an f32 level within those that the image has. */
vsir_id lower_clamp_level(struct vsir_job *job, vsir_id image, vsir_id level);
/* The size of a u32 level, as vsir_resource_size_components() u32s. */
vsir_id lower_image_size(struct vsir_job *job, vsir_id image, vsir_id level);

#endif
