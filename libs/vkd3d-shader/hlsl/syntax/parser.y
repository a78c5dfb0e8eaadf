/* The grammar of HLSL. The rules only gather their parts and call syntax.h, which does the checking. */

%code requires {
#include "hlsl/syntax/syntax.h"
}

%code provides {
int hlsl_yylex(HLSL_YYSTYPE *value, HLSL_YYLTYPE *location, void *scanner);
}

%code {
#include "vkd3d-common/string_buffer.h"

#define YYMAXDEPTH HLSL_MAX_PARSER_DEPTH
#define YYMALLOC(size) arena_alloc(c->arena, 1, size)
#define YYFREE(memory) ((void)(memory))
/* A rule lies where its first symbol does, and so do the nodes and messages that its action makes. */
#define YYLLOC_DEFAULT(result, symbols, count) (c->location = (result) = YYRHSLOC(symbols, (count) ? 1 : 0))

#define AT(place) (c->location = (place))
#define DONE(expression) hlsl_finish(c, expression)
#define BINARY(name, a, place, b) (AT(place), DONE(hlsl_binary(c, HLSL_##name, a, b)))
#define NO_CODE ((struct hlsl_block){0})
#define NO_ITEMS ((struct hlsl_expressions){0})

static void yyerror(const HLSL_YYLTYPE *location, void *scanner, struct hlsl_compiler *c, const char *message)
{
    (void)scanner;
    AT(*location);
    if (!strcmp(message, "memory exhausted"))
        hlsl_error(c, HLSL_ERROR_LIMIT, "The source is nested too deeply for the parser's stack of %d entries.",
                HLSL_MAX_PARSER_DEPTH);
    else
        hlsl_error(c, HLSL_ERROR_SYNTAX, "S%s.", message + 1);
}

/* The token was read ahead, so the scope that made it a type may have closed since. */
static const struct hlsl_type *named_type(struct hlsl_compiler *c, const struct hlsl_name *name)
{
    const struct hlsl_type *type = hlsl_named_type(c, name);

    if (!type)
        hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "Type \"%s\" is not defined.", name->text);
    return type ? type : &hlsl_error_type;
}

static struct hlsl_expression *opaque(struct hlsl_compiler *c, const struct hlsl_type *type, const char *string)
{
    struct hlsl_expression *expression = hlsl_wrap(c, type, c->undefined);

    expression->string = string;
    return expression;
}
}

%define api.prefix {hlsl_yy}
%define api.token.prefix {TOKEN_}
%define api.pure full
%define api.location.type {hlsl_location}
%define parse.error verbose
%locations
%param {void *scanner}
%parse-param {struct hlsl_compiler *c}
%expect 0

%union {
    uint32_t number;
    const char *text;
    struct string_buffer *string;
    struct hlsl_name *name;
    const struct hlsl_name *namespace;
    const struct hlsl_type *type;
    struct hlsl_specifier specifier;
    struct hlsl_expression *expression;
    struct hlsl_expressions expressions;
    struct hlsl_block block;
    const struct hlsl_dimension *dimensions;
    struct hlsl_declarator *declarator;
    struct hlsl_reservation *reservation;
    struct hlsl_attribute *attributes;
    struct hlsl_fields *fields;
    struct hlsl_cases cases;
    struct hlsl_initializer initializer;
    struct hlsl_arms arms;
    struct hlsl_declaration *declaration;
    struct
    {
        struct hlsl_specifier specifier;
        struct hlsl_fields *fields;
    } members;
}

