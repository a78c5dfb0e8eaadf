/* The names of vsir's enumerations and flags, for its text form and for other listings. */
#ifndef VKD3D_VSIR_SPELLINGS_H
#define VKD3D_VSIR_SPELLINGS_H

#include "vkd3d-common/string_buffer.h"
#include "vsir/program.h"

/* Stands for the numbers whose bits under "mask" are "value". A spelling is a list of these that ends with {0}. */
struct vsir_word
{
    const char *name;
    uint32_t value, mask;
};

extern const struct vsir_word vsir_sysval_words[], vsir_data_type_words[], vsir_interpolation_words[],
        vsir_register_words[], vsir_element_flag_words[], vsir_descriptor_type_words[], vsir_resource_kind_words[],
        vsir_resource_flag_words[], vsir_role_words[], vsir_count_words[], vsir_descriptor_words[], vsir_type_words[],
        vsir_storage_words[], vsir_primitive_words[], vsir_domain_words[], vsir_partitioning_words[],
        vsir_tessellator_output_words[], vsir_program_flag_words[], vsir_atomic_words[];

/* The spelling of an operation's literal, or NULL if that is a plain number or has several parts. */
const struct vsir_word *vsir_literal_words(enum vsir_opcode op);
/* Whether the literal is a vsir_io_literal(). */
bool vsir_has_io_literal(enum vsir_opcode op);

/* The first word that fits, or NULL. */
const char *vsir_word_for(const struct vsir_word *words, uint32_t value);
/* Writes the words that fit with "|" between them, and what they leave over as a number. "words" may be NULL. */
void vsir_print_words(struct string_buffer *buffer, const struct vsir_word *words, uint32_t value);

#endif
