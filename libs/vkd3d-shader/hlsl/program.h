/* A shader on its way from the parser's functions to a container: its code, its interface, and the stages between. */
#ifndef VKD3D_HLSL_PROGRAM_H
#define VKD3D_HLSL_PROGRAM_H

#include "dxbc/signature.h"
#include "hlsl/compiler.h"
#include "hlsl/lines.h"
#include "dxbc/tpf_format.h"

#define HLSL_CREATOR "vkd3d-shader"
#define HLSL_NO_REGISTER UINT32_MAX
#define HLSL_MAX_SIGNATURE_REGISTERS 32

/* One register's worth of an input or output. */
struct hlsl_element
{
    const char *name;
    uint32_t index, stream;
    uint32_t register_index;
    /* enum tpf_register for a system value with a register of its own; otherwise TPF_REGISTER_INPUT. */
    uint8_t register_type;
    /* enum tpf_name, enum vkd3d_shader_sysval_semantic, enum hlsl_base and enum vsir_interpolation. */
    uint8_t tpf_name, system_value, base, interpolation;
    uint8_t first_component, width;
    /* The components of the register that are read or written. */
    uint8_t used_mask;
    /* Only elements of one family and one interpolation share a register. */
    uint8_t family;
    bool starts_register, is_listed;
    /* Direct3D 9's VFACE, which is 1 or -1. */
    bool is_signed_face;
    /* For d3dbc, where the register type is an enum d3dbc_register: the enum d3dbc_usage, and the mask of "dcl". */
    uint8_t usage, declared_mask;
    /* At feature level 9, a pair in the upper half of its register lies in w and z, in that order. */
    bool is_reversed;
    hlsl_location location;
};

struct hlsl_signature
{
    struct hlsl_element **items;
    uint32_t count, capacity;
};

struct hlsl_varying_word
{
    /* NULL for an object, and for a word that the stage cannot read. */
    struct hlsl_element *element;
    uint8_t lane;
};

/* How an INPUT or OUTPUT variable maps to elements. */
struct hlsl_varying
{
    /* Of one vertex, if it is an array of vertices. */
    struct hlsl_varying_word *words;
    uint32_t vertex_count;
    uint8_t register_type;
    /* For a stream. */
    uint8_t topology;
};

/* The descriptors of one object or array of objects, or of a buffer. */
struct hlsl_binding
{
    struct hlsl_binding *next_in_variable;
    const char *name;
    struct hlsl_variable *variable;
    const struct hlsl_buffer *buffer;
    /* Of one object; NULL for a buffer. */
    const struct hlsl_type *type;
    /* Where it starts in its variable, in words and in objects of its kind. */
    uint32_t word, first_object;
    uint32_t word_count;
    /* For samplers that tex2D() and the like use. */
    struct hlsl_variable *legacy_texture;
    /* 0 if unbounded. */
    uint32_t count;
    /* One more than the last descriptor that may be used. */
    uint32_t used_count;
    uint32_t index, space;
    /* The range id in shader model 5.1; before that, the index. */
    uint32_t id;
    /* 's', 't', 'u' or 'b'. */
    char letter;
    bool is_reserved, has_counter, is_coherent;
};

/* The register of one word of a local variable. */
struct hlsl_home
{
    /* Shared by the words of a stored vector. */
    struct hlsl_interval *interval;
    uint32_t last_store, last_read;
    uint8_t lane;
};

/* An x# register. */
struct hlsl_array_register
{
    uint32_t row_count, taken_until;
};

/* Which components of a temporary register a value may take. */
enum hlsl_packing
{
    HLSL_PACK_FREELY,
    /* The lanes of a vector take the components of the same number, since few swizzles exist. */
    HLSL_PACK_IN_ORDER,
    /* Likewise, but x, y and z are taken together, and a scalar takes w. */
    HLSL_PACK_BY_PIPE,
};

/* A hull shader has two phases, and other shaders one. */
struct hlsl_phase
{
    struct hlsl_block code;
    enum hlsl_packing packing;
    /* Only a move may write an output. */
    bool moves_to_outputs;
    uint32_t temp_count;
    /* The words of local variables whose liveness is followed from point to point. */
    uint32_t tracked_word_count;
    VECTOR(struct hlsl_array_register) arrays;
};

