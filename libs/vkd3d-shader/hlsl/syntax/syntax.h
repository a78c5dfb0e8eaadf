/* What the grammar's rules call to check the source and turn it into IR.
 *
 * Every rule that yields code returns it in an hlsl_block, alone or inside an expression. The functions here move
 * their operands' code to the compiler's current block, in the order of evaluation, and add their own; the rule then
 * collects the whole with hlsl_finish() or hlsl_take_code(). */
#ifndef VKD3D_HLSL_SYNTAX_H
#define VKD3D_HLSL_SYNTAX_H

#include "hlsl/compiler.h"

struct hlsl_keyword
{
    const char *text;
    uint16_t token;
    /* For the name of an object type. */
    uint8_t object, shape, variant;
    /* A modifier, an enum fx_4_object, or a technique's version of Direct3D. */
    uint32_t value;
};

struct hlsl_symbol
{
    struct hlsl_name *name;
    struct hlsl_symbol *shadowed, *previous;
    uint32_t depth;
    /* One of these. */
    struct hlsl_variable *variable;
    const struct hlsl_type *type;
    bool is_struct_tag;
    /* Such a variable may take the name of another in its scope, or lose its own to one. */
    bool controls_loop;
    /* A static member that has had no initializer, so that a definition outside its structure may follow. */
    bool awaits_definition;
};

enum hlsl_place_kind
{
    HLSL_PLACE_VARIABLE,
    /* Group-shared memory, or an element of a structured buffer. */
    HLSL_PLACE_MEMORY,
    HLSL_PLACE_TEXEL,
};

/* Where an expression's value is kept. It is loaded only once it is needed, and may be assigned to. */
struct hlsl_place
{
    uint8_t kind;
    bool is_read_only;
    /* For a numeric type: the word of each component, counted from the address, and hlsl_run_words(). */
    uint8_t words[16], run;
    /* Whether the components are still evenly spaced. */
    bool is_regular;
    struct hlsl_address address;
    const struct hlsl_value *indices;
    /* For a resource. */
    const struct hlsl_type *resource;
    struct hlsl_value handle, coordinates;
};

struct hlsl_memory
{
    /* The element's node is NULL for raw memory. The offset is in bytes. */
    struct hlsl_value handle, element, offset;
};

struct hlsl_expression
{
    struct hlsl_block code;
    const struct hlsl_type *type;
    /* By component; NULL until they are loaded from the place. */
    const struct hlsl_value *values;
    struct hlsl_place *place;
    /* What a cast was applied to, so that an output argument can reach through it. */
    struct hlsl_expression *uncast;

    /* A literal keeps its full precision until it is given a type, unless a suffix has made it a float or a half. */
    bool is_literal, has_suffix;
    double literal;
    const char *string;

    /* A texture's "mips" or "sample" takes two subscripts; this is the first. */
    bool wants_level;
    struct hlsl_value level;
};

struct hlsl_expressions
{
    struct hlsl_expression **items;
    uint32_t count, capacity;
};

enum hlsl_operator
{
    HLSL_ADD,
    HLSL_SUBTRACT,
    HLSL_MULTIPLY,
    HLSL_DIVIDE,
    HLSL_MODULO,
    HLSL_MINIMUM,
    HLSL_MAXIMUM,
    HLSL_SHIFT_LEFT,
    HLSL_SHIFT_RIGHT,
    HLSL_BIT_AND,
    HLSL_BIT_OR,
    HLSL_BIT_XOR,
    HLSL_LESS,
    HLSL_GREATER,
    HLSL_LESS_EQUAL,
    HLSL_GREATER_EQUAL,
    HLSL_EQUAL,
    HLSL_NOT_EQUAL,
    HLSL_LOGIC_AND,
    HLSL_LOGIC_OR,
    /* As the operator of an assignment. */
    HLSL_ASSIGN,
};

/* A type with the modifiers that were written before it. */
struct hlsl_specifier
{
    const struct hlsl_type *type;
    uint32_t modifiers;
};

