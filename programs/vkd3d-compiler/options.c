#include "options.h"
#include "files.h"
#include "text.h"
#include "threads.h"

#include <getopt.h>
#include <stdlib.h>

/* Lists of these end in a NULL name. */
struct named_value
{
    const char *name;
    uint32_t value;
};

static const struct named_value formatting_names[] = {
        {"colour", VKD3D_SHADER_COMPILE_OPTION_FORMATTING_COLOUR},
        {"indent", VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT},
        {"offsets", VKD3D_SHADER_COMPILE_OPTION_FORMATTING_OFFSETS},
        {"header", VKD3D_SHADER_COMPILE_OPTION_FORMATTING_HEADER},
        {"raw-ids", VKD3D_SHADER_COMPILE_OPTION_FORMATTING_RAW_IDS},
        {"signatures", VKD3D_SHADER_COMPILE_OPTION_FORMATTING_IO_SIGNATURES},
        {0},
};

static const struct named_value feature_names[] = {
        {"int64", VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64},
        {"float64", VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64},
        {"wave-ops", VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS},
        {"zero-workgroup-memory", VKD3D_SHADER_COMPILE_OPTION_FEATURE_ZERO_INITIALIZE_WORKGROUP_MEMORY},
        {0},
};

#define EXTENSION(name) (1u << VKD3D_SHADER_SPIRV_EXTENSION_##name)
#define EXT_EXTENSION(name) ((uint32_t)VKD3D_SHADER_EXT_##name << EXT_EXTENSION_SHIFT)

static const struct named_value extension_names[] = {
        {"barycentrics", EXT_EXTENSION(KHR_FRAGMENT_SHADER_BARYCENTRIC)},
        {"clock", EXT_EXTENSION(KHR_SHADER_CLOCK)},
        {"clusters", EXT_EXTENSION(NV_CLUSTER_ACCELERATION_STRUCTURE)},
        {"compute-derivatives", EXT_EXTENSION(KHR_COMPUTE_SHADER_DERIVATIVES)},
        {"demote", EXTENSION(EXT_DEMOTE_TO_HELPER_INVOCATION)},
        {"descriptor-indexing", EXTENSION(EXT_DESCRIPTOR_INDEXING)},
        {"float-controls", EXT_EXTENSION(KHR_FLOAT_CONTROLS)},
        {"fully-covered", EXT_EXTENSION(EXT_FRAGMENT_FULLY_COVERED)},
        {"hit-objects", EXT_EXTENSION(NV_SHADER_INVOCATION_REORDER)},
        {"image-int64", EXT_EXTENSION(EXT_SHADER_IMAGE_INT64)},
        {"interlock", EXTENSION(EXT_FRAGMENT_SHADER_INTERLOCK)},
        {"maximal-reconvergence", EXT_EXTENSION(KHR_MAXIMAL_RECONVERGENCE)},
        {"mesh-shader", EXT_EXTENSION(EXT_MESH_SHADER)},
        {"multiview", EXT_EXTENSION(KHR_MULTIVIEW)},
        {"ray-query", EXT_EXTENSION(KHR_RAY_QUERY)},
        {"ray-tracing", EXT_EXTENSION(KHR_RAY_TRACING)},
        {"shading-rate", EXT_EXTENSION(KHR_FRAGMENT_SHADING_RATE)},
        {"stencil-export", EXTENSION(EXT_STENCIL_EXPORT)},
        {"viewport-index-layer", EXTENSION(EXT_VIEWPORT_INDEX_LAYER)},
        {0},
};

