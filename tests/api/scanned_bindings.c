/* Bindings that are built from a scan alone are accepted, for every shader that translates with default ones. */
#include "spirv_view.h"
#include "support.h"

#include <dirent.h>
#include <vkd3d_shader_ext.h>

#define MAX_DESCRIPTORS 256
#define SET 5

static unsigned int bound_count, scene_count, storage_count;

static void check_shader(const char *path)
{
    static struct vkd3d_shader_resource_binding bindings[MAX_DESCRIPTORS];
    static struct vkd3d_shader_uav_counter_binding counters[MAX_DESCRIPTORS];
    struct vkd3d_shader_compile_option options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_FEATURE,
                    VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64
                            | VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS},
            {VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS, 0}};
    struct vkd3d_shader_interface_info interface = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO, .bindings = bindings, .uav_counters = counters};
    struct vkd3d_shader_scan_descriptor_info scanned = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO};
    struct vkd3d_shader_compile_info info = compile_info(read_file(path), VKD3D_SHADER_SOURCE_DXBC_DXIL, NULL);
    struct vkd3d_shader_code spirv;
    char *messages;
    int result;

    info.options = options;
    info.option_count = COUNT(options);
    result = vkd3d_shader_compile(&info, &spirv, NULL);
    vkd3d_shader_free_shader_code(&spirv);
    if (result < 0)
    {
        free_copy(info.source);
        return;
    }

    info.next = &scanned;
    REQUIRE(vkd3d_shader_scan(&info, NULL) == VKD3D_OK && scanned.descriptor_count <= MAX_DESCRIPTORS);
    for (unsigned int i = 0; i < scanned.descriptor_count; ++i)
    {
        const struct vkd3d_shader_descriptor_info *d = &scanned.descriptors[i];
        const bool is_buffer = d->resource_type == VKD3D_SHADER_RESOURCE_BUFFER;

        bindings[interface.binding_count++] = (struct vkd3d_shader_resource_binding){d->type, d->register_space,
                d->register_index, VKD3D_SHADER_VISIBILITY_ALL,
                is_buffer ? VKD3D_SHADER_BINDING_FLAG_BUFFER : VKD3D_SHADER_BINDING_FLAG_IMAGE, {SET, 2 * i, d->count}};
        if (d->flags & VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_COUNTER)
            counters[interface.uav_counter_count++] = (struct vkd3d_shader_uav_counter_binding){
                    d->register_space, d->register_index, VKD3D_SHADER_VISIBILITY_ALL, {SET, 2 * i + 1, d->count}, 0};
        options[1].value |= !!(d->flags & VKD3D_SHADER_EXT_DESCRIPTOR_NEEDS_STORAGE_BUFFER);
    }

    info.next = &interface;
    result = vkd3d_shader_compile(&info, &spirv, &messages);
    if (CHECK_MSG(result == VKD3D_OK, "%s: %s", path, messages ? messages : ""))
    {
        const struct module module = {spirv.code, (const uint32_t *)spirv.code + spirv.size / 4};
        bool has_scene = false;

        for (unsigned int i = 0; i < scanned.descriptor_count; ++i)
            has_scene |= !!(scanned.descriptors[i].flags & VKD3D_SHADER_EXT_DESCRIPTOR_ACCELERATION_STRUCTURE);
        if (strstr(path, "query-cs"))
            CHECK_MSG(has_scene && find(&module, SpvOpTypeAccelerationStructureKHR, 0, 0), "%s", path);
        scene_count += has_scene;
        storage_count += options[1].value;
        ++bound_count;
    }
    vkd3d_shader_free_shader_code(&spirv);
    vkd3d_shader_free_messages(messages);
    vkd3d_shader_free_scan_descriptor_info(&scanned);
    free_copy(info.source);
}

static void check_folder(const char *name)
{
    const struct dirent *entry;
    char path[1024];
    DIR *folder;

    snprintf(path, sizeof(path), "%s/%s", source_directory(), name);
    REQUIRE((folder = opendir(path)));
    while ((entry = readdir(folder)))
    {
        snprintf(path, sizeof(path), "%s/%s/%s", source_directory(), name, entry->d_name);
        if (strstr(entry->d_name, ".dxil"))
            check_shader(path);
    }
    closedir(folder);
}

int main(void)
{
    check_folder(FIXTURE_FOLDER);
    check_folder("tests/corpus/features");
    check_folder("tests/corpus/game");
    CHECK(bound_count >= 120 && scene_count >= 3 && storage_count >= 1);
    return check_finish();
}
