/* Runs .shader_test files on Vulkan; see docs/shader-runner.md. */
#include "shader_runner/runner.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2
/* As Automake's test driver reads it. */
#define EXIT_SKIPPED 77

static const char usage[] =
        "Usage: shader_runner [options] FILE.shader_test...\n"
        "  --sm-min N, --sm-max N  Run only these shader models, of 2.0 to 6.9.\n"
        "  --reference             Compile with glslang in place of the library.\n"
        "  --interface NAME        Translate through vkd3d (the default), proton, or both in turn.\n"
        "  --plain-target          Describe the device as libvkd3d does, with no ext_target_info.\n"
        "  --translate-all         Also translate the shaders that no command uses.\n"
        "  --strict-todo           Fail a line that is marked todo but passes.\n"
        "  --save-images DIR       Save each texture whose probe fails.\n"
        "  --dxil DIR              Look for stored DXIL here (default: \"dxil\" beside the file).\n"
        "  --save-dxil DIR         Store the DXIL of every shader here.\n"
        "  --no-dxc                Use only stored DXIL.\n"
        "  --compile-only          Compile the shaders, and open no device.\n"
        "DXC and GLSLANG name those compilers if they are not dxc and glslangValidator on PATH.\n"
        "The exit status is 1 if anything failed, else 77 if anything was skipped, else 0.\n";

static uint32_t parse_model(const char *text)
{
    char *end;
    const double model = strtod(text, &end);

    if (*end || !(model >= 1.0 && model < 7.0))
    {
        printf("\"%s\" is not a shader model, such as 5.1.\n", text);
        exit(EXIT_USAGE);
    }
    return (uint32_t)(model * 10.0 + 0.5);
}

static void parse_interface(const char *name, struct settings *settings)
{
    settings->as_vkd3d = !strcmp(name, "vkd3d") || !strcmp(name, "both");
    settings->as_proton = !strcmp(name, "proton") || !strcmp(name, "both");
    if (!settings->as_vkd3d && !settings->as_proton)
    {
        printf("\"%s\" is not vkd3d, proton or both.\n", name);
        exit(EXIT_USAGE);
    }
}

static struct settings parse_options(int argc, char **argv)
{
    static const struct option options[] = {
            {"sm-min", required_argument, NULL, '<'},
            {"sm-max", required_argument, NULL, '>'},
            {"reference", no_argument, NULL, 'r'},
            {"plain-target", no_argument, NULL, 'p'},
            {"interface", required_argument, NULL, 'I'},
            {"translate-all", no_argument, NULL, 't'},
            {"strict-todo", no_argument, NULL, 'T'},
            {"save-images", required_argument, NULL, 'i'},
            {"dxil", required_argument, NULL, 'd'},
            {"save-dxil", required_argument, NULL, 'D'},
            {"no-dxc", no_argument, NULL, 'n'},
            {"compile-only", no_argument, NULL, 'c'},
            {"help", no_argument, NULL, 'h'},
            {0},
    };
    struct settings settings = {.max_model = MODEL_LAST, .as_vkd3d = true};
    int option;

    while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1)
    {
        switch (option)
        {
            case '<':
                settings.min_model = parse_model(optarg);
                break;
            case '>':
                settings.max_model = parse_model(optarg);
                break;
            case 'r':
                settings.reference = true;
                break;
            case 'p':
                settings.plain_target = true;
                break;
            case 'I':
                parse_interface(optarg, &settings);
                break;
            case 't':
                settings.translate_all = true;
                break;
            case 'T':
                settings.strict_todo = true;
                break;
            case 'i':
                settings.image_folder = optarg;
                break;
            case 'd':
                settings.dxil_folder = optarg;
                break;
            case 'D':
                settings.save_dxil_folder = optarg;
                break;
            case 'n':
                settings.no_dxc = true;
                break;
            case 'c':
                settings.compile_only = true;
                break;
            default:
                printf("%s", usage);
                exit(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
        }
    }
    if (optind == argc)
    {
        printf("%s", usage);
        exit(EXIT_USAGE);
    }
    return settings;
}

static struct environment describe_driver(const struct vulkan_device *device)
{
    struct environment environment = {0};

