// A snapshot keeps the remarks in partitions: segments that each hold the functions in one range of
// linkage names. Beside each go its *joins*: what enriching found out about its rows from the rest
// of the build. So one partition can answer a question by itself.
#pragma once

#include "coordinator/merge/blocks.h"
#include "proto/model/remarks/remark_segment.h"
#include "proto/model/remarks/remark_table.h"

// Smaller partitions answer sooner, but repeat more of one another's strings.
enum { PARTITION_USUAL_ROWS = 16384 };

struct partition_plan {
    const struct remark_table *table; // enriched
    uint32_t *ids;                    // all rows, by the name of their function
    ARRAY(size_t) ends;               // of each partition, in `ids`
};

struct partition_rows {
    const struct remark_table *table; // enriched
    const uint32_t *ids;
    size_t count; // 0 in a snapshot's last partition, which holds where to look for sources
};

// No partition spans two blocks.
void partition_plan_build(struct partition_plan *plan, const struct remark_table *table,
                          const struct blocks *blocks);
void partition_plan_free(struct partition_plan *plan);

static inline size_t partition_plan_count(const struct partition_plan *plan)
{
    return plan->ends.count;
}

struct partition_rows partition_plan_rows(const struct partition_plan *plan, size_t partition);

// Leaves `joins` empty if the rest of the build adds nothing.
void partition_encode(const struct partition_rows *rows, struct buffer *segment,
                      struct buffer *joins);

// A partition as it is read back. Its tables are in no order, and their strings can be had only by
// id.
struct partition {
    struct remark_table table; // as if enriched, but without namesakes
    struct remark_table as_read;
    struct remark_segment segment;
    struct arena arena;
};

// Fills a zeroed partition, which borrows from both and must not move. `joins` may be empty. Call
// partition_free either way.
bool partition_decode(struct partition *partition, struct bytes segment, struct bytes joins,
                      struct error *err);
void partition_free(struct partition *partition);

// Some rows, as a segment that keeps what the joins say.
void partition_extract(const struct partition *partition, const uint32_t *ids, size_t count,
                       struct buffer *segment);
