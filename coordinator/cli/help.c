#include "coordinator/cli/help.h"

#include "proto/base/array.h"

enum { WIDTH = 80, COMMAND_INDENT = 20, OPTION_INDENT = 30 };

static const struct option general[] = {
    {"config", 0, OPTION_TEXT, 0, "FILE", "read options from a YAML file; flags win"},
    {"help", 'h', OPTION_FLAG, 0, NULL, "list the command's options"},
};

const struct option_group general_options = {"General", general, COUNT_OF(general)};

// Goes on from the line that began at `line_start`, in a column of its own.
static void add_wrapped(struct buffer *out, size_t line_start, size_t indent, const char *text)
{
    size_t column = out->size - line_start;
    for (bool first = true; *text; first = false) {
        size_t size = strcspn(text, " ");
        if (first ? column && column + 2 > indent : column + 1 + size > WIDTH) {
            buffer_add_byte(out, '\n');
            column = 0;
        }
        size_t padding = column < indent ? indent - column : column > 0;
        buffer_add_repeated(out, ' ', padding);
        buffer_add(out, (struct bytes){text, size});
        column += padding + size;
        text += size + strspn(text + size, " ");
    }
    buffer_add_byte(out, '\n');
}

void help_overview(const char *prefix, struct buffer *out)
{
    buffer_add_text(out, "Usage: optmill COMMAND [OPTION]... [PATH]...\n\n"
                         "Reads a build's optimization remarks, profiles, objects and timers, and "
                         "says\nwhat to fix first and what got worse.\n\nCommands:\n");
    for (size_t i = 0; command_at(i); i++) {
        if (!bytes_starts_with(bytes_of(command_at(i)->name), bytes_of(prefix)))
            continue;
        size_t start = out->size;
        buffer_printf(out, "  %s", command_at(i)->name);
        add_wrapped(out, start, COMMAND_INDENT, command_at(i)->summary);
    }
    buffer_add_text(out,
                    "\nExit status: 0 done; 1 a --fail-on rule fired; 2 nothing was produced;\n"
                    "3 done, but some input was damaged.\n\n"
                    "`optmill COMMAND --help` lists a command's options.\n");
}

static void add_option(const struct option *option, struct buffer *out)
{
    size_t start = out->size;
    if (option->letter)
        buffer_printf(out, "  -%c, --%s", option->letter, option->name);
    else
        buffer_printf(out, "      --%s", option->name);
    if (option->value)
        buffer_printf(out, " %s", option->value);
    add_wrapped(out, start, OPTION_INDENT, option->help);
}

static void add_group(const struct option_group *group, struct buffer *out)
{
    buffer_printf(out, "\n%s:\n", group->title ? group->title : "Options");
    for (size_t i = 0; i < group->count; i++)
        if (group->options[i].help)
            add_option(&group->options[i], out);
}

void help_command(const struct command *command, struct buffer *out)
{
    buffer_printf(out, "Usage: optmill %s [OPTION]...%s%s\n\n", command->name,
                  command->operands ? " " : "", command->operands ? command->operands : "");
    add_wrapped(out, out->size, 0, command->summary);
    for (size_t i = 0; i < COMMAND_MAX_GROUPS && command->groups[i].group; i++)
        add_group(command->groups[i].group, out);
    add_group(&general_options, out);
}

int help_print(struct buffer *text)
{
    bool printed = print_result(buffer_bytes(text));
    buffer_free(text);
    return printed ? EXIT_DONE : EXIT_NOTHING_PRODUCED;
}