struct hlsl_dimension
{
    /* The dimension to its left. */
    const struct hlsl_dimension *outer;
    /* 0 if the brackets are empty. */
    uint32_t length;
};

struct hlsl_initializer
{
    struct hlsl_expressions items;
    bool has_braces;
    /* With braces, these are a list. */
    struct hlsl_expressions state_blocks;
};

struct hlsl_declarator
{
    struct hlsl_name *name;
    hlsl_location location;
    const struct hlsl_dimension *dimensions;
    struct hlsl_semantic semantic;
    struct hlsl_reservation *reservations;
    struct hlsl_annotations annotations;
    struct hlsl_initializer initializer;
};

/* A list of variables that share a specifier. */
struct hlsl_declaration
{
    struct hlsl_specifier specifier;
    struct hlsl_block code;
    /* Of the last one so far. The symbol is NULL until the name is visible. */
    struct hlsl_declarator *declarator;
    struct hlsl_variable *variable;
    struct hlsl_symbol *symbol;
    /* What its initializer has named. */
    bool names_itself, names_changing_variable;
};

/* A method may use what its structure declares after it, so it is only skipped at first. */
struct hlsl_method
{
    struct hlsl_method *next;
    const struct hlsl_name *name, *owner;
    hlsl_location start, body, end;
};

/* A structure or an interface that is being defined. */
struct hlsl_fields
{
    struct hlsl_field *items;
    uint32_t count, capacity;
    struct hlsl_method *methods;
    /* These may be NULL. */
    struct hlsl_name *name;
    const struct hlsl_type *base;
    const struct hlsl_interfaces *interfaces;
    struct hlsl_fields *outer;
    bool is_interface, has_static_members;
};

struct hlsl_interfaces
{
    const struct hlsl_interfaces *next;
    const struct hlsl_type *type;
};

/* A chain of "else if". Each block ends in an IF that has no "else" yet. */
struct hlsl_arms
{
    struct hlsl_block *items;
    uint32_t count, capacity;
};

/* What an attribute stands before. */
enum hlsl_attributed
{
    HLSL_ON_FUNCTION,
    HLSL_ON_LOOP,
    HLSL_ON_IF,
    HLSL_ON_SWITCH,
    HLSL_ON_OTHER,
};

struct hlsl_case
{
    struct hlsl_block code;
    uint32_t label;
    bool is_default;
    hlsl_location location;
};

struct hlsl_cases
{
    struct hlsl_case *items;
    uint32_t count, capacity;
};

static inline struct hlsl_block hlsl_take_code(struct hlsl_compiler *c)
{
    const struct hlsl_block code = c->code;

    c->code = (struct hlsl_block){0};
    return code;
}

static inline struct hlsl_expression *hlsl_evaluate(struct hlsl_compiler *c, struct hlsl_expression *expression)
{
    hlsl_concatenate(&c->code, &expression->code);
    return expression;
}

static inline struct hlsl_expression *hlsl_finish(struct hlsl_compiler *c, struct hlsl_expression *expression)
{
    hlsl_evaluate(c, expression);
    expression->code = hlsl_take_code(c);
    return expression;
}

static inline bool hlsl_is_error(const struct hlsl_expression *expression)
{
    return expression->type->class == HLSL_ERROR;
}

/* names.c */

/* "following" starts the next token, since some words are modifiers only when another word follows. */
int hlsl_token_of_name(struct hlsl_compiler *c, const struct hlsl_name *name, char following);
/* "qualifier" may be NULL. */
struct hlsl_name *hlsl_qualify(
        struct hlsl_compiler *c, const struct hlsl_name *qualifier, const struct hlsl_name *name);
/* Looks for the name in the enclosing namespaces, unless it is local. */
const struct hlsl_name *hlsl_resolve(struct hlsl_compiler *c, const struct hlsl_name *name);
const struct hlsl_type *hlsl_named_type(struct hlsl_compiler *c, const struct hlsl_name *name);
void hlsl_open_scope(struct hlsl_compiler *c);
void hlsl_close_scope(struct hlsl_compiler *c);
/* Reports a name that the scope already has. */
struct hlsl_symbol *hlsl_add_symbol(struct hlsl_compiler *c, struct hlsl_name *name);

