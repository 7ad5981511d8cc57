// From a report's findings to the trials that could mend them.
#pragma once

#include "coordinator/analysis/trials/trial.h"
#include "coordinator/build/steps.h"
#include "coordinator/report/report.h"

// For the first `top` findings about speed; without that, for ten and the flags of all. A trial
// that needs a person has its verdict at once.
void trials_plan(struct trials *trials, const struct report *report, const struct steps *steps,
                 struct optional_number top);
// How many places the trial's finding has in a report.
uint64_t trial_count_places(const struct trial *trial, const struct findings *findings);
