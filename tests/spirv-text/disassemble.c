/* Usage: disassemble FLAGS <module.spv. Gives round_trip.py a way to reach the disassembler with any module. */
#include "spirv-text/disassemble.h"

#include <stdio.h>
#include <stdlib.h>

static void disassemble_input(struct shader_context *context, void *flags)
{
    const size_t capacity = (size_t)1 << 20;
    uint32_t *words = ARENA_NEW_UNCLEARED(&context->arena, uint32_t, capacity);
    const size_t count = fread(words, sizeof(*words), capacity, stdin);
    struct string_buffer text = {.arena = &context->arena};

    spirv_disassemble(context, words, count, (uint32_t)strtoul(flags, NULL, 0), &text);
    if (text.length)
        fputs(text.text, stdout);
}

int main(int argc, char **argv)
{
    struct shader_context context;
    enum vkd3d_result result;
    char *messages;

    if (argc != 2)
        return 2;
    context_init(&context, "<stdin>", VKD3D_SHADER_LOG_INFO, 0);
    result = context_run(&context, disassemble_input, argv[1]);
    context_finish(&context, &messages);
    if (messages)
        fputs(messages, stderr);
    free(messages);
    return result < 0;
}
