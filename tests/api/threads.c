/* Eight threads translate every DXIL fixture under tests/, and this folder's HLSL, at once, on small stacks.
 * Each must get what one thread got alone, through both interfaces. With an argument, those results are also written
 * to that file, to compare between builds. */
#define _POSIX_C_SOURCE 200809L
#include "support.h"

#include "../small_stack.h"
#include "dxil_spirv_c.h"

#include <dirent.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

#define THREAD_COUNT 8
#define MAX_JOBS 4096

struct outcome
{
    int result;
    struct vkd3d_shader_code code;
    unsigned int descriptor_count, input_count;
    uint32_t converted_hash;
};

static struct job
{
    char *path;
    struct vkd3d_shader_code source;
    /* Empty for bytecode. */
    char profile[8];
    enum vkd3d_shader_target_type target;
    /* The threads share it. NULL for a job that takes only vkd3d's interface. */
    dxil_spv_parsed_blob blob;
    struct outcome alone;
} jobs[MAX_JOBS];
static unsigned int job_count;

static uint32_t convert(dxil_spv_parsed_blob blob)
{
    dxil_spv_compiled_spirv spirv = {0};
    dxil_spv_converter converter;
    uint32_t hash = 0;

    REQUIRE(dxil_spv_create_converter(blob, &converter) == DXIL_SPV_SUCCESS);
    if (dxil_spv_converter_run(converter) == DXIL_SPV_SUCCESS)
        dxil_spv_converter_get_compiled_spirv(converter, &spirv);
    for (size_t i = 0; i < spirv.size / 4; ++i)
        hash = hash * 31 + ((const uint32_t *)spirv.data)[i];
    dxil_spv_converter_free(converter);
    return hash;
}

static struct outcome run(const struct job *job)
{
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = job->profile};
    struct vkd3d_shader_scan_signature_info signatures = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO, .next = &hlsl};
    struct vkd3d_shader_scan_descriptor_info descriptors = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO, .next = &signatures};
    struct vkd3d_shader_compile_info info = compile_info(
            job->source, *job->profile ? VKD3D_SHADER_SOURCE_HLSL : VKD3D_SHADER_SOURCE_DXBC_DXIL, &descriptors);
    struct outcome outcome;
    char *messages;

    info.target_type = job->target;
    outcome.result = vkd3d_shader_compile(&info, &outcome.code, &messages);
    outcome.descriptor_count = descriptors.descriptor_count;
    outcome.input_count = signatures.input.element_count;
    outcome.converted_hash = job->blob ? convert(job->blob) : 0;
    vkd3d_shader_free_scan_descriptor_info(&descriptors);
    vkd3d_shader_free_scan_signature_info(&signatures);
    vkd3d_shader_free_messages(messages);
    return outcome;
}

static void add_job(const char *path, const char *profile, enum vkd3d_shader_target_type target)
{
    struct job *job = &jobs[job_count++];

    REQUIRE(job_count <= MAX_JOBS);
    *job = (struct job){.path = strdup(path), .source = read_file(path), .target = target};
    snprintf(job->profile, sizeof(job->profile), "%s", profile);
    if (!*profile && target == VKD3D_SHADER_TARGET_SPIRV_BINARY && !strstr(path, "tests/hlsl/"))
        dxil_spv_parse_dxil_blob(job->source.code, job->source.size, &job->blob);
}

static void add_file(const char *path)
{
    const char *extension = strrchr(path, '.');
    const bool is_ours = strstr(path, "tests/api/shaders/");
    char profile[8] = "";

    if (extension && is_ours && !strcmp(extension, ".hlsl"))
        snprintf(profile, sizeof(profile), "%.2s_5_1", extension - 2);
    else if (!extension || strcmp(extension, ".dxil") != 0)
        return;

    add_job(path, profile, VKD3D_SHADER_TARGET_SPIRV_BINARY);
    if (is_ours)
    {
        add_job(path, profile, VKD3D_SHADER_TARGET_SPIRV_TEXT);
        add_job(path, profile, VKD3D_SHADER_TARGET_D3D_ASM);
    }
    if (*profile)
        add_job(path, profile, VKD3D_SHADER_TARGET_DXBC_TPF);
}

