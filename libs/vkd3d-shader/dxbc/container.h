/* The DXBC container: a header with a digest, then tagged sections. It holds TPF, DXIL and root signatures alike. */
#ifndef VKD3D_DXBC_CONTAINER_H
#define VKD3D_DXBC_CONTAINER_H

#include "base/context.h"

#define DXBC_VERSION 1
/* The byte that fxc aligns with. */
#define DXBC_PADDING 0xab

#define DXBC_TAG(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

#define DXBC_TAG_AON9 DXBC_TAG('A', 'o', 'n', '9')
#define DXBC_TAG_DXBC DXBC_TAG('D', 'X', 'B', 'C')
#define DXBC_TAG_DXIL DXBC_TAG('D', 'X', 'I', 'L')
#define DXBC_TAG_HASH DXBC_TAG('H', 'A', 'S', 'H')
#define DXBC_TAG_ILDB DXBC_TAG('I', 'L', 'D', 'B')
#define DXBC_TAG_ILDN DXBC_TAG('I', 'L', 'D', 'N')
#define DXBC_TAG_ISG1 DXBC_TAG('I', 'S', 'G', '1')
#define DXBC_TAG_ISGN DXBC_TAG('I', 'S', 'G', 'N')
#define DXBC_TAG_OSG1 DXBC_TAG('O', 'S', 'G', '1')
#define DXBC_TAG_OSG5 DXBC_TAG('O', 'S', 'G', '5')
#define DXBC_TAG_OSGN DXBC_TAG('O', 'S', 'G', 'N')
#define DXBC_TAG_PCSG DXBC_TAG('P', 'C', 'S', 'G')
#define DXBC_TAG_PSG1 DXBC_TAG('P', 'S', 'G', '1')
#define DXBC_TAG_RDEF DXBC_TAG('R', 'D', 'E', 'F')
#define DXBC_TAG_RTS0 DXBC_TAG('R', 'T', 'S', '0')
#define DXBC_TAG_SFI0 DXBC_TAG('S', 'F', 'I', '0')
#define DXBC_TAG_SHDR DXBC_TAG('S', 'H', 'D', 'R')
#define DXBC_TAG_SHEX DXBC_TAG('S', 'H', 'E', 'X')
#define DXBC_TAG_STAT DXBC_TAG('S', 'T', 'A', 'T')

enum dxbc_message
{
    DXBC_ERROR_BAD_SIZE = MESSAGE_BASE_DXBC + 1,
    DXBC_ERROR_BAD_MAGIC,
    DXBC_ERROR_BAD_CHECKSUM,
    DXBC_ERROR_BAD_VERSION,
    DXBC_ERROR_BAD_SECTION_OFFSET,
    DXBC_ERROR_BAD_SECTION_SIZE,
    DXBC_ERROR_OUT_OF_MEMORY,
    DXBC_ERROR_BAD_SIGNATURE,
    DXBC_ERROR_BAD_NAME,
    DXBC_ERROR_NO_SHADER,
    DXBC_ERROR_BAD_PDB,
    DXBC_WARNING_PDB,
};

struct dxbc_container
{
    uint32_t checksum[4];
    uint32_t size;
    uint32_t section_count;
    /* In the arena. Their data points into the source, and need not be aligned. */
    struct vkd3d_shader_dxbc_section_desc *sections;
};

/* "flags" are enum vkd3d_shader_parse_dxbc_flags. A container without a real digest passes. */
void dxbc_parse(struct shader_context *context, const struct vkd3d_shader_code *source, uint32_t flags,
        struct dxbc_container *container);

/* Returns the data of the first section with that tag, or NULL. */
const struct vkd3d_shader_code *dxbc_find_section(const struct dxbc_container *container, uint32_t tag);
/* Returns the SHEX or SHDR section, or NULL. */
const struct vkd3d_shader_code *dxbc_find_tpf(const struct dxbc_container *container);

/* Returns a signed container in the arena. */
struct vkd3d_shader_code dxbc_serialise(
        struct shader_context *context, const struct vkd3d_shader_dxbc_section_desc *sections, size_t section_count);

#endif