static const struct named_value quirk_names[] = {
        {"all-non-uniform", VKD3D_SHADER_EXT_QUIRK_ALL_NON_UNIFORM},
        {"all-precise", VKD3D_SHADER_EXT_QUIRK_ALL_PRECISE},
        {"clamp-wave-size", VKD3D_SHADER_EXT_QUIRK_CLAMP_WAVE_SIZE},
        {"drop-shading-rate", VKD3D_SHADER_EXT_QUIRK_DROP_SHADING_RATE},
        {"finite-rsq", VKD3D_SHADER_EXT_QUIRK_FINITE_RSQ},
        {"fuse-precise-mad", VKD3D_SHADER_EXT_QUIRK_FUSE_PRECISE_MAD},
        {"gradients-to-bias", VKD3D_SHADER_EXT_QUIRK_GRADIENTS_TO_BIAS},
        {"guard-mesh-counts", VKD3D_SHADER_EXT_QUIRK_GUARD_MESH_COUNTS},
        {"guard-quads", VKD3D_SHADER_EXT_QUIRK_GUARD_QUADS},
        {"guard-root-cbvs", VKD3D_SHADER_EXT_QUIRK_GUARD_ROOT_CBVS},
        {"keep-loops", VKD3D_SHADER_EXT_QUIRK_KEEP_LOOPS},
        {"one-lane", VKD3D_SHADER_EXT_QUIRK_ONE_LANE},
        {"skip-small-cube-levels", VKD3D_SHADER_EXT_QUIRK_SKIP_SMALL_CUBE_LEVELS},
        {"uav-barriers", VKD3D_SHADER_EXT_QUIRK_UAV_BARRIERS},
        {"uav-barriers-if-fenced", VKD3D_SHADER_EXT_QUIRK_UAV_BARRIERS_IF_FENCED},
        {"wave-barriers", VKD3D_SHADER_EXT_QUIRK_WAVE_BARRIERS},
        {0},
};

static const struct named_value heap_names[] = {
        {"sampler", VKD3D_SHADER_EXT_HEAP_SAMPLER},
        {"sampled-image", VKD3D_SHADER_EXT_HEAP_SAMPLED_IMAGE},
        {"storage-image", VKD3D_SHADER_EXT_HEAP_STORAGE_IMAGE},
        {"uniform-texel-buffer", VKD3D_SHADER_EXT_HEAP_UNIFORM_TEXEL_BUFFER},
        {"storage-texel-buffer", VKD3D_SHADER_EXT_HEAP_STORAGE_TEXEL_BUFFER},
        {"uniform-buffer", VKD3D_SHADER_EXT_HEAP_UNIFORM_BUFFER},
        {"storage-buffer", VKD3D_SHADER_EXT_HEAP_STORAGE_BUFFER},
        {"acceleration-structure", VKD3D_SHADER_EXT_HEAP_ACCELERATION_STRUCTURE},
        {"uav-counter", VKD3D_SHADER_EXT_HEAP_UAV_COUNTER},
        {0},
};

static const struct named_value vulkan_names[] = {{"1.0", 0}, {"1.1", 1}, {"1.2", 2}, {"1.3", 3}, {"1.4", 4}, {0}};

static const struct named_value buffer_uav_names[] = {
        {"buffer-texture", VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_TEXEL_BUFFER},
        {"storage-buffer", VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER},
        {0},
};

static const struct named_value typed_uav_names[] = {
        {"r32", VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_R32},
        {"unknown", VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN},
        {0},
};

static const struct named_value origin_names[] = {
        {"upper-left", VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN_UPPER_LEFT},
        {"lower-left", VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN_LOWER_LEFT},
        {0},
};

static const struct named_value matrix_order_names[] = {
        {"column", VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_COLUMN_MAJOR},
        {"row", VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ROW_MAJOR},
        {0},
};

