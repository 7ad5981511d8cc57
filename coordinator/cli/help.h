// --help and --version, from the tables of commands and options.
#pragma once

#include "coordinator/cli/command.h"
#include "proto/base/buffer.h"

#define OPTMILL_VERSION "1.0.0"

// What every command takes. They are only described here; arguments.c reads them.
extern const struct option_group general_options;

// Lists the commands whose names start with `prefix`.
void help_overview(const char *prefix, struct buffer *out);
void help_command(const struct command *command, struct buffer *out);

// Prints and frees `text`, and returns the exit status.
int help_print(struct buffer *text);