/* literals.c */

struct hlsl_expression *hlsl_literal(struct hlsl_compiler *c, enum hlsl_base base, double value);
struct hlsl_expression *hlsl_scan_integer(struct hlsl_compiler *c, const char *text);
struct hlsl_expression *hlsl_scan_real(struct hlsl_compiler *c, const char *text);
/* Computes in double precision. Returns NULL if the operands, which must be evaluated, are not both literals. */
struct hlsl_expression *hlsl_fold_literals(struct hlsl_compiler *c, enum hlsl_operator operation, enum hlsl_base base,
        const struct hlsl_expression *a, const struct hlsl_expression *b);

/* places.c */

struct hlsl_expression *hlsl_new_expression(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_value *values);
struct hlsl_expression *hlsl_error_expression(struct hlsl_compiler *c);
struct hlsl_expression *hlsl_void_expression(struct hlsl_compiler *c);
struct hlsl_value *hlsl_new_values(struct hlsl_compiler *c, uint32_t count);
/* For a scalar, a vector of 32-bit components, or an object. A scalar value is broadcast. */
struct hlsl_expression *hlsl_wrap(struct hlsl_compiler *c, const struct hlsl_type *type, struct hlsl_value value);
struct hlsl_expression *hlsl_variable_expression(struct hlsl_compiler *c, struct hlsl_variable *variable);
/* Evaluates the expression and gives its components. */
const struct hlsl_value *hlsl_values(struct hlsl_compiler *c, struct hlsl_expression *expression);
bool hlsl_all_constant(const struct hlsl_value *values, uint32_t count);
/* Reports an expression that cannot be assigned to. */
bool hlsl_check_assignable(struct hlsl_compiler *c, const struct hlsl_expression *target);
/* The target must be evaluated and assignable. */
void hlsl_store(struct hlsl_compiler *c, const struct hlsl_expression *target, const struct hlsl_value *values);
/* Whether a COPY can initialise it. That takes one node however large the value is, and often needs no code at all. */
bool hlsl_can_copy(const struct hlsl_variable *variable, const struct hlsl_expression *initial);
/* Starts the life of a local variable. "initial" has its type, and may be NULL. */
void hlsl_initialise(struct hlsl_compiler *c, struct hlsl_variable *variable, struct hlsl_expression *initial);
struct hlsl_expression *hlsl_element_of(struct hlsl_compiler *c, const struct hlsl_type *resource,
        struct hlsl_value handle, struct hlsl_value coordinates);
struct hlsl_memory hlsl_memory_address(struct hlsl_compiler *c, const struct hlsl_place *place, uint32_t word);
/* Fills in the words of a place whose address is the start of a value of that type. */
void hlsl_lay_out(struct hlsl_place *place, const struct hlsl_type *type);
struct hlsl_expression *hlsl_place_expression(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_place *place);
/* The listed components of a numeric expression, which stay assignable. */
struct hlsl_expression *hlsl_pick(struct hlsl_compiler *c, struct hlsl_expression *whole, const struct hlsl_type *type,
        const uint8_t *components);

/* access.c */

struct hlsl_expression *hlsl_identifier(struct hlsl_compiler *c, const struct hlsl_name *name);
struct hlsl_expression *hlsl_member(
        struct hlsl_compiler *c, struct hlsl_expression *whole, const struct hlsl_name *name);
struct hlsl_expression *hlsl_subscript(
        struct hlsl_compiler *c, struct hlsl_expression *whole, struct hlsl_expression *index);

/* conversions.c */