enum long_option
{
    OPTION_ALIAS_DOUBLE = 256,
    OPTION_ALLOW_HALF_GLOBALS,
    OPTION_BUFFER_UAV,
    OPTION_CHILD_EFFECT,
    OPTION_DUMP,
    OPTION_EMPTY_BUFFERS,
    OPTION_EXTENSIONS,
    OPTION_FEATURES,
    OPTION_FORMATTING,
    OPTION_HEAP,
    OPTION_MESH_SHADER,
    OPTION_LIST_ENTRY_POINTS,
    OPTION_MATRIX_ORDER,
    OPTION_MAX_TESS_FACTOR,
    OPTION_NVAPI,
    OPTION_ORIGIN,
    OPTION_PDB,
    OPTION_QUIRK,
    OPTION_RAW_STORAGE_BUFFERS,
    OPTION_SEMANTIC_MAP,
    OPTION_SOURCE_TYPES,
    OPTION_STATS,
    OPTION_STRIP_DEBUG,
    OPTION_TARGET_TYPES,
    OPTION_TYPED_UAV,
    OPTION_VULKAN,
};

/* A heading has no key. A key below 256 is also the short option. */
static const struct option_spec
{
    int key;
    const char *name, *argument, *help;
    const struct named_value *values;
} specs[] = {
        {0, NULL, NULL, "Input and output", NULL},
        {'o', "output", "PATH", "The output file, or a batch's output folder.", NULL},
        {'x', NULL, "TYPE", "The source type (default: detected).", NULL},
        {'b', NULL, "TYPE", "The target type (default: the profile's for HLSL, else spirv-binary).", NULL},
        {'e', "entry", "NAME",
                "The HLSL function (default: main), or a DXIL library's entry point (default: the first; in a batch, "
                "each).",
                NULL},
        {'j', "jobs", "N", "Threads for a batch (default: one for each processor).", NULL},
        {'n', "dry-run", NULL, "Translate, but write no output.", NULL},
        {OPTION_FORMATTING, "formatting", "LIST", "The look of text output (default: indent,header).",
                formatting_names},
        {OPTION_STRIP_DEBUG, "strip-debug", NULL, "Leave names and source lines out.", NULL},
        {OPTION_PDB, "pdb", "PATH", "Take names and source lines from DXC's PDB, or a folder of them.", NULL},

        {0, NULL, NULL, "The SPIR-V target", NULL},
        {OPTION_VULKAN, "vulkan", "VERSION", "Write that Vulkan's SPIR-V, and refuse shaders that need more.",
                vulkan_names},
        {OPTION_EXTENSIONS, "extensions", "LIST", "What the device has (default: all but maximal-reconvergence).",
                extension_names},
        {OPTION_FEATURES, "features", "LIST", "What the device has (default: all but zero-workgroup-memory).",
                feature_names},
        {OPTION_HEAP, "heap", "KIND=SET:BINDING", "Bind a descriptor heap; may be repeated.", heap_names},
        {OPTION_MESH_SHADER, "mesh-shader", "FILE", "The DXIL mesh shader that feeds this pixel shader.", NULL},
        {OPTION_RAW_STORAGE_BUFFERS, "raw-storage-buffers", NULL,
                "Make all raw and structured buffers storage buffers.", NULL},
        {OPTION_BUFFER_UAV, "buffer-uav", "TYPE", "What buffer UAVs become (default: the first).", buffer_uav_names},
        {OPTION_TYPED_UAV, "typed-uav", "FORMAT", "The format of typed UAVs that are read (default: as needed).",
                typed_uav_names},
        {OPTION_ORIGIN, "fragment-coordinate-origin", "CORNER", "Vulkan allows only the first.", origin_names},

        {0, NULL, NULL, "Workarounds for games", NULL},
        {OPTION_QUIRK, "quirk", "LIST", "Switch these on (default: none).", quirk_names},
        {OPTION_MAX_TESS_FACTOR, "max-tess-factor", "N", "Limit tessellation factors.", NULL},
        {OPTION_NVAPI, "nvapi", "SPACE:REGISTER", "The UAV that spells NVAPI's intrinsics.", NULL},

        {0, NULL, NULL, "HLSL", NULL},
        {'p', "profile", "NAME", "Stage and shader model, such as ps_5_0.", NULL},
        {'D', NULL, "NAME[=VALUE]", "Define a macro (default value: 1).", NULL},
        {'I', NULL, "FOLDER", "Look for included files there too.", NULL},
        {'E', NULL, NULL, "Only preprocess.", NULL},
        {'g', "source-lines", NULL, "Put the source lines in the SPIR-V.", NULL},
        {OPTION_MATRIX_ORDER, "matrix-storage-order", "ORDER", "For matrices that state none (default: the first).",
                matrix_order_names},
        {OPTION_SEMANTIC_MAP, "semantic-compat-map", NULL, "Read Direct3D 9 semantics as system values.", NULL},
        {OPTION_ALIAS_DOUBLE, "alias-double-as-float", NULL, "Read double as float in shader models 1 to 3.", NULL},
        {OPTION_ALLOW_HALF_GLOBALS, "allow-half-globals", NULL, "Read a half global as float.", NULL},
        {OPTION_CHILD_EFFECT, "child-effect", NULL, "Take what is \"shared\" from an effect pool (fx_4_x).", NULL},
        {OPTION_EMPTY_BUFFERS, "fx-include-empty-buffers", NULL, "Keep an effect's empty buffers (fx_4_x).", NULL},

        {0, NULL, NULL, "Inspection", NULL},
        {OPTION_LIST_ENTRY_POINTS, "list-entry-points", NULL, "Print the name and stage of each DXIL entry point.",
                NULL},
        {OPTION_DUMP, "dump", "VIEWS",
                "Print views of the translation, such as bindings, bindings-json, selectors, cfg, structure or hlsl. "
                "An "
                "unknown view lists them all.",
                NULL},
        {OPTION_STATS, "stats", NULL, "Print counts of blocks, loops, scopes and selectors.", NULL},
        {OPTION_SOURCE_TYPES, "print-source-types", NULL, "List the source types.", NULL},
        {OPTION_TARGET_TYPES, "print-target-types", NULL, "List the target types for the source type.", NULL},
        {'V', "version", NULL, "Print the version.", NULL},
        {'h', "help", NULL, "Print this text.", NULL},
};

