// The configuration file. Its keys are the long flags, `inputs`, and the names of commands, under
// which stand keys for that command alone. One file can so serve every command.
#include "coordinator/cli/arguments.h"

#include "proto/base/file.h"
#include "proto/base/interner.h"
#include "proto/base/number.h"
#include "proto/base/yaml_tree.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define CONFIG_MAX_SIZE (16 * MIB)

static bool find_option(const struct command *command, struct bytes key, size_t *index,
                        struct bound_option *bound)
{
    for (*index = 0; command_option_at(command, *index, bound); ++*index)
        if (bytes_equal(key, bytes_of(bound->option->name)))
            return true;
    return false;
}

static const struct command *find_command(struct bytes name)
{
    for (size_t i = 0; command_at(i); i++)
        if (bytes_equal(name, bytes_of(command_at(i)->name)))
            return command_at(i);
    return NULL;
}

// `command` is NULL for any command.
static bool is_known(const struct command *command, struct bytes key)
{
    size_t index;
    struct bound_option bound;
    for (size_t i = 0; command_at(i); i++)
        if ((!command || command == command_at(i)) &&
            find_option(command_at(i), key, &index, &bound))
            return true;
    return bytes_equal(key, BYTES("inputs"));
}

static bool check_keys(const struct tree *map, const struct command *command, struct error *err)
{
    if (map->type != TREE_MAP)
        return tree_is_empty(map) ||
               fail_at_line(err, map->line, "expected keys and values, such as \"jobs: 4\"");
    struct interner seen = {0};
    for (const struct tree *key = map->first; key && !error_is_set(err); key = key->next->next) {
        uint32_t count = interner_count(&seen);
        if (interner_add(&seen, key->text) < count)
            fail_at_line(err, key->line, "the key \"%s\" is repeated", key->text.data);
        else if (!is_known(command, key->text) && (command || !find_command(key->text)))
            fail_at_line(err, key->line, "unknown key \"%s\"; the keys are the long options' names",
                         key->text.data);
    }
    interner_free(&seen);
    return !error_is_set(err);
}

// A list becomes "a,b", and a mapping lines of "key=value".
static const char *flatten(const struct tree *value, struct arena *arena, struct error *err)
{
    struct buffer text = {0};
    buffer_add(&text, value->text);
    size_t count = 0;
    for (const struct tree *child = value->first; child; child = child->next, count++) {
        if (child->type != TREE_SCALAR)
            fail_at_line(err, child->line, "expected text or a number");
        if (count)
            buffer_add_byte(&text, value->type == TREE_LIST ? ',' : count % 2 ? '=' : '\n');
        size_t start = text.size;
        buffer_add(&text, bytes_trim(child->text));
        for (size_t i = start; i < text.size; i++)
            if (text.data[i] == '\n')
                text.data[i] = ' ';
    }
    const char *flat = arena_copy(arena, buffer_bytes(&text)).data;
    buffer_free(&text);
    return flat;
}

static bool set_value(const struct option *option, void *settings, const struct tree *value,
                      struct arena *arena, struct error *err)
{
    if (tree_is_empty(value))
        return option->type == OPTION_LIST ||
               fail_at_line(err, value->line, "%s needs a value", option->name);
    if (value->type == TREE_MAP && option->type != OPTION_LIST)
        return fail_at_line(err, value->line, "%s takes one value", option->name);
    bool several = option->type == OPTION_LIST && value->type == TREE_LIST;
    for (const struct tree *item = several ? value->first : value; item && !error_is_set(err);
         item = several ? item->next : NULL) {
        struct error cause = {0};
        if (!option_set(option, settings, flatten(item, arena, err), arena, &cause))
            fail_at_line(err, item->line, "%s", cause.what);
    }
    return !error_is_set(err);
}

// What is already set stays.
static bool apply(struct arguments *arguments, const struct tree *map, struct error *err)
{
    static const struct option inputs = {.name = "inputs", .type = OPTION_LIST};
    struct invocation *call = arguments->call;
    for (const struct tree *key = map->first; key && !error_is_set(err); key = key->next->next) {
        size_t index;
        struct bound_option bound;
        if (bytes_equal(key->text, BYTES("inputs")) && !call->operands.count &&
            !call->command->operands_are_command) {
            set_value(&inputs, &call->operands, key->next, call->arena, err);
        } else if (!find_option(call->command, key->text, &index, &bound)) {
            continue;
        } else if (arguments->given[index] == GIVEN_BY_FLAG && bound.option->type == OPTION_LIST &&
                   !tree_is_empty(key->next)) {
            // A list looks as if the flag would add to it.
            complain("warning: --%s on the command line replaces the list at %s:%" PRIu64,
                     bound.option->name, arguments->config, (uint64_t)key->line);
            arguments->given[index] = GIVEN_BY_FILE;
        } else if (!arguments->given[index]) {
            arguments->given[index] = GIVEN_BY_FILE;
            set_value(bound.option, (char *)call->settings + bound.group_field, key->next,
                      call->arena, err);
        }
    }
    return !error_is_set(err);
}

static bool read_document(void *context, const struct tree *document, struct error *err)
{
    struct arguments *arguments = context;
    if (!check_keys(document, NULL, err))
        return false;
    for (const struct tree *key = document->first; key; key = key->next->next) {
        const struct command *command = find_command(key->text);
        if (!command || (key->next->type != TREE_MAP && is_known(NULL, key->text)))
            continue;
        if (!check_keys(key->next, command, err) ||
            (command == arguments->call->command && !apply(arguments, key->next, err)))
            return false;
    }
    return apply(arguments, document, err);
}

bool arguments_configure(struct arguments *arguments, struct error *err)
{
    // It may be a pipe, as from the shell's <(...).
    int fd = open(arguments->config, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_with(err, "cannot open: %m");
    struct buffer text = {0};
    bool ok =
        file_read_rest(fd, CONFIG_MAX_SIZE, &text, err) &&
        yaml_tree_parse(buffer_bytes(&text), arguments->call->arena, read_document, arguments, err);
    close(fd);
    buffer_free(&text);
    return ok;
}
