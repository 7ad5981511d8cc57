// How the figures of two builds differ: sizes, debug coverage, profiles, counters and compile time.
// Texts are borrowed from the datasets or kept in the arenas.
#pragma once

#include "coordinator/analysis/diff/function_readings.h"
#include "coordinator/analysis/diff/shifts.h"
#include "coordinator/merge/dataset.h"
#include "proto/base/arena.h"
#include "proto/base/array.h"

enum metric {
    METRIC_SIZE,      // bytes of each function's code
    METRIC_STACK,     // bytes of each function's frame; the total is the largest
    METRIC_SPILLS,    // of each function
    METRIC_COVERAGE,  // of each function's variables, in hundredths of a percent
    METRIC_STALENESS, // samples of each stale function; the total is their share, as for coverage
    METRIC_OVERLAP,   // of each kind of profile: the old value is always 100%
    METRIC_COUNTERS,
    METRIC_COMPILE_TIME,  // microseconds of each file; only what stands clear of the noise is a
                          // shift
    METRIC_PROFILE_TOTAL, // the counts or samples of each kind of profile
    METRIC_COUNT
};

#define WHOLE_SHARE 10000

struct metric_change {
    // The first if metric_is_by_function.
    struct function_readings of_functions[SIDE_COUNT];
    struct readings readings[SIDE_COUNT];
    bool present[SIDE_COUNT];
    bool has_total;
    uint64_t totals[SIDE_COUNT];
    // The totals that a rule goes by. Compile time's leave out noise, and files that one side
    // lacks.
    uint64_t judged[SIDE_COUNT];
    struct shifts shifts;
};

struct metric_diff {
    struct metric_change metrics[METRIC_COUNT];
    // The least factor by which a file's compile time had to move, in hundredths.
    uint64_t time_noise;
    struct arena arenas[SIDE_COUNT];
};

struct partners;

// `depot` may be NULL.
void metric_diff_build(struct metric_diff *diff, const struct dataset *const datasets[SIDE_COUNT],
                       const struct partners *partners, const struct depot *depot,
                       unsigned threads);
void metric_diff_free(struct metric_diff *diff);

static inline bool metric_is_compared(const struct metric_change *change)
{
    return change->present[OLD] && change->present[NEW];
}

static inline bool metric_is_by_function(enum metric metric)
{
    return metric <= METRIC_STALENESS;
}

// Whether less is worse.
static inline bool metric_wants_more(enum metric metric)
{
    return metric == METRIC_COVERAGE || metric == METRIC_OVERLAP || metric == METRIC_PROFILE_TOTAL;
}
