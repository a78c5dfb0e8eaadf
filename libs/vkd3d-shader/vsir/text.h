/* The words of vsir's text form, which its printer and its parser share. */
#ifndef VKD3D_VSIR_TEXT_H
#define VKD3D_VSIR_TEXT_H

#include "vsir/spellings.h"

/* An integer member of a declaration, written as name=value unless it is 0. A table ends with a NULL name. */
struct vsir_text_field
{
    const char *name;
    uint8_t offset, size;
    uint32_t highest;
    /* NULL for a plain number. */
    const struct vsir_word *words;
};

extern const struct vsir_text_field vsir_property_fields[], vsir_element_fields[], vsir_resource_fields[],
        vsir_variable_fields[];

/* Each ends with NULL. Flags and hints are in order of their bits. */
extern const char *const vsir_flag_names[];
extern const char *const vsir_hint_names[];
extern const char *const vsir_signature_names[];
extern const char *const vsir_terminator_names[];

void vsir_print_type(struct string_buffer *buffer, vsir_type type);
/* A constant's value alone, as people write it. */
void vsir_print_number(struct string_buffer *buffer, vsir_type type, uint64_t bits);
void vsir_print_value(const struct vsir_program *program, struct string_buffer *buffer, vsir_id id);
/* Writes ".name" for each bit that is set. */
void vsir_print_bits(struct string_buffer *buffer, uint32_t bits, const char *const *names);
void vsir_print_indent(struct string_buffer *buffer, uint32_t level);
/* These write whole lines. */
void vsir_print_temp(struct string_buffer *buffer, const struct vsir_function *function, uint32_t temp, uint32_t level);
void vsir_print_block(const struct vsir_program *program, struct string_buffer *buffer,
        const struct vsir_function *function, uint32_t block, uint32_t level);
void vsir_print_structure(
        const struct vsir_program *program, struct string_buffer *buffer, const struct vsir_function *function);

#endif
