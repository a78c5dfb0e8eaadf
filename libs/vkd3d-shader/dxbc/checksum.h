/* The digest in a container's header, and the MD5 that it is a variant of. */
#ifndef VKD3D_DXBC_CHECKSUM_H
#define VKD3D_DXBC_CHECKSUM_H

#include "vkd3d-common/common.h"

/* "data" is what follows the digest in a container. */
void dxbc_checksum(const void *data, size_t size, uint32_t digest[4]);
/* RFC 1321. */
void md5(const void *data, size_t size, uint32_t digest[4]);

#endif
