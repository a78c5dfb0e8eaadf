/* Usage: bench [--peer=LIBRARY] [--each] [--milliseconds=N] FILE-OR-FOLDER...
 * Times our library, and another libvkd3d-shader beside it, in one process. docs/testing.md explains the report. */
#define _XOPEN_SOURCE 700
#include "bench.h"
#include "../api/support.h"

#include <ftw.h>
#include <getopt.h>
#include <math.h>

/* The libraries take turns, so that a busy moment on the machine hits both. */
#define ROUNDS 3

enum
{
    OURS,
    PEER
};

static struct entry
{
    struct shader shader;
    bool translated[2];
    struct footprint footprints[2];
    double times[2], phases[PHASE_COUNT];
} * entries;
static size_t entry_count;

static struct library libraries[2];
static unsigned int library_count = 1;

/* Reads "name-ps.hlsl" or "name.ps.hlsl" as ps_5_0. */
static bool find_profile(const char *path, char profile[static 7])
{
    const size_t length = strlen(path);
    const char *tail = length > 8 ? path + length - 8 : NULL;

    if (!tail || !strchr("-_.", tail[0]) || !strchr("vhdgpc", tail[1]) || strcmp(tail + 2, "s.hlsl"))
        return false;
    snprintf(profile, 7, "%cs_5_0", tail[1]);
    return true;
}

static enum vkd3d_shader_source_type bytecode_type(struct vkd3d_shader_code code)
{
    enum vkd3d_shader_source_type type = VKD3D_SHADER_SOURCE_DXBC_TPF;
    struct vkd3d_shader_dxbc_desc desc;

    /* The high half of a version token. */
    if (code.size >= 4 && *(const uint32_t *)code.code >> 16 >= 0xfffe)
        return VKD3D_SHADER_SOURCE_D3D_BYTECODE;
    if (vkd3d_shader_parse_dxbc(&code, 0, &desc, NULL) < 0)
        return VKD3D_SHADER_SOURCE_NONE;
    for (size_t i = 0; i < desc.section_count; ++i)
    {
        if (desc.sections[i].tag == TAG("DXIL"))
            type = VKD3D_SHADER_SOURCE_DXBC_DXIL;
    }
    vkd3d_shader_free_dxbc(&desc);
    return type;
}

static int add_file(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    struct shader shader = {0};

    (void)status;
    (void)position;
    if (kind != FTW_F)
        return 0;
    shader.code = read_file(path);
    if (!(shader.type = find_profile(path, shader.profile) ? VKD3D_SHADER_SOURCE_HLSL : bytecode_type(shader.code)))
    {
        free_copy(shader.code);
        return 0;
    }
    REQUIRE((shader.path = strdup(path)) && (entries = realloc(entries, (entry_count + 1) * sizeof(*entries))));
    entries[entry_count++] = (struct entry){.shader = shader, .times = {INFINITY, INFINITY}};
    return 0;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->shader.path, ((const struct entry *)b)->shader.path);
}

static bool is_compared(const struct entry *entry)
{
    return entry->translated[OURS] && entry->translated[library_count - 1];
}

static bool has_phases(enum vkd3d_shader_source_type type)
{
    return type == VKD3D_SHADER_SOURCE_DXBC_TPF || type == VKD3D_SHADER_SOURCE_DXBC_DXIL;
}

static void time_entry(struct entry *entry, double duration)
{
    for (unsigned int turn = 0; turn < ROUNDS * library_count; ++turn)
    {
        const unsigned int i = turn % library_count;

        /* One run of a second or more is steady enough. */
        if (turn < library_count || entry->times[i] < 1)
            time_translation(&libraries[i], &entry->shader, duration / ROUNDS, &entry->times[i]);
    }
    if (has_phases(entry->shader.type))
        time_phases(&entry->shader, duration, entry->phases);
}

struct totals
{
    size_t found, translated[2], count;
    double input_size, phases[PHASE_COUNT];
    double time[2], log_time[2], output_size[2], log_memory[2];
    size_t largest_memory[2];
    const struct entry *slowest[2], *least_ahead;
};

static double lead_of(const struct entry *entry)
{
    return entry->times[PEER] / entry->times[OURS];
}

static void add_to_totals(struct totals *totals, const struct entry *entry)
{
    ++totals->found;
    totals->translated[OURS] += entry->translated[OURS];
    totals->translated[PEER] += entry->translated[PEER];
    if (!is_compared(entry))
        return;
    ++totals->count;
    totals->input_size += (double)entry->shader.code.size;
    for (unsigned int i = 0; i < PHASE_COUNT; ++i)
        totals->phases[i] += entry->phases[i];
    for (unsigned int i = 0; i < library_count; ++i)
    {
        totals->time[i] += entry->times[i];
        totals->log_time[i] += log(entry->times[i]);
        totals->output_size[i] += (double)entry->footprints[i].output_size;
        totals->log_memory[i] += log(fmax(4096, (double)entry->footprints[i].memory));
        if (entry->footprints[i].memory > totals->largest_memory[i])
            totals->largest_memory[i] = entry->footprints[i].memory;
        if (!totals->slowest[i] || entry->times[i] > totals->slowest[i]->times[i])
            totals->slowest[i] = entry;
    }
    if (!totals->least_ahead || lead_of(entry) < lead_of(totals->least_ahead))
        totals->least_ahead = entry;
}

static void print_row(const char *label, double ours, double peer)
{
    printf("  %-32s %12.1f", label, ours);
    if (library_count > 1)
        printf(" %12.1f %10.2f", peer, peer / ours);
    putchar('\n');
}

