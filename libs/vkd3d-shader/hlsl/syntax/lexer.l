/* Splits preprocessed text into tokens. Keywords are found in names.c, once for each distinct name. */
%top{
#include "hlsl/syntax/parser.tab.h"
}

%{
static int scan_name(struct hlsl_compiler *c, HLSL_YYSTYPE *value, const char *text, size_t length, char next);
static void refuse_character(struct hlsl_compiler *c, const unsigned char *bytes, size_t length);

#define YYSTYPE HLSL_YYSTYPE
#define YYLTYPE HLSL_YYLTYPE
#define YY_INPUT(buffer, result, size) ((result) = 0)
#define YY_USER_ACTION *yylloc = yyextra->scanned_start + (hlsl_location)(yytext - yyextra->scanned_text);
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
word        [A-Za-z_][A-Za-z0-9_]*
packing     "#pragma"{gap}"pack_matrix"{gap}"("{gap}

%%

[ \t\n\v\f]+    ;
{packing}"row_major"{gap}")".*      yyextra->default_majority = HLSL_ROW_MAJOR;
{packing}"column_major"{gap}")".*   yyextra->default_majority = HLSL_COLUMN_MAJOR;
"#pragma".*     ;
"#line ".*      ;

"asm"[ \t\n]*"{"[^}]*"}"    return TOKEN_ASSEMBLY;
[0-3](?i:weights) |
{word}("::"{word}){0,8}     return scan_name(yyextra, yylval, yytext, yyleng, yyg->yy_hold_char);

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
[-+*/%&|^~!<>=?:;,.(){}\[\]]    return yytext[0];

[\xc2-\xdf][\x80-\xbf] |
[\xe0-\xef][\x80-\xbf]{2} |
[\xf0-\xf4][\x80-\xbf]{3} |
. {
    yyextra->location = *yylloc;
    refuse_character(yyextra, (const unsigned char *)yytext, yyleng);
}

<<EOF>> {
    *yylloc = yyextra->text_length;
    return TOKEN_END;
}

%%

/* The scanner has put a null in place of "next", the character after the name. */
static int scan_name(struct hlsl_compiler *c, HLSL_YYSTYPE *value, const char *text, size_t length, char next)
{
    struct hlsl_name *name = hlsl_intern(c, text, length);

    /* A state's named value may be spelled like a keyword or a type, but is never a member or a function. */
    if (c->effect.state && text[-1] != '.' && next != '(' && (value->expression = hlsl_named_state_value(c, name)))
        return TOKEN_LITERAL;
    value->name = name;
    for (text += length; value->name->keyword && (next == ' ' || next == '\t' || next == '\n');)
        next = *++text;
    return hlsl_token_of_name(c, value->name, next);
}

/* Several bytes are a character in UTF-8. */
static void refuse_character(struct hlsl_compiler *c, const unsigned char *bytes, size_t length)
{
    uint32_t code = length == 1 ? bytes[0] : bytes[0] & (0x7fu >> length);

    for (size_t i = 1; i < length; ++i)
        code = code << 6 | (bytes[i] & 0x3f);
    if (code == '"' || code == '\'')
        hlsl_error(c, HLSL_ERROR_SYNTAX, "The quote %c is not closed.", (int)code);
    else if (code > ' ' && code < 0x7f)
        hlsl_error(c, HLSL_ERROR_SYNTAX, "Character '%c' is not allowed here.", (int)code);
    else if (length == 1 && code > 0x7f)
        hlsl_error(c, HLSL_ERROR_SYNTAX, "Byte 0x%02X is allowed only in comments and strings.", code);
    else
        hlsl_error(c, HLSL_ERROR_SYNTAX, "Character U+%04X%s is allowed only in comments and strings.", code,
                code == 0xa0 ? " (no-break space)" : code == 0xfeff ? " (byte-order mark)" : "");
    hlsl_stop_on_error(c);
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

static void parse_text(struct hlsl_compiler *c, char *text, size_t length, hlsl_location start)
{
    const char *const outer_text = c->scanned_text;
    const hlsl_location outer_start = c->scanned_start;
    yyscan_t scanner;

    c->scanned_text = text;
    c->scanned_start = start;
    yylex_init_extra(c, &scanner);
    yy_scan_buffer(text, length + 2, scanner);
    if (hlsl_yyparse(scanner, c))
        hlsl_stop_on_error(c);
    c->scanned_text = outer_text;
    c->scanned_start = outer_start;
}

void hlsl_parse_part(struct hlsl_compiler *c, hlsl_location start, hlsl_location end, char ending)
{
    char *text = HLSL_NEW(c, char, (size_t)(end - start) + 3);

    hlsl_spend(c, end - start + 64);
    memcpy(text, c->text + start, end - start);
    text[end - start] = ending;
    parse_text(c, text, end - start + 1, start);
}

void hlsl_parse(struct hlsl_compiler *c)
{
    c->buffer = hlsl_new_buffer(c, "$Globals", NULL);
    hlsl_new_buffer(c, "$Params", NULL);
    parse_text(c, c->text, c->text_length, 0);
    hlsl_define_dispatchers(c);
}