static void add_tree(const char *path)
{
    DIR *directory = opendir(path);

    if (!directory)
    {
        add_file(path);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(directory));)
    {
        char child[1024];

        if (entry->d_name[0] != '.' && snprintf(child, sizeof(child), "%s/%s", path, entry->d_name) < 1024)
            add_tree(child);
    }
    closedir(directory);
}

static int compare_jobs(const void *left, const void *right)
{
    const struct job *a = left, *b = right;
    const int order = strcmp(a->path, b->path);

    return order ? order : (int)a->target - (int)b->target;
}

struct worker
{
    unsigned int first_job, differences;
#ifdef _WIN32
    HANDLE thread;
#else
    pthread_t thread;
#endif
};

static void *work(void *data)
{
    struct worker *worker = data;

    for (unsigned int i = 0; i < job_count; ++i)
    {
        const struct job *job = &jobs[(worker->first_job + i) % job_count];
        struct outcome outcome = run(job);

        worker->differences += outcome.result != job->alone.result || !same_code(outcome.code, job->alone.code)
                || outcome.descriptor_count != job->alone.descriptor_count
                || outcome.input_count != job->alone.input_count || outcome.converted_hash != job->alone.converted_hash;
        vkd3d_shader_free_shader_code(&outcome.code);
        vkd3d_shader_set_log_callback(NULL);
    }
    return NULL;
}

#ifdef _WIN32
static DWORD WINAPI windows_work(void *data)
{
    work(data);
    return 0;
}

static bool start(struct worker *worker)
{
    return (worker->thread = CreateThread(
                    NULL, SMALL_STACK_SIZE, windows_work, worker, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL));
}

static bool join(struct worker *worker)
{
    return WaitForSingleObject(worker->thread, INFINITE) == WAIT_OBJECT_0 && CloseHandle(worker->thread);
}
#else
static bool start(struct worker *worker)
{
    pthread_attr_t attributes;

    return !pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, SMALL_STACK_SIZE)
            && !pthread_create(&worker->thread, &attributes, work, worker) && !pthread_attr_destroy(&attributes);
}

static bool join(struct worker *worker)
{
    return !pthread_join(worker->thread, NULL);
}
#endif

static void write_results(const char *path)
{
    FILE *file = fopen(path, "wb");

    REQUIRE(file);
    for (const struct job *job = jobs; job < jobs + job_count; ++job)
    {
        fprintf(file, "\n%s to %d: %d, %x\n", strrchr(job->path, '/') + 1, job->target, job->alone.result,
                job->alone.converted_hash);
        if (job->alone.code.size)
            fwrite(job->alone.code.code, 1, job->alone.code.size, file);
    }
    REQUIRE(!ferror(file) && !fclose(file));
}

int main(int argc, char **argv)
{
    struct worker workers[THREAD_COUNT];
    unsigned int translated = 0;
    char root[1024];

    snprintf(root, sizeof(root), "%s/tests", source_directory());
    add_tree(root);
    qsort(jobs, job_count, sizeof(*jobs), compare_jobs);
    for (unsigned int i = 0; i < job_count; ++i)
    {
        jobs[i].alone = run(&jobs[i]);
        translated += jobs[i].alone.result == VKD3D_OK;
    }
    printf("%u of %u jobs translate; the rest must be refused alike.\n", translated, job_count);
    CHECK(translated > job_count * 3 / 4);
    if (argc > 1)
        write_results(argv[1]);

    /* Threads go in pairs, so that the same shader is in work twice as well as different ones. */
    for (unsigned int i = 0; i < THREAD_COUNT; ++i)
    {
        workers[i] = (struct worker){.first_job = i / 2 * 2 * job_count / THREAD_COUNT};
        REQUIRE(start(&workers[i]));
    }
    for (unsigned int i = 0; i < THREAD_COUNT; ++i)
    {
        REQUIRE(join(&workers[i]));
        CHECK_EQ(workers[i].differences, 0);
    }
    return check_finish();
}
