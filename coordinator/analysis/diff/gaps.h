// What a comparison could not cover: inputs that are damaged, or that only one build has.
#pragma once

#include "coordinator/analysis/diff/build.h"
#include "coordinator/analysis/diff/metric_diff.h"
#include "coordinator/analysis/diff/remark_diff.h"

enum gap_kind {
    GAP_DAMAGED,
    GAP_MISSING, // it should be there, or nothing shows that it need not be
    // These two leave the comparison whole.
    GAP_DELETED, // a source file that is gone from the new build for good
    GAP_ADDED,   // a source file, or a kind of input, that only the new build has
    GAP_KIND_COUNT
};

const char *gap_kind_name(enum gap_kind kind);

// Remarks and objects go together, since each is held against the other.
enum {
    CODE_TABLES =
        1 << TABLE_REMARKS | 1 << TABLE_FUNCTIONS | 1 << TABLE_LOCATIONS | 1 << TABLE_PROBES,
    TIME_TABLES = 1 << TABLE_TRACES | 1 << TABLE_TIMERS,
    PROFILE_TABLES = 1 << TABLE_SAMPLES | 1 << TABLE_INSTRUMENTATION,
};

struct gap {
    enum gap_kind kind;
    enum side side;    // the one that lacks something
    struct bytes path; // of the input or source file; empty for a whole kind of input
    const char *message;
    // For a later night to make it good: the source file on each side, which may be empty, and a
    // bit for each table that lacks something.
    struct bytes files[SIDE_COUNT];
    uint32_t tables;
    bool spares_totals;     // the totals still mean something
    const char *suppressed; // the reason that a suppression gives, or NULL
};

struct gaps {
    ARRAY(struct gap) rows; // by kind
    struct arena arena;
};

void gaps_find(struct gaps *gaps, const struct build builds[SIDE_COUNT],
               const struct remark_diff *remarks, const struct metric_diff *metrics);
void gaps_free(struct gaps *gaps);

// Whether what one side lacks makes its totals mean nothing.
bool gaps_spoil_totals(const struct gaps *gaps, enum side side);

// The parts of gaps_find. The first returns a row that moves when the next is added.
struct gap *gaps_add(struct gaps *gaps, enum gap_kind kind, enum side side, struct bytes path,
                     const char *format, ...) __attribute__((format(printf, 5, 6)));
void gaps_find_in_units(struct gaps *gaps, const struct build builds[SIDE_COUNT],
                        const struct remark_diff *remarks, const struct metric_diff *metrics);

// Whether it keeps the comparison from being a pass.
static inline bool gap_is_open(const struct gap *gap)
{
    return gap->kind <= GAP_MISSING && !gap->suppressed;
}
