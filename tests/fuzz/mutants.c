/* Usage: mutants [COUNT [SEED [FILE...]]]
 * Every truncation of a dozen fixtures, and COUNT re-signed mutants of the rest, must end in an error or in valid
 * SPIR-V, within the memory limit. A mutant that does not is saved in the current folder. With a SEED, only mutants are
 * run. */
#define _DEFAULT_SOURCE
#include "heap.h"
#include "inputs.h"
#include "mutate.h"
#include "targets.h"
#include "validator.h"
#include "vkd3d-common/common.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MEMORY_LIMIT ((size_t)256 << 20)
/* Only a guard against hangs. The slowest time is printed, not judged. */
#define WATCHDOG_SECONDS 60
#define MAX_FIXTURE_SIZE 12000

static struct vkd3d_shader_code fixtures[1024];
static uint32_t fixture_count;

/* Shared with the child that does the work, so that a crash costs one case and not the run. */
static struct progress
{
    uint32_t next;
    unsigned long translated;
    double slowest;
    size_t largest;
} * progress;

static void keep_fixture(const char *path, struct vkd3d_shader_code contents, void *data)
{
    (void)path;
    (void)data;
    if (contents.size <= MAX_FIXTURE_SIZE && fixture_count < ARRAY_SIZE(fixtures))
        fixtures[fixture_count++] = copy_of(contents.code, contents.size);
}

static const char *judge(struct vkd3d_shader_code container)
{
    const unsigned long translated = fuzz_translation_count;
    const size_t live = heap.peak_bytes = heap.live_bytes;
    const clock_t start = clock();
    const char *problem;
    double seconds;

    alarm(WATCHDOG_SECONDS);
    problem = find_fuzz_target("dxil")->run(container);
    alarm(0);

    seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    progress->translated += fuzz_translation_count - translated;
    if (seconds > progress->slowest)
        progress->slowest = seconds;
    if (heap.peak_bytes - live > progress->largest)
        progress->largest = heap.peak_bytes - live;
    if (heap.live_bytes != live)
        return "Memory leaked.";
    return heap.peak_bytes - live > MEMORY_LIMIT ? "It took too much memory." : problem;
}

static void check_truncations(const char *path, struct vkd3d_shader_code contents, void *data)
{
    struct vkd3d_shader_dxbc_desc desc;
    const char *problem = NULL;
    size_t size;

    (void)data;
    for (size = 0; size < contents.size && !problem; ++size)
        problem = judge((struct vkd3d_shader_code){contents.code, size});
    CHECK_MSG(!problem, "%s cut to %zu bytes: %s", path, size - 1, problem);

    /* The container's own size check stops all of those, so cut each section too, with every size made to fit. */
    REQUIRE(vkd3d_shader_parse_dxbc(&contents, 0, &desc, NULL) == VKD3D_OK);
    for (size_t i = 0; i < desc.section_count; ++i)
    {
        struct vkd3d_shader_dxbc_section_desc *section = &desc.sections[i];
        const struct vkd3d_shader_code whole = section->data, copy = copy_of(whole.code, whole.size);
        uint32_t *words = (uint32_t *)copy.code;

        for (size = 0, problem = NULL; section->tag != TAG("STAT") && size < whole.size && !problem; ++size)
        {
            struct vkd3d_shader_code cut;

            if (size >= 8
                    && (section->tag == TAG("DXIL") || section->tag == TAG("SHEX") || section->tag == TAG("SHDR")))
                words[1] = (uint32_t)size / 4;
            if (size >= 24 && section->tag == TAG("DXIL"))
                words[5] = (uint32_t)size - 24;
            section->data = (struct vkd3d_shader_code){words, size};
            REQUIRE(vkd3d_shader_serialize_dxbc(desc.section_count, desc.sections, &cut, NULL) == VKD3D_OK);
            problem = judge(cut);
            vkd3d_shader_free_shader_code(&cut);
        }
        CHECK_MSG(!problem, "%s with section %zu cut to %zu bytes: %s", path, i, size - 1, problem);
        section->data = whole;
        free_copy(copy);
    }
    vkd3d_shader_free_dxbc(&desc);
}

/* Compiles a fixture, whose name ends in its stage, and keeps the TPF. With "truncate" it also checks truncations. */
static void keep_tpf(const char *path, struct vkd3d_shader_code hlsl, void *truncate)
{
    struct vkd3d_shader_code tpf;
    char profile[8];

    snprintf(profile, sizeof(profile), "%.2s_5_0", path + strlen(path) - strlen("ps.hlsl"));
    tpf = compile_hlsl(hlsl, profile);
    keep_fixture(path, tpf, NULL);
    if (*(const bool *)truncate)
        check_truncations(path, tpf, NULL);
    free_copy(tpf);
}