bool hlsl_converts_implicitly(const struct hlsl_type *from, const struct hlsl_type *to);
/* Between numeric types, with no check and no warning. */
struct hlsl_expression *hlsl_reshape(struct hlsl_compiler *c, struct hlsl_expression *from, const struct hlsl_type *to);
struct hlsl_expression *hlsl_convert(struct hlsl_compiler *c, struct hlsl_expression *from, const struct hlsl_type *to);
struct hlsl_expression *hlsl_cast(struct hlsl_compiler *c, struct hlsl_expression *from, const struct hlsl_type *to);
/* Converts implicitly to a vector and gathers it. Gives zeros after an error. */
struct hlsl_value hlsl_vector(
        struct hlsl_compiler *c, struct hlsl_expression *from, enum hlsl_base base, uint32_t width);
/* Fills a type with the components of the items, which must be as many. */
struct hlsl_expression *hlsl_flatten(
        struct hlsl_compiler *c, const struct hlsl_expressions *items, const struct hlsl_type *type);
struct hlsl_expression *hlsl_construct(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_expressions *arguments);
/* Reports an expression that is not a constant scalar. Its code is dropped. */
bool hlsl_constant_integer(struct hlsl_compiler *c, struct hlsl_expression *expression, uint32_t *value);

/* operators.c */

/* Computes one vector of a result, or one double, from the same part of each operand. */
typedef struct hlsl_value hlsl_formula(
        struct hlsl_compiler *c, const struct hlsl_value *x, enum hlsl_base base, uint32_t parameter);

/* Converts the operands to "type" and applies the formula across them. Its "base" is the machine base of "type". */
struct hlsl_expression *hlsl_map(struct hlsl_compiler *c, struct hlsl_expression *const *operands, uint32_t count,
        const struct hlsl_type *type, enum hlsl_base result_base, hlsl_formula *formula, uint32_t parameter);
/* The parameter is an enum hlsl_operator. */
hlsl_formula hlsl_apply_operator;
/* For a result that depends on how numbers are stored, which d3dbc hides. */
struct hlsl_value hlsl_bitwise(struct hlsl_compiler *c, struct hlsl_value result);
struct hlsl_value hlsl_negate(struct hlsl_compiler *c, struct hlsl_value x, enum hlsl_base base);
enum hlsl_base hlsl_common_base(const struct hlsl_expression *a, const struct hlsl_expression *b);
/* Reports an operand that is not numeric. */
bool hlsl_check_numeric(struct hlsl_compiler *c, const struct hlsl_expression *operand);
/* One of + - ~ !. */
struct hlsl_expression *hlsl_unary(struct hlsl_compiler *c, char symbol, struct hlsl_expression *operand);
struct hlsl_expression *hlsl_binary(
        struct hlsl_compiler *c, enum hlsl_operator operation, struct hlsl_expression *a, struct hlsl_expression *b);
struct hlsl_expression *hlsl_conditional(struct hlsl_compiler *c, struct hlsl_expression *condition,
        struct hlsl_expression *a, struct hlsl_expression *b);
struct hlsl_expression *hlsl_assign(struct hlsl_compiler *c, enum hlsl_operator operation,
        struct hlsl_expression *target, struct hlsl_expression *source);
struct hlsl_expression *hlsl_increment(
        struct hlsl_compiler *c, enum hlsl_operator operation, struct hlsl_expression *target, bool yields_old_value);

/* calls.c */

/* Evaluates them from left to right. Returns false if one is an error. */
bool hlsl_evaluate_arguments(struct hlsl_compiler *c, const struct hlsl_expressions *arguments);
/* Converts a value and stores it in an output argument. */
void hlsl_write_back(struct hlsl_compiler *c, struct hlsl_expression *argument, struct hlsl_expression *value);
struct hlsl_expression *hlsl_call(
        struct hlsl_compiler *c, const struct hlsl_name *name, const struct hlsl_expressions *arguments);
/* The arguments must be evaluated, and fit. */
struct hlsl_expression *hlsl_call_function(
        struct hlsl_compiler *c, struct hlsl_function *function, const struct hlsl_expressions *arguments);
/* The parameters must have been initialised. Gives the result. */
struct hlsl_expression *hlsl_emit_call(struct hlsl_compiler *c, struct hlsl_function *function);

/* intrinsics.c and the files that it draws on. Each returns NULL if it does not know the name. */