%token END 0 "end of file"
%token <name> IDENTIFIER "identifier" TYPE_NAME "type name" MODIFIER "modifier"
%token <name> OBJECT "object type" TEMPLATE "template type"
%token <expression> LITERAL "number"
%token <text> STRING "string"
%token <number> COMPOUND_ASSIGNMENT "assignment operator"
%token BREAK "break" CASE "case" CBUFFER "cbuffer" COMPILE "compile" COMPILE_SHADER "CompileShader"
%token CONTINUE "continue" DEFAULT "default" DISCARD "discard" DO "do" ELSE "else" FALSE "false" FOR "for"
%token FXGROUP "fxgroup" IF "if" INTERFACE "interface" MATRIX "matrix" NULL "NULL"
%token PACKOFFSET "packoffset" REGISTER "register"
%token RETURN "return" SAMPLER_STATE "sampler_state" STRUCT "struct" SWITCH "switch" TBUFFER "tbuffer"
%token TECHNIQUE_10 "technique10" TRUE "true" TYPEDEF "typedef" UNSIGNED "unsigned"
%token NAMESPACE "namespace" VECTOR "vector" VOID "void" WHILE "while"
%token <name> PASS "pass" TECHNIQUE "technique"
%token INCREMENT "++" DECREMENT "--" AND "&&" OR "||" EQUAL "==" NOT_EQUAL "!=" LESS_EQUAL "<=" GREATER_EQUAL ">="
%token SHIFT_LEFT "<<" SHIFT_RIGHT ">>"

%precedence THEN
%precedence "else"
%left "||"
%left "&&"
%left '|'
%left '^'
%left '&'
%left "==" "!="
%left '<' '>' "<=" ">="
%left "<<" ">>"
%left '+' '-'
%left '*' '/' '%'

%type <number> modifiers buffer_word state_blocks
%type <string> strings
%type <name> name
%type <type> simple_type type
%type <specifier> specifier type_definitions
%type <expression> postfix unary arithmetic binary assignment expression optional_expression
%type <expression> case_label sampler_state
%type <expressions> arguments argument_list initializer_list initializer_items
%type <block> declaration statement statements compound for_start simple_statement plain_statement if_head
%type <dimensions> dimensions
%type <declarator> declarator plain_declarator initialised_declarator buffer_head function_head
%type <initializer> initializer
%type <reservation> register_word
%type <attributes> attributes optional_attributes
%type <fields> fields structure_head bases
%type <arms> if_chain
%type <cases> cases
%type <declaration> variables variable_head
%type <members> members

%%

unit:
      %empty
    | unit buffer
    | unit global
    | unit technique
    | unit "namespace" name '{'
        {
            $<namespace>$ = c->namespace;
            c->namespace = hlsl_qualify(c, c->namespace, $3);
        }
      unit '}'                                      { c->namespace = $<namespace>5; }
    | unit "fxgroup" name annotations '{' modern_techniques '}'

global:
      ';'
    | declaration
    | function

name:
      IDENTIFIER
    | TYPE_NAME

/* Buffers */

buffer:
      buffer_word buffer_head annotations '{'
        {
            AT(@2);
            c->buffer = hlsl_new_buffer(c, $2->name->text, $2->reservations);
            c->buffer->is_texture = $1;
        }
      globals '}'                                   { c->buffer = c->buffers.items[0]; }

buffer_word:
      "cbuffer"                                     { $$ = false; }
    | "tbuffer"                                     { $$ = true; }
    | IDENTIFIER "cbuffer"
        {
            /* Only effects give this modifier a meaning. */
            if (strcmp($1->text, "single"))
                hlsl_error(c, HLSL_ERROR_MODIFIER, "\"%s\" is not a modifier of buffers.", $1->text);
            $$ = false;
        }

buffer_head:
      plain_declarator

globals:
      %empty
    | globals global

/* Types */

modifiers:
      MODIFIER                                      { $$ = $1->keyword->value; }
    | modifiers MODIFIER                            { $$ = hlsl_add_modifiers(c, $1, $2->keyword->value); }

specifier:
      type                                          { $$ = (struct hlsl_specifier){$1, 0}; }
    | modifiers type                                { $$ = hlsl_specify(c, $1, $2); }

