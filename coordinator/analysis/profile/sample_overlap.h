// Compares two sample profiles of one kind, by the measures of `llvm-profdata overlap --sample`.
// "Samples" here are the counts of body records, not the functions' totals.
#pragma once

#include "proto/model/profile/sample_table.h"

enum overlap_side { SIDE_BASE, SIDE_TEST, SIDE_COUNT };

struct sample_side {
    const struct profile_names *names;
    const struct sample_profile *profile;
};

// The sizes of two sets, and of their intersection and union.
struct set_overlap {
    uint64_t sides[SIDE_COUNT], both, either;
};

struct sample_match {
    struct set_overlap samples;
    uint64_t unique[SIDE_COUNT]; // samples in records that the other side lacks
    double similarity;           // from 0 to 1
};

struct function_match {
    const struct sample_function *function; // the test profile's
    bool in_base;
    uint64_t largest; // of its counts
    struct sample_match match;
};

struct sample_overlap {
    struct sample_match whole;
    struct set_overlap functions, hot_functions, hot_blocks;
    ARRAY(struct function_match)
    matches; // one for each function of the test profile, unless it is shelved
};

// The records below a node, inlined ones included.
struct block_tally {
    uint64_t sum, largest, hot;
};

struct block_tally block_tally_of(const struct sample_tree *tree, size_t node, uint64_t hot_count);

void sample_overlap_build(struct sample_overlap *overlap,
                          const struct sample_side sides[SIDE_COUNT]);