/* The bits of the SFI0 section. */
enum hlsl_feature
{
    HLSL_FEATURE_DOUBLES = 0x1,
    HLSL_FEATURE_RAW_BUFFERS_IN_MODEL_4 = 0x2,
    HLSL_FEATURE_UAVS_AT_EVERY_STAGE = 0x4,
    HLSL_FEATURE_64_UAVS = 0x8,
    HLSL_FEATURE_MIN_PRECISION = 0x10,
    HLSL_FEATURE_DOUBLE_EXTENSIONS = 0x20,
    HLSL_FEATURE_SHADER_EXTENSIONS = 0x40,
    HLSL_FEATURE_TILED_RESOURCES = 0x100,
    HLSL_FEATURE_STENCIL_REF = 0x200,
    HLSL_FEATURE_INNER_COVERAGE = 0x400,
    HLSL_FEATURE_TYPED_UAV_LOADS = 0x800,
    HLSL_FEATURE_RASTERISER_ORDERED_VIEWS = 0x1000,
    HLSL_FEATURE_LAYER_FROM_ANY_STAGE = 0x2000,
};

struct hlsl_words
{
    uint32_t *items;
    uint32_t count, capacity;
};

struct hlsl_program
{
    struct hlsl_phase phases[2];
    uint32_t phase_count;
    struct hlsl_signature signatures[3];

    /* From the entry point's attributes and parameters. */
    uint32_t thread_counts[3];
    uint32_t domain, partitioning, tessellator_output, input_control_points, output_control_points;
    float max_tessellation_factor;
    uint32_t input_primitive, output_topology, max_vertex_count, instance_count;
    bool tests_depth_early;
    /* The RTS0 and Aon9 sections, if there are any. */
    struct vkd3d_shader_code root_signature, level_9;

    /* What the code uses. The bindings are in the order of the reflection data. */
    uint32_t features, stream_mask;
    bool has_precise_code;
    VECTOR(struct hlsl_binding *) bindings;
    VECTOR(struct hlsl_variable *) shared_variables;
    VECTOR(struct hlsl_variable *) legacy_textures;
    struct hlsl_words immediate_constants;

    uint32_t instruction_count;
    hlsl_origins origins;
    /* For the STAT section. */
    uint32_t opcode_counts[TPF_OP_COUNT];
};

/* Where a value with a semantic enters or leaves a shader. */
enum hlsl_port
{
    HLSL_PORT_VERTEX_IN = 1 << 0,
    /* Of a vertex or domain shader. */
    HLSL_PORT_VERTEX_OUT = 1 << 1,
    /* A control point, or a vertex of a geometry shader's primitive. */
    HLSL_PORT_POINT = 1 << 2,
    HLSL_PORT_HULL_IN = 1 << 3,
    HLSL_PORT_HULL_CONSTANT = 1 << 4,
    HLSL_PORT_DOMAIN_IN = 1 << 5,
    HLSL_PORT_GEOMETRY_IN = 1 << 6,
    HLSL_PORT_GEOMETRY_OUT = 1 << 7,
    HLSL_PORT_PIXEL_IN = 1 << 8,
    HLSL_PORT_PIXEL_OUT = 1 << 9,
    HLSL_PORT_COMPUTE_IN = 1 << 10,
};

struct hlsl_connection
{
    enum hlsl_port port;
    enum dxbc_signature_kind signature;
    enum tpf_register register_type;
    bool is_output;
    uint32_t stream;
};

static inline uint32_t hlsl_max_streams(const struct hlsl_compiler *c)
{
    return c->model < 50 ? 1 : TPF_MAX_STREAMS;
}

/* Parses the compiler's text and compiles a shader of it. One of an effect's has no "entry_name". */
struct vkd3d_shader_code hlsl_compile_shader(
        struct hlsl_compiler *c, struct hlsl_program *program, const char *entry_name);
/* For a text that has been parsed. */
struct vkd3d_shader_code hlsl_write_effect(struct hlsl_compiler *c);

