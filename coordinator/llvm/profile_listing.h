// What the listings of `profdata show` and `profdata overlap` share.
#pragma once

#include "coordinator/analysis/profile/count_summary.h"

// From "Total functions" to "Total count".
void listing_add_totals(const struct count_summary *summary, struct buffer *out);
void listing_add_cutoffs(const struct count_summary *summary, struct buffer *out);

// Spaces up to `column` of the last line, and at least one.
void listing_pad(struct buffer *out, size_t column);

// 0 if `whole` is.
static inline double listing_percent(uint64_t part, uint64_t whole)
{
    return whole ? (double)part * 100 / (double)whole : 0;
}
