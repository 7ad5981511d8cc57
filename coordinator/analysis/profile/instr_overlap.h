// Compares two instrumentation profiles, by the measures of `llvm-profdata overlap`.
#pragma once

#include "proto/model/profile/instr_table.h"

struct instr_side {
    const struct profile_names *names;
    const struct instr_profile *profile;
};

// Each measure is taken for the counters, and then for each kind of value.
enum { MEASURE_EDGES, MEASURE_FIRST_VALUES, MEASURE_COUNT = 1 + VALUE_KIND_COUNT };

struct instr_measures {
    uint64_t entries; // functions; or for one function's overlap, counters
    double of[MEASURE_COUNT];
};

// `base` and `test` hold sums of counts; the others hold shares, from 0 to 1.
struct instr_match {
    struct instr_measures base, test, overlap;
    struct instr_measures mismatched, only_in_test;
};

struct record_match {
    const struct instr_record *record; // the test profile's
    struct instr_match match;
};

struct instr_overlap {
    struct instr_match whole;
    ARRAY(struct record_match) matches; // the records that ran in the test, and fit the base's
};

void instr_overlap_build(struct instr_overlap *overlap, struct instr_side base,
                         struct instr_side test, bool context_sensitive);

// The same in sum, for tables of any size. A kind is an index into a table's profiles.
struct instr_match instr_overlap_of_kinds(const struct instr_table *base_table, size_t base_kind,
                                          const struct instr_table *test_table, size_t test_kind);
