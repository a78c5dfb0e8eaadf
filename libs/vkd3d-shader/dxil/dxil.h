/* The DXIL front end. */
#ifndef VKD3D_DXIL_DXIL_H
#define VKD3D_DXIL_DXIL_H

#include "dxbc/container.h"
#include "vsir/program.h"

struct dxil_entry
{
    const char *name, *mangled_name;
    /* A work graph's node counts as a compute shader. */
    enum vsir_stage stage;
    bool is_node;
};

struct dxil_entries
{
    struct dxil_entry *items;
    uint32_t count;
};

/* Reads all of a container's DXIL section but the code. It keeps a copy of the bytes. */
struct dxil_reader *dxil_open(struct shader_context *context, const void *section, size_t size);
struct dxil_entries dxil_list_entries(struct dxil_reader *r);
/* The index of the first entry with that plain or mangled name, or their count. */
uint32_t dxil_find_entry(struct dxil_entries entries, const char *name);
/* A minimum-precision float in a constant buffer is then a whole float, rather than a half in a word of its own. */
void dxil_read_constants_as_floats(struct dxil_reader *r);
/* The program then gets the names and source lines that the container has. */
void dxil_keep_debug_information(struct dxil_reader *r, const struct dxbc_container *container);
/* Uses the reader up. Without a name, it takes the first entry point. */
struct vsir_program *dxil_translate(struct dxil_reader *r, const char *name);

#endif