static void print_phases(const struct totals *totals)
{
    static const char *const names[] = {"container and checksum", "front end", "passes", "SPIR-V back end"};
    double sum = 0;

    for (unsigned int i = 0; i < PHASE_FLOOR; ++i)
        sum += totals->phases[i];
    puts("  Our time by phase, in total us:");
    for (unsigned int i = 0; i < PHASE_FLOOR; ++i)
        printf("    %-30s %12.1f %5.1f%%\n", names[i], totals->phases[i] * 1e6, totals->phases[i] / sum * 100);
    printf("  %-32s %12.1f (%.1f MB/s; we take %.2f times that)\n",
            "The floor, in total us:", totals->phases[PHASE_FLOOR] * 1e6,
            totals->input_size / totals->phases[PHASE_FLOOR] / 1e6, totals->time[OURS] / totals->phases[PHASE_FLOOR]);
}

/* Returns whether there was anything to time. */
static bool report(const char *title, enum vkd3d_shader_source_type type)
{
    struct totals t = {0};

    for (size_t i = 0; i < entry_count; ++i)
    {
        if (entries[i].shader.type == type)
            add_to_totals(&t, &entries[i]);
    }
    if (!t.found)
        return false;
    printf("%s: we translate %zu of %zu", title, t.translated[OURS], t.found);
    if (library_count > 1)
        printf(", the peer %zu, and both %zu", t.translated[PEER], t.count);
    printf(" (%.0f bytes).\n", t.input_size);
    if (!t.count)
        return false;

    const double count = (double)t.count;

    printf("  %45s%s\n", "ours", library_count > 1 ? "         peer  peer/ours" : "");
    print_row("time, geometric mean (us)", exp(t.log_time[OURS] / count) * 1e6, exp(t.log_time[PEER] / count) * 1e6);
    print_row("time, worst case (us)", t.slowest[OURS]->times[OURS] * 1e6,
            t.slowest[PEER] ? t.slowest[PEER]->times[PEER] * 1e6 : 0);
    print_row("input (MB/s)", t.input_size / t.time[OURS] / 1e6, t.input_size / t.time[library_count - 1] / 1e6);
    print_row("peak memory, geom. mean (KiB)", exp(t.log_memory[OURS] / count) / 1024,
            exp(t.log_memory[PEER] / count) / 1024);
    print_row("peak memory, worst case (KiB)", (double)t.largest_memory[OURS] / 1024,
            (double)t.largest_memory[PEER] / 1024);
    print_row("output, total (KiB)", t.output_size[OURS] / 1024, t.output_size[PEER] / 1024);
    printf("  Our slowest: %s\n", t.slowest[OURS]->shader.path);
    if (library_count > 1)
        printf("  Our smallest lead: %.2f on %s\n", lead_of(t.least_ahead), t.least_ahead->shader.path);
    if (has_phases(type))
        print_phases(&t);
    return true;
}

static void print_entry(const struct entry *entry)
{
    printf("%s\t%zu", entry->shader.path, entry->shader.code.size);
    for (unsigned int i = 0; i < library_count; ++i)
        printf("\t%.1f\t%zu\t%zu", entry->times[i] * 1e6, entry->footprints[i].memory,
                entry->footprints[i].output_size);
    putchar('\n');
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"peer", required_argument, NULL, 'p'}, {"each", no_argument, NULL, 'e'},
            {"milliseconds", required_argument, NULL, 'm'}, {0}};
    bool each = false, timed;
    double duration = 0.03;

    /* Logging would be timed too. */
    setenv("VKD3D_SHADER_DEBUG", "none", 1);
    libraries[OURS] = our_library;
    for (int key; (key = getopt_long(argc, argv, "", options, NULL)) != -1;)
    {
        if (key == '?')
            return EXIT_FAILURE;
        each |= key == 'e';
        if (key == 'm')
            duration = strtod(optarg, NULL) / 1000;
        if (key == 'p' && *optarg)
        {
            libraries[PEER] = load_library(optarg);
            library_count = 2;
        }
    }
    for (int i = optind; i < argc; ++i)
    {
        if (nftw(argv[i], add_file, 16, 0))
        {
            perror(argv[i]);
            return EXIT_FAILURE;
        }
    }
    if (entry_count)
        qsort(entries, entry_count, sizeof(*entries), compare_paths);

    /* Memory comes first, while this process has not yet touched the pages that a translation would. */
    for (size_t i = 0; i < entry_count; ++i)
    {
        for (unsigned int j = 0; j < library_count; ++j)
            entries[i].translated[j] = measure_footprint(&libraries[j], &entries[i].shader, &entries[i].footprints[j]);
    }
    if (each)
        printf("shader\tbytes\tus\tmemory\toutput%s\n", library_count > 1 ? "\tpeer us\tpeer memory\tpeer output" : "");
    for (size_t i = 0; i < entry_count; ++i)
    {
        if (!is_compared(&entries[i]))
            continue;
        time_entry(&entries[i], duration);
        if (each)
            print_entry(&entries[i]);
    }

    timed = report("DXIL to SPIR-V", VKD3D_SHADER_SOURCE_DXBC_DXIL);
    timed |= report("TPF to SPIR-V", VKD3D_SHADER_SOURCE_DXBC_TPF);
    timed |= report("d3dbc to SPIR-V", VKD3D_SHADER_SOURCE_D3D_BYTECODE);
    timed |= report("HLSL to TPF", VKD3D_SHADER_SOURCE_HLSL);
    if (!timed)
        fputs("No shader could be timed.\n", stderr);
    return !timed;
}
