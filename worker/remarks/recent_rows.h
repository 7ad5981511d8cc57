// Finds the row of a remark that a batch had a short while ago, by its fingerprint. Half of a C++
// file's remarks are repeats, and nearly all of those follow soon: so this table is small enough to
// stay in the processor's nearest cache, and the merge finds the rest. Zero it with each new batch.
#pragma once

#include "proto/model/remarks/remark_batch.h"
#include "worker/remarks/text_memo.h"

enum { RECENT_ROWS = 1024 };

struct recent_rows {
    struct memo_slot slots[RECENT_ROWS];
};

// Or NULL.
static inline struct remark *recent_rows_find(const struct recent_rows *recent,
                                              struct remark_batch *batch, struct fingerprint print)
{
    const struct memo_slot *slot = &recent->slots[print.low % RECENT_ROWS];
    bool found = slot->high == print.high && slot->low == print.low >> 32 && slot->value_plus_one;
    return found ? &batch->remarks.rows.items[slot->value_plus_one - 1] : NULL;
}

static inline void recent_rows_append(struct recent_rows *recent, struct remark_batch *batch,
                                      struct fingerprint print, const struct remark *remark)
{
    remark_batch_append(batch, remark);
    recent->slots[print.low % RECENT_ROWS] = (struct memo_slot){
        print.high, (uint32_t)(print.low >> 32), (uint32_t)batch->remarks.rows.count};
}