static struct vkd3d_shader_code make_mutant(uint32_t seed, uint32_t index)
{
    struct random random = {(uint64_t)seed << 32 | index};
    const struct vkd3d_shader_code fixture = fixtures[random_below(&random, fixture_count)];
    struct vkd3d_shader_code mutant = mutate_shader(fixture, &random, 1 + random_below(&random, 3) / 2);

    REQUIRE(mutant.size);
    /* Some also get a fault below the level of records. */
    if (!random_below(&random, 8))
        ((uint8_t *)mutant.code)[random_below(&random, (uint32_t)mutant.size)] ^= 1u << random_below(&random, 8);
    return mutant;
}

static void report_mutant(uint32_t seed, uint32_t index, const char *problem)
{
    struct vkd3d_shader_code mutant = make_mutant(seed, index);
    char path[64];
    FILE *file;

    snprintf(path, sizeof(path), "mutant-%" PRIu32 "-%" PRIu32 ".dxbc", seed, index);
    CHECK_MSG(false, "%s: %s", path, problem);
    REQUIRE((file = fopen(path, "wb")) && fwrite(mutant.code, mutant.size, 1, file) && !fclose(file));
    vkd3d_shader_free_shader_code(&mutant);
}

static void check_mutants(uint32_t count, uint32_t seed)
{
    while (progress->next < count)
    {
        int status;

        fflush(stdout);
        if (!fork())
        {
            for (; progress->next < count; ++progress->next)
            {
                struct vkd3d_shader_code mutant = make_mutant(seed, progress->next);
                const char *problem = judge(mutant);

                if (problem)
                    report_mutant(seed, progress->next, problem);
                vkd3d_shader_free_shader_code(&mutant);
            }
            _exit(check_failure_count != 0);
        }
        REQUIRE(wait(&status) > 0);
        if (progress->next < count)
            report_mutant(seed, progress->next++, "It crashed or hung.");
        else
            CHECK_EQ(status, 0);
    }
}

int main(int argc, char **argv)
{
    static const char *const truncated[] = {"corpus/features/sm60-empty-ps.dxil",
            "corpus/features/sm60-isoline-?s.dxil", "corpus/features/sm60-line-gs.dxil",
            "corpus/features/sm60-clip-planes-vs.dxil", "corpus/features/sm65-lines-ms.dxil",
            "corpus/features/sm65-geometry-index-lib.dxil", "corpus/shapes/switch_heads_loop.dxil"};
    static const uint32_t bare_header[] = {0x07230203, 0x10000, 0, 1, 0};
    const uint32_t count = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 0) : 3000;
    size_t truncated_count = 0;

    progress = mmap(NULL, sizeof(*progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(progress != MAP_FAILED);
    if (!validator_is_available())
        check_skip("the validity of what mutants translate to: SPIRV-Tools' shared library is not installed");
    else
        CHECK_CONTAINS(
                validate_spirv((struct vkd3d_shader_code){bare_header, sizeof(bare_header)}, RULES_VULKAN), "Invalid");

    for (size_t i = 0; argc < 3 && i < ARRAY_SIZE(truncated); ++i)
        truncated_count += for_each_input(truncated[i], check_truncations, NULL);
    if (argc < 4)
    {
        truncated_count += for_each_input("corpus/features/sm60-tri-?s.hlsl", keep_tpf, &(bool){argc < 3});
        truncated_count += for_each_input("corpus/features/sm60-depth-*-ps.hlsl", keep_tpf, &(bool){argc < 3});
        for_each_input("corpus/features/sm60-*-gs.hlsl", keep_tpf, &(bool){false});
        for_each_input("corpus/features/sm60-*-atomics-cs.hlsl", keep_tpf, &(bool){false});
        for_each_input("corpus/features/sm60-texture-load-*.hlsl", keep_tpf, &(bool){false});
        for_each_input("corpus/features/*.dxil", keep_fixture, NULL);
        for_each_input("corpus/shapes/*.dxil", keep_fixture, NULL);
        for_each_input("corpus/graphs/*-8-*.dxil", keep_fixture, NULL);
    }
    CHECK(argc >= 3 || truncated_count == 12);
    progress->translated = 0;
    for (int i = 3; i < argc; ++i)
    {
        const struct vkd3d_shader_code contents = read_file(argv[i]);

        keep_fixture(argv[i], contents, NULL);
        free_copy(contents);
    }
    REQUIRE(fixture_count);
    check_mutants(count, argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 0) : 1);

    printf("%" PRIu32 " mutants of %" PRIu32 " fixtures; %lu were translated. The slowest case took %.3f s with its "
           "validation, and the largest %.1f MiB.\n",
            count, fixture_count, progress->translated, progress->slowest, (double)progress->largest / (1 << 20));
    /* If hardly any mutant is accepted, the passes and the back end are not being tested. */
    CHECK(progress->translated >= count / 20);
    return check_finish();
}