simple_type:
      TYPE_NAME                                     { $$ = named_type(c, $1); }
    | "unsigned" TYPE_NAME                          { $$ = hlsl_unsigned_type(c, named_type(c, $2)); }
    | "vector"                                      { $$ = hlsl_vector_type(c, HLSL_FLOAT, 4); }
    | "vector" '<' specifier ',' arithmetic '>'     { $$ = hlsl_numeric_template(c, $3.type, NULL, $5); }
    | "matrix"                                      { $$ = hlsl_numeric_type(c, HLSL_MATRIX, HLSL_FLOAT, 4, 4); }
    | "matrix" '<' specifier ',' arithmetic ',' arithmetic '>'
                                                    { $$ = hlsl_numeric_template(c, $3.type, $5, $7); }

type:
      simple_type
    | "void"                                        { $$ = &hlsl_void_type; }
    | OBJECT                                        { $$ = hlsl_object_template(c, $1->keyword, NULL, NULL); }
    | TEMPLATE                                      { $$ = hlsl_object_template(c, $1->keyword, NULL, NULL); }
    | TEMPLATE '<' specifier '>'                    { $$ = hlsl_object_template(c, $1->keyword, &$3, NULL); }
    | TEMPLATE '<' specifier ',' arithmetic '>'     { $$ = hlsl_object_template(c, $1->keyword, &$3, $5); }
    | "struct" name                                 { $$ = hlsl_tagged_struct(c, $2); }
    | fields '}'                                    { $$ = hlsl_define_struct(c, $1); }

structure_head:
      "struct"                                      { $$ = hlsl_begin_struct(c, NULL, false); }
    | "struct" name                                 { $$ = hlsl_begin_struct(c, $2, false); }
    | "interface" name                              { $$ = hlsl_begin_struct(c, $2, true); }
    | bases

bases:
      "struct" name ':' TYPE_NAME
        {
            $$ = hlsl_begin_struct(c, $2, false);
            hlsl_add_base(c, $$, named_type(c, $4));
        }
    | bases ',' TYPE_NAME                           { hlsl_add_base(c, $$ = $1, named_type(c, $3)); }

fields:
      structure_head '{'
    | fields ';'
    | fields specifier name '('                     { hlsl_skip_method(c, scanner, $$ = $1, @2, $3); }
    | members ';'                                   { $$ = $1.fields; }

members:
      fields specifier initialised_declarator       { hlsl_add_field(c, $$.fields = $1, $$.specifier = $2, $3); }
    | members ',' initialised_declarator            { hlsl_add_field(c, $1.fields, $1.specifier, $3); $$ = $1; }

dimensions:
      %empty                                        { $$ = NULL; }
    | dimensions '[' optional_expression ']'        { AT(@2); $$ = hlsl_add_dimension(c, $1, $3); }

/* Declarations */

plain_declarator:
      name dimensions                               { $$ = hlsl_new_declarator(c, $1, $2); }
    | plain_declarator ':' name                     { hlsl_set_semantic(c, $$ = $1, $3); }
    | plain_declarator ':' "register" '(' register_word ')'
                                                    { hlsl_add_register(c, $$ = $1, $5, NULL, NULL); }
    | plain_declarator ':' "register" '(' register_word ',' register_word ')'
                                                    { hlsl_add_register(c, $$ = $1, $5, $7, NULL); }
    | plain_declarator ':' "register" '(' register_word ',' register_word ',' register_word ')'
                                                    { hlsl_add_register(c, $$ = $1, $5, $7, $9); }
    | plain_declarator ':' "packoffset" '(' name ')'
                                                    { hlsl_add_packoffset(c, $$ = $1, $5, NULL); }
    | plain_declarator ':' "packoffset" '(' name '.' name ')'
                                                    { hlsl_add_packoffset(c, $$ = $1, $5, $7); }

register_word:
      name                                          { $$ = hlsl_register_word(c, $1, NULL); }
    | name '[' expression ']'                       { $$ = hlsl_register_word(c, $1, $3); }

