// LLVM's summary of a profile: how few counts make up most of the whole. Compilers take their
// thresholds for hot and cold code from it.
#pragma once

#include "proto/base/sort.h"
#include "proto/model/profile/instr_table.h"
#include "proto/model/profile/sample_table.h"

enum { SUMMARY_CUTOFFS = 16, SUMMARY_SCALE = 1000000, SUMMARY_HOT_CUTOFF = 990000 };
enum { SUMMARY_SMALL_COUNTS = 1024 };

// The `counts` counts of at least `smallest` make up `share` millionths of the sum.
struct count_cutoff {
    uint64_t share, smallest, counts;
};

// Zero-initialise it, add to it, and then finish it.
struct count_summary {
    uint64_t functions, counts, sum;
    uint64_t largest, largest_entry, largest_inner;
    struct count_cutoff cutoffs[SUMMARY_CUTOFFS];
    struct count_cutoff *asked; // more to fill in, by rising share; borrowed
    size_t asked_count;

    uint64_t small[SUMMARY_SMALL_COUNTS]; // how often each was seen
    ARRAY(struct sort_entry) large;       // ~count as the key, and how often as the id
    size_t distinct;                      // of those, when repeats were last joined
    struct pile put_aside;                // the same, if there are too many and it has a depot
};

void count_summary_add_record(struct count_summary *summary, const struct instr_record *record);
void count_summary_add_function(struct count_summary *summary,
                                const struct sample_function *function);
// A profile with calling contexts, which are first summed by their last function.
void count_summary_add_contexts(struct count_summary *summary,
                                const struct sample_profile *profile);

// For summaries that are made in parts. The first two free `part`.
void count_summary_take(struct count_summary *summary, struct count_summary *part);
void count_summary_encode(struct count_summary *part, struct buffer *out);
void count_summary_add_encoded(struct count_summary *summary, struct cursor *c);

// Fills in the cutoffs, and frees the memory.
void count_summary_finish(struct count_summary *summary);

// Finished summaries.
void count_summary_of_samples(struct count_summary *summary, const struct sample_profile *profile);
void count_summary_of_records(struct count_summary *summary, const struct instr_profile *profile,
                              bool context_sensitive);
// What reports show of one of the table's profiles, by its index.
void count_summary_of_kind(struct count_summary *summary, const struct instr_table *table,
                           size_t kind);

// The first cutoff of at least `share`.
const struct count_cutoff *count_summary_cutoff(const struct count_summary *summary,
                                                uint64_t share);