/* Reports the code as that view, if the caller asks for it. For after hlsl_specialise(). */
void hlsl_show_view(struct hlsl_compiler *c, const struct hlsl_phase *phase, const char *view);

/* interface/ */

/* Reads the entry point's attributes. Returns a hull shader's patch constant function, or NULL. */
struct hlsl_function *hlsl_read_attributes(
        struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_function *entry);
/* Returns the only definition with that name, or NULL. */
struct hlsl_function *hlsl_find_function(struct hlsl_compiler *c, const char *name);
/* Gives each phase the code that calls its function, and lays out the signatures. */
void hlsl_build_entry(struct hlsl_compiler *c, struct hlsl_program *program, const char *entry_name);
/* Makes the INPUT or OUTPUT variable for a parameter, as "type". */
struct hlsl_variable *hlsl_connect(struct hlsl_compiler *c, struct hlsl_program *program,
        const struct hlsl_variable *parameter, const struct hlsl_type *type, const struct hlsl_connection *connection);
/* Gives each element its register, and sorts them. */
void hlsl_pack_signature(struct hlsl_compiler *c, struct hlsl_signature *signature, enum hlsl_port port);
/* Returns the binding, perhaps new, of the object that a HANDLE or LEGACY_TEXTURE stands for. */
struct hlsl_binding *hlsl_binding_of(
        struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_node *handle);
void hlsl_lay_out_buffers(struct hlsl_compiler *c);
void hlsl_assign_bindings(struct hlsl_compiler *c, struct hlsl_program *program);
/* Returns the register() with that letter which applies to the profile, or NULL. */
const struct hlsl_reservation *hlsl_find_reservation(
        struct hlsl_compiler *c, const struct hlsl_reservation *list, char letter);

/* passes/rewrite.c */

/* Emits the replacement of a node, and returns the value that stands for it, which may be the changed node itself. */
typedef struct hlsl_value hlsl_lowering(struct hlsl_compiler *c, struct hlsl_node *node);

/* "find" returns NULL for a node that stays as it is. */
void hlsl_rewrite(
        struct hlsl_compiler *c, struct hlsl_block *block, hlsl_lowering *(*find)(const struct hlsl_node *node));
hlsl_lowering hlsl_lower_saturate;

/* passes/, in the order in which they run for TPF */

void hlsl_specialise(struct hlsl_compiler *c, struct hlsl_phase *phase);
void hlsl_lower(struct hlsl_compiler *c, struct hlsl_phase *phase);
void hlsl_merge_expressions(struct hlsl_compiler *c, struct hlsl_phase *phase);
void hlsl_dissolve_scopes(struct hlsl_compiler *c, struct hlsl_phase *phase);
void hlsl_flag_far_jumps(struct hlsl_compiler *c, struct hlsl_phase *phase);
void hlsl_remove_dead_code(struct hlsl_compiler *c, struct hlsl_phase *phase);
void hlsl_fuse(struct hlsl_phase *phase);
void hlsl_check_code(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_phase *phase);
void hlsl_allocate_registers(struct hlsl_compiler *c, struct hlsl_phase *phase);

/* d3dbc/ */

/* Runs the passes for shader models 1 to 3, and writes the bytecode. */
struct vkd3d_shader_code hlsl_compile_d3dbc(struct hlsl_compiler *c, struct hlsl_program *program);
/* Returns the Aon9 section for a program whose TPF has its registers; or nothing, with a warning. */
struct vkd3d_shader_code hlsl_compile_level_9(
        struct hlsl_compiler *c, const struct hlsl_program *program, const char *entry_name);

/* output/ */

struct vkd3d_shader_code hlsl_write_code(struct hlsl_compiler *c, struct hlsl_program *program);
struct vkd3d_shader_code hlsl_write_reflection(struct hlsl_compiler *c, const struct hlsl_program *program);
struct vkd3d_shader_code hlsl_write_statistics(struct hlsl_compiler *c, const struct hlsl_program *program);
struct vkd3d_shader_code hlsl_write_container(struct hlsl_compiler *c, struct hlsl_program *program);

#endif