declarator:
      plain_declarator annotations

initializer:
      %empty                                        { $$ = (struct hlsl_initializer){0}; }
    | '=' assignment                                { $$ = (struct hlsl_initializer){0}; HLSL_PUSH(c, &$$.items) = $2; }
    | '=' sampler_state                             { $$ = (struct hlsl_initializer){0}; HLSL_PUSH(c, &$$.items) = $2; }
    | '=' initializer_list                          { $$ = (struct hlsl_initializer){.items = $2, .has_braces = true}; }
    | state_block                                   { $$ = (struct hlsl_initializer){0}; }
    | '{' state_blocks '}'                          { $$ = (struct hlsl_initializer){.state_block_count = $2}; }

initialised_declarator:
      declarator initializer                        { $1->initializer = $2; $$ = $1; }

initializer_list:
      '{' initializer_items '}'                     { $$ = $2; }
    | '{' initializer_items ',' '}'                 { $$ = $2; }

initializer_items:
      assignment                                    { $$ = NO_ITEMS; HLSL_PUSH(c, &$$) = $1; }
    | sampler_state                                 { $$ = NO_ITEMS; HLSL_PUSH(c, &$$) = $1; }
    | initializer_list
    | initializer_items ',' assignment              { $$ = $1; HLSL_PUSH(c, &$$) = $3; }
    | initializer_items ',' sampler_state           { $$ = $1; HLSL_PUSH(c, &$$) = $3; }
    | initializer_items ',' initializer_list
        {
            $$ = $1;
            hlsl_spend(c, $3.count);
            for (uint32_t i = 0; i < $3.count; ++i)
                HLSL_PUSH(c, &$$) = $3.items[i];
        }

variable_head:
      specifier declarator
        {
            $$ = HLSL_NEW(c, struct hlsl_declaration, 1);
            $$->specifier = $1;
            hlsl_begin_variable(c, $$, $2);
        }
    | variables ',' declarator                      { hlsl_begin_variable(c, $$ = $1, $3); }

variables:
      variable_head initializer                     { $1->declarator->initializer = $2; hlsl_end_variable(c, $$ = $1); }

type_definitions:
      "typedef" specifier declarator                { hlsl_define_type(c, $$ = $2, $3); }
    | type_definitions ',' declarator               { hlsl_define_type(c, $$ = $1, $3); }

declaration:
      variables ';'                                 { $$ = $1->code; }
    | type_definitions ';'                          { $$ = NO_CODE; }
    | specifier ';'
        {
            if ($1.type->class != HLSL_ERROR && !$1.type->tag && ($1.type->class != HLSL_STRUCT || !$1.type->name))
                hlsl_error(c, HLSL_ERROR_SYNTAX, "The declaration declares nothing.");
            $$ = NO_CODE;
        }

/* Functions */

attributes:
      '[' name ']'                                  { $$ = hlsl_add_attribute(c, NULL, $2, &NO_ITEMS); }
    | '[' name '(' argument_list ')' ']'            { $$ = hlsl_add_attribute(c, NULL, $2, &$4); }
    | attributes '[' name ']'                       { AT(@2); $$ = hlsl_add_attribute(c, $1, $3, &NO_ITEMS); }
    | attributes '[' name '(' argument_list ')' ']' { AT(@2); $$ = hlsl_add_attribute(c, $1, $3, &$5); }

optional_attributes:
      %empty                                        { $$ = NULL; }
    | attributes

function:
      prototype ';'                                 { hlsl_end_function(c, NULL); }
    | prototype '{'                                 { hlsl_begin_body(c); }
      statements '}'                                { hlsl_end_function(c, &$4); }

prototype:
      function_head                                 { hlsl_declare_function(c, NULL, $1); }
    | attributes function_head                      { hlsl_declare_function(c, $1, $2); }

