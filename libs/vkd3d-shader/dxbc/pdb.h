/* The PDB files that DXC writes with -Fd, which hold the sections that it strips from a shader. */
#ifndef VKD3D_DXBC_PDB_H
#define VKD3D_DXBC_PDB_H

#include "dxbc/container.h"

/* pdb_file.c. Gives the container that the file holds or is, or fails. Its sections may point into the file. */
void pdb_parse(struct shader_context *context, const struct vkd3d_shader_code *file, struct dxbc_container *container);

/* pdb_search.c. Adds the names and the source lines from the shader's PDB, which "path" is or is a folder of. The
 * shader can do without them, so whatever goes wrong is a warning. */
void pdb_add_sections(struct shader_context *context, const char *path, struct dxbc_container *shader);

#endif
