// Two builds side by side: the original, and the one on trial. They take turns in the workshop's
// copy, so that both run at the same path.
#pragma once

#include "coordinator/analysis/trials/trial.h"
#include "coordinator/build/workshop.h"

struct variants {
    struct workshop *shop;
    struct text_list build;
    const char *workload;
    const char *original_steps, *trial_steps;
    const char *parked; // the tree that is not in the copy
    bool original_is_in;
    bool needs_fresh_tree; // the build command fails where it has run before
    uint64_t build_limit_us, run_limit_us;
};

// Keeps what is in the copy as the original. False after a complaint.
bool variants_keep_original(struct variants *variants);
void variants_select(struct variants *variants, bool original);
// Builds the original with the trial's edits and flags. Returns NULL, or else what went wrong.
const char *variants_build(struct variants *variants, const struct trial *trial);
