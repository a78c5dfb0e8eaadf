/* dxil-spirv's interface: what a blob tells, what remappers are asked, what a run gives, and its refusals. */
#include "spirv_view.h"
#include "support.h"

#include "dxil_spirv_c.h"

#define OPTION(name, type, ...) (&(const dxil_spv_option_##name){{DXIL_SPV_OPTION_##type}, __VA_ARGS__}.base)
#define LIBRARY "corpus/features/sm63-raytracing-lib"
#define RESOURCES "api/shaders/resources-cs"

static struct vkd3d_shader_code source;
static dxil_spv_parsed_blob blob;
static dxil_spv_converter converter;
static struct module module;
static char errors[4096], questions[4096];

static void note_error(void *user, dxil_spv_log_level level, const char *line)
{
    const size_t length = strlen(errors);

    CHECK(user == errors && line[strlen(line) - 1] == '\n');
    if (level == DXIL_SPV_LOG_LEVEL_ERROR)
        snprintf(errors + length, sizeof(errors) - length, "%s", line);
}

static void release(void)
{
    dxil_spv_converter_free(converter);
    dxil_spv_parsed_blob_free(blob);
    free_copy(source);
    *errors = *questions = 0;
}

static void open_code(struct vkd3d_shader_code code)
{
    release();
    source = code;
    REQUIRE(dxil_spv_parse_dxil_blob(source.code, source.size, &blob) == DXIL_SPV_SUCCESS);
    REQUIRE(dxil_spv_create_converter(blob, &converter) == DXIL_SPV_SUCCESS);
}

static struct vkd3d_shader_code read_dxil(const char *name)
{
    char path[1024];

    snprintf(path, sizeof(path), "%s/tests/%s.dxil", source_directory(), name);
    return read_file(path);
}

static void run(void)
{
    dxil_spv_compiled_spirv spirv;

    CHECK_MSG(dxil_spv_converter_run(converter) == DXIL_SPV_SUCCESS, "%s", errors);
    REQUIRE(dxil_spv_converter_get_compiled_spirv(converter, &spirv) == DXIL_SPV_SUCCESS);
    module = (struct module){spirv.data, (const uint32_t *)spirv.data + spirv.size / 4};
}

static void test_entry_points(void)
{
    static const struct
    {
        const char *name;
        dxil_spv_shader_stage stage;
        SpvExecutionModel model;
    } entries[] = {
            {"main", DXIL_SPV_STAGE_RAY_GENERATION, SpvExecutionModelRayGenerationKHR},
            {"sky", DXIL_SPV_STAGE_MISS, SpvExecutionModelMissKHR},
            {"unshadowed", DXIL_SPV_STAGE_MISS, SpvExecutionModelMissKHR},
            {"alphaTest", DXIL_SPV_STAGE_ANY_HIT, SpvExecutionModelAnyHitKHR},
            {"shadeTriangle", DXIL_SPV_STAGE_CLOSEST_HIT, SpvExecutionModelClosestHitKHR},
            {"intersectSphere", DXIL_SPV_STAGE_INTERSECTION, SpvExecutionModelIntersectionKHR},
            {"shadeSphere", DXIL_SPV_STAGE_CLOSEST_HIT, SpvExecutionModelClosestHitKHR},
            {"checker", DXIL_SPV_STAGE_CALLABLE, SpvExecutionModelCallableKHR},
    };
    unsigned int count, index;
    const char *name;

    open_code(read_dxil(LIBRARY));
    CHECK(!dxil_spv_parsed_blob_get_num_entry_points(blob, &count) && count == COUNT(entries));
    for (unsigned int i = 0; i < COUNT(entries); ++i)
    {
        REQUIRE(!dxil_spv_parsed_blob_get_entry_index_by_name(blob, entries[i].name, &index));
        REQUIRE(!dxil_spv_parsed_blob_get_entry_point_demangled_name(blob, index, &name));
        CHECK_STR(name, entries[i].name);
        REQUIRE(!dxil_spv_parsed_blob_get_entry_point_name(blob, index, &name));
        CHECK_CONTAINS(name, "@@YAX");
        CHECK_EQ(dxil_spv_parsed_blob_get_shader_stage_for_entry(blob, name), entries[i].stage);

        dxil_spv_converter_set_entry_point(converter, i % 2 ? name : entries[i].name);
        run();
        CHECK(find(&module, SpvOpEntryPoint, 1, entries[i].model));
        REQUIRE(!dxil_spv_converter_get_compiled_entry_point(converter, &name));
        CHECK_STR(name, entries[i].name);
    }

    CHECK_EQ(dxil_spv_parsed_blob_get_entry_index_by_name(blob, "absent", &index), DXIL_SPV_ERROR_NO_DATA);
    CHECK_EQ(dxil_spv_parsed_blob_get_entry_point_name(blob, count, &name), DXIL_SPV_ERROR_INVALID_ARGUMENT);
    dxil_spv_converter_set_entry_point(converter, "absent");
    CHECK_EQ(dxil_spv_converter_run(converter), DXIL_SPV_ERROR_INVALID_ARGUMENT);
    CHECK_CONTAINS(errors, "no entry point named \"absent\"");
    CHECK_EQ(dxil_spv_converter_get_compiled_entry_point(converter, &name), DXIL_SPV_ERROR_GENERIC);
}