static bool has_short_form(const struct option_spec *spec)
{
    return spec->key && spec->key < OPTION_ALIAS_DOUBLE;
}

static char *list_names(const struct named_value *values)
{
    char *list = NULL;

    for (; values->name; ++values)
        append_text(&list, "%s%s", list ? ", " : "", values->name);
    return list;
}

/* Starts at "column", and keeps to the right of the option names. */
static void print_wrapped(const char *text, int column)
{
    enum
    {
        LEFT = 26,
        RIGHT = 80
    };

    for (bool first = true; *text; first = false)
    {
        const int length = (int)strcspn(text, " ");

        if (first ? column >= LEFT - 1 : column + 1 + length > RIGHT)
        {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < LEFT ? LEFT - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_option_help(const struct option_spec *spec)
{
    char *values = spec->values ? list_names(spec->values) : NULL;
    char *help =
            format_text("%s%s%s%s", spec->help, values ? " Values: " : "", values ? values : "", values ? "." : "");
    int column = printf("  ");

    if (has_short_form(spec))
        column += printf("-%c%s", spec->key, spec->name ? ", " : "");
    if (spec->name)
        column += printf("--%s", spec->name);
    if (spec->argument)
        column += printf("%c%s", spec->name ? '=' : ' ', spec->argument);
    print_wrapped(help, column);
    free(help);
    free(values);
}

void print_help(void)
{
    puts("Usage: " PROGRAM_NAME " [OPTION]... [FILE]\n"
         "       " PROGRAM_NAME " [OPTION]... -o FOLDER FILE-OR-FOLDER...\n"
         "Translates Direct3D shaders. Standard input and output are the default, or \"-\".");
    for (const struct option_spec *spec = specs; spec < specs + ARRAY_SIZE(specs); ++spec)
    {
        if (!spec->key)
            printf("\n%s:\n", spec->help);
        else if (spec->help)
            print_option_help(spec);
    }
    puts("\nA LIST changes the default from left to right: NAME or +NAME adds, -NAME removes,\n"
         "and \"all\" and \"none\" start afresh. For example, --extensions=none,demote.");
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && !memcmp(text, word, length);
}

static uint32_t parse_name(const struct option_spec *spec, const char *text, size_t length)
{
    for (const struct named_value *value = spec->values; value->name; ++value)
    {
        if (is_word(text, length, value->name))
            return value->value;
    }
    die("--%s does not take '%.*s'. It takes %s.", spec->name, (int)length, text, list_names(spec->values));
}

static uint32_t all_values(const struct named_value *values)
{
    uint32_t mask = 0;

    for (; values->name; ++values)
        mask |= values->value;
    return mask;
}

static uint32_t parse_list(const struct option_spec *spec, const char *text, uint32_t mask)
{
    for (size_t length; *text; text += length + (text[length] == ','))
    {
        const bool removes = *text == '-';
        uint32_t bits;

        text += removes || *text == '+';
        length = strcspn(text, ",");
        if (is_word(text, length, "none"))
        {
            mask = 0;
            continue;
        }
        bits = is_word(text, length, "all") ? all_values(spec->values) : parse_name(spec, text, length);
        mask = removes ? mask & ~bits : mask | bits;
    }
    return mask;
}

/* Reads digits and then "terminator", and moves past both. */
static bool parse_number(const char **text, char terminator, unsigned int *number)
{
    const size_t length = strspn(*text, "0123456789");

    if (!length || length > 9 || (*text)[length] != terminator)
        return false;
    *number = (unsigned int)strtoul(*text, NULL, 10);
    *text += length + 1;
    return true;
}

static void free_mesh_shader(struct options *options)
{
    vkd3d_shader_free_scan_signature_info(&options->mesh_signatures);
    free((void *)options->mesh_shader.code);
}

static void read_mesh_shader(struct options *options, const char *path)
{
    struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &options->mesh_signatures,
            .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
    };
    int error;

    free_mesh_shader(options);
    if ((error = read_file(path, &options->mesh_shader)))
        die("Cannot read the mesh shader %s: %s.", path, strerror(error));
    info.source = options->mesh_shader;
    options->mesh_signatures.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO;
    if (vkd3d_shader_scan(&info, NULL) < 0)
        die("--mesh-shader takes a DXIL shader, and %s is not one.", path);
}

static void set_pdb(struct options *options, const char *path)
{
    if (!is_regular_file(path) && !is_folder(path))
        die("--pdb takes a file or a folder, and %s is neither.", path);
    options->pdb = path;
}

static void add_heap(struct options *options, const struct option_spec *spec, const char *text)
{
    const char *equals = strchr(text, '='), *numbers = equals ? equals + 1 : "";
    struct vkd3d_shader_ext_heap_binding heap;
    unsigned int slot = 0;

    if (!parse_number(&numbers, ':', &heap.set) || !parse_number(&numbers, 0, &heap.binding))
        die("--heap takes KIND=SET:BINDING, such as sampler=1:0, and not '%s'.", text);
    heap.heap = parse_name(spec, text, (size_t)(equals - text));
    while (slot < options->heap_count && options->heaps[slot].heap != heap.heap)
        ++slot;
    options->heaps[slot] = heap;
    options->heap_count += slot == options->heap_count;
}

static void add_macro(struct options *options, const char *text)
{
    const size_t length = strcspn(text, "=");

    if (!length)
        die("-D needs the name of a macro.");
    options->macros = grow_array(options->macros, options->macro_count, sizeof(*options->macros));
    options->macros[options->macro_count++] = (struct vkd3d_shader_macro){
            .name = format_text("%.*s", (int)length, text), .value = text[length] ? text + length + 1 : "1"};
}

static void add_views(struct options *options, const char *views)
{
    if (!*views)
        die("--dump needs the name of a view.");
    append_text(&options->views, "%s%s", options->views ? "," : "", views);
}

static void set_jobs(struct options *options, const char *text)
{
    const char *digits = text;

    if (!parse_number(&digits, 0, &options->jobs) || !options->jobs)
        die("-j takes a number from 1 up, and not '%s'.", text);
}

static void set_max_tess_factor(struct options *options, const char *text)
{
    const char *digits = text;

    if (!parse_number(&digits, 0, &options->max_tess_factor) || !options->max_tess_factor)
        die("--max-tess-factor takes a number from 1 up, and not '%s'.", text);
}

static void set_nvapi(struct options *options, const char *text)
{
    const char *numbers = text;

    if (!parse_number(&numbers, ':', &options->nvapi.register_space)
            || !parse_number(&numbers, 0, &options->nvapi.register_index))
        die("--nvapi takes SPACE:REGISTER, such as 0:7, and not '%s'.", text);
    options->nvapi.type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_NVAPI_INFO;
}

/* --formatting is applied twice: its default depends on the output, which may be named later. */
struct formatting_changes
{
    uint32_t from_none, from_all;
};

static void apply_option(struct options *options, struct formatting_changes *formatting, const struct option_spec *spec,
        const char *text)
{
    switch (spec->key)
    {
        case 'o':
            if (!*(options->output = text))
                die("-o needs a path.");
            break;
        case 'x':
            if (!(options->source = find_source_format(text)))
                die("'%s' is not a source type. --print-source-types lists them.", text);
            break;
        case 'b':
            if (!(options->target = find_target_format(text)))
                die("'%s' is not a target type. --print-target-types lists them.", text);
            break;
        case 'e':
            options->entry_point = text;
            break;
        case 'j':
            set_jobs(options, text);
            break;
        case 'n':
            options->dry_run = true;
            break;
        case OPTION_FORMATTING:
            formatting->from_none = parse_list(spec, text, formatting->from_none);
            formatting->from_all = parse_list(spec, text, formatting->from_all);
            break;
        case OPTION_STRIP_DEBUG:
            options->strip_debug = true;
            break;
        case OPTION_PDB:
            set_pdb(options, text);
            break;
        case OPTION_VULKAN:
            options->vulkan_minor_version = parse_name(spec, text, strlen(text));
            options->describes_device = true;
            break;
        case OPTION_EXTENSIONS:
            options->extensions = parse_list(spec, text, options->extensions);
            break;
        case OPTION_FEATURES:
            options->features = parse_list(spec, text, options->features);
            break;
        case OPTION_QUIRK:
            options->quirks = parse_list(spec, text, options->quirks);
            break;
        case OPTION_MAX_TESS_FACTOR:
            set_max_tess_factor(options, text);
            break;
        case OPTION_NVAPI:
            set_nvapi(options, text);
            break;
        case OPTION_HEAP:
            add_heap(options, spec, text);
            break;
        case OPTION_MESH_SHADER:
            read_mesh_shader(options, text);
            break;
        case OPTION_RAW_STORAGE_BUFFERS:
            options->raw_storage_buffers = true;
            break;
        case OPTION_BUFFER_UAV:
            options->buffer_uav = parse_name(spec, text, strlen(text));
            break;
        case OPTION_TYPED_UAV:
            options->typed_uav = parse_name(spec, text, strlen(text));
            options->has_typed_uav = true;
            break;
        case OPTION_ORIGIN:
            options->coordinate_origin = parse_name(spec, text, strlen(text));
            break;
        case 'p':
            options->profile = text;
            break;
        case 'D':
            add_macro(options, text);
            break;
        case 'I':
            options->include_folders =
                    grow_array(options->include_folders, options->include_folder_count, sizeof(text));
            options->include_folders[options->include_folder_count++] = text;
            break;
        case 'E':
            options->action = ACTION_PREPROCESS;
            break;
        case 'g':
            options->hlsl_lines = true;
            break;
        case OPTION_MATRIX_ORDER:
            options->matrix_order = parse_name(spec, text, strlen(text));
            break;
        case OPTION_SEMANTIC_MAP:
            options->compatibility |= VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_MAP_SEMANTIC_NAMES;
            break;
        case OPTION_ALIAS_DOUBLE:
            options->compatibility |= VKD3D_SHADER_COMPILE_OPTION_DOUBLE_AS_FLOAT_ALIAS;
            break;
        case OPTION_ALLOW_HALF_GLOBALS:
            options->compatibility |= VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_ALLOW_HALF_GLOBALS;
            break;
        case OPTION_CHILD_EFFECT:
            options->child_effect = true;
            break;
        case OPTION_EMPTY_BUFFERS:
            options->include_empty_buffers = true;
            break;
        case OPTION_LIST_ENTRY_POINTS:
            options->action = ACTION_LIST_ENTRY_POINTS;
            break;
        case OPTION_DUMP:
            add_views(options, text);
            break;
        case OPTION_STATS:
            add_views(options, "stats");
            break;
        case OPTION_SOURCE_TYPES:
            options->action = ACTION_PRINT_SOURCE_TYPES;
            break;
        case OPTION_TARGET_TYPES:
            options->action = ACTION_PRINT_TARGET_TYPES;
            break;
        case 'V':
            options->action = ACTION_PRINT_VERSION;
            break;
        default:
            options->action = ACTION_PRINT_HELP;
            break;
    }
}

static void describe_to_getopt(char *short_options, struct option *long_options)
{
    for (const struct option_spec *spec = specs; spec < specs + ARRAY_SIZE(specs); ++spec)
    {
        if (spec->name)
            *long_options++ =
                    (struct option){spec->name, spec->argument ? required_argument : no_argument, NULL, spec->key};
        if (!has_short_form(spec))
            continue;
        *short_options++ = (char)spec->key;
        if (spec->argument)
            *short_options++ = ':';
    }
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value;
}

static uint32_t default_formatting(const struct options *options)
{
    const bool colour =
            is_standard_stream(options->output) && is_terminal(stdout) && !is_set("NO_COLOR") && !is_set("NO_COLOUR");

    return VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT | VKD3D_SHADER_COMPILE_OPTION_FORMATTING_HEADER
            | (colour ? VKD3D_SHADER_COMPILE_OPTION_FORMATTING_COLOUR : 0);
}

void parse_options(int argc, char **argv, struct options *options)
{
    const uint32_t extensions = all_values(extension_names) & ~EXT_EXTENSION(KHR_MAXIMAL_RECONVERGENCE);
    struct formatting_changes formatting = {.from_none = 0, .from_all = UINT32_MAX};
    struct option long_options[ARRAY_SIZE(specs) + 1] = {0};
    char short_options[2 * ARRAY_SIZE(specs) + 1] = {0};

    *options = (struct options){
            .jobs = processor_count(),
            .features =
                    all_values(feature_names) & ~VKD3D_SHADER_COMPILE_OPTION_FEATURE_ZERO_INITIALIZE_WORKGROUP_MEMORY,
            .extensions = extensions,
            .vulkan_minor_version = 3,
    };

    describe_to_getopt(short_options, long_options);
    for (int key; (key = getopt_long(argc, argv, short_options, long_options, NULL)) != -1;)
    {
        const struct option_spec *spec = specs;

        if (key == '?')
            die("--help lists the options.");
        while (spec->key != key)
            ++spec;
        apply_option(options, &formatting, spec, spec->argument ? optarg : "");
    }
    options->formatting = formatting.from_none | (formatting.from_all & default_formatting(options));
    options->describes_device |= (options->extensions ^ extensions) >> EXT_EXTENSION_SHIFT != 0;
    options->inputs = argv + optind;
    options->input_count = (size_t)(argc - optind);
}

void free_options(struct options *options)
{
    free_mesh_shader(options);
    for (unsigned int i = 0; i < options->macro_count; ++i)
        free((void *)options->macros[i].name);
    free(options->macros);
    free(options->include_folders);
    free(options->views);
}

bool is_standard_stream(const char *path)
{
    return !path || !strcmp(path, "-");
}
