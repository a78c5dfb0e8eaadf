/* Defines and expands macros. The rules are C's, but where fxc differs: brackets and braces protect commas as
 * parentheses do, a call's "(" is on the line of its name, and only function-like macros have "#" and "##". */
#include "hlsl/preprocessor/preprocessor.h"

enum macro_kind
{
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_LINE,
    MACRO_FILE,
};

struct pp_macro
{
    enum macro_kind kind;
    bool is_expanding;
    uint32_t parameter_count, body_length;
    const struct pp_token *body;
};

/* Part of the scratch stack. */
struct span
{
    uint32_t begin, end;
};

struct pp_argument
{
    struct span written, expanded;
    bool is_expanded;
};

struct pp_call
{
    struct pp_macro *macro;
    struct pp_token name;
    uint32_t first_argument;
    /* The token of the body whose argument is being expanded. */
    uint32_t position;
    /* What the scratch stack held before the call. */
    uint32_t scratch_count;
};

#define TOKENS_BETWEEN_MEMORY_CHECKS 256
/* About the bytes that a scanner for a pasted token takes. */
#define PASTE_COST 256

/* Names with one hash take consecutive keys. If the name is absent, "key" is the one for it to take. */
static struct pp_symbol *find_symbol(const struct preprocessor *pp, const struct pp_token *name, uint64_t *key)
{
    uint32_t number;

    for (*key = hash_string(name->text, name->length);
            (number = hash_table_get(&pp->symbol_numbers, name->length, *key)); ++*key)
    {
        if (!memcmp(pp->symbols.items[number - 1].name, name->text, name->length))
            return &pp->symbols.items[number - 1];
    }
    return NULL;
}

static uint64_t initial_bit(const struct pp_token *name)
{
    return (uint64_t)1 << ((unsigned char)name->text[0] % 64);
}

static struct pp_macro *find_macro(const struct preprocessor *pp, const struct pp_token *name)
{
    const struct pp_symbol *symbol;
    uint64_t key;

    if (!(pp->initials[name->length % ARRAY_SIZE(pp->initials)] & initial_bit(name)))
        return NULL;
    symbol = find_symbol(pp, name, &key);
    return symbol ? symbol->macro : NULL;
}

static void set_macro(struct preprocessor *pp, const struct pp_token *name, struct pp_macro *macro)
{
    uint64_t key;
    struct pp_symbol *symbol = find_symbol(pp, name, &key);

    if (!symbol)
    {
        symbol = VECTOR_PUSH(pp->arena, &pp->symbols);
        symbol->name = name->text;
        *hash_table_slot(pp->arena, &pp->symbol_numbers, name->length, key) = pp->symbols.count;
    }
    symbol->macro = macro;
    pp->initials[name->length % ARRAY_SIZE(pp->initials)] |= initial_bit(name);
}

bool pp_is_defined(const struct preprocessor *pp, const struct pp_token *name)
{
    return find_macro(pp, name);
}

void pp_undefine(struct preprocessor *pp, const struct pp_token *name)
{
    set_macro(pp, name, NULL);
}

static bool tokens_equal(const struct pp_token *a, const struct pp_token *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == PP_PARAMETER)
        return a->parameter == b->parameter;
    return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

static bool macros_equal(const struct pp_macro *a, const struct pp_macro *b)
{
    bool equal = a->kind == b->kind && a->parameter_count == b->parameter_count && a->body_length == b->body_length;

    for (uint32_t i = 0; equal && i < a->body_length; ++i)
        equal = tokens_equal(&a->body[i], &b->body[i]);
    return equal;
}

/* Parameter i is token 2 + 2 * i. Returns where the body starts, or 0 if the list is malformed. */
static uint32_t parse_parameters(const struct pp_token *tokens, uint32_t count, struct pp_macro *macro)
{
    if (count > 2 && pp_token_is(&tokens[2], ")"))
        return 3;
    for (uint32_t i = 2; i + 1 < count && tokens[i].kind == PP_IDENTIFIER; i += 2)
    {
        ++macro->parameter_count;
        if (pp_token_is(&tokens[i + 1], ")"))
            return i + 2;
        if (!pp_token_is(&tokens[i + 1], ","))
            break;
    }
    return 0;
}

static void set_body(
        struct preprocessor *pp, struct pp_macro *macro, const struct pp_token *tokens, uint32_t first, uint32_t count)
{
    struct pp_token *body = ARENA_NEW_UNCLEARED(pp->arena, struct pp_token, count - first);