static dxil_spv_rdat_subobject subobject(const char *name, dxil_spv_rdat_subobject_kind kind)
{
    dxil_spv_rdat_subobject found = {.subobject_name = ""};

    for (unsigned int i = 0; strcmp(found.subobject_name, name) != 0; ++i)
    {
        REQUIRE(i < dxil_spv_parsed_blob_get_num_rdat_subobjects(blob));
        dxil_spv_parsed_blob_get_rdat_subobject(blob, i, &found);
    }
    CHECK_EQ(found.kind, kind);
    return found;
}

static void check_exports(dxil_spv_rdat_subobject found, const char *first, const char *second, const char *third)
{
    REQUIRE(found.num_exports == 3);
    CHECK_STR(found.exports[0], first);
    CHECK_STR(found.exports[1], second);
    CHECK_STR(found.exports[2], third);
}

static void test_subobjects(void)
{
    dxil_spv_rdat_subobject found;
    uint32_t header[2];

    open_code(read_dxil(LIBRARY));
    CHECK_EQ(dxil_spv_parsed_blob_get_num_rdat_subobjects(blob), 7);
    found = subobject("triangleGroup", DXIL_SPV_RDAT_SUBOBJECT_KIND_HIT_GROUP);
    CHECK_EQ(found.hit_group_type, DXIL_SPV_HIT_GROUP_TYPE_TRIANGLE);
    check_exports(found, "alphaTest", "shadeTriangle", "");
    found = subobject("sphereGroup", DXIL_SPV_RDAT_SUBOBJECT_KIND_HIT_GROUP);
    CHECK_EQ(found.hit_group_type, DXIL_SPV_HIT_GROUP_TYPE_PROCEDURAL);
    check_exports(found, "", "shadeSphere", "intersectSphere");
    found = subobject("association", DXIL_SPV_RDAT_SUBOBJECT_KIND_SUBOBJECT_TO_EXPORTS_ASSOCIATION);
    check_exports(found, "localRoot", "triangleGroup", "sphereGroup");
    found = subobject("shaderConfig", DXIL_SPV_RDAT_SUBOBJECT_KIND_RAYTRACING_SHADER_CONFIG);
    CHECK(found.args[0] == 24 && found.args[1] == 12);
    CHECK_EQ(subobject("pipelineConfig", DXIL_SPV_RDAT_SUBOBJECT_KIND_RAYTRACING_PIPELINE_CONFIG).args[0], 2);
    subobject("localRoot", DXIL_SPV_RDAT_SUBOBJECT_KIND_LOCAL_ROOT_SIGNATURE);

    /* The caller reads a root signature after it has freed the blob. It starts with a version and a count. */
    found = subobject("globalRoot", DXIL_SPV_RDAT_SUBOBJECT_KIND_GLOBAL_ROOT_SIGNATURE);
    REQUIRE((uintptr_t)found.payload - (uintptr_t)source.code + found.payload_size <= source.size);
    memcpy(header, found.payload, sizeof(header));
    CHECK(header[0] == 2 && header[1] == 2);
}

/* Notes "kind register[size]/alignment". */
static void note_question(const dxil_spv_d3d_binding *question)
{
    sprintf(questions + strlen(questions), "%u %u[%d]/%u; ", question->kind, question->register_index,
            (int)question->range_size, question->alignment);
}

/* Refuses a range that is longer than *user. */
static dxil_spv_bool remap_srv(void *user, const dxil_spv_d3d_binding *question, dxil_spv_srv_vulkan_binding *answer)
{
    note_question(question);
    answer->buffer_binding = (dxil_spv_vulkan_binding){.set = 7, .binding = question->register_index};
    answer->buffer_binding.root_constant_index = 1;
    answer->buffer_binding.bindless.heap_root_offset = 20;
    answer->buffer_binding.bindless.use_heap = true;
    if (question->alignment)
        answer->buffer_binding.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
    return question->range_size <= *(const unsigned int *)user;
}

