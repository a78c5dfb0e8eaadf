/* Splits text into preprocessing tokens. sources.c has already taken out line continuations and carriage returns. */
%top{
#include "hlsl/preprocessor/preprocessor.h"

#define YY_DECL static enum pp_token_kind scan_kind(void *yyscanner)
#define YY_INPUT(buffer, result, size) ((result) = 0)
#define YY_FATAL_ERROR(message) fail_invalid(yyget_extra(yyscanner), PP_ERROR_SYNTAX, "%s.", message)
/* Flex defines this whether or not YY_FATAL_ERROR uses it. */
static void yy_fatal_error(const char *message, void *scanner) __attribute__((unused));
}

%option 8bit full never-interactive reentrant warn nodefault
%option prefix="pp_yy" extra-type="struct shader_context *"
%option noinput nounput nounistd noyywrap noyyalloc noyyrealloc noyyfree

NAME        [A-Za-z_][A-Za-z0-9_]*

%%

[ \t\f\v]+                                      |
"//"[^\n]*                                      { return PP_SPACE; }
"/*"([^*]|\*+[^*/])*\**"/"?                     { return PP_BLOCK_COMMENT; }
\n                                              { return PP_NEWLINE; }

    /* To fxc a qualified name is one identifier, which may name a macro. */
"::"?{NAME}("::"{NAME})*                        { return PP_IDENTIFIER; }
    /* Unlike in C, a second dot starts a new token: the "x" of 1.0.x may be a macro's parameter. */
0[xX][A-Za-z0-9_]*                              |
([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[A-Za-z0-9_]* |
[0-9]+\.#(INF|IND|QNAN)[A-Za-z0-9_]*            { return PP_NUMBER; }
\"([^"\\\n]|\\.)*\"                             { return PP_STRING; }
    /* An open string takes the rest of its line, so that no line is scanned once for each of its quotes. */
\"([^"\\\n]|\\.)*                               |
'([^'\\\n]|\\[^'\n]{1,3}|\\')'                  { return PP_CHARACTER; }

"##"|"++"|"--"|"&&"|"||"|"<<"=?|">>"=?          |
[-+*/%&|^<>=!]=                                 |
.                                               { return PP_PUNCTUATOR; }

<<EOF>>                                         { return PP_END; }

%%

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return arena_alloc(&yyget_extra(scanner)->arena, size, 1);
}

/* Only buffers that flex fills, and stacks of buffers, grow; there are none. */
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    (void)memory, (void)size, (void)scanner;
    return NULL;
}

void yyfree(void *memory, yyscan_t scanner)
{
    (void)memory, (void)scanner;
}

void *pp_scanner_create(struct shader_context *context, char *text, uint32_t length)
{
    yyscan_t scanner = NULL;

    yylex_init_extra(context, &scanner);
    yy_scan_buffer(text, (yy_size_t)length + 2, scanner);
    return scanner;
}

void pp_scan(void *scanner, struct pp_token *token)
{
    token->kind = (uint8_t)scan_kind(scanner);
    token->text = yyget_text(scanner);
    token->length = token->kind == PP_END ? 0 : (uint32_t)yyget_leng(scanner);
}