struct hlsl_expression *hlsl_call_elementwise(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments);
struct hlsl_expression *hlsl_call_intrinsic(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments);
struct hlsl_expression *hlsl_call_legacy_texture(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments);
struct hlsl_expression *hlsl_call_interlocked(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments);
struct hlsl_expression *hlsl_call_tessellation(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments);
/* The type in which an intrinsic combines its operands. Reports an error and returns NULL if there is none. */
const struct hlsl_type *hlsl_common_type(
        struct hlsl_compiler *c, struct hlsl_expression *const *operands, uint32_t count);
struct hlsl_value hlsl_power(struct hlsl_compiler *c, struct hlsl_value x, struct hlsl_value y);
/* Reports a wrong number of arguments. */
bool hlsl_check_argument_count(
        struct hlsl_compiler *c, const char *name, uint32_t count, uint32_t least, uint32_t most);

/* textures.c and buffers.c */

/* How many coordinates address a texel, the layer included. */
uint32_t hlsl_coordinate_count(enum hlsl_shape shape);
/* "coordinates" has no level. Gives all four lanes. */
struct hlsl_value hlsl_fetch(struct hlsl_compiler *c, const struct hlsl_type *resource, struct hlsl_value handle,
        struct hlsl_value coordinates, struct hlsl_value level, struct hlsl_value offset);
struct hlsl_expression *hlsl_texel_expression(
        struct hlsl_compiler *c, const struct hlsl_type *type, struct hlsl_value texel);
struct hlsl_expression *hlsl_texture_length(struct hlsl_compiler *c, struct hlsl_expression *texture);
/* Stores the status of the last read in the current block, for CheckAccessFullyMapped(). */
void hlsl_report_status(struct hlsl_compiler *c, struct hlsl_expression *argument);
/* These return NULL if the object has no such method. */
struct hlsl_expression *hlsl_call_texture_method(struct hlsl_compiler *c, const struct hlsl_type *type,
        struct hlsl_value handle, const char *name, const struct hlsl_expressions *arguments);
struct hlsl_expression *hlsl_call_buffer_method(struct hlsl_compiler *c, const struct hlsl_type *type,
        struct hlsl_value handle, const char *name, const struct hlsl_expressions *arguments);
struct hlsl_expression *hlsl_call_method(struct hlsl_compiler *c, struct hlsl_expression *object,
        const struct hlsl_name *name, const struct hlsl_expressions *arguments);

/* specifiers.c */

uint32_t hlsl_add_modifiers(struct hlsl_compiler *c, uint32_t modifiers, uint32_t added);
struct hlsl_specifier hlsl_specify(struct hlsl_compiler *c, uint32_t modifiers, const struct hlsl_type *type);
const struct hlsl_type *hlsl_unsigned_type(struct hlsl_compiler *c, const struct hlsl_type *type);
/* "rows" is NULL for a vector. */
const struct hlsl_type *hlsl_numeric_template(struct hlsl_compiler *c, const struct hlsl_type *element,
        struct hlsl_expression *rows, struct hlsl_expression *columns);
/* "element" and "count" may be NULL. */
const struct hlsl_type *hlsl_object_template(struct hlsl_compiler *c, const struct hlsl_keyword *keyword,
        const struct hlsl_specifier *element, struct hlsl_expression *count);
/* "length" is NULL for empty brackets. */
const struct hlsl_dimension *hlsl_add_dimension(
        struct hlsl_compiler *c, const struct hlsl_dimension *outer, struct hlsl_expression *length);
const struct hlsl_type *hlsl_apply_dimensions(struct hlsl_compiler *c, const struct hlsl_type *type,
        const struct hlsl_dimension *dimensions, bool may_be_unsized);
/* Gives matrices the majority that is in force, if they have none. */
const struct hlsl_type *hlsl_settle_majority(struct hlsl_compiler *c, const struct hlsl_type *type);
/* Likewise for a variable whose layout nothing outside the shader can see. */
const struct hlsl_type *hlsl_settle_private_majority(struct hlsl_compiler *c, const struct hlsl_type *type);
void hlsl_define_type(
        struct hlsl_compiler *c, struct hlsl_specifier specifier, const struct hlsl_declarator *declarator);

