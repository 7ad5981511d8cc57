// One remedy for one finding, and what came of trying it.
#pragma once

#include "coordinator/analysis/trials/edits.h"
#include "coordinator/analysis/trials/timing.h"

enum trial_verdict {
    TRIAL_PENDING,
    TRIAL_FASTER,
    TRIAL_SLOWER,
    TRIAL_NO_CHANGE,
    TRIAL_WRONG_OUTPUT,
    TRIAL_BUILD_FAILED,
    TRIAL_NO_EFFECT,
    TRIAL_NOT_AUTOMATIC,
};

struct added_flag {
    const char *text;
    const char *file; // NULL if it is for all
    bool for_clang, for_gcc;
};

struct trial {
    enum cause_id cause;
    struct bytes title, function, callee, file;
    uint32_t line;
    uint64_t places;              // that the finding has in the original
    const char *remedy, *caution; // either may be NULL
    struct edits edits;
    ARRAY(struct added_flag) flags;
    bool needs_profile;
    enum trial_verdict verdict;
    const char *detail; // why it came to that; or NULL
    struct estimate estimate;
    uint64_t code_size; // 0 if it was not built
    bool in_best;
};

struct trials {
    const char *checkout, *workload;
    const char *comparison;     // how results were checked: "output", "check" or "status"
    uint64_t code_size, run_us; // of the original
    ARRAY(struct trial) all;
    struct trial best; // the winners together
    bool finished;
    ARRAY(struct edited_file *) files;
    struct arena arena;
};

void trial_free(struct trial *trial);
void trials_free(struct trials *trials);
// Adds the flags and edits of `trial` to `sum`.
void trial_combine(struct trial *sum, const struct trial *trial);
