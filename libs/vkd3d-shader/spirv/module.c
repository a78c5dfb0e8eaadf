#include "spirv/module.h"

#include <stdlib.h>

/* SPIR-V's universal limits. */
#define MAX_ID 0x3fffffu
#define MAX_VARIABLES 65535u

static const struct
{
    const char *name;
    uint8_t needs_minor_version;
} extensions[TARGET_EXTENSION_COUNT] = {
        [TARGET_MAXIMAL_RECONVERGENCE] = {"SPV_KHR_maximal_reconvergence", 0},
        [TARGET_FLOAT_CONTROLS] = {"SPV_KHR_float_controls", 0},
        [TARGET_MULTIVIEW] = {"SPV_KHR_multiview", 0},
        [TARGET_BARYCENTRIC] = {"SPV_KHR_fragment_shader_barycentric", 0},
        [TARGET_SHADING_RATE] = {"SPV_KHR_fragment_shading_rate", 0},
        [TARGET_COMPUTE_DERIVATIVES] = {"SPV_KHR_compute_shader_derivatives", 0},
        [TARGET_NV_COMPUTE_DERIVATIVES] = {"SPV_NV_compute_shader_derivatives", 0},
        [TARGET_RAY_QUERY] = {"SPV_KHR_ray_query", 4},
        [TARGET_RAY_TRACING] = {"SPV_KHR_ray_tracing", 4},
        [TARGET_MESH_SHADER] = {"SPV_EXT_mesh_shader", 4},
        [TARGET_IMAGE_INT64] = {"SPV_EXT_shader_image_int64", 0},
        [TARGET_FULLY_COVERED] = {"SPV_EXT_fragment_fully_covered", 0},
        [TARGET_DEMOTE] = {"SPV_EXT_demote_to_helper_invocation", 0},
        [TARGET_DESCRIPTOR_INDEXING] = {"SPV_EXT_descriptor_indexing", 0},
        [TARGET_STENCIL_EXPORT] = {"SPV_EXT_shader_stencil_export", 0},
        [TARGET_VIEWPORT_INDEX_LAYER] = {"SPV_EXT_shader_viewport_index_layer", 0},
        [TARGET_INTERLOCK] = {"SPV_EXT_fragment_shader_interlock", 0},
        [TARGET_DRAW_PARAMETERS] = {"SPV_KHR_shader_draw_parameters", 0},
        [TARGET_BUFFER_ADDRESS] = {"SPV_KHR_physical_storage_buffer", 0},
        [TARGET_16_BIT_STORAGE] = {"SPV_KHR_16bit_storage", 0},
        [TARGET_INTEGER_DOT] = {"SPV_KHR_integer_dot_product", 0},
        [TARGET_OPACITY_MICROMAP] = {"SPV_KHR_opacity_micromap", 4},
        [TARGET_HIT_OBJECTS] = {"SPV_NV_shader_invocation_reorder", 4},
        [TARGET_CLUSTERS] = {"SPV_NV_cluster_acceleration_structure", 4},
        [TARGET_CLOCK] = {"SPV_KHR_shader_clock", 0},
        [TARGET_COOPERATIVE_MATRIX] = {"SPV_KHR_cooperative_matrix", 3},
        [TARGET_FLOAT8] = {"SPV_EXT_float8", 0},
        [TARGET_MEMORY_MODEL] = {"SPV_KHR_vulkan_memory_model", 3},
};

/* From here on, the array of code becomes the result, so that it is not in memory twice. */
#define LARGE_MODULE_WORDS (1u << 20)

#define WORDS_PER_CONSTANT 4

/* The module must have been cleared. */
void spirv_module_init(struct spirv_module *m, const struct vsir_program *program, const struct target *target,
        uint32_t expected_code_words)
{
    m->context = program->context;
    m->arena = program->arena;
    m->program = program;
    m->entry_point = 1;
    m->next_id = 2;
    m->target = target;
    m->version = m->target->lowest_version;
    m->value_ids = ARENA_NEW(program->scratch, uint32_t, program->instructions.count);
    if (expected_code_words >= LARGE_MODULE_WORDS)
    {
        m->code.items = arena_alloc_detachable(m->arena, (size_t)expected_code_words * sizeof(*m->code.items));
        m->code.capacity = expected_code_words;
    }
    VECTOR_RESERVE(m->arena, &m->code, expected_code_words);
    VECTOR_RESERVE(m->arena, &m->globals, 1024 + (size_t)program->constants.count * WORDS_PER_CONSTANT);
    VECTOR_RESERVE(m->arena, &m->decorations, 256);
    VECTOR_RESERVE(m->arena, &m->interface, 32);
    spirv_need_capability(m, SpvCapabilityShader);
}

