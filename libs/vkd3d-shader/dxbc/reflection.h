/* The names that fxc leaves beside a shader: the RDEF section of models 4 and 5, and the constant table of models 1
 * to 3. They never decide what the shader does, so a record that is damaged is passed over. */
#ifndef VKD3D_DXBC_REFLECTION_H
#define VKD3D_DXBC_REFLECTION_H

#include "dxbc/container.h"

/* Any further records of a table are not read. */
#define REFLECTION_MAX_RECORDS 4096

/* Names point into the shader, and need not be text. */
struct reflected_binding
{
    const char *name;
    enum vkd3d_shader_descriptor_type type;
    /* A count of 0 is unbounded. */
    uint32_t space, first_register, count;
};

struct reflected_bindings
{
    const struct reflected_binding *items;
    uint32_t count;
};

/* A variable of a constant buffer, in bytes; or of a constant table, in registers of its set. */
struct reflected_variable
{
    const char *name;
    uint32_t set, start, size;
};

/* In order of set and start. */
struct reflected_variables
{
    const struct reflected_variable *items;
    uint32_t count;
};

enum reflected_set
{
    REFLECTED_BOOLEANS,
    REFLECTED_INTEGERS,
    REFLECTED_FLOATS,
    REFLECTED_SAMPLERS,
};

struct reflected_bindings reflection_read_bindings(struct arena *arena, const struct dxbc_container *container);
/* The range that holds the register, or NULL. */
const struct reflected_binding *reflection_find_binding(
        struct reflected_bindings bindings, enum vkd3d_shader_descriptor_type type, uint32_t space, uint32_t number);
struct reflected_variables reflection_read_buffer(
        struct arena *arena, const struct dxbc_container *container, const struct reflected_binding *buffer);

struct reflected_variables reflection_read_constant_table(struct arena *arena, struct vkd3d_shader_code data);
/* The variable that holds the place, or NULL. */
const struct reflected_variable *reflection_find_variable(
        struct reflected_variables variables, uint32_t set, uint32_t place);

#endif
