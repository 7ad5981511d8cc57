// Trends over many nights as a page.
#pragma once

#include "coordinator/analysis/diff/history.h"

void history_print_html(const struct history *history, struct buffer *out);
