// The figures of one kind that differ between two builds, the worst first. After a change of
// compiler that is nearly every function's, so they are kept in a pile.
#pragma once

#include "coordinator/analysis/diff/side.h"
#include "proto/model/pile.h"

struct shift {
    struct bytes name, file; // in the new build, if it has them
    uint32_t line;
    bool present[SIDE_COUNT];
    uint64_t values[SIDE_COUNT]; // 0 where it is not present
};

// For the gate: whether a rule fired on a shift, or the reason why a suppression kept one from
// that.
struct shift_mark {
    bool fired;
    const char *suppressed;
};

struct shifts {
    struct pile all;
    struct shift_mark *marks; // by number; NULL until one is marked
};

// `depot` may be NULL.
void shifts_begin(struct shifts *shifts, const struct depot *depot);
// `badness` is negative for an improvement.
void shifts_add(struct shifts *shifts, const struct shift *shift, double badness);
void shifts_finish(struct shifts *shifts);
void shifts_free(struct shifts *shifts);

static inline size_t shifts_count(const struct shifts *shifts)
{
    return shifts->all.count;
}

void shifts_mark(struct shifts *shifts, size_t number, struct shift_mark mark);

static inline struct shift_mark shifts_mark_of(const struct shifts *shifts, size_t number)
{
    return shifts->marks ? shifts->marks[number] : (struct shift_mark){0};
}

// Set `shifts` and zero the rest.
struct shift_walk {
    const struct shifts *shifts;
    struct shift shift; // its texts last until the next call
    size_t number;      // of that
    struct pile_reader *reader;
};

// It must be taken to the end, or be stopped.
bool shifts_next(struct shift_walk *walk);
void shifts_stop(struct shift_walk *walk);