    macro->body = body;
    macro->body_length = count - first;
    for (uint32_t i = 0; i < macro->body_length; ++i)
    {
        body[i] = tokens[first + i];
        for (uint32_t j = 0; j < macro->parameter_count && body[i].kind == PP_IDENTIFIER; ++j)
        {
            if (!tokens_equal(&body[i], &tokens[2 + 2 * j]))
                continue;
            body[i].kind = PP_PARAMETER;
            body[i].parameter = j;
        }
    }
}

void pp_define(struct preprocessor *pp, const struct pp_token *tokens, uint32_t count)
{
    const struct pp_macro *old = find_macro(pp, &tokens[0]);
    struct pp_macro *macro = ARENA_NEW(pp->arena, struct pp_macro, 1);
    uint32_t first = 1;

    if (count > 1 && !tokens[1].follows_space && pp_token_is(&tokens[1], "("))
    {
        macro->kind = MACRO_FUNCTION;
        if (!(first = parse_parameters(tokens, count, macro)))
        {
            pp_error(pp, &tokens[1].location, PP_ERROR_SYNTAX,
                    "The parameters of \"%.*s\" must be names with commas between them.", PP_TEXT(&tokens[0]));
            return;
        }
        if (macro->parameter_count > PP_MAX_PARAMETERS)
            pp_exceed(pp, &tokens[1].location, "parameters in a macro", PP_MAX_PARAMETERS);
    }
    set_body(pp, macro, tokens, first, count);
    if (old && !macros_equal(old, macro))
        pp_warning(pp, &tokens[0].location, PP_WARNING_REDEFINED, "\"%.*s\" is redefined.", PP_TEXT(&tokens[0]));
    set_macro(pp, &tokens[0], macro);
}

static struct pp_token make_token(enum pp_token_kind kind, const char *text)
{
    return (struct pp_token){.kind = (uint8_t)kind, .text = text, .length = (uint32_t)strlen(text)};
}

/* Adds the tokens of a text to the scratch stack. */
static void tokenise(struct preprocessor *pp, const char *text, size_t length)
{
    struct pp_token token;

    pp_push_source(pp, pp->context->source_name, text, length);
    for (pp_read_token(pp, &token); token.kind != PP_END; pp_read_token(pp, &token))
    {
        if (token.kind != PP_NEWLINE)
            *VECTOR_PUSH(pp->arena, &pp->scratch) = token;
    }
    pp_pop_file(pp);
}

static void define_built_in(struct preprocessor *pp, const char *name, enum macro_kind kind)
{
    const struct pp_token token = make_token(PP_IDENTIFIER, name);
    struct pp_macro *macro = ARENA_NEW(pp->arena, struct pp_macro, 1);

    macro->kind = kind;
    set_macro(pp, &token, macro);
}

void pp_define_initial_macros(struct preprocessor *pp)
{
    /* Spans of it may be empty, but always have an address. */
    VECTOR_RESERVE(pp->arena, &pp->scratch, 64);
    VECTOR_RESERVE(pp->arena, &pp->arguments, 8);
    define_built_in(pp, "__LINE__", MACRO_LINE);
    define_built_in(pp, "__FILE__", MACRO_FILE);

    for (uint32_t i = 0; pp->callbacks && i < pp->callbacks->macro_count; ++i)
    {
        const struct vkd3d_shader_macro *given = &pp->callbacks->macros[i];
        struct pp_macro *macro;

        pp->scratch.count = 0;
        if (given->name)
            tokenise(pp, given->name, strlen(given->name));
        if (pp->scratch.count != 1 || pp->scratch.items[0].kind != PP_IDENTIFIER)
            continue;
        if (given->value)
            tokenise(pp, given->value, strlen(given->value));
        macro = ARENA_NEW(pp->arena, struct pp_macro, 1);
        set_body(pp, macro, pp->scratch.items, 1, pp->scratch.count);
        set_macro(pp, &pp->scratch.items[0], macro);
    }
    pp->scratch.count = 0;
}

static void charge(struct preprocessor *pp, uint32_t bytes, const struct source_location *location)
{
    if (++pp->expanded_tokens > PP_MAX_EXPANDED_TOKENS)
        pp_exceed(pp, location, "tokens of macro expansion", PP_MAX_EXPANDED_TOKENS);
    if (!(pp->expanded_tokens % TOKENS_BETWEEN_MEMORY_CHECKS))
        pp_check_memory(pp, location);
    if ((pp->expanded_bytes += bytes) > PP_MAX_EXPANDED_BYTES)
        pp_exceed(pp, location, "bytes of macro expansion", PP_MAX_EXPANDED_BYTES);
}

static void push_scratch(struct preprocessor *pp, struct pp_token token)
{
    charge(pp, token.length, &token.location);
    *VECTOR_PUSH(pp->arena, &pp->scratch) = token;
}

