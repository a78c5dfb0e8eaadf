/* The variables behind signature elements and system values. */
#ifndef VKD3D_SPIRV_IO_H
#define VKD3D_SPIRV_IO_H

#include "spirv/writer.h"

/* How a signature element is reached: variable[vertex][row][column], with each index only where it has several. */
struct spirv_port
{
    uint32_t variable;
    SpvStorageClass storage;
    uint32_t scalar_type;
};

struct spirv_builtin
{
    uint32_t builtin, storage, variable;
};

struct spirv_io
{
    struct spirv_port *ports[VSIR_SIGNATURE_COUNT];
    VECTOR(struct spirv_builtin) builtins;
    bool has_streams;
};

/* signatures.c */
void spirv_declare_io(struct spirv_writer *w);
const struct spirv_port *spirv_port(struct spirv_writer *w, enum vsir_signature_kind signature, uint32_t element);

static inline bool spirv_has_rows(const struct vsir_element *element)
{
    return element->rows > 1 || (element->flags & VSIR_ELEMENT_ARRAY);
}

static inline bool spirv_is_bool(const struct vsir_element *element)
{
    return element->sysval == VSIR_SYSVAL_CULL_PRIMITIVE && (element->flags & VSIR_ELEMENT_BUILT_IN);
}

/* builtins.c */
uint32_t spirv_builtin_variable(struct spirv_writer *w, SpvBuiltIn builtin, SpvStorageClass storage, uint32_t type_id);
uint32_t spirv_load_builtin(struct spirv_writer *w, SpvBuiltIn builtin, vsir_type type);

#endif