static void check_default_bindings(void)
{
    unsigned int size[3];
    const char *name;

    CHECK_EQ(dxil_spv_parsed_blob_get_shader_stage(blob), DXIL_SPV_STAGE_COMPUTE);
    REQUIRE(!dxil_spv_parsed_blob_get_entry_point_demangled_name(blob, 0, &name));
    CHECK_STR(name, "main");
    run();
    CHECK_STR(descriptor(&module, 0, 2), "sampler");
    CHECK_STR(descriptor(&module, 0, 4), "float 2d");
    CHECK_CONTAINS(descriptor(&module, 0, 8), "uint buffer");
    CHECK_CONTAINS(descriptor(&module, 1, 12), "uint storage-buffer r32ui");
    REQUIRE(!dxil_spv_converter_get_compute_workgroup_dimensions(converter, &size[0], &size[1], &size[2]));
    CHECK(size[0] == 4 && size[1] == 2 && size[2] == 1);
}

static void test_bindings(enum vkd3d_shader_source_type type)
{
    struct vkd3d_shader_code code = load_shader("resources-cs", type);

    /* The checksum is not verified, and the bytes are not needed after parsing. */
    ((char *)code.code)[4] ^= 1;
    open_code(code);
    memset((void *)code.code, 0, code.size);
    check_default_bindings();

    dxil_spv_converter_set_root_descriptor_count(converter, 1);
    dxil_spv_converter_set_root_constant_word_count(converter, 2);
    dxil_spv_converter_set_srv_remapper(converter, remap_srv, &(unsigned int){1});
    run();
    CHECK_STR(questions, "2 4[1]/0; 7 5[1]/0; 10 6[1]/0; 12 7[1]/8; 11 8[1]/16; ");
    /* Word 1 follows one address, so it is at byte 12. */
    CHECK(selects(&module, 7, 4, 12000 + 20));

    dxil_spv_converter_set_srv_remapper(converter, remap_srv, &(unsigned int){0});
    CHECK_EQ(dxil_spv_converter_run(converter), DXIL_SPV_ERROR_INVALID_ARGUMENT);
    CHECK_CONTAINS(errors, "t4 in space 0 was refused");
}

static void test_unbounded_range(void)
{
    open_code(read_dxil(LIBRARY));
    dxil_spv_converter_set_entry_point(converter, "alphaTest");
    dxil_spv_converter_set_root_constant_word_count(converter, 2);
    dxil_spv_converter_set_srv_remapper(converter, remap_srv, &(unsigned int){1});
    run();
    /* The scene belongs to other entry points. */
    CHECK_STR(questions, "2 0[-1]/0; 2 0[1]/0; ");
}

static void check_wave_sizes(const char *name, unsigned int least, unsigned int most, unsigned int preferred)
{
    unsigned int sizes[3];

    open_code(read_dxil(name));
    run();
    REQUIRE(!dxil_spv_converter_get_compute_wave_size_range(converter, &sizes[0], &sizes[1], &sizes[2]));
    CHECK_MSG(sizes[0] == least && sizes[1] == most && sizes[2] == preferred, "%s has %u, %u and %u", name, sizes[0],
            sizes[1], sizes[2]);
}

static void test_refusals(void)
{
    const dxil_spv_option_base unknown = {(dxil_spv_option)9999};
    dxil_spv_parsed_blob none = blob;

    open_code(read_dxil(RESOURCES));
    CHECK(dxil_spv_parse_dxil_blob(source.code, source.size / 2, &none) != DXIL_SPV_SUCCESS && !none);
    CHECK_CONTAINS(errors, ": E");

    CHECK(!dxil_spv_converter_supports_option(unknown.type));
    CHECK(dxil_spv_converter_supports_option(DXIL_SPV_OPTION_OUTPUT_SWIZZLE));
    CHECK_EQ(dxil_spv_converter_add_option(converter, &unknown), DXIL_SPV_ERROR_UNSUPPORTED_FEATURE);
    CHECK_CONTAINS(errors, "9999");
    CHECK_EQ(dxil_spv_converter_add_option(converter, OPTION(descriptor_qa, DESCRIPTOR_QA, .enabled = true)),
            DXIL_SPV_ERROR_UNSUPPORTED_FEATURE);

    open_code(read_dxil(RESOURCES));
    CHECK_EQ(dxil_spv_converter_add_option(converter, OPTION(shader_source_file, SHADER_SOURCE_FILE, "0123.dxil")), 0);
    dxil_spv_converter_set_srv_remapper(converter, remap_srv, &(unsigned int){1});
    CHECK_EQ(dxil_spv_converter_run(converter), DXIL_SPV_ERROR_INVALID_ARGUMENT);
    CHECK_CONTAINS(errors, "0123.dxil");
    CHECK_CONTAINS(errors, "beyond the root block");
}

int main(void)
{
    dxil_spv_set_thread_log_callback(note_error, errors);
    test_entry_points();
    test_subobjects();
    for_each_bytecode(test_bindings);
    test_unbounded_range();
    check_wave_sizes(RESOURCES, 0, 0, 0);
    check_wave_sizes("corpus/features/sm66-pack-unpack-cs", 32, 0, 0);
    check_wave_sizes("corpus/features/sm68-barriers-cs", 16, 64, 32);
    test_refusals();
    release();
    return check_finish();
}
