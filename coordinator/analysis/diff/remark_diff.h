// Which optimizations one build has and the other lacks.
#pragma once

#include "coordinator/analysis/diff/change_list.h"
#include "coordinator/analysis/diff/partners.h"

// It must not move.
struct remark_diff {
    struct change_list lists[CHANGE_KIND_COUNT]; // after remark_diff_rank
    bool compared;                               // both builds have remarks
    bool has_hotness;
    uint64_t hottest; // of all remarks in either build

    struct shares *shares;
    struct roster roster;
    struct partners partners;
    struct parcels found;
    const struct depot *depot; // NULL unless the builds are large
};

void remark_diff_build(struct remark_diff *diff, const struct build builds[SIDE_COUNT],
                       unsigned threads);
void remark_diff_free(struct remark_diff *diff);

// The changes as they were found: their order depends on the number of shares, and their texts last
// for the call.
typedef void change_visitor(void *context, struct change *change);
void remark_diff_each(const struct remark_diff *diff, enum change_kind kind, change_visitor *visit,
                      void *context);

// Fills the lists. `mark` says of each loss whether it fired or is suppressed.
void remark_diff_rank(struct remark_diff *diff, change_visitor *mark, void *context);