void spirv_need_extension(struct spirv_module *m, enum target_extension extension, const char *purpose)
{
    const uint32_t version = SPIRV_VERSION(extensions[extension].needs_minor_version);

    if (!target_allows(m->target, extension))
        fail_unsupported(m->context, TARGET_ERROR_FEATURE_OFF,
                "The shader uses %s, but the target does not allow the extension %s.", purpose,
                extensions[extension].name);
    /* On Vulkan 1.1, the extensions that need SPIR-V 1.4 bring it with them. */
    if (version > m->target->highest_version && m->target->highest_version < SPIRV_VERSION(3))
        fail_unsupported(m->context, TARGET_ERROR_FEATURE_OFF, "The shader uses %s, so it needs Vulkan 1.1.", purpose);
    m->version = max_u32(m->version, version);
    m->extensions |= TARGET_BIT(extension);
}

void spirv_need_feature(struct spirv_module *m, uint32_t feature, const char *purpose)
{
    if (!(m->target->features & feature))
        fail_invalid(m->context, TARGET_ERROR_FEATURE_OFF,
                "The shader uses %s, but VKD3D_SHADER_COMPILE_OPTION_FEATURE does not allow them.", purpose);
}

void spirv_need_capability(struct spirv_module *m, SpvCapability capability)
{
    for (uint32_t i = 1; i < m->capabilities.count; i += 2)
    {
        if (m->capabilities.items[i] == capability)
            return;
    }
    spirv_reserve(m, &m->capabilities, SpvOpCapability, 2)[1] = capability;
}

void spirv_need_wave_capability(struct spirv_module *m, SpvCapability capability)
{
    spirv_need_feature(m, TARGET_FEATURE_WAVE_OPS, "wave operations");
    if (m->target->highest_version < SPIRV_VERSION(3))
        fail_unsupported(
                m->context, TARGET_ERROR_FEATURE_OFF, "The shader uses wave operations, so it needs Vulkan 1.1.");
    m->version = max_u32(m->version, SPIRV_VERSION(3));
    spirv_need_capability(m, capability);
}

void spirv_need_later_feature(struct spirv_module *m, const char *purpose, const char *feature)
{
    if (m->target->lacks_later_features)
        fail_unsupported(m->context, TARGET_ERROR_FEATURE_OFF,
                "The shader uses %s, but the target does not allow the Vulkan feature %s.", purpose, feature);
}

void spirv_need_int64_atomics(struct spirv_module *m, const char *feature)
{
    spirv_need_later_feature(m, "64-bit atomics", feature);
    spirv_need_capability(m, SpvCapabilityInt64Atomics);
}

void spirv_need_clusters(struct spirv_module *m)
{
    spirv_need_extension(m, TARGET_CLUSTERS, "NVAPI's cluster ids");
    spirv_need_capability(m, SPIRV_CAPABILITY_CLUSTERS);
}

static void check_length(struct spirv_module *m, uint32_t count)
{
    if (UNLIKELY(count > SPIRV_MAX_WORD_COUNT))
        fail_unsupported(m->context, TARGET_ERROR_LIMIT,
                "An instruction would have %" PRIu32 " words; SPIR-V allows %u.", count, SPIRV_MAX_WORD_COUNT);
}

/* Most instructions have two or three operands, for which a loop beats a call to memcpy(). */
static ALWAYS_INLINE void copy_operands(volatile uint32_t *to, const uint32_t *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i)
        to[i] = from[i];
}

static ALWAYS_INLINE bool has_room(const spirv_words *section, uint32_t count)
{
    return count <= section->capacity - section->count;
}

