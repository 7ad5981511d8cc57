// A progress bar on standard error, if that is a terminal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
    bool enabled, drawn;
    uint64_t total, start_us, last_us;
};

void progress_start(struct progress *progress, uint64_t total_bytes, bool wanted);

// Whether it is time to draw again.
bool progress_is_due(const struct progress *progress);
void progress_draw(struct progress *progress, uint64_t done_bytes);

// For a total that is a number of things.
void progress_draw_count(struct progress *progress, uint64_t done, const char *what);
// Call it before printing anything else, and at the end.
void progress_erase(struct progress *progress);
