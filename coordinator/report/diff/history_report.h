// A history in each of its forms.
#pragma once

#include "coordinator/analysis/diff/history.h"

// The page that compares two nights, numbered from 0, is called "step-1-2.html".
const char *history_step_page(struct arena *arena, size_t base, size_t night);

void history_print_text(const struct history *history, size_t most_rows, struct buffer *out);
void history_print_json(const struct history *history, struct buffer *out);
