/* The HLSL preprocessor. */
#ifndef VKD3D_HLSL_PREPROCESS_H
#define VKD3D_HLSL_PREPROCESS_H

#include "base/context.h"

/* In the context's arena. Two null bytes follow the text, as flex's yy_scan_buffer() wants; it holds no others. */
struct preprocessed_text
{
    char *text;
    size_t length;
    /* Of the source and its includes, each counted once. */
    size_t source_size;
};

/* The arena may not grow past this while HLSL is compiled. One more step of growth, and the way on to SPIR-V, then
 * keep a source of 100 KB within 256 MB. */
static inline uint64_t hlsl_memory_limit(size_t source_size)
{
    return ((uint64_t)96 << 20) + (uint64_t)source_size * 256;
}

/* Preprocesses info->source, with the macros and include callbacks of the chained vkd3d_shader_preprocess_info.
 * If there are errors it reports them all, closes every include, and then unwinds.
 *
 * The text has no comments, carriage returns or byte-order mark. A token keeps its line, and its column unless a
 * macro was expanded earlier in the line. Only two kinds of directive remain, each alone on a line from column 1:
 *
 *   #line 12 "name"    The next line is line 12 of that file. The name runs to the line's last quote, unescaped.
 *                      The text starts at line 1 of the context's source name, with no marker.
 *   #pragma tokens     Every pragma but "once", not expanded. */
struct preprocessed_text hlsl_preprocess(struct shader_context *context, const struct vkd3d_shader_compile_info *info);

/* Preprocesses likewise, then expands the macro of that name. Returns its strings joined, without their quotes, or
 * NULL if it expands to anything else. */
const char *hlsl_preprocess_string_macro(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, const char *name);

#endif
