// The page of `try`: each trial with its interval, its change to the source and its cost in code.
#pragma once

#include "coordinator/analysis/trials/trial.h"

void trials_print_html(const struct trials *trials, struct buffer *out);