/* The growth of a section has functions of its own, so that their callers need save no registers. */
static NEVER_INLINE void grow_and_append(
        struct spirv_module *m, spirv_words *section, SpvOp op, const uint32_t *operands, uint32_t count)
{
    copy_operands(spirv_reserve(m, section, op, 1 + count) + 1, operands, count);
}

void spirv_append(struct spirv_module *m, spirv_words *section, SpvOp op, const uint32_t *operands, uint32_t count)
{
    if (LIKELY(has_room(section, 1 + count)))
        copy_operands(spirv_reserve_in_room(section, op, 1 + count) + 1, operands, count);
    else
        grow_and_append(m, section, op, operands, count);
}

void spirv_statement(struct spirv_module *m, SpvOp op, const uint32_t *operands, uint32_t count)
{
    spirv_append(m, &m->code, op, operands, count);
}

static ALWAYS_INLINE uint32_t fill_with_result(
        struct spirv_module *m, uint32_t *words, uint32_t type_id, const uint32_t *operands, uint32_t count)
{
    words[1] = type_id;
    copy_operands(words + 3, operands, count);
    return words[2] = spirv_new_id(m);
}

static NEVER_INLINE uint32_t grow_and_append_with_result(struct spirv_module *m, spirv_words *section, SpvOp op,
        uint32_t type_id, const uint32_t *operands, uint32_t count)
{
    return fill_with_result(m, spirv_reserve(m, section, op, 3 + count), type_id, operands, count);
}

static ALWAYS_INLINE uint32_t append_with_result(struct spirv_module *m, spirv_words *section, SpvOp op,
        uint32_t type_id, const uint32_t *operands, uint32_t count)
{
    if (UNLIKELY(!has_room(section, 3 + count)))
        return grow_and_append_with_result(m, section, op, type_id, operands, count);
    return fill_with_result(m, spirv_reserve_in_room(section, op, 3 + count), type_id, operands, count);
}

uint32_t spirv_typed_op(struct spirv_module *m, SpvOp op, uint32_t type_id, const uint32_t *operands, uint32_t count)
{
    return append_with_result(m, &m->code, op, type_id, operands, count);
}

uint32_t spirv_pure_op(struct spirv_module *m, SpvOp op, uint32_t type_id, const uint32_t *operands, uint32_t count)
{
    uint32_t *words = spirv_reserve(m, &m->code, op, 3 + count);

    words[1] = type_id;
    copy_operands(words + 3, operands, count);
    return spirv_finish_pure(m, words, operands[0]);
}

static NEVER_INLINE uint32_t op_of_new_type(
        struct spirv_module *m, SpvOp op, vsir_type type, const uint32_t *operands, uint32_t count)
{
    return spirv_typed_op(m, op, spirv_declare_value_type(m, type), operands, count);
}

uint32_t spirv_op(struct spirv_module *m, SpvOp op, vsir_type type, const uint32_t *operands, uint32_t count)
{
    if (UNLIKELY(!m->value_types[type]))
        return op_of_new_type(m, op, type, operands, count);
    return append_with_result(m, &m->code, op, m->value_types[type], operands, count);
}

uint32_t spirv_glsl_op(struct spirv_module *m, uint32_t op, vsir_type type, const uint32_t *operands, uint32_t count)
{
    uint32_t *words = spirv_reserve(m, &m->code, SpvOpExtInst, 5 + count);

    if (UNLIKELY(!m->glsl))
        m->glsl = spirv_new_id(m);
    words[1] = spirv_type(m, type);
    words[3] = m->glsl;
    words[4] = op;
    copy_operands(words + 5, operands, count);
    return words[2] = spirv_new_id(m);
}

void spirv_label(struct spirv_module *m, uint32_t label)
{
    spirv_reserve(m, &m->code, SpvOpLabel, 2)[1] = label;
    m->label = label;
}

void spirv_decorate(struct spirv_module *m, const uint32_t *operands, uint32_t count)
{
    spirv_append(m, &m->decorations, SpvOpDecorate, operands, count);
}