static void push_pending(struct preprocessor *pp, struct pp_token token)
{
    *VECTOR_PUSH(pp->arena, &pp->pending) = token;
}

/* The PP_END of a list stays pending until whoever pushed the list takes it away. */
static void read_unexpanded(struct preprocessor *pp, struct pp_token *token)
{
    while (pp->pending.count)
    {
        *token = pp->pending.items[pp->pending.count - 1];
        pp->pending.count -= token->kind != PP_END;
        if (token->kind != PP_END_OF_MACRO)
            return;
        token->macro->is_expanding = false;
    }
    pp_read_text_token(pp, token);
}

static void unread(struct preprocessor *pp, const struct pp_token *token)
{
    if (token->kind != PP_END)
        push_pending(pp, *token);
}

/* Replaces "defined" with 0 or 1, and reads its operand. A malformed one is left for the parser to refuse. */
static void evaluate_defined(struct preprocessor *pp, struct pp_token *result)
{
    struct pp_token name, close = make_token(PP_PUNCTUATOR, ")");

    read_unexpanded(pp, &name);
    if (pp_token_is(&name, "("))
    {
        read_unexpanded(pp, &name);
        read_unexpanded(pp, &close);
    }
    if (name.kind == PP_IDENTIFIER && pp_token_is(&close, ")"))
        *result = make_token(PP_NUMBER, pp_is_defined(pp, &name) ? "1" : "0");
    else
        result->kind = PP_PUNCTUATOR;
}

/* Makes the tokens pending, as a list that is expanded by itself. */
static void push_list(struct preprocessor *pp, struct span span)
{
    push_pending(pp, make_token(PP_END, ""));
    for (uint32_t i = span.end; i-- > span.begin;)
        push_pending(pp, pp->scratch.items[i]);
}

static void append_escaped(struct string_buffer *buffer, const char *text, size_t length)
{
    for (size_t i = 0; i < length; ++i)
    {
        if (text[i] == '"' || text[i] == '\\')
            string_buffer_puts(buffer, "\\");
        string_buffer_append(buffer, &text[i], 1);
    }
}

static struct pp_token stringify(struct preprocessor *pp, const struct pp_token *tokens, uint32_t count)
{
    struct string_buffer text = {.arena = pp->arena};

    string_buffer_puts(&text, "\"");
    for (uint32_t i = 0; i < count; ++i)
    {
        if (i && tokens[i].follows_space)
            string_buffer_puts(&text, " ");
        append_escaped(&text, tokens[i].text, tokens[i].length);
    }
    string_buffer_puts(&text, "\"");
    return make_token(PP_STRING, text.text);
}

/* Joins the token on top of the scratch stack to "right". What does not make one token stays several. */
static void paste(struct preprocessor *pp, struct pp_token right)
{
    const struct pp_token left = pp->scratch.items[--pp->scratch.count];
    const uint32_t first = pp->scratch.count;
    struct string_buffer text = {.arena = pp->arena};

    charge(pp, left.length + right.length + PASTE_COST, &left.location);
    string_buffer_append(&text, left.text, left.length);
    string_buffer_append(&text, right.text, right.length);
    tokenise(pp, text.text, text.length);
    if (pp->scratch.count > first)
        pp->scratch.items[first].follows_space = left.follows_space;
}

struct substitution
{
    const struct source_location *location;
    uint32_t begin;
    /* Whether the last thing was "##", and whether there was a token in front of it. */
    bool is_pasting, has_left;
};

/* A "##" that comes from an argument pastes too. */
static void substitute_token(struct preprocessor *pp, struct substitution *state, struct pp_token token)
{
    if (pp_token_is(&token, "##"))
    {
        state->is_pasting = true;
        return;
    }
    token.location = *state->location;
    if (state->is_pasting && state->has_left && pp->scratch.count > state->begin)
        paste(pp, token);
    else
        push_scratch(pp, token);
    state->is_pasting = false;
    state->has_left = true;
}

static void substitute_span(struct preprocessor *pp, struct substitution *state, struct span span, bool follows_space)
{
    if (span.begin == span.end)
    {
        state->has_left &= state->is_pasting;
        state->is_pasting = false;
    }
    for (uint32_t i = span.begin; i < span.end; ++i)
    {
        struct pp_token token = pp->scratch.items[i];

        if (i == span.begin)
            token.follows_space = follows_space;
        substitute_token(pp, state, token);
    }
}

