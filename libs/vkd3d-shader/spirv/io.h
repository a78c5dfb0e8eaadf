/* The variables behind signature elements and system values. */
#ifndef VKD3D_SPIRV_IO_H
#define VKD3D_SPIRV_IO_H

#include "spirv/writer.h"

#define SPIRV_MAX_STREAMS 4
#define SPIRV_NO_ELEMENT UINT32_MAX

/* How a signature element is reached: variable[vertex][row][column], with each index only where it applies. */
struct spirv_port
{
    uint32_t variable;
    SpvStorageClass storage;
    uint32_t scalar_type;
    uint32_t location;
    /* If not 0, the element is a value of this kind, and has no variable of its own. */
    uint8_t sysval;
    bool has_vertices, has_rows, has_columns;
    bool is_signed, is_bool, is_builtin, is_captured;
    /* Several elements share one array of scalars: the index is first + row * columns + column. */
    bool is_flat;
    uint8_t first;
    /* Pixel shader outputs with a swizzle. */
    bool is_swizzled;
    /* A texture coordinate of a point sprite. It has no variable of its own either. */
    bool is_point_coordinate;
};

/* An output that repeats a part of another, filled in just before the vertex is emitted.
 * Columns that the other lacks are zero, as is everything if "element" is SPIRV_NO_ELEMENT. */
struct spirv_mirror
{
    uint32_t variable;
    uint32_t element, row, column, count;
    uint32_t type;
};

struct spirv_builtin
{
    uint32_t builtin, storage, variable;
};

struct spirv_fog
{
    /* The FOG element, or SPIRV_NO_ELEMENT if there is nothing to do. */
    uint32_t varying;
    /* The output that a vertex shader takes it from, or that a pixel shader blends. */
    uint32_t output;
    uint32_t source_column;
    uint32_t mode; /* enum vkd3d_shader_fog_fragment_mode */
};

struct spirv_io
{
    struct spirv_port *ports[VSIR_SIGNATURE_COUNT];
    VECTOR(struct spirv_builtin) builtins;
    VECTOR(struct spirv_mirror) mirrors;
    /* For each stream's outputs, and for the patch signature. */
    uint32_t stream_locations[SPIRV_MAX_STREAMS], patch_location;
    uint32_t next_free_location;
    /* The components of each location that inputs from a mesh shader have taken. */
    uint8_t mesh_input_masks[2 * VSIR_MAX_REGISTERS];
    bool has_streams, has_varying_map;
    /* SV_Position is to be the centre of the pixel, although the shader runs for each sample. */
    bool centres_position;

    /* Fixed-function state that the caller asks the shader to stand in for. */
    uint32_t alpha_function, clip_plane_mask;
    uint32_t point_size, clip_distances;
    bool has_point_sprites;
    struct spirv_fog fog;
};

/* signatures.c */
void spirv_declare_io(struct spirv_writer *w);
struct spirv_port *spirv_port(struct spirv_writer *w, enum vsir_signature_kind signature, uint32_t element);
bool spirv_runs_per_sample(const struct spirv_writer *w);
/* Returns the new variable. */
uint32_t spirv_add_mirror(struct spirv_writer *w, struct spirv_mirror mirror, uint32_t location);

/* io.c */
/* A component of an output of a stage that has one vertex at a time, as the variable holds it. */
uint32_t spirv_read_output(struct spirv_writer *w, uint32_t element, uint32_t row, uint32_t column);
void spirv_write_output(struct spirv_writer *w, uint32_t element, uint32_t row, uint32_t column, uint32_t value);
uint32_t spirv_read_input(struct spirv_writer *w, uint32_t element, uint32_t row, uint32_t column);

/* builtins.c */
uint32_t spirv_builtin_variable(struct spirv_writer *w, SpvBuiltIn builtin, SpvStorageClass storage, uint32_t type_id);
uint32_t spirv_load_builtin(struct spirv_writer *w, SpvBuiltIn builtin, vsir_type type);

/* stream_output.c */
void spirv_declare_stream_output(struct spirv_writer *w);

/* varying_map.c */
bool spirv_maps_varyings(struct spirv_writer *w);
void spirv_declare_mapped_varyings(struct spirv_writer *w);

/* mesh_inputs.c. Sets the location of a port that has its variable, and returns the first component. */
uint32_t spirv_place_mesh_input(struct spirv_writer *w, const struct vsir_element *input, struct spirv_port *port);

/* fog.c */
/* May add an element, so it comes before the ports. */
void spirv_declare_fog(struct spirv_writer *w);
void spirv_write_fog(struct spirv_writer *w);

/* outputs.c */
/* Of stream 0, and for a render target only the first. May give SPIRV_NO_ELEMENT. */
uint32_t spirv_find_output(const struct spirv_writer *w, enum vsir_sysval sysval);
void spirv_declare_fixed_function(struct spirv_writer *w);
void spirv_start_outputs(struct spirv_writer *w);
bool spirv_outputs_need_finishing(const struct spirv_writer *w);
/* Runs at the end of the shader, or before each vertex of a geometry shader. */
void spirv_finish_outputs(struct spirv_writer *w);

#endif
