#include "coordinator/cli/arguments.h"

#define NOT_FOUND SIZE_MAX

struct parser {
    struct arguments *arguments;
    const struct command *command;
    char *const *next;
    struct error *err;
};

static size_t find_exactly(const struct command *command, struct bytes name, char letter)
{
    struct bound_option bound;
    for (size_t i = 0; command_option_at(command, i, &bound); i++)
        if (letter ? bound.option->letter == letter
                   : bytes_equal(name, bytes_of(bound.option->name)))
            return i;
    return NOT_FOUND;
}

// An option added here must not spoil an abbreviation that works for the tool that we stand in
// for, so the command's own group is searched first.
static size_t find_by_start(const struct command *command, struct bytes start)
{
    size_t found = NOT_FOUND;
    struct bound_option bound;
    for (size_t i = 0; start.size && command_option_at(command, i, &bound); i++) {
        if (found != NOT_FOUND && i == command->groups[0].group->count)
            break;
        if (!bytes_starts_with(bytes_of(bound.option->name), start))
            continue;
        if (found != NOT_FOUND)
            return NOT_FOUND;
        found = i;
    }
    return found;
}

static const char *take_value(struct parser *parser, const char *attached, const char *name)
{
    if (!attached && !*parser->next)
        fail_with(parser->err, "--%s needs a value", name);
    return attached || !*parser->next ? attached : *parser->next++;
}

static bool set_option(struct parser *parser, size_t index, const char *attached)
{
    struct invocation *call = parser->arguments->call;
    struct bound_option bound;
    if (!command_option_at(parser->command, index, &bound))
        return false;
    const char *value = bound.option->type == OPTION_FLAG && !attached
                            ? "true"
                            : take_value(parser, attached, bound.option->name);
    // Two spellings may share a field.
    struct bound_option other;
    for (size_t i = 0; command_option_at(parser->command, i, &other); i++)
        parser->arguments->given[i] |=
            other.group_field + other.option->field == bound.group_field + bound.option->field;
    return value && option_set(bound.option, (char *)call->settings + bound.group_field, value,
                               call->arena, parser->err);
}

// False with no error if the name is unknown.
static bool parse_named(struct parser *parser, const char *word)
{
    const char *end = strchrnul(word, '='), *attached = *end ? end + 1 : NULL;
    struct bytes name = bytes_between(word, end);
    if (bytes_equal(name, BYTES("help")))
        return parser->arguments->help = true;
    if (bytes_equal(name, BYTES("config")))
        return (parser->arguments->config = take_value(parser, attached, "config")) != NULL;
    size_t index = find_exactly(parser->command, name, 0);
    if (index == NOT_FOUND && parser->command->style == FLAGS_PYTHON)
        index = find_by_start(parser->command, name);
    return index != NOT_FOUND && set_option(parser, index, attached);
}

// -n, -nj4, -j 4 or -j=4. LLVM's tools have no clusters, and attach only numbers.
static bool parse_letters(struct parser *parser, const char *letters)
{
    bool llvm = parser->command->style == FLAGS_LLVM;
    for (; *letters; letters++) {
        const char *rest = letters + 1;
        if (llvm && *rest && *rest != '=' && (*rest < '0' || *rest > '9'))
            return false;
        struct bound_option bound;
        size_t index = find_exactly(parser->command, BYTES(""), *letters);
        if (index == NOT_FOUND || !command_option_at(parser->command, index, &bound))
            return *letters == 'h' && (parser->arguments->help = true);
        if (bound.option->type != OPTION_FLAG || *rest == '=')
            return set_option(parser, index, *rest ? rest + (*rest == '=') : NULL);
        if (!set_option(parser, index, NULL))
            return false;
    }
    return true;
}

static bool parse_flag(struct parser *parser, const char *word)
{
    bool two_dashes = word[1] == '-', llvm = parser->command->style == FLAGS_LLVM;
    const char *body = word + 1 + two_dashes;
    if ((two_dashes || llvm) && parse_named(parser, body))
        return true;
    if ((!two_dashes || llvm) && !error_is_set(parser->err) && parse_letters(parser, body))
        return true;
    return fail_with(parser->err, "%s has no option %.*s", parser->command->name,
                     (int)strcspn(word, "="), word);
}

bool arguments_parse(struct arguments *arguments, char *const *words, struct error *err)
{
    struct invocation *call = arguments->call;
    size_t count = 0;
    for (struct bound_option bound; command_option_at(call->command, count, &bound);)
        count++;
    arguments->given = arena_alloc(call->arena, count + 1, sizeof *arguments->given);

    struct parser parser = {arguments, call->command, words, err};
    for (bool flags_ended = false; *parser.next;) {
        const char *word = *parser.next++;
        if (flags_ended || word[0] != '-' || !word[1])
            text_list_add(call->arena, &call->operands, word);
        else if (strcmp(word, "--") == 0)
            flags_ended = true;
        else if (!parse_flag(&parser, word))
            return false;
    }
    return true;
}
