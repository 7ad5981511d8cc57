// optmill manual: the manual page, from the same tables as --help.
#include "coordinator/cli/help.h"

static const char opening[] =
    ".TH OPTMILL 1 \"\" \"optmill " OPTMILL_VERSION "\"\n"
    ".nh\n"
    ".ad l\n"
    ".SH NAME\n"
    "optmill \\- say what to fix first in a build, and what got worse\n"
    ".SH SYNOPSIS\n"
    ".B optmill\n"
    "\\fICOMMAND\\fR [\\fIOPTION\\fR]... [\\fIPATH\\fR]...\n"
    ".br\n"
    ".B optmill \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "optmill reads the optimization remarks, profiles, object files and compiler timers\n"
    "that a C, C++ or Rust build leaves behind, and merges them into reports.\n"
    "A folder is searched for inputs; a named file is read whatever its name.\n"
    "Results go to standard output, and messages to standard error.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone.\n"
    ".TP\n1\nA \\fB\\-\\-fail\\-on\\fR rule fired.\n"
    ".TP\n2\nNothing was produced: bad usage, no input, or output that cannot be written.\n"
    ".TP\n3\nDone, but some input was damaged; each is named.\n"
    ".PP\n"
    "A command that stands in for one of LLVM's tools has that tool's statuses.\n"
    ".SH EXAMPLES\n"
    ".nf\n"
    "make CFLAGS=\"\\-O2 \\-g \\-fsave\\-optimization\\-record\" CC=clang\n"
    "optmill analyze . \\-o tonight\n"
    "optmill diff last\\-night tonight \\-o changes\n"
    ".fi\n"
    ".SH SEE ALSO\n"
    "The full manual is installed in \\fIshare/doc/optmill\\fR.\n";

// Users copy flags and quotes from the page, so they must not turn typographic.
static void add_escaped(struct buffer *out, const char *text)
{
    static const char *const escapes[] = {['-'] = "\\-",   ['\\'] = "\\e",  ['\''] = "\\(aq",
                                          ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
                                          ['"'] = "\\(dq"};
    if (*text == '.')
        buffer_add_text(out, "\\&");
    for (; *text; text++) {
        uint8_t byte = (uint8_t)*text;
        if (byte < sizeof escapes / sizeof *escapes && escapes[byte])
            buffer_add_text(out, escapes[byte]);
        else
            buffer_add_byte(out, byte);
    }
}

static void add_between(struct buffer *out, const char *before, const char *text, const char *after)
{
    buffer_add_text(out, before);
    add_escaped(out, text);
    buffer_add_text(out, after);
}

static void add_group(struct buffer *out, const struct option_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const struct option *option = &group->options[i];
        if (!option->help)
            continue;
        buffer_add_text(out, ".TP\n");
        if (option->letter)
            buffer_printf(out, "\\fB\\-%c\\fR, ", option->letter);
        add_between(out, "\\fB\\-\\-", option->name, "\\fR");
        if (option->value)
            add_between(out, " \\fI", option->value, "\\fR");
        add_between(out, "\n", option->help, "\n");
    }
}

static void add_command(struct buffer *out, const struct command *command)
{
    add_between(out, ".SS optmill ", command->name, " [OPTION]...");
    add_between(out, " ", command->operands ? command->operands : "", "\n");
    add_between(out, "", command->summary, "\n");
    if (command->stands_in_for)
        add_between(out, ".br\nA link named \\fB", command->stands_in_for, "\\fR runs it too.\n");
    for (size_t i = 0; i < COMMAND_MAX_GROUPS && command->groups[i].group; i++) {
        const struct option_group *group = command->groups[i].group;
        add_between(out, ".PP\n", group->title ? group->title : "Options", ":\n");
        add_group(out, group);
    }
}

static int run(const struct invocation *call)
{
    if (call->operands.count)
        return usage_error(call->command, "manual takes no operands");
    struct buffer page = {0};
    buffer_add_text(&page, opening);
    for (size_t i = 0; command_at(i); i++)
        add_command(&page, command_at(i));
    buffer_add_text(&page, ".SH OPTIONS OF EVERY COMMAND\n");
    add_group(&page, &general_options);
    buffer_add_text(&page, closing);
    return help_print(&page);
}

const struct command manual_command = {
    .name = "manual",
    .summary = "Print the manual page, for `man -l -`.",
    .run = run,
};
