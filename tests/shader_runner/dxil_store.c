/* DXC's verdicts, stored so that the tests run without it. An entry's name is a hash of the source and arguments,
 * followed by ".dxil" for a container or by ".refused" for DXC's messages. */
#include "shader_runner/runner.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* The first is the program, and the last is the option that names the output. */
static string_vector dxc_arguments(const struct runner *r, const struct shader_source *source)
{
    const struct requirements *requirements = r->requirements;
    const uint32_t model = r->environment.model;
    const char *program = getenv("DXC");
    string_vector arguments = {0};

#define ADD(argument) (*VECTOR_PUSH(r->arena, &arguments) = (argument))
    ADD(program && *program ? program : "dxc");
    ADD(format_text(r->arena, "-T%s_%u_%u", stage_infos[source->stage].profile, model / 10, model % 10));
    ADD("-Qstrip_reflect");
    ADD("-flegacy-macro-expansion");
    if (!(requirements->options & OPTION_UNBOUNDED_ARRAYS))
        ADD("-flegacy-resource-reservation");
    if (requirements->capabilities[VULKAN_NATIVE_16_BIT])
        ADD("-enable-16bit-types");
    if ((requirements->options & (OPTION_ROW_MAJOR | OPTION_COLUMN_MAJOR)) == OPTION_ROW_MAJOR)
        ADD("-Zpr");
    if (requirements->options & OPTION_BACKCOMPAT)
        ADD("-Gec");
    for (uint32_t i = 0; i < requirements->dxc_arguments.count; ++i)
        ADD(requirements->dxc_arguments.items[i]);
    ADD("-Fo");
#undef ADD
    return arguments;
}

/* FNV-1a. */
static uint64_t add_to_hash(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; ++i)
        hash = (hash ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static const char *entry_path(const struct runner *r, const char *folder, uint64_t key, enum compiler_status status)
{
    return format_text(
            r->arena, "%s/%016" PRIx64 ".%s", folder, key, status == COMPILER_SUCCEEDED ? "dxil" : "refused");
}

static const char *store_folder(const struct runner *r)
{
    const char *path = r->script->path, *slash = strrchr(path, '/');

    if (r->settings->dxil_folder)
        return r->settings->dxil_folder;
    return format_text(r->arena, "%.*sdxil", slash ? (int)(slash + 1 - path) : 0, path);
}

enum compiler_status find_dxil(struct runner *r, const struct shader_source *source, struct vkd3d_shader_code *dxil)
{
    const string_vector arguments = dxc_arguments(r, source);
    const char *folder = store_folder(r), *save_folder = r->settings->save_dxil_folder,
               *messages = "--no-dxc was given";
    uint64_t key = add_to_hash(UINT64_C(0xcbf29ce484222325), source->code.code, source->code.size);
    enum compiler_status status = COMPILER_DID_NOT_RUN;

    for (uint32_t i = 1; i < arguments.count; ++i)
        key = add_to_hash(key, arguments.items[i], strlen(arguments.items[i]) + 1);

    if (read_file(r->arena, entry_path(r, folder, key, COMPILER_SUCCEEDED), dxil))
        status = COMPILER_SUCCEEDED;
    else if (read_file(r->arena, entry_path(r, folder, key, COMPILER_REFUSED), dxil))
        status = COMPILER_REFUSED;
    else if (!r->settings->no_dxc
            && (status = run_compiler(r->arena, arguments.items, arguments.count, source->code, dxil, &messages))
                    == COMPILER_REFUSED)
        *dxil = (struct vkd3d_shader_code){messages, strlen(messages)};

    if (status == COMPILER_DID_NOT_RUN)
    {
        fail(r,
                "%s is missing, so this shader is new or has changed, and DXC did not run (%s). "
                "Put dxc on PATH or name it in DXC, and run \"make update-dxil\" to store its output.",
                entry_path(r, folder, key, COMPILER_SUCCEEDED), messages);
        return status;
    }
    if (save_folder && !write_file(r->arena, entry_path(r, save_folder, key, status), dxil->code, dxil->size))
    {
        fail(r, "%s: %s.", entry_path(r, save_folder, key, status), strerror(errno));
        return COMPILER_DID_NOT_RUN;
    }
    if (status == COMPILER_REFUSED)
        fail(r, "DXC refused the shader.\n%s", (const char *)dxil->code);
    return status;
}
