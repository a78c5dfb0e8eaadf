/* What the parts of the preprocessor share. Tokens flow from sources.c, through directives.c, which takes the
 * directives out, and macros.c, which expands the rest, to preprocess.c, which writes them as text. */
#ifndef VKD3D_HLSL_PREPROCESSOR_H
#define VKD3D_HLSL_PREPROCESSOR_H

#include "hlsl/preprocessor/preprocess.h"
#include "vkd3d-common/hash_table.h"
#include "vkd3d-common/string_buffer.h"
#include "vkd3d-common/vector.h"

#include <stdio.h>

#define PP_MAX_INCLUDE_DEPTH 128
#define PP_MAX_INCLUDES 65536
/* Of all files together, each counted as often as it is included. */
#define PP_MAX_SOURCE_BYTES (128u << 20)
/* Of macro calls inside arguments. */
#define PP_MAX_ARGUMENT_DEPTH 256
#define PP_MAX_PARAMETERS 256
/* What macro expansion may copy in one run. */
#define PP_MAX_EXPANDED_TOKENS (4u << 20)
#define PP_MAX_EXPANDED_BYTES (64u << 20)
#define PP_MAX_EXPRESSION_DEPTH 1000
#define PP_MAX_MESSAGES 100

enum pp_message
{
    PP_ERROR_SYNTAX = MESSAGE_BASE_PREPROCESSOR,
    PP_ERROR_DIRECTIVE,
    PP_ERROR_INCLUDE_FAILED,
    PP_ERROR_LIMIT,
    PP_ERROR_ENCODING,
    PP_ERROR_DIVISION_BY_ZERO,

    PP_WARNING_REDEFINED = MESSAGE_BASE_PREPROCESSOR + 300,
    PP_WARNING_BAD_DIRECTIVE,
    PP_WARNING_ARGUMENT_COUNT,
    PP_WARNING_UNKNOWN_DIRECTIVE,
    PP_WARNING_UNTERMINATED_MACRO,
    PP_WARNING_UNTERMINATED_IF,
    PP_WARNING_DIRECTIVE,
    PP_WARNING_TOO_MANY,
};

enum pp_token_kind
{
    /* Of a file, or of a list that is expanded by itself. */
    PP_END,
    PP_NEWLINE,
    PP_IDENTIFIER,
    PP_NUMBER,
    PP_STRING,
    /* Also a string without its closing quote. */
    PP_CHARACTER,
    PP_PUNCTUATOR,
    /* Only from the scanner. */
    PP_SPACE,
    PP_BLOCK_COMMENT,
    /* Only in a macro's body. */
    PP_PARAMETER,
    /* Only among pending tokens: the macro may be expanded again from here on. */
    PP_END_OF_MACRO,
};

struct pp_token
{
    uint8_t kind; /* enum pp_token_kind */
    bool follows_space;
    /* Named a macro inside that macro's expansion. */
    bool never_expand;
    uint32_t length;
    union
    {
        const char *text;
        uint32_t parameter;
        struct pp_macro *macro;
    };
    struct source_location location;
};

typedef VECTOR(struct pp_token) pp_token_list;

struct pp_symbol
{
    const char *name;
    struct pp_macro *macro;
};

struct pp_conditional
{
    struct source_location location;
    bool is_active, is_decided, had_else;
};

struct pp_file
{
    struct pp_file *parent;
    /* As the caller gave it. */
    struct vkd3d_shader_code code;
    bool needs_closing;
    /* Where it was opened from, and what #line has called it since. */
    const char *path, *name;
    struct source_location included_at;

    void *scanner;
    /* A copy without line continuations, and the offsets at which they were. */
    char *text;
    VECTOR(uint32_t) continuations;
    uint32_t next_continuation;
    uint32_t line, line_offset;
    bool at_line_start, at_end;
    uint32_t outer_conditionals;
};

/* A file that has said "#pragma once". */
struct pp_once
{
    struct vkd3d_shader_code code;
    struct string_buffer path_end;
};

