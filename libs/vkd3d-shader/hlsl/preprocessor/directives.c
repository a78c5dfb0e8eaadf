/* Carries out directives, and drops the text that conditionals leave out. */
#include "hlsl/preprocessor/preprocessor.h"

static struct pp_conditional *innermost_conditional(const struct preprocessor *pp)
{
    return pp->conditionals.count ? &pp->conditionals.items[pp->conditionals.count - 1] : NULL;
}

static bool is_active(const struct preprocessor *pp)
{
    return !pp->conditionals.count || pp->conditionals.items[pp->conditionals.count - 1].is_active;
}

/* Token 0 of a directive is its keyword. */
static const struct pp_token *keyword_of(const struct preprocessor *pp)
{
    return &pp->directive.items[0];
}

static const char *spell_operands(struct preprocessor *pp)
{
    struct string_buffer text = {.arena = pp->arena};

    for (uint32_t i = 1; i < pp->directive.count; ++i)
    {
        const struct pp_token *token = &pp->directive.items[i];

        string_buffer_printf(&text, "%s%.*s", i > 1 && token->follows_space ? " " : "", PP_TEXT(token));
    }
    return text.text ? text.text : "";
}

static const struct pp_token *name_operand(struct preprocessor *pp)
{
    if (pp->directive.count > 1 && pp->directive.items[1].kind == PP_IDENTIFIER)
        return &pp->directive.items[1];
    pp_error(pp, &keyword_of(pp)->location, PP_ERROR_SYNTAX, "#%.*s needs the name of a macro.",
            PP_TEXT(keyword_of(pp)));
    return NULL;
}

static bool test_condition(struct preprocessor *pp)
{
    const struct pp_token *name;

    if (pp_token_is(keyword_of(pp), "ifdef") || pp_token_is(keyword_of(pp), "ifndef"))
        return (name = name_operand(pp)) && pp_is_defined(pp, name) == pp_token_is(keyword_of(pp), "ifdef");
    pp_expand_directive(pp, 1, true);
    return pp_evaluate(pp, pp->directive.items + 1, pp->directive.count - 1, &keyword_of(pp)->location);
}

static void run_if(struct preprocessor *pp)
{
    const bool was_active = is_active(pp), holds = was_active && test_condition(pp);

    *VECTOR_PUSH(pp->arena, &pp->conditionals) = (struct pp_conditional){
            .location = keyword_of(pp)->location, .is_active = holds, .is_decided = holds || !was_active};
}

/* fxc ignores a directive that is out of place, and sources rely on that. */
static struct pp_conditional *conditional_to_continue(struct preprocessor *pp, bool may_follow_else)
{
    const struct pp_token *keyword = keyword_of(pp);
    struct pp_conditional *conditional = innermost_conditional(pp);

    if (!conditional || pp->conditionals.count == pp->file->outer_conditionals)
        pp_warning(pp, &keyword->location, PP_WARNING_BAD_DIRECTIVE, "Ignoring #%.*s without #if.", PP_TEXT(keyword));
    else if (conditional->had_else && !may_follow_else)
        pp_warning(pp, &keyword->location, PP_WARNING_BAD_DIRECTIVE, "Ignoring #%.*s after #else.", PP_TEXT(keyword));
    else
        return conditional;
    return NULL;
}

static void run_else(struct preprocessor *pp)
{
    struct pp_conditional *conditional = conditional_to_continue(pp, false);

    if (!conditional)
        return;
    conditional->had_else = pp_token_is(keyword_of(pp), "else");
    conditional->is_active = !conditional->is_decided && (conditional->had_else || test_condition(pp));
    conditional->is_decided |= conditional->is_active;
}

static void run_endif(struct preprocessor *pp)
{
    if (conditional_to_continue(pp, true))
        --pp->conditionals.count;
}

static void run_define(struct preprocessor *pp)
{
    if (name_operand(pp))
        pp_define(pp, pp->directive.items + 1, pp->directive.count - 1);
}

static void run_undef(struct preprocessor *pp)
{
    const struct pp_token *name = name_operand(pp);

    if (name)
        pp_undefine(pp, name);
}

static const char *unquote(struct preprocessor *pp, const struct pp_token *string)
{
    return arena_strndup(pp->arena, string->text + 1, string->length - 2);
}

/* Spaces inside the brackets belong to the name. */
static const char *bracketed_name(struct preprocessor *pp)
{
    struct string_buffer name = {.arena = pp->arena};

    for (uint32_t i = 2; i < pp->directive.count; ++i)
    {
        const struct pp_token *token = &pp->directive.items[i];

        string_buffer_puts(&name, token->follows_space ? " " : "");
        if (pp_token_is(token, ">"))
            return name.text ? name.text : "";
        string_buffer_append(&name, token->text, token->length);
    }
    return NULL;
}