function_head:
      specifier name '('                            { AT(@2); hlsl_begin_function(c, $1, $2); }
      parameters ')'                                { AT(@2); $$ = hlsl_new_declarator(c, $2, NULL); }
    | function_head ':' name                        { hlsl_set_semantic(c, $$ = $1, $3); }
    | function_head ':' "register" '(' register_word ')'

parameters:
      %empty
    | "void"
    | parameter_list

parameter_list:
      specifier initialised_declarator              { hlsl_add_parameter(c, $1, $2); }
    | parameter_list ',' specifier initialised_declarator
                                                    { hlsl_add_parameter(c, $3, $4); }

/* Statements */

statements:
      %empty                                        { $$ = NO_CODE; }
    | statements statement                          { $$ = $1; hlsl_concatenate(&$$, &$2); }

compound:
      '{'                                           { hlsl_open_scope(c); }
      statements '}'                                { hlsl_close_scope(c); $$ = $3; }

begin_loop:
      %empty                                        { hlsl_begin_breakable(c, HLSL_OP_LOOP); }

/* What a "for" declares belongs to the block around it. */
begin_for:
      %empty                                        { c->is_in_for_start = true; }

for_start:
      declaration
    | optional_expression ';'                       { $$ = $1 ? $1->code : NO_CODE; }

/* A chain of "else if" is a list, so that its length takes no room on the stack. */
statement:
      plain_statement
    | if_chain %prec THEN                           { $$ = hlsl_if_chain(c, &$1, NO_CODE); }
    | if_chain "else" plain_statement               { $$ = hlsl_if_chain(c, &$1, $3); }

if_head:
      optional_attributes "if" '(' expression ')'   { AT(@2); $$ = hlsl_begin_arm(c, $1, $4); }

if_chain:
      if_head statement                             { $$ = (struct hlsl_arms){0}; hlsl_end_arm(c, &$$, $1, $2); }
    | if_chain "else" if_head statement             { $$ = $1; hlsl_end_arm(c, &$$, $3, $4); }

plain_statement:
      simple_statement
    | attributes simple_statement                   { hlsl_check_attributes(c, $1, HLSL_ON_OTHER); $$ = $2; }
    | optional_attributes "while" begin_loop '(' expression ')' statement
                                                    { AT(@2); $$ = hlsl_end_loop(c, $1, NO_CODE, $5, $7, NULL, NULL); }
    | optional_attributes "do" begin_loop statement "while" '(' expression ')' ';'
                                                    { AT(@2); $$ = hlsl_end_loop(c, $1, NO_CODE, NULL, $4, NULL, $7); }
    | optional_attributes "for" begin_for '(' for_start begin_loop optional_expression ';' optional_expression ')'
      statement                                     { AT(@2); $$ = hlsl_end_loop(c, $1, $5, $7, $11, $9, NULL); }
    | optional_attributes "switch" '(' expression ')' '{'
                                                    { hlsl_begin_breakable(c, HLSL_OP_SWITCH); }
      cases '}'                                     { AT(@2); $$ = hlsl_end_switch(c, $1, $4, &$8); }

simple_statement:
      for_start
    | compound
    | "break" ';'                                   { $$ = hlsl_jump(c, HLSL_OP_BREAK); }
    | "continue" ';'                                { $$ = hlsl_jump(c, HLSL_OP_CONTINUE); }
    | "return" optional_expression ';'              { $$ = hlsl_return(c, $2); }
    | "discard" ';'                                 { hlsl_discard(c, hlsl_uint(c, ~0u)); $$ = hlsl_take_code(c); }

case_label:
      "case" expression ':'                         { $$ = $2; }
    | "default" ':'                                 { $$ = NULL; }

cases:
      case_label statements
        {
            $$ = (struct hlsl_cases){0};
            HLSL_PUSH(c, &$$) = hlsl_case(c, $1, $2);
        }
    | cases case_label statements                   { AT(@2); $$ = $1; HLSL_PUSH(c, &$$) = hlsl_case(c, $2, $3); }