struct preprocessor
{
    struct shader_context *context;
    struct arena *arena;
    struct vkd3d_shader_code source;
    const struct vkd3d_shader_preprocess_info *callbacks;
    const char *string_macro;
    uint32_t error_count, warning_count;

    struct pp_file *file;
    uint32_t include_depth, include_count;
    size_t source_bytes;
    /* As source_bytes, but files of one size count once, so that including a file again earns no more memory. */
    size_t distinct_bytes;
    struct hash_table file_sizes;
    VECTOR(struct pp_once) once;

    VECTOR(struct pp_conditional) conditionals;
    pp_token_list directive;

    /* By the length of a name, the first letters that macros have had. Most names need no lookup. */
    uint64_t initials[16];
    struct hash_table symbol_numbers;
    VECTOR(struct pp_symbol) symbols;
    /* Two stacks, so that expansion reuses its memory: tokens to read before the file's, and lists being built. */
    pp_token_list pending, scratch;
    /* The macro calls whose arguments are being expanded, innermost last, and those arguments. */
    VECTOR(struct pp_call) calls;
    VECTOR(struct pp_argument) arguments;
    uint32_t expanded_tokens;
    size_t expanded_bytes;

    struct string_buffer output;
    /* Where the next character of the output will seem to be. */
    struct source_location position;
    const char *previous_end;
};

static inline bool pp_token_is(const struct pp_token *token, const char *text)
{
    return token->kind >= PP_IDENTIFIER && token->kind <= PP_PUNCTUATOR && token->length == strlen(text)
            && !memcmp(token->text, text, token->length);
}

/* The arguments for "%.*s". */
#define PP_TEXT(token) (int)(token)->length, (token)->text

/* preprocess.c */
void pp_error(struct preprocessor *pp, const struct source_location *location, enum pp_message number,
        const char *format, ...) PRINTF_LIKE(4, 5);
void pp_warning(struct preprocessor *pp, const struct source_location *location, enum pp_message number,
        const char *format, ...) PRINTF_LIKE(4, 5);
_Noreturn void pp_exceed(
        struct preprocessor *pp, const struct source_location *location, const char *what, uint32_t limit);
void pp_check_memory(struct preprocessor *pp, const struct source_location *location);
void pp_write_pragma(struct preprocessor *pp, const struct pp_token *tokens, uint32_t count);

/* lexer.l. The text ends in two null bytes, which "length" leaves out. */
void *pp_scanner_create(struct shader_context *context, char *text, uint32_t length);
void pp_scan(void *scanner, struct pp_token *token);

/* sources.c */
void pp_push_source(struct preprocessor *pp, const char *name, const void *text, size_t size);
void pp_push_file(struct preprocessor *pp, struct pp_file *file);
void pp_pop_file(struct preprocessor *pp);
/* Never unwinds. */
void pp_close_all(struct preprocessor *pp);
/* The next token of the innermost file. Its last line always ends in a newline. */
void pp_read_token(struct preprocessor *pp, struct pp_token *token);

/* includes.c */
void pp_include(struct preprocessor *pp, const char *name, bool is_local, const struct source_location *location);
void pp_mark_once(struct preprocessor *pp);

/* directives.c */
/* The next token that is neither skipped nor part of a directive. PP_END comes only after the outermost file. */
void pp_read_text_token(struct preprocessor *pp, struct pp_token *token);

/* macros.c */
void pp_define_initial_macros(struct preprocessor *pp);
/* The tokens are the name and what follows it. */
void pp_define(struct preprocessor *pp, const struct pp_token *tokens, uint32_t count);
void pp_undefine(struct preprocessor *pp, const struct pp_token *name);
bool pp_is_defined(const struct preprocessor *pp, const struct pp_token *name);
void pp_read_expanded_token(struct preprocessor *pp, struct pp_token *token);
/* Expands the tokens of the current directive from "first" on, in place. In a condition, "defined" is evaluated. */
void pp_expand_directive(struct preprocessor *pp, uint32_t first, bool is_condition);

/* condition.y. False if it is malformed. */
bool pp_evaluate(
        struct preprocessor *pp, const struct pp_token *tokens, uint32_t count, const struct source_location *location);

#endif
