/* A PDB is a "multi-stream file": blocks of one size, and a directory that lists the blocks of each stream.
 * https://llvm.org/docs/PDB/MsfFile.html has the format. */
#include "dxbc/pdb.h"

#define MAGIC "Microsoft C/C++ MSF 7.00\r\n\032DS\0\0"
#define CONTAINER_STREAM 5
/* The size of a stream that was deleted. */
#define NO_STREAM UINT32_MAX

struct superblock
{
    char magic[sizeof(MAGIC)];
    uint32_t block_size;
    uint32_t free_block_map;
    uint32_t block_count;
    uint32_t directory_size;
    uint32_t unused;
    /* The block that lists the directory's blocks. */
    uint32_t directory_map;
};

struct pdb
{
    struct shader_context *context;
    struct vkd3d_shader_code file;
    uint32_t block_size;
};

static const uint8_t *bytes_at(const struct pdb *pdb, struct vkd3d_shader_code whole, uint64_t offset, uint64_t size)
{
    if (offset > whole.size || size > whole.size - offset)
        fail_argument(pdb->context, DXBC_ERROR_BAD_PDB, "The PDB is cut short.");
    return (const uint8_t *)whole.code + offset;
}

static uint32_t word_at(const struct pdb *pdb, struct vkd3d_shader_code whole, uint64_t offset)
{
    return read_u32(bytes_at(pdb, whole, offset, 4));
}

/* The numbers of the stream's blocks start at "offset" in "list". */
static struct vkd3d_shader_code gather_stream(
        const struct pdb *pdb, uint32_t size, struct vkd3d_shader_code list, uint64_t offset)
{
    uint8_t *stream;

    if (size > pdb->file.size)
        fail_argument(pdb->context, DXBC_ERROR_BAD_PDB, "The PDB is smaller than one of its streams.");
    stream = arena_alloc(&pdb->context->arena, size, 1);
    for (uint32_t done = 0; done < size; offset += 4)
    {
        const uint64_t start = (uint64_t)word_at(pdb, list, offset) * pdb->block_size;
        const uint32_t length = min_u32(pdb->block_size, size - done);

        memcpy(stream + done, bytes_at(pdb, pdb->file, start, length), length);
        done += length;
    }
    return (struct vkd3d_shader_code){stream, size};
}

/* The directory has the count of streams, the size of each, and then the blocks of each. */
static struct vkd3d_shader_code read_stream(const struct pdb *pdb, struct vkd3d_shader_code directory, uint32_t index)
{
    const uint32_t count = word_at(pdb, directory, 0);
    const uint64_t sizes = 4;
    uint64_t blocks = sizes + 4ull * count;

    if (index >= count)
        fail_argument(pdb->context, DXBC_ERROR_BAD_PDB, "The PDB has no stream %" PRIu32 ".", index);
    for (uint32_t i = 0; i < index; ++i)
    {
        const uint64_t size = word_at(pdb, directory, sizes + 4ull * i);

        if (size != NO_STREAM)
            blocks += 4 * ((size + pdb->block_size - 1) / pdb->block_size);
    }
    return gather_stream(pdb, word_at(pdb, directory, sizes + 4ull * index), directory, blocks);
}

static struct vkd3d_shader_code read_container(struct shader_context *context, const struct vkd3d_shader_code *file)
{
    struct pdb pdb = {.context = context, .file = *file};
    struct vkd3d_shader_code directory;
    struct superblock header;

    memcpy(&header, bytes_at(&pdb, *file, 0, sizeof(header)), sizeof(header));
    if (memcmp(header.magic, MAGIC, sizeof(MAGIC)) != 0 || !header.block_size)
        fail_argument(context, DXBC_ERROR_BAD_PDB, "The file is not a PDB.");
    pdb.block_size = header.block_size;
    directory = gather_stream(&pdb, header.directory_size, *file, (uint64_t)header.directory_map * header.block_size);
    return read_stream(&pdb, directory, CONTAINER_STREAM);
}

void pdb_parse(struct shader_context *context, const struct vkd3d_shader_code *file, struct dxbc_container *container)
{
    const bool is_container = file->size >= 4 && read_u32(file->code) == DXBC_TAG_DXBC;
    const struct vkd3d_shader_code code = is_container ? *file : read_container(context, file);

    dxbc_parse(context, &code, 0, container);
}
