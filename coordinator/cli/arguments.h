// Fills a command's settings from its command line, then from its configuration file.
#pragma once

#include "coordinator/cli/command.h"

enum { GIVEN_BY_FLAG = 1, GIVEN_BY_FILE = 2 };

struct arguments {
    struct invocation *call;
    uint8_t *given; // by the index of command_option_at; once it is, a file cannot change it
    const char *config;
    bool help;
};

// `words` follow the command's name, and end with NULL.
bool arguments_parse(struct arguments *arguments, char *const *words, struct error *err);

// Reads arguments->config (config.c).
bool arguments_configure(struct arguments *arguments, struct error *err);
