/* Times the phases of our own library by calling them as vkd3d_shader_compile() does. */
#include "bench.h"
#include "api/vkd3d/translate.h"
#include "dxbc/container.h"
#include "dxil/bitstream.h"
#include "dxil/dxil.h"
#include "spirv/spirv.h"
#include "tpf/tpf.h"

#include <math.h>
#include <stdlib.h>

#define LLVM_MODULE_BLOCK 8

struct trial
{
    struct request request;
    double *least;
    double last_mark;
    uint64_t record_count;
};

static void end_phase(struct trial *trial, enum phase phase)
{
    const double mark = now();

    trial->least[phase] = fmin(trial->least[phase], mark - trial->last_mark);
    trial->last_mark = mark;
}

static void translate(struct shader_context *context, void *data)
{
    struct trial *trial = data;
    const struct vkd3d_shader_code *dxil;
    struct dxbc_container container;
    struct vsir_program *program;
    const struct target *target;

    dxbc_parse(context, &trial->request.info.source, 0, &container);
    end_phase(trial, PHASE_CONTAINER);
    dxil = dxbc_find_section(&container, DXBC_TAG_DXIL);
    program = dxil ? dxil_translate(dxil_open(context, dxil->code, dxil->size), NULL)
                   : tpf_read(context, &container, false, (struct bytecode_lines){0});
    end_phase(trial, PHASE_FRONT_END);
    target = run_passes(program, &trial->request.info);
    end_phase(trial, PHASE_PASSES);
    free(spirv_write(program, target).words);
    end_phase(trial, PHASE_BACK_END);
}

static void walk_block(struct trial *trial, struct bitstream_block *block)
{
    struct bitstream_record record;
    struct bitstream_block inner;

    for (enum bitstream_entry entry; (entry = bitstream_next(block, 0, &record, &inner)) != BITSTREAM_END;)
    {
        if (entry == BITSTREAM_RECORD)
            ++trial->record_count;
        else if (inner.id == BITSTREAM_BLOCK_INFO)
            bitstream_read_block_info(&inner);
        else if (inner.id < BITSTREAM_BLOCK_LIMIT)
            walk_block(trial, &inner);
    }
}

/* The shader has been translated before, so its headers are known to be sound. */
static void walk(struct shader_context *context, void *data)
{
    struct trial *trial = data;
    const struct vkd3d_shader_code *section;
    struct dxbc_container container;

    dxbc_parse(context, &trial->request.info.source, 0, &container);
    if ((section = dxbc_find_section(&container, DXBC_TAG_DXIL)))
    {
        const char *header = (const char *)section->code + 8;
        struct bitstream stream;
        struct bitstream_block module = bitstream_open(
                &stream, context, header + read_u32(header + 8), read_u32(header + 12), LLVM_MODULE_BLOCK);

        walk_block(trial, &module);
    }
    else
    {
        const char *tokens = dxbc_find_tpf(&container)->code;
        const uint32_t count = read_u32(tokens + 4);

        /* A length of 0 in the opcode token means that the next token holds it. */
        for (size_t i = 2; i + 1 < count; ++trial->record_count)
        {
            const uint32_t length = read_u32(tokens + i * 4) >> 24 & 0x7f;

            i += length ? length : max_u32(1, read_u32(tokens + i * 4 + 4));
        }
    }
    end_phase(trial, PHASE_FLOOR);
}

static void run(struct trial *trial, void (*work)(struct shader_context *context, void *data))
{
    struct shader_context context;

    trial->last_mark = now();
    context_init(&context, NULL, VKD3D_SHADER_LOG_NONE, (64 << 10) + trial->request.info.source.size * 32);
    if (context_run(&context, work, trial) < 0)
        abort();
    context_finish(&context, NULL);
}

void time_phases(const struct shader *shader, double duration, double least[PHASE_COUNT])
{
    struct trial trial = {.least = least};
    const double deadline = now() + duration;

    for (unsigned int i = 0; i < PHASE_COUNT; ++i)
        least[i] = INFINITY;
    make_request(shader, &trial.request);
    do
    {
        run(&trial, translate);
        run(&trial, walk);
    } while (trial.last_mark < deadline);
}