static bool takes_argument_as_written(const struct pp_macro *macro, uint32_t i)
{
    return (i && (pp_token_is(&macro->body[i - 1], "#") || pp_token_is(&macro->body[i - 1], "##")))
            || (i + 1 < macro->body_length && pp_token_is(&macro->body[i + 1], "##"));
}

static struct span substitute(struct preprocessor *pp, const struct pp_call *call)
{
    const struct source_location *location = &call->name.location;
    struct substitution state = {.location = location, .begin = pp->scratch.count};
    const struct pp_argument *arguments = pp->arguments.items + call->first_argument;
    const struct pp_macro *macro = call->macro;

    for (uint32_t i = 0; i < macro->body_length; ++i)
    {
        const struct pp_token *token = &macro->body[i];

        charge(pp, 0, location);
        if (token->kind == PP_PARAMETER)
        {
            const struct pp_argument *argument = &arguments[token->parameter];

            substitute_span(pp, &state, takes_argument_as_written(macro, i) ? argument->written : argument->expanded,
                    token->follows_space);
        }
        else if (pp_token_is(token, "#") && i + 1 < macro->body_length)
        {
            const struct pp_token *operand = &macro->body[++i];
            const struct span *span = operand->kind == PP_PARAMETER ? &arguments[operand->parameter].written : NULL;
            struct pp_token string = span ? stringify(pp, pp->scratch.items + span->begin, span->end - span->begin)
                                          : stringify(pp, operand, 1);

            string.follows_space = token->follows_space;
            substitute_token(pp, &state, string);
        }
        else
        {
            substitute_token(pp, &state, *token);
        }
    }
    return (struct span){state.begin, pp->scratch.count};
}

static int nesting_change(const struct pp_token *token)
{
    if (token->kind != PP_PUNCTUATOR)
        return 0;
    return (strchr("([{", token->text[0]) != NULL) - (strchr(")]}", token->text[0]) != NULL);
}

/* Reads up to the closing parenthesis. Returns how many arguments there were, or 0 if the text ends first. */
static uint32_t read_arguments(struct preprocessor *pp, uint32_t capacity)
{
    uint32_t count = 0, begin = pp->scratch.count;
    bool follows_newline = false;
    struct pp_token token;
    int depth = 0;

    for (read_unexpanded(pp, &token); token.kind != PP_END; read_unexpanded(pp, &token))
    {
        const struct pp_macro *macro = token.kind == PP_IDENTIFIER ? find_macro(pp, &token) : NULL;

        token.follows_space |= follows_newline;
        if ((follows_newline = token.kind == PP_NEWLINE))
            continue;
        if (!depth && (pp_token_is(&token, ",") || pp_token_is(&token, ")")))
        {
            if (count < capacity)
                *VECTOR_PUSH(pp->arena, &pp->arguments) = (struct pp_argument){.written = {begin, pp->scratch.count}};
            begin = pp->scratch.count;
            ++count;
            if (pp_token_is(&token, ")"))
                return count;
            continue;
        }
        if (depth + nesting_change(&token) >= 0)
            depth += nesting_change(&token);
        token.never_expand |= macro && macro->is_expanding;
        push_scratch(pp, token);
    }
    return 0;
}

/* Where a call is malformed, fxc keeps the name and drops the arguments. */
static bool read_call(struct preprocessor *pp, const struct pp_macro *macro, const struct pp_token *name)
{
    const uint32_t begin = pp->scratch.count;
    struct pp_token open;
    uint32_t count;

    read_unexpanded(pp, &open);
    if (!pp_token_is(&open, "("))
    {
        unread(pp, &open);
        return false;
    }
    if (!(count = read_arguments(pp, macro->parameter_count)))
    {
        pp_warning(pp, &name->location, PP_WARNING_UNTERMINATED_MACRO, "The call of \"%.*s\" has no \")\".",
                PP_TEXT(name));
        return false;
    }
    if (count != macro->parameter_count && (macro->parameter_count || count > 1 || pp->scratch.count > begin))
    {
        pp_warning(pp, &name->location, PP_WARNING_ARGUMENT_COUNT,
                "\"%.*s\" takes %" PRIu32 " arguments, but is given %" PRIu32 ".", PP_TEXT(name),
                macro->parameter_count, count);
        return false;
    }
    return true;
}

static struct pp_token built_in_value(struct preprocessor *pp, enum macro_kind kind, const struct pp_token *name)
{
    struct string_buffer text = {.arena = pp->arena};
    struct pp_token file = make_token(PP_IDENTIFIER, name->location.name);

    if (kind == MACRO_FILE)
        return stringify(pp, &file, 1);
    string_buffer_printf(&text, "%" PRIu32, name->location.line);
    return make_token(PP_NUMBER, text.text);
}