    if (!device)
        return environment;
    environment.llvmpipe = device->driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
    if (!strncmp(device->driver.driverInfo, "Mesa ", 5))
    {
        const char *cursor = device->driver.driverInfo + 5;

        for (uint32_t scale = 10000; scale; scale /= 100)
        {
            char *end;

            environment.mesa += (uint32_t)strtoul(cursor, &end, 10) * scale;
            cursor = end + (*end == '.');
        }
    }
    return environment;
}

static void out_of_memory(struct arena *arena)
{
    (void)arena;
    puts("Out of memory.");
    exit(EXIT_FAILURE);
}

static void run_passes(const struct runner *blank)
{
    static const uint32_t families[][2] = {{20, 30}, {MODEL_TPF, 51}, {MODEL_DXIL, MODEL_LAST}};
    const struct settings *settings = blank->settings;

    /* Direct3D 12 starts with the second. */
    for (size_t i = settings->as_proton; i < ARRAY_SIZE(families); ++i)
    {
        struct runner runner = *blank;

        runner.min_model = max_u32(families[i][0], settings->min_model);
        /* glslang has no shader models, so one pass takes every section at the lowest that it allows. */
        runner.max_model = min_u32(settings->reference ? MODEL_LAST : families[i][1], settings->max_model);
        if (runner.min_model <= runner.max_model && (!settings->reference || families[i][0] == MODEL_TPF))
            run_pass(&runner);
    }
}

static struct tally run_file(const struct settings *settings, struct vulkan_device *device, const char *path)
{
    struct tally tally = {0};
    struct script script;
    struct arena arena;
    struct runner blank = {.arena = &arena, .settings = settings, .script = &script, .device = device, .tally = &tally};

    blank.environment = describe_driver(device);
    blank.environment.glslang = settings->reference;
    blank.environment.proton = settings->as_proton;
    arena_init(&arena, 1 << 16, out_of_memory);
    if (parse_script(&arena, path, &script))
        run_passes(&blank);
    else
        ++tally.failed;
    printf("%s%s: %u passed, %u failed, %u skipped, %u todo, %u todo passed.\n", path,
            settings->as_proton ? ", as Proton" : "", tally.passed, tally.failed, tally.skipped, tally.todo,
            tally.todo_passed);
    arena_free(&arena);
    return tally;
}

struct outcome
{
    bool failed, skipped;
};

/* "settings" names one interface. Each has a device of its own, since only vkd3d-proton counts on certain extensions.
 */
static void run_files(const struct settings *settings, char **paths, struct outcome *outcome)
{
    struct vulkan_device device;
    bool has_device = false;

    if (!settings->compile_only)
    {
        const char *reason = settings->as_proton ? vulkan_device_open_for_proton(&device) : vulkan_device_open(&device);

        has_device = !reason;
        outcome->skipped |= !has_device;
        if (reason)
            printf("skipped: every draw and dispatch: %s.\n", reason);
        else
            printf("Running on %s, %s, in waves of %u, %s the validation layer.\n", device.properties.deviceName,
                    device.driver.driverInfo, device.wave_size, device.validation_version ? "with" : "without");
    }

    for (; *paths; ++paths)
    {
        const struct tally tally = run_file(settings, has_device ? &device : NULL, *paths);

        outcome->failed |= tally.failed > 0;
        outcome->skipped |= tally.skipped > 0;
    }

    if (has_device)
    {
        vulkan_device_close(&device);
        if (device.validation_errors)
            printf("The validation layer found %u errors.\n", device.validation_errors);
        outcome->failed |= device.validation_errors > 0;
    }
}

int main(int argc, char **argv)
{
    struct settings settings = parse_options(argc, argv);
    const bool as_proton = settings.as_proton && !settings.reference;
    struct outcome outcome = {0};

    /* What was printed must survive a driver's crash. */
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    settings.as_proton = false;
    if (settings.as_vkd3d || settings.reference)
        run_files(&settings, argv + optind, &outcome);
    settings.as_proton = as_proton;
    if (settings.as_proton)
        run_files(&settings, argv + optind, &outcome);
    return outcome.failed ? EXIT_FAILURE : outcome.skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}