static void run_include(struct preprocessor *pp)
{
    const struct source_location location = keyword_of(pp)->location;
    const char *name;

    if (pp->directive.count > 1 && pp->directive.items[1].kind == PP_IDENTIFIER)
        pp_expand_directive(pp, 1, false);
    if (pp->directive.count > 1 && pp->directive.items[1].kind == PP_STRING)
        pp_include(pp, unquote(pp, &pp->directive.items[1]), true, &location);
    else if (pp->directive.count > 1 && pp_token_is(&pp->directive.items[1], "<") && (name = bracketed_name(pp)))
        pp_include(pp, name, false, &location);
    else
        pp_error(pp, &location, PP_ERROR_SYNTAX, "#include needs \"name\" or <name>.");
}

static bool parse_line_number(const struct pp_token *token, uint32_t *line)
{
    uint64_t value = 0;

    for (uint32_t i = 0; i < token->length; ++i)
    {
        if (token->text[i] < '0' || token->text[i] > '9' || (value = value * 10 + (token->text[i] - '0')) > INT32_MAX)
            return false;
    }
    *line = (uint32_t)value;
    return true;
}

/* Also takes "# 12 "name"", which other preprocessors write. */
static void run_line(struct preprocessor *pp)
{
    const uint32_t first = keyword_of(pp)->kind != PP_NUMBER;

    pp_expand_directive(pp, 1, false);
    if (first == pp->directive.count || !parse_line_number(&pp->directive.items[first], &pp->file->line))
        pp_error(pp, &keyword_of(pp)->location, PP_ERROR_SYNTAX, "#line needs a decimal line number.");
    else if (first + 1 < pp->directive.count && pp->directive.items[first + 1].kind == PP_STRING)
        pp->file->name = unquote(pp, &pp->directive.items[first + 1]);
}

static void run_error(struct preprocessor *pp)
{
    pp_error(pp, &keyword_of(pp)->location, PP_ERROR_DIRECTIVE, "Error directive: %s", spell_operands(pp));
}

static void run_warning(struct preprocessor *pp)
{
    pp_warning(pp, &keyword_of(pp)->location, PP_WARNING_DIRECTIVE, "Warning directive: %s", spell_operands(pp));
}

static void run_pragma(struct preprocessor *pp)
{
    if (pp->directive.count == 2 && pp_token_is(&pp->directive.items[1], "once"))
        pp_mark_once(pp);
    else
        pp_write_pragma(pp, pp->directive.items, pp->directive.count);
}

static const struct
{
    const char *keyword;
    void (*run)(struct preprocessor *pp);
    bool runs_when_skipping;
} directives[] = {
        {"define", run_define, false},
        {"if", run_if, true},
        {"ifdef", run_if, true},
        {"ifndef", run_if, true},
        {"elif", run_else, true},
        {"else", run_else, true},
        {"endif", run_endif, true},
        {"include", run_include, false},
        {"undef", run_undef, false},
        {"line", run_line, false},
        {"pragma", run_pragma, false},
        {"error", run_error, false},
        {"warning", run_warning, false},
};

static void run_directive(struct preprocessor *pp)
{
    struct pp_token token;

    pp->directive.count = 0;
    for (pp_read_token(pp, &token); token.kind > PP_NEWLINE; pp_read_token(pp, &token))
        *VECTOR_PUSH(pp->arena, &pp->directive) = token;
    if (!pp->directive.count)
        return;

    for (size_t i = 0; i < ARRAY_SIZE(directives); ++i)
    {
        if (!pp_token_is(keyword_of(pp), directives[i].keyword))
            continue;
        if (directives[i].runs_when_skipping || is_active(pp))
            directives[i].run(pp);
        return;
    }
    if (!is_active(pp))
        return;
    if (keyword_of(pp)->kind == PP_NUMBER)
        run_line(pp);
    else
        pp_warning(pp, &keyword_of(pp)->location, PP_WARNING_UNKNOWN_DIRECTIVE, "Ignoring unknown directive #%.*s.",
                PP_TEXT(keyword_of(pp)));
}

static void end_conditionals_of_file(struct preprocessor *pp)
{
    for (uint32_t i = pp->file->outer_conditionals; i < pp->conditionals.count; ++i)
        pp_warning(pp, &pp->conditionals.items[i].location, PP_WARNING_UNTERMINATED_IF, "This #if has no #endif.");
    pp->conditionals.count = pp->file->outer_conditionals;
}

void pp_read_text_token(struct preprocessor *pp, struct pp_token *token)
{
    for (;;)
    {
        struct pp_file *file = pp->file;

        pp_read_token(pp, token);
        if (token->kind == PP_END)
        {
            end_conditionals_of_file(pp);
            if (!file->parent)
                return;
            pp_pop_file(pp);
        }
        else if (file->at_line_start && pp_token_is(token, "#"))
        {
            run_directive(pp);
        }
        else
        {
            file->at_line_start = token->kind == PP_NEWLINE;
            if (is_active(pp))
                return;
        }
    }
}