void spirv_execution_mode(struct spirv_module *m, const uint32_t *operands, uint32_t count)
{
    uint32_t *words;

    for (uint32_t i = 0; i < m->modes.count; i += m->modes.items[i] >> 16)
    {
        if (m->modes.items[i + 2] == operands[0] && (count == 1 || m->modes.items[i + 3] == operands[1]))
            return;
    }
    words = spirv_reserve(m, &m->modes, SpvOpExecutionMode, 2 + count);
    words[1] = m->entry_point;
    copy_operands(words + 2, operands, count);
}

uint32_t spirv_new_type(struct spirv_module *m, SpvOp op, const uint32_t *operands, uint32_t count)
{
    uint32_t *words = spirv_reserve(m, &m->globals, op, 2 + count);

    copy_operands(words + 2, operands, count);
    return words[1] = spirv_new_id(m);
}

uint32_t spirv_shared_type(struct spirv_module *m, SpvOp op, const uint32_t *operands, uint32_t count)
{
    const uint64_t key = (count ? operands[0] : 0) | (uint64_t)(count > 1 ? operands[1] : 0) << 32;
    uint32_t *slot = hash_table_slot(m->arena, &m->interned, op, key);

    if (!*slot)
        *slot = spirv_new_type(m, op, operands, count);
    return *slot;
}

static uint32_t declare_scalar_type(struct spirv_module *m, vsir_type type)
{
    const uint32_t bits = vsir_type_bits(type);

    if (type == VSIR_VOID || type == VSIR_BOOL)
        return spirv_new_type(m, type == VSIR_VOID ? SpvOpTypeVoid : SpvOpTypeBool, NULL, 0);
    if (type == VSIR_U64)
        spirv_need_feature(m, TARGET_FEATURE_INT64, "64-bit integers");
    if (type == VSIR_F64)
        spirv_need_feature(m, TARGET_FEATURE_FLOAT64, "64-bit floats");
    if (vsir_type_is_float(type))
    {
        if (bits != 32)
            spirv_need_capability(m, bits == 16 ? SpvCapabilityFloat16 : SpvCapabilityFloat64);
        return spirv_new_type(m, SpvOpTypeFloat, WORDS(bits));
    }
    if (bits != 32)
        spirv_need_capability(m, bits == 16 ? SpvCapabilityInt16 : SpvCapabilityInt64);
    return spirv_new_type(m, SpvOpTypeInt, WORDS(bits, 0));
}

uint32_t spirv_declare_value_type(struct spirv_module *m, vsir_type type)
{
    const vsir_type scalar = vsir_type_scalar(type);

    if (!m->value_types[scalar])
        m->value_types[scalar] = declare_scalar_type(m, scalar);
    if (type != scalar)
        m->value_types[type] =
                spirv_new_type(m, SpvOpTypeVector, WORDS(m->value_types[scalar], vsir_type_components(type)));
    return m->value_types[type];
}

uint32_t spirv_signed_type(struct spirv_module *m, vsir_type type)
{
    uint32_t scalar;

    /* The unsigned type brings the capability. */
    spirv_type(m, vsir_type_scalar(type));
    scalar = spirv_shared_type(m, SpvOpTypeInt, WORDS(vsir_type_bits(type), 1));
    if (vsir_type_components(type) == 1)
        return scalar;
    return spirv_shared_type(m, SpvOpTypeVector, WORDS(scalar, vsir_type_components(type)));
}

static struct spirv_recent_pointer *recent_pointer(struct spirv_module *m, SpvStorageClass storage, uint32_t pointee)
{
    return &m->recent_pointers[(pointee + storage * 5) % SPIRV_RECENT_POINTER_COUNT];
}

static NEVER_INLINE uint32_t find_pointer_type(struct spirv_module *m, SpvStorageClass storage, uint32_t pointee)
{
    const uint32_t id = spirv_shared_type(m, SpvOpTypePointer, WORDS(storage, pointee));

    *recent_pointer(m, storage, pointee) = (struct spirv_recent_pointer){storage, pointee, id};
    return id;
}

uint32_t spirv_pointer_type(struct spirv_module *m, SpvStorageClass storage, uint32_t pointee)
{
    const struct spirv_recent_pointer *recent = recent_pointer(m, storage, pointee);

    if (LIKELY(recent->pointee == pointee && recent->storage == storage))
        return recent->id;
    return find_pointer_type(m, storage, pointee);
}

