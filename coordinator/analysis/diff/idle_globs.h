// A rule whose glob has a typing error holds every night, and guards nothing.
#pragma once

#include "coordinator/analysis/diff/build.h"
#include "coordinator/analysis/diff/rules.h"

// For a scope with just one glob.
bool scope_fits(const struct scope *scope, struct bytes name);

// The first glob that matches nothing in either build, as "file=scr/*"; or NULL.
const char *scope_idle_glob(const struct scope *scope, const struct build builds[SIDE_COUNT],
                            struct arena *arena);
