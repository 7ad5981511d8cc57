// A command is a row in commands.c and a file of its own.
#pragma once

#include "coordinator/console/messages.h"
#include "coordinator/console/options.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_RULE_FIRED = 1,
    EXIT_NOTHING_PRODUCED = 2,
    EXIT_INPUT_DAMAGED = 3,
};

struct invocation {
    const struct command *command;
    void *settings; // the command's own struct, filled from the flags and the configuration
    struct text_list operands;
    struct arena *arena;         // lasts until the command returns
    struct interrupt *interrupt; // what to undo on Ctrl-C
    bool *warned_of_memory;      // by any of the command's runs
};

enum flag_style {
    FLAGS_GNU,    // --name, -x
    FLAGS_PYTHON, // also any unambiguous start of --name
    FLAGS_LLVM,   // also -name
};

enum { COMMAND_MAX_GROUPS = 8 };

struct command {
    const char *name;     // "analyze"; or two words, "profdata merge"
    const char *operands; // for the usage line: "PATH..."
    const char *summary;
    // The tool it stands in for, such as "llvm-profdata". A link with that name runs it.
    const char *stands_in_for;
    enum flag_style style;
    int usage_status;          // the exit status for bad usage, if not EXIT_NOTHING_PRODUCED
    bool handles_signals;      // by itself, so it gets no `interrupt`
    bool operands_are_command; // and not inputs, which a configuration file could supply
    size_t settings_size;
    struct option_binding groups[COMMAND_MAX_GROUPS];
    int (*run)(const struct invocation *call); // returns the exit status
};

// One option of a command, with the struct that holds its field.
struct bound_option {
    const struct option *option;
    size_t group_field;
};

// Walks all of a command's options. False past the last.
bool command_option_at(const struct command *command, size_t index, struct bound_option *bound);

// NULL past the last.
const struct command *command_at(size_t index);

// Complains, points to --help, and returns the command's status for bad usage.
int usage_error(const struct command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
