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

static struct hlsl_expressions list_of(struct hlsl_compiler *c, struct hlsl_expression *item)
{
    struct hlsl_expressions list = {0};

    HLSL_PUSH(c, &list) = item;
    return list;
}

static void open_buffer(struct hlsl_compiler *c, const struct hlsl_buffer *kind, const struct hlsl_declarator *head)
{
    c->location = head->location;
    c->buffer = hlsl_new_buffer(c, head->name->text, head->reservations);
    c->buffer->is_texture = kind->is_texture;
    c->buffer->is_shared = kind->is_shared;
    c->buffer->is_single = kind->is_single;
    c->buffer->annotations = head->annotations;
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
    struct hlsl_buffer *buffer;
    struct hlsl_states states;
    struct hlsl_annotations annotations;
    struct
    {
        struct hlsl_annotations list;
        struct hlsl_specifier specifier;
    } annotation_group;
}

%token END 0 "end of file"
%token <name> IDENTIFIER "identifier" TYPE_NAME "type name" MODIFIER "modifier"
%token <name> OBJECT "object type" TEMPLATE "template type"
%token <expression> LITERAL "number"
%token <text> STRING "string"
%token <number> COMPOUND_ASSIGNMENT "assignment operator"
%token ASSEMBLY "asm"
%token BREAK "break" CASE "case" CBUFFER "cbuffer" COMPILE "compile" COMPILE_SHADER "CompileShader"
%token CONTINUE "continue" DEFAULT "default" DISCARD "discard" DO "do" ELSE "else" FALSE "false" FOR "for"
%token FXGROUP "fxgroup" IF "if" INTERFACE "interface" MATRIX "matrix" NULL "NULL"
%token PACKOFFSET "packoffset" REGISTER "register"
%token RETURN "return" SAMPLER_STATE "sampler_state" STRUCT "struct" SWITCH "switch" TBUFFER "tbuffer"
%token TRUE "true" TYPEDEF "typedef" UNSIGNED "unsigned"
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

%type <number> modifiers
%type <string> strings
%type <name> name optional_name state_name pass_word
%type <type> simple_type type
%type <specifier> specifier type_definitions
%type <expression> postfix unary arithmetic binary assignment expression optional_expression
%type <expression> case_label sampler_state
%type <expressions> arguments argument_list initializer_list initializer_items state_blocks
%type <block> declaration statement statements compound for_start simple_statement plain_statement if_head
%type <dimensions> dimensions
%type <declarator> declarator plain_declarator initialised_declarator function_head annotation
%type <initializer> initializer state_value
%type <reservation> register_word
%type <attributes> attributes optional_attributes
%type <fields> fields structure_head bases
%type <arms> if_chain
%type <cases> cases
%type <declaration> variables variable_head
%type <members> members
%type <buffer> buffer_word buffer_kind
%type <annotations> annotations annotation_list
%type <annotation_group> annotation_group
%type <states> state_block states

%%

unit:
      %empty
    | unit buffer
    | unit global
    | unit technique
    | unit group
    | unit "namespace" name '{'
        {
            $<namespace>$ = c->namespace;
            c->namespace = hlsl_qualify(c, c->namespace, $3);
        }
      unit '}'                                      { c->namespace = $<namespace>5; }

global:
      ';'
    | declaration
    | function

name:
      IDENTIFIER
    | TYPE_NAME

/* Buffers */

buffer:
      buffer_kind declarator '{'                    { open_buffer(c, $1, $2); }
      globals '}'                                   { c->buffer = c->buffers.items[0]; }

buffer_word:
      "cbuffer"                                     { $$ = HLSL_NEW(c, struct hlsl_buffer, 1); }
    | "tbuffer"                                     { ($$ = HLSL_NEW(c, struct hlsl_buffer, 1))->is_texture = true; }

/* Only effects give these modifiers a meaning. */
buffer_kind:
      buffer_word
    | IDENTIFIER buffer_word
        {
            if (strcmp($1->text, "single"))
                hlsl_error(c, HLSL_ERROR_MODIFIER, "\"%s\" is not a modifier of buffers.", $1->text);
            ($$ = $2)->is_single = true;
        }
    | modifiers buffer_word
        {
            if ($1 != HLSL_SHARED)
                hlsl_error(c, HLSL_ERROR_MODIFIER, "A buffer may only be \"shared\" or \"single\".");
            ($$ = $2)->is_shared = true;
        }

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
      plain_declarator annotations                  { ($$ = $1)->annotations = $2; }

