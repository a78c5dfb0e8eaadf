/* Finds a shader's PDB by the name in its ILDN section, or by its hash, which is the name that DXC gives by default. */
#include "dxbc/pdb.h"
#include "vkd3d-common/file.h"
#include "vkd3d-common/path_case.h"
#include "vkd3d-common/string_buffer.h"

#include <sys/stat.h>

#define MAX_PDB_SIZE ((uint64_t)256 << 20)
#define MAX_NAME_LENGTH 4096
/* In ILDN the name follows its flags and its length, and in HASH the digest follows its flags. */
#define NAME_OFFSET 4
#define DIGEST_OFFSET 4
#define DIGEST_SIZE 16

struct search
{
    struct shader_context *context;
    const struct dxbc_container *shader;
    /* The last file that was there, and why it did not serve. */
    const char *path, *problem;
    struct vkd3d_shader_code file;
    struct dxbc_container pdb;
};

/* With slashes between its parts, or NULL. */
static const char *stated_name(struct arena *arena, const struct dxbc_container *shader)
{
    const struct vkd3d_shader_code *section = dxbc_find_section(shader, DXBC_TAG_ILDN);
    char *name;

    if (!section || section->size <= NAME_OFFSET || section->size > NAME_OFFSET + MAX_NAME_LENGTH)
        return NULL;
    name = arena_strndup(arena, (const char *)section->code + NAME_OFFSET, section->size - NAME_OFFSET);
    for (char *c = strchr(name, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    return name;
}

static const uint8_t *digest_of(const struct dxbc_container *container)
{
    const struct vkd3d_shader_code *section = dxbc_find_section(container, DXBC_TAG_HASH);

    if (!section || section->size < DIGEST_OFFSET + DIGEST_SIZE)
        return NULL;
    return (const uint8_t *)section->code + DIGEST_OFFSET;
}

static void parse_file(struct shader_context *context, void *data)
{
    struct search *search = data;

    pdb_parse(context, &search->file, &search->pdb);
}

/* Shaders for the oldest validators have no hash. */
static bool hashes_differ(const struct search *search)
{
    const uint8_t *wanted = digest_of(search->shader), *found = digest_of(&search->pdb);

    return wanted && found && memcmp(wanted, found, DIGEST_SIZE) != 0;
}

static const char *problem_of_file(struct search *search, const char *path, uint64_t size)
{
    if (size > MAX_PDB_SIZE)
        return "is larger than 256 MiB";
    search->file.code = file_read(&search->context->arena, path, (size_t)size, &search->file.size);
    if (!search->file.code)
        return "cannot be read";
    if (!context_try(search->context, parse_file, search))
        return "is damaged, or is not one that DXC wrote";
    return hashes_differ(search) ? "belongs to another shader, or to another build of this one" : NULL;
}

static bool try_file(struct search *search, const char *path)
{
    const struct arena_mark mark = arena_mark(&search->context->arena);
    struct stat status;

    search->path = path;
    search->problem = stat(path, &status) ? "does not exist" : problem_of_file(search, path, (uint64_t)status.st_size);
    if (search->problem)
        arena_release(&search->context->arena, mark);
    return !search->problem;
}

static bool try_name(struct search *search, const char *folder, const char *name)
{
    struct string_buffer path = {.arena = &search->context->arena};

    string_buffer_printf(&path, "%s/%s", folder, name);
    return find_file_in_any_case(path.text) && try_file(search, path.text);
}

/* The name is a path on the machine that compiled the shader, so each of its tails is tried, from the longest. The
 * shader must not lead out of the folder. */
static bool try_stated_name(struct search *search, const char *folder, const char *name)
{
    for (const char *up = strstr(name, "../"); up; up = strstr(name, "../"))
        name = up + strlen("../");
    for (name += strspn(name, "/"); *name; name += strspn(name, "/"))
    {
        if (try_name(search, folder, name))
            return true;
        name += strcspn(name, "/");
    }
    return false;
}

static bool try_hash(struct search *search, const char *folder, const uint8_t *digest)
{
    struct string_buffer name = {.arena = &search->context->arena};

    for (uint32_t i = 0; i < DIGEST_SIZE; ++i)
        string_buffer_printf(&name, "%02x", digest[i]);
    string_buffer_puts(&name, ".pdb");
    return try_name(search, folder, name.text);
}

static bool search_folder(struct search *search, const char *folder)
{
    const char *name = stated_name(&search->context->arena, search->shader);
    const uint8_t *digest = digest_of(search->shader);

    if (name && try_stated_name(search, folder, name))
        return true;
    if (digest && try_hash(search, folder, digest))
        return true;
    /* A shader that names no PDB was not compiled with one. */
    if (name && !search->problem)
        context_warn(search->context, DXBC_WARNING_PDB, "The shader's PDB, \"%s\", is not in \"%s\".", name, folder);
    return false;
}

static bool is_folder(const char *path)
{
    struct stat status;

    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

/* The shader's own sections come first, so they are the ones that are found. */
static void take_section(struct search *search, uint32_t tag, struct dxbc_container *shader)
{
    const struct vkd3d_shader_code *data = dxbc_find_section(&search->pdb, tag);
    struct vkd3d_shader_dxbc_section_desc *sections;

    if (!data)
        return;
    sections = arena_alloc(&search->context->arena, shader->section_count + 1, sizeof(*sections));
    memcpy(sections, shader->sections, shader->section_count * sizeof(*sections));
    sections[shader->section_count++] = (struct vkd3d_shader_dxbc_section_desc){tag, *data};
    shader->sections = sections;
}

static void warn_of_file(const struct search *search, const char *problem)
{
    context_warn(search->context, DXBC_WARNING_PDB, "The PDB \"%s\" %s.", search->path, problem);
}

void pdb_add_sections(struct shader_context *context, const char *path, struct dxbc_container *shader)
{
    struct search search = {.context = context, .shader = shader};

    if (dxbc_find_section(shader, DXBC_TAG_ILDB))
        return;
    if (!dxbc_find_section(shader, DXBC_TAG_DXIL))
    {
        if (dxbc_find_section(shader, DXBC_TAG_ILDN) || !is_folder(path))
            context_warn(context, DXBC_WARNING_PDB, "A PDB is read only for DXIL.");
        return;
    }
    if (is_folder(path) ? !search_folder(&search, path) : !try_file(&search, path))
    {
        if (search.problem)
            warn_of_file(&search, search.problem);
        return;
    }
    take_section(&search, DXBC_TAG_STAT, shader);
    take_section(&search, DXBC_TAG_ILDB, shader);
    if (!dxbc_find_section(shader, DXBC_TAG_ILDB))
        warn_of_file(&search, "has no source lines: DXC writes them with -Zi, and not with -Zs");
}
