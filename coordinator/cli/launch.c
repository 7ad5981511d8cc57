#include "coordinator/cli/launch.h"

#include "coordinator/build/wrapper.h"
#include "coordinator/build/wrapper_terms.h"
#include "coordinator/cli/arguments.h"
#include "coordinator/cli/help.h"
#include "coordinator/cli/response_files.h"
#include "coordinator/console/interrupt.h"
#include "proto/base/path.h"

#include <fcntl.h>
#include <unistd.h>

static struct bytes first_word(const char *name)
{
    return (struct bytes){name, strcspn(name, " ")};
}

// opt-viewer.py, llvm-profdata-22 and locstats all name a tool.
static struct bytes bare_tool_name(struct bytes name)
{
    if (bytes_ends_with(name, BYTES(".py")))
        name.size -= 3;
    const char *dash = name.size ? memrchr(name.data, '-', name.size) : NULL;
    uint64_t version;
    if (dash && bytes_to_uint(bytes_between(dash + 1, name.data + name.size), &version))
        name = bytes_between(name.data, dash);
    return bytes_starts_with(name, BYTES("llvm-")) ? bytes_after(name, 5) : name;
}

// The first word of the commands that a link called `program` runs, or nothing.
static struct bytes family_of_link(const char *program)
{
    struct bytes tool = bare_tool_name(path_name(bytes_of(program)));
    for (size_t i = 0; command_at(i); i++) {
        const struct command *command = command_at(i);
        if (command->stands_in_for &&
            bytes_equal(tool, bare_tool_name(bytes_of(command->stands_in_for))))
            return first_word(command->name);
    }
    return BYTES("");
}

static bool is_word(const char *word, const char *wanted)
{
    return word && strcmp(word, wanted) == 0;
}

static bool asks_for_help(const char *word)
{
    return is_word(word, "--help") || is_word(word, "-help") || is_word(word, "-h");
}

static int print_overview(const char *prefix)
{
    struct buffer text = {0};
    help_overview(prefix, &text);
    return help_print(&text);
}

static int run_guarded(struct invocation *call)
{
    if (call->command->handles_signals)
        return call->command->run(call);
    struct interrupt interrupt;
    interrupt_watch(&interrupt);
    struct invocation guarded = *call;
    guarded.interrupt = &interrupt;
    int status = call->command->run(&guarded);
    interrupt_stop_watching(&interrupt);
    return status;
}

static int run_command(const struct command *command, char *const *words, bool help)
{
    struct arena arena = {0};
    struct invocation call = {
        .command = command, .arena = &arena, .warned_of_memory = &(bool){false}};
    call.settings = arena_alloc(&arena, 1, command->settings_size + 1);
    struct arguments arguments = {.call = &call, .help = help};
    struct error err = {0};
    int status = EXIT_NOTHING_PRODUCED;
    if (!arguments_parse(&arguments, words, &err)) {
        status = usage_error(command, "%s", err.what);
    } else if (arguments.help) {
        struct buffer text = {0};
        help_command(command, &text);
        status = help_print(&text);
    } else if (arguments.config && !arguments_configure(&arguments, &err)) {
        complain_about(arguments.config, &err);
    } else {
        status = run_guarded(&call);
    }
    arena_free(&arena);
    return status;
}

static int run_member(struct bytes family, char *const *words, bool help)
{
    const struct command *relative = NULL;
    for (size_t i = 0; command_at(i); i++) {
        const struct command *command = command_at(i);
        if (!bytes_equal(first_word(command->name), family))
            continue;
        if (!command->name[family.size])
            return run_command(command, words, help);
        if (is_word(*words, command->name + family.size + 1))
            return run_command(command, words + 1, help);
        relative = command;
    }
    if (!relative) {
        complain("there is no command \"%.*s\"; see `optmill --help`", BYTES_FORMAT(family));
        return EXIT_NOTHING_PRODUCED;
    }
    char *prefix = memory_printf("%.*s", BYTES_FORMAT(family));
    int status = relative->usage_status ? relative->usage_status : EXIT_NOTHING_PRODUCED;
    if (help || asks_for_help(*words))
        status = print_overview(prefix);
    else
        complain("%s needs one of its commands, as in `optmill %s`; see `optmill %s --help`",
                 prefix, relative->name, prefix);
    free(prefix);
    return status;
}

// A response file may hold the name of the command too.
static int run_family(struct bytes family, char *const *words, bool help)
{
    const struct command *command;
    for (size_t i = 0; (command = command_at(i)); i++)
        if (bytes_equal(first_word(command->name), family))
            break;
    if (!command || command->style != FLAGS_LLVM)
        return run_member(family, words, help);
    struct arena arena = {0};
    words = response_files_expand(words, &arena);
    int status = words ? run_member(family, words, help) : command->usage_status;
    arena_free(&arena);
    return status;
}

// Or the next file that we open would become standard output, and get our results.
static void occupy_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
}

int launch(char *const *words)
{
    // Before anything that a compiler would inherit.
    if (*words && is_word(words[1], WRAPPER_COMMAND))
        return wrapper_run(words + 2);
    memory_tune();
    occupy_standard_streams();
    // A failed write is reported where it happens.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct bytes family = family_of_link(*words ? *words++ : "");
    if (is_word(*words, "--version") || is_word(*words, "-version"))
        return print_result(BYTES("optmill " OPTMILL_VERSION "\n")) ? EXIT_DONE
                                                                    : EXIT_NOTHING_PRODUCED;
    if (family.size)
        return run_family(family, words, false);
    bool help = asks_for_help(*words) || is_word(*words, "help");
    words += help;
    if (*words)
        return run_family(bytes_of(*words), words + 1, help);
    if (help)
        return print_overview("");
    complain("a command is needed, as in `optmill analyze build`; see `optmill --help`");
    return EXIT_NOTHING_PRODUCED;
}
