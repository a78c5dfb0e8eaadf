#include "spirv/target.h"
#include "base/request.h"

#define BIT(extension) (1u << (extension))
#define OUR_EXTENSIONS (BIT(SPIRV_DEMOTE) - 1)

static void read_options(const struct vkd3d_shader_compile_info *info, struct spirv_target *target)
{
    uint32_t api_version = VKD3D_SHADER_API_VERSION_1_2;
    bool features_given = false;

    for (unsigned int i = 0; i < info->option_count; ++i)
    {
        const uint32_t name = info->options[i].name, value = info->options[i].value;

        if (name == VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV)
            target->uav_storage_buffers = value == VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER;
        else if (name == VKD3D_SHADER_COMPILE_OPTION_API_VERSION)
            api_version = value;
        else if (name == VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV)
            target->formatless_reads = value == VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN;
        else if (name == VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN)
            target->origin_lower_left = value == VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN_LOWER_LEFT;
        else if (name == (uint32_t)VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS)
            target->raw_storage_buffers = value;
        if (name == VKD3D_SHADER_COMPILE_OPTION_FEATURE)
        {
            target->features = value;
            features_given = true;
        }
    }

    /* This option dates from 1.7. libvkd3d 1.2 turns off the device feature that it needs. */
    target->tess_geom_point_size = compile_option(
            info, VKD3D_SHADER_COMPILE_OPTION_WRITE_TESS_GEOM_POINT_SIZE, api_version >= VKD3D_SHADER_API_VERSION_1_7);

    /* The FEATURE option dates from 1.11; an older caller had no way to ask. */
    if (api_version <= VKD3D_SHADER_API_VERSION_1_10)
    {
        target->features |= VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64;
        if (!features_given)
            target->features |=
                    VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS;
    }
}

static void read_spirv_info(const void *chain, struct spirv_target *target)
{
    static const struct vkd3d_shader_spirv_target_info defaults = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO};
    const struct vkd3d_shader_spirv_target_info *spirv =
            find_chained(chain, VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO);

    /* A caller that describes no target gets what the shader cannot do without. Demotion has a fallback. */
    if (!spirv)
    {
        spirv = &defaults;
        target->extensions |= BIT(SPIRV_DESCRIPTOR_INDEXING) | BIT(SPIRV_STENCIL_EXPORT)
                | BIT(SPIRV_VIEWPORT_INDEX_LAYER) | BIT(SPIRV_INTERLOCK);
    }
    target->is_opengl = spirv->environment == VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;

    target->spirv = spirv;
    target->entry_point = spirv->entry_point ? spirv->entry_point : "main";
    target->lowest_version = SPIRV_VERSION(spirv->environment == VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1 ? 3 : 0);
    for (unsigned int i = 0; i < spirv->extension_count; ++i)
    {
        const uint32_t index = spirv->extensions[i] - VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION;

        if (index <= SPIRV_INTERLOCK - SPIRV_DEMOTE)
            target->extensions |= BIT(SPIRV_DEMOTE + index);
    }
}

static void read_device_limits(const void *chain, struct spirv_target *target)
{
    static const uint8_t spirv_minor_versions[] = {0, 3, 5, 6};
    const struct vkd3d_shader_ext_target_info *device =
            find_chained(chain, VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO);

    if (target->is_opengl)
    {
        target->highest_version = SPIRV_VERSION(0);
        return;
    }
    if (!device)
    {
        target->highest_version = SPIRV_VERSION(6);
        target->extensions |= OUR_EXTENSIONS & ~BIT(SPIRV_MAXIMAL_RECONVERGENCE);
        return;
    }
    target->extensions |= device->extensions & OUR_EXTENSIONS;
    target->lowest_version = SPIRV_VERSION(spirv_minor_versions[min_u32(device->vulkan_minor_version, 3)]);
    target->highest_version = target->lowest_version;
}

void spirv_read_target(const struct vkd3d_shader_compile_info *info, struct spirv_target *target)
{
    *target = (struct spirv_target){
            .extensions = BIT(SPIRV_DRAW_PARAMETERS),
            .bindings = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO),
            .offsets = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_DESCRIPTOR_OFFSET_INFO),
            .heaps = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_HEAP_INFO),
            .mesh = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_MESH_INFO),
            .stream_output = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_TRANSFORM_FEEDBACK_INFO),
            .domain = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_DOMAIN_SHADER_TARGET_INFO),
            .parameters = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO),
            .varyings = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_VARYING_MAP_INFO),
    };
    read_options(info, target);
    read_spirv_info(info->next, target);
    read_device_limits(info->next, target);
}
