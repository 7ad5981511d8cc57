// optmill completion: scripts for bash, zsh and fish, from the same tables as --help.
#include "coordinator/cli/help.h"
#include "proto/base/array.h"

// A command is one word or two; `inner` is empty for one.
struct words {
    struct bytes outer, inner;
};

// A script is its opening, then each command with its options, then its closing.
struct shell {
    const char *opening, *command_closing, *closing;
    void (*add_command)(struct buffer *out, const struct command *command, struct words words);
    void (*add_option)(struct buffer *out, const struct command *command,
                       const struct option *option);
};

static bool takes_folder(const struct option *option)
{
    return option->value && strcmp(option->value, "DIR") == 0;
}

static bool takes_file(const struct option *option)
{
    return option->value && !takes_folder(option) &&
           (strstr(option->value, "FILE") || strstr(option->value, "PATH") ||
            strstr(option->value, "DIR") || strstr(option->value, "REPORT"));
}

// For the inside of single quotes, with a backslash before each of `special`.
static void add_quoted(struct buffer *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            buffer_add_byte(out, '\\');
        buffer_add(out, *text == '\'' ? BYTES("'\\''") : (struct bytes){text, 1});
    }
}

static void bash_command(struct buffer *out, const struct command *command, struct words words)
{
    buffer_printf(out, "    commands+=' %.*s'\n", BYTES_FORMAT(words.outer));
    if (words.inner.size)
        buffer_printf(out, "    [[ ${COMP_WORDS[1]} == %.*s ]] && inner+=' %.*s'\n",
                      BYTES_FORMAT(words.outer), BYTES_FORMAT(words.inner));
    buffer_printf(out, "    [[ ${COMP_WORDS[*]:1} == '%s '* ]] && flags='", command->name);
}

static void bash_option(struct buffer *out, const struct command *command,
                        const struct option *option)
{
    (void)command;
    buffer_printf(out, " --%s", option->name);
}

static void zsh_command(struct buffer *out, const struct command *command, struct words words)
{
    if (words.inner.size)
        buffer_printf(out, "outer+=(%.*s)\n[[ $words[2] == %.*s ]] && inner+=('%.*s:",
                      BYTES_FORMAT(words.outer), BYTES_FORMAT(words.outer),
                      BYTES_FORMAT(words.inner));
    else
        buffer_printf(out, "outer+=('%s:", command->name);
    add_quoted(out, command->summary, "\\");
    buffer_printf(out, "')\n[[ $words[2,-1] == '%s '* ]] && depth=%d && flags=(\n", command->name,
                  words.inner.size ? 2 : 1);
}

static void zsh_option(struct buffer *out, const struct command *command,
                       const struct option *option)
{
    (void)command;
    buffer_add_text(out, option->type == OPTION_LIST ? "    '*'" : "    ");
    const char *equals = option->value ? "=" : "";
    if (option->letter)
        buffer_printf(out, "{-%c,--%s%s}'[", option->letter, option->name, equals);
    else
        buffer_printf(out, "--%s%s'[", option->name, equals);
    add_quoted(out, option->help, "\\[]");
    buffer_add_byte(out, ']');
    if (option->value) {
        buffer_add_byte(out, ':');
        add_quoted(out, option->value, "\\:");
        buffer_add_text(out, takes_folder(option) ? ":_files -/"
                             : takes_file(option) ? ":_files"
                                                  : ": ");
    }
    buffer_add_text(out, "'\n");
}

static void fish_command(struct buffer *out, const struct command *command, struct words words)
{
    if (words.inner.size)
        buffer_printf(out,
                      "complete -c optmill -f -n '__optmill_is \"\"' -a %.*s\n"
                      "complete -c optmill -f -n '__optmill_is \" %.*s\"' -a %.*s -d '",
                      BYTES_FORMAT(words.outer), BYTES_FORMAT(words.outer),
                      BYTES_FORMAT(words.inner));
    else
        buffer_printf(out, "complete -c optmill -f -n '__optmill_is \"\"' -a %s -d '",
                      command->name);
    add_quoted(out, command->summary, "\\");
    buffer_add_text(out, "'\n");
}

static void fish_option(struct buffer *out, const struct command *command,
                        const struct option *option)
{
    buffer_printf(out, "complete -c optmill -n '__optmill_is \" %s( .*)?\"' -l %s", command->name,
                  option->name);
    if (option->letter)
        buffer_printf(out, " -s %c", option->letter);
    if (option->value)
        buffer_add_text(out, takes_folder(option) || takes_file(option) ? " -r" : " -x");
    buffer_add_text(out, " -d '");
    add_quoted(out, option->help, "\\");
    buffer_add_text(out, "'\n");
}

static const char *const shell_names[] = {"bash", "zsh", "fish"};

static const struct shell shells[COUNT_OF(shell_names)] = {
    {"_optmill()\n{\n"
     "    local word=${COMP_WORDS[COMP_CWORD]} commands='--help --version' inner='' flags=''\n",
     "'\n",
     "    local choices=''\n"
     "    [[ $word == -* ]] && choices=$flags\n"
     "    [[ $COMP_CWORD == 2 && $inner ]] && choices=$inner\n"
     "    [[ $COMP_CWORD == 1 ]] && choices=$commands\n"
     "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
     "}\n"
     "complete -o default -F _optmill optmill\n",
     bash_command, bash_option},
    {"#compdef optmill\n"
     "local -aU outer inner flags\n"
     "local depth=0\n",
     ")\n",
     "if ((CURRENT == 2)); then\n"
     "    _describe command outer\n"
     "elif ((CURRENT == 3 && $#inner)); then\n"
     "    _describe command inner\n"
     "else\n"
     "    shift $depth words\n"
     "    ((CURRENT -= depth))\n"
     "    _arguments -S $flags '*:path:_files'\n"
     "fi\n",
     zsh_command, zsh_option},
    {"function __optmill_is\n"
     "    commandline -opc | string join ' ' | string match -qr \"^\\S+$argv[1]\\$\"\n"
     "end\n",
     "", "", fish_command, fish_option},
};

static void add_group(struct buffer *out, const struct shell *shell, const struct command *command,
                      const struct option_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->options[i].help)
            shell->add_option(out, command, &group->options[i]);
}

static void add_command(struct buffer *out, const struct shell *shell,
                        const struct command *command)
{
    struct bytes outer = {command->name, strcspn(command->name, " ")};
    shell->add_command(out, command,
                       (struct words){outer, bytes_after(bytes_of(command->name), outer.size + 1)});
    for (size_t i = 0; i < COMMAND_MAX_GROUPS && command->groups[i].group; i++)
        add_group(out, shell, command, command->groups[i].group);
    add_group(out, shell, command, &general_options);
    buffer_add_text(out, shell->command_closing);
}

static int run(const struct invocation *call)
{
    size_t chosen;
    struct error err = {0};
    if (call->operands.count != 1)
        return usage_error(call->command, "name one shell");
    if (!option_choose("completion", bytes_of(call->operands.items[0]), shell_names,
                       COUNT_OF(shell_names), &chosen, &err))
        return usage_error(call->command, "%s", err.what);
    struct buffer script = {0};
    buffer_add_text(&script, shells[chosen].opening);
    for (size_t i = 0; command_at(i); i++)
        add_command(&script, &shells[chosen], command_at(i));
    buffer_add_text(&script, shells[chosen].closing);
    return help_print(&script);
}

const struct command completion_command = {
    .name = "completion",
    .operands = "SHELL",
    .summary = "Print the completion script for bash, zsh or fish.",
    .run = run,
};
