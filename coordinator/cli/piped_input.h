// The operand "-". Workers read files, so standard input is copied to one. Zero-initialise it.
#pragma once

#include "coordinator/cli/command.h"

struct piped_input {
    char *folder; // NULL until it is needed
    struct interrupt *interrupt;
};

// Puts the copy's path in the place of each "-". False after a complaint.
bool piped_input_take(struct piped_input *piped, struct text_list *paths,
                      const struct invocation *call);

void piped_input_remove(struct piped_input *piped);