uint32_t spirv_array_type(struct spirv_module *m, uint32_t element, uint32_t length)
{
    return spirv_shared_type(m, SpvOpTypeArray, WORDS(element, spirv_u32(m, length)));
}

/* Keyed by type as well as by opcode, which fits in the bits that an id leaves. */
static uint32_t shared_value(struct spirv_module *m, SpvOp op, uint32_t type_id, uint64_t bits, uint32_t count)
{
    uint32_t *slot = hash_table_slot(m->arena, &m->interned, 0x80000000u | type_id << 6 | op, bits);

    if (!*slot)
    {
        const uint32_t words[2] = {(uint32_t)bits, (uint32_t)(bits >> 32)};

        *slot = append_with_result(m, &m->globals, op, type_id, words, count);
    }
    return *slot;
}

static SpvOp constant_op(vsir_type type, uint64_t bits)
{
    if (type != VSIR_BOOL)
        return SpvOpConstant;
    return bits ? SpvOpConstantTrue : SpvOpConstantFalse;
}

static uint32_t constant_words(vsir_type type)
{
    return type == VSIR_BOOL ? 0 : (vsir_type_bits(type) + 31) / 32;
}

uint32_t spirv_program_constant(struct spirv_module *m, vsir_id id)
{
    const struct vsir_instruction *constant = vsir_get(m->program, id);
    const uint32_t words[2] = {(uint32_t)constant->bits, (uint32_t)(constant->bits >> 32)};

    if (!m->value_ids[id])
        m->value_ids[id] = append_with_result(m, &m->globals, constant_op(constant->type, constant->bits),
                spirv_type(m, constant->type), words, constant_words(constant->type));
    return m->value_ids[id];
}

uint32_t spirv_constant(struct spirv_module *m, vsir_type type, uint64_t bits)
{
    const vsir_id id = vsir_find_constant(m->program, type, bits);

    if (id)
        return spirv_program_constant(m, id);
    return shared_value(m, constant_op(type, bits), spirv_type(m, type), bits, constant_words(type));
}

uint32_t spirv_signed_constant(struct spirv_module *m, uint32_t bits)
{
    return shared_value(m, SpvOpConstant, spirv_signed_type(m, VSIR_U32), bits, 1);
}

uint32_t spirv_blank(struct spirv_module *m, SpvOp op, uint32_t type_id)
{
    return shared_value(m, op, type_id, 0, 0);
}

uint32_t spirv_composite_constant(struct spirv_module *m, uint32_t type_id, const uint32_t *parts, uint32_t count)
{
    uint64_t key = count;
    uint32_t *slot;

    check_length(m, count + 3);
    for (uint32_t i = 0; i < count; ++i)
        key = (key ^ parts[i]) * 0x100000001b3ull;

    /* The slot holds the place of an earlier constant with this hash. After a collision, the later one wins. */
    slot = hash_table_slot(m->arena, &m->interned, 0x80000000u | type_id << 6 | SpvOpConstantComposite, key);
    if (*slot && !memcmp(&m->globals.items[*slot + 3], parts, count * sizeof(*parts)))
        return m->globals.items[*slot + 2];
    *slot = m->globals.count;
    return append_with_result(m, &m->globals, SpvOpConstantComposite, type_id, parts, count);
}

uint32_t spirv_variable(struct spirv_module *m, SpvStorageClass storage, uint32_t type_id, uint32_t initialiser)
{
    const uint32_t pointer = spirv_pointer_type(m, storage, type_id), operands[2] = {storage, initialiser};
    const uint32_t id = append_with_result(m, &m->globals, SpvOpVariable, pointer, operands, initialiser ? 2 : 1);

    /* The top bit marks those that only SPIR-V 1.4 and later list. */
    *VECTOR_PUSH(m->arena, &m->interface) =
            storage == SpvStorageClassInput || storage == SpvStorageClassOutput ? id : id | 0x80000000u;
    return id;
}

