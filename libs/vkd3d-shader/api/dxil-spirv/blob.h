/* A parsed container. */
#ifndef VKD3D_DXIL_SPIRV_BLOB_H
#define VKD3D_DXIL_SPIRV_BLOB_H

#include "api/dxil-spirv/call.h"
#include "dxbc/runtime_data.h"
#include "dxil/dxil.h"

/* The memory of one translation. */
struct workspace
{
    struct shader_context context;
    /* NULL for DXBC, and until the module has been read. */
    struct dxil_reader *reader;
};

struct dxil_spv_parsed_blob_s
{
    /* Holds all that follows, but for the workspace. */
    struct shader_context context;
    /* Its sections are copies of those that a translation reads. */
    struct dxbc_container container;
    struct dxil_entries entries;
    struct subobjects subobjects;
    /* Listing the entry points reads most of a DXIL module. The first run takes that work over. */
    struct workspace *_Atomic first_workspace;
};

dxil_spv_shader_stage caller_stage(enum vsir_stage stage);

/* Gives NULL if there is no memory. */
struct workspace *workspace_take(dxil_spv_parsed_blob blob);
/* Runs in the workspace's context. Without a name, it takes the first entry point. */
struct vsir_program *workspace_read(struct workspace *workspace, dxil_spv_parsed_blob blob, const char *name);
void workspace_free(struct workspace *workspace);

#endif
