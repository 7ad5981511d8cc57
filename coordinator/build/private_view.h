// Shows a process, and its children, one folder in another's place. Nobody else sees that.
#pragma once

#include <stdbool.h>

// Set to "off", the copy is built at its own path even where it need not be.
#define PRIVATE_VIEW_VARIABLE "OPTMILL_MOUNTS"

// Worked out before a fork, after which formatting is not safe.
struct view_ids {
    char user[32], group[32];
};

struct view_ids private_view_ids(void);
// For a process just forked.
bool private_view_enter(const char *copy, const char *place, const struct view_ids *ids);
// Many containers forbid it.
bool private_view_works(const char *copy, const char *place);