/* structures.c */

/* "name" may be NULL. */
struct hlsl_fields *hlsl_begin_struct(struct hlsl_compiler *c, struct hlsl_name *name, bool is_interface);
void hlsl_add_base(struct hlsl_compiler *c, struct hlsl_fields *fields, const struct hlsl_type *base);
void hlsl_add_field(struct hlsl_compiler *c, struct hlsl_fields *fields, struct hlsl_specifier specifier,
        struct hlsl_declarator *declarator);
const struct hlsl_type *hlsl_define_struct(struct hlsl_compiler *c, const struct hlsl_fields *fields);
const struct hlsl_type *hlsl_tagged_struct(struct hlsl_compiler *c, const struct hlsl_name *name);
/* Looks in the type and its bases. "type" may be NULL, and so may the result. */
const struct hlsl_name *hlsl_find_static_member(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_name *name);

/* interfaces.c */

bool hlsl_implements(const struct hlsl_type *type, const struct hlsl_type *interface);
/* Reports the methods of its interfaces that a class lacks. */
void hlsl_check_implementation(struct hlsl_compiler *c, const struct hlsl_type *type);
/* Makes an interface's value from a copy of an object. */
struct hlsl_expression *hlsl_box(struct hlsl_compiler *c, struct hlsl_expression *object, const struct hlsl_type *to);
/* Each call has a copy of the method, since a class's method may make the same call for another object. */
struct hlsl_function *hlsl_new_dispatcher(struct hlsl_compiler *c, const struct hlsl_function *method);
/* Gives bodies to those copies, once all classes are known. */
void hlsl_define_dispatchers(struct hlsl_compiler *c);

/* variables.c */

/* The initializer is parsed between these two, and the code goes to the declaration. */
void hlsl_begin_variable(
        struct hlsl_compiler *c, struct hlsl_declaration *declaration, struct hlsl_declarator *declarator);
void hlsl_end_variable(struct hlsl_compiler *c, struct hlsl_declaration *declaration);
/* To be called for each variable that an expression names. */
void hlsl_note_named_variable(struct hlsl_compiler *c, const struct hlsl_variable *variable);
/* The initializer gives the length of an array that has none. */
const struct hlsl_type *hlsl_declared_type(struct hlsl_compiler *c, const struct hlsl_type *type,
        const struct hlsl_declarator *declarator, bool is_uniform);
/* Returns NULL if there is no initializer. */
struct hlsl_expression *hlsl_initial_value(
        struct hlsl_compiler *c, const struct hlsl_declarator *declarator, const struct hlsl_type *type);
/* Reports a value that is not constant. Its code is dropped. */
const struct hlsl_value *hlsl_default_values(struct hlsl_compiler *c, struct hlsl_expression *initial);

/* declarations.c */

struct hlsl_declarator *hlsl_new_declarator(
        struct hlsl_compiler *c, struct hlsl_name *name, const struct hlsl_dimension *dimensions);
void hlsl_set_semantic(struct hlsl_compiler *c, struct hlsl_declarator *declarator, const struct hlsl_name *name);
/* Each of up to three words in register() is a reservation of its own at first. */
struct hlsl_reservation *hlsl_register_word(
        struct hlsl_compiler *c, const struct hlsl_name *name, struct hlsl_expression *bracketed);
void hlsl_add_register(struct hlsl_compiler *c, struct hlsl_declarator *declarator, struct hlsl_reservation *first,
        struct hlsl_reservation *second, struct hlsl_reservation *third);
void hlsl_add_packoffset(struct hlsl_compiler *c, struct hlsl_declarator *declarator, const struct hlsl_name *row,
        const struct hlsl_name *component);
