/* Evaluates the condition of #if. As in fxc, all arithmetic is on unsigned 32-bit integers. */
%code requires
{
#include "hlsl/preprocessor/preprocessor.h"

struct pp_value
{
    uint32_t number;
    /* An error only if it reaches the result: "N && 4 / N" is fine for 0. */
    bool divided_by_zero;
};

struct pp_condition
{
    struct preprocessor *pp;
    const struct pp_token *next, *end, *last;
    const struct source_location *location;
    struct pp_value result;
};
}

%code
{
#define YYMAXDEPTH PP_MAX_EXPRESSION_DEPTH
#define YYMALLOC(size) arena_alloc(condition->pp->arena, size, 1)
#define YYFREE(memory) ((void)(memory))

static int yylex(struct pp_value *value, struct pp_condition *condition);
static void yyerror(struct pp_condition *condition, const char *message);

static struct pp_value combine(struct pp_value a, struct pp_value b, uint32_t number)
{
    return (struct pp_value){number, a.divided_by_zero || b.divided_by_zero};
}

static struct pp_value divide(struct pp_value a, struct pp_value b, bool wants_remainder)
{
    if (!b.number)
        return (struct pp_value){0, true};
    return combine(a, b, wants_remainder ? a.number % b.number : a.number / b.number);
}
}

%define api.prefix {pp_condition_}
%define api.pure full
%define api.value.type {struct pp_value}
%param {struct pp_condition *condition}
%expect 0

%token NUMBER
%right '?' ':'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUAL NOT_EQUAL
%left '<' '>' LESS_EQUAL GREATER_EQUAL
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'
%precedence UNARY

%%

condition: value                    { condition->result = $1; (void)yynerrs; }

value:
    NUMBER
  | '(' value ')'                   { $$ = $2; }
  | '+' value %prec UNARY           { $$ = $2; }
  | '-' value %prec UNARY           { $$ = combine($2, $2, 0 - $2.number); }
  | '!' value %prec UNARY           { $$ = combine($2, $2, !$2.number); }
  | '~' value %prec UNARY           { $$ = combine($2, $2, ~$2.number); }
  | value '*' value                 { $$ = combine($1, $3, $1.number * $3.number); }
  | value '/' value                 { $$ = divide($1, $3, false); }
  | value '%' value                 { $$ = divide($1, $3, true); }
  | value '+' value                 { $$ = combine($1, $3, $1.number + $3.number); }
  | value '-' value                 { $$ = combine($1, $3, $1.number - $3.number); }
  | value SHIFT_LEFT value          { $$ = combine($1, $3, $1.number << ($3.number & 31)); }
  | value SHIFT_RIGHT value         { $$ = combine($1, $3, $1.number >> ($3.number & 31)); }
  | value '<' value                 { $$ = combine($1, $3, $1.number < $3.number); }
  | value '>' value                 { $$ = combine($1, $3, $1.number > $3.number); }
  | value LESS_EQUAL value          { $$ = combine($1, $3, $1.number <= $3.number); }
  | value GREATER_EQUAL value       { $$ = combine($1, $3, $1.number >= $3.number); }
  | value EQUAL value               { $$ = combine($1, $3, $1.number == $3.number); }
  | value NOT_EQUAL value           { $$ = combine($1, $3, $1.number != $3.number); }
  | value '&' value                 { $$ = combine($1, $3, $1.number & $3.number); }
  | value '^' value                 { $$ = combine($1, $3, $1.number ^ $3.number); }
  | value '|' value                 { $$ = combine($1, $3, $1.number | $3.number); }
  | value AND value                 { $$ = combine($1, $1.number ? $3 : $1, $1.number && $3.number); }
  | value OR value                  { $$ = combine($1, $1.number ? $1 : $3, $1.number || $3.number); }
  | value '?' value ':' value       { $$ = combine($1, $1.number ? $3 : $5, $1.number ? $3.number : $5.number); }

%%

static uint32_t digit_value(char c)
{
    const char lower = (char)(c | 0x20);

    if (c >= '0' && c <= '9')
        return (uint32_t)(c - '0');
    return lower >= 'a' && lower <= 'f' ? (uint32_t)(lower - 'a' + 10) : 16;
}

/* A number that is too large wraps. */
static bool parse_integer(const struct pp_token *token, uint32_t *number)
{
    const char *c = token->text, *end = c + token->length;
    uint32_t base = *c == '0' ? 8 : 10;

    if (token->length > 2 && *c == '0' && (c[1] | 0x20) == 'x')
    {
        base = 16;
        c += 2;
    }
    for (; c < end && digit_value(*c) < base; ++c)
        *number = *number * base + digit_value(*c);
    while (c < end && strchr("uUlL", *c))
        ++c;
    return c == end;
}

static int yylex(struct pp_value *value, struct pp_condition *condition)
{
    static const struct
    {
        const char *text;
        int symbol;
    } operators[] = {{"||", OR}, {"&&", AND}, {"==", EQUAL}, {"!=", NOT_EQUAL}, {"<=", LESS_EQUAL},
            {">=", GREATER_EQUAL}, {"<<", SHIFT_LEFT}, {">>", SHIFT_RIGHT}};
    const struct pp_token *token = condition->last = condition->next == condition->end ? NULL : condition->next++;

    *value = (struct pp_value){0};
    if (!token)
        return PP_CONDITION_EOF;
    if (token->kind == PP_IDENTIFIER || (token->kind == PP_NUMBER && parse_integer(token, &value->number)))
        return NUMBER;
    if (token->kind == PP_CHARACTER && token->length == 3 && token->text[0] == '\'')
    {
        value->number = (unsigned char)token->text[1];
        return NUMBER;
    }
    for (size_t i = 0; i < ARRAY_SIZE(operators); ++i)
    {
        if (pp_token_is(token, operators[i].text))
            return operators[i].symbol;
    }
    return token->length == 1 ? (unsigned char)token->text[0] : PP_CONDITION_UNDEF;
}

static void yyerror(struct pp_condition *condition, const char *message)
{
    if (!strcmp(message, "memory exhausted"))
        pp_exceed(condition->pp, condition->location, "levels of nesting in a condition", PP_MAX_EXPRESSION_DEPTH);
    if (condition->last)
        pp_error(condition->pp, condition->location, PP_ERROR_SYNTAX, "The condition is malformed at \"%.*s\".",
                PP_TEXT(condition->last));
    else
        pp_error(condition->pp, condition->location, PP_ERROR_SYNTAX, "The condition is incomplete.");
}

bool pp_evaluate(
        struct preprocessor *pp, const struct pp_token *tokens, uint32_t count, const struct source_location *location)
{
    struct pp_condition condition = {.pp = pp, .next = tokens, .end = tokens + count, .location = location};

    if (yyparse(&condition))
        return false;
    if (condition.result.divided_by_zero)
        pp_error(pp, location, PP_ERROR_DIVISION_BY_ZERO, "The condition divides by zero.");
    return condition.result.number;
}