uint32_t spirv_access(
        struct spirv_module *m, SpvStorageClass storage, uint32_t pointee, const uint32_t *operands, uint32_t count)
{
    if (count == 1)
        return operands[0];
    return spirv_pure_op(m, SpvOpAccessChain, spirv_pointer_type(m, storage, pointee), operands, count);
}

/* Adds an instruction of some words, a string, and room for more words, and returns that room. */
static uint32_t *append_with_string(struct spirv_module *m, spirv_words *section, SpvOp op, const uint32_t *before,
        uint32_t before_count, const char *text, uint32_t after_count)
{
    const size_t length = strlen(text);
    const uint32_t text_count = (uint32_t)(length < SPIRV_MAX_WORD_COUNT * 4 ? length / 4 + 1 : SPIRV_MAX_WORD_COUNT);
    uint32_t *words;

    check_length(m, 1 + before_count + text_count + after_count);
    words = spirv_reserve(m, section, op, 1 + before_count + text_count + after_count) + 1;
    copy_operands(words, before, before_count);
    words += before_count;
    words[text_count - 1] = 0;
    memcpy(words, text, length + 1);
    return words + text_count;
}

static void write_preamble(struct spirv_module *m, SpvExecutionModel model, spirv_words *preamble)
{
    const SpvAddressingModel addressing = m->extensions & TARGET_BIT(TARGET_BUFFER_ADDRESS)
            ? SpvAddressingModelPhysicalStorageBuffer64
            : SpvAddressingModelLogical;
    uint32_t listed = 0;

    if (m->next_id > MAX_ID || m->interface.count > MAX_VARIABLES)
        fail_unsupported(m->context, TARGET_ERROR_LIMIT,
                "The shader needs %" PRIu32 " ids and %" PRIu32 " variables; SPIR-V allows %u and %u.", m->next_id,
                m->interface.count, MAX_ID, MAX_VARIABLES);
    for (uint32_t i = 0; i < m->interface.count; ++i)
    {
        if (m->version >= SPIRV_VERSION(4) || m->interface.items[i] <= MAX_ID)
            m->interface.items[listed++] = m->interface.items[i] & MAX_ID;
    }

    VECTOR_RESERVE(m->arena, preamble, 128);
    for (uint32_t i = 0; i < TARGET_EXTENSION_COUNT; ++i)
    {
        if (m->extensions >> i & 1)
            append_with_string(m, preamble, SpvOpExtension, NULL, 0, extensions[i].name, 0);
    }
    if (m->glsl)
        append_with_string(m, preamble, SpvOpExtInstImport, WORDS(m->glsl), "GLSL.std.450", 0);
    spirv_append(m, preamble, SpvOpMemoryModel,
            WORDS(addressing, spirv_has_vulkan_model(m) ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450));
    copy_operands(append_with_string(
                          m, preamble, SpvOpEntryPoint, WORDS(model, m->entry_point), m->target->entry_point, listed),
            m->interface.items, listed);
}

struct spirv_binary spirv_module_finish(struct spirv_module *m, SpvExecutionModel model)
{
    uint32_t header_words[] = {SpvMagicNumber, m->version, 0, m->next_id, 0};
    spirv_words header = {.items = header_words, .count = ARRAY_SIZE(header_words)}, preamble = {0};
    const spirv_words *const sections[] = {&header, &m->capabilities, &preamble, &m->modes, &m->strings, &m->names,
            &m->decorations, &m->globals, &m->code};
    size_t count = 0;
    uint32_t *words = NULL;

    write_preamble(m, model, &preamble);
    for (size_t i = 0; i < ARRAY_SIZE(sections); ++i)
        count += sections[i]->count;
    if (count >= LARGE_MODULE_WORDS && count <= m->code.capacity)
        words = arena_detach(m->arena, m->code.items);
    if (!words && !(words = malloc(count * sizeof(*words))))
        context_unwind(m->context, VKD3D_ERROR_OUT_OF_MEMORY);
    /* The code goes first, since it may be where the others belong. */
    for (size_t i = ARRAY_SIZE(sections), end = count; i--;)
    {
        end -= sections[i]->count;
        if (sections[i]->count)
            memmove(words + end, sections[i]->items, sections[i]->count * sizeof(*words));
    }
    return (struct spirv_binary){words, count};
}
