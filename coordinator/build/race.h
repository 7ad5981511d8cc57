// Runs the workload on the original and on a trial's build in turn, and judges the trial.
#pragma once

#include "coordinator/build/variants.h"

struct race_settings {
    const char *check, *metric; // or NULL
    bool higher_is_better;
};

struct race_result {
    int status;
    uint64_t output; // a hash of what it printed, less the metric's lines
};

struct race {
    const struct race_settings *settings;
    struct variants *variants;
    struct pcre2_real_code_8 *metric;
    struct race_result expected;
    bool output_varies, show_progress;
    uint64_t run_us, check_limit_us;
    uint64_t coin; // decides which runs first
};

// False if the metric is no pattern. Call race_close either way.
bool race_open(struct race *race, const struct race_settings *settings, struct variants *variants,
               struct error *err);
void race_close(struct race *race);
// Learns what the original does. False, after a complaint, if nothing could be judged by it.
bool race_warm_up(struct race *race);
// Gives the trial its verdict, as one of `trials`. Returns the time that its runs took.
uint64_t race_run(struct race *race, struct trial *trial, size_t trials, uint64_t budget_us);