/* Expressions */

strings:
      STRING
        {
            $$ = HLSL_NEW(c, struct string_buffer, 1);
            $$->arena = c->arena;
            string_buffer_puts($$, $1);
        }
    | strings STRING                                { string_buffer_puts($$ = $1, $2); }

/* Each level of the grammar costs a reduction for every operand, so there are as few as there can be. */
postfix:
      LITERAL
    | "true"                                        { $$ = hlsl_literal(c, HLSL_BOOL, 1); }
    | "false"                                       { $$ = hlsl_literal(c, HLSL_BOOL, 0); }
    | "NULL"                                        { $$ = opaque(c, &hlsl_null_type, NULL); }
    | strings                                       { $$ = opaque(c, &hlsl_string_type, $1->text); }
    | IDENTIFIER                                    { $$ = DONE(hlsl_identifier(c, $1)); }
    | '(' expression ')'                            { $$ = $2; }
    | IDENTIFIER '(' arguments ')'                  { $$ = DONE(hlsl_call(c, $1, &$3)); }
    | simple_type '(' argument_list ')'             { $$ = DONE(hlsl_construct(c, $1, &$3)); }
    | "compile" name name '(' arguments ')'         { $$ = opaque(c, &hlsl_null_type, NULL); }
    | "CompileShader" '(' name ',' name '(' arguments ')' ')'
                                                    { $$ = opaque(c, &hlsl_null_type, NULL); }
    | postfix '[' expression ']'                    { AT(@2); $$ = DONE(hlsl_subscript(c, $1, $3)); }
    | postfix '.' name                              { AT(@3); $$ = DONE(hlsl_member(c, $1, $3)); }
    | postfix '.' name '(' arguments ')'            { AT(@3); $$ = DONE(hlsl_call_method(c, $1, $3, &$5)); }
    | postfix "++"                                  { $$ = DONE(hlsl_increment(c, HLSL_ADD, $1, true)); }
    | postfix "--"                                  { $$ = DONE(hlsl_increment(c, HLSL_SUBTRACT, $1, true)); }

arguments:
      %empty                                        { $$ = NO_ITEMS; }
    | argument_list

argument_list:
      assignment                                    { $$ = NO_ITEMS; HLSL_PUSH(c, &$$) = $1; }
    | argument_list ',' assignment                  { $$ = $1; HLSL_PUSH(c, &$$) = $3; }

unary:
      postfix
    | "++" unary                                    { $$ = DONE(hlsl_increment(c, HLSL_ADD, $2, false)); }
    | "--" unary                                    { $$ = DONE(hlsl_increment(c, HLSL_SUBTRACT, $2, false)); }
    | '+' unary                                     { $$ = DONE(hlsl_unary(c, '+', $2)); }
    | '-' unary                                     { $$ = DONE(hlsl_unary(c, '-', $2)); }
    | '~' unary                                     { $$ = DONE(hlsl_unary(c, '~', $2)); }
    | '!' unary                                     { $$ = DONE(hlsl_unary(c, '!', $2)); }
    | '(' specifier dimensions ')' unary
        {
            $$ = DONE(hlsl_cast(c, $5, hlsl_apply_dimensions(c, $2.type, $3, false)));
        }

/* This level has no '>', so that it can stand between angle brackets. */
arithmetic:
      unary
    | arithmetic '*' arithmetic                     { $$ = BINARY(MULTIPLY, $1, @2, $3); }
    | arithmetic '/' arithmetic                     { $$ = BINARY(DIVIDE, $1, @2, $3); }
    | arithmetic '%' arithmetic                     { $$ = BINARY(MODULO, $1, @2, $3); }
    | arithmetic '+' arithmetic                     { $$ = BINARY(ADD, $1, @2, $3); }
    | arithmetic '-' arithmetic                     { $$ = BINARY(SUBTRACT, $1, @2, $3); }
    | arithmetic "<<" arithmetic                    { $$ = BINARY(SHIFT_LEFT, $1, @2, $3); }
    | arithmetic ">>" arithmetic                    { $$ = BINARY(SHIFT_RIGHT, $1, @2, $3); }