/* Makes the tokens pending, located at the macro's name. */
static void push_expansion(struct preprocessor *pp, struct pp_macro *macro, const struct pp_token *name,
        const struct pp_token *tokens, uint32_t count)
{
    charge(pp, 0, &name->location);
    push_pending(pp, (struct pp_token){.kind = PP_END_OF_MACRO, .macro = macro});
    macro->is_expanding = true;
    for (uint32_t i = count; i-- > 0;)
    {
        struct pp_token token = tokens[i];

        token.location = name->location;
        if (!i)
            token.follows_space = name->follows_space;
        charge(pp, token.length, &name->location);
        push_pending(pp, token);
    }
}

static struct pp_argument *current_argument(const struct preprocessor *pp, const struct pp_call *call)
{
    return &pp->arguments.items[call->first_argument + call->macro->body[call->position].parameter];
}

/* Starts on the next argument that the innermost call needs expanded; if there is none, replaces the call. */
static void continue_call(struct preprocessor *pp)
{
    struct pp_call *call = &pp->calls.items[pp->calls.count - 1];
    struct span span;

    for (; call->position < call->macro->body_length; ++call->position)
    {
        if (call->macro->body[call->position].kind != PP_PARAMETER || current_argument(pp, call)->is_expanded
                || takes_argument_as_written(call->macro, call->position))
            continue;
        current_argument(pp, call)->expanded.begin = pp->scratch.count;
        push_list(pp, current_argument(pp, call)->written);
        return;
    }
    span = substitute(pp, call);
    push_expansion(pp, call->macro, &call->name, pp->scratch.items + span.begin, span.end - span.begin);
    pp->scratch.count = call->scratch_count;
    pp->arguments.count = call->first_argument;
    --pp->calls.count;
}

static void end_argument(struct preprocessor *pp)
{
    struct pp_argument *argument = current_argument(pp, &pp->calls.items[pp->calls.count - 1]);

    argument->expanded.end = pp->scratch.count;
    argument->is_expanded = true;
    --pp->pending.count;
    continue_call(pp);
}

static bool begin_call(struct preprocessor *pp, struct pp_macro *macro, const struct pp_token *name)
{
    const struct pp_call call = {
            .macro = macro, .name = *name, .first_argument = pp->arguments.count, .scratch_count = pp->scratch.count};

    if (!read_call(pp, macro, name))
    {
        pp->scratch.count = call.scratch_count;
        pp->arguments.count = call.first_argument;
        return false;
    }
    if (pp->calls.count == PP_MAX_ARGUMENT_DEPTH)
        pp_exceed(pp, &name->location, "nested macro calls", PP_MAX_ARGUMENT_DEPTH);
    *VECTOR_PUSH(pp->arena, &pp->calls) = call;
    continue_call(pp);
    return true;
}

/* Returns false if the token stays as it is. */
static bool expand(struct preprocessor *pp, struct pp_token *token)
{
    struct pp_macro *macro;
    struct pp_token value;

    if (token->kind != PP_IDENTIFIER || token->never_expand || !(macro = find_macro(pp, token)))
        return false;
    if (macro->is_expanding)
    {
        token->never_expand = true;
        return false;
    }
    if (macro->kind == MACRO_FUNCTION)
        return begin_call(pp, macro, token);
    if (macro->kind == MACRO_OBJECT)
    {
        push_expansion(pp, macro, token, macro->body, macro->body_length);
        return true;
    }
    value = built_in_value(pp, macro->kind, token);
    push_expansion(pp, macro, token, &value, 1);
    return true;
}

/* The file is read only while no call is open, so a directive never meets the calls of the text around it. */
void pp_read_expanded_token(struct preprocessor *pp, struct pp_token *token)
{
    for (;;)
    {
        read_unexpanded(pp, token);
        if (expand(pp, token))
            continue;
        if (!pp->calls.count)
            return;
        if (token->kind == PP_END)
            end_argument(pp);
        else
            push_scratch(pp, *token);
    }
}

void pp_expand_directive(struct preprocessor *pp, uint32_t first, bool is_condition)
{
    struct pp_token token;

    push_pending(pp, make_token(PP_END, ""));
    while (pp->directive.count > first)
        push_pending(pp, pp->directive.items[--pp->directive.count]);
    for (pp_read_expanded_token(pp, &token); token.kind != PP_END; pp_read_expanded_token(pp, &token))
    {
        if (is_condition && pp_token_is(&token, "defined"))
            evaluate_defined(pp, &token);
        *VECTOR_PUSH(pp->arena, &pp->directive) = token;
    }
    --pp->pending.count;
}
