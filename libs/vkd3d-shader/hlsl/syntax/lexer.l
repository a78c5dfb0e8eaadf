/* Splits preprocessed text into tokens. Keywords are found in names.c, once for each distinct name. */
%top{
#include "hlsl/syntax/parser.tab.h"
}

%{
static int scan_name(struct hlsl_compiler *c, HLSL_YYSTYPE *value, const char *text, size_t length, char next);

#define YYSTYPE HLSL_YYSTYPE
#define YYLTYPE HLSL_YYLTYPE
#define YY_INPUT(buffer, result, size) ((result) = 0)
#define YY_USER_ACTION *yylloc = (hlsl_location)(yytext - yyextra->text);
#define YY_FATAL_ERROR(message) \
    ((void)yy_fatal_error, fail_invalid(((struct yyguts_t *)yyscanner)->yyextra_r->context, HLSL_ERROR_SYNTAX, "%s.", message))
#define ASSIGNMENT(name) return yylval->number = HLSL_##name, TOKEN_COMPOUND_ASSIGNMENT
%}

%option reentrant bison-bridge bison-locations prefix="hlsl_yy" extra-type="struct hlsl_compiler *"
%option 8bit full ecs never-interactive nodefault noinput nounput noyywrap nounistd noyyalloc noyyrealloc noyyfree

gap         [ \t]*
digits      [0-9]+
exponent    [eE][-+]?{digits}
fraction    {digits}\.[0-9]*|\.{digits}
whole       0[xX][0-9a-fA-F]+|{digits}
packing     "#pragma"{gap}"pack_matrix"{gap}"("{gap}

%%

[ \t\n\v\f]+    ;
{packing}"row_major"{gap}")".*      yyextra->default_majority = HLSL_ROW_MAJOR;
{packing}"column_major"{gap}")".*   yyextra->default_majority = HLSL_COLUMN_MAJOR;
"#pragma".*     ;
"#line ".*      ;

"asm"[ \t\n]*"{"[^}]*"}"    return TOKEN_NULL;
[A-Za-z_][A-Za-z0-9_]*      return scan_name(yyextra, yylval, yytext, yyleng, yyg->yy_hold_char);

({fraction}{exponent}?|{digits}{exponent})[fFhHlL]? |
{digits}[fFhH] |
"1.#INF" {
    yyextra->location = *yylloc;
    yylval->expression = hlsl_scan_real(yyextra, yytext);
    return TOKEN_LITERAL;
}

{whole}([uU][lL]{0,2}|[lL]{1,2}[uU]?)? {
    yyextra->location = *yylloc;
    yylval->expression = hlsl_scan_integer(yyextra, yytext);
    return TOKEN_LITERAL;
}

"'"[^'\\\n]"'" {
    yylval->expression = hlsl_literal(yyextra, HLSL_INT, (unsigned char)yytext[1]);
    return TOKEN_LITERAL;
}

\"([^"\\\n]|\\.)*\" {
    yylval->text = arena_strndup(yyextra->arena, yytext + 1, yyleng - 2);
    return TOKEN_STRING;
}

"++"    return TOKEN_INCREMENT;
"--"    return TOKEN_DECREMENT;
"&&"    return TOKEN_AND;
"||"    return TOKEN_OR;
"=="    return TOKEN_EQUAL;
"!="    return TOKEN_NOT_EQUAL;
"<="    return TOKEN_LESS_EQUAL;
">="    return TOKEN_GREATER_EQUAL;
"<<"    return TOKEN_SHIFT_LEFT;
">>"    return TOKEN_SHIFT_RIGHT;
"+="    ASSIGNMENT(ADD);
"-="    ASSIGNMENT(SUBTRACT);
"*="    ASSIGNMENT(MULTIPLY);
"/="    ASSIGNMENT(DIVIDE);
"%="    ASSIGNMENT(MODULO);
"&="    ASSIGNMENT(BIT_AND);
"|="    ASSIGNMENT(BIT_OR);
"^="    ASSIGNMENT(BIT_XOR);
"<<="   ASSIGNMENT(SHIFT_LEFT);
">>="   ASSIGNMENT(SHIFT_RIGHT);
.       return (unsigned char)yytext[0];

<<EOF>> {
    *yylloc = yyextra->text_length;
    return TOKEN_END;
}

%%

/* The scanner has put a null in place of the character after the name. */
static int scan_name(struct hlsl_compiler *c, HLSL_YYSTYPE *value, const char *text, size_t length, char next)
{
    value->name = hlsl_intern(c, text, length);
    return hlsl_token_of_name(value->name, next == ' ' || next == '\t' || next == '\n' ? text + length + 1 : "");
}

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return arena_alloc(yyget_extra(scanner)->arena, 1, size);
}

/* Only a scanner that reads a file or nests buffers would call this. */
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    (void)memory;
    (void)size;
    context_unwind(yyget_extra(scanner)->context, VKD3D_ERROR_OUT_OF_MEMORY);
}

void yyfree(void *memory, yyscan_t scanner)
{
    (void)memory;
    (void)scanner;
}

void hlsl_parse(struct hlsl_compiler *c)
{
    yyscan_t scanner;

    c->buffer = hlsl_new_buffer(c, "$Globals", NULL);
    hlsl_new_buffer(c, "$Params", NULL);
    yylex_init_extra(c, &scanner);
    yy_scan_buffer(c->text, (size_t)c->text_length + 2, scanner);
    hlsl_yyparse(scanner, c);
}