binary:
      arithmetic
    | binary '<' binary                             { $$ = BINARY(LESS, $1, @2, $3); }
    | binary '>' binary                             { $$ = BINARY(GREATER, $1, @2, $3); }
    | binary "<=" binary                            { $$ = BINARY(LESS_EQUAL, $1, @2, $3); }
    | binary ">=" binary                            { $$ = BINARY(GREATER_EQUAL, $1, @2, $3); }
    | binary "==" binary                            { $$ = BINARY(EQUAL, $1, @2, $3); }
    | binary "!=" binary                            { $$ = BINARY(NOT_EQUAL, $1, @2, $3); }
    | binary '&' binary                             { $$ = BINARY(BIT_AND, $1, @2, $3); }
    | binary '^' binary                             { $$ = BINARY(BIT_XOR, $1, @2, $3); }
    | binary '|' binary                             { $$ = BINARY(BIT_OR, $1, @2, $3); }
    | binary "&&" binary                            { $$ = BINARY(LOGIC_AND, $1, @2, $3); }
    | binary "||" binary                            { $$ = BINARY(LOGIC_OR, $1, @2, $3); }

assignment:
      binary
    | binary '?' expression ':' assignment          { AT(@2); $$ = DONE(hlsl_conditional(c, $1, $3, $5)); }
    | unary '=' assignment                          { AT(@2); $$ = DONE(hlsl_assign(c, HLSL_ASSIGN, $1, $3)); }
    | unary COMPOUND_ASSIGNMENT assignment          { AT(@2); $$ = DONE(hlsl_assign(c, $2, $1, $3)); }

expression:
      assignment
    | expression ',' assignment                     { hlsl_evaluate(c, $1); $$ = DONE($3); }

optional_expression:
      %empty                                        { $$ = NULL; }
    | expression

/* Effects. A source may hold their annotations, states and techniques; these are checked, then dropped. */

annotations:
      %empty
    | '<' annotation_list '>'

annotation_list:
      %empty
    | annotation_list specifier name dimensions '=' state_value ';'

state_value:
      assignment                                    { (void)$1; }
    | initializer_list                              { (void)$1; }
    | sampler_state                                 { (void)$1; }
    | '<' arithmetic '>'                            { (void)$2; }

sampler_state:
      "sampler_state" state_block
        {
            if (c->function)
                hlsl_error(c, HLSL_ERROR_SYNTAX, "\"sampler_state\" may only initialise a global variable.");
            $$ = opaque(c, hlsl_object_type(c, "sampler", HLSL_SAMPLER, HLSL_SHAPE_NONE), NULL);
        }

state_blocks:
      state_block                                   { $$ = 1; }
    | state_blocks ',' state_block                  { $$ = $1 + 1; }

state_block:
      '{' '}'
    | '{' state_start states '}'                    { --c->state_block_depth; }

state_start:
      %empty                                        { ++c->state_block_depth; }

states:
      state
    | states state

state:
      state_name '=' state_value ';'
    | state_name '[' LITERAL ']' '=' state_value ';'
    | IDENTIFIER '(' arguments ')' ';'              { hlsl_check_state_call(c, $1, $3.count); }

state_name:
      IDENTIFIER                                    { (void)$1; }
    | TYPE_NAME                                     { (void)$1; }
    | OBJECT                                        { (void)$1; }

technique:
      "technique" technique_body                    { (void)$1; }
    | "technique10" technique_body

modern_techniques:
      "technique10" technique_body
    | modern_techniques "technique10" technique_body

technique_body:
      optional_name annotations '{' passes '}'

optional_name:
      %empty
    | name                                          { (void)$1; }

passes:
      %empty
    | passes ';'
    | passes "pass" optional_name annotations state_block