void hlsl_refuse_packoffset(struct hlsl_compiler *c, const struct hlsl_declarator *declarator);
struct hlsl_buffer *hlsl_new_buffer(struct hlsl_compiler *c, const char *name, struct hlsl_reservation *reservations);
void hlsl_add_uniform(struct hlsl_compiler *c, struct hlsl_variable *variable, struct hlsl_buffer *buffer);
struct hlsl_attribute *hlsl_add_attribute(struct hlsl_compiler *c, struct hlsl_attribute *list,
        const struct hlsl_name *name, const struct hlsl_expressions *arguments);
const struct hlsl_attribute *hlsl_find_attribute(const struct hlsl_attribute *list, const char *name);
/* Warns of those that mean nothing where they stand. */
void hlsl_check_attributes(struct hlsl_compiler *c, const struct hlsl_attribute *list, enum hlsl_attributed place);

/* functions.c */

void hlsl_begin_function(struct hlsl_compiler *c, struct hlsl_specifier result, const struct hlsl_name *name);
void hlsl_add_parameter(struct hlsl_compiler *c, struct hlsl_specifier specifier, struct hlsl_declarator *declarator);
/* Ends the head of the function, whose name, semantic and reservations are in the declarator. */
void hlsl_declare_function(
        struct hlsl_compiler *c, const struct hlsl_attribute *attributes, const struct hlsl_declarator *declarator);
void hlsl_begin_body(struct hlsl_compiler *c);
/* "body" is NULL for a prototype. */
void hlsl_end_function(struct hlsl_compiler *c, const struct hlsl_block *body);

/* methods.c */

/* The scanner has just passed the opening parenthesis. */
void hlsl_skip_method(struct hlsl_compiler *c, void *scanner, struct hlsl_fields *fields, hlsl_location start,
        const struct hlsl_name *name);
/* Parses the structure's own methods, and again those that it inherits. */
void hlsl_define_methods(
        struct hlsl_compiler *c, struct hlsl_type *type, struct hlsl_method *methods, const struct hlsl_type *base);
/* The object of the method that is being parsed, or NULL. */
struct hlsl_expression *hlsl_this(struct hlsl_compiler *c);
bool hlsl_is_in_this(const struct hlsl_compiler *c, const struct hlsl_place *place);

/* lexer.l */

/* Parses a copy of some of the text, with "ending" after it. */
void hlsl_parse_part(struct hlsl_compiler *c, hlsl_location start, hlsl_location end, char ending);

/* statements.c */

struct hlsl_block hlsl_begin_arm(
        struct hlsl_compiler *c, const struct hlsl_attribute *attributes, struct hlsl_expression *condition);
void hlsl_end_arm(struct hlsl_compiler *c, struct hlsl_arms *arms, struct hlsl_block head, struct hlsl_block code);
struct hlsl_block hlsl_if_chain(struct hlsl_compiler *c, const struct hlsl_arms *arms, struct hlsl_block else_code);
/* Opens a LOOP or a SWITCH, and a scope. */
void hlsl_begin_breakable(struct hlsl_compiler *c, enum hlsl_op op);
/* "head_test", "step" and "tail_test" may be NULL. */
struct hlsl_block hlsl_end_loop(struct hlsl_compiler *c, const struct hlsl_attribute *attributes,
        struct hlsl_block start, struct hlsl_expression *head_test, struct hlsl_block body,
        struct hlsl_expression *step, struct hlsl_expression *tail_test);
/* "label" is NULL for the default. */
struct hlsl_case hlsl_case(struct hlsl_compiler *c, struct hlsl_expression *label, struct hlsl_block code);
struct hlsl_block hlsl_end_switch(struct hlsl_compiler *c, const struct hlsl_attribute *attributes,
        struct hlsl_expression *selector, const struct hlsl_cases *cases);
struct hlsl_block hlsl_jump(struct hlsl_compiler *c, enum hlsl_op op);
/* "value" may be NULL. */
struct hlsl_block hlsl_return(struct hlsl_compiler *c, struct hlsl_expression *value);
/* Discards the pixel unless the condition is zero. */
void hlsl_discard(struct hlsl_compiler *c, struct hlsl_value condition);

#endif