initializer:
      %empty                                        { $$ = (struct hlsl_initializer){0}; }
    | '=' assignment                                { $$ = (struct hlsl_initializer){.items = list_of(c, $2)}; }
    | '=' sampler_state                             { $$ = (struct hlsl_initializer){.items = list_of(c, $2)}; }
    | '=' initializer_list                          { $$ = (struct hlsl_initializer){.items = $2, .has_braces = true}; }
    | state_block
        {
            $$ = (struct hlsl_initializer){.state_blocks = list_of(c, hlsl_states_literal(c, &$1))};
        }
    | '{' state_blocks '}'
        {
            $$ = (struct hlsl_initializer){.has_braces = true, .state_blocks = $2};
        }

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
    | "NULL"                                        { $$ = hlsl_wrap(c, &hlsl_null_type, c->undefined); }
    | "asm"                                         { $$ = hlsl_assembly_literal(c); }
    | strings                                       { $$ = hlsl_string_literal(c, $1->text); }
    | IDENTIFIER                                    { $$ = DONE(hlsl_identifier(c, $1)); }
    | '(' expression ')'                            { $$ = $2; }
    | IDENTIFIER '(' arguments ')'                  { $$ = DONE(hlsl_call(c, $1, &$3)); }
    | simple_type '(' argument_list ')'             { $$ = DONE(hlsl_construct(c, $1, &$3)); }
    | "compile" name name '(' arguments ')'         { $$ = hlsl_shader_literal(c, $2, $3, &$5); }
    | "CompileShader" '(' name ',' name '(' arguments ')' ')'
                                                    { $$ = hlsl_shader_literal(c, $3, $5, &$7); }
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

/* Effects. A source for another profile may hold their annotations, states and techniques, which are dropped. */

annotations:
      %empty                                        { $$ = (struct hlsl_annotations){0}; }
    | '<' annotation_list '>'                       { $$ = $2; }

annotation_list:
      %empty                                        { $$ = (struct hlsl_annotations){0}; }
    | annotation_group ';'                          { $$ = $1.list; }

annotation_group:
      annotation_list specifier annotation
        {
            const struct hlsl_type *type = $2.type;

            if (type->class == HLSL_STRUCT && type->count && type->fields[0].location > @2 && hlsl_is_effect(c))
                hlsl_error(c, HLSL_ERROR_SYNTAX, "An annotation cannot define a structure.");
            $$.list = $1;
            $$.specifier = $2;
            hlsl_add_annotation(c, &$$.list, &$2, $3);
        }
    | annotation_group ',' annotation               { $$ = $1; hlsl_add_annotation(c, &$$.list, &$1.specifier, $3); }

annotation:
      name dimensions '=' state_value               { ($$ = hlsl_new_declarator(c, $1, $2))->initializer = $4; }

state_value:
      assignment                                    { $$ = (struct hlsl_initializer){.items = list_of(c, $1)}; }
    | sampler_state                                 { $$ = (struct hlsl_initializer){.items = list_of(c, $1)}; }
    | '<' arithmetic '>'                            { $$ = (struct hlsl_initializer){.items = list_of(c, $2)}; }
    | initializer_list                              { $$ = (struct hlsl_initializer){.items = $1, .has_braces = true}; }

sampler_state:
      "sampler_state" state_block                   { $$ = hlsl_sampler_literal(c, &$2); }

state_blocks:
      state_block                                   { $$ = list_of(c, hlsl_states_literal(c, &$1)); }
    | state_blocks ',' state_block
        {
            struct hlsl_expression *block = hlsl_states_literal(c, &$3);

            $$ = $1;
            HLSL_PUSH(c, &$$) = block;
        }

state_block:
      '{' '}'                                       { $$ = (struct hlsl_states){0}; }
    | '{' states '}'                                { $$ = $2; }

/* The scanner knows a state's named values from its head to its semicolon, so neither rule may read a token ahead. */
states:
      state_head state_value ';'                    { $$ = (struct hlsl_states){0}; hlsl_end_state(c, &$$, &$2.items); }
    | state_call arguments ')' ';'                  { $$ = (struct hlsl_states){0}; hlsl_end_state_call(c, &$$, &$2); }
    | states state_head state_value ';'             { $$ = $1; hlsl_end_state(c, &$$, &$3.items); }
    | states state_call arguments ')' ';'           { $$ = $1; hlsl_end_state_call(c, &$$, &$3); }

state_head:
      state_name '='                                { hlsl_begin_state(c, $1, NULL, @2); }
    | state_name '[' LITERAL ']' '='                { hlsl_begin_state(c, $1, $3, @5); }

state_call:
      IDENTIFIER '('                                { hlsl_begin_state_call(c, $1); }

state_name:
      IDENTIFIER
    | TYPE_NAME
    | OBJECT

group:
      "fxgroup" name annotations '{'                { hlsl_begin_group(c, $2, &$3); }
      techniques '}'                                { c->effect.group = NULL; }

techniques:
      technique
    | techniques technique
    | techniques ';'

technique:
      technique_head '{' passes '}'

technique_head:
      "technique" optional_name annotations         { hlsl_begin_technique(c, $1->keyword->value, $2, &$3); }

optional_name:
      %empty                                        { $$ = NULL; }
    | name

/* Other spellings of "pass" are not reserved. */
passes:
      %empty
    | passes ';'
    | passes pass_word optional_name annotations state_block
                                                    { AT(@2); hlsl_add_pass(c, $2, $3, &$4, &$5); }

pass_word:
      "pass"
    | IDENTIFIER
