// What the next night is held against: each file as it was the last time that it was seen whole.
//
// Nights are folded one by one, oldest first. After a whole night the state is just that night.
// After one with gaps it is that night less the files that it did not have whole, plus those files
// as the state before had them. So a gap hides nothing, however many nights it lasts.
#pragma once

#include "coordinator/analysis/diff/blend.h"
#include "coordinator/analysis/diff/comparison.h"

struct earlier_part {
    struct bytes file; // empty for whole tables
    const char *night;
};

struct last_seen {
    struct blend *blend; // NULL if nothing had to be taken from earlier nights
    ARRAY(struct earlier_part) earlier;
    struct id_map replaced; // hashes of the stable names whose remarks of this night were not kept
    // A total is not judged while inputs are missing, so the last one that was stands.
    bool has_totals;
    uint64_t totals[METRIC_COUNT];
    struct arena arena;
};

// The state after a comparison of the state before with the next night. NULL if that was whole. It
// borrows nothing.
struct last_seen *last_seen_after(const struct comparison *step, unsigned threads);
void last_seen_free(struct last_seen *seen); // takes NULL

// Puts its totals on the old side.
void last_seen_restore_totals(const struct last_seen *seen, struct metric_diff *metrics);
