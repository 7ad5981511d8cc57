// A rule whose glob fits nothing in either build can never fire, which is likely a slip.
#pragma once

#include "coordinator/analysis/diff/comparison.h"

// A *glob* here is a scope that has just one of its fields.
enum { GLOB_FIELDS = 4 };
bool scope_has_glob(struct scope scope, size_t field);
struct scope scope_glob(struct scope scope, size_t field);
void glob_encode(struct scope glob, struct buffer *out);
struct scope glob_decode(struct cursor *c, struct arena *arena);

bool scope_fits(const struct scope *scope, struct bytes name);

// Such as "file=scr/*", or NULL.
const char *scope_idle_glob(const struct scope *scope, const struct comparison *comparison,
                            struct arena *arena);
